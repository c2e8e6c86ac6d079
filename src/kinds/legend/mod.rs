//! Where the meaning of tiles comes from: a preset, a file, `--solid`, or a cautious assumption.

mod assume;
mod census;
mod file;
mod fold;
mod nearby;
mod of_game;
mod presets;
mod solid;
pub mod spelling;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use pcgkit_core::{Legend, Result, Tile, bail_about, suggest};

pub use assume::{Alphabet, assume, hint_at_heights};
pub use census::Census;
#[cfg(any(test, fuzzing))]
pub use file::to_json;
pub use file::{from_json, game_in, is_legend, named};
pub use fold::Fold;
pub use nearby::find_nearby;
pub use of_game::{suits, usual_legend};
pub use presets::preset;

use self::presets::{BINARY, PRESETS};

use crate::io::{BaseFolder, Remarks, file_subject, in_file, paths};

/// The only preset for graphs.
pub const ZELDA_GRAPH: &str = "vglc-zelda-graph";

/// The legend that the user asked for.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum LegendChoice {
    /// A preset's name or a file's path, and the folder from which a relative path starts.
    Named { name: String, folder: PathBuf },
    /// The solid tiles; all others are open.
    Solid(String),
}

/// A legend, and what to call it in messages.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct NamedLegend {
    pub name: String,
    pub legend: Legend,
    /// The game that its file names.
    pub game: Option<&'static str>,
}

impl NamedLegend {
    pub fn new(name: impl Into<String>, legend: Legend) -> Self {
        Self { name: name.into(), legend, game: None }
    }
}

impl LegendChoice {
    /// The legend for levels with the tiles in `census`.
    pub fn load(&self, census: &Census, base: &BaseFolder, remarks: &mut Remarks) -> Result<NamedLegend> {
        match self {
            Self::Solid(tiles) => Ok(NamedLegend::new(format!("--solid {tiles}"), solid::legend(tiles, census)?)),
            Self::Named { name, folder } => load_named(name, folder, base, remarks),
        }
    }
}

/// A preset, or else a file whose path starts from `folder`.
pub fn load_named(name: &str, folder: &Path, base: &BaseFolder, remarks: &mut Remarks) -> Result<NamedLegend> {
    if let Some(legend) = preset(name) {
        return Ok(NamedLegend::new(name, legend));
    }
    let path = folder.join(name);
    if name == ZELDA_GRAPH && !base.exists(&path) {
        bail_about!(file_subject(&path), "the legend `{name}` is for graphs, and these are tiles");
    }
    if !base.exists(&path) {
        let hint = if name.contains(['.', '/', '\\']) {
            paths::similar_path(&path, base)
        } else {
            suggest::hint(name, PRESETS.iter().map(|preset| preset.name).chain([ZELDA_GRAPH]))
        };
        bail_about!(file_subject(&path), "the legend `{name}` is neither a preset nor a file{hint}");
    }
    file::read(&path, base, remarks).map_err(|error| in_file(error, &path))
}

/// One file for the legends and the game of some levels, unless they read back the same without it.
pub fn to_save<'a>(legends: impl IntoIterator<Item = &'a Legend>, game: Option<&str>) -> Option<String> {
    let all: BTreeMap<Tile, &[String]> = legends.into_iter().flat_map(Legend::iter).collect();
    let binary = BINARY.legend();
    let is_assumed = |(&tile, tags): (&Tile, &&[String])| {
        tags.iter().all(|tag| binary.has_tag(tile, tag)) && (!tags.is_empty() || !binary.has_tag(tile, Legend::SOLID))
    };
    let says_nothing = all.values().all(|tags| tags.is_empty()) || all.iter().all(is_assumed);
    if all.is_empty() || (says_nothing && game.is_none()) {
        return None;
    }
    let mut merged = Legend::default();
    for (tile, tags) in all {
        merged = merged.with(tile, &tags.iter().map(String::as_str).collect::<Vec<_>>());
    }
    Some(file::to_json(&merged, game))
}

/// Every tag that the legend uses, in order.
pub fn tags_of(legend: &Legend) -> Vec<&str> {
    let mut tags: Vec<&str> = legend.iter().flat_map(|(_, tags)| tags).map(String::as_str).collect();
    tags.sort_unstable();
    tags.dedup();
    tags
}
