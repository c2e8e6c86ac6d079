//! Curves for one metric, or contours for two.

use pcgkit_plot::{Figure, Page, Plot};

use super::method::Kde;
use crate::Interval;
use crate::commands::shared::report::density_marks as marks;
use crate::commands::shared::report::density_marks::Layer;

pub(crate) fn draw(page: Page, found: &Kde, limits: &[(String, Interval)]) -> Figure {
    let has_two_metrics = found.metrics.len() == 2;
    let mut figure = page.figure(640.0);
    let contours = if has_two_metrics { Some(found.contours_hold) } else { None };
    marks::heading_and_key(&mut figure, "Kernel density estimate", &found.rows, contours);
    let layer = |index: usize| Layer { index, set: &found.rows[index], estimate: &found.sets[index].estimate };
    let layers: Vec<Layer> = (0..found.sets.len()).map(layer).collect();
    let axis = |axis: usize| {
        let reach = layers.iter().flat_map(|layer| marks::reach(layer.estimate, axis)).collect();
        marks::axis(&found.metrics[axis], axis, &found.rows, reach, limits)
    };
    let cell = figure.grow(page.height(if has_two_metrics { 500.0 } else { 340.0 }, 640.0));
    if has_two_metrics {
        let x = axis(0);
        let y = axis(1);
        marks::contours(&mut Plot::new(&mut figure, cell, x, y), layers, [0, 1], 1.0);
    } else {
        let x = axis(0);
        let y = marks::height_axis("probability density", &layers);
        marks::curves(&mut Plot::new(&mut figure, cell, x, y), layers, 0, 1.0);
    }
    figure
}
