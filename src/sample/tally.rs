//! Counting failed and undefined samples, so that every report can own up to them.

use pcgkit_core::words;

use super::{Samples, Status};
use crate::{Result, bail};

/// The running count over all the samples of one source in an analysis.
#[derive(Debug, Clone, Default)]
pub(crate) struct Tally {
    source: String,
    pub total: usize,
    pub failed: usize,
    first_failure: Option<String>,
    /// Each metric with the number of samples that ran but left it undefined.
    undefined: Vec<(String, usize)>,
}

impl Tally {
    pub fn of(samples: &Samples) -> Self {
        let mut tally = Self::default();
        tally.add(samples);
        tally
    }

    /// Counts more samples of the same metrics.
    pub fn add(&mut self, samples: &Samples) {
        if self.total == 0 {
            self.source = samples.name().into();
            self.undefined = samples.metrics().iter().map(|spec| (spec.name.clone(), 0)).collect();
        }
        let failed = samples.measured.status.iter().filter(|&&status| status != Status::Ok).count();
        self.total += samples.len();
        self.failed += failed;
        for ((_, count), column) in self.undefined.iter_mut().zip(samples.columns()) {
            *count += column.iter().filter(|value| value.is_nan()).count() - failed;
        }
        if self.first_failure.is_none()
            && let Some((&row, message)) = samples.measured.messages.first_key_value()
        {
            let place = samples.replay_command(row).unwrap_or_else(|| samples.id(row));
            self.first_failure = Some(format!("the first (`{place}`): {message}"));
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

    fn first_failure(&self) -> &str {
        self.first_failure.as_deref().unwrap_or("no cause was given")
    }

    pub fn failure_warning(&self) -> Option<String> {
        if self.failed == 0 {
            return None;
        }
        let failed = words::thousands(self.failed);
        let total = words::count(self.total, "sample");
        Some(format!("{failed} of {total} of {} failed and are left out; {}", self.source, self.first_failure()))
    }

    /// A warning for failures and one for undefined values, where there are any.
    pub fn warnings(&self) -> Result<Vec<String>> {
        self.check()?;
        let source = &self.source;
        let total = words::count(self.total, "sample");
        let mut warnings = Vec::from_iter(self.failure_warning());
        let undefined = self.undefined.iter().filter(|(_, count)| *count > 0);
        let undefined =
            words::list(undefined.map(|(metric, count)| format!("{metric} in {}", words::thousands(*count))));
        if !undefined.is_empty() {
            warnings.push(format!(
                "undefined values are left out: {undefined} of {total} of {source} (--undefined VALUE puts a number there)"
            ));
        }
        Ok(warnings)
    }
}
