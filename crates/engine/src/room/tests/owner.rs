//! Who owns a room, and what they can do.

use super::*;

fn royale() -> TestRoom {
    TestRoom::shared(first_to(3, Mode::Royale))
}

fn kick(name: &str) -> Intent {
    Intent::Kick(Name::sanitized(name))
}

fn set(change: fn(&mut RoomOptions)) -> Intent {
    let mut options = RoomOptions::default();
    change(&mut options);
    Intent::Set(options)
}

fn every_control() -> [Intent; 10] {
    [
        Intent::Start,
        Intent::End,
        Intent::Pause(true),
        Intent::Pause(false),
        Intent::Lock(true),
        Intent::Lock(false),
        kick("ada"),
        Intent::HandOver(Name::sanitized("bob")),
        Intent::KickSpectator(Name::sanitized("wall")),
        set(|to| to.mode = Some(Mode::Stone)),
    ]
}

#[test]
fn the_owner_is_the_first_person_who_is_there_or_else_a_script() {
    let mut test = royale();
    test.join_as("wall", Role::Spectator, None);
    test.join_as("script", Role::Script, None);
    assert_eq!(test.owner(), "script");
    let ada = test.join("ada");
    let bob = test.join("bob");
    assert_eq!(test.owner(), "ada");
    test.lose_connection(ada);
    assert_eq!(test.owner(), "bob");
    let ada = test.reconnect(ada);
    assert_eq!(test.owner(), "ada");
    test.room.leave(ada);
    test.room.leave(bob);
    assert_eq!(test.owner(), "script");
}

#[test]
fn a_guest_who_sends_a_control_is_refused_and_nothing_changes() {
    let run = |meddles: bool| {
        let mut test = royale();
        let ada = test.join("ada");
        let guests = [
            test.join("bob"),
            test.join_as("wall", Role::Spectator, None),
        ];
        let mut seen = Vec::new();
        for owners_move in [Intent::Lock(true), Intent::Start, Intent::Pause(true)] {
            test.send(ada, owners_move);
            for guest in guests.into_iter().filter(|_| meddles) {
                for control in every_control() {
                    test.refuses(guest, control, "only the room's owner");
                }
            }
            test.wait(4 * SECOND);
            seen.extend(test.published());
        }
        seen
    };
    assert_eq!(run(true), run(false));
}

#[test]
fn a_room_without_matches_has_no_owner() {
    let mut test = TestRoom::shared(endless());
    let bob = test.join("bob");
    test.join("ada");
    for control in every_control() {
        test.refuses(bob, control, "no matches");
    }
    test.beat();
    assert_eq!(test.each(|player| player.owner), [false, false]);
}

#[test]
fn a_pause_stops_time_waits_for_the_absent_and_ends_after_a_warning() {
    let mut test = royale();
    let [ada, bob, cy] = ["ada", "bob", "cy"].map(|name| test.join(name));
    test.refuses(ada, Intent::Pause(true), "no match is being played");
    test.send(ada, Intent::Start);
    test.run_to(Phase::Playing);
    test.send(ada, Intent::Pause(true));
    let tick = test.room.game.tick();
    test.lose_connection(bob);
    test.lose_connection(cy);
    test.wait(20 * SECOND);
    let bob = test.reconnect(bob);

    test.send(ada, Intent::Pause(false));
    test.wait(3 * SECOND);
    assert_eq!(test.match_status().resumes_in, Some(1));
    assert_eq!(test.room.game.tick(), tick);
    test.beat();
    assert_eq!(test.room.game.tick(), tick + 1);
    assert!(test.snake(bob).is_some());
    assert_eq!(test.snake(cy), None);
}

#[test]
fn a_pause_and_a_lock_end_when_no_person_is_left_who_could_end_them() {
    let mut test = royale();
    let ada = test.join("ada");
    for name in ["script", "other"] {
        test.join_as(name, Role::Script, None);
    }
    for intent in [Intent::Start, Intent::Lock(true), Intent::Pause(true)] {
        test.send(ada, intent);
    }
    test.room.leave(ada);
    test.run_to(Phase::Playing);
    assert!(!test.match_status().locked);
}

#[test]
fn ending_a_match_crowns_a_sole_leader_and_otherwise_goes_back_to_the_lobby() {
    let mut test = royale();
    let ada = test.join("ada");
    let bob = test.join("bob");
    test.refuses(ada, Intent::End, "no match is being played");
    test.send(ada, Intent::Start);
    test.refuses(ada, Intent::Start, "started already");
    test.run_to(Phase::Playing);
    test.send(ada, Intent::End);
    test.beat();
    assert_eq!(test.match_status().state, MatchState::Lobby);
    assert_eq!(test.take_match_results(), None);

    test.send(ada, Intent::Start);
    test.knock_out(&[bob]);
    test.run_to(Phase::Playing);
    test.send(ada, Intent::End);
    let results = test.take_match_results().unwrap();
    assert_eq!(
        (
            results[0].name.as_str(),
            results[0].wins,
            results[0].champion
        ),
        ("ada", 1, true)
    );
    test.send(ada, Intent::End);
    test.beat();
    assert_eq!(test.match_status().state, MatchState::Lobby);
}

#[test]
fn removal_by_the_host_voids_the_round_and_leaves_no_wins_and_no_way_past_a_lock() {
    let (mut test, [ada, bob]) = lobby_of(seats_of_royale(3, 8));
    test.send(ada, Intent::Lock(true));
    test.send(ada, Intent::Start);
    test.knock_out(&[ada]);
    test.run_to(Phase::Playing);
    test.room.dismiss(bob, &Reason::Failed.because("out"));
    test.beat();
    test.assert_told(ada, "the round does not count");
    let refusal = test.try_join(&guest("bob")).unwrap_err();
    assert!(refusal.text.as_str().contains("locked"), "{refusal}");
    test.send(ada, Intent::Lock(false));
    test.enter(&guest("bob"));
    test.beat();
    assert_eq!(test.each(|player| player.wins), [0, 0]);
}

#[test]
fn a_lock_outlasts_the_seated_people_while_the_owner_is_in_line() {
    let (mut test, [ada, bob]) = lobby_of(seats_of_royale(3, 2));
    test.send(ada, Intent::Start);
    test.room.leave(ada);
    test.join_as("script", Role::Script, None);
    test.run_to(Phase::Playing);
    let ada = test.enter(&guest("ada"));
    assert_eq!(test.seat(ada), None);
    test.send(ada, Intent::Lock(true));
    test.room.leave(bob);
    test.beat();
    assert!(test.match_status().locked);
}

#[test]
fn someone_removed_cannot_reconnect_and_a_lock_keeps_them_out_but_lets_others_return() {
    let mut test = TestRoom::shared(RoomOptions {
        bots: Some(1),
        ..first_to(3, Mode::Royale)
    });
    let [ada, bob, pest] = ["ada", "bob", "pest"].map(|name| test.join(name));
    let heckler = test.join_as("heckler", Role::Spectator, None);
    test.beat();
    test.refuses(ada, kick("adder"), "set fewer bots");
    test.refuses(ada, kick("ada"), "nobody else here is called ada");
    for intent in [Intent::Lock(true), kick("PEST"), kick("heckler")] {
        test.send(ada, intent);
    }
    assert!(!test.room.is_current(pest) && !test.room.is_current(heckler));
    test.room.leave(bob);

    for (name, token, words) in [
        ("pest", Some(pest.token), "has removed you"),
        ("pest", None, "locked"),
        ("newcomer", None, "locked"),
        ("ada", None, "locked"),
    ] {
        let join = Join {
            token,
            ..joining(name, Role::Person)
        };
        let refusal = test.try_join(&join).unwrap_err();
        assert!(refusal.text.as_str().contains(words), "{name}: {refusal}");
    }
    test.join("bob");
    let heckler = test.join_as("heckler", Role::Spectator, None);
    test.refuses(heckler, Intent::Say("boo".into()), "you can only watch");
    test.send(ada, Intent::Lock(false));
    test.join("newcomer");
}

#[test]
fn settings_change_in_the_lobby_within_the_limits_and_everyone_stays() {
    let mut test = TestRoom::shared(RoomOptions {
        bots: Some(3),
        ..first_to(3, Mode::Classic)
    });
    let ada = test.join("ada");
    test.beat();
    let others = ["bob", "cy"].map(|name| test.join(name));
    let before = test.room.settings().clone();
    for (intent, words) in [
        (
            set(|to| to.first_to = Some(0)),
            "--first-to is from 1 to 20",
        ),
        (set(|to| to.round_secs = Some(0)), "--round-secs is from 10"),
        (set(|to| to.teams = Some(1)), "--teams is from 2 to 4"),
        (set(|to| to.tick_ms = Some(5)), "--tick-ms is from"),
        (set(|to| to.mode = Some(Mode::Royale)), "needs its walls"),
        (
            set(|to| to.size = Some(BoardSize::of(4, 4))),
            "--seats is from",
        ),
        (
            Intent::Set(RoomOptions {
                seats: Some(2),
                bots: Some(0),
                ..RoomOptions::default()
            }),
            "3 players have seats",
        ),
    ] {
        test.refuses(ada, intent, words);
    }
    assert_eq!(*test.room.settings(), before);

    test.send(ada, set(|to| to.seats = Some(4)));
    test.send(ada, set(|to| to.teams = Some(2)));
    test.beat();
    assert_eq!(test.names(), ["ada", "adder", "bob", "cy"]);
    let places = test.each(|player| (player.seat.0, player.team.unwrap().0));
    assert_eq!(places, [(0, 1), (1, 2), (2, 1), (3, 2)]);
    assert!(others.iter().all(|&other| test.room.is_current(other)));

    test.send(ada, set(|to| to.teams = Some(0)));
    test.send(ada, Intent::Start);
    test.refuses(ada, set(|to| to.bots = Some(0)), "only in the lobby");
    test.beat();
    assert_eq!(test.each(|player| player.team), [None; 4]);
}

#[test]
fn an_owner_who_does_not_steer_keeps_their_seat() {
    let mut test = TestRoom::shared(RoomOptions {
        seats: Some(2),
        size: None,
        ..first_to(20, Mode::Royale)
    });
    let [ada, ..] = ["ada", "bob", "cy"].map(|name| test.join(name));
    test.send(ada, Intent::Start);
    for _ in 0..6 {
        test.run_to(Phase::Over);
        test.run_to(Phase::Countdown);
        assert_eq!(test.owner(), "ada");
    }
}

#[test]
fn a_spectator_who_has_a_players_name_can_be_removed_without_that_player() {
    let mut test = royale();
    let [ada, bob] = ["ada", "bob"].map(|name| test.join(name));
    let impostor = test.join_as("bob", Role::Spectator, None);
    test.send(ada, Intent::KickSpectator(Name::sanitized("bob")));
    assert!(test.room.is_current(bob) && !test.room.is_current(impostor));
}
