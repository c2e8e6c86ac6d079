//! What holds for all sampling in a run.

use std::sync::Arc;

use super::{Rescue, Store};
use crate::Result;
use crate::progress::{Progress, Stage, Unit};

#[derive(Clone, Default)]
pub(crate) struct Sampling {
    /// The key of the seeds.
    pub seed: u64,
    /// The number that stands in for undefined values, if any.
    pub undefined: Option<f64>,
    /// The whole run's, for the stages that are not sampling.
    pub progress: Progress,
    /// Counts the samples.
    pub stage: Stage,
    /// Where finished samples are kept and looked up.
    pub store: Option<Arc<Store>>,
    /// Where slow samples wait, in case the run is interrupted.
    pub rescue: Option<Arc<Rescue>>,
}

impl Sampling {
    /// The same, with a stage of its own for the samples of this source.
    pub fn of_source(self, name: &str) -> Self {
        Self { stage: self.progress.later_stage(&format!("sampling {name}"), Unit::SAMPLES), ..self }
    }

    /// As [`Stage::expect`].
    pub fn expect(&self, samples: usize) {
        self.stage.expect(samples);
    }

    /// As [`Stage::advance`].
    pub fn advance(&self, samples: usize) -> Result<()> {
        self.stage.advance(samples)
    }
}
