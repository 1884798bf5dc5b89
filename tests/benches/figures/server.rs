//! The server under a crowd, against the cost of the writes alone.

use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    process::Stdio,
    thread::{self, sleep},
    time::{Duration, Instant},
};

use snake_tests::programs::{Home, Process};

use crate::probe::*;

const SECONDS: u64 = 20;

pub fn load() {
    for (title, server_flags, load_flags, clients) in [
        (
            "2,000 players in rooms of 8",
            "",
            "--players 2000 --per-room 8",
            2000,
        ),
        (
            "1,000 spectators of one game",
            "--bots 8",
            "--spectators 1000",
            1000,
        ),
        (
            "5,000 players in rooms of 8",
            "",
            "--players 5000 --per-room 8",
            5000,
        ),
        (
            "500 players on 250x250",
            "--size 250x250 --seats 500",
            "--players 500",
            500,
        ),
    ] {
        let home = Home::default();
        let server = home.server(server_flags);
        let pid = server.process.child.id();
        let empty = resident_kib(pid);
        let line = format!(
            "snake-load {} {load_flags} --seconds {SECONDS} --json",
            server.address
        );
        let mut load = Process::start(home.command(&line).stderr(Stdio::piped()));
        let mut progress = BufReader::new(load.child.stderr.take().unwrap()).lines();
        progress
            .find(|line| line.as_ref().unwrap().starts_with("measuring"))
            .unwrap()
            .unwrap();
        let cpu = cpu_share(pid, || sleep(Duration::from_secs(SECONDS - 1)));
        let memory = (resident_kib(pid) - empty) / clients as f64;
        let report = load.finish().json();
        let figure = |name: &str| report[name].as_f64().unwrap();

        let bytes = figure("bytes_per_client_s");
        let (per_frame, floor) = (
            1e6 * cpu / figure("frames_per_s"),
            floor_us(clients, bytes as usize / 10),
        );
        println!(
            "  {title}: {per_frame:.1} µs a frame, {:.2} times the floor of {floor:.1}; {:.0}% of a core; \
             {:.2}% delivered; gap p50 {} ms, p99 {} ms; {bytes:.0} B/s and {memory:.1} KiB a client",
            per_frame / floor,
            100.0 * cpu,
            100.0 * figure("delivered"),
            figure("gap_p50_ms"),
            figure("gap_p99_ms"),
        );
    }
}

/// The CPU time of one write, in a loop that writes to every socket ten times a second while
/// another thread reads them.
fn floor_us(sockets: usize, bytes: usize) -> f64 {
    const ROUNDS: u32 = 100;
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let pair = |_| {
        (
            TcpStream::connect(listener.local_addr().unwrap()).unwrap(),
            listener.accept().unwrap().0,
        )
    };
    let (readers, mut writers): (Vec<_>, Vec<_>) = (0..sockets).map(pair).unzip();
    writers
        .iter()
        .for_each(|socket| socket.set_nodelay(true).unwrap());
    let drain = async |socket: TcpStream| {
        socket.set_nonblocking(true)?;
        tokio::io::copy(
            &mut tokio::net::TcpStream::from_std(socket)?,
            &mut tokio::io::sink(),
        )
        .await
    };
    let reading = thread::spawn(move || {
        crate::runtime(false).block_on(async {
            readers
                .into_iter()
                .map(drain)
                .collect::<tokio::task::JoinSet<_>>()
                .join_all()
                .await
        })
    });

    let (frame, start) = (vec![0; bytes], Instant::now());
    let cpu = || thread_cpu(Path::new("/proc/thread-self"));
    let before = cpu();
    for round in 1..=ROUNDS {
        writers
            .iter_mut()
            .for_each(|socket| socket.write_all(&frame).unwrap());
        sleep(
            (start + round * Duration::from_millis(100)).saturating_duration_since(Instant::now()),
        );
    }
    let spent = cpu() - before;
    drop(writers);
    reading.join().unwrap();
    1e6 * spent.as_secs_f64() / f64::from(ROUNDS) / sockets as f64
}

pub fn idle() {
    let home = Home::default();
    let server = home.server("--bots 4");
    home.run(&format!(
        "snake-load {} --players 4 --seconds 1",
        server.address
    ))
    .ok();
    let cpu = cpu_share(server.process.child.id(), || sleep(Duration::from_secs(10)));
    println!("  empty server: {:.4}% of a core", 100.0 * cpu);
}

pub fn churn() {
    let home = Home::default();
    let server = home.server("");
    let (start, mut joins) = (Instant::now(), 0);
    for minute in 1..=10 {
        while start.elapsed() < Duration::from_mins(minute) {
            home.run(&format!(
                "snake-load {} --players 800 --per-room 8 --spectators 200 --seconds 1",
                server.address
            ))
            .ok();
            joins += 1000;
        }
        println!(
            "  minute {minute}: {joins} have come and gone; {} KiB",
            resident_kib(server.process.child.id())
        );
    }
}
