//! Any source with the metrics to measure, for the analyses that need only a set of outputs.

use std::sync::Arc;

use super::parallel::{Measured, measure_rows};
use super::samples::Origin;
use super::{Sampler, Samples, Sampling, Status};
use crate::source::{Measure, Product};
use crate::{Corpus, MetricSpec, MetricTable, Result, Source, bail};

/// Gives [`Samples`] of a generator, a corpus or a table alike.
#[derive(Clone)]
pub struct Survey(Kind);

#[derive(Clone)]
enum Kind {
    Generator(Sampler),
    Corpus(Corpus, Vec<Arc<dyn Measure>>, Sampling),
    Table(MetricTable, Vec<String>, Sampling),
}

impl From<Sampler> for Survey {
    fn from(sampler: Sampler) -> Self {
        Self(Kind::Generator(sampler))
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
                sampler.sampling = sampling;
                Kind::Generator(sampler)
            }
            Source::Corpus(corpus) => {
                Kind::Corpus(corpus.clone(), corpus.metrics.select(&names(), corpus.name())?, sampling)
            }
            Source::Table(table) => {
                let names = table.select(&names())?.into_iter().map(|(spec, _)| spec.name.clone()).collect();
                Kind::Table(table.clone(), names, sampling)
            }
        });
        if survey.metrics().is_empty() {
            bail!("{} has no default metrics; name one with --metric", source.name());
        }
        Ok(survey)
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
            Kind::Generator(sampler) => &mut sampler.sampling,
            Kind::Corpus(_, _, sampling) | Kind::Table(_, _, sampling) => sampling,
        }
    }

    /// The metrics, in the order of the columns.
    pub fn metrics(&self) -> Vec<MetricSpec> {
        match &self.0 {
            Kind::Generator(sampler) => sampler.metrics(),
            Kind::Corpus(_, metrics, _) => metrics.iter().map(|metric| metric.spec().clone()).collect(),
            Kind::Table(table, names, _) => {
                table.select(names).into_iter().flatten().map(|(spec, _)| spec.clone()).collect()
            }
        }
    }

    /// The sampler, if the source is a generator.
    pub(crate) fn sampler(&self) -> Option<&Sampler> {
        match &self.0 {
            Kind::Generator(sampler) => Some(sampler),
            _ => None,
        }
    }

    /// Refuses a count that [`Survey::sample`] would.
    pub(crate) fn check_size(&self, count: usize) -> Result<()> {
        self.sampler().map_or(Ok(()), |sampler| sampler.check_size(1, count))
    }

    /// `count` samples of a generator, or the whole of a corpus or a table.
    pub fn sample(&self, count: usize) -> Result<Samples> {
        let (name, origin, measured) = match &self.0 {
            Kind::Generator(sampler) => return sampler.sample(count),
            Kind::Corpus(corpus, metrics, sampling @ Sampling { store: Some(store), .. }) => {
                (corpus.name(), Origin::Corpus(corpus.clone()), store.measure_corpus(corpus, metrics, sampling)?)
            }
            Kind::Corpus(corpus, metrics, sampling) => {
                let measured = measure_rows(corpus.grids.len(), metrics, sampling, |rows, deliver| {
                    corpus.grids[rows].iter().for_each(|grid| deliver(Ok(Product::of(grid.clone()))));
                    Ok(())
                })?;
                (corpus.name(), Origin::Corpus(corpus.clone()), measured)
            }
            Kind::Table(table, names, sampling) => {
                let value = |(&value, &status): (&f64, &Status)| match status {
                    Status::Ok if value.is_finite() => value,
                    Status::Ok => sampling.undefined.unwrap_or(f64::NAN),
                    _ => f64::NAN,
                };
                let column = |(_, values): &(_, Vec<f64>)| values.iter().zip(&*table.status).map(value).collect();
                let columns = table.select(names)?.into_iter().map(column).collect();
                let failed = table.status.iter().position(|&status| status != Status::Ok);
                let messages =
                    failed.map(|row| (row, format!("its status is {}", table.status[row]))).into_iter().collect();
                (
                    table.name(),
                    Origin::Table(table.clone()),
                    Measured { status: table.status.to_vec(), columns, messages },
                )
            }
        };
        Ok(Samples::new(name.into(), origin, self.metrics(), measured))
    }
}
