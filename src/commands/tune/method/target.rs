//! What a metric's mean should be.

use std::fmt;
use std::str::FromStr;

use pcgkit_core::Subject;

use crate::{Error, MetricSpec, ParamRange, Result, bail};

/// The default tolerance, as a share of the metric's range or else of the wanted value.
const TOLERANCE: f64 = 0.02;

/// What one metric's mean should be, parsed from `density=0.45`, `density=0.45+-0.01`, `regions=2..4` or
/// `openness>=0.5`.
#[derive(Debug, Clone, PartialEq)]
pub struct Target {
    metric: String,
    kind: TargetKind,
    text: String,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum TargetKind {
    Near { value: f64, tolerance: Option<f64> },
    Between { low: f64, high: f64 },
}

/// A target with its tolerance settled.
#[derive(Debug, Clone)]
pub(super) struct Band {
    /// The metric's column in the samples.
    pub column: usize,
    /// Either end may be infinite.
    pub low: f64,
    pub high: f64,
    /// The size of a miss that matters, by which misses of different metrics are compared.
    pub unit: f64,
}

impl FromStr for Target {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((metric, rest)) =
            text.find(['=', '<', '>']).map(|at| text.split_at(at)).filter(|(metric, _)| !metric.trim().is_empty())
        else {
            bail!(
                "write a target as METRIC=VALUE, METRIC=LOW..HIGH, METRIC>=VALUE or METRIC<=VALUE, in quotes if it has < or >"
            );
        };
        let (operator, wanted) = rest.split_at(rest.find(|sign| !"=<>".contains(sign)).unwrap_or(rest.len()));
        let wanted = &wanted.replace('%', "e-2");
        let number = |text: &str| match text.trim().parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(number),
            _ => bail!("`{}` is not a number", text.trim()),
        };
        let kind = match (operator, wanted.split_once("+-").or(wanted.split_once('±'))) {
            (">=", _) => TargetKind::Between { low: number(wanted)?, high: f64::INFINITY },
            (">", _) => TargetKind::Between { low: number(wanted)?.next_up(), high: f64::INFINITY },
            ("<=", _) => TargetKind::Between { low: f64::NEG_INFINITY, high: number(wanted)? },
            ("<", _) => TargetKind::Between { low: f64::NEG_INFINITY, high: number(wanted)?.next_down() },
            ("=" | "==", Some((_, tolerance))) if number(tolerance)? <= 0.0 => bail!("the tolerance must be above 0"),
            ("=" | "==", Some((value, tolerance))) => {
                TargetKind::Near { value: number(value)?, tolerance: Some(number(tolerance)?) }
            }
            ("=" | "==", None) if wanted.contains("..") => {
                let (low, high) = ParamRange::parse_ends(wanted)?;
                TargetKind::Between { low, high }
            }
            ("=" | "==", None) => TargetKind::Near { value: number(wanted)?, tolerance: None },
            _ => bail!("`{operator}` is no comparison; use =, <, <=, > or >="),
        };
        Ok(Self { metric: metric.trim().into(), kind, text: text.trim().into() })
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Target {
    /// The metric that it is about.
    pub fn metric(&self) -> &str {
        &self.metric
    }

    pub(super) fn band(&self, measured: &[MetricSpec], tolerance: Option<f64>) -> Result<Band> {
        let Some(column) = measured.iter().position(|spec| spec.name == self.metric) else {
            let metric = &self.metric;
            let message =
                format!("the target `{self}` needs the metric `{metric}`, which the sampler does not measure");
            return Err(Error::from(message).about(Subject::Metric(metric.clone())).about_option("target"));
        };
        let range = measured[column].max.zip(measured[column].min).map(|(max, min)| max - min);
        let usual = |wanted: f64| {
            TOLERANCE * range.into_iter().chain([wanted.abs()]).find(|&size| size > 1e-300).unwrap_or(1.0)
        };
        Ok(match self.kind {
            TargetKind::Near { value, tolerance: own } => {
                let tolerance = own.or(tolerance).unwrap_or(usual(value));
                Band { column, low: value - tolerance, high: value + tolerance, unit: tolerance }
            }
            TargetKind::Between { low, high } => {
                let finite_end = if high.is_finite() { high } else { low };
                Band { column, low, high, unit: usual(finite_end).min((high - low) / 2.0) }
            }
        })
    }
}

impl Band {
    /// How far outside the band a value lies; negative inside, and NaN if undefined.
    pub fn miss(&self, value: f64) -> f64 {
        (self.low - value).max(value - self.high)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ends(text: &str) -> (f64, f64) {
        let metrics = [MetricSpec::new("share", "").between(0.0, 1.0), MetricSpec::new("steps", "").at_least(0.0)];
        let band = text.parse::<Target>().unwrap().band(&metrics, None).unwrap();
        (band.low, band.high)
    }

    #[test]
    fn each_form_gives_its_band() {
        let bands = ["share=0.5", "steps = 100", "steps=8+-1", "steps=2..4", "share>=0.9"].map(ends);
        assert_eq!(bands, [(0.48, 0.52), (98.0, 102.0), (7.0, 9.0), (2.0, 4.0), (0.9, f64::INFINITY)]);
        assert_eq!(ends("share=25%..50%"), (0.25, 0.5));
        let (_, high) = ends("steps<3");
        assert!(high < 3.0);
    }

    #[test]
    fn mistakes_are_refused() {
        for text in ["share", "=1", "share=", "share=>1", "share=nan", "share=1+-0", "share=2..1", "share<1..2"] {
            assert!(text.parse::<Target>().is_err(), "{text}");
        }
    }
}
