//! What pcgkit writes, keeps and removes.

mod every_command;
#[cfg(unix)]
mod full_disk;
mod inputs;
mod kept;
#[cfg(unix)]
mod links;
mod stale;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use crate::run::Folder;

const RECORD: &str = ".pcgkit-files";

/// Every file below a folder, hidden ones too, by its path there.
fn files_in(folder: &Folder, name: &str) -> BTreeMap<String, Vec<u8>> {
    fn add(folder: &Path, prefix: &str, files: &mut BTreeMap<String, Vec<u8>>) {
        for entry in fs::read_dir(folder).into_iter().flatten().map(Result::unwrap) {
            let name = format!("{prefix}{}", entry.file_name().display());
            if entry.file_type().unwrap().is_dir() {
                add(&entry.path(), &format!("{name}/"), files);
            } else {
                files.insert(name, fs::read(entry.path()).unwrap_or_default());
            }
        }
    }
    let mut files = BTreeMap::new();
    add(&folder.path(name), "", &mut files);
    files
}

/// The files below a folder, apart from its record.
fn names_in(folder: &Folder, name: &str) -> Vec<String> {
    files_in(folder, name).into_keys().filter(|name| name != RECORD).collect()
}

/// Asserts that the run is refused with a message that holds `expected`, and that it changes no file.
#[track_caller]
fn refuses_and_changes_nothing(folder: &Folder, line: &str, expected: &str) {
    let before = files_in(folder, "");
    folder.refuses(line, expected);
    assert!(files_in(folder, "") == before, "{line} changed a file");
}

#[track_caller]
fn assert_says(text: &str, expected: &str) {
    assert!(text.contains(expected), "`{expected}` is not in:\n{text}");
}
