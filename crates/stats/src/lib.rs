//! Numerics on slices, and two distances between tile grids.
//!
//! This crate is internal: only what `pcgkit` re-exports is stable.

pub mod binomial;
mod cholesky;
pub mod compression;
pub mod correlation;
pub mod energy;
pub mod gaussian_process;
pub mod histogram;
mod holm;
pub mod interaction;
pub mod isotonic;
pub mod jackknife;
pub mod kde;
pub mod local_fit;
pub mod meter;
pub mod nearest;
pub mod paired;
pub mod patterns;
pub mod rbf;
pub mod scale;
pub mod shift;
pub mod sobol;
pub mod subgroup;
pub mod summary;
pub mod swarm;

pub use holm::holm;
