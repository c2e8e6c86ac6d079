//! The metrics that a source offers, and the choice among them.

use std::any::{Any, TypeId};
use std::sync::Arc;

use pcgkit_core::suggest;
use pcgkit_metrics::grid::TagShare;

use super::{Measure, input, measure};
use crate::{Artifact, Error, MetricSpec, Result, TileGrid, bail};

#[derive(Clone, Default)]
pub(crate) struct MetricSet {
    metrics: Vec<Arc<dyn Measure>>,
    special_defaults: Vec<SpecialDefaults>,
    /// Whether the content is tile grids, which have `tag:NAME` for any name.
    has_tags: bool,
    /// Why the tiles have no tags, if they have none. A metric would see only open tiles, so it is refused.
    pub missing_legend: Option<Error>,
}

type Recognise = dyn Fn(&dyn Artifact) -> bool + Send + Sync;

/// The default metrics for a sort of content that has no type of its own, such as platformer levels.
#[derive(Clone)]
struct SpecialDefaults {
    content: TypeId,
    applies: Arc<Recognise>,
    names: Vec<String>,
}

impl MetricSet {
    /// Adds a metric, which hides any earlier one of its name from the sources that it applies to.
    pub fn add(&mut self, metric: Arc<dyn Measure>) {
        self.metrics.push(metric);
    }

    pub fn add_defaults<A: Artifact>(&mut self, applies: fn(&A) -> bool, names: &[&str]) {
        self.special_defaults.push(SpecialDefaults {
            content: TypeId::of::<A>(),
            applies: Arc::new(move |artifact| (artifact as &dyn Any).downcast_ref().is_some_and(applies)),
            names: names.iter().map(ToString::to_string).collect(),
        });
    }

    /// Those that can measure this type of content.
    pub fn for_content(&self, content: TypeId) -> Self {
        let mut metrics: Vec<Arc<dyn Measure>> = Vec::new();
        for metric in self.metrics.iter().filter(|metric| metric.accepts(content)) {
            metrics.retain(|earlier| earlier.spec().name != metric.spec().name);
            metrics.push(metric.clone());
        }
        let special_defaults = self.special_defaults.iter().filter(|special| special.content == content);
        let has_tags = content == TypeId::of::<TileGrid>();
        Self { metrics, special_defaults: special_defaults.cloned().collect(), has_tags, missing_legend: None }
    }

    pub fn specs(&self) -> Vec<MetricSpec> {
        self.metrics.iter().map(|metric| metric.spec().clone()).collect()
    }

    /// The default metrics. An example of the content is asked for only if it could change them.
    pub fn defaults(&self, example: impl FnOnce() -> Option<Arc<dyn Artifact>>) -> Vec<String> {
        let example = if self.special_defaults.is_empty() { None } else { example() };
        let special = example.and_then(|example| self.special_defaults.iter().rfind(|set| (set.applies)(&*example)));
        match special {
            Some(special) => special.names.clone(),
            None => self.specs().into_iter().filter(|spec| spec.by_default).map(|spec| spec.name).collect(),
        }
    }

    /// The named metrics, each once. `source` is named in errors.
    pub fn select(&self, names: &[impl AsRef<str>], source: &str) -> Result<Vec<Arc<dyn Measure>>> {
        let tags = names.iter().filter_map(|name| TagShare::named(name.as_ref())).filter(|_| self.has_tags);
        let metrics: Vec<Arc<dyn Measure>> = tags.map(measure::erase).chain(self.metrics.iter().cloned()).collect();
        let offered: Vec<&str> = metrics.iter().map(|metric| metric.spec().name.as_str()).collect();
        let chosen: Vec<_> = places(names, &offered, source)?.into_iter().map(|place| metrics[place].clone()).collect();
        match &self.missing_legend {
            Some(error) if chosen.iter().any(|metric| metric.needs_legend()) => Err(error.clone()),
            _ => Ok(chosen),
        }
    }

    /// Sets an option of every metric that has it.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let options: Vec<_> = self.metrics.iter().flat_map(|metric| metric.spec().options.clone()).collect();
        let Some(option) = options.iter().find(|option| option.name == name) else {
            let mut known: Vec<&str> = options.iter().map(|option| option.name.as_str()).collect();
            known.sort_unstable();
            known.dedup();
            bail!("no metric has the option `{name}`{}", suggest::hint(name, known));
        };
        let context = |error: Error| error.context(format_args!("--metric-option {name}={value}"));
        let text = if option.is_file { input::read_text(value).map_err(context)? } else { value.into() };
        for metric in &mut self.metrics {
            if metric.spec().options.iter().any(|option| option.name == name) {
                *metric = metric.with_option(name, &text).map_err(context)?;
            }
        }
        Ok(())
    }
}

/// Where each of `names` is among the metrics that `source` offers, leaving out repeats.
pub(super) fn places(names: &[impl AsRef<str>], offered: &[&str], source: &str) -> Result<Vec<usize>> {
    let mut places = Vec::new();
    for name in names.iter().map(AsRef::as_ref) {
        let Some(place) = offered.iter().rposition(|&offer| offer == name) else {
            let hint = suggest::hint(name, offered.iter().copied());
            bail!(
                "unknown metric `{name}` for {source}{hint} (`pcgkit list {}` shows all)",
                super::settings::shell_word(source)
            );
        };
        if !places.contains(&place) {
            places.push(place);
        }
    }
    Ok(places)
}
