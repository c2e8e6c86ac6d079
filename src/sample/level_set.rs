//! The grids of a source, for the analyses that compare tiles and not metrics.

use std::sync::Arc;

use pcgkit_core::{bail_option, suggest, words};

use super::{Sampler, Sampling, Tally};
use crate::kinds::downcast_shared;
use crate::{Artifact, Result, Source, TileGrid, bail, memory};

/// The most tiles of one generator that are held at once: 4 GB of them.
const MOST_TILES: usize = 1_000_000_000;
/// About what a level takes, with what a search for copies keeps of it.
const BYTES_PER_LEVEL: usize = 2000;
const BYTES_PER_TILE: usize = 2;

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
        source.require_grids("a search for copies")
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
        if set.levels.iter().any(|level| !level.grid.is_only_tiles()) {
            set.warnings
                .push(format!("only the tiles of the first floor of {} are compared, and no entities", set.name));
        }
        Ok(set)
    }

    fn sample(&mut self, sampler: &Sampler, count: usize) -> Result<()> {
        sampler.check_size(1, count)?;
        let as_grid = |_, artifact: &Arc<dyn Artifact>| downcast_shared(artifact.clone());
        let mut tally = Tally::default();
        sampler.announce(count);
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
            if tally.total < count {
                self.check_room_for(count)?;
            }
        }
        self.warnings = tally.warnings()?;
        let others = tally.total - tally.failed - self.levels.len();
        if others > 0 {
            self.warnings.push(format!("{} of {} gave no tile grid", words::count(others, "sample"), self.name));
        }
        Ok(())
    }

    /// Refuses `count` levels of the size of the first, if they are too many.
    fn check_room_for(&self, count: usize) -> Result<()> {
        let tiles = self.levels.first().map_or(0, |level| level.grid.width() * level.grid.height());
        let levels = format!("{} of {}", words::count(count, "level"), self.name);
        if tiles.saturating_mul(count) > MOST_TILES {
            let most = words::thousands(MOST_TILES / tiles);
            bail_option!("samples", "{levels} are too many to hold; lower --samples to {most} or fewer");
        }
        if let Err(shortfall) = memory::check(count as f64 * (BYTES_PER_LEVEL + BYTES_PER_TILE * tiles) as f64) {
            let most = words::thousands(shortfall.fitting(count));
            bail_option!("samples", "{levels} would need {shortfall}. Lower --samples to {most} or fewer");
        }
        Ok(())
    }
}

/// Refuses an `--exemplar` that `count` samples of a generator, or a corpus, will not have.
pub(crate) fn check_exemplar(id: &str, source: &Source, count: usize) -> Result<()> {
    match source {
        Source::Generator(_) if id.parse().is_ok_and(|number: usize| number < count) => Ok(()),
        Source::Generator(_) => bail_option!(
            "exemplar",
            "--exemplar: {} has nothing with the id `{id}`; its ids are the numbers from 0 to {}",
            source.name(),
            count.saturating_sub(1)
        ),
        Source::Corpus(corpus) => find_exemplar(id, corpus.ids.iter().map(String::as_str), corpus.name()).map(drop),
        Source::Table(table) => {
            find_exemplar(id, (0..table.status.len()).map(|row| table.ids.at(row)), table.name()).map(drop)
        }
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
