//! The estimate of a small sample, summed kernel by kernel.

use std::f64::consts::TAU;
use std::ops::Range;

use super::grid::Span;
use super::{Kernel, REACH, Variable};

/// Standard deviations beyond which a kernel is lost in the rounding of a sum.
const FULL_REACH: f64 = 9.0;

impl Kernel {
    /// The estimate at one point, with reflection and without a grid. One dimension ignores `y`.
    pub fn density(&self, variables: &[&Variable], [x, y]: [f64; 2]) -> f64 {
        let xs = variables[0].values;
        let sx = self.sd[0];
        let mut sum = 0.0;
        let Some(second) = variables.get(1) else {
            for x in images(variables[0], x, sx) {
                sum += xs.iter().map(|row| bell((x - row) / sx)).sum::<f64>();
            }
            return sum / (xs.len() as f64 * TAU.sqrt() * sx);
        };
        let across = self.conditional_sd(0) / sx;
        for x in images(variables[0], x, sx) {
            for y in images(second, y, self.sd[1]) {
                for (row_x, row_y) in xs.iter().zip(second.values) {
                    let (u, v) = ((x - row_x) / sx, (y - row_y) / self.sd[1]);
                    let square = v * v + ((u - self.correlation * v) / across).powi(2);
                    sum += if square < FULL_REACH * FULL_REACH { (-0.5 * square).exp() } else { 0.0 };
                }
            }
        }
        sum / (xs.len() as f64 * TAU * sx * across * self.sd[1])
    }
}

fn bell(score: f64) -> f64 {
    (-0.5 * score * score).exp()
}

/// A value, and those of its mirror images in the bounds that kernels reach.
fn images(variable: &Variable, value: f64, sd: f64) -> Vec<f64> {
    let reached = variable.min - REACH * sd..=variable.max + REACH * sd;
    let Variable { floor, ceiling, .. } = *variable;
    let mut images = vec![value];
    for (near, far) in [(floor, ceiling), (ceiling, floor)] {
        // Images step outwards by twice the way to one bound, then twice the way to the other, and so on.
        let mut image = value;
        for stride in [2.0 * (near - value), 2.0 * (value - far)].into_iter().cycle() {
            image += stride;
            if !reached.contains(&image) {
                break;
            }
            images.push(image);
        }
    }
    images
}

/// The estimate on all cells of the spans, up to a constant factor.
pub fn fill(variables: &[&Variable], kernel: &Kernel, spans: &[Span]) -> Vec<f64> {
    let width = spans[0].cells();
    let mut values = vec![0.0; spans.iter().map(Span::cells).product()];
    let in_cells = |length: f64, axis: usize| length / spans[axis].inner().step;
    let sd = in_cells(kernel.conditional_sd(0), 0);
    for (row, &x) in variables[0].values.iter().enumerate() {
        let x = spans[0].position(x);
        let Some(span) = spans.get(1) else {
            add_bell(&mut values, x, sd, 1.0, REACH);
            continue;
        };
        // Each line through a tilted kernel is a bell of its own, whose middle moves with the line.
        let y = span.position(variables[1].values[row]);
        let sy = in_cells(kernel.sd[1], 1);
        let tilt = kernel.correlation * in_cells(kernel.sd[0], 0);
        for line in cells_near(y, REACH * sy, span.cells()) {
            let score = (line as f64 - y) / sy;
            let reach = (REACH * REACH - score * score).max(0.0).sqrt();
            add_bell(&mut values[line * width..][..width], x + tilt * score, sd, bell(score), reach);
        }
    }
    values
}

fn cells_near(middle: f64, distance: f64, cells: usize) -> Range<usize> {
    let end = ((middle + distance + 1.0) as usize).min(cells);
    ((middle - distance).ceil() as usize).min(end)..end
}

/// Adds a bell out to `reach` standard deviations. The ratio of neighbouring values changes by a constant
/// factor, which saves an exponential for each.
fn add_bell(line: &mut [f64], middle: f64, sd: f64, height: f64, reach: f64) {
    let cells = cells_near(middle, reach * sd, line.len());
    let offset = cells.start as f64 - middle;
    let curvature = 1.0 / (sd * sd);
    let mut value = height * bell(offset / sd);
    let mut ratio = (-(offset + 0.5) * curvature).exp();
    let change = (-curvature).exp();
    for cell in &mut line[cells] {
        *cell += value;
        value *= ratio;
        ratio *= change;
    }
}
