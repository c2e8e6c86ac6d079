//! The passes over one level, each as a stage of the run's progress.

use pcgkit_metrics::syntax::{JobWatcher, Workers};

use crate::progress::{Progress, Stage, Unit};

/// Is told how many nodes a graph has, before the graph is searched.
pub(crate) type SizeListener<'a> = &'a (dyn Fn(usize) + Sync);

pub(super) struct Passes<'a> {
    /// How many may work on the level.
    pub threads: usize,
    pub progress: Progress,
    pub tell_size: SizeListener<'a>,
}

impl Passes<'_> {
    pub fn run<T>(&self, name: &str, pass: impl FnOnce(Workers) -> T) -> T {
        // A pass also has parts that are not shared out as jobs.
        let _whole = self.progress.uncounted_stage(name);
        let jobs = self.progress.later_stage(name, Unit::Work);
        pass(Workers::new(self.threads).watched_by(&jobs))
    }
}

impl JobWatcher for Stage {
    fn expect(&self, jobs: usize) {
        Stage::expect(self, jobs);
    }

    fn advance(&self) {
        // A pass cannot be stopped. The error comes again when the level is counted.
        _ = Stage::advance(self, 1);
        self.end_if_abandoned();
    }
}
