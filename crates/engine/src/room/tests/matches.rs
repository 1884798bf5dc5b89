//! Matches, from the lobby to the champion.

use super::*;

fn champion(test: &TestRoom) -> Vec<String> {
    let names = champions(&test.match_status().results);
    names.iter().map(Name::to_string).collect()
}

fn in_teams(mode: Mode) -> RoomOptions {
    RoomOptions {
        teams: Some(2),
        ..first_to(2, mode)
    }
}

/// A match that ada, its owner, has started.
fn started<const N: usize>(
    options: RoomOptions,
    names: [&str; N],
) -> (TestRoom, [MemberHandle; N]) {
    let mut test = TestRoom::shared(options);
    let players = names.map(|name| test.join(name));
    test.send(players[0], Intent::Start);
    (test, players)
}

#[test]
fn a_match_starts_when_every_client_who_is_there_is_ready() {
    let mut test = TestRoom::shared(first_to(3, Mode::Royale));
    let ada = test.join("ada");
    test.send(ada, Intent::Ready(true));
    test.wait(5 * SECOND);
    assert_eq!(state(&test), MatchState::Lobby);

    let bob = test.join("bob");
    let cy = test.join("cy");
    test.join_as("wall", Role::Spectator, None);
    test.send(bob, Intent::Respawn);
    test.wait(5 * SECOND);
    assert_eq!(test.each(|player| player.ready), [true, true, false]);
    assert_eq!(test.phase(), Phase::Waiting);

    test.lose_connection(cy);
    assert_eq!(test.run_to(Phase::Countdown), 1);
    assert_eq!(state(&test), MatchState::Playing);
}

#[test]
fn enough_wins_make_a_champion_and_then_a_fresh_lobby() {
    let (mut test, [ada, bob]) = started(first_to(2, Mode::Royale), ["ada", "bob"]);
    test.knock_out(&[ada]);
    test.knock_out(&[ada, bob]);
    test.knock_out(&[bob]);
    assert_eq!(test.each(|player| player.wins), [1, 1]);
    assert_eq!(test.take_match_results(), None);
    test.knock_out(&[ada]);
    assert_eq!(state(&test), MatchState::Done);
    assert_eq!(test.match_status().round, 4);
    assert_eq!(champion(&test), ["bob"]);
    assert_eq!(test.take_match_results(), Some(test.match_status().results));
    assert_eq!(test.take_match_results(), None);

    test.send(ada, Intent::Respawn);
    test.send(bob, Intent::Ready(true));
    assert_eq!(test.run_to(Phase::Waiting), 150);
    assert_eq!(state(&test), MatchState::Lobby);
    assert_eq!(
        test.each(|player| (player.wins, player.ready)),
        [(0, false), (0, true)]
    );
}

#[test]
fn a_timed_round_goes_to_whoever_ate_most_over_all_their_lives_and_a_tie_to_nobody() {
    let small = RoomOptions {
        size: Some(BoardSize::of(20, 20)),
        wrap: None,
        round_secs: Some(30),
        ..first_to(1, Mode::Classic)
    };
    let (mut test, [ada, _]) = started(small, ["ada", "bob"]);
    test.run_to(Phase::Playing);
    test.eat(ada);
    test.run_to(Phase::Over);
    let runs = test.take_finished_runs();
    let ada_runs = || runs.iter().filter(|run| run.id == ada.id);
    assert!(ada_runs().count() > 2, "she respawns unasked");
    let results = test.match_status().results;
    let still_running = test.snake(ada).map_or(0, |snake| snake.score);
    assert_eq!(champion(&test), ["ada"]);
    assert_eq!(
        results[0].fruit,
        ada_runs().map(|run| run.score).sum::<u32>() + still_running
    );

    let (mut test, _) = started(first_to(1, Mode::Classic), ["ada", "bob"]);
    test.run_to(Phase::Playing);
    assert_eq!(test.run_to(Phase::Over), 100);
    assert!(test.published().contains(&Update::Outcome(Outcome::Draw)));
    assert_eq!(test.run_to(Phase::Countdown), 40);
}

#[test]
fn a_timed_round_lasts_its_seconds_at_any_pace() {
    let options = RoomOptions {
        round_secs: Some(30),
        ..first_to(1, Mode::Speed)
    };
    let (mut test, [ada, _]) = started(options, ["ada", "bob"]);
    test.run_to(Phase::Playing);
    let start = test.room.clock.now();
    let first_period = test.room.game.period();
    test.eat(ada);
    test.run_to(Phase::Over);
    assert!(test.room.game.period() < first_period);
    assert!((test.room.clock.now() - start).abs_diff(30 * SECOND) < 2 * first_period);
}

#[test]
fn a_latecomer_plays_from_the_next_round() {
    let (mut test, _) = started(first_to(3, Mode::Classic), ["ada", "bob"]);
    test.run_to(Phase::Playing);
    let cy = test.join("cy");
    test.send(cy, Intent::Respawn);
    test.run_to(Phase::Over);
    assert_eq!(test.snake(cy), None);
    test.run_to(Phase::Countdown);
    assert!(test.snake(cy).is_some());
}

#[test]
fn without_a_key_wins_wait_for_the_same_address_and_name_even_without_a_goodbye() {
    let (mut test, [ada, bob]) = started(first_to(3, Mode::Royale), ["ada", "bob"]);
    test.knock_out(&[bob]);
    test.room.leave(ada);
    test.wait(10 * SECOND);
    let ada = test.join("ADA");
    test.beat();
    assert_eq!(test.each(|player| player.wins), [1, 0]);

    test.lose_connection(ada);
    let ada = test.join("ada");
    test.beat();
    assert_eq!(test.names(), ["ada", "bob"]);
    assert_eq!(test.each(|player| player.wins), [1, 0]);

    // A connection that is only silent may yet come back.
    test.fall_silent(ada);
    test.wait(2 * SECOND);
    test.join("ada");
    assert_eq!(test.names(), ["ada", "bob", "ada 2"]);
    test.wait(3 * SECOND);
    assert_eq!(test.join("ada").id, ada.id);
    test.beat();
    assert_eq!(test.each(|player| player.wins), [1, 0, 0]);
}

#[test]
fn a_team_wins_together_as_soon_as_the_other_is_out() {
    let (mut test, [_, bob, cy, di]) = started(in_teams(Mode::Royale), ["ada", "bob", "cy", "di"]);
    test.knock_out(&[bob, di]);
    assert_eq!(test.room.game.snakes().len(), 2);
    test.join("eve");
    test.beat();
    let teams_and_wins = test.each(|player| (player.team.unwrap().0, player.wins));
    assert_eq!(teams_and_wins, [(1, 1), (2, 0), (1, 1), (2, 0), (1, 1)]);
    test.knock_out(&[bob, cy, di]);
    assert_eq!(champion(&test), ["ada", "cy", "eve"]);
}

#[test]
fn players_change_team_only_in_the_lobby_and_bots_even_the_sides() {
    let mut test = TestRoom::shared(RoomOptions {
        bots: Some(2),
        ..in_teams(Mode::Royale)
    });
    let ada = test.join("ada");
    let bob = test.join("bob");
    test.beat();
    test.refuses(bob, Intent::Team(Team(3)), "the teams are 1 to 2");
    test.send(bob, Intent::Team(Team(1)));
    test.beat();
    assert_eq!(test.each(|player| player.team.unwrap().0), [1, 1, 2, 2]);
    test.send(ada, Intent::Start);
    test.refuses(bob, Intent::Team(Team(2)), "only in the lobby");
}

#[test]
fn one_team_cannot_start_and_when_a_team_empties_the_match_ends_as_it_stands() {
    let mut test = TestRoom::shared(in_teams(Mode::Royale));
    let ada = test.join("ada");
    let bob = test.join("bob");
    test.send(bob, Intent::Team(Team(1)));
    test.refuses(ada, Intent::Start, "two teams with players");

    test.send(bob, Intent::Team(Team(2)));
    test.send(ada, Intent::Start);
    test.run_to(Phase::Playing);
    test.room.leave(bob);
    test.run_to(Phase::Waiting);
    assert_eq!(test.run_to(Phase::Over), 150);
    assert_eq!(champion(&test), ["ada"]);
    assert_eq!(test.match_status().results.len(), 2);
    test.run_to(Phase::Waiting);
    assert_eq!(state(&test), MatchState::Lobby);
}

#[test]
fn bots_that_play_to_spectators_leave_no_result_and_make_way_for_a_player() {
    let mut test = TestRoom::shared(RoomOptions {
        bots: Some(3),
        size: None,
        ..first_to(1, Mode::Royale)
    });
    test.join_as("wall", Role::Spectator, None);
    test.run_to(Phase::Over);
    assert_eq!(state(&test), MatchState::Done);
    assert_eq!(test.take_match_results(), None);
    test.run_to(Phase::Playing);
    test.join("ada");
    test.wait(5 * SECOND);
    assert_eq!(state(&test), MatchState::Lobby);
}

#[test]
fn a_kill_goes_to_the_snake_that_was_run_into() {
    let mut test = TestRoom::shared(RoomOptions {
        bots: Some(8),
        size: Some(BoardSize::of(12, 12)),
        ..RoomOptions::default()
    });
    let mut cursor = test.feed.cursor(PlayerId(0));
    let mut killers = Vec::new();
    for _ in 0..1000 {
        test.beat();
        for update in test.read(&mut cursor) {
            if let Update::Death(death) = update {
                killers.extend(death.by);
            }
        }
    }
    assert!(killers.len() > 10);
    for (_, player) in test.room.members.seats.iter() {
        let kills = killers.iter().filter(|&&id| id == player.id).count();
        assert_eq!(player.tally.kills as usize, kills);
    }
}

#[test]
fn a_timed_round_ends_when_only_one_side_has_seats_and_a_leavers_fruit_goes_with_them() {
    let long = RoomOptions {
        round_secs: Some(600),
        ..first_to(3, Mode::Classic)
    };
    let (mut test, [ada, bob, cy]) = started(long, ["ada", "bob", "cy"]);
    test.run_to(Phase::Playing);
    test.eat(ada);
    test.room.leave(ada);
    let ada = test.join("ada");
    let tally = test.room.members.get(ada.id).unwrap().tally;
    assert_eq!((tally.fruit, tally.round_fruit), (1, 0));
    test.room.leave(bob);
    test.room.leave(cy);
    assert_eq!(test.run_to(Phase::Over), 1);
}

#[test]
fn a_bot_keeps_its_seat_from_a_latecomer_until_the_round_is_over() {
    let duel = RoomOptions {
        seats: Some(2),
        bots: Some(1),
        ..first_to(3, Mode::Royale)
    };
    let mut test = TestRoom::shared(duel);
    let ada = test.join("ada");
    test.send(ada, Intent::Ready(true));
    test.run_to(Phase::Playing);
    test.join("bob");
    test.run_to(Phase::Over);
    assert_eq!(test.each(|player| player.wins), [0, 1]);
    test.beat();
    assert_eq!(test.names(), ["ada", "bob"]);
}

#[test]
fn a_match_that_its_only_player_has_left_is_over_and_its_room_is_free() {
    let mut test = TestRoom::shared(RoomOptions {
        bots: Some(2),
        ..first_to(3, Mode::Royale)
    });
    test.join_as("wall", Role::Spectator, None);
    let ada = test.join("ada");
    test.send(ada, Intent::Ready(true));
    test.run_to(Phase::Playing);
    test.room.leave(ada);
    test.enter(&bringing(first_to(5, Mode::Royale), guest("bob")));
    assert_eq!(test.owner(), "bob");
    assert_eq!(state(&test), MatchState::Lobby);
    assert_eq!(test.match_status().first_to, 5);
}

#[test]
fn a_solo_player_who_is_out_can_skip_the_round_but_loses_it() {
    let mut test = TestRoom::solo(RoomOptions {
        size: None,
        wrap: None,
        ..first_to(3, Mode::Trail)
    });
    let ada = test.join("ada");
    test.send(ada, Intent::Ready(true));
    test.run_to(Phase::Playing);
    test.send(ada, Intent::Respawn);
    assert_eq!(test.phase(), Phase::Playing);
    while test.snake(ada).is_some() {
        test.beat();
    }
    test.send(ada, Intent::Respawn);
    assert_eq!(test.run_to(Phase::Countdown), 1);
    let wins = test.each(|player| player.wins);
    assert_eq!((wins[0], wins.iter().sum()), (0, 1));
}
