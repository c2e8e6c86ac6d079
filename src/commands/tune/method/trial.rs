//! One setting that is being tried, and what its samples say so far.

use pcgkit_stats::summary::Summary;

use super::target::Band;

/// A mean over fewer than this share of the samples does not stand for the generator, and meets no target.
pub(super) const LEAST_DEFINED: f64 = 0.5;

pub(super) struct Trial {
    pub place: Vec<f64>,
    /// Every parameter's value.
    pub values: Vec<f64>,
    /// For each target, its metric's value in each sample.
    outputs: Vec<Vec<f64>>,
    pub summaries: Vec<Summary>,
    /// Whether it has been confirmed on fresh seeds, with either outcome.
    pub is_settled: bool,
}

impl Trial {
    pub fn new(place: Vec<f64>, values: Vec<f64>, targets: usize) -> Self {
        let summaries = vec![Summary::of(&[]); targets];
        Self { place, values, outputs: vec![Vec::new(); targets], summaries, is_settled: false }
    }

    pub fn add<'a>(&mut self, outputs: impl Iterator<Item = &'a [f64]>) {
        for (all, more) in self.outputs.iter_mut().zip(outputs) {
            all.extend_from_slice(more);
        }
        self.summaries = self.outputs.iter().map(|values| Summary::of(values)).collect();
    }

    pub fn samples(&self) -> usize {
        self.outputs[0].len()
    }

    /// The share of the samples that define the least defined metric.
    pub fn defined_share(&self) -> f64 {
        self.summaries.iter().map(|summary| summary.n).min().unwrap_or(0) as f64 / self.samples().max(1) as f64
    }

    /// The variance of each mean. A few samples say little of it, so two imagined ones have the `usual` variance.
    pub fn noise<'a>(&'a self, usual: &'a [f64]) -> impl Iterator<Item = f64> + 'a {
        self.summaries.iter().zip(usual).map(|(Summary { n, sd, .. }, usual)| {
            let squares = if *n > 1 { sd * sd * (n - 1) as f64 } else { 0.0 };
            (squares + 2.0 * usual) / (n + 1) as f64 / *n as f64
        })
    }

    /// The worst miss in units of its target, with `errors` standard errors added. Not above 0 if all are met.
    pub fn worst_miss(&self, bands: &[Band], usual: &[f64], errors: f64) -> f64 {
        if self.defined_share() < LEAST_DEFINED {
            return f64::INFINITY;
        }
        let misses = bands.iter().zip(&self.summaries).zip(self.noise(usual));
        misses
            .map(|((band, summary), noise)| (band.miss(summary.mean) + errors * noise.sqrt()) / band.unit)
            .fold(f64::NEG_INFINITY, f64::max)
    }

    /// How far the means are from lying well inside all targets.
    pub fn loss(&self, bands: &[Band]) -> f64 {
        if self.defined_share() < LEAST_DEFINED {
            f64::INFINITY
        } else {
            loss(bands, self.summaries.iter().map(|summary| summary.mean))
        }
    }
}

pub(super) fn loss(bands: &[Band], means: impl Iterator<Item = f64>) -> f64 {
    bands.iter().zip(means).map(|(band, mean)| (band.miss(mean) / band.unit + 1.0).max(0.0).powi(2)).sum()
}
