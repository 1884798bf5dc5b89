//! A game's random numbers.

use rand::Rng;
use rand_pcg::Pcg32;

/// JSON tools keep only 53 bits of a number, and seeds are saved as JSON.
const RANDOM_SEED_BITS: u32 = 53;

/// Built on the generator's raw output, which is stable across versions of `rand` where its range
/// sampling is not: a seed or a saved game means the same in every release.
#[derive(Clone, Debug)]
pub struct GameRng {
    generator: Pcg32,
    seed: u64,
    draws: u64,
}

impl GameRng {
    /// Without a seed it takes a random one.
    pub fn new(seed: Option<u64>) -> Self {
        let random_seed = || rand::random::<u64>() >> (u64::BITS - RANDOM_SEED_BITS);
        Self::resume(seed.unwrap_or_else(random_seed), 0)
    }

    /// The generator goes on from where this many draws from this seed left it.
    pub fn resume(seed: u64, draws: u64) -> Self {
        let mut generator = Pcg32::new(seed, 0);
        generator.advance(draws);
        Self {
            generator,
            seed,
            draws,
        }
    }

    pub fn seed(&self) -> u64 {
        self.seed
    }

    pub fn draws(&self) -> u64 {
        self.draws
    }

    /// A number below `bound`. On the largest board the bias is under one part in 60,000.
    pub fn below(&mut self, bound: usize) -> usize {
        self.draws = self.draws.wrapping_add(1);
        let scaled = u64::from(self.generator.next_u32()) * bound as u64;
        (scaled >> u32::BITS) as usize
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }

    pub fn choose<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.below(items.len())).copied()
    }
}
