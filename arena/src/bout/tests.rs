//! Bouts that are steered without any bot.

use snake_engine::bot::{Brain, Search};
use snake_protocol::{BoardSize, BotLevel, Mode, Settings};

use super::*;

fn bout(mode: Mode, seats: usize, max_ticks: Tick) -> Bout {
    let terms = Terms {
        settings: Settings {
            mode,
            ..Settings::default()
        },
        seats,
        time_limit: Some(Settings::default().tick_length() * max_ticks),
        ..Terms::default()
    };
    Bout::new(&terms, 1, None, vec![Name::sanitized("ada"); seats]).unwrap()
}

fn circle(bout: &mut Bout, seat: Seat) {
    bout.steer(seat, Direction::ALL[bout.ticks() as usize % 4]);
}

#[test]
fn the_last_snake_alive_wins_and_two_that_only_circle_draw() {
    for (circling, winner) in [(1, Some(Seat(0))), (2, None)] {
        let mut bout = bout(Mode::Royale, 2, 100);
        while !bout.is_over() {
            for seat in 0..circling {
                circle(&mut bout, Seat(seat));
            }
            bout.step();
        }
        assert_eq!(bout.winner(), winner);
        let second = if winner.is_some() { 2 } else { 1 };
        assert_eq!([0, 1].map(|seat| bout.place(Seat(seat))), [1, second]);
        assert_eq!(bout.ticks() == 100, winner.is_none());
    }
}

#[test]
fn in_a_timed_round_a_snake_is_back_after_20_ticks_with_what_it_ate() {
    let mut bout = bout(Mode::Classic, 2, 900);
    let mut eaten = 0;
    let mut absences = Vec::new();
    let mut died_at = None;
    while !bout.is_over() {
        circle(&mut bout, Seat(1));
        bout.step();
        let snapshot = bout.snapshot();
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
    assert_eq!(bout.ticks(), 900);
    assert!(eaten > 0 && bout.score(Seat(0)) >= eaten);
    assert_eq!(bout.winner(), Some(Seat(0)));
}

/// Without the rotation of seats, which would hide it if one were better.
#[test]
fn a_bot_against_itself_wins_from_every_seat_about_equally() {
    const GAMES: u64 = 400;
    let mut terms = Terms::default();
    terms.settings.mode = Mode::Royale;
    terms.settings.size = BoardSize::of(11, 11);
    terms.time_limit = Some(terms.settings.tick_length() * 6000);
    let mut wins = [0; 4];
    for seed in 0..GAMES {
        let mut bout = Bout::new(&terms, seed, None, vec![Name::sanitized("ada"); 4]).unwrap();
        let mut brains = wins.map(|_| Brain::new(BotLevel::Normal, 0));
        let mut search = Search::default();
        while !bout.is_over() {
            for (seat, snake) in bout.game.snakes().clone() {
                let brain = &mut brains[usize::from(seat.0)];
                bout.steer(seat, brain.choose(&bout.game, &snake, &mut search).unwrap());
            }
            bout.step();
        }
        if let Some(seat) = bout.winner() {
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
    let mut bout = bout(Mode::Classic, 1, 900);
    while !bout.is_over() {
        bout.step();
    }
    assert!(bout.ticks() < 30);
    assert_eq!(bout.snapshot().outcome, None);
}

#[test]
fn a_frame_gives_its_whole_seed() {
    for seed in [0, 99_999_999_999, 100_000_000_000, (1 << 52) + 1_000_000] {
        let bout = Bout::new(&Terms::default(), seed, None, vec![Name::sanitized("ada")]);
        assert_eq!(seed_of(&bout.unwrap().snapshot()), Some(seed));
    }
}
