//! One random stream for each piece of work.
//!
//! A stream depends on nothing that was drawn before, so a state file needs no generator state, and an edit to one
//! settlement does not change the draws of the others.

use pcgkit_core::Rng;

#[derive(Clone, Copy)]
pub(crate) enum Stream {
    Deposit { number: usize },
    Placement { id: u32 },
    Step { generation: u32, id: u32 },
    Residents { id: u32 },
    Contacts { ids: [u32; 2] },
}

impl Stream {
    pub(crate) fn rng(self, seed: u64) -> Rng {
        let (purpose, high, low) = match self {
            Self::Deposit { number } => (1, 0, number as u32),
            Self::Placement { id } => (2, 0, id),
            Self::Step { generation, id } => (3, generation, id),
            Self::Residents { id } => (4, 0, id),
            Self::Contacts { ids: [first, second] } => (5, first, second),
        };
        Rng::new(scramble(scramble(seed) ^ purpose) ^ (u64::from(high) << 32 | u64::from(low)))
    }
}

/// The output function of SplitMix64.
fn scramble(word: u64) -> u64 {
    let word = word.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ word >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ word >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ word >> 31
}
