//! The server under a crowd, against the cost of the writes alone.

use std::{
    io::{BufRead, BufReader},
    process::Stdio,
    thread::sleep,
    time::{Duration, Instant},
};

use snake_tests::programs::{Home, Process};

use crate::{floor, probe::*};

/// Buffers, snakes and score tables take this long to settle.
const WARM_UP_SECONDS: u64 = 60;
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
        title: "2,000 players in rooms of 8, in stored matches",
        server_flags: "",
        load_flags: "--players 2000 --per-room 8 --matches",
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
];

const BOARDS: [Workload; 3] = [
    Workload {
        title: "8 players on the default board",
        server_flags: "",
        load_flags: "--players 8",
        clients: 8,
    },
    Workload {
        title: "200 players on 250x250",
        server_flags: "--size 250x250 --seats 200",
        load_flags: "--players 200",
        clients: 200,
    },
    Workload {
        title: "1,000 players on 250x250",
        server_flags: "--size 250x250 --seats 1000",
        load_flags: "--players 1000",
        clients: 1000,
    },
];

pub fn load() {
    compare(&WORKLOADS);
}

pub fn boards() {
    compare(&BOARDS);
}

fn compare(workloads: &[Workload]) {
    for workload in workloads {
        println!("  {}\n    {}", workload.title, measure(workload));
    }
}

fn measure(workload: &Workload) -> String {
    let Workload {
        server_flags,
        load_flags,
        clients,
        ..
    } = *workload;
    let home = Home::default();
    let server = home.server(server_flags);
    let pid = server.process.child.id();
    let empty_kib = resident_kib(pid);

    let address = if load_flags.contains("--web") {
        server.announced("web on ")
    } else {
        server.address.clone()
    };
    let line = format!(
        "snake-load {address} {load_flags} --warm-up {WARM_UP_SECONDS} --seconds {SECONDS} --json"
    );
    let mut load = Process::start(home.command(&line).stderr(Stdio::piped()));
    let mut progress = BufReader::new(load.child.stderr.take().unwrap()).lines();
    while !progress.next().unwrap().unwrap().starts_with("measuring") {}
    let cpu = cpu_share(pid, || sleep(Duration::from_secs(SECONDS - 1)));
    let kib_per_client = (resident_kib(pid) - empty_kib) / clients as f64;
    let report = load.finish().json();
    let figure = |name: &str| report[name].as_f64().unwrap();

    let bytes = figure("bytes_per_client_s");
    let frame_us = 1e6 * cpu / figure("frames_per_s");
    let writing_us = floor::writing(clients, bytes as usize / 10);
    let both_us = floor::writing_and_reading(clients, bytes as usize / 10);
    format!(
        "{frame_us:.1} µs a frame, {:.2} times the writes ({writing_us:.1}) and \
         {:.2} times the writes and reads ({both_us:.1}); {:.0}% of a core; \
         {:.2}% delivered; gap p50 {} ms, p99 {} ms; \
         {bytes:.0} B/s and {kib_per_client:.1} KiB a client",
        frame_us / writing_us,
        frame_us / both_us,
        100.0 * cpu,
        100.0 * figure("delivered"),
        figure("gap_p50_ms"),
        figure("gap_p99_ms"),
    )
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
