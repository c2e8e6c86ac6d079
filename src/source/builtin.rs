//! The list of built-in generators and metrics.

use pcgkit_generators as generators;
use pcgkit_metrics::grid;

use super::Registry;

impl Registry {
    /// The generators and metrics that come with pcgkit.
    pub fn builtin() -> Self {
        Self::default().builtin_generators().builtin_metrics()
    }

    #[rustfmt::skip]
    fn builtin_generators(self) -> Self {
        self
            .generator::<generators::Cave>("cave")
    }

    #[rustfmt::skip]
    fn builtin_metrics(self) -> Self {
        self
            .metric(grid::Density)
            .metric(grid::Openness)
            .metric(grid::Connectedness)
            .metric(grid::RegionCount)
            .metric(grid::DeadEnds)
            .metric(grid::Jaggedness)
            .metric(grid::LongestPath)
            .metric(grid::Symmetry)
            .metric(grid::Entropy)
    }
}
