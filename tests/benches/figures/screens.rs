//! What drawing costs, in the client and in the SSH door.

use std::{
    io::{Read, Write},
    process::{Child, ChildStdout, Stdio},
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
    thread::{self, sleep},
    time::{Duration, Instant},
};

use snake_tests::{
    programs::{Home, Listening},
    pty::Pty,
};

use crate::probe::{cpu_share, resident_kib};

const MEASURING_TIME: Duration = Duration::from_secs(20);
/// How long each player waits between turns.
const TURN_INTERVAL: Duration = Duration::from_millis(500);
const VISITORS: usize = 200;

/// From launch until these words are on the screen, and the terminal that they are on.
fn launch(home: &Home, flags: &str, words: &str) -> (Duration, Pty) {
    let command = home.command(&format!("snake-client {flags}"));
    let start = Instant::now();
    let pty = Pty::start(command);
    pty.shows(words);
    (start.elapsed(), pty)
}

fn slowest_of_20_launches(home: &Home, flags: &str, words: &str) -> Duration {
    let mut slowest = Duration::ZERO;
    for _ in 0..20 {
        let (elapsed, _) = launch(home, flags, words);
        slowest = slowest.max(elapsed);
    }
    slowest
}

/// Respawns if need be, and goes up and right by turns.
fn keys_for_turn(turn: usize) -> &'static str {
    if turn.is_multiple_of(2) { "rw" } else { "rd" }
}

pub fn client() {
    let home = Home::default();
    let server = home.server("--bots 7");
    // The player stays in the room for the later figures.
    let (_, mut player) = launch(&home, &server.address, "steer");
    report_drawing_cost("80x24 with 8 snakes", &mut player);
    report_cost_in_a_match();
    report_launch_times(&home, &server);
    report_shortest_frame(&home);
}

fn report_cost_in_a_match() {
    let home = Home::default();
    let server = home.server("--bots 7 --first-to 3");
    let (_, mut player) = launch(&home, &server.address, "I am ready");
    player.press("r");
    player.shows(" left");
    report_drawing_cost("the same in a match", &mut player);
    let (_, mut wall) = launch(&home, &format!("{} --spectate", server.address), "Watching");
    wall.resize(200, 50);
    report_drawing_cost("watching that at 200x50", &mut wall);
}

fn report_drawing_cost(title: &str, player: &mut Pty) {
    let turns = MEASURING_TIME.div_duration_f64(TURN_INTERVAL) as usize;
    let reads_before = player.reads().len();
    let cpu = cpu_share(player.pid(), || {
        for turn in 0..turns {
            player.press(keys_for_turn(turn));
            sleep(TURN_INTERVAL);
        }
    });
    let reads = player.reads();
    let bytes: usize = reads[reads_before..].iter().map(|(_, bytes)| bytes).sum();
    let byte_rate = bytes as f64 / MEASURING_TIME.as_secs_f64();
    let percent = 100.0 * cpu;
    println!("  {title}: {percent:.2}% of a core; {byte_rate:.0} B/s to the terminal");
}

fn report_launch_times(home: &Home, server: &Listening) {
    let spectate = format!("{} --spectate", server.address);
    let online = slowest_of_20_launches(home, &spectate, "Watching");
    println!("  first frame, slowest of 20: {online:.0?} on a server");

    let offline = slowest_of_20_launches(home, "--solo", "steer");
    println!("  first frame, slowest of 20: {offline:.0?} offline");

    let watcher = home.script(&spectate);
    let frame = watcher.line() + "\n";
    std::fs::write(home.join("hour"), frame.repeat(36_000)).unwrap();
    let replay = slowest_of_20_launches(home, "replay hour", "pause");
    println!("  a one-hour recording of that room starts in {replay:.0?}");
}

fn report_shortest_frame(home: &Home) {
    let (_, pty) = launch(home, "--solo --size 8x8 --theme golf --wrap", "steer");
    sleep(Duration::from_secs(10));
    // A read of a few bytes is not a frame, and the first reads set up the screen.
    let frame_times: Vec<Instant> = pty
        .reads()
        .into_iter()
        .filter(|&(_, bytes)| bytes > 3)
        .map(|(time, _)| time)
        .skip(5)
        .collect();
    let gaps = frame_times.windows(2).map(|pair| pair[1] - pair[0]);
    let shortest = gaps.min().unwrap();
    let frames = frame_times.len();
    println!("  the shortest of {frames} solo frames: {shortest:.1?}");
}

pub fn ssh() {
    let home = Home::default();
    let server = home.server("--ssh-port 0");
    let door = server.announced("ssh on ");
    let pid = server.process.child.id();
    let kib_when_empty = resident_kib(pid);
    let bytes_drawn = AtomicUsize::new(0);
    thread::scope(|scope| {
        let mut visitors = Vec::new();
        for number in 0..VISITORS {
            let mut visitor = start_visitor(&home, &door, number);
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
            "  {VISITORS} visitors playing in rooms of 8, each: {cpu_ms:.2} ms of CPU a second; \
             {byte_rate:.0} B/s to the terminal; {kib:.0} KiB"
        );
        for visitor in &mut visitors {
            visitor.kill().unwrap();
            visitor.wait().unwrap();
        }
    });
}

/// `ssh`, on its way to a room of 8.
pub fn start_visitor(home: &Home, door: &str, number: usize) -> Child {
    let room = number / 8;
    // With no terminal of its own, ssh asks for 0x0, which is taken as 80x24.
    let arguments = format!("-tt v{number}@127.0.0.1 -- --room r{room} --wrap");
    let mut ssh = home.ssh(door, &arguments);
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
