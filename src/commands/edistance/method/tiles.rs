//! Distances between the tiles of two sets, which need no metric.

use std::any::Any;
use std::sync::Arc;

use pcgkit_core::words;
use pcgkit_stats::compression;
use pcgkit_stats::patterns::Patterns;
use rayon::prelude::*;
use serde::Serialize;

use super::EdistanceOptions;
use crate::commands::shared::sets::Set;
use crate::{Result, Samples, TileGrid, bail};

/// The most pairs of levels that are compressed for one row of the table.
const MOST_PAIRS: usize = 2000;

/// Those distances between tiles that were asked for.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct TileDistances {
    /// KL(reference || candidate) of the tile patterns, in nats: high if the candidate lacks the reference's patterns.
    pub tile_kl: Option<f64>,
    /// KL(candidate || reference): high if the candidate has patterns that the reference lacks.
    pub tile_kl_reverse: Option<f64>,
    /// The mean normalised compression distance between a level of each.
    pub compression_distance: Option<f64>,
}

/// The levels of a set's rows; none if no distance between tiles is wanted.
pub(super) struct Levels<'a> {
    name: &'a str,
    grids: Vec<Arc<TileGrid>>,
}

impl<'a> Levels<'a> {
    pub fn of(samples: &Samples, set: &'a Set, options: &EdistanceOptions) -> Result<Self> {
        let name = set.name();
        if options.pattern_size.is_none() && !options.compression {
            return Ok(Self { name, grids: Vec::new() });
        }
        let grid = |&row: &usize| (samples.artifact(row)? as Arc<dyn Any + Send + Sync>).downcast::<TileGrid>().ok();
        let Some(grids) = set.rows.par_iter().map(grid).collect::<Option<Vec<_>>>() else {
            bail!("{name} has no tile grids, which --tile-kl and --compression need");
        };
        let fits = |size: usize| size > 0 && grids.iter().any(|grid| size <= grid.width().min(grid.height()));
        if let Some(size) = options.pattern_size.filter(|&size| !fits(size)) {
            bail!("no level of {name} holds a pattern of {size} by {size} tiles; change --pattern-size");
        }
        Ok(Self { name, grids })
    }

    pub fn against(&self, other: &Self, options: &EdistanceOptions, warnings: &mut Vec<String>) -> TileDistances {
        let [a, b] = [self, other].map(|levels| levels.grids.iter().map(Arc::as_ref).collect::<Vec<_>>());
        let names = format!("{} and {}", self.name, other.name);
        if !a.is_empty() && !Patterns::count(&a, 1).meets(&Patterns::count(&b, 1)) {
            warnings
                .push(format!("{names} have no tile in common, so the distances between their tiles show only that"));
        }
        if options.compression && a.iter().chain(&b).any(|grid| grid.width() * grid.height() > compression::WINDOW) {
            let window = words::thousands(compression::WINDOW);
            warnings.push(format!(
                "the compressor looks back only {window} tiles, which overstates the distance between {names}"
            ));
        }
        distances(&a, &b, options, MOST_PAIRS, options.seed)
    }

    /// The distances for one of the splits of the baseline, which share one row's pairs among them.
    pub fn between(&self, halves: [&[usize]; 2], options: &EdistanceOptions, seed: u64) -> TileDistances {
        let [a, b] =
            halves.map(|rows| rows.iter().filter_map(|&row| self.grids.get(row)).map(Arc::as_ref).collect::<Vec<_>>());
        distances(&a, &b, options, MOST_PAIRS.div_ceil(options.splits), seed)
    }
}

fn distances(
    a: &[&TileGrid],
    b: &[&TileGrid],
    options: &EdistanceOptions,
    most_pairs: usize,
    seed: u64,
) -> TileDistances {
    let divergences =
        options.pattern_size.and_then(|size| Patterns::count(a, size).divergences(&Patterns::count(b, size)));
    TileDistances {
        tile_kl: divergences.map(|[there, _]| there),
        tile_kl_reverse: divergences.map(|[_, back]| back),
        compression_distance: options.compression.then(|| compression::mean_distance(a, b, most_pairs, seed)).flatten(),
    }
}
