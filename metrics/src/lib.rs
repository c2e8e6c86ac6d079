//! The built-in metrics, by kind of content.
//!
//! This crate is internal: reach the metrics by name through `pcgkit`.

extern crate pcgkit_core as pcgkit;

pub mod copies;
pub mod distance;
pub mod games;
mod gauge;
pub mod graph;
pub mod grid;
pub mod heights;
mod regions;
mod relief;
pub mod speech;
pub mod syntax;
pub mod terrain;
pub mod text;
pub mod tree;
pub mod voxels;
pub mod walk;

pub use gauge::Gauge;

/// For a metric that knows nothing of floors.
fn warn_of_upper_floors(level: &pcgkit::TileGrid, shared: &mut pcgkit::Shared) {
    if level.floor_count() > 1 {
        shared.warn(format!("only the first of its {} floors is measured", level.floor_count()));
    }
}

/// The share that some counts make of others, each summed over the floors.
#[inline]
fn share_on_all_floors(level: &pcgkit::TileGrid, count: impl Fn(&pcgkit::grid::BitGrid) -> [usize; 2]) -> Option<f64> {
    let mut part = 0;
    let mut whole = 0;
    for floor in level.floors() {
        let [of_part, of_whole] = count(floor.bits());
        part += of_part;
        whole += of_whole;
    }
    share(part, whole)
}

/// `part` over `whole`, which is undefined if there is no whole.
fn share(part: usize, whole: usize) -> Option<f64> {
    if whole > 0 { Some(part as f64 / whole as f64) } else { None }
}
