//! Codependence highlighting: which other parameters behave differently after one is changed.

use pcgkit_core::bail_option;
use pcgkit_stats::jackknife::Jackknife;
use pcgkit_stats::summary::{Summary, defined};
use serde::Serialize;

use super::pair::{ParamPair, Side};
use crate::source::Swept;
use crate::{GeneratorSource, Interval, Result};

/// A change of one parameter, with the values as a user would type them.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ParamChange {
    /// The parameter.
    pub param: String,
    /// Its value before; `None` for the value that it is set to.
    pub from: Option<String>,
    /// Its value after.
    pub to: String,
}

impl ParamChange {
    /// A change from the value that the parameter is set to.
    pub fn new(param: &str, to: impl ToString) -> Self {
        Self { param: param.into(), from: None, to: to.to_string() }
    }

    pub(super) fn side(&self, source: &GeneratorSource) -> Result<Side> {
        let index = source.index_of(&self.param).map_err(|error| error.about_option("change"))?;
        let spec = source.params()[index].clone();
        let from = match &self.from {
            Some(from) => spec.parse(from).map_err(|error| error.about_option("from"))?,
            None => source.values()[index],
        };
        let to = spec.parse(&self.to).map_err(|error| error.about_option("to"))?;
        if from == to {
            bail_option!(
                "to",
                "{} would go from {} to the same value; give --from and --to different ones",
                self.param,
                spec.value(to)
            );
        }
        Ok(Side { param: Swept { index, spec }, values: vec![from, to] })
    }
}

/// How one parameter's curve differs after the change. Both sizes are in the metric's units and corrected for noise.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Highlight {
    /// The parameter whose curve it is.
    pub param: String,
    /// The metric.
    pub metric: String,
    /// How far the curve moves: the root mean square of the difference, where both curves are defined.
    pub shift: Option<f64>,
    /// Its 95% interval.
    pub shift_ci: Option<Interval>,
    /// How much its shape changes: the same, once the average difference is taken away.
    pub shape: Option<f64>,
    /// Its 95% interval.
    pub shape_ci: Option<Interval>,
    /// Its place by `shift` among the parameters, from 1.
    pub shift_rank: usize,
    /// Its place by `shape`.
    pub shape_rank: usize,
}

impl Highlight {
    pub(super) fn new(pair: &ParamPair, jackknife: &Jackknife) -> Self {
        let differences = |means: &[f64]| {
            let (before, after) = means.split_at(means.len() / 2);
            Summary::of(&after.iter().zip(before).map(|(after, before)| after - before).collect::<Vec<_>>())
        };
        let variance =
            |found: &Summary| if found.n == 1 { 0.0 } else { found.sd.powi(2) * (1.0 - 1.0 / found.n as f64) };
        let root_with_interval = |square: &dyn Fn(&Summary) -> f64| {
            let statistic = |means: &[f64]| square(&differences(means));
            let root = |square: f64| square.max(0.0).sqrt();
            let estimate = defined(jackknife.estimate(statistic).corrected).map(root);
            let interval = jackknife.interval(statistic).map(|interval| interval.map(root));
            (estimate, interval)
        };
        let (shift, shift_ci) = root_with_interval(&|found| found.mean.powi(2) + variance(found));
        let has_shape = differences(jackknife.means()).n > 1;
        let (shape, shape_ci) = if has_shape { root_with_interval(&variance) } else { (None, None) };
        Self {
            param: pair.param_b.clone(),
            metric: pair.metric.clone(),
            shift,
            shift_ci,
            shape,
            shape_ci,
            shift_rank: 0,
            shape_rank: 0,
        }
    }
}

/// Fills in the ranks, and orders by metric and then by shift.
pub(super) fn ranked(highlights: Vec<Highlight>, pairs: &[ParamPair]) -> Vec<Highlight> {
    let rank = |one: &Highlight, size: fn(&Highlight) -> Option<f64>| {
        1 + highlights.iter().filter(|other| other.metric == one.metric && size(other) > size(one)).count()
    };
    let with_ranks = |one: &Highlight| Highlight {
        shift_rank: rank(one, |of| of.shift),
        shape_rank: rank(one, |of| of.shape),
        ..one.clone()
    };
    let mut ranked: Vec<Highlight> = highlights.iter().map(with_ranks).collect();
    ranked.sort_by_key(|one| (pairs.iter().position(|pair| pair.metric == one.metric), one.shift_rank));
    ranked
}
