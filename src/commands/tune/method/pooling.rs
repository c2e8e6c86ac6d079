//! Closing in on targets that are narrower than one trial can resolve.
//!
//! A race judges each trial by its own samples, so under much noise it can neither tell a near miss from a hit nor see
//! which way to go. Here all the trials around a place are pooled in one fitted surface. Each round samples the place
//! and a step to either side of it along every continuous parameter, and then moves to where the surface is best.

use pcgkit_stats::local_fit::{LocalFit, Measurement};

use super::race::Race;
use super::target::Band;
use super::trial::{self, LEAST_DEFINED, Trial};
use crate::Result;

/// The step to either side, and the furthest move in one round, as a share of each parameter's range.
const REACH: f64 = 0.12;
const FIRST_SAMPLES: usize = 4;
/// Samples at each side are for the slopes alone, so the middle gets this many times more for each parameter.
const MIDDLE_WEIGHT: usize = 2;

/// How pooling around one trial ended.
pub(super) enum Pooled {
    /// At this trial, which seems to meet the targets.
    Winner(usize),
    /// At this trial, which is the best nearby but does not.
    Miss(usize),
}

/// One fitted surface for each target, around one place.
struct Surfaces<'a> {
    bands: &'a [Band],
    fits: Vec<LocalFit>,
    /// The standard deviation between seeds of each target's metric.
    sds: Vec<f64>,
}

impl Race<'_> {
    /// Goes on from `start` until the pooled trials decide, or the search has made `limit` samples.
    pub(super) fn pool_around(&mut self, start: usize, limit: usize) -> Result<Pooled> {
        let axes = self.space.continuous_axes();
        let mut middle = start;
        let mut each = FIRST_SAMPLES;
        let mut is_hopeful = false;
        loop {
            let left = limit.saturating_sub(self.tally.total);
            each = each.min(left / ((2 + MIDDLE_WEIGHT) * axes.len()));
            if each == 0 {
                return Ok(if is_hopeful { Pooled::Winner(middle) } else { Pooled::Miss(middle) });
            }
            self.sample_star(middle, &axes, each)?;
            let centre = self.trials[middle].place.clone();
            let Some(surfaces) = Surfaces::around(&centre, &axes, self) else { return Ok(Pooled::Miss(middle)) };
            let step = surfaces.best_step(&axes.iter().map(|&axis| centre[axis]).collect::<Vec<f64>>());
            let mut place = centre.clone();
            for (&axis, step) in axes.iter().zip(&step) {
                place[axis] += REACH * step;
            }
            // The surface is only trusted near the samples that it has just been given.
            let has_settled = step.iter().all(|step| step.abs() < 0.3);
            is_hopeful = surfaces.worst_miss(&step, 0.0) <= 0.0;
            let is_sure_hit = has_settled && surfaces.worst_miss(&step, 3.0) <= 0.0;
            let is_sure_miss = has_settled && surfaces.worst_miss(&step, -3.0) > 0.0;
            if !self.is_free(&place) {
                return Ok(Pooled::Miss(middle));
            }
            middle = self.find_or_add(&place);
            if is_sure_hit && !self.trials[middle].is_settled {
                return Ok(Pooled::Winner(middle));
            }
            if is_sure_miss {
                return Ok(Pooled::Miss(middle));
            }
            each = if has_settled { 2 * each } else { each + each / 4 };
        }
    }

    fn sample_star(&mut self, middle: usize, axes: &[usize], each: usize) -> Result<()> {
        let centre = self.trials[middle].place.clone();
        let mut requests = vec![(middle, MIDDLE_WEIGHT * axes.len() * each)];
        for &axis in axes {
            for side in [-REACH, REACH] {
                let mut place = centre.clone();
                place[axis] = (place[axis] + side).clamp(0.0, 1.0);
                requests.push((self.find_or_add(&place), each));
            }
        }
        self.sample_pooled(&requests)
    }
}

impl<'a> Surfaces<'a> {
    /// `None` if too few of the samples around the place are defined.
    fn around(centre: &[f64], axes: &[usize], race: &'a Race) -> Option<Self> {
        let is_near = |trial: &&Trial| {
            let is_close = |axis: usize| {
                let distance = (trial.place[axis] - centre[axis]).abs();
                if axes.contains(&axis) { distance <= 1.5 * REACH } else { distance == 0.0 }
            };
            (0..centre.len()).all(is_close) && trial.defined_share() >= LEAST_DEFINED
        };
        let near: Vec<&Trial> = race.trials.iter().filter(is_near).collect();
        if !near.iter().any(|trial| trial.place == centre) {
            return None;
        }
        let mut surfaces = Self { bands: &race.bands, fits: Vec::new(), sds: Vec::new() };
        for target in 0..race.bands.len() {
            let mut measurements = Vec::new();
            let mut squares = 0.0;
            let mut freedom = 0.0;
            for trial in &near {
                let summary = trial.summaries[target];
                let offset: Vec<f64> = axes.iter().map(|&axis| (trial.place[axis] - centre[axis]) / REACH).collect();
                // What the surface cannot follow grows with the distance, so far trials count for less.
                let weight = summary.n as f64 / (1.0 + offset.iter().map(|step| step * step).sum::<f64>());
                measurements.push(Measurement { offset, mean: summary.mean, weight });
                if summary.n > 1 {
                    squares += summary.sd.powi(2) * (summary.n - 1) as f64;
                    freedom += (summary.n - 1) as f64;
                }
            }
            surfaces.fits.push(LocalFit::new(axes.len(), &measurements));
            surfaces.sds.push((squares / f64::max(freedom, 1.0)).sqrt());
        }
        Some(surfaces)
    }

    /// The step, in units of [`REACH`], to where the surfaces lie best inside the targets. `positions` are the
    /// centre's along the axes.
    fn best_step(&self, positions: &[f64]) -> Vec<f64> {
        // The small cost of moving picks the nearest of equally good places.
        let cost = |step: &[f64]| {
            let distance: f64 = step.iter().map(|step| step * step).sum();
            trial::loss(self.bands, self.fits.iter().map(|fit| fit.at(step))) + self.cost_of_moving() * distance
        };
        let mut best = vec![0.0; positions.len()];
        let mut least = cost(&best);
        let mut stride = 0.5;
        while stride > 1e-4 {
            let before = least;
            for (axis, position) in positions.iter().enumerate() {
                for change in [-stride, stride] {
                    let mut step = best.clone();
                    step[axis] =
                        (step[axis] + change).clamp(-1.0, 1.0).clamp(-position / REACH, (1.0 - position) / REACH);
                    if cost(&step) < least {
                        least = cost(&step);
                        best = step;
                    }
                }
            }
            if least > before * (1.0 - 1e-6) - 1e-9 {
                stride /= 2.0;
            }
        }
        best
    }

    /// A whole step must gain about as much as noise alone would promise, or the search would wander.
    fn cost_of_moving(&self) -> f64 {
        let centre_errors = self.fits.iter().zip(&self.sds).zip(self.bands);
        centre_errors.map(|((fit, sd), band)| (fit.error_at_centre() * sd / band.unit).powi(2)).sum()
    }

    /// As [`Trial::worst_miss`], at a step from the centre.
    fn worst_miss(&self, step: &[f64], errors: f64) -> f64 {
        let misses = self.bands.iter().zip(&self.fits).zip(&self.sds);
        misses
            .map(|((band, fit), sd)| (band.miss(fit.at(step)) + errors * sd * fit.error_at(step)) / band.unit)
            .fold(f64::NEG_INFINITY, f64::max)
    }
}
