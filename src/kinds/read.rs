//! How a kind comes from outside: from files, from a worker's reply, or from what a program prints.
//!
//! Reading takes two steps, because a legend can be settled only once some tiles have been seen. A file or a reply
//! gives a [`Draft`], which is later finished. For most kinds the draft is the content itself, and finishing does nothing.

use std::any::Any;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use serde_json::{Map, Value as Json};

use super::files::{CorpusOptions, FileReader};
use super::replies::{Finisher, ProgramLegends, Unchanged};
use super::{ALL, ASSUMED, Kind, are_same};
use crate::io::{Remarks, json};
use crate::{Artifact, Result, bail};

/// Content as a file or a reply has it.
pub(crate) trait Draft: Artifact {
    /// Tells whether a program has repeated itself.
    fn equals(&self, other: &dyn Draft) -> bool;
}

impl<T: Artifact + PartialEq> Draft for T {
    fn equals(&self, other: &dyn Draft) -> bool {
        (other as &dyn Any).downcast_ref() == Some(self)
    }
}

/// The output of a `run:` program that is no JSON.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Printed<'a> {
    Png(&'a [u8]),
    Text(&'a str),
}

pub(crate) trait Reader: Sync {
    /// Whether files with this one's extension hold the kind.
    fn has_format(&self, file: &Path) -> bool;

    /// What reads its files under these options, which it refuses if it does not know them.
    fn files(&self, options: &CorpusOptions) -> Result<Box<dyn FileReader>>;

    /// The keys under which a worker's reply holds the kind.
    fn reply_keys(&self) -> &'static [&'static str];

    /// The value of one of those keys, or with an empty key a whole document.
    fn read_json(&self, key: &str, value: &Json, remarks: &mut Remarks) -> Result<Arc<dyn Draft>>;

    /// The keys that may stand beside its content in a reply.
    fn further_reply_keys(&self) -> &'static [&'static str] {
        &[]
    }

    /// The draft with what a reply holds under those keys.
    fn with_further_keys(
        &self,
        draft: Arc<dyn Draft>,
        _reply: &Map<String, Json>,
        _remarks: &mut Remarks,
    ) -> Result<Arc<dyn Draft>> {
        Ok(draft)
    }

    fn read_printed(&self, _output: Printed, _remarks: &mut Remarks) -> Result<Arc<dyn Draft>> {
        bail!("it is no JSON object, as a worker would reply with")
    }

    /// What finishes a program's drafts. `first` is the program's first one, if that is of this kind.
    fn finisher(
        &self,
        _first: Option<&dyn Draft>,
        _legends: ProgramLegends,
        _remarks: &mut Remarks,
    ) -> Result<Box<dyn Finisher>> {
        Ok(Box::new(Unchanged))
    }

    /// Whether a line of JSON Lines or an item of a list holds the kind, and so is no row of a table.
    fn claims_json(&self, value: &Json) -> bool {
        self.reply_keys().iter().any(|key| json::field(value, key).is_some())
    }

    /// Whether the text of a CSV or TSV file holds the kind, and so is no table.
    fn claims_delimited(&self, _text: &str) -> bool {
        false
    }

    /// Why a file is no content although its format fits, if its name says so. `stems` are [`files::stems`] of its folder.
    ///
    /// [`files::stems`]: super::files::stems
    fn reason_to_skip(&self, _file: &Path, _stems: &HashSet<String>) -> Option<&'static str> {
        None
    }

    /// Whether a worker's file, though it could be read, is only a picture of something.
    fn is_only_picture(&self, _draft: &dyn Draft) -> bool {
        false
    }
}

/// A kind that can be read, with its reader.
#[derive(Clone, Copy)]
pub(crate) struct Readable {
    pub kind: &'static dyn Kind,
    pub reader: &'static dyn Reader,
}

impl Readable {
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.iter().filter_map(|&kind| Some(Self { kind, reader: kind.reader()? }))
    }

    pub fn assumed() -> Self {
        Self { kind: ASSUMED, reader: ASSUMED.reader().expect("the assumed kind can be read") }
    }

    /// The kind that a file's name suggests. A format that several kinds have stands for the first in the list.
    pub fn for_file(file: &Path) -> Option<Self> {
        Self::all().find(|readable| readable.reader.has_format(file))
    }

    /// The kind that most of the files suggest. Of several with as many, it is the first in the list.
    pub fn for_files<'a>(files: impl Iterator<Item = &'a Path>) -> Option<Self> {
        let suggested: Vec<Self> = files.filter_map(Self::for_file).collect();
        let mut best = None;
        let mut most = 0;
        for readable in Self::all() {
            let count = suggested.iter().filter(|other| are_same(other.kind, readable.kind)).count();
            if count > most {
                best = Some(readable);
                most = count;
            }
        }
        best
    }

    /// Every key under which a reply may hold content, with its kind.
    pub fn by_reply_key() -> impl Iterator<Item = (&'static str, Self)> {
        Self::all().flat_map(|readable| readable.reader.reply_keys().iter().map(move |&key| (key, readable)))
    }
}
