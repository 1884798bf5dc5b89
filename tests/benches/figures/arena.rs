//! What `snake-arena` costs, in time and in memory.

use std::{
    io::{self, BufRead, BufReader, Write},
    process::{Command, Stdio},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use snake_tests::programs::Home;

use crate::probe;

/// With this argument the benchmark's own program is a bot.
pub const BE_A_BOT: &str = "--be-a-bot";
const EXAMPLE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/arena_bot.py");
const SEATS: usize = 4;

/// Goes round in a square, without looking at the frame.
pub fn answer_at_once() {
    let ways = ["up", "right", "down", "left"].into_iter().cycle();
    for (_frame, way) in io::stdin().lock().split(b'\n').zip(ways) {
        println!("{way}");
    }
}

pub fn run() {
    let home = Home::default();
    let program = std::env::current_exe().unwrap();
    let instant = vec![format!("'{}' {BE_A_BOT}", program.display()); SEATS];
    let flags = "--mode classic --round-secs 600 --jobs 1";

    play(
        &home,
        &format!("{flags} --games 1 --record games"),
        &instant,
    );
    let recording = std::fs::read_to_string(home.join("games/game-1.jsonl")).unwrap();
    let frame = format!("{}\n", recording.lines().nth(100).unwrap());
    let run = play(&home, &format!("{flags} --games 10"), &instant);
    let moves = run.ticks * SEATS as u32;
    let floor = bare_exchange(Command::new(program).arg(BE_A_BOT), &frame, moves / 4);
    let each = run.time / moves;
    println!(
        "  a move of a program: {each:.1?}, of which a bare exchange of its {} bytes is {floor:.1?}",
        frame.len()
    );

    let against_three = |bot: &str| [bot, "normal", "normal", "normal"].map(String::from);
    let example = against_three(&format!("python3 '{EXAMPLE}'"));
    let run = play(&home, "--games 100", &example);
    println!(
        "  100 games of the example: {:.1?} for {} ticks",
        run.time, run.ticks
    );

    for games in [100, 1000] {
        let run = play(
            &home,
            &format!("--games {games}"),
            &against_three(&instant[0]),
        );
        println!("  {games} games: at most {:.0} KiB", run.peak_kib);
    }
}

struct Run {
    time: Duration,
    ticks: u32,
    peak_kib: f64,
}

fn play(home: &Home, flags: &str, bots: &[String]) -> Run {
    let mut command = home.command(&format!("snake-arena play --json {flags}"));
    let output = std::fs::File::create(home.join("results")).unwrap();
    let start = Instant::now();
    let mut child = command.args(bots).stdout(output).spawn().unwrap();
    let mut peak_kib = 0.0;
    while child.try_wait().unwrap().is_none() {
        peak_kib = probe::peak_kib(child.id()).unwrap_or(peak_kib);
        thread::sleep(Duration::from_millis(10));
    }
    let time = start.elapsed();
    let results = std::fs::read_to_string(home.join("results")).unwrap();
    let results: Value = serde_json::from_str(&results).unwrap();
    let games = results["games"].as_array().unwrap();
    let ticks = games
        .iter()
        .map(|game| game["ticks"].as_u64().unwrap() as u32);
    Run {
        time,
        ticks: ticks.sum(),
        peak_kib,
    }
}

/// The time to write a line to a bot and read its answer, with nothing else done.
fn bare_exchange(bot: &mut Command, line: &str, count: u32) -> Duration {
    let mut child = bot
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let start = Instant::now();
    for _ in 0..count {
        stdin.write_all(line.as_bytes()).unwrap();
        answers.next().unwrap().unwrap();
    }
    let time = start.elapsed();
    drop(stdin);
    child.wait().unwrap();
    time / count
}
