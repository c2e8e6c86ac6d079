//! How often walls turn.
//!
//! A wall runs between a solid and an open tile. It passes through the point where four tiles meet
//! unless all four are alike, and goes straight on only if they split into two rows or two columns.

use multiversion::multiversion;
use pcgkit::grid::{BitGrid, Window};
use pcgkit::{Metric, MetricSpec, Result, Shared, TileGrid};

/// The metric `jaggedness`.
#[derive(Debug, Clone, Copy)]
pub struct Jaggedness;

impl Metric for Jaggedness {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        MetricSpec::new("jaggedness", "Share of the grid points on a wall at which the wall turns.").between(0.0, 1.0)
    }

    fn measure(&self, grid: &TileGrid, _: &mut Shared) -> Result<Option<f64>> {
        Ok(crate::share_on_all_floors(grid, turns_and_walls))
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn turns_and_walls(solid: &BitGrid) -> [usize; 2] {
    let points = (solid.width().saturating_sub(1), solid.height().saturating_sub(1));
    solid.count_where(
        points,
        #[inline(always)]
        |window: &Window| {
            let top_left = window.at(0, 0);
            let top_right = window.at(1, 0);
            let bottom_left = window.at(0, 1);
            let bottom_right = window.at(1, 1);
            let vertical = (top_left ^ top_right) | (bottom_left ^ bottom_right);
            let horizontal = (top_left ^ bottom_left) | (top_right ^ bottom_right);
            [vertical & horizontal, vertical | horizontal]
        },
    )
}
