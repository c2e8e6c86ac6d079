//! Shares out the jobs of one level among threads.
//!
//! A metric runs on one thread, because the sampler already has a level on each. The `syntax` command
//! may have a single large level. Each worker owns scratch space that can be large, so their number
//! is explicit.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Hears how far the passes over a level have come.
pub trait JobWatcher: Sync {
    /// A pass of this many jobs begins.
    fn expect(&self, jobs: usize);

    /// One more job is done.
    fn advance(&self);
}

/// The threads that may work on a level, and who is told of their jobs.
#[derive(Clone, Copy)]
pub struct Workers<'a> {
    count: usize,
    watcher: Option<&'a dyn JobWatcher>,
}

impl<'a> Workers<'a> {
    /// This many, whom nobody watches.
    pub fn new(count: usize) -> Self {
        Self { count, watcher: None }
    }

    /// The same, watched.
    #[must_use]
    pub fn watched_by(self, watcher: &'a dyn JobWatcher) -> Self {
        Self { watcher: Some(watcher), ..self }
    }

    pub(super) fn at_most(self, count: usize) -> Self {
        Self { count: self.count.min(count), ..self }
    }
}

/// Runs `work` on each of `0..jobs`, and returns the state of each worker, of which there is one or more.
pub fn fold<S: Send>(
    workers: Workers,
    jobs: usize,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) + Sync,
) -> Vec<S> {
    if let Some(watcher) = workers.watcher {
        watcher.expect(jobs);
    }
    let next = AtomicUsize::new(0);
    let run = || {
        let mut state = start();
        while let job = next.fetch_add(1, Ordering::Relaxed)
            && job < jobs
        {
            work(&mut state, job);
            if let Some(watcher) = workers.watcher {
                watcher.advance();
            }
        }
        state
    };
    std::thread::scope(|scope| {
        let others: Vec<_> = (1..workers.count.min(jobs)).map(|_| scope.spawn(run)).collect();
        let mut states = vec![run()];
        for other in others {
            states.push(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        states
    })
}

/// The result of `work` for each of `0..jobs`, in order.
pub fn map<S: Send, T: Send>(
    workers: Workers,
    jobs: usize,
    scratch: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) -> T + Sync,
) -> Vec<T> {
    let start = || (scratch(), Vec::new());
    let states = fold(workers, jobs, start, |(scratch, done), job| done.push((job, work(scratch, job))));
    let mut done: Vec<(usize, T)> = states.into_iter().flat_map(|(_, done)| done).collect();
    done.sort_by_key(|&(job, _)| job);
    done.into_iter().map(|(_, result)| result).collect()
}
