//! The expressive range as points that can be picked, and tuning into a box of it.

use serde::Deserialize;
use serde_json::{Map, Value as Json, json};

use crate::commands::{range, tune};
use crate::explore::call::{Call, Settings};
use crate::runner::Arguments;
use crate::{GeneratorSource, Result, Samples, Source, analysis, bail};

const MOST_GENERATED: usize = 2000;
/// A larger corpus or table is thinned evenly.
const MOST_POINTS: usize = 20_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RangeRequest {
    #[serde(default)]
    set: Settings,
    metrics: [String; 2],
    randomize: bool,
}

pub(super) fn range(call: &Call, RangeRequest { mut set, metrics, randomize }: RangeRequest) -> Result<Json> {
    let session = call.session;
    let mut sources = Vec::new();
    let mut arguments;
    if let Source::Generator(generator) = &session.source.value {
        let free = free_params(call, generator);
        // Another generator has other parameters, so each is left to draw its own free ones.
        let has_other_generator =
            matches!(&session.reference, Some(named) if matches!(named.value, Source::Generator(_)));
        let draws_own = randomize && has_other_generator && session.params.is_empty();
        if draws_own {
            // In the command that is shown, a slider's value would pin its parameter.
            set.retain(|name, _| !free.contains(name));
        }
        let generator = call.generator(&set)?;
        arguments = call.on_generator::<range::Options>(&generator)?;
        if draws_own {
            arguments.add("randomize", "true")?;
        } else if randomize {
            add_params(&mut arguments, &free)?;
        }
        sources.push(Source::Generator(generator));
    } else {
        arguments = call.on_source::<range::Options>(&session.source)?;
        sources.push(session.source.value.clone());
    }
    if let Some(reference) = &session.reference {
        arguments.add_positional(&reference.text)?;
        sources.push(reference.value.clone());
    }
    for metric in &metrics {
        arguments.add("metric", metric)?;
    }
    let arguments = arguments.with("samples", call.affordable(1.5, 1, 40..=MOST_GENERATED))?;

    let (options, mut context) = call.read::<range::Options>(&arguments, sources)?;
    let (sets, _) = options.open(&mut context)?;
    let samples = sets.sample()?;
    Ok(json!({
        "points": points(&samples[0]),
        "reference": samples.get(1).map(points),
        "warnings": analysis::overview(&samples[0])?.warnings,
        "command": arguments.command_line(),
    }))
}

/// The rows in which both metrics are defined, each with what it takes to show it.
fn points(samples: &Samples) -> Vec<Json> {
    let columns = samples.columns();
    // There is one column if both axes have the same metric.
    let xs = &columns[0];
    let ys = &columns[columns.len() - 1];
    let drawn = samples.randomized();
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

/// The parameters that may be drawn or tuned, as values of `--param`.
fn free_params(call: &Call, generator: &GeneratorSource) -> Vec<String> {
    if !call.session.params.is_empty() {
        return call.session.params.iter().map(ToString::to_string).collect();
    }
    let specs = generator.params().iter().zip(&generator.is_set);
    specs.filter(|(spec, is_set)| !spec.fixed && !**is_set).map(|(spec, _)| spec.name.clone()).collect()
}

fn add_params(arguments: &mut Arguments, params: &[String]) -> Result<()> {
    if params.is_empty() {
        bail!("every parameter is fixed or set; start the page with --param to name those that may vary");
    }
    arguments.add("param", &params.join(","))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct TuneRequest {
    set: Settings,
    metrics: [String; 2],
    /// The least and the greatest mean of each metric.
    ends: [[f64; 2]; 2],
}

pub(super) fn tuned(call: &Call, TuneRequest { set, metrics, ends }: TuneRequest) -> Result<Json> {
    let generator = call.generator(&set)?;
    let mut arguments = call
        .on_generator::<tune::Options>(&generator)?
        .with("budget", call.affordable(20.0, 1, 200..=5000))?
        .with("samples", call.affordable(1.0, 1, 20..=250))?;
    for (metric, [low, high]) in metrics.iter().zip(ends) {
        call.offered(&[metric])?;
        arguments.add("target", &format!("{metric}={low}..{high}"))?;
    }
    add_params(&mut arguments, &free_params(call, &generator))?;
    let result = call.result_of::<tune::Options>(&arguments, generator)?;
    Ok(json!({ "met": result["met"], "solutions": result["solutions"], "command": arguments.command_line() }))
}
