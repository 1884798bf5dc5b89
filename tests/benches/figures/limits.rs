//! A server that is as full as its default limits allow.

use std::{
    io::Write,
    net::TcpStream,
    sync::Arc,
    thread::sleep,
    time::{Duration, Instant},
};

use russh::{Channel, ChannelMsg, client, keys::PublicKeyOrCertificate};
use snake_client::link::{Endpoint, Route};
use snake_protocol::*;
use snake_tests::{
    peer::{Peer, joining},
    programs::{Home, Listening},
};
use tokio::runtime::Runtime;

use crate::{bystander::MAX_ROOMS, crowd::Crowd, probe::peak_kib};

const MAX_CLIENTS: usize = 10_000;
const MAX_VISITORS: usize = 256;
const MAX_PAGE_CONNECTIONS: usize = 2048;
const MEASURING_TIME: Duration = Duration::from_secs(8);

pub fn run() {
    for bots in [7, 100] {
        frames_at_a_full_door(bots);
    }
    memory_by_every_door();
}

/// It goes on reading for its clients while the benchmark does other things.
fn background() -> Runtime {
    let mut builder = tokio::runtime::Builder::new_multi_thread();
    builder.worker_threads(1).enable_all().build().unwrap()
}

struct Trusting;

impl client::Handler for Trusting {
    type Error = russh::Error;

    async fn check_server_key(&mut self, _: &PublicKeyOrCertificate) -> Result<bool, Self::Error> {
        Ok(true)
    }
}

/// A spectator of `main`, in the largest window.
struct Visitor {
    _session: client::Handle<Trusting>,
    channel: Channel<client::Msg>,
}

impl Visitor {
    async fn connect(door: &str) -> Self {
        let mut session = client::connect(Arc::default(), door, Trusting)
            .await
            .unwrap();
        let login = session.authenticate_keyboard_interactive_start("eve", None);
        let answer = login.await.unwrap();
        assert!(matches!(
            answer,
            client::KeyboardInteractiveAuthResponse::Success
        ));
        let channel = session.channel_open_session().await.unwrap();
        channel
            .request_pty(false, "xterm-256color", 240, 80, 0, 0, &[])
            .await
            .unwrap();
        channel
            .exec(false, "--spectate --theme smooth")
            .await
            .unwrap();
        let mut visitor = Self {
            _session: session,
            channel,
        };
        visitor.next_output().await.unwrap();
        visitor
    }

    async fn next_output(&mut self) -> Option<()> {
        while !matches!(self.channel.wait().await?, ChannelMsg::Data { .. }) {}
        Some(())
    }
}

fn add_visitors(runtime: &Runtime, door: &str, count: usize) {
    for _ in 0..count {
        let mut visitor = runtime.block_on(Visitor::connect(door));
        runtime.spawn(async move { while visitor.next_output().await.is_some() {} });
    }
}

fn peak_mib(server: &Listening) -> f64 {
    peak_kib(server.process.child.id()).unwrap() / 1024.0
}

fn frames_at_a_full_door(bots: usize) {
    let home = Home::default();
    let server = home.server(&format!(
        "--ssh-port 0 --size 70x100 --seats {bots} --bots {bots}"
    ));
    let door = server.announced("ssh on ");
    let runtime = background();
    add_visitors(&runtime, &door, MAX_VISITORS - 1);
    let gaps = crate::runtime(false).block_on(async {
        let mut visitor = Visitor::connect(&door).await;
        let end = Instant::now() + MEASURING_TIME;
        let mut gaps = Vec::new();
        while Instant::now() < end {
            let start = Instant::now();
            visitor.next_output().await.unwrap();
            gaps.push(start.elapsed());
        }
        gaps
    });
    // A frame can come in several packets.
    let frames = gaps.iter().filter(|gap| gap.as_millis() > 5).count();
    println!(
        "  {MAX_VISITORS} SSH visitors at 240x80, watching {bots} snakes: {:.1} frames a second; \
         longest gap {:.0?}; at most {:.0} MiB",
        frames as f64 / MEASURING_TIME.as_secs_f64(),
        gaps.iter().max().unwrap(),
        peak_mib(&server)
    );
}

/// TLS costs more memory than the plain wire or a WebSocket does, so it gets all the places that
/// SSH cannot. The rooms tick slowly, so that one machine can run the clients too.
fn memory_by_every_door() {
    let home = Home::default();
    let server = home
        .server("--ssh-port 0 --web-port 0 --size 70x100 --seats 100 --bots 100 --protect-names");
    let door = server.announced("ssh on ");
    let web = server.announced("web on ");
    let in_large_room = |number: usize| Join {
        room: Target::public(&format!("room {}", number % MAX_ROOMS)),
        options: RoomOptions {
            size: Some(BoardSize::of(100, 100)),
            tick_ms: Some(1000),
            seats: Some(32),
            first_to: Some(20),
            ..RoomOptions::default()
        },
        key: Some(Token(rand::random())),
        ..joining(&format!("player {number}"))
    };
    let report = |step: &str| println!("  {step}: at most {:.0} MiB", peak_mib(&server));

    protect_names(&home, &server);
    report("100,000 protected names");
    for _ in 0..MAX_CLIENTS / MAX_ROOMS {
        Crowd::greeted(&server, MAX_ROOMS).ask(|number| RequestKind::Join(in_large_room(number)));
    }
    report("  and 10,000 held seats in 2,000 rooms of 100x100");

    let runtime = background();
    add_visitors(&runtime, &door, MAX_VISITORS);
    report("  and a full SSH door");
    let route = Route::tls(server.address.parse().unwrap(), &home.join(""), None).unwrap();
    let endpoint = Endpoint::new(route);
    for first in (0..MAX_CLIENTS - MAX_VISITORS).step_by(48) {
        let batch = (first..first + 48).map(|number| Peer::join(&endpoint, in_large_room(number)));
        for peer in runtime.block_on(futures_util::future::join_all(batch)) {
            let mut peer = peer.unwrap();
            runtime.spawn(async move {
                peer.send(Intent::Start).await;
                while peer.next().await.is_ok() {}
            });
        }
    }
    report("  and TLS players up to 10,000 connections");

    let unfinished = format!("GET / HTTP/1.1\r\nx: {}", "x".repeat(15_000));
    let mut requests = Vec::new();
    for _ in 0..MAX_PAGE_CONNECTIONS {
        let mut stream = TcpStream::connect(&web).unwrap();
        stream.write_all(unfinished.as_bytes()).unwrap();
        requests.push(stream);
    }
    sleep(MEASURING_TIME);
    report("  and 2,048 long requests for the page");
    let present = home.run("snake-server admin who --json").json();
    println!(
        "  {} were still connected",
        present.as_array().unwrap().len()
    );
}

fn protect_names(home: &Home, server: &Listening) {
    home.run(&format!(
        "snake-client protect --name ada --server {}",
        server.address
    ))
    .ok();
    let fill = "WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
                INSERT INTO protected_name (name_key, name, code_hash, last_used)
                SELECT 'someone-' || i, 'Someone-' || i, randomblob(32), unixepoch() FROM n";
    let database = rusqlite::Connection::open(home.join("scores.db")).unwrap();
    database.execute_batch(fill).unwrap();
    sleep(Duration::from_secs(4));
}
