//! The corner plot: a curve for each metric, over contours for each pair.

use pcgkit_plot::{Axis, Figure, Page, Plot, Rect, theme};

use super::method::Corner;
use crate::Interval;
use crate::commands::shared::report::density_marks as marks;
use crate::commands::shared::report::density_marks::Layer;

const GAP: f64 = 14.0;
/// A smaller panel has no room for its ticks.
const NARROWEST: f64 = 58.0;

pub(crate) fn draw(page: Page, found: &Corner, limits: &[(String, Interval)]) -> Figure {
    let count =
        page.room().map_or(usize::MAX, |room| ((room - 110.0) / (NARROWEST + GAP)) as usize).min(found.metrics.len());
    let axes: Vec<Axis> = (0..count).map(|metric| axis(found, metric, limits)).collect();
    let side = (640.0 / count as f64).clamp(116.0, 440.0);
    let ticks = axes.iter().skip(1).flat_map(|axis| axis.ticks((side / 28.0) as usize));
    let left = 40.0 + ticks.map(|tick| theme::SMALL.width(&tick.label)).fold(26.0, f64::max);
    let side = page.room().map_or(side, |room| (room - left - 14.0) / count as f64 - GAP);
    let mut figure = page.figure(left + count as f64 * (side + GAP) + 14.0);
    let contours = if count > 1 { Some(found.contours_hold) } else { None };
    marks::heading_and_key(&mut figure, "Corner plot", &found.rows, contours);
    if count < found.metrics.len() {
        figure.paragraph(
            &format!("Only the first {count} of {} metrics fit this width", found.metrics.len()),
            theme::NOTE,
            2,
        );
    }
    let top = figure.grow(count as f64 * (side + GAP) + 46.0).y + 10.0;
    let weight = (side / 300.0).clamp(0.6, 1.0);
    for y in 0..count {
        for x in 0..=y {
            let area = Rect::new(left + x as f64 * (side + GAP), top + y as f64 * (side + GAP), side, side);
            let layers = layers(found, x, y);
            let across = if y + 1 == count { axes[x].clone() } else { axes[x].clone().bare() };
            if x == y {
                let up = marks::height_axis("", &layers).bare();
                marks::curves(&mut Plot::within(&mut figure, area, across, up), layers, x, weight);
            } else {
                let up = if x == 0 { axes[y].clone() } else { axes[y].clone().bare() };
                marks::contours(&mut Plot::within(&mut figure, area, across, up), layers, [x, y], weight);
            }
        }
    }
    figure
}

/// Each set's estimate for the panel in column `x` and row `y`, where `x` is at most `y`.
fn layers(found: &Corner, x: usize, y: usize) -> Vec<Layer<'_>> {
    let mut layers = Vec::new();
    for (index, (set, estimates)) in found.rows.iter().zip(&found.sets).enumerate() {
        let estimate =
            if x == y { &estimates.marginals[x].estimate } else { &estimates.pairs[y * (y - 1) / 2 + x].estimate };
        layers.push(Layer { index, set, estimate });
    }
    layers
}

/// One axis for all the panels that show the metric.
fn axis(found: &Corner, metric: usize, limits: &[(String, Interval)]) -> Axis {
    let mut reach = Vec::new();
    for other in 0..found.metrics.len() {
        // Of a pair, the later metric is the estimate's second axis.
        let estimate_axis = if other < metric { 1 } else { 0 };
        for layer in layers(found, metric.min(other), metric.max(other)) {
            reach.extend(marks::reach(layer.estimate, estimate_axis));
        }
    }
    marks::axis(&found.metrics[metric], metric, &found.rows, reach, limits)
}
