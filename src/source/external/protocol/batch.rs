//! Seeing a batch of requests through, so that no sample is blamed for the state of a process.
//!
//! A process that has replied with an error is tested first, which costs no start: it must make another sample, and
//! fail on the request once more. Only what is then still in doubt goes to a fresh process.

use std::collections::HashMap;

use super::exchange::{Attempt, ReadReply};
use super::pool::{Pool, Request, dismiss};
use super::worker::Worker;
use crate::Result;
use crate::lock::lock;
use crate::source::external::fault::Fault;
use crate::source::external::retries::{FailedAttempt, ProcessAfterFailure};

impl<R: Request> Pool<R> {
    /// Sends the requests at once, and delivers what comes of each, in order.
    pub fn ask<A>(
        &self,
        requests: &[R],
        read: ReadReply<R, A>,
        deliver: &mut dyn FnMut(usize, Result<A, Fault>) -> Result<()>,
    ) -> Result<()> {
        self.conduct.retries.count_requests(requests.len());
        let outcomes = requests.iter().map(|_| None).collect();
        Batch { pool: self, requests, read, deliver, outcomes, delivered: 0, doubts: HashMap::new() }.run()
    }
}

struct Batch<'a, R, A> {
    pool: &'a Pool<R>,
    requests: &'a [R],
    read: ReadReply<'a, R, A>,
    deliver: &'a mut dyn FnMut(usize, Result<A, Fault>) -> Result<()>,
    /// Those that are final, and wait for an earlier one.
    outcomes: Vec<Option<Result<A, Fault>>>,
    delivered: usize,
    /// The requests that have failed and are being tried again, by their index.
    doubts: HashMap<usize, Doubt>,
}

struct Doubt {
    first: FailedAttempt,
    /// How many fresh processes have failed on it since.
    fresh_tries: usize,
}

/// An attempt that failed.
struct Failed {
    index: usize,
    fault: Fault,
    age: usize,
    is_fatal: bool,
}

impl<R: Request, A> Batch<'_, R, A> {
    fn run(mut self) -> Result<()> {
        let mut needs_fresh_process = false;
        loop {
            self.skip_hanging_points()?;
            let open: Vec<usize> = (0..self.requests.len()).filter(|&index| self.is_open(index)).collect();
            if open.is_empty() {
                return Ok(());
            }
            let mut worker = if needs_fresh_process { self.pool.start_another()? } else { self.pool.take()? };
            let failures = self.attempt(&mut worker, &open)?;
            needs_fresh_process = !failures.is_empty() && self.judge(&mut worker, failures)?;
            if worker.takes_requests && !needs_fresh_process {
                self.pool.put_back(worker);
                continue;
            }
            let is_control_in_doubt = worker.takes_requests && worker.age_at_last_success.is_none();
            dismiss(vec![worker]);
            if is_control_in_doubt {
                self.verify_control()?;
            }
        }
    }

    /// Forgets the control if even a fresh process fails on it, as when a disk has filled up. Otherwise every process
    /// would seem worn out, and every sample would cost a start.
    fn verify_control(&self) -> Result<()> {
        let Some(control) = lock(&self.pool.control).clone() else { return Ok(()) };
        let mut worker = self.pool.start_another()?;
        self.pool.exchange(&mut worker, &[&control], self.read, |_, _| Ok(()))?;
        if worker.age_at_last_success.is_none() {
            *lock(&self.pool.control) = None;
        }
        dismiss(vec![worker]);
        Ok(())
    }

    fn is_open(&self, index: usize) -> bool {
        index >= self.delivered && self.outcomes[index].is_none()
    }

    fn skip_hanging_points(&mut self) -> Result<()> {
        let hangs = &self.pool.conduct.hangs;
        if hangs.has_given_up_on_any() {
            for index in 0..self.requests.len() {
                if self.is_open(index)
                    && let Some(fault) = self.requests[index].sample().and_then(|sample| hangs.untried(sample))
                {
                    self.settle(index, Err(fault))?;
                }
            }
        }
        Ok(())
    }

    /// Sends these requests, settles those that work, and returns the failures.
    fn attempt(&mut self, worker: &mut Worker, indices: &[usize]) -> Result<Vec<Failed>> {
        let requests: Vec<&R> = indices.iter().map(|&index| &self.requests[index]).collect();
        let process = worker.number;
        let mut failures = Vec::new();
        self.pool.exchange(worker, &requests, self.read, |place, Attempt { outcome, age, is_fatal }| {
            let index = indices[place];
            match outcome {
                Ok(answer) => {
                    if let Some(doubt) = self.doubts.get(&index) {
                        let seed = requests[place].sample().map(|sample| sample.seed);
                        self.pool.conduct.retries.recover(&doubt.first, seed, process);
                    }
                    self.settle(index, Ok(answer))
                }
                Err(fault) => {
                    failures.push(Failed { index, fault, age, is_fatal });
                    Ok(())
                }
            }
        })?;
        Ok(failures)
    }

    /// Settles the failures that are their samples' own. Returns whether the others need a fresh process.
    fn judge(&mut self, worker: &mut Worker, failures: Vec<Failed>) -> Result<bool> {
        let retries = &self.pool.conduct.retries;
        let has_control = self.send_control(worker, &failures)?;
        let mut suspects = Vec::new();
        let mut repeats = Vec::new();
        let mut needs_fresh_process = false;
        for Failed { index, fault, age, is_fatal } in failures {
            let process_after = if is_fatal {
                ProcessAfterFailure::Ended
            } else if worker.has_succeeded_since(age) || !has_control {
                ProcessAfterFailure::Sound
            } else {
                ProcessAfterFailure::Unsound
            };
            let failed_attempt =
                FailedAttempt { failure: fault.failure.clone(), process: worker.number, age, process_after };
            if fault.is_misunderstanding {
                self.settle(index, Err(fault))?;
            } else if age == 0
                && let Some(doubt) = self.doubts.get_mut(&index)
            {
                doubt.fresh_tries += 1;
                if retries.confirm(&fault.failure, doubt.fresh_tries) {
                    self.settle(index, Err(fault))?;
                } else {
                    needs_fresh_process = true;
                }
            } else {
                if process_after == ProcessAfterFailure::Sound
                    && worker.takes_requests
                    && retries.should_repeat(&fault.failure)
                {
                    repeats.push(index);
                }
                self.doubts.entry(index).or_insert_with(|| Doubt { first: failed_attempt.clone(), fresh_tries: 0 });
                suspects.push((index, fault, failed_attempt));
            }
        }
        if !repeats.is_empty() {
            self.attempt(worker, &repeats)?;
        }
        for (index, fault, failed_attempt) in suspects {
            if !self.is_open(index) {
                continue;
            }
            if retries.should_restart(&failed_attempt) {
                needs_fresh_process = true;
            } else {
                self.settle(index, Err(fault))?;
            }
        }
        Ok(needs_fresh_process)
    }

    /// Sends a request that has worked before, unless the process has shown since these failures that it is sound.
    /// Returns whether any request has worked before.
    fn send_control(&self, worker: &mut Worker, failures: &[Failed]) -> Result<bool> {
        let Some(control) = lock(&self.pool.control).clone() else { return Ok(false) };
        if worker.takes_requests && failures.iter().any(|failed| !worker.has_succeeded_since(failed.age)) {
            self.pool.exchange(worker, &[&control], self.read, |_, _| Ok(()))?;
        }
        Ok(true)
    }

    /// Makes an outcome final, and delivers all that no longer wait for an earlier one.
    fn settle(&mut self, index: usize, outcome: Result<A, Fault>) -> Result<()> {
        self.outcomes[index] = Some(outcome);
        while let Some(outcome) = self.outcomes.get_mut(self.delivered).and_then(Option::take) {
            (self.deliver)(self.delivered, outcome)?;
            self.delivered += 1;
        }
        Ok(())
    }
}
