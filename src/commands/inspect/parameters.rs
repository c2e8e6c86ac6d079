//! Which parameters matter, and which do nothing.

use pcgkit_core::words;
use serde_json::Value as Json;

use super::finding::{FindingKind, count, items, number, text};
use super::inspection::{Inspection, Step};
use crate::commands::{diff, sensitivity, smoothness};
use crate::source::{Swept, settings};
use crate::{GeneratorSource, Result, Source};

const STEPS: usize = 5;
const SAMPLES: usize = 50;
const MOST_TOLD: usize = 3;
const MOST_METRICS: usize = 9;
const COMPARED: usize = 12;

pub(super) fn effects(inspection: &mut Inspection) -> Result<()> {
    let Some(generator) = inspection.generator() else { return Ok(()) };
    let Ok(free) = generator.randomized(&[]) else { return Ok(()) };
    let mut arguments =
        inspection.arguments::<smoothness::Options>()?.with("steps", STEPS)?.with("samples", SAMPLES)?;
    for name in inspection.metrics.iter().filter(|name| !inspection.source.rests_on_time(name)).take(MOST_METRICS) {
        arguments.add("metric", name)?;
    }
    for Swept { spec, .. } in &free {
        arguments.add("param", &spec.name)?;
    }
    let step = Step { title: "What each parameter does", arguments, weight: 3.0 };
    let Some(done) = inspection.run(step)? else { return Ok(()) };

    let curves = items(&done.result["curves"]);
    let sizes = curves.iter().flat_map(|curve| items(&curve["points"])).map(|point| count(&point["n"]));
    let evidence = format!("{} at each value", words::count(sizes.max().unwrap_or(0), "sample"));
    let mut strongest: Vec<&Json> = Vec::new();
    for swept in &free {
        let own =
            curves.iter().filter(|curve| curve["param"] == swept.spec.name.as_str() && curve["has_effect"] == true);
        match own.max_by(|a, b| strength(a).total_cmp(&strength(b))) {
            Some(curve) => strongest.push(curve),
            None => tell_of_idle(inspection, &generator, swept, &evidence)?,
        }
    }
    if strongest.is_empty() {
        return Ok(());
    }
    strongest.sort_by(|a, b| strength(b).total_cmp(&strength(a)));
    let mut told = format!(
        "With {evidence}, an effect on a metric was shown for {}.",
        words::count_of(strongest.len(), free.len(), "parameter")
    );
    for curve in strongest.iter().take(MOST_TOLD) {
        let finding = text(&curve["finding"]);
        told += &format!(" {}.", finding.split(';').next().unwrap_or(finding).trim_end_matches('.'));
    }
    inspection.find(FindingKind::Fact, told, inspection.arguments::<sensitivity::Options>()?.command_line());
    Ok(())
}

/// How far a parameter moves a metric's mean, in units of how far seeds do.
fn strength(curve: &Json) -> f64 {
    let spreads = items(&curve["points"]).iter().map(|point| number(&point["sd"])).filter(|sd| !sd.is_nan());
    let impact = number(&curve["impact"]);
    // Rather than infinite where seeds change nothing.
    impact / spreads.fold(impact / 100.0, f64::max)
}

/// A parameter that moves no metric may still change the content, which `diff` between its ends tells.
fn tell_of_idle(
    inspection: &mut Inspection,
    generator: &GeneratorSource,
    Swept { spec, .. }: &Swept,
    evidence: &str,
) -> Result<()> {
    let name = &spec.name;
    let [low, high] = [spec.min, spec.max].map(|end| spec.value(end).to_string());
    let mut arguments = inspection.arguments::<diff::Options>()?.with("samples", COMPARED)?;
    arguments.add_positional(inspection.text())?;
    let mut sides = Vec::new();
    for (side, end) in [(1, &low), (2, &high)] {
        let mut at_end = generator.clone();
        at_end.set(name, end)?;
        sides.push(Source::Generator(at_end));
        arguments.add("set", &settings::join(&[(format!("{side}.{name}"), end.clone())]))?;
    }
    let sections = inspection.sections.len();
    let step = Step { title: &format!("Whether {name} does anything"), arguments, weight: 0.5 };
    let Some(done) = inspection.run_on(sides, step)? else { return Ok(()) };
    // The finding says all that the comparison has to show.
    inspection.sections.truncate(sections);
    let seeds = words::count(count(&done.result["samples"]), "seed");
    if count(&done.result["changed"]) + count(&done.result["unstable"]) == 0 {
        let told = format!(
            "{name} does nothing while the others are as they are set: {seeds} give the same at {low} as at {high}."
        );
        inspection.find(FindingKind::IdleParameter, told, done.command);
    } else if count(&done.result["changed"]) > 0 {
        let told = format!("{name} changes the output, but {evidence} showed no effect on a metric.");
        let sweep = inspection.arguments::<smoothness::Options>()?.with("param", name)?;
        inspection.find(FindingKind::Fact, told, sweep.command_line());
    }
    Ok(())
}
