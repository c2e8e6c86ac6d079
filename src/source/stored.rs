//! The SOURCEs that name files: corpora and tables, alone or pooled with ` + `.

use std::path::{Path, PathBuf};

use pcgkit_core::suggest;

use super::levels::{self, Format, LevelOptions, Levels};
use super::settings::{self, Setting};
use super::table::{LongFile, Table, TableOptions};
use super::{Corpus, MetricTable, Registry, Source, SourceOptions};
use crate::io::paths::{self, Listing};
use crate::io::{Remarks, limits, read_text};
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
    /// Opens a corpus or a table. Relative paths in `text` start from `base`.
    pub(super) fn open_stored(&self, text: &str, base: &Path, options: &SourceOptions) -> Result<Source> {
        let texts = if base.join(text).exists() { vec![text] } else { pooled(text) };
        let mut parts = texts.into_iter().map(|text| self.part(text, base)).collect::<Result<Vec<Part>>>()?;
        parts.iter_mut().for_each(|part| part.settings.extend(options.named.settings()));
        let kinds = parts.iter_mut().map(Part::kind).collect::<Result<Vec<Kind>>>()?;
        if kinds.iter().any(|&kind| kind != kinds[0]) {
            bail!("`{text}` pools levels with a table; run `pcgkit measure` on the levels and pool its measure.csv");
        }
        match kinds[0] {
            Kind::Levels => {
                let mut levels = Levels::default();
                parts.iter().try_for_each(|part| part.read_levels(base, options, &mut levels))?;
                Ok(Source::Corpus(Corpus::from_files(text, levels, self)))
            }
            Kind::Table => {
                let mut table = Table::default();
                parts.into_iter().try_for_each(|part| part.read_tables(&mut table))?;
                Ok(Source::Table(MetricTable::from_files(text, table, &self.metrics())?))
            }
        }
    }

    fn part(&self, text: &str, base: &Path) -> Result<Part> {
        let (declared, text) = match text.split_once(':') {
            Some(("levels", rest)) if !starts_with_setting(text) => (Some(Kind::Levels), rest),
            Some(("table", rest)) if !starts_with_setting(text) => (Some(Kind::Table), rest),
            _ => (None, text),
        };
        let (head, settings) = if base.join(text).exists() { (text, Vec::new()) } else { settings::split(text)? };
        let path = base.join(head);
        if head.is_empty() {
            bail!("a source cannot be empty; name a generator, a folder of levels or a table");
        }
        if !path.exists() && !paths::is_pattern(head) {
            if self.generator_names().contains(&head) {
                bail!("`{head}` is a generator, and only corpora or tables can stand there");
            }
            if let Some((start, _)) = head.rsplit_once(':').filter(|(start, _)| base.join(start).exists()) {
                bail!("cannot read the options of `{text}`; write them as `{start}:NAME=VALUE,NAME=VALUE`");
            }
            if declared.is_none() && !head.contains(['.', '/', '\\']) {
                let hint = match paths::similar_path(&path) {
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
    fn kind(&mut self) -> Result<Kind> {
        if let Some(kind) = self.declared {
            return Ok(kind);
        }
        let files = paths::expand(&self.path)?;
        let could_be = |file: &PathBuf| Format::of(file).is_some_and(Format::may_be_table) && !file.is_dir();
        if files.iter().all(could_be) {
            if long_file(&files[0]).is_some_and(|file| levels::is_table(&files[0], &file.start)) {
                return Ok(Kind::Table);
            }
            self.first_table = Some(table_text(&files[0])?).filter(|(text, _)| levels::is_table(&files[0], text));
        }
        Ok(if self.first_table.is_some() { Kind::Table } else { Kind::Levels })
    }

    fn read_levels(&self, base: &Path, shared: &SourceOptions, levels: &mut Levels) -> Result<()> {
        let mut options = LevelOptions::new(shared.legend_choice()?, self.declared.is_some());
        self.settings.iter().try_for_each(|(name, value)| options.set(name, value, base))?;
        levels.read(&self.path, &options)
    }

    fn read_tables(mut self, table: &mut Table) -> Result<()> {
        let mut options = TableOptions::new(self.declared.is_some());
        self.settings.iter().try_for_each(|(name, value)| options.set(name, value))?;
        for path in paths::expand(&self.path)? {
            let files = if path.is_dir() { tables_in(&path)? } else { vec![path] };
            for file in files {
                if let Some(read) = long_file(&file).and_then(|long| table.read_long(&file, long, options)) {
                    read?;
                    continue;
                }
                let (text, remarks) = self.first_table.take().map_or_else(|| table_text(&file), Ok)?;
                table.remarks.append_at(file.display(), remarks);
                table.read(&file, &text, options)?;
            }
        }
        Ok(())
    }
}

fn long_file(file: &Path) -> Option<LongFile> {
    Some(file).filter(|file| Format::of(file) == Some(Format::Delimited)).and_then(LongFile::open)
}

fn table_text(file: &Path) -> Result<(String, Remarks)> {
    let mut remarks = Remarks::default();
    let text =
        read_text(file, limits::COLLECTION_BYTES, &mut remarks).map_err(|error| error.context(file.display()))?;
    Ok((text, remarks))
}

fn tables_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Listing::of(folder)?.files;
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
