//! Failures that are one fault: the same exception at the same place, whatever values its message holds.

use std::collections::HashMap;

use serde::Serialize;

use super::method::Hit;
use crate::{Samples, Status};

/// A program could invent messages without end.
const MOST_GROUPS: usize = 100;

/// The failures that have one exception and one place.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct FailureGroup {
    /// How they ended.
    pub status: Status,
    /// The type of the exception, or else the message without its numbers and quoted values.
    pub exception: String,
    /// The file and the line, if the message has them.
    pub place: Option<String>,
    /// How many there are.
    pub count: usize,
    /// The first of them.
    pub example: Hit,
}

/// What the failures of a group have in common.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Signature {
    status: Status,
    exception: String,
    place: Option<String>,
}

impl Signature {
    pub fn of(status: Status, message: Option<&str>) -> Self {
        let line = message.and_then(|message| message.lines().next()).unwrap_or_default();
        let is_place = |text: &str| text.rsplit_once(':').is_some_and(|(_, line)| line.parse::<u32>().is_ok());
        let of_panic = line.strip_prefix("panicked at ").and_then(|rest| rest.split_once(": "));
        let of_exception = line.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
        let (exception, place) = match (of_panic, of_exception) {
            _ if status == Status::Timeout => ("time-out".into(), None),
            (Some((place, _)), _) => ("panic".into(), Some(place.into())),
            (_, Some((text, place))) if is_place(place) => {
                (without_values(text.split(": ").next().unwrap_or(text)), Some(place.into()))
            }
            _ if line.starts_with("it exited") || line.starts_with("it was killed") => (line.into(), None),
            _ => (without_values(line), None),
        };
        Self { status, exception, place }
    }
}

/// Each number and each quoted text becomes `…`.
fn without_values(text: &str) -> String {
    let mut plain = String::new();
    let mut rest = text;
    while let Some(first) = rest.chars().next() {
        let is_in_word = plain.ends_with(|letter: char| letter.is_alphanumeric());
        let after = &rest[first.len_utf8()..];
        let is_number = |text: &str| text.starts_with(|letter: char| letter.is_ascii_digit());
        if !is_in_word && (is_number(rest) || (first == '-' && is_number(after))) {
            rest = after.trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || letter == '.');
            plain.push('…');
        } else if !is_in_word
            && "'\"".contains(first)
            && let Some((_, after_quote)) = after.split_once(first)
        {
            rest = after_quote;
            plain.push('…');
        } else {
            rest = after;
            plain.push(first);
        }
    }
    plain
}

#[derive(Default)]
pub(super) struct Groups {
    places: HashMap<Signature, usize>,
    groups: Vec<FailureGroup>,
}

impl Groups {
    pub fn add(&mut self, samples: &Samples, row: usize) {
        let status = samples.status(row);
        let mut signature = Signature::of(status, samples.message(row));
        if self.groups.len() >= MOST_GROUPS && !self.places.contains_key(&signature) {
            signature = Signature::of(status, Some("all others"));
        }
        let place = *self.places.entry(signature.clone()).or_insert_with(|| {
            let Signature { exception, place, .. } = signature;
            self.groups.push(FailureGroup { status, exception, place, count: 0, example: Hit::new(samples, row) });
            self.groups.len() - 1
        });
        self.groups[place].count += 1;
    }

    /// The largest first.
    pub fn finish(mut self) -> Vec<FailureGroup> {
        self.groups.sort_by_key(|group| std::cmp::Reverse(group.count));
        self.groups
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_do_not_split_a_group_but_places_and_types_do() {
        let are_one =
            |first, second| Signature::of(Status::Crash, Some(first)) == Signature::of(Status::Crash, Some(second));
        assert!(are_one("KeyError: 'door' (w.py:7)", "KeyError: (3, 4) (w.py:7)"));
        assert!(are_one("panicked at src/a.rs:3: index 4", "panicked at src/a.rs:3: index 5 of list"));
        assert!(are_one("no room for 'orc' at (3, -4.5)", "no room for 'bat' at (12, 1)"));
        assert!(!are_one("KeyError: 'door' (w.py:7)", "KeyError: 'door' (w.py:9)"));
        assert!(!are_one("KeyError: 1 (w.py:7)", "IndexError: 1 (w.py:7)"));
        assert!(!are_one("it exited with status 1", "it exited with status 2"));
        assert!(!are_one("can't place the key, so it's lost", "can't place the exit, so it's lost"));
    }
}
