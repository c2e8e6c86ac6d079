//! Deciding whether a column holds numbers or labels, and which decimal mark it uses.

use pcgkit_core::{Result, bail, words};
use rayon::prelude::*;

use super::number::{self, Mark};
use super::{Column, Sheet, Texts, Values, names};
use crate::io::{Remarks, excerpt};

/// The cells of one column.
#[derive(Debug, Clone, Default)]
pub struct Cells {
    texts: Texts,
    /// In place of the texts, where the column is known to hold numbers with a decimal point.
    pub numbers: Option<Vec<f64>>,
}

impl Cells {
    pub fn push(&mut self, cell: &str) {
        self.texts.push(cell);
    }

    /// Adds empty cells, or drops cells, until there are `rows`.
    pub fn resize(&mut self, rows: usize) {
        match &mut self.numbers {
            Some(numbers) => numbers.resize(rows, f64::NAN),
            None => self.texts.resize(rows),
        }
    }

    /// A column of the same kind without cells.
    pub fn emptied(&self) -> Self {
        Self { numbers: self.numbers.as_ref().map(|_| Vec::new()), ..Self::default() }
    }

    /// Adds the cells of a column of the same kind.
    pub fn append(&mut self, below: &Self) {
        match (&mut self.numbers, &below.numbers) {
            (Some(numbers), Some(more)) => numbers.extend_from_slice(more),
            _ => self.texts.append(&below.texts),
        }
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        self.texts.iter()
    }

    /// The decimal mark of the first cell that can be read with only one of the two.
    fn evidence(&self) -> Option<Mark> {
        if self.numbers.is_some() { Some(Mark::Point) } else { self.iter().find_map(number::evidence) }
    }
}

/// Turns the columns that show a decimal point into numbers, but for those that may name the rows.
pub fn settle_fractions(sheet: &mut Sheet) {
    let names = names::column_names(&sheet.headers).unwrap_or_default();
    for (column, _) in sheet.columns.iter_mut().zip(names).skip(1).filter(|(_, name)| name != "id") {
        if column.evidence() == Some(Mark::Point)
            && let Some(numbers) = column.iter().map(number::parse_or_missing).collect()
        {
            *column = Cells { numbers: Some(numbers), ..Cells::default() };
        }
    }
}

/// The name of each row, and every column but `id`.
pub fn typed(mut sheet: Sheet, decimal: Option<Mark>, remarks: &mut Remarks) -> Result<(Texts, Vec<Column>)> {
    if sheet.lines.is_empty() {
        bail!("the table has no rows");
    }
    let names = names::column_names(&sheet.headers)?;
    // pandas and R write the rows' names first, under an empty header.
    let has_index = sheet.headers.len() > 1 && ["", "Unnamed: 0"].contains(&sheet.headers[0].as_str());
    let mut id = names.iter().position(|name| name == "id");
    if id.is_none() && has_index {
        id = Some(0);
    }
    let is_kept = |&index: &usize| {
        let cells = &sheet.columns[index];
        let is_spare = sheet.headers[index].is_empty() && cells.texts.are_all_empty() && cells.numbers.is_none();
        Some(index) != id && !(has_index && index == 0) && !is_spare
    };
    let kept: Vec<usize> = (0..names.len()).filter(is_kept).collect();
    let marks: Vec<Option<Mark>> = kept.iter().map(|&index| sheet.columns[index].evidence()).collect();
    let shown = |mark| marks.contains(&Some(mark));
    let common = match (shown(Mark::Point), shown(Mark::Comma)) {
        (true, false) => Some(Mark::Point),
        (false, true) => Some(Mark::Comma),
        _ => None,
    };
    let settled: Vec<Option<Vec<f64>>> = kept.iter().map(|&index| sheet.columns[index].numbers.take()).collect();
    let type_column = |index: usize, own_mark: Option<Mark>, settled: Option<Vec<f64>>| -> Result<(Column, Remarks)> {
        let typing = Typing { name: &names[index], cells: &sheet.columns[index], lines: &sheet.lines };
        let mark = match decimal.or(own_mark) {
            Some(mark) => mark,
            None => typing.unshown_mark(common, sheet.delimiter)?,
        };
        let mut remarks = Remarks::default();
        let values = match settled {
            Some(numbers) => typing.finite(numbers, &mut remarks),
            None => typing.values(mark, &mut remarks),
        };
        Ok((Column { name: names[index].clone(), values }, remarks))
    };
    let results: Vec<_> = (kept.par_iter().zip(marks).zip(settled))
        .map(|((&index, own_mark), settled)| type_column(index, own_mark, settled))
        .collect();
    let mut columns = Vec::new();
    for result in results {
        let (column, column_remarks) = result?;
        columns.push(column);
        remarks.append(column_remarks);
    }
    let ids = id.map(|id| std::mem::take(&mut sheet.columns[id].texts));
    Ok((numbered_where_empty(ids.unwrap_or_default(), sheet.lines.len()), columns))
}

fn numbered_where_empty(mut ids: Texts, rows: usize) -> Texts {
    ids.resize(rows);
    if ids.iter().all(|id| !id.is_empty()) {
        return ids;
    }
    let mut filled = Texts::default();
    let mut digits = itoa::Buffer::new();
    for (row, id) in ids.iter().enumerate() {
        filled.push(if id.is_empty() { digits.format(row) } else { id });
    }
    filled
}

/// A column whose type is still to be decided.
struct Typing<'a> {
    name: &'a str,
    cells: &'a Cells,
    lines: &'a [usize],
}

impl Typing<'_> {
    /// The mark of a column whose cells, such as `1,234`, can all be read with either.
    fn unshown_mark(&self, common: Option<Mark>, delimiter: Option<u8>) -> Result<Mark> {
        let mut cells = self.cells.iter().zip(self.lines);
        let Some((cell, line)) = cells.find(|(cell, _)| cell.contains(['.', ',']) && number::is_number(cell)) else {
            return Ok(Mark::Point);
        };
        if let Some(mark) = common {
            return Ok(mark);
        }
        // Cells are parted by semicolons where the decimal mark is a comma.
        let written = if cell.contains('.') { Mark::Point } else { Mark::Comma };
        let usual = if delimiter == Some(b';') { Mark::Comma } else { Mark::Point };
        if written != usual {
            bail!(
                "line {line}, column `{}`: {} could have a decimal mark or a thousands separator; \
                 add `:decimal=point` or `:decimal=comma` to the source",
                self.name,
                excerpt(cell)
            );
        }
        Ok(usual)
    }

    fn values(&self, mark: Mark, remarks: &mut Remarks) -> Values {
        let name = self.name;
        let is_parameter = name.starts_with("param.");
        let mut numbers = Vec::with_capacity(self.lines.len());
        let mut word_count = 0;
        let mut first_word = None;
        for (cell, line) in self.cells.iter().zip(self.lines) {
            let mut number = number::parse(cell, mark);
            if number.is_none() && !is_parameter {
                number = boolean_as_number(cell);
            }
            if number.is_none() && !number::is_missing(cell) {
                word_count += 1;
                first_word.get_or_insert((line, cell));
            }
            numbers.push(number.unwrap_or(f64::NAN));
        }
        if let Some((line, cell)) = first_word {
            let fault = if number::is_number(cell) { "has another decimal mark" } else { "is not a number" };
            let cause = format!("{} on line {line} {fault}", excerpt(cell));
            if numbers.iter().filter(|number| !number.is_nan()).count() >= word_count || number::is_number(cell) {
                remarks.warn(format!("column `{name}` is taken as labels, not as a metric, because {cause}"));
            }
            return Values::Labels { texts: self.cells.iter().map(str::to_owned).collect(), cause };
        }
        self.finite(numbers, remarks)
    }

    /// The numbers with infinite ones made undefined.
    fn finite(&self, mut numbers: Vec<f64>, remarks: &mut Remarks) -> Values {
        let name = self.name;
        if let Some(first) = numbers.iter().position(|number| number.is_infinite()) {
            let mut count = 0;
            for number in numbers.iter_mut().filter(|number| number.is_infinite()) {
                *number = f64::NAN;
                count += 1;
            }
            let count = words::count(count, "infinite value");
            remarks
                .warn(format!("column `{name}` has {count}, first on line {}, taken as undefined", self.lines[first]));
        }
        Values::Numbers(numbers)
    }
}

fn boolean_as_number(cell: &str) -> Option<f64> {
    if cell.eq_ignore_ascii_case("true") {
        Some(1.0)
    } else if cell.eq_ignore_ascii_case("false") {
        Some(0.0)
    } else {
        None
    }
}
