//! Counting failed and undefined samples, so that every report can own up to them.

use pcgkit_core::words;

use super::{Magnitude, Samples, Status};
use crate::source::{FAILED, TagSource};
use crate::{Result, bail};

/// The running count over all the samples of one source in an analysis.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tally {
    source: String,
    pub total: usize,
    pub failed: usize,
    first_failure: Option<String>,
    metrics: Vec<MetricTally>,
    tags: TagSource,
}

#[derive(Debug, Clone, Default)]
struct MetricTally {
    name: String,
    /// The number of samples that ran but left it undefined.
    undefined: usize,
    magnitude: Magnitude,
    /// The number of samples of which it warned.
    warned: usize,
    /// The first of those, and what it said.
    first_warning: String,
    /// The tags in its name, as long as it has only been 0 or undefined.
    unseen_tags: Vec<String>,
}

impl Tally {
    pub fn of(samples: &Samples) -> Self {
        let mut tally = Self::default();
        tally.count(samples);
        tally
    }

    /// Counts more samples of the same metrics. Values that are too large are refused before any sum is taken.
    pub fn add(&mut self, samples: &Samples) -> Result<()> {
        self.count(samples);
        for metric in self.metrics.iter().filter(|metric| metric.magnitude.is_too_large()) {
            metric.magnitude.check(&metric.name, &self.source)?;
        }
        Ok(())
    }

    /// As [`Self::add`], for an analysis that does no arithmetic on the values.
    pub fn count(&mut self, samples: &Samples) {
        if self.total == 0 {
            self.source = samples.name().into();
            let kind = samples.metric_set().and_then(|metrics| metrics.kind);
            let blank = |name: &String| {
                // The name of a formula, such as `count:key - count:lock`, only starts as that of a count does.
                let is_formula = name.contains(" - ") || name.contains(['+', '*', '(']) || name.contains(" / ");
                let unseen_tags = match kind {
                    Some(kind) if !is_formula => kind.tags_in_metric(name),
                    _ => Vec::new(),
                };
                MetricTally { name: name.clone(), unseen_tags, ..MetricTally::default() }
            };
            self.metrics = samples.metrics().iter().map(|spec| blank(&spec.name)).collect();
            self.tags = samples.metric_set().map(|metrics| metrics.tags.clone()).unwrap_or_default();
        }
        let failed = samples.measured.status.iter().filter(|&&status| status != Status::Ok).count();
        self.total += samples.len();
        self.failed += failed;
        for (metric, column) in self.metrics.iter_mut().zip(samples.columns()) {
            metric.undefined += match failed {
                0 => column.iter().filter(|value| value.is_nan()).count(),
                _ => (0..column.len()).filter(|&row| column[row].is_nan() && samples.status(row) == Status::Ok).count(),
            };
            metric.magnitude.add(column);
            if !metric.unseen_tags.is_empty() && column.iter().any(|&value| value > 0.0) {
                metric.unseen_tags.clear();
            }
            if let Some(warned) = samples.measured.warnings.of(&metric.name) {
                if metric.warned == 0 {
                    metric.first_warning = first_case(samples, warned.first_row, &warned.first_text);
                }
                metric.warned += warned.rows().count();
            }
        }
        if self.first_failure.is_none()
            && let Some((&row, message)) = samples.measured.messages.first_key_value()
        {
            self.first_failure = Some(first_case(samples, row, message));
        }
    }

    /// Refuses to go on if every sample so far has failed.
    pub fn check(&self) -> Result<()> {
        if self.failed == self.total && self.total > 0 {
            bail!(
                "every sample of {} failed ({}); {}",
                self.source,
                words::thousands(self.total),
                self.first_failure()
            );
        }
        Ok(())
    }

    fn counts_failures(&self) -> bool {
        self.metrics.iter().any(|metric| metric.name == FAILED)
    }

    fn first_failure(&self) -> &str {
        self.first_failure.as_deref().unwrap_or("no cause was given")
    }

    pub fn failure_warning(&self) -> Option<String> {
        if self.failed == 0 {
            return None;
        }
        let failed = words::thousands(self.failed);
        let total = words::count(self.total, "sample");
        let but = if self.counts_failures() { " of all metrics but `failed`" } else { "" };
        Some(format!("{failed} of {total} of {} failed and are left out{but}; {}", self.source, self.first_failure()))
    }

    /// Warnings of failures, of undefined values and from metrics. Values that are too large or too small for
    /// statistics are refused.
    pub fn warnings(&self) -> Result<Vec<String>> {
        self.check_magnitudes()?;
        self.warnings_at_any_magnitude()
    }

    pub fn check_magnitudes(&self) -> Result<()> {
        for metric in &self.metrics {
            metric.magnitude.check(&metric.name, &self.source)?;
        }
        Ok(())
    }

    /// As [`Self::warnings`], for an analysis that can do without a metric's statistics.
    pub fn warnings_at_any_magnitude(&self) -> Result<Vec<String>> {
        self.check()?;
        let source = &self.source;
        let total = words::count(self.total, "sample");
        let mut warnings = Vec::from_iter(self.failure_warning());
        let undefined = self.metrics.iter().filter(|metric| metric.undefined > 0);
        let undefined =
            words::list(undefined.map(|metric| format!("{} in {}", metric.name, words::thousands(metric.undefined))));
        if !undefined.is_empty() {
            warnings.push(format!(
                "undefined values are left out: {undefined} of {total} of {source} (--undefined VALUE puts a number there)"
            ));
        }
        warnings.extend(self.warnings_from_metrics());
        Ok(warnings)
    }

    /// The metrics that are undefined in every sample that did not fail, if there was such a sample.
    pub fn never_defined(&self) -> Vec<&str> {
        let is_never_defined =
            |metric: &&MetricTally| metric.undefined > 0 && metric.undefined == self.total - self.failed;
        self.metrics.iter().filter(is_never_defined).map(|metric| metric.name.as_str()).collect()
    }

    /// One for each metric that warned, or for several that said the same.
    pub fn warnings_from_metrics(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut left: Vec<&MetricTally> = self.metrics.iter().filter(|metric| metric.warned > 0).collect();
        while let Some(&first) = left.first() {
            let is_alike =
                |metric: &&MetricTally| metric.warned == first.warned && metric.first_warning == first.first_warning;
            let (alike, others): (Vec<_>, Vec<_>) = left.into_iter().partition(is_alike);
            warnings.push(format!(
                "{} may mislead in {} of {} of {}; {}",
                words::list(alike.iter().map(|metric| &metric.name)),
                words::thousands(first.warned),
                words::count(self.total, "sample"),
                self.source,
                first.first_warning
            ));
            left = others;
        }
        for MetricTally { name, unseen_tags, .. } in &self.metrics {
            if let Some((tag, hint)) = unseen_tags.iter().find_map(|tag| Some((tag, self.tags.hint_if_unknown(tag)?))) {
                warnings.push(format!("{name}: no level of {} had the tag `{tag}`{hint}", self.source));
            }
        }
        warnings
    }
}

fn first_case(samples: &Samples, row: usize, message: &str) -> String {
    let place = samples.replay_command(row).unwrap_or_else(|| samples.id(row));
    format!("the first (`{place}`): {message}")
}
