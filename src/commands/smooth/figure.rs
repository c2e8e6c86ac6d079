//! Figure 6 of Cook et al.: the raw parameter beside its slider, over the outputs of each.

use pcgkit_core::words;
use pcgkit_plot::{Align, Axis, Figure, Plot, Rect, Stroke, Swatch, theme};

use super::method::Smoothed;
use crate::Sampler;

const PICTURED: [f64; 5] = [0.0, 0.25, 0.5, 0.75, 1.0];

pub(crate) fn draw(found: &Smoothed, sampler: &Sampler) -> Figure {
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
