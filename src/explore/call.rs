//! One request being answered: its progress, and the samplers that report to it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use tokio::sync::mpsc::UnboundedSender;

use super::api::Answer;
use super::session::{Named, Session, lock};
use crate::progress::{Counts, Progress, Watcher};
use crate::runner::{Arguments, CommandOptions, Context, Observer};
use crate::sample::Sampling;
use crate::source::catch_panic;
use crate::{GeneratorSource, Registry, Result, Sampler, Source, bail};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Parameters and their values, as a user would type them.
pub(super) type Settings = BTreeMap<String, String>;

pub(super) struct Call<'a> {
    pub session: &'a Session,
    reporter: Arc<Reporter>,
    progress: Progress,
}

/// Passes a request's progress on to the page.
struct Reporter {
    lines: UnboundedSender<String>,
    last_sent: Mutex<Instant>,
}

impl<'a> Call<'a> {
    pub fn new(session: &'a Session, lines: UnboundedSender<String>) -> Self {
        let reporter = Arc::new(Reporter { lines, last_sent: Mutex::new(Instant::now()) });
        Self { session, progress: Progress::new(reporter.clone()), reporter }
    }

    pub fn answer(&self, answer: Answer, body: &[u8]) {
        if !self.reporter.lines.is_closed() {
            self.reporter.send(&match catch_panic(|| Ok(answer(self, body)?)) {
                Ok(result) => json!({ "result": result }),
                Err(failure) => json!({ "error": failure.message }),
            });
        }
    }

    pub fn sampling(&self) -> Sampling {
        Sampling { progress: self.progress.clone(), ..self.session.sampling.clone() }
            .of_source(&self.session.source.text)
    }

    /// The session's generator with these parameters. Its text settings, which name files, are out of reach.
    pub fn generator(&self, settings: &Settings) -> Result<GeneratorSource> {
        with_settings(self.session.source.value.clone().into_generator()?, settings)
    }

    /// Refuses a metric that the session does not offer, since one from pcgkit.toml would start a program.
    pub fn offered<'n>(&self, metrics: &[&'n str]) -> Result<Vec<&'n str>> {
        match metrics.iter().find(|name| self.session.metrics.iter().all(|spec| spec.name != **name)) {
            Some(name) => bail!("this page has no metric `{name}`; to add one of pcgkit.toml, start it with --metric"),
            None => Ok(metrics.to_vec()),
        }
    }

    /// The metrics shown with each sample, and the one that the page has chosen.
    pub fn shown<'n>(&'n self, chosen: Option<&'n str>) -> Result<Vec<&'n str>> {
        let usual = self.session.metrics.iter().filter(|spec| spec.by_default).map(|spec| spec.name.as_str());
        self.offered(&usual.chain(chosen).collect::<Vec<_>>())
    }

    pub fn sampler(&self, settings: &Settings, metrics: &[&str]) -> Result<Sampler> {
        let mut sampler = Sampler::new(&self.generator(settings)?, &self.offered(metrics)?)?;
        sampler.sampling = self.sampling();
        Ok(sampler)
    }

    /// How many samples each of `points` can have if all are to take about `seconds`.
    pub fn affordable(&self, seconds: f64, points: usize, bounds: RangeInclusive<usize>) -> usize {
        let each = self.session.made.seconds_per_sample.get().copied().unwrap_or(seconds);
        ((seconds / each / points.max(1) as f64) as usize).clamp(*bounds.start(), *bounds.end())
    }

    /// The arguments of a command on a generator with its settings, and the options that the page was started with.
    pub fn on_generator<Options: CommandOptions>(&self, generator: &GeneratorSource) -> Result<Arguments> {
        let (source, options) = generator.source_and_options_at(generator.values());
        let mut arguments = Arguments::of::<Options>().with("source", source)?;
        for (flag, value) in options {
            arguments.add(flag.trim_start_matches('-'), &value)?;
        }
        self.with_common_options(arguments)
    }

    /// As [`Self::on_generator`], for a source that is as the command line named it.
    pub fn on_source<Options: CommandOptions>(&self, source: &Named<Source>) -> Result<Arguments> {
        self.with_common_options(Arguments::of::<Options>().with("source", &source.text)?)
    }

    fn with_common_options(&self, mut arguments: Arguments) -> Result<Arguments> {
        for (name, texts) in &self.session.common_options {
            // A generator may have brought it already.
            if arguments.has(name) {
                continue;
            }
            for text in texts {
                arguments.add(name, text)?;
            }
        }
        Ok(arguments)
    }

    /// A command's options, and a context in which these open sources stand for those that the options name.
    pub fn read<Options: CommandOptions>(
        &self,
        arguments: &Arguments,
        sources: Vec<Source>,
    ) -> Result<(Options, Context)> {
        self.offered(&arguments.texts("metric").iter().map(String::as_str).collect::<Vec<_>>())?;
        let observer = Arc::new(PageObserver(self.progress.clone()));
        let mut context = Context::new(Registry::default(), arguments.clone(), observer);
        context.store = self.session.sampling.store.clone();
        context.open_already = Some(sources);
        Ok((arguments.read()?, context))
    }

    /// The JSON result of a command on this open generator.
    pub fn result_of<Options: CommandOptions>(
        &self,
        arguments: &Arguments,
        generator: GeneratorSource,
    ) -> Result<Json> {
        let (options, mut context) = self.read::<Options>(arguments, vec![Source::Generator(generator)])?;
        let job = options.prepare(&mut context)?;
        Ok(job()?.result)
    }
}

/// A slider's value is a starting point, and must not pin the parameter as a setting on the command line does.
pub(super) fn with_settings(mut generator: GeneratorSource, settings: &Settings) -> Result<GeneratorSource> {
    let is_set = generator.is_set.clone();
    for (name, value) in settings {
        generator.set(name, value)?;
    }
    generator.is_set = is_set;
    Ok(generator)
}

impl Reporter {
    fn send(&self, line: &Json) {
        _ = self.lines.send(format!("{line}\n"));
    }
}

impl Watcher for Arc<Reporter> {
    fn advanced(&self, progress: &Progress) -> Result<()> {
        if self.lines.is_closed() {
            bail!("the page no longer wants this");
        }
        let mut last_sent = lock(&self.last_sent);
        if last_sent.elapsed() > PROGRESS_INTERVAL {
            *last_sent = Instant::now();
            if let Some(current) = Counts::current(&progress.stages()) {
                self.send(&json!({ "progress": [current.done, current.total()] }));
            }
        }
        Ok(())
    }
}

struct PageObserver(Progress);

impl Observer for PageObserver {
    /// Notes come from opening sources, and the terminal had those when the page was started.
    fn note(&self, _: &str) {}

    fn progress(&self) -> Progress {
        self.0.clone()
    }
}
