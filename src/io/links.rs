//! Telling whether two paths lead to one place.

use std::path::{Component, Path, PathBuf};

/// As many as Linux follows before it gives up.
const MOST_LINKS: usize = 40;

/// The absolute path without links or `..`. What it leads to need not exist yet.
pub fn real_path(path: &Path) -> PathBuf {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    path.canonicalize().unwrap_or_else(|_| {
        let mut links_left = MOST_LINKS;
        follow(&std::path::absolute(path).unwrap_or_else(|_| path.to_owned()), &mut links_left)
    })
}

fn follow(path: &Path, links_left: &mut usize) -> PathBuf {
    let mut real = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        let next = real.join(part);
        real = match next.read_link() {
            Ok(target) if *links_left > 0 => {
                *links_left -= 1;
                follow(&real.join(target), links_left)
            }
            _ => next.canonicalize().unwrap_or(next),
        };
    }
    real
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;
    use crate::io::testing::Folder;

    #[test]
    fn links_and_dots_are_followed_to_what_does_not_exist_yet() {
        let folder = Folder::with(&[("a/b/file", "")]);
        for (link, target) in [("deep", "a/b"), ("dangling", "deep/../new.csv"), ("loop", "loop")] {
            symlink(target, folder.at(link)).unwrap();
        }
        let top = folder.at("").canonicalize().unwrap();
        for (path, expected) in [("deep/file", "a/b/file"), ("dangling", "a/new.csv"), ("no/../deep/x", "a/b/x")] {
            assert_eq!(real_path(&folder.at(path)), top.join(expected));
        }
        assert_eq!(real_path(&folder.at("loop")), top.join("loop"));
    }
}
