//! What a burst does to a player who has no part in it, and the requests that bursts are made of.

use std::{
    sync::atomic::{AtomicBool, Ordering::Relaxed},
    thread::{self, sleep},
    time::{Duration, Instant},
};

use snake_client::link::{Endpoint, Route};
use snake_protocol::*;
use snake_tests::{
    peer::{Peer, joining},
    programs::Listening,
};

use crate::probe::cpu_share;

pub const MAX_ROOMS: usize = 2000;

pub fn endpoint(server: &Listening) -> Endpoint {
    Endpoint::new(Route::Tcp(server.address.parse().unwrap()))
}

/// Prints the server's CPU time during `burst`, and the longest gap that a player in `main` saw.
/// That player chats all the while, since a command must not hold up its sender's frames either.
pub fn measure(title: &str, server: &Listening, burst: impl FnOnce()) {
    let is_over = AtomicBool::new(false);
    let endpoint = endpoint(server);
    let watch = async {
        let mut player = Peer::join(&endpoint, joining("ada")).await.unwrap();
        player.next().await.unwrap();
        let mut longest = Duration::ZERO;
        while !is_over.load(Relaxed) {
            let start = Instant::now();
            player.send(Intent::Say("hello".into())).await;
            player.next().await.unwrap();
            longest = longest.max(start.elapsed());
        }
        longest
    };
    thread::scope(|scope| {
        let watching = scope.spawn(|| crate::runtime(false).block_on(watch));
        sleep(Duration::from_millis(300));
        let start = Instant::now();
        let cpu = cpu_share(server.process.child.id(), burst);
        let cpu = start.elapsed().mul_f64(cpu);
        sleep(Duration::from_millis(300));
        is_over.store(true, Relaxed);
        println!(
            "  {title}: {cpu:.0?} of CPU; longest gap {:.0?}",
            watching.join().unwrap()
        );
    });
}

pub fn join(name: &str, room: &str, options: RoomOptions) -> RequestKind {
    RequestKind::Join(Join {
        room: Target::public(room),
        options,
        ..joining(name)
    })
}

pub fn join_large_room(number: usize) -> RequestKind {
    let large = RoomOptions {
        size: Some(BoardSize::of(100, 100)),
        ..RoomOptions::default()
    };
    join("ada", &format!("room {number}"), large)
}
