//! The Fourier transform of a grid of real numbers.
//!
//! rustfft is generic, so all its algorithms are compiled in whichever crate plans a transform. This crate is that
//! one, so that they are compiled once, and not again with each build of `pcgkit-stats` and of its tests.
//!
//! This crate is internal: only what `pcgkit` re-exports is stable.

use realfft::RealFftPlanner;
pub use realfft::num_complex::Complex64;
use rustfft::FftPlanner;

/// The coefficients of a grid that is given row by row and whose width is even.
///
/// They come as one column for each horizontal frequency from 0 to `width / 2`. The others follow by symmetry.
pub fn forward(mut grid: Vec<f64>, width: usize, height: usize) -> Vec<Complex64> {
    let along_rows = RealFftPlanner::new().plan_fft_forward(width);
    let mut transformed = along_rows.make_output_vec();
    let mut scratch = along_rows.make_scratch_vec();
    let mut columns = vec![Complex64::ZERO; transformed.len() * height];
    for (y, row) in grid.chunks_exact_mut(width).enumerate() {
        along_rows.process_with_scratch(row, &mut transformed, &mut scratch).expect("the lengths are the plan's");
        for (x, &coefficient) in transformed.iter().enumerate() {
            columns[x * height + y] = coefficient;
        }
    }
    FftPlanner::new().plan_fft_forward(height).process(&mut columns);
    columns
}

/// Undoes [`forward`], but for a factor of `width * height`.
pub fn inverse(mut columns: Vec<Complex64>, width: usize, height: usize) -> Vec<f64> {
    FftPlanner::new().plan_fft_inverse(height).process(&mut columns);
    let along_rows = RealFftPlanner::new().plan_fft_inverse(width);
    let mut transformed = along_rows.make_input_vec();
    let mut scratch = along_rows.make_scratch_vec();
    let mut grid = vec![0.0; width * height];
    for (y, row) in grid.chunks_exact_mut(width).enumerate() {
        for (x, coefficient) in transformed.iter_mut().enumerate() {
            *coefficient = columns[x * height + y];
        }
        // These two are real but for rounding, and realfft insists on that.
        transformed[0].im = 0.0;
        transformed[width / 2].im = 0.0;
        along_rows.process_with_scratch(&mut transformed, row, &mut scratch).expect("the lengths are the plan's");
    }
    grid
}
