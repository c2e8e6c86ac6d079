//! The complete rows of each source in a comparison.

mod axes;
mod counters;
mod remarks;
mod units;

use pcgkit_core::words;
use pcgkit_stats::grouped::Units;
use serde::Serialize;

pub use self::axes::MetricPair;
pub(crate) use self::axes::{check_choice, check_limits, choose_axes, limits_of};
pub(crate) use self::counters::counter_warnings;
pub(crate) use self::remarks::Remarks;
pub(crate) use self::units::{halves_of_units, warning_on_few_runs};
use super::short_names::short_names;
use crate::sample::{Magnitude, Tally};
use crate::{MetricSpec, Result, Samples, Status, bail};

/// A set that loses this share of its rows or more no longer stands for its source.
const MUCH_LEFT_OUT: f64 = 0.25;

/// How much of a source a comparison used.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SetSize {
    /// The source, with its settings. One that occurs again has its place in the list added, as in `cave #2`.
    pub source: String,
    /// The rows that define every metric.
    pub n: usize,
    /// The rows that were left out because some metric is undefined in them.
    pub n_undefined: usize,
    /// The samples that failed.
    pub n_failed: usize,
    /// The number of its runs, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub runs: Option<usize>,
    /// What figures call it.
    #[serde(skip)]
    pub(crate) short_name: String,
}

impl SetSize {
    pub(crate) fn left_out(&self) -> usize {
        self.n_undefined + self.n_failed
    }
}

/// What one of several sources is called.
#[derive(Debug, Clone)]
pub(crate) struct SetName {
    pub full: String,
    pub short: String,
}

impl SetName {
    /// One that occurs again has its place in the list added.
    pub fn all(sources: &[&Samples]) -> Vec<Self> {
        let mut names = Vec::new();
        for (place, samples) in sources.iter().enumerate() {
            let is_repeat = sources[..place].iter().any(|earlier| earlier.name() == samples.name());
            names.push(if is_repeat { format!("{} #{}", samples.name(), place + 1) } else { samples.name().into() });
        }
        short_names(&names).into_iter().zip(names).map(|(short, full)| Self { full, short }).collect()
    }
}

/// The rows of one source that define all of some metrics.
#[derive(Debug, Clone)]
pub(crate) struct Set {
    pub size: SetSize,
    /// Where each row is in the source's samples.
    pub rows: Vec<usize>,
    pub columns: Vec<Vec<f64>>,
    /// What tests rest on, unless that is the rows.
    pub units: Option<Units>,
}

impl Set {
    /// The set of each source, none of them empty.
    pub fn all(sources: &[&Samples], metrics: &[MetricSpec], warnings: &mut Vec<String>) -> Result<Vec<Self>> {
        if sources.len() > 1 {
            warnings.extend(counter_warnings(sources));
        }
        let mut sets = Vec::new();
        for (samples, name) in sources.iter().zip(SetName::all(sources)) {
            warnings.extend(Tally::of(samples).warnings()?);
            warnings.extend(samples.labels().warning_on_steps(&name.full));
            let set = Self::of(samples, name, metrics)?;
            let SetSize { source, n, .. } = &set.size;
            if *n == 0 {
                bail!("{source} has no {}", what_is_missing(samples, metrics));
            }
            if set.size.left_out() as f64 >= MUCH_LEFT_OUT * samples.len() as f64 {
                let n = words::thousands(*n);
                let all = words::count(samples.len(), "sample");
                warnings.push(format!("{source} is judged by only {n} of its {all}, which may flatter it"));
            }
            sets.push(set);
        }
        Ok(sets)
    }

    fn of(samples: &Samples, name: SetName, metrics: &[MetricSpec]) -> Result<Self> {
        let source = name.full;
        let column = |spec: &MetricSpec| samples.column(&spec.name).ok_or(format!("{source} lacks `{}`", spec.name));
        let whole = metrics.iter().map(column).collect::<Result<Vec<_>, _>>()?;
        let mut is_complete = vec![true; samples.len()];
        for column in &whole {
            for (is_complete, value) in is_complete.iter_mut().zip(*column) {
                *is_complete &= value.is_finite();
            }
        }
        let rows: Vec<usize> = (0..samples.len()).filter(|&row| is_complete[row]).collect();
        let columns: Vec<Vec<f64>> = whole.iter().map(|column| rows.iter().map(|&row| column[row]).collect()).collect();
        for (column, MetricSpec { name, .. }) in columns.iter().zip(metrics) {
            Magnitude::of(column).check(name, &source)?;
        }
        let n_failed = (0..samples.len()).filter(|&row| !is_complete[row] && samples.status(row) != Status::Ok).count();
        let n_undefined = samples.len() - rows.len() - n_failed;
        let labels = samples.labels().of_rows(&rows);
        let size =
            SetSize { source, n: rows.len(), n_undefined, n_failed, runs: labels.run_count(), short_name: name.short };
        Ok(Self { size, rows, columns, units: labels.units() })
    }

    pub fn name(&self) -> &str {
        &self.size.source
    }
}

fn is_ever_defined(samples: &Samples, metric: &MetricSpec) -> bool {
    samples.column(&metric.name).is_some_and(|column| column.iter().any(|value| value.is_finite()))
}

fn what_is_missing(samples: &Samples, metrics: &[MetricSpec]) -> String {
    const WAY_OUT: &str = "choose other metrics with --metric, or put a number there with --undefined VALUE";
    let never = words::list(metrics.iter().filter(|spec| !is_ever_defined(samples, spec)).map(|spec| &spec.name));
    if samples.is_empty() {
        "rows".into()
    } else if never.is_empty() {
        format!("row that defines every metric; {WAY_OUT}")
    } else {
        format!("row that defines {never}; {WAY_OUT}")
    }
}

/// The metrics of the first source, each with the first bounds that any source declares: a table has none.
pub(crate) fn shared_metrics(sources: &[&Samples]) -> Result<Vec<MetricSpec>> {
    let mut metrics = sources.first().ok_or("there is no source")?.metrics().to_vec();
    for spec in &mut metrics {
        for other in sources.iter().flat_map(|samples| samples.metrics()).filter(|other| other.name == spec.name) {
            spec.min = spec.min.or(other.min);
            spec.max = spec.max.or(other.max);
        }
    }
    Ok(metrics)
}

/// One metric's values in all the sets.
pub(crate) fn pooled(sets: &[Set], metric: usize) -> Vec<f64> {
    sets.iter().map(|set| set.columns[metric].as_slice()).collect::<Vec<_>>().concat()
}
