//! Reading tables of metrics: find the cells by format, then decide what each column is.

mod columns;
mod delimited;
mod names;
mod number;
mod records;
mod regular;
#[cfg(test)]
mod tests;
mod text;
mod texts;
mod trials;

use std::path::{Path, PathBuf};

use pcgkit_core::{Result, Subject, bail, bail_about, suggest};

pub use names::key;
pub use number::is_missing;
pub use regular::LongFile;
pub use text::TextTable;
pub use texts::Texts;

use self::number::Mark;
use super::labelled_path::FileLabels;
use super::labels::{Labels, Names, PIECE_OF, RUN, STEP};
use crate::io::{Remarks, in_file, json, limits, paths, some_of};

/// How to read the tables of one path.
#[derive(Debug, Clone, Copy, Default)]
pub struct TableOptions {
    /// Whether the user has said that the file is a table, so that it may lack a header.
    is_table: bool,
    decimal: Option<Mark>,
}

impl TableOptions {
    pub fn new(is_table: bool) -> Self {
        Self { is_table, decimal: None }
    }

    /// Takes one `NAME=VALUE` of a SOURCE.
    pub fn set(&mut self, name: &str, value: &str) -> Result<()> {
        let subject = Subject::Parameter(name.into());
        if name != "decimal" {
            bail_about!(subject, "a table has no option `{name}`{}", suggest::hint(name, ["decimal", "limit"]));
        }
        self.decimal = match value {
            "point" | "." => Some(Mark::Point),
            "comma" | "," => Some(Mark::Comma),
            _ => bail_about!(subject, "decimal={value}: expected point or comma"),
        };
        Ok(())
    }
}

#[derive(Debug, Clone, PartialEq)]
pub enum Values {
    /// NaN stands for undefined.
    Numbers(Vec<f64>),
    Labels {
        texts: Vec<String>,
        /// The cell that keeps the column from being a metric.
        cause: String,
    },
}

#[derive(Debug, Clone, PartialEq)]
pub struct Column {
    pub name: String,
    pub values: Values,
}

/// The rows read from one or more files.
#[derive(Debug, Default)]
pub struct Table {
    /// Each row's `id` cell, or else its number.
    names: Texts,
    /// Each file without its extension, and its number of rows.
    files: Vec<(PathBuf, usize)>,
    /// What the path of each file says of its rows.
    pub(super) file_labels: Vec<FileLabels>,
    /// Every column but `id`.
    pub columns: Vec<Column>,
    pub remarks: Remarks,
}

/// A table as text, before its columns have types.
#[derive(Debug, Default)]
struct Sheet {
    headers: Vec<String>,
    columns: Vec<columns::Cells>,
    /// The line on which each row starts.
    lines: Vec<usize>,
    /// What parts the cells, which hints at the decimal mark.
    delimiter: Option<u8>,
}

impl Table {
    /// Adds the rows of a file, given with its text.
    pub fn read(&mut self, path: &Path, text: &str, options: TableOptions) -> Result<()> {
        let mut remarks = Remarks::default();
        let sheet = if json::starts_with_object(text) || paths::extension(path).contains("json") {
            records::parse(text, paths::extension(path) == "json")
        } else {
            let is_spaced = crate::io::delimited::is_spaced_table(text) && !text.contains([',', ';', '\t']);
            let with_tabs = if is_spaced { Some(crate::io::delimited::spaces_to_tabs(text)) } else { None };
            delimited::parse(with_tabs.as_deref().unwrap_or(text), options.is_table, &mut remarks)
        };
        self.add(path, sheet.map_err(|error| in_file(error, path))?, options, remarks)
    }

    /// As [`Table::read`] but faster, or `None` if the file is not regular enough for that.
    pub fn read_long(&mut self, path: &Path, file: LongFile, options: TableOptions) -> Option<Result<()>> {
        if json::starts_with_object(&file.start) {
            return None;
        }
        let (sheet, remarks) = file.sheet(options)?;
        Some(self.add(path, sheet, options, remarks))
    }

    fn add(&mut self, path: &Path, sheet: Sheet, options: TableOptions, mut remarks: Remarks) -> Result<()> {
        let typed = columns::typed(sheet, options.decimal, &mut remarks);
        let (names, mut columns) = typed.map_err(|error| in_file(error, path))?;
        trials::drop_unfinished(&mut columns, &mut remarks);
        let before = self.names.len();
        let added = names.len();
        if before == 0 {
            self.names = names
        } else {
            self.names.append(&names)
        }
        self.files.push((path.with_extension(""), added));
        self.join(columns, before, &mut remarks).map_err(|error| in_file(error, path))?;
        self.remarks.append_at(path.display(), remarks);
        Ok(())
    }

    /// Puts `columns` below the `before` rows that there were, matching them by name.
    fn join(&mut self, columns: Vec<Column>, before: usize, remarks: &mut Remarks) -> Result<()> {
        let rows = self.names.len();
        let mut unmatched = Vec::new();
        for Column { name, mut values } in columns {
            let place = self.columns.iter().position(|own| own.name == name);
            let place = place.or_else(|| {
                self.columns.iter().position(|own| own.values.len() == before && key(&own.name) == key(&name))
            });
            match place {
                Some(place) => self.columns[place]
                    .values
                    .append(values)
                    .map_err(|error| error.context(format_args!("column `{name}`")))?,
                None => {
                    limits::check_table(rows, self.columns.len() + 1)?;
                    values.pad_to(rows);
                    values.rotate_right(before);
                    if before > 0 && values.is_metric(&name) {
                        unmatched.push(name.clone());
                    }
                    self.columns.push(Column { name, values });
                }
            }
        }
        limits::check_table(rows, self.columns.len())?;
        for Column { name, values } in self.columns.iter_mut().filter(|column| column.values.len() < rows) {
            if values.is_metric(name) {
                unmatched.push(name.clone());
            }
            values.pad_to(rows);
        }
        if !unmatched.is_empty() {
            remarks.warn(format!(
                "not every pooled table has {}; the rows of the others are undefined there",
                some_of(unmatched, 8)
            ));
        }
        Ok(())
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// From the paths of its files, or else from its columns.
    pub(super) fn labels(&self) -> Labels {
        let of_rows = || {
            self.file_labels.iter().zip(&self.files).flat_map(|(labels, (_, rows))| std::iter::repeat_n(labels, *rows))
        };
        let column = |name: &str| self.columns.iter().find(|column| column.name == name).map(|column| &column.values);
        let names = |values: &Values| match values {
            Values::Numbers(numbers) => {
                Names::of(numbers.iter().map(|number| if number.is_nan() { String::new() } else { number.to_string() }))
            }
            Values::Labels { texts, .. } => Names::of(texts),
        };
        let mut labels = Labels { runs: column(RUN).map(names), steps: None, wholes: column(PIECE_OF).map(names) };
        if let Some(Values::Numbers(steps)) = column(STEP) {
            labels.steps = Some(steps[..].into());
        }
        if self.file_labels.iter().any(|labels| labels.run.is_some()) {
            labels.runs = Some(Names::of(of_rows().map(|labels| labels.run.as_deref().unwrap_or_default())));
        }
        if self.file_labels.iter().any(|labels| labels.step.is_some()) {
            labels.steps = Some(of_rows().map(|labels| labels.step.unwrap_or(f64::NAN)).collect());
        }
        labels
    }

    /// The id of each row, with its file's name in front where files share ids.
    pub fn ids(&self) -> Texts {
        if self.files.len() == 1 {
            return self.names.clone();
        }
        let places: Vec<&Path> =
            self.files.iter().flat_map(|(file, rows)| std::iter::repeat_n(file.as_path(), *rows)).collect();
        paths::distinct_ids(self.names.iter().map(str::to_owned).collect(), &places).into()
    }
}

/// Whether a column of numbers is measured when no metric is named.
pub fn is_default_metric(name: &str) -> bool {
    !["seed", "status", RUN, STEP, PIECE_OF].contains(&name) && !name.starts_with("param.")
}

impl Values {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Labels { texts, .. } => texts.len(),
        }
    }

    pub fn of_rows(&self, rows: &[usize]) -> Self {
        match self {
            Self::Numbers(numbers) => Self::Numbers(rows.iter().map(|&row| numbers[row]).collect()),
            Self::Labels { texts, cause } => {
                Self::Labels { texts: rows.iter().map(|&row| texts[row].clone()).collect(), cause: cause.clone() }
            }
        }
    }

    fn is_metric(&self, name: &str) -> bool {
        matches!(self, Self::Numbers(_)) && is_default_metric(name)
    }

    fn pad_to(&mut self, rows: usize) {
        match self {
            Self::Numbers(numbers) => numbers.resize(rows, f64::NAN),
            Self::Labels { texts, .. } => texts.resize(rows, String::new()),
        }
    }

    fn rotate_right(&mut self, rows: usize) {
        match self {
            Self::Numbers(numbers) => numbers.rotate_right(rows),
            Self::Labels { texts, .. } => texts.rotate_right(rows),
        }
    }

    fn append(&mut self, mut below: Self) -> Result<()> {
        let is_blank =
            |values: &Self| matches!(values, Self::Numbers(numbers) if numbers.iter().all(|number| number.is_nan()));
        let rows = self.len() + below.len();
        match (&mut *self, &mut below) {
            (Self::Numbers(own), Self::Numbers(more)) => own.append(more),
            (Self::Labels { texts: own, .. }, Self::Labels { texts: more, .. }) => own.append(more),
            (own, more) if is_blank(more) => own.pad_to(rows),
            (own, more) if is_blank(own) => {
                more.pad_to(rows);
                more.rotate_right(own.len());
                *self = below;
            }
            (Self::Labels { cause, .. }, _) | (_, Self::Labels { cause, .. }) => {
                bail!("it holds numbers in one pooled table and text in another, where {cause}")
            }
        }
        Ok(())
    }
}
