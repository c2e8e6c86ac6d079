//! The metrics that serve as axes, and where those end.

use std::collections::HashSet;

use pcgkit_core::{Subject, bail_option, suggest, words};
use pcgkit_stats::correlation::{AxisPair, rank_pairs};
use serde::Serialize;

use super::{Set, is_ever_defined, pooled, shared_metrics};
use crate::progress::Progress;
use crate::{Error, Interval, MetricSpec, Result, Samples};

/// Half a million pairs, each of which is scored against every other metric and gets a row in a table.
const MOST_RANKED: usize = 1000;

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

/// Refuses to choose the axes among too many metrics.
pub(crate) fn check_choice(metrics: &[MetricSpec]) -> Result<()> {
    if metrics.len() > MOST_RANKED {
        bail_option!(
            "metric",
            "{} make {}, which are too many to rank; name the two axes with --metric, or up to {} to choose from",
            words::count(metrics.len(), "metric"),
            words::count(metrics.len() * (metrics.len() - 1) / 2, "pair"),
            words::thousands(MOST_RANKED)
        );
    }
    Ok(())
}

/// The one or two metrics of the sources. Of more, the best two, with the ranking of all pairs.
pub(crate) fn choose_axes(
    sources: &[&Samples],
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<(Vec<MetricSpec>, Vec<MetricPair>)> {
    let all = shared_metrics(sources)?;
    if all.len() <= 2 {
        return Ok((all, Vec::new()));
    }
    check_choice(&all)?;
    let is_usable = |spec: &&MetricSpec| sources.iter().all(|samples| is_ever_defined(samples, spec));
    let usable: Vec<MetricSpec> = all.iter().filter(is_usable).cloned().collect();
    let metrics = if usable.len() < 2 { &all } else { &usable };
    let sets = Set::all(sources, metrics, &mut Vec::new())?;
    let columns: Vec<Vec<f64>> = (0..metrics.len()).map(|metric| pooled(&sets, metric)).collect();
    let ranking = progress.metered("ranking the pairs of metrics", |meter| rank_pairs(&columns, meter));
    let Some(best) = ranking.first() else {
        bail_option!(
            "metric",
            "fewer than two of the metrics vary, so there is no pair to rank; name the axes with --metric"
        );
    };
    let pair = |&AxisPair { columns, correlation, represents, score }: &AxisPair| {
        let [metric_x, metric_y] = columns.map(|metric| metrics[metric].name.clone());
        MetricPair { metric_x, metric_y, correlation, represents, score }
    };
    let pairs: Vec<MetricPair> = ranking.iter().map(pair).collect();
    let ranked: HashSet<&String> = pairs.iter().flat_map(|pair| [&pair.metric_x, &pair.metric_y]).collect();
    let unranked = words::list(all.iter().map(|spec| &spec.name).filter(|name| !ranked.contains(name)));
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
        let refuse =
            |message: String| Err(Error::from(message).about(Subject::Metric(name.clone())).about_option("limits"));
        if metrics.iter().all(|spec| spec.name != *name) {
            let hint = suggest::hint(name, metrics.iter().map(|spec| spec.name.as_str()));
            return refuse(format!("--limits names `{name}`, which is not measured{hint}"));
        }
        if !(high - low).is_normal() || low > high {
            return refuse(format!("--limits of `{name}` must run from a lower number to a higher one"));
        }
    }
    Ok(())
}
