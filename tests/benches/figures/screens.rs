//! What drawing costs in the client, and how soon it answers.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use snake_tests::{
    programs::{Home, Listening},
    pty::Pty,
};

use crate::probe::cpu_share;

pub const MEASURING_TIME: Duration = Duration::from_secs(20);
/// How long each player waits between turns.
pub const TURN_INTERVAL: Duration = Duration::from_millis(500);
/// Reads that are closer than this are parts of one picture.
const WITHIN_A_PICTURE: Duration = Duration::from_millis(4);
/// In bytes a second. It is a fifth of what `smooth` would send.
const SLOW_TERMINAL: u32 = 4000;

/// From launch until these words are on the screen, and the terminal that they are on.
fn launch(home: &Home, flags: &str, words: &str) -> (Duration, Pty) {
    let mut command = home.command(&format!("snake-client {flags}"));
    command
        .env("LC_ALL", "C.UTF-8")
        .env("COLORTERM", "truecolor");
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
pub fn keys_for_turn(turn: usize) -> &'static str {
    if turn.is_multiple_of(2) { "rw" } else { "rd" }
}

pub fn client() {
    let home = Home::default();
    let server = home.server("--bots 7");
    for theme in ["blocks", "smooth"] {
        let flags = format!("{} --theme {theme}", server.address);
        let (_, mut player) = launch(&home, &flags, "steer");
        report_drawing_cost(&format!("{theme} at 80x24 with 8 snakes"), &mut player);
        report_time_to_answer("that", &mut player);
        player.press("\x03");
        player.exit_code();
    }
    // This player stays in the room for the later figures.
    let (_, mut player) = launch(&home, &server.address, "steer");
    for (cols, rows) in [(120, 36), (200, 50)] {
        player.resize(cols, rows);
        report_drawing_cost(&format!("smooth at {cols}x{rows}"), &mut player);
    }
    player.resize(80, 24);
    report_cost_in_a_match();
    report_launch_times(&home, &server);
    report_shortest_frame(&home);
    report_cost_of_a_pause(&home);

    player.slow_down(SLOW_TERMINAL);
    sleep(MEASURING_TIME);
    let title = format!("a terminal that has taken only {SLOW_TERMINAL} B/s for 20 s");
    report_time_to_answer(&title, &mut player);
}

/// From a key to its letter on the screen. A backlog would come between them.
fn report_time_to_answer(title: &str, player: &mut Pty) {
    let mut times = Vec::new();
    for _ in 0..21 {
        let start = Instant::now();
        player.press("t@");
        while !player.screen().rows(0, 80).last().unwrap().contains('@') {
            sleep(Duration::from_micros(100));
        }
        times.push(start.elapsed());
        player.press("\x7f\r");
        player.until(|text| !text.contains('@'));
        sleep(TURN_INTERVAL + Duration::from_millis(17));
    }
    times.sort();
    let [median, longest] = [times[10], times[20]];
    println!(
        "  a key shows on {title} in {median:.1?} (the median of 21), and at most {longest:.1?}"
    );
}

fn report_cost_of_a_pause(home: &Home) {
    let (_, mut player) = launch(home, "--solo --bots 7", "steer");
    player.press("p");
    player.shows("Paused");
    sleep(Duration::from_secs(1));
    let reads_before = player.read_count();
    sleep(Duration::from_secs(5));
    let reads = player.reads().into_iter().skip(reads_before);
    let bytes: usize = reads.map(|(_, bytes)| bytes).sum();
    println!("  paused for 5 s: {bytes} B to the terminal");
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
    let reads_before = player.read_count();
    let cpu = cpu_share(player.pid(), || {
        for turn in 0..turns {
            player.press(keys_for_turn(turn));
            sleep(TURN_INTERVAL);
        }
    });
    let reads = &player.reads()[reads_before..];
    let per_second = |count: usize| count as f64 / MEASURING_TIME.as_secs_f64();
    let byte_rate = per_second(reads.iter().map(|(_, bytes)| bytes).sum());
    let pictures = reads.chunk_by(|one, next| next.0 - one.0 < WITHIN_A_PICTURE);
    let picture_rate = per_second(pictures.count());
    let percent = 100.0 * cpu;
    println!(
        "  {title}: {picture_rate:.1} pictures a second; {percent:.2}% of a core; \
         {byte_rate:.0} B/s to the terminal"
    );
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
