//! What the command line settled, and what the page has made since.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::api::world::WorldEditor;
use crate::commands::adjectives::method::Model;
use crate::commands::populate::WorldOptions;
use crate::io::BaseFolder;
use crate::sample::Sampling;
use crate::{MetricSpec, ParamRange, Source};

/// Something with the text that names it in an option.
#[derive(Clone)]
pub(crate) struct Named<T> {
    pub text: String,
    pub value: T,
}

pub(crate) struct Session {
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
    /// Where labels, models and worlds are saved.
    pub folder: PathBuf,
    /// It knows what the session has read, which saving must not write.
    pub base: BaseFolder,
    pub world_options: WorldOptions,
    pub model: Mutex<Option<Named<Arc<Model>>>>,
    pub made: PageState,
}

/// The state that the page builds up.
#[derive(Default)]
pub(crate) struct PageState {
    pub(super) seconds_per_sample: OnceLock<f64>,
    /// The lines that the page has added to the file of labels.
    pub(super) labels: Mutex<Vec<Vec<u8>>>,
    pub(super) world: Mutex<Option<WorldEditor>>,
}

/// One request's panic must not lock all later ones out.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
