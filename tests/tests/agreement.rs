//! The terminal's answers to the cases that the page is tested on too.
#![allow(clippy::unwrap_used)]

use serde_json::{Value, json};
use snake_client::{
    app::{
        Predictor,
        game::{crowd, narration, scoreboard},
    },
    json::parse_frame,
    link::snapshot::Snapshot,
};
use snake_protocol::{Colour, Mode, RoomOptions, Team};

fn file() -> Value {
    serde_json::from_str(include_str!("../agreement.json")).unwrap()
}

fn with_changes(usual: &Value, changes: &Value) -> Value {
    let mut value = usual.clone();
    for (name, change) in changes.as_object().into_iter().flatten() {
        value[name] = change.clone();
    }
    value
}

fn snapshot(usual: &Value, changes: &Value) -> Snapshot {
    let mut frame = with_changes(&usual["frame"], changes);
    for id in 100..100 + frame["extras"].as_u64().unwrap_or(0) {
        let extra = json!({"id": id, "name": format!("extra {id}")});
        frame["players"].as_array_mut().unwrap().push(extra);
    }
    for (list, kind) in [("players", "player"), ("snakes", "snake")] {
        for item in frame[list].as_array_mut().unwrap() {
            *item = with_changes(&usual[kind], item);
            item["seat"] = item["id"].clone();
        }
    }
    // The rest is on the wire but not in a frame's JSON.
    let mut snapshot = parse_frame(&frame.to_string()).unwrap();
    for (index, snake) in snapshot.snakes.iter_mut().enumerate() {
        let number = |name: &str| frame["snakes"][index][name].as_u64().unwrap();
        snake.lead = number("lead") as u8;
        snake.wait = number("wait") as u16;
        snake.turns_done = number("turns_done") as u8;
    }
    snapshot.personal.lead_ms = frame["lead_ms"].as_u64().map(|millis| millis as u16);
    for line in &mut snapshot.chat {
        let speaker = snapshot.players.iter().find(|one| one.name == line.name);
        line.colour = speaker.map(|speaker| speaker.colour);
    }
    snapshot
}

fn observe(usual: &Value, case: &Value) -> Value {
    let mut now = snapshot(usual, &case["frame"]);
    let mut predictor = Predictor::default();
    let mut sent = Vec::new();
    for step in case["steps"].as_array().into_iter().flatten() {
        if let Some(tick) = step.as_u64() {
            predictor.moved_on_to = tick as u32;
        } else if let Some(key) = step.as_str() {
            let steer = |snake| predictor.stamp_turn(&now, snake, key.parse().unwrap());
            let turn = now.your_snake().and_then(steer);
            sent.push(turn.map(|turn| turn.tick));
        } else {
            now = snapshot(usual, step);
            predictor.reconcile(now.your_snake());
        }
    }
    let prediction = now.your_snake().map(|snake| predictor.predict(&now, snake));
    let players = scoreboard::players(&now);
    let teams = scoreboard::teams(&players, &now);
    let deaths = now
        .deaths
        .iter()
        .map(|death| narration::describe_death(death, &now).text);
    let first = snapshot(usual, &case["frame"]);
    let arrivals = narration::describe_arrivals(&first, &now);
    let scores = players
        .iter()
        .map(|row| [row.latest_score(), row.tally.total]);
    json!({
        "scores": scores.collect::<Vec<_>>(),
        "arrivals": arrivals.iter().map(|one| &one.text).collect::<Vec<_>>(),
        "is_news": now.deaths.iter().map(|death| crowd::is_news(death, &now)).collect::<Vec<_>>(),
        "first_places": players.iter().take(4).map(|row| row.place).collect::<Vec<_>>(),
        "shows_place": crowd::shows_place(&now),
        "sent": sent,
        "body": prediction.as_ref().map(|drawn| &drawn.body),
        "facing": prediction.as_ref().map(|drawn| drawn.facing),
        "eaten": prediction.as_ref().map(|drawn| &drawn.eaten),
        "is_near_obstacle": now.is_near_obstacle(),
        "order": players.iter().map(|row| &row.player.name).collect::<Vec<_>>(),
        "teams": teams.iter().map(|row| row.team).collect::<Vec<_>>(),
        "deaths": deaths.collect::<Vec<_>>(),
        "bites": now.bites.iter().map(|bite| narration::describe_bite(bite, &now).text).collect::<Vec<_>>(),
        "match_point": narration::describe_match_point(&now),
        "outcome": narration::describe_outcome(&now),
        "speakers": now.chat.iter().map(narration::describe_speaker).collect::<Vec<_>>(),
        "seconds_left": now.seconds_left(),
    })
}

#[test]
fn the_terminal_gives_each_cases_answer() {
    let file = file();
    for case in file["cases"].as_array().unwrap() {
        let observed = observe(&file["usual"], case);
        for (what, expected) in case["expect"].as_object().unwrap() {
            assert_eq!(observed.get(what), Some(expected), "{}", case["name"]);
        }
    }
}

#[test]
fn the_terminal_has_the_same_colours() {
    let colours: Vec<String> = Colour::ALL.iter().map(Colour::to_string).collect();
    let of_teams: Vec<String> = Team::all(4).map(|team| team.colour().to_string()).collect();
    assert_eq!(json!(colours), file()["colours"]);
    assert_eq!(json!(of_teams), file()["team_colours"]);
}

/// The page would show a setting that its codec lacks, and then never send it.
#[test]
fn the_pages_codec_has_every_setting() {
    let codec = include_str!("../../crates/web/page/protocol.js");
    for key in json!(RoomOptions::default()).as_object().unwrap().keys() {
        assert!(
            codec.contains(&format!("[\"{key}\", ")),
            "add {key} to SETTINGS in protocol.js"
        );
    }
}

#[test]
fn the_terminal_says_the_same_of_each_mode() {
    for mode in Mode::for_rooms() {
        assert_eq!(file()["aims"][mode.name()], mode.aim());
    }
}
