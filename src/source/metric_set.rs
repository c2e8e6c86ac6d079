//! The metrics that a source offers, and the choice among them.

use std::any::{Any, TypeId};
use std::sync::Arc;

use pcgkit_core::suggest;
use pcgkit_metrics::grid::TagShare;

use super::external::ExternalMetrics;
use super::{Measure, measure};
use crate::io::BaseFolder;
use crate::{Artifact, Error, MetricSpec, Result, TileGrid, bail};

#[derive(Clone, Default)]
pub(crate) struct MetricSet {
    metrics: Vec<Arc<dyn Measure>>,
    special_defaults: Vec<SpecialDefaults>,
    /// Whether the content is tile grids, which have `tag:NAME` for any name.
    has_tags: bool,
    /// Why the tiles have no tags, if they have none. A metric would see only open tiles, so it is refused.
    pub missing_legend: Option<Error>,
    /// The metrics of `pcgkit.toml`, which hide any others of their names.
    pub external: ExternalMetrics,
    /// The names of a program's own metrics.
    own: Vec<String>,
    /// Finds a metric that a program gives but has not announced.
    pub search: Option<Arc<Search>>,
}

type Search = dyn Fn(&str) -> Option<Arc<dyn Measure>> + Send + Sync;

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

    /// Adds a program's own metrics, which become the default ones.
    pub fn add_own(&mut self, own: impl IntoIterator<Item = Arc<dyn Measure>>) {
        for metric in own {
            self.metrics.retain(|earlier| earlier.spec().name != metric.spec().name);
            self.metrics.insert(self.own.len(), metric.clone());
            self.own.push(metric.spec().name.clone());
        }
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
        let (special_defaults, external) = (special_defaults.cloned().collect(), self.external.clone());
        Self { metrics, special_defaults, has_tags, external, ..Self::default() }
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.metrics.iter().any(|metric| metric.spec().name == name)
    }

    pub fn specs(&self) -> Vec<MetricSpec> {
        let specs = self.metrics.iter().map(|metric| metric.spec().clone());
        specs.filter(|spec| !self.external.has(&spec.name)).chain(self.external.specs()).collect()
    }

    /// The default metrics. An example of the content is asked for only if it could change them.
    pub fn defaults(&self, example: impl FnOnce() -> Option<Arc<dyn Artifact>>) -> Vec<String> {
        let example = if self.special_defaults.is_empty() || !self.own.is_empty() { None } else { example() };
        let special = example.and_then(|example| self.special_defaults.iter().rfind(|set| (set.applies)(&*example)));
        let mut names = match special {
            _ if !self.own.is_empty() => self.own.clone(),
            Some(special) => special.names.clone(),
            None => self.specs().into_iter().filter(|spec| spec.by_default).map(|spec| spec.name).collect(),
        };
        // A program is started only by name.
        names.retain(|name| !self.external.has(name));
        names
    }

    /// The named metrics, each once. `source` is named in errors.
    pub fn select(&self, names: &[impl AsRef<str>], source: &str) -> Result<Vec<Arc<dyn Measure>>> {
        let mut chosen: Vec<Arc<dyn Measure>> = Vec::new();
        for name in names {
            for metric in self.find(name.as_ref(), source)? {
                if chosen.iter().all(|earlier| earlier.spec().name != metric.spec().name) {
                    chosen.push(metric);
                }
            }
        }
        match &self.missing_legend {
            Some(error) if chosen.iter().any(|metric| metric.needs_legend()) => Err(error.clone()),
            _ => Ok(chosen),
        }
    }

    /// Only the name of an external metric can stand for several.
    fn find(&self, name: &str, source: &str) -> Result<Vec<Arc<dyn Measure>>> {
        if let Some(scores) = self.external.find(name)? {
            return Ok(scores);
        }
        let listed = self.metrics.iter().rfind(|metric| metric.spec().name == name).cloned();
        if let Some(metric) = listed.or_else(|| TagShare::named(name).filter(|_| self.has_tags).map(measure::erase)) {
            return Ok(vec![metric]);
        }
        let specs = self.specs();
        let offered: Vec<&str> = specs.iter().map(|spec| spec.name.as_str()).collect();
        // A search takes samples, which a slip of the pen is not worth.
        let search = self.search.as_ref().filter(|_| suggest::nearest(name, offered.iter().copied()).is_none());
        search.and_then(|search| search(name)).map(|metric| vec![metric]).ok_or_else(|| unknown(name, &offered, source))
    }

    /// Sets an option of every metric that has it.
    pub fn set_option(&mut self, name: &str, value: &str, base: &BaseFolder) -> Result<()> {
        let options: Vec<_> = self.metrics.iter().flat_map(|metric| metric.spec().options.clone()).collect();
        let Some(option) = options.iter().find(|option| option.name == name) else {
            let mut known: Vec<&str> = options.iter().map(|option| option.name.as_str()).collect();
            known.sort_unstable();
            known.dedup();
            bail!("no metric has the option `{name}`{}", suggest::hint(name, known));
        };
        let context = |error: Error| error.context(format_args!("--metric-option {name}={value}"));
        let text = if option.is_file { base.read_document(value).map_err(context)? } else { value.into() };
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
        let place = offered.iter().rposition(|&offer| offer == name).ok_or_else(|| unknown(name, offered, source))?;
        if !places.contains(&place) {
            places.push(place);
        }
    }
    Ok(places)
}

fn unknown(name: &str, offered: &[&str], source: &str) -> Error {
    let (hint, word) = (suggest::hint(name, offered.iter().copied()), super::settings::shell_word(source));
    Error::new(format_args!("unknown metric `{name}` for {source}{hint} (`pcgkit list {word}` shows all)"))
}
