//! Tables with a whole level in each cell of one column.

use pcgkit_core::Result;

use super::page;
use crate::io::delimited::Row;
use crate::io::{Remarks, limits};
use crate::kinds::grid::raw::RawLevel;

/// The levels, if a column has cells of several lines or of printed lists. `id`, `name` or `seed` names them.
pub(super) fn levels(rows: &[Row], remarks: &mut Remarks) -> Result<Option<Vec<RawLevel>>> {
    let [header, body @ ..] = rows else { return Ok(None) };
    let is_level =
        |cell: &str| cell.trim().contains('\n') || ["[[", "['", "[\""].iter().any(|start| cell.starts_with(start));
    let names: Vec<String> = header.cells().map(str::to_lowercase).collect();
    let candidates: Vec<usize> = (0..names.len())
        .filter(|&column| body.iter().any(|row| row.raw_cells().nth(column).is_some_and(is_level)))
        .collect();
    let by_name = candidates.iter().find(|&&column| super::json::GRID_KEYS.contains(&names[column].as_str()));
    let Some(&column) = by_name.or(candidates.first()) else { return Ok(None) };
    remarks.note(format!("the levels are read from its column `{}`", names[column]));
    let naming = ["id", "name", "seed"].iter().find_map(|wanted| names.iter().position(|name| name == wanted));
    let mut levels = Vec::new();
    let mut tiles = 0;
    for row in body {
        let place = format!("the row at line {}", row.line);
        let Some(cell) = row.raw_cells().nth(column).filter(|cell| !cell.trim().is_empty()) else {
            remarks.warn(format!("{place} has no level, and is left out"));
            continue;
        };
        let mut own = Remarks::default();
        let level = page::single(cell, &mut own).map_err(|error| error.context(&place))?;
        remarks.append_from(&place, own);
        tiles += level.area();
        limits::check_corpus(tiles)?;
        levels.push(level.named(
            naming.and_then(|column| row.cells().nth(column)).filter(|name| !name.is_empty()).map(String::from),
        ));
    }
    Ok(Some(levels))
}
