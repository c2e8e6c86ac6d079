//! What the output is like: its look, its metrics, its slowest seeds and its variety.

use pcgkit_core::words;
use pcgkit_stats::summary;
use serde_json::Value as Json;

use super::finding::{Gravity, count, items, number, text};
use super::study::{Step, Study};
use crate::Result;
use crate::commands::{diversity, generate, hunt, measure, range};
use crate::report::Table;
use crate::source::TIME;

const PICTURES: usize = 12;
const MOST_METRICS_TOLD: usize = 3;
/// A sample is slow if it takes so many times as long as the median, and so many milliseconds more.
const SLOW_FACTOR: f64 = 20.0;
const SLOW_MILLISECONDS: f64 = 100.0;
/// Samples repeat if fewer than this share are different.
const LEAST_DISTINCT: f64 = 0.9;

pub(super) fn look(study: &mut Study) -> Result<()> {
    let title = "What it looks like";
    if study.generator().is_none() {
        if study.metrics.len() > 1 {
            study.run(Step { title, arguments: study.arguments::<range::Options>()?, weight: 1.0 })?;
        }
    } else if study.generator().is_some_and(|generator| (0..5).any(|seed| generator.example(seed).is_some())) {
        let arguments = study.arguments::<generate::Options>()?.with("samples", PICTURES)?;
        study.run(Step { title, arguments, weight: 1.0 })?;
    }
    Ok(())
}

/// Returns the result of `measure`, or null.
pub(super) fn measure(study: &mut Study) -> Result<Json> {
    let mut arguments = study.arguments::<measure::Options>()?;
    for name in &study.metrics {
        arguments.add("metric", name)?;
    }
    if study.generator().is_some() && !study.metrics.iter().any(|name| name == TIME) {
        arguments.add("metric", TIME)?;
    }
    let Some(done) = study.run(Step { title: "Its metrics", arguments, weight: 3.0 })? else { return Ok(Json::Null) };
    let varying = |metric: &&Json| text(&metric["metric"]) != TIME && number(&metric["sd"]) > 0.0;
    let ranges = items(&done.result["metrics"]).iter().filter(varying).take(MOST_METRICS_TOLD).map(|metric| {
        let [mean, min, max] = ["mean", "min", "max"].map(|key| words::short(number(&metric[key])));
        format!("{} is {mean} ({min} to {max})", text(&metric["metric"]))
    });
    let ranges: Vec<String> = ranges.collect();
    let samples = words::count(count(&done.result["samples"]), "sample");
    let told = if ranges.is_empty() { "no metric varies".into() } else { words::list(ranges) };
    let command = study.arguments::<measure::Options>()?.command_line();
    study.find(Gravity::Fact, format!("Over {samples}, {told}."), command);

    let table = study.latest().and_then(|report| report.table("").ok());
    let slowest = table.and_then(slowest);
    let extremes = table.and_then(|table| extremes(table, &study.metrics));
    if let Some(Extremes { metric, words, least }) = extremes {
        let condition = format!("{metric} <= {least}");
        study.find(Gravity::Fact, words, study.arguments::<hunt::Options>()?.with("where", condition)?.command_line());
    }
    if let Some(Slowest { seed, time, median }) = slowest {
        tell_of_time(study, &seed, time, median)?;
    }
    Ok(done.result)
}

struct Slowest {
    seed: String,
    time: f64,
    median: f64,
}

fn slowest(table: &Table) -> Option<Slowest> {
    let times = table.numbers(TIME).ok()?;
    let sorted = summary::sorted(&times);
    let time = *sorted.last()?;
    let row = times.iter().position(|&own| own == time)?;
    Some(Slowest { seed: table.texts("seed").ok()?.swap_remove(row), time, median: sorted[sorted.len() / 2] })
}

/// The machine may have been busy, so a slow seed is timed again before it is blamed.
fn tell_of_time(study: &mut Study, seed: &str, time: f64, median: f64) -> Result<()> {
    let bound = (SLOW_FACTOR * median).max(median + SLOW_MILLISECONDS);
    let again = study.arguments::<measure::Options>()?.with("seeds", seed)?.with("metric", TIME)?;
    let [usual, longest] = [median, time].map(words::short);
    let told = format!("A sample takes {usual} ms; the slowest, seed {seed}, took {longest} ms.");
    if time > bound
        && let Some(done) = study.run(Step { title: "Its slowest seed", arguments: again.clone(), weight: 0.0 })?
        && number(&done.result["metrics"][0]["mean"]) > bound
    {
        let hunt = study.arguments::<hunt::Options>()?.with("where", format!("{TIME} > {}", bound.round()))?;
        study.find(Gravity::SlowSeeds, format!("Some seeds are slow. {told}"), hunt.command_line());
    } else {
        study.find(Gravity::Fact, told, again.command_line());
    }
    Ok(())
}

struct Extremes {
    metric: String,
    words: String,
    least: f64,
}

/// Which end is the worse, only the user knows, but for connectedness.
fn extremes(table: &Table, metrics: &[String]) -> Option<Extremes> {
    let names = table.texts("seed").ok().filter(|seeds| seeds.iter().all(|seed| !seed.is_empty()));
    let noun = if names.is_some() { "seed" } else { "id" };
    let names = names.or_else(|| table.texts("id").ok())?;
    let connectedness = metrics.iter().filter(|name| *name == "connectedness");
    connectedness.chain(metrics).find_map(|metric| {
        let values = table.numbers(metric).ok()?;
        let sorted = summary::sorted(&values);
        let [least, most] = [*sorted.first()?, *sorted.last()?];
        let at = |end: f64| {
            Some(format!("{} at {noun} {}", words::short(end), names[values.iter().position(|&own| own == end)?]))
        };
        let words = format!("The least {metric} is {}, and the greatest is {}.", at(least)?, at(most)?);
        let is_rate = sorted.iter().all(|&value| value == 0.0 || value == 1.0);
        // Rounded up, so that the hunt finds that sample.
        let least = (least * 1000.0).ceil() / 1000.0;
        if is_rate || sorted[0] == most { None } else { Some(Extremes { metric: metric.clone(), words, least }) }
    })
}

pub(super) fn variety(study: &mut Study) -> Result<()> {
    if !study.has_content() {
        return Ok(());
    }
    let mut arguments = study.arguments::<diversity::Options>()?;
    if study.generator().is_some() {
        arguments.add("samples", "300")?;
    }
    let Some(done) = study.run(Step { title: "How varied it is", arguments, weight: 2.0 })? else { return Ok(()) };
    let own = &done.result["sources"][0];
    let [distinct, all] = ["distinct", "n"].map(|key| count(&own[key]));
    let different = format!("{} of {} are different", words::thousands(distinct), words::count(all, "sample"));
    if distinct == 1 && all > 1 && study.generator().is_some() {
        let told = format!("All {all} samples are the same, so the seed does nothing.");
        study.find(Gravity::Repeats, told, done.command);
    } else if (distinct as f64) < LEAST_DISTINCT * all as f64 {
        study.find(Gravity::Repeats, format!("It repeats itself: only {different}."), done.command);
    } else {
        let distance = words::short(number(&own["mean_distance"]));
        let told = format!("{different}, at a mean {} distance of {distance}.", text(&done.result["distance"]));
        study.find(Gravity::Fact, told, done.command);
    }
    Ok(())
}
