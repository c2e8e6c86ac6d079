//! Sending one process some requests at once, and reading what comes of them.

use std::io::Write;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::Reply;
use super::pool::{Pool, Request};
use super::worker::{WaitOutcome, Worker};
use crate::lock::lock;
use crate::source::external::fault::Fault;
use crate::source::external::hangs::Answers;
use crate::{Result, Status};

/// No two requests share an id, whatever their process, so a worker may name files by it.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

/// Makes an answer or a fault of the reply to a request. An error stops the run.
pub type ReadReply<'a, R, A> = &'a dyn Fn(&R, Reply, Wait) -> Result<Result<A, Fault>>;

/// How long a reply took. It is the request's own time only if no other was sent with it.
#[derive(Clone, Copy)]
pub struct Wait {
    pub time: Duration,
    /// A process's first reply may have waited for the rest of its start.
    pub is_first: bool,
}

/// What came of sending a request once.
pub struct Attempt<A> {
    pub outcome: Result<A, Fault>,
    /// The number of requests that the process had answered before.
    pub age: usize,
    /// Whether the process is dead of it.
    pub is_fatal: bool,
}

impl<R: Request> Pool<R> {
    /// Gives `take` each attempt with the place of its request. If the process dies, the oldest open request is blamed,
    /// and the others get no attempt.
    pub(super) fn exchange<A>(
        &self,
        worker: &mut Worker,
        requests: &[&R],
        read: ReadReply<R, A>,
        mut take: impl FnMut(usize, Attempt<A>) -> Result<()>,
    ) -> Result<()> {
        let hangs = &self.conduct.hangs;
        let mut started = Instant::now();
        let first_id = self.send(worker, requests)?;
        let limit = hangs.limit();
        let mut has_ever_answered = hangs.has_answers();
        let mut is_open = vec![true; requests.len()];
        let mut oldest = 0;
        let mut answers = Answers::default();
        let mut last_success = None;
        while oldest < requests.len() {
            let age = worker.age;
            let is_awaited = |id: u64| id.checked_sub(first_id).and_then(|at| is_open.get(at as usize)) == Some(&true);
            match worker.wait_for_reply(started, limit, has_ever_answered, is_awaited) {
                WaitOutcome::Reply(id, reply) => {
                    let place = (id - first_id) as usize;
                    let wait = Wait { time: started.elapsed(), is_first: age == 0 };
                    answers.add(requests[place].sample(), wait.time);
                    has_ever_answered = true;
                    is_open[place] = false;
                    while is_open.get(oldest) == Some(&false) {
                        oldest += 1;
                    }
                    let outcome = read(requests[place], reply, wait)?;
                    if outcome.is_ok() {
                        worker.age_at_last_success = Some(age);
                        last_success = Some(place);
                    }
                    take(place, Attempt { outcome, age, is_fatal: false })?;
                    started = Instant::now();
                }
                WaitOutcome::Retired => break,
                WaitOutcome::Fault(mut fault) => {
                    let sample = requests[oldest].sample();
                    hangs.add_answers(std::mem::take(&mut answers));
                    if fault.failure.status == Status::Timeout {
                        hangs.add_timeout(sample, limit, &mut fault);
                    } else {
                        hangs.add_other_fault(sample);
                    }
                    take(oldest, Attempt { outcome: Err(fault), age, is_fatal: true })?;
                    break;
                }
            }
        }
        hangs.add_answers(answers);
        if let Some(place) = last_success {
            *lock(&self.control) = Some(requests[place].clone());
        }
        Ok(())
    }

    /// Returns the id of the first. The others follow it.
    fn send(&self, worker: &Worker, requests: &[&R]) -> Result<u64> {
        let first_id = NEXT_ID.fetch_add(requests.len() as u64, Ordering::Relaxed);
        let mut lines = Vec::new();
        for (id, request) in (first_id..).zip(requests) {
            write!(lines, "{{\"id\":{id},")?;
            request.write(&self.greeting, &mut lines)?;
            lines.extend_from_slice(b"}\n");
        }
        worker.child.send(lines);
        Ok(first_id)
    }
}
