//! Updates, decoded, built into snapshots, steered through and drawn. 0xFE
//! separates messages, and one that is refused is taken for a key.
#![no_main]

use std::time::Duration;

use snake_client::{
    app::{App, AppOptions, appearance::Theme, preferences::Preferences},
    input::key::Key,
    link::{Event, LinkId, SnapshotBuilder},
    view::{self, Renderer, WindowSize, colour_depth::ColourDepth},
};
use snake_protocol::{Name, Patcher, Role, RoomOptions, Target, Update};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| play(bytes));

fn play(bytes: &[u8]) {
    let mut app = App::new(
        Name::sanitized("ada"),
        AppOptions {
            theme: Some(Theme::Smooth).filter(|_| bytes.len().is_multiple_of(2)),
            ..AppOptions::default()
        },
        Preferences::default(),
    );
    app.join(Target::Solo, RoomOptions::default(), Role::Person);
    let mut patcher = Patcher::default();
    let mut builder = SnapshotBuilder::default();
    let mut renderer = Renderer::new(WindowSize { cols: 56, rows: 14 }, ColourDepth::Indexed);
    for message in bytes.split(|&byte| byte == 0xfe) {
        match patcher
            .expand(message)
            .and_then(Update::decode)
            .and_then(|update| builder.apply(update))
        {
            Ok(Some(snapshot)) => {
                app.handle_event(LinkId::default(), Event::Snapshot(Box::new(snapshot)));
                let since = Duration::from_millis(30);
                renderer.render(|canvas| view::draw(canvas, &app, since, since));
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
