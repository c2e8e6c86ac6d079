//! Choosing what to show by distance in the metrics, so that nobody has to pick cherries.
//!
//! This is "Metric Distance as Selection Criterion" in Summerville, "Expanding Expressive Range: Evaluation
//! Methodologies for Procedural Content Generation". It whitens each metric, but does not say over which
//! levels; we take those of both sources, unless asked otherwise.

use pcgkit_core::{bail_option, words};
use pcgkit_stats::nearest::{distances, nearest};
use pcgkit_stats::scale::{Scale, standardise};
use serde::Serialize;

use crate::commands::shared::defaults;
use crate::commands::shared::sets::{Set, SetSize};
use crate::progress::Progress;
use crate::sample::find_exemplar;
use crate::{Result, Samples};

/// The settings of [`select`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SelectOptions {
    /// The id of a reference level whose closest and furthest candidates are wanted.
    pub exemplar: Option<String>,
    /// Whose standard deviation is the unit of each metric.
    pub scale: Scale,
}

impl Default for SelectOptions {
    fn default() -> Self {
        Self { exemplar: None, scale: defaults::SCALE }
    }
}

/// The result of [`select`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Selection {
    /// The source of the original content.
    pub reference: SetSize,
    /// The source of the content to choose from.
    pub candidate: SetSize,
    /// The metrics, in the order of `units` and of each pick's values.
    pub metrics: Vec<String>,
    /// How they were put in common units.
    pub scale: Scale,
    /// What each metric was divided by; none for a constant one, which adds no distance.
    pub units: Vec<Option<f64>>,
    /// The metrics with one value throughout.
    pub constant: Vec<String>,
    /// The pair that each criterion picks.
    pub picks: Vec<Pick>,
    /// Each candidate with its closest reference, the closest pair first.
    #[serde(skip)]
    pub(crate) by_candidate: Vec<RowPair>,
    /// Each reference with its closest candidate, the closest pair first.
    #[serde(skip)]
    pub(crate) by_reference: Vec<RowPair>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// The pair that a criterion picks.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Pick {
    /// `closest`, `furthest`, `exemplar-closest` or `exemplar-furthest`.
    pub criterion: String,
    /// The reference's id.
    pub reference: String,
    /// The candidate's id.
    pub candidate: String,
    /// The Euclidean distance between their whitened metrics.
    pub distance: f64,
    /// The reference's seed, if a generator made it.
    pub reference_seed: Option<u32>,
    /// The candidate's seed, if a generator made it.
    pub candidate_seed: Option<u32>,
    /// The reference's metrics, as measured.
    pub reference_values: Vec<f64>,
    /// The candidate's metrics, as measured.
    pub candidate_values: Vec<f64>,
    #[serde(skip)]
    pub(crate) pair: RowPair,
}

/// A row of each source's samples.
#[derive(Debug, Clone, Copy)]
pub(crate) struct RowPair {
    pub reference: usize,
    pub candidate: usize,
    pub distance: f64,
}

/// Finds the candidates that are most and least like the reference. Ties go to the first row.
pub fn select(reference: &Samples, candidate: &Samples, options: &SelectOptions) -> Result<Selection> {
    select_with(reference, candidate, options, &Progress::default())
}

pub(super) fn select_with(
    reference: &Samples,
    candidate: &Samples,
    options: &SelectOptions,
    progress: &Progress,
) -> Result<Selection> {
    let metrics: Vec<String> = reference.metrics().iter().map(|spec| spec.name.clone()).collect();
    let mut warnings = Vec::new();
    let sets = Set::all(&[reference, candidate], reference.metrics(), &mut warnings)?;
    let originals = &sets[0];
    let made = &sets[1];
    let exemplar = options.exemplar.as_deref().map(|id| place_of(id, originals, reference)).transpose()?;

    let scaled = standardise(&originals.columns, &made.columns, options.scale);
    let named = |places: &[usize]| words::list(places.iter().map(|&place| &metrics[place]));
    if scaled.constant.len() == metrics.len() {
        bail_option!(
            "metric",
            "every metric is constant ({}), so all distances are 0; name others with --metric",
            named(&scaled.constant)
        );
    }
    if !scaled.pooled_instead.is_empty() {
        let names = named(&scaled.pooled_instead);
        warnings.push(format!("constant in {}, and so scaled over both sources: {names}", reference.name()));
    }

    let pair =
        |a: usize, b: usize, distance| RowPair { reference: originals.rows[a], candidate: made.rows[b], distance };
    let (by_candidate, by_reference) = progress.metered("finding the nearest neighbours", |meter| {
        let candidates_share = made.size.n as f64 / (made.size.n + originals.size.n) as f64;
        rayon::join(
            || nearest(&scaled.candidate, &scaled.reference, meter.part(candidates_share)),
            || nearest(&scaled.reference, &scaled.candidate, meter.part(1.0 - candidates_share)),
        )
    });
    let by_candidate = by_candidate.into_iter().enumerate();
    let by_candidate = closest_first(by_candidate.map(|(b, (a, distance))| pair(a, b, distance)));
    let by_reference = by_reference.into_iter().enumerate();
    let by_reference = closest_first(by_reference.map(|(a, (b, distance))| pair(a, b, distance)));
    let [closest, furthest] = ends(&by_candidate);
    let mut picks = vec![("closest", closest), ("furthest", furthest)];
    if let Some(a) = exemplar {
        let all = distances(&scaled.reference, a, &scaled.candidate).into_iter().enumerate();
        let all = closest_first(all.map(|(b, distance)| pair(a, b, distance)));
        let [closest, furthest] = ends(&all);
        picks.push(("exemplar-closest", closest));
        picks.push(("exemplar-furthest", furthest));
    }

    let values = |samples: &Samples, row| metrics.iter().filter_map(|name| Some(samples.column(name)?[row])).collect();
    let pick = |(criterion, pair): (&str, RowPair)| Pick {
        criterion: criterion.into(),
        reference: reference.id(pair.reference),
        candidate: candidate.id(pair.candidate),
        distance: pair.distance,
        reference_seed: reference.seed(pair.reference),
        candidate_seed: candidate.seed(pair.candidate),
        reference_values: values(reference, pair.reference),
        candidate_values: values(candidate, pair.candidate),
        pair,
    };
    let unit = |(place, &unit): (usize, &f64)| if scaled.constant.contains(&place) { None } else { Some(unit) };
    Ok(Selection {
        reference: originals.size.clone(),
        candidate: made.size.clone(),
        scale: options.scale,
        units: scaled.units.iter().enumerate().map(unit).collect(),
        constant: scaled.constant.iter().map(|&place| metrics[place].clone()).collect(),
        picks: picks.into_iter().map(pick).collect(),
        metrics,
        by_candidate,
        by_reference,
        warnings,
    })
}

fn closest_first(pairs: impl Iterator<Item = RowPair>) -> Vec<RowPair> {
    let mut pairs: Vec<RowPair> = pairs.collect();
    pairs.sort_by(|a, b| a.distance.total_cmp(&b.distance));
    pairs
}

/// The first of the closest and the first of the furthest.
fn ends(sorted: &[RowPair]) -> [RowPair; 2] {
    let greatest = sorted[sorted.len() - 1].distance;
    [sorted[0], sorted[sorted.partition_point(|pair| pair.distance < greatest)]]
}

/// Where the exemplar is among the complete rows of its samples.
fn place_of(id: &str, set: &Set, samples: &Samples) -> Result<usize> {
    let ids: Vec<String> = (0..samples.len()).map(|row| samples.id(row)).collect();
    let row = find_exemplar(id, ids.iter().map(String::as_str), samples.name())?;
    if let Ok(place) = set.rows.binary_search(&row) {
        return Ok(place);
    }
    let lacking = samples.metrics().iter().zip(samples.columns()).filter(|(_, column)| column[row].is_nan());
    let lacking = words::list(lacking.map(|(spec, _)| &spec.name));
    bail_option!(
        "exemplar",
        "--exemplar `{id}` has no value for {lacking}; name other metrics with --metric, or use --undefined"
    )
}
