//! The ChaCha8 keystream of Bernstein, "ChaCha, a Variant of Salsa20", sixteen blocks at a time.
//!
//! Each block takes one lane of a vector, so the rounds need no shuffles, and the words stay in that order.

use multiversion::multiversion;

/// Words to a block.
pub const WORDS: usize = 16;
/// Blocks that are made at once.
pub const BLOCKS: usize = 16;
/// "expand 32-byte k"
const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];

/// Consecutive blocks: the first word of each, then the second of each, and so on.
#[derive(Debug, Clone, Default)]
pub struct Blocks(pub [[u32; BLOCKS]; WORDS]);

impl Blocks {
    /// The word at a place in the stream, if these blocks hold it.
    #[inline(always)]
    pub fn word(&mut self, place: u64) -> &mut u32 {
        &mut self.0[place as usize % WORDS][place as usize / WORDS % BLOCKS]
    }
}

/// The blocks from number `first` on, which is a multiple of [`BLOCKS`]. The rest of the key and the nonce are 0.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
pub fn fill(blocks: &mut Blocks, key: u64, first: u64) {
    for block in 0..BLOCKS {
        let mut start = [0; WORDS];
        [start[0], start[1], start[2], start[3]] = CONSTANTS;
        (start[4], start[5]) = (key as u32, (key >> 32) as u32);
        (start[12], start[13]) = (first as u32 | block as u32, (first >> 32) as u32);
        // As a loop, the rounds would keep the blocks from being vectorised.
        let end = double_round(double_round(double_round(double_round(start))));
        for word in 0..WORDS {
            blocks.0[word][block] = end[word].wrapping_add(start[word]);
        }
    }
}

#[inline(always)]
fn double_round(mut state: [u32; WORDS]) -> [u32; WORDS] {
    quarter_round(&mut state, 0, 4, 8, 12);
    quarter_round(&mut state, 1, 5, 9, 13);
    quarter_round(&mut state, 2, 6, 10, 14);
    quarter_round(&mut state, 3, 7, 11, 15);
    quarter_round(&mut state, 0, 5, 10, 15);
    quarter_round(&mut state, 1, 6, 11, 12);
    quarter_round(&mut state, 2, 7, 8, 13);
    quarter_round(&mut state, 3, 4, 9, 14);
    state
}

#[inline(always)]
fn quarter_round(state: &mut [u32; WORDS], a: usize, b: usize, c: usize, d: usize) {
    mix(state, [a, b, d], 16);
    mix(state, [c, d, b], 12);
    mix(state, [a, b, d], 8);
    mix(state, [c, d, b], 7);
}

#[inline(always)]
fn mix(state: &mut [u32; WORDS], [sum, added, rotated]: [usize; 3], bits: u32) {
    state[sum] = state[sum].wrapping_add(state[added]);
    state[rotated] = (state[rotated] ^ state[sum]).rotate_left(bits);
}

#[cfg(test)]
pub(super) mod tests {
    use rand_chacha::ChaCha8Rng;
    use rand_chacha::rand_core::{Rng, SeedableRng};

    use super::*;

    pub fn reference(key: u64) -> ChaCha8Rng {
        let mut bytes = [0; 32];
        bytes[..8].copy_from_slice(&key.to_le_bytes());
        ChaCha8Rng::from_seed(bytes)
    }

    #[test]
    fn equals_rand_chacha_also_where_the_counter_passes_32_bits() {
        for (key, first) in [(0, 0), (1, 16), (u64::MAX - 5, (1 << 32) - 16), (7 << 32, 1 << 32)] {
            let (mut blocks, mut expected) = (Blocks::default(), reference(key));
            fill(&mut blocks, key, first);
            expected.set_word_pos(u128::from(first) * WORDS as u128);
            assert!((0..(WORDS * BLOCKS) as u64).all(|place| *blocks.word(place) == expected.next_u32()));
        }
    }
}
