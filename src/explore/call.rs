//! One request being answered: its progress, and the samplers that report to it.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use pcgkit_core::words;
use serde_json::{Value as Json, json};
use tokio::sync::mpsc::UnboundedSender;

use super::api::{Route, Uses};
use super::session::{Named, Session, Work, lock};
use super::versions::Versions;
use crate::progress::{Counts, Progress, Unit, Watcher};
use crate::runner::{Arguments, CommandOptions, Context, Observer};
use crate::sample::Sampling;
use crate::source::{catch_panic, settings};
use crate::{GeneratorSource, Registry, Result, Sampler, Source, bail};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);
/// Work that nobody asked for stops if so many samples have failed and none has worked.
const HOPELESS_FAILURES: usize = 8;
/// It also stops if so many have failed and it has taken this long, since each crash costs a program a new start.
const MANY_FAILURES: usize = 40;
const TIME_FOR_FAILURES: Duration = Duration::from_secs(5);

/// Parameters and their values, as a user would type them.
pub(super) type Settings = BTreeMap<String, String>;

pub(super) struct Call<'a> {
    pub versions: &'a Arc<Versions>,
    pub work: &'a Work,
    pub session: Arc<Session>,
    pub progress: Progress,
    route: Route,
    reporter: Arc<Reporter>,
}

/// Passes a request's progress on to the page, and stops work that is of no more use.
struct Reporter {
    lines: UnboundedSender<String>,
    versions: Arc<Versions>,
    /// The version that its answer would be of, if any.
    session: Option<Arc<Session>>,
    stops_at_failures: bool,
    started: Instant,
    last_sent: Mutex<Instant>,
}

impl<'a> Call<'a> {
    pub fn new(versions: &'a Arc<Versions>, route: Route, lines: UnboundedSender<String>) -> Self {
        let session = versions.session();
        let reporter = Arc::new(Reporter {
            lines,
            versions: versions.clone(),
            session: if route.uses == Uses::Nothing { None } else { Some(session.clone()) },
            stops_at_failures: route.uses == Uses::ManySamples,
            started: Instant::now(),
            last_sent: Mutex::new(Instant::now()),
        });
        Self { versions, work: &versions.work, session, progress: Progress::new(reporter.clone()), route, reporter }
    }

    pub fn answer(&self, body: &[u8]) {
        if self.reporter.lines.is_closed() {
            return;
        }
        let version = self.session.version;
        let outdated = json!({ "error": "the sources have changed, or do not start", "outdated": true });
        if self.is_outdated() {
            return self.reporter.send(&outdated);
        }
        let answer = catch_panic(|| Ok((self.route.answer)(self, body)?));
        if self.is_outdated() {
            // Its programs were busy when the others were ended.
            self.session.sources().for_each(Source::end_idle_programs);
            return self.reporter.send(&outdated);
        }
        self.reporter.send(&match answer {
            Ok(result) => json!({ "result": result, "version": version }),
            Err(failure) if self.reporter.failures(&self.progress).is_some() => {
                json!({ "error": self.with_evidence(failure.message), "version": version })
            }
            Err(failure) => json!({ "error": failure.message, "version": version }),
        });
    }

    /// Whether its samples may not all be of its version. A program may have started since an edit that is still unseen.
    pub fn is_outdated(&self) -> bool {
        self.route.uses != Uses::Nothing && (self.session.is_retired() || self.session.code.edited().next().is_some())
    }

    /// A message on failed samples, with what the program wrote when it first failed.
    pub fn with_evidence(&self, message: String) -> String {
        let evidence = self.session.sources().flat_map(Source::evidence);
        Vec::from_iter([message].into_iter().chain(evidence)).join("\n")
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
        let mut names: Vec<&str> = usual.collect();
        names.extend(chosen.filter(|name| !names.contains(name)));
        self.offered(&names)
    }

    /// The metrics on offer that count a tag.
    pub fn offered_counts(&self) -> impl Iterator<Item = &str> {
        self.session.metrics.iter().map(|spec| spec.name.as_str()).filter(|name| name.starts_with("count:"))
    }

    pub fn sampler(&self, settings: &Settings, metrics: &[&str]) -> Result<Sampler> {
        let mut sampler = Sampler::new(&self.generator(settings)?, &self.offered(metrics)?)?;
        sampler.sampling = self.sampling();
        Ok(sampler)
    }

    /// How many samples each of `points` can have if all are to take about `seconds`.
    pub fn affordable(&self, seconds: f64, points: usize, bounds: RangeInclusive<usize>) -> usize {
        let each = self.session.seconds_per_sample.get().copied().unwrap_or(seconds);
        ((seconds / each / points.max(1) as f64) as usize).clamp(*bounds.start(), *bounds.end())
    }

    /// The arguments of a command on a generator with its settings, and the options that the page was started with.
    pub fn on_generator<Options: CommandOptions>(&self, generator: &GeneratorSource) -> Result<Arguments> {
        let mut arguments = Arguments::of::<Options>();
        self.add_generator(&mut arguments, generator, "")?;
        self.with_common_options(arguments)
    }

    /// Makes it the next source. `aim`, such as `2.`, keeps its settings from reaching another generator.
    pub fn add_generator(&self, arguments: &mut Arguments, generator: &GeneratorSource, aim: &str) -> Result<()> {
        let (source, options) = generator.source_and_options_at(generator.values());
        arguments.add_positional(&source)?;
        for (flag, value) in options {
            let name = flag.trim_start_matches('-');
            if name == "set" {
                let aimed = settings::parse(&value)?.into_iter().map(|(name, value)| (format!("{aim}{name}"), value));
                arguments.add(name, &settings::join(&Vec::from_iter(aimed)))?;
            } else if self.session.common_options.iter().all(|(common, _)| *common != name) && !arguments.has(name) {
                arguments.add(name, &value)?;
            }
        }
        Ok(())
    }

    /// As [`Self::on_generator`], for a source that is as the command line named it.
    pub fn on_source<Options: CommandOptions>(&self, source: &Named<Source>) -> Result<Arguments> {
        match &source.value {
            Source::Generator(generator) => self.on_generator::<Options>(generator),
            _ => self.with_common_options(Arguments::of::<Options>().with("source", &source.text)?),
        }
    }

    pub fn with_common_options(&self, mut arguments: Arguments) -> Result<Arguments> {
        for (name, texts) in &self.session.common_options {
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
        context.stand_ins = Some(sources);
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

    /// Why the work is to stop, if too many of its samples have failed.
    fn failures(&self, progress: &Progress) -> Option<String> {
        let stages = progress.stages();
        let is_slow = self.started.elapsed() > TIME_FOR_FAILURES;
        stages.iter().filter(|stage| self.stops_at_failures && stage.unit == Unit::SAMPLES).find_map(|stage| {
            let failed = stage.failed + stage.timed_out;
            let is_hopeless = failed >= stage.done && (failed >= HOPELESS_FAILURES || (failed > 1 && is_slow));
            if is_hopeless || (failed >= MANY_FAILURES && is_slow) {
                Some(format!("{failed} of {} failed, so this was stopped", words::count(stage.done, "sample")))
            } else {
                None
            }
        })
    }
}

impl Watcher for Arc<Reporter> {
    fn advanced(&self, progress: &Progress) -> Result<()> {
        if self.is_abandoned() {
            bail!("the page no longer wants this");
        }
        if let Some(why) = self.failures(progress) {
            return Err(why.into());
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

    fn is_abandoned(&self) -> bool {
        self.lines.is_closed()
            || self.versions.work.is_closing.load(Ordering::Relaxed)
            || self.session.as_ref().is_some_and(|session| session.is_retired())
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
