//! The traits and content types under `pcgkit`. Nothing here reads or writes a file.
//!
//! This crate is internal: only what `pcgkit` re-exports is stable.

pub mod annotations;
mod artifact;
pub mod distances;
mod error;
mod generator;
pub mod graph;
pub mod grid;
mod heights;
mod input;
mod metric;
mod params;
mod picture;
mod rng;
mod seeds;
mod shared;
mod speech;
pub mod suggest;
mod terrain;
mod text;
pub mod tree;
mod voxels;
pub mod words;

pub use artifact::{Artifact, Export};
pub use error::{Error, Result, Subject};
pub use generator::Generator;
pub use graph::{Edge, Graph, Node};
pub use grid::{Entity, Legend, Place, Tile, TileGrid};
pub use heights::HeightMap;
pub use input::{Input, InputKind, InputSpec, Inputs, Prepared};
pub use metric::{Metric, MetricOption, MetricSpec};
pub use params::{Choice, ParamKind, ParamSpec, Params, Value};
pub use picture::{Picture, Rgb};
pub use rng::Rng;
pub use seeds::{Seeds, split_mix};
pub use shared::Shared;
pub use speech::Speech;
pub use terrain::{Feature, Terrain, TerrainType};
pub use text::Text;
pub use voxels::Voxels;
