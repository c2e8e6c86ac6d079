//! Choosing seeds that meet a condition, repeat themselves, and are unlike each other.

use std::collections::HashSet;

use pcgkit_core::{bail_option, words};
use serde::Serialize;

use super::pool::Pool;
use super::spread;
use crate::commands::shared::expression::{Condition, Verdict};
use crate::io::some_of;
use crate::sample::{SeedList, Tally};
use crate::source::Fingerprint;
use crate::{Result, Sampler, Samples, Status, bail};

/// Of more seeds that qualify, only so many are compared.
const LARGEST_POOL: usize = 10_000;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Distance {
    Both,
    Hamming,
    Metrics,
}

pub(super) struct PickOptions {
    /// Its last column is the fingerprint.
    pub sampler: Sampler,
    pub samples: usize,
    pub count: usize,
    pub condition: Option<Condition>,
    /// The metrics in which the seeds should differ.
    pub compared: Vec<String>,
    pub order: Option<String>,
    pub keep: SeedList,
    pub exclude: SeedList,
    pub distance: Distance,
}

#[derive(Serialize)]
pub(super) struct Picked {
    pub source: String,
    #[serde(rename = "where")]
    pub condition: Option<String>,
    pub order: Option<String>,
    /// How many were asked for.
    pub count: usize,
    pub samples: usize,
    /// Those that meet the condition, are not excluded, and are no duplicate of an earlier one.
    pub qualified: usize,
    pub duplicates: usize,
    /// Those that were passed over because they did not repeat themselves.
    pub unstable: usize,
    pub seeds: Vec<u32>,
    /// Between the nearest two, in units in which two seeds are usually 1 apart, besides any steps of `order`.
    pub least_distance: Option<f64>,
    /// The same among as many that are taken as they come.
    pub least_distance_by_chance: Option<f64>,
    #[serde(skip)]
    pub chosen: Samples,
    #[serde(skip)]
    pub fingerprints: Vec<Option<Fingerprint>>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

pub(super) fn pick(options: &PickOptions) -> Result<Picked> {
    let sampler = &options.sampler;
    let is_excluded = options.exclude.membership();
    // The kept seeds come first, and may be among the others too.
    let plan = sampler.plan_as_set(0..options.samples);
    let others = (0..plan.len()).map(|row| plan.seed(row)).filter(|&seed| !is_excluded(seed));
    let mut samples = sampler.run(sampler.plan_of_seeds(SeedList::of(options.keep.iter().chain(others))))?;
    let fingerprints = samples.take_fingerprints();
    if samples.is_empty() {
        bail_option!("exclude", "--exclude leaves no seed to choose from");
    }
    let tally = Tally::of(&samples);
    tally.check()?;
    tally.check_magnitudes()?;
    let mut warnings = Vec::from_iter(tally.failure_warning());
    warnings.extend(tally.warnings_from_metrics());

    let kept: Vec<usize> = (0..options.keep.len()).collect();
    let (qualified, duplicates) = qualify(options, &samples, &fingerprints, &mut warnings)?;
    if qualified.is_empty() && kept.is_empty() {
        let condition = options.condition.as_ref().map(|condition| format!(" meets `{condition}`"));
        let what = condition.unwrap_or(" has a value to order by".into());
        bail!(
            "none of {} of {}{what}; raise --samples, or ask for less",
            words::count(samples.len(), "seed"),
            samples.name()
        );
    }
    let mut pool = Pool::new(
        options,
        &samples,
        &fingerprints,
        [kept.as_slice(), &qualified[..qualified.len().min(LARGEST_POOL)]].concat(),
    )?;
    let chosen = pool.choose_stable(options)?;
    let distance = |first, second| pool.distance(first, second);
    let as_they_come: Vec<usize> = kept.iter().copied().chain(pool.candidates(kept.len())).take(chosen.len()).collect();
    let least_distance = spread::least_distance(&chosen, &distance);
    let least_distance_by_chance = spread::least_distance(&as_they_come, &distance);

    let unstable_kept: Vec<String> =
        kept.iter().filter(|&&place| pool.is_unstable[place]).map(|&row| samples.caption(row)).collect();
    let unstable = pool.is_unstable.iter().filter(|&&is_unstable| is_unstable).count() - unstable_kept.len();
    if chosen.is_empty() {
        bail!(
            "all {} of {} that qualify are unstable: each gave other content when it was made again",
            words::count(unstable, "seed"),
            samples.name()
        );
    }
    if unstable > 0 {
        warnings.push(format!(
            "{} gave other content when made again, and so cannot be picked",
            words::count(unstable, "seed")
        ));
    }
    if !unstable_kept.is_empty() {
        warnings.push(format!(
            "--keep has unstable seeds, which give other content when made again: {}",
            some_of(unstable_kept, 8)
        ));
    }
    let mut places = chosen;
    if let Some(column) = options.order.as_ref().and_then(|metric| samples.column(metric)) {
        places.sort_by(|&a, &b| column[pool.rows[a]].total_cmp(&column[pool.rows[b]]));
    }
    let rows: Vec<usize> = places.iter().map(|&place| pool.rows[place]).collect();
    let stable = |&place: &usize| if pool.is_unstable[place] { None } else { Some(fingerprints[pool.rows[place]]) };
    Ok(Picked {
        source: samples.name().into(),
        condition: options.condition.as_ref().map(ToString::to_string),
        order: options.order.clone(),
        count: options.count,
        samples: samples.len(),
        qualified: qualified.len(),
        duplicates,
        unstable,
        seeds: rows.iter().filter_map(|&row| samples.seed(row)).collect(),
        least_distance,
        least_distance_by_chance,
        fingerprints: places.iter().map(stable).collect(),
        chosen: samples.of_rows(&rows).expect("a generator made the samples"),
        warnings,
    })
}

/// The rows that may be chosen besides the kept ones, and the number of duplicates that may not.
fn qualify(
    options: &PickOptions,
    samples: &Samples,
    fingerprints: &[Fingerprint],
    warnings: &mut Vec<String>,
) -> Result<(Vec<usize>, usize)> {
    let test = options.condition.as_ref().map(|condition| condition.on(samples)).transpose()?;
    warnings.extend(test.iter().flat_map(|test| test.warnings()));
    let order = options.order.as_ref().and_then(|metric| samples.column(metric));
    let meets = |row: usize| test.as_ref().is_none_or(|test| test.judge(row).verdict == Verdict::Yes);
    let mut seen = HashSet::new();
    let mut qualified = Vec::new();
    let mut duplicates = 0;
    for (row, &fingerprint) in fingerprints.iter().enumerate() {
        if row < options.keep.len() {
            if samples.status(row) != Status::Ok {
                bail_option!(
                    "keep",
                    "{} of --keep fails: {}",
                    samples.caption(row),
                    samples.message(row).unwrap_or_default()
                );
            }
            if !meets(row) {
                warnings.push(format!("{} is kept, though it does not meet the condition", samples.caption(row)));
            }
            seen.insert(fingerprint);
        } else if samples.status(row) == Status::Ok && meets(row) && order.is_none_or(|column| !column[row].is_nan()) {
            if seen.insert(fingerprint) || fingerprint == Fingerprint::Unknown {
                qualified.push(row);
            } else {
                duplicates += 1;
            }
        }
    }
    Ok((qualified, duplicates))
}
