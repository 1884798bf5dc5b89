//! Frames as changes come to exactly what whole frames do.

use snake_client::link::SnapshotBuilder;
use snake_tests::changes::play;

use super::*;

fn rebuild(mut stream: &[u8]) -> Vec<Snapshot> {
    let mut patcher = Patcher::default();
    let mut builder = SnapshotBuilder::for_player(PlayerId(1));
    let mut snapshots = Vec::new();
    while let Some((length, rest)) = stream.split_first_chunk() {
        let (message, rest) = rest.split_at(u32::from_be_bytes(*length) as usize);
        let update = Update::decode(patcher.expand(message).unwrap());
        snapshots.extend(builder.apply(update.unwrap()).unwrap());
        stream = rest;
    }
    snapshots
}

#[test]
fn a_reader_who_skips_at_random_rebuilds_every_snapshot_in_every_mode() {
    for mode in Mode::all() {
        let mut deaths = 0;
        for seed in 0..12 {
            let streams = play(&mode, seed);
            let expected = rebuild(&streams.whole);
            let rebuilt = rebuild(&streams.changes);
            assert_eq!(rebuilt.len(), expected.len());
            for (rebuilt, expected) in rebuilt.iter().zip(&expected) {
                assert_eq!(rebuilt, expected, "{mode}, seed {seed}");
                deaths += expected.deaths.len();
            }
            assert!(streams.changes.len() < streams.whole.len(), "{mode} {seed}");
        }
        assert!(deaths > 50, "{mode} had {deaths} deaths");
    }
}
