//! How much of the open space is away from any wall.

use multiversion::multiversion;
use pcgkit::grid::{BitGrid, Window};
use pcgkit::{Metric, MetricSpec, Result, Shared, TileGrid};

/// The metric `openness`.
#[derive(Debug, Clone, Copy)]
pub struct Openness;

impl Metric for Openness {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        MetricSpec::new("openness", "Share of open tiles with no solid tile among their eight neighbours.")
            .between(0.0, 1.0)
    }

    fn measure(&self, grid: &TileGrid, _: &mut Shared) -> Result<Option<f64>> {
        Ok(crate::share_on_all_floors(grid, clear_and_open))
    }
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn clear_and_open(solid: &BitGrid) -> [usize; 2] {
    solid.count_where(
        (solid.width(), solid.height()),
        #[inline(always)]
        |window: &Window| {
            let above = window.at(-1, -1) | window.at(0, -1) | window.at(1, -1);
            let beside = window.at(-1, 0) | window.at(0, 0) | window.at(1, 0);
            let below = window.at(-1, 1) | window.at(0, 1) | window.at(1, 1);
            [!(above | beside | below), !window.at(0, 0)]
        },
    )
}
