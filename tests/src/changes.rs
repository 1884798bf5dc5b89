//! A random game, as two readers who skip the same frames are sent it: one whole, and one as changes.

use rand::{RngExt, SeedableRng, seq::IndexedRandom};
use rand_pcg::Pcg32;
use snake_engine::{
    room::{Applicant, Feed, MemberHandle, Quota, Room},
    settings::resolve,
};
use snake_protocol::{settings::HOST_ROOM, *};

use crate::peer::joining;

const BEATS: usize = 400;

/// Messages, each with its length in front.
#[derive(Default)]
pub struct Streams {
    pub whole: Vec<u8>,
    pub changes: Vec<u8>,
}

pub fn play(mode: &Mode, seed: u64) -> Streams {
    let mut rng = Pcg32::seed_from_u64(seed);
    let mut room = random_room(mode, seed, &mut rng);
    let mut members = Vec::new();
    let mut feed = Feed::default();
    let mut whole = feed.cursor(PlayerId(1));
    let mut changes = feed.cursor(PlayerId(1));
    changes.takes_changes = true;

    let mut streams = Streams::default();
    for beat in 0..BEATS {
        if members.len() < 3 || rng.random_bool(0.02) {
            let join = joining(&format!("player {beat}"));
            let applicant = Applicant::local(&join, Token(rng.random()));
            members.extend(room.join(&applicant));
        }
        members.retain(|&member| act(&mut room, member, &mut rng));
        room.beat(&mut feed);
        if rng.random_bool(0.85) {
            let read = |cursor| feed.read(cursor).concat();
            streams.whole.extend(read(&mut whole));
            streams.changes.extend(read(&mut changes));
        }
    }
    streams
}

fn random_room(mode: &Mode, seed: u64, rng: &mut Pcg32) -> Room {
    let has_matches = seed.is_multiple_of(2);
    let options = RoomOptions {
        mode: Some(mode.clone()),
        size: Some(BoardSize::of(
            rng.random_range(12..24),
            rng.random_range(12..24),
        )),
        bots: Some(rng.random_range(0..6)),
        wrap: Some(mode.allows_wrap() && rng.random()),
        first_to: has_matches.then_some(2),
        round_secs: has_matches.then_some(10),
        ..RoomOptions::default()
    };
    let info = RoomInfo {
        name: Name::sanitized("den"),
        settings: resolve(&options, &HOST_ROOM, false).unwrap(),
        has_chat: true,
    };
    Room::new(info, Some(seed), Quota::unshared(&HOST_ROOM)).unwrap()
}

/// False if the member has gone.
fn act(room: &mut Room, member: MemberHandle, rng: &mut Pcg32) -> bool {
    if !room.is_current(member) {
        return false;
    }
    let intent = match rng.random_range(0..400) {
        0 => {
            room.leave(member);
            return false;
        }
        1 => {
            room.hold_place(member);
            return true;
        }
        2 => Intent::Pause(true),
        3 => Intent::Say("gg".into()),
        4 => Intent::Set(RoomOptions {
            size: Some(BoardSize::of(25, 25)),
            ..RoomOptions::default()
        }),
        5..20 => Intent::Pause(false),
        20..100 => Intent::Respawn,
        100..200 => Intent::Turn(Turn::next_tick(*Direction::ALL.choose(rng).unwrap())),
        200..210 => {
            let round_trip = std::time::Duration::from_millis(rng.random_range(0..400));
            room.record_round_trip(member, round_trip);
            Intent::Active
        }
        _ => Intent::Active,
    };
    // A refusal is part of a real game too.
    let _ = room.handle_intent(member, intent);
    true
}
