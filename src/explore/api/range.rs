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

pub(super) fn range(call: &Call, request: RangeRequest) -> Result<Json> {
    let session = &call.session;
    let count = call.affordable(1.5, 1, 40..=MOST_GENERATED);
    let (mut arguments, source) = source_and_draws(call, &request)?;
    let mut sources = vec![source];
    let mut unrandomized_reference = None;
    if let Some(reference) = &session.reference {
        let is_randomized = arguments.has("randomize") || arguments.has("param");
        if is_randomized
            && let Source::Generator(generator) = &reference.value
            && generator.randomized(&session.params).is_err()
        {
            unrandomized_reference = Some(reference);
        } else {
            match &reference.value {
                Source::Generator(generator) => call.add_generator(&mut arguments, generator, "2.")?,
                _ => arguments.add_positional(&reference.text)?,
            }
            sources.push(reference.value.clone());
        }
    }
    let sample = |arguments: Arguments, sources| -> Result<(Vec<Samples>, String)> {
        let arguments = arguments.with("metric", request.metrics.join(","))?.with("samples", count)?;
        let (options, mut context) = call.read::<range::Options>(&arguments, sources)?;
        Ok((options.open_sets(&mut context)?.sample()?, arguments.command_line()))
    };
    let (mut sets, mut command) = sample(arguments, sources)?;
    // `range` refuses a generator that lacks the parameters to draw, so no one command shows both.
    if let Some(reference) = unrandomized_reference {
        let (alone, _) = sample(call.on_source::<range::Options>(reference)?, vec![reference.value.clone()])?;
        sets.extend(alone);
        command += "   # without the reference, which cannot draw these parameters";
    }
    Ok(json!({
        "points": points(&sets[0]),
        "reference": sets.get(1).map(points),
        "warnings": analysis::overview(&sets[0])?.warnings,
        "command": command,
    }))
}

/// The page's own source, and the arguments that name it and the parameters that it draws at random.
fn source_and_draws(call: &Call, request: &RangeRequest) -> Result<(Arguments, Source)> {
    let session = &call.session;
    let Source::Generator(as_opened) = &session.source.value else {
        return Ok((call.on_source::<range::Options>(&session.source)?, session.source.value.clone()));
    };
    let free = free_params(call, as_opened);
    // Another generator has other parameters, so unless some were named, each draws all its free ones.
    let has_other_generator = matches!(&session.reference, Some(named) if matches!(named.value, Source::Generator(_)));
    let draws_all_free = request.randomize && has_other_generator && session.params.is_empty();
    let mut set = request.set.clone();
    if draws_all_free {
        // In the command that is shown, a slider's value would pin its parameter.
        set.retain(|name, _| !free.contains(name));
    }
    let generator = call.generator(&set)?;
    let mut arguments = Arguments::of::<range::Options>();
    call.add_generator(&mut arguments, &generator, if has_other_generator { "1." } else { "" })?;
    let mut arguments = call.with_common_options(arguments)?;
    if draws_all_free {
        arguments.add("randomize", "true")?;
    } else if request.randomize {
        add_params(&mut arguments, &free)?;
    }
    Ok((arguments, Source::Generator(generator)))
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
