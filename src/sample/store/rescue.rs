//! The slow samples of a run that was given no store, held so that they can become one if it is interrupted.
//!
//! They wait in memory as the frames that a store would write. So a run that ends well never touches the disk for
//! them, and quick samples, which are cheaper to make again, cost nothing.

use std::path::Path;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::format::Frame;
use super::stored_source::{StoredSource, metric_key};
use super::{Store, push_rows};
use crate::lock::lock;
use crate::sample::parallel::Finished;
use crate::sample::{Plan, Sampling};
use crate::source::Measure;
use crate::{Corpus, GeneratorSource, Result};

/// Keeping a sample takes a few thousandths of this.
const SLOW: Duration = Duration::from_micros(50);
/// Room for some millions of samples.
const MOST_BYTES: usize = 128 << 20;
const FRAME_BYTES: usize = 1 << 16;
/// About what a [`Set`] takes besides its frames.
const SET_BYTES: usize = 4 << 10;

#[derive(Default)]
pub(crate) struct Rescue(Mutex<Held>);

#[derive(Default)]
struct Held {
    sets: Vec<Set>,
    samples: usize,
    bytes: usize,
    has_seen_measurements: bool,
}

/// The slow rows of one plan.
struct Set {
    source: HeldSource,
    metrics: Vec<Arc<dyn Measure>>,
    full_frames: Vec<Frame>,
    last_frame: Frame,
}

/// The source itself and not its key, since a corpus's key takes long to compute and is seldom needed.
enum HeldSource {
    Generator(Box<GeneratorSource>),
    Corpus(Box<Corpus>),
}

impl Rescue {
    /// How many samples it holds.
    pub fn samples(&self) -> usize {
        lock(&self.0).samples
    }

    /// Whether the run has made any samples that a store could hold.
    pub fn has_seen_measurements(&self) -> bool {
        lock(&self.0).has_seen_measurements
    }

    /// Writes what it holds as a store in `folder`, and returns the number of samples.
    pub fn save(&self, folder: &Path) -> Result<usize> {
        let held = std::mem::take(&mut *lock(&self.0));
        let store = Store::open(folder, None)?;
        for Set { source, metrics, full_frames, last_frame } in held.sets {
            let source = match &source {
                HeldSource::Generator(generator) => StoredSource::Generator(generator),
                HeldSource::Corpus(corpus) => StoredSource::Corpus(corpus),
            };
            let keys = metrics.iter().map(metric_key).collect();
            let file = store.shelf(source)?.writable(keys, source.timeout(&metrics))?;
            for frame in full_frames.into_iter().chain([last_frame]) {
                file.append(frame)?;
            }
        }
        store.sync()?;
        Ok(held.samples)
    }
}

/// Hands the slow rows of one plan to the run's [`Rescue`], if it has one.
pub(in crate::sample) struct Keeper<'a> {
    rescue: Option<&'a Rescue>,
    source: StoredSource<'a>,
    plan: &'a Plan,
    metrics: &'a [Arc<dyn Measure>],
    /// The place of its set, once it has one.
    set: OnceLock<usize>,
}

impl<'a> Keeper<'a> {
    pub fn new(
        sampling: &'a Sampling,
        source: StoredSource<'a>,
        plan: &'a Plan,
        metrics: &'a [Arc<dyn Measure>],
    ) -> Self {
        let rescue = if metrics.is_empty() { None } else { sampling.rescue.as_deref() };
        if let Some(rescue) = rescue {
            lock(&rescue.0).has_seen_measurements = true;
        }
        Self { rescue, source, plan, metrics, set: OnceLock::new() }
    }

    /// `row_at` gives the row of the plan for each place in the run.
    pub fn keep(&self, finished: &Finished, row_at: impl Fn(usize) -> usize) {
        let Some(rescue) = self.rescue else { return };
        if finished.time_each < SLOW {
            return;
        }
        let held = &mut *lock(&rescue.0);
        if held.bytes > MOST_BYTES {
            return;
        }
        let place = *self.set.get_or_init(|| {
            held.sets.push(self.empty_set());
            held.bytes += SET_BYTES;
            held.sets.len() - 1
        });
        // The set is gone if the samples have been saved, and the process is about to end.
        let Some(set) = held.sets.get_mut(place) else { return };
        let size_before = set.last_frame.size();
        push_rows(&mut set.last_frame, self.plan, finished, row_at);
        held.bytes += set.last_frame.size() - size_before;
        held.samples +=
            finished.rows.len() - finished.failures.iter().filter(|failure| !failure.is_fully_tried).count();
        if set.last_frame.size() > FRAME_BYTES {
            set.full_frames.push(std::mem::take(&mut set.last_frame));
        }
    }

    fn empty_set(&self) -> Set {
        let source = match self.source {
            StoredSource::Generator(generator) => HeldSource::Generator(generator.clone().into()),
            StoredSource::Corpus(corpus) => HeldSource::Corpus(corpus.clone().into()),
        };
        Set { source, metrics: self.metrics.to_vec(), full_frames: Vec::new(), last_frame: Frame::default() }
    }
}
