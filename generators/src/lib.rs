//! The built-in generators, one to a file.
//!
//! This crate is internal: reach the generators by name through `pcgkit`.

// The derive macros write `::pcgkit::` paths.
extern crate pcgkit_core as pcgkit;

mod automaton;
mod bsp;
mod bsp2;
mod cave;
mod cave2;
mod dungeon;
mod markov;
mod platformer;
mod terrain;
mod tree;
mod voice;

pub use bsp::Bsp;
pub use bsp2::Bsp2;
pub use cave::Cave;
pub use cave2::Cave2;
pub use dungeon::Dungeon;
pub use markov::Markov;
pub use platformer::Platformer;
pub use terrain::Landscape;
pub use tree::WeberPenn;
pub use voice::Voice;
