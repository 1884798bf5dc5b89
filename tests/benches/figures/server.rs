//! The server under a crowd, against the cost of the writes alone.

use std::{
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    path::Path,
    process::Stdio,
    thread::{self, sleep},
    time::{Duration, Instant},
};

use snake_tests::programs::{Home, LAST_RELEASE, Process, has_releases};

use crate::probe::*;

const SECONDS: u64 = 20;

struct Workload {
    title: &'static str,
    server_flags: &'static str,
    load_flags: &'static str,
    clients: usize,
}

const WORKLOADS: [Workload; 6] = [
    Workload {
        title: "2,000 players in rooms of 8",
        server_flags: "",
        load_flags: "--players 2000 --per-room 8",
        clients: 2000,
    },
    Workload {
        title: "2,000 players in rooms of 8, with TLS",
        server_flags: "",
        load_flags: "--players 2000 --per-room 8 --tls",
        clients: 2000,
    },
    Workload {
        title: "2,000 players in rooms of 8, by WebSocket",
        server_flags: "--web-port 0",
        load_flags: "--players 2000 --per-room 8 --web",
        clients: 2000,
    },
    Workload {
        title: "1,000 spectators of one game",
        server_flags: "--bots 8",
        load_flags: "--spectators 1000",
        clients: 1000,
    },
    Workload {
        title: "5,000 players in rooms of 8",
        server_flags: "",
        load_flags: "--players 5000 --per-room 8",
        clients: 5000,
    },
    Workload {
        title: "500 players on 250x250",
        server_flags: "--size 250x250 --seats 500",
        load_flags: "--players 500",
        clients: 500,
    },
];

/// The last release, if it is at hand, is measured straight after today's programs.
pub fn load() {
    let with_release = has_releases();
    for workload in &WORKLOADS {
        println!("  {}", workload.title);
        println!("    now:      {}", measure(workload, ""));
        if with_release {
            let released = measure(workload, &format!("{LAST_RELEASE}/"));
            println!("    released: {released}");
        }
    }
}

/// `prefix` says whose server and whose `snake-load` to run.
fn measure(workload: &Workload, prefix: &str) -> String {
    let Workload {
        server_flags,
        load_flags,
        clients,
        ..
    } = *workload;
    let home = Home::default();
    let line = format!("{prefix}snake-server --bind 127.0.0.1 --port 0 {server_flags}");
    let server = home.listen(home.command(&line));
    let pid = server.process.child.id();
    let empty_kib = resident_kib(pid);

    let address = if load_flags.contains("--web") {
        server.announced("web on ")
    } else {
        server.address.clone()
    };
    let line = format!("{prefix}snake-load {address} {load_flags} --seconds {SECONDS} --json");
    let mut load = Process::start(home.command(&line).stderr(Stdio::piped()));
    let mut progress = BufReader::new(load.child.stderr.take().unwrap()).lines();
    while !progress.next().unwrap().unwrap().starts_with("measuring") {}
    let cpu = cpu_share(pid, || sleep(Duration::from_secs(SECONDS - 1)));
    let kib_per_client = (resident_kib(pid) - empty_kib) / clients as f64;
    let report = load.finish().json();
    let figure = |name: &str| report[name].as_f64().unwrap();

    let bytes = figure("bytes_per_client_s");
    let frame_us = 1e6 * cpu / figure("frames_per_s");
    let floor_us = floor_us(clients, bytes as usize / 10);
    format!(
        "{frame_us:.1} µs a frame, {:.2} times the floor of {floor_us:.1}; {:.0}% of a core; \
         {:.2}% delivered; gap p50 {} ms, p99 {} ms; \
         {bytes:.0} B/s and {kib_per_client:.1} KiB a client",
        frame_us / floor_us,
        100.0 * cpu,
        100.0 * figure("delivered"),
        figure("gap_p50_ms"),
        figure("gap_p99_ms"),
    )
}

/// The CPU time of one write, in a loop that writes to every socket ten times a second while
/// another thread reads them.
fn floor_us(sockets: usize, bytes: usize) -> f64 {
    const ROUNDS: u32 = 100;
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut readers = Vec::new();
    let mut writers = Vec::new();
    for _ in 0..sockets {
        readers.push(TcpStream::connect(listener.local_addr().unwrap()).unwrap());
        let (writer, _) = listener.accept().unwrap();
        writer.set_nodelay(true).unwrap();
        writers.push(writer);
    }
    let reading = thread::spawn(|| crate::runtime(false).block_on(drain_all(readers)));

    let frame = vec![0; bytes];
    let cpu = || thread_cpu(Path::new("/proc/thread-self"));
    let start = Instant::now();
    let cpu_before = cpu();
    for round in 1..=ROUNDS {
        for writer in &mut writers {
            writer.write_all(&frame).unwrap();
        }
        let next_round = start + round * Duration::from_millis(100);
        sleep(next_round.saturating_duration_since(Instant::now()));
    }
    let spent = cpu() - cpu_before;
    drop(writers);
    reading.join().unwrap();
    1e6 * spent.as_secs_f64() / f64::from(ROUNDS) / sockets as f64
}

async fn drain_all(sockets: Vec<TcpStream>) {
    let mut tasks = tokio::task::JoinSet::new();
    for socket in sockets {
        socket.set_nonblocking(true).unwrap();
        let mut socket = tokio::net::TcpStream::from_std(socket).unwrap();
        tasks.spawn(async move { tokio::io::copy(&mut socket, &mut tokio::io::sink()).await });
    }
    tasks.join_all().await;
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
    let start = Instant::now();
    let mut joins = 0;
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
