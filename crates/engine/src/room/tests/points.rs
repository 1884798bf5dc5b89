//! Points for each round, and places at the end.

use super::*;

fn started<const N: usize>(options: RoomOptions) -> (TestRoom, [MemberHandle; N]) {
    let mut test = TestRoom::shared(options);
    let players = std::array::from_fn(|number| test.join(&format!("p{number}")));
    test.send(players[0], Intent::Start);
    (test, players)
}

/// Each group is out one tick after the one before.
fn play_round(test: &mut TestRoom, groups: &[&[MemberHandle]]) {
    test.run_to(Phase::Playing);
    for group in groups {
        test.take_out(group);
        test.beat();
    }
    assert_eq!(test.phase(), Phase::Over);
}

fn table(test: &mut TestRoom) -> Vec<(u32, String, u32, u32)> {
    let results = test.take_match_results().unwrap().into_iter();
    results
        .map(|one| (one.place, one.name.to_string(), one.wins, one.points))
        .collect()
}

#[test]
fn a_side_scores_for_each_that_it_outlasts_and_places_go_by_wins_and_then_points() {
    let (mut test, [p0, p1, p2, p3, p4]) = started(first_to(2, Mode::Royale));
    play_round(&mut test, &[&[p4], &[p2, p3], &[p1]]);
    assert_eq!(test.each(|player| player.points), [4, 3, 1, 1, 0]);
    // A draw is still worth the sides that were out before.
    play_round(&mut test, &[&[p4], &[p2, p3], &[p0, p1]]);
    assert_eq!(test.each(|player| player.points), [7, 6, 2, 2, 0]);
    play_round(&mut test, &[&[p0], &[p2, p3], &[p1]]);
    test.room.leave(p1);
    play_round(&mut test, &[&[p4], &[p2, p3]]);
    let expected = [
        (1, "p0", 2, 10),
        (2, "p4", 1, 4),
        (3, "p1", 0, 9),
        (4, "p2", 0, 4),
        (4, "p3", 0, 4),
    ];
    assert_eq!(
        table(&mut test),
        expected.map(|(place, name, wins, points)| (place, name.into(), wins, points))
    );
}

#[test]
fn a_timed_round_gives_a_point_for_each_side_that_ate_less() {
    let long = RoomOptions {
        round_secs: Some(20),
        ..first_to(1, Mode::Classic)
    };
    let (mut test, [_, p1, _]) = started(long);
    test.run_to(Phase::Playing);
    test.eat(p1);
    test.run_to(Phase::Over);
    assert_eq!(test.each(|player| player.points), [0, 2, 0]);
}

#[test]
fn a_team_scores_and_is_placed_as_one() {
    let (mut test, [_, p1, p2, p3, p4, p5]) = started(RoomOptions {
        teams: Some(3),
        ..first_to(1, Mode::Royale)
    });
    play_round(&mut test, &[&[p1, p2, p3], &[p5], &[p4]]);
    let places: Vec<_> = table(&mut test).iter().map(|row| (row.0, row.3)).collect();
    assert_eq!(places, [(1, 2), (1, 2), (2, 1), (2, 1), (3, 0), (3, 0)]);
}

#[test]
fn a_member_earns_only_the_rounds_that_they_played_and_wins_only_by_staying() {
    let (mut test, [_, p1, early, p3, quitter, p5]) = started(RoomOptions {
        teams: Some(2),
        ..first_to(3, Mode::Royale)
    });
    test.run_to(Phase::Countdown);
    test.room.leave(early);
    play_round(&mut test, &[&[p1, p3, p5]]);
    test.join("late");
    play_round(&mut test, &[&[p1, p3, p5]]);
    test.room.leave(quitter);
    test.run_to(Phase::Playing);
    test.join("too late");
    assert_eq!(test.match_status().teams[0].points, 2);
    test.take_out(&[p1, p3, p5]);
    test.run_to(Phase::Over);

    let results = test.take_match_results().unwrap();
    let mut winners: Vec<_> = results
        .iter()
        .filter(|one| one.place == 1)
        .map(|one| (one.name.as_str(), one.points, one.champion))
        .collect();
    winners.sort_unstable();
    assert_eq!(
        winners,
        [("late", 2, true), ("p0", 3, true), ("p4", 2, false)]
    );
    assert_eq!(results.len(), 6);
}

#[test]
fn the_servers_bots_are_worth_no_points() {
    let mut test = TestRoom::shared(RoomOptions {
        bots: Some(3),
        ..first_to(1, Mode::Royale)
    });
    let [ada, bob] = ["ada", "bob"].map(|name| test.join(name));
    test.send(ada, Intent::Start);
    test.run_to(Phase::Playing);
    let room = &mut test.room;
    for bot in (3..=5).map(PlayerId) {
        runs::end(&mut room.game, &mut room.members, bot);
    }
    test.beat();
    test.take_out(&[bob]);
    test.beat();
    assert_eq!(test.each(|player| player.points), [1, 0, 0, 0, 0]);
    let results = test.take_match_results().unwrap();
    assert_eq!(results.iter().filter(|one| one.is_server_bot).count(), 3);
}

#[test]
fn a_result_keeps_every_one_of_200_players() {
    let (mut test, players) = started::<200>(RoomOptions {
        seats: Some(200),
        size: Some(BoardSize::of(250, 250)),
        ..first_to(1, Mode::Royale)
    });
    play_round(&mut test, &[&players[100..], &players[1..100]]);
    let table = table(&mut test);
    assert_eq!(table.len(), 200);
    assert_eq!(
        [0, 1, 199].map(|row| (table[row].0, table[row].3)),
        [(1, 199), (2, 100), (101, 0)]
    );
}
