//! Shares out the jobs of one level among threads.
//!
//! A metric runs on one thread, because the sampler already has a level on each. The `syntax` command
//! may have a single large level. Each worker owns scratch space that can be large, so their number
//! is explicit.

use std::sync::atomic::{AtomicUsize, Ordering};

/// Runs `work` on each of `0..jobs`, and returns the state of each worker, of which there is one or more.
pub fn fold<S: Send>(
    workers: usize,
    jobs: usize,
    start: impl Fn() -> S + Sync,
    work: impl Fn(&mut S, usize) + Sync,
) -> Vec<S> {
    let next = AtomicUsize::new(0);
    let run = || {
        let mut state = start();
        while let job = next.fetch_add(1, Ordering::Relaxed)
            && job < jobs
        {
            work(&mut state, job);
        }
        state
    };
    std::thread::scope(|scope| {
        let others: Vec<_> = (1..workers.min(jobs)).map(|_| scope.spawn(run)).collect();
        let mut states = vec![run()];
        for other in others {
            states.push(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        states
    })
}

/// The result of `work` for each of `0..jobs`, in order.
pub fn map<S: Send, T: Send>(
    workers: usize,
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
