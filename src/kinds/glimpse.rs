//! Finding the kind of content in files whose extension several kinds share.

use std::cell::OnceCell;
use std::path::Path;

use serde_json::Value as Json;

use super::are_same;
use super::arrays::is_array_file;
use super::files::CorpusOptions;
use super::read::Readable;
use crate::io::{Remarks, json, limits, paths, settings};

/// So many files of a folder are looked at.
const MOST_VOTERS: usize = 5;
/// A document's telling keys are looked for within so many bytes.
const HEAD_BYTES: usize = 1 << 16;

/// A first look at one file.
pub(crate) struct Glimpse<'a> {
    pub path: &'a Path,
    pub extension: String,
    pub options: &'a CorpusOptions,
    /// It is empty if the file is no text.
    pub text: String,
    first_json: OnceCell<Json>,
}

impl<'a> Glimpse<'a> {
    pub fn of(path: &'a Path, options: &'a CorpusOptions) -> Self {
        let extension = paths::extension(path);
        let read = || options.base.probing().read_text(path, limits::COLLECTION_BYTES, &mut Remarks::default());
        let text = if extension == "png" || is_array_file(path) { String::new() } else { read().unwrap_or_default() };
        Self { path, extension, options, text, first_json: OnceCell::new() }
    }

    /// Whether the user has said what its tiles mean.
    pub fn has_legend(&self) -> bool {
        self.options.legend.is_some()
            || ["legend", "solid"].iter().any(|name| settings::has(&self.options.settings, name))
    }

    pub fn is_json(&self) -> bool {
        super::documents::is_json(self.path)
    }

    /// The document, its first line or its first item. It is parsed only if it starts with one of these texts in it.
    pub fn json_with(&self, signs: &[&str]) -> Option<&Json> {
        let head = &self.text[..self.text.floor_char_boundary(HEAD_BYTES)];
        if !self.is_json() || !signs.iter().any(|sign| head.contains(sign)) {
            return None;
        }
        let first = self.first_json.get_or_init(|| {
            let first_line = json::lines(&self.text).next().and_then(Result::ok).map(|(_, value)| value);
            let mut document = first_line.or_else(|| json::parse(&self.text).ok()).unwrap_or_default();
            if document[0].is_object() { document[0].take() } else { document }
        });
        if Readable::assumed().reader.claims_json(first) && first.is_object() { None } else { Some(first) }
    }
}

impl Readable {
    /// The kind that a file's name suggests, and where that leaves doubt, its content.
    pub fn for_content(file: &Path, options: &CorpusOptions) -> Self {
        let by_name = Self::for_file(file).unwrap_or_else(Self::assumed);
        if !by_name.is_assumed() || options.is_declared || super::foreign::by_name(file).is_some() {
            return by_name;
        }
        let glimpse = Glimpse::of(file, options);
        Self::all().find(|readable| readable.reader.recognises(&glimpse)).unwrap_or(by_name)
    }

    /// The kind that most of the files suggest. Of several with as many, it is the first in the list.
    pub fn for_files(files: &[&Path], options: &CorpusOptions) -> Self {
        // An image is often only a picture of the file beside it.
        let weight = |file: &Path| if paths::extension(file) == "png" { 2 } else { 5 };
        let by_name = Self::most_voted(files.iter().filter_map(|file| Some((Self::for_file(file)?, weight(file)))));
        if !by_name.is_assumed() {
            return by_name;
        }
        let mut voters: Vec<&Path> = files.iter().copied().filter(|file| Self::for_file(file).is_some()).collect();
        if voters.is_empty() {
            voters = files.into();
        }
        let spread = voters.iter().step_by(voters.len().div_ceil(MOST_VOTERS).max(1));
        Self::most_voted(spread.map(|file| (Self::for_content(file, options), weight(file))))
    }

    fn most_voted(votes: impl Iterator<Item = (Self, usize)>) -> Self {
        let mut counts: Vec<(Self, usize)> = Self::all().map(|readable| (readable, 0)).collect();
        for (voted, weight) in votes {
            for (_, count) in counts.iter_mut().filter(|(readable, _)| are_same(readable.kind, voted.kind)) {
                *count += weight;
            }
        }
        counts.into_iter().rev().max_by_key(|&(_, count)| count).map_or_else(Self::assumed, |(readable, _)| readable)
    }
}
