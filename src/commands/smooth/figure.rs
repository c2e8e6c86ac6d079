//! Figure 6 of Cook et al.: the raw parameter beside its slider, over the outputs of each.

use pcgkit_core::words;
use pcgkit_plot::{Align, Axis, Figure, Page, Plot, Rect, Stroke, Swatch, theme};

use super::method::Smoothed;
use crate::{Interval, Sampler};

const PICTURED: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

pub(crate) fn draw(page: Page, found: &Smoothed, sampler: &Sampler) -> Figure {
    let mut figure = page.figure(760.0);
    figure.heading(&format!("{} smoothed for {}", found.param, found.metric), &found.source);
    let segments = found.segments.iter().enumerate().map(|(index, segment)| {
        let name =
            if found.segments.len() == 1 { "expected".into() } else { format!("segment {index}, {}", segment.label) };
        (Swatch::Line(theme::line(theme::set(index))), name)
    });
    figure.key(segments.chain([(Swatch::Dot(theme::INK), "measured mean".into())]));
    let cells = figure.add_cells(2, page.columns(2, 280.0), page.height(280.0, 560.0));
    let measured = found.checks.iter().filter_map(|check| check.ci).flat_map(|ci| [ci.low, ci.high]);
    let y = Axis::covering(&found.metric, found.curve.iter().map(|point| point.1).chain(measured));
    raw_panel(&mut figure, cells[0], found, y.clone());
    slider_panel(&mut figure, cells[1], found, y);
    picture_row(&mut figure, "Raw", found, sampler, |position| Some(found.swept.spec.at(position)));
    picture_row(&mut figure, "Smoothed", found, sampler, |position| found.value_at(position));
    figure.key_to_tiles();
    figure
}

/// Adds a named row of the first seed's output along a slider that turns each position into a value.
fn picture_row(
    figure: &mut Figure,
    name: &str,
    found: &Smoothed,
    sampler: &Sampler,
    value_at: impl Fn(f64) -> Option<f64>,
) {
    let mut pictures = Vec::new();
    let is_narrow = figure.page.columns(PICTURED.len(), 100.0) < PICTURED.len();
    let positions = Vec::from_iter(PICTURED.into_iter().step_by(if is_narrow { 2 } else { 1 }));
    for &position in &positions {
        if let Some(value) = value_at(position) {
            let values = sampler.source().values_with([(found.swept.index, value)]);
            let caption =
                format!("{}: {}={}", words::percent(position), found.swept.spec.name, found.swept.shown(value));
            pictures.push((sampler.picture(&values, 0), caption));
        }
    }
    if pictures.iter().all(|(picture, _)| picture.is_none()) {
        return;
    }
    let first = figure.pictures_between(36.0, figure.width - 16.0, positions.len(), pictures)[0];
    if first.height > 60.0 {
        figure.text(name, (22.0, first.centre().1), theme::LABEL.turned(90.0));
    } else {
        figure.text(name, (4.0, first.bottom() + 11.0), theme::NOTE.aligned(Align::Left));
    }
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
        let Interval { low, high } = segment.positions;
        let positions = (0..=200).map(|step| low + (high - low) * f64::from(step) / 200.0);
        plot.line(
            positions.filter_map(|position| Some((position, found.expected_at(position)?))),
            theme::line(theme::set(index)),
        );
    }
    for check in &found.checks {
        if let Some(ci) = check.ci {
            plot.error_bar((check.position, ci.low), (check.position, ci.high), Stroke::new(theme::INK, 1.0));
        }
        if let Some(mean) = check.measured {
            plot.dots([(check.position, mean)], 2.6, theme::INK);
        }
    }
}
