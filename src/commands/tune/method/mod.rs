//! Tuning: finding settings whose mean output meets some targets.
//!
//! Danesh offers this as auto-tuning. Samples are what is dear, so a model of the trials so far proposes
//! each round of settings, a race drops the hopeless ones after a couple of samples, and a winner counts
//! only once fresh seeds confirm it. Where noise hides the way, nearby trials are pooled.

mod guide;
mod pooling;
mod race;
mod solution;
mod space;
mod target;
mod trial;

use pcgkit_core::{Seeds, bail_option};
use serde::Serialize;

use self::race::Race;
pub use self::solution::{Solution, TargetOutcome};
use self::space::TunedParams;
use self::target::Band;
pub use self::target::Target;
use crate::commands::shared::check_range;
use crate::commands::shared::expression::beyond_bounds;
use crate::sample::Tally;
use crate::{ParamRange, Result, Sampler, Value};

const MOST_BUDGET: usize = 1_000_000;
const MOST_SOLUTIONS: usize = 20;
/// Confirmations that may fail before the search gives up.
const MOST_DISAPPOINTMENTS: usize = 5;

/// How new settings are chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum TuneSearch {
    /// By a model of the settings tried so far.
    Guided,
    /// Uniformly at random, as a yardstick.
    Random,
}

/// The settings of [`tune`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TuneOptions {
    /// What the means should be. The sampler must measure their metrics.
    pub targets: Vec<Target>,
    /// The parameters that may change; none means all that are neither fixed nor set.
    pub params: Vec<ParamRange>,
    /// How near a `METRIC=VALUE` target must be met; by default 2% of the metric's range, or else of the value.
    pub tolerance: Option<f64>,
    /// The most samples that the search may make.
    pub budget: usize,
    /// Fresh samples that confirm each solution, on top of the budget.
    pub samples: usize,
    /// How many different solutions to look for.
    pub solutions: usize,
    /// How new settings are chosen.
    pub search: TuneSearch,
}

impl TuneOptions {
    /// The defaults for these targets.
    pub fn new(targets: Vec<Target>) -> Self {
        Self {
            targets,
            params: Vec::new(),
            tolerance: None,
            budget: 10_000,
            samples: 1000,
            solutions: 3,
            search: TuneSearch::Guided,
        }
    }

    /// Refuses what [`tune`] would, without sampling.
    pub(super) fn check(&self, sampler: &Sampler) -> Result<()> {
        self.race(sampler).map(drop)
    }

    fn race<'a>(&self, sampler: &'a Sampler) -> Result<Race<'a>> {
        if self.targets.is_empty() {
            bail_option!("target", "there is nothing to tune for; give a --target");
        }
        if self.tolerance.is_some_and(|tolerance| tolerance.is_nan() || tolerance <= 0.0) {
            bail_option!("tolerance", "--tolerance must be above 0");
        }
        check_range("budget", self.budget, 1..=MOST_BUDGET)?;
        check_range("solutions", self.solutions, 1..=MOST_SOLUTIONS)?;
        sampler.check_size(MOST_SOLUTIONS + MOST_DISAPPOINTMENTS + 2, self.samples)?;
        let bands = self.targets.iter().map(|target| target.band(&sampler.metrics(), self.tolerance));
        let space = TunedParams { params: sampler.source().randomized(&self.params)? };
        Ok(Race::new(sampler, space, bands.collect::<Result<Vec<Band>>>()?, self.search, self.budget))
    }
}

/// The result of [`tune`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Tuned {
    /// The generator, with the settings that it started from.
    pub source: String,
    /// Whether the targets were met.
    pub met: bool,
    /// The first solution's values.
    #[serde(serialize_with = "crate::commands::shared::as_map")]
    pub params: Vec<(String, Value)>,
    /// Different settings that meet the targets, those with the most single outputs on target first. If none
    /// does, the nearest.
    pub solutions: Vec<Solution>,
    /// How many settings were tried.
    pub settings_tried: usize,
    /// How many samples the search made, without the confirmations.
    pub search_samples: usize,
    /// How many of them it had made when it found its first solution.
    pub samples_to_first: Option<usize>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
    /// Each tried setting's mean for each target.
    #[serde(skip)]
    pub(crate) tried: Vec<Vec<f64>>,
}

/// Searches the parameters for settings whose mean output meets the targets.
pub fn tune(sampler: &Sampler, options: &TuneOptions) -> Result<Tuned> {
    let mut race = options.race(sampler)?;
    let mut confirmed: Vec<Confirmation> = Vec::new();
    let mut samples_to_first = None;
    // A tenth of the budget is kept for telling the nearest misses apart.
    let mut limit = options.budget - options.budget / 10;
    while race.taken.len() < options.solutions && confirmed.len() < race.taken.len() + MOST_DISAPPOINTMENTS {
        let confirmations = options.solutions - race.taken.len();
        sampler.announce_at_most(limit.max(race.tally.total) - race.tally.total + confirmations * options.samples);
        let Some(winner) = race.next_winner(limit)? else { break };
        let confirmation = confirm(&mut race, winner, confirmed.len(), options)?;
        let is_met = confirmation.solution.met;
        confirmed.push(confirmation);
        if is_met {
            race.taken.push(race.trials[winner].place.clone());
            race.pool_at = race.pool_at.max(race.tally.total + race.tally.total / 4);
            // There may be no other solution, so the search for more gets a bounded share.
            let first = *samples_to_first.get_or_insert(race.tally.total);
            limit = options.budget.min(race.tally.total + (2 * first).max(500));
        }
    }
    if race.taken.is_empty() {
        sampler.announce_at_most(options.budget.saturating_sub(race.tally.total) + 2 * options.samples);
        let nearest = race.nearest(options.budget)?;
        // What pooling found may have few samples of its own, and so rank below a lucky trial.
        for trial in race.pooled_misses.last().copied().into_iter().chain([nearest]) {
            if !race.trials[trial].is_settled {
                confirmed.push(confirm(&mut race, trial, confirmed.len(), options)?);
            }
        }
        confirmed.sort_by(|a, b| b.solution.met.cmp(&a.solution.met).then(a.loss.total_cmp(&b.loss)));
        confirmed.truncate(1);
        samples_to_first = if confirmed[0].solution.met { Some(race.tally.total) } else { None };
    } else {
        confirmed.retain(|confirmation| confirmation.solution.met);
        confirmed.sort_by(|a, b| b.solution.share_meeting.total_cmp(&a.solution.share_meeting));
    }
    let best = &confirmed[0];

    let mut warnings = race.tally.failure_warning().into_iter().collect::<Vec<_>>();
    for (target, band) in options.targets.iter().zip(&race.bands) {
        if let Some(why) = beyond_bounds(&sampler.metrics()[band.column], band.low, band.high) {
            warnings.push(format!("`{target}` can never be met: {why}"));
        }
    }
    race.tally.check_magnitudes()?;
    warnings.extend(best.solution.targets.iter().filter_map(TargetOutcome::tightness_warning));
    warnings.extend(best.tally.warnings().unwrap_or_else(|error| vec![error.to_string()]));
    let tried = race.trials.iter().filter(|trial| trial.samples() > 0);
    Ok(Tuned {
        source: sampler.source().label(),
        met: best.solution.met,
        params: best.solution.params.clone(),
        solutions: confirmed.into_iter().map(|confirmation| confirmation.solution).collect(),
        settings_tried: tried.clone().count(),
        search_samples: race.tally.total,
        samples_to_first,
        warnings,
        tried: tried.map(|trial| trial.summaries.iter().map(|summary| summary.mean).collect()).collect(),
    })
}

/// How a trial did on fresh seeds.
struct Confirmation {
    solution: Solution,
    /// How far its means are from the targets.
    loss: f64,
    /// Counts the fresh samples.
    tally: Tally,
}

/// Samples a trial on seeds that neither the search nor an earlier confirmation has used.
fn confirm(race: &mut Race, trial: usize, earlier: usize, options: &TuneOptions) -> Result<Confirmation> {
    race.trials[trial].is_settled = true;
    let sampler = race.sampler;
    let values = &race.trials[trial].values;
    let first = Seeds::COUNT / 2 + (earlier * options.samples) as u64;
    let fresh = sampler.run(sampler.plan(vec![values.clone()], first..first + options.samples as u64))?;
    let tuned: Vec<usize> = race.space.params.iter().map(|param| param.index).collect();
    let solution = Solution::judge(sampler.source(), &tuned, values, &fresh, &options.targets, &race.bands);
    let means: Option<Vec<f64>> = solution.targets.iter().map(|target| target.mean).collect();
    let loss = means.map_or(f64::INFINITY, |means| trial::loss(&race.bands, means.into_iter()));
    if !solution.met {
        // These are the best samples of that place, and further confirmations have other seeds.
        race.trials[trial].add(race.bands.iter().map(|band| fresh.columns()[band.column].as_slice()));
    }
    Ok(Confirmation { solution, loss, tally: Tally::of(&fresh) })
}
