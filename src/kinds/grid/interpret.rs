//! From the raw levels of one folder to grids with a legend.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use pcgkit_core::{Legend, Result, Tile, bail, words};
use rayon::prelude::*;

use super::blocks;
use super::numbering::Numbering;
use super::options::LevelOptions;
use super::raw::{PADDING, RawLevel};
use super::twins::Twins;
use crate::io::{Remarks, limits, some_of};
use crate::kinds::downcast_shared;
use crate::kinds::files::{Batch, Collection, Item, Origin, ReadFile};
use crate::kinds::legend::{self, Alphabet, Census, LegendChoice, NamedLegend, spelling};
use crate::progress::Unit;

/// More kinds of unknown tile than this are only counted.
const MOST_UNKNOWN_KINDS: usize = 8;

/// Levels are finished this many at a time.
const CHUNK: usize = 1 << 15;
/// A grid takes at least this beyond its tiles.
const GRID_BYTES: f64 = 330.0;
/// A level's id, and its places in the lists of a corpus.
const LISTED_BYTES: f64 = 176.0;

/// A raw level and where it came from.
struct Placed {
    origin: Origin,
    /// Still in its draft, whose memory is then free for the finished level.
    raw: Arc<RawLevel>,
}

/// Adds the batch's levels to `collection`.
pub fn interpret(batch: Batch, options: &LevelOptions, collection: &mut Collection) -> Result<()> {
    let files: Vec<PathBuf> = batch.files.iter().map(|file| file.path.clone()).collect();
    let mut levels = Vec::with_capacity(batch.files.iter().map(|file| file.pieces.len()).sum());
    for (origin, draft) in batch.files.into_iter().flat_map(ReadFile::into_pieces) {
        let mut raw: Arc<RawLevel> = downcast_shared(draft).expect("a kind is given only its own drafts");
        if let Some(size) = options.tile {
            raw = Arc::new(
                blocks::shrunk(Arc::unwrap_or_clone(raw), size).map_err(|error| error.context(origin.describe()))?,
            );
        }
        levels.push(Placed { origin, raw });
    }
    let mut census = levels.par_iter().map(|level| level.raw.census()).reduce(Census::default, Census::merged);
    census.remove(PADDING.into());

    let mut remarks = Remarks::default();
    if options.tile.is_none() {
        remarks.warnings.extend(levels.first().and_then(|first| blocks::hint(&first.raw)));
    }
    let numbered = levels.iter().filter_map(|level| Some((&*level.origin.file, level.raw.numbering.as_deref()?)));
    let numbering = Numbering::common(numbered, &mut remarks);
    let by_names = match &options.legend {
        Some(LegendChoice::Solid(listed)) => numbering.spell_out(listed).map(LegendChoice::Solid),
        _ => None,
    };
    let chosen = match by_names.as_ref().or(options.legend.as_ref()) {
        Some(choice) => Some(choice.load(&census, &options.base, &mut collection.remarks)?),
        None => {
            let passed_over: HashSet<&Path> = files.iter().chain(&batch.others).map(PathBuf::as_path).collect();
            nearby_or_usual_legend(&batch.folder, &passed_over, &census, options, &mut collection.remarks)?
        }
    };
    collection.games.extend(chosen.iter().filter_map(|chosen| Some((chosen.game?, chosen.name.clone()))));
    let batch_name = batch_name(&batch.folder, &files).display();
    let legend = match settle_legend(chosen, &numbering, &levels, &census, options, &mut remarks) {
        Ok(legend) => legend,
        Err(error) if options.fold.is_some() => return Err(error.context(batch_name)),
        Err(error) => {
            collection.missing_legend.get_or_insert(error.context(&batch_name));
            Legend::default()
        }
    };
    let too_small: Vec<String> =
        levels.iter().filter(|level| options.overreaches(&level.raw)).map(|level| level.origin.short_id()).collect();
    if !too_small.is_empty() {
        let count = words::count(too_small.len(), "level");
        remarks.warn(format!("the crop reaches past the edge of {count}: {}", some_of(&too_small, 3)));
    }
    collection.remarks.append_at(&batch_name, remarks);
    finish(levels, legend, &census, options, &batch_name.to_string(), &mut collection.items)
}

/// A legend beside the levels, unless their game has its usual characters and that legend is not for it.
fn nearby_or_usual_legend(
    folder: &Path,
    passed_over: &HashSet<&Path>,
    census: &Census,
    options: &LevelOptions,
    remarks: &mut Remarks,
) -> Result<Option<NamedLegend>> {
    let mut of_search = Remarks::default();
    let nearby = legend::find_nearby(folder, &options.base, passed_over, census, &mut of_search);
    if let Some((game, usual)) = options.game.zip(legend::usual_legend(options.game, census))
        && !matches!(&nearby, Ok(Some(found)) if legend::suits(&found.legend, game))
    {
        remarks.note(format!("using the legend {}, which is the game's usual one", usual.name));
        return Ok(Some(usual));
    }
    remarks.append(of_search);
    nearby
}

/// What messages call a batch: its only file, or else its folder.
fn batch_name<'a>(folder: &'a Path, files: &'a [PathBuf]) -> &'a Path {
    if let [only] = files {
        only
    } else if folder.as_os_str().is_empty() {
        Path::new(".")
    } else {
        folder
    }
}

/// The `chosen` legend, or else the one that an editor's names imply, or else the one that can be assumed.
fn settle_legend(
    chosen: Option<NamedLegend>,
    numbering: &Numbering,
    levels: &[Placed],
    census: &Census,
    options: &LevelOptions,
    remarks: &mut Remarks,
) -> Result<Legend> {
    // A preset or a file says all there is to say.
    let takes_names = chosen.is_none() || matches!(options.legend, Some(LegendChoice::Solid(_)));
    let named = if let Some(chosen) = chosen {
        chosen
    } else if let Some(legend) = numbering.walls(census, remarks) {
        NamedLegend::new("of the values' names", legend)
    } else if numbering.are_words {
        let words = some_of(numbering.names.values().map(|names| format!("`{}`", names[0])), 16);
        bail!("its tiles are the words {words}; name the solid ones with --solid, with commas between");
    } else {
        let alphabet = levels.iter().map(|level| level.raw.alphabet).min().unwrap_or(Alphabet::Characters);
        legend::assume(alphabet, census, remarks)?
    };
    check_coverage(&named, census, levels, remarks);
    Ok(if takes_names { numbering.tag(named.legend) } else { named.legend })
}

/// Pads, crops, transposes and folds, and adds the levels to `items`.
fn finish(
    levels: Vec<Placed>,
    legend: Legend,
    census: &Census,
    options: &LevelOptions,
    batch_name: &str,
    items: &mut Vec<Item>,
) -> Result<()> {
    let open = open_tile(&legend, census);
    let folded = options.fold.as_ref().map(|fold| fold.apply(&legend)).transpose()?;
    let legend = Arc::new(folded.as_ref().map_or(legend, |folded| folded.legend.clone()));
    let finish_one = |Placed { origin, raw }: Placed| {
        let mut raw = options.reshape(Arc::unwrap_or_clone(raw)).map_err(|error| error.context(origin.describe()))?;
        raw.pad_with(open);
        if let Some(folded) = &folded {
            raw.replace_each(&|tile| folded.class_of(tile));
        }
        Ok(origin.item(Arc::new(raw.finish(&legend).map_err(|error| error.context(origin.describe()))?)))
    };
    let count = levels.len();
    // All are finished before an error is chosen, so that it is the first in order whatever the threads.
    let finish_all = |levels: Vec<Placed>| {
        let finished: Vec<Result<Item>> = levels.into_par_iter().map(finish_one).collect();
        finished.into_iter().collect::<Result<Vec<Item>>>()
    };
    if count <= CHUNK {
        items.extend(finish_all(levels)?);
        return Ok(());
    }
    let stage = options.progress.stage("building the grids", Unit::Things("levels"), count);
    let mut twins = Twins::default();
    let mut levels = levels.into_iter();
    let mut unreserved_bytes = count as f64 * LISTED_BYTES;
    while levels.len() > 0 {
        let mut finished = finish_all(levels.by_ref().take(CHUNK).collect())?;
        stage.advance(finished.len())?;
        let own_share = twins.share_grids(&mut finished) as f64 / finished.len() as f64;
        let needed = unreserved_bytes + levels.len() as f64 * own_share * GRID_BYTES;
        limits::check_room_for_levels(count, needed).map_err(|error| error.context(batch_name))?;
        items.reserve(levels.len() + finished.len());
        unreserved_bytes = 0.0;
        items.append(&mut finished);
    }
    Ok(())
}

/// What short rows are padded with: a space if the levels have spaces, which editors strip; else the
/// commonest tile tagged `empty`; else the commonest that is not solid.
pub fn open_tile(legend: &Legend, census: &Census) -> Tile {
    let occurring = census.ranked().into_iter().map(|(tile, _)| tile);
    let candidates = occurring.chain(legend.iter().map(|(tile, _)| tile)).chain(['.', '-', '0'].map(Tile::from));
    let rank = |&tile: &Tile| {
        let occurs = census.has(tile);
        let is_occurring_space = occurs && tile == ' '.into();
        (!occurs, !is_occurring_space, !legend.has_tag(tile, "empty"))
    };
    candidates.filter(|&tile| !legend.has_tag(tile, Legend::SOLID)).min_by_key(rank).unwrap_or(' '.into())
}

/// Warns of the tiles that the legend lacks, and of a legend that makes nothing solid.
fn check_coverage(named: &NamedLegend, census: &Census, levels: &[Placed], remarks: &mut Remarks) {
    let NamedLegend { name, legend, .. } = named;
    let unknown: Vec<(Tile, usize)> =
        census.ranked().into_iter().filter(|&(tile, _)| legend.tags(tile).is_none()).collect();
    for &(tile, count) in unknown.iter().take(MOST_UNKNOWN_KINDS) {
        let first = levels.iter().find_map(|level| {
            level.raw.floors().enumerate().find_map(|(number, floor)| {
                let index = floor.tiles.iter().position(|own| own == tile)?;
                let on_floor = if number > 0 { format!(" of floor {number}") } else { String::new() };
                Some(format!(
                    "row {}, column {}{on_floor} of {}",
                    index / floor.width,
                    index % floor.width,
                    level.origin.describe()
                ))
            })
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
