//! The Fourier transform of a grid of real numbers, and the binning that fills such a grid.

use std::f64::consts::TAU;

use pcgkit_fft::Complex64;

use super::grid::Neighbours;

/// The coefficients of a periodic grid. Those of negative horizontal frequency follow by symmetry.
pub struct Spectrum {
    width: usize,
    height: usize,
    /// One column for each horizontal frequency.
    columns: Vec<Complex64>,
}

/// A frequency in radians per cell, and the share of the sample's power at it and its mirror image.
pub struct Wave {
    pub frequency: [f64; 2],
    pub power: f64,
}

impl Spectrum {
    /// Shares each point among its four nearest nodes, wrapping around the edges, and transforms the grid.
    /// Coordinates are in cells. The width must be even.
    pub fn of_points(points: impl Iterator<Item = [f64; 2]>, width: usize, height: usize) -> Self {
        let mut grid = vec![0.0; width * height];
        for [x, y] in points {
            let across = nodes(x, width);
            let up = nodes(y, height);
            for (row, weight) in [(up.first, 1.0 - up.share), (up.second, up.share)] {
                grid[row * width + across.first] += weight * (1.0 - across.share);
                grid[row * width + across.second] += weight * across.share;
            }
        }
        Self { width, height, columns: pcgkit_fft::forward(grid, width, height) }
    }

    /// The power of the points as it was before binning blurred them.
    pub fn waves(&self) -> Vec<Wave> {
        let axis = |count: usize, size: usize| -> Vec<(f64, f64)> {
            let sharpening = |w: f64| if w == 0.0 { 1.0 } else { (w / 2.0 / (w / 2.0).sin()).powi(4) };
            (0..count).map(|index| frequency(index, size)).map(|w| (w, sharpening(w))).collect()
        };
        let across = axis(self.width / 2, self.width);
        let up = axis(self.height, self.height);
        let total = self.columns[0].norm_sqr();
        let mut waves = Vec::with_capacity(self.columns.len());
        for (column, (u, sharpen_u)) in self.columns.chunks_exact(self.height).zip(across) {
            let weight = if u == 0.0 { 1.0 } else { 2.0 } * sharpen_u / total;
            waves.extend(column.iter().zip(&up).map(|(coefficient, &(v, sharpen_v))| Wave {
                frequency: [u, v],
                power: coefficient.norm_sqr() * weight * sharpen_v,
            }));
        }
        waves
    }

    /// The grid after each frequency is multiplied by its `gain`, row by row and up to a constant factor.
    pub fn filtered(mut self, gain: impl Fn(f64, f64) -> f64) -> Vec<f64> {
        let (width, height) = (self.width, self.height);
        let vertical: Vec<f64> = (0..height).map(|y| frequency(y, height)).collect();
        for (x, column) in self.columns.chunks_exact_mut(height).enumerate() {
            let u = frequency(x, width);
            for (coefficient, &v) in column.iter_mut().zip(&vertical) {
                *coefficient *= gain(u, v);
            }
        }
        pcgkit_fft::inverse(self.columns, width, height)
    }
}

/// The least even length from `cells` on whose FFT is quick.
pub fn quick_length(cells: usize) -> usize {
    [2, 6, 10, 18].map(|base| base * cells.div_ceil(base).next_power_of_two()).into_iter().fold(usize::MAX, usize::min)
}

/// The nodes on either side of a position, on a periodic line of this size.
#[inline]
fn nodes(position: f64, size: usize) -> Neighbours {
    // Half of a centred sample is negative, so a branch on the sign could not be predicted.
    let side = size as f64;
    let wrapped = position + side * f64::from(position < 0.0);
    let position = if (0.0..side).contains(&wrapped) { wrapped } else { position.rem_euclid(side) };
    let first = (position as u32).min(size as u32 - 1);
    let second = if first as usize + 1 == size { 0 } else { first as usize + 1 };
    Neighbours { first: first as usize, second, share: position - f64::from(first) }
}

fn frequency(index: usize, size: usize) -> f64 {
    TAU * (index as f64 / size as f64 - if 2 * index > size { 1.0 } else { 0.0 })
}
