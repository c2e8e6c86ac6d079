//! The report of `smooth`: the check, the lookup table, and Figure 6 of Cook et al.

use pcgkit_core::words;
use pcgkit_plot::{Align, Axis, Figure, Plot, Rect, Stroke, Swatch, theme};
use serde_json::json;

use crate::analysis::{SliderCheck, Smoothed};
use crate::report::{Cell, Report, Table, cells, shown, shown_interval};
use crate::{Result, Sampler};

/// The version of the lookup table's format.
const LOOKUP_VERSION: u32 = 1;
const LOOKUP_STEPS: u32 = 100;
const PICTURED: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

pub(crate) fn report(found: Smoothed, sampler: Sampler) -> Result<Report> {
    let mut report = Report::new(&found, &found.warnings)?;
    let label = |check: &SliderCheck| &found.segments[check.segment].label;
    let columns = ["position", "value", "expected", "measured", "segment", "label", "ci_low", "ci_high", "n"];
    let rows = found.checks.iter().map(|check| {
        let slider = cells![check.position, check.value.clone(), check.expected, check.measured, check.segment];
        [slider, cells![label(check), Cell::low(check.ci), Cell::high(check.ci), check.n]].concat()
    });
    report.table("", Table::new(&columns, rows));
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
        report.file("smooth-lookup.json", lookup(&found, &sampler));
    }
    report.say(&found.finding);
    report.figure("", move || figure(&found, &sampler));
    Ok(report)
}

/// The slider at evenly spaced positions, for a game to load.
fn lookup(found: &Smoothed, sampler: &Sampler) -> String {
    let (source, spec) = (sampler.source(), &found.swept.spec);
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

fn figure(found: &Smoothed, sampler: &Sampler) -> Figure {
    let mut figure = Figure::new(760.0, 0.0);
    figure.heading(&format!("{} smoothed for {}", found.param, found.metric), &found.source);
    let segments = found.segments.iter().enumerate().map(|(index, segment)| {
        let name =
            if found.segments.len() == 1 { "expected".into() } else { format!("segment {index}, {}", segment.label) };
        (Swatch::Line(theme::line(theme::set(index))), name)
    });
    figure.key(segments.chain([(Swatch::Dot(theme::INK), "measured mean".into())]));
    let area = figure.grow(280.0);
    let measured = found.checks.iter().filter_map(|check| check.ci).flat_map(|ci| [ci.low, ci.high]);
    let y = Axis::covering(&found.metric, found.curve.iter().map(|point| point.1).chain(measured));
    raw_panel(&mut figure, area.cell(2, 1, 0), found, y.clone());
    slider_panel(&mut figure, area.cell(2, 1, 1), found, y);

    let spec = &found.swept.spec;
    for (name, is_smoothed) in [("Raw", false), ("Smoothed", true)] {
        let picture = |position: f64| {
            let value = if is_smoothed { found.value_at(position)? } else { spec.at(position) };
            let caption = format!("{}: {}", words::percent(position), found.swept.shown(value));
            Some((sampler.picture(&sampler.source().values_with([(found.swept.index, value)]), 0), caption))
        };
        let pictures: Vec<_> = PICTURED.into_iter().filter_map(picture).collect();
        if pictures.iter().any(|(picture, _)| picture.is_some()) {
            let first = figure.pictures_between(36.0, figure.width - 16.0, PICTURED.len(), pictures)[0];
            let style = if first.height > 60.0 { theme::LABEL.turned(90.0) } else { theme::NOTE.aligned(Align::Left) };
            figure.text(
                name,
                if first.height > 60.0 { (22.0, first.centre().1) } else { (4.0, first.bottom() + 11.0) },
                style,
            );
        }
    }
    figure
}

fn raw_panel(figure: &mut Figure, cell: Rect, found: &Smoothed, y: Axis) {
    let mut plot = Plot::new(figure, cell, Axis::of_param(&found.swept.spec).padded(0.04), y);
    plot.title("Raw", "");
    plot.line(found.curve.iter().copied(), Stroke::new(theme::GAP, 1.5));
    for (index, segment) in found.segments.iter().enumerate() {
        plot.line(
            found.curve.iter().copied().filter(|point| segment.values.contains(point.0)),
            theme::line(theme::set(index)),
        );
    }
    plot.dots(found.curve.iter().copied(), 1.8, theme::INK);
}

fn slider_panel(figure: &mut Figure, cell: Rect, found: &Smoothed, y: Axis) {
    let mut plot = Plot::new(figure, cell, Axis::new("slider position", 0.0, 1.0).padded(0.04), y);
    plot.title("Smoothed", if found.has_effect { "on fresh seeds" } else { "" });
    if !found.has_effect {
        plot.remark("no effect, so no slider");
    }
    for (index, segment) in found.segments.iter().enumerate() {
        let (start, end) = (segment.positions.low, segment.positions.high);
        let positions = (0..=200).map(|step| start + (end - start) * f64::from(step) / 200.0);
        plot.line(
            positions.filter_map(|position| Some((position, found.expected_at(position)?))),
            theme::line(theme::set(index)),
        );
    }
    for check in &found.checks {
        check.ci.iter().for_each(|ci| {
            plot.error_bar((check.position, ci.low), (check.position, ci.high), Stroke::new(theme::INK, 1.0))
        });
        plot.dots(check.measured.map(|mean| (check.position, mean)), 2.6, theme::INK);
    }
}
