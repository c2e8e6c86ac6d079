//! How far each candidate's output lies from a reference: the e-distance of Summerville, "Expanding
//! Expressive Range: Evaluation Methodologies for Procedural Content Generation", Table 1.
//!
//! The paper does not say how its metrics were scaled, and resamples 42 times. We standardise, permute
//! 999 times by default, and correct for the number of candidates.

mod carriers;
mod patterns;
mod tiles;

use pcgkit_stats::energy::units::{Sample, p_of_runs, p_of_units};
use pcgkit_stats::energy::{self, Energy};
use pcgkit_stats::grouped::Units;
use pcgkit_stats::meter::Meter;
use pcgkit_stats::scale::{Scale, Standardised, standardise};
use pcgkit_stats::summary::{ALPHA, Summary};
use serde::Serialize;

pub use self::carriers::MetricDifference;
use self::tiles::Levels;
pub use self::tiles::TileDistances;
use crate::commands::shared::check_range;
use crate::commands::shared::defaults;
use crate::commands::shared::sets::{Remarks, Set, SetSize, halves_of_units, shared_metrics, warning_on_few_runs};
use crate::progress::Progress;
use crate::{Interval, MetricSpec, Result, Rng, Samples, bail};

/// The most rows in each half of a split. What equal distributions give hardly depends on their size.
const LARGEST_HALF: usize = 2500;
const MOST_REPEATS: usize = 10_000_000;

/// How [`edistance`] compares.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct EdistanceOptions {
    /// How the metrics are put in common units.
    pub scale: Scale,
    /// Permutations in each test; 0 for no test.
    pub permutations: usize,
    /// How often the reference is split against itself; 0 for no baseline.
    pub splits: usize,
    /// Chooses the permutations and the splits.
    pub seed: u64,
    /// The side of the tile patterns whose KL divergence is wanted.
    pub pattern_size: Option<usize>,
    /// Whether the compression distance is wanted.
    pub compression: bool,
}

impl Default for EdistanceOptions {
    fn default() -> Self {
        Self { scale: defaults::SCALE, permutations: 999, splits: 10, seed: 0, pattern_size: None, compression: false }
    }
}

impl EdistanceOptions {
    /// Refuses what [`edistance`] would, without samples.
    pub(super) fn check(&self) -> Result<()> {
        check_range("permutations", self.permutations, 0..=MOST_REPEATS)?;
        check_range("splits", self.splits, 0..=MOST_REPEATS)
    }
}

/// The result of [`edistance`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Edistance {
    /// The metrics that were compared.
    pub metrics: Vec<String>,
    /// How they were put in common units.
    pub scale: Scale,
    /// Permutations in each test.
    pub permutations: usize,
    /// The reference.
    pub reference: SetSize,
    /// Each candidate, in the order given.
    pub candidates: Vec<CandidateDistance>,
    /// The reference against itself.
    pub baseline: Option<SplitBaseline>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// How far apart two sets lie.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SetDistance {
    /// `energy_distance` times nm / (n + m), as in the paper and in R.
    pub e_distance: f64,
    /// 2 mean|a - b| - mean|a - a'| - mean|b - b'|.
    pub energy_distance: f64,
    /// The same without self-pairs, which is 0 on average for equal distributions of any size.
    pub energy_unbiased: Option<f64>,
    /// The share of permutations that lie at least as far apart, the observed one included.
    pub p_value: Option<f64>,
    /// The distances between the tiles themselves.
    #[serde(flatten)]
    pub tiles: TileDistances,
}

/// One candidate against the reference.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CandidateDistance {
    /// The candidate.
    #[serde(flatten)]
    pub size: SetSize,
    /// How far it lies from the reference.
    #[serde(flatten)]
    pub distance: SetDistance,
    /// The p-value after Holm's correction over all candidates.
    pub p_holm: Option<f64>,
    /// Each metric by itself.
    pub by_metric: Vec<MetricDifference>,
}

/// What the distances look like where there is no difference.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SplitBaseline {
    /// How many random splits there were.
    pub splits: usize,
    /// The rows in each half.
    pub halves: [usize; 2],
    /// The means over the splits.
    #[serde(flatten)]
    pub distance: SetDistance,
    /// The least and the greatest e-distance.
    pub e_distance_range: Interval,
    /// The least and the greatest unbiased energy distance.
    pub energy_unbiased_range: Interval,
}

/// Compares each candidate with the reference in all of the reference's metrics, leaving out incomplete rows.
pub fn edistance(reference: &Samples, candidates: &[Samples], options: &EdistanceOptions) -> Result<Edistance> {
    edistance_with(reference, candidates, options, &Progress::default())
}

pub(super) fn edistance_with(
    reference: &Samples,
    candidates: &[Samples],
    options: &EdistanceOptions,
    progress: &Progress,
) -> Result<Edistance> {
    options.check()?;
    if candidates.is_empty() {
        bail!("there is no candidate to compare with {}", reference.name());
    }
    let sources: Vec<&Samples> = std::iter::once(reference).chain(candidates).collect();
    let mut warnings = Vec::new();
    let metrics = shared_metrics(&sources)?;
    let sets = Set::all(&sources, &metrics, &mut warnings)?;
    let reference = &sets[0];
    let reference_levels = Levels::of(sources[0], &sets[0], options, progress)?;

    let stage = progress.stage_by_share("testing by permutation");
    let add_share = |share| stage.add_share(share);
    let cost_of = |set: &Set| energy::cost([reference.size.n, set.size.n], metrics.len(), options.permutations);
    let half = reference.size.n.min(2 * LARGEST_HALF) / 2;
    let baseline_cost = options.splits as f64 * energy::cost([half, half], metrics.len(), options.permutations);
    let whole_cost = sets[1..].iter().map(cost_of).sum::<f64>() + baseline_cost;
    let meter_for = |cost: f64| Meter::new(&add_share).part(cost / whole_cost);

    let mut candidates = Vec::new();
    let mut remarks = Remarks::default();
    for (samples, set) in sources.iter().zip(&sets).skip(1) {
        let scaled = standardise(&reference.columns, &set.columns, options.scale);
        remark_on_scale(&scaled, &metrics, [reference, set], &mut remarks);
        let tiles = reference_levels.against(&Levels::of(samples, set, options, progress)?, options, &mut warnings);
        let units = [reference.units.as_ref(), set.units.as_ref()];
        candidates.push(CandidateDistance {
            size: set.size.clone(),
            distance: SetDistance::new(test(&scaled, units, options, meter_for(cost_of(set)))?, tiles),
            p_holm: None,
            by_metric: carriers::by_metric(&metrics, reference, set, &scaled)?,
        });
    }
    warnings.extend(remarks.warnings());
    let p_values: Vec<f64> = candidates.iter().filter_map(|candidate| candidate.distance.p_value).collect();
    for (candidate, p) in candidates.iter_mut().zip(pcgkit_stats::holm(&p_values)) {
        candidate.p_holm = Some(p);
    }
    let enough = (p_values.len() as f64 / ALPHA).round() as usize;
    if options.permutations + 1 < enough {
        warnings.push(format!(
            "so few permutations can never show a difference at {ALPHA}; raise --permutations to {enough} or more"
        ));
    }

    for set in &sets[1..] {
        warnings.extend(warning_on_few_runs([reference.size.runs, set.size.runs], set.name(), p_values.len(), false));
    }

    let windows = candidates.iter().filter_map(|candidate| candidate.distance.tiles.tile_kl_windows).min();
    let windows = windows.unwrap_or(usize::MAX);
    let baseline = baseline(reference, &reference_levels, windows, options, meter_for(baseline_cost), &mut warnings)?;
    let metrics = metrics.into_iter().map(|spec| spec.name).collect();
    let reference = reference.size.clone();
    Ok(Edistance {
        metrics,
        scale: options.scale,
        permutations: options.permutations,
        reference,
        candidates,
        baseline,
        warnings,
    })
}

impl SetDistance {
    fn new(Energy { e_distance, energy_distance, unbiased, p_value }: Energy, tiles: TileDistances) -> Self {
        Self { e_distance, energy_distance, energy_unbiased: unbiased, p_value, tiles }
    }
}

fn test(scaled: &Standardised, units: [Option<&Units>; 2], options: &EdistanceOptions, meter: Meter) -> Result<Energy> {
    // If all are constant they stay, and give the distance 0.
    let is_kept = |metric: &usize| !scaled.constant.contains(metric) || scaled.constant.len() == scaled.units.len();
    let kept = (0..scaled.units.len()).filter(is_kept);
    let (a, b): (Vec<_>, Vec<_>) =
        kept.map(|metric| (&scaled.reference[metric][..], &scaled.candidate[metric][..])).unzip();
    test_over_units([&a, &b], units, options.permutations, options.seed, meter)
}

/// Runs are dealt whole to the two sides. Other units can only make the test of the rows less sure.
fn test_over_units(
    columns: [&[&[f64]]; 2],
    units: [Option<&Units>; 2],
    permutations: usize,
    seed: u64,
    meter: Meter,
) -> Result<Energy> {
    let [first, second] = [0, 1].map(|side| Sample { columns: columns[side], units: units[side] });
    if permutations > 0
        && let Some(p_value) = p_of_runs(first, second, permutations, seed)
    {
        return Ok(Energy {
            p_value: Some(p_value),
            ..energy::metered_test(first.columns, second.columns, 0, seed, meter)?
        });
    }
    let mut found = energy::metered_test(first.columns, second.columns, permutations, seed, meter)?;
    if units.iter().any(Option::is_some) {
        found.p_value = found.p_value.map(|of_rows| of_rows.max(p_of_units(first, second, found.energy_distance)));
    }
    Ok(found)
}

fn remark_on_scale(
    scaled: &Standardised,
    metrics: &[MetricSpec],
    [reference, candidate]: [&Set; 2],
    remarks: &mut Remarks,
) {
    let among = if reference.size.n_undefined + candidate.size.n_undefined > 0 { " in the complete rows" } else { "" };
    let reference = reference.name();
    for name in scaled.constant.iter().map(|&metric| &metrics[metric].name) {
        remarks
            .say(format!("{name} is constant{among}, as in {reference}, so it is left out of the distance"), candidate);
    }
    for name in scaled.pooled_instead.iter().map(|&metric| &metrics[metric].name) {
        remarks.say(format!("{name} takes the pooled scale, since it is constant in {reference}"), candidate);
    }
}

/// The paper's last row: random halves of the reference against each other.
fn baseline(
    set: &Set,
    levels: &Levels,
    most_windows: usize,
    options: &EdistanceOptions,
    meter: Meter,
    warnings: &mut Vec<String>,
) -> Result<Option<SplitBaseline>> {
    let used = set.size.n.min(2 * LARGEST_HALF);
    if options.splits == 0 {
        return Ok(None);
    }
    if used < 4 {
        warnings.push(format!(
            "there is no held-out row: {} has under 4 samples to split (--splits 0 asks for none)",
            set.name()
        ));
        return Ok(None);
    }
    // The halves of one set share its scale, which is the reference's and the pooled one alike.
    let whole = standardise(&set.columns, &vec![Vec::new(); set.columns.len()], options.scale);
    let mut rng = Rng::new(!options.seed);
    let mut order = Vec::from_iter(0..set.size.n);
    let mut members = set.units.as_ref().map(Units::members);
    let mut sizes = [0, 0];
    let mut splits = Vec::new();
    let split_meter = meter.part(1.0 / options.splits as f64);
    for _ in 0..options.splits {
        let halves = match &mut members {
            Some(members) => halves_of_units(members, LARGEST_HALF, &mut rng),
            None => {
                rng.shuffle(&mut order);
                [order[..used / 2].to_vec(), order[used / 2..used].to_vec()]
            }
        };
        let halves = halves.each_ref().map(Vec::as_slice);
        sizes = halves.map(<[usize]>::len);
        let pick = |rows: &[usize], column: &[f64]| rows.iter().map(|&row| column[row]).collect::<Vec<f64>>();
        let [a, b] = halves.map(|rows| whole.reference.iter().map(|column| pick(rows, column)).collect::<Vec<_>>());
        let [a, b] = [&a, &b].map(|columns| Vec::from_iter(columns.iter().map(Vec::as_slice)));
        let units = halves.map(|rows| set.units.as_ref().map(|units| units.of_rows(rows)));
        let energy = test_over_units(
            [&a, &b],
            units.each_ref().map(Option::as_ref),
            options.permutations,
            rng.next_u64(),
            split_meter,
        )?;
        splits.push(SetDistance::new(energy, levels.between(halves, most_windows, options, rng.next_u64())));
    }
    let summary =
        |value: fn(&SetDistance) -> Option<f64>| Summary::of(&Vec::from_iter(splits.iter().filter_map(value)));
    let mean = |value| {
        let summary = summary(value);
        if summary.n > 0 { Some(summary.mean) } else { None }
    };
    let e_distance = summary(|split| Some(split.e_distance));
    let unbiased = summary(|split| split.energy_unbiased);
    Ok(Some(SplitBaseline {
        splits: options.splits,
        halves: sizes,
        distance: SetDistance {
            e_distance: e_distance.mean,
            energy_distance: summary(|split| Some(split.energy_distance)).mean,
            energy_unbiased: Some(unbiased.mean),
            p_value: mean(|split| split.p_value),
            tiles: TileDistances {
                tile_kl: mean(|split| split.tiles.tile_kl),
                tile_kl_reverse: mean(|split| split.tiles.tile_kl_reverse),
                tile_kl_chance: None,
                tile_kl_windows: splits.iter().filter_map(|split| split.tiles.tile_kl_windows).min(),
                compression_distance: mean(|split| split.tiles.compression_distance),
            },
        },
        e_distance_range: Interval { low: e_distance.min, high: e_distance.max },
        energy_unbiased_range: Interval { low: unbiased.min, high: unbiased.max },
    }))
}
