//! One run and its report, as the host's thread sees them: it starts a job, and then handles events until that is done.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::jobs::{Finished, Job};
use crate::io::lent::Buffer;
use crate::lock::lock;
use crate::progress::{Forecaster, Progress, Watcher};
use crate::runner::Observer;
use crate::source::external::Caller;
use crate::{Error, Result, bail};

const STOPPED: &str = "the run was stopped";

/// What a job gives.
#[derive(Debug, Default)]
pub struct Output {
    /// What it says.
    pub json: String,
    /// The bytes that the JSON refers to by their places.
    pub buffers: Vec<Vec<u8>>,
}

/// What the host has to handle next.
#[derive(Debug)]
pub enum Event {
    /// A request in JSON, for [`Session::answer`].
    Call(String),
    /// Something to tell the user, and whether even one who has asked for quiet.
    Note(String, bool),
    /// The job has ended.
    Done(Result<Output>),
}

/// A run, and later its report.
pub struct Session {
    line: Line,
    letters: Mutex<Receiver<Letter>>,
    /// Where the answer to the latest call goes.
    waiting: Mutex<Option<Sender<String>>>,
    progress: Progress,
    forecaster: Mutex<Forecaster>,
    started: Instant,
    finished: Arc<OnceLock<Finished>>,
}

/// An event, and where its answer goes if it needs one.
struct Letter {
    event: Event,
    answer: Option<Sender<String>>,
}

/// The run's way to the host.
#[derive(Clone)]
struct Line {
    letters: Sender<Letter>,
    is_stopped: Arc<AtomicBool>,
}

impl Default for Session {
    fn default() -> Self {
        let (sender, letters) = mpsc::channel();
        let line = Line { letters: sender, is_stopped: Arc::default() };
        Self {
            progress: Progress::new(line.clone()),
            line,
            letters: Mutex::new(letters),
            waiting: Mutex::default(),
            forecaster: Mutex::default(),
            started: Instant::now(),
            finished: Arc::default(),
        }
    }
}

impl Session {
    /// Starts the job that this JSON describes. Any job may call the host, since figures and files are made late.
    pub fn start(&self, job: &str, buffers: Vec<Buffer>) -> Result<()> {
        let job: Job = serde_json::from_str(job).map_err(Error::new)?;
        self.line.is_stopped.store(false, Ordering::Relaxed);
        let line = self.line.clone();
        let for_calls = self.line.clone();
        let caller: Caller = Arc::new(move |request| for_calls.call(&request));
        let observer = Arc::new(Listener { line: self.line.clone(), progress: self.progress.clone() });
        let finished = self.finished.clone();
        let work = move || {
            let output = job.run(buffers, &caller, observer, &finished);
            if !line.is_abandoned() {
                line.post(Event::Done(output), None);
            }
        };
        std::thread::Builder::new().spawn(work)?;
        Ok(())
    }

    /// The next event, if one comes in time.
    pub fn next(&self, patience: Duration) -> Option<Event> {
        let Letter { event, answer } = lock(&self.letters).recv_timeout(patience).ok()?;
        *lock(&self.waiting) = answer;
        Some(event)
    }

    /// Answers the latest call, in JSON.
    pub fn answer(&self, json: String) {
        if let Some(waiting) = lock(&self.waiting).take() {
            _ = waiting.send(json);
        }
    }

    /// A line that says how far the job has come.
    pub fn outlook(&self) -> Option<String> {
        let outlook = lock(&self.forecaster).look(&self.progress.stages(), self.started.elapsed())?;
        Some(outlook.to_string())
    }

    /// Gives up the job at once. Its threads end as soon as they notice.
    pub fn stop(&self) {
        self.line.is_stopped.store(true, Ordering::Relaxed);
        lock(&self.waiting).take();
        lock(&self.letters).try_iter().for_each(drop);
    }
}

impl std::fmt::Debug for Session {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Session").finish_non_exhaustive()
    }
}

impl Line {
    fn post(&self, event: Event, answer: Option<Sender<String>>) {
        // If the host has dropped the session, nobody is left to tell.
        _ = self.letters.send(Letter { event, answer });
    }

    fn call(&self, request: &Json) -> Result<Json> {
        if self.is_abandoned() {
            bail!("{STOPPED}");
        }
        let (sender, answer) = mpsc::channel();
        self.post(Event::Call(request.to_string()), Some(sender));
        let answer = answer.recv().map_err(|_| STOPPED)?;
        serde_json::from_str(&answer).map_err(Error::new)
    }
}

impl Watcher for Line {
    fn advanced(&self, _: &Progress) -> Result<()> {
        if self.is_abandoned() { Err(STOPPED.into()) } else { Ok(()) }
    }

    fn is_abandoned(&self) -> bool {
        self.is_stopped.load(Ordering::Relaxed)
    }

    fn urgent_note(&self, text: &str) {
        self.post(Event::Note(text.into(), true), None);
    }
}

struct Listener {
    line: Line,
    progress: Progress,
}

impl Observer for Listener {
    fn note(&self, text: &str) {
        self.line.post(Event::Note(text.into(), false), None);
    }

    fn urgent_note(&self, text: &str) {
        self.line.urgent_note(text);
    }

    fn progress(&self) -> Progress {
        self.progress.clone()
    }
}
