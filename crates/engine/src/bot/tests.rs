//! Bots against bots, on the rules alone.

use snake_protocol::{BoardSize, Cause, Cell, Map, Mode, Ruleset, Seat, Settings, Turn};

use super::*;
use crate::game::{GameRng, Report, Setup, modes::battlesnake::opening};

const MAX_TICKS: u32 = 3000;

struct Contest {
    game: Game,
    brains: Vec<Brain>,
    search: Search,
}

impl Contest {
    fn new(mode: Mode, map: Option<Map>, levels: &[BotLevel], seed: u64) -> Self {
        let settings = Settings {
            mode,
            map,
            ..Settings::default()
        };
        let mut game = Game::new(settings, GameRng::new(Some(seed))).unwrap();
        for seat in 0..levels.len() {
            assert!(game.spawn(Seat(seat as u16)));
        }
        game.start_round();
        Self::in_game(game, levels, seed)
    }

    fn with_ruleset(ruleset: Ruleset, levels: &[BotLevel], seed: u64) -> Self {
        let settings = Settings {
            size: BoardSize::of(11, 11),
            wrap: ruleset.wraps(),
            ..Settings::default()
        };
        let mut rng = GameRng::new(Some(seed));
        let setup = opening(ruleset, settings.size, levels.len(), &mut rng);
        let game = Game::with_ruleset(ruleset, setup, settings, rng).unwrap();
        Self::in_game(game, levels, seed)
    }

    fn in_game(game: Game, levels: &[BotLevel], seed: u64) -> Self {
        let brains = (0..)
            .zip(levels)
            .map(|(seat, &level)| Brain::new(level, 2 * seed + seat));
        Self {
            game,
            brains: brains.collect(),
            search: Search::default(),
        }
    }

    fn step(&mut self) -> Report {
        for (seat, brain) in (0..).map(Seat).zip(&mut self.brains) {
            if let Some(snake) = self.game.snakes().get(&seat)
                && let Some(direction) = brain.choose(&self.game, snake, &mut self.search)
            {
                self.game.steer(seat, Turn::next_tick(direction));
            }
        }
        self.game.step()
    }
}

/// How many duels the first level wins. The two take turns at spawning first.
fn wins(mode: &Mode, map: Option<&Map>, levels: [BotLevel; 2], seeds: u64) -> u64 {
    let mut wins = 0;
    for seed in 0..seeds {
        let seat = (seed % 2) as usize;
        let seating = [levels[seat], levels[1 - seat]];
        let mut duel = Contest::new(mode.clone(), map.cloned(), &seating, seed);
        while duel.game.snakes().len() > 1 {
            assert!(duel.game.tick() < MAX_TICKS, "seed {seed} goes on for ever");
            duel.step();
        }
        wins += u64::from(duel.game.snakes().contains_key(&Seat(seat as u16)));
    }
    let map = map.cloned().unwrap_or_else(Map::none);
    println!(
        "{mode}, map {map}: {} beat {} in {wins} of {seeds}",
        levels[0], levels[1]
    );
    wins
}

#[test]
fn hard_beats_normal_in_at_least_70_percent_of_200_duels() {
    for mode in [Mode::Royale, Mode::Trail] {
        assert!(wins(&mode, None, [BotLevel::Hard, BotLevel::Normal], 200) >= 140);
    }
}

#[test]
fn under_battlesnakes_rules_hard_beats_normal_as_often_and_seldom_starves() {
    for ruleset in [Ruleset::Standard, Ruleset::Royale] {
        let mut wins = 0;
        let mut starved = 0;
        for seed in 0..200 {
            let mut duel =
                Contest::with_ruleset(ruleset, &[BotLevel::Hard, BotLevel::Normal], seed);
            while duel.game.snakes().len() > 1 {
                let crashes = duel.step().crashes.into_iter();
                let own = crashes.filter(|crash| crash.seat == Seat(0));
                starved += own.filter(|crash| crash.cause == Cause::Hunger).count();
            }
            wins += usize::from(duel.game.snakes().contains_key(&Seat(0)));
        }
        println!("{ruleset}: hard won {wins} of 200, and starved in {starved}");
        assert!(wins >= 140 && starved <= 6, "{ruleset}: {wins}, {starved}");
    }
}

/// In how many of 100 tries it goes this way, from the middle and facing up.
fn times_going(way: Direction, level: BotLevel, health: u8, mut setup: Setup) -> usize {
    let mut snake = Snake::new([12, 13, 14].map(|y| Cell::new(12, y)), Direction::Up, 0);
    snake.health = health;
    setup.snakes.push((Seat(0), snake.clone()));
    let settings = Settings {
        size: BoardSize::of(25, 25),
        ..Settings::default()
    };
    let game = Game::with_ruleset(Ruleset::Royale, setup, settings, GameRng::new(Some(0))).unwrap();
    let choose = |seed| Brain::new(level, seed).choose(&game, &snake, &mut Search::default());
    (0..100).filter(|&seed| choose(seed) == Some(way)).count()
}

#[test]
fn every_level_keeps_out_of_hazards_and_goes_far_for_food_when_it_is_starving() {
    for level in [BotLevel::Easy, BotLevel::Normal, BotLevel::Hard] {
        let mut near = Setup {
            fruit: vec![Cell::new(9, 12)],
            ..Setup::default()
        };
        assert!(times_going(Direction::Left, level, 100, near.clone()) > 80);
        near.hazards = (0..25).map(|y| Cell::new(11, y)).collect();
        assert_eq!(times_going(Direction::Left, level, 100, near), 0, "{level}");

        let far = Setup {
            fruit: vec![Cell::new(0, 12)],
            ..Setup::default()
        };
        assert!(times_going(Direction::Left, level, 15, far) > 80, "{level}");
    }
}

#[test]
fn hard_beats_normal_on_every_map() {
    for map in Map::built_in() {
        assert!(
            wins(
                &Mode::Royale,
                Some(map),
                [BotLevel::Hard, BotLevel::Normal],
                20
            ) > 10
        );
    }
}

#[test]
fn easy_lasts_long_enough_to_be_a_rival_and_then_loses() {
    assert!(wins(&Mode::Royale, None, [BotLevel::Easy, BotLevel::Normal], 200) <= 10);
    let lifetime = |seed| {
        let mut alone = Contest::new(Mode::Classic, None, &[BotLevel::Easy], seed);
        while !alone.game.snakes().is_empty() {
            alone.step();
        }
        alone.game.tick()
    };
    let mut lifetimes: Vec<u32> = (0..200).map(lifetime).collect();
    lifetimes.sort_unstable();
    println!("easy's median life is {} ticks", lifetimes[100]);
    assert!((100..400).contains(&lifetimes[100]));
}

#[test]
fn normal_and_hard_find_their_way_round_walls() {
    // The fruit is usually in another of its turns, a few cells away through a wall.
    let serpentine = format!(
        "{0}\n{0}\n..{1}\n{0}\n{0}\n{1}..\n",
        ".".repeat(30),
        "#".repeat(28)
    )
    .repeat(3);
    let serpentine = serpentine + &".".repeat(30) + "\n" + &".".repeat(30);
    let mut maps = Map::built_in().to_vec();
    maps.push(Map::from_drawing("serpentine", &serpentine).unwrap());
    for map in maps {
        for level in [BotLevel::Normal, BotLevel::Hard] {
            let score = |seed| {
                let mut alone = Contest::new(Mode::Classic, Some(map.clone()), &[level], seed);
                let mut score = 0;
                while alone.game.tick() < 1000
                    && let Some(snake) = alone.game.snakes().get(&Seat(0))
                {
                    score = snake.score;
                    alone.step();
                }
                score
            };
            let mean = (0..5).map(score).sum::<u32>() / 5;
            println!("{level} on {map}: {mean} in 1000 ticks");
            let least = if Map::built_in().contains(&map) {
                30
            } else {
                8
            };
            assert!(mean >= least, "{level} on {map}: {mean}");
        }
    }
}
