//! What a generator makes.

use std::any::Any;

use crate::Picture;

/// One piece of content: a level, a height map, a sound.
///
/// Both methods are optional. Without them the content can still be measured, but figures cannot
/// show it and `generate` cannot save it.
pub trait Artifact: Any + Send + Sync {
    /// How the content looks, for contact sheets and the strips under plots.
    fn picture(&self) -> Option<Picture> {
        None
    }

    /// The content as a file.
    fn export(&self) -> Option<Export> {
        None
    }
}

/// An artifact as the bytes of a file.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Export {
    /// The file name's ending, without the dot.
    pub extension: String,
    /// The whole file.
    pub bytes: Vec<u8>,
}

impl Export {
    /// A file whose name ends in `extension`.
    pub fn new(extension: impl Into<String>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { extension: extension.into(), bytes: bytes.into() }
    }
}
