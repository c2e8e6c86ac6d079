//! The SOURCEs that name files: corpora and tables, alone or pooled with ` + `.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use pcgkit_core::{bail_about, suggest};

use super::corpus::gather;
use super::settings::{self, Setting};
use super::table::{LongFile, Table, TableOptions};
use super::{Corpus, GameChoice, MetricTable, Registry, Source, SourceOptions};
use crate::io::inputs::Role;
use crate::io::links::real_path;
use crate::io::paths::{self, Listing};
use crate::io::{BaseFolder, Remarks, file_subject, in_file, limits};
use crate::kinds::files::{Collection, CorpusOptions, TableFormat, is_table};
use crate::kinds::{self, Kind};
use crate::{Result, bail};

/// What the files of a path hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Holding {
    Levels,
    Table,
}

/// One path of a pool, with its own options.
struct Part {
    path: PathBuf,
    /// What a `levels:` or `table:` prefix said.
    declared: Option<Holding>,
    settings: Vec<Setting>,
    /// The first file, if it was read to see what it holds and is a table.
    first_table: Option<TableText>,
}

/// The text of a table's file, with the remarks on its encoding.
struct TableText {
    text: String,
    remarks: Remarks,
}

impl Registry {
    /// Opens a corpus or a table.
    pub(super) fn open_stored(&self, text: &str, options: &SourceOptions) -> Result<Source> {
        let folder = &options.named.folder;
        let texts = if self.base.exists(folder.join(text)) { vec![text] } else { pooled(text) };
        let mut parts = texts.into_iter().map(|text| self.part(text, folder)).collect::<Result<Vec<Part>>>()?;
        let mut holdings = Vec::new();
        for part in &mut parts {
            part.settings.extend(options.named.settings());
            holdings.push(part.holding(&self.base)?);
        }
        if !holdings.contains(&Holding::Table) {
            return self.open_corpus(text, parts, options).map(Source::Corpus);
        }
        if holdings.contains(&Holding::Levels) {
            bail!("`{text}` pools levels with a table; run `pcgkit measure` on the levels and pool its measure.csv");
        }
        let mut table = Table::default();
        for part in parts {
            part.read_tables(&self.base, &mut table)?;
        }
        let mut table = MetricTable::from_files(text, table, &self.metrics())?;
        table.definitions = self.metrics.definitions.clone();
        Ok(Source::Table(table))
    }

    fn open_corpus(&self, text: &str, mut parts: Vec<Part>, shared: &SourceOptions) -> Result<Corpus> {
        let mut game = take_game(text, &mut parts)?.or(shared.game_choice()?);
        let mut collection = Collection::default();
        let mut first_kind: Option<&'static dyn Kind> = None;
        for part in parts {
            let options = CorpusOptions {
                base: self.base.clone(),
                folder: shared.named.folder.clone(),
                settings: part.settings,
                legend: shared.legend_choice()?,
                game: game.as_ref().map(|choice| choice.game),
                is_declared: part.declared.is_some(),
                progress: self.progress.clone(),
            };
            let kind = gather(&part.path, &options, &mut collection)?;
            let first = *first_kind.get_or_insert(kind);
            if !kinds::are_same(first, kind) {
                bail!("`{text}` pools {} with {}; a corpus holds one kind of content", first.name(), kind.name());
            }
        }
        if let (None, Some((name, legend))) = (&game, collection.games.first()) {
            if let Some((other, other_legend)) = collection.games.iter().find(|(other, _)| other != name) {
                bail!("{legend} names the game `{name}`, and {other_legend} names `{other}`; choose one with --game");
            }
            game = Some(GameChoice::new(name, format!("the legend {legend}"))?);
        }
        let mut corpus = Corpus::from_files(text, first_kind.unwrap_or(kinds::ASSUMED), collection, self);
        corpus.metrics.play(game)?;
        Ok(corpus)
    }

    /// One path of a pool, which starts from `folder` if it is relative.
    fn part(&self, text: &str, folder: &Path) -> Result<Part> {
        let exists = |path: &str| self.base.exists(folder.join(path));
        let (declared, text) = match text.split_once(':') {
            Some(("levels", rest)) if !starts_with_setting(text) => (Some(Holding::Levels), rest),
            Some(("table", rest)) if !starts_with_setting(text) => (Some(Holding::Table), rest),
            _ => (None, text),
        };
        let (head, settings) = if exists(text) { (text, Vec::new()) } else { settings::split(text)? };
        let path = folder.join(head);
        if head.is_empty() {
            bail!("a source cannot be empty; name a generator, a folder of levels or a table");
        }
        if !exists(head) && !paths::is_pattern(head) {
            if self.generator_names().contains(&head) {
                bail!("`{head}` is a generator, and only corpora or tables can stand there");
            }
            if let Some(named) = self.config.source(head) {
                bail!(
                    "`{head}` is a name in {}, which cannot stand in a pool, after a prefix or for another name; \
                     write what it stands for, `{}`",
                    self.config.path.display(),
                    named.source
                );
            }
            if let Some((start, _)) = head.rsplit_once(':')
                && exists(start)
            {
                bail!("cannot read the options of `{text}`; write them as `{start}:NAME=VALUE,NAME=VALUE`");
            }
            if declared.is_none() && !head.contains(['.', '/', '\\']) {
                let mut hint = paths::similar_path(&path, &self.base);
                if hint.is_empty() {
                    hint = suggest::hint(head, self.source_names());
                }
                bail!("unknown source `{head}`{hint} (`pcgkit list` shows the generators; no file has that name)");
            }
        }
        Ok(Part { path, declared, settings, first_table: None })
    }
}

/// Takes `game=` out of the options of a pool's parts. It holds for the whole pool.
fn take_game(text: &str, parts: &mut [Part]) -> Result<Option<GameChoice>> {
    let mut chosen: Option<GameChoice> = None;
    for part in parts {
        let Some((_, name)) = part.settings.extract_if(.., |(option, _)| option == "game").last() else { continue };
        let choice =
            GameChoice::new(&name, "its option `game=`").map_err(|error| super::about_parameter(error, "game"))?;
        if chosen.as_ref().is_some_and(|earlier| earlier.game.name() != choice.game.name()) {
            bail!("`{text}` pools levels of two games; a corpus is judged by one");
        }
        chosen = Some(choice);
    }
    Ok(chosen)
}

/// Whether the first colon starts the options, as in `levels:rows=1..14` for a folder called `levels`.
fn starts_with_setting(text: &str) -> bool {
    settings::split(text).is_ok_and(|(head, _)| !head.contains(':'))
}

/// The parts between each ` + ` that is not inside a quoted value.
fn pooled(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut start = 0;
    let mut quote = None;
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
    fn holding(&mut self, base: &BaseFolder) -> Result<Holding> {
        if let Some(declared) = self.declared {
            return Ok(declared);
        }
        let files = paths::expand(&self.path, base)?;
        if files.iter().any(|file| TableFormat::of(file).is_none() || base.is_dir(file)) {
            return Ok(Holding::Levels);
        }
        let first = &files[0];
        if long_file(first, base).is_some_and(|file| is_table(first, &file.start)) {
            return Ok(Holding::Table);
        }
        let read = TableText::read(first, base)?;
        if !is_table(first, &read.text) {
            return Ok(Holding::Levels);
        }
        self.first_table = Some(read);
        Ok(Holding::Table)
    }

    fn read_tables(mut self, base: &BaseFolder, table: &mut Table) -> Result<()> {
        let mut options = TableOptions::new(self.declared.is_some());
        for (name, value) in &self.settings {
            options.set(name, value)?;
        }
        let mut seen = HashSet::new();
        for path in paths::expand(&self.path, base)? {
            let files = if base.is_dir(&path) { tables_in(&path, base)? } else { vec![path] };
            for file in files {
                if !seen.insert(real_path(&base.resolve(&file))) {
                    table.remarks.note(format!("skipped {} (another name of a file that was read)", file.display()));
                    continue;
                }
                base.add_input(&file, Role::Table);
                if let Some(read) = long_file(&file, base).and_then(|long| table.read_long(&file, long, options)) {
                    read?;
                    continue;
                }
                let TableText { text, remarks } = match self.first_table.take() {
                    Some(read) => read,
                    None => TableText::read(&file, base)?,
                };
                table.remarks.append_at(file.display(), remarks);
                table.read(&file, &text, options)?;
            }
        }
        Ok(())
    }
}

impl TableText {
    fn read(file: &Path, base: &BaseFolder) -> Result<Self> {
        let mut remarks = Remarks::default();
        let text = base.probing().read_text(file, limits::COLLECTION_BYTES, &mut remarks);
        let text = text.map_err(|error| in_file(error, file))?;
        Ok(Self { text, remarks })
    }
}

fn long_file(file: &Path, base: &BaseFolder) -> Option<LongFile> {
    if TableFormat::of(file) == Some(TableFormat::Delimited) { LongFile::open(&base.resolve(file)) } else { None }
}

fn tables_in(folder: &Path, base: &BaseFolder) -> Result<Vec<PathBuf>> {
    let mut files = Listing::of(folder, base)?.files;
    files.retain(|file| {
        matches!(TableFormat::of(file), Some(TableFormat::Delimited | TableFormat::JsonLines))
            && !paths::is_hidden(file)
    });
    if files.is_empty() {
        bail_about!(file_subject(folder), "there is no CSV, TSV or JSON Lines file in {}", folder.display());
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
