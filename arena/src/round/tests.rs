//! Rounds that are steered without any bot.

use snake_engine::bot::{Brain, Search};
use snake_protocol::{BoardSize, BotLevel, Mode, Settings};

use super::*;

fn round(mode: Mode, seats: usize, max_ticks: Tick) -> Round {
    let terms = Terms {
        settings: Settings {
            mode,
            ..Settings::default()
        },
        seats,
        max_ticks: Some(max_ticks),
        rules: None,
    };
    Round::new(&terms, 1, None, vec![Name::sanitized("ada"); seats]).unwrap()
}

fn circle(round: &mut Round, seat: Seat) {
    round.steer(seat, Direction::ALL[round.ticks() as usize % 4]);
}

#[test]
fn the_last_snake_alive_wins_and_two_that_only_circle_draw() {
    for (circling, winner) in [(1, Some(Seat(0))), (2, None)] {
        let mut round = round(Mode::Royale, 2, 100);
        while !round.is_over() {
            for seat in 0..circling {
                circle(&mut round, Seat(seat));
            }
            round.step();
        }
        assert_eq!(round.winner(), winner);
        let second = if winner.is_some() { 2 } else { 1 };
        assert_eq!([0, 1].map(|seat| round.place(Seat(seat))), [1, second]);
        assert_eq!(round.ticks() == 100, winner.is_none());
    }
}

#[test]
fn in_a_timed_round_a_snake_is_back_after_20_ticks_with_what_it_ate() {
    let mut round = round(Mode::Classic, 2, 900);
    let mut eaten = 0;
    let mut absences = Vec::new();
    let mut died_at = None;
    while !round.is_over() {
        circle(&mut round, Seat(1));
        round.step();
        let snapshot = round.snapshot();
        if let Some(death) = snapshot
            .deaths
            .iter()
            .find(|death| death.id == id_of(Seat(0)))
        {
            eaten += death.score;
            died_at = Some(snapshot.tick);
        } else if snapshot.snake(id_of(Seat(0))).is_some() {
            absences.extend(died_at.take().map(|tick| snapshot.tick - tick));
        }
    }
    assert!(absences.len() > 5 && absences.iter().all(|&ticks| ticks == 20));
    assert_eq!(round.ticks(), 900);
    assert!(eaten > 0 && round.score(Seat(0)) >= eaten);
    assert_eq!(round.winner(), Some(Seat(0)));
}

/// Without the rotation of seats, which would hide it if one were better.
#[test]
fn a_bot_against_itself_wins_from_every_seat_about_equally() {
    const GAMES: u64 = 400;
    let mut terms = Terms::default();
    terms.settings.mode = Mode::Royale;
    terms.settings.size = BoardSize::of(11, 11);
    terms.max_ticks = Some(6000);
    let mut wins = [0; 4];
    for seed in 0..GAMES {
        let mut round = Round::new(&terms, seed, None, vec![Name::sanitized("ada"); 4]).unwrap();
        let mut brains = wins.map(|_| Brain::new(BotLevel::Normal, 0));
        let mut search = Search::default();
        while !round.is_over() {
            for (seat, snake) in round.game.snakes().clone() {
                let brain = &mut brains[usize::from(seat.0)];
                round.steer(
                    seat,
                    brain.choose(&round.game, &snake, &mut search).unwrap(),
                );
            }
            round.step();
        }
        if let Some(seat) = round.winner() {
            wins[usize::from(seat.0)] += 1;
        }
    }
    // Three standard deviations either way.
    assert!(
        wins.iter().all(|wins| (72..=126).contains(wins)),
        "{wins:?}"
    );
}

#[test]
fn one_alone_has_one_life_and_no_result() {
    let mut round = round(Mode::Classic, 1, 900);
    while !round.is_over() {
        round.step();
    }
    assert!(round.ticks() < 30);
    assert_eq!(round.snapshot().outcome, None);
}

#[test]
fn a_frame_gives_its_whole_seed() {
    for seed in [0, 99_999_999_999, 100_000_000_000, (1 << 52) + 1_000_000] {
        let round = Round::new(&Terms::default(), seed, None, vec![Name::sanitized("ada")]);
        assert_eq!(seed_of(&round.unwrap().snapshot()), Some(seed));
    }
}
