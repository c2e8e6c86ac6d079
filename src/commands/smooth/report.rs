//! The report of `smooth`: the check on fresh seeds, and the lookup table.

use serde_json::json;

use super::figure;
use super::method::{SliderCheck, Smoothed};
use crate::report::{Cell, Report, Table, cells, shown, shown_interval};
use crate::{Result, Sampler};

/// The version of the lookup table's format.
const LOOKUP_VERSION: u32 = 1;
const LOOKUP_STEPS: u32 = 100;

pub(super) fn report(found: Smoothed, sampler: Sampler) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    let label = |check: &SliderCheck| &found.segments[check.segment].label;
    let columns = ["position", "value", "expected", "measured", "segment", "label", "ci_low", "ci_high", "n"];
    let rows = found.checks.iter().map(|check| {
        let slider = cells![check.position, check.value.clone(), check.expected, check.measured, check.segment];
        [slider, cells![label(check), Cell::low(check.ci), Cell::high(check.ci), check.n]].concat()
    });
    report.add_table("", Table::new(&columns, rows));
    if found.has_effect {
        let rows = found.checks.iter().map(|check| {
            let value = found.value_at(check.position).map(|value| found.swept.shown(value)).unwrap_or_default();
            let segment = format!("{} {}", check.segment, label(check));
            vec![
                shown(check.position),
                value,
                shown(check.expected),
                shown(check.measured),
                shown_interval(check.ci),
                segment,
            ]
        });
        report.show(&["position", &found.param, "expected", "measured", "95% interval", "segment"], rows);
        report.add_file("smooth-lookup.json", lookup(&found, &sampler));
    }
    report.say(&found.finding);
    report.add_figure("", move |page| figure::draw(page, &found, &sampler));
    Ok(report)
}

/// The slider at evenly spaced positions, for a game to load.
fn lookup(found: &Smoothed, sampler: &Sampler) -> String {
    let source = sampler.source();
    let spec = &found.swept.spec;
    let positions = || (0..=LOOKUP_STEPS).map(|step| f64::from(step) / f64::from(LOOKUP_STEPS));
    let others = source
        .named(source.values())
        .into_iter()
        .filter(|(name, _)| *name != found.param)
        .map(|(name, value)| (name, json!(value)));
    let settings: serde_json::Map<_, _> =
        others.chain(source.inputs.iter().map(|(name, text)| (name.clone(), json!(text)))).collect();
    let table = json!({
        "format": "pcgkit-lookup",
        "version": LOOKUP_VERSION,
        "generator": source.name(),
        "settings": settings,
        "param": found.param,
        "metric": found.metric,
        "interpolation": if spec.is_discrete() { "nearest" } else { "linear" },
        "segments": found.segments,
        "values": positions().filter_map(|position| found.value_at(position)).map(|value| spec.value(value)).collect::<Vec<_>>(),
        "expected": positions().filter_map(|position| found.expected_at(position)).collect::<Vec<_>>(),
    });
    format!("{table:#}\n")
}
