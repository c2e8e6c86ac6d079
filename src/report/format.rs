//! The file formats of a report, and writing it in them.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Figure, Report, csv};
use crate::io::write;
use crate::{Result, bail, kinds};

/// A kind of file that a report can be saved as, as in `--format`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A file for each table.
    Csv,
    /// One file with the inputs, the warnings and the result.
    Json,
    /// A file for each figure.
    Png,
    /// A file for each figure.
    Svg,
    /// A file for each figure. It needs the feature `pdf`.
    Pdf,
    /// One page with the summary, the figures and the first rows of the tables.
    Html,
}

impl Format {
    /// Each with its name in `--format`, which is the extension of its files.
    pub(crate) const NAMES: [(&str, Self); 6] = [
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("png", Self::Png),
        ("svg", Self::Svg),
        ("pdf", Self::Pdf),
        ("html", Self::Html),
    ];
    pub(super) const OF_FIGURES: [Self; 3] = [Self::Png, Self::Svg, Self::Pdf];

    pub(super) fn extension(self) -> &'static str {
        let (name, _) = Self::NAMES.into_iter().find(|(_, format)| *format == self).expect("every format has a name");
        name
    }

    /// Refuses one that this build cannot write.
    pub(crate) fn check(self) -> Result<()> {
        if self == Self::Pdf && !cfg!(feature = "pdf") {
            bail!("this pcgkit was built without PDF; build it with `--features pdf`, or take --format svg");
        }
        Ok(())
    }
}

impl Report {
    /// The name of the files of a table or a figure, without their extension.
    pub(super) fn file_stem(&self, name: &str) -> String {
        let command = self.command.replace(' ', "-");
        if name.is_empty() { command } else { format!("{command}-{name}") }
    }

    /// Writes the report's files into `folder`, and returns their paths. A study always gets its page, and
    /// a folder for each analysis.
    pub(crate) fn write(&self, folder: &Path, formats: &[Format]) -> Result<Vec<PathBuf>> {
        for name in &self.never_overwritten {
            write::check_absent(&folder.join(name))?;
        }
        let mut written = self.create_new_files()?;
        let ((tables, figures), large_files) = rayon::join(
            || rayon::join(|| self.write_tables(folder, formats), || self.write_figures(folder, formats)),
            || self.write_large_files(folder),
        );
        written.extend(tables?);
        if formats.contains(&Format::Json) {
            let path = self.path_of(folder, "", Format::Json);
            write::save(&path, self.json().as_bytes())?;
            written.push(path);
        }
        written.extend(figures?);
        written.extend(large_files?);
        written.extend(self.write_sections(folder, formats)?);
        written.extend(self.write_files(folder)?);
        if formats.contains(&Format::Html) || !self.sections.is_empty() {
            let path = self.path_of(folder, "", Format::Html);
            write::save(&path, self.html()?.as_bytes())?;
            written.insert(0, path);
        }
        Ok(written)
    }

    /// Writes the files that need no output folder.
    pub(crate) fn create_new_files(&self) -> Result<Vec<PathBuf>> {
        let mut written = Vec::new();
        for (path, text) in &self.new_files {
            write::create_new(path, text.as_bytes())?;
            written.push(path.clone());
        }
        Ok(written)
    }

    fn path_of(&self, folder: &Path, name: &str, format: Format) -> PathBuf {
        folder.join(format!("{}.{}", self.file_stem(name), format.extension()))
    }

    fn write_tables(&self, folder: &Path, formats: &[Format]) -> Result<Vec<PathBuf>> {
        let mut written = Vec::new();
        if formats.contains(&Format::Csv) {
            for (name, table) in &self.tables {
                let path = self.path_of(folder, name, Format::Csv);
                write::save_with(&path, |file| csv::write(table, file))?;
                written.push(path);
            }
        }
        Ok(written)
    }

    /// Its own figures, and then those of a study's items.
    fn write_figures(&self, folder: &Path, formats: &[Format]) -> Result<Vec<PathBuf>> {
        let wants_figures = Format::OF_FIGURES.iter().any(|format| formats.contains(format));
        let wanted = if wants_figures { self.figures.as_slice() } else { &[] };
        let own =
            wanted.par_iter().map(|(name, draw)| write_figure(&Figure(draw()), folder, &self.file_stem(name), formats));
        // The page shows an item's PNG, and links to its SVG.
        let item_formats = [formats, &[Format::Png, Format::Svg]].concat();
        let items = self.items.par_iter().filter(|item| !item.panels.is_empty());
        let items = items.map(|item| write_figure(&Figure(item.draw(self)), folder, &item.stem, &item_formats));
        Ok(own.chain(items).collect::<Result<Vec<_>>>()?.concat())
    }

    fn write_large_files(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut written = Vec::new();
        for (name, writing) in &self.large_files {
            let path = folder.join(name);
            write::save_with(&path, writing)?;
            written.push(path);
        }
        Ok(written)
    }

    fn write_files(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut written = Vec::new();
        for (name, bytes) in &self.files {
            let path = folder.join(name);
            // The output folder starts in the current folder, and not in the report's base.
            let placed = kinds::placed_at(&std::path::absolute(&path)?, bytes, &self.base);
            write::save(&path, placed.as_ref().unwrap_or(bytes))?;
            written.push(path);
        }
        Ok(written)
    }

    /// A section gets no page of its own unless it is a study, since this report's page shows it.
    fn write_sections(&self, folder: &Path, formats: &[Format]) -> Result<Vec<PathBuf>> {
        let without_page: Vec<Format> = formats.iter().copied().filter(|&format| format != Format::Html).collect();
        let sections = self.sections.par_iter().map(|(name, section)| section.write(&folder.join(name), &without_page));
        Ok(sections.collect::<Result<Vec<_>>>()?.concat())
    }
}

fn write_figure(figure: &Figure, folder: &Path, stem: &str, formats: &[Format]) -> Result<Vec<PathBuf>> {
    let mut written = Vec::new();
    for format in Format::OF_FIGURES.into_iter().filter(|format| formats.contains(format)) {
        let path = folder.join(format!("{stem}.{}", format.extension()));
        write::save(&path, &figure.bytes(format)?)?;
        written.push(path);
    }
    Ok(written)
}
