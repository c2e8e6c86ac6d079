//! Heights as text: Esri's ASCII grids, rows of numbers with commas or spaces between, and rows in JSON.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::io::delimited::{Delimited, is_missing};
use crate::io::{Remarks, excerpt, limits};
use crate::{HeightMap, Result, bail};

const ESRI_KEYS: [&str; 10] =
    ["ncols", "nrows", "xllcorner", "yllcorner", "xllcenter", "yllcenter", "cellsize", "dx", "dy", "nodata_value"];
/// No map in metres has cells so narrow.
const WIDEST_IN_DEGREES: f64 = 0.02;

pub(super) fn is_esri(text: &str) -> bool {
    text.split_whitespace().next().is_some_and(|word| ESRI_KEYS[..2].iter().any(|key| key.eq_ignore_ascii_case(word)))
}

/// Its line breaks mean nothing.
pub(super) fn parse_esri(text: &str, remarks: &mut Remarks) -> Result<HeightMap> {
    let mut words = text.split_whitespace().peekable();
    let mut header = BTreeMap::new();
    while let Some(key) = words.peek().and_then(|word| ESRI_KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word)))
    {
        let value = words.nth(1).unwrap_or_default();
        header.insert(key, number(value).ok_or_else(|| format!("its `{key}` cannot be {}", excerpt(value)))?);
    }
    let side = |key: &str| match header.get(key) {
        Some(&count) if count >= 1.0 && count.fract() == 0.0 => Ok(count as usize),
        _ => bail!("an Esri ASCII grid starts with `ncols` and `nrows`, each with a whole number"),
    };
    let [columns, rows] = [side("ncols")?, side("nrows")?];
    let area = limits::level_area(columns, rows)?;
    let gap = header.get("nodata_value").map_or(-9999.0, |&gap| gap as f32);
    let mut heights = Vec::new();
    for word in words.take(area + 1) {
        let Some(height) = number(word).map(|height| height as f32) else {
            bail!("row {} has {}, which is no height", heights.len() / columns, excerpt(word));
        };
        heights.push(if height == gap { f32::NAN } else { height });
    }
    if heights.len() != area {
        let found = if heights.len() > area { "more".into() } else { format!("only {}", heights.len()) };
        bail!("it is {columns} by {rows} cells, but it has {found} heights");
    }
    let cell_size = header.get("cellsize").or(header.get("dx")).copied().unwrap_or(1.0);
    if header.get("dy").is_some_and(|&high| high != cell_size) {
        remarks.warn(format!("its cells are not square, but are measured as if they were {cell_size} each way"));
    }
    if cell_size < WIDEST_IN_DEGREES && header.get("xllcorner").or(header.get("xllcenter")) != Some(&0.0) {
        remarks.warn(format!(
            "its cellsize, {cell_size}, looks like degrees; give it in metres with `--metric-option cell=`"
        ));
    }
    HeightMap::new(columns, heights)?.with_cell_size(cell_size)
}

/// A comma is a decimal mark, since cells have been parted already.
fn number(text: &str) -> Option<f64> {
    fast_float2::parse(text).ok().or_else(|| text.replace(',', ".").parse().ok())
}

/// Comments, a title, and pandas's numbers of rows and columns are left out.
pub(super) fn parse_rows(text: &str, remarks: &mut Remarks) -> Result<HeightMap> {
    let height = |cell: &str| number(cell).map(|height| height as f32).or(is_missing(cell).then_some(f32::NAN));
    let mut rows: Vec<(usize, Vec<f32>)> = Vec::new();
    let mut add = |line: usize, cells: Vec<&str>| {
        let is_title = rows.is_empty() && cells.iter().all(|cell| number(cell).is_none());
        if is_title || cells[0].starts_with('#') {
            remarks.note(format!("skipped line {line}, which has no heights"));
            return Ok(());
        }
        match cells.iter().position(|cell| height(cell).is_none()) {
            Some(column) => bail!("line {line}, cell {} is {}, which is no height", column + 1, excerpt(cells[column])),
            None => rows.push((line, cells.into_iter().filter_map(height).collect())),
        }
        Ok(())
    };
    if text.trim_end().lines().next_back().is_some_and(|line| line.trim().contains([',', ';', '\t', '|'])) {
        for row in Delimited::with_any_delimiter(text).rows() {
            let row = row?;
            add(row.line, row.raw_cells().map(str::trim).collect())?;
        }
    } else {
        for (line, cells) in crate::io::json::filled_lines(text) {
            add(line, cells.split_whitespace().collect())?;
        }
    }
    drop_numbering(&mut rows, remarks);
    let Some((first_line, first)) = rows.first() else { bail!("it has no heights") };
    if let Some((line, row)) = rows.iter().find(|(_, row)| row.len() != first.len()) {
        bail!("line {line} has {} heights, and line {first_line} has {}", row.len(), first.len());
    }
    // A delimiter may end each row.
    let columns = first.len() - usize::from(rows.iter().all(|(_, row)| row[row.len() - 1].is_nan()));
    limits::level_area(columns, rows.len())?;
    HeightMap::new(columns, rows.iter().flat_map(|(_, row)| &row[..columns]).copied().collect())
}

fn drop_numbering(rows: &mut Vec<(usize, Vec<f32>)>, remarks: &mut Remarks) {
    let counts_up = |values: &[f32]| {
        [0, 1].iter().any(|first| values.iter().zip(*first..).all(|(&value, count)| value == count as f32))
    };
    let [(line, top), ..] = &rows[..] else { return };
    let has_corner = top[0].is_nan();
    let is_numbered = |row: &[f32]| row.len() > 2 && counts_up(row);
    // A true ramp is made of whole numbers throughout.
    let has_fractions = rows.iter().any(|(_, row)| row.iter().any(|height| height.fract().abs() > 0.0));
    if is_numbered(&top[usize::from(has_corner)..]) && (has_corner || has_fractions) {
        remarks.note(format!("skipped line {line}, which numbers the columns"));
        rows.remove(0);
    }
    let sides: Vec<f32> = rows.iter().map(|(_, row)| row[0]).collect();
    if is_numbered(&sides) && (has_corner || has_fractions) && rows.iter().all(|(_, row)| row.len() > 1) {
        remarks.note("skipped the first column, which holds row numbers");
        for (_, row) in rows {
            row.remove(0);
        }
    }
}

/// `null` is a cell without data.
pub(super) fn from_json(value: &Json) -> Result<HeightMap> {
    let Some(rows) = value.as_array().and_then(|rows| rows.iter().map(Json::as_array).collect::<Option<Vec<_>>>())
    else {
        bail!("`heights` must be a list of rows, each a list of numbers");
    };
    let columns = rows.first().map_or(0, |row| row.len());
    let mut heights = Vec::with_capacity(limits::level_area(columns, rows.len())?);
    for (number, row) in rows.into_iter().enumerate() {
        if row.len() != columns {
            bail!("row {number} has {} heights, and row 0 has {columns}", row.len());
        }
        for (column, cell) in row.iter().enumerate() {
            match cell.as_f64() {
                Some(height) => heights.push(height as f32),
                None if cell.is_null() => heights.push(f32::NAN),
                None => bail!("row {number}, column {column} is {}, which is no height", excerpt(&cell.to_string())),
            }
        }
    }
    HeightMap::new(columns, heights)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, damaged_text, seeded};

    const ESRI: &str =
        "NCOLS 3\nnrows 3\nxllcenter 5\nyllcenter 0\ncellsize 2,5\nNODATA_value -1\n0.5 -1\n2 3 4 5 6 7 8\n";

    #[test]
    fn every_way_of_saving_gives_the_same_heights() {
        let expected = HeightMap::new(3, vec![0.5, f32::NAN, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]).unwrap();
        let remarks = &mut Remarks::default();
        assert_eq!(parse_esri(ESRI, remarks), expected.clone().with_cell_size(2.5));
        let saved = [
            "# seed 1\n5e-1 nan 2\n3 4 5\n6 7 8\n",
            "Hill;;\n0,5;;2\n3;4;5\n6;7;8\n",
            "0.5,,2,\n3,4,5,\n6,7,8,\n",
            ",0,1,2\n0,0.5,,2\n1,3,4,5\n2,6,7,8\n",
            "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0.5,NA,2\n\"2\",3,4.0,5\n\"3\",6,7,8\n",
        ];
        for text in saved {
            assert_eq!(parse_rows(text, remarks).unwrap(), expected, "{text}");
        }
        assert_refused(parse_esri(&ESRI.replace(" 8", ""), remarks), "3 by 3 cells, but it has only 8");
        assert_refused(parse_esri("ncols 99999 nrows 99999", remarks), "past the limit");
        assert_refused(parse_rows("1 2\n3\n", remarks), "line 2 has 1 heights, and line 1 has 2");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(esri in damaged_text(ESRI), rows in damaged_text(",0,1,2\n0,0.5,,2\n1,3,4,5\n2,6,7,8\n")) {
            let remarks = &mut Remarks::default();
            prop_assert!([parse_esri(&esri, remarks), parse_rows(&rows, remarks)].iter().flatten().all(|map| map.rows() > 0));
        }
    }
}
