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
    thread::scope(|scope| {
        scope.spawn(|| {
            stay_on_one_core();
            program(&home);
            battlesnake(&home);
        });
    });
    contests_of_programs(&home);
    duels(&home);
    coverage(&home);
}

/// For this thread, and all that it starts. Waking another core can take longer than a whole
/// exchange, and whether that is needed would vary from run to run.
fn stay_on_one_core() {
    let thread = std::fs::read_link("/proc/thread-self").unwrap();
    let mut taskset = Command::new("taskset");
    taskset
        .args(["--cpu-list", "--pid", "0"])
        .arg(thread.file_name().unwrap());
    assert!(taskset.output().unwrap().status.success());
}

fn instant_bot() -> String {
    format!(
        "'{}' {BE_A_BOT}",
        std::env::current_exe().unwrap().display()
    )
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

/// All of the arena's time, against sending the requests of one of its games as many times over.
fn battlesnake(home: &Home) {
    const GAMES: u32 = 1000;
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let last_game: Arc<Mutex<Vec<Vec<u8>>>> = Arc::default();
    let kept = last_game.clone();
    thread::spawn(move || {
        for stream in listener.incoming() {
            let kept = kept.clone();
            thread::spawn(move || go_in_circles(&stream.unwrap(), &kept));
        }
    });
    for _ in 0..5 {
        let run = play(
            home,
            &format!("--rules solo --games {GAMES} --jobs 1"),
            &[format!("http://{address}")],
        );
        let requests = last_game.lock().unwrap().clone();
        let start = Instant::now();
        for _ in 0..GAMES {
            let mut stream = TcpStream::connect(address).unwrap();
            stream.set_nodelay(true).unwrap();
            for request in &requests {
                stream.write_all(request).unwrap();
                assert!(stream.read(&mut [0; 256]).unwrap() > 0);
            }
        }
        let bare = start.elapsed() / (GAMES * requests.len() as u32);
        // With each game's `/start` and `/end`.
        let each = run.time / (run.ticks + 2 * GAMES);
        println!(
            "  a request to a Battlesnake: {each:.1?}, which is {:.2} times a bare exchange of its {} bytes",
            each.div_duration_f64(bare),
            requests[1].len()
        );
    }
}

/// A Battlesnake that reads no more of a request than it must. It keeps those of the last game.
fn go_in_circles(stream: &TcpStream, kept: &Mutex<Vec<Vec<u8>>>) -> io::Result<()> {
    stream.set_nodelay(true)?;
    let mut reader = BufReader::new(stream);
    let mut requests = Vec::new();
    for way in ["up", "right", "down", "left"].into_iter().cycle() {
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
        requests.push([head.as_bytes(), &body].concat());
        if head.starts_with("POST /end") {
            *kept.lock().unwrap() = std::mem::take(&mut requests);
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

fn program(home: &Home) {
    let program = std::env::current_exe().unwrap();
    let instant = vec![instant_bot(); SEATS];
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
}

fn contests_of_programs(home: &Home) {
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
            &against_three(&instant_bot()),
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
