//! Codependence: how the value of one parameter changes what another does.
//!
//! This is sections VI and VII-C of Cook, Colton, Gow and Smith, "General Analytical Techniques For
//! Parameter-Based Procedural Content Generators". The paper leaves open how to reduce a surface, or the
//! difference of two slices, to a number. Ours are [`ParamPair::interaction`] and [`Highlight`].

mod highlight;
mod hotspot;
mod pair;

use pcgkit_core::{bail_option, words};
use rayon::prelude::*;
use serde::Serialize;

pub use self::highlight::{Highlight, ParamChange};
pub use self::hotspot::Hotspot;
use self::pair::Side;
pub use self::pair::{ParamPair, SurfaceCell};
use crate::commands::shared::check_range;
use crate::commands::shared::defaults;
use crate::sample::Tally;
use crate::source::Swept;
use crate::{GeneratorSource, ParamRange, Result, Sampler, memory};

const MOST_STEPS: usize = 201;
/// One metric in one cell, with its JSON.
const BYTES_PER_CELL: f64 = 1500.0;

/// The settings of [`codependence`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct CodependenceOptions {
    /// The parameters to pair. None means all that are not fixed, and one is paired with each of those.
    pub params: Vec<ParamRange>,
    /// Points along each parameter.
    pub steps: usize,
    /// Samples in each cell.
    pub samples: usize,
    /// A change of one parameter. With it, `params` are the ones whose curves are compared before and after.
    pub change: Option<ParamChange>,
}

impl Default for CodependenceOptions {
    fn default() -> Self {
        Self { params: Vec::new(), steps: defaults::STEPS, samples: defaults::SAMPLES_PER_STEP, change: None }
    }
}

/// The result of [`codependence`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Codependence {
    /// The generator, with its settings.
    pub source: String,
    /// A surface for each pair and metric, the metrics changing fastest.
    pub pairs: Vec<ParamPair>,
    /// After a change, what it does to each other parameter; for each metric the most moved comes first.
    pub highlights: Vec<Highlight>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

impl CodependenceOptions {
    /// Refuses what [`codependence`] would, without sampling, and announces its samples.
    pub(super) fn check(&self, sampler: &Sampler) -> Result<()> {
        self.surfaces(sampler).map(drop)
    }

    fn surfaces(&self, sampler: &Sampler) -> Result<Vec<[Side; 2]>> {
        check_range("steps", self.steps, 2..=MOST_STEPS)?;
        let source = sampler.source();
        let sides = |swept: Vec<Swept>| {
            swept.into_iter().map(|param| Side { values: param.spec.steps(self.steps), param }).collect::<Vec<_>>()
        };
        let against = |one: &Side, others: Vec<Side>| -> Vec<[Side; 2]> {
            others
                .into_iter()
                .filter(|other| other.param.index != one.param.index)
                .map(|other| [one.clone(), other])
                .collect()
        };
        let named = sides(source.swept(&self.params)?);
        let surfaces = match &self.change {
            Some(change) => against(&change.side(source)?, named),
            None if self.params.len() == 1 => against(&named[0], sides(source.swept(&[]).unwrap_or_default())),
            None => (0..named.len()).flat_map(|first| against(&named[first], named[first + 1..].to_vec())).collect(),
        };
        if surfaces.is_empty() {
            bail_option!(
                "param",
                "codependence needs two different parameters of {}; name them with --param",
                source.name()
            );
        }
        for [a, b] in &surfaces {
            sampler.check_size(a.values.len() * b.values.len(), self.samples)?;
        }
        let cells = cells_of(&surfaces) * sampler.metrics().len();
        if let Err(shortfall) = memory::check(cells as f64 * BYTES_PER_CELL) {
            bail_option!(
                "param",
                "{} with {} in all would need {shortfall}. Name fewer with --param or --metric, or lower --steps",
                words::count(surfaces.len(), "pair"),
                words::count(cells, "cell")
            );
        }
        sampler.announce(cells_of(&surfaces).saturating_mul(self.samples));
        Ok(surfaces)
    }
}

/// Samples a grid over each pair of parameters, with the others held.
pub fn codependence(sampler: &Sampler, options: &CodependenceOptions) -> Result<Codependence> {
    let source = sampler.source();
    let mut tally = Tally::default();
    let surfaces = options.surfaces(sampler)?;
    let mut results_by_surface = vec![Vec::new(); surfaces.len()];
    for group in sampler.groups(surfaces.len(), cells_of(&surfaces), options.samples) {
        let mut points = Vec::new();
        let mut rows_of_members = Vec::new();
        for &number in &group {
            let first_row = points.len() * options.samples;
            points.extend(points_of(&surfaces[number], source));
            rows_of_members.push(first_row..points.len() * options.samples);
        }
        let samples = sampler.run(sampler.plan(points, 0..options.samples as u64))?;
        tally.add(&samples)?;
        for (number, rows) in group.into_iter().zip(rows_of_members) {
            let analyse = |metric| {
                let (pair, jackknife) = ParamPair::new(surfaces[number].each_ref(), &samples, rows.clone(), metric);
                let highlight = if options.change.is_some() { Some(Highlight::new(&pair, &jackknife)) } else { None };
                (highlight, pair)
            };
            results_by_surface[number] = (0..samples.metrics().len()).into_par_iter().map(analyse).collect();
        }
    }
    let (highlights, pairs): (Vec<_>, Vec<_>) = results_by_surface.into_iter().flatten().unzip();
    let mut warnings = tally.warnings()?;
    if options.samples == 1 {
        warnings.push("with one sample per cell, any noise counts as interaction; raise --samples".into());
    }
    let highlights = highlight::ranked(highlights.into_iter().flatten().collect(), &pairs);
    Ok(Codependence { source: source.label(), pairs, highlights, warnings })
}

fn cells_of(surfaces: &[[Side; 2]]) -> usize {
    surfaces.iter().map(|[a, b]| a.values.len() * b.values.len()).sum()
}

/// The values of all parameters in each cell of a surface, with its second parameter changing fastest.
fn points_of([a, b]: &[Side; 2], source: &GeneratorSource) -> Vec<Vec<f64>> {
    let mut points = Vec::new();
    for &value_a in &a.values {
        for &value_b in &b.values {
            points.push(source.values_with([(a.param.index, value_a), (b.param.index, value_b)]));
        }
    }
    points
}
