//! Reading a corpus of grids: parse each file by its format, leave out pictures, then settle each folder's legend.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::formats::{self, Format, Request};
use super::interpret::interpret;
use super::options::LevelOptions;
use super::raw::RawLevel;
use crate::io::{Remarks, paths};
use crate::kinds::downcast;
use crate::kinds::files::{Batch, Collection, FileContent, FileReader, ReadFile};
use crate::{Result, bail};

/// Among levels of another format, an image with more colours than this is a picture of something.
const MOST_LEVEL_COLOURS: usize = 16;

impl FileReader for LevelOptions {
    fn read(&self, path: &Path, remarks: &mut Remarks) -> Result<FileContent> {
        let request = Request {
            path,
            base: &self.base,
            layer: self.layer.as_deref(),
            is_levels: self.is_levels,
            progress: &self.progress,
        };
        formats::read(&request, remarks)
    }

    /// Leaves out previews, tilesets and the figures of reports.
    fn remove_pictures(&self, batch: &mut Batch, stems: &HashSet<String>) -> Vec<PathBuf> {
        let is_image = |file: &ReadFile| Format::of(&file.path) == Some(Format::Png);
        let has_other_levels = !batch.files.iter().all(is_image);
        let has_layers = has_layers(batch);
        let is_picture = |file: &mut ReadFile| {
            if !is_image(file) {
                return false;
            }
            let is_colourful = || levels_in(file).any(|level| level.kinds_of_tile() > MOST_LEVEL_COLOURS);
            let has_twin = stems.contains(&paths::stem(&file.path).to_lowercase());
            if has_other_levels { has_layers || has_twin || is_colourful() } else { has_twin && is_colourful() }
        };
        batch.files.extract_if(.., is_picture).map(|file| file.path).collect()
    }

    fn finish(&self, path: &Path, batches: Vec<Batch>, collection: &mut Collection) -> Result<()> {
        if self.layer.is_some() && !batches.iter().any(has_layers) {
            bail!("`layer=` is for Tiled maps and LDtk projects, and {} has neither", path.display());
        }
        for batch in batches {
            interpret(batch, self, collection)?;
        }
        Ok(())
    }
}

fn levels_in(file: &ReadFile) -> impl Iterator<Item = &RawLevel> {
    file.pieces.iter().filter_map(|piece| downcast(&*piece.draft))
}

/// Whether any of its levels is a layer of an editor's file.
fn has_layers(batch: &Batch) -> bool {
    batch.files.iter().flat_map(levels_in).any(|level| level.is_layer)
}
