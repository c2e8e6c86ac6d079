//! What a generator is given once, before sampling: a training corpus, a world.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use crate::TileGrid;

/// A text setting of a generator, which names something for pcgkit to load.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputSpec {
    /// The name of the setting, as in `markov:corpus=levels/`.
    pub name: String,
    /// One line that explains it.
    pub doc: String,
    /// What its value names.
    pub kind: InputKind,
}

/// What the value of a text setting names.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum InputKind {
    /// A corpus of levels.
    Levels,
    /// A text file, or else one of these names, which the generator knows itself.
    Text(Vec<String>),
}

impl InputSpec {
    /// A setting that names a corpus.
    pub fn levels(name: &str, doc: &str) -> Self {
        Self { name: name.into(), doc: doc.into(), kind: InputKind::Levels }
    }

    /// A setting that names a text file or one of `presets`.
    pub fn text(name: &str, doc: &str, presets: &[&str]) -> Self {
        let kind = InputKind::Text(presets.iter().map(ToString::to_string).collect());
        Self { name: name.into(), doc: doc.into(), kind }
    }
}

/// What pcgkit loaded for one text setting.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Input {
    /// The levels of a corpus, in order.
    Levels(Vec<TileGrid>),
    /// A file's text.
    #[non_exhaustive]
    Text {
        /// The file as the user named it, for messages.
        name: String,
        /// Its content.
        text: String,
    },
    /// One of the names that the generator knows itself.
    Preset(String),
}

impl Input {
    /// The text of the file `name`.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Self {
        Self::Text { name: name.into(), text: text.into() }
    }
}

/// The inputs that the user named, by setting. One that was not set is absent.
pub type Inputs = BTreeMap<String, Input>;

/// What a generator made of its inputs, shared by all samples.
#[derive(Debug, Clone, Default)]
pub struct Prepared(Option<Arc<dyn Any + Send + Sync>>);

impl Prepared {
    /// Holds `value`.
    pub fn new(value: impl Any + Send + Sync) -> Self {
        Self(Some(Arc::new(value)))
    }

    /// The value, if it is a `T`.
    pub fn get<T: Any + Send + Sync>(&self) -> Option<Arc<T>> {
        self.0.clone()?.downcast().ok()
    }
}
