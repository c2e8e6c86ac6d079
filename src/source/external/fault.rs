//! How a program fails, and when to give up on it.

use std::process::ExitStatus;
use std::sync::Mutex;
use std::time::Duration;

use super::exception;
use super::process::Child;
use crate::io::limits::REPLY_BYTES;
use crate::lock::lock;
use crate::source::Failure;
use crate::{Error, Status};

/// A failed sample.
#[derive(Debug, Clone)]
pub struct Fault {
    pub failure: Failure,
    /// Lines that quote what the program wrote. They depend on which samples its process had made before,
    /// so they go to the terminal and stay out of reports, which are the same for any number of threads.
    pub evidence: String,
    /// Whether its reply shows that the program does not know the protocol's keys, which no other try will mend.
    pub is_misunderstanding: bool,
}

impl Fault {
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self { failure: Failure::new(status, message), evidence: String::new(), is_misunderstanding: false }
    }

    /// With no status, it lives on but can no longer be heard.
    pub fn ended(status: Option<ExitStatus>, child: &mut Child) -> Self {
        if status.is_some_and(may_be_from_exception)
            && let Some(exception) = exception::find(&child.kill_and_read_stderr(), &child.folder)
        {
            let mut fault = Self::new(Status::Crash, exception.to_string());
            fault.failure.exception = Some(exception.into());
            return fault;
        }
        let how = match status {
            Some(status) => match status.code() {
                Some(code) => format!("it exited with status {code}"),
                None => format!("it was killed by {}", status.to_string().replacen(':', "", 1)),
            },
            None => "it closed its stdout".into(),
        };
        Self::new(Status::Crash, how)
    }

    pub fn too_long() -> Self {
        Self::new(Status::Error, format!("its reply is past the limit of {} MiB", REPLY_BYTES >> 20))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::new(Status::Error, error.to_string())
    }
}

/// Some runtimes abort on an exception. Any other signal is the cause itself, whatever the program had logged before.
fn may_be_from_exception(status: ExitStatus) -> bool {
    status.code().is_some() || status.to_string().contains("SIGABRT")
}

/// The evidence of the first fault of each status.
#[derive(Default)]
pub struct Evidence(Mutex<Vec<(Status, String)>>);

impl Evidence {
    /// Returns the fault without its evidence. `culprit` gives what the note calls the program or its sample.
    pub fn keep(&self, Fault { failure, evidence, .. }: Fault, culprit: impl FnOnce() -> String) -> Failure {
        let mut kept = lock(&self.0);
        if !evidence.is_empty() && kept.iter().all(|(status, _)| *status != failure.status) {
            kept.push((failure.status, format!("{}: {}{evidence}", culprit(), failure.message)));
        }
        failure
    }

    pub fn notes(&self) -> Vec<String> {
        lock(&self.0).iter().map(|(_, note)| note.clone()).collect()
    }
}

/// Counts the faults of a program that has not yet given a single answer.
#[derive(Debug, Default)]
pub struct FalseStarts {
    pub count: usize,
    crashes: u32,
    timeouts: u32,
    misunderstandings: u32,
}

impl FalseStarts {
    /// Whether it is time to give up. A time-out costs more than a crash, and an error next to nothing.
    pub fn add(&mut self, fault: &Fault, timeout: Duration) -> bool {
        let status = fault.failure.status;
        self.count += 1;
        self.crashes += u32::from(status == Status::Crash);
        self.timeouts += u32::from(status == Status::Timeout);
        self.misunderstandings += u32::from(fault.is_misunderstanding);
        let most_timeouts = if timeout < Duration::from_secs(5) { 8 } else { 5 };
        self.crashes >= 12 || self.timeouts >= most_timeouts || self.misunderstandings >= 3
    }
}
