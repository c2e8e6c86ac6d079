//! The processes of one worker: as many as there are threads that ask at once.

use std::io::Write;
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::worker::{WaitOutcome, Worker};
use super::{Greeting, Reply};
use crate::lock::lock;
use crate::source::external::fault::Fault;
use crate::source::external::process::Program;
use crate::{Result, bail};

/// How long workers get to quit once their input has ended.
const QUIT_TIME: Duration = Duration::from_secs(1);

/// No two requests share an id, whatever their process, so a worker may name files by it.
static NEXT_ID: AtomicU64 = AtomicU64::new(1);

pub struct Pool {
    pub program: Program,
    pub greeting: Greeting,
    idle: Mutex<Vec<Worker>>,
}

impl Pool {
    /// Starts the first process.
    pub fn start(program: Program) -> Result<Self> {
        let (worker, greeting) = Worker::start(&program)?;
        Ok(Self { program, greeting, idle: Mutex::new(vec![worker]) })
    }

    /// Sends `count` requests at once, and delivers what comes of each, in order. `write` appends a request's
    /// keys after its id. A fault is blamed on the oldest open request, and the others go to a new process.
    pub fn ask(
        &self,
        count: usize,
        write: impl Fn(usize, &mut Vec<u8>) -> std::io::Result<()>,
        mut deliver: impl FnMut(usize, Result<Reply, Fault>) -> Result<()>,
    ) -> Result<()> {
        let first_id = NEXT_ID.fetch_add(count as u64, Ordering::Relaxed);
        let mut answers: Vec<Option<Result<Reply, Fault>>> = vec![None; count];
        let mut busy = None;
        for oldest in 0..count {
            let answer = loop {
                if let Some(answer) = answers[oldest].take() {
                    break answer;
                }
                let worker = match &mut busy {
                    Some(worker) => worker,
                    None => {
                        let mut lines = Vec::new();
                        for index in (oldest..count).filter(|&index| answers[index].is_none()) {
                            write!(lines, "{{\"id\":{},", first_id + index as u64)?;
                            write(index, &mut lines)?;
                            lines.extend_from_slice(b"}\n");
                        }
                        let worker = busy.insert(self.take()?);
                        worker.child.send(lines);
                        worker
                    }
                };
                let open = first_id + oldest as u64..first_id + count as u64;
                match worker.wait_for_reply(|id| open.contains(&id) && answers[(id - first_id) as usize].is_none()) {
                    WaitOutcome::Reply(id, reply) => answers[(id - first_id) as usize] = Some(Ok(reply)),
                    WaitOutcome::Retired => busy = None,
                    WaitOutcome::Fault(fault) => {
                        busy = None;
                        answers[oldest] = Some(Err(fault));
                    }
                }
            };
            deliver(oldest, answer)?;
        }
        if let Some(worker) = busy {
            lock(&self.idle).push(worker);
        }
        Ok(())
    }

    fn take(&self) -> Result<Worker> {
        if let Some(worker) = lock(&self.idle).pop() {
            return Ok(worker);
        }
        // One bad start must not cost a long run its results.
        let started = Worker::start(&self.program).or_else(|_| Worker::start(&self.program));
        let (worker, greeting) = started.map_err(|error| {
            error.context("cannot start it once more (each thread needs its own; --threads 1 runs one at a time)")
        })?;
        if greeting != self.greeting {
            bail!("its greeting has changed since the run began, so its samples would not be comparable");
        }
        Ok(worker)
    }

    /// The end of the stderr of a process that is at rest.
    pub fn stderr(&self) -> String {
        lock(&self.idle).last().map(|worker| worker.child.stderr()).unwrap_or_default()
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        let mut idle = lock(&self.idle);
        let deadline = Instant::now() + QUIT_TIME;
        for worker in idle.iter_mut() {
            worker.child.close_input();
        }
        for mut worker in idle.drain(..) {
            worker.child.wait(deadline);
        }
    }
}
