//! What `snake-arena` costs, in time and in memory.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    net::{TcpListener, TcpStream},
    process::{Command, Stdio},
    sync::{Arc, Mutex},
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
    programs(&home);
    duels(&home);
    battlesnake(&home);
    coverage(&home);
}

fn duels(home: &Home) {
    let bots = ["hard", "normal"].map(String::from);
    for ruleset in ["standard", "royale"] {
        let run = play(home, &format!("--rules {ruleset} --games 1000"), &bots);
        let wins = &run.results["standings"][0]["wins"];
        println!(
            "  1000 {ruleset} duels: {:.2?}, and hard won {wins}",
            run.time
        );
    }
    for games in [1000, 10_000, 100_000] {
        let run = play(home, &format!("--rules standard --games {games}"), &bots);
        println!(
            "  {games} duels: at most {:.0} KiB, in {:.1?}",
            run.peak_kib, run.time
        );
    }
}

/// A move is all of the arena's time over the moves made, so it has its share of `/start` and `/end`.
fn battlesnake(home: &Home) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let last_request: Arc<Mutex<Vec<u8>>> = Arc::default();
    let kept = last_request.clone();
    thread::spawn(move || {
        for stream in listener.incoming() {
            let kept = kept.clone();
            thread::spawn(move || go_in_circles(&stream.unwrap(), &kept));
        }
    });
    for _ in 0..3 {
        let run = play(
            home,
            "--rules solo --games 500 --jobs 1",
            &[format!("http://{address}")],
        );
        let request = last_request.lock().unwrap().clone();
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_nodelay(true).unwrap();
        let start = Instant::now();
        for _ in 0..run.ticks {
            stream.write_all(&request).unwrap();
            assert!(stream.read(&mut [0; 256]).unwrap() > 0);
        }
        let bare = start.elapsed() / run.ticks;
        let each = run.time / run.ticks;
        println!(
            "  a move of a Battlesnake: {each:.1?}, which is {:.2} times a bare exchange of its {} bytes",
            each.div_duration_f64(bare),
            request.len()
        );
    }
}

/// A Battlesnake that reads no more of a request than it must. It keeps each one of turn 50.
fn go_in_circles(stream: &TcpStream, kept: &Mutex<Vec<u8>>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    for (count, way) in ["up", "right", "down", "left"]
        .into_iter()
        .cycle()
        .enumerate()
    {
        let mut head = String::new();
        while reader.read_line(&mut head)? > "\r\n".len() {}
        if head.is_empty() {
            break;
        }
        let length = head
            .lines()
            .find_map(|line| line.strip_prefix("content-length: "));
        let mut body = vec![0; length.map_or(0, |length| length.parse().unwrap())];
        reader.read_exact(&mut body)?;
        if count == 50 {
            *kept.lock().unwrap() = [head.as_bytes(), &body].concat();
        }
        let answer = format!(r#"{{"apiversion":"1","move":"{way}"}}"#);
        let response = format!(
            "HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{answer}",
            answer.len()
        );
        reader.get_mut().write_all(response.as_bytes())?;
    }
    Ok(())
}

/// `easy` plays by chance, and all copies of it deserve 1500.
fn coverage(home: &Home) {
    for (copies, seats, games, contests) in [
        (2, 2, 100, 500),
        (5, 2, 100, 200),
        (8, 8, 10, 125),
        (23, 8, 100, 50),
    ] {
        let mut covered = 0;
        for contest in 0..contests {
            let flags = format!(
                "--rules standard --seats {seats} --games {games} --seed {}",
                1 + contest * games
            );
            let run = play(home, &flags, &vec!["easy".into(); copies]);
            let covers = |row: &&Value| {
                row["rating_low"].as_f64() <= Some(1500.0)
                    && row["rating_high"].as_f64() >= Some(1500.0)
            };
            covered += run.results["standings"]
                .as_array()
                .unwrap()
                .iter()
                .filter(covers)
                .count();
        }
        let intervals = copies * contests;
        println!(
            "  {copies} copies, {games} games of {seats}: {covered} of {intervals} intervals cover 1500"
        );
    }
}

fn programs(home: &Home) {
    let program = std::env::current_exe().unwrap();
    let instant = vec![format!("'{}' {BE_A_BOT}", program.display()); SEATS];
    let flags = "--mode classic --round-secs 600 --jobs 1";

    play(home, &format!("{flags} --games 1 --record games"), &instant);
    let recording = std::fs::read_to_string(home.join("games/game-1.jsonl")).unwrap();
    let frame = format!("{}\n", recording.lines().nth(100).unwrap());
    let run = play(home, &format!("{flags} --games 10"), &instant);
    let moves = run.ticks * SEATS as u32;
    let floor = bare_exchange(Command::new(program).arg(BE_A_BOT), &frame, moves / 4);
    let each = run.time / moves;
    println!(
        "  a move of a program: {each:.1?}, of which a bare exchange of its {} bytes is {floor:.1?}",
        frame.len()
    );

    let against_three = |bot: &str| [bot, "normal", "normal", "normal"].map(String::from);
    let example = against_three(&format!("python3 '{EXAMPLE}'"));
    let run = play(home, "--games 100", &example);
    println!(
        "  100 games of the example: {:.1?} for {} ticks",
        run.time, run.ticks
    );

    for games in [100, 1000] {
        let run = play(
            home,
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
    results: Value,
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
        results,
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
