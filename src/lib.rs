//! Analyse procedural content generators: what a parameter does, which seeds break, how output compares.
//!
//! A [`Generator`] makes an [`Artifact`] from typed parameters and a seed, and a [`Metric`] turns an
//! artifact into a number. Register your own with [`App`] and they get the whole command line:
//!
//! ```no_run
//! use pcgkit::{App, Generator, Params, Result, Rng, TileGrid};
//!
//! /// Scattered rocks.
//! #[derive(Params)]
//! struct Rocks {
//!     /// Chance that a tile is rock.
//!     #[param(min = 0.0, max = 1.0, default = 0.3)]
//!     chance: f64,
//! }
//!
//! impl Generator for Rocks {
//!     type Output = TileGrid;
//!
//!     fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
//!         Ok(TileGrid::from_fn(32, 32, |_, _| rng.chance(self.chance)))
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     App::builtin().generator::<Rocks>("rocks").run()
//! }
//! ```
//!
//! Or run any of the [commands] from Rust, for its tables and figures. Or call an [analysis] yourself. It returns data and warnings, and writes nothing:
//!
//! ```
//! use pcgkit::analysis::{SmoothnessOptions, smoothness};
//! use pcgkit::{Registry, Sampler};
//!
//! let cave = Registry::builtin().open("cave:itr=4")?.into_generator()?;
//! let mut options = SmoothnessOptions::default();
//! options.params = vec!["isc".parse()?];
//! let found = smoothness(&Sampler::new(&cave, &["density"])?, &options)?;
//! assert!(found.curves[0].max_gradient > Some(3.0));
//! # Ok::<(), pcgkit::Error>(())
//! ```

#![warn(missing_debug_implementations, unnameable_types)]

// The derive macros write `::pcgkit::` paths.
extern crate self as pcgkit;

pub mod analysis;
mod cli;
pub mod commands;
mod explore;
mod expression;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod fuzzing;
#[doc(hidden)]
pub mod host;
mod io;
mod kinds;
mod lock;
mod memory;
mod progress;
mod report;
mod runner;
mod sample;
mod source;
mod study;

pub use cli::App;
pub use pcgkit_core::{
    Artifact, Choice, Edge, Entity, Error, Export, Generator, Graph, HeightMap, Input, InputKind, InputSpec, Inputs,
    Legend, Metric, MetricOption, MetricSpec, Node, ParamKind, ParamSpec, Params, Picture, Place, Prepared, Result,
    Rgb, Rng, Shared, Text, Tile, TileGrid, Value, Voxels, bail,
};
pub use pcgkit_derive::Choice;
/// Turns the fields of a struct into a generator's parameters.
///
/// ```
/// #[derive(pcgkit::Params)]
/// struct Maze {
///     #[param(min = 0.0, max = 1.0, default = 0.5)]
///     turn: f64,
/// }
/// ```
///
/// A default outside its range does not compile:
///
/// ```compile_fail,E0080
/// #[derive(pcgkit::Params)]
/// struct Maze {
///     #[param(min = 0.0, max = 1.0, default = 1.5)]
///     turn: f64,
/// }
/// ```
///
/// # Attributes
pub use pcgkit_derive::Params;
pub use pcgkit_stats::summary::Interval;
pub use sample::{Sampler, Samples, Status, Survey};
pub use source::{Corpus, GeneratorSource, MetricTable, ParamRange, Registry, Source, SourceOptions};

#[cfg(doctest)]
#[doc = include_str!("../docs/reference/library.md")]
struct LibraryPage;
