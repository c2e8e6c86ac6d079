//! Metrics that a program computes: a generator's own, and the external metrics of `pcgkit.toml`.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::Write;
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use pcgkit_core::suggest;
use serde_json::json;

use super::fault::{Evidence, FalseStarts, Fault};
use super::process::Program;
use super::protocol::{Greeting, MistakenKeys, Pool, Reply, Request, UnknownKeys, metrics_of, whole_warning};
use super::sample::Sample;
use crate::io::config::NamedMetric;
use crate::io::temporary::Temporary;
use crate::io::{Remarks, excerpt, some_of};
use crate::kinds::product::{OwnMarks, ReportedValue};
use crate::lock::lock;
use crate::source::{Failure, Measure, Product};
use crate::{Artifact, Error, Export, MetricSpec, Registry, Result, Shared, Status, bail, kinds};

/// A worker that has failed this often before its first answer is given up on, however cheap its failures are.
const MOST_FALSE_STARTS: usize = 100;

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

    fn measure(&self, product: &Product, shared: &mut Shared) -> Result<Option<f64>, Failure> {
        number_of(ReportedValue::find(&product.metrics, &self.0.name), &self.0.name, shared)
    }

    fn texts(&self, product: &Product, shared: &mut Shared) -> Result<Option<Vec<String>>, Failure> {
        Ok(texts_of(ReportedValue::find(&product.metrics, &self.0.name), shared))
    }

    fn needs_legend(&self) -> bool {
        false
    }
}

/// Passes its warning on, if it has one.
fn number_of(reported: Option<&ReportedValue>, name: &str, shared: &mut Shared) -> Result<Option<f64>, Failure> {
    let Some(reported) = reported else { return Ok(None) };
    if let Some(texts) = &reported.texts {
        let text = texts.first().map_or("VALUE", String::as_str);
        let way_out = format!("if it is a category, declare its `values` in the greeting, or measure `{name}:{text}`");
        return Err(Error::new(format_args!(
            "its metric `{name}` is {}, not a number or null; {way_out}",
            excerpt(text)
        ))
        .into());
    }
    if let Some(text) = &reported.warning {
        shared.warn(text);
    }
    Ok(reported.value)
}

fn texts_of(reported: Option<&ReportedValue>, shared: &mut Shared) -> Option<Vec<String>> {
    let reported = reported?;
    if let Some(text) = &reported.warning {
        shared.warn(text);
    }
    reported.texts.clone().or_else(|| Some(vec![reported.value?.to_string()]))
}

/// The workers of `[metrics.NAME]`. Each is started when it is first asked for by name.
#[derive(Clone, Default)]
pub struct ExternalMetrics(Vec<Arc<Scorer>>);

impl ExternalMetrics {
    /// `timeout` wins over the file's.
    pub fn new(registry: &Registry, timeout: Option<Duration>) -> Self {
        let config = &registry.config;
        let scorer = |named: &NamedMetric| {
            Arc::new(Scorer {
                named: named.clone(),
                program: registry.program(&label(named), &named.exec, config.folder(), timeout.or(named.timeout)),
                pool: OnceLock::new(),
                evidence: Evidence::default(),
                health: Mutex::default(),
            })
        };
        Self(config.metrics.iter().map(scorer).collect())
    }

    /// Whether it has the metric `NAME` or `NAME.PART`.
    pub fn has(&self, name: &str) -> bool {
        let head = name.split_once('.').map_or(name, |(head, _)| head);
        self.0.iter().any(|scorer| scorer.named.name == head)
    }

    /// As [`Self::has`], but a part with a sign in it may as well be arithmetic. It counts once its worker has declared it.
    pub fn has_exactly(&self, name: &str) -> bool {
        let Some((head, part)) = name.split_once('.') else { return self.has(name) };
        let Some(scorer) = self.0.iter().find(|scorer| scorer.named.name == head) else { return false };
        let is_declared = |pool: &Pool<_>| pool.greeting.metrics.iter().any(|spec| spec.name == part);
        !part.contains(['-', '+', '/', '*', '^', '(']) || scorer.started_pool().is_some_and(is_declared)
    }

    pub fn specs(&self) -> impl Iterator<Item = MetricSpec> {
        self.0.iter().map(|scorer| MetricSpec::new(&scorer.named.name, scorer.definition()).on_request())
    }

    /// What `NAME` or `NAME.PART` stands for, if it is one of these: several metrics, for a worker that declares several.
    pub fn find(&self, name: &str) -> Result<Option<Vec<Arc<dyn Measure>>>> {
        let (head, part) = match name.split_once('.') {
            Some((head, part)) => (head, Some(part)),
            None => (name, None),
        };
        let Some(scorer) = self.0.iter().find(|scorer| scorer.named.name == head) else { return Ok(None) };
        let declared = &scorer.pool()?.greeting.metrics;
        if declared.is_empty() {
            return Ok(Some(vec![scorer.score(name, &MetricSpec::new("", ""), part)]));
        }
        let declared_score = |name: &str, spec: &MetricSpec| scorer.score(name, spec, Some(&spec.name));
        let scores = if let Some(spec) = declared.iter().find(|spec| spec.name == part.unwrap_or(head)) {
            vec![declared_score(name, spec)]
        } else if let Some(part) = part {
            let hint = suggest::hint(part, declared.iter().map(|spec| spec.name.as_str()));
            bail!("`{head}` gives no metric `{part}`{hint}");
        } else if let [only] = &declared[..] {
            vec![declared_score(name, only)]
        } else {
            declared.iter().map(|spec| declared_score(&format!("{head}.{}", spec.name), spec)).collect()
        };
        Ok(Some(scores))
    }

    /// What the workers that have been started point out in some content. Each is asked again.
    pub fn marks_on(&self, content: &dyn Artifact) -> OwnMarks {
        let mut all = OwnMarks::default();
        if !kinds::are_same(kinds::of(content), kinds::ASSUMED) {
            return all;
        }
        for scorer in self.0.iter().filter(|scorer| scorer.started_pool().is_some()) {
            let Ok(Scores { own, .. }) = scorer.ask(Some(content), None) else { continue };
            all.marks.extend(own.marks);
            if all.path.is_empty() {
                all.path = own.path;
            }
        }
        all
    }

    pub fn evidence(&self) -> impl Iterator<Item = String> {
        let hangs = self.0.iter().filter_map(|scorer| scorer.started_pool()?.conduct.hangs.note());
        self.0.iter().flat_map(|scorer| scorer.evidence.notes()).chain(hangs)
    }

    /// The longest time limit of the workers that have been started.
    pub fn time_limit(&self) -> Option<Duration> {
        self.0.iter().filter_map(|scorer| Some(scorer.started_pool()?.program.timeout)).max()
    }

    pub fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for scorer in &self.0 {
            if let Some(pool) = scorer.started_pool() {
                warnings.extend(pool.conduct.warnings());
                let health = lock(&scorer.health);
                warnings.extend(health.mistaken_keys.warning(&pool.program.name));
                warnings.extend(health.flaw_of_marks.iter().map(|flaw| format!("{}: {flaw}", pool.program.name)));
            }
        }
        warnings
    }
}

struct Scorer {
    named: NamedMetric,
    program: Result<Program>,
    pool: OnceLock<Result<Pool<Arc<ContentRequest>>>>,
    evidence: Evidence,
    health: Mutex<Health>,
}

#[derive(Default)]
struct Health {
    has_answered: bool,
    false_starts: FalseStarts,
    mistaken_keys: MistakenKeys,
    /// The least in order, so that it does not depend on the threads.
    flaw_of_marks: Option<String>,
    /// Why the run cannot go on.
    fatal_error: Option<Error>,
}

impl Scorer {
    fn definition(&self) -> String {
        format!("Given by `{}`", self.named.exec)
    }

    fn pool(&self) -> Result<&Pool<Arc<ContentRequest>>> {
        let pool = self.pool.get_or_init(|| Pool::start(self.program.clone()?));
        pool.as_ref().map_err(|error| error.clone().context(label(&self.named)))
    }

    /// The metric `name`, which has the bounds of `declared` and stands under `key` in replies.
    fn score(self: &Arc<Self>, name: &str, declared: &MetricSpec, key: Option<&str>) -> Arc<dyn Measure> {
        let mut spec = declared.clone();
        spec.name = name.into();
        if spec.definition.is_empty() {
            spec.definition = self.definition();
        }
        Arc::new(Score { scorer: self.clone(), spec, key: key.map(Into::into) })
    }

    fn check(&self) -> Result<()> {
        match &lock(&self.health).fatal_error {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }

    fn ask(&self, artifact: Option<&dyn Artifact>, file: Option<&Export>) -> Result<Scores, Failure> {
        let name = || label(&self.named);
        self.check()?;
        let pool = self.pool()?;
        let request = ContentRequest::of(artifact, file).map_err(|error| error.context(name()))?;
        let read = |_: &_, reply, _| {
            lock(&self.health).has_answered = true;
            Ok(self.read(reply).map_err(Fault::from))
        };
        let mut answer = Err(Error::new("it gave nothing").into());
        let asked = pool.ask(&[Arc::new(request)], &read, &mut |_, scores| {
            answer = scores;
            Ok(())
        });

        let mut health = lock(&self.health);
        if let Err(error) = asked {
            health.fatal_error = Some(error.context(name()));
        } else if let Err(fault) = &answer
            && !health.has_answered
            && (health.false_starts.add(fault, pool.program.timeout) || health.false_starts.count >= MOST_FALSE_STARTS)
        {
            let Failure { status, message, .. } = &fault.failure;
            let advice = if *status == Status::Timeout { pool.timeout_advice() } else { String::new() };
            let message = format!("it failed on each of its first samples, so it was stopped: {message}{advice}");
            health.fatal_error = Some(Error::new(message).context(name()));
        }
        answer.map_err(|fault| {
            let failure = self.evidence.keep(fault, name);
            Failure { message: format!("{}: {}", name(), failure.message), ..failure }
        })
    }

    fn read(&self, mut reply: Reply) -> Result<Scores> {
        let values = metrics_of(&mut reply)?;
        let unknown_keys = UnknownKeys::of(&reply);
        if !unknown_keys.is_empty() {
            lock(&self.health).mistaken_keys.add(unknown_keys);
        }
        let mut remarks = Remarks::default();
        let own = kinds::own_marks_in(&reply, &mut remarks);
        if let Some(flaw) = remarks.warnings.into_iter().min() {
            let kept = &mut lock(&self.health).flaw_of_marks;
            *kept = kept.take().into_iter().chain([flaw]).min();
        }
        Ok(Scores { warning: whole_warning(&reply, &values), values, own })
    }

    /// The pool, if the worker has been started.
    fn started_pool(&self) -> Option<&Pool<Arc<ContentRequest>>> {
        self.pool.get()?.as_ref().ok()
    }
}

/// What messages call it.
fn label(named: &NamedMetric) -> String {
    format!("metric `{}`", named.name)
}

/// An external metric's answer for one artifact.
struct Scores {
    values: Vec<ReportedValue>,
    /// It holds for all the values.
    warning: Option<String>,
    own: OwnMarks,
}

/// The part of a request that carries an artifact.
struct ContentRequest {
    /// Keys and their values.
    field: String,
    /// The file that the value names, which lasts until this is dropped.
    _file: Option<Temporary>,
}

impl ContentRequest {
    /// A program's own `file` is sent as it is.
    fn of(artifact: Option<&dyn Artifact>, file: Option<&Export>) -> Result<Self> {
        let Some((artifact, export)) =
            artifact.and_then(|artifact| Some((artifact, file.cloned().or_else(|| artifact.export())?)))
        else {
            bail!("the sample has no content that could be sent to it");
        };
        if let Some(fields) = kinds::of(artifact).request_fields(artifact, &export)
            && file.is_none()
        {
            let fields: Vec<String> = fields.iter().map(|(key, value)| format!("\"{key}\":{value}")).collect();
            return Ok(Self { field: fields.join(","), _file: None });
        }
        let suffix = format!(".{}", export.extension.replace(|letter: char| !letter.is_alphanumeric(), ""));
        let (temporary, mut file) = Temporary::file(&suffix)?;
        file.write_all(&export.bytes)?;
        let field = format!("\"file\":{}", json!(temporary.path().to_string_lossy()));
        Ok(Self { field, _file: Some(temporary) })
    }
}

impl Request for Arc<ContentRequest> {
    fn write(&self, _: &Greeting, line: &mut Vec<u8>) -> std::io::Result<()> {
        line.write_all(self.field.as_bytes())
    }

    fn sample(&self) -> Option<Sample<'_>> {
        None
    }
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
struct Answers(RefCell<HashMap<String, Scores>>);

impl Score {
    fn reported(&self, product: &Product, shared: &mut Shared) -> Result<Option<ReportedValue>, Failure> {
        let name = &self.scorer.named.name;
        let answers = shared.get_or_compute(|_| Answers::default());
        let mut answers = answers.0.borrow_mut();
        if !answers.contains_key(name) {
            answers.insert(name.clone(), self.scorer.ask(product.artifact.as_deref(), product.file.as_ref())?);
        }
        let Scores { values, warning, .. } = &answers[name];
        if let Some(text) = warning {
            shared.warn(text);
        }
        if let Some(reported) = ReportedValue::find(values, self.key.as_ref().unwrap_or(name)) {
            return Ok(Some(reported.clone()));
        }
        if self.key.is_some() || values.len() <= 1 {
            return Ok(if self.key.is_none() { values.first().cloned() } else { None });
        }
        let names = some_of(values.iter().map(|part| format!("{name}.{}", part.name)), 8);
        Err(Error::new(format_args!("metric `{name}` gives several numbers; name some of {names}")).into())
    }
}

impl Measure for Score {
    fn spec(&self) -> &MetricSpec {
        &self.spec
    }

    fn measure(&self, product: &Product, shared: &mut Shared) -> Result<Option<f64>, Failure> {
        number_of(self.reported(product, shared)?.as_ref(), &self.spec.name, shared)
    }

    fn texts(&self, product: &Product, shared: &mut Shared) -> Result<Option<Vec<String>>, Failure> {
        Ok(texts_of(self.reported(product, shared)?.as_ref(), shared))
    }

    fn needs_legend(&self) -> bool {
        false
    }

    fn check(&self) -> Result<()> {
        self.scorer.check()
    }

    fn timeout(&self) -> Option<Duration> {
        self.scorer.program.as_ref().ok().map(|program| program.timeout)
    }

    fn identity(&self) -> String {
        let version = self.scorer.pool().map_or("", |pool| &pool.greeting.version);
        format!("exec:{} version={version}", self.scorer.named.exec)
    }
}
