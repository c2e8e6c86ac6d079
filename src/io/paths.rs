//! Finding files, putting them in natural order, and naming what they hold.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Component, Path, PathBuf};

use pcgkit_core::{Error, Result, bail_about, suggest};

use super::{BaseFolder, file_subject, pattern, write};

/// Names of text files that are for people.
const DOCUMENTS: [&str; 9] =
    ["readme", "read me", "license", "licence", "copying", "changelog", "credits", "notes", "legend"];

/// What a folder holds, in natural order, apart from pcgkit's own bookkeeping.
#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
    /// Those of the files and folders that are links.
    pub links: HashSet<PathBuf>,
}

impl Listing {
    /// The entries of `folder`, as paths that start with it. An empty path is the base itself.
    pub fn of(folder: &Path, base: &BaseFolder) -> Result<Self> {
        let unreadable = |error| {
            let message = format!("the folder {} cannot be read: {error}", folder.display());
            Error::from(message).about(file_subject(folder))
        };
        let mut listing = Self::default();
        for entry in fs::read_dir(base.resolve(folder).join(".")).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let path = folder.join(entry.file_name());
            if write::is_bookkeeping(&path) {
                continue;
            }
            let kind = entry.file_type().map_err(unreadable)?;
            if kind.is_symlink() {
                listing.links.insert(path.clone());
            }
            if kind.is_dir() || (kind.is_symlink() && base.is_dir(&path)) {
                listing.folders.push(path);
            } else {
                listing.files.push(path);
            }
        }
        sort(&mut listing.files);
        sort(&mut listing.folders);
        Ok(listing)
    }
}

/// Whether the text has a wildcard.
pub fn is_pattern(text: &str) -> bool {
    text.contains(['*', '?', '['])
}

/// The path itself if it exists, else the paths that match it as a pattern, in natural order.
pub fn expand(path: &Path, base: &BaseFolder) -> Result<Vec<PathBuf>> {
    if base.exists(path) {
        return Ok(vec![path.to_owned()]);
    }
    let text = path.to_string_lossy();
    if !is_pattern(&text) {
        bail_about!(file_subject(path), "there is no file or folder `{text}`{}", similar_path(path, base));
    }
    let mut paths = pattern::matches(path, base).map_err(|error| error.about(file_subject(path)))?;
    if paths.is_empty() {
        bail_about!(file_subject(path), "no file matches `{text}`");
    }
    sort(&mut paths);
    Ok(paths)
}

/// The end of a message about a path that does not exist: a neighbour with nearly that name, if there is one.
pub fn similar_path(path: &Path, base: &BaseFolder) -> String {
    let folder = folder_of(path);
    let Listing { files, folders, .. } = Listing::of(folder, base).unwrap_or_default();
    let names: Vec<String> = files.iter().chain(&folders).map(|path| name(path)).collect();
    let nearest = suggest::nearest(&name(path), names.iter().map(String::as_str));
    nearest.map(|name| format!("; did you mean `{}`?", folder.join(name).display())).unwrap_or_default()
}

/// The folder that a file is in, as the user wrote it: empty for a bare name.
pub fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// The last part of a path.
pub fn name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

/// The last part of a path without its extension.
pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

/// The extension in lower case, or nothing.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Whether it is a file that systems and editors keep for themselves.
pub fn is_hidden(path: &Path) -> bool {
    let name = name(path);
    name.starts_with(['.', '~']) || ["__MACOSX", "Thumbs.db", "desktop.ini"].contains(&name.as_str())
}

/// Whether it is named as a file for people is, such as a README.
pub fn is_documentation(path: &Path) -> bool {
    let stem = stem(path).to_lowercase();
    DOCUMENTS.contains(&stem.as_str()) || stem.starts_with("readme") || extension(path) == "md"
}

/// Whether it is named as the files are that `pcgkit generate` writes beside its levels.
pub fn is_report_of_generate(path: &Path) -> bool {
    ["generate", "generate-legend"].contains(&&*stem(path))
}

fn sort(paths: &mut [PathBuf]) {
    let key = |path: &PathBuf| (natural_key(&path.with_extension("").to_string_lossy()), path.clone());
    paths.sort_by_cached_key(key);
}

/// Bytes that sort as people expect: case is ignored, and a run of digits goes by its length first.
fn natural_key(text: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(text.len() + 8);
    for run in text.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        if run[0].is_ascii_digit() {
            let digits = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            key.extend([b'0', digits.len().min(255) as u8]);
            key.extend(digits);
        } else if std::path::is_separator(run[0].into()) {
            key.push(0);
        } else {
            key.push(run[0].to_ascii_lowercase());
        }
    }
    key
}

/// Distinct ids for things that have a short name and a place.
///
/// Where names clash, all get as few of the last parts of their places in front as tell them apart
/// best. What clashes even then is numbered from `~2`.
pub fn distinct_ids(names: Vec<String>, places: &[&Path]) -> Vec<String> {
    if count_distinct(&names) == names.len() {
        return names;
    }
    let ids_at_depth = |depth| -> Vec<String> {
        names.iter().zip(places).map(|(name, place)| with_folders(name, place, depth)).collect()
    };
    let best = count_distinct(&ids_at_depth(usize::MAX));
    let mut ids = (0..).map(ids_at_depth).find(|ids| count_distinct(ids) >= best).unwrap_or_default();
    number_repeats(&mut ids);
    ids
}

fn count_distinct(ids: &[String]) -> usize {
    ids.iter().collect::<HashSet<_>>().len()
}

/// `name` after the last `depth` parts of `place`.
fn with_folders(name: &str, place: &Path, depth: usize) -> String {
    let folders = place.components().filter(|part| matches!(part, Component::Normal(_)));
    let mut parts: Vec<_> = folders.map(|part| part.as_os_str().to_string_lossy()).collect();
    parts.drain(..parts.len().saturating_sub(depth));
    parts.push(name.into());
    parts.join("/")
}

fn number_repeats(ids: &mut [String]) {
    let mut taken: HashSet<String> = ids.iter().cloned().collect();
    let mut uses: HashMap<String, usize> = HashMap::new();
    for id in ids {
        let count = uses.entry(id.clone()).or_default();
        *count += 1;
        if *count > 1 {
            while !taken.insert(format!("{id}~{count}")) {
                *count += 1;
            }
            *id = format!("{id}~{count}");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::testing::{Folder, assert_refused};

    #[test]
    fn numbers_in_names_sort_by_value() {
        let sorted = ["a.txt", "a-1.txt", "lvl-2.txt", "Lvl-03.txt", "lvl-10.txt", "lvl-10b.txt", "w1/9", "w1-b/1"];
        let mut paths = sorted.map(PathBuf::from);
        paths.reverse();
        sort(&mut paths);
        assert_eq!(paths, sorted.map(PathBuf::from));
    }

    #[test]
    fn patterns_work_inside_folders_with_brackets_and_slips_get_a_suggestion() {
        let folder = Folder::with(&[("set [1]/10.txt", ""), ("set [1]/9.txt", ""), ("set [1]/9.md", "")]);
        let here = BaseFolder::default();
        let found = expand(&folder.at("set [1]/*.txt"), &here).unwrap();
        assert_eq!(found, [folder.at("set [1]/9.txt"), folder.at("set [1]/10.txt")]);
        assert_refused(expand(&folder.at("*.png"), &here), "no file matches");
        assert_refused(expand(&folder.at("set 1"), &here), "set [1]`?");
    }

    #[test]
    fn matches_are_relative_to_the_base_only_if_the_pattern_is() {
        let folder = Folder::with(&[("set [1]/a/1.txt", ""), ("2.txt", "")]);
        let base = BaseFolder::new(folder.at("set [1]"));
        let found = |pattern: &Path| expand(pattern, &base).unwrap()[0].display().to_string();
        let relative = ["*/*.txt", "./a/*.txt", "../*.txt"].map(|pattern| found(Path::new(pattern)));
        assert_eq!(relative, ["a/1.txt", "a/1.txt", "../2.txt"]);
        assert_eq!(Path::new(&found(&folder.at("set [1]/a/*.txt"))), folder.at("set [1]/a/1.txt"));
    }

    #[test]
    fn ids_take_as_much_of_their_folders_as_they_need() {
        let ids = |pairs: &[(&str, &str)]| {
            let places: Vec<&Path> = pairs.iter().map(|(place, _)| Path::new(place)).collect();
            distinct_ids(pairs.iter().map(|&(_, name)| name.to_owned()).collect(), &places)
        };
        assert_eq!(ids(&[("x/a", "1"), ("x/b", "2")]), ["1", "2"]);
        assert_eq!(ids(&[("x/a", "1"), ("x/b", "1"), ("x/b", "2")]), ["a/1", "b/1", "b/2"]);
        assert_eq!(ids(&[("/x/a/p", "1"), ("/x/b/p", "1")]), ["a/p/1", "b/p/1"]);
        assert_eq!(ids(&[("a", "1"), ("a", "1"), ("a", "1~2")]), ["1", "1~3", "1~2"]);
    }
}
