//! Updates, decoded, built into snapshots, steered through and drawn, in each version. 0xFE
//! separates messages, and one that is refused is taken for a key.
#![no_main]

use snake_client::{
    app::{App, AppOptions},
    key::Key,
    link::{Event, SnapshotBuilder},
    preferences::Preferences,
    view::{self, ColourDepth, Renderer, WindowSize},
};
use snake_protocol::{Name, Role, RoomOptions, Target, Version};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for version in Version::ALL {
        play(version, bytes);
    }
});

fn play(version: Version, bytes: &[u8]) {
    let mut app = App::new(
        Name::sanitized("ada"),
        AppOptions::default(),
        Preferences::default(),
    );
    app.join(Target::Solo, RoomOptions::default(), Role::Person);
    let mut builder = SnapshotBuilder::default();
    let mut renderer = Renderer::new(WindowSize { cols: 56, rows: 14 }, ColourDepth::Full);
    for message in bytes.split(|&byte| byte == 0xfe) {
        match version
            .decode_update(message)
            .and_then(|update| builder.apply(update))
        {
            Ok(Some(snapshot)) => {
                app.handle_event(Event::Snapshot(Box::new(snapshot)));
                renderer.render(|canvas| view::draw(canvas, &app));
            }
            Ok(None) => {}
            Err(_) => {
                if let Some(&key) = message.first() {
                    app.handle_key(Key::Char(key.into()));
                }
            }
        }
    }
}
