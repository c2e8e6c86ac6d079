//! Equal cells along a metric, and the rows in each.

use crate::kde::{Line, lattice_step};
use crate::scale::centre_and_spread;

/// About `bins` cells that span these finite values, of which there must be one.
///
/// Counts and other stepped values get a whole number of steps to each cell, or the cells would show stripes.
pub fn cells_spanning(values: &[f64], bins: usize) -> Line {
    let low = values.iter().copied().fold(f64::MAX, f64::min);
    let high = values.iter().copied().fold(f64::MIN, f64::max);
    if centre_and_spread(values).is_none() {
        let margin = (0.05 * low.abs()).max(if low.fract() == 0.0 { 0.5 } else { 0.0 });
        return Line::new(low - margin, high + margin, 1);
    }
    let is_whole = values.iter().all(|value| value.fract() == 0.0);
    let step = match lattice_step(values) {
        Some(step) => step,
        None if is_whole => 1.0,
        None => return Line::new(low, high, bins),
    };
    let lattice_points = ((high - low) / step).round() + 1.0;
    if lattice_points > 20.0 * bins as f64 {
        return Line::new(low, high, bins);
    }
    let step = (high - low) / (lattice_points - 1.0);
    let steps_per_cell = (lattice_points / bins as f64).ceil();
    let cells = (lattice_points / steps_per_cell).ceil();
    Line::new(low - step / 2.0, low + (cells * steps_per_cell - 0.5) * step, cells as usize)
}

/// The cell of a value. One on an edge goes to the cell above, except at the very top.
pub fn cell_of(line: &Line, value: f64) -> Option<usize> {
    // The slack keeps 0.3 in the cell that starts at 3 x 0.1.
    let cell = ((value - line.low) / line.step + 1e-9) as usize;
    if (line.low..=line.high).contains(&value) { Some(cell.min(line.cells - 1)) } else { None }
}

/// The rows in each cell, with x running fastest. Rows outside the lines are not counted.
pub fn count(xs: &[f64], ys: &[f64], x: &Line, y: &Line) -> Vec<usize> {
    let mut counts = vec![0; x.cells * y.cells];
    for (column, row) in xs.iter().zip(ys).filter_map(|(&u, &v)| cell_of(x, u).zip(cell_of(y, v))) {
        counts[row * x.cells + column] += 1;
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn edges_go_to_the_cell_above_and_the_top_stays_inside() {
        let line = Line::new(0.0, 1.0, 10);
        let cells = [-0.01, 0.0, 0.3, 0.7, 1.0, 1.01].map(|value| cell_of(&line, value));
        assert_eq!(cells, [None, Some(0), Some(3), Some(7), Some(9), None]);
    }

    #[test]
    fn evenly_spread_counts_fill_every_cell_alike() {
        let values: Vec<f64> = (0..300).map(|row| f64::from(row % 30 - 7)).collect();
        let x = cells_spanning(&values, 20);
        let y = cells_spanning(&[4.0], 20);
        assert_eq!((x.low, x.step), (-7.5, 2.0));
        assert_eq!(count(&values, &[4.0; 300], &x, &y), [20; 15]);
    }
}
