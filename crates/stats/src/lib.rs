//! Numerics on slices, and two distances between tile grids.
//!
//! This crate is internal: only what `pcgkit` re-exports is stable.

pub mod binomial;
pub mod brunner_munzel;
mod cholesky;
pub mod compression;
pub mod correlation;
pub mod delta;
pub mod eigenvalues;
pub mod energy;
pub mod gaussian_process;
pub mod grouped;
pub mod histogram;
mod holm;
pub mod interaction;
pub mod isotonic;
pub mod jackknife;
pub mod kde;
pub mod local_fit;
pub mod meter;
pub mod nearest;
pub mod neighbours;
pub mod paired;
pub mod patterns;
pub mod ranking;
pub mod rbf;
pub mod scale;
pub mod shift;
pub mod sobol;
pub mod subgroup;
pub mod subsets;
pub mod summary;
pub mod swarm;
pub mod two_samples;

pub use holm::holm;
