//! Finished levels.

use std::any::TypeId;
use std::sync::Arc;

use super::{MetricSet, Registry};
use crate::{Artifact, TileGrid};

/// Levels that exist already, each with an id.
#[derive(Clone)]
pub struct Corpus {
    name: String,
    pub(crate) ids: Arc<[String]>,
    pub(crate) grids: Arc<[Arc<TileGrid>]>,
    pub(crate) metrics: MetricSet,
    pub(crate) warnings: Vec<String>,
}

impl Corpus {
    /// A corpus of these ids and levels, which offers the grid metrics of `registry`.
    pub fn new(name: &str, levels: impl IntoIterator<Item = (String, TileGrid)>, registry: &Registry) -> Self {
        let (ids, grids): (Vec<_>, Vec<_>) = levels.into_iter().map(|(id, level)| (id, Arc::new(level))).unzip();
        let metrics = registry.metrics.for_content(TypeId::of::<TileGrid>());
        Self { name: name.into(), ids: ids.into(), grids: grids.into(), metrics, warnings: Vec::new() }
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Each level with its id, in order.
    pub fn levels(&self) -> impl ExactSizeIterator<Item = (&str, &TileGrid)> {
        self.ids.iter().zip(self.grids.iter()).map(|(id, grid)| (id.as_str(), &**grid))
    }

    pub(crate) fn default_metrics(&self) -> Vec<String> {
        self.metrics.defaults(|| self.grids.first().map(|grid| grid.clone() as Arc<dyn Artifact>))
    }
}
