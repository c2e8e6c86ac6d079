//! The file formats of a report.

use std::path::{Path, PathBuf};

use pcgkit_plot::Figure;
use rayon::prelude::*;

use super::{Report, csv};
use crate::Result;
use crate::commands::populate::state_placed_at;
use crate::io::write;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Csv,
    Json,
    Png,
    Svg,
    Pdf,
    Html,
}

impl Format {
    /// Refuses one that this build cannot write.
    pub fn check(self) -> Result<()> {
        if self == Self::Pdf && !cfg!(feature = "pdf") {
            crate::bail!("this pcgkit was built without PDF; build it with `--features pdf`, or take --format svg");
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
    pub fn write(&self, folder: &Path, formats: &[Format]) -> Result<Vec<PathBuf>> {
        self.never_overwritten.iter().try_for_each(|name| write::check_absent(&folder.join(name)))?;
        let path = |name: &str, extension: &str| folder.join(format!("{}.{extension}", self.file_stem(name)));
        let save = |path: PathBuf, bytes: &[u8]| write::save(&path, bytes).map(|()| path);
        let tables = || -> Result<Vec<PathBuf>> {
            let wanted = self.tables.iter().filter(|_| formats.contains(&Format::Csv));
            let paths = wanted.map(|(name, table)| (path(name, "csv"), table));
            paths.map(|(path, table)| write::save_with(&path, |file| csv::write(table, file)).map(|()| path)).collect()
        };
        let figures = || -> Result<Vec<Vec<PathBuf>>> {
            let is_wanted = formats.iter().any(|format| matches!(format, Format::Png | Format::Svg | Format::Pdf));
            let wanted = self.figures.par_iter().filter(|_| is_wanted);
            let own = wanted.map(|(name, draw)| write_figure(&draw(), folder, &self.file_stem(name), formats));
            // The page shows an item's PNG, and links to its SVG.
            let always = [formats, &[Format::Png, Format::Svg]].concat();
            let items = self.items.par_iter().filter(|item| !item.panels.is_empty());
            own.chain(items.map(|item| write_figure(&item.draw(self), folder, &item.stem, &always))).collect()
        };
        let large_files = || -> Result<Vec<PathBuf>> {
            let paths = self.large_files.iter().map(|(name, write)| (folder.join(name), write));
            paths.map(|(path, write)| write::save_with(&path, write).map(|()| path)).collect()
        };
        let ((tables, figures), large_files) = rayon::join(|| rayon::join(tables, figures), large_files);
        let mut written = tables?;
        if formats.contains(&Format::Json) {
            written.push(save(path("", "json"), self.json().as_bytes())?);
        }
        written.extend(figures?.concat());
        written.extend(large_files?);
        for (name, bytes) in &self.files {
            let path = folder.join(name);
            let state = state_placed_at(&path, bytes, &crate::io::BaseFolder::default());
            written.push(save(path, state.as_ref().map_or(bytes, String::as_bytes))?);
        }
        if formats.contains(&Format::Html) || !self.sections.is_empty() {
            written.insert(0, save(path("", "html"), self.html()?.as_bytes())?);
        }
        let without_pages: Vec<Format> = formats.iter().copied().filter(|&format| format != Format::Html).collect();
        let sections =
            self.sections.par_iter().map(|(name, section)| section.write(&folder.join(name), &without_pages));
        written.extend(sections.collect::<Result<Vec<_>>>()?.concat());
        Ok(written)
    }
}

fn write_figure(figure: &Figure, folder: &Path, stem: &str, formats: &[Format]) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    let mut save = |extension: &str, bytes: &[u8]| {
        let path = folder.join(format!("{stem}.{extension}"));
        write::save(&path, bytes).map(|()| paths.push(path))
    };
    if formats.contains(&Format::Png) {
        save("png", &figure.png()?)?;
    }
    if formats.contains(&Format::Svg) {
        save("svg", figure.svg()?.as_bytes())?;
    }
    #[cfg(feature = "pdf")]
    if formats.contains(&Format::Pdf) {
        save("pdf", &figure.pdf())?;
    }
    Ok(paths)
}
