//! A request and then intentions, decoded and played in a room. 0xFE separates messages.
#![no_main]

use snake_protocol::{Ask, Request, Target, Token, codec, limits::GUEST_ROOM};
use snake_server::room::{Feed, Room};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = codec::Greeting::decode(bytes);
    let mut messages = bytes.split(|&byte| byte == 0xfe);
    let Some(Ok(Request {
        ask: Ask::Join(join),
        ..
    })) = messages.next().map(codec::decode)
    else {
        return;
    };
    let Ok(settings) = join.wishes.settle(&GUEST_ROOM, join.room == Target::Solo) else {
        return;
    };
    let (mut room, mut feed) = (
        Room::new(join.name.clone(), settings, false, Some(0)),
        Feed::default(),
    );
    let ticket = room.join(&join, Token([0; 16]));
    for message in messages {
        if let Ok(intent) = codec::decode(message) {
            room.act(ticket, intent);
        }
        room.beat(&mut feed);
    }
});
