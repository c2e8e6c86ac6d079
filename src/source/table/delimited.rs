//! Tables in CSV and TSV, among the titles, comments and totals that people put around them.

use std::collections::HashSet;

use pcgkit_core::{Result, bail, words};

use super::columns::Cells;
use super::{Sheet, number};
use crate::io::delimited::{Delimited, Row, unguarded};
use crate::io::{Remarks, excerpt, limits};

/// First cells, in lower case, of the rows with which a spreadsheet sums up those above.
const SUMMARIES: [&str; 7] = ["total", "totals", "grand total", "sum", "mean", "average", "median"];

/// The cells of a table. It may lack a header only if `is_table`.
pub fn parse(text: &str, is_table: bool, remarks: &mut Remarks) -> Result<Sheet> {
    let delimited = Delimited::new(text);
    let head = delimited.head();
    let Some(widest) = head.iter().filter(|row| !is_comment(row)).map(Row::extent).max() else {
        // The head is also empty if the first row cannot be read, and that error says more.
        for row in delimited.rows() {
            row?;
        }
        bail!("the file is empty");
    };
    let header = find_header(&head, widest);
    let mut headers: Vec<String> = match header {
        Some(row) => row.raw_cells().map(|cell| unguarded(cell.trim().trim_start_matches("# ")).to_owned()).collect(),
        None if is_table => (1..=widest).map(|column| format!("column_{column}")).collect(),
        None => bail!(
            "line {} has numbers where a table has the names of its columns; add a header, or put `table:` in front \
             to have them called column_1, column_2 and so on. If it is a height map, add `:kind=heights`",
            head[0].line
        ),
    };
    limits::check_table(0, headers.len())?;
    let header_line = header.map_or(0, |row| row.line);
    // R's `write.table` gives the rows' names no header.
    let below = &head[head.partition_point(|row| row.line <= header_line)..];
    let first_cells: HashSet<&str> = below.iter().filter_map(|row| row.cells().next()).collect();
    let are_named = first_cells.len() == below.len()
        && below.iter().all(|row| {
            row.width() == headers.len() + 1
                && text
                    .lines()
                    .nth(row.line - 1)
                    .is_some_and(|line| line.starts_with('"') || delimited.delimiter == b'\t')
        });
    let has_row_names =
        header.is_some() && !below.is_empty() && are_named && below.iter().any(|row| row.extent() > headers.len());
    if has_row_names {
        remarks.note("its rows have one cell more than the header, so their first is taken as their name");
        headers.insert(0, String::new());
    }
    if head[0].line < header_line {
        remarks.note(format!("skipped what is above the header on line {header_line}"));
    }
    if header.is_some_and(|row| row.cells().any(number::is_number) && !counts_up(row)) {
        remarks.warn(format!("line {header_line} was taken as the header, though some of its names are numbers"));
    }

    let columns = vec![Cells::default(); headers.len()];
    let mut sheet = Sheet { headers, columns, lines: Vec::new(), delimiter: Some(delimited.delimiter) };
    let mut short_lines = Vec::new();
    let mut text_lines = Vec::new();
    let worded_header = header.filter(|header| !counts_up(header));
    let named_columns = header.map_or(widest, Row::extent) + usize::from(has_row_names);
    let units_line = units_line(below);
    for row in delimited.rows() {
        let row = row?;
        let repeats_header = || worded_header.is_some_and(|header| header.cells().eq(row.cells()));
        if row.line <= header_line || (row.width() < named_columns.max(2) && is_comment(&row)) || repeats_header() {
            continue;
        }
        if Some(row.line) == units_line {
            remarks.warn(format!("left out line {}, which looks like a second header: it has no numbers", row.line));
            continue;
        }
        if row.extent() > sheet.headers.len() {
            let line = row.line;
            let cells = row.extent();
            let names = sheet.headers.len();
            let advice = if delimited.delimiter == b',' { "; a cell with a comma in it needs quotes" } else { "" };
            bail!("line {line} has {cells} cells, but the header on line {header_line} has {names}{advice}");
        }
        if named_columns > 1 && row.width() == 1 && !row.cells().any(number::is_number) {
            text_lines.push(row.line);
            continue;
        }
        if row.width() < named_columns {
            short_lines.push(row.line);
        }
        sheet.lines.push(row.line);
        limits::check_table(sheet.lines.len(), sheet.columns.len())?;
        let cells = row.cells().map(unguarded).chain(std::iter::repeat(""));
        for (column, cell) in sheet.columns.iter_mut().zip(cells) {
            column.push(cell);
        }
    }
    if let Some(line) = text_lines.first() {
        remarks.warn(format!("left out {} of text alone, from line {line}", words::count(text_lines.len(), "line")));
    }
    if let Some(line) = short_lines.first() {
        let rows = words::count(short_lines.len(), "row");
        remarks.warn(format!("cells are missing at the end of {rows}, from line {line}, and count as undefined"));
    }
    drop_summaries(&mut sheet, remarks);
    Ok(sheet)
}

fn is_comment(row: &Row) -> bool {
    row.cells().next().is_some_and(|cell| cell.starts_with("# ") || (cell.starts_with('#') && row.extent() == 1))
}

/// pandas calls columns 0, 1, 2 and so on if they have no names.
fn counts_up(row: &Row) -> bool {
    let names = row.cells().skip_while(|cell| cell.is_empty());
    row.extent() > 1 && names.enumerate().all(|(index, cell)| cell.parse() == Ok(index))
}

/// The header among the first rows: the fullest row of words above the numbers.
fn find_header(head: &[Row], widest: usize) -> Option<&Row> {
    let is_data = |row: &Row| row.cells().any(number::is_number);
    let is_wide = |row: &&Row| 2 * row.extent() > widest;
    // `numpy.savetxt` writes its header as a comment, so one counts where it is as wide as the table.
    let rows = || head.iter().filter(|row| !is_comment(row) || row.extent() == widest).filter(is_wide);
    let fullest = rows().filter(|row| is_data(row)).map(Row::extent).max().unwrap_or(widest);
    let above = || rows().take_while(|row| !is_data(row) || row.extent() < fullest);
    let wordy = above().filter(|row| !is_data(row) && !row.cells().all(number::is_missing));
    let found = if widest == 1 && head.iter().any(is_data) {
        wordy.last()
    } else {
        wordy.min_by_key(|row| (std::cmp::Reverse(row.extent()), is_comment(row)))
    };
    let is_named =
        |row: &&Row| counts_up(row) || row.cells().any(|cell| !number::is_number(cell) && !number::is_missing(cell));
    found.or_else(|| rows().next().filter(is_named))
}

/// The line of a second header, such as units: the first of `rows`, if it has words in place of numbers.
fn units_line(rows: &[Row]) -> Option<usize> {
    let [first, second, ..] = rows else { return None };
    let is_unit = |(above, below)| !number::is_missing(above) && number::is_number(below);
    let lacks_name = first.cells().next() == Some("")
        && second.cells().next().is_some_and(|name| !name.is_empty() && !number::is_number(name));
    let is_units =
        !first.cells().any(number::is_number) && (lacks_name || first.cells().zip(second.cells()).skip(1).any(is_unit));
    if is_units { Some(first.line) } else { None }
}

/// Leaves out the rows at the end that sum up those above, unless a row higher up has such a name too.
pub fn drop_summaries(sheet: &mut Sheet, remarks: &mut Remarks) {
    let is_summary = |cell: &str| SUMMARIES.iter().any(|word| word.eq_ignore_ascii_case(cell.trim_end_matches(':')));
    let first_cells = || sheet.columns[0].iter();
    let rows = sheet.lines.len();
    let kept = first_cells().rposition(|cell| !is_summary(cell)).map_or(rows, |last| last + 1);
    if kept == rows || first_cells().take(kept).any(is_summary) {
        return;
    }
    for (cell, line) in first_cells().zip(&sheet.lines).skip(kept) {
        remarks.warn(format!("left out line {line}, {}, as a summary of the rows above", excerpt(cell)));
    }
    sheet.lines.truncate(kept);
    for column in &mut sheet.columns {
        column.resize(kept);
    }
}
