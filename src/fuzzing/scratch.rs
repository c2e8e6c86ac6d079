//! Keeping an input away from all files but its own.

use std::fs;
use std::path::PathBuf;

use serde_json::Value as Json;
use tempfile::TempDir;

use crate::{Result, bail};

/// A folder for one input.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(TempDir::with_prefix("pcgkit-fuzz-").unwrap());
        fs::create_dir_all(scratch.folder()).unwrap();
        scratch
    }

    /// It lies two deep, since a source may be `..` and its legend is looked for above that.
    pub fn folder(&self) -> PathBuf {
        self.0.path().join("a/b")
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.folder().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Refuses JSON in which one of these keys, at any depth, has a path that could lead outside.
    pub fn check_paths(json: &Json, keys: &[&str]) -> Result<()> {
        for item in json.as_array().into_iter().flatten() {
            Self::check_paths(item, keys)?;
        }
        for (key, value) in json.as_object().into_iter().flatten() {
            match value {
                Json::String(path) if keys.contains(&key.as_str()) => stays_inside(path)?,
                _ => Self::check_paths(value, keys)?,
            }
        }
        Ok(())
    }
}

/// Refuses text in which a path could be absolute, or climb more than one folder.
pub(crate) fn stays_inside(text: &str) -> Result<()> {
    if text.match_indices(['/', '\\']).any(|(at, _)| !text[..at].ends_with(char::is_alphanumeric)) {
        bail!("it might name a file outside the scratch folder");
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_path_leads_outside() {
        for text in ["/a", "levels:/a", "../..", "a/../..", ".*/.*", "a + /b", "x:legend='/a'"] {
            assert!(stays_inside(text).is_err(), "{text}");
        }
        assert_eq!(stays_inside("levels/*.txt:rows=1..2,fold=solid/coin"), Ok(()));
    }
}
