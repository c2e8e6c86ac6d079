//! The expressive range as points that can be picked, and tuning into a box of it.

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use super::parameters::arguments;
use crate::commands::tune::method::TuneOptions;
use crate::explore::call::{Call, Settings};
use crate::source::settings::shell_word;
use crate::{ParamRange, Result, Sampler, Samples, Source, Survey, analysis};

const MOST_GENERATED: usize = 2000;
/// A larger corpus or table is thinned evenly.
const MOST_POINTS: usize = 20_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Range {
    #[serde(default)]
    set: Settings,
    metrics: [String; 2],
    randomize: bool,
}

pub(super) fn range(call: &Call, Range { set, metrics, randomize }: Range) -> Result<Json> {
    let (session, names) = (call.session, call.offered(&[&metrics[0], &metrics[1]])?);
    let whole = |source: &Source, count| Survey::with_sampling(source, &names, call.sampling())?.sample(count);
    let count = call.affordable(1.5, 1, (40, MOST_GENERATED));
    let (samples, source, options) = if let Source::Generator(_) = session.source.value {
        let sampler = call.sampler(&set, &names)?;
        let (free, params) = free_params(call, &sampler);
        let samples = if randomize { sampler.sample_randomized(count, &free)? } else { sampler.sample(count)? };
        (samples, arguments(&sampler), if randomize { format!(" --param {params}") } else { String::new() })
    } else {
        (whole(&session.source.value, count)?, session.source.word.clone(), String::new())
    };
    let reference = session.reference.as_ref().map(|reference| whole(&reference.value, count)).transpose()?;
    let second = session.reference.as_ref().map(|reference| format!(" {}", reference.word)).unwrap_or_default();
    let command =
        format_args!("range {source}{second} --metric {} --samples {count}{options}", shell_word(&metrics.join(",")));
    Ok(json!({
        "points": points(&samples),
        "reference": reference.as_ref().map(points),
        "warnings": analysis::overview(&samples)?.warnings,
        "command": call.command(command),
    }))
}

/// The rows in which both metrics are defined, each with what it takes to show it.
fn points(samples: &Samples) -> Vec<Json> {
    let (columns, drawn) = (samples.columns(), samples.randomized());
    let (xs, ys) = (&columns[0], &columns[columns.len() - 1]);
    let rows = (0..samples.len())
        .step_by(samples.len().div_ceil(MOST_POINTS).max(1))
        .filter(|&row| !(xs[row] + ys[row]).is_nan());
    let point = |row: usize| {
        let set = samples.params(row).into_iter().filter(|(name, _)| drawn.contains(name));
        let set: Map<_, _> = set.map(|(name, value)| (name, value.to_string().into())).collect();
        json!({ "x": xs[row], "y": ys[row], "row": row, "id": samples.id(row), "seed": samples.seed(row), "set": set })
    };
    rows.map(point).collect()
}

/// The parameters that may be drawn or tuned, and the same as the value of `--param`.
fn free_params(call: &Call, sampler: &Sampler) -> (Vec<ParamRange>, String) {
    let mut free = call.session.params.clone();
    if free.is_empty() {
        let specs = sampler.source().params().iter().zip(&sampler.source().is_set);
        free.extend(
            specs
                .filter(|(spec, is_set)| !spec.fixed && !**is_set)
                .map(|(spec, _)| ParamRange { name: spec.name.clone(), range: None }),
        );
    }
    let words = shell_word(&free.iter().map(ToString::to_string).collect::<Vec<_>>().join(","));
    (free, words)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Wish {
    set: Settings,
    metrics: [String; 2],
    /// The least and the greatest mean of each metric.
    ends: [[f64; 2]; 2],
}

pub(super) fn tuned(call: &Call, Wish { set, metrics, ends }: Wish) -> Result<Json> {
    let sampler = call.sampler(&set, &[&metrics[0], &metrics[1]])?;
    let targets: Vec<String> =
        metrics.iter().zip(ends).map(|(metric, [low, high])| format!("{metric}={low}..{high}")).collect();
    let (params, words) = free_params(call, &sampler);
    let (budget, samples) = (call.affordable(20.0, 1, (200, 5000)), call.affordable(1.0, 1, (20, 250)));
    let wished = TuneOptions::new(targets.iter().map(|target| target.parse()).collect::<Result<_>>()?);
    let found = analysis::tune(&sampler, &TuneOptions { params, budget, samples, ..wished })?;
    let options =
        format!("--target {} --param {words} --budget {budget} --samples {samples}", shell_word(&targets.join(",")));
    let command = call.command(format_args!("tune {} {options}", arguments(&sampler)));
    Ok(json!({ "met": found.met, "solutions": found.solutions, "command": command }))
}
