//! A drawing that is accepted can be played on, by bots, in every mode.
#![no_main]

use snake_engine::{
    room::{Feed, Quota, Room},
    settings::resolve,
};
use snake_protocol::{Map, Mode, Name, RoomInfo, RoomOptions, settings::HOST_ROOM};

const BEATS: usize = 45;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(map) = Map::from_drawing("fuzz", text) else {
        return;
    };
    let modes = Mode::all();
    let options = RoomOptions {
        mode: Some(modes[text.len() % modes.len()].clone()),
        map: Some(map),
        bots: Some(2),
        ..RoomOptions::default()
    };
    // A map can be too small for two.
    let Ok(settings) = resolve(&options, &HOST_ROOM, false) else {
        return;
    };
    let info = RoomInfo {
        name: Name::sanitized("den"),
        settings,
        has_chat: true,
    };
    let mut room = Room::new(info, Some(0), Quota::unshared(&HOST_ROOM))
        .expect("settings that resolve make a room");
    let mut feed = Feed::default();
    for _ in 0..BEATS {
        room.beat(&mut feed);
    }
});
