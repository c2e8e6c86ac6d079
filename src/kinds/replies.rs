//! How a kind finishes the content that a program gives.

use std::collections::BTreeMap;
use std::sync::Arc;

use pcgkit_metrics::games::{Game, Tags};

use super::legend::{LegendChoice, NamedLegend};
use super::read::Draft;
use crate::io::BaseFolder;
use crate::{Artifact, Error, Result};

/// Of the tiles or metrics that come unannounced, which a faulty program could invent without end.
const MOST_SURPRISES: usize = 100;

/// Where a program's content may get its tags from.
#[derive(Debug, Clone, Copy)]
pub(crate) struct ProgramLegends<'a> {
    /// `--legend` or `--solid`, which wins.
    pub chosen: Option<&'a LegendChoice>,
    /// The one in the program's greeting.
    pub own: Option<&'a NamedLegend>,
    /// The game that the user or the greeting names, which may bring a legend.
    pub game: Option<&'static dyn Game>,
    pub base: &'a BaseFolder,
}

/// Turns one program's drafts into content, and keeps what it notices on the way.
pub(crate) trait Finisher: Send + Sync {
    /// Many threads call this at once. An error fails the sample.
    fn finish(&self, seed: u32, draft: Arc<dyn Draft>) -> Result<Arc<dyn Artifact>>;

    /// All besides the program that decides its content, each part after a space. It keys the store.
    fn identity(&self) -> String {
        String::new()
    }

    /// Those of its legend, and of the content so far.
    fn tags(&self) -> Tags {
        Tags::default()
    }

    /// The game that its legend names, with the legend's name.
    fn game(&self) -> Option<(&'static str, &str)> {
        None
    }

    /// Why the content has no tags, if it needs a legend and has none.
    fn missing_legend(&self) -> Option<Error> {
        None
    }

    /// What may make results wrong. It must not depend on the threads.
    fn warnings(&self, _source: &str) -> Vec<String> {
        Vec::new()
    }

    /// Notes for the terminal alone, which may depend on the number of `requests` so far.
    fn notes(&self, _source: &str, _requests: usize) -> Vec<String> {
        Vec::new()
    }
}

/// For a kind whose drafts are its content.
pub(super) struct Unchanged;

impl Finisher for Unchanged {
    fn finish(&self, _seed: u32, draft: Arc<dyn Draft>) -> Result<Arc<dyn Artifact>> {
        Ok(draft)
    }
}

/// Keeps only the least keys, which are the same in whatever order the threads found them.
pub(crate) fn limit_surprises<K: Ord, V>(surprises: &mut BTreeMap<K, V>) {
    if surprises.len() > MOST_SURPRISES {
        surprises.pop_last();
    }
}
