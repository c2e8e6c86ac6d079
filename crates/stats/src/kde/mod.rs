//! Gaussian kernel density estimates in one and two dimensions, with a full bandwidth matrix.
//!
//! A small sample is summed kernel by kernel (`exact.rs`); a large one is binned and convolved by FFT
//! (`binned.rs`). Both fill a grid that reaches past the data by the kernel's support, and whatever falls
//! beyond a metric's bounds is reflected back. One dimension is handled as a grid of one row.

mod bandwidth;
mod binned;
mod contours;
mod exact;
mod grid;
mod overlap;
mod plugin;
mod sheather_jones;
mod spectrum;
mod variable;

pub use bandwidth::{Kernel, Rule};
pub use contours::{Contour, Enclose};
pub use grid::Line;
pub use variable::{Variable, lattice_step};

use grid::{Neighbours, Span};

/// Standard deviations beyond which a kernel counts as 0.
const REACH: f64 = 5.0;

/// How to estimate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Options {
    /// How the bandwidth is chosen.
    pub rule: Rule,
    /// Cells along each side of a two-dimensional grid. A narrow kernel gets up to four times as many.
    pub cells: usize,
    /// The most rows that are summed exactly rather than binned.
    pub exact_rows: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { rule: Rule::Plugin, cells: 256, exact_rows: 1000 }
    }
}

/// A departure from the plain estimate, of which the user should hear. Numbers index the variables.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Note {
    /// The two variables lie on one line, so the kernel was given some width across it.
    Collinear,
    /// The middle half of the values are equal, so the standard deviation set the scale.
    NoInterquartileRange(usize),
    /// So many rows have one value that the rule gave a spike, and the standard deviation set the scale.
    Heaped(usize),
    /// The variable moves in steps of this size, and the bandwidth was raised to half of one.
    Stepped(usize, f64),
    /// The finest grid could not resolve the kernel, which was widened by this factor.
    Widened(usize, f64),
}

/// An estimate on a grid. It integrates to 1.
#[derive(Debug, Clone)]
pub struct Density {
    /// The kernel that was used.
    pub kernel: Kernel,
    /// Where the estimate departs from the rule.
    pub notes: Vec<Note>,
    /// The cells along each variable.
    pub lines: Vec<Line>,
    /// The density at the middle of each cell, with the first variable running fastest.
    pub values: Vec<f64>,
    /// The density at each row of the sample.
    at_rows: Vec<f64>,
}

impl Density {
    /// The estimate for one variable, or for two of equal length.
    ///
    /// # Panics
    /// If there are more or fewer.
    pub fn estimate(variables: &[&Variable], options: Options) -> Self {
        assert!(matches!(variables.len(), 1 | 2), "a density needs one or two variables");
        let mut notes = Vec::new();
        let kernel = bandwidth::choose(variables, options.rule, &mut notes);
        let density = Self::with_kernel(variables, kernel, options);
        for axis in 0..variables.len() {
            let factor = density.kernel.sd[axis] / kernel.sd[axis];
            if factor > 1.05 {
                notes.push(Note::Widened(axis, factor));
            }
        }
        Self { notes, ..density }
    }

    /// The estimate with a given kernel, or the nearest to it that the grid can resolve.
    pub fn with_kernel(variables: &[&Variable], kernel: Kernel, options: Options) -> Self {
        let (kernel, spans) = grid::lay_out(variables, kernel, options.cells);
        let is_exact = variables[0].values.len() <= options.exact_rows;
        let fill = if is_exact { exact::fill } else { binned::fill };
        let lines: Vec<Line> = spans.iter().map(Span::inner).collect();
        let mut values = grid::fold(&fill(variables, &kernel, &spans), &spans);
        let mass = values.iter().sum::<f64>() * lines.iter().map(|line| line.step).product::<f64>();
        for value in values.iter_mut() {
            *value /= mass;
        }

        let mut density = Self { kernel, notes: Vec::new(), lines, values, at_rows: Vec::new() };
        let xs = variables[0].values;
        let ys = variables[variables.len() - 1].values;
        let at_row = |(&x, &y)| if is_exact { kernel.density(variables, [x, y]) } else { density.at([x, y]) };
        density.at_rows = xs.iter().zip(ys).map(at_row).collect();
        density
    }

    /// The density at a point, interpolated on the grid. One dimension ignores the second coordinate.
    pub fn at(&self, [x, y]: [f64; 2]) -> f64 {
        let rows = match self.lines.get(1) {
            Some(line) => line.neighbours(y),
            None => Some(Neighbours { first: 0, second: 0, share: 0.0 }),
        };
        let (Some(columns), Some(rows)) = (self.lines[0].neighbours(x), rows) else { return 0.0 };
        let along = |row: usize| {
            let row = &self.values[row * self.lines[0].cells..];
            row[columns.first] + columns.share * (row[columns.second] - row[columns.first])
        };
        along(rows.first) + rows.share * (along(rows.second) - along(rows.first))
    }

    /// The length or area of one cell.
    pub fn cell_size(&self) -> f64 {
        self.lines.iter().map(|line| line.step).product()
    }
}

#[cfg(test)]
mod tests;
