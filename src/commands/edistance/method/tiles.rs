//! Distances between the tiles of two sets, which need no metric.

use std::sync::Arc;

use pcgkit_core::bail_option;
use rayon::prelude::*;
use serde::Serialize;

use super::EdistanceOptions;
use super::patterns::PatternComparison;
use crate::commands::shared::sets::Set;
use crate::kinds::{self, Comparer, Kind};
use crate::progress::{Progress, Unit};
use crate::{Artifact, Result, Rng, Samples};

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
    /// What either of those comes to by chance alone, for sets of this size. The baseline has none.
    pub tile_kl_chance: Option<f64>,
    /// About how many windows of tiles each side has in them: a set with more is cut down to this.
    pub tile_kl_windows: Option<usize>,
    /// The mean normalised compression distance between a level of each.
    pub compression_distance: Option<f64>,
}

impl TileDistances {
    fn set_divergences(&mut self, divergences: Option<[f64; 2]>, windows: usize) {
        if let Some([forward, reverse]) = divergences {
            self.tile_kl = Some(forward);
            self.tile_kl_reverse = Some(reverse);
            self.tile_kl_windows = Some(windows);
        }
    }
}

/// The content of a set's rows.
pub(super) struct Levels<'a> {
    name: &'a str,
    /// `None` if no distance between tiles is wanted.
    compared: Option<ComparedContent>,
}

/// Content of one kind, which can be compared.
struct ComparedContent {
    kind: &'static dyn Kind,
    comparer: &'static dyn Comparer,
    contents: Vec<Arc<dyn Artifact>>,
}

impl ComparedContent {
    fn of(samples: &Samples, rows: &[usize], progress: &Progress) -> Option<Self> {
        let name = format!("gathering the tiles of {}", samples.name());
        let stage = progress.stage(&name, Unit::Things("levels"), rows.len());
        let content_of = |&row: &usize| {
            let content = samples.artifact(row);
            stage.advance(1).ok()?;
            content
        };
        let contents: Vec<_> = rows.par_iter().map(content_of).collect::<Option<_>>()?;
        let kind = kinds::of(&**contents.first()?);
        if !contents.iter().all(|content| kinds::are_same(kinds::of(&**content), kind)) {
            return None;
        }
        Some(Self { kind, comparer: kind.comparer()?, contents })
    }

    fn all(&self) -> Vec<&dyn Artifact> {
        self.contents.iter().map(Arc::as_ref).collect()
    }
}

impl<'a> Levels<'a> {
    pub fn of(samples: &Samples, set: &'a Set, options: &EdistanceOptions, progress: &Progress) -> Result<Self> {
        let name = set.name();
        if options.pattern_size.is_none() && !options.compression {
            return Ok(Self { name, compared: None });
        }
        let Some(compared) = ComparedContent::of(samples, &set.rows, progress) else {
            let option = if options.pattern_size.is_some() { "tile-kl" } else { "compression" };
            bail_option!(option, "{name} has no tile grids, which --tile-kl and --compression need");
        };
        if let Some(size) = options.pattern_size {
            compared.comparer.check_pattern_size(&compared.all(), name, size)?;
        }
        Ok(Self { name, compared: Some(compared) })
    }

    pub fn against(&self, other: &Self, options: &EdistanceOptions, warnings: &mut Vec<String>) -> TileDistances {
        let (Some(ours), Some(theirs)) = (&self.compared, &other.compared) else { return TileDistances::default() };
        let names = format!("{} and {}", self.name, other.name);
        if !kinds::are_same(ours.kind, theirs.kind) {
            warnings.push(format!("{names} are different kinds of content, so their tiles have no distance"));
            return TileDistances::default();
        }
        let sets = [ours.all(), theirs.all()];
        let [first, second] = &sets;
        warnings.extend(ours.comparer.warnings(first, second, &names, options.compression));
        let mut distances = TileDistances::default();
        if let Some(size) = options.pattern_size {
            let patterns = PatternComparison { comparer: ours.comparer, size };
            let windows = patterns.common_windows(&sets);
            let mut rng = Rng::new(options.seed);
            distances.set_divergences(patterns.divergences(&sets, windows, &mut rng), windows);
            distances.tile_kl_chance = patterns.by_chance(&sets, windows, &mut rng);
        }
        if options.compression {
            distances.compression_distance =
                ours.comparer.compression_distance(first, second, MOST_PAIRS, options.seed);
        }
        distances
    }

    /// The distances for one of the splits of the baseline, which share one row's pairs among them. Each half
    /// has at most about `most_windows`.
    pub fn between(
        &self,
        halves: [&[usize]; 2],
        most_windows: usize,
        options: &EdistanceOptions,
        seed: u64,
    ) -> TileDistances {
        let Some(compared) = &self.compared else { return TileDistances::default() };
        let sets = halves.map(|rows| rows.iter().map(|&row| &*compared.contents[row]).collect());
        let mut distances = TileDistances::default();
        if let Some(size) = options.pattern_size {
            let patterns = PatternComparison { comparer: compared.comparer, size };
            let windows = patterns.common_windows(&sets).min(most_windows);
            distances.set_divergences(patterns.divergences(&sets, windows, &mut Rng::new(seed)), windows);
        }
        if options.compression {
            let [first, second] = &sets;
            let most_pairs = MOST_PAIRS.div_ceil(options.splits);
            distances.compression_distance = compared.comparer.compression_distance(first, second, most_pairs, seed);
        }
        distances
    }
}
