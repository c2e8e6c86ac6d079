//! Reading a corpus: find the files, parse each by its format, settle the legend, then reshape.

pub mod formats;
mod gather;
mod interpret;
mod numbering;
mod options;
pub mod raw;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use pcgkit_core::{Error, Result, TileGrid, bail};

pub use formats::{Format, is_table};
pub use interpret::open_tile;
pub use options::LevelOptions;

use crate::io::{Remarks, paths};

/// One level of a corpus.
#[derive(Debug)]
pub struct Level {
    /// Its id, unless another level has the same name.
    name: String,
    /// What goes in front of the name if so.
    place: PathBuf,
    pub grid: TileGrid,
}

/// The levels read from one or more paths.
#[derive(Debug, Default)]
pub struct Levels {
    pub levels: Vec<Level>,
    pub remarks: Remarks,
    /// Why some of the levels have no tags, for the analyses that need them.
    pub missing_legend: Option<Error>,
}

impl Levels {
    /// Adds the levels of a file, a folder or a pattern.
    pub fn read(&mut self, path: &Path, options: &LevelOptions) -> Result<()> {
        let tiles = self.levels.iter().map(|level| level.grid.width() * level.grid.height()).sum();
        let batches = gather::gather(path, options, tiles, &mut self.remarks)?;
        if options.layer.is_some() && !batches.iter().any(|batch| batch.has_layers) {
            bail!("`layer=` is for Tiled maps and LDtk projects, and {} has neither", path.display());
        }
        batches.into_iter().try_for_each(|batch| interpret::interpret(batch, options, self))
    }

    /// The id of each level: its name, with as much of its folder as tells it from the others.
    pub fn ids(&self) -> Vec<String> {
        let places: Vec<&Path> = self.levels.iter().map(|level| level.place.as_path()).collect();
        paths::distinct_ids(self.levels.iter().map(|level| level.name.clone()).collect(), &places)
    }
}
