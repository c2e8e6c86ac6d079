//! `--max-time`, for every command that takes a number of samples, and for studies of such commands.
//!
//! The command is run with very few samples, and then again with as many as the time allows. So every point and every
//! source gets the same number, and the report is exactly that of a plain run, which anyone can repeat.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use pcgkit_core::{bail_option, words};

use super::prepared::Finished;
use super::{Arguments, Context, FromArguments, Recording};
use crate::commands::shared::values;
use crate::io::config::parse_timeout;
use crate::sample::FailureLog;
use crate::source::catch_panic;
use crate::{Result, Source};

const OPTION: &str = "max-time";
/// The options that say how much work there is. All are lowered by the same factor.
const SIZES: [&str; 2] = ["samples", "budget"];
const LEAST_SIZE: usize = 2;
/// So few samples may be refused, or give an error by bad luck.
const SMALL_SIZE: usize = 32;
/// A run says little of one that is more than so many times as large.
const LONGEST_LEAP: f64 = 8.0;
const SHORT_LEAP: f64 = 4.0;
/// A run that is not so many times as large is not worth its time.
const LEAST_GAIN: f64 = 1.2;
/// The share of the time left that a run is planned for. One that overruns is lost.
const PLANNED_SHARE: f64 = 0.75;

#[derive(clap::Args, FromArguments)]
#[command(next_help_heading = "Time", next_display_order = 870, about = None, long_about = None)]
pub(super) struct TimeArgs {
    /// Take fewer samples if all would take longer than this, such as 30 or 5m
    #[arg(long, value_name = "SECONDS", value_parser = parse_timeout)]
    max_time: Option<Duration>,
}

impl TimeArgs {
    pub fn applies_to(command: &clap::Command, recording: Recording) -> bool {
        let takes_samples = command.get_arguments().any(|option| option.get_long() == Some(SIZES[0]));
        recording == Recording::Study || (takes_samples && recording != Recording::Never)
    }
}

/// The limit that the arguments ask for.
fn limit_of(arguments: &Arguments, context: &Context) -> Result<Option<Duration>> {
    if !arguments.takes(OPTION) {
        return Ok(None);
    }
    let TimeArgs { max_time } = arguments.read()?;
    if max_time.is_some() && context.is_shard() {
        bail_option!(OPTION, "--max-time cannot be used with --shard, since each shard would choose another size");
    }
    Ok(max_time)
}

/// The time of a whole study. Each analysis gets an equal part of what is left when it starts.
pub(super) struct SharedTime {
    limit: Duration,
    started: OnceLock<Instant>,
    /// The analyses that can be shortened, and have not started.
    waiting: AtomicU32,
}

impl SharedTime {
    pub fn of(arguments: &Arguments, context: &Context) -> Result<Option<Self>> {
        if arguments.definition.recording != Recording::Study {
            return Ok(None);
        }
        Ok(limit_of(arguments, context)?.map(|limit| Self {
            limit,
            started: OnceLock::new(),
            waiting: AtomicU32::new(0),
        }))
    }

    fn take_part(&self) -> Duration {
        let left = self.limit.saturating_sub(self.started.get_or_init(Instant::now).elapsed());
        left / self.waiting.fetch_sub(1, Ordering::Relaxed).max(1)
    }
}

pub(super) struct TimeBound {
    own_limit: Option<Duration>,
    shared_time: Option<Arc<SharedTime>>,
    arguments: Arguments,
    /// It keeps the sources open from one run to the next.
    context: Context,
}

impl TimeBound {
    /// The bound that the arguments or their study ask for, if it can shorten their work.
    pub fn of(arguments: &Arguments, sources: &[Source], context: &Context) -> Result<Option<Self>> {
        if !arguments.takes(SIZES[0]) {
            return Ok(None);
        }
        let own_limit = limit_of(arguments, context)?;
        let settling = ["seeds", "replay"].into_iter().find(|name| arguments.has(name));
        let has_generator = sources.iter().any(|source| matches!(source, Source::Generator(_)));
        let has_size = !sizes_of(arguments).is_empty();
        if own_limit.is_some() {
            if let Some(other) = settling {
                bail_option!(OPTION, "--max-time chooses the number of samples, which --{other} has settled");
            }
            if !has_generator {
                context.note_once("--max-time lowers the number of a generator's samples, so here it does nothing");
            } else if !has_size {
                let name = arguments.definition.name;
                context.note_once(&format!(
                    "--max-time does nothing in `{name}` unless --samples is given, which it then lowers"
                ));
            }
        }
        let shared_time = context.shared_time.clone();
        if (own_limit.is_none() && shared_time.is_none()) || settling.is_some() || !has_generator || !has_size {
            return Ok(None);
        }
        if let Some(time) = &shared_time {
            time.waiting.fetch_add(1, Ordering::Relaxed);
        }
        Ok(Some(Self { own_limit, shared_time, arguments: arguments.without(OPTION), context: context.fork() }))
    }

    pub fn run(mut self) -> Result<Finished> {
        let part = self.shared_time.as_ref().map(|time| time.take_part());
        let limit = self.own_limit.into_iter().chain(part).min().unwrap_or_default();
        let started = Instant::now();
        let deadline = started + limit;
        let asked = sizes_of(&self.arguments);
        let fewest = asked.iter().map(|&(_, size)| size).min().unwrap_or(1).max(1);
        let mut share = (LEAST_SIZE as f64 / fewest as f64).min(1.0);
        let mut best: Option<(Finished, f64)> = None;
        let reported_failures = FailureLog::default();
        let mut unreported_failures = Vec::new();
        loop {
            let began = Instant::now();
            let failures = FailureLog::default();
            // There must be something to report, so the first run that works is never cut short.
            let cut_off = if best.is_some() { Some(deadline) } else { None };
            match self.attempt(&asked, share, cut_off, &failures) {
                Ok(finished) => {
                    best = Some((finished, share));
                    reported_failures.extend(&failures);
                }
                Err(_) if best.is_some() && Instant::now() >= deadline => {
                    unreported_failures = failures.failures_beyond(&reported_failures);
                    break;
                }
                Err(_) if best.is_none() && share < 1.0 && share * (fewest as f64) < SMALL_SIZE as f64 => {
                    share = (2.0 * share).min(1.0);
                    continue;
                }
                Err(error) => return Err(error),
            }
            let left = deadline.saturating_duration_since(Instant::now());
            let affordable = PLANNED_SHARE * left.div_duration_f64(began.elapsed());
            if share >= 1.0 || affordable < LEAST_GAIN {
                break;
            }
            let wanted = affordable.min(1.0 / share);
            share = (share * if wanted <= LONGEST_LEAP { wanted } else { SHORT_LEAP }).min(1.0);
            // Rounding must not leave the whole a hair short.
            if share > 0.999 {
                share = 1.0;
            }
        }
        let (mut finished, share) = best.ok_or("no run was finished")?;
        if share < 1.0 {
            tell_of_sizes(&mut finished, &asked, share);
        }
        let warnings = &mut finished.report.warnings;
        if let Some(first) = unreported_failures.first() {
            warnings.push(format!(
                "{} failed in a larger run that --max-time cut off, and the report leaves that out. One is `{}`: {}",
                words::count(unreported_failures.len(), "sample"),
                first.replay,
                first.message
            ));
        }
        if self.own_limit.is_some_and(|limit| started.elapsed() > limit.mul_f64(1.5)) {
            let [taken, limit] = [started.elapsed(), limit].map(|time| words::short(time.as_secs_f64()));
            warnings.push(format!("it took {taken} s in spite of --max-time {limit}, since the smallest run, and each sample that has begun, is always finished"));
        }
        Ok(finished)
    }

    fn attempt(
        &mut self,
        asked: &[(&str, usize)],
        share: f64,
        deadline: Option<Instant>,
        failures: &FailureLog,
    ) -> Result<Finished> {
        let mut arguments = self.arguments.clone();
        if share < 1.0 {
            for &(name, size) in asked {
                arguments = arguments.without(name).with(name, lowered(size, share))?;
            }
        }
        let mut context = self.context.fork();
        context.registry.progress = context.registry.progress.until(deadline);
        context.failure_log = Some(failures.clone());
        // Work that returns no errors is ended by unwinding.
        let outcome = catch_panic(|| Ok(context.prepare(arguments).and_then(super::Prepared::run)));
        self.context.learn_from(context);
        if let Some(log) = &self.context.failure_log {
            log.extend(failures);
        }
        outcome.map_err(|panic| panic.message)?
    }
}

fn tell_of_sizes(finished: &mut Finished, asked: &[(&str, usize)], share: f64) {
    let sizes = asked.iter().map(|&(name, size)| format!("--{name} {} in place of {size}", lowered(size, share)));
    let report = &mut finished.report;
    report.say(format!("--max-time allowed {}. To repeat this run exactly:", words::list(sizes)));
    report.say(format!("  {}", report.command_line));
}

fn sizes_of(arguments: &Arguments) -> Vec<(&'static str, usize)> {
    let size = |name: &'static str| Some((name, values::whole(arguments.texts(name).first()?).ok()?));
    SIZES.into_iter().filter_map(size).collect()
}

fn lowered(size: usize, share: f64) -> usize {
    ((size as f64 * share).round() as usize).clamp(LEAST_SIZE.min(size), size)
}
