//! Random numbers whose values are part of pcgkit's contract.
//!
//! The stream is rand_chacha's. rand turns its bits into numbers wherever it gives the values of the contract,
//! which its `random_range`, `Uniform<usize>` and `shuffle` do not. The tests pin the values of every method, so a
//! version of either crate that would change what a stored seed generates fails them.

use std::convert::Infallible;
use std::ops::RangeInclusive;

use rand::distr::{Distribution, StandardUniform, Uniform};
use rand::{Rng as _, SeedableRng, TryRng};
use rand_chacha::ChaCha8Rng;

/// A ChaCha8 stream. The same seed gives the same numbers on every machine and in every release.
///
/// It implements the `Rng` trait of rand 0.10, so rand's distributions and `shuffle` can draw from it.
#[derive(Debug, Clone)]
pub struct Rng {
    seed: u64,
    /// The word at which `stream` starts.
    start: u64,
    /// Set up at the first draw, since that is costly and a generator that only fills a grid never draws from it.
    stream: Option<ChaCha8Rng>,
}

impl Rng {
    /// The stream whose key is `seed`, little-endian and padded with zeros.
    #[inline]
    pub fn new(seed: u64) -> Self {
        Self { seed, start: 0, stream: None }
    }

    /// 32 random bits.
    #[inline]
    pub fn next_u32(&mut self) -> u32 {
        self.stream().next_u32()
    }

    /// 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.stream().next_u64()
    }

    /// Fills `bytes` with random bits, drawn 32 at a time.
    pub fn fill_bytes(&mut self, bytes: &mut [u8]) {
        self.stream().fill_bytes(bytes);
    }

    /// Uniform from 0 up to, but never, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        StandardUniform.sample(self)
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
        // `Uniform<usize>` draws 32 bits where they are enough, and so gives other numbers.
        let Ok(indices) = Uniform::new(0, count as u64) else {
            panic!("cannot draw an index among 0 items");
        };
        indices.sample(self) as usize
    }

    /// Uniform among the integers of `range`, both ends included.
    ///
    /// # Panics
    /// If the range is empty.
    pub fn int(&mut self, range: RangeInclusive<i64>) -> i64 {
        assert!(!range.is_empty(), "cannot draw from the empty range {range:?}");
        // An offset is drawn, since `Uniform<i64>` gives other numbers for the range of all `i64`.
        let offsets = Uniform::new_inclusive(0, range.end().abs_diff(*range.start())).expect("0 is in the range");
        range.start().wrapping_add_unsigned(offsets.sample(self))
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

    #[inline]
    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    /// How many 32-bit words of the stream come before the next draw.
    #[inline]
    pub(crate) fn position(&self) -> u64 {
        match &self.stream {
            Some(stream) => stream.get_word_pos() as u64,
            None => self.start,
        }
    }

    /// Makes the next draw start at this word of the stream.
    #[inline]
    pub(crate) fn set_position(&mut self, position: u64) {
        self.start = position;
        self.stream = None;
    }

    #[inline]
    fn stream(&mut self) -> &mut ChaCha8Rng {
        match self.stream {
            Some(ref mut stream) => stream,
            None => self.set_up_stream(),
        }
    }

    #[cold]
    fn set_up_stream(&mut self) -> &mut ChaCha8Rng {
        let mut key = [0; 32];
        key[..8].copy_from_slice(&self.seed.to_le_bytes());
        let stream = self.stream.insert(ChaCha8Rng::from_seed(key));
        // Even seeking to 0 shows in a generator that starts many streams.
        if self.start > 0 {
            stream.set_word_pos(self.start.into());
        }
        stream
    }
}

/// rand implements its `Rng` and `RngExt` for every `TryRng` that cannot fail.
impl TryRng for Rng {
    type Error = Infallible;

    #[inline]
    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.next_u32())
    }

    #[inline]
    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.next_u64())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        self.fill_bytes(bytes);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use rand::seq::SliceRandom;

    use super::*;

    const PINNED_SEED: u64 = 0x0123_4567_89ab_cdef;

    #[test]
    fn seed_zero_gives_the_published_chacha8_keystream() {
        let mut bytes = [0; 8];
        Rng::new(0).fill_bytes(&mut bytes);
        assert_eq!(bytes, [0x3e, 0x00, 0xef, 0x2f, 0x89, 0x5f, 0x40, 0xd6]);
    }

    #[test]
    fn rand_draws_the_same_from_it_as_from_rand_chacha() {
        fn draws(rng: &mut impl rand::Rng) -> (u32, f64, [u8; 7], [u8; 9]) {
            let mut bytes = [0; 7];
            rng.fill_bytes(&mut bytes);
            let mut items = [0, 1, 2, 3, 4, 5, 6, 7, 8];
            items.shuffle(rng);
            (rng.random_range(0..1000), rng.random(), bytes, items)
        }
        let mut key = [0; 32];
        key[0] = 9;
        let mut expected = ChaCha8Rng::from_seed(key);
        let mut rng = Rng::new(9);
        for _ in 0..100 {
            assert_eq!(draws(&mut rng), draws(&mut expected));
        }
    }

    /// The first draws of one seed. The values that they are compared with come from release 0.1.0.
    fn first_draws<T, const N: usize>(mut draw: impl FnMut(&mut Rng) -> T) -> [T; N] {
        let mut rng = Rng::new(PINNED_SEED);
        std::array::from_fn(|_| draw(&mut rng))
    }

    #[test]
    fn bits_have_their_pinned_values() {
        assert_eq!(first_draws(|rng| rng.next_u32()), [1365062957, 348413258, 3405475450]);
        assert_eq!(first_draws(|rng| rng.next_u64()), [1496423549967873325, 9349171451971464826]);
        let five_bytes = |rng: &mut Rng| {
            let mut bytes = [0; 5];
            rng.fill_bytes(&mut bytes);
            bytes
        };
        assert_eq!(first_draws(five_bytes), [[45, 53, 93, 81, 74], [122, 110, 251, 202, 230]]);
    }

    #[test]
    fn fractions_have_their_pinned_values() {
        assert_eq!(first_draws(|rng| rng.unit()), [0.08112128319168188, 0.5068195999583459, 0.33363283573323055]);
        assert_eq!(
            first_draws(|rng| rng.uniform(-2.5, 40.0)),
            [0.9476545356464801, 19.039832998229702, 11.679395518662298]
        );
        assert_eq!(first_draws(|rng| rng.chance(0.4)), [true, false, true, true, false, false, true, false]);
        let normals = [-0.41096448496773774, 0.7151250931732883, 1.3641339997485646];
        for (drawn, pinned) in first_draws::<_, 3>(Rng::normal).into_iter().zip(normals) {
            assert!((drawn - pinned).abs() < 1e-14, "{drawn} is not {pinned}");
        }
    }

    #[test]
    fn integers_and_orders_have_their_pinned_values() {
        assert_eq!(first_draws(|rng| rng.index(10)), [0, 5, 3, 1, 8, 8, 1, 5]);
        assert_eq!(first_draws(|rng| rng.int(-3..=3)), [-3, 0, -1, -3, 2, 3, -3, 0]);
        assert_eq!(first_draws(|rng| rng.int(i64::MIN..=i64::MAX)), [-7726948486886902483, 125799415116689018]);
        // Half of all draws are rejected for this range.
        assert_eq!(
            first_draws(|rng| rng.int(-1..=i64::MAX)),
            [
                748211774983936661,
                4674585725985732412,
                1110730791542948481,
                7278798574217566346,
                6397683392960096507,
                4614410118995732119
            ]
        );
        // A choice among one still draws.
        assert_eq!(first_draws(|rng| (rng.index(1), rng.int(5..=5), rng.next_u32())), [(0, 5, 1485911980)]);
        let order = |rng: &mut Rng| {
            let mut items = [0, 1, 2, 3, 4, 5, 6, 7];
            rng.shuffle(&mut items);
            items
        };
        assert_eq!(first_draws(order), [[1, 4, 5, 6, 7, 2, 3, 0], [0, 5, 3, 2, 6, 7, 1, 4]]);
    }

    #[test]
    fn a_long_mix_of_draws_has_its_pinned_digest() {
        let mut rng = Rng::new(PINNED_SEED);
        let mut digest = 0_u64;
        for round in 0..100_000 {
            digest = digest.rotate_left(7);
            digest ^= u64::from(rng.next_u32());
            digest ^= rng.unit().to_bits();
            digest ^= rng.index(1 + round) as u64;
            digest ^= rng.int(-(round as i64)..=i64::MAX) as u64;
            rng.fill_bytes(&mut [0; 10][..round % 11]);
        }
        assert_eq!(digest, 1662992351415498588);
    }

    #[test]
    fn integers_are_uniform_and_include_both_ends() {
        let mut rng = Rng::new(1);
        let mut counts = [0_i32; 5];
        for _ in 0..50_000 {
            counts[(rng.int(-2..=2) + 2) as usize] += 1;
        }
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
