//! Parties, and what holds in every match: nobody watches bots, and a rematch is one key.

use super::*;
use crate::bot::{Brain, Search};

fn party() -> RoomOptions {
    RoomOptions {
        mode: Some(Mode::Party),
        ..RoomOptions::default()
    }
}

fn with_bots(bots: u16, options: RoomOptions) -> RoomOptions {
    RoomOptions {
        bots: Some(bots),
        ..options
    }
}

fn has_fang(test: &TestRoom, handle: MemberHandle) -> bool {
    test.snake(handle).unwrap().has_fang
}

#[test]
fn a_party_is_first_to_5_with_rounds_of_30_seconds_unless_it_is_told_otherwise() {
    let of = |options| {
        let settings = resolve(&options, &HOST_ROOM, false).unwrap();
        (settings.first_to, settings.round_secs)
    };
    assert_eq!(of(party()), (5, 30));
    assert_eq!(
        of(RoomOptions {
            first_to: Some(2),
            round_secs: Some(90),
            ..party()
        }),
        (2, 90)
    );
}

#[test]
fn the_owner_can_turn_a_match_on_a_map_into_a_party_and_back() {
    let on_map = RoomOptions {
        first_to: Some(3),
        map: Some(Map::named("fort")),
        ..RoomOptions::default()
    };
    let (mut test, [ada]) = lobby_of(on_map);
    test.send(ada, Intent::Set(party()));
    let settings = test.room.settings();
    assert_eq!(
        (settings.first_to, settings.round_secs, &settings.map),
        (3, 30, &None)
    );
    test.refuses(
        ada,
        Intent::Set(RoomOptions {
            map: Some(Map::named("fort")),
            ..RoomOptions::default()
        }),
        "chooses its own maps",
    );
    test.refuses(
        ada,
        Intent::Set(RoomOptions {
            size: Some(BoardSize::of(9, 30)),
            ..RoomOptions::default()
        }),
        "at least 10x10",
    );
    test.send(
        ada,
        Intent::Set(RoomOptions {
            mode: Some(Mode::Stone),
            ..RoomOptions::default()
        }),
    );
    assert_eq!(test.room.settings().round_secs, 90);
}

#[test]
fn those_with_the_fewest_wins_start_with_a_fang_unless_all_are_level() {
    let (mut test, [ada, bob, cy]) = lobby_of(with_bots(1, party()));
    test.send(ada, Intent::Start);
    test.run_to(Phase::Countdown);
    assert!(!test.room.game.snakes().values().any(|snake| snake.has_fang));
    test.run_to(Phase::Over);
    for (handle, wins) in [(ada, 2), (bob, 1), (cy, 1)] {
        test.room.members.get_mut(handle.id).unwrap().score.wins = wins;
    }
    test.run_to(Phase::Countdown);
    assert_eq!(
        [ada, bob, cy].map(|one| has_fang(&test, one)),
        [false, true, true]
    );
    assert_eq!(
        test.room
            .game
            .snakes()
            .values()
            .filter(|snake| snake.has_fang)
            .count(),
        2
    );
    assert_eq!(test.take_finished_runs(), []);
}

#[test]
fn the_last_client_wins_a_round_however_many_bots_are_left() {
    let (mut test, [ada, bob]) = lobby_of(with_bots(3, first_to(3, Mode::Royale)));
    test.send(ada, Intent::Start);
    test.run_to(Phase::Playing);
    test.take_out(&[ada]);
    assert_eq!(test.run_to(Phase::Over), 1);
    assert_eq!(
        test.room.members.mail.outcome,
        Some(Outcome::Winner(bob.id))
    );
    assert_eq!(test.room.game.snakes().len(), 4);
}

#[test]
fn a_lone_client_who_is_out_loses_at_once_to_the_longest_bot() {
    let (mut test, [ada]) = lobby_of(with_bots(3, first_to(3, Mode::Royale)));
    test.send(ada, Intent::Start);
    test.run_to(Phase::Playing);
    while test
        .room
        .game
        .snakes()
        .values()
        .all(|snake| snake.score == 0)
    {
        let seat = test.seat(ada).unwrap();
        test.room.game.freeze(seat, 2);
        test.beat();
    }
    test.take_out(&[ada]);
    assert_eq!(test.run_to(Phase::Over), 1);
    let winner = test.roster().into_iter().find(|one| one.wins == 1).unwrap();
    assert_eq!(test.room.game.snakes()[&winner.seat].score, 1);
}

#[test]
fn in_a_timed_round_bots_can_beat_one_client_but_not_two() {
    fn bots_wins<const N: usize>() -> u32 {
        let (mut test, guests) = lobby_of::<N>(RoomOptions {
            size: None,
            ..with_bots(1, first_to(3, Mode::Classic))
        });
        test.send(guests[0], Intent::Start);
        test.run_to(Phase::Over);
        test.roster()
            .iter()
            .filter(|one| one.bot)
            .map(|one| one.wins)
            .sum()
    }
    assert_eq!([bots_wins::<1>(), bots_wins::<2>()], [1, 0]);
}

#[test]
fn when_all_are_ready_the_next_match_starts_3_seconds_after_the_last() {
    let (mut test, [ada, bob]) = lobby_of(first_to(1, Mode::Royale));
    test.send(ada, Intent::Start);
    test.knock_out(&[bob]);
    test.send(ada, Intent::Ready(true));
    test.send(bob, Intent::Ready(true));
    assert_eq!(test.run_to(Phase::Countdown), 30);

    test.knock_out(&[bob]);
    test.send(ada, Intent::Ready(true));
    test.wait(10 * SECOND);
    assert_eq!(state(&test), MatchState::Done);
    test.send(bob, Intent::Ready(true));
    assert_eq!(test.run_to(Phase::Countdown), 1);
}

/// What some whole parties came to, with the server's bots steering for the clients.
#[derive(Default)]
struct Figures {
    /// Each wait is from a death to that player's next snake.
    waits: Vec<Duration>,
    rounds: u32,
    rounds_with_a_bite: u32,
    champions: Vec<BotLevel>,
    /// These are the wins of everyone but the champions, added up.
    losers_wins: u32,
}

struct Pilot {
    handle: MemberHandle,
    level: BotLevel,
    brain: Brain,
    died_at: Option<Duration>,
}

impl Figures {
    fn of(levels: &[BotLevel], matches: u64, has_comeback: bool) -> Self {
        let mut figures = Self::default();
        for seed in 0..matches {
            figures.play(levels, seed, has_comeback);
        }
        figures.waits.sort();
        figures
    }

    fn play(&mut self, levels: &[BotLevel], seed: u64, has_comeback: bool) {
        let mut test = TestRoom::new(
            RoomOptions {
                seats: Some(levels.len() as u16),
                ..party()
            },
            false,
            seed,
        );
        let mut pilots = Vec::new();
        for (device, &level) in (0..).zip(levels) {
            let handle = test
                .try_join(&on_device(device, &format!("p{device}")))
                .unwrap();
            pilots.push(Pilot {
                handle,
                level,
                brain: Brain::new(level, seed + u64::from(device)),
                died_at: None,
            });
        }
        test.send(pilots[0].handle, Intent::Start);
        let mut search = Search::default();
        let mut cursor = test.feed.cursor(PlayerId(0));
        let mut has_bite = false;
        while test.room.play.matches().unwrap().state() != MatchState::Done {
            if !has_comeback && test.phase() == Phase::Countdown {
                test.room.game.end_round();
            }
            for pilot in &mut pilots {
                self.waits.extend(pilot.steer(&mut test, &mut search));
            }
            test.beat();
            for update in test.read(&mut cursor) {
                has_bite |= matches!(update, Update::Bite(_));
                if let Update::Outcome(_) = update {
                    self.rounds += 1;
                    self.rounds_with_a_bite += u32::from(std::mem::take(&mut has_bite));
                }
            }
        }
        for pilot in pilots {
            match test.room.members.get(pilot.handle.id).unwrap().score.wins {
                5 => self.champions.push(pilot.level),
                wins => self.losers_wins += wins,
            }
        }
    }

    fn won_by(&self, level: BotLevel) -> usize {
        self.champions.iter().filter(|&&one| one == level).count()
    }

    fn median_wait(&self) -> Duration {
        self.waits[self.waits.len() / 2]
    }

    fn longest_wait(&self) -> Duration {
        self.waits[self.waits.len() - 1]
    }
}

impl Pilot {
    /// Returns how long it has waited, if it has just got a snake again.
    fn steer(&mut self, test: &mut TestRoom, search: &mut Search) -> Option<Duration> {
        let now = test.room.clock.now();
        let Some(snake) = test.snake(self.handle) else {
            let has_played = test.room.members.get(self.handle.id)?.has_played;
            self.died_at = self.died_at.or(has_played.then_some(now));
            return None;
        };
        if let Some(direction) = self.brain.choose(&test.room.game, snake, search) {
            test.send(self.handle, turn(direction));
        }
        Some(now - self.died_at.take()?)
    }
}

fn mixed(players: usize) -> Vec<BotLevel> {
    [
        BotLevel::Normal,
        BotLevel::Easy,
        BotLevel::Hard,
        BotLevel::Normal,
    ]
    .into_iter()
    .cycle()
    .take(players)
    .collect()
}

#[test]
fn nobody_waits_long_and_most_rounds_have_a_bite() {
    for players in [4, 12] {
        let figures = Figures::of(&mixed(players), 2, true);
        assert!(figures.median_wait() < 12 * SECOND);
        assert!(
            figures.longest_wait() < 40 * SECOND,
            "{:?}",
            figures.longest_wait()
        );
        assert!(2 * figures.rounds_with_a_bite > figures.rounds);
    }
}

/// `docs/performance.md` has what this prints.
#[test]
#[ignore = "it plays 600 matches, so it is run by hand with --release"]
fn the_comeback_makes_matches_closer_and_hard_still_wins() {
    for levels in [mixed(4), mixed(12), vec![BotLevel::Hard, BotLevel::Normal]] {
        let [with, without] =
            [true, false].map(|has_comeback| Figures::of(&levels, 100, has_comeback));
        for figures in [&with, &without] {
            println!(
                "{} players: waits {:.1?} and {:.1?}, bites in {} of {} rounds, {} wins for losers, hard champion {} times",
                levels.len(),
                figures.median_wait(),
                figures.longest_wait(),
                figures.rounds_with_a_bite,
                figures.rounds,
                figures.losers_wins,
                figures.won_by(BotLevel::Hard)
            );
        }
        assert!(with.losers_wins > without.losers_wins);
        assert!(with.won_by(BotLevel::Hard) > with.won_by(BotLevel::Normal));
        assert!(with.longest_wait() < 40 * SECOND);
    }
}
