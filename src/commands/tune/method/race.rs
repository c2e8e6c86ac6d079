//! Spending samples where they decide something: a setting starts with two, and gets twice as many for as long
//! as it might meet the targets but is not yet sure to.

use pcgkit_core::Rng;
use pcgkit_stats::summary::Summary;

use super::TuneSearch;
use super::guide::{Guide, SearchState};
use super::space::TunedParams;
use super::target::Band;
use super::trial::Trial;
use crate::sample::{Plan, Tally};
use crate::{Result, Sampler};

const FEWEST_TO_WIN: usize = 8;
const MOST_SAMPLES: usize = 256;
/// Settings tried in one round are at least this far apart, since none can learn from another.
const SPACING: f64 = 0.06;

pub(super) struct Race<'a> {
    pub sampler: &'a Sampler,
    pub space: TunedParams,
    pub bands: Vec<Band>,
    pub trials: Vec<Trial>,
    /// The solutions so far, which further ones must differ from.
    pub taken: Vec<Vec<f64>>,
    /// Counts the samples of the search.
    pub tally: Tally,
    guide: Option<Guide>,
    rng: Rng,
}

impl<'a> Race<'a> {
    pub fn new(sampler: &'a Sampler, space: TunedParams, bands: Vec<Band>, search: TuneSearch) -> Self {
        let guide = if search == TuneSearch::Guided { Some(Guide::new(&space, bands.len())) } else { None };
        let rng = Rng::new(sampler.sampling.seed);
        Self { sampler, space, bands, trials: Vec::new(), taken: Vec::new(), tally: Tally::default(), guide, rng }
    }

    /// Goes on until a trial seems to meet the targets, or the search has made `limit` samples.
    pub fn next_winner(&mut self, limit: usize) -> Result<Option<usize>> {
        loop {
            let ranked = self.ranked();
            let left = limit.saturating_sub(self.tally.total);
            let usual = self.usual_variance(&ranked);
            let is_free = |trial: &Trial| {
                !trial.is_settled && !self.taken.iter().any(|taken| self.space.are_alike(taken, &trial.place))
            };
            let miss = |index: usize, errors: f64| self.trials[index].worst_miss(&self.bands, &usual, errors);
            let open = || ranked.iter().copied().filter(|&index| is_free(&self.trials[index]));
            let wins = |&index: &usize| match self.trials[index].samples() {
                ..FEWEST_TO_WIN => false,
                MOST_SAMPLES.. => miss(index, 2.0) <= 0.0 || miss(index, 0.0) <= -0.5,
                _ => miss(index, 2.0) <= 0.0,
            };
            if let Some(winner) = open().find(wins) {
                return Ok(Some(winner));
            }
            // The longer a trial has run, the better it must look to go on.
            let is_hopeful = |&index: &usize| match self.trials[index].samples() {
                ..FEWEST_TO_WIN => miss(index, -1.0) <= 0.0,
                samples @ ..MOST_SAMPLES => {
                    miss(index, 2.0 * (samples as f64 / MOST_SAMPLES as f64).sqrt()).min(miss(index, 0.0) + 0.5) <= 0.0
                }
                _ => false,
            };
            let hopeful = open().find(is_hopeful);
            if let Some(index) = hopeful
                && self.trials[index].samples() <= left
            {
                self.double_samples(index)?;
            } else if !self.try_more(&ranked, &usual, left)? {
                return Ok(None);
            }
        }
    }

    /// The best trial, once the few best have had enough samples to be told apart or `limit` is reached.
    pub fn nearest(&mut self, limit: usize) -> Result<usize> {
        loop {
            let ranked = self.ranked();
            let left = limit.saturating_sub(self.tally.total);
            let can_use_more = |&index: &usize| {
                let samples = self.trials[index].samples();
                samples < 32 && samples <= left
            };
            match ranked.iter().copied().take(3).find(can_use_more) {
                Some(index) => self.double_samples(index)?,
                None => return Ok(ranked[0]),
            }
        }
    }

    fn double_samples(&mut self, trial: usize) -> Result<()> {
        self.sample(trial..trial + 1, self.trials[trial].samples())
    }

    /// Starts a round of new trials. False if no samples or no untried settings are left.
    fn try_more(&mut self, ranked: &[usize], usual: &[f64], left: usize) -> Result<bool> {
        let Self { space, bands, trials, taken, rng, .. } = self;
        // A long search is one of small differences, and takes larger steps so that the guide's cost stays small.
        let each = (2 + trials.len() / 100).min(MOST_SAMPLES).min(left.max(1));
        let round_size = if trials.is_empty() { 8 + 2 * space.params.len() } else { (trials.len() / 10).max(4) };
        let wanted = round_size.min(left / each);
        if wanted == 0 {
            return Ok(false);
        }
        let state = SearchState { space, bands, trials, ranked, usual, taken };
        let mut places = match &mut self.guide {
            Some(_) if trials.is_empty() => vec![space.place_of(self.sampler.source().values())],
            Some(guide) => guide.propose(&state, rng),
            None => Vec::new(),
        };
        places.extend((0..20 * wanted).map(|_| space.random(rng)).filter(|place| state.is_free(place)));
        let first = trials.len();
        for place in places {
            if trials.len() < first + wanted
                && trials[first..].iter().all(|other| !space.is_within(SPACING, &other.place, &place))
            {
                let values = self.sampler.source().values_with(space.values(&place));
                if trials.iter().all(|other| other.values != values) {
                    trials.push(Trial::new(space.place_of(&values), values, bands.len()));
                }
            }
        }
        let new = first..trials.len();
        self.sample(new.clone(), each)?;
        self.tally.check()?;
        Ok(!new.is_empty())
    }

    /// Gives `more` samples to each of some trials. Each has seeds of its own: on shared ones, a few odd
    /// levels would mislead the whole search in the same direction.
    fn sample(&mut self, which: std::ops::Range<usize>, more: usize) -> Result<()> {
        let seeds = self.sampler.seeds();
        let trials = &mut self.trials[which.clone()];
        let rows = which.zip(trials.iter()).flat_map(|(index, trial)| {
            let first = (2 * MOST_SAMPLES * index + trial.samples()) as u64;
            (first..first + more as u64).map(move |replicate| (seeds.get(replicate), trial.values.clone()))
        });
        let samples = self.sampler.run(Plan::Rows(rows.collect()))?;
        self.tally.add(&samples)?;
        for (index, trial) in trials.iter_mut().enumerate() {
            trial.add(self.bands.iter().map(|band| &samples.columns()[band.column][index * more..][..more]));
        }
        Ok(())
    }

    fn ranked(&self) -> Vec<usize> {
        let losses: Vec<f64> = self.trials.iter().map(|trial| trial.loss(&self.bands)).collect();
        let mut ranked: Vec<usize> = (0..losses.len()).collect();
        ranked.sort_by(|&a, &b| losses[a].total_cmp(&losses[b]));
        ranked
    }

    /// Each target's variance between seeds, on average over the best trials.
    fn usual_variance(&self, ranked: &[usize]) -> Vec<f64> {
        let variances = |target: usize| {
            ranked.iter().take(10).map(|&index| self.trials[index].summaries[target].sd.powi(2)).collect::<Vec<_>>()
        };
        (0..self.bands.len()).map(|target| Summary::of(&variances(target)).mean.max(0.0)).collect()
    }
}
