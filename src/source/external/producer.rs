//! A program as the sampler sees it, and the warnings that its samples give rise to.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::fault::{Evidence, Fault};
use super::made::{Made, MadeContent, Maker, Opaque};
use super::protocol::MistakenKeys;
use crate::io::{excerpt, some_of};
use crate::kinds::product::ReportedValue;
use crate::kinds::replies::{Finisher, limit_surprises};
use crate::kinds::{self, Kind};
use crate::lock::lock;
use crate::source::producer::{Producer, Retried};
use crate::source::{Outcome, Product, Requests};
use crate::{Artifact, MetricSpec, Result, bail};

/// After the first batch, a request is repeated once this many samples are made, and whenever they have doubled.
const FIRST_REPEAT: usize = 16;

pub struct External {
    pub name: String,
    pub identity: String,
    pub timeout: Duration,
    pub maker: Box<dyn Maker>,
    /// The kind of its first sample, or the assumed one if that had none.
    pub kind: &'static dyn Kind,
    pub finisher: Box<dyn Finisher>,
    /// The program's own metrics.
    pub metrics: Vec<MetricSpec>,
    pub evidence: Evidence,
    pub warnings: Mutex<WorkerWarnings>,
    pub repeats: Mutex<Repeats>,
}

/// What has been found wrong with a program's answers.
#[derive(Default)]
pub struct WorkerWarnings {
    /// The one with the least seed is kept, so that it does not depend on the threads.
    flaw: Option<Flaw>,
    /// Of the warnings in its replies that name no metric, likewise.
    own_warning: Option<Flaw>,
    mistaken_keys: MistakenKeys,
    /// Metrics that were not known at the start, and whether they are measured all the same.
    pub late_metrics: BTreeMap<String, bool>,
    /// How it failed to repeat itself, if it did.
    inconsistency: Option<String>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Flaw {
    seed: u32,
    text: String,
}

impl Flaw {
    fn keep_if_least(self, kept: &mut Option<Self>) {
        if kept.as_ref().is_none_or(|kept| self < *kept) {
            *kept = Some(self);
        }
    }
}

impl WorkerWarnings {
    fn add_flaw(&mut self, seed: u32, text: String) {
        Flaw { seed, text }.keep_if_least(&mut self.flaw);
    }
}

/// A request for one sample, with what it gave.
pub struct Answered {
    pub request: Requests,
    pub made: Made,
}

/// When to ask for an earlier sample again, and for which.
pub struct Repeats {
    earlier: Answered,
    /// The number of samples that have been asked for.
    requests: usize,
    next_repeat: usize,
}

impl Repeats {
    pub fn starting_with(first: Answered) -> Self {
        Self { earlier: first, requests: 0, next_repeat: 0 }
    }

    fn is_due(&self) -> bool {
        self.requests >= self.next_repeat
    }
}

/// Asks for one sample.
pub fn make_one(maker: &dyn Maker, request: &Requests) -> Result<Result<Made, Fault>> {
    let mut answer = None;
    maker.make(request, &mut |_, made| {
        answer = Some(made);
        Ok(())
    })?;
    answer.ok_or_else(|| "it gave nothing".into())
}

impl External {
    fn product(&self, seed: u32, made: Made) -> Result<Product> {
        let Made { content, metrics, mut picture, file, remarks, warning, unknown_keys, time } = made;
        if let Some(text) = warning {
            Flaw { seed, text }.keep_if_least(&mut lock(&self.warnings).own_warning);
        }
        if !unknown_keys.is_empty() {
            lock(&self.warnings).mistaken_keys.add(unknown_keys);
        }
        for warning in remarks.warnings {
            lock(&self.warnings).add_flaw(seed, warning);
        }
        for reported in &metrics {
            self.check_metric(seed, reported);
        }
        let artifact: Option<Arc<dyn Artifact>> = match content {
            Some(MadeContent::Draft { readable, draft }) => {
                if !kinds::are_same(readable.kind, self.kind) {
                    bail!("it gave {}, but its first sample settled on {}", readable.kind.name(), self.kind.name());
                }
                Some(self.finisher.finish(seed, draft)?)
            }
            Some(MadeContent::File(file)) => Some(Arc::new(Opaque { file: Some(file), picture: picture.take() })),
            None if picture.is_some() => Some(Arc::new(Opaque { file: None, picture: picture.take() })),
            None => None,
        };
        Ok(Product { artifact, metrics, picture, file, time })
    }

    /// Takes note of a metric that was not announced, or that lies outside its bounds.
    fn check_metric(&self, seed: u32, ReportedValue { name, value, .. }: &ReportedValue) {
        let Some(spec) = self.metrics.iter().find(|spec| spec.name == *name) else {
            let late_metrics = &mut lock(&self.warnings).late_metrics;
            late_metrics.entry(name.clone()).or_insert(false);
            limit_surprises(late_metrics);
            return;
        };
        if let Some(value) = *value
            && spec.clamp(value) != value
        {
            lock(&self.warnings).add_flaw(seed, format!("`{name}` is {value}, outside the bounds that it declares"));
        }
    }

    fn produce_and_check(&self, requests: &Requests, deliver: &mut dyn FnMut(Outcome)) -> Result<()> {
        let is_repeat_due = {
            let mut repeats = lock(&self.repeats);
            repeats.requests += requests.seeds.len();
            repeats.is_due()
        };
        let mut next_to_repeat = None;
        self.maker.make(requests, &mut |index, made| {
            let seed = requests.seeds[index];
            if is_repeat_due
                && next_to_repeat.is_none()
                && let Ok(made) = &made
                && let Some((_, values)) = requests.iter().nth(index)
            {
                next_to_repeat = Some(Answered { request: Requests::one(seed, values), made: made.clone() });
            }
            let product = made.and_then(|made| Ok(self.product(seed, made)?));
            deliver(product.map_err(|fault| self.evidence.keep(fault, || format!("{}, at seed {seed}", self.name))));
            Ok(())
        })?;
        match next_to_repeat {
            Some(next) => self.repeat_earlier(next),
            None => Ok(()),
        }
    }

    /// Asks for an earlier sample again. Often another process made it, which shows up the likes of salted hashes.
    fn repeat_earlier(&self, next_to_repeat: Answered) -> Result<()> {
        let earlier = {
            let mut repeats = lock(&self.repeats);
            if !repeats.is_due() {
                return Ok(());
            }
            repeats.next_repeat = FIRST_REPEAT.max(2 * repeats.requests);
            std::mem::replace(&mut repeats.earlier, next_to_repeat)
        };
        if let Ok(again) = make_one(&*self.maker, &earlier.request)?
            && let Some(difference) = earlier.made.difference(&again)
        {
            lock(&self.repeats).next_repeat = usize::MAX;
            lock(&self.warnings).inconsistency = Some(format!(
                "is not deterministic: asked again for seed {}, it gave {difference}, so replays and pictures will \
                 differ from what was measured. Seed all its randomness from each request, and lift any time limit in it",
                earlier.request.seeds[0]
            ));
        }
        Ok(())
    }
}

impl Producer for External {
    fn produce(&self, requests: &Requests, deliver: &mut dyn FnMut(Outcome)) -> Result<()> {
        self.produce_and_check(requests, deliver).map_err(|error| error.context(&self.name))
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }

    fn timeout(&self) -> Option<Duration> {
        Some(self.timeout)
    }

    fn evidence(&self) -> Vec<String> {
        let name = &self.name;
        let mut notes = self.evidence.notes();
        notes.extend(self.maker.conduct().hangs.note());
        let found = lock(&self.warnings);
        let missed = found.late_metrics.iter().filter(|(_, is_measured)| !**is_measured);
        let missed = some_of(missed.map(|(metric, _)| excerpt(metric)), 8);
        if !missed.is_empty() {
            notes.push(format!(
                "{name} also gives {missed}, though not in its first reply; name each with --metric or in its greeting"
            ));
        }
        notes.extend(self.finisher.notes(name, lock(&self.repeats).requests));
        notes
    }

    fn warnings(&self) -> Vec<String> {
        let name = &self.name;
        let found = lock(&self.warnings);
        let mut warnings = self.maker.conduct().warnings();
        if let Some(inconsistency) = &found.inconsistency {
            warnings.push(format!("{name} {inconsistency}"));
        }
        for Flaw { seed, text } in found.flaw.iter().chain(&found.own_warning) {
            warnings.push(format!("{name}, at seed {seed} for one: {text}"));
        }
        warnings.extend(found.mistaken_keys.warning(name));
        warnings.extend(self.finisher.warnings(name));
        warnings
    }

    fn least_batch(&self) -> usize {
        self.maker.least_batch()
    }

    fn retried(&self) -> Retried {
        self.maker.conduct().retries.retried()
    }

    fn restart(&self) {
        self.maker.restart();
    }
}
