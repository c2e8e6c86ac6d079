//! Sensitivity: how the variance of every metric divides among all parameters at once, and the seed.
//!
//! This answers the call for an n-dimensional analysis in section VIII of Cook et al. with Sobol'
//! indices. The design is that of Saltelli et al., "Variance Based Sensitivity Analysis of Model
//! Output", with the seed as one more factor. We add a matrix for each parameter, which repeats its change on
//! another seed, to tell what it does to the mean from what any new seed would do.

use std::ops::Range;

use pcgkit_core::{Rng, bail_option, words};
use pcgkit_stats::sobol::{self, Outputs};
use serde::Serialize;

use super::finding;
use crate::sample::{Plan, Tally};
use crate::source::Swept;
use crate::{Interval, ParamRange, Result, Sampler};

/// The points come in this many independent scramblings, whose spread gives the intervals.
const BLOCKS: usize = 8;

/// The settings of [`sensitivity`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SensitivityOptions {
    /// The parameters to vary together; none means all that are neither fixed nor set.
    pub params: Vec<ParamRange>,
    /// The base size N. With k parameters, N (2k + 3) samples are made.
    pub samples: usize,
}

impl Default for SensitivityOptions {
    fn default() -> Self {
        Self { params: Vec::new(), samples: 1000 }
    }
}

impl SensitivityOptions {
    /// Refuses what [`sensitivity`] would, without sampling.
    pub(super) fn check(&self, sampler: &Sampler) -> Result<Vec<Swept>> {
        if self.samples < BLOCKS {
            bail_option!(
                "samples",
                "--samples must be at least {BLOCKS} for sensitivity, and should be in the hundreds"
            );
        }
        let params = sampler.source().randomized(&self.params)?;
        sampler.check_size(2 * params.len() + 3, self.samples)?;
        Ok(params)
    }
}

/// The result of [`sensitivity`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Sensitivity {
    /// The generator, with its settings.
    pub source: String,
    /// How many samples were made in all.
    pub samples: usize,
    /// The indices of each metric.
    pub metrics: Vec<MetricSensitivity>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// How one metric's variance divides.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct MetricSensitivity {
    /// The metric.
    pub metric: String,
    /// The result in a sentence.
    pub finding: String,
    /// How many samples ran but left it undefined. With any, or any failed, there are no indices.
    pub n_undefined: usize,
    /// How many samples failed.
    pub n_failed: usize,
    /// One for each parameter, and a last one for the seed.
    pub indices: Vec<SobolIndex>,
}

/// One factor's shares of a metric's variance. Noise can push an estimate a little outside 0..1.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SobolIndex {
    /// The parameter, or `seed`.
    pub param: String,
    /// The share that it causes alone.
    pub first: Option<f64>,
    /// Its 95% interval.
    pub first_ci: Option<Interval>,
    /// The share that it causes alone or together with others.
    pub total: Option<f64>,
    /// Its 95% interval.
    pub total_ci: Option<Interval>,
    /// The part of `total` that remains in the mean over seeds: 0 for a parameter that only reseeds. The seed has none.
    pub on_mean: Option<f64>,
    /// Its 95% interval.
    pub on_mean_ci: Option<Interval>,
    /// The same for the metric's distance from its overall mean.
    #[serde(skip)]
    pub(super) on_spread_ci: Option<Interval>,
}

/// Varies all the parameters together, uniformly over their ranges, and finds what each metric owes to each.
pub fn sensitivity(sampler: &Sampler, options: &SensitivityOptions) -> Result<Sensitivity> {
    let params = options.check(sampler)?;
    let base = options.samples;
    let count = BLOCKS.max(base.div_ceil(sobol::MOST_POINTS));
    let blocks: Vec<Range<usize>> = (0..count).map(|block| block * base / count..(block + 1) * base / count).collect();
    let metrics = sampler.metrics();
    let mut tally = Tally::default();
    let mut keys = Rng::new(sampler.sampling.seed);
    let empty = Outputs {
        mixed: vec![Vec::new(); params.len() + 1],
        reseeded: vec![Vec::new(); params.len()],
        ..Outputs::default()
    };
    let mut outputs = vec![empty; metrics.len()];
    sampler.announce((2 * params.len() + 3) * base);
    for block in &blocks {
        let samples = sampler.run(design(sampler, &params, block.clone(), keys.next_u32()))?;
        tally.add(&samples)?;
        for (outputs, column) in outputs.iter_mut().zip(samples.columns()) {
            for (matrix, values) in outputs.matrices_mut().zip(column.chunks(block.len())) {
                matrix.extend_from_slice(values);
            }
        }
    }
    let warnings = tally.warnings()?;
    let mut factors: Vec<String> = params.iter().map(|param| param.spec.name.clone()).collect();
    factors.push(if factors.iter().any(|name| name == "seed") { "(seed)" } else { "seed" }.into());
    let analysed =
        metrics.iter().zip(&outputs).map(|(metric, outputs)| analyse(&metric.name, &factors, outputs, &blocks, &tally));
    Ok(Sensitivity { source: sampler.source().label(), samples: tally.total, metrics: analysed.collect(), warnings })
}

/// The rows of A, then of B, then of A with each factor in turn from B, then with each parameter and the seed.
fn design(sampler: &Sampler, params: &[Swept], rows: Range<usize>, key: u32) -> Plan {
    let seeds = sampler.seeds();
    let seed_factor = params.len();
    let sample = |row: usize, from_b: &dyn Fn(usize) -> bool| {
        let values = params.iter().enumerate().map(|(factor, Swept { index, spec })| {
            let dimension = factor + if from_b(factor) { params.len() } else { 0 };
            (*index, spec.draw(sobol::coordinate(row - rows.start, dimension, key)))
        });
        // A has the even replicates, and B the odd ones.
        let replicate = if from_b(seed_factor) { 2 * row + 1 } else { 2 * row };
        (seeds.get(replicate as u64), sampler.source().values_with(values))
    };
    let matrix = |from_b: &dyn Fn(usize) -> bool| rows.clone().map(|row| sample(row, from_b)).collect::<Vec<_>>();
    let mixed = (0..=seed_factor).map(|swapped| matrix(&|factor| factor == swapped));
    let reseeded = (0..seed_factor).map(|swapped| matrix(&|factor| factor == swapped || factor == seed_factor));
    Plan::Rows([matrix(&|_| false), matrix(&|_| true)].into_iter().chain(mixed).chain(reseeded).flatten().collect())
}

fn analyse(
    metric: &str,
    factors: &[String],
    outputs: &Outputs,
    blocks: &[Range<usize>],
    tally: &Tally,
) -> MetricSensitivity {
    let missing = outputs.matrices().flatten().filter(|value| value.is_nan()).count();
    let shares = if missing == 0 { outputs.indices(blocks) } else { None };
    let spread_shares = if missing == 0 { outputs.deviations().indices(blocks) } else { None };
    let index = |(factor, name): (usize, &String)| {
        let own = shares.as_ref().map(|shares| shares[factor]);
        let first = own.map(|own| own.first);
        let total = own.map(|own| own.total);
        let on_mean = own.and_then(|own| own.on_mean);
        SobolIndex {
            param: name.clone(),
            first: first.map(|share| share.value),
            first_ci: first.and_then(|share| share.interval),
            total: total.map(|share| share.value),
            total_ci: total.and_then(|share| share.interval),
            on_mean: on_mean.map(|share| share.value),
            on_mean_ci: on_mean.and_then(|share| share.interval),
            on_spread_ci: spread_shares.as_ref().and_then(|shares| shares[factor].on_mean?.interval),
        }
    };
    let indices: Vec<SobolIndex> = factors.iter().enumerate().map(index).collect();
    let finding = match shares {
        Some(_) => finding::sentence(metric, &indices),
        None if missing == 0 => format!("{metric} is constant, indices undefined."),
        None => format!(
            "{metric} has no value in {} of the samples, indices undefined. Narrow the ranges with --param{}.",
            words::percent(missing as f64 / tally.total as f64),
            if tally.failed == 0 { ", or give it one with --undefined" } else { "" },
        ),
    };
    MetricSensitivity {
        metric: metric.into(),
        finding,
        n_undefined: missing.saturating_sub(tally.failed),
        n_failed: tally.failed,
        indices,
    }
}
