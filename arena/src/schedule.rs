//! Who plays in which seat of which game. That follows from the game's seed alone, so that a game
//! can be played again by itself, except in a few at the end.
//!
//! The bots stand in a circle. A *pattern* picks one for each seat, and is turned one step for each
//! game, so in one full turn every bot has every seat once. Two bots then meet as often as their
//! distance round the circle is in the pattern, and the patterns are chosen to even that out.
//!
//! A contest that ends in the middle of a turn would leave some bots several games short. So in its
//! last games those take the seats of bots that are ahead.

use std::{collections::BTreeMap, ops::Range};

/// Past this the patterns repeat, even if a few pairs have met once more than the others.
const MAX_PATTERNS: usize = 1000;

pub struct Schedule {
    bots: usize,
    patterns: Vec<Vec<usize>>,
    /// By seed: the line-ups in which a bot has taken another's seat.
    changed: BTreeMap<u64, Vec<usize>>,
}

impl Schedule {
    /// Over these seeds, no bot has two games more than another.
    pub fn new(bots: usize, seats: usize, seeds: Range<u64>) -> Self {
        let mut meetings = Meetings(vec![0; bots]);
        let mut patterns = vec![meetings.next_pattern(seats)];
        while !meetings.are_even() && patterns.len() < MAX_PATTERNS {
            patterns.push(meetings.next_pattern(seats));
        }
        let mut schedule = Self {
            bots,
            patterns,
            changed: BTreeMap::new(),
        };
        schedule.even_out(seeds);
        schedule
    }

    fn even_out(&mut self, seeds: Range<u64>) {
        let mut games = vec![0_u64; self.bots];
        for bot in seeds.clone().flat_map(|seed| self.line_up(seed)) {
            games[bot] += 1;
        }
        // Each change narrows a gap, and while there is one, some game has a change to make.
        for seed in seeds.rev().cycle() {
            let fewest = games.iter().min().unwrap_or(&0);
            if games.iter().all(|count| count - fewest <= 1) {
                break;
            }
            let mut line_up = self.line_up(seed);
            while let Some((seat, behind)) = best_change(&line_up, &games) {
                games[line_up[seat]] -= 1;
                games[behind] += 1;
                line_up[seat] = behind;
                self.changed.insert(seed, line_up.clone());
            }
        }
    }

    /// Whether this game has the same bots when it is played by itself.
    pub fn follows_from_seed(&self, seed: u64) -> bool {
        !self.changed.contains_key(&seed)
    }

    /// The index of the bot in each seat. A cycle starts at seed 1.
    pub fn line_up(&self, seed: u64) -> Vec<usize> {
        if let Some(line_up) = self.changed.get(&seed) {
            return line_up.clone();
        }
        let cycle = (self.bots * self.patterns.len()) as u64;
        let game = ((seed + cycle - 1) % cycle) as usize;
        let pattern = &self.patterns[game / self.bots];
        let turned = pattern.iter().map(|place| (place + game) % self.bots);
        turned.collect()
    }
}

/// The seat of the bot that is furthest ahead, and the bot that is furthest behind of those who
/// could take it. None unless there are two games between them.
fn best_change(line_up: &[usize], games: &[u64]) -> Option<(usize, usize)> {
    let seat = (0..line_up.len()).max_by_key(|&seat| games[line_up[seat]])?;
    let others = (0..games.len()).filter(|bot| !line_up.contains(bot));
    let behind = others.min_by_key(|&bot| games[bot])?;
    (games[line_up[seat]] >= games[behind] + 2).then_some((seat, behind))
}

/// For each distance round the circle, how often two bots that far apart have met.
struct Meetings(Vec<u32>);

impl Meetings {
    fn next_pattern(&mut self, seats: usize) -> Vec<usize> {
        let mut pattern = vec![0];
        while pattern.len() < seats {
            let free = (0..self.0.len()).filter(|place| !pattern.contains(place));
            let place = free
                .min_by_key(|&place| self.count(place, &pattern))
                .expect("there are no more seats than bots");
            for &other in &pattern {
                for distance in [self.distance(place, other), self.distance(other, place)] {
                    self.0[distance] += 1;
                }
            }
            pattern.push(place);
        }
        pattern
    }

    fn count(&self, place: usize, others: &[usize]) -> u32 {
        let distances = others.iter().map(|&other| self.distance(place, other));
        distances.map(|distance| self.0[distance]).sum()
    }

    fn distance(&self, from: usize, to: usize) -> usize {
        (to + self.0.len() - from) % self.0.len()
    }

    fn are_even(&self) -> bool {
        self.0[1..].array_windows().all(|[one, next]| one == next)
    }
}

#[cfg(test)]
mod tests {
    use std::collections::{BTreeSet, HashMap};

    use super::*;

    /// How many different things there are, and by how much the commonest outnumbers the rarest.
    fn spread(things: &[(usize, usize)]) -> (usize, u32) {
        let mut counts: HashMap<_, u32> = HashMap::new();
        for thing in things {
            *counts.entry(thing).or_default() += 1;
        }
        let most = counts.values().max().unwrap();
        (counts.len(), most - counts.values().min().unwrap())
    }

    fn pairs(schedule: &Schedule, games: usize) -> Vec<(usize, usize)> {
        let mut pairs = Vec::new();
        for seed in 1..=games as u64 {
            let line_up = schedule.line_up(seed);
            for &one in &line_up {
                let others = line_up.iter().filter(|&&other| other != one);
                pairs.extend(others.map(|&other| (one, other)));
            }
        }
        pairs
    }

    #[test]
    fn every_bot_has_every_seat_once_in_as_many_games_as_there_are_bots() {
        for bots in 1..=30 {
            for seats in 1..=bots.min(8) {
                let schedule = Schedule::new(bots, seats, 0..0);
                let seatings: Vec<(usize, usize)> = (1..=3 * bots as u64)
                    .flat_map(|seed| schedule.line_up(seed).into_iter().enumerate())
                    .collect();
                assert_eq!(spread(&seatings), (bots * seats, 0));
            }
        }
    }

    #[test]
    fn all_meet_equally_often_in_a_cycle_and_nearly_so_at_every_turn_of_it() {
        for bots in 2..=30 {
            for seats in 2..=bots.min(8) {
                let schedule = Schedule::new(bots, seats, 0..0);
                let turns = schedule.patterns.len();
                if turns < MAX_PATTERNS {
                    let met = spread(&pairs(&schedule, turns * bots));
                    assert_eq!(met, (bots * (bots - 1), 0), "{bots} in {seats}");
                }
                for turn in 1..10 {
                    let (_, difference) = spread(&pairs(&schedule, turn * bots));
                    assert!(difference <= 3, "{bots} in {seats}: {difference}");
                }
            }
        }
    }

    #[test]
    fn in_any_number_of_games_from_any_seed_all_play_equally_often_to_within_one() {
        for (bots, seats) in [(4, 2), (5, 3), (9, 8), (10, 4), (23, 8), (23, 2), (500, 8)] {
            for seeds in [1..2, 1..8, 1..101, 5..42, 0..333] {
                let schedule = Schedule::new(bots, seats, seeds.clone());
                let mut games = vec![0; bots];
                for seed in seeds {
                    let line_up = BTreeSet::from_iter(schedule.line_up(seed));
                    assert_eq!(line_up.len(), seats);
                    for bot in line_up {
                        games[bot] += 1;
                    }
                }
                games.sort_unstable();
                assert!(
                    games[bots - 1] - games[0] <= 1,
                    "{bots} in {seats}: {games:?}"
                );
                assert!(schedule.changed.len() <= 2 * bots, "{bots} in {seats}");
            }
        }
    }

    #[test]
    fn duels_are_a_round_robin() {
        for bots in 2..=30 {
            let games = bots * (bots - 1) / 2;
            let met = spread(&pairs(&Schedule::new(bots, 2, 1..1 + games as u64), games));
            assert_eq!(met, (2 * games, 0), "{bots}");
        }
    }
}
