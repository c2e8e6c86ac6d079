//! The density of each set in every metric and in every pair of metrics.

use std::collections::HashMap;

use pcgkit_stats::correlation::rank_pairs;
use pcgkit_stats::kde::Options;
use pcgkit_stats::meter::Meter;
use pcgkit_stats::summary::{quantile, sorted};
use rayon::prelude::*;
use serde::Serialize;

use crate::commands::shared::density::{Bandwidth, ContourBasis, DensityEstimate, DensityOptions, variables};
use crate::commands::shared::sets::{Remarks, Set, SetSize, shared_metrics};
use crate::progress::{Progress, Stage, Unit};
use crate::{MetricSpec, Result, Samples};

/// A panel is small and there are many, so its grid is coarser than that of `kde`, and binned sooner.
const PANEL_CELLS: usize = 128;
const EXACT_ROWS: usize = 200;

/// The result of [`corner`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Corner {
    /// The metrics.
    pub metrics: Vec<String>,
    /// The rule or the factor that set the bandwidths.
    pub bandwidth_rule: Bandwidth,
    /// What the contours hold their share of.
    pub contours_hold: ContourBasis,
    /// Each source's estimates.
    pub sets: Vec<CornerSet>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub(crate) rows: Vec<Set>,
}

/// The estimates of one source.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CornerSet {
    /// The source.
    #[serde(flatten)]
    pub size: SetSize,
    /// Each metric by itself.
    pub marginals: Vec<Marginal>,
    /// Each pair, row by row as the plot has them.
    pub pairs: Vec<CornerPair>,
}

/// One metric of one source.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Marginal {
    /// The metric.
    pub metric: String,
    /// The lower quartile, the median and the upper quartile.
    pub quartiles: [f64; 3],
    /// The mass, from 0 to 1, that its density shares with that of the first source.
    pub shared_mass: Option<f64>,
    /// Its density.
    #[serde(flatten)]
    pub estimate: DensityEstimate,
}

/// Two metrics of one source.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct CornerPair {
    /// The metric of the panel's column.
    pub metric_x: String,
    /// The metric of its row.
    pub metric_y: String,
    /// Their rank correlation.
    pub correlation: Option<f64>,
    /// Their density.
    #[serde(flatten)]
    pub estimate: DensityEstimate,
}

/// Estimates each source's density in each metric and each pair, from the rows that define all metrics.
pub fn corner(sources: &[Samples], options: &DensityOptions) -> Result<Corner> {
    corner_with(sources, options, &Progress::default())
}

pub(super) fn corner_with(sources: &[Samples], options: &DensityOptions, progress: &Progress) -> Result<Corner> {
    let sources: Vec<&Samples> = sources.iter().collect();
    let mut warnings = Vec::new();
    let mut remarks = Remarks::default();
    let numerics = Options { cells: PANEL_CELLS, exact_rows: EXACT_ROWS, ..options.numerics()? };
    let metrics = shared_metrics(&sources)?;
    let rows = Set::all(&sources, &metrics, &mut warnings)?;
    let panels_of_a_set = metrics.len() * (metrics.len() + 1) / 2;
    let stage = progress.stage("estimating densities", Unit::Things("panels"), rows.len() * panels_of_a_set);
    let mut sets = Vec::new();
    for set in &rows {
        sets.push(panels(set, &metrics, numerics, options.contours, &stage, &mut remarks)?);
    }
    warnings.extend(remarks.warnings());

    let (first, others) = sets.split_at_mut(1);
    for (marginal, first) in others.iter_mut().flat_map(|set| set.marginals.iter_mut().zip(&first[0].marginals)) {
        let densities = marginal.estimate.density.as_ref().zip(first.estimate.density.as_ref());
        marginal.shared_mass = densities.map(|(own, first)| own.shared_mass(first));
    }
    let metrics = metrics.into_iter().map(|spec| spec.name).collect();
    let bandwidth_rule = options.bandwidth;
    Ok(Corner { metrics, bandwidth_rule, contours_hold: options.contours, sets, warnings, rows })
}

fn panels(
    set: &Set,
    metrics: &[MetricSpec],
    numerics: Options,
    contours: ContourBasis,
    stage: &Stage,
    remarks: &mut Remarks,
) -> Result<CornerSet> {
    let (variables, correlations) = rayon::join(|| variables(set, metrics), || rank_pairs(&set.columns, Meter::NONE));
    let correlations: HashMap<[usize; 2], f64> =
        correlations.iter().map(|pair| (pair.columns, pair.correlation)).collect();
    remarks.add_constant(set, metrics, &variables);
    let marginal = |metric: usize| {
        let sorted = sorted(&set.columns[metric]);
        Marginal {
            metric: metrics[metric].name.clone(),
            quartiles: [0.25, 0.5, 0.75].map(|share| quantile(&sorted, share)),
            shared_mass: None,
            estimate: DensityEstimate::new(&[variables[metric].as_ref()], numerics, contours),
        }
    };
    let marginals: Vec<Marginal> = (0..metrics.len()).into_par_iter().map(marginal).collect();
    stage.advance(marginals.len())?;
    for (metric, marginal) in marginals.iter().enumerate() {
        remarks.add(&marginal.estimate, set, metrics, &[metric]);
    }

    let pair = |&axes: &[usize; 2]| {
        let mut estimate = DensityEstimate::new(&axes.map(|metric| variables[metric].as_ref()), numerics, contours);
        // Only the contours are drawn, and many metrics make very many grids.
        estimate.density = None;
        let [metric_x, metric_y] = axes.map(|metric| metrics[metric].name.clone());
        let correlation = correlations.get(&axes).copied();
        stage.advance(1)?;
        Ok(CornerPair { metric_x, metric_y, correlation, estimate })
    };
    let all_axes: Vec<[usize; 2]> = (0..metrics.len()).flat_map(|y| (0..y).map(move |x| [x, y])).collect();
    let pairs: Vec<CornerPair> = all_axes.par_iter().map(pair).collect::<Result<_>>()?;
    for (pair, axes) in pairs.iter().zip(&all_axes) {
        remarks.add(&pair.estimate, set, metrics, axes);
    }
    Ok(CornerSet { size: set.size.clone(), marginals, pairs })
}
