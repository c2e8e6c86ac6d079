//! Speech: a sound, with the pitch at which it was spoken.

use std::any::TypeId;
use std::sync::Arc;

use pcgkit_core::Speech;

use super::Kind;
use super::measure::{Measure, erase_all};

pub(super) struct SpeechKind;

impl Kind for SpeechKind {
    fn name(&self) -> &'static str {
        "utterances"
    }

    fn content_type(&self) -> TypeId {
        TypeId::of::<Speech>()
    }

    fn metrics(&self) -> Vec<Arc<dyn Measure>> {
        erase_all(pcgkit_metrics::speech::metrics())
    }

    #[cfg(test)]
    fn example(&self, seed: u64) -> Arc<dyn crate::Artifact> {
        use crate::{Generator, Params, Rng};
        let generator = pcgkit_generators::Voice::defaults();
        Arc::new(generator.generate(&mut Rng::new(seed)).unwrap())
    }
}
