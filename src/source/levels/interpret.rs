//! From the raw levels of one folder to grids with a legend.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pcgkit_core::{Legend, Result, Tile, TileGrid, words};
use rayon::prelude::*;

use super::gather::Batch;
use super::numbering::Numbering;
use super::raw::{PADDING, RawLevel};
use super::{Level, LevelOptions, Levels};
use crate::io::{Remarks, paths, some_of};
use crate::source::legend::{self, Alphabet, Census, LegendChoice, NamedLegend, spelling};

/// More kinds of unknown tile than this are only counted.
const MOST_UNKNOWN_KINDS: usize = 8;

/// A raw level and where it came from.
struct Placed<'a> {
    file: &'a Path,
    /// Its place in a file that holds several.
    index: Option<usize>,
    raw: RawLevel,
}

impl Placed<'_> {
    /// How a message names it.
    fn describe(&self) -> String {
        let within = self.raw.name.clone().or(self.index.map(|index| index.to_string()));
        format!("{}{}", self.file.display(), within.map(|name| format!(", level {name}")).unwrap_or_default())
    }

    fn name_and_place(&self) -> (String, PathBuf) {
        let folder = paths::folder_of(self.file).to_owned();
        match (&self.raw.name, self.index) {
            (Some(name), _) => (name.clone(), self.file.with_extension("")),
            (None, Some(index)) => (format!("{}-{index}", paths::stem(self.file)), folder),
            (None, None) => (paths::stem(self.file), folder),
        }
    }
}

/// Adds the batch's levels to `corpus`.
pub fn interpret(batch: Batch, options: &LevelOptions, corpus: &mut Levels) -> Result<()> {
    let (files, contents): (Vec<PathBuf>, Vec<Vec<RawLevel>>) = batch.files.into_iter().unzip();
    let mut levels = Vec::new();
    for (file, content) in files.iter().zip(contents) {
        let has_several = content.len() > 1;
        levels.extend(content.into_iter().enumerate().map(|(index, raw)| Placed {
            file,
            index: has_several.then_some(index),
            raw,
        }));
    }
    let mut census =
        levels.par_iter().map(|level| Census::of(&level.raw.tiles)).reduce(Census::default, Census::merged);
    census.remove(PADDING.into());

    let remarks = &mut corpus.remarks;
    let subject = if let [only] = &files[..] {
        only
    } else if batch.folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        &batch.folder
    }
    .display();
    let chosen = match &options.legend {
        Some(choice) => Some(choice.load(&census, &options.base, remarks)?),
        None => {
            let passed_over: HashSet<&Path> = files.iter().chain(&batch.others).map(PathBuf::as_path).collect();
            legend::find_nearby(&batch.folder, &options.base, &passed_over, &census, remarks)?
        }
    };
    let mut own = Remarks::default();
    let alphabet = levels.iter().map(|level| level.raw.alphabet).min().unwrap_or(Alphabet::Characters);
    let numbered = levels.iter().filter_map(|level| Some((level.file, level.raw.numbering.as_deref()?)));
    let numbering = Numbering::common(numbered, &mut own);
    // A preset or a file says all there is to say.
    let takes_names = chosen.is_none() || matches!(options.legend, Some(LegendChoice::Solid(_)));
    let by_names = |legend| NamedLegend { name: "of the values' names".into(), legend };
    let chosen = chosen.or_else(|| numbering.walls(&census, &mut own).map(by_names));
    let legend = match chosen.map_or_else(|| legend::assume(alphabet, &census, &mut own), Ok) {
        Ok(named) => {
            check_coverage(&named, &census, &levels, &mut own);
            if takes_names { numbering.tag(named.legend) } else { named.legend }
        }
        Err(error) if options.fold.is_some() => return Err(error.context(subject)),
        Err(error) => {
            corpus.missing_legend.get_or_insert(error.context(&subject));
            Legend::default()
        }
    };
    let short: Vec<String> =
        levels.iter().filter(|level| options.overreaches(&level.raw)).map(|level| level.name_and_place().0).collect();
    if !short.is_empty() {
        own.warn(format!(
            "the crop reaches past the edge of {}: {}",
            words::count(short.len(), "level"),
            some_of(&short, 3)
        ));
    }
    remarks.append_at(&subject, own);
    corpus.levels.extend(finish(levels, legend, &census, options)?);
    Ok(())
}

/// Pads, crops, transposes and folds.
fn finish(levels: Vec<Placed>, legend: Legend, census: &Census, options: &LevelOptions) -> Result<Vec<Level>> {
    let open = open_tile(&legend, census);
    let (class_of, folded) = options.fold.as_ref().map(|fold| fold.apply(&legend)).transpose()?.unzip();
    let legend = Arc::new(folded.unwrap_or(legend));
    let finish = |level: Placed| {
        let ((name, place), description) = (level.name_and_place(), level.describe());
        let mut raw = options.reshape(level.raw).map_err(|error| error.context(description))?;
        if raw.is_padded {
            raw.pad_with(open);
        }
        if let Some(class_of) = &class_of {
            raw.tiles.replace_each(class_of);
        }
        Ok(Level { name, place, grid: TileGrid::from_list(raw.width, raw.tiles, legend.clone())? })
    };
    levels.into_par_iter().map(finish).collect::<Vec<_>>().into_iter().collect()
}

/// What short rows are padded with: a space if the levels have spaces, which editors strip; else the
/// commonest tile tagged `empty`; else the commonest that is not solid.
pub fn open_tile(legend: &Legend, census: &Census) -> Tile {
    let occurring = census.ranked().into_iter().map(|(tile, _)| tile);
    let candidates = occurring.chain(legend.iter().map(|(tile, _)| tile)).chain(['.', '-', '0'].map(Tile::from));
    let rank =
        |&tile: &Tile| (!census.has(tile), tile != ' '.into() || !census.has(tile), !legend.has_tag(tile, "empty"));
    candidates.filter(|&tile| !legend.has_tag(tile, Legend::SOLID)).min_by_key(rank).unwrap_or(' '.into())
}

/// Warns of the tiles that the legend lacks, and of a legend that makes nothing solid.
fn check_coverage(named: &NamedLegend, census: &Census, levels: &[Placed], remarks: &mut Remarks) {
    let NamedLegend { name, legend } = named;
    let unknown: Vec<(Tile, usize)> =
        census.ranked().into_iter().filter(|&(tile, _)| legend.tags(tile).is_none()).collect();
    for &(tile, count) in unknown.iter().take(MOST_UNKNOWN_KINDS) {
        let first = levels.iter().find_map(|level| {
            let (index, width) = (level.raw.tiles.iter().position(|own| own == tile)?, level.raw.width);
            Some(format!("row {}, column {} of {}", index / width, index % width, level.describe()))
        });
        remarks.warn(format!(
            "{} is not in the legend {name}, so it has no tags ({}, first at {})",
            spelling::show(tile),
            words::count(count, "tile"),
            first.unwrap_or_default()
        ));
    }
    if unknown.len() > MOST_UNKNOWN_KINDS {
        let rest = unknown[MOST_UNKNOWN_KINDS..].iter().map(|&(tile, _)| spelling::show(tile));
        remarks.warn(format!("nor are {} in the legend {name}", some_of(rest, 20)));
    }
    if !census.kinds().any(|tile| legend.has_tag(tile, Legend::SOLID)) {
        remarks.warn(format!("no tile is solid by the legend {name}"));
    }
}
