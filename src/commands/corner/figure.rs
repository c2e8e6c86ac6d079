//! The corner plot: a curve for each metric, over contours for each pair.

use pcgkit_plot::{Axis, Figure, Plot, Rect, theme};

use super::method::{Corner, CornerSet};
use crate::Interval;
use crate::commands::shared::report::density_marks as marks;
use crate::commands::shared::report::density_marks::Layer;

const GAP: f64 = 14.0;

pub(crate) fn draw(found: &Corner, limits: &[(String, Interval)]) -> Figure {
    let count = found.metrics.len();
    let layers = |x: usize, y: usize| -> Vec<Layer> {
        let layer = |(place, set): (usize, _)| {
            let CornerSet { marginals, pairs, .. } = &found.sets[place];
            Layer {
                place,
                set,
                estimate: if x == y { &marginals[x].estimate } else { &pairs[y * (y - 1) / 2 + x].estimate },
            }
        };
        found.rows.iter().enumerate().map(layer).collect()
    };
    let axis = |metric: usize| {
        let panels = (0..count).flat_map(|other| {
            layers(metric.min(other), metric.max(other)).into_iter().map(move |layer| (layer, other))
        });
        let reach = panels.flat_map(|(layer, other)| marks::reach(layer.estimate, usize::from(other < metric)));
        marks::axis(&found.metrics[metric], metric, &found.rows, reach.collect(), limits)
    };
    let axes: Vec<Axis> = (0..count).map(axis).collect();

    let side = (640.0 / count as f64).clamp(116.0, 440.0);
    let labels = axes.iter().skip(1).flat_map(|axis| axis.ticks((side / 28.0) as usize));
    let left = 40.0 + labels.map(|(_, label)| theme::SMALL.width(&label)).fold(26.0, f64::max);
    let mut figure = Figure::new(left + count as f64 * (side + GAP) + 14.0, 0.0);
    marks::introduce(&mut figure, "Corner plot", &found.rows, (count > 1).then_some(found.contours_hold));
    let top = figure.grow(count as f64 * (side + GAP) + 46.0).y + 10.0;
    let weight = (side / 300.0).clamp(0.6, 1.0);
    for (x, y) in (0..count).flat_map(|y| (0..=y).map(move |x| (x, y))) {
        let area = Rect::new(left + x as f64 * (side + GAP), top + y as f64 * (side + GAP), side, side);
        let axis =
            |metric: usize, is_outer: bool| if is_outer { axes[metric].clone() } else { axes[metric].clone().bare() };
        let (across, layers) = (axis(x, y + 1 == count), layers(x, y));
        if x == y {
            let up = marks::height_axis("", &layers).bare();
            marks::curves(&mut Plot::within(&mut figure, area, across, up), layers, x, weight);
        } else {
            marks::contours(&mut Plot::within(&mut figure, area, across, axis(y, x == 0)), layers, [x, y], weight);
        }
    }
    figure
}
