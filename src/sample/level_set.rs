//! The grids of a source, for the analyses that compare tiles and not metrics.

use std::sync::Arc;

use pcgkit_core::{Subject, bail_about, bail_option, suggest, words};

use super::{Sampler, Sampling, Tally};
use crate::kinds::downcast_shared;
use crate::{Artifact, Result, Source, TileGrid, bail};

/// The most tiles of one generator that are held at once: 4 GB of them.
const MOST_TILES: usize = 1_000_000_000;

pub(crate) struct Level {
    pub id: String,
    /// The seed, if a generator made it.
    pub seed: Option<u32>,
    pub grid: Arc<TileGrid>,
}

/// At least one level.
pub(crate) struct LevelSet {
    pub name: String,
    pub levels: Vec<Level>,
    /// Of samples that failed or were no grids.
    pub warnings: Vec<String>,
}

impl LevelSet {
    /// Refuses a source that can have no levels.
    pub fn check(source: &Source) -> Result<()> {
        if let Source::Table(_) = source {
            bail_about!(
                Subject::Source(source.name()),
                "`{}` is a table of measurements, which has no tiles; this needs levels or a generator",
                source.name()
            );
        }
        Ok(())
    }

    /// `count` samples of a generator, or the whole of a corpus.
    pub fn of(source: &Source, count: usize, sampling: &Sampling) -> Result<Self> {
        Self::check(source)?;
        let mut set = Self { name: source.name(), levels: Vec::new(), warnings: Vec::new() };
        match source {
            Source::Generator(generator) => {
                set.sample(&Sampler::without_metrics(generator, sampling.clone()), count)?
            }
            Source::Corpus(corpus) => {
                for (id, content) in corpus.ids.iter().zip(corpus.contents.iter()) {
                    if let Some(grid) = downcast_shared(content.clone()) {
                        set.levels.push(Level { id: id.clone(), seed: None, grid });
                    }
                }
            }
            Source::Table(_) => {}
        }
        if set.levels.is_empty() {
            bail!("{} gives no tile grids, and only those can be compared tile by tile", set.name);
        }
        Ok(set)
    }

    fn sample(&mut self, sampler: &Sampler, count: usize) -> Result<()> {
        sampler.check_size(1, count)?;
        let as_grid = |_, artifact: &Arc<dyn Artifact>| downcast_shared(artifact.clone());
        let mut tally = Tally::default();
        // The first sample shows whether all would fit.
        for replicates in [0..1, 1..count as u64] {
            let plan = sampler.plan(vec![sampler.source().values().into()], replicates);
            let (samples, grids) = sampler.run_keeping(plan, as_grid)?;
            tally.add(&samples)?;
            for (row, grid) in grids.into_iter().enumerate() {
                if let Some(grid) = grid.flatten() {
                    self.levels.push(Level { id: samples.id(row), seed: samples.seed(row), grid });
                }
            }
            let tiles = self.levels.first().map_or(0, |level| level.grid.width() * level.grid.height());
            if tiles.saturating_mul(count) > MOST_TILES {
                let levels = words::count(count, "level");
                let most = words::thousands(MOST_TILES / tiles);
                bail_option!(
                    "samples",
                    "{levels} of {} are too many to hold; lower --samples to {most} or fewer",
                    self.name
                );
            }
        }
        self.warnings = tally.warnings()?;
        let others = tally.total - tally.failed - self.levels.len();
        if others > 0 {
            self.warnings.push(format!("{} of {} gave no tile grid", words::count(others, "sample"), self.name));
        }
        Ok(())
    }
}

/// The place of `--exemplar` among the ids of a source.
pub(crate) fn find_exemplar<'a>(id: &str, ids: impl Iterator<Item = &'a str>, source: &str) -> Result<usize> {
    let ids: Vec<&str> = ids.collect();
    if let Some(place) = ids.iter().position(|&known| known == id) {
        return Ok(place);
    }
    let stem = std::path::Path::new(id).file_stem().and_then(|stem| stem.to_str()).unwrap_or(id);
    let mut hint = suggest::hint(stem, ids.iter().copied());
    if hint.is_empty() {
        hint = format!("; its ids begin with {}", ids[..ids.len().min(3)].join(", "));
    }
    bail_option!("exemplar", "--exemplar: {source} has nothing with the id `{id}`{hint}")
}
