//! The samples that are to blame for a rule that has failed.

use std::collections::HashMap;

use pcgkit_core::words;
use pcgkit_stats::summary::Summary;

use super::drift::Drift;
use crate::commands::plagiarism::method::{Match, PartSize, Plagiarism};
use crate::commands::shared::expression::{Aggregate, Rule, Statistic, Verdict};
use crate::source::Product;
use crate::{Picture, Result, Samples, Source, Status};

const MOST_DRAWN: usize = 6;

pub(super) struct Offenders {
    pub count: usize,
    /// What they have in common, to follow their number, unless the rule's own detail says so.
    pub clause: Option<String>,
    /// The command that makes the worst again.
    pub replay: Option<String>,
    /// The worst first.
    pub worst: Vec<Offender>,
}

#[derive(Debug, Clone)]
pub(super) struct Offender {
    pub caption: String,
    /// What is wrong with it.
    pub note: String,
    pub picture: Picture,
}

impl Offenders {
    /// `rows` has the worst first.
    pub fn among(samples: &Samples, rows: &[usize], clause: Option<String>, note: impl Fn(usize) -> String) -> Self {
        let made = rows.iter().filter(|&&row| samples.status(row) == Status::Ok).take(MOST_DRAWN);
        let offender = |&row: &usize| {
            Some(Offender { caption: samples.caption(row), note: note(row), picture: samples.picture(row)? })
        };
        let first = rows.iter().find(|&&row| !samples.has_failed_at_random(row));
        Self {
            count: rows.len(),
            clause,
            replay: first.and_then(|&row| samples.replay_command(row)),
            worst: made.filter_map(offender).collect(),
        }
    }

    /// For a rule on the samples whose statistic is `observed`. A spread that is too small is no one sample's fault.
    pub fn of_rule(rule: &Rule, observed: f64, samples: &Samples) -> Result<Option<Self>> {
        let (bound, direction) = broken_bound(rule, observed);
        let note = |row: usize| {
            let value = |name: &str| words::short(samples.column(name).map_or(f64::NAN, |column| column[row]));
            rule.metrics().first().map(|name| format!("{} {}", name.text, value(&name.text))).unwrap_or_default()
        };
        let found = |rows: Vec<usize>, clause: Option<String>| Some(Self::among(samples, &rows, clause, note));
        Ok(match &rule.statistic {
            Statistic::Of(Aggregate::Sd, _) if direction < 0.0 => None,
            Statistic::Of(Aggregate::Sd, metric) => {
                let column = samples.column(&metric.text).unwrap_or_default();
                let mean = Summary::of(column).mean;
                let rows = worst_first(samples, |row| Some((column[row] - mean).abs()).filter(|&gap| gap >= bound));
                found(rows, Some(format!("{bound} or more from the mean")))
            }
            Statistic::Of(_, metric) => {
                let column = samples.column(&metric.text).unwrap_or_default();
                let excess = |row: usize| direction * (column[row] - bound);
                let offends = |row: usize| excess(row) >= 0.0 && !rule.is_met_by(column[row]);
                let rows = worst_first(samples, |row| if offends(row) { Some(excess(row)) } else { None });
                found(rows, Some(if direction > 0.0 { "too high" } else { "too low" }.into()))
            }
            Statistic::Rate(condition) => {
                let test = condition.on(samples)?;
                let wrong = if direction > 0.0 { Verdict::Yes } else { Verdict::No };
                let margin = |row| {
                    Some(test.judge(row))
                        .filter(|judged| judged.verdict == wrong)
                        .map(|judged| direction * judged.margin)
                };
                found(
                    worst_first(samples, margin),
                    if direction > 0.0 { None } else { Some("short of the condition".into()) },
                )
            }
            _ => {
                let offends = |&row: &usize| (samples.status(row) != Status::Ok) == (direction > 0.0);
                found((0..samples.len()).filter(offends).collect(), None)
            }
        })
    }

    /// The levels that have copied more than the rule allows.
    pub fn of_plagiarism(rule: &Rule, by: PartSize, found: &Plagiarism, source: &Source) -> Self {
        let size = |part: &Match| match by {
            PartSize::Share => part.candidate.as_ref()?.share,
            _ => part.length.map(|length| length as f64),
        };
        let offends = |part: &&Match| size(part).is_some_and(|size| !rule.is_met_by(size));
        let offender = |part: &Match| {
            let copy = part.candidate.as_ref()?;
            let product = match source {
                Source::Generator(generator) => generator.produce(generator.values(), copy.seed?).ok()?,
                Source::Corpus(corpus) => {
                    Product::of(corpus.contents[corpus.ids.iter().position(|id| *id == copy.id)?].clone())
                }
                Source::Table(_) => return None,
            };
            Some(Offender {
                caption: copy.seed.map_or_else(|| copy.id.clone(), |seed| format!("seed {seed}")),
                note: format!(
                    "shares {} with {}",
                    words::count(part.length?, &found.unit),
                    part.reference.as_ref()?.id
                ),
                picture: source.metric_set()?.picture(&product)?,
            })
        };
        Self {
            count: found.matches.iter().filter(offends).count(),
            clause: Some("beyond the bound".into()),
            replay: None,
            worst: found.matches.iter().filter(offends).take(MOST_DRAWN).filter_map(offender).collect(),
        }
    }

    /// By the metric that moved most: the seeds in which it changed, or else the samples outside the baseline's range.
    pub fn of_drift(drift: &Drift, baseline: &Samples, current: &Samples) -> Option<Self> {
        let columns = |name: &str| baseline.column(name).zip(current.column(name));
        let (metric, (before, after)) =
            drift.metrics.iter().find_map(|shift| Some((&shift.metric, columns(&shift.metric)?)))?;
        if drift.paired {
            let seeded = (0..baseline.len()).filter_map(|row| Some((baseline.recorded_seed(row)? as u32, before[row])));
            let by_seed: HashMap<u32, f64> = seeded.collect();
            let seed = |row: usize| current.seed(row).or_else(|| Some(current.recorded_seed(row)? as u32));
            let earlier = |row: usize| seed(row).and_then(|seed| by_seed.get(&seed)).copied().unwrap_or(f64::NAN);
            let rows = worst_first(current, |row| Some((after[row] - earlier(row)).abs()).filter(|&gap| gap > 0.0));
            let note = |row: usize| format!("{metric} {} → {}", words::short(earlier(row)), words::short(after[row]));
            return Some(Self { count: drift.n_changed, ..Self::among(current, &rows, None, note) });
        }
        let Summary { min, max, .. } = Summary::of(before);
        let rows = worst_first(current, |row| Some((min - after[row]).max(after[row] - max)).filter(|&gap| gap > 0.0));
        let clause = format!("outside the baseline's range of {metric}");
        Some(Self::among(current, &rows, Some(clause), |row| format!("{metric} {}", words::short(after[row]))))
    }
}

/// The bound that the value breaks, with 1 if it is too high and -1 if it is too low.
fn broken_bound(rule: &Rule, observed: f64) -> (f64, f64) {
    let bound = rule.bounds().min_by(|a, b| (a - observed).abs().total_cmp(&(b - observed).abs())).unwrap_or(observed);
    let is_too_high = if observed == bound { rule.is_met_by(bound.next_down()) } else { observed > bound };
    (bound, if is_too_high { 1.0 } else { -1.0 })
}

/// The rows that have a `badness`, the greatest first.
fn worst_first(samples: &Samples, badness: impl Fn(usize) -> Option<f64>) -> Vec<usize> {
    let mut rows: Vec<(usize, f64)> = (0..samples.len()).filter_map(|row| Some((row, badness(row)?))).collect();
    rows.sort_by(|(_, a), (_, b)| b.total_cmp(a));
    rows.into_iter().map(|(row, _)| row).collect()
}
