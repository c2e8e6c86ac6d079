//! Space Syntax for tile maps, after Bıyık and Sürer, "Developing a Space Syntax-Based Evaluation Method
//! for Procedurally Generated Game Levels". The rules are those of depthmapX, which they used.
//!
//! A [`Floor`] gives two graphs: [`Visibility`] links tiles, and [`Axial`] links lines. [`Depths`]
//! measures either, and [`advice`] turns the measures into places for a game.

pub mod advice;
mod axial;
mod depth;
mod floor;
mod graph;
mod local;
mod metrics;
mod search;
mod settings;
mod shadow;
mod visibility;
mod workers;

pub use axial::{Axial, Line, LineMap};
pub use depth::Depths;
pub use floor::{Floor, MAX_SIDE};
pub use graph::{Graph, MAX_NODES};
pub use local::Local;
pub use metrics::SyntaxMetric;
pub use settings::Settings;
pub use visibility::Visibility;
pub use workers::{JobWatcher, Workers};
