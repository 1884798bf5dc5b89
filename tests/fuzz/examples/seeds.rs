//! Plays a match in every mode and on every map, and writes what each end sent
//! into `corpus/`, for the fuzzers to start from.

use std::{error::Error, fs, path::Path};

use snake_engine::{
    room::{Applicant, Feed, Quota, Room},
    settings::resolve,
};
use snake_protocol::{settings::GUEST_ROOM, *};

const BEATS: u32 = 90;
/// Between two messages, as the targets expect.
const SEPARATOR: u8 = 0xfe;

#[derive(Default)]
struct Conversation {
    to_server: Vec<u8>,
    to_client: Vec<u8>,
}

fn main() -> Result<(), Box<dyn Error>> {
    let fuzz = Path::new(env!("CARGO_MANIFEST_DIR"));
    let save = |target: &str, name: &str, bytes: &[u8]| {
        let folder = fuzz.join("corpus").join(target);
        fs::create_dir_all(&folder)?;
        fs::write(folder.join(name), bytes)
    };
    for mode in Mode::all() {
        for map in Map::choices() {
            let name = format!("{mode}-{map}");
            let conversation = play(mode.clone(), map.clone())?;
            save("to_server", &name, &conversation.to_server)?;
            save("to_client", &name, &conversation.to_client)?;
        }
    }
    for map in Map::built_in() {
        let name = format!("{map}.txt");
        save(
            "map",
            &name,
            &fs::read(fuzz.join("../../protocol/maps").join(&name))?,
        )?;
    }
    let saved_game = fs::read(fuzz.join("../fixtures/gamestate-1.json"))?;
    Ok(save("gamestate", "released", &saved_game)?)
}

fn play(mode: Mode, map: Map) -> Result<Conversation, Box<dyn Error>> {
    let mut join = Join::new(Name::sanitized("ada"), Role::Person, Target::public("den"));
    join.options = RoomOptions {
        mode: Some(mode),
        map: Some(map),
        bots: Some(3),
        first_to: Some(1),
        teams: Some(2),
        ..RoomOptions::default()
    };
    let info = RoomInfo {
        name: Name::sanitized("den"),
        settings: resolve(&join.options, &GUEST_ROOM, false)?,
        has_chat: true,
    };
    let mut room = Room::new(info, Some(0), Quota::unshared(&GUEST_ROOM))?;
    let mut feed = Feed::default();
    let handle = room.join(&Applicant::local(&join, Token([0; 16])))?;
    let mut cursor = feed.cursor(handle.id);
    cursor.takes_changes = true;

    let mut conversation = Conversation::default();
    let request = Request {
        password: None,
        kind: RequestKind::Join(join),
    };
    append(&mut conversation.to_server, &request.encode());
    let welcome = Update::Welcome(Welcome {
        id: handle.id,
        token: handle.token,
    });
    append(&mut conversation.to_client, &welcome.encode());
    for beat in 0..BEATS {
        let intent = intent_at(beat);
        append(&mut conversation.to_server, &intent.encode());
        // A refusal is part of a real game too.
        let _ = room.handle_intent(handle, intent);
        room.beat(&mut feed);
        append(
            &mut conversation.to_client,
            &feed.read(&mut cursor).concat(),
        );
    }
    Ok(conversation)
}

fn intent_at(beat: u32) -> Intent {
    match beat {
        0 => Intent::Say("gg".into()),
        1 => Intent::Team(Team(2)),
        2 => Intent::Colour(Colour::Pink),
        3 => Intent::Lock(true),
        4 => Intent::Set(RoomOptions::default()),
        5 => Intent::Respawn,
        80 => Intent::Pause(true),
        85 => Intent::End,
        _ if beat.is_multiple_of(4) => {
            Intent::Turn(Turn::next_tick(Direction::ALL[beat as usize / 4 % 4]))
        }
        _ => Intent::Ack(beat),
    }
}

/// Takes the lengths off a run of encoded messages.
fn append(seed: &mut Vec<u8>, mut encoded: &[u8]) {
    while let Some((length, rest)) = encoded.split_first_chunk() {
        let (message, rest) = rest.split_at(u32::from_be_bytes(*length) as usize);
        seed.extend(message);
        seed.push(SEPARATOR);
        encoded = rest;
    }
}
