//! When the hits come: short conditions on the parameters.
//!
//! A condition is learnt from the hunt, sharpened on further samples in and around it, and then tested on samples that
//! had no part in choosing it. Its hits are set aside, and the rest may have another cause.

use pcgkit_core::{ParamKind, Rng};
use pcgkit_stats::binomial;
use pcgkit_stats::subgroup::{Clause, Column, Example, best_rule, meets};
use rayon::prelude::*;
use serde::Serialize;

use super::probe::Probe;
use crate::sample::Plan;
use crate::source::Swept;
use crate::{Interval, ParamSpec, Result};

const MOST_CAUSES: usize = 3;
/// Fewer hits cannot be told from chance.
const FEWEST_HITS: usize = 3;
/// Only the hunt up to this hit is looked at.
pub(super) const MOST_HITS: usize = 1_000_000;
/// A condition is learnt from so many hits, and from so many other samples.
const HITS_TO_LEARN_FROM: usize = 4000;
const MISSES_TO_LEARN_FROM: usize = 12_000;
/// What a clause must add to the log-likelihood: for a look at fresh samples, and for being named.
const GAIN_FOR_A_LOOK: f64 = 2.0;
const GAIN_TO_BE_NAMED: f64 = 6.0;
const SHARPENINGS: usize = 2;
/// Sharpening looks so far beyond each threshold, as a share of the parameter's range.
const BEYOND: f64 = 0.1;
/// The chance that fresh samples confirm a condition that has no effect.
const LEVEL: f64 = 0.005;

/// A condition on the parameters under which hits are commoner than elsewhere.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Cause {
    /// In a form that `--where` takes.
    pub condition: String,
    /// The same in fewer words.
    pub text: String,
    /// How many of the hunt's hits meet it.
    pub hits: usize,
    /// How many of the hunt's samples meet it.
    pub samples: usize,
    /// Its share of the hunt's hits.
    pub share_of_hits: f64,
    /// The rate of hits among fresh samples that meet it, and no earlier cause.
    pub rate: f64,
    /// The exact 95% interval of that rate.
    pub rate_interval: Interval,
    /// The rate among fresh samples that meet neither.
    pub rate_elsewhere: f64,
    /// The number of fresh samples on each side.
    pub fresh_samples: usize,
}

/// The part of a hunt that causes are learnt from.
pub(super) struct Evidence<'a> {
    pub plan: &'a Plan,
    pub varied: &'a [Swept],
    /// The rows of the plan that are hits, in order.
    pub hits: &'a [u32],
    pub cost: CostOfHit,
}

/// What most hits cost, which limits how many more are asked for.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CostOfHit {
    Sample,
    /// A crash, after which the program must start again.
    Restart,
    Timeout,
}

pub(super) fn find(evidence: &Evidence, probe: &mut Probe) -> Result<Vec<Cause>> {
    let mut search = Search::new(evidence, probe);
    let mut causes = Vec::new();
    while causes.len() < MOST_CAUSES && search.examples.iter().filter(|one| one.is_hit).count() >= FEWEST_HITS {
        let rule = search.learn()?;
        let Some(cause) = search.confirm(&rule)? else { break };
        causes.push(cause);
        search.examples.retain(|example| !meets(&rule, &example.values));
        search.rules.push(rule);
    }
    Ok(causes)
}

struct Search<'a, 'b> {
    evidence: &'a Evidence<'a>,
    probe: &'a mut Probe<'b>,
    /// Their values are those of the varied parameters.
    examples: Vec<Example>,
    /// The share of the hunt's other samples that are among the examples.
    share_of_misses: f64,
    /// Those that have been confirmed.
    rules: Vec<Vec<Clause>>,
}

fn varied_values(varied: &[Swept], values: &[f64]) -> Vec<f64> {
    varied.iter().map(|swept| values[swept.index]).collect()
}

impl<'a, 'b> Search<'a, 'b> {
    fn new(evidence: &'a Evidence<'a>, probe: &'a mut Probe<'b>) -> Self {
        let Evidence { plan, varied, hits, .. } = *evidence;
        let example = |row: usize, is_hit| Example { values: varied_values(varied, &plan.values(row)), is_hit };
        let misses = (0..plan.len()).filter(|&row| hits.binary_search(&(row as u32)).is_err());
        let mut examples: Vec<Example> = misses.take(MISSES_TO_LEARN_FROM).map(|row| example(row, false)).collect();
        let share_of_misses = examples.len() as f64 / (plan.len() - hits.len()).max(1) as f64;
        examples.extend(hits.iter().take(HITS_TO_LEARN_FROM).map(|&row| example(row as usize, true)));
        Self { evidence, probe, examples, share_of_misses, rules: Vec::new() }
    }

    fn learn(&mut self) -> Result<Vec<Clause>> {
        let Evidence { plan, varied, hits, cost } = *self.evidence;
        let columns: Vec<Column> = varied.iter().map(|swept| column_of(&swept.spec)).collect();
        let sharpenings = if cost == CostOfHit::Timeout || hits.len() > HITS_TO_LEARN_FROM { 0 } else { SHARPENINGS };
        let mut rng = Rng::new(0);
        for _ in 0..sharpenings {
            let rule = best_rule(&columns, &self.examples, GAIN_FOR_A_LOOK);
            if rule.is_empty() {
                return Ok(rule);
            }
            let wider: Vec<Clause> =
                rule.iter().map(|&clause| widened(clause, &varied[clause.column()].spec)).collect();
            let count = (plan.len() / 4).clamp(if cost == CostOfHit::Restart { 20 } else { 100 }, 10_000);
            for example in self.fresh(count, |values| meets(&wider, values))? {
                // Misses are thinned as the hunt's were, or the rate would seem lower wherever this has looked.
                if example.is_hit || rng.chance(self.share_of_misses) {
                    self.examples.push(example);
                }
            }
        }
        Ok(best_rule(&columns, &self.examples, GAIN_TO_BE_NAMED))
    }

    /// Fresh samples that meet no earlier cause.
    fn fresh(&mut self, count: usize, is_wanted: impl Fn(&[f64]) -> bool) -> Result<Vec<Example>> {
        let varied = self.evidence.varied;
        let requests = self.probe.fresh_where(varied, count, |values| {
            let values = varied_values(varied, values);
            is_wanted(&values) && !self.rules.iter().any(|earlier| meets(earlier, &values))
        });
        let (_, hits) = self.probe.run(&requests)?;
        let example =
            |((_, values), is_hit): (&(u32, Vec<f64>), bool)| Example { values: varied_values(varied, values), is_hit };
        Ok(requests.iter().zip(hits).map(example).collect())
    }

    fn confirm(&mut self, rule: &[Clause]) -> Result<Option<Cause>> {
        let Evidence { plan, varied, hits: all_hits, cost } = *self.evidence;
        // A rate that rises smoothly would otherwise be told as one threshold after another.
        let shape = |rule: &[Clause]| Vec::from_iter(rule.iter().map(|&clause| without_threshold(clause)));
        if rule.is_empty() || self.rules.iter().any(|earlier| shape(earlier) == shape(rule)) {
            return Ok(None);
        }
        let is_inside = |row: usize| meets(rule, &varied_values(varied, &plan.values(row)));
        let hits = all_hits.par_iter().filter(|&&row| is_inside(row as usize)).count();
        let samples = (0..plan.len()).into_par_iter().filter(|&row| is_inside(row)).count();
        let for_hits = |wanted: usize| wanted * samples.max(1) / hits.max(1);
        let wanted = match cost {
            CostOfHit::Sample => for_hits(100).max(200),
            CostOfHit::Restart => for_hits(25),
            CostOfHit::Timeout => for_hits(12),
        };
        let count = wanted.min(plan.len().clamp(200, 200_000));

        let counts =
            |examples: Vec<Example>| [examples.iter().filter(|one| one.is_hit).count() as u64, examples.len() as u64];
        let inside = counts(self.fresh(count, |values| meets(rule, values))?);
        let outside = counts(self.fresh(count, |values| !meets(rule, values))?);
        let [rate, rate_elsewhere] = [inside, outside].map(|[hits, samples]| hits as f64 / samples as f64);
        let is_confirmed = rate > rate_elsewhere && binomial::p_of_equal_rates(inside, outside) / 2.0 <= LEVEL;
        if !is_confirmed {
            return Ok(None);
        }
        let [fresh_hits, fresh_samples] = inside;
        let joined = |describe: fn(Clause, &[Swept]) -> String| {
            Vec::from_iter(rule.iter().map(|&clause| describe(clause, varied))).join(" and ")
        };
        Ok(Some(Cause {
            condition: joined(as_condition),
            text: joined(in_words),
            hits,
            samples,
            share_of_hits: hits as f64 / all_hits.len() as f64,
            rate,
            rate_interval: binomial::interval(fresh_hits, fresh_samples),
            rate_elsewhere,
            fresh_samples: fresh_samples as usize,
        }))
    }
}

fn column_of(spec: &ParamSpec) -> Column {
    if spec.is_categorical() {
        Column::Category(spec.max as usize + 1)
    } else if spec.is_discrete() {
        Column::Whole
    } else {
        Column::Real
    }
}

fn widened(clause: Clause, spec: &ParamSpec) -> Clause {
    let step = if spec.is_discrete() { 1.0 } else { 0.0 };
    let moved = |threshold: f64, by: f64| spec.at(spec.position(threshold) + by);
    match clause {
        Clause::Above(column, threshold) => Clause::Above(column, moved(threshold, -BEYOND) - step),
        Clause::AtMost(column, threshold) => Clause::AtMost(column, moved(threshold, BEYOND) + step),
        other => other,
    }
}

fn without_threshold(clause: Clause) -> Clause {
    match clause {
        Clause::Above(column, _) => Clause::Above(column, 0.0),
        Clause::AtMost(column, _) => Clause::AtMost(column, 0.0),
        other => other,
    }
}

fn in_words(clause: Clause, varied: &[Swept]) -> String {
    let spec = &varied[clause.column()].spec;
    let name = &spec.name;
    match clause {
        Clause::Above(_, threshold) => format!("{name} > {threshold}"),
        Clause::AtMost(_, threshold) => format!("{name} <= {threshold}"),
        Clause::Is(_, 0.0) if spec.kind == ParamKind::Bool => format!("not {name}"),
        Clause::Is(..) if spec.kind == ParamKind::Bool => name.clone(),
        Clause::Is(_, value) => format!("{name} = {}", spec.value(value)),
        Clause::IsNot(_, value) => format!("{name} other than {}", spec.value(value)),
        Clause::Exceeds(_, other) => format!("{name} > {}", varied[other].spec.name),
        Clause::Reaches(_, other) => format!("{name} >= {}", varied[other].spec.name),
    }
}

fn as_condition(clause: Clause, varied: &[Swept]) -> String {
    let spec = &varied[clause.column()].spec;
    let name = &spec.name;
    let choice = |value: f64| {
        let metric = format!("param.{name}:{}", spec.value(value));
        if metric.chars().all(|letter| letter.is_alphanumeric() || "_.:".contains(letter)) {
            metric
        } else if metric.contains('"') {
            format!("`{metric}`")
        } else {
            format!("\"{metric}\"")
        }
    };
    match clause {
        Clause::Above(..) | Clause::AtMost(..) => format!("param.{}", in_words(clause, varied)),
        Clause::Is(_, value) if spec.kind == ParamKind::Bool => format!("param.{name} == {value}"),
        Clause::Is(_, value) => format!("{} == 1", choice(value)),
        Clause::IsNot(_, value) => format!("{} == 0", choice(value)),
        Clause::Exceeds(_, other) => format!("param.{name} > param.{}", varied[other].spec.name),
        Clause::Reaches(_, other) => format!("param.{name} >= param.{}", varied[other].spec.name),
    }
}
