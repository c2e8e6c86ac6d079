//! Landscapes: heights, with a type of ground for each cell.

use std::any::TypeId;
use std::sync::Arc;

use pcgkit_core::Terrain;

use super::Kind;
use super::measure::{Measure, erase_all};

pub(super) struct TerrainKind;

impl Kind for TerrainKind {
    fn name(&self) -> &'static str {
        "landscapes"
    }

    fn content_type(&self) -> TypeId {
        TypeId::of::<Terrain>()
    }

    fn metrics(&self) -> Vec<Arc<dyn Measure>> {
        erase_all(pcgkit_metrics::terrain::metrics())
    }

    #[cfg(test)]
    fn example(&self, seed: u64) -> Arc<dyn crate::Artifact> {
        use crate::{Generator, Params, Rng};
        let generator = pcgkit_generators::Landscape { size: 16, ..Params::defaults() };
        Arc::new(generator.generate(&mut Rng::new(seed)).unwrap())
    }
}
