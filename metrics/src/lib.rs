//! The built-in metrics, by kind of content.
//!
//! This crate is internal: reach the metrics by name through `pcgkit`.

extern crate pcgkit_core as pcgkit;

pub mod copies;
mod gauge;
pub mod grid;
pub mod platformer;
pub mod speech;
pub mod syntax;
pub mod terrain;
pub mod tree;

pub use gauge::Gauge;

/// `part` over `whole`, which is undefined if there is no whole.
fn share(part: usize, whole: usize) -> Option<f64> {
    if whole > 0 { Some(part as f64 / whole as f64) } else { None }
}
