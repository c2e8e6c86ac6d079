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
