//! The seeds that qualify, and how unlike any two of them are.

use std::sync::Arc;

use pcgkit_core::{Rng, bail_option};
use pcgkit_stats::summary::Summary;

use super::method::{Distance, PickOptions};
use super::spread;
use crate::kinds::change::Differ;
use crate::sample::{FirstMade, Repeater};
use crate::source::Fingerprint;
use crate::{Artifact, Result, Sampler, Samples, memory};

/// A metric counts for no more than so many standard deviations, or one freak would outweigh all else.
const MOST_DEVIATIONS: f64 = 3.0;
/// So many pairs tell the usual distance.
const PAIRS_FOR_SCALE: usize = 500;
const WEIGHT_OF_STEP: f64 = 8.0;

/// The seeds that are compared, the kept ones first. A place is one among these.
pub(super) struct Pool<'a> {
    sampler: &'a Sampler,
    /// The row of each in the samples.
    pub rows: Vec<usize>,
    seeds: Vec<u32>,
    fingerprints: Vec<Fingerprint>,
    pub is_unstable: Vec<bool>,
    repeater: Repeater,
    parts: Vec<WeightedTerm>,
}

/// One respect in which seeds differ.
struct WeightedTerm {
    of: DistanceTerm,
    /// What makes its mean square between two seeds its share of 1.
    weight: f64,
}

enum DistanceTerm {
    /// For each seed, some metrics in standard deviations from their means.
    Values(Vec<Vec<f64>>),
    Tiles(&'static dyn Differ, Vec<Option<Arc<dyn Artifact>>>),
}

impl DistanceTerm {
    fn of_metrics(samples: &Samples, rows: &[usize], names: &[String]) -> Self {
        let mut values = vec![Vec::new(); rows.len()];
        for column in names.iter().filter_map(|name| samples.column(name)) {
            let own: Vec<f64> = rows.iter().map(|&row| column[row]).collect();
            let Summary { mean, sd, .. } = Summary::of(&own);
            for (values, value) in values.iter_mut().zip(own) {
                let deviations = ((value - mean) / sd).clamp(-MOST_DEVIATIONS, MOST_DEVIATIONS);
                values.push(if deviations.is_nan() { 0.0 } else { deviations });
            }
        }
        Self::Values(values)
    }

    fn squared_distance(&self, first: usize, second: usize) -> f64 {
        match self {
            Self::Values(values) => values[first].iter().zip(&values[second]).map(|(a, b)| (a - b).powi(2)).sum(),
            Self::Tiles(differ, contents) => {
                let both = contents[first].as_deref().zip(contents[second].as_deref());
                both.and_then(|(first, second)| differ.distance(first, second)).unwrap_or_default().powi(2)
            }
        }
    }
}

impl<'a> Pool<'a> {
    pub fn new(
        options: &'a PickOptions,
        samples: &Samples,
        fingerprints: &[Fingerprint],
        rows: Vec<usize>,
    ) -> Result<Self> {
        let mut pool = Self {
            sampler: &options.sampler,
            seeds: rows.iter().filter_map(|&row| samples.seed(row)).collect(),
            fingerprints: rows.iter().map(|&row| fingerprints[row]).collect(),
            is_unstable: vec![false; rows.len()],
            rows,
            repeater: Repeater::new(&options.sampler),
            parts: Vec::new(),
        };
        let differ = options.sampler.source().metrics.kind.and_then(|kind| kind.differ());
        let mut respects = Vec::new();
        if options.distance != Distance::Hamming {
            respects.push(DistanceTerm::of_metrics(samples, &pool.rows, &options.compared));
        }
        if let Some(differ) = differ
            && options.distance != Distance::Metrics
        {
            respects.push(DistanceTerm::Tiles(differ, pool.contents()?));
        }
        let share = 1.0 / respects.len() as f64;
        for respect in respects {
            pool.add_part(respect, share);
        }
        if options.order.is_some() {
            pool.add_ramp(DistanceTerm::of_metrics(samples, &pool.rows, options.order.as_slice()), options.count);
        }
        Ok(pool)
    }

    /// Makes every seed again, which also finds most of those that are unstable.
    fn contents(&mut self) -> Result<Vec<Option<Arc<dyn Artifact>>>> {
        let size = self
            .sampler
            .source()
            .content(self.seeds[0])
            .and_then(|content| crate::kinds::of(&*content).size(&*content));
        if let Err(shortfall) =
            memory::check(self.seeds.len() as f64 * size.unwrap_or_default().iter().product::<usize>() as f64)
        {
            bail_option!(
                "samples",
                "the levels to compare would need {shortfall}. Lower --samples, or give --distance metrics"
            );
        }
        let first = FirstMade { sampler: self.sampler, fingerprints: self.fingerprints.clone() };
        let contents = self.repeater.inspect_stable(&self.seeds, &[first], |contents| contents[0].clone())?;
        self.is_unstable = contents.iter().map(Option::is_none).collect();
        Ok(contents.into_iter().map(Option::flatten).collect())
    }

    fn add_part(&mut self, respect: DistanceTerm, share: f64) {
        let mut rng = Rng::new(0);
        let mut any = || rng.index(self.rows.len());
        let sum: f64 = (0..PAIRS_FOR_SCALE).map(|_| respect.squared_distance(any(), any())).sum();
        if sum > 0.0 {
            self.parts.push(WeightedTerm { of: respect, weight: share * PAIRS_FOR_SCALE as f64 / sum });
        }
    }

    /// One even step of the ramp weighs as much as the usual distance between two seeds, several times over.
    fn add_ramp(&mut self, along: DistanceTerm, count: usize) {
        let DistanceTerm::Values(values) = &along else { return };
        let Summary { min, max, .. } = Summary::of(&values.concat());
        if max > min {
            let step = (max - min) / (count - 1).max(1) as f64;
            self.parts.push(WeightedTerm { of: along, weight: WEIGHT_OF_STEP / (step * step) });
        }
    }

    pub fn distance(&self, first: usize, second: usize) -> f64 {
        self.parts.iter().map(|part| part.weight * part.of.squared_distance(first, second)).sum::<f64>().sqrt()
    }

    pub fn candidates(&self, kept: usize) -> impl Iterator<Item = usize> {
        (kept..self.rows.len()).filter(|&place| !self.is_unstable[place])
    }

    /// Chooses, makes the chosen again, and chooses anew without any that did not repeat themselves.
    pub fn choose_stable(&mut self, options: &PickOptions) -> Result<Vec<usize>> {
        let kept: Vec<usize> = (0..options.keep.len()).collect();
        let mut is_verified = vec![false; self.rows.len()];
        loop {
            let candidates: Vec<usize> = self.candidates(kept.len()).collect();
            let chosen =
                spread::choose(&kept, &candidates, options.count, &|first, second| self.distance(first, second));
            let mut open: Vec<usize> =
                chosen.iter().copied().filter(|&place| !is_verified[place] && !self.is_unstable[place]).collect();
            // One failed choice suggests more, and finding those a few at a time would take many rounds.
            let is_first_doubt = self.is_unstable.contains(&true) && is_verified.contains(&true);
            if is_first_doubt && !open.is_empty() {
                open = candidates.iter().copied().filter(|&place| !is_verified[place]).collect();
            }
            let seeds: Vec<u32> = open.iter().map(|&place| self.seeds[place]).collect();
            let first = FirstMade {
                sampler: self.sampler,
                fingerprints: open.iter().map(|&place| self.fingerprints[place]).collect(),
            };
            for (&place, is_unstable) in open.iter().zip(self.repeater.find_unstable(&seeds, &[first])?) {
                is_verified[place] = true;
                self.is_unstable[place] = is_unstable;
            }
            if chosen[kept.len()..].iter().all(|&place| !self.is_unstable[place]) {
                return Ok(chosen);
            }
        }
    }
}
