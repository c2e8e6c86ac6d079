//! The file formats of a report.

use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{Report, csv, files};
use crate::Result;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Format {
    Csv,
    Json,
    Png,
    Svg,
}

impl Report {
    /// Writes the report's files into `folder`, and returns their paths.
    pub fn write(&self, folder: &Path, formats: &[Format]) -> Result<Vec<PathBuf>> {
        let path = |name: &str, extension: &str| {
            let stem = self.command.replace(' ', "-");
            folder.join(if name.is_empty() {
                format!("{stem}.{extension}")
            } else {
                format!("{stem}-{name}.{extension}")
            })
        };
        let save = |path: PathBuf, bytes: &[u8]| files::save(&path, bytes).map(|()| path);
        let tables = || -> Result<Vec<PathBuf>> {
            let wanted = self.tables.iter().filter(|_| formats.contains(&Format::Csv));
            let paths = wanted.map(|(name, table)| (path(name, "csv"), table));
            paths.map(|(path, table)| files::save_with(&path, |file| csv::write(table, file)).map(|()| path)).collect()
        };
        let figures = || -> Result<Vec<Vec<PathBuf>>> {
            let wanted = self
                .figures
                .par_iter()
                .filter(|_| formats.iter().any(|format| matches!(format, Format::Png | Format::Svg)));
            let write = wanted.map(|(name, draw)| {
                let (figure, mut paths) = (draw(), Vec::new());
                if formats.contains(&Format::Png) {
                    paths.push(save(path(name, "png"), &figure.png()?)?);
                }
                if formats.contains(&Format::Svg) {
                    paths.push(save(path(name, "svg"), figure.svg()?.as_bytes())?);
                }
                Ok(paths)
            });
            write.collect()
        };
        let (tables, figures) = rayon::join(tables, figures);
        let mut written = tables?;
        if formats.contains(&Format::Json) {
            written.push(save(path("", "json"), self.json().as_bytes())?);
        }
        written.extend(figures?.concat());
        for (name, bytes) in &self.files {
            written.push(save(folder.join(name), bytes)?);
        }
        Ok(written)
    }
}
