//! One random stream for each piece of work.
//!
//! A stream depends on nothing that was drawn before, so a state file needs no generator state, and an edit to one
//! settlement does not change the draws of the others.

use pcgkit_core::{Rng, split_mix};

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
        Rng::new(split_mix(split_mix(seed) ^ purpose) ^ (u64::from(high) << 32 | u64::from(low)))
    }
}
