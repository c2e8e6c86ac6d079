//! Holding a source to rules. A statistic that has no value fails its rule: a check must never pass by default.

use pcgkit_core::words;
use pcgkit_metrics::games::Question;
use pcgkit_stats::binomial;
use pcgkit_stats::grouped::{Units, mean_and_interval};
use pcgkit_stats::summary::{self, Summary, defined};
use serde::Serialize;

use super::drift::{Drift, MetricChange};
use super::exact::Exact;
use super::offenders::{Offender, Offenders};
use super::undecided::PLAYABLE;
use crate::commands::plagiarism::method::{PartSize, Plagiarism};
use crate::commands::shared::expression::{Aggregate, Condition, CurveMeasure, Rule, Statistic, Verdict};
use crate::commands::smoothness::method::Curve;
use crate::expression::Name;
use crate::sample::Magnitude;
use crate::{Result, Samples, Status};

/// The most metrics that the sentence about a drift names. Its table has them all.
const MOST_NAMED: usize = 12;

/// How one rule fared.
#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Outcome {
    /// The name of the check, or else of its source.
    pub check: String,
    pub rule: String,
    pub observed: Option<f64>,
    pub passed: bool,
    /// What lies behind the number.
    pub detail: String,
    /// The command that makes a sample that is to blame.
    pub replay: Option<String>,
    /// How many samples are to blame, if it has failed and any are.
    pub n_offending: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drift: Option<Drift>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exact: Option<Exact>,
    #[serde(skip)]
    pub worst: Vec<Offender>,
    /// The observed value with as many digits as set it apart from the bounds.
    #[serde(skip)]
    pub shown: String,
}

impl Outcome {
    fn new(rule: &Rule, observed: Option<f64>, detail: String, replay: Option<String>) -> Self {
        let passed = observed.is_some_and(|observed| rule.is_met_by(observed));
        let number = observed.unwrap_or(f64::NAN);
        let is_faithful = |text: &String| {
            text.parse()
                .is_ok_and(|shown| rule.bounds().all(|bound| bound.partial_cmp(&shown) == bound.partial_cmp(&number)))
        };
        let shown = (3..18).map(|digits| words::rounded(number, digits)).find(is_faithful);
        let shown = shown.unwrap_or_else(|| words::short(number));
        let replay = if passed { None } else { replay };
        Self { rule: rule.text.clone(), observed, passed, detail, replay, shown, ..Self::default() }
    }

    /// With the samples that are to blame.
    pub fn with(mut self, offenders: Option<Offenders>) -> Self {
        let Some(Offenders { count, clause, replay, worst }) = offenders else { return self };
        if let Some(clause) = clause
            && count > 0
        {
            self.detail +=
                &format!("; {} {} {clause}", words::count(count, "sample"), if count == 1 { "is" } else { "are" });
        }
        Self { n_offending: Some(count), replay: self.replay.or(replay), worst, ..self }
    }

    pub fn of_exact(baseline: &str, samples: &Samples, exact: Exact) -> Self {
        let changed = exact.changed();
        let offenders =
            Offenders { count: changed, ..Offenders::among(samples, &exact.changed_rows, None, |_| "changed".into()) };
        let outcome = Self {
            rule: format!("exact({baseline})"),
            observed: Some(changed as f64),
            passed: changed == 0,
            shown: words::thousands(changed),
            detail: exact.detail(),
            exact: Some(exact),
            ..Self::default()
        };
        if outcome.passed { outcome } else { outcome.with(Some(offenders)) }
    }

    /// If it has failed, with the sample that is to blame, and the game's reason if the rule is on a verdict.
    fn blaming(mut self, rule: &Rule, samples: &Samples, culprit: Option<usize>) -> Self {
        if self.passed {
            return self;
        }
        let Some(row) = culprit else { return self };
        self.replay = samples.replay_command(row);
        if rule.metrics().iter().any(|name| Question::named(&name.text).is_some())
            && let Some(reason) = samples.reason(row)
        {
            let level =
                samples.seed(row).map_or_else(|| format!("`{}`", samples.id(row)), |seed| format!("seed {seed}"));
            self.detail += &format!("; in {level}, {reason}");
        }
        self
    }

    fn never_defined(rule: &Rule, metric: &str) -> Self {
        Self::new(rule, None, format!("{metric} is never defined"), None)
    }

    /// For a rule on the samples at the source's own settings.
    pub fn of_samples(rule: &Rule, samples: &Samples) -> Result<Self> {
        Ok(match &rule.statistic {
            Statistic::Of(summary, metric) => Self::of_column(rule, *summary, metric, samples)?,
            Statistic::Rate(condition) => Self::of_condition(rule, condition, samples)?,
            _ => Self::of_rate(rule, samples, |row| Some(samples.status(row) != Status::Ok)),
        })
    }

    fn of_column(rule: &Rule, aggregate: Aggregate, metric: &Name, samples: &Samples) -> Result<Self> {
        let column = samples.column(&metric.text).unwrap_or_default();
        if matches!(aggregate, Aggregate::Mean | Aggregate::Sd) {
            Magnitude::of(column).check(&metric.text, samples.name())?;
        }
        let summary = Summary::of(column);
        if summary.n == 0 {
            return Ok(Self::never_defined(rule, &metric.text));
        }
        let observed = match aggregate {
            Aggregate::Mean => summary.mean,
            Aggregate::Sd => summary.sd,
            Aggregate::Quantile(share) => summary::quantile(&summary::sorted(column), share),
        };
        let is_extreme = matches!(aggregate, Aggregate::Quantile(0.0 | 1.0));
        let culprit = if is_extreme { column.iter().position(|&value| value == observed) } else { None };
        let mut detail = format!("of {}", words::count(summary.n, "sample"));
        let may_be_a_rate = samples.metrics().iter().any(|spec| spec.name == metric.text && spec.may_be_a_rate());
        if aggregate == Aggregate::Mean
            && let Some(interval) = interval_of_mean(column, samples, may_be_a_rate)
        {
            let [low, high] =
                [interval.low, interval.high].map(|end| words::within(end, 10.0 * (interval.high - interval.low)));
            detail += &format!("; {}", words::interval(&low, &high));
        }
        if let Some(row) = culprit
            && samples.seed(row).is_none()
        {
            detail += &format!("; at `{}`", samples.id(row));
        }
        // A mean of verdicts that is too low is the fault of the levels that are lost.
        let is_about_losses = metric.text == PLAYABLE && aggregate == Aggregate::Mean && rule.is_met_by(1.0);
        let culprit = if is_about_losses { column.iter().position(|&value| value == 0.0) } else { culprit };
        Ok(Self::new(rule, defined(observed), detail, None).blaming(rule, samples, culprit))
    }

    fn of_condition(rule: &Rule, condition: &Condition, samples: &Samples) -> Result<Self> {
        let is_absent =
            |metric: &&Name| samples.column(&metric.text).unwrap_or_default().iter().all(|value| value.is_nan());
        if let Some(metric) = condition.compared().find(is_absent) {
            return Ok(Self::never_defined(rule, &metric.text));
        }
        let test = condition.on(samples)?;
        Ok(Self::of_rate(rule, samples, |row| match test.judge(row).verdict {
            Verdict::Undecided => None,
            verdict => Some(verdict == Verdict::Yes),
        }))
    }

    /// The share of hits among the rows that can be judged.
    pub fn of_rate(rule: &Rule, samples: &Samples, is_hit: impl Fn(usize) -> Option<bool>) -> Self {
        let verdicts: Vec<Option<bool>> = (0..samples.len()).map(is_hit).collect();
        let judged = verdicts.iter().flatten().count();
        let hits = verdicts.iter().flatten().filter(|&&hit| hit).count();
        let Some(rate) = defined(hits as f64 / judged as f64) else {
            return Self::never_defined(rule, "the condition");
        };
        let column = Vec::from_iter(verdicts.iter().map(|verdict| verdict.map_or(f64::NAN, f64::from)));
        let interval =
            interval_of_mean(&column, samples, true).unwrap_or_else(|| binomial::interval(hits as u64, judged as u64));
        let [low, high] = [interval.low, interval.high].map(words::percent);
        let detail = format!("{}; {}", words::count_of(hits, judged, "sample"), words::interval(&low, &high));
        // If no hits at all would do, the hits are to blame; if only hits would, the others are.
        let culprit = if rule.is_met_by(0.0) {
            (0..samples.len()).find(|&row| verdicts[row] == Some(true) && !samples.has_failed_at_random(row))
        } else if rule.is_met_by(1.0) {
            verdicts.iter().position(|&verdict| verdict == Some(false))
        } else {
            None
        };
        Self::new(rule, Some(rate), detail, None).blaming(rule, samples, culprit)
    }

    pub fn of_curve(rule: &Rule, measure: CurveMeasure, curve: &Curve) -> Self {
        let observed = match measure {
            CurveMeasure::Score => curve.score,
            CurveMeasure::GradientSd => curve.gradient_sd,
            CurveMeasure::MaxGradient => curve.max_gradient.map(f64::abs),
        };
        Self::new(rule, observed, curve.finding.clone(), None)
    }

    pub fn of_plagiarism(
        rule: &Rule,
        by: PartSize,
        found: &Plagiarism,
        replay: impl Fn(u32) -> Option<String>,
    ) -> Self {
        // A level that could not be compared is not known to be under the ceiling.
        let unfit = found.matches.iter().filter(|part| part.length.is_none()).count();
        if unfit > 0 || found.matches.is_empty() {
            let detail = format!("the size or the tiles of {} rule out any match", words::count(unfit, "level"));
            return Self::new(rule, None, detail, None);
        }
        let worst = &found.matches[0];
        let length = worst.length.unwrap_or_default();
        let copier = worst.candidate.as_ref();
        let observed = if by == PartSize::Share { copier.and_then(|side| side.share) } else { Some(length as f64) };
        let detail = match copier.zip(worst.reference.as_ref()) {
            Some((copy, original)) => {
                format!("`{}` shares {} with `{}`", copy.id, words::count(length, &found.unit), original.id)
            }
            None => "no level shares anything".into(),
        };
        Self::new(rule, observed, detail, copier.and_then(|side| side.seed).and_then(replay))
    }

    pub fn of_drift(baseline: &Samples, current: &Samples, drift: Drift) -> Self {
        let is_defined = |name: &str| current.column(name).unwrap_or_default().iter().any(|value| !value.is_nan());
        let is_measured = baseline.metrics().iter().any(|spec| is_defined(&spec.name));
        let moved = movements(&drift);
        let p = words::short(drift.p_value);
        let p = if drift.paired {
            let shared = words::count(drift.n_shared, "shared seed");
            format!("p = {p}, and {} of {shared} changed", words::thousands(drift.n_changed))
        } else {
            format!("p = {p}")
        };
        let least = drift.min_effect;
        let detail = if !is_measured {
            "none of the baseline's metrics is ever defined".into()
        } else if drift.identical {
            "the same as the baseline".into()
        } else if drift.drifted && moved.is_empty() {
            format!("{p}; the metrics moved together, and no one alone accounts for it")
        } else if drift.drifted {
            format!("{p}; {moved}")
        } else if drift.p_value <= drift.level {
            format!("{p}, but the effect is below {least}")
        } else {
            p
        };
        let observed = if is_measured { Some(drift.energy_unbiased) } else { None };
        let shown =
            if is_measured && drift.identical { "none".into() } else { words::short(observed.unwrap_or(f64::NAN)) };
        let offenders = if drift.drifted { Offenders::of_drift(&drift, baseline, current) } else { None };
        let outcome = Self {
            rule: format!("drift({})", baseline.name()),
            observed,
            passed: is_measured && !drift.drifted,
            shown,
            detail,
            drift: Some(drift),
            ..Self::default()
        };
        outcome.with(offenders)
    }
}

/// The metrics that moved, by what changed in them. Empty if none did.
fn movements(drift: &Drift) -> String {
    let mut clauses = Vec::new();
    for change in [MetricChange::Mean, MetricChange::Spread, MetricChange::Shape] {
        let shifts = drift.metrics.iter().take(MOST_NAMED).filter(|shift| shift.change == Some(change));
        let names = words::list(shifts.map(|shift| &shift.metric));
        if !names.is_empty() {
            clauses.push(match change {
                MetricChange::Mean => format!("{names} moved"),
                MetricChange::Spread => format!("the spread of {names} changed"),
                MetricChange::Shape => format!("the distribution of {names} changed"),
            });
        }
    }
    clauses.join("; ")
}

/// A rule is about the mean of all rows, even where runs decide how sure that is.
fn interval_of_mean(column: &[f64], samples: &Samples, may_be_a_rate: bool) -> Option<crate::Interval> {
    let units = samples.labels().units().map(|units| Units { weigh_equally: false, ..units });
    let (_, interval) = mean_and_interval(column, units.as_ref(), may_be_a_rate);
    interval
}
