//! Samples of one version, kept as a generator that knows only their seeds, since an edit leaves no old code to ask.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use super::session::lock;
use crate::source::{Failure, Outcome, Producer, Requests, TagSource};
use crate::{GeneratorSource, Result, Sampler, Status};

/// Where, in the page's folder, the samples of "before" are saved for `diff`.
pub(super) const BEFORE_FOLDER: &str = "before";

pub(super) struct Snapshot {
    /// Tells it from every other.
    pub number: u32,
    pub version: u32,
    pub generator: GeneratorSource,
    pub seeds: Vec<u32>,
    pub failed: usize,
}

/// The number of the snapshot that is in the folder.
static SAVED: Mutex<u32> = Mutex::new(0);

impl Snapshot {
    /// The first `shown` come with a program's own pictures.
    pub fn take(sampler: &Sampler, version: u32, count: usize, shown: usize) -> Result<Self> {
        static TAKEN: AtomicU32 = AtomicU32::new(0);
        let (samples, products) =
            sampler.run_showing(sampler.plan_as_set(0..count), shown, |_, product| Some(product.clone()))?;
        let mut outcomes = HashMap::new();
        let mut seeds = Vec::new();
        for (row, product) in products.into_iter().enumerate() {
            let failure = || Failure::new(samples.status(row), samples.message(row).unwrap_or_default());
            seeds.extend(samples.seed(row));
            outcomes.extend(samples.seed(row).map(|seed| (seed, product.ok_or_else(failure))));
        }
        let failed = outcomes.values().filter(|outcome| outcome.is_err()).count();

        // Nothing of it may start the program again, which would be the new code.
        let mut generator = sampler.source().clone();
        let tags = generator.metrics.tags.get();
        generator.producer = Arc::new(Kept(outcomes));
        generator.metrics.tags = TagSource::live(move || tags.clone());
        generator.metrics.search = None;
        generator.metrics.external = Default::default();
        Ok(Self { number: TAKEN.fetch_add(1, Ordering::Relaxed) + 1, version, generator, seeds, failed })
    }

    /// Lets `save` write it into its folder, unless it or a later one is there already. An outdated request may come last.
    pub fn save_once(&self, out: &Path, save: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
        let folder = out.join(BEFORE_FOLDER);
        let mut saved = lock(&SAVED);
        if *saved < self.number {
            save(&folder)?;
            *saved = self.number;
        }
        Ok(folder)
    }
}

struct Kept(HashMap<u32, Outcome>);

impl Producer for Kept {
    fn produce(&self, requests: &Requests, deliver: &mut dyn FnMut(Outcome)) -> Result<()> {
        for seed in &requests.seeds {
            deliver(self.0.get(seed).cloned().unwrap_or_else(|| Err(Failure::new(Status::Error, "it was not kept"))));
        }
        Ok(())
    }

    fn identity(&self) -> String {
        String::new()
    }
}
