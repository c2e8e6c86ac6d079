//! How far a run has come.
//!
//! Work is divided into named [`Stage`]s, which only count. A door looks at the counts when it likes, so its display
//! goes on while nothing finishes, and the work never waits for a terminal.

mod forecast;
mod stage;
mod wording;

use std::sync::{Arc, Mutex};
use std::time::Instant;

use pcgkit_stats::meter::Meter;

pub(crate) use self::forecast::{Forecaster, Outlook};
pub(crate) use self::stage::{Counts, Stage, Unit};
use crate::Result;
use crate::lock::lock;

/// So many that rounding each of millions of small shares loses nothing.
const STEPS_OF_A_SHARE: usize = usize::MAX >> 12;

/// What a door hears of at once.
pub(crate) trait Watcher: Send + Sync {
    /// Some work has been done. An error stops the run.
    fn advanced(&self, _progress: &Progress) -> Result<()> {
        Ok(())
    }

    /// Whether nobody waits for the result any more, so that even work that returns no errors may end.
    fn is_abandoned(&self) -> bool {
        false
    }

    /// Something that the user should know now, even one who has asked for quiet.
    fn urgent_note(&self, _text: &str) {}
}

/// Ends a run that nobody waits for, from work that returns no errors. It unwinds as a panic does, but says nothing.
pub(crate) fn abandon() -> ! {
    std::panic::resume_unwind(Box::new("the run was abandoned"))
}

/// The stages of one run. Clones share them. With the default one, nobody watches and nothing is counted.
#[derive(Clone, Default)]
pub(crate) struct Progress {
    watched: Option<Arc<Watched>>,
    /// When the work of the stages that it begins is stopped.
    deadline: Option<Instant>,
}

struct Watched {
    watcher: Box<dyn Watcher>,
    stages: Mutex<Vec<Counts>>,
}

impl Progress {
    pub fn new(watcher: impl Watcher + 'static) -> Self {
        let watched = Watched { watcher: Box::new(watcher), stages: Mutex::default() };
        Self { watched: Some(Arc::new(watched)), deadline: None }
    }

    /// The same, for work that must be done by then.
    pub fn until(&self, deadline: Option<Instant>) -> Self {
        struct Nobody;
        impl Watcher for Nobody {}
        let counted = if self.watched.is_some() { self.clone() } else { Self::new(Nobody) };
        Self { deadline, ..counted }
    }

    fn is_overdue(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Begins a stage of `total` things. `name` says what is being done, as in "estimating densities".
    pub fn stage(&self, name: &str, unit: Unit, total: usize) -> Stage {
        let stage = self.later_stage(name, unit);
        stage.expect(total);
        stage
    }

    /// Begins a stage whose work tells the share that is done, to [`Stage::reach`].
    pub fn stage_by_share(&self, name: &str) -> Stage {
        self.stage(name, Unit::Work, STEPS_OF_A_SHARE)
    }

    /// Does `work` as a stage, which tells its meter of each further share that is done. Only abandoning stops it.
    pub fn metered<T>(&self, name: &str, work: impl FnOnce(Meter) -> T) -> T {
        let stage = self.stage_by_share(name);
        work(Meter::new(&|share| stage.add_share(share)))
    }

    /// Begins a stage that cannot be counted, and so has no estimate.
    pub fn uncounted_stage(&self, name: &str) -> Stage {
        self.stage(name, Unit::Uncounted, 1)
    }

    /// A stage that begins with its first [`Stage::expect`]. Stages of one name are taken to go at one rate.
    pub fn later_stage(&self, name: &str, unit: Unit) -> Stage {
        let Some(watched) = &self.watched else { return Stage::default() };
        let mut stages = lock(&watched.stages);
        stages.push(Counts::new(name, unit));
        Stage::new(self.clone(), stages.len() - 1)
    }

    /// Says that a stage of this name will follow, whose size is not known yet. Drop it when that stage begins.
    pub fn stage_to_come(&self, name: &str) -> Stage {
        let stage = self.later_stage(name, Unit::Uncounted);
        stage.announce(1);
        stage
    }

    /// Ends the counting stages that have begun. One that left a budget unused would else be taken for work to come.
    pub fn end_begun_stages(&self) {
        let Some(watched) = &self.watched else { return };
        for stage in lock(&watched.stages).iter_mut() {
            if stage.resumed.is_some() && matches!(stage.unit, Unit::Things(_) | Unit::Work) {
                stage.is_over = true;
            }
        }
    }

    /// As [`Watcher::urgent_note`].
    pub fn urgent_note(&self, text: &str) {
        if let Some(watched) = &self.watched {
            watched.watcher.urgent_note(text);
        }
    }

    /// Every stage so far, as it stands now.
    pub fn stages(&self) -> Vec<Counts> {
        match &self.watched {
            Some(watched) => lock(&watched.stages).clone(),
            None => Vec::new(),
        }
    }
}

impl std::fmt::Debug for Progress {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Progress").finish_non_exhaustive()
    }
}
