//! The bars of one metric's histogram.

use pcgkit_plot::Axis;
use pcgkit_stats::histogram::{cell_of, cells_spanning};
use pcgkit_stats::kde::Line;
use pcgkit_stats::summary::Summary;

/// So many values show whether a metric moves in steps, and a million would be slow to sort.
const VALUES_INSPECTED: usize = 4096;

/// About `count` bins that span the defined values, of which there must be one.
pub(crate) fn bins(values: &[f64], count: usize) -> Line {
    let Summary { min, max, .. } = Summary::of(values);
    let first = values.iter().copied().filter(|value| !value.is_nan()).take(VALUES_INSPECTED);
    cells_spanning(&Vec::from_iter(first.chain([min, max])), count)
}

pub(crate) fn counts(values: &[f64], bins: &Line) -> Vec<usize> {
    let mut counts = vec![0; bins.cells];
    for &value in values {
        if let Some(bin) = cell_of(bins, value) {
            counts[bin] += 1;
        }
    }
    counts
}

/// Where a bin starts, and the one before it ends.
pub(crate) fn edge(bins: &Line, bin: usize) -> f64 {
    bins.low + bin as f64 * bins.step
}

/// A lone bar would fill its panel, so it gets more room.
pub(crate) fn axis(metric: &str, bins: &Line) -> Axis {
    Axis::new(metric, bins.low, bins.high).padded(if bins.cells == 1 { 2.0 } else { 0.04 })
}
