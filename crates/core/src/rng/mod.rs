//! Random numbers whose values are part of pcgkit's contract.
//!
//! The stream and every conversion from its bits are written out here, so that no new version of a
//! dependency can change what a stored seed generates.

mod chacha;

use std::fmt;
use std::ops::RangeInclusive;

use chacha::WORDS;
pub(crate) use chacha::{BLOCKS, Blocks};

/// A ChaCha8 stream. The same seed gives the same numbers on every machine and in every release.
#[derive(Clone)]
pub struct Rng {
    seed: u64,
    /// How many words have been drawn.
    drawn: u64,
    /// The blocks that hold the last of them.
    blocks: Blocks,
}

impl fmt::Debug for Rng {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rng").field("seed", &self.seed).field("drawn", &self.drawn).finish()
    }
}

impl Rng {
    /// The stream whose key is `seed`, little-endian and padded with zeros.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self { seed, drawn: 0, blocks: Blocks::default() }
    }

    /// 32 random bits.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        self.refill_if_spent();
        self.drawn += 1;
        *self.blocks.word(self.drawn - 1)
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) | u64::from(self.next_u32()) << 32
    }

    /// Fills `bytes` with random bits, drawn 32 at a time.
    pub fn fill_bytes(&mut self, bytes: &mut [u8]) {
        for chunk in bytes.chunks_mut(4) {
            chunk.copy_from_slice(&self.next_u32().to_le_bytes()[..chunk.len()]);
        }
    }

    /// Draws `count` blocks, at most [`BLOCKS`], for `read`. Any further blocks that it sees mean nothing.
    #[inline(always)]
    pub(crate) fn read_blocks<T>(&mut self, count: usize, read: impl FnOnce(&Blocks) -> T) -> T {
        let (words, mut gathered) = ((count * WORDS) as u64, None);
        if self.refill_if_spent() {
            self.drawn += words;
        } else {
            let blocks = gathered.insert(Blocks::default());
            (0..words).for_each(|place| *blocks.word(place) = self.next_u32());
        }
        read(gathered.as_ref().unwrap_or(&self.blocks))
    }

    #[inline(always)]
    fn refill_if_spent(&mut self) -> bool {
        let is_spent = self.drawn.is_multiple_of((WORDS * BLOCKS) as u64);
        if is_spent {
            chacha::fill(&mut self.blocks, self.seed, self.drawn / WORDS as u64);
        }
        is_spent
    }

    /// Uniform from 0 up to, but never, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// Uniform from `low` up to `high`.
    #[inline]
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * self.unit()
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// Uniform among `0..count`, without bias.
    ///
    /// # Panics
    /// If `count` is 0.
    #[inline]
    pub fn index(&mut self, count: usize) -> usize {
        assert!(count > 0, "cannot draw an index among 0 items");
        self.below(count as u64) as usize
    }

    /// Uniform among the integers of `range`, both ends included.
    ///
    /// # Panics
    /// If the range is empty.
    pub fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        assert!(!range.is_empty(), "cannot draw from the empty range {range:?}");
        let offset = match range.end().abs_diff(*range.start()).checked_add(1) {
            Some(count) => self.below(count),
            None => self.next_u64(),
        };
        range.start().wrapping_add_unsigned(offset)
    }

    /// Normal with mean 0 and standard deviation 1. The last digit may differ between maths libraries.
    pub fn normal(&mut self) -> f64 {
        let radius = (-2.0 * (1.0 - self.unit()).ln()).sqrt();
        radius * (std::f64::consts::TAU * self.unit()).cos()
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }

    /// Lemire, "Fast Random Integer Generation in an Interval".
    #[inline]
    fn below(&mut self, count: u64) -> u64 {
        loop {
            let product = u128::from(self.next_u64()) * u128::from(count);
            let low = product as u64;
            if low >= count || low >= count.wrapping_neg() % count {
                return (product >> 64) as u64;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seed_zero_gives_the_published_chacha8_keystream() {
        let mut bytes = [0; 8];
        Rng::new(0).fill_bytes(&mut bytes);
        assert_eq!(bytes, [0x3e, 0x00, 0xef, 0x2f, 0x89, 0x5f, 0x40, 0xd6]);
    }

    #[test]
    fn draws_of_any_mix_of_sizes_equal_rand_chacha() {
        use rand_chacha::rand_core::Rng as _;
        let (mut rng, mut expected) = (Rng::new(9), chacha::tests::reference(9));
        for round in 0..1000 {
            let (mut ours, mut theirs) = (vec![0; round % 11], vec![0; round % 11]);
            rng.fill_bytes(&mut ours);
            expected.fill_bytes(&mut theirs);
            assert_eq!((ours, rng.next_u64(), rng.next_u32()), (theirs, expected.next_u64(), expected.next_u32()));
        }
    }

    #[test]
    fn integers_are_uniform_and_include_both_ends() {
        let mut rng = Rng::new(1);
        let mut counts = [0_i32; 5];
        (0..50_000).for_each(|_| counts[(rng.int(-2..=2) + 2) as usize] += 1);
        assert!(counts.iter().all(|count| (count - 10_000).abs() < 400), "{counts:?}");
        assert_ne!(rng.int(i64::MIN..=i64::MAX), rng.int(i64::MIN..=i64::MAX));
    }

    #[test]
    fn normal_draws_have_the_standard_moments() {
        let mut rng = Rng::new(2);
        let draws: Vec<f64> = (0..100_000).map(|_| rng.normal()).collect();
        let moment = |power| draws.iter().map(|x| x.powi(power)).sum::<f64>() / 1e5;
        assert!(moment(1).abs() < 0.02 && (moment(2) - 1.0).abs() < 0.02 && (moment(4) - 3.0).abs() < 0.1);
    }

    #[test]
    fn every_order_of_three_is_equally_likely() {
        let mut rng = Rng::new(3);
        let mut counts = std::collections::HashMap::<_, i32>::new();
        for _ in 0..60_000 {
            let mut items = [0, 1, 2];
            rng.shuffle(&mut items);
            *counts.entry(items).or_default() += 1;
        }
        assert!(counts.values().all(|count| (count - 10_000).abs() < 400), "{counts:?}");
    }
}
