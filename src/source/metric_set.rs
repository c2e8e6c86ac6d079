//! The metrics that a source offers, and the choice among them.

use std::any::TypeId;
use std::sync::Arc;

use pcgkit_core::{Subject, suggest};

use super::Measure;
use super::external::ExternalMetrics;
use super::settings::shell_word;
use crate::io::BaseFolder;
use crate::kinds::{self, Kind};
use crate::{Artifact, Error, MetricSpec, Result, bail};

#[derive(Clone, Default)]
pub(crate) struct MetricSet {
    metrics: Vec<Arc<dyn Measure>>,
    /// The kind of the source's content. A registry's set is for every kind, and has none.
    pub kind: Option<&'static dyn Kind>,
    /// Whether it has the kinds' own metrics, without which their special defaults would name nothing.
    has_builtin: bool,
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

impl MetricSet {
    /// Adds a metric, which hides any earlier one of its name from the sources that it applies to.
    pub fn add(&mut self, metric: Arc<dyn Measure>) {
        self.metrics.push(metric);
    }

    /// Adds the metrics of every kind.
    pub fn add_builtin(&mut self) {
        self.metrics.extend(kinds::ALL.iter().flat_map(|kind| kind.metrics()));
        self.has_builtin = true;
    }

    /// Adds a program's own metrics, which become the default ones.
    pub fn add_own(&mut self, own: impl IntoIterator<Item = Arc<dyn Measure>>) {
        for metric in own {
            self.metrics.retain(|earlier| earlier.spec().name != metric.spec().name);
            self.metrics.insert(self.own.len(), metric.clone());
            self.own.push(metric.spec().name.clone());
        }
    }

    /// Those that can measure this type of content.
    pub fn for_content(&self, content: TypeId) -> Self {
        let mut metrics: Vec<Arc<dyn Measure>> = Vec::new();
        for metric in self.metrics.iter().filter(|metric| metric.accepts(content)) {
            metrics.retain(|earlier| earlier.spec().name != metric.spec().name);
            metrics.push(metric.clone());
        }
        Self {
            metrics,
            kind: Some(kinds::of_type(content)),
            has_builtin: self.has_builtin,
            external: self.external.clone(),
            ..Self::default()
        }
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.metrics.iter().any(|metric| metric.spec().name == name)
    }

    pub fn specs(&self) -> Vec<MetricSpec> {
        let specs = self.metrics.iter().map(|metric| metric.spec().clone());
        specs.filter(|spec| !self.external.has(&spec.name)).chain(self.external.specs()).collect()
    }

    pub fn require_legend(&self) -> Result<()> {
        match &self.missing_legend {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// The default metrics. An example of the content is asked for only if it could change them.
    pub fn defaults(&self, example: &dyn Fn() -> Option<Arc<dyn Artifact>>) -> Vec<String> {
        let mut names = if !self.own.is_empty() {
            self.own.clone()
        } else if self.has_builtin
            && let Some(special) = self.kind.and_then(|kind| kind.special_defaults(example))
        {
            special
        } else {
            self.specs().into_iter().filter(|spec| spec.by_default).map(|spec| spec.name).collect()
        };
        // A program is started only by name.
        names.retain(|name| !self.external.has(name));
        names
    }

    /// The named metrics, each once. `source` is named in errors.
    pub fn select(&self, names: &[impl AsRef<str>], source: &str) -> Result<Vec<Arc<dyn Measure>>> {
        let mut chosen: Vec<Arc<dyn Measure>> = Vec::new();
        for name in names.iter().map(AsRef::as_ref) {
            for metric in self.find(name, source).map_err(|error| about_metric(error, name))? {
                if chosen.iter().all(|earlier| earlier.spec().name != metric.spec().name) {
                    chosen.push(metric);
                }
            }
        }
        if chosen.iter().any(|metric| metric.needs_legend()) {
            self.require_legend()?;
        }
        Ok(chosen)
    }

    /// Only the name of an external metric can stand for several.
    fn find(&self, name: &str, source: &str) -> Result<Vec<Arc<dyn Measure>>> {
        if let Some(scores) = self.external.find(name)? {
            return Ok(scores);
        }
        let listed = self.metrics.iter().rfind(|metric| metric.spec().name == name).cloned();
        if let Some(metric) = listed.or_else(|| self.kind?.unlisted_metric(name)) {
            return Ok(vec![metric]);
        }
        let specs = self.specs();
        let offered: Vec<&str> = specs.iter().map(|spec| spec.name.as_str()).collect();
        // A search takes samples, which a misspelt name is not worth.
        let is_misspelt = suggest::nearest(name, offered.iter().copied()).is_some();
        if !is_misspelt
            && let Some(search) = &self.search
            && let Some(metric) = search(name)
        {
            return Ok(vec![metric]);
        }
        Err(unknown_metric(name, &offered, source))
    }

    /// Sets an option of every metric that has it. If it names a file, its path starts in `base`.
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

pub(super) fn about_metric(error: Error, name: &str) -> Error {
    error.about(Subject::Metric(name.into()))
}

pub(super) fn unknown_metric(name: &str, offered: &[&str], source: &str) -> Error {
    let hint = suggest::hint(name, offered.iter().copied());
    Error::new(format_args!(
        "unknown metric `{name}` for {source}{hint} (`pcgkit list {}` shows all)",
        shell_word(source)
    ))
}
