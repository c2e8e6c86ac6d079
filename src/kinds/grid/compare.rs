//! Distances between the tiles of two sets of grids.

use pcgkit_core::{bail_option, words};
use pcgkit_stats::compression;
use pcgkit_stats::patterns::Patterns;

use crate::kinds::{Comparer, downcast};
use crate::{Artifact, Result, TileGrid};

pub(super) struct GridComparer;

/// Each floor counts as a grid.
fn grids<'a>(set: &[&'a dyn Artifact]) -> Vec<&'a TileGrid> {
    set.iter().filter_map(|&content| downcast(content)).flat_map(TileGrid::floors).collect()
}

impl Comparer for GridComparer {
    fn check_pattern_size(&self, set: &[&dyn Artifact], name: &str, size: usize) -> Result<()> {
        if size == 0 || grids(set).iter().all(|grid| size > grid.width().min(grid.height())) {
            bail_option!(
                "pattern-size",
                "no level of {name} holds a pattern of {size} by {size} tiles; change --pattern-size"
            );
        }
        Ok(())
    }

    fn count_windows(&self, content: &dyn Artifact, size: usize) -> usize {
        let windows =
            |grid: &TileGrid| (grid.width() + 1).saturating_sub(size) * (grid.height() + 1).saturating_sub(size);
        grids(&[content]).into_iter().map(windows).sum()
    }

    fn pattern_divergences(&self, first: &[&dyn Artifact], second: &[&dyn Artifact], size: usize) -> Option<[f64; 2]> {
        Patterns::count(&grids(first), size).divergences(&Patterns::count(&grids(second), size))
    }

    fn compression_distance(
        &self,
        first: &[&dyn Artifact],
        second: &[&dyn Artifact],
        most_pairs: usize,
        seed: u64,
    ) -> Option<f64> {
        compression::mean_distance(&grids(first), &grids(second), most_pairs, seed)
    }

    fn warnings(
        &self,
        first: &[&dyn Artifact],
        second: &[&dyn Artifact],
        names: &str,
        compresses: bool,
    ) -> Vec<String> {
        let first = grids(first);
        let second = grids(second);
        let mut warnings = Vec::new();
        if first.iter().chain(&second).any(|grid| !grid.entities().is_empty()) {
            warnings.push(format!("the distances between the tiles of {names} do not see their entities"));
        }
        if !Patterns::count(&first, 1).meets(&Patterns::count(&second, 1)) {
            warnings
                .push(format!("{names} have no tile in common, so the distances between their tiles show only that"));
        }
        if compresses && first.iter().chain(&second).any(|grid| grid.width() * grid.height() > compression::WINDOW) {
            let window = words::thousands(compression::WINDOW);
            warnings.push(format!(
                "the compressor looks back only {window} tiles, which overstates the distance between {names}"
            ));
        }
        warnings
    }
}
