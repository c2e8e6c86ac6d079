//! Random numbers whose values are part of pcgkit's contract.
//!
//! Every conversion from raw bits is written out here, so that a new version of `rand` cannot change
//! what a stored seed generates.

use std::ops::RangeInclusive;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

/// A ChaCha8 stream. The same seed gives the same numbers on every machine and in every release.
#[derive(Debug, Clone)]
pub struct Rng(ChaCha8Rng);

impl Rng {
    /// The stream whose key is `seed`, little-endian and padded with zeros.
    pub fn new(seed: u64) -> Self {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&seed.to_le_bytes());
        Self(ChaCha8Rng::from_seed(key))
    }

    /// 32 random bits.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Fills `bytes` with random bits, faster than drawing word by word.
    #[inline]
    pub fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.0.fill_bytes(bytes);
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
