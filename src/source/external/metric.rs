//! Metrics that a program computes: a generator's own, and the external metrics of `pcgkit.toml`.

use std::any::Any;
use std::cell::RefCell;
use std::io::Write;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use pcgkit_core::suggest;
use serde_json::json;
use tempfile::TempPath;

use super::fault::{Evidence, FalseStarts, Fault};
use super::lock;
use super::process::Program;
use super::protocol::{Pool, metrics_of};
use crate::io::config::NamedMetric;
use crate::io::some_of;
use crate::source::{Failure, Measure, Product};
use crate::{Artifact, Error, MetricSpec, Registry, Result, Shared, TileGrid, bail};

type Numbers = Vec<(String, Option<f64>)>;

/// A number that came with the sample. Where it is absent, it is undefined.
pub struct Reported(MetricSpec);

impl Reported {
    pub fn measure(spec: &MetricSpec) -> Arc<dyn Measure> {
        let mut spec = spec.clone();
        if spec.definition.is_empty() {
            spec.definition = "Given by the program.".into();
        }
        Arc::new(Self(spec))
    }
}

impl Measure for Reported {
    fn spec(&self) -> &MetricSpec {
        &self.0
    }

    fn measure(&self, product: &Product, _: &mut Shared) -> Result<Option<f64>, Failure> {
        Ok(product.metrics.iter().find(|(name, _)| *name == self.0.name).and_then(|(_, value)| *value))
    }

    fn needs_legend(&self) -> bool {
        false
    }
}

/// The workers of `[metrics.NAME]`. Each is started when it is first asked for by name.
#[derive(Clone, Default)]
pub struct ExternalMetrics(Vec<Arc<Scorer>>);

impl ExternalMetrics {
    /// `timeout` wins over the file's.
    pub fn new(registry: &Registry, timeout: Option<Duration>) -> Self {
        let config = &registry.config;
        let scorer = |named: &NamedMetric| {
            let program = registry.program(&named.exec, config.folder(), timeout.or(named.timeout));
            let (pool, evidence, health) = Default::default();
            Arc::new(Scorer { named: named.clone(), program, pool, evidence, health })
        };
        Self(config.metrics.iter().map(scorer).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|scorer| scorer.named.name == name)
    }

    pub fn specs(&self) -> impl Iterator<Item = MetricSpec> {
        self.0.iter().map(|scorer| MetricSpec::new(&scorer.named.name, scorer.definition()).on_request())
    }

    /// What `NAME` or `NAME.PART` stands for, if it is one of these: several metrics, for a worker that declares several.
    pub fn find(&self, name: &str) -> Result<Option<Vec<Arc<dyn Measure>>>> {
        let (head, part) = name.split_once('.').map_or((name, None), |(head, part)| (head, Some(part)));
        let Some(scorer) = self.0.iter().find(|scorer| scorer.named.name == head) else { return Ok(None) };
        let declared = &scorer.pool()?.greeting.metrics;
        let score = |name: &str, spec: Option<&MetricSpec>, key: Option<&str>| -> Arc<dyn Measure> {
            let mut spec = spec.cloned().unwrap_or_else(|| MetricSpec::new("", ""));
            let key = key.map(Into::into).or_else(|| Some(spec.name.clone()).filter(|key| !key.is_empty()));
            if spec.definition.is_empty() {
                spec.definition = scorer.definition();
            }
            spec.name = name.into();
            Arc::new(Score { scorer: scorer.clone(), spec, key })
        };
        Ok(Some(match (declared.iter().find(|spec| spec.name == part.unwrap_or(head)), &declared[..], part) {
            (Some(spec), ..) | (None, [spec], None) => vec![score(name, Some(spec), None)],
            (None, [], _) => vec![score(name, None, part)],
            (None, all, None) => {
                all.iter().map(|spec| score(&format!("{head}.{}", spec.name), Some(spec), None)).collect()
            }
            (None, all, Some(part)) => {
                bail!(
                    "`{head}` gives no metric `{part}`{}",
                    suggest::hint(part, all.iter().map(|spec| spec.name.as_str()))
                )
            }
        }))
    }

    pub fn evidence(&self) -> impl Iterator<Item = String> {
        self.0.iter().flat_map(|scorer| scorer.evidence.notes())
    }
}

struct Scorer {
    named: NamedMetric,
    program: Result<Program>,
    pool: OnceLock<Result<Pool>>,
    evidence: Evidence,
    health: Mutex<Health>,
}

#[derive(Default)]
struct Health {
    has_answered: bool,
    false_starts: FalseStarts,
    /// Why the run cannot go on.
    verdict: Option<Error>,
}

impl Scorer {
    fn definition(&self) -> String {
        format!("Given by `{}`", self.named.exec)
    }

    fn pool(&self) -> Result<&Pool> {
        let pool = self.pool.get_or_init(|| Pool::start(self.program.clone()?));
        pool.as_ref().map_err(|error| error.clone().context(format_args!("metric `{}`", self.named.name)))
    }

    fn ask(&self, artifact: Option<&dyn Artifact>) -> Result<Numbers, Failure> {
        let subject = || format!("metric `{}`", self.named.name);
        lock(&self.health).verdict.clone().map_or(Ok(()), Err)?;
        let (pool, (content, _file)) = (self.pool()?, request_for(artifact).map_err(|error| error.context(subject()))?);
        let mut answer = Err(Error::new("it gave nothing").into());
        let asked = pool.ask(
            1,
            |_, line| line.write_all(content.as_bytes()),
            |_, reply| {
                answer = reply;
                Ok(())
            },
        );

        let mut health = lock(&self.health);
        health.has_answered |= answer.is_ok();
        if let Err(error) = asked {
            health.verdict = Some(error.context(subject()));
        } else if let Err(Fault { failure, .. }) = &answer
            && !health.has_answered
            && (health.false_starts.add(failure.status, pool.program.timeout) || health.false_starts.count >= 100)
        {
            let message = format!("it failed on each of its first samples, so it was stopped: {}", failure.message);
            health.verdict = Some(Error::new(message).context(subject()));
        }
        let numbers = answer.and_then(|mut reply| Ok(metrics_of(&mut reply)?));
        numbers.map_err(|fault| {
            let Failure { status, message } = self.evidence.keep(fault, subject);
            Failure { status, message: format!("{}: {message}", subject()) }
        })
    }
}

/// The key and value that carry an artifact, and the file that they name, which lasts until it is dropped.
fn request_for(artifact: Option<&dyn Artifact>) -> Result<(String, Option<TempPath>)> {
    let Some((artifact, export)) = artifact.and_then(|artifact| Some((artifact, artifact.export()?))) else {
        bail!("the sample has no content that could be sent to it");
    };
    if (artifact as &dyn Any).is::<TileGrid>() && export.extension == "txt" {
        let text = String::from_utf8_lossy(&export.bytes);
        return Ok((format!("\"rows\":{}", json!(text.lines().collect::<Vec<_>>())), None));
    }
    let suffix = format!(".{}", export.extension.replace(|letter: char| !letter.is_alphanumeric(), ""));
    let mut file = tempfile::Builder::new().prefix("pcgkit-").suffix(&suffix).tempfile()?;
    file.write_all(&export.bytes)?;
    Ok((format!("\"file\":{}", json!(file.path().to_string_lossy())), Some(file.into_temp_path())))
}

/// One of the numbers in an external metric's replies.
struct Score {
    scorer: Arc<Scorer>,
    spec: MetricSpec,
    /// Its name in a reply, unless the worker declared none.
    key: Option<String>,
}

/// Each worker's answer for the artifact in hand, so that it is asked once for all its numbers.
#[derive(Default)]
struct Answers(RefCell<Vec<(String, Numbers)>>);

impl Measure for Score {
    fn spec(&self) -> &MetricSpec {
        &self.spec
    }

    fn measure(&self, product: &Product, shared: &mut Shared) -> Result<Option<f64>, Failure> {
        let (answers, name) = (shared.get_or_compute(|_| Answers::default()), &self.scorer.named.name);
        let mut answers = answers.0.borrow_mut();
        let place = answers.iter().position(|(own, _)| own == name).unwrap_or(answers.len());
        if place == answers.len() {
            answers.push((name.clone(), self.scorer.ask(product.artifact.as_deref())?));
        }
        let numbers = &answers[place].1;
        match (numbers.iter().find(|(own, _)| own == self.key.as_ref().unwrap_or(name)), &numbers[..], &self.key) {
            (Some((_, value)), ..) | (None, [(_, value)], None) => Ok(*value),
            (None, [], _) | (None, _, Some(_)) => Ok(None),
            (None, several, None) => {
                let names = some_of(several.iter().map(|(part, _)| format!("{name}.{part}")), 8);
                Err(Error::new(format_args!("metric `{name}` gives several numbers; name some of {names}")).into())
            }
        }
    }

    fn needs_legend(&self) -> bool {
        false
    }

    fn check(&self) -> Result<()> {
        lock(&self.scorer.health).verdict.clone().map_or(Ok(()), Err)
    }

    fn timeout(&self) -> Option<Duration> {
        self.scorer.program.as_ref().ok().map(|program| program.timeout)
    }

    fn identity(&self) -> String {
        let version = self.scorer.pool().map_or("", |pool| &pool.greeting.version);
        format!("exec:{} version={version}", self.scorer.named.exec)
    }
}
