//! `.pcgkit-files`: which command wrote which file of an output folder, and what it wrote.
//!
//! Anybody may have edited it, so a line that is not understood is dropped. That can only make pcgkit keep a file which
//! it could have replaced. `docs/reference/formats.md` has the format.

use std::collections::BTreeMap;
use std::fmt;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::cannot_write;
use super::keep::{Kept, Reason};
use crate::io::digest::Digest;
use crate::io::temporary;
use crate::{Result, bail};

pub(crate) const FILE_NAME: &str = ".pcgkit-files";
const HEADING: &str = "pcgkit files ";
const VERSION: u32 = 1;
/// Stands for the digest of a file that pcgkit wrote before the folder had a record.
const UNKNOWN: &str = "?";

#[derive(Debug, Default, PartialEq)]
pub(super) struct Record {
    pub commands: BTreeMap<String, Written>,
}

/// What one command has left in the folder.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Written {
    /// Tells the results of its last run from those of another.
    pub run: Digest,
    /// By their paths in the folder.
    pub files: BTreeMap<String, Option<Digest>>,
}

impl Record {
    /// `None` if the text is no record of this version.
    pub fn parse(text: &str) -> Option<Self> {
        if version_of(text) != Some(VERSION) {
            return if text.is_empty() { Some(Self::default()) } else { None };
        }
        let mut record = Self::default();
        let mut current: Option<&mut Written> = None;
        for line in text.lines().skip(1) {
            if let Some(file) = line.strip_prefix("file ") {
                if let Some(Written { files, .. }) = &mut current
                    && let Some((digest, name)) = file.split_once(' ')
                    && is_inside(name)
                {
                    files.insert(name.to_owned(), Digest::parse(digest));
                }
            } else if let Some((run, command)) = line.strip_prefix("command ").and_then(|rest| rest.split_once(' ')) {
                let written = record.commands.entry(command.to_owned()).or_default();
                written.run = Digest::parse(run).unwrap_or_default();
                current = Some(written);
            } else {
                // This may have been the line of another command, to which the files below it belong.
                current = None;
            }
        }
        Some(record)
    }

    /// What any command wrote under this name, if that is known.
    pub fn digest_of(&self, name: &str) -> Option<Digest> {
        self.commands.values().find_map(|written| *written.files.get(name)?)
    }
}

impl fmt::Display for Record {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{HEADING}{VERSION}")?;
        for (command, written) in &self.commands {
            writeln!(f, "command {} {command}", written.run)?;
            for (name, digest) in &written.files {
                match digest {
                    Some(digest) => writeln!(f, "file {digest} {name}")?,
                    None => writeln!(f, "file {UNKNOWN} {name}")?,
                }
            }
        }
        Ok(())
    }
}

/// Whether a name stays inside the folder on any system, and is of no hidden file.
pub(super) fn is_inside(name: &str) -> bool {
    let is_plain = |part: &str| !part.is_empty() && !part.starts_with('.');
    name.split('/').all(is_plain) && !name.contains(['\\', ':', '\n', '\r'])
}

fn version_of(text: &str) -> Option<u32> {
    text.lines().next()?.strip_prefix(HEADING)?.parse().ok()
}

/// Refuses a folder whose record is of a later pcgkit.
pub(super) fn check_version(folder: &Path) -> Result<()> {
    let path = folder.join(FILE_NAME);
    let mut start = Vec::new();
    if path.is_file() {
        _ = File::open(&path).and_then(|file| file.take(64).read_to_end(&mut start));
    }
    match version_of(&String::from_utf8_lossy(&start)) {
        Some(version) if version > VERSION => bail!(
            "`{}` has version {version}, and this pcgkit reads version {VERSION}; delete that file, or choose another \
             folder with --out",
            path.display()
        ),
        _ => Ok(()),
    }
}

/// A folder's record, locked against other runs until this is dropped.
pub(super) struct RecordFile {
    path: PathBuf,
    file: File,
    /// What the file holds.
    bytes: Vec<u8>,
}

impl RecordFile {
    /// Waits for any other run that is writing to the folder. Anything else that has the record's name is kept.
    pub fn lock(folder: &Path, kept: &mut Kept) -> Result<(Self, Record)> {
        check_version(folder)?;
        let path = folder.join(FILE_NAME);
        let mut lock = || loop {
            if let Some(locked) = Self::lock_if_record(&path)? {
                return Ok(locked);
            }
            temporary::uninterrupted(|| kept.move_aside(&path, Reason::Unrecorded))?;
        };
        lock().map_err(|error| cannot_write(&path, &error))
    }

    fn lock_if_record(path: &Path) -> io::Result<Option<(Self, Record)>> {
        if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
            return Ok(None);
        }
        let mut file = match File::options().read(true).write(true).create(true).truncate(false).open(path) {
            Ok(file) => file,
            // It may be another user's, in a folder that both can write to.
            Err(error) if error.kind() == ErrorKind::PermissionDenied && path.exists() => return Ok(None),
            Err(error) => return Err(error),
        };
        // Some network drives have no locks. Runs that meet there may lose lines of the record, which is safe.
        _ = file.lock();
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        let record = Record::parse(&String::from_utf8_lossy(&bytes));
        Ok(record.map(|record| (Self { path: path.to_owned(), file, bytes }, record)))
    }

    /// It is written in place, since the lock would not pass to a new file.
    pub fn save(&mut self, record: &Record) -> Result<()> {
        let bytes = record.to_string().into_bytes();
        if let Err(error) = overwrite(&self.file, &bytes) {
            _ = overwrite(&self.file, &self.bytes);
            return Err(cannot_write(&self.path, &error));
        }
        self.bytes = bytes;
        Ok(())
    }
}

impl Drop for RecordFile {
    fn drop(&mut self) {
        if self.bytes.is_empty() {
            _ = fs::remove_file(&self.path);
        }
    }
}

fn overwrite(mut file: &File, bytes: &[u8]) -> io::Result<()> {
    file.rewind()?;
    file.write_all(bytes)?;
    file.set_len(bytes.len() as u64)
}
