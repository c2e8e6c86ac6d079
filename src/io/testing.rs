//! Scratch folders and damaged files for the readers' tests.

use std::fs;
use std::path::PathBuf;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

use super::BaseFolder;

/// A temporary folder.
pub struct Folder(tempfile::TempDir);

impl Folder {
    /// A folder with these files, given by path and text.
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.at(name).parent().unwrap()).unwrap();
        fs::write(self.at(name), content).unwrap();
    }

    pub fn base(&self) -> BaseFolder {
        BaseFolder::new(self.0.path())
    }

    pub fn at(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }
}

/// The same cases on every run.
pub fn seeded() -> ProptestConfig {
    ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..ProptestConfig::default() }
}

/// A good file with a few stretches replaced. Such files get much deeper into a reader than noise does.
pub fn damaged(good: &[u8]) -> impl Strategy<Value = Vec<u8>> + use<> {
    let good = good.to_vec();
    let pieces = "|\n|\n\n| |\t|,|;|\"|-|.|0|7|-1|4294967295|99999999999999999999|1e999|null|[]|[|{|}|<|/>|é|█|#|%";
    let piece = select(pieces.split('|').map(Vec::from).collect::<Vec<_>>());
    let edit = (any::<Index>(), 0..4_usize, prop_oneof![4 => piece, 1 => vec(any::<u8>(), 0..6)]);
    vec(edit, 1..5).prop_map(move |edits| {
        let mut bytes = good.clone();
        for (place, length, piece) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), piece);
        }
        bytes
    })
}

/// As [`damaged`], for readers of text.
pub fn damaged_text(good: &str) -> impl Strategy<Value = String> + use<> {
    damaged(good.as_bytes()).prop_map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
}

/// Asserts that `result` is an error whose message has `part`.
#[track_caller]
pub fn assert_refused<T: std::fmt::Debug>(result: pcgkit_core::Result<T>, part: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(part), "`{message}` lacks `{part}`");
}

/// Asserts that one of `remarks` has `part`.
#[track_caller]
pub fn assert_says(remarks: &[String], part: &str) {
    assert!(remarks.iter().any(|remark| remark.contains(part)), "{remarks:#?} lacks `{part}`");
}
