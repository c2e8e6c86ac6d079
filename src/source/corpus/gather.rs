//! Which files of a path are levels. Every file that is left out is named, but for pcgkit's own report on them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use pcgkit_core::{Result, bail_about, words};
use rayon::prelude::*;

use super::room::Room;
use crate::io::inputs::Role;
use crate::io::links::real_path;
use crate::io::paths::{self, Listing};
use crate::io::{Remarks, file_subject, in_file, limits, some_of, write};
use crate::kinds::files::{self, Batch, Collection, CorpusOptions, FileContent, FileReader, ReadFile};
use crate::kinds::read::Readable;
use crate::kinds::{self, Kind, foreign};
use crate::progress::{Stage, Unit};

/// How far below a folder without levels to look for some.
const SEARCH_DEPTH: usize = 3;
const KEPT: &str = "kept aside by an earlier run";

/// Adds the levels of a file, a folder or a pattern to `collection`, and returns their kind.
pub fn gather(path: &Path, options: &CorpusOptions, collection: &mut Collection) -> Result<&'static dyn Kind> {
    let is_lone_file = options.base.exists(path) && !options.base.is_dir(path);
    let options = &CorpusOptions { is_lone_file, ..options.clone() };
    let sizes = collection.items.iter().filter_map(|item| kinds::of(&*item.content).size(&*item.content));
    let mut gatherer = Gatherer {
        options,
        reading: None,
        cells: AtomicUsize::new(sizes.map(|size| size.iter().product::<usize>()).sum()),
        room: Room::default(),
        stage: options.progress.later_stage(&format!("reading {}", path.display()), Unit::Things("files")),
        batches: Vec::new(),
        skipped: BTreeMap::new(),
        notices: BTreeMap::new(),
        seen_folders: HashSet::new(),
        may_repeat_files: false,
        remarks: &mut collection.remarks,
    };
    if options.is_lone_file {
        gatherer.named_file(path)?;
    } else {
        gatherer.folder_or_pattern(path)?;
    }
    if gatherer.may_repeat_files {
        gatherer.remove_repeated_files();
    }
    let reading = gatherer.reading_as(options.kind.unwrap_or_else(Readable::assumed))?;
    if !gatherer.batches.is_empty() {
        for (file, reason) in reading.files.sift(path, &mut gatherer.batches)? {
            gatherer.skip(&file, reason);
        }
        gatherer.batches.retain(|batch| !batch.files.is_empty());
    }
    let batches = gatherer.into_batches(path)?;
    for file in batches.iter().flat_map(|batch| &batch.files) {
        options.base.add_input(&file.path, Role::Level);
    }
    reading.files.finish(path, batches, collection)?;
    Ok(reading.readable.kind)
}

/// The kind that a path is read as, with the reader of its files.
#[derive(Clone)]
struct Reading {
    readable: Readable,
    files: Arc<dyn FileReader>,
}

struct Gatherer<'a> {
    options: &'a CorpusOptions,
    /// The first files in a known format decide it.
    reading: Option<Reading>,
    /// Of the whole corpus so far.
    cells: AtomicUsize,
    room: Room,
    /// Counts the files of the folders that have been listed.
    stage: Stage,
    batches: Vec<Batch>,
    /// The paths that were left out, by reason.
    skipped: BTreeMap<&'static str, Vec<PathBuf>>,
    /// What the readers of files have noted, each with the first file and the number of files that it holds for.
    notices: BTreeMap<String, (PathBuf, usize)>,
    /// Links can lead to a folder twice.
    seen_folders: HashSet<PathBuf>,
    /// Whether a file can have been read twice. Finding that out is slow, and seldom needed.
    may_repeat_files: bool,
    remarks: &'a mut Remarks,
}

impl Gatherer<'_> {
    /// How the path is read, which is as `readable` unless that has been decided already.
    fn reading_as(&mut self, readable: Readable) -> Result<Reading> {
        if let Some(reading) = &self.reading {
            return Ok(reading.clone());
        }
        // Not all that is read is a level: a folder may hold the report that this run is about to replace.
        let options = CorpusOptions { base: self.options.base.probing(), kind: Some(readable), ..self.options.clone() };
        let files = readable.reader.files(&options)?.into();
        Ok(self.reading.insert(Reading { readable, files }).clone())
    }

    fn skip(&mut self, path: &Path, reason: &'static str) {
        if !paths::is_report_of_generate(path) {
            self.skipped.entry(reason).or_default().push(path.to_owned());
        }
    }

    fn read(&self, reader: &dyn FileReader, path: &Path) -> Result<(FileContent, Remarks)> {
        limits::check_corpus(self.cells.load(Ordering::Relaxed))?;
        self.room.check().map_err(|error| in_file(error, paths::folder_of(path)))?;
        let mut remarks = Remarks::default();
        let content = match foreign::by_name(path) {
            Some(what) if !self.options.is_declared => FileContent::Other(what),
            _ => reader.read(path, &mut remarks).map_err(|error| in_file(error, path))?,
        };
        if let FileContent::Pieces { cells, pieces } = &content {
            self.cells.fetch_add(*cells, Ordering::Relaxed);
            self.room.add(pieces.len(), *cells);
        }
        self.stage.advance(1)?;
        Ok((content, remarks))
    }

    /// A file that the user named must hold levels.
    fn named_file(&mut self, path: &Path) -> Result<()> {
        let reading =
            self.reading_as(self.options.kind.unwrap_or_else(|| Readable::for_content(path, self.options)))?;
        self.stage.expect(1);
        let (content, remarks) = self.read(&*reading.files, path)?;
        let name = path.display();
        self.remarks.append_at(&name, remarks);
        let pieces = match content {
            FileContent::Pieces { pieces, .. } => pieces,
            FileContent::Legend => {
                bail_about!(file_subject(path), "{name} is a legend, not a level; name it with --legend")
            }
            FileContent::Empty => bail_about!(file_subject(path), "{name} holds no level: it is empty"),
            FileContent::Other(what) => bail_about!(file_subject(path), "{name} holds no level: it is {what}"),
            FileContent::Broken(error) => return Err(in_file(error, path)),
        };
        self.batches.push(Batch {
            folder: paths::folder_of(path).to_owned(),
            files: vec![ReadFile { path: path.to_owned(), pieces }],
            others: Vec::new(),
        });
        Ok(())
    }

    fn folder_or_pattern(&mut self, path: &Path) -> Result<()> {
        let base = &self.options.base;
        let (folders, files): (Vec<_>, Vec<_>) =
            paths::expand(path, base)?.into_iter().partition(|path| base.is_dir(path));
        // A pattern such as `**/*` matches a folder and also the files in it.
        self.may_repeat_files = !folders.is_empty() && !files.is_empty();
        // A pattern such as `*.dat` says that an unknown extension is wanted.
        let takes_any = files.iter().all(|file| Readable::for_file(file).is_none());
        let mut by_folder: Vec<(&Path, Vec<PathBuf>)> = Vec::new();
        for file in &files {
            match by_folder.iter_mut().rfind(|(folder, _)| *folder == paths::folder_of(file)) {
                Some((_, files)) => files.push(file.clone()),
                None => by_folder.push((paths::folder_of(file), vec![file.clone()])),
            }
        }
        for (folder, files) in by_folder {
            self.files(folder, files, takes_any)?;
        }
        for folder in &folders {
            if folder != path && paths::is_hidden(folder) {
                self.skip(folder, "hidden");
            } else {
                self.folder(folder, 0)?;
            }
        }
        Ok(())
    }

    /// Reads a folder's own levels, or if it has none, those of the folders in it.
    fn folder(&mut self, folder: &Path, depth: usize) -> Result<()> {
        let base = &self.options.base;
        let real_folder = real_path(&base.resolve(folder));
        if !self.seen_folders.insert(real_folder.clone()) {
            self.skip(folder, "a link to a folder that was read");
            return Ok(());
        }
        let Listing { files, mut folders, links } = Listing::of(folder, base)?;
        self.may_repeat_files |= !links.is_empty();
        let has_levels = self.files(folder, files, false)?;
        if has_levels {
            base.add_input(folder, Role::LevelFolder);
        }
        // Beside a link such as `latest`, a folder is read under its own name.
        let is_alias = |inner: &mut PathBuf| {
            let target = if links.contains(inner) { real_path(&base.resolve(&*inner)) } else { return false };
            target.parent() == Some(&real_folder) && !paths::is_hidden(&target)
        };
        for alias in Vec::from_iter(folders.extract_if(.., is_alias)) {
            self.skip(&alias, "a link to a folder beside it");
        }
        // A game of the Video Game Level Corpus keeps screenshots and annotated copies beside `Processed`.
        let has_processed = folders.iter().any(|inner| paths::name(inner) == "Processed");
        for inner in &folders {
            if paths::is_hidden(inner) {
                self.skip(inner, "hidden");
            } else if write::is_kept(inner) {
                self.skip(inner, KEPT);
            } else if links.contains(inner) && real_folder.starts_with(real_path(&base.resolve(inner))) {
                self.skip(inner, "a link to a folder above");
            } else if has_levels || depth == SEARCH_DEPTH || (has_processed && paths::name(inner) != "Processed") {
                self.skip(inner, "a folder");
            } else {
                self.folder(inner, depth + 1)?;
            }
        }
        Ok(())
    }

    /// The kind that the path is read as, or else the one that these files suggest.
    fn kind_for(&self, files: &[PathBuf]) -> Readable {
        if let Some(reading) = &self.reading {
            return reading.readable;
        }
        let is_telling = |file: &&Path| {
            !paths::is_hidden(file) && !paths::is_documentation(file) && !paths::is_report_of_generate(file)
        };
        let telling = || Vec::from_iter(files.iter().map(PathBuf::as_path).filter(is_telling));
        self.options.kind.unwrap_or_else(|| Readable::for_files(&telling(), self.options))
    }

    /// Reads those of a folder's files that are levels, and says whether there were any.
    fn files(&mut self, folder: &Path, files: Vec<PathBuf>, takes_any: bool) -> Result<bool> {
        let readable = self.kind_for(&files);
        let stems = files::stems(&files);
        let mut wanted = Vec::new();
        for file in files {
            match reason_in_name(&file, readable, &stems, takes_any) {
                Some(reason) => self.skip(&file, reason),
                None => wanted.push(file),
            }
        }
        // Beside a kind's own files, one of a shared format is most likely a note or a picture.
        if wanted.iter().any(|file| readable.reader.own_extensions().contains(&paths::extension(file).as_str())) {
            let is_shared =
                |file: &mut PathBuf| readable.reader.shared_extensions().contains(&paths::extension(file).as_str());
            for file in Vec::from_iter(wanted.extract_if(.., is_shared)) {
                self.skip(&file, "another format than the files beside it");
            }
        }
        if wanted.is_empty() {
            return Ok(false);
        }
        let reader = self.reading_as(readable)?.files;
        // All are read before an error is chosen, so that it is the first in order whatever the threads.
        self.stage.expect(wanted.len());
        limits::check_room_to_read(wanted.len(), 0).map_err(|error| in_file(error, folder))?;
        let contents: Vec<_> = wanted.par_iter().map(|file| self.read(&*reader, file)).collect();
        let mut batch = Batch { folder: folder.to_owned(), ..Batch::default() };
        let mut broken = Vec::new();
        for (path, content) in wanted.into_iter().zip(contents) {
            let (content, mut remarks) = content?;
            for notice in std::mem::take(&mut remarks.notices) {
                self.notices.entry(notice).or_insert_with(|| (path.clone(), 0)).1 += 1;
            }
            self.remarks.append_at(path.display(), remarks);
            match content {
                FileContent::Pieces { pieces, .. } => batch.files.push(ReadFile { path, pieces }),
                FileContent::Legend => self.skip(&path, "a legend"),
                FileContent::Broken(error) => broken.push((path, error)),
                FileContent::Empty => self.remarks.warn(format!("skipped {}, which is empty", path.display())),
                FileContent::Other(what) => {
                    self.skip(&path, what);
                    batch.others.push(path);
                }
            }
        }
        for picture in reader.remove_pictures(&mut batch, &stems) {
            self.skip(&picture, "a picture");
        }
        for (path, error) in broken {
            // Among levels in JSON it is a damaged level, and elsewhere most likely a damaged legend.
            if batch.files.iter().any(|level| paths::extension(&level.path) == paths::extension(&path)) {
                return Err(in_file(error, &path));
            }
            self.remarks.warn(format!("skipped {}: {error}", path.display()));
            batch.others.push(path);
        }
        if batch.files.is_empty() {
            return Ok(false);
        }
        self.batches.push(batch);
        Ok(true)
    }

    /// Leaves one path to each file, which is no link if it need not be.
    fn remove_repeated_files(&mut self) {
        let base = &self.options.base;
        let is_link = |file: &ReadFile| base.resolve(&file.path).is_symlink();
        let mut seen = HashSet::new();
        let mut is_repeat = |file: &ReadFile| !seen.insert(real_path(&base.resolve(&file.path)));
        for batch in &mut self.batches {
            batch.files.retain(|file| is_link(file) || !is_repeat(file));
        }
        let mut repeated_links = Vec::new();
        for batch in &mut self.batches {
            repeated_links.extend(batch.files.extract_if(.., |file| is_link(file) && is_repeat(file)));
        }
        self.batches.retain(|batch| !batch.files.is_empty());
        for link in repeated_links {
            self.skip(&link.path, "a link to a file that was read");
        }
    }

    /// What was read, once all that was left out has been noted.
    fn into_batches(self, path: &Path) -> Result<Vec<Batch>> {
        limits::check_corpus(self.cells.into_inner())?;
        let skipped = self.skipped.iter().map(|(reason, paths)| {
            format!("skipped {} ({reason})", some_of(paths.iter().map(|path| path.display()), 5))
        });
        if self.batches.is_empty() {
            let causes: String =
                skipped.chain(self.remarks.warnings.drain(..)).map(|cause| format!("; {cause}")).collect();
            bail_about!(file_subject(path), "there are no levels in {}{causes}", path.display());
        }
        for (notice, (first, count)) in &self.notices {
            let others =
                if *count > 1 { format!(" and {}", words::count(count - 1, "more file")) } else { String::new() };
            self.remarks.notices.push(format!("{}{others}: {notice}", first.display()));
        }
        for notice in skipped {
            self.remarks.note(notice);
        }
        if self.options.base.is_dir(path) && self.batches[0].folder != path {
            let folders = some_of(self.batches.iter().map(|batch| batch.folder.display()), 8);
            self.remarks.note(format!("reading the levels in {folders}"));
        }
        Ok(self.batches)
    }
}

/// Why a file is no level, if its name says so. `stems` are those of its folder.
fn reason_in_name(file: &Path, readable: Readable, stems: &HashSet<String>, takes_any: bool) -> Option<&'static str> {
    let has_format = readable.can_read(file);
    // A pattern such as `*.md` asks for the answers of a language model.
    let is_documentation = paths::is_documentation(&if takes_any { file.with_extension("") } else { file.into() });
    if paths::is_hidden(file) {
        Some("hidden")
    } else if write::is_kept(file) && !takes_any {
        Some(KEPT)
    } else if (!has_format || !readable.is_assumed()) && is_documentation {
        Some("documentation")
    } else if !readable.is_assumed() && paths::is_report_of_generate(file) {
        Some("a report")
    } else if !has_format && Readable::for_file(file).is_some() {
        Some("another kind of content")
    } else if !has_format && !takes_any {
        foreign::by_name(file).or(Some("not a level format; a pattern such as '*.dat' reads any file as text"))
    } else {
        readable.reader.reason_to_skip(file, stems)
    }
}
