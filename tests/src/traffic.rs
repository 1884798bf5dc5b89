//! How many bytes a player is sent.

use snake_client::link::snapshot::Snapshot;
use snake_protocol::{BoardSize, Intent, MatchState, Mode, RoomOptions};
use tokio::time::Instant;

use crate::{
    lag::Network,
    peer::{Peer, TestServer, joining},
};

const FRAMES_WANTED: usize = 200;
const FRAMES_PER_SECOND: f64 = 10.0;

/// Among bots, on a link whose ping keeps changing. It counts all that comes with the frames in
/// which nearly every snake is alive and their mean length is 9 to 11.
pub async fn bytes_per_second(
    snakes: u16,
    side: u8,
    first_to: Option<u16>,
    takes_changes: bool,
) -> f64 {
    let nearly_all = usize::from(snakes - snakes / 20);
    let mut bytes = 0;
    let mut frames = 0;
    for seed in 0..50 {
        let options = RoomOptions {
            size: Some(BoardSize::of(side, side)),
            bots: Some(snakes - 1),
            wrap: Some(true),
            first_to,
            ..RoomOptions::default()
        };
        let server = TestServer::start(options, |config| config.seed = Some(seed));
        let mut endpoint = server.over(Network::clean(50), seed);
        endpoint.takes_changes = takes_changes;
        let mut player = Peer::join(&endpoint, joining("a-player")).await.unwrap();
        if first_to.is_some() {
            player.send(Intent::Ready(true)).await;
        }
        for _ in 0..600 {
            let bytes_before = player.connection.state.bytes_received();
            let snapshot = player.next().await.unwrap();
            if snapshot.your_death().is_some() {
                player.send(Intent::Respawn).await;
            }
            let length = mean_length(&snapshot);
            if length > 11.0 {
                break;
            }
            if length >= 9.0 && snapshot.snakes.len() >= nearly_all {
                bytes += player.connection.state.bytes_received() - bytes_before;
                frames += 1;
            }
        }
        if frames >= FRAMES_WANTED {
            return FRAMES_PER_SECOND * bytes as f64 / frames as f64;
        }
    }
    panic!("only {frames} frames had snakes of the right length");
}

fn mean_length(snapshot: &Snapshot) -> f64 {
    let segments: usize = snapshot.snakes.iter().map(|snake| snake.body.len()).sum();
    segments as f64 / snapshot.snakes.len() as f64
}

/// Counts all that a player is sent from the start of a party of 8 to its champion.
pub async fn bytes_per_second_in_party(seed: u64) -> f64 {
    let options = RoomOptions {
        mode: Some(Mode::Party),
        bots: Some(7),
        ..RoomOptions::default()
    };
    let server = TestServer::start(options, |config| config.seed = Some(seed));
    let mut player = Peer::join(&server.over(Network::clean(50), seed), joining("a-player"))
        .await
        .unwrap();
    player.send(Intent::Ready(true)).await;
    let start = Instant::now();
    while player.next().await.unwrap().match_state() != Some(MatchState::Done) {}
    player.connection.state.bytes_received() as f64 / start.elapsed().as_secs_f64()
}
