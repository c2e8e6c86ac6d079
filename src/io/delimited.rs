//! CSV and its kin, with the delimiter worked out from the text.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use csv::{Reader, ReaderBuilder, StringRecord};
use pcgkit_core::{Error, Result, bail};

/// How many rows from the top are enough to tell a file's layout.
pub const HEAD_ROWS: usize = 60;
/// In order of preference. Commas come late because they are also decimal marks.
pub const DELIMITERS: [u8; 4] = [b'\t', b';', b',', b'|'];

/// The words, in lower case, for a value that is not there. Spreadsheet errors such as `#DIV/0!` are too.
const MISSING: [&str; 14] =
    ["", "na", "n/a", "n.a.", "nan", "-nan", "<na>", "null", "none", "undefined", "-", "–", "—", "#n/a"];

/// Text whose lines are cut into cells.
#[derive(Debug, Clone, Copy)]
pub struct Delimited<'a> {
    text: &'a str,
    pub delimiter: u8,
}

/// One row that is not wholly empty.
#[derive(Debug, Clone)]
pub struct Row {
    /// Where it starts, from 1.
    pub line: usize,
    record: StringRecord,
    extent: usize,
}

impl Row {
    /// The cells as written, empty ones at the end included.
    pub fn raw_cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter()
    }

    /// The cells up to the last that is filled, without spaces around them.
    pub fn cells(&self) -> impl Iterator<Item = &str> {
        self.record.iter().take(self.extent()).map(str::trim)
    }

    /// The number of cells up to the last that is filled.
    pub fn extent(&self) -> usize {
        self.extent
    }

    /// The number of cells, empty ones at the end included.
    pub fn width(&self) -> usize {
        self.record.len()
    }
}

impl<'a> Delimited<'a> {
    /// Takes the delimiter that Excel's `sep=` line names, else the one that cuts most rows to the same width.
    pub fn new(text: &'a str) -> Self {
        let best = Self::with_any_delimiter(text);
        // A lone column needs no delimiter, and a comma in it can only be a decimal mark.
        let is_lone_column = best.delimiter == b',' && declared_delimiter(text).is_none() && best.is_one_column();
        if is_lone_column { Self { text, delimiter: b';' } } else { best }
    }

    /// The same, for a text that is known to have several columns.
    pub fn with_any_delimiter(text: &'a str) -> Self {
        if let Some(delimiter) = declared_delimiter(text) {
            return Self { text, delimiter };
        }
        let mut candidates = DELIMITERS.map(|delimiter| Self { text, delimiter });
        candidates.sort_by_cached_key(|candidate| Reverse(candidate.agreeing_rows()));
        candidates[0]
    }

    /// Whether the first row has one cell, and each other near the top has one or else the halves of a fraction.
    fn is_one_column(self) -> bool {
        let head = self.head();
        let is_integer = |cell: &str| cell.parse::<i64>().is_ok();
        head.first().is_some_and(|row| row.width() == 1)
            && head.iter().all(|row| row.width() == 1 || (row.width() == 2 && row.cells().all(is_integer)))
    }

    /// The size of the largest set of rows near the top that have one width, above 1.
    fn agreeing_rows(self) -> usize {
        let mut rows_by_width = BTreeMap::new();
        for row in self.head().iter().filter(|row| row.extent() > 1) {
            *rows_by_width.entry(row.width()).or_insert(0) += 1;
        }
        rows_by_width.into_values().max().unwrap_or(0)
    }

    /// The first rows.
    pub fn head(self) -> Vec<Row> {
        self.rows().take(HEAD_ROWS).map_while(Result::ok).collect()
    }

    /// Every row that has something in it.
    pub fn rows(self) -> impl Iterator<Item = Result<Row>> + 'a {
        let bytes = self.text.as_bytes();
        let mut reader = reader(bytes, self.delimiter);
        let mut record = StringRecord::new();
        let mut next = move || {
            let before = reader.position().clone();
            if !reader.read_record(&mut record).map_err(Error::new)? {
                return Ok(None);
            }
            let source = &bytes[before.byte() as usize..reader.position().byte() as usize];
            let line = before.line() as usize + source.iter().take_while(|&&byte| byte == b'\n').count();
            let has_odd_quotes = || source.iter().filter(|&&byte| byte == b'"').count() % 2 == 1;
            if record.as_slice().contains('\n') && has_odd_quotes() {
                bail!("line {line} opens a quotation mark that is never closed");
            }
            let extent = record.len() - record.iter().rev().take_while(|cell| cell.trim().is_empty()).count();
            Ok(Some(Row { line, record: record.clone(), extent }))
        };
        let sep_lines = if declared_delimiter(self.text).is_some() { 1 } else { 0 };
        let rows = std::iter::from_fn(move || next().transpose()).skip(sep_lines);
        rows.filter(|row| !row.as_ref().is_ok_and(|row| row.extent() == 0))
    }
}

pub fn is_missing(cell: &str) -> bool {
    let is_spreadsheet_error = cell.starts_with('#') && cell.ends_with(['!', '?']);
    is_spreadsheet_error || MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell))
}

/// Reads every row as a record, whatever its width.
pub fn reader(bytes: &[u8], delimiter: u8) -> Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(delimiter).from_reader(bytes)
}

/// Whether the text is a header of names over rows with numbers, with spaces or tabs between the cells.
pub fn is_spaced_table(text: &str) -> bool {
    let mut lines = text.lines().filter(|line| !line.trim().is_empty()).take(HEAD_ROWS).map(spaced_cells);
    let Some(names) = lines.next() else { return false };
    let rows: Vec<Vec<&str>> = lines.collect();
    let is_name = |name: &&str| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|mark| mark.is_alphanumeric() || "_.:-".contains(mark))
    };
    let is_fraction =
        |cell: &&str| cell.parse::<f64>().is_ok_and(|number| number.fract() != 0.0) && cell.matches('.').count() == 1;
    let Some(width) = rows.first().map(Vec::len) else { return false };
    // A title of a few words may stand over a grid of integers.
    let has_table_of_integers = width == names.len()
        && rows.len() > 2 * width
        && rows.iter().flatten().any(|cell| cell.len() > 2 && cell.parse::<i64>().is_ok());
    names.iter().all(is_name)
        && (names.len()..=names.len() + 1).contains(&width)
        && rows
            .iter()
            .all(|row| row.len() == width && row.iter().any(|cell| cell.parse::<f64>().is_ok() || is_missing(cell)))
        && (rows.iter().flatten().any(is_fraction) || (width > 1 && has_table_of_integers))
}

/// The same cells with tabs between them.
pub fn spaces_to_tabs(text: &str) -> String {
    text.lines().map(|line| spaced_cells(line).join("\t") + "\n").collect()
}

/// NumPy puts `#` in front of a header, and R puts texts in quotes.
fn spaced_cells(line: &str) -> Vec<&str> {
    let parts = line.trim().trim_start_matches('#').split('"').enumerate();
    parts
        .flat_map(|(place, part)| if place % 2 == 1 { vec![part] } else { part.split_whitespace().collect() })
        .collect()
}

/// What to write in front of a cell, so that a spreadsheet keeps it as text and does not run it as a formula.
pub fn formula_guard(cell: &str) -> &'static str {
    if looks_like_formula(cell) && cell.parse::<f64>().is_err() { "'" } else { "" }
}

/// A cell without its [`formula_guard`].
pub fn unguarded(cell: &str) -> &str {
    match cell.strip_prefix('\'') {
        Some(rest) if looks_like_formula(rest) => rest,
        _ => cell,
    }
}

/// A cell's own apostrophes are passed over, so that `'=1` is guarded too and is read back whole.
fn looks_like_formula(cell: &str) -> bool {
    cell.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r'])
}

/// The delimiter that Excel's `sep=` line names.
fn declared_delimiter(text: &str) -> Option<u8> {
    match text.lines().next()?.trim_matches('"').as_bytes() {
        [b's', b'e', b'p', b'=', delimiter] => Some(*delimiter),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::testing::assert_refused;

    #[test]
    fn the_delimiter_is_the_one_on_which_rows_agree() {
        let cases = [
            ("a,b\n1,2\n", b','),
            ("a;b\n0,5;1,5\n0,25;2,5\n", b';'),
            ("Caves; March\na,b\n1,2\n3,4\n", b','),
            ("a\tb, c\n1\t2,5\n", b'\t'),
            ("sep=|\na|b,c\n", b'|'),
            ("density\n0,5\n0,25\n", b';'),
        ];
        for (text, delimiter) in cases {
            assert_eq!(Delimited::new(text).delimiter, delimiter, "{text}");
        }
    }

    #[test]
    fn rows_know_their_lines_across_blank_lines_and_quoted_breaks() {
        let lines: Vec<usize> =
            Delimited::new("a,b\n\n\n\"x\ny\",1\n,\n2,3").head().iter().map(|row| row.line).collect();
        assert_eq!(lines, [1, 4, 7]);
    }

    #[test]
    fn formulas_are_guarded_and_read_back_whole() {
        for (cell, written) in [("=1+1", "'=1+1"), ("'@a", "''@a"), ("-x", "'-x"), ("-1", "-1"), ("'tis", "'tis")] {
            assert_eq!(format!("{}{cell}", formula_guard(cell)), written);
            assert_eq!(unguarded(written), cell);
        }
    }

    #[test]
    fn an_open_quote_does_not_swallow_the_rows_below() {
        assert_refused(Delimited::new("a,b\n1,\"x\n2,y\n").rows().collect::<Result<Vec<_>>>(), "line 2 opens");
    }
}
