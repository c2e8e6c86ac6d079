//! Spending samples where they decide something: a setting starts with two, and gets twice as many for as long
//! as it might meet the targets but is not yet sure to.

use pcgkit_core::{Rng, Seeds};
use pcgkit_stats::summary::Summary;

use super::TuneSearch;
use super::guide::{Guide, SearchState};
use super::pooling::Pooled;
use super::space::TunedParams;
use super::target::Band;
use super::trial::Trial;
use crate::sample::{Plan, Tally};
use crate::{Result, Sampler};

const FEWEST_TO_WIN: usize = 8;
const MOST_SAMPLES: usize = 256;
/// Settings tried in one round are at least this far apart, since none can learn from another.
const SPACING: f64 = 0.06;
/// A race that has found nothing in this many samples gets help from pooling, if noise is what holds it up.
const SAMPLES_BEFORE_POOLING: usize = 600;

pub(super) struct Race<'a> {
    pub sampler: &'a Sampler,
    pub space: TunedParams,
    pub bands: Vec<Band>,
    pub trials: Vec<Trial>,
    /// The solutions so far, which further ones must differ from.
    pub taken: Vec<Vec<f64>>,
    /// Counts the samples of the search.
    pub tally: Tally,
    /// The trials at which pooling has ended without a hit.
    pub pooled_misses: Vec<usize>,
    /// The number of samples at which to try pooling next.
    pub pool_at: usize,
    guide: Option<Guide>,
    rng: Rng,
}

impl<'a> Race<'a> {
    pub fn new(sampler: &'a Sampler, space: TunedParams, bands: Vec<Band>, search: TuneSearch, budget: usize) -> Self {
        let guide = if search == TuneSearch::Guided { Some(Guide::new(&space, bands.len())) } else { None };
        let rng = Rng::new(sampler.sampling.seed);
        Self {
            sampler,
            space,
            bands,
            trials: Vec::new(),
            taken: Vec::new(),
            tally: Tally::default(),
            pooled_misses: Vec::new(),
            pool_at: SAMPLES_BEFORE_POOLING.min(budget / 5),
            guide,
            rng,
        }
    }

    /// Goes on until a trial seems to meet the targets, or the search has made `limit` samples.
    pub fn next_winner(&mut self, limit: usize) -> Result<Option<usize>> {
        loop {
            let ranked = self.ranked();
            let left = limit.saturating_sub(self.tally.total);
            let usual = self.usual_variance(&ranked);
            if let Some(start) = self.start_of_pooling(&ranked, &usual, left) {
                let before = self.tally.total;
                match self.pool_around(start, limit)? {
                    Pooled::Winner(winner) => return Ok(Some(winner)),
                    Pooled::Miss(nearest) => self.pooled_misses.push(nearest),
                }
                // The race gets as many samples again, to look elsewhere.
                self.pool_at = self.tally.total + (self.tally.total - before).max(SAMPLES_BEFORE_POOLING);
                continue;
            }
            let is_free = |trial: &Trial| !trial.is_settled && trial.samples() > 0 && self.is_free(&trial.place);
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

    /// Whether a place would be a new kind of solution.
    pub fn is_free(&self, place: &[f64]) -> bool {
        !self.taken.iter().any(|taken| self.space.are_alike(taken, place))
    }

    /// The trial to pool around, if it is time and some target is narrow beside the noise of its metric.
    fn start_of_pooling(&self, ranked: &[usize], usual: &[f64], left: usize) -> Option<usize> {
        let is_due = self.guide.is_some() && self.tally.total >= self.pool_at && left > 0;
        let is_noisy = self.bands.iter().zip(usual).any(|(band, variance)| band.unit < variance.sqrt() / 2.0);
        if !is_due || !is_noisy || self.space.continuous_axes().is_empty() {
            return None;
        }
        let is_new = |place: &[f64]| {
            self.pooled_misses.iter().all(|&miss| !self.space.are_alike(&self.trials[miss].place, place))
        };
        let is_open = |&index: &usize| {
            let trial = &self.trials[index];
            trial.loss(&self.bands).is_finite() && self.is_free(&trial.place) && is_new(&trial.place)
        };
        ranked.iter().copied().find(is_open)
    }

    /// The trial with the values of this place, which has no samples if it is new.
    pub fn find_or_add(&mut self, place: &[f64]) -> usize {
        let values = self.sampler.source().values_with(self.space.values(place));
        if let Some(index) = self.trials.iter().position(|trial| trial.values == values) {
            return index;
        }
        self.trials.push(Trial::new(self.space.place_of(&values), values, self.bands.len()));
        self.trials.len() - 1
    }

    /// Gives each of some trials its own number of samples more, on seeds that nothing else has used.
    pub fn sample_pooled(&mut self, requests: &[(usize, usize)]) -> Result<()> {
        let seeds = self.sampler.seeds();
        let mut rows = Vec::new();
        for &(trial, count) in requests {
            for _ in 0..count {
                let replicate = Seeds::COUNT / 4 + (self.tally.total + rows.len()) as u64;
                rows.push((seeds.get(replicate), self.trials[trial].values.clone()));
            }
        }
        let samples = self.sampler.run(Plan::Rows(rows))?;
        self.tally.add(&samples)?;
        let mut first = 0;
        for &(trial, count) in requests {
            self.trials[trial].add(self.bands.iter().map(|band| &samples.columns()[band.column][first..first + count]));
            first += count;
        }
        Ok(())
    }

    /// The best trial, once the few best have had enough samples to be told apart or `limit` is reached.
    pub fn nearest(&mut self, limit: usize) -> Result<usize> {
        loop {
            let ranked = self.ranked();
            let left = limit.saturating_sub(self.tally.total);
            let can_use_more = |&index: &usize| {
                let samples = self.trials[index].samples();
                (1..32).contains(&samples) && samples <= left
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
