//! Putting drafts in their places: what is replaced, what is kept, and what an earlier run left that must go.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use pcgkit_core::words;

use super::keep::{Kept, Reason};
use super::record::{self, Record, RecordFile, Written};
use super::{Draft, Drafts, cannot_write};
use crate::io::digest::Digest;
use crate::io::inputs::{InputIndex, Inputs};
use crate::io::paths::folder_of;
use crate::io::{some_of, temporary};
use crate::{Error, Result};

const MOST_NAMED: usize = 3;
/// Renaming over a file makes ext4 write the new one out at once, which for many files takes minutes. So beyond this
/// many, each old one is removed just before.
const MOST_RENAMED_OVER: usize = 500;

/// What saving did.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Saved {
    /// The files that were written.
    pub written: Vec<PathBuf>,
    /// What was kept under another name, or removed, in words for the user.
    pub notes: Vec<String>,
}

/// The run whose files are being placed.
pub(crate) struct Author<'a> {
    pub command: &'a str,
    /// The same for two runs that differ in no more than their formats, whose files may stand side by side.
    pub run: Digest,
    pub inputs: &'a Inputs,
    /// Whether a file of the command's earlier run is still of use beside the new ones.
    pub adds_to: &'a dyn Fn(&str) -> bool,
    /// Asked only if the folder has no record of the command.
    pub unrecorded: &'a dyn Fn() -> Unrecorded,
}

/// What can be told of a run that left no record.
#[derive(Default)]
pub(crate) struct Unrecorded {
    /// Its files, each with its digest if it is known not to have been edited.
    pub files: BTreeMap<String, Option<Digest>>,
    /// Whether it had the same options and results as this run.
    pub is_same_run: bool,
}

/// What [`withdraw`] did, in words for the user.
#[derive(Default)]
pub(crate) struct Withdrawn {
    pub kept: Vec<String>,
    pub removed: Option<String>,
}

/// What becomes of a file that is in the folder already.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    /// There is none, or it is not pcgkit's to deal with.
    Ignore,
    /// It stays, and stays in the record.
    Stay,
    /// It is replaced or removed.
    Discard,
    Keep(Reason),
}

/// All changes to a folder, decided before the first is made.
struct Changes<'a> {
    folder: &'a Path,
    /// The files of the earlier run that this one does not write.
    leftovers: Vec<(String, Fate)>,
    /// Each with the fate of the file in its way.
    drafts: Vec<(&'a Draft, Fate)>,
}

impl Drafts {
    /// As [`Self::place`], for a run that has read nothing and has no report.
    pub fn place_alone(self, drafts: &[Draft], command: &str) -> Result<Saved> {
        let author = Author {
            command,
            run: Digest::of_digests(drafts.iter().map(|draft| draft.digest)),
            inputs: &Inputs::default(),
            adds_to: &|_| false,
            unrecorded: &Unrecorded::default,
        };
        self.place(drafts, &author)
    }

    /// Puts the drafts in their places, and removes what is stale. Nothing changes if one would replace an input.
    pub fn place(self, drafts: &[Draft], author: &Author) -> Result<Saved> {
        let folder = self.folder.as_path();
        let inputs = author.inputs.index_for(folder);
        let mut kept = Kept::default();
        // Nothing below may use rayon, which could start another run's saving on the thread that holds the lock.
        let (mut record_file, mut record) = RecordFile::lock(folder, &mut kept)?;
        let earlier = record.commands.entry(author.command.to_owned()).or_insert_with(|| {
            let Unrecorded { mut files, is_same_run } = (author.unrecorded)();
            files.retain(|name, _| record::is_inside(name));
            Written { run: if is_same_run { author.run } else { Digest::default() }, files }
        });
        let is_same_run = earlier.run == author.run;
        earlier.run = author.run;

        let changes = Changes::decide(folder, drafts, &record, author, is_same_run, &inputs)?;
        changes.enter_in(&mut record, author.command);
        let removed = temporary::uninterrupted(|| {
            // The record comes first, since it alone can still fail for want of space.
            record_file.save(&record)?;
            changes.make(author.command, &mut kept).map_err(|error| with_notes(error, &kept))
        })?;
        let notes = kept.notes().into_iter().chain(removed).collect();
        Ok(Saved { written: drafts.iter().map(|draft| folder.join(&draft.name)).collect(), notes })
    }
}

/// Takes away those of a command's earlier files that `is_stale` accepts, though there is nothing to put in their
/// place. The files in `in_any_case` go even if they are not in the record.
pub(crate) fn withdraw(
    folder: &Path,
    command: &str,
    is_stale: impl Fn(&str) -> bool,
    in_any_case: &[&str],
    inputs: &Inputs,
) -> Result<Withdrawn> {
    let in_any_case: Vec<&str> = in_any_case.iter().copied().filter(|name| folder.join(name).is_file()).collect();
    if in_any_case.is_empty() && !folder.join(record::FILE_NAME).is_file() {
        return Ok(Withdrawn::default());
    }
    let inputs = inputs.index_for(folder);
    let mut kept = Kept::default();
    let (mut record_file, mut record) = RecordFile::lock(folder, &mut kept)?;
    let recorded = record.commands.get(command).into_iter().flat_map(|written| written.files.keys());
    let names: BTreeSet<&str> = recorded.map(String::as_str).filter(|name| is_stale(name)).chain(in_any_case).collect();
    let with_fate = |name: &str| (name.to_owned(), fate_of_leftover(folder, name, record.digest_of(name), &inputs));
    let changes = Changes { folder, leftovers: names.into_iter().map(with_fate).collect(), drafts: Vec::new() };
    temporary::uninterrupted(|| {
        let removed = changes.make(command, &mut kept).map_err(|error| with_notes(error, &kept))?;
        if record.commands.contains_key(command) {
            changes.enter_in(&mut record, command);
            record_file.save(&record)?;
        }
        Ok(Withdrawn { kept: kept.notes(), removed })
    })
}

impl<'a> Changes<'a> {
    fn decide(
        folder: &'a Path,
        drafts: &'a [Draft],
        record: &Record,
        author: &Author,
        is_same_run: bool,
        inputs: &InputIndex,
    ) -> Result<Self> {
        let Author { command, adds_to, .. } = *author;
        let fates = drafts.iter().map(|draft| fate_of_file_in_the_way(folder, draft, record, command, inputs));
        let fates = fates.collect::<Result<Vec<Fate>>>()?;

        let new_names: BTreeSet<&str> = drafts.iter().map(|draft| draft.name.as_str()).collect();
        let earlier = &record.commands[command].files;
        let leftovers = earlier.iter().filter(|(name, _)| !new_names.contains(name.as_str())).map(|(name, digest)| {
            let stays = is_same_run || adds_to(name);
            (name.clone(), if stays { Fate::Stay } else { fate_of_leftover(folder, name, *digest, inputs) })
        });
        Ok(Self { folder, leftovers: leftovers.collect(), drafts: drafts.iter().zip(fates).collect() })
    }

    /// Makes the record say what the folder will hold.
    fn enter_in(&self, record: &mut Record, command: &str) {
        for written in record.commands.values_mut() {
            for (draft, _) in &self.drafts {
                written.files.remove(&draft.name);
            }
        }
        let files = &mut record.commands.entry(command.to_owned()).or_default().files;
        for (name, fate) in &self.leftovers {
            if *fate != Fate::Stay {
                files.remove(name);
            }
        }
        for (draft, _) in &self.drafts {
            if !draft.is_work {
                files.insert(draft.name.clone(), Some(draft.digest));
            }
        }
    }

    /// Returns a note on what was removed, if anything was.
    fn make(&self, command: &str, kept: &mut Kept) -> Result<Option<String>> {
        let mut removed = Vec::new();
        for (name, fate) in &self.leftovers {
            let path = self.folder.join(name);
            let failed = |error| Error::new(format_args!("cannot remove the stale `{}`: {error}", path.display()));
            match *fate {
                Fate::Discard => {
                    fs::remove_file(&path).map_err(failed)?;
                    removed.push(name.as_str());
                }
                Fate::Keep(reason) => kept.move_aside(&path, reason).map_err(failed)?,
                Fate::Ignore | Fate::Stay => {}
            }
        }
        for inner in inner_folders(removed.iter().copied()).iter().rev() {
            // It stays if there is anything left in it.
            _ = fs::remove_dir(self.folder.join(inner));
        }
        for inner in inner_folders(self.drafts.iter().map(|(draft, _)| draft.name.as_str())) {
            let path = self.folder.join(inner);
            make_folder(&path, kept).map_err(|error| cannot_write(&path, &error))?;
        }
        for (draft, fate) in &self.drafts {
            let path = self.folder.join(&draft.name);
            let cleared = match *fate {
                Fate::Keep(reason) => kept.move_aside(&path, reason),
                Fate::Discard if self.drafts.len() > MOST_RENAMED_OVER => fs::remove_file(&path),
                Fate::Discard | Fate::Ignore | Fate::Stay => Ok(()),
            };
            cleared.and_then(|()| move_file(&draft.path, &path)).map_err(|error| cannot_write(&path, &error))?;
        }
        if removed.is_empty() {
            return Ok(None);
        }
        Ok(Some(format!(
            "removed {} of an earlier `{command}` from `{}`: {}",
            words::count(removed.len(), "file"),
            self.folder.display(),
            some_of(&removed, MOST_NAMED)
        )))
    }
}

fn fate_of_file_in_the_way(
    folder: &Path,
    draft: &Draft,
    record: &Record,
    command: &str,
    inputs: &InputIndex,
) -> Result<Fate> {
    let path = folder.join(&draft.name);
    let Ok(found) = path.symlink_metadata() else { return Ok(Fate::Ignore) };
    let input = inputs.find(&path);
    if let Some(input) = input
        && !input.role.is_continued()
        && !draft.is_work
    {
        return Err(input.clash(&path, &format!("an output of `{command}`")).context("nothing was written"));
    }
    let digest = if found.is_file() { Digest::of_file(&path).ok() } else { None };
    Ok(if digest == Some(draft.digest) {
        Fate::Discard
    } else if draft.is_work {
        Fate::Keep(Reason::Work)
    } else if input.is_some() {
        Fate::Keep(Reason::Input)
    } else {
        discard_if_unedited(digest, record.digest_of(&draft.name))
    })
}

fn fate_of_leftover(folder: &Path, name: &str, recorded: Option<Digest>, inputs: &InputIndex) -> Fate {
    let path = folder.join(name);
    let is_beyond_a_link = inner_folders([name]).iter().any(|inner| folder.join(inner).is_symlink());
    if is_beyond_a_link || !path.symlink_metadata().is_ok_and(|found| found.is_file()) {
        Fate::Ignore
    } else if inputs.find(&path).is_some() {
        Fate::Stay
    } else {
        discard_if_unedited(Digest::of_file(&path).ok(), recorded)
    }
}

fn discard_if_unedited(found: Option<Digest>, recorded: Option<Digest>) -> Fate {
    match recorded {
        Some(_) if found == recorded => Fate::Discard,
        Some(_) => Fate::Keep(Reason::Edited),
        None => Fate::Keep(Reason::Unrecorded),
    }
}

/// The folders on the way to these files, each before those inside it.
fn inner_folders<'a>(names: impl IntoIterator<Item = &'a str>) -> BTreeSet<&'a str> {
    names.into_iter().flat_map(|name| name.match_indices('/').map(|(end, _)| &name[..end])).collect()
}

fn make_folder(path: &Path, kept: &mut Kept) -> io::Result<()> {
    if !path.is_dir() && path.symlink_metadata().is_ok() {
        kept.move_aside(path, Reason::Unrecorded)?;
    }
    fs::create_dir_all(path)
}

fn move_file(from: &Path, to: &Path) -> io::Result<()> {
    match fs::rename(from, to) {
        // A folder inside the output folder may be a link to another disk.
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            let (copy, _) = temporary::Temporary::file_in(folder_of(to))?;
            fs::copy(from, copy.path())?;
            fs::rename(copy.path(), to)
        }
        moved => moved,
    }
}

/// A failure half way must not hide where the user's files have gone.
fn with_notes(error: Error, kept: &Kept) -> Error {
    let notes = kept.notes();
    if notes.is_empty() { error } else { Error::new(format_args!("{error}; {}", notes.join("; "))) }
}
