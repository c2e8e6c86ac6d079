//! Tables in CSV and TSV, among the titles, comments and totals that people put around them.

use pcgkit_core::{Result, bail, words};

use super::columns::Cells;
use super::{Sheet, number};
use crate::io::delimited::{Delimited, Row};
use crate::io::{Remarks, excerpt, limits};

/// First cells, in lower case, of the rows with which a spreadsheet sums up those above.
const SUMMARIES: [&str; 7] = ["total", "totals", "grand total", "sum", "mean", "average", "median"];

/// The cells of a table. It may lack a header only if `is_table`.
pub fn parse(text: &str, is_table: bool, remarks: &mut Remarks) -> Result<Sheet> {
    let delimited = Delimited::new(text);
    let head = delimited.head();
    let Some(widest) = head.iter().filter(|row| !is_comment(row)).map(Row::extent).max() else {
        delimited.rows().try_for_each(|row| row.map(drop))?;
        bail!("the file is empty");
    };
    let header = find_header(&head, widest);
    let headers: Vec<String> = match header {
        Some(row) => row.raw_cells().map(|cell| unguarded(cell.trim().trim_start_matches("# ")).to_owned()).collect(),
        None if is_table => (1..=widest).map(|column| format!("column_{column}")).collect(),
        None => bail!(
            "line {} has numbers where a table has the names of its columns; add a header, or put `table:` in front \
             to have them called column_1, column_2 and so on",
            head[0].line
        ),
    };
    limits::check_table(0, headers.len())?;
    let header_line = header.map_or(0, |row| row.line);
    if head[0].line < header_line {
        remarks.note(format!("skipped what is above the header on line {header_line}"));
    }
    if header.is_some_and(|row| row.cells().any(number::is_number) && !counts_up(row)) {
        remarks.warn(format!("line {header_line} was taken as the header, though some of its names are numbers"));
    }

    let columns = vec![Cells::default(); headers.len()];
    let mut sheet = Sheet { headers, columns, lines: Vec::new(), delimiter: Some(delimited.delimiter) };
    let (mut short, mut remarks_below) = (Vec::new(), Vec::new());
    let worded_header = header.filter(|header| !counts_up(header));
    let named = header.map_or(widest, Row::extent);
    let units_line = units_line(&head[head.partition_point(|row| row.line <= header_line)..]);
    for row in delimited.rows() {
        let row = row?;
        let repeats_header = || worded_header.is_some_and(|header| header.cells().eq(row.cells()));
        if row.line <= header_line || (row.width() < named.max(2) && is_comment(&row)) || repeats_header() {
            continue;
        }
        if Some(row.line) == units_line {
            remarks.warn(format!("left out line {}, which looks like a second header: it has no numbers", row.line));
            continue;
        }
        if row.extent() > sheet.headers.len() {
            let (line, cells, names) = (row.line, row.extent(), sheet.headers.len());
            let advice = if delimited.delimiter == b',' { "; a cell with a comma in it needs quotes" } else { "" };
            bail!("line {line} has {cells} cells, but the header on line {header_line} has {names}{advice}");
        }
        if named > 1 && row.width() == 1 && !row.cells().any(number::is_number) {
            remarks_below.push(row.line);
            continue;
        }
        short.extend((row.width() < named).then_some(row.line));
        sheet.lines.push(row.line);
        limits::check_table(sheet.lines.len(), sheet.columns.len())?;
        let cells = row.cells().map(unguarded).chain(std::iter::repeat(""));
        sheet.columns.iter_mut().zip(cells).for_each(|(column, cell)| column.push(cell));
    }
    if let Some(line) = remarks_below.first() {
        remarks.warn(format!("left out {} of text alone, from line {line}", words::count(remarks_below.len(), "line")));
    }
    if let Some(line) = short.first() {
        let rows = words::count(short.len(), "row");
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
    let found = match widest {
        1 if head.iter().any(is_data) => wordy.last(),
        _ => wordy.min_by_key(|row| (std::cmp::Reverse(row.extent()), is_comment(row))),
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
    is_units.then_some(first.line)
}

/// Text without the apostrophe that keeps a spreadsheet from running it as a formula.
pub fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'')
        .filter(|rest| rest.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r']))
        .unwrap_or(cell)
}

pub fn drop_summaries(sheet: &mut Sheet, remarks: &mut Remarks) {
    let is_summary = |cell: &str| SUMMARIES.iter().any(|word| word.eq_ignore_ascii_case(cell.trim_end_matches(':')));
    let (firsts, rows) = (|| sheet.columns[0].iter(), sheet.lines.len());
    let kept = firsts().rposition(|cell| !is_summary(cell)).map_or(rows, |last| last + 1);
    if kept == rows || firsts().take(kept).any(is_summary) {
        return;
    }
    for (cell, line) in firsts().zip(&sheet.lines).skip(kept) {
        remarks.warn(format!("left out line {line}, {}, as a summary of the rows above", excerpt(cell)));
    }
    sheet.lines.truncate(kept);
    sheet.columns.iter_mut().for_each(|column| column.resize(kept));
}
