//! Where Battlesnake's games differ from ours. Whole games are refereed in the arena's tests.

use snake_protocol::{FULL_HEALTH, Ruleset};

use super::*;
use crate::game::modes::battlesnake::{MAX_SNAKES, SIDES, opening};

fn under(ruleset: Ruleset, picture: &str) -> Game {
    let ours = game(picture);
    let rng = GameRng::new(Some(1));
    Game::with_ruleset(ruleset, ours.setup(), ours.settings().clone(), rng).unwrap()
}

/// With this much health for snake A, and hazards on all of these columns.
fn hungry(picture: &str, health: u8, hazard_columns: &[i16]) -> Game {
    let mut game = under(Ruleset::Standard, picture);
    game.world.snakes.get_mut(&A).unwrap().health = health;
    let cells = game.board().size.cells();
    let hazards = cells.filter(|cell| hazard_columns.contains(&cell.x));
    game.world.hazards.extend(hazards);
    game
}

fn causes(crashes: &[Crash]) -> Vec<Cause> {
    crashes.iter().map(|crash| crash.cause).collect()
}

#[test]
fn a_turn_into_the_neck_kills() {
    let mut game = under(Ruleset::Standard, "..... >>A.. ..... .....");
    assert_eq!(causes(&play(&mut game, &["l"])), [Cause::Itself]);
}

#[test]
fn a_turn_costs_1_and_a_hazard_14_more_unless_there_is_food() {
    for (ahead, health, hazards, expected) in [
        ('.', 2, &[][..], Ok(1)),
        ('.', 1, &[], Err(Cause::Hunger)),
        ('o', 1, &[], Ok(FULL_HEALTH)),
        ('.', 16, &[3], Ok(1)),
        ('.', 15, &[3], Err(Cause::Hazard)),
        ('.', 15, &[0, 1, 2], Ok(14)),
        ('o', 1, &[3], Ok(FULL_HEALTH)),
    ] {
        let mut game = hungry(&format!("..... >>A{ahead}. ..... ....."), health, hazards);
        let outcome = match play(&mut game, &[""])[..] {
            [crash] => Err(crash.cause),
            _ => Ok(game.snakes()[&A].health),
        };
        assert_eq!(outcome, expected, "{ahead} {health} {hazards:?}");
    }
}

#[test]
fn a_snake_that_starves_kills_nobody_in_that_turn() {
    for picture in [
        "........ >>>A.B<< ........ ........",
        "........ >>>A.... ..B..... ..^<....",
    ] {
        let mut game = hungry(picture, 1, &[]);
        assert_eq!(causes(&play(&mut game, &[""])), [Cause::Hunger]);
    }
}

#[test]
fn a_full_board_ends_nothing() {
    let mut game = under(Ruleset::Solo, "A<<< v>>^ v^<< >>>^");
    game.world.snakes.get_mut(&A).unwrap().heading = Direction::Down;
    assert_eq!(game.grid().free_count(), 0);
    let report = game.step();
    assert_eq!((report.crashes, report.full_board), (Vec::new(), None));
}

#[test]
fn every_board_seats_eight_and_every_place_is_as_likely_for_every_seat() {
    for side in SIDES.step_by(2) {
        let settings = settings(Mode::Classic, side as u8, side as u8);
        let mut first_places = BTreeMap::new();
        for seed in 0..800 {
            let snakes = 1 + seed as usize % MAX_SNAKES;
            let mut rng = GameRng::new(Some(seed));
            let setup = opening(Ruleset::Standard, settings.size, snakes, &mut rng);
            let game = Game::with_ruleset(Ruleset::Standard, setup, settings.clone(), rng).unwrap();
            let own_food = if side < 11 && snakes > 4 { 0 } else { snakes };
            assert_eq!(game.fruit().len(), 1 + own_food);
            *first_places.entry(game.snakes()[&A].head()).or_insert(0) += 1;
        }
        assert_eq!(first_places.len(), 8);
        assert!(first_places.values().all(|count| (70..130).contains(count)));
    }
}
