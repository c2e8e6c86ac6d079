//! The estimate of a large sample: linear binning, then one convolution by FFT.

use super::grid::Span;
use super::spectrum::{Spectrum, quick_length};
use super::{Kernel, Variable};

/// The variance, in cells, that linear binning adds along each axis. The kernel gives up as much.
const BINNING: f64 = 1.0 / 6.0;

/// The estimate on all cells of the spans, up to a constant factor.
///
/// The spans reach past the data by the kernel's support, so nothing wraps around.
pub fn fill(variables: &[&Variable], kernel: &Kernel, spans: &[Span]) -> Vec<f64> {
    let columns = spans[0].cells();
    let xs = variables[0].values.iter().map(|&x| spans[0].position(x));
    let width = quick_length(columns);
    let (rows, spectrum) = match spans.get(1) {
        Some(span) => {
            let points = xs.zip(variables[1].values).map(|(x, &y)| [x, span.position(y)]);
            (span.cells(), Spectrum::of_points(points, width, quick_length(span.cells())))
        }
        None => (1, Spectrum::of_points(xs.map(|x| [x, 0.0]), width, 1)),
    };
    let [sx, sy] = [0, 1].map(|axis| spans.get(axis).map_or(1.0, |span| kernel.sd[axis] / span.inner().step));
    let (xx, xy, yy) = (sx * sx - BINNING, sx * sy * kernel.correlation, sy * sy - BINNING);
    let grid = spectrum.filtered(|u, v| {
        let exponent = 0.5 * (xx * u * u + yy * v * v) + xy * u * v;
        if exponent < 36.0 { (-exponent).exp() } else { 0.0 }
    });
    let mut values = Vec::with_capacity(columns * rows);
    for row in grid.chunks_exact(width).take(rows) {
        values.extend(row[..columns].iter().map(|value| value.max(0.0)));
    }
    values
}
