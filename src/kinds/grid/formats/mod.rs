//! Level formats. A new one is a file here and an entry in [`EXTENSIONS`], [`Format::of`] and [`read`].

mod array;
mod captions;
pub mod cells;
mod collection;
pub mod json;
mod ldtk;
mod level_column;
pub mod page;
pub mod png;
mod printed;
mod sections;
mod sokoban;
mod spaced;
pub mod text;
mod tiled;
mod tileset;
mod tmx;
mod words;

use std::path::Path;
use std::sync::Arc;

use pcgkit_core::{Result, bail, suggest};

use super::numbering::Numbering;
use super::raw::RawLevel;
use crate::io;
use crate::io::{BaseFolder, Remarks, limits, paths, some_of};
use crate::kinds::arrays::ArrayOptions;
use crate::kinds::files::{FileContent, Piece, is_table};
use crate::kinds::{foreign, legend};
use crate::progress::{Progress, Stage, Unit};

/// A file with fewer lines is read too soon for a stage of its own.
const MANY_LINES: usize = 10_000;

pub const EXTENSIONS: [&str; 19] = [
    "txt", "lvl", "level", "map", "xsb", "sok", "des", "csv", "tsv", "json", "tmj", "ldtk", "ldtkl", "jsonl", "ndjson",
    "png", "tmx", "npy", "npz",
];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Delimited,
    /// Plain grids, Tiled maps and LDtk projects, told apart by their keys.
    Json,
    JsonLines,
    Png,
    Tmx,
    Array,
}

impl Format {
    /// The format that the file's extension stands for.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match paths::extension(path).as_str() {
            "txt" | "lvl" | "level" | "map" | "xsb" | "sok" | "des" => Self::Text,
            "csv" | "tsv" => Self::Delimited,
            "json" | "tmj" | "ldtk" | "ldtkl" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "png" => Self::Png,
            "tmx" => Self::Tmx,
            "npy" | "npz" => Self::Array,
            _ => return None,
        })
    }
}

/// What every format may need besides the file.
#[derive(Debug)]
pub struct Request<'a> {
    pub path: &'a Path,
    pub base: &'a BaseFolder,
    /// The `layer=` option.
    pub layer: Option<&'a str>,
    pub arrays: &'a ArrayOptions,
    /// Whether the user has said that the file holds levels, whatever it looks like.
    pub is_levels: bool,
    pub progress: &'a Progress,
}

/// Reads a file; as a text grid if its extension is unknown. The caller puts its name in front of an error.
pub fn read(request: &Request, remarks: &mut Remarks) -> Result<FileContent> {
    let Request { path, base, is_levels, .. } = *request;
    let format = Format::of(path).unwrap_or(Format::Text);
    if format == Format::Png {
        return Ok(pieces(vec![png::parse(&base.read_bytes(path, limits::DOCUMENT_BYTES)?)?]));
    }
    if format == Format::Array {
        return Ok(pieces(array::levels(request, remarks)?));
    }
    let limit = if format == Format::JsonLines { limits::COLLECTION_BYTES } else { limits::DOCUMENT_BYTES };
    let text = base.read_text(path, limit, remarks)?;
    if text.trim_matches('\n').is_empty() {
        return Ok(FileContent::Empty);
    }
    if !is_levels && format != Format::Json && is_table(path, &text) {
        return Ok(FileContent::Other(foreign::by_text(&text).unwrap_or("a table")));
    }
    let opens_list = text.lines().next().is_some_and(|line| line.trim() == "[");
    let levels = match format {
        Format::Json => return read_json(&text, request, remarks),
        Format::JsonLines if opens_list => return read_json(&text, request, remarks),
        Format::JsonLines => parse_lines(&text, request, remarks)?,
        Format::Delimited => cells::levels(&text, remarks)?,
        Format::Tmx => vec![tmx::parse(&text)?.read(request, remarks)?],
        Format::Text | Format::Png | Format::Array => match page::find(&text, is_levels, remarks)? {
            page::Found::Levels(levels) => with_moving_ai_legend(levels, &text),
            page::Found::Other(what) => return Ok(FileContent::Other(what)),
        },
    };
    Ok(pieces(levels))
}

/// The maps of Sturtevant, "Benchmarks for Grid-Based Pathfinding", have a fixed alphabet.
fn with_moving_ai_legend(mut levels: Vec<RawLevel>, text: &str) -> Vec<RawLevel> {
    if text.starts_with("type octile") {
        let names = [('@', "solid"), ('O', "solid"), ('T', "solid"), ('W', "solid"), ('S', "swamp")];
        let names = names.into_iter().map(|(tile, name)| (tile.into(), vec![name.into()])).collect();
        let rule = Some("`@`, `O`, trees and water are solid, as in Moving AI's maps");
        let numbering = Arc::new(Numbering { names, rule, ..Numbering::default() });
        for level in &mut levels {
            level.numbering = Some(numbering.clone());
        }
    }
    levels
}

fn parse_lines(text: &str, request: &Request, remarks: &mut Remarks) -> Result<Vec<RawLevel>> {
    let lines = memchr::memchr_iter(b'\n', text.as_bytes()).count();
    let mut stage = Stage::default();
    let mut _finishing_to_come = Stage::default();
    if lines >= MANY_LINES {
        limits::check_room_to_read(text.lines().filter(|line| !line.is_empty()).count(), text.len())?;
        stage = request.progress.stage(&format!("parsing {}", request.path.display()), Unit::Things("lines"), lines);
        _finishing_to_come = request.progress.stage_to_come("finishing");
    }
    json::parse_lines(text, &stage, remarks)
}

fn read_json(text: &str, request: &Request, remarks: &mut Remarks) -> Result<FileContent> {
    let document = match io::json::parse(text) {
        Ok(document) => document,
        Err(_) if json::holds_levels(text) => return Ok(pieces(parse_lines(text, request, remarks)?)),
        Err(error) => return Ok(FileContent::Broken(error)),
    };
    let is_table = || match document.as_array() {
        Some(items) => items.first().is_some_and(|first| first.is_object() && !json::is_level(first)),
        None => {
            document["columns"][0].is_string()
                || (!json::is_level(&document) && io::json_table::records(&document).is_some())
        }
    };
    if let Some(what) = foreign::by_json(&document) {
        Ok(FileContent::Other(what))
    } else if !request.is_levels && is_table() {
        Ok(FileContent::Other("a table"))
    } else if tiled::is_map(&document) {
        Ok(pieces(vec![tiled::from_json(&document)?.read(request, remarks)?]))
    } else if ldtk::is_project(&document) {
        Ok(pieces(ldtk::levels(&document, request, remarks)?))
    } else if legend::is_legend(&document) {
        Ok(FileContent::Legend)
    } else if let Some(levels) = json::levels(&document, remarks)? {
        Ok(pieces(levels))
    } else {
        Ok(FileContent::Other("JSON with neither a grid nor a legend's `tiles`"))
    }
}

fn pieces(levels: Vec<RawLevel>) -> FileContent {
    let cells = levels.iter().map(RawLevel::area).sum();
    let piece = |mut level: RawLevel| Piece { name: level.name.take(), draft: Arc::new(level) };
    FileContent::Pieces { pieces: levels.into_iter().map(piece).collect(), cells }
}

/// Which of an editor's layers to read: the one asked for, or the only one. `sort` is what the editor calls them.
pub fn choose_layer(names: &[&str], wanted: Option<&str>, sort: &str) -> Result<usize> {
    let Some(first) = names.first() else { bail!("it has no {sort} layer") };
    let Some(wanted) = wanted else {
        if names.len() > 1 {
            bail!("it has several {sort} layers ({}); choose one, as in `:layer={first}`", some_of(names, 12));
        }
        return Ok(0);
    };
    // A layer in a group is called `GROUP/LAYER`, but its own name will do where that is enough.
    let ending = format!("/{wanted}");
    let tests: [&dyn Fn(&str) -> bool; 4] =
        [&|name| name == wanted, &|name| name.ends_with(&ending), &|name| name.eq_ignore_ascii_case(wanted), &|name| {
            name.to_lowercase().ends_with(&ending.to_lowercase())
        }];
    let mut by_test = tests.iter().map(|test| Vec::from_iter((0..names.len()).filter(|&index| test(names[index]))));
    let matching = by_test.find(|matching| !matching.is_empty()).unwrap_or_default();
    match matching[..] {
        [index] => Ok(index),
        [] => bail!("it has no {sort} layer `{wanted}`{}", suggest::hint(wanted, names.iter().copied())),
        [first, second, ..] if names[first] != names[second] => {
            bail!(
                "it has several {sort} layers called `{wanted}`; name one with its group, as in `:layer={}`",
                names[first]
            )
        }
        _ => bail!("it has several {sort} layers called `{wanted}`; rename all but one"),
    }
}
