//! A metric that is only a spec and a function, so that a kind of content can list its metrics as a table.

use pcgkit::{Artifact, Metric, MetricSpec, Result, Shared};

/// A metric without options.
#[derive(Debug, Clone)]
pub struct Gauge<T> {
    spec: MetricSpec,
    read: fn(&T, &mut Shared) -> Option<f64>,
}

impl<T> Gauge<T> {
    pub(crate) fn new(spec: MetricSpec, read: fn(&T, &mut Shared) -> Option<f64>) -> Self {
        Self { spec, read }
    }
}

impl<T: Artifact + Clone> Metric for Gauge<T> {
    type Input = T;

    fn spec(&self) -> MetricSpec {
        self.spec.clone()
    }

    fn measure(&self, input: &T, shared: &mut Shared) -> Result<Option<f64>> {
        Ok((self.read)(input, shared))
    }
}

/// The mean of `(value, weight)` pairs, unless they have no weight.
pub(crate) fn weighted_mean(pairs: impl Iterator<Item = (f32, f32)>) -> Option<f64> {
    let mut sum = 0.0;
    let mut total_weight = 0.0;
    for (value, weight) in pairs {
        sum += f64::from(value) * f64::from(weight);
        total_weight += f64::from(weight);
    }
    if total_weight > 0.0 { Some(sum / total_weight) } else { None }
}

/// Asserts what the named gauges read.
#[cfg(test)]
pub(crate) fn assert_readings<T>(gauges: &[Gauge<T>], input: &T, expected: &[(&str, Option<f64>)]) {
    for &(name, expected) in expected {
        let gauge = gauges.iter().find(|gauge| gauge.spec.name == name).unwrap();
        let found = (gauge.read)(input, &mut Shared::default());
        let is_near = found.zip(expected).map_or(found == expected, |(a, b)| (a - b).abs() < 1e-3);
        assert!(is_near, "{name} is {found:?}, not {expected:?}");
    }
}
