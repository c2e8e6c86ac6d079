//! Hunting for the seeds at which a generator goes wrong.
//!
//! Samples are made in batches and judged in order, so memory does not grow with their number and a hunt
//! that stops early stops at the same sample whatever the threads.

use std::time::Duration;

use pcgkit_core::{Seeds, bail_option, words};
use pcgkit_stats::binomial;
use pcgkit_stats::summary::defined;
use rayon::prelude::*;
use serde::Serialize;

use super::causes::{self, Cause, CostOfHit, Evidence};
use super::groups::{FailureGroup, Groups};
use super::probe::{Probe, Request};
use super::shrink::{Shrunk, shrink};
use crate::commands::shared::check_range;
use crate::commands::shared::defaults;
use crate::commands::shared::expression::{Condition, Judgement, Verdict};
use crate::sample::{Plan, Tally};
use crate::{Interval, ParamRange, Picture, Result, Sampler, Samples, Status, Survey, Value, bail};

const BATCH: usize = 1 << 16;
/// How many of the worst hits are described, and of the first failures.
const LISTED: usize = 12;
/// A hunt ends once it has this many time-outs, if they are common and their limits add up to [`TIME_FOR_HANGS`].
const ENOUGH_TIMEOUTS: usize = 30;
const TIME_FOR_HANGS: Duration = Duration::from_secs(120);
/// Time-outs are common if one sample in this many is one.
const COMMON: usize = 10;

/// The settings of [`hunt`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct HuntOptions {
    /// What makes a sample a hit, beside failing.
    pub condition: Condition,
    /// How many seeds to try. A corpus or a table is read whole.
    pub samples: usize,
    /// Whether each sample draws its parameters at random.
    pub randomize: bool,
    /// The parameters to draw, which implies `randomize`; none means all that are neither fixed nor set.
    pub params: Vec<ParamRange>,
    /// Stop at this many hits.
    pub stop_after: Option<usize>,
    /// Whether to look for causes among the parameters that are drawn, which takes further samples.
    pub causes: bool,
    /// Whether to find the settings nearest to the defaults that still give a hit.
    pub shrink: bool,
}

impl HuntOptions {
    /// A thousand seeds at the generator's settings.
    pub fn new(condition: Condition) -> Self {
        Self {
            condition,
            samples: defaults::SAMPLES,
            randomize: false,
            params: Vec::new(),
            stop_after: None,
            causes: true,
            shrink: false,
        }
    }

    /// Refuses what [`hunt`] would, without sampling.
    pub(super) fn check(&self, survey: &Survey) -> Result<()> {
        check_range("samples", self.samples, 1..=Seeds::COUNT as usize)?;
        check_range("stop-after", self.stop_after.unwrap_or(1), 1..=Seeds::COUNT as usize)?;
        if let Some(sampler) = survey.sampler() {
            self.plan(sampler, 0..0)?;
        } else if self.shrink {
            bail_option!("shrink", "--shrink needs a generator; a corpus or a table has no parameters");
        } else if self.is_random() {
            let option = if self.randomize { "randomize" } else { "param" };
            bail_option!(option, "--randomize and --param need a generator; a corpus or a table has no parameters");
        }
        Ok(())
    }

    pub(super) fn is_random(&self) -> bool {
        self.randomize || !self.params.is_empty()
    }

    pub(super) fn plan(&self, sampler: &Sampler, rows: std::ops::Range<usize>) -> Result<Plan> {
        let replicates = rows.start as u64..rows.end as u64;
        if self.is_random() {
            Ok(sampler.random_plan(sampler.source().randomized(&self.params)?, replicates))
        } else {
            Ok(sampler.plan_as_set(rows))
        }
    }
}

/// The result of [`hunt`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Hunt {
    /// The source, with its settings.
    pub source: String,
    /// The condition.
    #[serde(rename = "where")]
    pub condition: String,
    /// How many samples were judged.
    pub samples: usize,
    /// How many met the condition or failed.
    pub hits: usize,
    /// Hits over samples. It tends to be too high if the hunt stopped early, since the last sample is then a hit.
    pub rate: f64,
    /// An estimate without that bias: the same, but without the last sample of a hunt that stopped early.
    pub rate_unbiased: f64,
    /// The lower end of the rate's exact 95% interval.
    pub rate_low: f64,
    /// Its upper end.
    pub rate_high: f64,
    /// How many of the hits are errors, crashes or time-outs.
    pub n_failed: usize,
    /// How many samples are no hits only because a metric is undefined.
    pub n_undefined: usize,
    /// How many samples a program failed on, and then made when it was asked again. That makes none of them a hit.
    pub n_retried: usize,
    /// Whether the hunt ended because it had enough hits, or enough time-outs.
    pub stopped_early: bool,
    /// The twelve hits that meet the condition by the widest margin, the worst first.
    pub worst: Vec<Hit>,
    /// The first twelve failures.
    pub failures: Vec<Hit>,
    /// The failures by their exception and its place, the largest group first.
    pub groups: Vec<FailureGroup>,
    /// The conditions on the parameters that fresh samples have confirmed, the weightiest first.
    pub causes: Vec<Cause>,
    /// The settings nearest to the defaults that give a hit, if those were asked for and there was one.
    pub shrunk: Option<Shrunk>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// One sample that met the condition or failed.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Hit {
    /// Its id.
    pub id: String,
    /// Its seed, if a generator made it.
    pub seed: Option<u32>,
    /// How it ended.
    pub status: Status,
    /// Why it failed.
    pub message: Option<String>,
    /// The value of each parameter.
    #[serde(serialize_with = "crate::commands::shared::as_map")]
    pub params: Vec<(String, Value)>,
    /// The value of each metric, where it is defined.
    #[serde(serialize_with = "crate::commands::shared::as_map")]
    pub metrics: Vec<(String, Option<f64>)>,
    /// The command that makes it again.
    pub replay: Option<String>,
    /// Why its level is won or lost, if its source has a game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    found_in: (Samples, usize),
}

impl Hit {
    pub(super) fn new(samples: &Samples, row: usize) -> Self {
        let metrics = samples.metrics().iter().zip(samples.columns());
        Self {
            id: samples.id(row),
            seed: samples.seed(row),
            status: samples.status(row),
            message: samples.message(row).map(Into::into),
            params: samples.params(row),
            metrics: metrics.map(|(spec, column)| (spec.name.clone(), defined(column[row]))).collect(),
            replay: samples.replay_command(row),
            reason: None,
            found_in: (samples.origin_only(), row),
        }
    }

    /// Its seed and the values of its parameters, if a generator made it.
    pub(super) fn request(&self) -> Request {
        let (samples, row) = &self.found_in;
        samples.generated().map(|(_, plan)| (plan.seed(*row), plan.values(*row))).unwrap_or_default()
    }

    pub(super) fn explained(self) -> Self {
        let (samples, row) = &self.found_in;
        Self { reason: samples.reason(*row), ..self }
    }

    /// How its content looks, made again from its seed if need be.
    pub fn picture(&self) -> Option<Picture> {
        let (samples, row) = &self.found_in;
        samples.picture(*row)
    }
}

/// Counts the samples that meet a condition or fail, and describes the worst. The survey must measure the
/// condition's metrics.
pub fn hunt(survey: &Survey, options: &HuntOptions) -> Result<Hunt> {
    hunt_each(survey, options, |_, _, _| Ok(())).map(|(found, _)| found)
}

/// As [`hunt`], and shows `on_hit` every hit: its place in the whole hunt, its batch, and its row there.
/// It also returns the last batch, which of a corpus or a table is the whole.
pub(super) fn hunt_each(
    survey: &Survey,
    options: &HuntOptions,
    mut on_hit: impl FnMut(usize, &Samples, usize) -> Result<()>,
) -> Result<(Hunt, Samples)> {
    options.check(survey)?;
    let sampler = survey.sampler();
    match sampler {
        Some(sampler) if options.stop_after.is_some() => sampler.announce_at_most(options.samples),
        Some(sampler) => sampler.announce(options.samples),
        None => {}
    }
    let time_limit = sampler.and_then(|sampler| sampler.source().time_limit());
    let may_stop = options.stop_after.is_some() || time_limit.is_some();
    let count_retried = || sampler.map_or(0, |sampler| sampler.source().producer.retried().count);
    let retried_before = count_retried();
    let mut tally = HitTally::default();
    let mut metric_tally = Tally::default();
    let last = loop {
        let samples = match sampler {
            Some(sampler) => {
                // A hunt that may stop should not make many more samples than it needs.
                let batch =
                    if may_stop { (tally.samples / 4).max(4 * rayon::current_num_threads()).min(BATCH) } else { BATCH };
                let end = options.samples.min(tally.samples + batch);
                sampler.run(options.plan(sampler, tally.samples..end)?)?
            }
            None => survey.sample(options.samples)?,
        };
        metric_tally.count(&samples);
        let test = options.condition.on(&samples)?;
        for row in 0..samples.len() {
            if tally.add(&samples, row, test.judge(row)) {
                on_hit(tally.samples - 1, &samples, row)?;
                tally.is_stopped = match options.stop_after {
                    Some(hits) => tally.hits == hits,
                    None => {
                        tally.samples < options.samples
                            && time_limit.is_some_and(|limit| tally.has_enough_timeouts(limit))
                    }
                };
                if tally.is_stopped {
                    break;
                }
            }
        }
        if sampler.is_none() || tally.samples == options.samples || tally.is_stopped {
            break samples;
        }
    };
    let places = std::mem::take(&mut tally.places);
    let cost = tally.cost_of_hit();
    let mut found = tally.finish(last.name().into(), options)?;
    found.n_retried = count_retried() - retried_before;
    if let Some(sampler) = sampler {
        sampler.announce(0);
        // No shard can foresee these samples, and no later run is likely to ask for them.
        let sampler = &sampler.clone().without_store();
        let probe = &mut Probe::new(sampler, &options.condition);
        found.causes = find_causes(&found, &places, cost, options, probe)?;
        if options.shrink {
            found.shrunk = hit_to_shrink(&found).map(|hit| shrink(hit, probe)).transpose()?;
        }
    }
    found.warnings.extend(options.condition.on(&last)?.warnings());
    found.warnings.extend(metric_tally.warnings_from_metrics());
    Ok((found, last))
}

fn find_causes(
    found: &Hunt,
    places: &[u32],
    cost: CostOfHit,
    options: &HuntOptions,
    probe: &mut Probe,
) -> Result<Vec<Cause>> {
    if !options.causes || !options.is_random() {
        return Ok(Vec::new());
    }
    let examined = match places.last() {
        Some(&last) if places.len() < found.hits => last as usize + 1,
        _ => found.samples,
    };
    let plan = &options.plan(probe.sampler, 0..examined)?;
    let varied = &probe.sampler.source().randomized(&options.params)?;
    causes::find(&Evidence { plan, varied, hits: places, cost }, probe)
}

/// One of the commonest sort.
fn hit_to_shrink(found: &Hunt) -> Option<&Hit> {
    match found.groups.first() {
        Some(group) if group.count >= found.hits - found.n_failed => Some(&group.example),
        _ => found.worst.first(),
    }
}

/// What a hunt has found so far.
#[derive(Default)]
struct HitTally {
    samples: usize,
    hits: usize,
    failed: usize,
    timeouts: usize,
    crashes: usize,
    undecided: usize,
    /// Whether the last hit has ended the hunt.
    is_stopped: bool,
    /// Each hit with its margin, the widest first.
    worst: Vec<(f64, Hit)>,
    failures: Vec<Hit>,
    groups: Groups,
    /// The place in the hunt of each of the first hits.
    places: Vec<u32>,
}

impl HitTally {
    /// Returns whether the row is a hit.
    fn add(&mut self, samples: &Samples, row: usize, Judgement { verdict, margin }: Judgement) -> bool {
        self.samples += 1;
        if samples.status(row) != Status::Ok {
            self.failed += 1;
            self.groups.add(samples, row);
            self.timeouts += usize::from(samples.status(row) == Status::Timeout);
            self.crashes += usize::from(samples.status(row) == Status::Crash);
            if self.failed <= LISTED {
                self.failures.push(Hit::new(samples, row));
            }
        } else if verdict == Verdict::Yes {
            let place = self.worst.partition_point(|(worse, _)| *worse >= margin);
            if place < LISTED {
                self.worst.insert(place, (margin, Hit::new(samples, row)));
                self.worst.truncate(LISTED);
            }
        } else {
            if verdict == Verdict::Undecided {
                self.undecided += 1;
            }
            return false;
        }
        self.hits += 1;
        if self.places.len() < causes::MOST_HITS {
            self.places.push(self.samples as u32 - 1);
        }
        true
    }

    fn cost_of_hit(&self) -> CostOfHit {
        if 2 * self.timeouts > self.hits {
            CostOfHit::Timeout
        } else if 2 * (self.timeouts + self.crashes) > self.hits {
            CostOfHit::Restart
        } else {
            CostOfHit::Sample
        }
    }

    /// Whether more time-outs of this length would cost much and tell little.
    fn has_enough_timeouts(&self, limit: Duration) -> bool {
        self.timeouts >= ENOUGH_TIMEOUTS
            && self.timeouts * COMMON >= self.samples
            && self.timeouts as f64 * limit.as_secs_f64() >= TIME_FOR_HANGS.as_secs_f64()
    }

    fn finish(self, source: String, options: &HuntOptions) -> Result<Hunt> {
        let stopped_early = self.is_stopped;
        let total = words::count(self.samples, "sample");
        if self.failed == self.samples
            && !stopped_early
            && !options.shrink
            && let Some(first) = self.failures.first()
        {
            let place = first.replay.as_ref().unwrap_or(&first.id);
            let cause = first.message.as_deref().unwrap_or("no cause");
            bail!(
                "every sample of {source} failed ({}); the first (`{place}`): {cause}",
                words::thousands(self.samples)
            );
        }
        let interval = if stopped_early { binomial::interval_until_hit } else { binomial::interval };
        let Interval { low, high } = interval(self.hits as u64, self.samples as u64);
        // Haldane, "On a Method of Estimating Frequencies".
        let by_design = usize::from(stopped_early && self.samples > 1);
        let mut warnings = Vec::new();
        if stopped_early && options.stop_after.is_none() {
            warnings.push(format!(
                "the hunt ended after {total} of {}, since {} of them timed out; to go on, lower --timeout, or say with \
                 --stop-after how many hits you want",
                words::thousands(options.samples),
                words::thousands(self.timeouts)
            ));
        }
        if self.undecided > 0 {
            warnings.push(format!(
                "{} of {total} of {source} count as no hit because a metric is undefined in them; add `or \
                 undefined(METRIC)` to the condition to hunt those too",
                words::thousands(self.undecided)
            ));
        }
        Ok(Hunt {
            source,
            condition: options.condition.to_string(),
            samples: self.samples,
            hits: self.hits,
            rate: self.hits as f64 / self.samples as f64,
            rate_unbiased: (self.hits - by_design) as f64 / (self.samples - by_design) as f64,
            rate_low: low,
            rate_high: high,
            n_failed: self.failed,
            n_undefined: self.undecided,
            n_retried: 0,
            stopped_early,
            worst: self.worst.into_par_iter().map(|(_, hit)| hit.explained()).collect(),
            failures: self.failures,
            groups: self.groups.finish(),
            causes: Vec::new(),
            shrunk: None,
            warnings,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_time_outs_that_are_many_common_and_dear_end_a_hunt() {
        let ends = |timeouts, samples, seconds| {
            HitTally { timeouts, samples, ..HitTally::default() }.has_enough_timeouts(Duration::from_secs(seconds))
        };
        assert!(ends(30, 60, 30) && ends(120, 1200, 1));
        assert!(!ends(29, 60, 30) && !ends(119, 240, 1) && !ends(500, 5001, 30));
    }
}
