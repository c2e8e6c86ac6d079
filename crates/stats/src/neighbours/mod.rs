//! Exact nearest neighbours under any distance, and what is built on them.
//!
//! The pairs go by in square blocks that fit in the cache, and only what is near is kept.

mod across;
mod apart;
mod euclidean;
mod spectrum;
#[cfg(test)]
mod tests;
mod within;

use pcgkit_core::split_mix;
use std::ops::Range;

pub use self::across::{Across, Fidelity, across};
pub use self::apart::count_apart;
pub use self::euclidean::Euclidean;
pub use self::spectrum::vendi;
pub use self::within::{Within, within};

/// The side of a block of pairs.
const BLOCK: usize = 128;

/// The nearest of some things. Of equally near ones it is the first.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Neighbour {
    /// How far it is.
    pub distance: f64,
    /// Its place among them.
    pub index: usize,
}

impl Neighbour {
    const NONE: Self = Self { distance: f64::INFINITY, index: usize::MAX };

    fn keep_nearer(&mut self, other: Self) {
        if other < *self {
            *self = other;
        }
    }
}

/// A distance, with a random number that breaks ties.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub struct Radius {
    distance: f64,
    lot: u64,
}

impl Radius {
    const INFINITE: Self = Self { distance: f64::INFINITY, lot: u64::MAX };

    /// A pair has the same lot from both sides, and on any thread.
    fn of_pair(distance: f64, [first, second]: [usize; 2], seed: u64) -> Self {
        let pair = (first.min(second) as u64) << 32 | first.max(second) as u64;
        Self { distance, lot: split_mix(split_mix(seed) ^ pair) }
    }
}

fn blocks(all: Range<usize>) -> Vec<Range<usize>> {
    all.clone().step_by(BLOCK).map(|start| start..(start + BLOCK).min(all.end)).collect()
}
