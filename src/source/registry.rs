//! The generators and metrics that can be asked for by name.

use std::any::TypeId;
use std::sync::Arc;

use super::external::HostedGenerator;
use super::producer::{Native, Producer};
use super::settings::Setting;
use super::{GeneratorSource, MetricSet, SourceOptions};
use crate::io::BaseFolder;
use crate::io::config::Config;
use crate::kinds::measure::erase;
use crate::progress::Progress;
use crate::{Generator, InputSpec, Inputs, Metric, MetricSpec, ParamSpec, Result};

/// Generators and metrics by name. [`Registry::open`] turns a SOURCE into something to sample.
#[derive(Clone, Default)]
pub struct Registry {
    pub(crate) generators: Vec<Entry>,
    pub(crate) hosted: Vec<HostedGenerator>,
    pub(crate) metrics: MetricSet,
    pub(crate) config: Arc<Config>,
    /// Where the relative paths of sources, options and `config` start.
    pub(crate) base: BaseFolder,
    /// Set while a report, which anyone may have written, says what to open.
    pub(crate) refuses_programs: bool,
    /// That of the run whose sources it opens.
    pub(crate) progress: Progress,
}

/// A generator type, without the type.
#[derive(Clone)]
pub(crate) struct Entry {
    pub name: String,
    pub about: &'static str,
    pub params: Vec<ParamSpec>,
    pub inputs: Vec<InputSpec>,
    pub output: TypeId,
    pub game: Option<&'static str>,
    pub start: Start,
}

#[derive(Clone, Copy)]
pub(crate) enum Start {
    /// The entry's parameters hold whatever the inputs are.
    Fixed(fn(Inputs) -> Result<Arc<dyn Producer>>),
    /// Its inputs decide its parameters and metrics, so it opens itself from its settings and its place in the run.
    Opens(fn(Vec<Setting>, usize, &SourceOptions, &BaseFolder) -> Result<GeneratorSource>),
}

impl std::fmt::Debug for Registry {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Registry").field("generators", &self.generator_names()).finish_non_exhaustive()
    }
}

impl Registry {
    /// Adds a generator, in place of any that has the name.
    #[must_use]
    pub fn generator<G: Generator>(mut self, name: &str) -> Self {
        self.generators.retain(|entry| entry.name != name);
        self.generators.push(Entry {
            name: name.into(),
            about: G::about(),
            params: G::specs(),
            inputs: G::inputs(),
            output: TypeId::of::<G::Output>(),
            game: G::game(),
            start: Start::Fixed(Native::<G>::start),
        });
        self
    }

    /// Adds a metric, in place of any that has its name and measures the same content.
    #[must_use]
    pub fn metric(mut self, metric: impl Metric) -> Self {
        self.metrics.add(erase(metric));
        self
    }

    /// The names of the generators.
    pub fn generator_names(&self) -> Vec<&str> {
        self.generators.iter().map(|entry| entry.name.as_str()).collect()
    }

    /// Every metric, whatever it measures.
    pub(crate) fn metrics(&self) -> Vec<MetricSpec> {
        self.metrics.specs()
    }
}
