//! What turns content into a number.

use crate::{Artifact, Result, Shared, Subject, bail_about};

/// Maps an artifact to a number, or to undefined.
pub trait Metric: Clone + Send + Sync + 'static {
    /// The content that it measures.
    type Input: Artifact;

    /// Its name, definition and bounds.
    fn spec(&self) -> MetricSpec;

    /// The value, or `None` where there is none (0/0, no path). NaN and infinities count as `None`.
    ///
    /// An error or a panic fails the whole sample. For a value that stands but may mislead, call [`Shared::warn`].
    fn measure(&self, input: &Self::Input, shared: &mut Shared) -> Result<Option<f64>>;

    /// Change this whenever the same content comes to give another value, so that `--store` measures it again.
    fn version(&self) -> &str {
        ""
    }

    /// Takes one of the options that [`Metric::spec`] declares, before any sampling.
    fn set_option(&mut self, name: &str, _value: &str) -> Result<()> {
        bail_about!(
            Subject::MetricOption(name.into()),
            "this metric declares the option `{name}` but does not implement `set_option`"
        )
    }
}

/// What users and figures need to know of a metric.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct MetricSpec {
    /// The name given to `--metric`.
    pub name: String,
    /// One line that defines it.
    pub definition: String,
    /// The least possible value, if there is one.
    pub min: Option<f64>,
    /// The greatest possible value, if there is one.
    pub max: Option<f64>,
    /// Whether it is measured when no metric is named.
    pub by_default: bool,
    /// What `--metric-option` can set.
    pub options: Vec<MetricOption>,
    /// If its values are texts, those that are known.
    #[doc(hidden)]
    pub values: Option<Vec<String>>,
}

/// A setting of a metric.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct MetricOption {
    /// The name given to `--metric-option`.
    pub name: String,
    /// One line that explains it.
    pub doc: String,
    /// Whether the user names a file, whose text the metric is then handed.
    pub is_file: bool,
}

impl MetricSpec {
    /// An unbounded metric in the default set.
    pub fn new(name: impl Into<String>, definition: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            definition: definition.into(),
            min: None,
            max: None,
            by_default: true,
            options: Vec::new(),
            values: None,
        }
    }

    /// Declares the least possible value.
    #[must_use]
    pub fn at_least(self, min: f64) -> Self {
        Self { min: Some(min), ..self }
    }

    /// Declares the greatest possible value.
    #[must_use]
    pub fn at_most(self, max: f64) -> Self {
        Self { max: Some(max), ..self }
    }

    /// Declares both bounds.
    #[must_use]
    pub fn between(self, min: f64, max: f64) -> Self {
        self.at_least(min).at_most(max)
    }

    /// Leaves the metric out of the default set, as suits a slow one.
    #[must_use]
    pub fn on_request(self) -> Self {
        Self { by_default: false, ..self }
    }

    /// Declares an option whose value reaches [`Metric::set_option`] as typed.
    #[must_use]
    pub fn option(mut self, name: &str, doc: &str) -> Self {
        self.options.push(MetricOption { name: name.into(), doc: doc.into(), is_file: false });
        self
    }

    /// Declares an option that names a file, whose text reaches [`Metric::set_option`].
    #[must_use]
    pub fn file_option(mut self, name: &str, doc: &str) -> Self {
        self.options.push(MetricOption { name: name.into(), doc: doc.into(), is_file: true });
        self
    }

    /// The nearest value that the metric can take.
    #[doc(hidden)]
    pub fn clamp(&self, mut value: f64) -> f64 {
        if let Some(min) = self.min
            && value < min
        {
            value = min;
        }
        if let Some(max) = self.max
            && value > max
        {
            value = max;
        }
        value
    }

    /// Whether values that are all 0 or 1 make it a rate. They do not if its bounds show it to be a count or an amount.
    #[doc(hidden)]
    pub fn may_be_a_rate(&self) -> bool {
        matches!((self.min, self.max), (None, None) | (Some(0.0), Some(1.0)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn clamping_respects_only_declared_bounds() {
        let count = MetricSpec::new("count", "").at_least(0.0);
        assert_eq!([-1.0, 7.0].map(|value| count.clamp(value)), [0.0, 7.0]);
        assert!(count.clamp(f64::NAN).is_nan());
    }
}
