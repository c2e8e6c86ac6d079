//! The SOURCEs that name files: corpora and tables, alone or pooled with ` + `.

use std::path::{Path, PathBuf};

use pcgkit_core::suggest;

use super::levels::{self, Format, LevelOptions, Levels};
use super::settings::{self, Setting};
use super::table::{LongFile, Table, TableOptions};
use super::{Corpus, MetricTable, Registry, Source, SourceOptions};
use crate::io::paths::{self, Listing};
use crate::io::{BaseFolder, Remarks, limits};
use crate::{Result, bail};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Levels,
    Table,
}

/// One path of a pool, with its own options.
struct Part {
    path: PathBuf,
    /// What a `levels:` or `table:` prefix said.
    declared: Option<Kind>,
    settings: Vec<Setting>,
    /// The first file, if it was read to see what it holds and is a table.
    first_table: Option<(String, Remarks)>,
}

impl Registry {
    /// Opens a corpus or a table. Relative paths in `text` start from `folder`.
    pub(super) fn open_stored(&self, text: &str, folder: &Path, options: &SourceOptions) -> Result<Source> {
        let texts = if self.base.exists(folder.join(text)) { vec![text] } else { pooled(text) };
        let mut parts = texts.into_iter().map(|text| self.part(text, folder)).collect::<Result<Vec<Part>>>()?;
        parts.iter_mut().for_each(|part| part.settings.extend(options.named.settings()));
        let kinds = parts.iter_mut().map(|part| part.kind(&self.base)).collect::<Result<Vec<Kind>>>()?;
        if kinds.iter().any(|&kind| kind != kinds[0]) {
            bail!("`{text}` pools levels with a table; run `pcgkit measure` on the levels and pool its measure.csv");
        }
        match kinds[0] {
            Kind::Levels => {
                let mut levels = Levels::default();
                parts.iter().try_for_each(|part| part.read_levels(folder, &self.base, options, &mut levels))?;
                Ok(Source::Corpus(Corpus::from_files(text, levels, self)))
            }
            Kind::Table => {
                let mut table = Table::default();
                parts.into_iter().try_for_each(|part| part.read_tables(&self.base, &mut table))?;
                Ok(Source::Table(MetricTable::from_files(text, table, &self.metrics())?))
            }
        }
    }

    fn part(&self, text: &str, folder: &Path) -> Result<Part> {
        let (declared, text) = match text.split_once(':') {
            Some(("levels", rest)) if !starts_with_setting(text) => (Some(Kind::Levels), rest),
            Some(("table", rest)) if !starts_with_setting(text) => (Some(Kind::Table), rest),
            _ => (None, text),
        };
        let (head, settings) =
            if self.base.exists(folder.join(text)) { (text, Vec::new()) } else { settings::split(text)? };
        let path = folder.join(head);
        if head.is_empty() {
            bail!("a source cannot be empty; name a generator, a folder of levels or a table");
        }
        if !self.base.exists(&path) && !paths::is_pattern(head) {
            if self.generator_names().contains(&head) {
                bail!("`{head}` is a generator, and only corpora or tables can stand there");
            }
            if let Some((start, _)) = head.rsplit_once(':').filter(|(start, _)| self.base.exists(folder.join(start))) {
                bail!("cannot read the options of `{text}`; write them as `{start}:NAME=VALUE,NAME=VALUE`");
            }
            if declared.is_none() && !head.contains(['.', '/', '\\']) {
                let hint = match paths::similar_path(&path, &self.base) {
                    similar if similar.is_empty() => suggest::hint(head, self.source_names()),
                    similar => similar,
                };
                bail!("unknown source `{head}`{hint} (`pcgkit list` shows the generators; no file has that name)");
            }
        }
        Ok(Part { path, declared, settings, first_table: None })
    }
}

/// Whether the first colon starts the options, as in `levels:rows=1..14` for a folder called `levels`.
fn starts_with_setting(text: &str) -> bool {
    settings::split(text).is_ok_and(|(head, _)| !head.contains(':'))
}

/// The parts between each ` + ` that is not inside a quoted value.
fn pooled(text: &str) -> Vec<&str> {
    let (mut parts, mut start, mut quote) = (Vec::new(), 0, None);
    for (index, letter) in text.char_indices() {
        match quote {
            Some(open) if letter == open => quote = None,
            None if matches!(letter, '"' | '\'') && text[..index].ends_with('=') => quote = Some(letter),
            None if index >= start && text[index..].starts_with(" + ") => {
                parts.push(text[start..index].trim());
                start = index + " + ".len();
            }
            _ => {}
        }
    }
    parts.push(text[start..].trim());
    parts
}

impl Part {
    /// A folder holds levels. Files are tables if all could be, and the first one looks like one.
    fn kind(&mut self, base: &BaseFolder) -> Result<Kind> {
        if let Some(kind) = self.declared {
            return Ok(kind);
        }
        let files = paths::expand(&self.path, base)?;
        let could_be = |file: &PathBuf| Format::of(file).is_some_and(Format::may_be_table) && !base.is_dir(file);
        if files.iter().all(could_be) {
            if long_file(&files[0], base).is_some_and(|file| levels::is_table(&files[0], &file.start)) {
                return Ok(Kind::Table);
            }
            self.first_table = Some(table_text(&files[0], base)?).filter(|(text, _)| levels::is_table(&files[0], text));
        }
        Ok(if self.first_table.is_some() { Kind::Table } else { Kind::Levels })
    }

    fn read_levels(&self, folder: &Path, base: &BaseFolder, shared: &SourceOptions, levels: &mut Levels) -> Result<()> {
        let mut options = LevelOptions::new(shared.legend_choice()?, self.declared.is_some(), base);
        self.settings.iter().try_for_each(|(name, value)| options.set(name, value, folder))?;
        levels.read(&self.path, &options)
    }

    fn read_tables(mut self, base: &BaseFolder, table: &mut Table) -> Result<()> {
        let mut options = TableOptions::new(self.declared.is_some());
        self.settings.iter().try_for_each(|(name, value)| options.set(name, value))?;
        for path in paths::expand(&self.path, base)? {
            let files = if base.is_dir(&path) { tables_in(&path, base)? } else { vec![path] };
            for file in files {
                if let Some(read) = long_file(&file, base).and_then(|long| table.read_long(&file, long, options)) {
                    read?;
                    continue;
                }
                let (text, remarks) = self.first_table.take().map_or_else(|| table_text(&file, base), Ok)?;
                table.remarks.append_at(file.display(), remarks);
                table.read(&file, &text, options)?;
            }
        }
        Ok(())
    }
}

fn long_file(file: &Path, base: &BaseFolder) -> Option<LongFile> {
    if Format::of(file) == Some(Format::Delimited) { LongFile::open(&base.resolve(file)) } else { None }
}

fn table_text(file: &Path, base: &BaseFolder) -> Result<(String, Remarks)> {
    let mut remarks = Remarks::default();
    let text =
        base.read_text(file, limits::COLLECTION_BYTES, &mut remarks).map_err(|error| error.context(file.display()))?;
    Ok((text, remarks))
}

fn tables_in(folder: &Path, base: &BaseFolder) -> Result<Vec<PathBuf>> {
    let mut files = Listing::of(folder, base)?.files;
    files.retain(|file| {
        matches!(Format::of(file), Some(Format::Delimited | Format::JsonLines)) && !paths::is_hidden(file)
    });
    if files.is_empty() {
        bail!("there is no CSV, TSV or JSON Lines file in {}", folder.display());
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pool_is_cut_at_each_spaced_plus_outside_quotes() {
        assert_eq!(pooled("c++/ + it's:layer='a + b' +  d"), ["c++/", "it's:layer='a + b'", "d"]);
        assert_eq!(pooled("a + + b"), ["a", "+ b"]);
    }
}
