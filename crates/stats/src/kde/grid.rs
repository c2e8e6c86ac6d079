//! Where the cells lie, and reflection at a metric's bounds.
//!
//! A bound always falls on the edge of a cell. Reflection then moves whole cells, and loses no mass.

use super::{Kernel, REACH, Variable};

/// Cells per standard deviation of the kernel that give smooth contours.
const FINE: f64 = 2.5;
/// The fewest cells per standard deviation that resolve the kernel.
const COARSE: f64 = 1.5;

/// Equal cells along one variable.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    /// The outer edge of the first cell.
    pub low: f64,
    /// The outer edge of the last.
    pub high: f64,
    /// The width of a cell.
    pub step: f64,
    /// How many there are.
    pub cells: usize,
}

/// The two nodes of a grid that lie on either side of a value.
pub struct Neighbours {
    pub first: usize,
    pub second: usize,
    /// How far the value lies from the first towards the second, from 0 to 1.
    pub share: f64,
}

impl Line {
    /// Divides a range into cells.
    pub fn new(low: f64, high: f64, cells: usize) -> Self {
        Self { low, high, step: (high - low) / cells as f64, cells }
    }

    /// The middle of a cell.
    pub fn middle(&self, cell: usize) -> f64 {
        self.low + (cell as f64 + 0.5) * self.step
    }

    /// The cells whose middles lie on either side of a value.
    #[inline]
    pub(super) fn neighbours(&self, value: f64) -> Option<Neighbours> {
        if !(self.low..=self.high).contains(&value) {
            return None;
        }
        let position = ((value - self.low) / self.step - 0.5).max(0.0);
        let first = (position as usize).min(self.cells - 1);
        Some(Neighbours { first, second: (first + 1).min(self.cells - 1), share: position - first as f64 })
    }
}

/// A line, and the cells beyond its bounds that kernels reach.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    line: Line,
    before: usize,
    after: usize,
}

impl Span {
    /// The cells within the bounds.
    pub fn inner(&self) -> Line {
        self.line
    }

    /// The number of all cells.
    pub fn cells(&self) -> usize {
        self.before + self.line.cells + self.after
    }

    /// Where a value lies, in cells from the middle of the very first.
    #[inline]
    pub fn position(&self, value: f64) -> f64 {
        (value - self.line.low) / self.line.step + (self.before as f64 - 0.5)
    }

    /// The inner cell that a cell lands on, after as many reflections as it takes.
    fn reflected(&self, cell: usize) -> usize {
        let period = 2 * self.line.cells;
        let phase = (cell as isize - self.before as isize).rem_euclid(period as isize) as usize;
        phase.min(period - 1 - phase)
    }
}

/// The cells along each variable, and the kernel, changed if no grid of bearable size can hold it.
pub fn lay_out(variables: &[&Variable], mut kernel: Kernel, side: usize) -> (Kernel, Vec<Span>) {
    let (usual, most) = if variables.len() == 1 { (4 * side, 256 * side) } else { (side, 4 * side) };
    let extent = |variable: &Variable, sd: f64| {
        (variable.floor.max(variable.min - REACH * sd), variable.ceiling.min(variable.max + REACH * sd))
    };
    for (axis, variable) in variables.iter().enumerate() {
        // A kernel as wide as the room between two bounds already spreads evenly over it.
        kernel.sd[axis] = kernel.sd[axis].min(variable.ceiling - variable.floor);
        let (low, high) = extent(variable, kernel.sd[axis]);
        let shortfall = COARSE * (high - low) / most as f64 / kernel.sd[axis];
        let conditional = kernel.conditional_sd(axis) / kernel.sd[axis];
        if shortfall > conditional {
            kernel.widen(axis, kernel.sd[axis] * shortfall.hypot(kernel.correlation));
        }
    }
    let spans = variables.iter().enumerate().map(|(axis, variable)| {
        let sd = kernel.sd[axis];
        let (low, high) = extent(variable, kernel.sd[axis]);
        // Between close bounds, the usual number of cells would make the margins far larger than the grid.
        let plenty = usual.min((usual as f64 / 8.0 * (high - low) / sd).ceil() as usize);
        let needed = (FINE * (high - low) / kernel.conditional_sd(axis)).ceil() as usize;
        let line = Line::new(low, high, needed.max(plenty).min(most));
        let margin = |room: f64| ((REACH * sd - room) / line.step - 1e-6).ceil().max(0.0) as usize;
        Span { line, before: margin(variable.min - variable.floor), after: margin(variable.ceiling - variable.max) }
    });
    (kernel, spans.collect())
}

/// Reflects a grid over all cells of the spans into their inner cells.
pub fn fold(values: &[f64], spans: &[Span]) -> Vec<f64> {
    let columns: Vec<usize> = (0..spans[0].cells()).map(|cell| spans[0].reflected(cell)).collect();
    let mut folded = vec![0.0; spans.iter().map(|span| span.line.cells).product()];
    for (y, row) in values.chunks_exact(columns.len()).enumerate() {
        let target = &mut folded[spans.get(1).map_or(0, |span| span.reflected(y)) * spans[0].line.cells..];
        for (value, &x) in row.iter().zip(&columns) {
            target[x] += value;
        }
    }
    folded
}
