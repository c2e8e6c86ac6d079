//! The list of built-in generators and metrics.

use pcgkit_generators as generators;
use pcgkit_metrics::grid;
use pcgkit_metrics::platformer::{PlatformerMetric, is_platformer};
use pcgkit_metrics::syntax::SyntaxMetric;

use super::Registry;
use crate::Metric;

impl Registry {
    /// The generators and metrics that come with pcgkit.
    pub fn builtin() -> Self {
        Self::default().builtin_generators().builtin_metrics().population()
    }

    #[rustfmt::skip]
    fn builtin_generators(self) -> Self {
        self
            .generator::<generators::Cave>("cave")
            .generator::<generators::Cave2>("cave2")
            .generator::<generators::Platformer>("platformer")
            .generator::<generators::Markov>("markov")
            .generator::<generators::Landscape>("terrain")
            .generator::<generators::WeberPenn>("tree")
            .generator::<generators::Voice>("voice")
            .generator::<generators::Bsp>("bsp")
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
            .each_metric(SyntaxMetric::all().collect())
            .platformer_metrics()
            .each_metric(pcgkit_metrics::terrain::metrics())
            .each_metric(pcgkit_metrics::tree::metrics())
            .each_metric(pcgkit_metrics::speech::metrics())
    }

    fn platformer_metrics(self) -> Self {
        let metrics = PlatformerMetric::all();
        let names = metrics.each_ref().map(|metric| metric.spec().name);
        let registry = metrics.into_iter().fold(self, Self::metric);
        registry.default_metrics(is_platformer, &names.each_ref().map(String::as_str))
    }

    fn each_metric(self, metrics: Vec<impl crate::Metric>) -> Self {
        metrics.into_iter().fold(self, Self::metric)
    }
}
