//! Samples whose search ran out of its budget. A rule passes only if it would hold whatever their verdicts are.

use pcgkit_core::words;

use super::offenders::Offenders;
use super::outcome::Outcome;
use crate::commands::shared::expression::{Rule, Statistic, Verdict};
use crate::{MetricSpec, Result, Samples, Source, Status};

pub(super) const PLAYABLE: &str = "playable";
/// In a level that can be won, these are undefined only for lack of budget.
const OF_PLAYABLE_LEVELS: [&str; 3] = ["solution", "softlock", "reachable"];
/// Stands for a bound that a metric does not have.
const HUGE: f64 = 1e99;

/// A metric of a rule that rests on a search.
pub(super) struct Searched {
    metric: String,
    rests_on_more_than_playable: bool,
}

/// Those of a rule. Where there are any, `playable` must be measured too.
pub(super) fn searched_in(rule: &Rule, source: &Source) -> Vec<Searched> {
    let compared = match &rule.statistic {
        Statistic::Of(_, metric) => vec![metric],
        Statistic::Rate(condition) => condition.compared().collect(),
        _ => Vec::new(),
    };
    let has_verdicts = source.has_game() || (matches!(source, Source::Table(_)) && source.has_metric(PLAYABLE));
    let mut searched = Vec::new();
    for name in compared {
        let ingredients = source.ingredients(&name.text);
        let rests_on_more_than_playable =
            has_verdicts && ingredients.iter().any(|name| OF_PLAYABLE_LEVELS.contains(&name.as_str()));
        if rests_on_more_than_playable || ingredients.iter().any(|name| name == PLAYABLE) {
            searched.push(Searched { metric: name.text.clone(), rests_on_more_than_playable });
        }
    }
    searched
}

/// The outcome on the decided samples, failed if the others could overturn it.
pub(super) fn judge(rule: &Rule, searched: &[Searched], samples: &Samples) -> Result<Outcome> {
    let mut outcome = Outcome::of_samples(rule, samples)?;
    let undecided: Vec<usize> = (0..samples.len()).filter(|&row| is_undecided(searched, samples, row)).collect();
    if undecided.is_empty() {
        return Ok(outcome);
    }
    outcome.detail += &format!("; the verdict on {} is undecided", words::count(undecided.len(), "more sample"));
    if outcome.passed && !holds_either_way(rule, samples, &undecided)? {
        outcome.passed = false;
        outcome.detail += ", which could break the rule; raise `--metric-option budget=`";
        outcome = outcome.with(Some(Offenders::among(samples, &undecided, None, |_| String::new())));
    }
    Ok(outcome)
}

fn is_undecided(searched: &[Searched], samples: &Samples, row: usize) -> bool {
    let value = |name: &str| samples.column(name).map_or(f64::NAN, |column| column[row]);
    let playable = value(PLAYABLE);
    let lacks = |one: &Searched| {
        value(&one.metric).is_nan() && (playable.is_nan() || (one.rests_on_more_than_playable && playable == 1.0))
    };
    samples.status(row) == Status::Ok && searched.iter().any(lacks)
}

fn holds_either_way(rule: &Rule, samples: &Samples, undecided: &[usize]) -> Result<bool> {
    for is_high in [false, true] {
        let outcome = match &rule.statistic {
            Statistic::Rate(condition) => {
                let test = condition.on(samples)?;
                Outcome::of_rate(rule, samples, |row| match test.judge(row).verdict {
                    Verdict::Undecided if undecided.binary_search(&row).is_ok() => Some(is_high),
                    Verdict::Undecided => None,
                    verdict => Some(verdict == Verdict::Yes),
                })
            }
            _ => {
                let names: Vec<String> = rule.metrics().iter().map(|name| name.text.clone()).collect();
                let mut filled = samples.clone().keeping(&names);
                let MetricSpec { min, max, .. } = filled.metrics()[0];
                let bound = if is_high { max.unwrap_or(HUGE) } else { min.unwrap_or(-HUGE) };
                for &row in undecided {
                    filled.measured.columns[0][row] = bound;
                }
                Outcome::of_samples(rule, &filled)?
            }
        };
        if !outcome.passed {
            return Ok(false);
        }
    }
    Ok(true)
}
