//! Where on a surface the interaction is.

use pcgkit_core::words;
use serde::Serialize;

use super::pair::Side;
use crate::Interval;

/// A cell belongs in a hotspot if it holds this many times its due. One odd cell leaves small residuals all
/// along its row and column, which a lower bar would take in.
const CONCENTRATED: f64 = 2.5;

/// The rectangle of cells whose share of the squared residuals most exceeds 2.5 times its share of the surface.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Hotspot {
    /// Its extent in the first parameter. A boolean or a choice is counted from 0.
    pub a: Interval,
    /// Its extent in the second.
    pub b: Interval,
    /// Its share of the squared residuals.
    pub share: f64,
    /// Its share of the defined cells.
    pub area: f64,
}

/// What some cells hold of the squared residuals, and of the surface.
#[derive(Clone, Copy, Default)]
struct Portion {
    share: f64,
    area: f64,
}

impl Hotspot {
    pub(super) fn find(residuals: &[f64], [a, b]: [&Side; 2]) -> Self {
        let defined = || residuals.iter().filter(|residual| !residual.is_nan());
        let cells = defined().count() as f64;
        let squares = defined().map(|residual| residual * residual).sum::<f64>();
        let extent = |side: &Side, from: usize, to: usize| Interval {
            low: side.values[from].min(side.values[to]),
            high: side.values[from].max(side.values[to]),
        };
        let whole = |side: &Side| extent(side, 0, side.values.len() - 1);
        let mut best = Self { a: whole(a), b: whole(b), share: 1.0, area: 1.0 };
        // For each band of rows, Kadane's scan finds the best run of columns.
        for top in 0..a.values.len() {
            let mut band = vec![Portion::default(); b.values.len()];
            for (bottom, row) in residuals.chunks(b.values.len()).enumerate().skip(top) {
                let mut left = 0;
                let mut share = 0.0;
                let mut area = 0.0;
                for (right, (column, residual)) in band.iter_mut().zip(row).enumerate() {
                    if !residual.is_nan() {
                        column.share += residual * residual / squares;
                        column.area += 1.0 / cells;
                    }
                    if share <= CONCENTRATED * area {
                        left = right;
                        share = 0.0;
                        area = 0.0;
                    }
                    share += column.share;
                    area += column.area;
                    if area > 0.0 && share - CONCENTRATED * area > best.share - CONCENTRATED * best.area + 1e-12 {
                        best = Self { a: extent(a, top, bottom), b: extent(b, left, right), share, area };
                    }
                }
            }
        }
        best
    }

    pub(super) fn words(&self, [a, b]: &[Side; 2]) -> String {
        let place = |side: &Side, Interval { low, high }: Interval| {
            let name = &side.param.spec.name;
            let from = side.param.shown(low);
            let to = side.param.shown(high);
            if low == high { format!("{name}={from}") } else { format!("{name}={from}..{to}") }
        };
        let place = format!("{} and {}", place(a, self.a), place(b, self.b));
        let share = words::percent(self.share);
        let area = words::percent(self.area);
        if self.share >= CONCENTRATED * self.area && self.share >= 1.0 / 3.0 {
            format!("{share} of that is at {place}, {area} of the surface")
        } else {
            format!("it is spread out, and strongest at {place}")
        }
    }
}
