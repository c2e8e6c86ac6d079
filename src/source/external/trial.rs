//! Samples that are made only to learn about a program.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pcgkit_core::{Seeds, words};

use super::fault::FalseStarts;
use super::made::{Made, Maker};
use super::metric::Reported;
use super::producer::{Answered, External, make_one};
use crate::io::Remarks;
use crate::io::declared::check_metric_name;
use crate::kinds::product::ReportedValue;
use crate::lock::lock;
use crate::source::{Measure, Requests};
use crate::{MetricSpec, ParamSpec, Result, Rng, Status, bail};

/// Trial samples go on until there have been this many, or they have taken this long.
const MOST_TRIALS: usize = 100;
const TRIAL_TIME: Duration = Duration::from_secs(10);
/// After this many errors, other values of the parameters are tried.
const TRIALS_AS_SET: usize = 8;

/// The request for the trial with this number. Every other one of the later trials draws the `varied` parameters.
fn trial(number: usize, varied: &[ParamSpec], values: &[f64]) -> Requests {
    let mut request = Requests::one(Seeds::new(0, 0).get(number as u64), values);
    if number >= TRIALS_AS_SET && number % 2 == 1 {
        let mut rng = Rng::new(number as u64);
        for (spec, value) in varied.iter().zip(&mut request.values).filter(|(spec, _)| !spec.fixed) {
            *value = spec.draw(rng.unit());
        }
    }
    request
}

/// The first trial that works, or an error if there is no hope of one.
pub fn first_sample(maker: &dyn Maker, params: &[ParamSpec], values: &[f64], timeout: Duration) -> Result<Answered> {
    let started = Instant::now();
    let mut false_starts = FalseStarts::default();
    let mut only_errors = true;
    loop {
        // Other values would hide that every sample as set is going to cost a restart.
        let request = trial(false_starts.count, if only_errors { params } else { &[] }, values);
        let fault = match make_one(maker, &request)? {
            Ok(made) => return Ok(Answered { request, made }),
            Err(fault) => fault,
        };
        only_errors &= fault.failure.status == Status::Error && fault.evidence.is_empty();
        let is_hopeless = false_starts.add(&fault, timeout);
        let count = false_starts.count;
        if is_hopeless || count >= MOST_TRIALS || (count > TRIALS_AS_SET && started.elapsed() > TRIAL_TIME) {
            let evidence = if fault.evidence.is_empty() { maker.stderr() } else { fault.evidence };
            let advice = if fault.failure.status == Status::Timeout { maker.timeout_advice() } else { String::new() };
            bail!(
                "every sample failed, so it was stopped after {}. At seed {}: {}{advice}{evidence}",
                words::count(count, "sample"),
                request.seeds[0],
                fault.failure.message
            );
        }
    }
}

/// Gives each metric that is text in the `first` sample, and declares no values, those that further trials have.
pub fn learn_values(
    maker: &dyn Maker,
    params: &[ParamSpec],
    values: &[f64],
    metrics: &mut [MetricSpec],
    first: &Made,
    remarks: &mut Remarks,
) {
    let texts =
        |made: &Made, name: &str| ReportedValue::find(&made.metrics, name).and_then(|reported| reported.texts.clone());
    let undeclared = metrics.iter_mut().filter(|spec| spec.values.is_none());
    let mut learning: Vec<(&mut MetricSpec, BTreeSet<String>)> = undeclared
        .filter_map(|spec| texts(first, &spec.name).map(|texts| (spec, texts.into_iter().collect())))
        .collect();
    if learning.is_empty() {
        return;
    }
    let started = Instant::now();
    for number in (1..MOST_TRIALS).take_while(|_| started.elapsed() < TRIAL_TIME / 2) {
        let Ok(Ok(made)) = make_one(maker, &trial(number, params, values)) else { continue };
        for (spec, seen) in &mut learning {
            seen.extend(texts(&made, &spec.name).unwrap_or_default());
        }
    }
    for (spec, seen) in learning {
        let example = seen.first().map_or("VALUE", String::as_str);
        remarks.note(format!(
            "`{0}` is text, so each value is a metric: `{0}:{example}` is 1 where it has that one",
            spec.name
        ));
        spec.values = Some(seen.into_iter().collect());
    }
}

/// Looks through more samples for a metric that the program gives only for some.
pub fn search_metric(
    producer: &External,
    params: &[ParamSpec],
    values: &[f64],
    name: &str,
) -> Option<Arc<dyn Measure>> {
    check_metric_name(name).ok()?;
    let started = Instant::now();
    for number in (1..MOST_TRIALS).take_while(|_| started.elapsed() < TRIAL_TIME) {
        if let Ok(Ok(made)) = make_one(&*producer.maker, &trial(number, params, values))
            && let Some(reported) = ReportedValue::find(&made.metrics, name)
        {
            lock(&producer.warnings).late_metrics.insert(name.into(), true);
            let mut spec = MetricSpec::new(name, "");
            spec.values = reported.texts.clone();
            return Some(Reported::measure(&spec));
        }
    }
    None
}
