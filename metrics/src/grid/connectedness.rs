//! How much of the open space is in one piece.

use pcgkit::{Metric, MetricSpec, Result, Shared, TileGrid};

use super::regions::Regions;

/// The metric `connectedness`.
#[derive(Debug, Clone, Copy)]
pub struct Connectedness;

impl Metric for Connectedness {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        MetricSpec::new("connectedness", "Share of open tiles in the largest 4-connected open region.")
            .between(0.0, 1.0)
    }

    fn measure(&self, grid: &TileGrid, shared: &mut Shared) -> Result<Option<f64>> {
        let sizes = &Regions::of(grid, shared).sizes;
        Ok(crate::share(sizes.iter().copied().max().unwrap_or(0), sizes.iter().sum()))
    }
}
