//! A regression tree, each of whose boxes becomes a unit (Orr, "Recent Advances in Radial Basis Function Networks").
//!
//! A split must explain more than chance would, and more still if it is on an input not yet known to matter. An
//! input that no split uses gets no axis, so dozens of idle parameters cost nothing.

use super::{Axis, Unit};

/// Thresholds lie on a grid this fine, which is finer than Gaussians can tell apart.
const BINS: usize = 32;
const LEAST_ROWS: usize = 3;
/// The F statistic that a split on an input known to matter must reach.
const KNOWN_INPUT_F: f64 = 8.0;
/// What a split on any other input must reach, on top of the 2 ln(inputs) that the best of so many gets by chance.
const NEW_INPUT_F: f64 = 11.0;

/// The bin of every input of every row.
pub(super) struct Binned {
    inputs: usize,
    bins: Vec<u8>,
}

/// A box of the unit cube, with the rows that lie in it.
#[derive(Clone)]
pub(super) struct Cell {
    /// One for each input that has been split, in the order of the inputs.
    bounds: Vec<Bounds>,
    rows: Vec<usize>,
}

/// The extent of a box along one input.
#[derive(Clone, Copy)]
struct Bounds {
    input: usize,
    low: f64,
    high: f64,
}

/// A box that has not been split, and how it best could be.
struct Leaf {
    cell: Cell,
    split: Option<Split>,
}

/// Sums over some rows of a box.
#[derive(Clone, Copy, Default)]
struct Totals {
    weight: f64,
    /// The weighted sum of the values' differences from the box's mean.
    moment: f64,
    rows: usize,
}

impl Totals {
    fn add(&mut self, other: &Self) {
        self.weight += other.weight;
        self.moment += other.moment;
        self.rows += other.rows;
    }
}

#[derive(Clone, Copy)]
struct Split {
    input: usize,
    /// Rows in lower bins go left.
    edge: usize,
    gain: f64,
}

impl Cell {
    /// The Gaussian over this box, `scale` times as wide. At the edge of the cube it peaks on the edge, so that it
    /// can follow a trend to the end of a parameter's range.
    pub fn unit(&self, scale: f64) -> Unit {
        let axis = |&Bounds { input, low, high }: &Bounds| {
            let centre = if low == 0.0 {
                0.0
            } else if high == 1.0 {
                1.0
            } else {
                (low + high) / 2.0
            };
            Axis { input, centre, radius: scale * (high - centre).max(centre - low) }
        };
        Unit(self.bounds.iter().map(axis).collect())
    }
}

impl Binned {
    pub fn new(inputs: &[Vec<f64>], rows: usize) -> Self {
        let bin = |value: f64| ((value * BINS as f64) as usize).min(BINS - 1) as u8;
        let bins = (0..rows).flat_map(|row| inputs.iter().map(move |column| bin(column[row]))).collect();
        Self { inputs: inputs.len(), bins }
    }

    /// The boxes below the root of a tree of at most `splits` splits, the best first. Marks the inputs that it uses.
    pub fn grow(&self, values: &[f64], weights: &[f64], splits: usize, matters: &mut [bool]) -> Vec<Cell> {
        let root = Cell { bounds: Vec::new(), rows: (0..values.len()).collect() };
        let mut leaves = vec![Leaf { split: self.best_split(&root, values, weights, matters), cell: root }];
        let mut cells = Vec::new();
        for _ in 0..splits {
            let candidates = leaves.iter().enumerate().filter_map(|(index, leaf)| Some((index, leaf.split?)));
            let Some((index, split)) = candidates.max_by(|(_, a), (_, b)| a.gain.total_cmp(&b.gain)) else { break };
            matters[split.input] = true;
            for half in self.halves(&leaves.swap_remove(index).cell, split) {
                cells.push(half.clone());
                leaves.push(Leaf { split: self.best_split(&half, values, weights, matters), cell: half });
            }
        }
        cells
    }

    fn halves(&self, cell: &Cell, Split { input, edge, .. }: Split) -> [Cell; 2] {
        let (left, right) =
            cell.rows.iter().partition(|&&row| usize::from(self.bins[row * self.inputs + input]) < edge);
        let whole = Bounds { input, low: 0.0, high: 1.0 };
        let old = cell.bounds.iter().copied().find(|bounds| bounds.input == input).unwrap_or(whole);
        let half = |rows: Vec<usize>, new: Bounds| {
            let mut bounds: Vec<Bounds> = cell.bounds.iter().copied().filter(|bounds| bounds.input != input).collect();
            bounds.insert(bounds.partition_point(|bounds| bounds.input < input), new);
            Cell { bounds, rows }
        };
        let threshold = edge as f64 / BINS as f64;
        [half(left, Bounds { high: threshold, ..old }), half(right, Bounds { low: threshold, ..old })]
    }

    fn best_split(&self, cell: &Cell, values: &[f64], weights: &[f64], matters: &[bool]) -> Option<Split> {
        let count = cell.rows.len();
        if count < 2 * LEAST_ROWS {
            return None;
        }
        let total: f64 = cell.rows.iter().map(|&row| weights[row]).sum();
        let mean = cell.rows.iter().map(|&row| weights[row] * values[row]).sum::<f64>() / total;
        let squares: f64 = cell.rows.iter().map(|&row| weights[row] * (values[row] - mean).powi(2)).sum();
        let mut histograms = vec![[Totals::default(); BINS]; self.inputs];
        for &row in &cell.rows {
            let own = Totals { weight: weights[row], moment: weights[row] * (values[row] - mean), rows: 1 };
            for (histogram, &bin) in histograms.iter_mut().zip(&self.bins[row * self.inputs..]) {
                histogram[usize::from(bin)].add(&own);
            }
        }
        // The very first split is free: with few labels it is the best guess, and cross-validation judges it.
        let new_input_f = if matters.contains(&true) { NEW_INPUT_F + 2.0 * (self.inputs as f64).ln() } else { 0.0 };
        let mut best: Option<Split> = None;
        for (input, histogram) in histograms.iter().enumerate() {
            let f = if matters[input] { KNOWN_INPUT_F } else { new_input_f };
            let least_gain = (squares * f / (f + count as f64 - 2.0)).max(1e-9 * total);
            let mut below = Totals::default();
            let mut last_bin = 0;
            for (bin, totals) in histogram.iter().enumerate().filter(|(_, totals)| totals.rows > 0) {
                if below.rows >= LEAST_ROWS && count - below.rows >= LEAST_ROWS {
                    let gain = below.moment * below.moment * total / (below.weight * (total - below.weight));
                    if gain > least_gain && best.is_none_or(|best| gain > best.gain) {
                        best = Some(Split { input, edge: (last_bin + 1 + bin) / 2, gain });
                    }
                }
                below.add(totals);
                last_bin = bin;
            }
        }
        best
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_gives_two_boxes_that_peak_at_the_edges() {
        let ramp: Vec<f64> = (0..64).map(|row| f64::from(row) / 64.0).collect();
        let inputs = [ramp.iter().map(|x| (x * 8.0).fract()).collect(), ramp.clone()];
        let values: Vec<f64> = ramp.iter().map(|&x| f64::from(x >= 0.25)).collect();
        let mut matters = [false; 2];
        let cells = Binned::new(&inputs, 64).grow(&values, &[1.0; 64], 10, &mut matters);
        let expected = [(0.0, 0.5), (1.0, 1.5)].map(|(centre, radius)| Unit(vec![Axis { input: 1, centre, radius }]));
        assert_eq!(cells.iter().map(|cell| cell.unit(2.0)).collect::<Vec<_>>(), expected);
        assert_eq!(matters, [false, true]);
    }
}
