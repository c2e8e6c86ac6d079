//! `--max-time`, for every command that takes a number of samples.
//!
//! The command is run with very few samples, and then again with as many as the time allows. So every point and every
//! source gets the same number, and the report is exactly that of a plain run, which anyone can repeat.

use std::time::{Duration, Instant};

use pcgkit_core::{bail_option, words};

use super::context::Finished;
use super::{Arguments, Context, FromArguments};
use crate::commands::shared::values;
use crate::io::config::parse_timeout;
use crate::source::catch_panic;
use crate::{Result, Source};

const OPTION: &str = "max-time";
/// The options that say how much work there is. All are lowered by the same factor.
const SIZES: [&str; 2] = ["samples", "budget"];
const LEAST_SIZE: usize = 2;
/// So few samples may be refused, or give an error by bad luck.
const SMALL_SIZE: usize = 32;
/// A run says little of one that is more than so many times as large.
const LONGEST_LEAP: f64 = 32.0;
const SHORT_LEAP: f64 = 8.0;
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
    pub fn applies_to(command: &clap::Command) -> bool {
        command.get_arguments().any(|option| option.get_long() == Some(SIZES[0]))
    }
}

pub(super) struct TimeBound {
    limit: Duration,
    arguments: Arguments,
    /// It keeps the sources open from one run to the next.
    context: Context,
}

impl TimeBound {
    /// The bound that the arguments ask for, if it can shorten their work.
    pub fn of(arguments: &Arguments, sources: &[Source], context: &Context) -> Result<Option<Self>> {
        if !arguments.takes(SIZES[0]) || !arguments.takes(OPTION) {
            return Ok(None);
        }
        let TimeArgs { max_time: Some(limit) } = arguments.read()? else { return Ok(None) };
        if let Some(other) = ["seeds", "replay"].into_iter().find(|name| arguments.has(name)) {
            bail_option!(OPTION, "--max-time chooses the number of samples, which --{other} has settled");
        }
        if context.is_shard() {
            bail_option!(OPTION, "--max-time cannot be used with --shard, since each shard would choose another size");
        }
        if sizes_of(arguments).is_empty() || !sources.iter().any(|source| matches!(source, Source::Generator(_))) {
            context.note_once("--max-time lowers the number of a generator's samples, so here it does nothing");
            return Ok(None);
        }
        Ok(Some(Self { limit, arguments: arguments.without(OPTION), context: context.fork() }))
    }

    pub fn run(mut self) -> Result<Finished> {
        let started = Instant::now();
        let deadline = started + self.limit;
        let asked = sizes_of(&self.arguments);
        let fewest = asked.iter().map(|&(_, size)| size).min().unwrap_or(1).max(1);
        let mut share = (LEAST_SIZE as f64 / fewest as f64).min(1.0);
        let mut best: Option<(Finished, f64)> = None;
        loop {
            let began = Instant::now();
            // There must be something to report, so the first run that works is never cut short.
            match self.attempt(&asked, share, best.as_ref().map(|_| deadline)) {
                Ok(finished) => best = Some((finished, share)),
                Err(_) if best.is_some() && Instant::now() >= deadline => break,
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
            self.tell(&mut finished, &asked, share, started.elapsed());
        }
        Ok(finished)
    }

    fn attempt(&mut self, asked: &[(&str, usize)], share: f64, deadline: Option<Instant>) -> Result<Finished> {
        let mut arguments = self.arguments.clone();
        if share < 1.0 {
            for &(name, size) in asked {
                arguments = arguments.without(name).with(name, lowered(size, share))?;
            }
        }
        let mut context = self.context.fork();
        context.registry.progress = context.registry.progress.until(deadline);
        // Work that returns no errors is ended by unwinding.
        let outcome = catch_panic(|| Ok(context.prepare(arguments).and_then(super::Prepared::run)));
        self.context.learn_from(context);
        outcome.map_err(|panic| panic.message)?
    }

    fn tell(&self, finished: &mut Finished, asked: &[(&str, usize)], share: f64, taken: Duration) {
        let sizes = asked.iter().map(|&(name, size)| format!("--{name} {} in place of {size}", lowered(size, share)));
        let report = &mut finished.report;
        report.say(format!("--max-time allowed {}. To repeat this run exactly:", words::list(sizes)));
        report.say(format!("  {}", report.command_line));
        if taken > self.limit.mul_f64(1.5) {
            report.warnings.push(format!(
                "even so few samples took longer than --max-time {}; name fewer parameters or steps",
                words::short(self.limit.as_secs_f64())
            ));
        }
    }
}

fn sizes_of(arguments: &Arguments) -> Vec<(&'static str, usize)> {
    let size = |name: &'static str| Some((name, values::whole(arguments.texts(name).first()?).ok()?));
    SIZES.into_iter().filter_map(size).collect()
}

fn lowered(size: usize, share: f64) -> usize {
    ((size as f64 * share).round() as usize).clamp(LEAST_SIZE.min(size), size)
}
