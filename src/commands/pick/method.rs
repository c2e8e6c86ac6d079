//! Choosing seeds that meet a condition, repeat themselves, and are unlike each other.

use std::collections::HashSet;
use std::sync::Arc;

use pcgkit_core::{Rng, bail_option, words};
use pcgkit_stats::summary::Summary;
use serde::Serialize;

use super::spread;
use crate::commands::shared::expression::{Condition, Verdict};
use crate::io::some_of;
use crate::kinds::change::Differ;
use crate::sample::{FirstMade, Repeater, SeedList, Tally};
use crate::source::Fingerprint;
use crate::{Artifact, Result, Sampler, Samples, Status, bail, memory};

/// Of more seeds that qualify, only so many are compared.
const LARGEST_POOL: usize = 10_000;
/// A metric counts for no more than so many standard deviations, or one freak would outweigh all else.
const MOST_DEVIATIONS: f64 = 3.0;
/// So many pairs tell the usual distance.
const PAIRS_FOR_SCALE: usize = 500;
const WEIGHT_OF_STEP: f64 = 8.0;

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

/// The seeds that are compared, the kept ones first. A place is one among these.
struct Pool<'a> {
    sampler: &'a Sampler,
    /// The row of each in the samples.
    rows: Vec<usize>,
    seeds: Vec<u32>,
    fingerprints: Vec<Fingerprint>,
    is_unstable: Vec<bool>,
    repeater: Repeater,
    parts: Vec<Part>,
}

/// One respect in which seeds differ.
struct Part {
    of: Respect,
    /// What makes its mean square between two seeds its share of 1.
    weight: f64,
}

enum Respect {
    /// For each seed, some metrics in standard deviations from their means.
    Values(Vec<Vec<f64>>),
    Tiles(&'static dyn Differ, Vec<Option<Arc<dyn Artifact>>>),
}

impl Respect {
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
    fn new(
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
            respects.push(Respect::of_metrics(samples, &pool.rows, &options.compared));
        }
        if let Some(differ) = differ
            && options.distance != Distance::Metrics
        {
            respects.push(Respect::Tiles(differ, pool.contents()?));
        }
        let share = 1.0 / respects.len() as f64;
        for respect in respects {
            pool.add_part(respect, share);
        }
        if options.order.is_some() {
            pool.add_ramp(Respect::of_metrics(samples, &pool.rows, options.order.as_slice()), options.count);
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

    fn add_part(&mut self, respect: Respect, share: f64) {
        let mut rng = Rng::new(0);
        let mut any = || rng.index(self.rows.len());
        let sum: f64 = (0..PAIRS_FOR_SCALE).map(|_| respect.squared_distance(any(), any())).sum();
        if sum > 0.0 {
            self.parts.push(Part { of: respect, weight: share * PAIRS_FOR_SCALE as f64 / sum });
        }
    }

    /// One even step of the ramp weighs as much as the usual distance between two seeds, several times over.
    fn add_ramp(&mut self, along: Respect, count: usize) {
        let Respect::Values(values) = &along else { return };
        let Summary { min, max, .. } = Summary::of(&values.concat());
        if max > min {
            let step = (max - min) / (count - 1).max(1) as f64;
            self.parts.push(Part { of: along, weight: WEIGHT_OF_STEP / (step * step) });
        }
    }

    fn distance(&self, first: usize, second: usize) -> f64 {
        self.parts.iter().map(|part| part.weight * part.of.squared_distance(first, second)).sum::<f64>().sqrt()
    }

    fn candidates(&self, kept: usize) -> impl Iterator<Item = usize> {
        (kept..self.rows.len()).filter(|&place| !self.is_unstable[place])
    }

    /// Chooses, makes the chosen again, and chooses anew without any that did not repeat themselves.
    fn choose_stable(&mut self, options: &PickOptions) -> Result<Vec<usize>> {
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
