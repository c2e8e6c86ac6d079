//! Which files of a path are levels. Every file that is left out is named, but for pcgkit's own report on them.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use pcgkit_core::{Result, bail};
use rayon::prelude::*;

use super::LevelOptions;
use super::formats::{self, Content, Format, Request};
use super::raw::RawLevel;
use crate::io::paths::{self, Listing};
use crate::io::{Remarks, limits, some_of};
use crate::source::legend::Census;

/// How far below a folder without levels to look for some.
const SEARCH_DEPTH: usize = 3;
/// Among levels of another format, an image with more colours than this is a picture of something.
const MOST_LEVEL_COLOURS: usize = 16;
/// Names of text files that are for people.
const DOCUMENTS: [&str; 9] =
    ["readme", "read me", "license", "licence", "copying", "changelog", "credits", "notes", "legend"];

/// The levels of one folder, which share a legend.
#[derive(Debug, Default)]
pub struct Batch {
    pub folder: PathBuf,
    pub files: Vec<(PathBuf, Vec<RawLevel>)>,
    /// The files that were read and hold neither levels nor a legend.
    pub others: Vec<PathBuf>,
    pub has_layers: bool,
}

/// The levels of a file, a folder or a pattern, for a corpus that has `tiles` already.
pub fn gather(path: &Path, options: &LevelOptions, tiles: usize, remarks: &mut Remarks) -> Result<Vec<Batch>> {
    let mut gatherer = Gatherer {
        options,
        tiles: tiles.into(),
        batches: Vec::new(),
        skipped: BTreeMap::new(),
        seen: HashSet::new(),
        remarks,
    };
    let base = &options.base;
    if base.exists(path) && !base.is_dir(path) {
        gatherer.named_file(path)?;
    } else {
        let (folders, files): (Vec<_>, Vec<_>) =
            paths::expand(path, base)?.into_iter().partition(|path| base.is_dir(path));
        // A pattern such as `*.dat` says that an unknown extension is wanted.
        let takes_any = files.iter().all(|file| Format::of(file).is_none());
        let mut by_folder: Vec<(&Path, Vec<PathBuf>)> = Vec::new();
        for file in &files {
            match by_folder.iter_mut().rfind(|(folder, _)| *folder == paths::folder_of(file)) {
                Some((_, files)) => files.push(file.clone()),
                None => by_folder.push((paths::folder_of(file), vec![file.clone()])),
            }
        }
        for (folder, files) in by_folder {
            gatherer.files(folder, files, takes_any)?;
        }
        for folder in &folders {
            match folder != path && paths::is_hidden(folder) {
                true => gatherer.skip(folder, "hidden"),
                false => gatherer.folder(folder, 0)?,
            }
        }
    }
    gatherer.finish(path)
}

struct Gatherer<'a> {
    options: &'a LevelOptions,
    tiles: AtomicUsize,
    batches: Vec<Batch>,
    /// The paths that were left out, by reason.
    skipped: BTreeMap<&'static str, Vec<PathBuf>>,
    /// Links can lead to a folder twice.
    seen: HashSet<PathBuf>,
    remarks: &'a mut Remarks,
}

impl Gatherer<'_> {
    fn skip(&mut self, path: &Path, reason: &'static str) {
        if !paths::is_report_of_generate(path) {
            self.skipped.entry(reason).or_default().push(path.to_owned());
        }
    }

    fn read(&self, path: &Path) -> Result<(Content, Remarks)> {
        limits::check_corpus(self.tiles.load(Ordering::Relaxed))?;
        let request = Request {
            path,
            base: &self.options.base,
            layer: self.options.layer.as_deref(),
            is_levels: self.options.is_levels,
        };
        let mut remarks = Remarks::default();
        let content = formats::read(&request, &mut remarks).map_err(|error| error.context(path.display()))?;
        if let Content::Levels(levels) | Content::Layers(levels) = &content {
            self.tiles.fetch_add(levels.iter().map(|level| level.tiles.len()).sum(), Ordering::Relaxed);
        }
        Ok((content, remarks))
    }

    /// A file that the user named must hold levels.
    fn named_file(&mut self, path: &Path) -> Result<()> {
        let (content, remarks) = self.read(path)?;
        self.remarks.append_at(path.display(), remarks);
        let has_layers = matches!(content, Content::Layers(_));
        let levels = match content {
            Content::Levels(levels) | Content::Layers(levels) => levels,
            Content::Legend => bail!("{} is a legend, not a level; name it with --legend", path.display()),
            Content::Other(what) => bail!("{} holds no level: it is {what}", path.display()),
            Content::Broken(error) => return Err(error.context(path.display())),
        };
        let folder = paths::folder_of(path).to_owned();
        self.batches.push(Batch { folder, files: vec![(path.to_owned(), levels)], has_layers, others: Vec::new() });
        Ok(())
    }

    /// Reads a folder's own levels, or if it has none, those of the folders in it.
    fn folder(&mut self, folder: &Path, depth: usize) -> Result<()> {
        if !self.seen.insert(self.options.base.resolve(folder).canonicalize().unwrap_or_else(|_| folder.to_owned())) {
            self.skip(folder, "a link to a folder that was read");
            return Ok(());
        }
        let Listing { files, folders } = Listing::of(folder, &self.options.base)?;
        let has_levels = self.files(folder, files, false)?;
        // A game of the Video Game Level Corpus keeps screenshots and annotated copies beside `Processed`.
        let has_processed = folders.iter().any(|inner| paths::name(inner) == "Processed");
        for inner in &folders {
            if paths::is_hidden(inner) {
                self.skip(inner, "hidden");
            } else if has_levels || depth == SEARCH_DEPTH || (has_processed && paths::name(inner) != "Processed") {
                self.skip(inner, "a folder");
            } else {
                self.folder(inner, depth + 1)?;
            }
        }
        Ok(())
    }

    /// Reads those of a folder's files that are levels, and says whether there were any.
    fn files(&mut self, folder: &Path, files: Vec<PathBuf>, takes_any: bool) -> Result<bool> {
        let not_images = files.iter().filter(|file| Format::of(file) != Some(Format::Png));
        let stems: HashSet<String> = not_images.map(|file| paths::stem(file).to_lowercase()).collect();
        let mut wanted = Vec::new();
        for file in files {
            match reason_in_name(&file, &stems, takes_any) {
                Some(reason) => self.skip(&file, reason),
                None => wanted.push(file),
            }
        }
        // All are read before an error is chosen, so that it is the first in order whatever the threads.
        let contents: Vec<_> = wanted.par_iter().map(|file| self.read(file)).collect();
        let mut batch = Batch { folder: folder.to_owned(), ..Batch::default() };
        let mut broken = Vec::new();
        for (file, content) in wanted.into_iter().zip(contents) {
            let (content, remarks) = content?;
            self.remarks.append_at(file.display(), remarks);
            batch.has_layers |= matches!(content, Content::Layers(_));
            match content {
                Content::Levels(levels) | Content::Layers(levels) => batch.files.push((file, levels)),
                Content::Legend => self.skip(&file, "a legend"),
                Content::Broken(error) => broken.push((file, error)),
                Content::Other(formats::EMPTY) => {
                    self.remarks.warn(format!("skipped {}, which is empty", file.display()))
                }
                Content::Other(what) => {
                    self.skip(&file, what);
                    batch.others.push(file);
                }
            }
        }
        self.drop_pictures(&mut batch, &stems);
        for (file, error) in broken {
            // Among levels in JSON it is a damaged level, and elsewhere most likely a damaged legend.
            if batch.files.iter().any(|(level, _)| paths::extension(level) == paths::extension(&file)) {
                return Err(error.context(file.display()));
            }
            self.remarks.warn(format!("skipped {}: {error}", file.display()));
            batch.others.push(file);
        }
        let has_levels = !batch.files.is_empty();
        self.batches.extend(has_levels.then_some(batch));
        Ok(has_levels)
    }

    /// Leaves out previews, tilesets and the figures of reports.
    fn drop_pictures(&mut self, batch: &mut Batch, other_stems: &HashSet<String>) {
        let is_image = |file: &Path| Format::of(file) == Some(Format::Png);
        let has_other_levels = !batch.files.iter().all(|(file, _)| is_image(file));
        let is_picture = |(file, levels): &mut (PathBuf, Vec<RawLevel>)| {
            let is_colourful = || Census::of(&levels[0].tiles).kinds().count() > MOST_LEVEL_COLOURS;
            let has_twin = || other_stems.contains(&paths::stem(file).to_lowercase());
            match has_other_levels {
                _ if !is_image(file) => false,
                true => batch.has_layers || has_twin() || is_colourful(),
                false => has_twin() && is_colourful(),
            }
        };
        batch.files.extract_if(.., is_picture).for_each(|(file, _)| self.skip(&file, "a picture"));
    }

    fn finish(self, path: &Path) -> Result<Vec<Batch>> {
        limits::check_corpus(self.tiles.into_inner())?;
        let skipped = self.skipped.iter().map(|(reason, paths)| {
            format!("skipped {} ({reason})", some_of(paths.iter().map(|path| path.display()), 5))
        });
        if self.batches.is_empty() {
            let causes: String =
                skipped.chain(self.remarks.warnings.drain(..)).map(|cause| format!("; {cause}")).collect();
            bail!("there are no levels in {}{causes}", path.display());
        }
        skipped.for_each(|notice| self.remarks.note(notice));
        if self.options.base.is_dir(path) && self.batches[0].folder != path {
            let folders = some_of(self.batches.iter().map(|batch| batch.folder.display()), 8);
            self.remarks.note(format!("reading the levels in {folders}"));
        }
        Ok(self.batches)
    }
}

/// Why a file is no level, if its name says so. `stems` are those of its neighbours, in lower case.
fn reason_in_name(file: &Path, stems: &HashSet<String>, takes_any: bool) -> Option<&'static str> {
    let (stem, format) = (paths::stem(file).to_lowercase(), Format::of(file));
    let is_document =
        DOCUMENTS.contains(&stem.as_str()) || stem.starts_with("readme") || paths::extension(file) == "md";
    match format {
        _ if paths::is_hidden(file) => Some("hidden"),
        None | Some(Format::Text) if is_document => Some("documentation"),
        None if !takes_any => Some("not a level format; a pattern such as '*.dat' reads any file as text"),
        _ if stem.strip_suffix("_annotated_path").is_some_and(|original| stems.contains(original)) => {
            Some("an annotated copy")
        }
        _ => None,
    }
}
