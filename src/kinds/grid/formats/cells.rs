//! Grids in CSV and TSV: a cell per tile, holding an integer or one character.

use pcgkit_core::{Result, Tile, bail};

use super::{level_column, tiled, words};
use crate::io::delimited::{Delimited, Row};
use crate::io::{Remarks, excerpt};
use crate::kinds::grid::raw::{RawLevel, RowShape};
use crate::kinds::legend::{Alphabet, spelling};

/// A larger number with its top bits set is more likely a colour or a mask.
const GREATEST_TILED_ID: u32 = 1 << 16;

/// The cells of one row of tiles, and the line that they are on.
pub struct CellRow<'a> {
    pub line: usize,
    pub cells: Vec<&'a str>,
}

/// The integer in a cell, which NumPy may have written as `1.0e+00`. With a leading zero it is none.
pub fn integer(cell: &str) -> Option<Tile> {
    if matches!(cell.as_bytes(), [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    let whole = || cell.parse::<f64>().ok().filter(|number| number.fract() == 0.0).map(|number| number as i64);
    let flag = || ["false", "true"].iter().position(|word| word.eq_ignore_ascii_case(cell)).map(|flag| flag as i64);
    let number = cell.parse().ok().or_else(whole).or_else(flag)?;
    Tile::from_number(unflipped(number).unwrap_or(number))
}

/// The id of a tile that Tiled has exported with the bits that flip and turn it, signed or not.
fn unflipped(number: i64) -> Option<i64> {
    let bits = u32::try_from(number).or(i32::try_from(number).map(i32::cast_unsigned)).ok()?;
    let id = bits & tiled::ID_BITS;
    if id != bits && id < GREATEST_TILED_ID { Some(id.into()) } else { None }
}

/// The integer or the one character in a cell.
pub fn tile(cell: &str) -> Option<Tile> {
    // East Asian keyboards type these, and they look just like digits.
    let full_width = || Tile::from_number(('０'..='９').position(|digit| cell.chars().eq([digit]))? as i64);
    integer(cell)
        .or_else(full_width)
        .or_else(|| spelling::parse(cell).filter(|tile| tile.as_char().is_some_and(|tile| !tile.is_control())))
}

/// A line of words above a grid.
fn is_title(row: &Row) -> bool {
    row.extent() == 1 && row.cells().all(|cell| tile(cell).is_none())
}

/// Whether delimited text looks like a level rather than a table: it has no header of names.
pub fn is_grid(text: &str) -> bool {
    let head = Delimited::new(text).head();
    let mut rows = head.iter().skip_while(|row| is_title(row));
    let Some(first) = rows.next().filter(|row| row.extent() > 1) else { return false };
    let are_integers = |row: &Row| row.cells().all(|cell| cell.is_empty() || integer(cell).is_some());
    let are_tiles = |row: &Row| row.cells().all(|cell| cell.is_empty() || tile(cell).is_some());
    // One bad cell does not make a header, but letters above numbers, as in `x,y`, do.
    let is_mostly_integers = 2 * first.cells().filter_map(integer).count() > first.extent();
    are_integers(first)
        || is_mostly_integers
        || words::are_usual_words(&Vec::from_iter(head.iter().map(|row| row.cells().collect())))
        || (are_tiles(first) && rows.clone().all(are_tiles) && !rows.all(are_integers))
}

/// The level in a CSV or TSV file, or those in one of its columns.
pub fn levels(text: &str, remarks: &mut Remarks) -> Result<Vec<RawLevel>> {
    let records = Delimited::new(text).rows().collect::<Result<Vec<Row>>>()?;
    if text.contains(['"', '['])
        && let Some(levels) = level_column::levels(&records, remarks)?
    {
        return Ok(levels);
    }
    let cells: Vec<Vec<&str>> = records.iter().map(|row| row.cells().collect()).collect();
    Ok(vec![if words::are_words(&cells) { words::level(&cells, remarks)? } else { from_records(&records, remarks)? }])
}

fn from_records(records: &[Row], remarks: &mut Remarks) -> Result<RawLevel> {
    let titles = records.iter().take_while(|row| is_title(row)).count().min(records.len().saturating_sub(1));
    if titles > 0 {
        remarks.note(format!("skipped the title above line {}", records[titles].line));
    }
    let mut rows: Vec<CellRow> =
        records[titles..].iter().map(|row| CellRow { line: row.line, cells: cells(row) }).collect();
    drop_numbering(&mut rows, remarks);
    let ends_empty = |row: &Row| row.raw_cells().last().is_some_and(|cell| cell != " " && cell.trim().is_empty());
    if !rows.is_empty() && records[titles..].iter().all(ends_empty) {
        let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        remarks.warn(format!(
            "every row ends in an empty cell, which is no tile, so the level is {width} wide; \
             fill the last column, or remove the delimiter that ends each row"
        ));
    }
    from_rows(&rows, remarks)
}

/// A cell that is one space is a tile, while other spaces only pad a cell.
fn cells(row: &Row) -> Vec<&str> {
    let mut cells: Vec<&str> = row.raw_cells().map(|cell| if cell == " " { cell } else { cell.trim() }).collect();
    let is_numeric = row.cells().all(|cell| integer(cell).is_some());
    while cells.last().is_some_and(|cell| cell.is_empty() || (is_numeric && *cell == " ")) {
        cells.pop();
    }
    cells
}

/// pandas and R write the columns' names above a grid and the rows' numbers beside it, unless told not to.
fn drop_numbering(rows: &mut Vec<CellRow>, remarks: &mut Remarks) {
    let counts_from =
        |first: usize, cells: &[&str]| cells.iter().zip(first..).all(|(cell, count)| cell.parse() == Ok(count));
    let [CellRow { line, cells: top }, below @ ..] = &rows[..] else { return };
    if below.is_empty() || rows.iter().any(|row| row.cells.is_empty()) {
        return;
    }
    let has_corner = top[0].is_empty();
    let names = &top[usize::from(has_corner)..];
    let are_names = names.iter().all(|name| tile(name).is_none() && name.starts_with(char::is_alphabetic));
    let has_header = are_names || (has_corner && (counts_from(0, names) || counts_from(1, names)));
    let is_short = top.len() + 1 == below[0].cells.len();
    if has_header {
        remarks.note(format!("skipped the names or numbers of its columns, on line {line}"));
        rows.remove(0);
    } else if top.len() > 4 && counts_from(0, top) && below.iter().all(|row| !row.cells.contains(&top[top.len() - 1])) {
        remarks.warn(format!("line {line} counts up from 0, so it was taken for a header and not for tiles"));
        rows.remove(0);
    }
    let sides: Vec<&str> = rows.iter().map(|row| row.cells[0]).collect();
    if !counts_from(0, &sides) && !counts_from(1, &sides) {
        return;
    }
    if has_header && (has_corner || is_short) {
        remarks.note("skipped the row numbers in its first column");
    } else if sides.len() >= 4
        && rows.iter().all(|row| row.cells.len() > 1 && !row.cells[1..].contains(&sides[sides.len() - 1]))
    {
        remarks.warn("its first column counts up, so it was taken for row numbers and not for tiles");
    } else {
        return;
    }
    for row in rows {
        row.cells.remove(0);
    }
}

/// The level with these cells.
pub fn from_rows(rows: &[CellRow], remarks: &mut Remarks) -> Result<RawLevel> {
    if let Some([before, _]) = rows.array_windows().find(|[before, after]| after.line > before.line + 1) {
        remarks.warn(format!(
            "left out the empty line {} between rows; if it parts levels, save each level in its own file",
            before.line + 1
        ));
    }
    let shapes: Vec<RowShape> =
        rows.iter().map(|row| RowShape { length: row.cells.len(), line: Some(row.line) }).collect();
    if rows
        .iter()
        .flat_map(|row| &row.cells)
        .any(|cell| cell.len() > 8 && cell.parse().ok().and_then(unflipped).is_some())
    {
        remarks
            .note("its largest numbers are read as tiles that Tiled has flipped, and so without their top four bits");
    }
    let mut alphabet = Alphabet::Numbers;
    let level = RawLevel::from_rows(alphabet, &shapes, remarks, |row, tiles| {
        let CellRow { line, cells } = &rows[row];
        for (column, cell) in cells.iter().enumerate() {
            let Some(tile) = tile(cell) else {
                if cell.parse::<i64>().is_ok_and(|number| Tile::from_number(number).is_none()) {
                    bail!("line {line}, cell {} is {cell}, which is out of the range of tiles", column + 1);
                }
                let found = if cell.is_empty() { "empty".into() } else { excerpt(cell) };
                let hint = if cell.parse::<f64>().is_ok() { "; if these are heights, add `:kind=heights`" } else { "" };
                bail!("line {line}, cell {} is {found}, but a tile is an integer or one character{hint}", column + 1);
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

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, assert_says, damaged_text, seeded};

    fn parse(text: &str, remarks: &mut Remarks) -> Result<RawLevel> {
        levels(text, remarks)?.pop().ok_or_else(|| "no level".into())
    }

    fn read(text: &str) -> Result<String> {
        Ok(parse(text, &mut Remarks::default())?.sketch())
    }

    #[test]
    fn a_grid_is_the_same_however_it_was_saved() {
        let saved = [
            "0,1,12\n-1,0,0",
            "0;１;12;\n\n-1;0;0;\n;;;\n",
            "Level one,,\n0, 1, 12, \n-1, 0, 0, \n",
            "\"0\"\t1.0\t12\n-1\t0\t0\n",
            ",0,1,2\n0,0,1,12\n1,-1,0,0\n",
            "False,TRUE,1073741836\n-1,-2147483648,0\n",
        ];
        for text in saved {
            assert!(is_grid(text), "{text:?}");
            assert_eq!(read(text).unwrap(), "0 1 12/-1 0 0", "{text:?}");
        }
        assert_eq!(read("0,1,2,3,4\n1,1,0,0,1\n").unwrap(), "1 1 0 0 1");
        assert_eq!(read("#, ,#\n#,., \n").unwrap(), "# #/#. ");
    }

    #[test]
    fn an_empty_last_column_or_an_empty_row_is_not_left_out_in_silence() {
        let warnings = |text: &str| {
            let mut remarks = Remarks::default();
            parse(text, &mut remarks).map(|_| remarks.warnings).unwrap()
        };
        assert_says(&warnings("0,1,\n1,0,\n"), "ends in an empty cell, which is no tile, so the level is 2 wide");
        assert_says(&warnings("0,1\n,\n1,0\n"), "left out the empty line 2 between rows");
        // LDtk's export has a comma after all rows but the last.
        assert_eq!([warnings("0,1,\n1,0\n"), warnings("#,., \n#,#, \n")], [[""; 0]; 2]);
    }

    #[test]
    fn a_header_makes_a_table() {
        for text in ["x,y\n1,2\n3,4\n", "id,density\na,1\n", "count\n1\n2\n", "0.5,0.25\n0.1,0.2\n"] {
            assert!(!is_grid(text), "{text:?}");
        }
        assert!(is_grid("#,#\n#,.\n"));
    }

    #[test]
    fn a_cell_that_is_no_tile_is_named() {
        assert_refused(read("0,1\n\n1,0.5\n"), "line 3, cell 2 is `0.5`");
        assert_refused(read("0,,1\n"), "line 1, cell 2 is empty");
        assert_refused(read("-1,99999999999\n"), "out of the range of tiles");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in damaged_text(",0,1\n0,12,1\n1,0,#\n")) {
            is_grid(&text);
            prop_assert!(parse(&text, &mut Remarks::default()).map_or(true, |level| level.is_rectangle()));
        }
    }
}
