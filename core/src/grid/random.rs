//! Filling a grid at random with a byte of chance per tile.
//!
//! Each tile is set if a random 40-bit fraction is below the probability. The top eight bits of 64
//! tiles arrive as eight words and are compared all at once. They settle all but one tile in 256,
//! and only those draw the other 32 bits. With one seed, a higher probability only ever adds tiles,
//! which keeps the curves of a sweep smooth.

use super::BitGrid;
use crate::Rng;

/// Words of tiles whose random bits are drawn in one call.
const CHUNK: usize = 16;

impl BitGrid {
    /// A grid in which each bit is set with this probability.
    pub fn random(width: usize, height: usize, probability: f64, rng: &mut Rng) -> Self {
        let threshold = (probability.clamp(0.0, 1.0) * (1_u64 << 40) as f64) as u64;
        let high = (threshold >> 32).min(255);
        let low = threshold - (high << 32);

        // Rows follow each other without padding, so that a narrow grid wastes no random bits.
        let words = (width * height).div_ceil(64);
        let mut buffer = vec![0; 2 * words + 1];
        let (tied, below) = buffer.split_at_mut(words);
        let mut bytes = [0; CHUNK * 64];
        for (tied, below) in tied.chunks_mut(CHUNK).zip(below.chunks_mut(CHUNK)) {
            rng.fill_bytes(&mut bytes[..tied.len() * 64]);
            for ((tied, below), planes) in tied.iter_mut().zip(below).zip(bytes.as_chunks().0) {
                (*below, *tied) = compare(planes, high);
            }
        }
        for (&tied, below) in tied.iter().zip(below.iter_mut()) {
            let mut rest = tied;
            while rest != 0 {
                *below |= u64::from(u64::from(rng.next_u32()) < low) << rest.trailing_zeros();
                rest &= rest - 1;
            }
        }
        Self::from_words(width, height, |x, y| {
            let (word, shift) = ((y * width + x) / 64, (y * width + x) % 64);
            ((u128::from(below[word]) | u128::from(below[word + 1]) << 64) >> shift) as u64
        })
    }
}

/// Which of 64 bytes are below `limit`, and which equal it. Word `k` of `planes` holds their bit `k`.
#[inline(always)]
fn compare(planes: &[u8; 64], limit: u64) -> (u64, u64) {
    let (mut below, mut tied) = (0, !0);
    for (place, plane) in planes.as_chunks().0.iter().enumerate().rev() {
        let limit_bit = (limit >> place & 1).wrapping_neg();
        let differs = u64::from_le_bytes(*plane) ^ limit_bit;
        below |= tied & differs & limit_bit;
        tied &= !differs;
    }
    (below, tied)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plain(width: usize, height: usize, probability: f64, rng: &mut Rng) -> BitGrid {
        let mut bytes = Vec::new();
        for _ in 0..(width * height).div_ceil(64) {
            let planes: Vec<u64> = (0..8).map(|_| rng.next_u64()).collect();
            bytes.extend((0..64).map(|tile| (0..8).map(|k| (planes[k] >> tile & 1) << k).sum::<u64>() as f64));
        }
        let high = (probability * 256.0).floor().min(255.0);
        BitGrid::from_fn(width, height, |x, y| match bytes[y * width + x] {
            byte if byte == high => (byte + f64::from(rng.next_u32()) / 2_f64.powi(32)) / 256.0 < probability,
            byte => byte < high,
        })
    }

    #[test]
    fn equals_a_comparison_per_tile() {
        for (seed, width) in (0..).zip([1, 40, 63, 64, 65, 129]) {
            for probability in [0.0, 0.001, 0.3, 0.5, 0.999, 1.0] {
                let fast = BitGrid::random(width, 37, probability, &mut Rng::new(seed));
                assert_eq!(fast, plain(width, 37, probability, &mut Rng::new(seed)));
            }
        }
    }

    #[test]
    fn the_share_is_the_probability_even_between_steps_of_a_byte() {
        for probability in [0.0, 0.001, 0.3, 0.465, 1.0] {
            let share = BitGrid::random(2000, 2000, probability, &mut Rng::new(1)).count_ones() as f64 / 4e6;
            let standard_error = (probability * (1.0 - probability) / 4e6).sqrt();
            assert!((share - probability).abs() <= 4.0 * standard_error, "{share} for {probability}");
        }
    }

    #[test]
    fn a_higher_probability_only_adds_tiles() {
        let at = |step: u32| BitGrid::random(50, 50, f64::from(step) / 1000.0, &mut Rng::new(2));
        for step in 290..320 {
            let (fewer, more) = (at(step), at(step + 1));
            assert!(fewer.strip(0).iter().zip(more.strip(0)).all(|(fewer, more)| fewer & !more == 0));
        }
    }
}
