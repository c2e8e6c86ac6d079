//! Refusing a source that cannot give what a command needs, before any of it is sampled.

use std::any::TypeId;

use pcgkit_core::{Subject, bail_about};

use super::Source;
use crate::{Result, TileGrid};

impl Source {
    /// An error unless its content is tile grids. `user` is what needs them, such as a command or an option.
    pub(crate) fn require_grids(&self, user: &str) -> Result<()> {
        let is_of_grids = |content: TypeId| content == TypeId::of::<TileGrid>();
        let what = match self {
            Self::Generator(generator) => match generator.metrics.kind {
                Some(kind) if !is_of_grids(kind.content_type()) => format!("makes {}", kind.name()),
                _ => return Ok(()),
            },
            Self::Corpus(corpus) if is_of_grids(corpus.kind.content_type()) => return Ok(()),
            Self::Corpus(corpus) => format!("holds {}", corpus.kind.name()),
            Self::Table(_) => "is a table of measurements".into(),
        };
        let name = self.name();
        bail_about!(
            Subject::Source(name.clone()),
            "`{name}` {what}, so it has no tile grids, which {user} needs; name a generator or a corpus of levels"
        )
    }
}
