//! How many bytes a player is sent.

use snake_protocol::{BoardSize, Intent, Wishes};

use crate::peer::{Host, Peer, joining};

const FRAMES: usize = 200;

/// Among bots, on a link whose ping keeps changing. It counts all that comes with the frames in
/// which nearly every snake is alive and their mean length is 9 to 11.
pub async fn bytes_per_second(snakes: u16, side: u8) -> f64 {
    let (mut bytes, mut frames) = (0, 0);
    for seed in 0..50 {
        let wishes = Wishes {
            size: Some(BoardSize::of(side, side)),
            bots: Some(snakes - 1),
            wrap: true,
            ..Wishes::default()
        };
        let host = Host::start(wishes, |config| config.seed = Some(seed));
        let mut player = Peer::join(&host.over_slow_network(50, seed), joining("a-player"))
            .await
            .unwrap();
        for _ in 0..600 {
            let before = player.wire.bytes_read();
            let now = player.next().await.unwrap();
            if now.your_death().is_some() {
                player.send(Intent::Respawn).await;
            }
            let length = now
                .snakes
                .iter()
                .map(|snake| snake.body.len())
                .sum::<usize>() as f64
                / now.snakes.len() as f64;
            if now.snakes.len() >= usize::from(snakes - snakes / 20)
                && (9.0..=11.0).contains(&length)
            {
                (bytes, frames) = (bytes + player.wire.bytes_read() - before, frames + 1);
            } else if length > 11.0 {
                break;
            }
        }
        if frames >= FRAMES {
            return 10.0 * bytes as f64 / frames as f64;
        }
    }
    panic!("only {frames} frames had snakes of the right length");
}
