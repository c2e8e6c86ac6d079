//! Figures 2 and 3 of Cook et al.: for each parameter a panel per metric, over a strip of outputs.

use pcgkit_core::words;
use pcgkit_plot::{Axis, Colour, Figure, Page, Plot, Point, Rect, Span, Stroke, Swatch, panel_columns, theme};

use super::method::{Curve, CurvePoint, Smoothness};
use super::strongest::strongest;
use crate::{Interval, Sampler};

const BAND: Colour = theme::BLUE.faded(0.18);
const BAR: Colour = theme::BLUE.faded(0.55);
const USABLE: Colour = theme::GREEN.faded(0.16);
const OUTPUT: Colour = theme::BLUE.faded(0.25);
const STEEPEST: Stroke = Stroke::new(theme::VERMILION, 3.0);
const MEAN_ERROR: Stroke = Stroke::new(theme::INK, 1.0);
const SPREAD: Stroke = Stroke::new(theme::VERMILION, 1.4);
const MOST_PICTURES: usize = 11;
const MOST_CURVES: usize = 36;
const MOST_PARAMS: usize = 12;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Band,
    Scatter,
}

pub(crate) fn draw(page: Page, found: &Smoothness, sampler: &Sampler, style: Style) -> Figure {
    let shown = strongest(&found.curves, MOST_CURVES, MOST_PARAMS);
    let blocks: Vec<&[&Curve]> = shown.chunk_by(|a, b| a.param == b.param).collect();
    let first = &found.curves[0].points[0];
    let columns = page.columns(panel_columns(blocks.iter().map(|curves| curves.len()).max().unwrap_or(1)), 280.0);
    let mut figure = page.figure([640.0, 820.0, 1020.0][columns - 1]);
    let samples = words::count(first.n + first.n_undefined + first.n_failed, "sample");
    let mut subtitle = format!("{samples} at each point");
    if shown.len() < found.curves.len() {
        subtitle += &format!("; the {} strongest of {}", shown.len(), words::count(found.curves.len(), "curve"));
    }
    figure.heading(&format!("Smoothness of {}", found.source), &subtitle);
    figure.key(key(&shown, style));
    let height = if found.curves.len() == 1 { page.height(350.0, 640.0) } else { page.height(240.0, 480.0) };
    for curves in blocks {
        figure.grow(4.0);
        let mut left = f64::INFINITY;
        let mut right = 0.0;
        for (curve, cell) in curves.iter().zip(figure.add_cells(curves.len(), columns, height)) {
            let area = panel(&mut figure, cell, curve, style);
            left = area.x.min(left);
            right = area.right().max(right);
        }
        strip(&mut figure, left, right, curves[0], sampler);
    }
    figure.key_to_tiles();
    figure
}

fn key(curves: &[&Curve], style: Style) -> Vec<(Swatch, &'static str)> {
    let has_lines = curves.iter().any(|curve| !curve.swept.spec.is_categorical());
    let mut entries = match style {
        Style::Scatter => vec![
            (Swatch::Dot(OUTPUT), "one output"),
            (Swatch::Dot(theme::VERMILION), "mean"),
            (Swatch::Line(SPREAD), "± 2 sd"),
        ],
        Style::Band => {
            let mean = if has_lines { Swatch::Line(theme::line(theme::BLUE)) } else { Swatch::Area(BAR) };
            vec![(mean, "mean, with 95% interval"), (Swatch::Area(BAND), "± 2 sd")]
        }
    };
    if style == Style::Band && curves.iter().any(|curve| curve.has_effect && curve.steepest.is_some()) {
        entries.push((Swatch::Line(STEEPEST), "steepest"));
    }
    if curves.iter().any(|curve| curve.usable_band.is_some()) {
        entries.push((Swatch::Area(USABLE), "usable"));
    }
    entries
}

/// Draws one curve, and returns the area of its data.
fn panel(figure: &mut Figure, cell: Rect, curve: &Curve, style: Style) -> Rect {
    let is_categorical = curve.swept.spec.is_categorical();
    let ends = |range: Option<Interval>| range.into_iter().flat_map(|range| [range.low, range.high]);
    let mut heights: Vec<f64> =
        curve.points.iter().flat_map(|point| ends(point.band).chain(ends(point.ci)).chain(point.mean)).collect();
    if style == Style::Scatter {
        heights.extend(curve.points.iter().flat_map(|point| &point.outputs));
    } else if is_categorical {
        // Bars start at zero.
        heights.push(0.0);
    }
    // Half a step at each end puts evenly spaced points right over their pictures.
    let x = Axis::of_param(&curve.swept.spec).padded(0.5 / (curve.points.len().min(MOST_PICTURES) - 1) as f64);
    let mut plot = Plot::new(figure, cell, x, Axis::covering(&curve.metric, heights));
    if let (Some(sd), Some(score)) = (curve.gradient_sd, curve.score) {
        plot.title("", &format!("gradient sd {}, score {score:.2}", words::short(sd)));
    } else if curve.impact.is_some() && !curve.has_effect {
        plot.title("", "no detectable effect");
    }
    if curve.impact.is_none() {
        plot.remark("undefined throughout");
    }
    let spare = if is_categorical { 0.45 } else { 0.0 };
    for range in &curve.usable {
        plot.shade(range.low - spare, range.high + spare, USABLE);
    }
    match style {
        Style::Scatter => scatter(&mut plot, curve),
        Style::Band if is_categorical => bars(&mut plot, curve),
        Style::Band => band(&mut plot, curve),
    }
    plot.area
}

fn mean(point: &CurvePoint) -> Point {
    (point.number, point.mean.unwrap_or(f64::NAN))
}

fn error_bars(plot: &mut Plot, curve: &Curve, range: fn(&CurvePoint) -> Option<Interval>, stroke: Stroke) {
    for point in &curve.points {
        if let Some(range) = range(point) {
            plot.error_bar((point.number, range.low), (point.number, range.high), stroke);
        }
    }
}

fn band(plot: &mut Plot, curve: &Curve) {
    let span = |point: &CurvePoint| match point.band {
        Some(Interval { low, high }) => Span { x: point.number, low, high },
        None => Span { x: point.number, low: f64::NAN, high: f64::NAN },
    };
    plot.band(&Vec::from_iter(curve.points.iter().map(span)), BAND);
    plot.line(curve.points.iter().map(mean), theme::line(theme::BLUE));
    if curve.has_effect
        && let Some(steepest) = curve.steepest
    {
        plot.line(curve.points.iter().filter(|point| steepest.contains(point.number)).map(mean), STEEPEST);
    }
    error_bars(plot, curve, |point| point.ci, MEAN_ERROR);
    plot.dots(curve.points.iter().map(mean), if curve.points.len() > 40 { 1.5 } else { 3.0 }, theme::BLUE);
}

fn bars(plot: &mut Plot, curve: &Curve) {
    for point in &curve.points {
        let (x, height) = mean(point);
        plot.rect((x - 0.3, 0.0), (x + 0.3, height), BAR);
        if let Some(band) = point.band {
            plot.rect((x - 0.1, band.low), (x + 0.1, band.high), BAND);
        }
    }
    error_bars(plot, curve, |point| point.ci, MEAN_ERROR);
}

fn scatter(plot: &mut Plot, curve: &Curve) {
    let room = 0.45 / curve.points.len() as f64;
    for point in &curve.points {
        // Multiples of the golden ratio spread the dots sideways evenly, so that their density shows.
        let sideways =
            |index: usize| plot.x.value(plot.x.share(point.number) + room * ((index as f64 * 0.618_034).fract() - 0.5));
        let dots: Vec<_> = point.outputs.iter().enumerate().map(|(index, &output)| (sideways(index), output)).collect();
        plot.dots(dots, 1.4, OUTPUT);
    }
    error_bars(plot, curve, |point| point.band, SPREAD);
    plot.dots(curve.points.iter().map(mean), 3.2, theme::VERMILION);
}

/// The first seed's output at evenly spaced values.
fn strip(figure: &mut Figure, left: f64, right: f64, curve: &Curve, sampler: &Sampler) {
    let spec = &curve.swept.spec;
    let picture = |value: f64| {
        (sampler.picture(&sampler.source().values_with([(curve.swept.index, value)]), 0), curve.swept.shown(value))
    };
    let most = if figure.page.columns(MOST_PICTURES, 56.0) < MOST_PICTURES {
        MOST_PICTURES.div_ceil(2)
    } else {
        MOST_PICTURES
    };
    let mut pictures: Vec<_> = spec.steps(curve.points.len().min(most)).into_iter().map(picture).collect();
    let Some(example) = pictures.iter().find_map(|(picture, _)| picture.as_ref()) else { return };
    if example.width() > 3 * example.height() {
        for (_, caption) in &mut pictures {
            *caption = format!("{} = {caption}", spec.name);
        }
        figure.pictures_between(left, right, figure.page.columns(3, 170.0), pictures);
    } else {
        // Few pictures would grow huge, so they keep to the middle.
        let spare = (right - left - 130.0 * pictures.len() as f64).max(0.0) / 2.0;
        figure.pictures_between(left + spare, right - spare, pictures.len(), pictures);
    }
}
