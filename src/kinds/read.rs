//! How a kind comes from outside: from files, from a worker's reply, or from what a program prints.
//!
//! Reading takes two steps, because a legend can be settled only once some tiles have been seen. A file or a reply
//! gives a [`Draft`], which is later finished. For most kinds the draft is the content itself, and finishing does nothing.

use std::any::Any;
use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use pcgkit_core::suggest;
use serde_json::{Map, Value as Json};

use super::files::{CorpusOptions, FileReader};
use super::glimpse::Glimpse;
use super::replies::{Finisher, ProgramLegends, Unchanged};
use super::{ALL, ASSUMED, Kind, are_same, documents};
use crate::io::{Remarks, paths};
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
    /// What the option `kind=` calls it.
    fn word(&self) -> &'static str;

    /// The extensions of the files that hold this kind, unless their content or `kind=` says otherwise.
    fn own_extensions(&self) -> &'static [&'static str];

    /// Those of the assumed kind's that it can read too, besides JSON.
    fn shared_extensions(&self) -> &'static [&'static str] {
        &[]
    }

    /// Whether a file of the assumed kind's format holds this kind instead.
    fn recognises(&self, _glimpse: &Glimpse) -> bool {
        false
    }

    /// Whether a program's output is of this kind, and not of the assumed one.
    fn claims_printed(&self, _output: Printed, _has_legend: bool) -> bool {
        false
    }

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
    fn claims_json(&self, value: &Json) -> bool;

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

impl std::fmt::Debug for Readable {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.reader.word())
    }
}

impl Readable {
    pub fn all() -> impl Iterator<Item = Self> {
        ALL.iter().filter_map(|&kind| Some(Self { kind, reader: kind.reader()? }))
    }

    pub fn assumed() -> Self {
        Self { kind: ASSUMED, reader: ASSUMED.reader().expect("the assumed kind can be read") }
    }

    pub fn is_assumed(self) -> bool {
        are_same(self.kind, ASSUMED)
    }

    /// The kind that `kind=` names.
    pub fn named(word: &str) -> Result<Self> {
        match Self::all().find(|readable| readable.reader.word() == word.trim()) {
            Some(readable) => Ok(readable),
            None => bail!(
                "unknown kind `{word}`{}",
                suggest::hint(word, Self::all().map(|readable| readable.reader.word()))
            ),
        }
    }

    /// The kind that a file's name suggests.
    pub fn for_file(file: &Path) -> Option<Self> {
        let extension = paths::extension(file);
        Self::all().find(|readable| readable.reader.own_extensions().contains(&extension.as_str()))
    }

    pub fn can_read(self, file: &Path) -> bool {
        let extension = paths::extension(file);
        let mut known = self.reader.own_extensions().iter().chain(self.reader.shared_extensions());
        known.any(|known| *known == extension) || documents::is_json(file)
    }

    /// Every key under which a reply may hold content, with its kind.
    pub fn by_reply_key() -> impl Iterator<Item = (&'static str, Self)> {
        Self::all().flat_map(|readable| readable.reader.reply_keys().iter().map(move |&key| (key, readable)))
    }
}
