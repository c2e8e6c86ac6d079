//! How much of the open space is in one piece.

use pcgkit::{Metric, MetricSpec, Result, Shared, TileGrid};

use super::regions::with_sizes;
use crate::walk::Movement;

/// The metric `connectedness`.
#[derive(Debug, Clone, Default)]
pub struct Connectedness(Movement);

impl Metric for Connectedness {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        let definition = "Share of open tiles in the largest connected open region.";
        Movement::declare(MetricSpec::new("connectedness", definition).between(0.0, 1.0))
    }

    fn measure(&self, grid: &TileGrid, shared: &mut Shared) -> Result<Option<f64>> {
        let share_of_largest = |sizes: &[usize]| crate::share(*sizes.iter().max()?, sizes.iter().sum());
        Ok(with_sizes(grid, &self.0, shared, share_of_largest))
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.0.set_option(name, value)
    }
}
