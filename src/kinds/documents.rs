//! JSON that holds one piece of content, a list of them, or one on each line.

use std::path::Path;

use rayon::prelude::*;
use serde_json::Value as Json;

use super::files::FileContent;
use super::read::Draft;
use super::{foreign, legend};
use crate::Result;
use crate::io::{BaseFolder, Remarks, json, limits, paths};

pub(crate) fn is_json(file: &Path) -> bool {
    ["json", "jsonl", "ndjson"].contains(&paths::extension(file).as_str())
}

/// The `id` or the `name` of one of several pieces.
pub(crate) fn name_in(value: &Json) -> Option<String> {
    ["id", "name"].iter().find_map(|key| match json::field(value, key)? {
        Json::String(name) if !name.trim().is_empty() => Some(name.clone()),
        Json::Number(number) => Some(number.to_string()),
        _ => None,
    })
}

/// How deep the first item of the first item, and so on, lies in lists.
pub(crate) fn depth(value: &Json) -> usize {
    std::iter::successors(Some(value), |value| value.as_array()?.first()).count() - 1
}

/// The pieces in a file. `is_one` tells a piece from a list of them, and from other JSON.
pub(crate) fn read<T: Draft>(
    file: &Path,
    base: &BaseFolder,
    remarks: &mut Remarks,
    is_one: impl Fn(&Json) -> bool,
    read_one: impl Fn(&Json, &mut Remarks) -> Result<T> + Sync,
) -> Result<FileContent> {
    let text = base.read_text(file, limits::COLLECTION_BYTES, remarks)?;
    if text.trim().is_empty() {
        return Ok(FileContent::Empty);
    }
    let named = |value: &Json, place: String| {
        let mut own = Remarks::default();
        let piece = read_one(value, &mut own).map_err(|error| error.context(&place))?;
        Ok((name_in(value), piece, place, own))
    };
    let lines: Vec<(usize, &str)> = json::filled_lines(&text).collect();
    let is_by_lines = lines.len() > 1 && json::parse(lines[0].1).is_ok_and(|first| is_one(&first));
    let read: Vec<Result<_>> = if is_by_lines {
        limits::check_room_to_read(lines.len(), 4 * text.len())?;
        lines
            .par_iter()
            .map(|&(number, line)| named(&json::parse_from_line(line, number)?, format!("line {number}")))
            .collect()
    } else {
        match json::parse(&text) {
            Ok(document) if is_one(&document) => return Ok(FileContent::of([(None, read_one(&document, remarks)?)])),
            Ok(Json::Array(items)) if items.first().is_some_and(&is_one) => {
                items.par_iter().enumerate().map(|(index, item)| named(item, format!("item {index}"))).collect()
            }
            Ok(document) if legend::is_legend(&document) => return Ok(FileContent::Legend),
            Ok(document) => {
                return Ok(FileContent::Other(foreign::by_json(&document).unwrap_or("JSON without such content")));
            }
            Err(error) => return Ok(FileContent::Broken(error)),
        }
    };
    let mut pieces = Vec::new();
    for outcome in read {
        let (name, piece, place, own) = outcome?;
        remarks.append_from(place, own);
        pieces.push((name, piece));
    }
    Ok(FileContent::of(pieces))
}
