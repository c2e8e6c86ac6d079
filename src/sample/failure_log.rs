//! The failures of runs whose results may be thrown away, as under `--max-time`. A failure that was seen is never lost.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use crate::GeneratorSource;
use crate::lock::lock;

/// No more are kept, so that a generator that always fails costs no memory.
const MOST_KEPT: usize = 10_000;

/// Its clones share one list.
#[derive(Clone, Default)]
pub(crate) struct FailureLog {
    /// The message of each failed sample, by the command that makes it again.
    messages: Arc<Mutex<BTreeMap<String, String>>>,
}

/// One sample that failed.
pub(crate) struct LoggedFailure {
    pub replay: String,
    /// Its first line.
    pub message: String,
}

impl FailureLog {
    pub(super) fn add(&self, source: &GeneratorSource, seed: u32, values: &[f64], message: &str) {
        let mut messages = lock(&self.messages);
        if messages.len() < MOST_KEPT {
            messages.insert(source.replay_command(values, seed), message.lines().next().unwrap_or_default().into());
        }
    }

    /// Takes over the failures of another log.
    pub fn extend(&self, other: &Self) {
        let others = lock(&other.messages).clone();
        lock(&self.messages).extend(others);
    }

    /// Each sample that has failed, once.
    pub fn failures(&self) -> Vec<LoggedFailure> {
        let failure =
            |(replay, message): (&String, &String)| LoggedFailure { replay: replay.clone(), message: message.clone() };
        lock(&self.messages).iter().map(failure).collect()
    }

    /// The failures that are not in `other`.
    pub fn failures_beyond(&self, other: &Self) -> Vec<LoggedFailure> {
        let mut failures = self.failures();
        let known = lock(&other.messages);
        failures.retain(|failure| !known.contains_key(&failure.replay));
        failures
    }
}
