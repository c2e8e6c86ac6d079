//! The paths that a pattern matches. However many links lead to a file, it is found once.
//!
//! `glob` matches the names. Its own walk is not used, since with `**` it follows a link to `..` round and round.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;
use std::path::{Component, Path, PathBuf};

use glob::Pattern;
use pcgkit_core::{Error, Result};

use super::links::real_path;
use super::paths::is_pattern;
use super::{BaseFolder, write};

const ANY_DEPTH: &str = "**";

/// A file or a folder that the pattern has led to.
#[derive(Clone)]
struct Found {
    /// As the user would type it.
    path: PathBuf,
    real: PathBuf,
    is_folder: bool,
    /// The links that wildcards have matched on the way.
    links: usize,
}

/// The matches in no order. They are relative to the base if the pattern is.
pub(super) fn matches(pattern: &Path, base: &BaseFolder) -> Result<Vec<PathBuf>> {
    // Brackets in the name of a folder that exists are no wildcards.
    let known = pattern.ancestors().find(|folder| base.is_dir(folder)).unwrap_or(Path::new(""));
    let path: PathBuf = known.components().filter(|&part| part != Component::CurDir).collect();
    let mut found = vec![Found { real: real_path(&base.resolve(&path)), path, is_folder: true, links: 0 }];
    let parts: Vec<Component> = pattern.strip_prefix(known).unwrap_or(pattern).components().collect();
    for (index, part) in parts.iter().enumerate() {
        let text = part.as_os_str().to_string_lossy();
        found.retain(|found| found.is_folder);
        found = if text == ANY_DEPTH {
            let starts: HashSet<PathBuf> = found.iter().map(|start| start.path.clone()).collect();
            let mut below = with_all_below(found)?;
            if index + 1 == parts.len() {
                below.retain(|folder| !starts.contains(&folder.path));
            }
            below
        } else if is_pattern(&text) {
            let wildcard = Pattern::new(&text).map_err(|error| {
                Error::new(format_args!("`{}` is no file and no valid pattern: {}", pattern.display(), error.msg))
            })?;
            matching(&found, &wildcard)?
        } else {
            found.iter().filter_map(|folder| folder.child(part.as_ref())).collect()
        };
        found = each_once(found);
    }
    let wants_folders = pattern.to_string_lossy().ends_with(std::path::is_separator);
    Ok(found.into_iter().filter(|found| found.is_folder || !wants_folders).map(|found| found.path).collect())
}

/// What these folders hold under a name that matches. A kept file matches only a pattern that asks for kept files.
fn matching(folders: &[Found], wildcard: &Pattern) -> Result<Vec<Found>> {
    let wants_kept = wildcard.as_str().contains("kept");
    let is_wanted = |name: &Path| wildcard.matches(&name.to_string_lossy()) && (wants_kept || !write::is_kept(name));
    let mut found = Vec::new();
    for folder in folders {
        found.extend(folder.children(is_wanted)?);
    }
    Ok(found)
}

/// These folders and all below them. Links are followed last, so that a folder is found under its own name if it can be.
fn with_all_below(starts: Vec<Found>) -> Result<Vec<Found>> {
    let mut waiting = VecDeque::from(starts);
    let mut seen = HashSet::new();
    let mut all = Vec::new();
    while let Some(folder) = waiting.pop_front() {
        if !seen.insert(folder.real.clone()) {
            continue;
        }
        let mut inner = folder.children(|name| !write::is_kept(name))?;
        inner.retain(|child| child.is_folder);
        inner.sort_by(|a, b| a.path.cmp(&b.path));
        for child in inner {
            if child.links > folder.links { waiting.push_back(child) } else { waiting.push_front(child) }
        }
        all.push(folder);
    }
    Ok(all)
}

/// Of several paths to one place, the one with the fewest links stays.
fn each_once(found: Vec<Found>) -> Vec<Found> {
    if found.iter().all(|found| found.links == 0) && found.iter().all(|found| !found.path.ends_with("..")) {
        return found;
    }
    let mut by_real_path: HashMap<PathBuf, Found> = HashMap::new();
    for next in found {
        let best = by_real_path.entry(next.real.clone()).or_insert_with(|| next.clone());
        if (next.links, &next.path) < (best.links, &best.path) {
            *best = next;
        }
    }
    by_real_path.into_values().collect()
}

impl Found {
    /// What this folder holds under a name that the pattern spells out.
    fn child(&self, name: &Path) -> Option<Self> {
        let place = self.real.join(name);
        let links = self.links + usize::from(place.symlink_metadata().ok()?.is_symlink());
        Some(Self { path: self.path.join(name), real: real_path(&place), is_folder: place.is_dir(), links })
    }

    /// What this folder holds under a name that is wanted, apart from links to itself or to a folder above it.
    fn children(&self, is_wanted: impl Fn(&Path) -> bool) -> Result<Vec<Self>> {
        let unreadable = |error| Error::new(format_args!("the folder {} cannot be read: {error}", self.path.display()));
        let mut children = Vec::new();
        for entry in fs::read_dir(&self.real).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let name = PathBuf::from(entry.file_name());
            if !is_wanted(&name) || write::is_bookkeeping(&name) {
                continue;
            }
            let kind = entry.file_type().map_err(unreadable)?;
            if kind.is_symlink() {
                children.extend(self.child(&name).filter(|child| !self.real.starts_with(&child.real)));
            } else {
                let path = self.path.join(&name);
                children.push(Self { path, real: entry.path(), is_folder: kind.is_dir(), links: self.links });
            }
        }
        Ok(children)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::testing::Folder;

    fn found(folder: &Folder, pattern: &str) -> Vec<PathBuf> {
        let mut paths = matches(Path::new(pattern), &folder.base()).unwrap();
        paths.sort();
        paths
    }

    #[test]
    fn without_links_the_matches_are_those_that_glob_finds() {
        let names = ["a/1.txt", "a/2.csv", "a/b/3.txt", "a/b/c/.4.txt", "ab/1.txt", "5.txt"];
        let folder = Folder::with(&names.map(|name| (name, "")));
        for pattern in ["*", "*/", "a*/1.txt", "**/*.txt", "a/**", "a/**/*", "*/**/c/*", "?/[12].*", "*/b/../*.csv"] {
            let walked = glob::glob(&format!("{}/{pattern}", folder.base().path().display())).unwrap();
            let mut expected: Vec<PathBuf> =
                walked.map(|path| path.unwrap().strip_prefix(folder.base().path()).unwrap().to_owned()).collect();
            expected.sort();
            assert!(!expected.is_empty());
            assert_eq!(found(&folder, pattern), expected, "{pattern}");
        }
    }

    #[test]
    #[cfg(unix)]
    fn links_lead_to_no_file_twice_and_never_upwards() {
        let folder = Folder::with(&[("l/z/1.txt", ""), ("outside.txt", ""), ("far/2.txt", "")]);
        let links = [("l/up", ".."), ("l/z/up", ".."), ("l/z/0.txt", "1.txt"), ("l/latest", "z"), ("l/more", "../far")];
        for (link, target) in links.into_iter().chain([("far/back", "../l")]) {
            std::os::unix::fs::symlink(target, folder.at(link)).unwrap();
        }
        for pattern in ["l/**/*.txt", "l/*/*.txt", "l/**/**/*.txt"] {
            assert_eq!(found(&folder, pattern), ["l/more/2.txt", "l/z/1.txt"].map(PathBuf::from), "{pattern}");
        }
    }

    #[test]
    fn kept_files_match_only_if_they_are_asked_for() {
        let folder = Folder::with(&[("0.txt", ""), ("0.txt.kept-1", ""), (".pcgkit-files", "")]);
        assert_eq!(found(&folder, "*"), [PathBuf::from("0.txt")]);
        assert_eq!(found(&folder, "*.kept-*"), [PathBuf::from("0.txt.kept-1")]);
    }
}
