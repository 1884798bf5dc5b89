//! Updates, decoded, assembled, steered through and drawn. 0xFE separates messages.
#![no_main]

use snake_client::{
    app::{App, Key},
    link::{Assembly, Event},
    view,
};
use snake_protocol::{Name, Target, codec};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut app = App::new(
        Name::fitted("ada"),
        &Default::default(),
        Default::default(),
        true,
        true,
    );
    app.join(Target::Solo, Default::default(), false);
    let (mut assembly, mut painter) = (Assembly::default(), view::Painter::new(56, 14, true));
    for message in bytes.split(|&byte| byte == 0xfe) {
        match codec::decode(message).and_then(|update| assembly.take(update)) {
            Ok(Some(snapshot)) => {
                app.event(Event::Snapshot(Box::new(snapshot)));
                painter.paint(|screen| view::draw(&app, screen));
            }
            Ok(None) => {}
            Err(_) => drop(message.first().map(|&key| app.key(Key::Char(key.into())))),
        }
    }
});
