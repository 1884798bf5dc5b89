//! What a visitor costs the SSH door.

use std::{
    io::{Read, Write},
    process::{Child, ChildStdout, Stdio},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread::{self, sleep},
    time::Instant,
};

use snake_tests::programs::Home;

use crate::{
    probe::{cpu_share, resident_kib},
    screens::{MEASURING_TIME, TURN_INTERVAL, keys_for_turn},
};

const VISITORS: usize = 200;

pub fn run() {
    println!("  {VISITORS} visitors playing in rooms of 8, each:");
    measure("blocks");
    measure("smooth");
}

fn measure(theme: &str) {
    let home = Home::default();
    let server = home.server("--ssh-port 0");
    let door = server.announced("ssh on ");
    let pid = server.process.child.id();
    let kib_when_empty = resident_kib(pid);
    let bytes_drawn = AtomicUsize::new(0);
    thread::scope(|scope| {
        let mut visitors = Vec::new();
        for number in 0..VISITORS {
            let mut visitor = start_visitor(&home, &door, number, theme);
            let mut screen = visitor.stdout.take().unwrap();
            screen.read_exact(&mut [0]).unwrap();
            scope.spawn(|| count_bytes(screen, &bytes_drawn));
            visitors.push(visitor);
        }

        let bytes_before = bytes_drawn.load(Relaxed);
        let start = Instant::now();
        let deadline = start + MEASURING_TIME;
        let cpu = cpu_share(pid, || steer_visitors(&mut visitors, deadline));
        let bytes = bytes_drawn.load(Relaxed) - bytes_before;

        let per_visitor = |total: f64| total / VISITORS as f64;
        let cpu_ms = per_visitor(1000.0 * cpu);
        let byte_rate = per_visitor(bytes as f64 / start.elapsed().as_secs_f64());
        let kib = per_visitor(resident_kib(pid) - kib_when_empty);
        println!(
            "    in {theme}: {cpu_ms:.2} ms of CPU a second; \
             {byte_rate:.0} B/s to the terminal; {kib:.0} KiB"
        );
        for visitor in &mut visitors {
            visitor.kill().unwrap();
            visitor.wait().unwrap();
        }
    });
}

/// `ssh`, on its way to a room of 8.
pub fn start_visitor(home: &Home, door: &str, number: usize, theme: &str) -> Child {
    let room = number / 8;
    // With no terminal of its own, ssh asks for 0x0, which is taken as 80x24.
    let arguments = format!("-tt v{number}@127.0.0.1 -- --room r{room} --wrap --theme {theme}");
    let mut ssh = home.ssh(door, &arguments);
    ssh.env("TERM", "xterm-256color");
    ssh.stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

fn count_bytes(mut screen: ChildStdout, total: &AtomicUsize) {
    let mut buffer = [0; 8192];
    while let Ok(count) = screen.read(&mut buffer) {
        if count == 0 {
            break;
        }
        total.fetch_add(count, Relaxed);
    }
}

/// The visitors turn one after another, so that their keys are spread evenly over time.
fn steer_visitors(visitors: &mut [Child], deadline: Instant) {
    let mut step = 0;
    while Instant::now() < deadline {
        let keyboard = visitors[step % VISITORS].stdin.as_mut().unwrap();
        let keys = keys_for_turn(step / VISITORS);
        keyboard.write_all(keys.as_bytes()).unwrap();
        sleep(TURN_INTERVAL / VISITORS as u32);
        step += 1;
    }
}
