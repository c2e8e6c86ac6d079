//! Numerics on slices. Of pcgkit they use only its random numbers and its error type.
//!
//! This crate is internal: only what `pcgkit` re-exports is stable.

pub mod energy;
mod holm;
pub mod isotonic;
pub mod jackknife;
pub mod nearest;
pub mod scale;
pub mod summary;

pub use holm::holm;
