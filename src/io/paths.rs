//! Finding files, putting them in natural order, and naming what they hold.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use pcgkit_core::{Error, Result, bail, suggest};

/// What a folder holds, in natural order.
#[derive(Debug, Default)]
pub struct Listing {
    pub files: Vec<PathBuf>,
    pub folders: Vec<PathBuf>,
}

impl Listing {
    /// The entries of `folder`. An empty path is the current folder.
    pub fn of(folder: &Path) -> Result<Self> {
        let unreadable = |error| Error::new(format_args!("the folder {} cannot be read: {error}", folder.display()));
        let is_current = folder.as_os_str().is_empty();
        let mut listing = Self::default();
        for entry in fs::read_dir(if is_current { Path::new(".") } else { folder }).map_err(unreadable)? {
            let entry = entry.map_err(unreadable)?;
            let path = folder.join(entry.file_name());
            let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && path.is_dir()));
            if is_folder { &mut listing.folders } else { &mut listing.files }.push(path);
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
pub fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    if path.exists() {
        return Ok(vec![path.to_owned()]);
    }
    let text = path.to_string_lossy();
    if !is_pattern(&text) {
        bail!("there is no file or folder `{text}`{}", similar_path(path));
    }
    // Brackets in the name of a folder that exists are no wildcards.
    let known = path.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new(""));
    let pattern =
        Path::new(&glob::Pattern::escape(&known.to_string_lossy())).join(path.strip_prefix(known).unwrap_or(path));
    let matches = glob::glob(&pattern.to_string_lossy())
        .map_err(|error| Error::new(format_args!("`{text}` is no file and no valid pattern: {}", error.msg)))?;
    let mut paths = matches.collect::<Result<Vec<_>, _>>().map_err(Error::new)?;
    if paths.is_empty() {
        bail!("no file matches `{text}`");
    }
    sort(&mut paths);
    Ok(paths)
}

/// The end of a message about a path that does not exist: a neighbour with nearly that name, if there is one.
pub fn similar_path(path: &Path) -> String {
    let folder = folder_of(path);
    let Listing { files, folders } = Listing::of(folder).unwrap_or_default();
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
        } else {
            key.push(if std::path::is_separator(run[0].into()) { 0 } else { run[0].to_ascii_lowercase() });
        }
    }
    key
}

/// Distinct ids for things that have a short name and a place.
///
/// Where names clash, all get as few of the last parts of their places in front as tell them apart
/// best. What clashes even then is numbered from `~2`.
pub fn distinct_ids(names: Vec<String>, places: &[&Path]) -> Vec<String> {
    let variety = |ids: &[String]| ids.iter().collect::<HashSet<_>>().len();
    if variety(&names) == names.len() {
        return names;
    }
    let parts = |place: &Path| -> Vec<String> {
        let normal = place.components().filter(|part| matches!(part, std::path::Component::Normal(_)));
        normal.map(|part| part.as_os_str().to_string_lossy().into_owned()).collect()
    };
    let qualified = |depth: usize| -> Vec<String> {
        let id = |(name, place): (&String, &&Path)| {
            let parts = parts(place);
            [&parts[parts.len().saturating_sub(depth)..], std::slice::from_ref(name)].concat().join("/")
        };
        names.iter().zip(places).map(id).collect()
    };
    let best = variety(&qualified(usize::MAX));
    let mut ids = (0..).map(qualified).find(|ids| variety(ids) >= best).unwrap_or_default();
    let mut taken: HashSet<String> = ids.iter().cloned().collect();
    let mut uses = HashMap::new();
    for id in &mut ids {
        let count = uses.entry(id.clone()).and_modify(|count| *count += 1).or_insert(1_usize);
        if *count > 1 {
            while !taken.insert(format!("{id}~{count}")) {
                *count += 1;
            }
            *id = format!("{id}~{count}");
        }
    }
    ids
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
        let found = expand(&folder.at("set [1]/*.txt")).unwrap();
        assert_eq!(found, [folder.at("set [1]/9.txt"), folder.at("set [1]/10.txt")]);
        assert_refused(expand(&folder.at("*.png")), "no file matches");
        assert_refused(expand(&folder.at("set 1")), "set [1]`?");
    }

    #[test]
    fn ids_take_as_much_of_their_folders_as_they_need() {
        let ids = |pairs: &[(&str, &str)]| {
            let places: Vec<&Path> = pairs.iter().map(|pair| Path::new(pair.0)).collect();
            distinct_ids(pairs.iter().map(|pair| pair.1.to_owned()).collect(), &places)
        };
        assert_eq!(ids(&[("x/a", "1"), ("x/b", "2")]), ["1", "2"]);
        assert_eq!(ids(&[("x/a", "1"), ("x/b", "1"), ("x/b", "2")]), ["a/1", "b/1", "b/2"]);
        assert_eq!(ids(&[("/x/a/p", "1"), ("/x/b/p", "1")]), ["a/p/1", "b/p/1"]);
        assert_eq!(ids(&[("a", "1"), ("a", "1"), ("a", "1~2")]), ["1", "1~3", "1~2"]);
    }
}
