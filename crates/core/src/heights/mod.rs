//! Height maps.

mod shading;

use std::fmt::Write;

use crate::{Artifact, Export, Picture, Result, bail};

/// A height for each cell of a grid. Row 0 is the north edge, and NaN stands for a cell without data.
#[derive(Debug, Clone)]
pub struct HeightMap {
    columns: usize,
    cell_size: f64,
    heights: Vec<f32>,
}

impl HeightMap {
    /// A map whose `heights` run row by row. A cell is as wide as one unit of height.
    pub fn new(columns: usize, heights: Vec<f32>) -> Result<Self> {
        if heights.is_empty() || !heights.len().is_multiple_of(columns) {
            bail!("{} heights do not fill rows of {columns} cells", heights.len());
        }
        if let Some(cell) = heights.iter().position(|height| height.abs() > GREATEST_HEIGHT) {
            let [x, y] = [cell % columns, cell / columns];
            bail!("the height in column {x}, row {y} is {:e}; use NaN where there is no data", heights[cell]);
        }
        Ok(Self { columns, cell_size: 1.0, heights })
    }

    /// Sets the width of a cell, in the unit of the heights.
    pub fn with_cell_size(self, cell_size: f64) -> Result<Self> {
        if !(cell_size.is_finite() && cell_size > 0.0) {
            bail!("a cell must have a size above 0, not {cell_size}");
        }
        Ok(Self { cell_size, ..self })
    }

    /// The number of cells from west to east.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The number of cells from north to south.
    pub fn rows(&self) -> usize {
        self.heights.len() / self.columns
    }

    /// The width of a cell, in the unit of the heights.
    pub fn cell_size(&self) -> f64 {
        self.cell_size
    }

    /// Row by row.
    pub fn heights(&self) -> &[f32] {
        &self.heights
    }

    /// The least and the greatest height, unless no cell has one.
    #[doc(hidden)]
    pub fn range(&self) -> Option<[f32; 2]> {
        // Sixteen of each at once run in vectors.
        let mut lows = [f32::INFINITY; 16];
        let mut highs = [f32::NEG_INFINITY; 16];
        for heights in self.heights.chunks(16) {
            for ((low, high), &height) in lows.iter_mut().zip(&mut highs).zip(heights) {
                *low = if height < *low { height } else { *low };
                *high = if height > *high { height } else { *high };
            }
        }
        let low = lows.into_iter().fold(f32::INFINITY, f32::min);
        let high = highs.into_iter().fold(f32::NEG_INFINITY, f32::max);
        if low <= high { Some([low, high]) } else { None }
    }

    /// The rise per cell eastwards and southwards, by central differences. It is one-sided at edges and beside gaps.
    #[doc(hidden)]
    #[inline]
    pub fn rise(&self, x: usize, y: usize) -> [f32; 2] {
        let cell = y * self.columns + x;
        let along = |stride: usize, has_before: bool, has_after: bool| {
            let has_before = has_before && !self.heights[cell - stride].is_nan();
            let has_after = has_after && !self.heights[cell + stride].is_nan();
            let before = self.heights[if has_before { cell - stride } else { cell }];
            let after = self.heights[if has_after { cell + stride } else { cell }];
            if has_before && has_after { (after - before) / 2.0 } else { after - before }
        };
        [along(1, x > 0, x + 1 < self.columns), along(self.columns, y > 0, cell + self.columns < self.heights.len())]
    }

    /// Shaded relief, with water up to the height `sea`.
    #[doc(hidden)]
    pub fn picture_with_sea(&self, sea: f32) -> Picture {
        shading::shade(self, sea)
    }
}

/// Squares of heights must stay finite. Programs also write the greatest float for a gap.
const GREATEST_HEIGHT: f32 = 1e15;

/// Cells without data are equal.
impl PartialEq for HeightMap {
    fn eq(&self, other: &Self) -> bool {
        let is_same = |(a, b): (&f32, &f32)| a == b || (a.is_nan() && b.is_nan());
        (self.columns, self.cell_size, self.heights.len()) == (other.columns, other.cell_size, other.heights.len())
            && self.heights.iter().zip(&other.heights).all(is_same)
    }
}

impl Artifact for HeightMap {
    fn picture(&self) -> Option<Picture> {
        Some(self.picture_with_sea(0.0))
    }

    /// An Esri ASCII grid, which keeps every height exactly.
    fn export(&self) -> Option<Export> {
        let mut text = format!(
            "ncols {}\nnrows {}\nxllcorner 0\nyllcorner 0\ncellsize {}\n",
            self.columns,
            self.rows(),
            self.cell_size
        );
        let gap = "-1e30";
        if self.heights.iter().any(|height| height.is_nan()) {
            writeln!(text, "NODATA_value {gap}").ok()?;
        }
        for row in self.heights.chunks(self.columns) {
            for height in row {
                if height.is_nan() { write!(text, "{gap} ") } else { write!(text, "{height} ") }.ok()?;
            }
            text.pop();
            text.push('\n');
        }
        Some(Export::new("asc", text))
    }
}
