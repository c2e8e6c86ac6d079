//! Each metric of each source against a reference: its mean, the size of the difference, and a test.

use pcgkit_core::words;
use pcgkit_stats::grouped::mean_and_interval;
use pcgkit_stats::ranking::{self, Columns};
use pcgkit_stats::summary::{self, ALPHA, Summary, defined};
use pcgkit_stats::two_samples::{Test, difference};
use rayon::prelude::*;
use serde::Serialize;

use super::groups::{Group, Role};
use super::whole_sets::{self, WholeSetOptions, WholeSets};
use crate::commands::shared::sets::{shared_metrics, warning_on_few_runs};
use crate::progress::{Progress, Unit};
use crate::sample::WithContent;
use crate::{Interval, MetricSpec, Result, Status};

const PERMUTATIONS: usize = 9999;
/// With so many permutations for each test of the family, Holm's p-value can fall well under the level.
const PERMUTATIONS_PER_TEST: usize = 100;
/// A ranking is resampled so often, unless that would visit too many values.
const RESAMPLES: usize = 1000;
const FEWEST_RESAMPLES: usize = 200;
const RESAMPLED_VALUES: usize = 200_000_000;

pub(super) struct CompareOptions {
    pub is_by_step: bool,
    pub permutations: Option<usize>,
    pub whole_sets: WholeSetOptions,
    pub seed: u64,
}

#[derive(Serialize)]
pub(super) struct Comparison {
    pub reference: String,
    pub metrics: Vec<String>,
    /// Group by group, and within a group metric by metric.
    pub rows: Vec<Row>,
    pub permutations: usize,
    /// The number of tests that Holm's correction is over.
    pub family: usize,
    pub ranking: Option<Ranking>,
    pub sets: Option<WholeSets>,
    #[serde(skip)]
    pub is_by_step: bool,
    /// The reference, the sources, and the yardstick if there is one.
    #[serde(skip)]
    pub groups: Vec<Group>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// One metric in one group.
#[derive(Serialize)]
pub(super) struct Row {
    pub source: String,
    pub name: String,
    pub role: Role,
    pub step: Option<f64>,
    pub metric: String,
    /// The samples that define it.
    pub n: usize,
    pub n_undefined: usize,
    pub n_failed: usize,
    pub runs: Option<usize>,
    pub mean: Option<f64>,
    pub sd: Option<f64>,
    pub ci: Option<Interval>,
    pub median: Option<f64>,
    pub cliffs_delta: Option<f64>,
    pub delta_ci: Option<Interval>,
    pub sd_ratio: Option<f64>,
    pub p_value: Option<f64>,
    pub p_holm: Option<f64>,
    pub test: Option<Test>,
}

/// By the mean size of Cliff's delta, with the closest first.
#[derive(Serialize)]
pub(super) struct Ranking {
    /// Those that every set defines.
    pub metrics: Vec<String>,
    pub resamples: usize,
    /// The share of resamples with this very order.
    pub holds: f64,
    pub ranks: Vec<Rank>,
}

#[derive(Serialize)]
pub(super) struct Rank {
    pub source: String,
    pub name: String,
    pub mean_abs_delta: f64,
    /// The share of resamples in which it has this rank.
    pub holds: f64,
    pub beats_next: Option<f64>,
}

impl Row {
    pub fn differs(&self) -> bool {
        self.p_holm.is_some_and(|p| p <= ALPHA)
    }
}

impl Comparison {
    /// Each group with its rows.
    pub fn by_group(&self) -> impl Iterator<Item = (&Group, &[Row])> + Clone {
        self.groups.iter().zip(self.rows.chunks(self.metrics.len()))
    }
}

pub(super) fn compare(sets: Vec<WithContent>, options: &CompareOptions, progress: &Progress) -> Result<Comparison> {
    let mut warnings = Vec::new();
    let metrics = shared_metrics(&Vec::from_iter(sets.iter().map(|set| &set.samples)))?;
    let mut groups = Group::all(sets, options.is_by_step, &mut warnings)?;
    let tests = (groups.len() - 1) * metrics.len();
    let permutations = options.permutations.unwrap_or(PERMUTATIONS.max(PERMUTATIONS_PER_TEST * tests));

    let stage = progress.stage("testing", Unit::Things("tests"), groups.len() * metrics.len());
    let row = |index: usize| {
        let group = &groups[index / metrics.len()];
        let metric = index % metrics.len();
        let reference = if group.role == Role::Source { Some(&groups[0]) } else { None };
        let row = row_of(group, reference, metric, &metrics[metric], permutations, options.seed);
        stage.advance(1)?;
        Ok(row)
    };
    let mut rows =
        (0..groups.len() * metrics.len()).into_par_iter().with_max_len(1).map(row).collect::<Result<Vec<Row>>>()?;
    drop(stage);
    let p_values: Vec<f64> = rows.iter().filter_map(|row| row.p_value).collect();
    for (row, p_holm) in rows.iter_mut().filter(|row| row.p_value.is_some()).zip(pcgkit_stats::holm(&p_values)) {
        row.p_holm = Some(p_holm);
    }
    let family = p_values.len();
    warnings.extend(warnings_on_tests(&groups, family, permutations));

    let ranking = rank(&groups, &metrics, options.seed);
    let sets = whole_sets::score(&groups, &metrics, &options.whole_sets, options.seed, progress, &mut warnings)?;
    match groups[0].halves(options.seed) {
        Some([held_out, rest]) => {
            rows.extend(
                metrics.iter().enumerate().map(|(metric, spec)| row_of(&held_out, Some(&rest), metric, spec, 0, 0)),
            );
            groups.push(held_out);
        }
        None => warnings.push(format!(
            "there is no yardstick, since {} has too few levels or runs to hold some out",
            groups[0].name.full
        )),
    }
    Ok(Comparison {
        reference: groups[0].name.full.clone(),
        metrics: metrics.into_iter().map(|spec| spec.name).collect(),
        rows,
        permutations,
        family,
        ranking,
        sets,
        is_by_step: options.is_by_step,
        groups,
        warnings,
    })
}

fn row_of(
    group: &Group,
    reference: Option<&Group>,
    metric: usize,
    spec: &MetricSpec,
    permutations: usize,
    seed: u64,
) -> Row {
    let side = group.side(metric);
    let samples = group.samples();
    let summary = Summary::of(side.values);
    let (mean, ci) = mean_and_interval(side.values, side.units, spec.may_be_a_rate());
    let lacking = (0..samples.len()).filter(|&row| side.values[row].is_nan());
    let n_failed = lacking.filter(|&row| samples.status(row) != Status::Ok).count();
    let found = reference.and_then(|reference| difference(side, reference.side(metric), permutations, seed));
    Row {
        source: group.name.full.clone(),
        name: group.name.short.clone(),
        role: group.role,
        step: group.step,
        metric: spec.name.clone(),
        n: summary.n,
        n_undefined: samples.len() - summary.n - n_failed,
        n_failed,
        runs: group.runs(),
        mean: defined(mean),
        sd: defined(summary.sd),
        ci: ci.map(|interval| interval.map(|end| spec.clamp(end))),
        median: defined(summary::quantile(&summary::sorted(side.values), 0.5)),
        cliffs_delta: found.map(|found| found.delta),
        delta_ci: found.and_then(|found| found.interval),
        sd_ratio: reference.and_then(|reference| defined(summary.sd / Summary::of(reference.side(metric).values).sd)),
        p_value: found.and_then(|found| found.p_value),
        p_holm: None,
        test: found.filter(|found| found.p_value.is_some()).map(|found| found.test),
    }
}

fn warnings_on_tests(groups: &[Group], family: usize, permutations: usize) -> Vec<String> {
    let mut warnings = Vec::new();
    let enough = (2.0 * family as f64 / ALPHA) as usize;
    if permutations > 0 && permutations + 1 < enough {
        let enough = words::thousands(enough);
        warnings.push(format!(
            "so few permutations can never show a difference at {ALPHA}; raise --permutations to {enough} or more"
        ));
    }
    for group in &groups[1..] {
        warnings.extend(warning_on_few_runs([groups[0].runs(), group.runs()], &group.name.full, family, true));
    }
    warnings.dedup();
    warnings
}

/// Of the sources, each at its last step.
fn rank(groups: &[Group], metrics: &[MetricSpec], seed: u64) -> Option<Ranking> {
    let of_sources = groups[1..].chunk_by(|a, b| a.name.full == b.name.full);
    let ranked: Vec<&Group> = std::iter::once(&groups[0]).chain(of_sources.filter_map(<[Group]>::last)).collect();
    let is_shared =
        |&metric: &usize| ranked.iter().all(|group| group.side(metric).values.iter().any(|value| !value.is_nan()));
    let shared: Vec<usize> = (0..metrics.len()).filter(is_shared).collect();
    if ranked.len() < 3 || shared.is_empty() {
        return None;
    }
    let columns_of = |group: &&Group| shared.iter().map(|&metric| group.side(metric).values.to_vec()).collect();
    let columns: Vec<Vec<Vec<f64>>> = ranked.iter().map(columns_of).collect();
    let sets: Vec<Columns> =
        ranked.iter().zip(&columns).map(|(group, columns)| Columns { columns, units: group.units.as_ref() }).collect();
    let values: usize = columns.iter().flatten().map(Vec::len).sum();
    let resamples = (RESAMPLED_VALUES / values).clamp(FEWEST_RESAMPLES, RESAMPLES);
    let found = ranking::rank(&sets[1..], sets[0], resamples, seed);
    let rank = |rank: &ranking::Rank| {
        let group = ranked[rank.set + 1];
        Rank {
            source: group.name.full.clone(),
            name: group.label(),
            mean_abs_delta: rank.score,
            holds: rank.holds,
            beats_next: rank.beats_next,
        }
    };
    Some(Ranking {
        metrics: shared.iter().map(|&metric| metrics[metric].name.clone()).collect(),
        resamples,
        holds: found.holds,
        ranks: found.ranks.iter().map(rank).collect(),
    })
}
