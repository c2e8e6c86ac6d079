//! The regions of highest density, and their size: the expressive volume.

use contour::ContourBuilder;

use super::Density;
use crate::summary::{quantile, sorted};

/// What a contour holds its share of.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Enclose {
    /// The sample's rows, as in R's ks.
    Rows,
    /// The estimate's mass, which gives larger regions.
    Mass,
}

/// The region in which the density is at least some level.
#[derive(Debug, Clone, PartialEq)]
pub struct Contour {
    /// The share that it holds, from 0 to 100.
    pub percent: f64,
    /// The density on its edge.
    pub level: f64,
    /// Its area; in one dimension, its length.
    pub area: f64,
    /// Its closed outlines, holes included. In one dimension each holds the two ends of an interval, at
    /// the height of the level. There are none if the level is that of the very peak.
    pub outlines: Vec<Vec<(f64, f64)>>,
}

impl Density {
    /// The contour for each percentage.
    pub fn contours(&self, percents: &[f64], enclose: Enclose) -> Vec<Contour> {
        let rising = sorted(if enclose == Enclose::Rows { &self.at_rows } else { &self.values });
        let contour = |&percent: &f64| {
            let outside = 1.0 - percent / 100.0;
            let level = match enclose {
                Enclose::Rows => quantile(&rising, outside),
                Enclose::Mass => level_above_mass(&rising, outside / self.cell_size()),
            };
            let (area, outlines) = if self.lines.len() == 1 { self.intervals(level) } else { self.rings(level) };
            Contour { percent, level, area, outlines }
        };
        percents.iter().map(contour).collect()
    }

    /// The length and the outlines of the region that reaches `level`, in one dimension.
    fn intervals(&self, level: f64) -> (f64, Vec<Vec<(f64, f64)>>) {
        let line = self.lines[0];
        let values = &self.values;
        let mut ends = Vec::new();
        if values[0] >= level {
            ends.push(line.low);
        }
        for (cell, pair) in values.windows(2).enumerate() {
            if (pair[0] >= level) != (pair[1] >= level) {
                ends.push(line.middle(cell) + line.step * (level - pair[0]) / (pair[1] - pair[0]));
            }
        }
        if values[line.cells - 1] >= level {
            ends.push(line.high);
        }
        let mut length = 0.0;
        let mut outlines = Vec::new();
        for &[start, end] in ends.as_chunks().0 {
            length += end - start;
            outlines.push(vec![(start, level), (end, level)]);
        }
        (length, outlines)
    }

    /// The area and the outlines of the region that reaches `level`, in two dimensions.
    fn rings(&self, level: f64) -> (f64, Vec<Vec<(f64, f64)>>) {
        let x = self.lines[0];
        let y = self.lines[1];
        let traced = ContourBuilder::new(x.cells, y.cells, true).lines(&self.values, &[level]);
        let traced = traced.expect("the grid has the size that its lines give");
        let rings = &traced[0].geometry().0;
        // Holes run the other way round, so the shoelace formula takes them off.
        let twice_area: f64 = rings.iter().flat_map(|ring| ring.lines()).map(|edge| edge.determinant()).sum();
        let placed =
            rings.iter().map(|ring| ring.coords().map(|at| (x.low + at.x * x.step, y.low + at.y * y.step)).collect());
        (twice_area.abs() / 2.0 * self.cell_size(), placed.collect())
    }
}

/// The first of the rising values at which their running sum reaches `sum`.
fn level_above_mass(rising: &[f64], sum: f64) -> f64 {
    let mut below = 0.0;
    for &value in rising {
        below += value;
        if below >= sum {
            return value;
        }
    }
    rising[rising.len() - 1]
}
