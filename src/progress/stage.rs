//! One part of a run's work, and its counts.

use std::sync::Arc;
use std::time::Instant;

use super::Progress;
use crate::lock::lock;
use crate::{Result, Status};

/// What a stage counts.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Unit {
    /// Things that take about equally long, named in the plural.
    Things(&'static str),
    /// Work in a unit that means nothing to a user, and is shown as a percentage.
    Work,
    /// Parts that have stages of their own, such as a study's analyses. They may differ greatly in length.
    Parts,
    Uncounted,
}

impl Unit {
    pub const SAMPLES: Self = Self::Things("samples");
}

/// How far one stage has come.
#[derive(Debug, Clone)]
pub(crate) struct Counts {
    pub name: String,
    pub unit: Unit,
    pub done: usize,
    /// Those of `done` that took no time, such as samples found in a store.
    pub skipped: usize,
    /// Those that ended in an error or a crash.
    pub failed: usize,
    pub timed_out: usize,
    /// Whether the stage may well end before its total.
    pub may_end_early: bool,
    /// When work on it was last taken up. `None` while it is still to come.
    pub resumed: Option<Instant>,
    /// How many have been taken in hand.
    expected: usize,
    /// How many there will be in all, if that is more.
    announced: usize,
    pub(super) is_over: bool,
}

impl Counts {
    pub(super) fn new(name: &str, unit: Unit) -> Self {
        Self {
            name: name.into(),
            unit,
            done: 0,
            skipped: 0,
            failed: 0,
            timed_out: 0,
            may_end_early: false,
            resumed: None,
            expected: 0,
            announced: 0,
            is_over: false,
        }
    }

    pub fn total(&self) -> usize {
        if self.is_over { self.done } else { self.expected.max(self.announced).max(self.done) }
    }

    pub fn left(&self) -> usize {
        self.total() - self.done
    }

    /// The unfinished stage that was taken up last.
    pub fn current(stages: &[Self]) -> Option<&Self> {
        stages.iter().filter(|stage| stage.resumed.is_some() && stage.left() > 0).max_by_key(|stage| stage.resumed)
    }
}

/// Counts one part of the work. Clones share the counts, and the stage is over when the last is dropped.
#[derive(Clone, Default)]
pub(crate) struct Stage(Option<Arc<Handle>>);

struct Handle {
    progress: Progress,
    index: usize,
}

impl Stage {
    pub(super) fn new(progress: Progress, index: usize) -> Self {
        Self(Some(Arc::new(Handle { progress, index })))
    }

    /// Says how many are still to be taken in hand, in place of any earlier announcement.
    pub fn announce(&self, remaining: usize) {
        self.change(|counts| {
            counts.announced = counts.expected.saturating_add(remaining);
            counts.may_end_early = false;
        });
    }

    /// As [`Stage::announce`], for a budget that may well not be used up.
    pub fn announce_at_most(&self, remaining: usize) {
        self.announce(remaining);
        self.change(|counts| counts.may_end_early = true);
    }

    /// This many of those announced will not be done after all.
    pub fn withdraw(&self, count: usize) {
        self.change(|counts| counts.announced = counts.announced.saturating_sub(count));
    }

    /// Work on this many begins now. They add to the total only so far as they were not announced.
    pub fn expect(&self, count: usize) {
        self.change(|counts| {
            counts.expected = counts.expected.saturating_add(count);
            counts.resumed = Some(Instant::now());
        });
    }

    /// This many more are done. An error stops the run.
    pub fn advance(&self, count: usize) -> Result<()> {
        self.change(|counts| counts.done += count);
        self.tell_watcher()
    }

    /// As [`Stage::expect`] and then [`Stage::advance`], for things that say nothing of the rate.
    pub fn skip(&self, count: usize) -> Result<()> {
        self.change(|counts| {
            counts.expected += count;
            counts.done += count;
            counts.skipped += count;
        });
        self.tell_watcher()
    }

    /// Counts a sample that did not end well. It is still to be counted as done.
    pub fn count_failure(&self, status: Status) {
        self.change(|counts| match status {
            Status::Timeout => counts.timed_out += 1,
            _ => counts.failed += 1,
        });
    }

    /// This share of the total is done, from 0 to 1. An error stops the run.
    pub fn reach(&self, share: f64) -> Result<()> {
        self.change(|counts| counts.done = counts.done.max((share * counts.total() as f64) as usize));
        self.tell_watcher()
    }

    /// This further share of the total is done.
    pub fn add_share(&self, share: f64) {
        self.change(|counts| counts.done += (share * counts.total() as f64) as usize);
        self.end_if_abandoned();
    }

    /// For work that returns no errors.
    pub fn end_if_abandoned(&self) {
        let Some(Handle { progress, .. }) = self.0.as_deref() else { return };
        if progress.is_overdue() || progress.watched.as_ref().is_some_and(|watched| watched.watcher.is_abandoned()) {
            super::abandon();
        }
    }

    fn change(&self, change: impl FnOnce(&mut Counts)) {
        if let Some(handle) = &self.0 {
            handle.change(change);
        }
    }

    fn tell_watcher(&self) -> Result<()> {
        if let Some(handle) = &self.0
            && let Some(watched) = &handle.progress.watched
        {
            watched.watcher.advanced(&handle.progress)?;
            if handle.progress.is_overdue() {
                return Err("the time is up".into());
            }
        }
        Ok(())
    }
}

impl Handle {
    fn change(&self, change: impl FnOnce(&mut Counts)) {
        if let Some(watched) = &self.progress.watched {
            change(&mut lock(&watched.stages)[self.index]);
        }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        self.change(|counts| counts.is_over = true);
    }
}
