//! What a program gave for one request, before its kind has finished it.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use pcgkit_core::words;
use serde_json::Value as Json;

use super::conduct::Conduct;
use super::fault::Fault;
use super::protocol::{Reply, UnknownKeys, metrics_of, whole_warning};
use crate::io::{BaseFolder, Remarks, limits, paths};
use crate::kinds::files::{CorpusOptions, FileContent};
use crate::kinds::product::ReportedValue;
use crate::kinds::read::{Draft, Readable};
use crate::source::{Requests, TIME};
use crate::{Artifact, Export, Picture, Result, bail, kinds};

/// Brings requests to a program.
pub trait Maker: Send + Sync {
    /// Calls `deliver` with each request's index, in order. An error stops the run.
    fn make(&self, requests: &Requests, deliver: &mut Deliver) -> Result<()>;

    fn conduct(&self) -> &Conduct;

    /// As [`Producer::least_batch`](crate::source::Producer::least_batch).
    fn least_batch(&self) -> usize {
        1
    }

    /// Ends the processes that are at rest.
    fn restart(&self) {}

    /// The end of what a program that is still running has written to stderr.
    fn stderr(&self) -> String {
        String::new()
    }

    /// What to add to a time-out that stops the run.
    fn timeout_advice(&self) -> String {
        "; raise --timeout if it is only slow".into()
    }
}

pub type Deliver<'a> = dyn FnMut(usize, Result<Made, Fault>) -> Result<()> + 'a;

#[derive(Clone, Default)]
pub struct Made {
    pub content: Option<MadeContent>,
    pub metrics: Vec<ReportedValue>,
    pub picture: Option<Picture>,
    /// The file that the content was read from, if that is kept as it is.
    pub file: Option<Export>,
    pub remarks: Remarks,
    /// What the reply says of the sample as a whole.
    pub warning: Option<String>,
    pub unknown_keys: UnknownKeys,
    /// From the request to its answer, if that was measured.
    pub time: Option<Duration>,
}

#[derive(Clone)]
pub enum MadeContent {
    Draft {
        readable: Readable,
        draft: Arc<dyn Draft>,
    },
    /// A file that no kind reads.
    File(Export),
}

impl PartialEq for MadeContent {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Draft { draft, .. }, Self::Draft { draft: other, .. }) => draft.equals(&**other),
            (Self::File(file), Self::File(other)) => file == other,
            _ => false,
        }
    }
}

/// Content of no known kind, which can only be shown, saved, and sent to external metrics.
pub struct Opaque {
    pub file: Option<Export>,
    pub picture: Option<Picture>,
}

impl Artifact for Opaque {
    fn picture(&self) -> Option<Picture> {
        self.picture.clone()
    }

    fn export(&self) -> Option<Export> {
        self.file.clone()
    }
}

impl Made {
    /// Paths in the reply start from `folder`. `settled` is the kind of the program's first sample.
    pub fn from_reply(
        mut reply: Reply,
        folder: &Path,
        base: &BaseFolder,
        wants_picture: bool,
        settled: Option<Readable>,
    ) -> Result<Self> {
        let mut made = Self { metrics: metrics_of(&mut reply)?, ..Self::default() };
        made.warning = whole_warning(&reply, &made.metrics);
        made.unknown_keys = UnknownKeys::of(&reply);
        let given = |key: &str| reply.get(key).filter(|value| !value.is_null());
        let inline = Readable::by_reply_key().filter_map(|(key, readable)| Some((key, readable, given(key)?)));
        // `floors` may be a mere number beside the rows.
        let mut inline: Vec<_> = inline.filter(|(key, _, value)| *key != "floors" || !value.is_number()).collect();
        // A worker for release 0.1.0 may send a `text` or a `graph` of its own beside its level or its numbers.
        if given("file").is_some() || inline.iter().any(|(_, readable, _)| readable.is_assumed()) {
            inline.retain(|(_, readable, _)| readable.is_assumed());
        }
        let mut inline = inline.into_iter();
        match (inline.next(), inline.next(), given("file")) {
            (Some((mut key, mut readable, value)), None, None) => {
                // A map of whole heights, such as a flat one, looks like a grid to a host that sends arrays.
                if let Some(settled) = settled.filter(|settled| key == "grid" && settled.reader.word() == "heights") {
                    key = "heights";
                    readable = settled;
                }
                match readable.reader.read_json(key, value, &mut made.remarks) {
                    Ok(draft) => made.content = Some(MadeContent::Draft { readable, draft }),
                    Err(error) if !readable.is_assumed() && !made.metrics.is_empty() => {
                        made.remarks.warn(format!("its `{key}` is left out: {error}"));
                    }
                    Err(error) => return Err(error.context("in its reply")),
                }
            }
            (None, _, Some(Json::String(name))) => {
                let read = made.read_file(&folder.join(name), base, wants_picture, settled);
                read.map_err(|error| error.context("the `file` in its reply"))?;
            }
            (None, _, Some(_)) => bail!("`file` in its reply must be a path"),
            (None, _, None) if reply.contains_key("metrics") => {}
            (None, _, None) => bail!("its reply holds neither content nor metrics"),
            _ => {
                let keys = Readable::by_reply_key().map(|(key, _)| key).chain(["file"]);
                bail!("its reply has more than one of {}", words::list(keys.map(|key| format!("`{key}`"))))
            }
        }
        if let Some(MadeContent::Draft { readable, draft }) =
            made.content.take_if(|content| matches!(content, MadeContent::Draft { .. }))
        {
            let read = readable.reader.with_further_keys(draft, &reply, &mut made.remarks);
            made.content =
                Some(MadeContent::Draft { readable, draft: read.map_err(|error| error.context("in its reply"))? });
        }
        if wants_picture && let Some(name) = reply.get("picture").and_then(Json::as_str) {
            let bytes = base.read_bytes(folder.join(name), limits::DOCUMENT_BYTES);
            match bytes.and_then(|bytes| kinds::picture_from_png(&bytes)) {
                Ok(picture) => made.picture = picture,
                Err(error) => made.remarks.warn(format!("its `picture` is left out: {error}")),
            }
        }
        Ok(made)
    }

    /// A file is content of a kind if it reads as one piece. If its name or the reply's metrics leave that in doubt, it
    /// must read without a fault, and is otherwise kept as it is.
    fn read_file(
        &mut self,
        path: &Path,
        base: &BaseFolder,
        wants_picture: bool,
        settled: Option<Readable>,
    ) -> Result<()> {
        let options = CorpusOptions { base: base.clone(), ..CorpusOptions::default() };
        let by_name = Readable::for_file(path);
        let readable = match settled {
            Some(settled) if !settled.is_assumed() || by_name.is_none_or(Readable::is_assumed) => settled,
            _ if self.metrics.is_empty() => Readable::for_content(path, &options),
            _ => by_name.unwrap_or_else(Readable::assumed),
        };
        // Release 0.1.0 read no such file, and passed it on as it was.
        let is_kept = !readable.is_assumed() || kinds::is_array_file(path);
        let is_doubtful = by_name.is_none() || !self.metrics.is_empty() || is_kept;
        let mut remarks = Remarks::default();
        let content = match kinds::foreign::by_name(path) {
            Some(what) => Ok(FileContent::Other(what)),
            None => readable.reader.files(&options)?.read(path, &mut remarks),
        };
        let draft = match content {
            Ok(FileContent::Pieces { mut pieces, .. }) if pieces.len() == 1 => {
                if is_doubtful && !is_kept && !remarks.warnings.is_empty() {
                    None
                } else {
                    Some(pieces.remove(0).draft)
                }
            }
            Ok(FileContent::Empty) if !is_doubtful => bail!("it is empty; close it before replying"),
            Ok(FileContent::Broken(error)) | Err(error) if !is_doubtful => return Err(error),
            Ok(FileContent::Broken(error)) | Err(error) if is_kept && self.metrics.is_empty() => {
                self.remarks.warn(format!("its `file` is kept as it is, and not measured: {error}"));
                None
            }
            _ => None,
        };
        if let Some(draft) = draft {
            if !readable.reader.is_only_picture(&*draft) {
                self.remarks.append(remarks);
                self.content = Some(MadeContent::Draft { readable, draft });
                if is_kept {
                    self.file =
                        Some(Export::new(paths::extension(path), base.read_bytes(path, limits::DOCUMENT_BYTES)?));
                }
                return Ok(());
            }
            if wants_picture {
                self.picture = draft.picture();
            }
        }
        let bytes = base.read_bytes(path, limits::DOCUMENT_BYTES)?;
        self.content = Some(MadeContent::File(Export::new(paths::extension(path), bytes)));
        Ok(())
    }

    /// What differs from another answer to the same request, if anything does.
    pub fn difference(&self, other: &Self) -> Option<String> {
        if self.content != other.content {
            return Some("other content".into());
        }
        let value = |made: &Self, name: &str| match ReportedValue::find(&made.metrics, name) {
            Some(reported) => (reported.value, reported.texts.clone()),
            None => (None, None),
        };
        let mut names = self.metrics.iter().chain(&other.metrics).map(|reported| &reported.name);
        names
            .find(|name| *name != TIME && value(self, name) != value(other, name))
            .map(|name| format!("another `{name}`"))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{Folder, assert_refused, damaged_text, seeded};
    use crate::kinds::replies::ProgramLegends;

    fn content(reply: &str, base: &BaseFolder) -> Result<Option<MadeContent>> {
        let reply = serde_json::from_str(reply).map_err(crate::Error::new)?;
        Ok(Made::from_reply(reply, Path::new(""), base, true, None)?.content)
    }

    #[test]
    fn a_file_is_a_level_only_if_it_reads_as_one() {
        let folder = Folder::with(&[("a", "#.\n..\n"), ("b.txt", "Once upon\na time"), ("c.json", "{"), ("d.txt", "")]);
        let content = |reply| content(reply, &folder.base()).map(Option::unwrap);
        let level = content(r#"{"file": "a"}"#).unwrap();
        assert!(level == content(r##"{"rows": ["#.", ".."]}"##).unwrap());
        assert!(level != content(r##"{"rows": ["#.", ".#"]}"##).unwrap());
        let story = MadeContent::File(Export::new("txt", "Once upon\na time"));
        assert!(content(r#"{"file": "b.txt", "metrics": {"words": 4}}"#) == Ok(story));
        assert_refused(content(r#"{"file": "c.json"}"#).map(drop), "not valid JSON");
        assert_refused(content(r#"{"file": "d.txt"}"#).map(drop), "close it before replying");
        assert_refused(content(r#"{"file": "e.wav"}"#).map(drop), "no such file");
        assert_refused(content(r#"{"file": "a", "grid": [[0]]}"#).map(drop), "more than one of `rows`, `grid`");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(reply in damaged_text(r#"{"grid":[[0,1],[12,0]],"rows":null,"metrics":{"a":1}}"#)) {
            let base = &BaseFolder::default();
            if let Ok(Some(MadeContent::Draft { readable, draft })) = content(&reply, base) {
                let legends = ProgramLegends { chosen: None, own: None, game: None, base };
                let finisher = readable.reader.finisher(Some(&*draft), legends, &mut Remarks::default());
                prop_assert!(finisher.unwrap().finish(0, draft).is_ok());
            }
        }
    }
}
