//! The complete rows of each source in a comparison.

use std::ops::RangeInclusive;

use pcgkit_core::{suggest, words};
use pcgkit_stats::histogram::{AxisPair, rank_pairs};
use serde::Serialize;

use crate::sample::Tally;
use crate::{Interval, MetricSpec, Result, Samples, bail};

/// A set that loses this share of its rows or more no longer stands for its source.
const MUCH_LEFT_OUT: f64 = 0.25;

/// Areas and densities multiply two metrics, which must neither overflow nor vanish.
const MAGNITUDES: RangeInclusive<f64> = 1e-100..=1e100;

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
}

impl SetSize {
    pub(crate) fn left_out(&self) -> usize {
        self.n_undefined + self.n_failed
    }
}

/// The rows of one source that define all of some metrics.
#[derive(Debug, Clone)]
pub(crate) struct Set {
    pub size: SetSize,
    /// Where each row is in the source's samples.
    pub rows: Vec<usize>,
    pub columns: Vec<Vec<f64>>,
}

impl Set {
    /// The set of each source, none of them empty.
    pub fn all(sources: &[&Samples], metrics: &[MetricSpec], warnings: &mut Vec<String>) -> Result<Vec<Self>> {
        let mut sets = Vec::new();
        for (place, samples) in sources.iter().enumerate() {
            let is_repeat = sources[..place].iter().any(|earlier| earlier.name() == samples.name());
            let name = if is_repeat { format!("{} #{}", samples.name(), place + 1) } else { samples.name().into() };
            warnings.extend(Tally::of(samples).warnings()?);
            let set = Self::of(samples, name, metrics)?;
            let SetSize { source, n, .. } = &set.size;
            if *n == 0 {
                bail!("{source} has no {}", what_is_missing(samples, metrics));
            }
            if set.size.left_out() as f64 >= MUCH_LEFT_OUT * samples.len() as f64 {
                let (n, all) = (words::thousands(*n), words::count(samples.len(), "sample"));
                warnings.push(format!("{source} is judged by only {n} of its {all}, which may flatter it"));
            }
            sets.push(set);
        }
        Ok(sets)
    }

    fn of(samples: &Samples, source: String, metrics: &[MetricSpec]) -> Result<Self> {
        let column = |spec: &MetricSpec| samples.column(&spec.name).ok_or(format!("{source} lacks `{}`", spec.name));
        let whole = metrics.iter().map(column).collect::<Result<Vec<_>, _>>()?;
        let mut is_complete = vec![true; samples.len()];
        for column in &whole {
            is_complete.iter_mut().zip(*column).for_each(|(is_complete, value)| *is_complete &= value.is_finite());
        }
        let rows: Vec<usize> = (0..samples.len()).filter(|&row| is_complete[row]).collect();
        let columns: Vec<Vec<f64>> = whole.iter().map(|column| rows.iter().map(|&row| column[row]).collect()).collect();
        for (column, MetricSpec { name, .. }) in columns.iter().zip(metrics) {
            let largest = column.iter().fold(0.0, |largest: f64, value| largest.max(value.abs()));
            if largest > 0.0 && !MAGNITUDES.contains(&largest) {
                bail!(
                    "the largest `{name}` of {source} is {largest:e} in size; change its units to bring that into 1e-100..1e100"
                );
            }
        }
        let n_failed = Tally::of(samples).failed;
        let size = SetSize { source, n: rows.len(), n_undefined: samples.len() - rows.len() - n_failed, n_failed };
        Ok(Self { size, rows, columns })
    }

    pub fn name(&self) -> &str {
        &self.size.source
    }
}

/// Warnings about sets. One that holds for several is given once.
#[derive(Default)]
pub(super) struct Remarks {
    /// Each text with the sets that it holds for.
    said: Vec<(String, Vec<String>)>,
}

impl Remarks {
    pub fn say(&mut self, text: String, set: &Set) {
        match self.said.iter_mut().find(|(said, _)| *said == text) {
            Some((_, sets)) if sets.iter().any(|name| name == set.name()) => {}
            Some((_, sets)) => sets.push(set.name().into()),
            None => self.said.push((text, vec![set.name().into()])),
        }
    }

    pub fn warnings(self) -> impl Iterator<Item = String> {
        self.said.into_iter().map(|(text, sets)| format!("in {}, {text}", words::list(sets)))
    }
}

fn is_ever_defined(samples: &Samples, metric: &MetricSpec) -> bool {
    samples.column(&metric.name).is_some_and(|column| column.iter().any(|value| value.is_finite()))
}

fn what_is_missing(samples: &Samples, metrics: &[MetricSpec]) -> String {
    const WAY_OUT: &str = "choose other metrics with --metric, or put a number there with --undefined VALUE";
    let never = words::list(metrics.iter().filter(|spec| !is_ever_defined(samples, spec)).map(|spec| &spec.name));
    match (samples.len(), never.as_str()) {
        (0, _) => "rows".into(),
        (_, "") => format!("row that defines every metric; {WAY_OUT}"),
        _ => format!("row that defines {never}; {WAY_OUT}"),
    }
}

/// The metrics of the first source, each with the first bounds that any source declares: a table has none.
pub(crate) fn shared_metrics(sources: &[&Samples]) -> Result<Vec<MetricSpec>> {
    let mut metrics = sources.first().ok_or("there is no source")?.metrics().to_vec();
    for spec in &mut metrics {
        for other in sources.iter().flat_map(|samples| samples.metrics()).filter(|other| other.name == spec.name) {
            (spec.min, spec.max) = (spec.min.or(other.min), spec.max.or(other.max));
        }
    }
    Ok(metrics)
}

/// One metric's values in all the sets.
pub(crate) fn pooled(sets: &[Set], metric: usize) -> Vec<f64> {
    sets.iter().map(|set| set.columns[metric].as_slice()).collect::<Vec<_>>().concat()
}

/// How well two metrics serve as the axes of a plot.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct MetricPair {
    /// The first metric.
    pub metric_x: String,
    /// The second.
    pub metric_y: String,
    /// Their rank correlation with each other.
    pub correlation: f64,
    /// The mean, over the other metrics, of the stronger absolute rank correlation with one of the two.
    pub represents: f64,
    /// `represents` minus the size of `correlation`; higher is better.
    pub score: f64,
}

/// The one or two metrics of the sources. Of more, the best two, with the ranking of all pairs.
pub(crate) fn choose_axes(
    sources: &[&Samples],
    warnings: &mut Vec<String>,
) -> Result<(Vec<MetricSpec>, Vec<MetricPair>)> {
    let all = shared_metrics(sources)?;
    if all.len() <= 2 {
        return Ok((all, Vec::new()));
    }
    let is_usable = |spec: &&MetricSpec| sources.iter().all(|samples| is_ever_defined(samples, spec));
    let usable: Vec<MetricSpec> = all.iter().filter(is_usable).cloned().collect();
    let metrics = if usable.len() < 2 { &all } else { &usable };
    let sets = Set::all(sources, metrics, &mut Vec::new())?;
    let ranking = rank_pairs(&(0..metrics.len()).map(|metric| pooled(&sets, metric)).collect::<Vec<_>>());
    let Some(best) = ranking.first() else {
        bail!("fewer than two of the metrics vary, so there is no pair to rank; name the axes with --metric");
    };
    let pair = |&AxisPair { columns, correlation, represents, score }: &AxisPair| {
        let [metric_x, metric_y] = columns.map(|metric| metrics[metric].name.clone());
        MetricPair { metric_x, metric_y, correlation, represents, score }
    };
    let pairs: Vec<MetricPair> = ranking.iter().map(pair).collect();
    let unranked = all
        .iter()
        .map(|spec| &spec.name)
        .filter(|&name| !pairs.iter().any(|pair| [&pair.metric_x, &pair.metric_y].contains(&name)));
    let unranked = words::list(unranked);
    if !unranked.is_empty() {
        warnings.push(format!("constant or never defined, and so left out of the ranking of pairs: {unranked}"));
    }
    Ok((best.columns.map(|metric| metrics[metric].clone()).to_vec(), pairs))
}

/// The ends that were asked for along a metric's axis; the last wins.
pub(crate) fn limits_of(limits: &[(String, Interval)], metric: &str) -> Option<Interval> {
    limits.iter().rfind(|(name, _)| name == metric).map(|&(_, ends)| ends)
}

/// Refuses limits that are empty, or of a metric that is not measured.
pub(crate) fn check_limits(limits: &[(String, Interval)], metrics: &[MetricSpec]) -> Result<()> {
    for (name, Interval { low, high }) in limits {
        if metrics.iter().all(|spec| spec.name != *name) {
            let hint = suggest::hint(name, metrics.iter().map(|spec| spec.name.as_str()));
            bail!("--limits names `{name}`, which is not measured{hint}");
        }
        if !(high - low).is_normal() || low > high {
            bail!("--limits of `{name}` must run from a lower number to a higher one");
        }
    }
    Ok(())
}
