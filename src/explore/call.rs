//! One request being answered: its progress, and the samplers that report to it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value as Json, json};
use tokio::sync::mpsc::UnboundedSender;

use super::api::Answer;
use super::session::{Session, lock};
use crate::sample::{Progress, Sampling};
use crate::source::catch_panic;
use crate::{GeneratorSource, Result, Sampler, bail};

const PROGRESS_INTERVAL: Duration = Duration::from_millis(100);

/// Parameters and their values, as a user would type them.
pub(super) type Settings = BTreeMap<String, String>;

pub(super) struct Call<'a> {
    pub session: &'a Session,
    reporter: Arc<Reporter>,
}

struct Reporter {
    lines: UnboundedSender<String>,
    /// Samples done, samples expected, and when the page last heard of them.
    counts: Mutex<(usize, usize, Instant)>,
}

impl<'a> Call<'a> {
    pub fn new(session: &'a Session, lines: UnboundedSender<String>) -> Self {
        Self { session, reporter: Arc::new(Reporter { lines, counts: Mutex::new((0, 0, Instant::now())) }) }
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
        Sampling { progress: Some(self.reporter.clone()), ..self.session.sampling.clone() }
    }

    /// The session's generator with these parameters. Its text settings, which name files, are out of reach.
    pub fn generator(&self, settings: &Settings) -> Result<GeneratorSource> {
        let mut generator = self.session.source.value.clone().into_generator()?;
        settings.iter().try_for_each(|(name, value)| generator.set(name, value))?;
        // A slider's value is a starting point, and must not pin the parameter as a setting on the command line does.
        generator.is_set = self.session.source.value.clone().into_generator()?.is_set;
        Ok(generator)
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
    pub fn affordable(&self, seconds: f64, points: usize, (fewest, most): (usize, usize)) -> usize {
        let each = self.session.made.seconds_per_sample.get().copied().unwrap_or(seconds);
        ((seconds / each / points.max(1) as f64) as usize).clamp(fewest, most)
    }

    /// A command line that does the same, with the options that the page was started with.
    pub fn command(&self, words: std::fmt::Arguments) -> String {
        let words = words.to_string();
        // The words that name a generator may have brought some of them already.
        let missing = self.session.common_options.iter().filter(|(option, _)| !words.contains(&format!(" {option} ")));
        missing.fold(format!("pcgkit {words}"), |command, (option, value)| format!("{command} {option} {value}"))
    }
}

impl Reporter {
    fn send(&self, line: &Json) {
        _ = self.lines.send(format!("{line}\n"));
    }
}

impl Progress for Reporter {
    fn expect(&self, samples: usize) {
        lock(&self.counts).1 += samples;
    }

    fn advance(&self, samples: usize) -> Result<()> {
        if self.lines.is_closed() {
            bail!("the page no longer wants this");
        }
        let (done, expected, told) = &mut *lock(&self.counts);
        *done += samples;
        if told.elapsed() > PROGRESS_INTERVAL {
            *told = Instant::now();
            self.send(&json!({ "progress": [done, expected] }));
        }
        Ok(())
    }
}
