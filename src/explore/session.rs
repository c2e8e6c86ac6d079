//! What the command line settled, and what the page has made since.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::api::world::Desk;
use crate::commands::adjectives::method::Model;
use crate::commands::populate::Opening;
use crate::sample::Sampling;
use crate::{MetricSpec, ParamRange, Source};

/// Something with the word that names it on a command line.
#[derive(Clone)]
pub(crate) struct Named<T> {
    pub word: String,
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
    /// The options that every command shown on the page must repeat, each as `--NAME` and its value.
    pub common_options: Vec<(String, String)>,
    /// Where labels, models and worlds are saved.
    pub folder: PathBuf,
    pub opening: Opening,
    pub model: Mutex<Option<Named<Arc<Model>>>>,
    pub made: Made,
}

/// The state that the page builds up.
#[derive(Default)]
pub(crate) struct Made {
    pub(super) seconds_per_sample: OnceLock<f64>,
    /// The lines that the page has added to the file of labels.
    pub(super) labels: Mutex<Vec<Vec<u8>>>,
    pub(super) world: Mutex<Option<Desk>>,
}

/// One request's panic must not lock all later ones out.
pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
