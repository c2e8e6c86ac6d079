//! One thing that `inspect` has to say.

use pcgkit_core::words;
use serde::Serialize;
use serde_json::Value as Json;

#[derive(Serialize)]
pub(super) struct Finding {
    pub text: String,
    /// The command that goes deeper.
    pub command: String,
    pub kind: FindingKind,
}

/// From the gravest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum FindingKind {
    Fails,
    CannotBeWon,
    NotDeterministic,
    SoftLock,
    Undefined,
    Disconnected,
    Repeats,
    IdleParameter,
    SlowSeeds,
    /// Nothing is wrong, or nothing need be.
    Fact,
    NotDone,
}

impl FindingKind {
    pub fn is_fault(self) -> bool {
        self <= Self::SoftLock
    }

    pub fn is_doubt(self) -> bool {
        !self.is_fault() && self < Self::Fact
    }

    pub fn label(self) -> &'static str {
        if self.is_fault() {
            "FAULT: "
        } else if self.is_doubt() {
            "DOUBT: "
        } else {
            ""
        }
    }
}

pub(super) fn count(value: &Json) -> usize {
    value.as_u64().unwrap_or_default() as usize
}

pub(super) fn number(value: &Json) -> f64 {
    value.as_f64().unwrap_or(f64::NAN)
}

pub(super) fn text(value: &Json) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn items(value: &Json) -> &[Json] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// "12 of 1,000 samples", of the result of a hunt.
pub(super) fn hits(hunt: &Json) -> String {
    words::count_of(count(&hunt["hits"]), count(&hunt["samples"]), "sample")
}
