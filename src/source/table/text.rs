//! A table whose cells stay text, for readers that know what each column means.

use pcgkit_core::Result;

use super::number::{self, Mark};
use super::{delimited, records};
use crate::io::Remarks;

/// The cells of a table, found as for a table of metrics.
pub struct TextTable {
    pub headers: Vec<String>,
    /// Each row's line, and a cell for every header.
    pub rows: Vec<(usize, Vec<String>)>,
    mark: Mark,
}

impl TextTable {
    pub fn parse(text: &str, remarks: &mut Remarks) -> Result<Self> {
        let sheet = if text.trim_start().starts_with('{') {
            records::parse(text, false)?
        } else {
            delimited::parse(text, false, remarks)?
        };
        let mut rows: Vec<(usize, Vec<String>)> = sheet.lines.iter().map(|&line| (line, Vec::new())).collect();
        for column in &sheet.columns {
            for ((_, cells), cell) in rows.iter_mut().zip(column.iter()) {
                cells.push(cell.into());
            }
        }
        let cells = || rows.iter().flat_map(|(_, cells)| cells);
        let has_commas =
            || sheet.delimiter == Some(b';') && cells().any(|cell| cell.contains(',') && number::is_number(cell));
        let mark = match cells().find_map(|cell| number::evidence(cell)) {
            Some(mark) => mark,
            None if has_commas() => Mark::Comma,
            None => Mark::Point,
        };
        Ok(Self { headers: sheet.headers, rows, mark })
    }

    /// The cell, with a number rewritten from the table's spelling to the one that Rust parses.
    pub fn plain(&self, cell: &str) -> String {
        match number::parse(cell, number::evidence(cell).unwrap_or(self.mark)) {
            Some(number) => number.to_string(),
            None => cell.into(),
        }
    }
}
