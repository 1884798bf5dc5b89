//! Chat, and its limits.

use super::*;

fn say(text: &str) -> Intent {
    Intent::Say(text.into())
}

/// Each line as `name: text`.
fn heard(test: &mut TestRoom, cursor: &mut Cursor) -> Vec<String> {
    test.beat();
    let mut lines = Vec::new();
    for update in test.read(cursor) {
        if let Update::Chat(line) = update {
            lines.push(format!("{}: {}", line.name, line.text));
        }
    }
    lines
}

#[test]
fn players_and_spectators_are_heard_once_and_only_by_those_who_were_there() {
    let mut test = TestRoom::shared(endless());
    let ada = test.join("ada");
    let wall = test.join_as("wall", Role::Spectator, None);
    let mut cursor = test.feed.cursor(ada.id);
    test.send(ada, say(" Good\x1b[2J  luck "));
    test.send(wall, say("thanks"));
    test.refuses(ada, say(&"a".repeat(121)), "120 characters");
    assert_eq!(
        heard(&mut test, &mut cursor),
        ["ada: Good[2J luck", "wall: thanks"]
    );

    let mut newcomer = test.feed.cursor(PlayerId(9));
    assert!(heard(&mut test, &mut cursor).is_empty());
    assert!(heard(&mut test, &mut newcomer).is_empty());
}

#[test]
fn five_lines_go_at_once_and_then_one_every_two_seconds() {
    let mut test = TestRoom::shared(endless());
    let ada = test.join("ada");
    for _ in 0..5 {
        test.send(ada, say("hi"));
    }
    for _ in 0..20 {
        test.refuses(ada, say("hi"), "too fast");
        test.beat();
    }
    test.send(ada, say("hi"));
    test.refuses(ada, say("hi"), "too fast");
}

#[test]
fn a_crowd_of_spectators_has_a_limit_and_does_not_silence_the_players() {
    let mut test = TestRoom::shared(endless());
    let ada = test.join("ada");
    let hecklers: Vec<_> = (0..1000)
        .map(|number| test.join_as(&format!("heckler {number}"), Role::Spectator, None))
        .collect();
    let mut said = 0;
    for heckler in hecklers {
        said += usize::from(test.try_send(heckler, say("boo")).is_ok());
    }
    assert_eq!(said, 64 / 5);
    test.send(ada, say("hush"));
}
