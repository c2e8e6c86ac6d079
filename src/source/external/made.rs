//! What a program gave for one request, before a legend gives its tiles a meaning.

use std::path::Path;

use serde_json::Value as Json;

use super::fault::Fault;
use super::protocol::{Reply, metrics_of};
use crate::io::{BaseFolder, Remarks, limits, paths};
use crate::source::Requests;
use crate::source::legend::{Alphabet, Census, spelling};
use crate::source::levels::formats::{self, Format, Request};
use crate::source::levels::raw::RawLevel;
use crate::{Artifact, Export, Picture, Result, bail};

/// An image of more colours is a picture, and not a level with a pixel per tile.
const MOST_TILE_COLOURS: usize = 64;

/// Brings requests to a program.
pub trait Maker: Send + Sync {
    /// Calls `deliver` with each request's index, in order. An error stops the run.
    fn make(&self, requests: &Requests, deliver: &mut Deliver) -> Result<()>;

    /// The end of what a program that is still running has written to stderr.
    fn stderr(&self) -> String {
        String::new()
    }
}

pub type Deliver<'a> = dyn FnMut(usize, Result<Made, Fault>) -> Result<()> + 'a;

#[derive(Debug, Clone, Default)]
pub struct Made {
    pub content: Option<Content>,
    pub metrics: Vec<(String, Option<f64>)>,
    pub picture: Option<Picture>,
    pub remarks: Remarks,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    Level(RawLevel),
    Other(Export),
}

/// Content that is no tile grid, which can only be shown, saved, and sent to external metrics.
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
    /// Paths in the reply start from `folder`.
    pub fn from_reply(mut reply: Reply, folder: &Path, base: &BaseFolder, wants_picture: bool) -> Result<Self> {
        let mut made = Self { metrics: metrics_of(&mut reply)?, ..Self::default() };
        let mut take = |key| reply.get_mut(key).map(Json::take).filter(|value| !value.is_null());
        match (take("rows"), take("grid"), take("file")) {
            (Some(rows), None, None) | (None, Some(rows), None) => {
                let level = formats::json::from_value(&rows, &mut made.remarks);
                made.content = Some(Content::Level(level.map_err(|error| error.context("in its reply"))?));
            }
            (None, None, Some(Json::String(name))) => {
                let read = made.read_file(&folder.join(name), base, wants_picture);
                read.map_err(|error| error.context("the `file` in its reply"))?;
            }
            (None, None, Some(_)) => bail!("`file` in its reply must be a path"),
            (None, None, None) if reply.contains_key("metrics") => {}
            (None, None, None) => bail!("its reply holds neither content nor metrics"),
            _ => bail!("its reply has more than one of `rows`, `grid` and `file`"),
        }
        if let Some(name) = reply.get("picture").and_then(Json::as_str).filter(|_| wants_picture) {
            match base
                .read_bytes(folder.join(name), limits::DOCUMENT_BYTES)
                .and_then(|bytes| formats::png::parse(&bytes))
            {
                Ok(image) => made.picture = Some(picture_of(&image)),
                Err(error) => made.remarks.warn(format!("its `picture` is left out: {error}")),
            }
        }
        Ok(made)
    }

    /// A file is a level if it reads as one. If its name or the reply's metrics leave that in doubt, it must
    /// read without a fault, and is otherwise kept as it is.
    fn read_file(&mut self, path: &Path, base: &BaseFolder, wants_picture: bool) -> Result<()> {
        let is_doubtful = Format::of(path).is_none() || !self.metrics.is_empty();
        let mut remarks = Remarks::default();
        let level = match formats::read(&Request { path, base, layer: None, is_levels: false }, &mut remarks) {
            Ok(formats::Content::Levels(mut levels) | formats::Content::Layers(mut levels)) if levels.len() == 1 => {
                levels.pop().filter(|_| !is_doubtful || remarks.warnings.is_empty())
            }
            Ok(formats::Content::Other(formats::EMPTY)) if !is_doubtful => {
                bail!("it is empty; close it before replying")
            }
            Ok(formats::Content::Broken(error)) | Err(error) if !is_doubtful => return Err(error),
            _ => None,
        };
        let is_picture = |level: &RawLevel| {
            level.alphabet == Alphabet::Colours && Census::of(&level.tiles).kinds().count() > MOST_TILE_COLOURS
        };
        self.content = Some(match level {
            Some(level) if !is_picture(&level) => {
                self.remarks.append(remarks);
                Content::Level(level)
            }
            image => {
                self.picture = image.as_ref().filter(|_| wants_picture).map(picture_of);
                Content::Other(Export::new(paths::extension(path), base.read_bytes(path, limits::DOCUMENT_BYTES)?))
            }
        });
        Ok(())
    }

    /// What differs from another answer to the same request, if anything does.
    pub fn difference(&self, other: &Self) -> Option<String> {
        if self.content != other.content {
            return Some("other content".into());
        }
        let value = |made: &Self, name: &str| made.metrics.iter().find(|(own, _)| own == name)?.1;
        let mut names = self.metrics.iter().chain(&other.metrics).map(|(name, _)| name);
        names.find(|name| value(self, name) != value(other, name)).map(|name| format!("another `{name}`"))
    }
}

fn picture_of(image: &RawLevel) -> Picture {
    let colour = |x, y| spelling::colour_of(image.tiles.at(y * image.width + x)).unwrap_or([255; 3]);
    Picture::from_fn(image.width, image.height(), colour).shrunk_to(2048)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{Folder, assert_refused, damaged_text, seeded};

    fn made(reply: &str, folder: &Path) -> Result<Made> {
        Made::from_reply(
            serde_json::from_str(reply).map_err(crate::Error::new)?,
            Path::new(""),
            &BaseFolder::new(folder),
            true,
        )
    }

    #[test]
    fn a_file_is_a_level_only_if_it_reads_as_one() {
        let folder = Folder::with(&[("a", "#.\n..\n"), ("b.txt", "Once upon\na time"), ("c.json", "{"), ("d.txt", "")]);
        let content = |reply| made(reply, &folder.at("")).map(|made| made.content.unwrap());
        assert_eq!(content(r#"{"file": "a"}"#), content(r##"{"rows": ["#.", ".."]}"##));
        let story = Content::Other(Export::new("txt", "Once upon\na time"));
        assert_eq!(content(r#"{"file": "b.txt", "metrics": {"words": 4}}"#), Ok(story));
        assert_refused(content(r#"{"file": "c.json"}"#), "not valid JSON");
        assert_refused(content(r#"{"file": "d.txt"}"#), "close it before replying");
        assert_refused(content(r#"{"file": "e.wav"}"#), "no such file");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(reply in damaged_text(r#"{"grid":[[0,1],[12,0]],"rows":null,"metrics":{"a":1}}"#)) {
            if let Ok(Made { content: Some(Content::Level(level)), .. }) = made(&reply, Path::new("")) {
                prop_assert!(level.is_rectangle());
            }
        }
    }
}
