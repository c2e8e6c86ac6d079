//! What can be measured of any sample, whatever its content: whether it failed, its time, and its fingerprint.

use std::sync::Arc;
use std::time::Duration;

use xxhash_rust::xxh3::Xxh3Default;

use super::{Failure, Measure, Outcome, Product, catch_panic};
use crate::{MetricSpec, Shared, Status, kinds};

pub(crate) const FAILED: &str = "failed";
pub(crate) const TIME: &str = "time_ms";

pub(super) fn failed_spec() -> MetricSpec {
    MetricSpec::new(FAILED, "1 for an error, a crash or a time-out, else 0.").between(0.0, 1.0).on_request()
}

pub(super) struct Failed(MetricSpec);

impl Failed {
    pub fn measure() -> Arc<dyn Measure> {
        Arc::new(Self(failed_spec()))
    }
}

impl Measure for Failed {
    fn spec(&self) -> &MetricSpec {
        &self.0
    }

    fn measure(&self, _: &Product, _: &mut Shared) -> Result<Option<f64>, Failure> {
        Ok(Some(0.0))
    }

    fn value_if_failed(&self, _: Status) -> Option<f64> {
        Some(1.0)
    }

    fn needs_legend(&self) -> bool {
        false
    }
}

pub(super) struct Time {
    spec: MetricSpec,
    limit: Option<Duration>,
}

impl Time {
    pub fn measure(limit: Option<Duration>) -> Arc<dyn Measure> {
        let spec = MetricSpec::new(TIME, "Milliseconds that making the sample took.").at_least(0.0).on_request();
        Arc::new(Self { spec, limit })
    }
}

impl Measure for Time {
    fn spec(&self) -> &MetricSpec {
        &self.spec
    }

    fn measure(&self, product: &Product, _: &mut Shared) -> Result<Option<f64>, Failure> {
        Ok(product.time.map(milliseconds))
    }

    /// Otherwise the slowest samples of all would be left out of every statistic of time.
    fn value_if_failed(&self, status: Status) -> Option<f64> {
        if status == Status::Timeout { self.limit.map(milliseconds) } else { None }
    }

    fn needs_legend(&self) -> bool {
        false
    }

    fn needs_time(&self) -> bool {
        true
    }
}

fn milliseconds(time: Duration) -> f64 {
    time.as_nanos() as f64 / 1e6
}

/// What a request gave, in a form that tells whether another gave the same.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Fingerprint {
    /// A hash of 52 bits, so that it can travel as a metric's value.
    Content(u64),
    /// Content that can be neither saved nor drawn.
    Unknown,
    Failed(Status),
}

impl Fingerprint {
    /// Its column in a baseline.
    pub const COLUMN: &str = "fingerprint";
    /// A later way of hashing must take another, and go on checking this one.
    const PREFIX: &str = "v1-";

    /// A program's own metrics stand for content that it does not send.
    fn of(product: &Product) -> Self {
        let hash = match product.artifact.as_deref() {
            Some(content) => kinds::of(content).content_hash(content),
            None => Some(hash_of_own_metrics(product)),
        };
        hash.map_or(Self::Unknown, |hash| Self::Content(hash >> 12))
    }

    pub fn of_outcome(outcome: &Outcome) -> Self {
        match outcome {
            Ok(product) => catch_panic(|| Ok(Self::of(product))).unwrap_or(Self::Failed(Status::Crash)),
            Err(failure) => Self::Failed(failure.status),
        }
    }

    /// From the value of [`Self::measure`] in a row.
    pub fn of_row(value: f64, status: Status) -> Self {
        match status {
            Status::Ok if value < 0.0 => Self::Unknown,
            Status::Ok => Self::Content(value as u64),
            _ => Self::Failed(status),
        }
    }

    pub fn measure() -> Arc<dyn Measure> {
        Arc::new(FingerprintMeasure(MetricSpec::new("(fingerprint)", "").on_request()))
    }

    /// As a baseline holds it.
    pub fn text(self) -> String {
        match self {
            Self::Content(hash) => format!("{}{hash:013x}", Self::PREFIX),
            Self::Unknown => "unknown".into(),
            Self::Failed(status) => status.name().into(),
        }
    }

    pub fn parse(text: &str) -> Option<Self> {
        if let Some(digits) = text.strip_prefix(Self::PREFIX) {
            return u64::from_str_radix(digits, 16).ok().map(Self::Content);
        }
        let failures = [Status::Error, Status::Crash, Status::Timeout].map(Self::Failed);
        failures.into_iter().chain([Self::Unknown]).find(|known| known.text() == text)
    }

    pub fn has_failed(self) -> bool {
        matches!(self, Self::Failed(_))
    }
}

fn hash_of_own_metrics(product: &Product) -> u64 {
    let mut values: Vec<(&str, f64)> = Vec::new();
    for reported in product.metrics.iter().filter(|reported| reported.name != TIME) {
        values.extend(reported.value.map(|value| (reported.name.as_str(), value + 0.0)));
    }
    values.sort_by_key(|&(name, _)| name);
    let mut hasher = Xxh3Default::new();
    for (name, value) in values {
        hasher.update(name.as_bytes());
        hasher.update(&value.to_le_bytes());
    }
    let mut categories: Vec<_> =
        product.metrics.iter().filter_map(|reported| Some((&reported.name, reported.texts.as_ref()?))).collect();
    categories.sort();
    for category in categories {
        hasher.update(serde_json::json!(category).to_string().as_bytes());
    }
    hasher.digest()
}

struct FingerprintMeasure(MetricSpec);

impl Measure for FingerprintMeasure {
    fn spec(&self) -> &MetricSpec {
        &self.0
    }

    fn measure(&self, product: &Product, _: &mut Shared) -> Result<Option<f64>, Failure> {
        Ok(Some(if let Fingerprint::Content(hash) = Fingerprint::of(product) { hash as f64 } else { -1.0 }))
    }

    fn needs_legend(&self) -> bool {
        false
    }

    fn identity(&self) -> String {
        format!("pcgkit={}", env!("CARGO_PKG_VERSION"))
    }
}
