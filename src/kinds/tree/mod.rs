//! Trees: stems and leaves in three dimensions.

use std::any::TypeId;
use std::sync::Arc;

use pcgkit_core::tree::Tree;

use super::Kind;
use super::measure::{Measure, erase_all};

pub(super) struct TreeKind;

impl Kind for TreeKind {
    fn name(&self) -> &'static str {
        "trees"
    }

    fn content_type(&self) -> TypeId {
        TypeId::of::<Tree>()
    }

    fn metrics(&self) -> Vec<Arc<dyn Measure>> {
        erase_all(pcgkit_metrics::tree::metrics())
    }

    #[cfg(test)]
    fn example(&self, seed: u64) -> Arc<dyn crate::Artifact> {
        use crate::{Generator, Params, Rng};
        let generator = pcgkit_generators::WeberPenn::defaults();
        Arc::new(generator.generate(&mut Rng::new(seed)).unwrap())
    }
}
