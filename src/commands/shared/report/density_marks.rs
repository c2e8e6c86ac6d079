//! How a set's density is drawn, in `kde` and in each panel of `corner`.

use pcgkit_plot::{Axis, Colour, Figure, Plot, Point, Stroke, Swatch, theme};

use super::sets;
use crate::Interval;
use crate::commands::shared::density::{ContourBasis, DensityEstimate};
use crate::commands::shared::sets::{Set, limits_of};

/// A set of at most so many rows has each drawn clearly, since its contours say less than its points.
const FEW_ROWS: usize = 60;
/// Of a larger set, about so many rows are drawn faintly.
const MOST_DOTS: usize = 1000;
/// A curve is drawn out to where it falls below this share of its peak.
const VISIBLE: f64 = 0.02;

/// One set in one panel.
pub(crate) struct Layer<'a> {
    /// The set's index among the sources, which gives its colour.
    pub index: usize,
    pub set: &'a Set,
    pub estimate: &'a DensityEstimate,
}

/// Adds the heading, with a remark on how to read the figure, and the key to its sets.
pub(crate) fn heading_and_key(figure: &mut Figure, title: &str, sets: &[Set], contours: Option<ContourBasis>) {
    let remark = match contours {
        Some(ContourBasis::Rows) => "Contours hold 25, 50 and 75% of each set's samples",
        Some(_) => "Contours hold 25, 50 and 75% of each estimate's mass",
        None => "Each curve has area 1",
    };
    figure.heading(title, remark);
    figure.key(
        sets.iter().enumerate().map(|(index, set)| (Swatch::Line(set_stroke(index, 2.0)), sets::label(&set.size))),
    );
}

/// Once the colours run out, lines are dashed.
fn set_stroke(index: usize, width: f64) -> Stroke {
    let stroke = Stroke::new(theme::set(index), width);
    if (0..index).any(|earlier| theme::set(earlier) == stroke.colour) { stroke.dashed() } else { stroke }
}

/// An axis with the ends that were asked for, or else one that holds every row and all of `more`.
pub(crate) fn axis(name: &str, metric: usize, sets: &[Set], more: Vec<f64>, limits: &[(String, Interval)]) -> Axis {
    match limits_of(limits, name) {
        Some(Interval { low, high }) => Axis::new(name, low, high),
        None => Axis::covering(name, sets.iter().flat_map(|set| &set.columns[metric]).copied().chain(more)),
    }
}

/// How far an estimate visibly reaches along one of its axes.
pub(crate) fn reach(estimate: &DensityEstimate, axis: usize) -> Vec<f64> {
    if let Some(density) = estimate.density.as_ref().filter(|density| density.lines.len() == 1) {
        let least = VISIBLE * peak(estimate);
        let is_visible = |&value: &f64| value >= least;
        let ends = [density.values.iter().position(is_visible), density.values.iter().rposition(is_visible)];
        return ends.into_iter().flatten().map(|cell| density.lines[0].middle(cell)).collect();
    }
    let outermost = estimate.contours.last().into_iter().flat_map(|contour| contour.outlines.iter().flatten());
    outermost.map(|&(x, y)| [x, y][axis]).collect()
}

fn peak(estimate: &DensityEstimate) -> f64 {
    estimate.density.iter().flat_map(|density| &density.values).copied().fold(0.0, f64::max)
}

/// The vertical axis for curves.
pub(crate) fn height_axis(label: &str, layers: &[Layer]) -> Axis {
    let highest = layers.iter().map(|layer| peak(layer.estimate)).fold(0.0, f64::max);
    if highest > 0.0 { Axis::new(label, 0.0, 1.06 * highest) } else { Axis::new("", 0.0, 1.0).bare() }
}

/// Draws each set's curve in one metric, or its spike. `weight` scales lines and dots.
pub(crate) fn curves(plot: &mut Plot, mut layers: Vec<Layer>, metric: usize, weight: f64) {
    layers.sort_by_key(|layer| std::cmp::Reverse(layer.set.size.n));
    let top = plot.y.high;
    let tint = 0.3 / (1.0 + layers.len() as f64);
    let rug_height = 0.1 * top / layers.len().max(2) as f64;
    for (rug, Layer { index, set, estimate }) in layers.into_iter().enumerate() {
        let values = &set.columns[metric];
        let stroke = set_stroke(index, 2.0 * weight);
        let Some(density) = &estimate.density else {
            plot.line([(values[0], 0.0), (values[0], 0.95 * top)], stroke);
            plot.dots([(values[0], 0.95 * top)], 3.5 * weight, stroke.colour);
            continue;
        };
        let line = density.lines[0];
        let middles = density.values.iter().enumerate().map(|(cell, &value)| (line.middle(cell), value));
        let curve: Vec<Point> = [(line.low, 0.0)].into_iter().chain(middles).chain([(line.high, 0.0)]).collect();
        plot.fill(std::slice::from_ref(&curve), stroke.colour.faded(tint));
        plot.line(curve, stroke);
        if values.len() <= FEW_ROWS {
            for &value in values {
                let foot = rug as f64 * rug_height;
                plot.line([(value, foot), (value, foot + rug_height)], Stroke::new(stroke.colour, 1.2 * weight));
            }
        }
    }
}

/// Draws each set's contours and rows in two metrics, the smallest set on top. `weight` scales lines and dots.
pub(crate) fn contours(plot: &mut Plot, mut layers: Vec<Layer>, [x, y]: [usize; 2], weight: f64) {
    layers.sort_by_key(|layer| std::cmp::Reverse(layer.set.size.n));
    let tint = 0.4 / (1.0 + layers.len() as f64);
    let rows = |set: &Set, most: usize| -> Vec<Point> {
        (0..set.size.n)
            .step_by(set.size.n.div_ceil(most))
            .map(|row| (set.columns[x][row], set.columns[y][row]))
            .collect()
    };
    for Layer { index, set, estimate } in &layers {
        let colour = theme::set(*index);
        if set.size.n > FEW_ROWS {
            plot.dots(rows(set, (MOST_DOTS as f64 * weight * weight) as usize), 1.5 * weight, colour.faded(0.35));
        }
        for contour in &estimate.contours {
            plot.fill(&contour.outlines, colour.faded(tint));
        }
    }
    for Layer { index, set, estimate } in &layers {
        for (contour, width) in estimate.contours.iter().zip([2.0, 1.5, 1.0]) {
            plot.outline(&contour.outlines, set_stroke(*index, width * weight));
        }
        if estimate.bandwidth.is_none() {
            spike(plot, &set.columns[x], &set.columns[y], theme::set(*index), weight);
        }
        if set.size.n <= FEW_ROWS {
            plot.dots(rows(set, FEW_ROWS), 3.8 * weight, theme::PAPER);
            plot.dots(rows(set, FEW_ROWS), 3.0 * weight, theme::set(*index));
        }
    }
}

/// A density without width, seen from above: a line, or a point.
fn spike(plot: &mut Plot, xs: &[f64], ys: &[f64], colour: Colour, weight: f64) {
    let end =
        |pick: fn(f64, f64) -> f64| (xs.iter().copied().fold(f64::NAN, pick), ys.iter().copied().fold(f64::NAN, pick));
    let ends = [end(f64::min), end(f64::max)];
    plot.line(ends, Stroke::new(colour, 2.5 * weight));
    plot.dots(ends, 3.0 * weight, colour);
}
