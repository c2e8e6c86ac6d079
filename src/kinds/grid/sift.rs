//! Leaving out the files that only repeat a level: exports of a map, other layers, and pictures.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::formats::{Format, choose_layer};
use super::raw::RawLevel;
use crate::Result;
use crate::io::{in_file, paths};
use crate::kinds::downcast;
use crate::kinds::files::{Batch, ReadFile};

/// Among levels of another format, an image with more colours than this is a picture of something.
const MOST_LEVEL_COLOURS: usize = 16;

/// Previews, tilesets and the figures of reports.
pub(super) fn remove_pictures(batch: &mut Batch, stems: &HashSet<String>) -> Vec<PathBuf> {
    let has_other_levels = !batch.files.iter().all(is_image);
    let has_layers = has_layers(batch);
    let is_picture = |file: &mut ReadFile| {
        if !is_image(file) {
            return false;
        }
        let has_twin = stems.contains(&stem_of(file));
        if has_other_levels { has_layers || has_twin || is_colourful(file) } else { has_twin && is_colourful(file) }
    };
    batch.files.extract_if(.., is_picture).map(|file| file.path).collect()
}

/// Returns each file that it takes out, with the reason. `layer` is the option of that name.
pub(super) fn sift(batches: &mut [Batch], layer: Option<&str>) -> Result<Vec<(PathBuf, &'static str)>> {
    let mut removed = Vec::new();
    let files = || batches.iter().flat_map(|batch| &batch.files);
    if files().any(is_image) && !files().all(is_image) {
        let stems: HashSet<String> = files().filter(|file| !is_image(file)).map(stem_of).collect();
        for batch in batches.iter_mut().filter(|batch| batch.files.iter().all(is_image)) {
            let pictures = batch.files.extract_if(.., |file| stems.contains(&stem_of(file)) || is_colourful(file));
            removed.extend(pictures.map(|file| (file.path, "a picture")));
        }
    }
    for batch in batches {
        if is_simple_export(batch) {
            removed.extend(keep_one_layer(batch, layer)?.into_iter().map(|path| (path, "another layer, or a picture")));
        } else {
            removed.extend(remove_exports(batch).into_iter().map(|path| (path, "the same level in another format")));
        }
    }
    Ok(removed)
}

fn is_image(file: &ReadFile) -> bool {
    Format::of(&file.path) == Some(Format::Png)
}

fn is_colourful(file: &ReadFile) -> bool {
    levels_in(file).any(|level| level.kinds_of_tile() > MOST_LEVEL_COLOURS)
}

fn stem_of(file: &ReadFile) -> String {
    paths::stem(&file.path).to_lowercase()
}

fn levels_in(file: &ReadFile) -> impl Iterator<Item = &RawLevel> {
    file.pieces.iter().filter_map(|piece| downcast(&*piece.draft))
}

/// Whether any of its levels is a layer of an editor's file.
pub(super) fn has_layers(batch: &Batch) -> bool {
    batch.files.iter().flat_map(levels_in).any(|level| level.is_layer)
}

/// LDtk's Super Simple Export has a folder for each level, with `data.json` and a CSV file for each IntGrid layer.
pub(super) fn is_simple_export(batch: &Batch) -> bool {
    let is_in_export = batch.folder.ancestors().any(|folder| paths::name(folder) == "simplified");
    batch.others.iter().any(|file| paths::name(file) == "data.json")
        && (is_in_export || batch.files.iter().any(|file| ["_composite", "_bg"].contains(&stem_of(file).as_str())))
        && batch.files.iter().any(|file| paths::extension(&file.path) == "csv")
}

/// The level is named after its folder.
fn keep_one_layer(batch: &mut Batch, layer: Option<&str>) -> Result<Vec<PathBuf>> {
    let mut removed: Vec<PathBuf> = batch.files.extract_if(.., |file| is_image(file)).map(|file| file.path).collect();
    let names: Vec<String> = batch.files.iter().map(|file| paths::stem(&file.path)).collect();
    let chosen = choose_layer(&Vec::from_iter(names.iter().map(String::as_str)), layer, "IntGrid");
    let mut kept = batch.files.remove(chosen.map_err(|error| in_file(error, &batch.folder))?);
    for piece in &mut kept.pieces {
        piece.name = Some(paths::name(&batch.folder)).filter(|name| !name.is_empty());
    }
    removed.extend(std::mem::replace(&mut batch.files, vec![kept]).into_iter().map(|file| file.path));
    Ok(removed)
}

/// A file goes if it has the name of an editor's own file, or the name and the tiles of the file before it.
fn remove_exports(batch: &mut Batch) -> Vec<PathBuf> {
    let is_original = |path: &Path| ["tmx", "ldtk"].contains(&paths::extension(path).as_str());
    let mut exports: HashSet<PathBuf> = HashSet::new();
    for same_name in
        batch.files.chunk_by(|a, b| a.path.file_stem() == b.path.file_stem()).filter(|files| files.len() > 1)
    {
        let original = same_name.iter().find(|file| is_original(&file.path));
        let kept = original.unwrap_or(&same_name[0]);
        let has_same_tiles = |file| {
            levels_in(file)
                .map(|level| (level.width, &level.tiles))
                .eq(levels_in(kept).map(|level| (level.width, &level.tiles)))
        };
        let repeats =
            same_name.iter().filter(|file| file.path != kept.path && (original.is_some() || has_same_tiles(file)));
        exports.extend(repeats.map(|file| file.path.clone()));
    }
    if exports.is_empty() {
        return Vec::new();
    }
    batch.files.extract_if(.., |file| exports.contains(&file.path)).map(|file| file.path).collect()
}
