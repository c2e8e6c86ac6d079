//! One process that speaks the protocol.

use std::borrow::Cow;
use std::time::{Duration, Instant};

use super::Greeting;
use super::line::{self, Line, LineEnd, Reply};
use crate::source::external::fault::Fault;
use crate::source::external::process::{Child, Group, Program, Stop};
use crate::{Error, Result, Status};

/// A runtime may need this long to start, however short its samples are.
const LEAST_START_TIME: Duration = Duration::from_secs(5);
/// From the end of a worker's output to its exit.
const EXIT_TIME: Duration = Duration::from_secs(2);
const FLUSH_HINT: &str = "flush stdout after each line, or raise --timeout if it is only slow";
const QUOTED_BYTES: usize = 200;

pub struct Worker {
    pub child: Child,
    timeout: Duration,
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
    pub fn start(program: &Program) -> Result<(Self, Greeting)> {
        let child = Child::start(program, Group::new()?, true)?;
        let mut worker = Self { child, timeout: program.timeout, answered: None, last_line: String::new() };
        let allowed = program.timeout.max(LEAST_START_TIME);
        let deadline = Instant::now() + allowed;
        let cause = loop {
            let line = match worker.child.line(deadline) {
                Ok(line) => text_of(line),
                Err(Stop::Late) => break format!("it sent no greeting within {allowed:?}; {FLUSH_HINT}"),
                Err(Stop::TooLong) => break Fault::too_long().failure.message,
                Err(Stop::Closed) => {
                    let how = Fault::ended(worker.child.wait(Instant::now() + EXIT_TIME)).failure.message;
                    break format!(
                        "{how} before its greeting, a line such as {{\"pcgkit\": 1, \"params\": []}} \
                         (`run:` is for a program that prints one level)"
                    );
                }
            };
            remember(&mut worker.last_line, &line);
            match line::object_in(&line) {
                Some(LineEnd { object: Some(object), .. }) if object.contains_key("pcgkit") => {
                    worker.last_line.clear();
                    return Ok((worker, Greeting::parse(&object).map_err(|error| error.context("in its greeting"))?));
                }
                Some(LineEnd { object: None, is_alone: true }) if line.contains("pcgkit") => {
                    break "its greeting is not valid JSON".into();
                }
                _ => {}
            }
        };
        Err(Error::new(cause + &worker.evidence()))
    }

    /// Waits for a reply to one of the requests that are awaited.
    pub fn wait_for_reply(&mut self, is_awaited: impl Fn(u64) -> bool) -> WaitOutcome {
        let deadline = Instant::now() + self.timeout;
        let malformed = |what: &str| Fault::new(Status::Error, format!("its reply {what}"));
        let fault = loop {
            let line = match self.child.line(deadline) {
                Ok(line) => text_of(line),
                Err(Stop::TooLong) => break Fault::too_long(),
                Err(Stop::Late) => {
                    break Fault::new(Status::Timeout, format!("it gave no reply within {:?}", self.timeout));
                }
                Err(Stop::Closed) => match self.child.wait(Instant::now() + EXIT_TIME) {
                    Some(status) if status.success() && self.answered.is_some() => return WaitOutcome::Retired,
                    status => break Fault::ended(status),
                },
            };
            let fault = match line::classify(&line, &is_awaited) {
                Line::Reply(id, reply) if is_awaited(id) => {
                    self.answered = Some(id);
                    self.last_line.clear();
                    return WaitOutcome::Reply(id, reply);
                }
                Line::Reply(id, _) if self.answered == Some(id) => None,
                Line::Reply(..) => Some(malformed("has another `id` than the request")),
                Line::Malformed(what) => Some(malformed(&what)),
                Line::Log => None,
            };
            remember(&mut self.last_line, &line);
            // Half a reply is the work of a crash.
            if let Some(fault) = fault
                && !self.child.is_cut_short
            {
                break fault;
            }
        };
        let never_replied = fault.failure.status == Status::Timeout && self.answered.is_none();
        let hint = if never_replied { format!("; {FLUSH_HINT}") } else { String::new() };
        WaitOutcome::Fault(Fault { evidence: hint + &self.evidence(), ..fault })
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
