//! Deciding whether a column holds numbers or labels, and which decimal mark it uses.

use pcgkit_core::{Result, bail, words};
use rayon::prelude::*;

use super::number::{self, Mark};
use super::{Column, Sheet, Values, names};
use crate::source::files::{Remarks, excerpt};

/// The cells of one column, in one allocation.
#[derive(Debug, Clone, Default)]
pub struct Cells {
    text: String,
    ends: Vec<usize>,
}

impl Cells {
    pub fn push(&mut self, cell: &str) {
        self.text.push_str(cell);
        self.ends.push(self.text.len());
    }

    /// Adds empty cells, or drops cells, until there are `rows`.
    pub fn resize(&mut self, rows: usize) {
        self.ends.resize(rows, self.text.len());
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.text[start..end])
    }

    fn evidence(&self) -> Option<Mark> {
        self.iter().find_map(number::evidence)
    }
}

/// The name of each row, and every column but `id`.
pub fn typed(sheet: &Sheet, decimal: Option<Mark>, remarks: &mut Remarks) -> Result<(Vec<String>, Vec<Column>)> {
    if sheet.lines.is_empty() {
        bail!("the table has no rows");
    }
    let names = names::column_names(&sheet.headers)?;
    // pandas and R write the rows' names first, under an empty header.
    let has_index = sheet.headers.len() > 1 && ["", "Unnamed: 0"].contains(&sheet.headers[0].as_str());
    let id = names.iter().position(|name| name == "id").or(has_index.then_some(0));
    let is_kept = |&index: &usize| {
        let is_spare = sheet.headers[index].is_empty() && sheet.columns[index].text.is_empty();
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
    let column = |(&index, &own): (&usize, &Option<Mark>)| -> Result<(Column, Remarks)> {
        let typing = Typing { name: &names[index], cells: &sheet.columns[index], lines: &sheet.lines };
        let mark = decimal.or(own).map_or_else(|| typing.unshown_mark(common, sheet.delimiter), Ok)?;
        let mut remarks = Remarks::default();
        Ok((Column { name: names[index].clone(), values: typing.values(mark, &mut remarks) }, remarks))
    };
    let mut columns = Vec::new();
    for typed in kept.par_iter().zip(&marks).map(column).collect::<Vec<_>>() {
        let (column, own) = typed?;
        columns.push(column);
        remarks.append(own);
    }
    let name = |(row, cell): (usize, &str)| if cell.is_empty() { row.to_string() } else { cell.to_owned() };
    let rows = match id {
        Some(id) => sheet.columns[id].iter().enumerate().map(name).collect(),
        None => (0..sheet.lines.len()).map(|row| row.to_string()).collect(),
    };
    Ok((rows, columns))
}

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
        match (common, cell.contains('.'), delimiter) {
            (Some(mark), ..) => Ok(mark),
            (None, false, Some(b';')) => Ok(Mark::Comma),
            (None, true, delimiter) if delimiter != Some(b';') => Ok(Mark::Point),
            _ => bail!(
                "line {line}, column `{}`: {} could have a decimal mark or a thousands separator; \
                 add `:decimal=point` or `:decimal=comma` to the source",
                self.name,
                excerpt(cell)
            ),
        }
    }

    fn values(&self, mark: Mark, remarks: &mut Remarks) -> Values {
        let name = self.name;
        let number =
            |cell: &str| number::parse(cell, mark).or_else(|| truth(cell).filter(|_| !name.starts_with("param.")));
        let mut numbers = Vec::with_capacity(self.lines.len());
        let (mut word_count, mut first_word) = (0, None);
        for (cell, line) in self.cells.iter().zip(self.lines) {
            numbers.push(number(cell).unwrap_or_else(|| {
                if !number::is_missing(cell) {
                    word_count += 1;
                    first_word.get_or_insert((line, cell));
                }
                f64::NAN
            }));
        }
        if let Some((line, cell)) = first_word {
            let fault = if number::is_number(cell) { "has another decimal mark" } else { "is not a number" };
            let cause = format!("{} on line {line} {fault}", excerpt(cell));
            if numbers.iter().filter(|number| !number.is_nan()).count() >= word_count || number::is_number(cell) {
                remarks.warn(format!("column `{name}` is taken as labels, not as a metric, because {cause}"));
            }
            return Values::Labels { texts: self.cells.iter().map(str::to_owned).collect(), cause };
        }
        if let Some(first) = numbers.iter().position(|number| number.is_infinite()) {
            let count =
                numbers.iter_mut().filter(|number| number.is_infinite()).map(|number| *number = f64::NAN).count();
            let count = words::count(count, "infinite value");
            remarks
                .warn(format!("column `{name}` has {count}, first on line {}, taken as undefined", self.lines[first]));
        }
        Values::Numbers(numbers)
    }
}

fn truth(cell: &str) -> Option<f64> {
    [("false", 0.0), ("true", 1.0)].iter().find(|(word, _)| word.eq_ignore_ascii_case(cell)).map(|&(_, value)| value)
}
