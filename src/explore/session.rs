//! One version of the user's sources, and what the page has made since it was started.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use super::api::world::WorldEditor;
use super::snapshot::Snapshot;
use super::watch::Stamps;
use crate::commands::adjectives::method::Model;
use crate::commands::populate::WorldOptions;
use crate::io::BaseFolder;
pub(super) use crate::lock::lock;
use crate::sample::Sampling;
use crate::{MetricSpec, ParamRange, Source};

/// Something with the text that names it in an option.
#[derive(Clone)]
pub(crate) struct Named<T> {
    pub text: String,
    pub value: T,
}

/// All that an edit replaces.
pub(crate) struct Session {
    /// Counted from 1.
    pub version: u32,
    pub source: Named<Source>,
    pub reference: Option<Named<Source>>,
    /// The metrics that the page may ask for. Those marked as default are shown with each sample.
    pub metrics: Vec<MetricSpec>,
    /// Narrower ranges for sliders.
    pub params: Vec<ParamRange>,
    pub sampling: Sampling,
    /// Samples per point of a curve, unless the generator's speed is to decide.
    pub samples: Option<usize>,
    /// The options that every command of the page must repeat, each with its values.
    pub common_options: Vec<(&'static str, Vec<String>)>,
    /// The files that a program reads when it starts, as they were when this version was opened.
    pub(super) code: Stamps,
    pub(super) seconds_per_sample: OnceLock<f64>,
    /// Some of its samples, for a later version to be compared with.
    pub(super) snapshot: Mutex<Option<Arc<Snapshot>>>,
    pub(super) is_retired: AtomicBool,
}

impl Session {
    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        [&self.source].into_iter().chain(&self.reference).map(|named| &named.value)
    }

    pub(super) fn is_retired(&self) -> bool {
        self.is_retired.load(Ordering::Relaxed)
    }
}

/// All that outlasts an edit.
pub(crate) struct Work {
    /// Where labels, models and worlds are saved.
    pub folder: PathBuf,
    /// It knows what the page has read, which saving must not write.
    pub base: BaseFolder,
    pub world_options: WorldOptions,
    /// The adjective models that the page may choose from, the preferred one first.
    pub models: Mutex<Vec<Named<Arc<Model>>>>,
    /// The labels that the page has added to their file, in order.
    pub(super) labels: Mutex<Vec<AddedLabel>>,
    pub(super) world: Mutex<Option<WorldEditor>>,
    pub(super) before: Mutex<Before>,
    /// Set by Ctrl-C.
    pub(super) is_closing: AtomicBool,
}

pub(super) struct AddedLabel {
    pub line: Vec<u8>,
    /// As the page sent it.
    pub label: serde_json::Value,
}

/// What the present version is compared with.
#[derive(Default, Clone)]
pub(super) struct Before {
    pub snapshot: Option<Arc<Snapshot>>,
    /// Whether an edit leaves it as it is.
    pub is_pinned: bool,
}
