//! What a Rust program can do with a report.

use std::fmt;
use std::path::{Path, PathBuf};

use pcgkit_core::{suggest, words};

use super::{Cell, Figure, Format, Report, Table, csv};
use crate::io::write::Saved;
use crate::{Error, Result, bail};

impl Report {
    /// What the command line prints: a small table, and the finding in a sentence.
    pub fn summary(&self) -> String {
        match &self.document {
            Some(document) => document.clone(),
            None => self.summary.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n"),
        }
    }

    /// Reasons to doubt the result. They are in the JSON too.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// What was assumed or noticed on the way, such as which legend was taken.
    pub fn notes(&self) -> &[String] {
        &self.notes
    }

    /// False if a check failed or a target was missed.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// The names of its tables.
    pub fn table_names(&self) -> Vec<&str> {
        names(&self.tables)
    }

    /// The table with this name; `""` is the main one.
    pub fn table(&self, name: &str) -> Result<&Table> {
        self.find("table", &self.tables, name)
    }

    /// The names of its figures.
    pub fn figure_names(&self) -> Vec<&str> {
        names(&self.figures)
    }

    /// Draws the figure with this name; `""` is the main one.
    pub fn figure(&self, name: &str) -> Result<Figure> {
        let draw = self.find("figure", &self.figures, name)?;
        Ok(Figure(draw(self.page).finished()))
    }

    /// The names of its sections. Those of a study are its analyses, each named as its folder is.
    pub fn section_names(&self) -> Vec<&str> {
        names(&self.sections)
    }

    /// The section with this name.
    pub fn section(&self, name: &str) -> Result<&Self> {
        self.find("section", &self.sections, name)
    }

    /// Writes all that the command line would with `--out` and `--format`, and returns the paths.
    ///
    /// As there, a file in the way that pcgkit did not write is kept under another name, and stale files of an earlier
    /// run are removed. A blessed baseline and the files of `init` go to the places that their options name.
    pub fn save(&self, folder: impl AsRef<Path>, formats: &[Format]) -> Result<Vec<PathBuf>> {
        Ok(self.save_with_notes(folder, formats)?.written)
    }

    /// As [`Report::save`], and also tells what was kept or removed.
    pub fn save_with_notes(&self, folder: impl AsRef<Path>, formats: &[Format]) -> Result<Saved> {
        self.write(folder.as_ref(), formats)
    }

    fn find<'a, Part>(&self, noun: &str, parts: &'a [(String, Part)], name: &str) -> Result<&'a Part> {
        if let Some((_, part)) = parts.iter().find(|(own, _)| own == name) {
            return Ok(part);
        }
        if parts.is_empty() {
            bail!("this report of `{}` has no {noun}s", self.command);
        }
        let known = words::list(parts.iter().map(|(own, _)| format!("{own:?}")));
        bail!("this report of `{}` has no {noun} {name:?}; it has {known}", self.command)
    }
}

fn names<Part>(parts: &[(String, Part)]) -> Vec<&str> {
    parts.iter().map(|(name, _)| name.as_str()).collect()
}

impl Table {
    /// The names of its columns.
    pub fn columns(&self) -> &[String] {
        &self.columns
    }

    /// The number of its rows.
    pub fn len(&self) -> usize {
        self.rows
    }

    /// Whether it has no rows.
    pub fn is_empty(&self) -> bool {
        self.rows == 0
    }

    /// A column of numbers, with NaN where one is undefined.
    pub fn numbers(&self, column: &str) -> Result<Vec<f64>> {
        let number = |cell| match cell {
            Cell::Number(number) => Ok(number),
            Cell::Whole(number) => Ok(number as f64),
            Cell::Text(text) => bail!("the column `{column}` holds text, such as `{text}`; read it with `texts`"),
        };
        self.cells(column)?.map(number).collect()
    }

    /// Any column as text, which is empty where a number is undefined.
    pub fn texts(&self, column: &str) -> Result<Vec<String>> {
        let text = |cell| match cell {
            Cell::Number(number) if number.is_finite() => number.to_string(),
            Cell::Number(_) => String::new(),
            Cell::Whole(number) => number.to_string(),
            Cell::Text(text) => text.into_owned(),
        };
        Ok(self.cells(column)?.map(text).collect())
    }

    /// The text of its CSV file.
    pub fn csv(&self) -> Result<String> {
        let mut bytes = Vec::new();
        csv::write(self, &mut bytes)?;
        String::from_utf8(bytes).map_err(Error::new)
    }

    fn cells(&self, column: &str) -> Result<impl Iterator<Item = Cell>> {
        let Some(index) = self.columns.iter().position(|name| name == column) else {
            bail!("there is no column `{column}`{}", suggest::hint(column, self.columns.iter().map(String::as_str)));
        };
        Ok((0..self.rows).map(move |row| self.row(row).swap_remove(index)))
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Report").field("command", &self.command_line).finish_non_exhaustive()
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Table").field("columns", &self.columns).field("rows", &self.rows).finish_non_exhaustive()
    }
}
