//! Filling a grid at random with a byte of chance per tile.
//!
//! Each tile is set if a random 40-bit fraction is below the probability. The top eight bits of 64
//! tiles arrive as eight words and are compared all at once. They settle all but one tile in 256,
//! and only those draw the other 32 bits. With one seed, a higher probability only ever adds tiles,
//! which keeps the curves of a sweep smooth.

mod keystream;

use std::array;

use multiversion::multiversion;

use self::keystream::{BLOCKS, Blocks, Keystream};
use super::BitGrid;
use crate::Rng;

/// A bit for each of the tiles that one draw of blocks serves.
type Tiles = [u64; BLOCKS];

/// How the random byte of each tile compares with a limit.
struct Comparison {
    below: Tiles,
    tied: Tiles,
}

impl BitGrid {
    /// A grid in which each bit is set with this probability.
    pub fn random(width: usize, height: usize, probability: f64, rng: &mut Rng) -> Self {
        random(width, height, (probability.clamp(0.0, 1.0) * (1_u64 << 40) as f64) as u64, rng)
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw+bmi1+bmi2", "x86_64+avx2+bmi1+bmi2"))]
fn random(width: usize, height: usize, threshold: u64, rng: &mut Rng) -> BitGrid {
    let high = (threshold >> 32).min(255);
    let low = threshold - (high << 32);

    // Rows follow each other without padding, so that a narrow grid wastes no random bits.
    let words = (width * height).div_ceil(64);
    let draws = words.div_ceil(BLOCKS);
    let mut below = Vec::with_capacity(draws + 1);
    let mut tied = Vec::with_capacity(draws);
    let mut stream = Keystream::following(rng);
    for draw in 0..draws {
        let count = BLOCKS.min(words - draw * BLOCKS);
        let comparison = stream.read_blocks(
            count,
            #[inline(always)]
            |blocks| compare(blocks, count, high as u32),
        );
        below.push(comparison.below);
        tied.push(comparison.tied);
    }
    for (below, tied) in below.iter_mut().zip(&mut tied) {
        break_ties(below, tied, low, &mut stream);
    }
    rng.set_position(stream.position());

    // `from_packed` reads one word past the end.
    below.push([0; BLOCKS]);
    BitGrid::from_packed(width, height, below.as_flattened())
}

/// Which of the 64 bytes of each of `count` blocks are below `limit`, and which equal it.
/// Words `2 k` and `2 k + 1` of a block hold their bit `k`.
#[inline(always)]
fn compare(blocks: &Blocks, count: usize, limit: u32) -> Comparison {
    let mut below = [[0; 2]; BLOCKS];
    let mut tied = [[0; 2]; BLOCKS];
    for block in 0..BLOCKS {
        for half in 0..2 {
            let mut is_below = 0;
            let mut is_tied = if block < count { !0 } else { 0 };
            for place in (0..8).rev() {
                let limit_bit = (limit >> place & 1).wrapping_neg();
                let differs = blocks.0[2 * place + half][block] ^ limit_bit;
                is_below |= is_tied & differs & limit_bit;
                is_tied &= !differs;
            }
            below[block][half] = is_below;
            tied[block][half] = is_tied;
        }
    }
    Comparison { below: joined(below), tied: joined(tied) }
}

#[inline(always)]
fn joined(halves: [[u32; 2]; BLOCKS]) -> Tiles {
    array::from_fn(|block| u64::from(halves[block][1]) << 32 | u64::from(halves[block][0]))
}

/// One loop over all the ties, since a loop for each word would be mispredicted at most of them.
#[inline(always)]
fn break_ties(below: &mut Tiles, tied: &mut Tiles, low: u64, stream: &mut Keystream) {
    let flags: [u32; BLOCKS] = array::from_fn(|word| u32::from(tied[word] != 0) << word);
    let mut words_left = flags.iter().fold(0, |all, flag| all | flag);
    while words_left != 0 {
        let word = words_left.trailing_zeros() as usize % BLOCKS;
        below[word] |= u64::from(u64::from(stream.next_u32()) < low) << tied[word].trailing_zeros();
        tied[word] &= tied[word] - 1;
        words_left &= words_left - u32::from(tied[word] == 0);
    }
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
        let is_set = |byte: f64| {
            if byte == high {
                (byte + f64::from(rng.next_u32()) / 2_f64.powi(32)) / 256.0 < probability
            } else {
                byte < high
            }
        };
        let tiles: Vec<bool> = bytes.into_iter().map(is_set).collect();
        BitGrid::from_fn(width, height, |x, y| tiles[y * width + x])
    }

    #[test]
    fn equals_a_comparison_per_tile_and_leaves_the_stream_at_the_same_place() {
        for (seed, width) in (0..).zip([1, 40, 63, 64, 65, 129]) {
            for probability in [0.0, 0.001, 0.3, 0.5, 0.999, 1.0] {
                for words_before in [0, 1, 64, 255, 256] {
                    let mut fast = Rng::new(seed);
                    fast.fill_bytes(&mut vec![0; 4 * words_before]);
                    let mut slow = fast.clone();
                    // The second grid follows the first at once, and the third follows other draws.
                    for draws_after in [0, 3, 70] {
                        let grid = BitGrid::random(width, 37, probability, &mut fast);
                        assert_eq!(grid, plain(width, 37, probability, &mut slow));
                        assert_eq!(fast.position(), slow.position());
                        for _ in 0..draws_after {
                            assert_eq!(fast.next_u32(), slow.next_u32());
                        }
                    }
                }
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
            let fewer = at(step);
            let more = at(step + 1);
            assert!(fewer.strip(0).iter().zip(more.strip(0)).all(|(fewer, more)| fewer & !more == 0));
        }
    }
}
