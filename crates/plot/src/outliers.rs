//! Keeping lines straight on their way to points far outside a plot.
//!
//! plotters moves a point that lies outside its drawing area to the nearest edge, which would bend a line to it. So
//! marks are drawn on an area larger than the plot and clipped, and a line that leaves even that area gets a corner
//! where it does. All that is moved then lies out of sight.

use crate::{Axis, Point};

/// How far the area for marks reaches beyond each edge of the plot, as a share of the plot's width or height.
pub(crate) const REACH: f64 = 1.0;
/// The least share of an axis that is within reach.
pub(crate) const LOWEST_SHARE: f64 = -REACH;
/// The greatest share of an axis that is within reach.
pub(crate) const HIGHEST_SHARE: f64 = 1.0 + REACH;

/// A line that looks the same inside the plot, and whose points all lie within reach.
pub(crate) fn within_reach(line: &[Point], x: &Axis, y: &Axis) -> Vec<Point> {
    let mut shares: Vec<[f64; 2]> = line.iter().map(|point| [x.share(point.0), y.share(point.1)]).collect();
    if shares.as_flattened().iter().all(|share| (LOWEST_SHARE..=HIGHEST_SHARE).contains(share)) {
        return line.to_vec();
    }
    for axis in 0..2 {
        shares = with_crossings(&shares, axis, LOWEST_SHARE);
        shares = with_crossings(&shares, axis, HIGHEST_SHARE);
        for point in &mut shares {
            point[axis] = point[axis].clamp(LOWEST_SHARE, HIGHEST_SHARE);
        }
    }
    shares.into_iter().map(|[across, up]| (x.value(across), y.value(up))).collect()
}

/// The line with a point added wherever its coordinate `axis` crosses `edge`.
fn with_crossings(line: &[[f64; 2]], axis: usize, edge: f64) -> Vec<[f64; 2]> {
    let mut points: Vec<[f64; 2]> = Vec::with_capacity(line.len());
    for &point in line {
        if let Some(&previous) = points.last()
            && (previous[axis] < edge) != (point[axis] < edge)
        {
            points.push(crossing(previous, point, axis, edge));
        }
        points.push(point);
    }
    points
}

fn crossing(mut near: [f64; 2], mut far: [f64; 2], axis: usize, edge: f64) -> [f64; 2] {
    // Measuring from a very distant end would lose all precision.
    if (near[axis] - edge).abs() > (far[axis] - edge).abs() {
        std::mem::swap(&mut near, &mut far);
    }
    let along = (edge - near[axis]) / (far[axis] - near[axis]);
    [0, 1].map(|coordinate| near[coordinate] + along * (far[coordinate] - near[coordinate]))
}
