//! The processes of one worker: as many as there are threads that ask at once.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::Greeting;
use super::worker::{FLUSH_HINT, Worker};
use crate::lock::lock;
use crate::source::external::conduct::Conduct;
use crate::source::external::process::Program;
use crate::source::external::sample::Sample;
use crate::{Result, bail};

/// How long workers get to quit once their input has ended.
const QUIT_TIME: Duration = Duration::from_secs(1);

/// What a worker can be asked.
pub trait Request: Clone {
    /// Appends its keys, which follow its id.
    fn write(&self, greeting: &Greeting, line: &mut Vec<u8>) -> std::io::Result<()>;

    /// What it asks a generator to make. A metric is asked for no sample.
    fn sample(&self) -> Option<Sample<'_>>;
}

pub struct Pool<R> {
    pub program: Program,
    pub greeting: Greeting,
    pub conduct: Conduct,
    /// A recent request that worked. A process that fails on it too is worn out.
    pub(super) control: Mutex<Option<R>>,
    idle: Mutex<Vec<Worker>>,
}

impl<R> Pool<R> {
    /// Starts the first process.
    pub fn start(program: Program) -> Result<Self> {
        let (worker, greeting) = Worker::start(&program, false)?;
        let conduct = Conduct::new(&program, &greeting.params);
        Ok(Self { program, greeting, conduct, control: Mutex::default(), idle: Mutex::new(vec![worker]) })
    }

    /// A process that is at rest, or else a new one.
    pub(super) fn take(&self) -> Result<Worker> {
        let idle = lock(&self.idle).pop();
        idle.map_or_else(|| self.start_another(), Ok)
    }

    pub(super) fn start_another(&self) -> Result<Worker> {
        // One bad start must not cost a long run its results.
        let started = Worker::start(&self.program, true).or_else(|_| Worker::start(&self.program, true));
        let (worker, greeting) = started.map_err(|error| {
            error.context("cannot start it once more (each thread needs its own; --threads 1 runs one at a time)")
        })?;
        if greeting != self.greeting {
            bail!("its greeting has changed since the run began, so its samples would not be comparable");
        }
        Ok(worker)
    }

    pub(super) fn put_back(&self, worker: Worker) {
        lock(&self.idle).push(worker);
    }

    pub fn dismiss_idle(&self) {
        let idle = std::mem::take(&mut *lock(&self.idle));
        dismiss(idle);
    }

    /// The end of the stderr of a process that is at rest.
    pub fn stderr(&self) -> String {
        lock(&self.idle).last().map(|worker| worker.child.stderr()).unwrap_or_default()
    }

    /// What to add to a time-out that stops the run. A worker that has ever answered does flush.
    pub fn timeout_advice(&self) -> String {
        if self.conduct.hangs.has_answers() { String::new() } else { format!("; {FLUSH_HINT}") }
    }
}

impl<R> Drop for Pool<R> {
    fn drop(&mut self) {
        self.dismiss_idle();
    }
}

/// Ends the input of these processes, and kills those that do not quit in time.
pub(super) fn dismiss(mut workers: Vec<Worker>) {
    let deadline = Instant::now() + QUIT_TIME;
    for worker in &mut workers {
        worker.child.close_input();
    }
    for mut worker in workers {
        worker.child.wait(deadline);
    }
}
