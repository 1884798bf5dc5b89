//! Matches whose server crashes at any step. The room opens again from its last record, and its
//! players come back in any order, with strangers among them. A failure names its seed.

use std::collections::BTreeMap;

use super::{simulation::one_in, *};

const SEEDS: u64 = 60;
const BEATS: usize = 3000;
/// A record is checked twice a second, so a change that is newer than this can be lost.
const RECORD_AGE: Duration = Duration::from_millis(600);

/// This is what a crash must not change, for one player.
#[derive(Debug, PartialEq)]
struct Holding {
    name: Name,
    is_seated: bool,
    is_owner: bool,
    colour: Option<Colour>,
    team: Option<Team>,
    wins: u32,
    points: u32,
}

struct Night {
    test: TestRoom,
    rng: GameRng,
    /// Each has a key of their own, and some share a name.
    guests: Vec<(Join, MemberHandle)>,
    /// No guest has done anything since this time, on the room's clock.
    quiet_since: Duration,
    /// These are counted from the rounds' outcomes, and not from the room's scores.
    rounds_won: BTreeMap<String, u32>,
    crashes_in_matches: usize,
}

impl Night {
    fn new(seed: u64) -> Self {
        let mut rng = GameRng::new(Some(seed));
        let options = RoomOptions {
            teams: one_in(3, &mut rng).then_some(2),
            size: Some(BoardSize::of(10, 12)),
            ..seats_of_royale(3, 3)
        };
        let room = Target::Shared {
            name: name("test"),
            private: one_in(2, &mut rng),
        };
        let mut test = TestRoom::shared(RoomOptions::default());
        test.has_been_used = true;
        let mut guests = Vec::new();
        for (device, name) in (1..).zip(["ada", "Table 4", "ada", "bob", "ada"]) {
            let join = Join {
                room: room.clone(),
                ..bringing(options.clone(), on_device(device, name))
            };
            let handle = test.try_join(&join).unwrap();
            guests.push((join, handle));
        }
        Self {
            test,
            rng,
            guests,
            quiet_since: Duration::ZERO,
            rounds_won: BTreeMap::new(),
            crashes_in_matches: 0,
        }
    }

    fn holdings(&self) -> Vec<Holding> {
        let members = &self.test.room.members;
        let is_playing = self.is_playing();
        let holding = |(_, handle): &(Join, MemberHandle)| {
            let player = members.get(handle.id).unwrap();
            Holding {
                name: player.name.clone(),
                is_seated: player.seat().is_some(),
                is_owner: members.ownership.belongs_to(player.identity().unwrap()),
                colour: player.colour,
                team: player.team,
                wins: player.score.wins * u32::from(is_playing),
                points: player.score.points * u32::from(is_playing),
            }
        };
        self.guests.iter().map(holding).collect()
    }

    fn is_playing(&self) -> bool {
        self.test.room.play.matches().unwrap().state() == MatchState::Playing
    }

    fn play_a_beat(&mut self) {
        let before = self.holdings();
        let line_before = line(&self.test).join(",");
        for &(_, handle) in &self.guests {
            let direction = self.rng.choose(&Direction::ALL).unwrap();
            self.test.send(handle, turn(direction));
            let _ = self.test.try_send(handle, Intent::Ready(true));
        }
        if one_in(300, &mut self.rng) {
            let [giver, heir] = [0, 1].map(|_| self.rng.below(self.guests.len()));
            let hand_over = Intent::HandOver(before[heir].name.clone());
            // An owner who is in line takes a seat in the lobby, with or without a crash.
            if before[heir].is_seated {
                let _ = self.test.try_send(self.guests[giver].1, hand_over);
            }
        }
        let mut cursor = self.test.feed.cursor(PlayerId(0));
        let was_playing = self.is_playing();
        let was_in_a_round = self.test.phase() == Phase::Playing;
        self.test.beat();
        for update in self.test.read(&mut cursor) {
            if let Update::Outcome(Outcome::Winner(id)) = update
                && was_in_a_round
            {
                let winner = self.test.room.members.name_of(id).unwrap();
                *self.rounds_won.entry(winner.to_string()).or_default() += 1;
            }
        }
        let places = |holdings: &[Holding]| -> Vec<_> {
            holdings
                .iter()
                .map(|one| (one.is_seated, one.is_owner))
                .collect()
        };
        let has_started = self.is_playing() && !was_playing;
        let has_moved = places(&before) != places(&self.holdings());
        if has_started || has_moved || line_before != line(&self.test).join(",") {
            self.quiet_since = self.test.room.clock.now();
        }
    }

    fn crash_and_come_back(&mut self) {
        let holdings = self.holdings();
        let settings = self.test.room.settings().clone();
        let line_before = line(&self.test).join(",");
        self.crashes_in_matches += usize::from(self.is_playing());
        self.test.crash(self.rng.below(500) as u32 * SECOND);

        let mut absent: Vec<usize> = (0..self.guests.len()).collect();
        let mut strangers = Vec::new();
        while !absent.is_empty() {
            if one_in(3, &mut self.rng) {
                let name = self.rng.choose(&["ada", "ada 2", "Table 4"]).unwrap();
                let device = 100 + strangers.len() as u16;
                let join = bringing(endless(), on_device(device, name));
                strangers.push(self.test.try_join(&join).unwrap());
            } else {
                let who = absent.swap_remove(self.rng.below(absent.len()));
                let (join, old) = self.guests[who].clone();
                // Without its token, it is a reload or a new terminal.
                let token = one_in(2, &mut self.rng).then_some(old.token);
                self.guests[who].1 = self.test.try_join(&Join { token, ..join }).unwrap();
            }
            // This is too soon for the match to have gone on without anyone.
            for _ in 0..self.rng.below(4) {
                self.test.beat();
            }
        }
        for stranger in strangers {
            assert_eq!(
                self.test
                    .room
                    .members
                    .get(stranger.id)
                    .unwrap()
                    .score
                    .points,
                0
            );
            self.test.room.leave(stranger);
        }
        for (after, before) in self.holdings().into_iter().zip(holdings) {
            assert_eq!(after, before);
        }
        assert_eq!(*self.test.room.settings(), settings);
        assert_eq!(line(&self.test).join(","), line_before);
        self.quiet_since = self.test.room.clock.now();
    }

    fn run(&mut self) {
        for _ in 0..BEATS {
            self.play_a_beat();
            assert_eq!(simulation::check(&self.test.room), Ok(()));
            let is_recorded = self.test.room.clock.now() - self.quiet_since >= RECORD_AGE;
            if is_recorded && one_in(60, &mut self.rng) {
                self.crash_and_come_back();
            }
        }
    }

    fn check_results(&self) {
        let mut saved_wins = BTreeMap::new();
        for result in self
            .test
            .disk
            .results
            .values()
            .flatten()
            .filter(|one| one.wins > 0)
        {
            *saved_wins.entry(result.name.to_string()).or_default() += result.wins;
        }
        assert_eq!(saved_wins, self.rounds_won);
    }
}

#[test]
fn no_name_win_point_seat_owner_or_privacy_changes_hands_in_a_crash() {
    let mut crashes_in_matches = 0;
    let mut champions_saved = 0;
    for seed in 0..SEEDS {
        // It is shown only if the test fails.
        println!("seed {seed}");
        let mut night = Night::new(seed);
        night.run();
        if night.test.room.settings().teams == 0 {
            night.check_results();
        }
        crashes_in_matches += night.crashes_in_matches;
        let results = night.test.disk.results.values();
        champions_saved += results.filter(|one| !champions(one).is_empty()).count();
    }
    assert!(crashes_in_matches > 1000, "{crashes_in_matches}");
    assert!(champions_saved > 50, "{champions_saved}");
}
