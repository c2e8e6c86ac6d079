//! The SOURCEs that name files: corpora and tables, alone or pooled with ` + `.

use std::collections::{BTreeSet, HashSet};
use std::path::{Path, PathBuf};

use pcgkit_core::{bail_about, suggest};

use super::corpus::gather;
use super::corpus::shaping::{self, Row, Shaping};
use super::labelled_path::{FileLabels, LabelledPath, lent_labels, warning_on_pooling};
use super::settings::{self, Setting};
use super::table::{LongFile, Table, TableOptions};
use super::{Corpus, GameChoice, MetricTable, Registry, Source, SourceOptions};
use crate::io::inputs::Role;
use crate::io::links::real_path;
use crate::io::paths::{self, Listing};
use crate::io::{BaseFolder, Remarks, file_subject, in_file, lent, limits};
use crate::kinds::files::{Collection, CorpusOptions, TableFormat, is_table};
use crate::kinds::read::Readable;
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
    /// With a wildcard for each label.
    path: PathBuf,
    labelled: Option<LabelledPath>,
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
        check_labels(text, &parts)?;
        let mut table = Table::default();
        let mut kept = Vec::new();
        for mut part in parts {
            let limit = shaping::take_count(&mut part.settings, "limit")?;
            let name = part.path.display().to_string();
            let first = table.len();
            part.read_tables(&self.base, &mut table)?;
            let count = table.len() - first;
            match shaping::limited(limit, count, "row", &name, options.seed, &mut table.remarks) {
                Some(chosen) => kept.extend(chosen.into_iter().map(|row| first + row)),
                None => kept.extend(first..first + count),
            }
        }
        let mut table = MetricTable::from_files(text, table, &self.metrics())?;
        table.definitions = self.metrics.definitions.clone();
        if kept.len() < table.status.len() {
            table = table.keeping_rows(&kept);
        }
        Ok(Source::Table(table))
    }

    fn open_corpus(&self, text: &str, mut parts: Vec<Part>, shared: &SourceOptions) -> Result<Corpus> {
        check_labels(text, &parts)?;
        let mut game = take_game(text, &mut parts)?.or(shared.game_choice()?);
        let mut collection = Collection::default();
        let mut first_kind: Option<&'static dyn Kind> = None;
        let mut gathered = Vec::new();
        for mut part in parts {
            let shaping = Shaping::take(&mut part.settings)?;
            let kind = part.settings.extract_if(.., |(name, _)| name == "kind").last();
            let kind = kind
                .map(|(_, word)| Readable::named(&word))
                .transpose()
                .map_err(|error| super::about_parameter(error, "kind"))?;
            let first_item = collection.items.len();
            let options = CorpusOptions {
                base: self.base.clone(),
                folder: shared.named.folder.clone(),
                settings: part.settings.clone(),
                legend: shared.legend_choice()?,
                game: game.as_ref().map(|choice| choice.game),
                is_declared: part.declared.is_some() || kind.is_some(),
                kind,
                is_lone_file: false,
                progress: self.progress.clone(),
            };
            let kind = gather(&part.path, &options, &mut collection)?;
            let first = *first_kind.get_or_insert(kind);
            if !kinds::are_same(first, kind) {
                bail!("`{text}` pools {} with {}; a corpus holds one kind of content", first.name(), kind.name());
            }
            let files = Vec::from_iter(collection.items[first_item..].iter().map(|item| &*item.file));
            let labels = match self.base.lent(&part.path) {
                Some(lent) => lent_labels(lent, files.len()).map_err(|error| in_file(error, &part.path))?,
                None => part.labels_of(&files, paths::folder_of, &mut collection.remarks)?,
            };
            gathered.push((part.path, shaping, labels));
        }
        // Ids are given before any level is left out, so that `limit=` does not change them.
        let mut items = collection.take_items();
        let mut rows = Vec::new();
        for (path, shaping, labels) in gathered {
            // The id of a level in memory is its index there.
            let is_lent = self.base.lent(&path).is_some();
            let own = labels.into_iter().zip(&mut items).enumerate().map(|(index, (labels, (id, content)))| Row {
                id: if is_lent { index.to_string() } else { id },
                content,
                labels,
                whole: None,
            });
            rows.extend(shaping.apply(own.collect(), &path.to_string_lossy(), shared.seed, &mut collection.remarks)?);
        }
        if let (None, Some((name, legend))) = (&game, collection.games.first()) {
            if let Some((other, other_legend)) = collection.games.iter().find(|(other, _)| other != name) {
                bail!("{legend} names the game `{name}`, and {other_legend} names `{other}`; choose one with --game");
            }
            game = Some(GameChoice::new(name, format!("the legend {legend}"))?);
        }
        let mut corpus = Corpus::from_files(text, first_kind.unwrap_or(kinds::ASSUMED), rows, collection, self);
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
        let mut path = folder.join(head);
        let labelled = if exists(head) { None } else { LabelledPath::of(&path) };
        if labelled.is_some() {
            path = LabelledPath::pattern(&path);
        }
        if head.is_empty() {
            bail!("a source cannot be empty; name a generator, a folder of levels or a table");
        }
        if !exists(head) && !paths::is_pattern(head) && labelled.is_none() {
            if let Some(name) = lent::bare_name(head) {
                bail!("`{name}` was an object in Python, so only Python can open it again");
            }
            if head.contains('{') && head.contains('}') {
                bail!("there is no file or folder `{head}`; the labels that a path can have are {{run}} and {{step}}");
            }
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
            if head.split_whitespace().skip(1).any(exists) {
                bail!("there is no file or folder `{head}`; to run it as a generator, write 'exec:{head}'");
            }
            if declared.is_none() && !head.contains(['.', '/', '\\']) {
                let mut hint = paths::similar_path(&path, &self.base);
                if hint.is_empty() {
                    hint = suggest::hint(head, self.source_names());
                }
                let no_config =
                    if self.config.path.as_os_str().is_empty() { ", and no pcgkit.toml was read" } else { "" };
                bail!(
                    "unknown source `{head}`{hint} (`pcgkit list` shows the generators; no file has that name{no_config})"
                );
            }
        }
        Ok(Part { path, labelled, declared, settings, first_table: None })
    }
}

fn check_labels(text: &str, parts: &[Part]) -> Result<()> {
    let labels = |part: &Part| part.labelled.as_ref().map(LabelledPath::names).unwrap_or_default();
    if parts.iter().any(|part| labels(part) != labels(&parts[0])) {
        bail!("the paths of `{text}` have different labels; write {{run}} and {{step}} in all of them or in none");
    }
    Ok(())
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
        let may_be_table = |file: &PathBuf| {
            TableFormat::of(file).is_some() || ["txt", "dat", "out"].contains(&paths::extension(file).as_str())
        };
        if settings::has(&self.settings, "kind") || !files.iter().all(may_be_table) {
            return Ok(Holding::Levels);
        }
        let first = &files[0];
        if base.is_dir(first) {
            return Ok(Holding::Levels);
        }
        if long_file(first, base).is_some_and(|file| is_table(first, &file.start)) {
            return Ok(Holding::Table);
        }
        let read = match TableText::read(first, base) {
            Err(_) if TableFormat::of(first).is_none() => return Ok(Holding::Levels),
            read => read?,
        };
        if !is_table(first, &read.text) {
            return Ok(Holding::Levels);
        }
        self.first_table = Some(read);
        Ok(Holding::Table)
    }

    /// Those of each file. `place_of` gives what might be named after a run: a level's folder, or a table's own name.
    fn labels_of<'a, Place: AsRef<Path>>(
        &self,
        files: &[&'a Path],
        place_of: impl Fn(&'a Path) -> Place,
        remarks: &mut Remarks,
    ) -> Result<Vec<FileLabels>> {
        let mut labels = Vec::with_capacity(files.len());
        let mut places: Vec<Place> = Vec::new();
        for same in files.chunk_by(|a, b| a.as_os_str() == b.as_os_str()) {
            let own = self.labelled.as_ref().map(|labelled| labelled.labels(same[0])).transpose()?.unwrap_or_default();
            labels.extend(std::iter::repeat_n(own, same.len()));
            places.push(place_of(same[0]));
        }
        places.dedup_by(|a, b| a.as_ref().as_os_str() == b.as_ref().as_os_str());
        let places: BTreeSet<PathBuf> = places.iter().map(|place| place.as_ref().into()).collect();
        remarks.warnings.extend(labels.first().and_then(|first| warning_on_pooling(&self.path, &places, first)));
        Ok(labels)
    }

    fn read_tables(mut self, base: &BaseFolder, table: &mut Table) -> Result<()> {
        let mut options = TableOptions::new(self.declared.is_some());
        for (name, value) in &self.settings {
            options.set(name, value)?;
        }
        let mut seen = HashSet::new();
        let mut read_files = Vec::new();
        for path in paths::expand(&self.path, base)? {
            let files = if base.is_dir(&path) { tables_in(&path, base)? } else { vec![path] };
            for file in files {
                if !seen.insert(real_path(&base.resolve(&file))) {
                    table.remarks.note(format!("skipped {} (another name of a file that was read)", file.display()));
                    continue;
                }
                base.add_input(&file, Role::Table);
                read_files.push(file.clone());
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
        let mut remarks = Remarks::default();
        let files = Vec::from_iter(read_files.iter().map(PathBuf::as_path));
        table.file_labels.extend(self.labels_of(&files, |file| file.with_extension(""), &mut remarks)?);
        if table.columns.iter().all(|column| column.name != super::labels::RUN) {
            table.remarks.append(remarks);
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
