//! One process that speaks the protocol.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use super::Greeting;
use super::line::{self, Line, LineEnd};
use super::reply::{Reply, no_answer_in};
use crate::source::Failure;
use crate::source::external::fault::Fault;
use crate::source::external::process::{Child, Group, Program, Stop};
use crate::{Error, Result, Status};

/// A runtime may need this long to start, however short its samples are.
const LEAST_START_TIME: Duration = Duration::from_secs(5);
/// From the end of a worker's output to its exit.
const EXIT_TIME: Duration = Duration::from_secs(2);
/// The silence after a doubtful line that suggests it was meant as the reply.
const DOUBT_TIME: Duration = Duration::from_millis(700);
pub const FLUSH_HINT: &str = "flush stdout after each line, or raise --timeout if it is only slow";
const QUOTED_BYTES: usize = 200;

static NEXT_NUMBER: AtomicU64 = AtomicU64::new(0);

pub struct Worker {
    pub child: Child,
    /// No other process has it.
    pub number: u64,
    /// The number of its replies.
    pub age: usize,
    pub age_at_last_success: Option<usize>,
    /// False once it is dead, or its input is closed.
    pub takes_requests: bool,
    /// The id of its latest reply.
    answered: Option<u64>,
    /// The start of the last line that it wrote since then.
    last_line: String,
}

/// What came of waiting for a reply. After any but the first, the process is dead.
pub enum WaitOutcome {
    Reply(u64, Reply),
    /// It exited of its own accord between two samples, as one does that guards against leaks.
    Retired,
    Fault(Fault),
}

impl Worker {
    /// `has_greeted` tells whether another process of the worker has.
    pub fn start(program: &Program, has_greeted: bool) -> Result<(Self, Greeting)> {
        let child = Child::start(program, Group::new()?, true)?;
        let mut worker = Self {
            child,
            number: NEXT_NUMBER.fetch_add(1, Ordering::Relaxed),
            age: 0,
            age_at_last_success: None,
            takes_requests: true,
            answered: None,
            last_line: String::new(),
        };
        let allowed = program.timeout.max(LEAST_START_TIME);
        let deadline = Instant::now() + allowed;
        let cause = loop {
            let line = match worker.child.line(deadline) {
                Ok(line) => text_of(line),
                Err(Stop::Late) if has_greeted => break format!("it sent no greeting within {allowed:?}"),
                Err(Stop::Late) => break format!("it sent no greeting within {allowed:?}; {FLUSH_HINT}"),
                Err(Stop::TooLong) => break Fault::too_long().failure.message,
                Err(Stop::Closed) => {
                    let status = worker.child.wait(Instant::now() + EXIT_TIME);
                    let Failure { message, exception, .. } = Fault::ended(status, &mut worker.child).failure;
                    if exception.is_some() {
                        break format!("it crashed before its greeting: {message}");
                    }
                    break format!(
                        "{message} before its greeting, a line such as {{\"pcgkit\": 1, \"params\": []}} \
                         (`run:` is for a program that prints one level)"
                    );
                }
            };
            remember(&mut worker.last_line, &line);
            match line::object_in(&line) {
                Some(LineEnd { object: Some(object), .. }) if object.contains_key("pcgkit") => {
                    let mut greeting = Greeting::parse(&object).map_err(|error| error.context("in its greeting"))?;
                    greeting.is_ascii = line.is_ascii();
                    worker.last_line.clear();
                    return Ok((worker, greeting));
                }
                Some(LineEnd { object: None, is_alone: true }) if line.contains("pcgkit") => {
                    break "its greeting is not valid JSON".into();
                }
                _ => {}
            }
        };
        Err(Error::new(cause + &worker.evidence()))
    }

    /// Waits for a reply to one of the requests that are awaited, until `limit` after `started`.
    ///
    /// A doubtful line is a log if the worker `has_ever_answered`, in any process. If not, and it then falls silent, its
    /// input is closed: a worker that was only logging goes on to reply, while one that meant the line as its reply quits.
    pub fn wait_for_reply(
        &mut self,
        started: Instant,
        limit: Duration,
        has_ever_answered: bool,
        is_awaited: impl Fn(u64) -> bool,
    ) -> WaitOutcome {
        let deadline = started + limit;
        let malformed = |what: &str| Fault::new(Status::Error, format!("its reply {what}"));
        let mut doubtful_line = None;
        let fault = loop {
            let is_doubting = doubtful_line.is_some() && self.takes_requests;
            let until = if is_doubting { deadline.min(Instant::now() + DOUBT_TIME) } else { deadline };
            let line = match self.child.line(until) {
                Ok(line) => text_of(line),
                Err(Stop::TooLong) => break Fault::too_long(),
                Err(Stop::Late) if is_doubting => {
                    self.child.close_input();
                    self.takes_requests = false;
                    continue;
                }
                Err(Stop::Late) => break Fault::new(Status::Timeout, format!("it gave no reply within {limit:?}")),
                Err(Stop::Closed) => {
                    let status = self.child.wait(Instant::now() + EXIT_TIME);
                    let is_clean = status.is_some_and(|status| status.success());
                    if is_clean && self.answered.is_some() {
                        self.takes_requests = false;
                        return WaitOutcome::Retired;
                    }
                    match &doubtful_line {
                        Some(reply) if is_clean => break no_answer_in(reply),
                        _ => break Fault::ended(status, &mut self.child),
                    }
                }
            };
            let fault = match line::classify(&line, &is_awaited) {
                Line::Reply(id, reply) if is_awaited(id) => {
                    self.answered = Some(id);
                    self.age += 1;
                    self.last_line.clear();
                    return WaitOutcome::Reply(id, reply);
                }
                Line::Reply(id, _) if self.answered == Some(id) => None,
                Line::Reply(..) => Some(malformed("has another `id` than the request")),
                Line::Malformed(what) => Some(malformed(what)),
                Line::NoAnswer(reply) => Some(no_answer_in(&reply)),
                Line::Doubtful(reply) if !has_ever_answered => {
                    doubtful_line = Some(reply);
                    None
                }
                Line::Doubtful(_) | Line::Log => None,
            };
            remember(&mut self.last_line, &line);
            // Half a reply is the work of a crash.
            if let Some(fault) = fault
                && !self.child.is_cut_short
            {
                break fault;
            }
        };
        self.takes_requests = false;
        WaitOutcome::Fault(Fault { evidence: self.evidence(), ..fault })
    }

    /// Whether it has made a sample since it was of this age.
    pub fn has_succeeded_since(&self, age: usize) -> bool {
        self.age_at_last_success.is_some_and(|last| last > age)
    }

    /// Kills it, and quotes what it wrote last.
    fn evidence(&mut self) -> String {
        let unread = self.child.unread();
        let unended = text_of(&unread[..unread.len().min(QUOTED_BYTES)]);
        let stdout = if !unended.trim().is_empty() && !unended.contains('\n') {
            format!("\n  Its stdout ends without a line end:\n    {unended}")
        } else if self.last_line.is_empty() {
            String::new()
        } else {
            format!("\n  The last line of its stdout:\n    {}", self.last_line)
        };
        stdout + &self.child.kill_and_quote_stderr()
    }
}

/// Checking first is several times faster than the lossy conversion.
fn text_of(line: &[u8]) -> Cow<'_, str> {
    str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Cow::Borrowed)
}

fn remember(last_line: &mut String, line: &str) {
    if !line.trim().is_empty() {
        line[..line.floor_char_boundary(QUOTED_BYTES)].trim_end().clone_into(last_line);
    }
}
