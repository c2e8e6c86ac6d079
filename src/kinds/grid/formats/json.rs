//! Grids in JSON and JSON Lines: an array of rows, alone or under a key such as `rows` or `grid`, or `floors` of them.

use std::fmt::Display;
use std::sync::atomic::{AtomicUsize, Ordering};

use pcgkit_core::{Result, Tile, bail};
use rayon::prelude::*;
use serde_json::Value;

use super::{cells, page, text, words};
use crate::io::{Remarks, excerpt, json, limits};
use crate::kinds::documents;
use crate::kinds::grid::additions;
use crate::kinds::grid::raw::{RawLevel, RowShape};
use crate::kinds::legend::{Alphabet, spelling};
use crate::progress::Stage;

/// So many levels of a file are read at once, on all threads.
const BATCH: usize = 4096;
/// Where an object may keep its grid.
pub(super) const GRID_KEYS: [&str; 6] = ["rows", "grid", "level", "tiles", "map", "data"];
/// What an object calls the width and the height of a grid that is one flat list.
const SIZE_KEYS: [[&str; 2]; 4] = [["width", "height"], ["w", "h"], ["cols", "rows"], ["columns", "rows"]];

/// The rows of a level: strings, arrays of tiles, or one string of several lines.
fn grid_in(value: &Value) -> Option<&Value> {
    let is_grid = |value: &&Value| match value {
        Value::Array(rows) => rows.first().is_some_and(|row| row.is_string() || row.is_array()),
        Value::String(text) => text.contains('\n'),
        _ => false,
    };
    GRID_KEYS.iter().filter_map(|key| json::field(value, key)).chain([value]).find(is_grid)
}

/// The width and the cells of a level that is one flat list or one string.
fn flat_in(value: &Value) -> Option<(usize, &Value)> {
    let side = |key| json::field(value, key)?.as_u64().map(|side| side as usize);
    let (width, height) = SIZE_KEYS.iter().find_map(|[width, height]| side(width).zip(side(height)))?;
    let fits = |cells: &&Value| match cells {
        Value::Array(cells) => {
            Some(cells.len()) == width.checked_mul(height)
                && cells.first().is_some_and(|cell| !cell.is_array() && !cell.is_object())
        }
        Value::String(text) => {
            !text.contains('\n') && Some(text.chars().count()) == width.checked_mul(height) && !text.is_empty()
        }
        _ => false,
    };
    Some((width, GRID_KEYS.iter().chain(&["cells"]).filter_map(|key| json::field(value, key)).find(fits)?))
}

/// The floors of a level that has no single grid.
fn floors_in(value: &Value) -> Option<&Value> {
    json::field(value, "floors").filter(|floors| grid_in(&floors[0]).is_some() && grid_in(value).is_none())
}

/// Whether the value is a level, or an object that holds one.
pub fn is_level(value: &Value) -> bool {
    grid_in(value).is_some() || floors_in(value).is_some() || flat_in(value).is_some()
}

/// Whether the first line of JSON Lines is a level rather than a row of metrics.
pub fn holds_levels(text: &str) -> bool {
    json::lines(text).next().is_some_and(|line| line.is_ok_and(|(_, value)| is_level(&value)))
}

/// The levels of JSON Lines, one to a line. `stage` counts them.
pub fn parse_lines(text: &str, stage: &Stage, remarks: &mut Remarks) -> Result<Vec<RawLevel>> {
    let read = |&(number, line): &(usize, &str)| {
        let value = json::parse_from_line(line, number)?;
        stage.advance(1)?;
        named_level(&value, format_args!("line {number}"))
    };
    several(json::filled_lines(text), read, remarks)
}

/// The level or the list of levels in a document, or `None` if it holds something else.
pub fn levels(document: &Value, remarks: &mut Remarks) -> Result<Option<Vec<RawLevel>>> {
    // `[["#", "."]]` is one level of cells, and `[["#.", ".."]]` a list of one level of strings.
    let is_cell = |row: &str| row.chars().filter(|&character| !spelling::is_invisible(character)).count() == 1;
    let is_whole_level = |item: &Value| is_level(item) && (item.is_object() || !item[0].as_str().is_some_and(is_cell));
    if let Some(items) = json::field(document, "levels").unwrap_or(document).as_array()
        && words_in(items).is_none()
        && items.first().is_some_and(is_whole_level)
    {
        limits::check_room_to_read(items.len(), 0)?;
        let read = |&(index, item): &(usize, &Value)| named_level(item, format_args!("level {index}"));
        return several(items.iter().enumerate(), read, remarks).map(Some);
    }
    if !is_level(document) {
        return Ok(None);
    }
    Ok(Some(vec![from_value(document, remarks)?]))
}

/// The level that `read` finds in each item.
fn several<Item: Sync>(
    mut items: impl Iterator<Item = Item>,
    read: impl Fn(&Item) -> Result<(RawLevel, Remarks)> + Sync,
    remarks: &mut Remarks,
) -> Result<Vec<RawLevel>> {
    let tiles = AtomicUsize::new(0);
    let read_within_limit = |item: &Item| {
        limits::check_corpus(tiles.load(Ordering::Relaxed))?;
        let (level, own) = read(item)?;
        tiles.fetch_add(level.area(), Ordering::Relaxed);
        Ok((level, own))
    };
    let mut levels = Vec::new();
    loop {
        let batch: Vec<Item> = items.by_ref().take(BATCH).collect();
        if batch.is_empty() {
            limits::check_corpus(tiles.into_inner())?;
            return Ok(levels);
        }
        for outcome in batch.par_iter().map(read_within_limit).collect::<Vec<Result<_>>>() {
            let (level, own) = outcome?;
            remarks.append(own);
            levels.push(level);
        }
    }
}

/// One of several levels, with the remarks on it. `place` is what a message calls it.
fn named_level(value: &Value, place: impl Display) -> Result<(RawLevel, Remarks)> {
    let mut own = Remarks::default();
    let level = from_value(value, &mut own).map_err(|error| error.context(&place))?;
    let mut remarks = Remarks::default();
    remarks.append_from(&place, own);
    Ok((level.named(documents::name_in(value)), remarks))
}

/// One level, with all that its object holds.
pub fn from_value(value: &Value, remarks: &mut Remarks) -> Result<RawLevel> {
    let mut level = match floors_in(value) {
        Some(floors) => from_floors(floors, remarks)?,
        None => from_rows(value, remarks)?,
    };
    if let Some(fields) = value.as_object() {
        if level.additions.is_none() && fields.get("floors").is_some_and(|floors| is_level(&floors[0])) {
            remarks.warn("`floors` is left out, since the level has rows too; give one or the other");
        }
        additions::add(&mut level, fields, remarks)?;
    }
    Ok(level)
}

/// The level in a list of floors.
pub fn from_floors(list: &Value, remarks: &mut Remarks) -> Result<RawLevel> {
    let mut floors = Vec::new();
    for (number, value) in list.as_array().into_iter().flatten().enumerate() {
        let place = format!("floor {number}");
        let mut own = Remarks::default();
        floors.push(from_rows(value, &mut own).map_err(|error| error.context(&place))?);
        if value.as_object().is_some_and(additions::has_any) {
            own.warn("its entities, path and marks are left out; put them beside `floors`, each with its `floor`");
        }
        remarks.append_at(&place, own);
    }
    if floors.is_empty() {
        bail!("`floors` must be a list with the rows of each floor");
    }
    // Searches lay the floors one below the other, and pictures side by side.
    let widths = || floors.iter().map(|floor| floor.width);
    let heights = || floors.iter().map(RawLevel::height);
    limits::level_area(widths().max().unwrap_or(0), heights().sum())?;
    limits::level_area(widths().sum(), heights().max().unwrap_or(0))?;
    let alphabet = floors.iter().map(|floor| floor.alphabet).min().unwrap_or(Alphabet::Characters);
    let mut level = RawLevel { alphabet, ..floors.remove(0) };
    level.additions.get_or_insert_default().upper_floors = floors;
    Ok(level)
}

/// The tiles of one floor.
pub fn from_rows(value: &Value, remarks: &mut Remarks) -> Result<RawLevel> {
    if let Some((width, cells)) = flat_in(value) {
        remarks.note(format!("its flat list of tiles is read row by row, {width} to a row"));
        let cells: Vec<Value> = match cells {
            Value::String(text) => text.chars().map(|mark| mark.to_string().into()).collect(),
            list => list.as_array().cloned().unwrap_or_default(),
        };
        return from_rows(&cells.chunks(width).collect(), remarks);
    }
    let rows = match grid_in(value) {
        Some(Value::String(text)) => return page::single(text, remarks),
        Some(Value::Array(rows)) => rows,
        _ => bail!("expected a level: `rows` with a string per row, or `grid` with an array of integers per row"),
    };
    if let Some(strings) = rows.iter().map(Value::as_str).collect::<Option<Vec<&str>>>() {
        return text::from_rows(&strings, remarks);
    }
    if let Some(cells) = words_in(rows) {
        return words::level(&cells, remarks);
    }
    let Some(rows) = rows.iter().map(Value::as_array).collect::<Option<Vec<_>>>() else {
        bail!("the rows must be all strings or all arrays");
    };
    let shapes: Vec<RowShape> = rows.iter().map(|row| RowShape { length: row.len(), line: None }).collect();
    let mut alphabet = Alphabet::Numbers;
    let level = RawLevel::from_rows(alphabet, &shapes, remarks, |row, tiles| {
        for (column, cell) in rows[row].iter().enumerate() {
            let Some(tile) = tile(cell) else {
                let found = excerpt(&cell.to_string());
                let hint = if cell.is_f64() { "; heights go under the key `heights`" } else { "" };
                bail!("row {row}, column {column} is {found}, but a tile is an integer or one character{hint}");
            };
            if tile.as_number().is_none() {
                alphabet = Alphabet::Characters;
            }
            tiles.push(tile);
        }
        Ok(())
    })?;
    Ok(RawLevel { alphabet, ..level })
}

/// The cells of rows that have a word for each tile.
fn words_in(rows: &[Value]) -> Option<Vec<Vec<&str>>> {
    let cells = rows.iter().map(|row| row.as_array()?.iter().map(Value::as_str).collect());
    cells.collect::<Option<Vec<_>>>().filter(|cells| words::are_words(cells))
}

fn tile(cell: &Value) -> Option<Tile> {
    match cell {
        Value::Number(number) => Tile::from_number(number.as_f64().filter(|number| number.fract() == 0.0)? as i64),
        Value::Bool(solid) => Tile::from_number(i64::from(*solid)),
        Value::String(text) => cells::tile(text),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, assert_says, damaged_text, seeded};

    const LINES: &str =
        "{\"id\": \"a\", \"rows\": [\"#.\", \"#\"]}\n\n[[0, 12]]\n{\"id\": 7, \"level\": \"##\\n..\"}\n";

    fn read(text: &str) -> Result<Option<Vec<String>>> {
        let levels = levels(&json::parse(text)?, &mut Remarks::default())?;
        Ok(levels.map(|levels| levels.iter().map(RawLevel::sketch).collect()))
    }

    #[test]
    fn a_document_holds_one_level_or_a_list() {
        let cases: [(&str, &[&str]); 8] = [
            ("[[0, 1.0], [true, 12]]", &["0 1/1 12"]),
            (r#"{"rows": 1, "Grid": [[0, 1]]}"#, &["0 1"]),
            (r##"["# ", ".."]"##, &["# /.."]),
            (r##"[["#", "."], ["#", "#"]]"##, &["#./##"]),
            (r###"[["#.", ".."], ["##"]]"###, &["#./..", "##"]),
            (r#"[["10", "11"], ["11"]]"#, &["10/11", "11"]),
            ("[[[0, 1]], [[1, 1]]]", &["0 1", "1 1"]),
            (r#"{"levels": [{"grid": [[0]]}, {"rows": ["X"]}]}"#, &["0", "X"]),
        ];
        for (text, sketches) in cases {
            assert_eq!(read(text).unwrap().unwrap(), sketches, "{text}");
        }
        assert_eq!(read(r#"{"jumps": [[[0, 1]]]}"#).unwrap(), None);
    }

    #[test]
    fn lines_keep_their_ids_and_their_places() {
        let mut remarks = Remarks::default();
        let levels = parse_lines(LINES, &Stage::default(), &mut remarks).unwrap();
        let found: Vec<_> = levels.iter().map(|level| (level.name.as_deref(), level.sketch())).collect();
        assert_eq!(found, [(Some("a"), "#./#_".into()), (None, "0 12".into()), (Some("7"), "##/..".into())]);
        assert_says(&remarks.warnings, "line 1: rows differ in length (row 1");
        assert_refused(
            parse_lines("[[0]]\n[[0, null]]", &Stage::default(), &mut remarks),
            "line 2: row 0, column 1 is `null`",
        );
        assert!(holds_levels(LINES) && !holds_levels(r#"{"level": "1-1", "rows": 14}"#));
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(lines in damaged_text(LINES), document in damaged_text("[[[0,1],[1,1]],[\"#.\"]]")) {
            let remarks = &mut Remarks::default();
            let in_document = json::parse(&document).and_then(|document| levels(&document, remarks));
            let all = parse_lines(&lines, &Stage::default(), remarks).into_iter().chain(in_document.ok().flatten());
            prop_assert!(all.flatten().all(|level| level.is_rectangle()));
        }
    }
}
