//! Running the commands of an inspection on one open source, each within its share of the time.

use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::finding::{Finding, FindingKind};
use crate::commands::shared::options::SourceArgs;
use crate::progress::{Stage, Unit};
use crate::report::Report;
use crate::runner::{Arguments, CommandOptions, Context, Prepared};
use crate::sample::FailureLog;
use crate::{GeneratorSource, Result, Source};

/// The options of `inspect` that each of its commands repeats.
const SHARED: [&str; 9] = ["set", "config", "seed", "metric-option", "legend", "solid", "timeout", "game", "define"];
/// The weights of all steps together.
const WHOLE_WEIGHT: f64 = 20.0;
const USUAL_STEPS: usize = 7;
const LEAST_TIME: f64 = 0.2;

pub(super) struct Inspection {
    text: String,
    pub source: Source,
    /// The default ones, or those that were named.
    pub metrics: Vec<String>,
    pub findings: Vec<Finding>,
    pub sections: Vec<(String, Report)>,
    /// The samples that have failed in any step, even one that was cut off.
    pub failure_log: FailureLog,
    source_args: SourceArgs,
    given: Arguments,
    context: Context,
    time: Duration,
    started: Instant,
    weight_left: f64,
    stage: Stage,
}

/// One command of the inspection.
pub(super) struct Step<'a> {
    /// What it finds out, as in "Where it fails".
    pub title: &'a str,
    pub arguments: Arguments,
    /// Its part of the time, out of [`WHOLE_WEIGHT`]. With 0 it is a short step that runs to its end.
    pub weight: f64,
}

/// What a step gave.
pub(super) struct StepResult {
    pub result: Json,
    /// It repeats the step exactly.
    pub command: String,
}

impl Inspection {
    pub fn new(
        text: String,
        source: Source,
        metrics: Vec<String>,
        source_args: SourceArgs,
        time: Duration,
        context: &Context,
    ) -> Self {
        let failure_log = FailureLog::default();
        let mut own_context = context.fork();
        own_context.failure_log = Some(failure_log.clone());
        Self {
            failure_log,
            text,
            source,
            metrics,
            findings: Vec::new(),
            sections: Vec::new(),
            source_args,
            given: context.arguments.clone(),
            context: own_context,
            time,
            started: Instant::now(),
            weight_left: WHOLE_WEIGHT,
            stage: Stage::default(),
        }
    }

    pub fn start(&mut self) {
        self.started = Instant::now();
        self.stage = self.context.progress().stage("step", Unit::Parts, USUAL_STEPS);
    }

    pub fn generator(&self) -> Option<GeneratorSource> {
        self.source.clone().into_generator().ok()
    }

    /// Whether any parameter is neither fixed nor set.
    pub fn has_free_params(&self) -> bool {
        self.generator().is_some_and(|generator| generator.randomized(&[]).is_ok())
    }

    pub fn has_content(&self) -> bool {
        self.source.metric_set().and_then(|metrics| metrics.kind).is_some_and(|kind| kind.distances().is_some())
    }

    /// A command on the source, with the options that `inspect` was given.
    pub fn arguments<Options: CommandOptions>(&self) -> Result<Arguments> {
        let mut arguments = Arguments::of::<Options>();
        arguments.add_positional(&self.text)?;
        for name in SHARED.into_iter().filter(|name| self.given.has(name)) {
            for text in self.given.texts(name) {
                arguments.add(name, &text)?;
            }
        }
        Ok(arguments)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The source once more, with programs of its own.
    pub fn open_again(&self) -> Result<Source> {
        self.context.source_under(&self.context.configured(&self.source_args)?, &self.text, &self.source_args)
    }

    pub fn find(&mut self, kind: FindingKind, text: String, command: String) {
        self.findings.push(Finding { text, command, kind });
    }

    pub fn run(&mut self, step: Step) -> Result<Option<StepResult>> {
        self.run_on(vec![self.source.clone()], step)
    }

    /// A step that cannot be done becomes a finding, and the others go on. Its report is the last section.
    pub fn run_on(
        &mut self,
        sources: Vec<Source>,
        Step { title, arguments, weight }: Step,
    ) -> Result<Option<StepResult>> {
        let left = self.time.saturating_sub(self.started.elapsed()).as_secs_f64();
        let seconds = left * (weight / self.weight_left).min(1.0);
        self.weight_left = (self.weight_left - weight).max(1.0);
        let plain = arguments.command_line();
        if left == 0.0 {
            self.find(FindingKind::NotDone, format!("{title}: there was no time left to find out."), plain);
            return Ok(None);
        }
        let can_be_bounded = self.generator().is_some() && arguments.takes("max-time") && !arguments.has("seeds");
        let is_bounded = can_be_bounded && weight > 0.0;
        let arguments = if is_bounded { arguments.with("max-time", seconds.max(LEAST_TIME))? } else { arguments };
        let mut context = self.context.fork();
        context.stand_ins = Some(sources);
        let finished = context.prepare(arguments).and_then(Prepared::run);
        self.context.learn_from(context);
        self.context.progress().end_begun_stages();
        self.stage.advance(1)?;
        match finished {
            Ok(finished) => {
                let mut report = finished.report;
                report.title = title.into();
                let done = StepResult { result: report.result.clone(), command: report.command_line.clone() };
                self.sections.push((format!("{:02}-{}", self.sections.len() + 1, report.command), report));
                Ok(Some(done))
            }
            Err(error) => {
                let cause = error.to_string();
                let cause = cause.lines().next().unwrap_or_default();
                self.find(FindingKind::NotDone, format!("{title}: this could not be found out, since {cause}."), plain);
                Ok(None)
            }
        }
    }

    /// The seconds that it has taken, if those are far more than it was given.
    pub fn overrun(&self) -> Option<f64> {
        let taken = self.started.elapsed();
        if taken > self.time.mul_f64(1.5) { Some(taken.as_secs_f64()) } else { None }
    }

    /// The report of the latest step that was done.
    pub fn latest(&self) -> Option<&Report> {
        self.sections.last().map(|(_, report)| report)
    }
}
