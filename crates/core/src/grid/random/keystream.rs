//! The ChaCha8 keystream of Bernstein, "ChaCha, a Variant of Salsa20", sixteen blocks at a time.
//!
//! These are the words that [`Rng`] gets from rand_chacha, which makes four blocks at a time and puts their words in
//! the stream's order. Here each block takes one lane of a vector, so the rounds need no shuffles, and the words stay
//! in the order in which a grid's tiles are compared.

use multiversion::multiversion;

use crate::Rng;

/// Words to a block.
const WORDS: usize = 16;
/// Blocks that are made at once.
pub const BLOCKS: usize = 16;
const WORDS_AT_ONCE: u64 = (WORDS * BLOCKS) as u64;
/// "expand 32-byte k"
const CONSTANTS: [u32; 4] = [0x6170_7865, 0x3320_646e, 0x7962_2d32, 0x6b20_6574];

/// Consecutive blocks: the first word of each, then the second of each, and so on.
#[derive(Debug, Clone, Default)]
#[repr(align(64))]
pub struct Blocks(pub [[u32; BLOCKS]; WORDS]);

impl Blocks {
    /// The word at a place in the stream, if these blocks hold it.
    #[inline(always)]
    fn word(&mut self, place: u64) -> &mut u32 {
        &mut self.0[place as usize % WORDS][place as usize / WORDS % BLOCKS]
    }
}

/// A reader of an [`Rng`]'s stream that can take whole blocks.
pub struct Keystream {
    key: u64,
    /// How many words come before the next draw.
    position: u64,
    /// The blocks that were computed last.
    blocks: Blocks,
    /// The position just after `blocks`, or 0 before any are computed.
    blocks_end: u64,
}

impl Keystream {
    /// Starts at the word that `rng` would draw next.
    #[inline(always)]
    pub fn following(rng: &Rng) -> Self {
        Self { key: rng.seed(), position: rng.position(), blocks: Blocks::default(), blocks_end: 0 }
    }

    /// How many words come before the next draw.
    #[inline(always)]
    pub fn position(&self) -> u64 {
        self.position
    }

    #[inline(always)]
    pub fn next_u32(&mut self) -> u32 {
        if self.position >= self.blocks_end {
            self.compute_blocks();
        }
        let word = *self.blocks.word(self.position);
        self.position += 1;
        word
    }

    /// Draws `count` blocks, at most [`BLOCKS`], for `read`. Any further blocks that `read` sees mean nothing.
    #[inline(always)]
    pub fn read_blocks<T>(&mut self, count: usize, read: impl FnOnce(&Blocks) -> T) -> T {
        let words = (count * WORDS) as u64;
        let mut gathered;
        let blocks = if self.position.is_multiple_of(WORDS_AT_ONCE) {
            self.compute_blocks();
            self.position += words;
            &self.blocks
        } else {
            // The draw starts partway through the computed blocks, so its words lie in other lanes.
            gathered = Blocks::default();
            for place in 0..words {
                *gathered.word(place) = self.next_u32();
            }
            &gathered
        };
        read(blocks)
    }

    #[inline(always)]
    fn compute_blocks(&mut self) {
        let start = self.position - self.position % WORDS_AT_ONCE;
        fill(&mut self.blocks, self.key, start / WORDS as u64);
        self.blocks_end = start + WORDS_AT_ONCE;
    }
}

/// The blocks from number `first` on, which is a multiple of [`BLOCKS`]. The rest of the key and the nonce are 0.
#[multiversion(targets("x86_64+avx512f+avx512vl", "x86_64+avx2"))]
fn fill(blocks: &mut Blocks, key: u64, first: u64) {
    for block in 0..BLOCKS {
        let mut start = [0; WORDS];
        [start[0], start[1], start[2], start[3]] = CONSTANTS;
        start[4] = key as u32;
        start[5] = (key >> 32) as u32;
        start[12] = first as u32 | block as u32;
        start[13] = (first >> 32) as u32;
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
mod tests {
    use rand::{Rng as _, SeedableRng};
    use rand_chacha::ChaCha8Rng;

    use super::*;

    /// The last two are just before and at the block whose number needs more than 32 bits.
    const STARTS: [u64; 10] = [0, 1, 16, 63, 64, 255, 256, 257, (1 << 36) - 300, 1 << 36];

    #[test]
    fn words_blocks_and_positions_equal_rand_chachas_from_any_start() {
        for seed in [0, 1, 7 << 32, u64::MAX - 5] {
            for start in STARTS {
                let mut key = [0; 32];
                key[..8].copy_from_slice(&seed.to_le_bytes());
                let mut expected = ChaCha8Rng::from_seed(key);
                expected.set_word_pos(start.into());
                let mut rng = Rng::new(seed);
                rng.set_position(start);
                let mut stream = Keystream::following(&rng);

                for count in [BLOCKS, 9, 1, BLOCKS] {
                    let mut blocks = stream.read_blocks(count, Blocks::clone);
                    for place in 0..(count * WORDS) as u64 {
                        assert_eq!(*blocks.word(place), expected.next_u32(), "seed {seed} from {start}");
                    }
                    for _ in count..BLOCKS {
                        assert_eq!(stream.next_u32(), expected.next_u32(), "seed {seed} from {start}");
                    }
                    assert_eq!(u128::from(stream.position()), expected.get_word_pos());
                }
            }
        }
    }
}
