//! Choosing what to try next: where a model of the trials so far gives the best chance of meeting all targets.

use pcgkit_core::Rng;
use pcgkit_stats::gaussian_process::{Belief, Kernel, Observation};
use rayon::prelude::*;

use super::space::TunedParams;
use super::target::Band;
use super::trial::{self, LEAST_DEFINED, Trial};

/// The model sees the latest trials and the best few of each neighbourhood, which bounds its cost.
const LATEST_SEEN: usize = 20;
const BEST_SEEN: usize = 130;
const CANDIDATES: usize = 500;
const PARENTS: usize = 24;
/// Places are neighbours if no parameter differs by this share of its range.
const NEIGHBOURHOOD: f64 = 0.099;
/// What each neighbour that has been tried takes off a place's log-chance. The model is too sure of itself
/// near cliffs, and would otherwise circle a near miss for ever.
const CROWDING: f64 = 0.5;

pub(super) struct Guide {
    /// One for each target, and a last one for the share of samples that are defined.
    kernels: Vec<Kernel>,
    /// How many trials there were when the kernels were last adapted.
    adapted_at: usize,
}

/// A place that could be tried, with what the models expect of it.
struct Prospect {
    place: Vec<f64>,
    /// The log of its chance to meet all targets, less the penalty for crowding.
    promise: f64,
    loss: f64,
}

impl Guide {
    pub fn new(space: &TunedParams, targets: usize) -> Self {
        let kernel = Kernel::new(space.params.iter().map(|param| param.spec.is_categorical()).collect());
        Self { kernels: vec![kernel; targets + 1], adapted_at: 0 }
    }

    /// Places to try, the most promising first.
    pub fn propose(&mut self, state: &SearchState, rng: &mut Rng) -> Vec<Vec<f64>> {
        let SearchState { space, bands, trials, .. } = *state;
        let mut seen = state.best_of_each_neighbourhood(3, BEST_SEEN);
        seen.extend(trials.len().saturating_sub(LATEST_SEEN)..trials.len());
        seen.retain(|&index| trials[index].samples() > 0);
        seen.sort_unstable();
        seen.dedup();
        let seen: Vec<&Trial> = seen.into_iter().map(|index| &trials[index]).collect();
        let observations: Vec<Vec<Observation>> =
            (0..=bands.len()).map(|output| observe(&seen, output, state.usual)).collect();
        if 4 * trials.len() >= 5 * self.adapted_at {
            let learnable = self.kernels.par_iter_mut().zip(&observations).filter(|(_, seen)| !seen.is_empty());
            learnable.for_each(|(kernel, seen)| kernel.adapt(seen));
            self.adapted_at = trials.len();
        }
        let models: Vec<_> = self
            .kernels
            .iter()
            .zip(&observations)
            .map(|(kernel, seen)| if seen.is_empty() { None } else { Some(kernel.fit(seen)) })
            .collect();

        let judge = |place: Vec<f64>| {
            let unknown = Belief { mean: 1.0, sd: 1.0 };
            let beliefs: Vec<Belief> =
                models.iter().map(|model| model.as_ref().map_or(unknown, |model| model.predict(&place))).collect();
            let defined = beliefs[bands.len()];
            let chances =
                bands.iter().zip(&beliefs).map(|(band, belief)| belief.log_chance_within(band.low, band.high));
            let loss = if defined.mean < LEAST_DEFINED {
                f64::INFINITY
            } else {
                trial::loss(bands, beliefs.iter().map(|belief| belief.mean))
            };
            let chance = chances.sum::<f64>() + defined.log_chance_within(LEAST_DEFINED, f64::INFINITY);
            let neighbours = trials.iter().filter(|trial| space.is_within(NEIGHBOURHOOD, &trial.place, &place)).count();
            Prospect { place, promise: chance - CROWDING * neighbours as f64, loss }
        };
        let mut judged: Vec<_> = state.candidates(rng).into_par_iter().map(judge).collect();
        judged.sort_by(|a, b| b.promise.total_cmp(&a.promise));
        // A second look around the best of them finds what a first scattering is too coarse for.
        let closer: Vec<_> = (0..CANDIDATES / 2)
            .filter_map(|index| Some(space.near(&judged.get(index % PARENTS)?.place, rng)))
            .collect();
        judged.par_extend(closer.into_par_iter().filter(|place| state.is_free(place)).map(judge));
        judged.sort_by(|a, b| b.promise.total_cmp(&a.promise));
        // Where no place has a chance, chances only explore. The nearest miss must be pursued as well.
        if let Some(nearest) = (0..judged.len()).min_by(|&a, &b| judged[a].loss.total_cmp(&judged[b].loss)) {
            judged[..=nearest].rotate_right(1);
        }
        judged.into_iter().map(|prospect| prospect.place).collect()
    }
}

/// The state of a search, as the guide needs it.
#[derive(Clone, Copy)]
pub(super) struct SearchState<'a> {
    pub space: &'a TunedParams,
    pub bands: &'a [Band],
    pub trials: &'a [Trial],
    /// The trials' indices, the least loss first.
    pub ranked: &'a [usize],
    /// Each target's usual variance between seeds.
    pub usual: &'a [f64],
    /// The solutions so far.
    pub taken: &'a [Vec<f64>],
}

impl SearchState<'_> {
    /// Whether a place would be a new kind of solution.
    pub fn is_free(&self, place: &[f64]) -> bool {
        !self.taken.iter().any(|taken| self.space.are_alike(taken, place))
    }

    /// Up to `most` trials, the best first, of which no neighbourhood has more than `each`.
    fn best_of_each_neighbourhood(&self, each: usize, most: usize) -> Vec<usize> {
        let mut chosen: Vec<usize> = Vec::new();
        for &index in self.ranked {
            let is_near = |&&other: &&usize| {
                self.space.is_within(NEIGHBOURHOOD, &self.trials[other].place, &self.trials[index].place)
            };
            if chosen.len() < most && chosen.iter().filter(is_near).count() < each {
                chosen.push(index);
            }
        }
        chosen
    }

    fn candidates(&self, rng: &mut Rng) -> Vec<Vec<f64>> {
        let best = self.best_of_each_neighbourhood(1, 3 * PARENTS).into_iter().map(|index| &self.trials[index].place);
        let parents: Vec<&Vec<f64>> = best.filter(|place| self.is_free(place)).take(PARENTS).collect();
        let candidate = |index: usize| match parents.get(index % (PARENTS + PARENTS / 2)) {
            Some(parent) => self.space.near(parent, rng),
            None => self.space.random(rng),
        };
        (0..CANDIDATES).map(candidate).filter(|place| self.is_free(place)).collect()
    }
}

/// What the trials say of one target's mean or, past the last target, of the share that is defined.
fn observe<'a>(seen: &[&'a Trial], output: usize, usual: &[f64]) -> Vec<Observation<'a>> {
    if output == usual.len() {
        let observation =
            |trial: &&'a Trial| Observation { place: &trial.place, value: trial.defined_share(), noise: 0.02 };
        return if seen.iter().all(|trial| trial.defined_share() == 1.0) {
            Vec::new()
        } else {
            seen.iter().map(observation).collect()
        };
    }
    let observation = |trial: &&'a Trial| {
        Some(Observation {
            place: &trial.place,
            value: trial.summaries[output].mean,
            noise: trial.noise(usual).nth(output)?,
        })
    };
    seen.iter().filter(|trial| trial.summaries[output].n > 0).filter_map(observation).collect()
}
