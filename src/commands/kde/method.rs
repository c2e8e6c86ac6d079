//! The density of each set in one or two metrics, its expressive volume, and what the sets share.

use rayon::prelude::*;
use serde::Serialize;

use crate::commands::shared::density::{Bandwidth, ContourBasis, DensityEstimate, DensityOptions, variables};
use crate::commands::shared::sets::{MetricPair, Remarks, Set, SetSize, choose_axes};
use crate::progress::{Progress, Unit};
use crate::{Result, Samples};

/// The result of [`kde`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Kde {
    /// The one or two metrics.
    pub metrics: Vec<String>,
    /// The rule or the factor that set the bandwidths.
    pub bandwidth_rule: Bandwidth,
    /// What the contours hold their share of.
    pub contours_hold: ContourBasis,
    /// Each source's estimate.
    pub sets: Vec<KdeSet>,
    /// What each two sets share, where both have a density.
    pub overlaps: Vec<Overlap>,
    /// Of more than two metrics, every pair from the best down. The first was used.
    pub pairs: Vec<MetricPair>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) rows: Vec<Set>,
}

/// The density of one source.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct KdeSet {
    /// The source.
    #[serde(flatten)]
    pub size: SetSize,
    /// Its bandwidth and contours.
    #[serde(flatten)]
    pub estimate: DensityEstimate,
}

/// What two sets share.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Overlap {
    /// The first source.
    pub source_a: String,
    /// The second.
    pub source_b: String,
    /// The integral of the lower of the two densities, from 0 to 1.
    pub shared_mass: f64,
    /// What the regions of each percentage share.
    pub contours: Vec<SharedRegion>,
}

/// Where the contours of two sets meet.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SharedRegion {
    /// Which contours they are.
    pub percent: u32,
    /// The area inside both.
    pub area: f64,
    /// That area over the area inside either.
    pub jaccard: Option<f64>,
}

/// Estimates each source's density in its one or two metrics, or in the best pair of more.
pub fn kde(sources: &[Samples], options: &DensityOptions) -> Result<Kde> {
    kde_with(sources, options, &Progress::default())
}

pub(super) fn kde_with(sources: &[Samples], options: &DensityOptions, progress: &Progress) -> Result<Kde> {
    let sources: Vec<&Samples> = sources.iter().collect();
    let mut warnings = Vec::new();
    let numerics = options.numerics()?;
    let (metrics, pairs) = choose_axes(&sources, progress, &mut warnings)?;
    let rows = Set::all(&sources, &metrics, &mut warnings)?;

    let stage = progress.stage("estimating densities", Unit::Things("sets"), rows.len());
    let estimate = |set| {
        let variables = variables(set, &metrics);
        let axes: Vec<_> = variables.iter().map(Option::as_ref).collect();
        let estimate = DensityEstimate::new(&axes, numerics, options.contours);
        stage.advance(1)?;
        Ok((estimate, variables))
    };
    let mut sets = Vec::new();
    let mut remarks = Remarks::default();
    for (set, (estimate, variables)) in rows.iter().zip(rows.par_iter().map(estimate).collect::<Result<Vec<_>>>()?) {
        remarks.add_constant(set, &metrics, &variables);
        remarks.add(&estimate, set, &metrics, &[0, 1]);
        remarks.add_collapsed(&estimate, set);
        sets.push(KdeSet { size: set.size.clone(), estimate });
    }
    warnings.extend(remarks.warnings());

    let couples: Vec<(usize, usize)> = (0..sets.len()).flat_map(|a| (a + 1..sets.len()).map(move |b| (a, b))).collect();
    Ok(Kde {
        metrics: metrics.into_iter().map(|spec| spec.name).collect(),
        bandwidth_rule: options.bandwidth,
        contours_hold: options.contours,
        overlaps: couples.par_iter().filter_map(|&(a, b)| overlap(&sets[a], &sets[b])).collect(),
        sets,
        pairs,
        warnings,
        rows,
    })
}

fn overlap(a: &KdeSet, b: &KdeSet) -> Option<Overlap> {
    let first = a.estimate.density.as_ref()?;
    let second = b.estimate.density.as_ref()?;
    let contours = a.estimate.contours.iter().zip(&b.estimate.contours).map(|(a, b)| {
        // Counted cells may come to a hair more than a traced outline holds.
        let area = first.shared_area(a.level, second, b.level).min(a.area).min(b.area);
        let either = a.area + b.area - area;
        let jaccard = if either > 0.0 { Some(area / either) } else { None };
        SharedRegion { percent: a.percent, area, jaccard }
    });
    let source_a = a.size.source.clone();
    let source_b = b.size.source.clone();
    Some(Overlap { source_a, source_b, shared_mass: first.shared_mass(second), contours: contours.collect() })
}
