//! The one guard on the size of a metric's values.
//!
//! Variances square a metric, and areas and densities multiply two. The products must neither overflow nor vanish.

use pcgkit_core::{Subject, bail_about, bail_option};

use crate::Result;

const SMALLEST: f64 = 1e-100;
const LARGEST: f64 = 1e100;

/// The size of the largest of some values.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Magnitude(f64);

impl Magnitude {
    pub fn of(values: &[f64]) -> Self {
        let mut magnitude = Self::default();
        magnitude.add(values);
        magnitude
    }

    /// NaN is passed over.
    pub fn add(&mut self, values: &[f64]) {
        self.0 = values.iter().fold(self.0, |largest, value| largest.max(value.abs()));
    }

    /// Unlike being too small, this cannot be mended by more values.
    pub fn is_too_large(self) -> bool {
        self.0 > LARGEST
    }

    pub fn is_usable(self) -> bool {
        self.0 == 0.0 || (SMALLEST..=LARGEST).contains(&self.0)
    }

    /// Refuses a value of `--undefined` that [`Self::check`] would, before it is blamed on a metric.
    pub fn check_undefined(undefined: Option<f64>) -> Result<()> {
        if let Some(value) = undefined
            && value.abs() > LARGEST
        {
            bail_option!(
                "undefined",
                "--undefined {value:e} is too large to take statistics of; keep it within {LARGEST:e} of 0"
            );
        }
        Ok(())
    }

    pub fn check(self, metric: &str, source: &str) -> Result<()> {
        if !self.is_usable() {
            bail_about!(
                Subject::Metric(metric.into()),
                "the largest `{metric}` of {source} is {:e} in size; change its units to bring that into {SMALLEST:e}..{LARGEST:e}",
                self.0
            );
        }
        Ok(())
    }
}
