//! Numerics on slices. Of pcgkit they use only its random numbers and its error type.
//!
//! This crate is internal: only what `pcgkit` re-exports is stable.

pub mod energy;
mod holm;
pub mod nearest;
pub mod scale;

pub use holm::holm;
