//! One metric's means along one parameter, and what of their shape is more than noise.

use std::ops::RangeInclusive;

use pcgkit_stats::jackknife::Jackknife;
use pcgkit_stats::summary::{ALPHA, Summary, is_rate, t_critical};
use pcgkit_stats::{binomial, isotonic};

use crate::{Interval, ParamSpec};

/// A move of less than this share of the whole is no turning point, however sure it is.
const LEAST_TURN: f64 = 0.02;

pub(crate) struct Profile {
    pub spec: ParamSpec,
    /// The parameter's value at each point, rising.
    pub values: Vec<f64>,
    /// The same on a slider from 0 to 1.
    pub positions: Vec<f64>,
    pub summaries: Vec<Summary>,
    /// Whether the metric is 0 or 1 at every point.
    pub is_rate: bool,
    pub jackknife: Jackknife,
    /// The greatest mean less the least; NaN if no point is defined.
    pub impact: f64,
}

/// Consecutive points over which the mean moves one way. Neighbouring runs share their turning point.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Run {
    pub points: RangeInclusive<usize>,
    pub rising: bool,
}

impl Profile {
    pub fn new(spec: &ParamSpec, values: Vec<f64>, cells: &[&[f64]], may_be_a_rate: bool) -> Self {
        let jackknife = Jackknife::new(cells);
        let range = Summary::of(jackknife.means());
        Self {
            spec: spec.clone(),
            positions: values.iter().map(|&value| spec.position(value)).collect(),
            values,
            summaries: cells.iter().map(|cell| Summary::of(cell)).collect(),
            is_rate: may_be_a_rate && cells.iter().all(|cell| is_rate(cell)),
            impact: range.max - range.min,
            jackknife,
        }
    }

    /// NaN where no sample is defined.
    pub fn means(&self) -> &[f64] {
        self.jackknife.means()
    }

    /// The points that have a mean.
    pub fn defined(&self) -> Vec<usize> {
        (0..self.values.len()).filter(|&point| self.summaries[point].n > 0).collect()
    }

    /// The first point of each pair of defined neighbours.
    pub fn segments(&self) -> Vec<usize> {
        (0..self.values.len().saturating_sub(1)).filter(|&point| !self.change(point, point + 1).is_nan()).collect()
    }

    /// The share of the slider that lies between a point and the next.
    pub fn width(&self, segment: usize) -> f64 {
        self.positions[segment + 1] - self.positions[segment]
    }

    pub fn change(&self, from: usize, to: usize) -> f64 {
        self.means()[to] - self.means()[from]
    }

    /// How far off that change may be, but for a chance of `alpha`. NaN with too few samples.
    pub fn margin(&self, from: usize, to: usize, alpha: f64) -> f64 {
        let fewest = self.summaries[from].n.min(self.summaries[to].n).min(self.jackknife.leave_outs().len());
        t_critical(fewest.saturating_sub(1), alpha) * self.jackknife.estimate(|means| means[to] - means[from]).error
    }

    /// The 95% interval of that change.
    pub fn change_interval(&self, from: usize, to: usize) -> Option<Interval> {
        let change = self.change(from, to);
        let mut margin = self.margin(from, to, ALPHA);
        if self.is_rate && margin >= 0.0 {
            // Seeds that all agree show no noise, yet a few more might not have.
            let fewest = self.summaries[from].n.min(self.summaries[to].n);
            margin = margin.max(binomial::interval(0, fewest as u64).high);
        }
        let interval = Interval::around(change, margin)?;
        Some(if self.is_rate { interval.map(|end| end.clamp(-1.0, 1.0)) } else { interval })
    }

    /// Whether two points really differ. Any pair may be picked, so the level is shared among all pairs.
    pub fn differ(&self, a: usize, b: usize) -> bool {
        let pairs = self.values.len() * (self.values.len() - 1) / 2;
        let rounding = 1e-12 * self.means()[a].abs().max(self.means()[b].abs());
        let size = self.change(a, b).abs();
        size > rounding.max(LEAST_TURN * self.impact) && size > self.margin(a, b, ALPHA / pairs as f64)
    }

    /// The curve, cut at its real turning points. Empty if the parameter has no detectable effect.
    pub fn runs(&self) -> Vec<Run> {
        let defined = self.defined();
        let (Some(&first), Some(&last)) = (defined.first(), defined.last()) else { return Vec::new() };
        let moves = |from, to, up: bool| (self.change(from, to) > 0.0) == up && self.differ(from, to);
        let mut runs = Vec::new();
        let mut start = first;
        let mut rising = None;
        // The lowest and the highest point since the last turn.
        let mut lowest = first;
        let mut highest = first;
        for point in defined {
            let turn = [(lowest, true), (highest, false)]
                .into_iter()
                .find(|&(from, up)| rising != Some(up) && moves(from, point, up));
            if let Some((extreme, up)) = turn {
                if let Some(rising) = rising {
                    runs.push(Run { points: start..=extreme, rising });
                    start = extreme;
                }
                rising = Some(up);
                lowest = point;
                highest = point;
            }
            if self.change(lowest, point) < 0.0 {
                lowest = point;
            }
            if self.change(highest, point) > 0.0 {
                highest = point;
            }
        }
        if let Some(rising) = rising {
            runs.push(Run { points: start..=last, rising });
        }
        runs
    }

    /// The means with the noise fitted away: within each run they move one way only.
    pub fn fitted(&self, runs: &[Run]) -> Vec<f64> {
        let mut fitted = self.means().to_vec();
        for run in runs {
            let points: Vec<usize> = run.points.clone().filter(|&point| self.summaries[point].n > 0).collect();
            let means: Vec<f64> = points.iter().map(|&point| self.means()[point]).collect();
            let weights: Vec<f64> = points.iter().map(|&point| self.summaries[point].n as f64).collect();
            for (point, mean) in points.into_iter().zip(isotonic::fit(&means, &weights, run.rising)) {
                fitted[point] = mean;
            }
        }
        fitted
    }

    /// The value half way along a segment, unless no value lies inside it.
    pub fn midpoint(&self, segment: usize) -> Option<f64> {
        let middle = self.spec.tidy(self.spec.at(self.positions[segment] + self.width(segment) / 2.0));
        if self.values[segment] < middle && middle < self.values[segment + 1] { Some(middle) } else { None }
    }
}
