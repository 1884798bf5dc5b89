//! What a room keeps when it empties, and when its server stops.

use super::*;

const MONTH: Duration = Duration::from_hours(30 * 24);

fn in_private(join: Join) -> Join {
    let room = Target::Shared {
        name: name("test"),
        private: true,
    };
    Join { room, ..join }
}

/// Gives a private match room that ada has made and left.
fn private_room() -> TestRoom {
    let mut test = TestRoom::shared(RoomOptions::default());
    test.has_been_used = true;
    let ada = test.enter(&in_private(bringing(seats_of_royale(3, 8), guest("ada"))));
    test.room.leave(ada);
    test
}

/// Gives a match to 3 in which ada leads bob by 2–1, and a round has begun.
fn at_two_one() -> (TestRoom, [MemberHandle; 2]) {
    let (mut test, [ada, bob]) = lobby_of(seats_of_royale(3, 8));
    test.send(ada, Intent::Start);
    for loser in [bob, ada, bob] {
        test.knock_out(&[loser]);
    }
    test.run_to(Phase::Playing);
    (test, [ada, bob])
}

#[test]
fn a_private_room_is_as_its_maker_left_it_when_a_friend_comes_first() {
    let mut test = private_room();
    test.crash(36 * SECOND);
    test.enter(&guest("bob"));
    assert!(test.room.listing().is_none());
    assert_eq!(test.room.settings().first_to, 3);
    test.enter(&guest("ada"));
    assert_eq!(test.owner(), "ada");
}

#[test]
fn only_its_owner_makes_a_private_room_anew_for_30_days_and_it_stays_private() {
    for (maker, unused_for, is_made_anew) in [
        ("ada", SECOND, true),
        ("bob", MONTH - SECOND, false),
        ("bob", MONTH, true),
    ] {
        let mut test = private_room();
        test.crash(unused_for);
        let joined = test.enter(&bringing(seats_of_royale(5, 8), guest(maker)));
        assert!(test.room.settings().private);
        assert_eq!(test.room.settings().first_to == 5, is_made_anew);
        if !is_made_anew {
            test.assert_told(joined, "you have joined it as it is");
        }
        test.beat();
        assert_eq!(test.match_status().has_stand_in, !is_made_anew);
    }
}

#[test]
fn a_match_goes_on_from_the_start_of_its_round_when_two_sides_are_back() {
    let (mut test, [ada, bob]) = at_two_one();
    test.crash(MINUTE);
    let bob = test.enter(&waking(bob, guest("bob")));
    test.assert_told(bob, "the match goes on from the start of its round");
    test.wait(MINUTE);
    assert_eq!(test.note(), "waiting for ada, who is away");
    assert_eq!(test.each(|player| player.wins), [2, 1]);

    test.enter(&waking(ada, guest("ada")));
    test.knock_out(&[bob]);
    assert_eq!(test.match_status().round, 4);
    assert_eq!(
        champions(&test.take_match_results().unwrap()),
        [name("ada")]
    );
    assert_eq!(test.disk.results.len(), 1);
}

#[test]
fn a_stranger_with_flags_who_comes_first_changes_nothing() {
    let (mut test, _) = at_two_one();
    test.crash(SECOND);
    let royale = RoomOptions {
        mode: Some(Mode::Royale),
        ..RoomOptions::default()
    };
    let stranger = test.enter(&bringing(royale, on_device(99, "ada")));
    test.wait(MINUTE);
    test.refuses(stranger, Intent::End, "ada owns the room and may be back");
    test.refuses(stranger, Intent::Kick(name("bob")), "may be back");
    assert_eq!(test.names(), ["ada", "bob", "ada 2"]);
    assert_eq!(test.each(|player| player.wins), [2, 1, 0]);
    test.enter(&guest("ada"));
    assert_eq!(test.owner(), "ada");
    assert_eq!(test.match_status().first_to, 3);
}

#[test]
fn a_stranger_who_comes_first_changes_nothing_after_the_owner_has_gone_home() {
    let (mut test, [ada, _, cy]) = lobby_of(seats_of_royale(3, 8));
    test.send(ada, Intent::Start);
    test.knock_out(&[ada, cy]);
    test.room.leave(ada);
    test.run_to(Phase::Playing);
    test.crash(SECOND);
    let stranger = test.enter(&on_device(99, "eve"));
    test.wait(MINUTE);
    for intent in [Intent::End, Intent::Kick(name("bob"))] {
        test.refuses(stranger, intent, "bob came first and may be back");
    }
    assert_eq!(test.each(|player| player.wins).iter().sum::<u32>(), 1);
}

#[test]
fn the_time_that_a_server_was_down_counts_as_time_away() {
    for (stopped_for, waited, is_over) in [(9, 0, false), (9, 2, true), (10, 0, true)] {
        let (mut test, _) = at_two_one();
        test.crash(stopped_for * MINUTE);
        test.join_as("wall", Role::Spectator, None);
        test.wait(waited * MINUTE + SECOND);
        assert_eq!(state(&test) == MatchState::Lobby, is_over);
        let saved: Vec<_> = test.disk.results.values().flatten().collect();
        let table: Vec<_> = saved.iter().map(|one| (one.points, one.champion)).collect();
        assert_eq!(table, [(2, false), (1, false)]);
    }
}

#[test]
fn the_seats_the_line_and_the_lock_are_as_they_were() {
    let (mut test, [ada, bob, cy, di]) = lobby_of(seats_of_royale(3, 2));
    test.send(ada, Intent::Lock(true));
    test.wait(SECOND);
    test.crash(SECOND);
    let di = test.enter(&waking(di, guest("di")));
    assert_turned_away(&mut test, &guest("eve"), "locked");
    test.enter(&waking(cy, guest("cy")));
    test.wait(5 * SECOND);
    test.enter(&waking(bob, guest("bob")));
    test.assert_told(di, "the server has restarted");
    test.wait(20 * SECOND);
    // She brings no token, since her tab was closed.
    test.enter(&guest("ada"));
    assert_eq!(test.owner(), "ada");
    assert_eq!(test.names(), ["ada", "bob"]);
    assert_eq!(line(&test), ["cy", "di"]);
}

#[test]
fn namesakes_and_names_that_end_in_numbers_are_kept_whoever_is_back_first() {
    let joins = [
        on_device(1, "ada"),
        on_device(2, "Table 4"),
        on_device(3, "ada"),
    ];
    let mut test = TestRoom::shared(seats_of_royale(3, 2));
    let handles = joins.each_ref().map(|join| test.enter(join));
    test.lose_connection(handles[0]);
    test.wait(SECOND);
    test.crash(SECOND);
    for (old, join) in handles.into_iter().zip(joins).rev() {
        assert_eq!(test.enter(&waking(old, join)).id, old.id);
    }
    assert_eq!(test.names(), ["ada", "Table 4"]);
    assert_eq!(line(&test), ["ada 2"]);
}

#[test]
fn one_who_slept_through_a_handover_and_a_change_undoes_neither() {
    let (mut test, [ada, bob, cy]) = lobby_of(seats_of_royale(3, 8));
    test.send(ada, Intent::HandOver(name("bob")));
    test.send(bob, Intent::Set(seats_of_royale(5, 8)));
    test.wait(SECOND);
    test.crash(SECOND);
    for (old, name) in [(cy, "cy"), (ada, "ada"), (bob, "bob")] {
        test.enter(&waking(old, bringing(seats_of_royale(3, 8), guest(name))));
    }
    assert_eq!(test.owner(), "bob");
    assert_eq!(test.match_status().first_to, 5);
}

#[test]
fn mains_match_goes_on_only_if_the_servers_flags_are_the_same() {
    for (wins_needed, expected) in [(3, MatchState::Playing), (4, MatchState::Lobby)] {
        let mut test = TestRoom::main(&seats_of_royale(3, 8));
        let [ada, bob] = ["ada", "bob"].map(|name| test.enter(&guest(name)));
        test.send(ada, Intent::Start);
        test.knock_out(&[bob]);
        test.crash(SECOND);
        let flags = resolve(&seats_of_royale(wins_needed, 8), &HOST_ROOM, false);
        test.room.quota.hosts_settings = flags.ok();
        test.enter(&waking(ada, guest("ada")));
        test.beat();
        assert_eq!(state(&test), expected);
        assert_eq!(test.room.settings().first_to, wins_needed);
    }
}

#[test]
fn a_record_is_handed_to_the_store_only_when_it_has_changed() {
    let (mut test, [ada, bob]) = lobby_of(first_to(3, Mode::Classic));
    test.send(ada, Intent::Start);
    test.run_to(Phase::Playing);
    test.wait(SECOND);
    let writes = test.disk.writes;
    test.send(bob, turn(Direction::Up));
    test.wait(8 * SECOND);
    assert_eq!(test.disk.writes, writes);
    test.run_to(Phase::Over);
    assert_eq!(test.disk.writes, writes + 1);
}

#[test]
fn a_room_that_was_only_named_is_not_stored() {
    let mut test = TestRoom::shared(RoomOptions::default());
    let ada = test.join("ada");
    test.wait(SECOND);
    test.room.leave(ada);
    test.beat();
    assert_eq!(test.disk.writes, 0);
}
