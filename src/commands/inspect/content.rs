//! What the output is like: its look, its metrics, its slowest seeds and its variety.

use pcgkit_core::words;
use pcgkit_stats::summary;
use serde_json::Value as Json;

use super::finding::{FindingKind, count, items, number, text};
use super::inspection::{Inspection, Step};
use crate::Result;
use crate::commands::{diversity, generate, hunt, measure, range};
use crate::report::Table;
use crate::source::TIME;

const CONNECTEDNESS: &str = "connectedness";
const GAME_METRICS: [&str; 2] = ["solution", "softlock"];
/// A flaw of at most this share of the samples is not what the generator was meant to make.
const RARE: f64 = 0.1;
const PICTURES: usize = 12;
const MOST_METRICS_TOLD: usize = 3;
/// A sample is slow if it takes so many times as long as the median, and so many milliseconds more.
const SLOW_FACTOR: f64 = 20.0;
const SLOW_MILLISECONDS: f64 = 100.0;
/// Samples repeat if fewer than this share are different.
const LEAST_DISTINCT: f64 = 0.98;

pub(super) fn look(inspection: &mut Inspection) -> Result<()> {
    let title = "What it looks like";
    if inspection.generator().is_none() {
        if inspection.metrics.len() > 1 {
            inspection.run(Step { title, arguments: inspection.arguments::<range::Options>()?, weight: 1.0 })?;
        }
    } else if inspection.generator().is_some_and(|generator| (0..5).any(|seed| generator.example(seed).is_some())) {
        let arguments = inspection.arguments::<generate::Options>()?.with("samples", PICTURES)?;
        inspection.run(Step { title, arguments, weight: 1.0 })?;
    }
    Ok(())
}

/// Returns the result of `measure`, or null.
pub(super) fn measure(inspection: &mut Inspection) -> Result<Json> {
    let mut arguments = inspection.arguments::<measure::Options>()?;
    for name in &inspection.metrics {
        arguments.add("metric", name)?;
    }
    if inspection.generator().is_some() && !inspection.metrics.iter().any(|name| name == TIME) {
        arguments.add("metric", TIME)?;
    }
    let Some(done) = inspection.run(Step { title: "Its metrics", arguments, weight: 3.0 })? else {
        return Ok(Json::Null);
    };
    let varying = |metric: &&Json| text(&metric["metric"]) != TIME && number(&metric["sd"]) > 0.0;
    let ranges = items(&done.result["metrics"]).iter().filter(varying).take(MOST_METRICS_TOLD).map(|metric| {
        let [mean, min, max] = ["mean", "min", "max"].map(|key| words::short(number(&metric[key])));
        format!("{} averages {mean} (least {min}, greatest {max})", text(&metric["metric"]))
    });
    let ranges: Vec<String> = ranges.collect();
    let samples = words::count(count(&done.result["samples"]), "sample");
    let told = if ranges.is_empty() { "no metric varies".into() } else { words::list(ranges) };
    let command = inspection.arguments::<measure::Options>()?.command_line();
    inspection.find(FindingKind::Fact, format!("Over {samples}, {told}."), command);

    let table = inspection.latest().and_then(|report| report.table("").ok());
    let slowest = table.and_then(slowest);
    let extremes = table.and_then(|table| extremes(table, &inspection.metrics));
    let connectedness = table.and_then(|table| table.numbers(CONNECTEDNESS).ok());
    tell_of_undefined(inspection, &done.result)?;
    if let Some(values) = connectedness {
        tell_of_pieces(inspection, &summary::sorted(&values))?;
    }
    if let Some(Extremes { metric, words, least, seeds }) = extremes {
        let deeper = match seeds {
            Some(seeds) if inspection.generator().is_some() => {
                inspection.arguments::<generate::Options>()?.with("seeds", seeds.join(","))?
            }
            _ => inspection.arguments::<hunt::Options>()?.with("where", format!("{metric} <= {least}"))?,
        };
        inspection.find(FindingKind::Fact, words, deeper.command_line());
    }
    if let Some(Slowest { seed, time, median }) = slowest {
        tell_of_time(inspection, &seed, time, median)?;
    }
    Ok(done.result)
}

/// A metric that has a value in most samples and none in a few points to degenerate content, such as a level of solid rock.
fn tell_of_undefined(inspection: &mut Inspection, overview: &Json) -> Result<()> {
    // A level that cannot be won has no solution, which is told already.
    let metrics = items(&overview["metrics"]).iter().filter(|metric| !GAME_METRICS.contains(&text(&metric["metric"])));
    let mut partly_defined = metrics.filter(|metric| (1..count(&metric["n"])).contains(&count(&metric["n_undefined"])));
    let Some(metric) = partly_defined.next() else { return Ok(()) };
    let name = text(&metric["metric"]);
    let samples = words::count_of(count(&metric["n_undefined"]), count(&overview["samples"]), "sample");
    let told = format!("{name} is undefined in {samples}, which may be empty or degenerate.");
    let hunt = inspection.arguments::<hunt::Options>()?.with("where", format!("undefined({name})"))?;
    inspection.find(FindingKind::Undefined, told, hunt.command_line());
    Ok(())
}

/// Levels in pieces are in doubt if nearly all others are in one. Otherwise that is the generator's way.
fn tell_of_pieces(inspection: &mut Inspection, connectedness: &[f64]) -> Result<()> {
    let below = |bound: f64| connectedness.iter().filter(|&&value| value < bound).count();
    let is_rare = |count: usize| count > 0 && count as f64 <= RARE * connectedness.len() as f64;
    let flaws = [(1.0, "the open space is in pieces"), (0.5, "no piece holds half of the open space")];
    let Some((bound, flaw)) = flaws.into_iter().find(|&(bound, _)| is_rare(below(bound))) else { return Ok(()) };
    let told = format!("In {}, unlike the rest, {flaw}.", words::count_of(below(bound), connectedness.len(), "sample"));
    let hunt = inspection.arguments::<hunt::Options>()?.with("where", format!("{CONNECTEDNESS} < {bound}"))?;
    inspection.find(FindingKind::Disconnected, told, hunt.command_line());
    Ok(())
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
    Some(Slowest { seed: table.texts("seed").ok()?.swap_remove(row), time, median: summary::quantile(&sorted, 0.5) })
}

/// The machine may have been busy, so a slow seed is timed again before it is blamed.
fn tell_of_time(inspection: &mut Inspection, seed: &str, time: f64, median: f64) -> Result<()> {
    let bound = (SLOW_FACTOR * median).max(median + SLOW_MILLISECONDS);
    let again = inspection.arguments::<measure::Options>()?.with("seeds", seed)?.with("metric", TIME)?;
    let [usual, longest] = [median, time].map(words::short);
    let told = format!("A sample takes {usual} ms; the slowest, seed {seed}, took {longest} ms.");
    if time > bound
        && let Some(done) = inspection.run(Step { title: "Its slowest seed", arguments: again.clone(), weight: 0.0 })?
        && number(&done.result["metrics"][0]["mean"]) > bound
    {
        let hunt = inspection.arguments::<hunt::Options>()?.with("where", format!("{TIME} > {}", bound.round()))?;
        inspection.find(FindingKind::SlowSeeds, format!("Some seeds are slow. {told}"), hunt.command_line());
    } else {
        inspection.find(FindingKind::Fact, told, again.command_line());
    }
    Ok(())
}

struct Extremes {
    metric: String,
    words: String,
    least: f64,
    /// Those of the least and the greatest.
    seeds: Option<[String; 2]>,
}

/// Which end is the worse, only the user knows, but for connectedness.
fn extremes(table: &Table, metrics: &[String]) -> Option<Extremes> {
    let names = table.texts("seed").ok().filter(|seeds| seeds.iter().all(|seed| !seed.is_empty()));
    let has_seeds = names.is_some();
    let noun = if has_seeds { "seed" } else { "id" };
    let names = names.or_else(|| table.texts("id").ok())?;
    let connectedness = metrics.iter().filter(|name| *name == CONNECTEDNESS);
    connectedness.chain(metrics).find_map(|metric| {
        let values = table.numbers(metric).ok()?;
        let sorted = summary::sorted(&values);
        let [least, most] = [*sorted.first()?, *sorted.last()?];
        if least == most || summary::is_rate(&sorted) {
            return None;
        }
        let name_of = |end: f64| Some(names[values.iter().position(|&own| own == end)?].clone());
        let [at_least, at_most] = [name_of(least)?, name_of(most)?];
        let words = format!(
            "The least {metric} is {} at {noun} {at_least}, and the greatest is {} at {noun} {at_most}.",
            words::short(least),
            words::short(most)
        );
        let seeds = if has_seeds { Some([at_least, at_most]) } else { None };
        // Rounded up, so that a hunt finds that sample.
        Some(Extremes { metric: metric.clone(), words, least: (least * 1000.0).ceil() / 1000.0, seeds })
    })
}

pub(super) fn variety(inspection: &mut Inspection) -> Result<()> {
    if !inspection.has_content() {
        return Ok(());
    }
    let mut arguments = inspection.arguments::<diversity::Options>()?;
    if inspection.generator().is_some() {
        arguments.add("samples", "300")?;
    }
    let Some(done) = inspection.run(Step { title: "How varied it is", arguments, weight: 2.0 })? else { return Ok(()) };
    let own = &done.result["sources"][0];
    let [distinct, all] = ["distinct", "n"].map(|key| count(&own[key]));
    let different =
        format!("{} {} different", words::count_of(distinct, all, "sample"), words::agreeing(distinct, "is", "are"));
    if distinct == 1 && all > 1 && inspection.generator().is_some() {
        let told = format!("All {all} samples are the same, so the seed does nothing.");
        inspection.find(FindingKind::Repeats, told, done.command);
    } else if (distinct as f64) < LEAST_DISTINCT * all as f64 {
        inspection.find(FindingKind::Repeats, format!("It repeats itself: only {different}."), done.command);
    } else {
        let distance = words::short(number(&own["mean_distance"]));
        let told = format!("{different}, at a mean {} distance of {distance}.", text(&done.result["distance"]));
        inspection.find(FindingKind::Fact, told, done.command);
    }
    Ok(())
}
