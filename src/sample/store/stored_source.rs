//! What the store needs of a source: a key, and a way to make any row again.

use std::sync::Arc;

use crate::sample::Plan;
use crate::source::{Measure, Outcome, Product, Requests};
use crate::{Corpus, GeneratorSource, ParamKind, ParamSpec, Result, bail, kinds};

/// A corpus is kept as if it were a generator whose one parameter is the number of a level.
#[derive(Clone, Copy)]
pub(in crate::sample) enum StoredSource<'a> {
    Generator(&'a GeneratorSource),
    Corpus(&'a Corpus),
}

impl StoredSource<'_> {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Generator(generator) => generator.name(),
            Self::Corpus(_) => "corpus",
        }
    }

    /// All that decides its content.
    pub(super) fn key(&self) -> Result<String> {
        let identity = match self {
            Self::Generator(generator) => generator.producer.identity(),
            Self::Corpus(corpus) => match kinds::digest(corpus.contents.iter().map(Arc::as_ref)) {
                Some(digest) => digest,
                None => bail!(
                    "{} cannot be kept in a store, since {} have no fingerprint",
                    corpus.name(),
                    corpus.kind.name()
                ),
            },
        };
        Ok(format!("{} {identity}", self.name()))
    }

    pub(super) fn param_keys(&self) -> Vec<String> {
        // A choice is stored as its place in the list.
        let param_key = |spec: &ParamSpec| match &spec.kind {
            ParamKind::Choice(names) => format!("{}={}", spec.name, names.join("|")),
            _ => spec.name.clone(),
        };
        match self {
            Self::Generator(generator) => generator.params().iter().map(param_key).collect(),
            Self::Corpus(_) => vec!["level".into()],
        }
    }

    /// The sum of the seconds that its program and those of these metrics may take over one sample.
    pub(super) fn timeout(&self, metrics: &[Arc<dyn Measure>]) -> Option<f64> {
        let own = if let Self::Generator(generator) = self { generator.producer.timeout() } else { None };
        let limits = own.into_iter().chain(metrics.iter().filter_map(|metric| metric.timeout()));
        limits.map(|limit| limit.as_secs_f64()).reduce(|sum, limit| sum + limit)
    }

    pub(super) fn produce(&self, requests: &Requests, deliver: &mut dyn FnMut(Outcome)) -> Result<()> {
        match self {
            Self::Generator(generator) => generator.producer.produce(requests, deliver),
            Self::Corpus(corpus) => {
                for &level in &requests.values {
                    let Some(content) = corpus.contents.get(level as usize) else {
                        bail!("the store names a level that the corpus lacks");
                    };
                    deliver(Ok(Product::of(content.clone())));
                }
                Ok(())
            }
        }
    }

    /// Whether it can still be asked for these values. A new release may have narrowed a range.
    pub(super) fn allows(&self, values: &[f64]) -> bool {
        match self {
            Self::Generator(generator) => {
                generator.params().iter().zip(values).all(|(spec, value)| (spec.min..=spec.max).contains(value))
            }
            Self::Corpus(_) => true,
        }
    }

    /// One of its samples, as a message names it.
    pub(super) fn describe(&self, seed: u32, values: &[f64]) -> String {
        match self {
            Self::Generator(generator) => format!("seed {seed} of {}", generator.label_at(values)),
            Self::Corpus(corpus) => format!("level `{}` of {}", corpus.ids[values[0] as usize], corpus.name()),
        }
    }
}

pub(super) fn metric_key(metric: &Arc<dyn Measure>) -> String {
    format!("{} {}", metric.spec().name, metric.identity())
}

/// Gives the parameters of a plan's rows as the store holds them.
pub(super) struct Points<'a> {
    plan: &'a Plan,
    values: Vec<f64>,
    bytes: Vec<u8>,
}

impl<'a> Points<'a> {
    pub fn of(plan: &'a Plan) -> Self {
        Self { plan, values: Vec::new(), bytes: Vec::new() }
    }

    pub fn bytes(&mut self, row: usize) -> &[u8] {
        self.values.clear();
        self.plan.push_values(row, &mut self.values);
        self.bytes.clear();
        for value in &self.values {
            self.bytes.extend_from_slice(&value.to_le_bytes());
        }
        &self.bytes
    }
}
