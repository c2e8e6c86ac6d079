//! Level formats. A new one is a file here and an arm in [`Format::of`] and [`read`].

mod cells;
pub mod json;
mod ldtk;
pub mod png;
pub mod text;
mod tiled;
mod tmx;

use std::path::Path;

use pcgkit_core::{Error, Result, bail, suggest};

use super::raw::RawLevel;
use crate::io;
use crate::io::{BaseFolder, Remarks, limits, paths, some_of};
use crate::source::{legend, table};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Text,
    Delimited,
    /// Plain grids, Tiled maps and LDtk projects, told apart by their keys.
    Json,
    JsonLines,
    Png,
    Tmx,
}

impl Format {
    /// The format that the file's extension stands for.
    pub fn of(path: &Path) -> Option<Self> {
        Some(match paths::extension(path).as_str() {
            "txt" | "lvl" | "level" | "map" => Self::Text,
            "csv" | "tsv" => Self::Delimited,
            "json" | "tmj" | "ldtk" | "ldtkl" => Self::Json,
            "jsonl" | "ndjson" => Self::JsonLines,
            "png" => Self::Png,
            "tmx" => Self::Tmx,
            _ => return None,
        })
    }

    /// Whether tables come in this format too.
    pub fn may_be_table(self) -> bool {
        matches!(self, Self::Delimited | Self::Json | Self::JsonLines)
    }
}

/// Whether a file with this text holds a table of metrics rather than levels.
pub fn is_table(path: &Path, text: &str) -> bool {
    match Format::of(path) {
        Some(Format::Delimited) => !cells::is_grid(text),
        Some(Format::Json | Format::JsonLines) if text.trim_start().starts_with('[') => {
            table::is_json(text) && io::json::parse(text).is_ok_and(|list| !json::is_level(&list[0]))
        }
        Some(Format::JsonLines) => {
            io::json::lines(text).next().is_none_or(|line| line.is_ok_and(|(_, row)| !json::is_level(&row)))
        }
        _ => false,
    }
}

/// What [`Content::Other`] calls a file with nothing in it.
pub const EMPTY: &str = "empty";

/// What a file turned out to hold.
#[derive(Debug)]
pub enum Content {
    Levels(Vec<RawLevel>),
    /// Levels from an editor's file, of which one layer was read.
    Layers(Vec<RawLevel>),
    Legend,
    /// Something else that may well lie among levels, and what it is.
    Other(&'static str),
    /// JSON that cannot be parsed, so that there is no telling what it was meant to be.
    Broken(Error),
}

/// What every format may need besides the file.
#[derive(Debug)]
pub struct Request<'a> {
    pub path: &'a Path,
    pub base: &'a BaseFolder,
    /// The `layer=` option.
    pub layer: Option<&'a str>,
    /// Whether the user has said that the file holds levels, whatever it looks like.
    pub is_levels: bool,
}

/// Reads a file; as a text grid if its extension is unknown. The caller puts its name in front of an error.
pub fn read(request: &Request, remarks: &mut Remarks) -> Result<Content> {
    let Request { path, base, layer, is_levels } = *request;
    let format = Format::of(path).unwrap_or(Format::Text);
    if format == Format::Png {
        return Ok(Content::Levels(vec![png::parse(&base.read_bytes(path, limits::DOCUMENT_BYTES)?)?]));
    }
    let limit = if format == Format::JsonLines { limits::COLLECTION_BYTES } else { limits::DOCUMENT_BYTES };
    let text = base.read_text(path, limit, remarks)?;
    Ok(match format {
        _ if text.trim_matches('\n').is_empty() => Content::Other(EMPTY),
        _ if !is_levels && is_table(path, &text) => Content::Other("a table"),
        Format::Delimited => Content::Levels(vec![cells::parse(&text, remarks)?]),
        Format::JsonLines if text.lines().next().is_some_and(|line| line.trim() == "[") => {
            json_content(&text, request, remarks)?
        }
        Format::JsonLines => Content::Levels(json::parse_lines(&text, remarks)?),
        Format::Tmx => Content::Layers(vec![tmx::parse(&text)?.level(layer, remarks)?]),
        Format::Json => json_content(&text, request, remarks)?,
        Format::Text | Format::Png => Content::Levels(vec![text::parse(&text, remarks)?]),
    })
}

fn json_content(text: &str, request: &Request, remarks: &mut Remarks) -> Result<Content> {
    Ok(match io::json::parse(text) {
        Ok(map) if tiled::is_map(&map) => Content::Layers(vec![tiled::from_json(&map)?.level(request.layer, remarks)?]),
        Ok(project) if ldtk::is_project(&project) => Content::Layers(ldtk::levels(&project, request, remarks)?),
        Ok(document) if legend::is_legend(&document) => Content::Legend,
        Ok(document) => match json::levels(&document, remarks)? {
            Some(levels) => Content::Levels(levels),
            None => Content::Other("JSON with neither a grid nor a legend's `tiles`"),
        },
        Err(_) if json::holds_levels(text) => Content::Levels(json::parse_lines(text, remarks)?),
        Err(error) => Content::Broken(error),
    })
}

/// Which of an editor's layers to read: the one asked for, or the only one.
fn choose_layer(names: &[&str], wanted: Option<&str>, kind: &str) -> Result<usize> {
    match (wanted, names) {
        (_, []) => bail!("it has no {kind} layer"),
        (None, [_]) => Ok(0),
        (None, [first, ..]) => {
            bail!("it has several {kind} layers ({}); choose one, as in `:layer={first}`", some_of(names, 12))
        }
        (Some(wanted), _) => {
            let exact = names.contains(&wanted);
            let is_wanted = |name: &str| if exact { name == wanted } else { name.eq_ignore_ascii_case(wanted) };
            match (0..names.len()).filter(|&index| is_wanted(names[index])).collect::<Vec<_>>()[..] {
                [index] => Ok(index),
                [] => bail!("it has no {kind} layer `{wanted}`{}", suggest::hint(wanted, names.iter().copied())),
                _ => bail!("it has several {kind} layers called `{wanted}`; rename all but one"),
            }
        }
    }
}
