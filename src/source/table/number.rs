//! Numbers as spreadsheets, R and pandas write them.

use std::borrow::Cow;

pub use crate::io::delimited::is_missing;

/// The mark between the whole part and the fraction. The other one may group thousands.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Point,
    Comma,
}

/// Whether the cell is a number with either mark.
pub fn is_number(cell: &str) -> bool {
    parse(cell, Mark::Point).or_else(|| parse(cell, Mark::Comma)).is_some()
}

/// The mark that the cell must have, if it is a number with only one of the two.
pub fn evidence(cell: &str) -> Option<Mark> {
    if !cell.contains(['.', ',']) {
        return None;
    }
    match (parse(cell, Mark::Point), parse(cell, Mark::Comma)) {
        (Some(_), None) => Some(Mark::Point),
        (None, Some(_)) => Some(Mark::Comma),
        _ => None,
    }
}

/// The number in a cell, rounded once, so that what pcgkit wrote comes back exactly. `45%` is 0.45.
pub fn parse(cell: &str, mark: Mark) -> Option<f64> {
    if (mark == Mark::Point || !cell.contains('.'))
        && let Ok(number) = cell.parse::<f64>()
    {
        return if number.is_nan() { None } else { Some(number) };
    }
    // Both are ways to make a spreadsheet keep a number as text.
    let cell = cell.strip_prefix("=\"").and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell);
    let cell = cell.strip_prefix('\'').unwrap_or(cell);
    let (cell, scale) = match cell.strip_suffix('%') {
        Some(percentage) => (percentage.trim_end(), "e-2"),
        None => (cell, ""),
    };
    let (sign, cell) = match cell.strip_prefix(['-', '\u{2212}']) {
        Some(magnitude) => ("-", magnitude),
        None => ("", cell.strip_prefix('+').unwrap_or(cell)),
    };
    let decimal = if mark == Mark::Point { '.' } else { ',' };
    let grouping = if mark == Mark::Point { ',' } else { '.' };
    let (whole, point, fraction) = match cell.split_once(decimal) {
        Some((whole, fraction)) => (whole, ".", fraction),
        None => (cell, "", ""),
    };
    if !cell.starts_with(|first: char| first.is_ascii_digit() || first == decimal) {
        return None;
    }
    format!("{sign}{}{point}{fraction}{scale}", ungrouped(whole, grouping)?).parse().ok()
}

/// As [`parse`] with a point, and NaN for a value that is not there.
pub fn parse_or_missing(cell: &str) -> Option<f64> {
    if is_missing(cell) { Some(f64::NAN) } else { parse(cell, Mark::Point) }
}

/// The whole part without its separators, if they stand between groups of three digits.
fn ungrouped(whole: &str, grouping: char) -> Option<Cow<'_, str>> {
    let is_separator = |letter: char| letter == grouping || letter.is_whitespace() || letter == '\'' || letter == '’';
    let mut groups = whole.split(is_separator);
    let first = groups.next()?;
    if first.len() == whole.len() {
        return Some(whole.into());
    }
    let is_digits = |group: &str| group.bytes().all(|digit| digit.is_ascii_digit());
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups.all(|group| group.len() == 3 && is_digits(group));
    if is_grouped { Some(whole.replace(is_separator, "").into()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_mark_reads_its_own_spellings() {
        let cases = [
            ("0.5", Some(0.5), None),
            ("-0,5", None, Some(-0.5)),
            ("1,234", Some(1234.0), Some(1.234)),
            ("0,234", None, Some(0.234)),
            ("1.234,5", None, Some(1234.5)),
            ("1\u{a0}234", Some(1234.0), Some(1234.0)),
            ("1,5E-03", None, Some(0.0015)),
            ("\u{2212}7.1 %", Some(-0.071), None),
            ("'12", Some(12.0), Some(12.0)),
            ("1-1", None, None),
            ("1.2.3", None, None),
            ("--1", None, None),
            ("%", None, None),
        ];
        for (cell, point, comma) in cases {
            assert_eq!((parse(cell, Mark::Point), parse(cell, Mark::Comma)), (point, comma), "{cell}");
        }
    }
}
