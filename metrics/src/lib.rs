//! The built-in metrics, by kind of content.
//!
//! This crate is internal: reach the metrics by name through `pcgkit`.

extern crate pcgkit_core as pcgkit;

mod gauge;
pub mod speech;
pub mod terrain;
pub mod tree;

pub use gauge::Gauge;
pub mod copies;
pub mod platformer;
