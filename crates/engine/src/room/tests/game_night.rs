//! What goes wrong on a real game night: phones sleep, tabs are opened twice, and names are shared.

use super::*;

// The owner

#[test]
fn an_owner_who_sleeps_or_steps_out_has_a_stand_in_who_cannot_keep_them_out() {
    for steps_out in [false, true] {
        let (mut test, [ada, bob, _]) = lobby_of(seats_of_royale(3, 8));
        if steps_out {
            test.room.leave(ada);
        } else {
            test.lose_connection(ada);
        }
        test.wait(5 * MINUTE);
        assert_eq!(test.owner(), "bob");
        assert!(test.match_status().has_stand_in);
        test.assert_told(bob, "you have the controls, because ada");
        assert!(test.try_send(bob, Intent::Kick(name("ada"))).is_err());
        test.refuses(bob, Intent::HandOver(name("cy")), "only stand in");
        test.send(bob, Intent::Lock(true));

        let ada = test.enter(&guest("ada"));
        assert_eq!(test.owner(), "ada");
        test.assert_told(ada, "you have the controls, because you own the room");
        test.assert_told(bob, "ada has the controls");
    }
}

#[test]
fn a_room_is_handed_over_for_good_and_only_to_a_player_who_can_run_it() {
    let (mut test, [ada, _, cy]) = lobby_of(RoomOptions {
        bots: Some(1),
        ..seats_of_royale(3, 8)
    });
    test.join_as("script", Role::Script, None);
    test.join_as("wall", Role::Spectator, None);
    for (heir, words) in [
        ("zed", "no player here is called zed"),
        ("wall", "no player here is called wall"),
        ("ada", "yours already"),
        ("adder", "the server's bots"),
        ("script", "is a script"),
    ] {
        test.refuses(ada, Intent::HandOver(name(heir)), words);
    }
    test.send(ada, Intent::HandOver(name("CY")));
    test.assert_told(cy, "ada has handed the room to cy");
    test.assert_told(ada, "cy has the controls, because they own the room");
    test.room.leave(cy);
    assert_eq!(test.owner(), "ada");
    test.enter(&guest("cy"));
    assert_eq!(test.owner(), "cy");
}

#[test]
fn main_goes_by_seniority_and_closes_when_it_is_empty() {
    let mut test = TestRoom::main(&seats_of_royale(3, 8));
    let [ada, bob] = ["ada", "bob"].map(|name| test.enter(&guest(name)));
    test.refuses(ada, Intent::HandOver(name("bob")), "cannot be handed over");
    test.room.leave(ada);
    let ada = test.enter(&guest("ada"));
    assert_eq!(test.owner(), "bob");
    test.room.leave(ada);
    test.room.leave(bob);
    assert!(!test.room.is_open());
}

#[test]
fn an_owner_who_presses_no_key_holds_ready_players_up_for_only_2_minutes() {
    let (mut test, [ada, bob]) = lobby_of(seats_of_royale(3, 8));
    test.wait(10 * MINUTE);
    test.send(bob, Intent::Ready(true));
    test.wait(MINUTE);
    test.send(ada, Intent::Active);
    test.wait(2 * MINUTE - SECOND);
    assert_eq!(state(&test), MatchState::Lobby);
    test.wait(2 * SECOND);
    assert_eq!(state(&test), MatchState::Playing);
    assert_eq!(test.owner(), "ada");
}

#[test]
fn a_stand_in_cannot_end_a_match_until_its_owner_has_been_away_for_2_minutes() {
    let (mut test, [ada, bob, cy]) = lobby_of(seats_of_royale(20, 8));
    test.send(ada, Intent::Start);
    test.knock_out(&[ada, cy]);
    test.fall_silent(ada);
    test.wait(3 * SECOND);
    assert_eq!(test.owner(), "bob");
    test.refuses(bob, Intent::End, "ada owns the room and may be back");
    test.send(bob, Intent::Pause(true));
    test.wait(115 * SECOND);
    test.refuses(bob, Intent::End, "you can end the match in 2 s");
    test.wait(2 * SECOND);
    test.send(bob, Intent::End);
    test.assert_told(cy, "bob ended the match, so the leader wins");
}

#[test]
fn every_use_of_the_controls_is_announced_under_its_users_name() {
    let (mut test, [ada, bob, _]) = lobby_of(seats_of_royale(3, 8));
    for (control, news) in [
        (Intent::Lock(true), "ada has locked the room"),
        (Intent::Lock(false), "ada has unlocked the room"),
        (
            Intent::Set(seats_of_royale(4, 8)),
            "ada has changed the settings",
        ),
        (Intent::Kick(name("cy")), "ada has removed cy"),
        (Intent::Start, "ada has started the match"),
        (Intent::Pause(true), "ada has paused the match"),
        (Intent::Pause(false), "ada has resumed the match"),
        (Intent::End, "ada ended the match"),
        (
            Intent::HandOver(name("bob")),
            "ada has handed the room to bob",
        ),
    ] {
        test.send(ada, control);
        test.assert_told(bob, news);
    }
}

#[test]
fn a_guest_who_is_in_line_can_be_removed_as_a_player_or_as_one_who_watches() {
    for kick in [Intent::Kick, Intent::KickSpectator] {
        let (mut test, [ada, _, cy]) = lobby_of(seats_of_royale(3, 2));
        assert_eq!(line(&test), ["cy"]);
        test.send(ada, kick(name("cy")));
        assert!(!test.room.is_current(cy));
    }
}

#[test]
fn only_the_first_match_waits_2_minutes_for_an_owner_who_is_away() {
    let (mut test, [ada, bob, cy]) = lobby_of(seats_of_royale(3, 8));
    test.lose_connection(ada);
    for wait in [2 * MINUTE - SECOND, Duration::ZERO] {
        test.send(bob, Intent::Ready(true));
        test.send(cy, Intent::Ready(true));
        if !wait.is_zero() {
            test.wait(wait);
            assert!(test.note().contains("waits for ada"), "{}", test.note());
        }
        test.wait(2 * SECOND);
        assert_eq!(state(&test), MatchState::Playing);
        let ada = test.enter(&guest("ada"));
        test.send(ada, Intent::End);
        test.beat();
        test.lose_connection(ada);
    }
}

// The room

#[test]
fn a_match_room_closes_with_its_last_seat_and_opens_again_as_its_owners() {
    let (mut test, [ada]) = lobby_of(seats_of_royale(3, 8));
    test.lose_connection(ada);
    test.wait(10 * MINUTE);
    assert_eq!(test.names(), ["ada"]);
    test.wait(SECOND);
    assert!(!test.room.is_open());

    let bob = test.enter(&guest("bob"));
    test.assert_told(bob, "you have the controls until the room's owner is back");
    let ada = test.enter(&bringing(seats_of_royale(9, 8), waking(ada, guest("ada"))));
    assert_eq!(test.owner(), "ada");
    assert_eq!(test.match_status().first_to, 3);
    test.assert_told(ada, "away for too long");
}

#[test]
fn a_newcomer_with_settings_makes_a_room_afresh_only_while_nobody_has_a_seat() {
    let (mut test, [ada]) = lobby_of(seats_of_royale(3, 8));
    test.lose_connection(ada);
    let bob = test.enter(&bringing(seats_of_royale(5, 8), guest("bob")));
    assert_eq!(test.room.settings().first_to, 3);
    test.room.leave(bob);
    test.wait(11 * MINUTE);

    let ada = test.enter(&bringing(seats_of_royale(4, 8), waking(ada, guest("ada"))));
    assert_eq!(test.room.settings().first_to, 3);
    test.room.leave(ada);
    test.enter(&bringing(seats_of_royale(5, 8), guest("bob")));
    test.enter(&guest("ada"));
    assert_eq!(test.owner(), "bob");
    assert_eq!(test.match_status().first_to, 5);
}

#[test]
fn guests_who_come_early_stay_and_the_organiser_gets_the_room_and_a_seat() {
    let mut test = TestRoom::shared(RoomOptions::default());
    test.join_as("wall", Role::Spectator, None);
    test.wait(60 * MINUTE);
    let [bob, _, di] = ["bob", "cy", "di"].map(|name| test.enter(&guest(name)));
    test.wait(SECOND);
    test.enter(&bringing(seats_of_royale(3, 2), guest("ada")));
    let runs = test.room.take_store_requests();
    let is_in_classic = |request: &&StoreRequest| matches!(request, StoreRequest::SaveRun(settings, _) if settings.mode == Mode::Classic);
    assert_eq!(runs.iter().filter(is_in_classic).count(), 3);
    assert_eq!(test.owner(), "ada");
    assert_eq!(test.names(), ["bob", "ada"]);
    assert_eq!(line(&test), ["cy", "di"]);
    test.assert_told(bob, "holds matches now");
    test.assert_told(di, "fewer seats");
}

#[test]
fn a_room_is_not_made_a_match_room_if_it_is_old_was_set_up_or_has_a_contest() {
    let plain = joining("early", Role::Person);
    let script = joining("early", Role::Script);
    let set_up = bringing(endless(), plain.clone());
    for (room, early, minutes, is_upgraded) in [
        ("den", vec![&plain], 14, true),
        ("den", vec![&script], 0, true),
        ("den", vec![&plain], 15, false),
        ("den", vec![&set_up], 0, false),
        ("den", vec![&plain, &script], 0, false),
        (MAIN_ROOM, vec![&plain], 0, false),
    ] {
        let mut test = match room {
            MAIN_ROOM => TestRoom::main(&RoomOptions::default()),
            _ => TestRoom::shared(RoomOptions::default()),
        };
        for join in &early {
            test.enter(join);
        }
        test.wait(minutes * MINUTE);
        test.enter(&bringing(seats_of_royale(3, 8), guest("ada")));
        assert_eq!(
            test.room.settings().has_matches(),
            is_upgraded,
            "{room} {early:?} {minutes}"
        );
    }
}

// Who is who

#[test]
fn a_name_alone_gets_no_wins_no_seat_and_no_way_past_a_lock() {
    for says_goodbye in [false, true] {
        let (mut test, [ada, bob, cy]) = lobby_of(seats_of_royale(3, 8));
        test.send(ada, Intent::Start);
        test.knock_out(&[ada, cy]);
        test.knock_out(&[ada, cy]);
        test.send(ada, Intent::Lock(true));
        if says_goodbye {
            test.room.leave(bob);
        } else {
            test.lose_connection(bob);
        }
        for stranger in [on_device(99, "bob"), joining("bob", Role::Person)] {
            assert_turned_away(&mut test, &stranger, "locked");
        }
        test.send(ada, Intent::Lock(false));
        test.enter(&on_device(99, "bob"));
        test.send(ada, Intent::Lock(true));
        test.enter(&guest("bob"));
        test.beat();
        let mut wins = test.each(|player| (player.name.to_string(), player.wins));
        wins.sort();
        assert_eq!(wins[1..3], [("bob".into(), 2), ("bob 2".into(), 0)]);
    }
}

#[test]
fn without_a_key_another_address_is_another_player() {
    let (mut test, [ada]) = lobby_of(seats_of_royale(3, 8));
    let join = joining("sam", Role::Person);
    let sam = test.try_join_from([192, 0, 2, 1], &join).unwrap();
    test.send(ada, Intent::Start);
    test.knock_out(&[ada]);
    test.lose_connection(sam);
    for address in [2, 1] {
        test.try_join_from([192, 0, 2, address], &join).unwrap();
    }
    test.beat();
    assert_eq!(test.names(), ["ada", "sam", "sam 2"]);
    assert_eq!(test.each(|player| player.wins), [0, 1, 0]);
}

#[test]
fn a_second_tab_takes_over_from_a_hidden_one_and_plays_beside_one_that_is_in_use() {
    let (mut test, [first, _]) = lobby_of(seats_of_royale(3, 8));
    test.fall_silent(first);
    test.wait(2 * SECOND);
    let second = test.enter(&guest("ada"));
    assert_eq!(second.id, first.id);
    assert!(!test.room.is_current(first));
    assert_eq!(test.owner(), "ada");
    assert_turned_away(&mut test, &waking(first, guest("ada")), "has taken over");

    test.lose_connection(second);
    assert_eq!(test.enter(&waking(first, guest("ada"))).id, first.id);
    test.enter(&guest("ada"));
    test.enter(&on_device(0, "zed"));
    assert_eq!(test.names(), ["ada", "bob", "ada 2", "zed"]);
    assert_eq!(test.owner(), "ada");
}

#[test]
fn a_second_ssh_login_takes_over_at_once_and_its_key_is_no_use_at_another_door() {
    let mut test = TestRoom::shared(seats_of_royale(3, 8));
    let join = guest("ada");
    let origin = Origin {
        via: Via::Ssh,
        ..Origin::tcp([192, 0, 2, 1].into())
    };
    let [frozen, second] = [7, 8].map(|token| {
        let login = Applicant::new(&join, origin, Token([token; 16]), None);
        test.admit(&login).unwrap()
    });
    assert_eq!(second.id, frozen.id);
    assert!(!test.room.is_current(frozen));

    test.lose_connection(second);
    test.enter(&join);
    assert_eq!(test.names(), ["ada", "ada 2"]);
}

#[test]
fn a_name_with_points_goes_to_another_key_only_if_it_is_claimed() {
    let other_bob = |name_claim, role| Join {
        name_claim,
        role,
        ..on_device(99, "Bob")
    };
    for (newcomer, expected) in [
        (other_bob(NameClaim::No, Role::Person), "Bob 2"),
        (other_bob(NameClaim::Yes, Role::Person), "Bob"),
        (other_bob(NameClaim::Ask, Role::Script), "Bob"),
        (
            Join {
                name_claim: NameClaim::Ask,
                ..guest("bob")
            },
            "bob",
        ),
    ] {
        let (mut test, [ada, bob]) = lobby_of(seats_of_royale(1, 8));
        test.send(ada, Intent::Start);
        test.knock_out(&[ada]);
        test.room.leave(bob);
        test.run_to(Phase::Waiting);
        let asking = other_bob(NameClaim::Ask, Role::Person);
        assert_turned_away(&mut test, &asking, "Are you the Bob who played earlier?");
        test.enter(&newcomer);
        assert_eq!(test.names(), ["ada", expected]);
    }
}

#[test]
fn a_name_is_free_again_12_hours_after_it_last_scored() {
    let (mut test, [ada, bob]) = lobby_of(seats_of_royale(1, 8));
    test.send(ada, Intent::Start);
    test.knock_out(&[ada]);
    test.room.leave(bob);
    test.run_to(Phase::Waiting);
    test.room.memory.scorers.expire(Today::LENGTH + MINUTE);
    test.enter(&on_device(99, "bob"));
    assert_eq!(test.names(), ["ada", "bob"]);
}

#[test]
fn a_chat_allowance_belongs_to_a_key_under_any_name() {
    let (mut test, [ada, bob]) = lobby_of(seats_of_royale(3, 8));
    let hello = || Intent::Say("hello".into());
    for _ in 0..5 {
        test.send(bob, hello());
    }
    test.room.leave(bob);
    let watching = Join {
        role: Role::Spectator,
        ..guest("bob")
    };
    for join in [guest("bob"), on_device(1, "robert"), watching] {
        let again = test.enter(&join);
        test.refuses(again, hello(), "too fast");
    }
    test.send(ada, hello());
}

// Seats and the line

#[test]
fn a_seat_is_held_for_10_minutes_or_for_30_seconds_if_someone_is_waiting() {
    let (mut test, [_, bob, cy]) = lobby_of(seats_of_royale(3, 3));
    test.lose_connection(bob);
    test.wait(10 * MINUTE);
    assert_eq!(test.names(), ["ada", "bob", "cy"]);
    test.wait(SECOND);
    assert_eq!(test.names(), ["ada", "cy"]);

    test.lose_connection(cy);
    test.enter(&guest("di"));
    test.enter(&guest("eve"));
    test.wait(30 * SECOND);
    assert_eq!(line(&test), ["eve"]);
    test.wait(SECOND);
    assert_eq!(line(&test), ["cy"]);
    let cy = test.enter(&waking(cy, guest("cy")));
    test.assert_told(cy, "you were away, so your seat went");
}

#[test]
fn a_place_in_line_survives_a_reload_and_is_passed_over_meanwhile() {
    for options in [
        seats_of_royale(3, 2),
        RoomOptions {
            seats: Some(2),
            ..endless()
        },
    ] {
        let (mut test, [_, bob, cy, _, _]) = lobby_of(options);
        test.lose_connection(cy);
        test.room.leave(bob);
        test.beat();
        assert_eq!(test.names(), ["ada", "di"]);
        assert_eq!(test.room.members.watching(), 1);
        test.wait(20 * SECOND);
        let cy = test.enter(&guest("cy"));
        assert_eq!(line(&test), ["cy", "eve"]);

        test.lose_connection(cy);
        test.wait(10 * MINUTE);
        assert!(line(&test).contains(&"cy"));
        test.wait(SECOND);
        assert!(!line(&test).contains(&"cy"));
    }
}

#[test]
fn between_matches_those_in_line_take_up_to_half_the_seats_unless_the_room_is_locked() {
    let (mut test, [ada, bob, ..]) = lobby_of::<6>(seats_of_royale(1, 3));
    for (is_locked, expected) in [
        (false, ["ada", "cy", "di"]),
        (false, ["ada", "di", "eve"]),
        (true, ["ada", "di", "eve"]),
        (false, ["ada", "eve", "flo"]),
        (false, ["ada", "bob", "flo"]),
    ] {
        test.send(ada, Intent::Lock(is_locked));
        test.send(ada, Intent::Start);
        test.run_to(Phase::Playing);
        test.send(ada, Intent::End);
        assert_eq!(test.names(), expected);
    }
    test.assert_told(bob, "someone else's turn");
}

#[test]
fn an_owner_who_has_lost_their_seat_has_the_controls_in_line_and_a_seat_in_the_lobby() {
    let (mut test, [ada, bob, cy]) = lobby_of(seats_of_royale(20, 2));
    test.lose_connection(ada);
    test.wait(31 * SECOND);
    test.send(bob, Intent::Start);
    let ada = test.enter(&guest("ada"));
    test.beat();
    assert_eq!(line(&test), ["ada"]);
    let personal = test.read(&mut Feed::default().cursor(ada.id));
    assert!(matches!(&personal[0], Update::Personal(one) if one.has_controls));
    test.send(ada, Intent::Lock(true));
    test.send(ada, Intent::End);
    test.assert_told(cy, "the room's owner needs a seat");
    assert_eq!(test.names(), ["ada", "bob"]);
}

// Matches

#[test]
fn a_leader_who_quits_or_is_away_is_no_champion() {
    for quits in [true, false] {
        let (mut test, [ada, bob]) = lobby_of(seats_of_royale(5, 8));
        test.send(ada, Intent::Start);
        test.knock_out(&[ada]);
        test.knock_out(&[ada]);
        if quits {
            test.room.leave(bob);
        } else {
            test.lose_connection(bob);
        }
        test.wait(2 * MINUTE + SECOND);
        assert_eq!(state(&test), MatchState::Lobby);
        assert_eq!(test.take_match_results(), None);
        test.assert_told(ada, "the leader was not here");
    }
}

#[test]
fn the_rounds_of_a_match_with_no_champion_still_count() {
    let (mut test, [ada, bob]) = lobby_of(seats_of_royale(5, 8));
    test.send(ada, Intent::Start);
    test.knock_out(&[ada]);
    test.knock_out(&[bob]);
    test.send(ada, Intent::End);
    test.beat();
    let saved: Vec<_> = test.disk.results.values().flatten().collect();
    let table: Vec<_> = saved.iter().map(|one| (one.points, one.champion)).collect();
    assert_eq!(table, [(1, false), (1, false)]);
}

#[test]
fn a_match_that_is_down_to_one_side_waits_2_minutes_says_so_and_keeps_the_snakes() {
    let (mut test, [ada, bob]) = lobby_of(seats_of_royale(1, 8));
    test.send(ada, Intent::Start);
    test.run_to(Phase::Playing);
    test.send(ada, Intent::Pause(true));
    let body = test.snake(bob).unwrap().body.clone();
    test.lose_connection(bob);
    test.wait(9 * MINUTE);
    test.send(ada, Intent::Pause(false));
    test.wait(2 * MINUTE - SECOND);
    assert_eq!(test.note(), "waiting for bob, who is away");
    test.assert_told(ada, "waiting for bob");

    let bob = test.enter(&waking(bob, guest("bob")));
    test.wait(2 * SECOND);
    assert_eq!(test.match_status().resumes_in, Some(2));
    assert_eq!(test.snake(bob).unwrap().body, body);
    assert_eq!(test.take_match_results(), None);
}

#[test]
fn a_pause_stops_the_clocks_for_at_most_10_minutes() {
    let (mut test, [ada, bob, _]) = lobby_of(seats_of_royale(3, 8));
    test.send(ada, Intent::Start);
    test.send(ada, Intent::Pause(true));
    test.lose_connection(bob);
    test.wait(20 * MINUTE - SECOND);
    assert_eq!(test.names(), ["ada", "bob", "cy"]);
    test.wait(2 * SECOND);
    assert_eq!(test.names(), ["ada", "cy"]);
}

#[test]
fn a_change_of_settings_makes_people_unready_and_not_scripts() {
    let (mut test, [ada, bob]) = lobby_of(seats_of_royale(3, 8));
    let script = test.join_as("script", Role::Script, None);
    test.send(bob, Intent::Ready(true));
    test.send(script, Intent::Ready(true));
    for (wins, is_ready) in [(3, true), (4, false)] {
        test.send(ada, Intent::Set(seats_of_royale(wins, 8)));
        test.beat();
        assert_eq!(test.each(|player| player.ready), [false, is_ready, true]);
    }
    test.assert_told(bob, "the settings have changed");
}

#[test]
fn a_team_whose_players_have_left_stays_in_the_table_and_cannot_be_champion() {
    let (mut test, [ada, bob, cy]) = lobby_of(RoomOptions {
        teams: Some(3),
        ..seats_of_royale(3, 8)
    });
    test.send(ada, Intent::Start);
    test.knock_out(&[ada, cy]);
    test.room.leave(bob);
    test.beat();
    let wins: Vec<u32> = test
        .match_status()
        .teams
        .iter()
        .map(|team| team.wins)
        .collect();
    assert_eq!(wins, [0, 1, 0]);
    test.send(ada, Intent::End);
    assert_eq!(test.take_match_results(), None);
}

// Explanations

#[test]
fn everyone_is_told_why_a_match_cannot_start_and_why_it_had_no_champion() {
    let (mut test, [ada, bob]) = lobby_of(RoomOptions {
        teams: Some(2),
        ..seats_of_royale(3, 8)
    });
    test.send(bob, Intent::Team(Team(1)));
    for player in [ada, bob] {
        test.send(player, Intent::Ready(true));
    }
    test.assert_told(bob, "everyone is on one team");
    test.send(bob, Intent::Team(Team(2)));
    test.run_to(Phase::Playing);
    assert_eq!(test.note(), "");
    test.send(ada, Intent::End);
    test.assert_told(bob, "it was a tie");
    assert!(test.note().starts_with("no champion"));
}

#[test]
fn whoever_loses_a_colour_a_run_or_a_seat_is_told_why() {
    let (mut test, [_, bob]) = lobby_of(seats_of_royale(20, 3));
    let cy = test.enter(&Join {
        colour: Some(Colour::Green),
        ..guest("cy")
    });
    test.assert_told(cy, "green is not to be had here, so you are orange");
    test.send(test.connected[0], Intent::Start);
    test.run_to(Phase::Playing);
    test.lose_connection(bob);
    test.beat();
    let bob = test.enter(&waking(bob, guest("bob")));
    test.assert_told(bob, "your snake was taken off the board");
    test.wait(MINUTE);
    test.run_to(Phase::Countdown);
    test.run_to(Phase::Playing);
    test.enter(&guest("di"));
    test.send(bob, turn(Direction::Up));
    test.run_to(Phase::Over);
    test.assert_told(cy, "you were not steering");
}

#[test]
fn a_pause_on_the_champions_screen_is_shown_and_its_counts_stay_fresh() {
    let (mut test, [ada, bob]) = lobby_of(seats_of_royale(1, 8));
    test.send(ada, Intent::Start);
    test.knock_out(&[bob]);
    test.send(ada, Intent::Pause(true));
    test.assert_told(bob, "ada has paused the match");
    let wall = test.join_as("wall", Role::Spectator, None);
    test.beat();
    assert!(test.published().contains(&Update::Watching(1)));
    test.room.leave(wall);
    test.beat();
    assert!(test.published().contains(&Update::Watching(0)));

    let frames = test.feed.sequence();
    test.wait(MINUTE);
    assert_eq!(test.feed.sequence(), frames);
}

// Coming back to a room that has gone

#[test]
fn an_early_guest_who_has_slept_still_spoils_nothing() {
    let spelled_out = RoomOptions::from(Settings::default());
    let mut test = TestRoom::shared(spelled_out.clone());
    test.enter(&Join {
        token: Some(Token([9; 16])),
        ..bringing(spelled_out, guest("bob"))
    });
    test.enter(&bringing(seats_of_royale(3, 8), guest("ada")));
    assert_eq!(test.owner(), "ada");
}

// Wins that nobody has earned, and a lobby that nobody runs

#[test]
fn a_names_code_leads_to_the_same_player_from_another_device() {
    let with_code = |device| Join {
        name_code: Some("0000-0000-000A".parse().unwrap()),
        ..on_device(device, "ada")
    };
    let mut test = TestRoom::shared(seats_of_royale(3, 8));
    let old = test.enter(&with_code(1));
    test.lose_connection(old);
    let stranger = test.enter(&on_device(3, "ada"));
    assert_eq!(test.enter(&with_code(2)).id, old.id);
    test.beat();
    test.assert_told(
        stranger,
        "someone here has a name like ada, so you are ada 2",
    );
}

#[test]
fn a_round_whose_last_rival_is_removed_or_gives_way_to_the_line_has_no_winner() {
    for is_kicked in [false, true] {
        let (mut test, [ada, bob, _]) = lobby_of(seats_of_royale(1, 2));
        test.send(ada, Intent::Start);
        test.run_to(Phase::Playing);
        if is_kicked {
            test.send(ada, Intent::Kick(name("bob")));
        } else {
            test.lose_connection(bob);
        }
        test.run_to(Phase::Countdown);
        test.assert_told(ada, "the round does not count");
        assert_eq!(test.names(), ["ada", "cy"]);
        assert_eq!(test.each(|player| player.wins), [0, 0]);
    }
}

#[test]
fn fruit_still_counts_for_one_who_is_away_as_a_timed_round_ends() {
    let timed = RoomOptions {
        wrap: Some(true),
        round_secs: Some(30),
        ..first_to(3, Mode::Classic)
    };
    let (mut test, [ada, bob, cy]) = lobby_of(timed);
    test.send(ada, Intent::Start);
    test.run_to(Phase::Playing);
    test.eat(ada);
    test.lose_connection(ada);
    while test.phase() != Phase::Over {
        test.take_out(&[bob, cy]);
        test.beat();
    }
    assert_eq!(test.each(|player| player.wins), [1, 0, 0]);
}

#[test]
fn a_stand_in_who_does_nothing_holds_the_others_up_for_only_two_minutes() {
    let (mut test, [ada, _, cy, di]) = lobby_of(seats_of_royale(3, 8));
    test.room.leave(ada);
    for ready in [cy, di] {
        test.send(ready, Intent::Ready(true));
    }
    test.wait(119 * SECOND);
    assert_eq!(state(&test), MatchState::Lobby);
    test.wait(2 * SECOND);
    assert_eq!(state(&test), MatchState::Playing);
}
