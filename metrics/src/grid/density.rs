//! How much of a level is solid.

use pcgkit::{Metric, MetricSpec, Result, Shared, TileGrid};

/// The metric `density`.
#[derive(Debug, Clone, Copy)]
pub struct Density;

impl Metric for Density {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        MetricSpec::new("density", "Share of tiles that are solid.").between(0.0, 1.0)
    }

    fn measure(&self, grid: &TileGrid, _: &mut Shared) -> Result<Option<f64>> {
        Ok(crate::share_on_all_floors(grid, |solid| [solid.count_ones(), solid.area()]))
    }
}
