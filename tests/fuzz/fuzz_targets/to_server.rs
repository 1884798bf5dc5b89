//! A request and then intents, decoded and played in a room. 0xFE separates
//! messages.
#![no_main]

use snake_engine::{
    room::{Applicant, Feed, Quota, Room},
    settings::resolve,
};
use snake_protocol::{
    Greeting, Intent, Request, RequestKind, RoomInfo, Target, Token, settings::GUEST_ROOM,
};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = Greeting::decode(bytes);
    play(bytes);
});

/// None if the bytes do not start with a join that a server would accept.
fn play(bytes: &[u8]) -> Option<()> {
    let mut messages = bytes.split(|&byte| byte == 0xfe);
    let request = Request::decode(messages.next()?).ok()?;
    let RequestKind::Join(join) = request.kind else {
        return None;
    };
    let info = RoomInfo {
        name: join.name.clone(),
        settings: resolve(&join.options, &GUEST_ROOM, join.room == Target::Solo).ok()?,
        has_chat: true,
    };
    let mut room = Room::new(info, Some(0), Quota::unshared(&GUEST_ROOM))
        .expect("settings that resolve make a room");
    let mut feed = Feed::default();
    let handle = room.join(&Applicant::local(&join, Token([0; 16]))).ok()?;
    let mut cursor = feed.cursor(handle.id);
    cursor.takes_changes = join.takes_changes;
    for message in messages {
        // A refusal is as good an answer as any.
        let intent = Intent::decode(message);
        let _ = intent.and_then(|intent| room.handle_intent(handle, intent));
        room.beat(&mut feed);
        feed.read(&mut cursor);
    }
    Some(())
}
