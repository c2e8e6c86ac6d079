//! What makes or holds content.
//!
//! A generator can be asked for more, a corpus has only its levels, and a table only numbers. They are
//! three types, so that an analysis states in its signature which it needs.

mod builtin;
pub(crate) mod category;
mod corpus;
mod definitions;
pub(crate) mod digest;
pub(crate) mod external;
mod game;
mod generator;
mod input;
mod labelled_path;
pub(crate) mod labels;
mod metric_set;
mod metric_table;
pub(crate) mod named;
mod needs;
mod of_sample;
mod open;
mod param_range;
pub(crate) mod population;
mod producer;
mod registry;
mod selection;
mod stored;
pub(crate) mod table;
#[cfg(test)]
mod tests;

use pcgkit_core::{Subject, bail_about};

pub use corpus::Corpus;
pub(crate) use game::{GameChoice, TagSource};
pub use generator::GeneratorSource;
pub(crate) use labels::Labels;
pub(crate) use metric_set::MetricSet;
use metric_set::SourceMetrics;
pub use metric_table::MetricTable;
pub(crate) use of_sample::{FAILED, Fingerprint, TIME};
pub use open::SourceOptions;
pub use param_range::ParamRange;
pub(crate) use param_range::Swept;
pub(crate) use producer::{Producer, Requests};
pub use registry::Registry;
pub(crate) use selection::{Computation, Formulas, Selection};

pub(crate) use crate::io::settings;
pub(crate) use crate::kinds::measure::Measure;
pub(crate) use crate::kinds::product::{Failure, Outcome, Product, catch_panic};
use crate::{Error, MetricSpec, Result};

/// Anything that can stand as SOURCE on the command line.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Source {
    /// Makes content from parameters and seeds.
    Generator(GeneratorSource),
    /// Holds finished levels.
    Corpus(Corpus),
    /// Holds measurements only.
    Table(MetricTable),
}

impl Source {
    /// What reports call it.
    pub fn name(&self) -> String {
        match self {
            Self::Generator(generator) => generator.label(),
            Self::Corpus(corpus) => corpus.name().into(),
            Self::Table(table) => table.name().into(),
        }
    }

    /// Gives it another name in reports.
    pub(crate) fn call(&mut self, name: &str) {
        match self {
            Self::Generator(generator) => generator.alias = Some(name.into()),
            Self::Corpus(corpus) => corpus.name = name.into(),
            Self::Table(table) => table.name = name.into(),
        }
    }

    pub(crate) fn labels(&self) -> &Labels {
        match self {
            Self::Generator(_) => &labels::NONE,
            Self::Corpus(corpus) => &corpus.labels,
            Self::Table(table) => &table.labels,
        }
    }

    /// The source with only these rows of a set of its outputs.
    pub(crate) fn keeping_rows(&self, rows: &[usize]) -> Self {
        match self {
            Self::Generator(generator) => Self::Generator(generator.keeping_rows(rows)),
            Self::Corpus(corpus) => Self::Corpus(corpus.keeping_rows(rows)),
            Self::Table(table) => Self::Table(table.keeping_rows(rows)),
        }
    }

    /// The metrics that it offers.
    pub fn metrics(&self) -> Vec<MetricSpec> {
        match self {
            Self::Generator(generator) => generator.metrics.specs(),
            Self::Corpus(corpus) => corpus.metrics.specs(),
            Self::Table(table) => table.specs(),
        }
    }

    /// The names of the metrics that are measured when none is asked for.
    pub fn default_metrics(&self) -> Vec<String> {
        match self {
            Self::Generator(generator) => generator.default_metrics(),
            Self::Corpus(corpus) => corpus.default_metrics(),
            Self::Table(table) => table.default_metrics(),
        }
    }

    /// What has been noticed about the source so far, in reading it or in sampling it.
    pub fn warnings(&self) -> Vec<String> {
        match self {
            Self::Generator(generator) => generator.warnings(),
            Self::Corpus(corpus) => [corpus.remarks.warnings.clone(), corpus.metrics.warnings(&corpus.name)].concat(),
            Self::Table(table) => table.remarks.warnings.clone(),
        }
    }

    /// What was skipped or chosen in reading it, which is worth telling but casts no doubt on the result.
    pub fn notes(&self) -> &[String] {
        match self {
            Self::Generator(generator) => &generator.remarks.notices,
            Self::Corpus(corpus) => &corpus.remarks.notices,
            Self::Table(table) => &table.remarks.notices,
        }
    }

    /// Whether measuring this metric would start a program of `pcgkit.toml`, which only the user may ask for.
    pub(crate) fn needs_program_for(&self, metric: &str) -> bool {
        self.programs_for(metric).next().is_some()
    }

    /// The names in `pcgkit.toml` of the programs that measuring this metric would start.
    pub(crate) fn programs_for(&self, metric: &str) -> impl Iterator<Item = String> {
        let is_program = |name: &String| self.metric_set().is_some_and(|metrics| metrics.external.has(name));
        let head = |name: String| name.split('.').next().unwrap_or_default().to_owned();
        self.ingredients(metric).into_iter().filter(is_program).map(head)
    }

    /// Whether the name is that of a metric whose values are texts. It may start an external metric.
    pub(crate) fn is_category(&self, name: &str) -> bool {
        match self {
            Self::Table(table) => table.is_category(name),
            _ => self.metric_set().is_some_and(|metrics| metrics.is_category(name)),
        }
    }

    /// The categories whose shares are shown when no metric is named.
    pub(crate) fn default_categories(&self) -> Vec<String> {
        match self {
            Self::Table(table) => table.default_categories(),
            _ => self.metric_set().map(MetricSet::own_categories).unwrap_or_default(),
        }
    }

    /// Whether a name is that of one of its metrics, of a formula or of a parameter.
    pub(crate) fn has_metric(&self, name: &str) -> bool {
        match self {
            Self::Table(table) => selection::is_known(&table, name),
            _ => self.offer().is_some_and(|offer| selection::is_known(&offer, name)),
        }
    }

    /// The metrics of its own that a name stands for, through any formulas.
    pub(crate) fn ingredients(&self, name: &str) -> Vec<String> {
        match self {
            Self::Table(table) => selection::ingredients(&table, name),
            _ => self.offer().map(|offer| selection::ingredients(&offer, name)).unwrap_or_default(),
        }
    }

    /// Whether the metric is a time, or is computed from one, and so differs from run to run.
    pub(crate) fn rests_on_time(&self, metric: &str) -> bool {
        self.ingredients(metric).iter().any(|name| name == TIME)
    }

    /// A table has none, since it has no content.
    pub(crate) fn metric_set(&self) -> Option<&MetricSet> {
        self.offer().map(|offer| offer.set)
    }

    fn offer(&self) -> Option<SourceMetrics<'_>> {
        match self {
            Self::Generator(generator) => {
                Some(SourceMetrics { set: &generator.metrics, params: generator.params(), source: generator.name() })
            }
            Self::Corpus(corpus) => Some(SourceMetrics { set: &corpus.metrics, params: &[], source: corpus.name() }),
            Self::Table(_) => None,
        }
    }

    /// Ends the processes of its program, which start again if it is asked for more.
    pub(crate) fn end_idle_programs(&self) {
        if let Self::Generator(generator) = self {
            generator.producer.restart();
        }
    }

    /// What the programs behind it wrote when they first failed.
    pub(crate) fn evidence(&self) -> Vec<String> {
        match self {
            Self::Generator(generator) => {
                generator.producer.evidence().into_iter().chain(generator.metrics.external.evidence()).collect()
            }
            Self::Corpus(corpus) => corpus.metrics.external.evidence().collect(),
            Self::Table(_) => Vec::new(),
        }
    }

    /// An error if its levels, or those that it was trained on, have no legend and so no solid tiles.
    pub(crate) fn require_legend(&self) -> Result<()> {
        match self {
            Self::Generator(generator) => generator.metrics.require_legend(),
            Self::Corpus(corpus) => corpus.require_legend(),
            Self::Table(_) => Ok(()),
        }
    }

    /// The generator, or an error that says why this is none.
    pub fn into_generator(self) -> Result<GeneratorSource> {
        let what = match self {
            Self::Generator(generator) => return Ok(generator),
            Self::Corpus(_) => "a corpus of finished levels",
            Self::Table(_) => "a table of measurements",
        };
        let name = self.name();
        bail_about!(
            Subject::Source(name.clone()),
            "`{name}` is {what}, which has no parameters or seeds; this needs a generator"
        )
    }
}

fn about_source(error: Error, text: &str) -> Error {
    error.about(Subject::Source(text.into()))
}

/// Makes a parameter, a text setting or an option of a corpus the subject of an error.
fn about_parameter(error: Error, name: &str) -> Error {
    error.about(Subject::Parameter(name.into()))
}

/// The parameters that an error is about.
fn parameters_of(error: &Error) -> impl Iterator<Item = &str> {
    error.subjects().iter().filter_map(|subject| match subject {
        Subject::Parameter(name) => Some(name.as_str()),
        _ => None,
    })
}
