//! Turns that land, with the real client in a terminal behind a proxy that delays it. The head's
//! place is read off the screen, and where it turned from a spectator with no delay.

use std::{
    sync::{Arc, Mutex},
    thread::{self, sleep},
    time::Duration,
};

use rand::SeedableRng;
use rand_pcg::Pcg32;
use snake_client::snapshot::Snapshot;
use snake_tests::{lag::*, programs::Home, pty::Pty};
use tokio::net::{TcpListener, TcpStream};

const TURNS: u32 = 400;

pub fn run() {
    let home = Home::default();
    let server = home.server("");
    thread::scope(|scope| {
        let cases = ["classic", "speed"]
            .map(|mode| ROUND_TRIPS_MS.map(|ms| (mode, ms)))
            .concat();
        let (home, server) = (&home, server.address.as_str());
        let runs: Vec<_> = cases
            .iter()
            .map(|&(mode, ms)| scope.spawn(move || measure(home, server, mode, ms)))
            .collect();
        for ((mode, ms), run) in cases.into_iter().zip(runs) {
            let (landed, turns) = run.join().unwrap();
            println!(
                "  {mode}, {ms} ms: {landed} of {turns} landed ({:.1}%)",
                100.0 * f64::from(landed) / f64::from(turns)
            );
        }
    });
}

/// Gives the address of a proxy for one client, which lasts as long as this process.
fn proxy(server: String, round_trip_ms: u64) -> String {
    let runtime = crate::runtime(false);
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let address = listener.local_addr().unwrap().to_string();
    thread::spawn(move || {
        runtime.block_on(async {
            while let (Ok((near, _)), Ok(far)) =
                (listener.accept().await, TcpStream::connect(&server).await)
            {
                [&near, &far]
                    .into_iter()
                    .for_each(|socket| socket.set_nodelay(true).unwrap());
                delay(near, far, round_trip_ms, round_trip_ms);
            }
        })
    });
    address
}

fn measure(home: &Home, server: &str, mode: &str, round_trip_ms: u64) -> (u32, u32) {
    let room = format!("--room {mode}{round_trip_ms} --mode {mode} --wrap --bots 2");
    let watcher = home.script(&format!("{server} {room} --spectate"));
    let tally = Arc::new(Mutex::new(Tally::default()));
    let observed = tally.clone();
    let watching = thread::spawn(move || {
        while observed.lock().unwrap().turns < TURNS {
            let now: Snapshot = serde_json::from_str(&watcher.line()).unwrap();
            observed
                .lock()
                .unwrap()
                .observe(now.snakes.iter().find(|snake| !snake.bot));
        }
    });

    let mut pty = Pty::start(home.command(&format!(
        "snake-client {} {room} --theme ascii",
        proxy(server.into(), round_trip_ms)
    )));
    let mut random = Pcg32::seed_from_u64(round_trip_ms);
    while !watching.is_finished() {
        let mut tally = tally.lock().unwrap();
        let (has_moved, head) = (!pty.cells("*").is_empty(), pty.cells("@"));
        let pause = match (tally.heading(), &head[..]) {
            (Some(heading), &[head]) if has_moved => {
                let direction = staircase(heading);
                pty.press(["w", "d", "s", "a"][direction as usize]);
                tally.press(head, direction);
                time_to_next_key(&mut random)
            }
            _ => {
                pty.press("r");
                Duration::from_millis(70)
            }
        };
        drop(tally);
        sleep(pause);
    }
    let tally = tally.lock().unwrap();
    (tally.landed, tally.turns)
}
