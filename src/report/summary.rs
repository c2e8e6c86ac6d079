//! The summary that the terminal shows.

use std::fmt;

use pcgkit_core::words;
use unicode_width::UnicodeWidthStr;

use crate::Interval;

/// Paragraphs are wrapped at this column.
const WIDTH: usize = 110;
const UNDEFINED: &str = "-";

#[derive(Debug, Clone)]
pub(crate) enum Block {
    /// A paragraph. A line that starts with a space, such as a command to copy, is never wrapped.
    Text(String),
    Table {
        columns: Vec<String>,
        rows: Vec<Vec<String>>,
    },
}

/// A number for a summary's table.
pub(crate) fn shown(number: impl Into<Option<f64>>) -> String {
    number.into().filter(|number| number.is_finite()).map_or(UNDEFINED.into(), words::short)
}

/// An interval for a summary's table.
pub(crate) fn shown_interval(interval: impl Into<Option<Interval>>) -> String {
    interval.into().map_or(UNDEFINED.into(), |Interval { low, high }| {
        let digits = (3..8).find(|&digits| words::rounded(low, digits) != words::rounded(high, digits)).unwrap_or(3);
        format!("{}..{}", words::rounded(low, digits), words::rounded(high, digits))
    })
}

/// Text from users without the control characters that a terminal would obey.
pub(crate) fn terminal_safe(text: &str) -> String {
    text.replace(|letter: char| letter.is_control() && letter != '\n' && letter != '\t', "\u{fffd}")
}

impl fmt::Display for Block {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Text(text) => {
                for line in text.lines() {
                    write_wrapped(f, line)?;
                }
                Ok(())
            }
            Self::Table { columns, rows } => write_table(f, columns, rows),
        }
    }
}

fn write_wrapped(f: &mut fmt::Formatter<'_>, line: &str) -> fmt::Result {
    if line.starts_with(' ') {
        return writeln!(f, "{line}");
    }
    let mut column = 0;
    for word in line.split(' ') {
        if column > 0 && column + word.width() > WIDTH {
            writeln!(f)?;
            column = 0;
        } else if column > 0 {
            write!(f, " ")?;
        }
        f.write_str(word)?;
        column += word.width() + 1;
    }
    writeln!(f)
}

/// Whether a cell can stand in a column of numbers.
pub(super) fn is_number(cell: &str) -> bool {
    cell.is_empty() || cell == UNDEFINED || cell.replace([',', '%'], "").parse::<f64>().is_ok()
}

fn write_table(f: &mut fmt::Formatter<'_>, columns: &[String], rows: &[Vec<String>]) -> fmt::Result {
    let lines = || std::iter::once(columns).chain(rows.iter().map(Vec::as_slice));
    let layout: Vec<(usize, bool)> = (0..columns.len())
        .map(|column| {
            let width = lines().filter_map(|line| line.get(column)).map(|cell| cell.width()).max().unwrap_or(0);
            (width, rows.iter().filter_map(|row| row.get(column)).all(|cell| is_number(cell)))
        })
        .collect();
    for line in lines() {
        let padded = line.iter().zip(&layout).map(|(cell, &(width, is_numeric))| {
            let padding = " ".repeat(width - cell.width());
            if is_numeric { format!("  {padding}{cell}") } else { format!("  {cell}{padding}") }
        });
        writeln!(f, "{}", padded.collect::<String>().trim_end())?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_align_right_and_words_left() {
        let rows = vec![vec!["洞".into(), "1.5".into()], vec!["cave".into(), "-".into()]];
        let table = Block::Table { columns: vec!["name".into(), "mean".into()], rows };
        assert_eq!(table.to_string(), "  name  mean\n  洞     1.5\n  cave     -\n");
    }
}
