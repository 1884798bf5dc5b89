//! Who plays in which seat of which game. That follows from the game's seed alone, so any game can
//! be played again by itself.
//!
//! The bots stand in a circle. A *pattern* picks one for each seat, and is turned one step for each
//! game, so in one full turn every bot has every seat once. Two bots then meet as often as their
//! distance round the circle is in the pattern, and the patterns are chosen to even that out.

/// Past this the patterns repeat, even if a few pairs have met once more than the others.
const MAX_PATTERNS: usize = 1000;

pub struct Schedule {
    bots: usize,
    patterns: Vec<Vec<usize>>,
}

impl Schedule {
    pub fn new(bots: usize, seats: usize) -> Self {
        let mut meetings = Meetings(vec![0; bots]);
        let mut patterns = vec![meetings.next_pattern(seats)];
        while !meetings.are_even() && patterns.len() < MAX_PATTERNS {
            patterns.push(meetings.next_pattern(seats));
        }
        Self { bots, patterns }
    }

    /// The index of the bot in each seat. A cycle starts at seed 1.
    pub fn line_up(&self, seed: u64) -> Vec<usize> {
        let cycle = (self.bots * self.patterns.len()) as u64;
        let game = ((seed + cycle - 1) % cycle) as usize;
        let pattern = &self.patterns[game / self.bots];
        let turned = pattern.iter().map(|place| (place + game) % self.bots);
        turned.collect()
    }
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
    use std::collections::HashMap;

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
                let schedule = Schedule::new(bots, seats);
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
                let schedule = Schedule::new(bots, seats);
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
    fn duels_are_a_round_robin() {
        for bots in 2..=30 {
            let games = bots * (bots - 1) / 2;
            let met = spread(&pairs(&Schedule::new(bots, 2), games));
            assert_eq!(met, (2 * games, 0), "{bots}");
        }
    }
}
