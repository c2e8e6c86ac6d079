//! Curves for one metric, or contours for two.

use pcgkit_plot::{Figure, Plot};

use super::method::Kde;
use crate::Interval;
use crate::commands::shared::report::density_marks as marks;
use crate::commands::shared::report::density_marks::Layer;

pub(crate) fn draw(found: &Kde, limits: &[(String, Interval)]) -> Figure {
    let is_plane = found.metrics.len() == 2;
    let mut figure = Figure::new(640.0, 0.0);
    marks::introduce(&mut figure, "Kernel density estimate", &found.rows, is_plane.then_some(found.contours_hold));
    let layer = |place: usize| Layer { place, set: &found.rows[place], estimate: &found.sets[place].estimate };
    let layers: Vec<Layer> = (0..found.sets.len()).map(layer).collect();
    let axis = |axis: usize| {
        let reach = layers.iter().flat_map(|layer| marks::reach(layer.estimate, axis)).collect();
        marks::axis(&found.metrics[axis], axis, &found.rows, reach, limits)
    };
    let cell = figure.grow(if is_plane { 500.0 } else { 340.0 });
    if is_plane {
        let (x, y) = (axis(0), axis(1));
        marks::contours(&mut Plot::new(&mut figure, cell, x, y), layers, [0, 1], 1.0);
    } else {
        let (x, y) = (axis(0), marks::height_axis("probability density", &layers));
        marks::curves(&mut Plot::new(&mut figure, cell, x, y), layers, 0, 1.0);
    }
    figure
}
