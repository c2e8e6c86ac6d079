//! Which failures are worth another try before their sample is blamed, and what came of those tries.
//!
//! A start may take seconds, so failures are grouped by their message. A kind that has proved to be the samples' own
//! fault is believed, with spot checks that grow ever rarer. A kind that has once gone away is doubted from then on.

use std::collections::{BTreeMap, HashMap};
use std::sync::Mutex;

use pcgkit_core::words;

use crate::Status;
use crate::lock::lock;
use crate::source::Failure;
use crate::source::producer::Retried;

/// A kind is believed once it has come again in this many fresh processes. After `n`, it is believed 4^n times in all.
const CONFIRMATIONS: u32 = 2;
/// Further kinds of failure count as one.
const MOST_KINDS: usize = 8;
/// So many errors of a kind are sent to the same process again, which shows up those that come at random.
const REPEATS: usize = 64;
/// If a process has answered this many requests, crashes are rare enough to try each one again.
const OLD_AGE: usize = 16;
/// The most recoveries, and worn processes, that are listed.
const MOST_LISTED: usize = 100_000;

/// A failure that is not yet blamed on its sample.
#[derive(Debug, Clone)]
pub struct FailedAttempt {
    pub failure: Failure,
    /// The number of the process.
    pub process: u64,
    /// The number of requests that the process had answered before.
    pub age: usize,
    pub process_after: ProcessAfterFailure,
}

/// What became of a process after a failure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ProcessAfterFailure {
    /// The failure was the end of it.
    Ended,
    /// It made another sample.
    Sound,
    /// It lived on, but made no other sample.
    Unsound,
}

#[derive(Default)]
pub struct Retries(Mutex<Record>);

#[derive(Default)]
struct Record {
    requests: usize,
    kinds: HashMap<String, Kind>,
    /// The number of samples that failed and then worked.
    recovered: usize,
    /// Those of them that age cannot explain: they worked in the same process, or had failed in a fresh one.
    unexplained: usize,
    first_message: String,
    recoveries: Vec<Recovery>,
    /// For each process that failed where a fresh one did not, its age when it first did.
    worn_at: BTreeMap<u64, usize>,
}

struct Recovery {
    seed: u32,
    status: Status,
    is_unexplained: bool,
}

/// What is known of the failures that have one message.
#[derive(Default)]
struct Kind {
    confirmed: u32,
    believed: usize,
    repeated: usize,
    has_recovered: bool,
    /// The greatest age of a process that it has struck. No process outlives the age at which it wears out.
    greatest_age: usize,
    /// The least age at which it proved to be wear, although the process went on to make other samples.
    hidden_wear_age: Option<usize>,
}

impl Retries {
    pub fn count_requests(&self, count: usize) {
        lock(&self.0).requests += count;
    }

    /// Whether to send a request that gave an error to the same process again.
    pub fn should_repeat(&self, failure: &Failure) -> bool {
        let mut record = lock(&self.0);
        let kind = record.kind_of(failure);
        kind.repeated += 1;
        kind.repeated <= REPEATS || kind.has_recovered
    }

    /// Whether to send the request to a fresh process. If not, the failure is believed.
    pub fn should_restart(&self, FailedAttempt { failure, age, process_after, .. }: &FailedAttempt) -> bool {
        let mut record = lock(&self.0);
        let kind = record.kind_of(failure);
        if failure.status == Status::Timeout {
            // Another wait costs far more than a start.
            return *age > 0 && (kind.confirmed == 0 || kind.has_recovered);
        }
        let is_unproved = kind.confirmed < CONFIRMATIONS || kind.believed >= 4_usize.saturating_pow(kind.confirmed);
        let is_oldest = *age > 0 && *age >= kind.greatest_age;
        kind.greatest_age = kind.greatest_age.max(*age);
        let is_suspect = match process_after {
            ProcessAfterFailure::Ended => kind.has_recovered || is_oldest || *age >= OLD_AGE,
            ProcessAfterFailure::Sound => kind.hidden_wear_age.is_some_and(|worn_at| *age > worn_at / 2),
            ProcessAfterFailure::Unsound => true,
        };
        if !is_unproved && !is_suspect {
            kind.believed += 1;
        }
        is_unproved || is_suspect
    }

    /// Takes note that a sample has failed in `fresh_tries` fresh processes since its first failure. Returns whether
    /// that is enough to blame it: a program that fails at random may well do so twice running.
    pub fn confirm(&self, failure: &Failure, fresh_tries: usize) -> bool {
        let mut record = lock(&self.0);
        let needed = if record.is_random() && record.kind_of(failure).has_recovered { 2 } else { 1 };
        if fresh_tries >= needed {
            record.kind_of(failure).confirmed += 1;
        }
        fresh_tries >= needed
    }

    /// Takes note that a sample which had failed has now been made, by the process with this number.
    pub fn recover(&self, failed_attempt: &FailedAttempt, seed: Option<u32>, process: u64) {
        let mut record = lock(&self.0);
        let is_unexplained = process == failed_attempt.process || failed_attempt.age == 0;
        let kind = record.kind_of(&failed_attempt.failure);
        kind.has_recovered = true;
        if !is_unexplained && failed_attempt.process_after == ProcessAfterFailure::Sound {
            kind.hidden_wear_age = Some(failed_attempt.age.min(kind.hidden_wear_age.unwrap_or(usize::MAX)));
        }
        if record.recovered == 0 {
            record.first_message = failed_attempt.failure.message.lines().next().unwrap_or_default().into();
        }
        record.recovered += 1;
        record.unexplained += usize::from(is_unexplained);
        if process != failed_attempt.process && record.worn_at.len() < MOST_LISTED {
            let age = record.worn_at.entry(failed_attempt.process).or_insert(failed_attempt.age);
            *age = failed_attempt.age.min(*age);
        }
        if let Some(seed) = seed
            && record.recoveries.len() < MOST_LISTED
        {
            record.recoveries.push(Recovery { seed, status: failed_attempt.failure.status, is_unexplained });
        }
    }

    pub fn retried(&self) -> Retried {
        let record = lock(&self.0);
        let is_random = record.is_random();
        let at_random = record.recoveries.iter().filter(|recovery| is_random || recovery.is_unexplained);
        let at_random = at_random.map(|recovery| (recovery.seed, recovery.status)).collect();
        Retried { count: record.recovered, at_random }
    }

    pub fn warning(&self, name: &str) -> Option<String> {
        let record = lock(&self.0);
        if record.recovered == 0 {
            return None;
        }
        let share = format!("{} of {}", words::thousands(record.recovered), words::count(record.requests, "request"));
        let first = &record.first_message;
        if record.is_random() {
            return Some(format!(
                "{name} fails at random, or wears out at no fixed age: {share} ({}) failed, and worked when sent again, \
                 so their seeds are not to blame. The first: {first}",
                words::percent(record.recovered as f64 / record.requests as f64)
            ));
        }
        let mut ages: Vec<usize> = record.worn_at.values().copied().collect();
        ages.sort_unstable();
        Some(format!(
            "{name} wears out after about {}: {share} failed, and worked in a fresh process, so those samples count. \
             Look for a leak, or let it exit with status 0 now and then. The first: {first}",
            words::count(ages[ages.len() / 2], "request")
        ))
    }
}

impl Record {
    fn kind_of(&mut self, failure: &Failure) -> &mut Kind {
        // A word with a digit is likely to be a seed, a size or an address.
        let wording = failure.message.split(' ').filter(|word| !word.contains(|letter: char| letter.is_ascii_digit()));
        let mut key: String = wording.collect();
        if self.kinds.len() >= MOST_KINDS && !self.kinds.contains_key(&key) {
            key = failure.status.name().into();
        }
        self.kinds.entry(key).or_default()
    }

    /// Wear ends processes at much the same age, while chance ends some of them very young.
    fn is_random(&self) -> bool {
        let processes = self.worn_at.len();
        let youngest = self.worn_at.values().min().copied().unwrap_or_default();
        let is_scattered = processes >= 3 && 4 * youngest * processes < self.worn_at.values().sum();
        self.recovered > 0 && (is_scattered || 2 * self.unexplained >= self.recovered)
    }
}
