//! The values of a parameter that keep a metric's mean in a band.

use std::str::FromStr;

use pcgkit_core::{Subject, suggest};

use crate::commands::shared::sweep::Profile;
use crate::{Error, Interval, MetricSpec, ParamRange, Result};

/// A band in which a metric should stay, parsed from `LOW..HIGH` or `METRIC=LOW..HIGH`.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct UsableBand {
    /// The metric, or `None` for every one that has no band of its own.
    pub metric: Option<String>,
    /// The band.
    pub band: Interval,
}

impl FromStr for UsableBand {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (metric, range) = match text.rsplit_once('=') {
            Some((metric, range)) => (Some(metric.trim().into()), range),
            None => (None, text),
        };
        Ok(Self { metric, band: ParamRange::parse_interval(range)? })
    }
}

impl UsableBand {
    pub(super) fn check(&self, measured: &[MetricSpec]) -> Result<()> {
        let names = || measured.iter().map(|spec| spec.name.as_str());
        if let Some(metric) = &self.metric
            && names().all(|name| name != metric)
        {
            let hint = suggest::hint(metric, names());
            let error = Error::new(format_args!("--usable names `{metric}`, which is not being measured{hint}"));
            return Err(error.about(Subject::Metric(metric.clone())).about_option("usable"));
        }
        Ok(())
    }

    pub(super) fn band_for(all: &[Self], metric: &MetricSpec) -> Option<Interval> {
        let find = |wanted: Option<&String>| all.iter().rfind(|usable| usable.metric.as_ref() == wanted);
        find(Some(&metric.name)).or(find(None)).map(|usable| usable.band)
    }
}

/// Where the line through the means lies in the band. For a boolean or a choice, the values that do.
pub(super) fn ranges(profile: &Profile, band: Interval) -> Vec<Interval> {
    let spec = &profile.spec;
    let means = profile.means();
    let mut ranges: Vec<Interval> = Vec::new();
    let mut add = |low: f64, high: f64| match ranges.last_mut().filter(|last| last.high >= low) {
        Some(last) => last.high = last.high.max(high),
        None if low <= high => ranges.push(Interval { low, high }),
        None => {}
    };
    for point in profile.defined() {
        let here = profile.values[point];
        if band.contains(means[point]) {
            add(here, here);
        }
        let Some(&next) = means.get(point + 1) else { continue };
        if next.is_nan() || spec.is_categorical() {
            continue;
        }
        // The shares of the way to the next point at which the line enters the band, and leaves it.
        let (enters, leaves) = if next != means[point] {
            let at_low = (band.low - means[point]) / (next - means[point]);
            let at_high = (band.high - means[point]) / (next - means[point]);
            (at_low.min(at_high).max(0.0), at_low.max(at_high).min(1.0))
        } else if band.contains(next) {
            (0.0, 1.0)
        } else {
            continue;
        };
        let value = |part: f64, round: fn(f64) -> f64| {
            if part == 0.0 {
                here
            } else if part == 1.0 {
                profile.values[point + 1]
            } else if spec.is_discrete() {
                round(here + part * (profile.values[point + 1] - here))
            } else {
                spec.at(profile.positions[point] + part * profile.width(point))
            }
        };
        if enters <= leaves {
            add(value(enters, f64::ceil), value(leaves, f64::floor));
        }
    }
    ranges
}
