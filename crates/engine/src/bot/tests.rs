//! Bots against bots, on the rules alone.

use snake_protocol::{Map, Mode, Seat, Settings, Turn};

use super::*;
use crate::game::GameRng;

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
        let brains = (0..)
            .zip(levels)
            .map(|(seat, &level)| Brain::new(level, 2 * seed + seat));
        Self {
            game,
            brains: brains.collect(),
            search: Search::default(),
        }
    }

    fn step(&mut self) {
        for (seat, brain) in (0..).map(Seat).zip(&mut self.brains) {
            if let Some(snake) = self.game.snakes().get(&seat)
                && let Some(direction) = brain.choose(&self.game, snake, &mut self.search)
            {
                self.game.steer(seat, Turn::next_tick(direction));
            }
        }
        self.game.step();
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
