//! What drawing costs, in the client and in the SSH door.

use std::{
    io::{Read, Write},
    process::{Child, Stdio},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread::{self, sleep},
    time::{Duration, Instant},
};

use snake_tests::{programs::Home, pty::Pty};

use crate::probe::*;

const MEASURE: Duration = Duration::from_secs(20);

/// From launch until these words are on the screen, and the terminal that they are on.
fn launch(home: &Home, flags: &str, words: &str) -> (Duration, Pty) {
    let (command, start) = (
        home.command(&format!("snake-client {flags}")),
        Instant::now(),
    );
    let pty = Pty::start(command);
    pty.shows(words);
    (start.elapsed(), pty)
}

/// Respawns if need be, and turns.
fn keys(step: usize) -> &'static str {
    ["rw", "rd"][step % 2]
}

pub fn client() {
    let home = Home::default();
    let server = home.server("--bots 7");
    let (_, mut pty) = launch(&home, &server.address, "steer");
    let before = pty.reads().len();
    let cpu = cpu_share(pty.pid(), || {
        for step in 0..2 * MEASURE.as_secs() as usize {
            pty.press(keys(step));
            sleep(Duration::from_millis(500));
        }
    });
    let bytes = pty.reads()[before..]
        .iter()
        .map(|read| read.1)
        .sum::<usize>() as f64
        / MEASURE.as_secs_f64();
    println!(
        "  80x24 with 8 snakes: {:.2}% of a core; {bytes:.0} B/s to the terminal",
        100.0 * cpu
    );

    let slowest = |flags: &str, words| {
        (0..20)
            .map(|_| launch(&home, flags, words).0)
            .max()
            .unwrap()
    };
    println!(
        "  first frame, slowest of 20: {:.0?} on a server",
        slowest(&format!("{} --spectate", server.address), "Watching")
    );
    println!(
        "  first frame, slowest of 20: {:.0?} offline",
        slowest("--solo", "steer")
    );

    let watcher = home.script(&format!("{} --spectate", server.address));
    std::fs::write(home.join("hour"), (watcher.line() + "\n").repeat(36_000)).unwrap();
    println!(
        "  a one-hour recording of that room starts in {:.0?}",
        slowest("replay hour", "pause")
    );

    let (_, golf) = launch(&home, "--solo --size 8x8 --theme golf --wrap", "steer");
    sleep(Duration::from_secs(10));
    let times: Vec<Instant> = golf
        .reads()
        .into_iter()
        .filter(|read| read.1 > 3)
        .map(|read| read.0)
        .skip(5)
        .collect();
    println!(
        "  the shortest of {} solo frames: {:.1?}",
        times.len(),
        times.windows(2).map(|it| it[1] - it[0]).min().unwrap()
    );
}

pub fn ssh() {
    const VISITORS: usize = 200;
    let home = Home::default();
    let server = home.server("");
    let door = home.door(&server, "");
    let pid = door.process.child.id();
    let (empty, bytes) = (resident_kib(pid), AtomicUsize::new(0));
    thread::scope(|scope| {
        let arrive = |number| {
            // With no terminal of its own, ssh asks for 0x0, which is taken as 80x24.
            let mut ssh = home.ssh(
                &door,
                &format!("-tt v{number}@127.0.0.1 -- --room r{} --wrap", number / 8),
            );
            let mut child = ssh
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap();
            let (mut screen, bytes) = (child.stdout.take().unwrap(), &bytes);
            screen.read_exact(&mut [0]).unwrap();
            scope.spawn(move || {
                let mut buffer = [0; 8192];
                while let Ok(count @ 1..) = screen.read(&mut buffer) {
                    bytes.fetch_add(count, Relaxed);
                }
            });
            child
        };
        let mut visitors: Vec<Child> = (0..VISITORS).map(arrive).collect();
        let (before, start) = (bytes.load(Relaxed), Instant::now());
        let cpu = cpu_share(pid, || {
            for step in (0..).take_while(|_| start.elapsed() < MEASURE) {
                visitors[step % VISITORS]
                    .stdin
                    .as_ref()
                    .unwrap()
                    .write_all(keys(step / VISITORS).as_bytes())
                    .unwrap();
                sleep(Duration::from_millis(500) / VISITORS as u32);
            }
        });
        let each = |total: f64| total / VISITORS as f64;
        println!(
            "  {VISITORS} visitors playing in rooms of 8, each: {:.2} ms of CPU a second; {:.0} B/s to the terminal; {:.0} KiB",
            each(1000.0 * cpu),
            each((bytes.load(Relaxed) - before) as f64 / start.elapsed().as_secs_f64()),
            each(resident_kib(pid) - empty),
        );
        for visitor in &mut visitors {
            visitor.kill().unwrap();
            visitor.wait().unwrap();
        }
    });
}
