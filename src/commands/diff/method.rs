//! Two generators on the same seeds.
//!
//! Seeds go in batches, of which only counts, sums and a few examples are kept, so memory does not grow with their
//! number. The first pass keeps only a fingerprint of each sample. A seed that differs is made again on both sides, which
//! shows whether it is stable, and gives the two contents to compare.

use pcgkit_core::words;
use pcgkit_stats::holm;
use pcgkit_stats::summary::defined;
use serde::Serialize;

use super::finding;
use super::tally::{Batch, DiffTally, SeedChange, SeedRows};
use crate::kinds::change::Change;
use crate::sample::{Contents, FirstMade, Repeater, Tally};
use crate::source::{Fingerprint, Product};
use crate::{GeneratorSource, Interval, Picture, Result, Sampler, Samples, kinds};

const BATCH: usize = 1 << 14;
/// The chance that any metric is said to have moved, where none has.
const LEVEL: f64 = 0.01;

pub(super) struct Side {
    pub name: String,
    /// Its last column is the fingerprint.
    pub sampler: Sampler,
    pub can_replay: bool,
}

pub(super) struct DiffOptions {
    pub old: Side,
    pub new: Side,
    pub samples: usize,
}

#[derive(Serialize)]
pub(super) struct Diff {
    pub old: String,
    pub new: String,
    pub samples: usize,
    /// The seeds whose content or status differs, but for the unstable ones.
    pub changed: usize,
    /// The seeds that differed, and that a side did not repeat.
    pub unstable: usize,
    /// All that follows, in a sentence or two.
    pub finding: String,
    /// The changed seeds by their gravest change.
    #[serde(serialize_with = "crate::commands::shared::as_map")]
    pub kinds: Vec<(String, usize)>,
    /// Whether the changed content is no more like the old of its seed than like that of another.
    pub reshuffled: bool,
    /// The mean number of tiles that differ in a changed level.
    pub tiles_changed: Option<f64>,
    /// Those that moved first.
    pub metrics: Vec<MetricDiff>,
    /// The gravest first.
    pub examples: Vec<Example>,
    /// The first of them.
    pub unstable_seeds: Vec<u32>,
    #[serde(skip)]
    pub rows: SeedRows,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

#[derive(Serialize)]
pub(super) struct MetricDiff {
    pub metric: String,
    /// The seeds for which both sides define it. All else is of these.
    pub n: usize,
    pub mean_old: Option<f64>,
    pub mean_new: Option<f64>,
    pub difference: Option<f64>,
    pub ci: Option<Interval>,
    pub n_differing: usize,
    /// The seeds for which only the old side defines it, and those for which only the new does.
    pub n_now_undefined: usize,
    pub n_now_defined: usize,
    pub p_holm: f64,
    pub moved: bool,
}

#[derive(Clone, Serialize)]
pub(super) struct Example {
    pub seed: u32,
    pub kind: SeedChange,
    /// Why the new side fails or cannot be won.
    pub message: Option<String>,
    pub replay: Option<String>,
    pub tiles_changed: Option<usize>,
    #[serde(skip)]
    pub pictures: Pictures,
}

#[derive(Clone, Default)]
pub(crate) struct Pictures {
    pub old: Option<Picture>,
    pub new: Option<Picture>,
    pub changes: Option<Picture>,
}

impl Pictures {
    /// Of one seed on the old side and on the new.
    pub fn of(sides: [&GeneratorSource; 2], products: [Option<&Product>; 2]) -> Self {
        let [old, new] = [0, 1].map(|side| sides[side].metrics.picture(products[side]?));
        let [before, after] = products.map(|product| product?.artifact.as_deref());
        let changes = before.zip(after).and_then(|(before, after)| match kinds::of(after).differ() {
            Some(differ) => differ.picture(before, after),
            None => old.as_ref().zip(new.as_ref()).and_then(super::figure::changed_pixels),
        });
        Self { old, new, changes }
    }
}

pub(super) fn diff(options: &DiffOptions) -> Result<Diff> {
    let DiffOptions { old, new, samples } = options;
    let mut tally = DiffTally::new(&new.sampler);
    let mut repeater = Repeater::new(&new.sampler);
    let mut old_tally = Tally::default();
    let mut new_tally = Tally::default();
    for first in (0..*samples).step_by(BATCH) {
        let run = |side: &Side| side.sampler.run(side.sampler.plan_as_set(first..(first + BATCH).min(*samples)));
        let (mut before, mut after) = (run(old)?, run(new)?);
        let fingerprints = [before.take_fingerprints(), after.take_fingerprints()];
        old_tally.add(&before)?;
        new_tally.add(&after)?;
        let changes = compare(options, [&before, &after], &fingerprints, &mut repeater)?;
        tally.add(&Batch { first, old: &before, new: &after }, changes)?;
    }
    old_tally.check_magnitudes()?;
    new_tally.check_magnitudes()?;
    if old_tally.failed == *samples {
        old_tally.check()?;
    }

    let metrics = metric_diffs(&tally);
    let likeness = finding::Likeness::of(options, &tally);
    let mut warnings = Vec::new();
    for (side, tally) in [(old, &old_tally), (new, &new_tally)] {
        warnings.extend(
            tally.warnings_from_metrics().into_iter().filter(|warning| !warnings.contains(warning)).collect::<Vec<_>>(),
        );
        let never_defined = tally.never_defined();
        if !never_defined.is_empty() {
            warnings.push(format!("no sample of {} has a value of {}", side.name, words::list(never_defined)));
        }
        if tally.failed > 0 {
            let failed = words::thousands(tally.failed);
            warnings.push(format!(
                "{failed} of {} of {} failed, and have no metrics",
                words::count(*samples, "sample"),
                side.name
            ));
        }
    }
    Ok(Diff {
        old: old.name.clone(),
        new: new.name.clone(),
        samples: *samples,
        changed: tally.changed(),
        unstable: tally.count(SeedChange::Unstable),
        finding: finding::describe(&tally, &likeness, &metrics),
        kinds: SeedChange::CHANGES.iter().map(|&kind| (kind.name().to_owned(), tally.count(kind))).collect(),
        reshuffled: likeness.is_reshuffled,
        tiles_changed: tally.mean_tiles(&SeedChange::CHANGES),
        metrics,
        examples: examples(options, &tally),
        unstable_seeds: tally.unstable_seeds,
        rows: tally.rows,
        warnings,
    })
}

/// How a seed that differed fared when it was made again.
pub(super) enum Repeat {
    Unstable,
    /// With the change of its content, if its kind can tell.
    Stable(Option<Change>),
}

/// The rows that differ.
fn compare(
    options: &DiffOptions,
    [before, after]: [&Samples; 2],
    [old, new]: &[Vec<Fingerprint>; 2],
    repeater: &mut Repeater,
) -> Result<Vec<(usize, Repeat)>> {
    let has_other_metrics = |row: usize| {
        let mut columns = before.columns().iter().zip(after.columns()).zip(after.metrics());
        columns.any(|((old, new), spec)| spec.name != crate::source::TIME && old[row].to_bits() != new[row].to_bits())
    };
    let differs = |&row: &usize| old[row] != new[row] || (old[row] == Fingerprint::Unknown && has_other_metrics(row));
    let rows: Vec<usize> = (0..after.len()).filter(differs).collect();
    let seeds: Vec<u32> = rows.iter().filter_map(|&row| after.seed(row)).collect();
    let first = [(&options.old, old), (&options.new, new)].map(|(side, fingerprints)| FirstMade {
        sampler: &side.sampler,
        fingerprints: rows.iter().map(|&row| fingerprints[row]).collect(),
    });
    let change = |contents: Contents| {
        let [Some(old), Some(new)] = contents else { return None };
        kinds::of(&**new).differ()?.change(&**old, &**new)
    };
    let repeats = repeater.inspect_stable(&seeds, &first, change)?;
    Ok(rows
        .into_iter()
        .zip(repeats.into_iter().map(|change| change.map_or(Repeat::Unstable, Repeat::Stable)))
        .collect())
}

fn metric_diffs(tally: &DiffTally) -> Vec<MetricDiff> {
    // A metric that is the same in every seed is no test, and must not weaken the others.
    let tested = || tally.metrics.iter().filter(|(_, paired)| paired.rises + paired.falls > 0);
    let mut adjusted = holm(&Vec::from_iter(tested().map(|(_, paired)| paired.p_value()))).into_iter();
    let mut diffs = Vec::new();
    for ((metric, paired), definedness) in tally.metrics.iter().zip(&tally.definedness) {
        let n_differing = paired.rises + paired.falls;
        let p_holm = if n_differing > 0 { adjusted.next().unwrap_or(1.0) } else { 1.0 };
        let [mean_old, mean_new] = paired.means().map(defined);
        diffs.push(MetricDiff {
            metric: metric.clone(),
            n: paired.n,
            mean_old,
            mean_new,
            difference: defined(paired.difference()),
            ci: paired.interval(),
            n_differing,
            n_now_undefined: definedness.falls,
            n_now_defined: definedness.rises,
            p_holm,
            moved: p_holm <= LEVEL,
        });
    }
    diffs.sort_by(|a, b| {
        b.moved.cmp(&a.moved).then(if a.moved { a.p_holm.total_cmp(&b.p_holm) } else { std::cmp::Ordering::Equal })
    });
    diffs
}

fn examples(options: &DiffOptions, tally: &DiffTally) -> Vec<Example> {
    let DiffOptions { old, new, .. } = options;
    let mut examples = Vec::new();
    for kept in tally.examples() {
        let make = |side: &Side, has_failed: bool| {
            let source = side.sampler.source();
            if has_failed { None } else { source.produce(source.values(), kept.seed).ok() }
        };
        let before = make(old, kept.has_old_failed);
        let after = make(new, kept.message.is_some());
        let pictures = Pictures::of([old, new].map(|side| side.sampler.source()), [before.as_ref(), after.as_ref()]);
        let after = after.and_then(|product| product.artifact);
        let source = new.sampler.source();
        let reason =
            after.filter(|_| kept.kind.is_about_verdict()).and_then(|content| source.metrics.reason(&*content));
        examples.push(Example {
            seed: kept.seed,
            kind: kept.kind,
            message: kept.message.clone().or(reason),
            replay: if new.can_replay { Some(source.replay_command(source.values(), kept.seed)) } else { None },
            tiles_changed: kept.tiles,
            pictures,
        });
    }
    examples
}
