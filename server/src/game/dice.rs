//! The one source of chance in a game.

use rand::Rng;
use rand_pcg::Pcg32;

/// Built on the generator's raw output, which is stable across versions of `rand` where its range
/// sampling is not: a seed or a saved game means the same in every release.
#[derive(Clone, Debug)]
pub struct Dice {
    generator: Pcg32,
    seed: u64,
    rolls: u64,
}

impl Dice {
    /// Without a seed it takes a random one, small enough to survive any JSON tool.
    pub fn new(seed: Option<u64>) -> Self {
        Self::resume(seed.unwrap_or_else(|| rand::random::<u64>() >> 11), 0)
    }

    pub fn resume(seed: u64, rolls: u64) -> Self {
        let mut generator = Pcg32::new(seed, 0);
        generator.advance(rolls);
        Self {
            generator,
            seed,
            rolls,
        }
    }

    /// The arguments of [`Self::resume`].
    pub fn state(&self) -> (u64, u64) {
        (self.seed, self.rolls)
    }

    /// A number below `bound`. On the largest board the bias is under one part in 60,000.
    pub fn below(&mut self, bound: usize) -> usize {
        self.rolls = self.rolls.wrapping_add(1);
        ((u64::from(self.generator.next_u32()) * bound as u64) >> 32) as usize
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }
}
