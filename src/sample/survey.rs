//! Any source with the metrics to measure, for the analyses that need only a set of outputs.

use std::sync::Arc;

use pcgkit_core::bail_option;

use super::parallel::{Finished, Measured, measure_and_record};
use super::samples::Origin;
use super::store::{Keeper, StoredSource};
use super::{Plan, Sampler, Samples, Sampling, Status, WithContent};
use crate::progress::Unit;
use crate::source::{FAILED, Fingerprint, Measure, Product, Selection, TIME};
use crate::{Corpus, MetricSpec, MetricTable, Result, Source};

/// Gives [`Samples`] of a generator, a corpus or a table alike.
#[derive(Clone)]
pub struct Survey(Surveyed);

#[derive(Clone)]
enum Surveyed {
    Generator(Sampler),
    Corpus { corpus: Corpus, metrics: Selection<Arc<dyn Measure>>, sampling: Sampling },
    Table { table: MetricTable, metrics: Vec<MetricSpec>, sampling: Sampling },
}

impl From<Sampler> for Survey {
    fn from(sampler: Sampler) -> Self {
        Self(Surveyed::Generator(sampler))
    }
}

impl std::fmt::Debug for Survey {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Survey").field("metrics", &self.metrics()).finish_non_exhaustive()
    }
}

impl Survey {
    /// Measures the named metrics, or the source's default ones if none is named.
    pub fn new(source: &Source, metrics: &[&str]) -> Result<Self> {
        Self::with_sampling(source, metrics, Sampling::default())
    }

    pub(crate) fn with_sampling(source: &Source, metrics: &[&str], sampling: Sampling) -> Result<Self> {
        let names = || match metrics {
            [] => source.default_metrics(),
            named => named.iter().map(ToString::to_string).collect(),
        };
        let survey = Self(match source {
            Source::Generator(generator) => {
                let mut sampler = Sampler::new(generator, metrics)?;
                sampler.sampling = sampling.of_source(generator.name());
                Surveyed::Generator(sampler)
            }
            Source::Corpus(corpus) => {
                let metrics = corpus.metrics.select(&names(), &[], corpus.name())?;
                let stage = sampling.progress.later_stage(&format!("measuring {}", corpus.name()), Unit::SAMPLES);
                Surveyed::Corpus { corpus: corpus.clone(), metrics, sampling: Sampling { stage, ..sampling } }
            }
            Source::Table(table) => {
                let metrics = table.select(&names())?.specs;
                Surveyed::Table { table: table.clone(), metrics, sampling }
            }
        });
        if survey.metrics().is_empty() {
            bail_option!("metric", "{} has no default metrics; name one with --metric", source.name());
        }
        Ok(survey)
    }

    pub(crate) fn without_metrics(source: &Source, sampling: Sampling) -> Self {
        Self(match source {
            Source::Generator(generator) => Surveyed::Generator(Sampler::without_metrics(generator, sampling)),
            Source::Corpus(corpus) => {
                Surveyed::Corpus { corpus: corpus.clone(), metrics: Selection::default(), sampling }
            }
            Source::Table(table) => Surveyed::Table { table: table.clone(), metrics: Vec::new(), sampling },
        })
    }

    /// It gives only these rows of those that it would.
    pub(crate) fn keeping_rows(mut self, rows: &[usize]) -> Self {
        match &mut self.0 {
            Surveyed::Generator(sampler) => *sampler = sampler.keeping_rows(rows),
            Surveyed::Corpus { corpus, .. } => *corpus = corpus.keeping_rows(rows),
            Surveyed::Table { table, .. } => *table = table.keeping_rows(rows),
        }
        self
    }

    /// Takes other seeds, if the source is a generator. The default is 0.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.sampling_mut().seed = seed;
        self
    }

    /// Records `value` wherever a metric is undefined.
    #[must_use]
    pub fn undefined_as(mut self, value: f64) -> Self {
        self.sampling_mut().undefined = Some(value);
        self
    }

    fn sampling_mut(&mut self) -> &mut Sampling {
        match &mut self.0 {
            Surveyed::Generator(sampler) => &mut sampler.sampling,
            Surveyed::Corpus { sampling, .. } | Surveyed::Table { sampling, .. } => sampling,
        }
    }

    /// The metrics, in the order of the columns.
    pub fn metrics(&self) -> Vec<MetricSpec> {
        match &self.0 {
            Surveyed::Generator(sampler) => sampler.metrics(),
            Surveyed::Corpus { metrics, .. } => metrics.specs.clone(),
            Surveyed::Table { metrics, .. } => metrics.clone(),
        }
    }

    /// Adds a last column for [`Samples::take_fingerprints`], unless the source is a table.
    pub(crate) fn with_fingerprints(self) -> Self {
        Self(match self.0 {
            Surveyed::Generator(sampler) => Surveyed::Generator(sampler.with_fingerprints()),
            Surveyed::Corpus { corpus, mut metrics, sampling } => {
                metrics.push(Fingerprint::measure());
                Surveyed::Corpus { corpus, metrics, sampling }
            }
            table @ Surveyed::Table { .. } => table,
        })
    }

    /// As [`Sampler::without_store`]. A corpus is kept by its content, so a store cannot be wrong about it.
    pub(crate) fn without_store(self) -> Self {
        match self.0 {
            Surveyed::Generator(sampler) => sampler.without_store().into(),
            other => Self(other),
        }
    }

    /// The sampler, if the source is a generator.
    pub(crate) fn sampler(&self) -> Option<&Sampler> {
        match &self.0 {
            Surveyed::Generator(sampler) => Some(sampler),
            _ => None,
        }
    }

    /// How many rows [`Survey::sample`] gives for this count.
    pub(crate) fn rows(&self, count: usize) -> usize {
        match &self.0 {
            Surveyed::Generator(_) => count,
            Surveyed::Corpus { corpus, .. } => corpus.contents.len(),
            Surveyed::Table { table, .. } => table.status.len(),
        }
    }

    /// Tells the run's progress that [`Survey::sample`] will be called with this count.
    pub(crate) fn announce(&self, count: usize) {
        match &self.0 {
            Surveyed::Generator(sampler) => sampler.announce(count),
            Surveyed::Corpus { corpus, sampling, .. } => sampling.stage.announce(corpus.contents.len()),
            Surveyed::Table { .. } => {}
        }
    }

    /// Refuses a count that [`Survey::sample`] would.
    pub(crate) fn check_size(&self, count: usize) -> Result<()> {
        match self.sampler() {
            Some(sampler) => sampler.check_size(1, count),
            None => Ok(()),
        }
    }

    /// As [`Survey::sample`], with the content of each row that has any.
    pub(crate) fn sample_with_content(&self, count: usize) -> Result<WithContent> {
        if let Some(sampler) = self.sampler() {
            return sampler.run_with_content(sampler.plan_as_set(0..count));
        }
        let samples = self.sample(count)?;
        let contents = (0..samples.len()).map(|row| samples.artifact(row)).collect();
        Ok(WithContent { samples, contents })
    }

    /// `count` samples of a generator, or the whole of a corpus or a table.
    pub fn sample(&self, count: usize) -> Result<Samples> {
        match &self.0 {
            Surveyed::Generator(sampler) => sampler.sample(count),
            Surveyed::Corpus { corpus, metrics, sampling } => {
                let measured = metrics
                    .measure_all(None, sampling, |sampling| measure_corpus(corpus, &metrics.measured, sampling))?;
                Ok(Samples::new(corpus.name().into(), Origin::Corpus(corpus.clone()), self.metrics(), measured))
            }
            Surveyed::Table { table, metrics, sampling } => {
                let chosen = table.select(&Vec::from_iter(metrics.iter().map(|spec| &spec.name)))?;
                let columns = || chosen.measured.iter().map(|column| (column.spec.name.as_str(), &column.values[..]));
                let measured =
                    chosen.columns(None, sampling, |sampling| Ok(rows_of_table(table, columns(), sampling)))?;
                Ok(Samples::new(table.name().into(), Origin::Table(table.clone()), self.metrics(), measured))
            }
        }
    }
}

fn measure_corpus(corpus: &Corpus, metrics: &[Arc<dyn Measure>], sampling: &Sampling) -> Result<Measured> {
    if let Some(store) = sampling.store.as_ref()
        && !metrics.is_empty()
    {
        return store.measure_corpus(corpus, metrics, sampling);
    }
    let plan = Plan::Levels(corpus.contents.len());
    let keeper = Keeper::new(sampling, StoredSource::Corpus(corpus), &plan, metrics);
    let record = |finished: &Finished| {
        keeper.keep(finished, |row| row);
        Ok(())
    };
    measure_and_record(plan.len(), 1, metrics, sampling, &record, |rows, deliver| {
        for content in &corpus.contents[rows] {
            deliver(Ok(Product::of(content.clone())));
        }
        Ok(())
    })
}

fn rows_of_table<'a>(
    table: &MetricTable,
    columns: impl Iterator<Item = (&'a str, &'a [f64])>,
    sampling: &Sampling,
) -> Measured {
    let value = |name: &str, value: f64, status: Status| match status {
        Status::Ok if value.is_finite() => value,
        Status::Ok => sampling.undefined.unwrap_or(f64::NAN),
        _ if name == FAILED && value == 1.0 => value,
        Status::Timeout if name == TIME => value,
        _ => f64::NAN,
    };
    let mut measured = Measured { status: table.status.to_vec(), ..Measured::default() };
    for (name, column) in columns {
        let rows = column.iter().zip(&*table.status);
        measured.columns.push(rows.map(|(&number, &status)| value(name, number, status)).collect());
    }
    if let Some(row) = table.status.iter().position(|&status| status != Status::Ok) {
        measured.messages.insert(row, format!("its status is {}", table.status[row]));
    }
    measured
}
