//! What holds for all sampling in a run.

use std::sync::Arc;

use super::{FailureLog, Rescue, SeedList, Status, Store};
use crate::progress::{Progress, Stage, Unit};
use crate::source::{Outcome, Requests};
use crate::{GeneratorSource, Result};

#[derive(Clone, Default)]
pub(crate) struct Sampling {
    /// The key of the seeds.
    pub seed: u64,
    /// The user's own seeds, which the replicates then take in turn.
    pub seeds: Option<SeedList>,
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
    /// Is told of each failed sample at once, if the run may be cut off.
    pub failure_log: Option<FailureLog>,
    /// A batch has at least so many rows, where there are that many of one point.
    pub least_batch: usize,
}

impl Sampling {
    /// The same, with a stage of its own for the samples of this source.
    pub fn of_source(self, name: &str) -> Self {
        Self { stage: self.progress.later_stage(&format!("sampling {name}"), Unit::SAMPLES), ..self }
    }

    /// The memory that it takes to make a row of so many metrics, and to keep a working copy of one of them.
    pub fn bytes_per_row(&self, metrics: usize) -> f64 {
        /// A row's place in the index of a plan, and in the list of those that the store lacks.
        const LOOK_UP: usize = 48;
        let row = size_of::<Status>() + metrics * size_of::<f64>();
        let for_store = if self.store.is_some() { row + metrics + LOOK_UP } else { 0 };
        (row + size_of::<f64>() + for_store) as f64
    }

    /// Makes samples, and logs those that fail if there is a log.
    pub(super) fn produce(
        &self,
        source: &GeneratorSource,
        requests: &Requests,
        deliver: &mut dyn FnMut(Outcome),
    ) -> Result<()> {
        let Some(log) = &self.failure_log else { return source.producer.produce(requests, deliver) };
        let mut unanswered = requests.iter();
        source.producer.produce(requests, &mut |outcome| {
            if let (Some((seed, values)), Err(failure)) = (unanswered.next(), &outcome) {
                log.add(source, seed, values, &failure.message);
            }
            deliver(outcome);
        })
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
