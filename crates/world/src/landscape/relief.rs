//! Slope and dominance, the maps that come from heights (section 5.2.1 and appendix 1).

use pcgkit_core::Terrain;
use rayon::prelude::*;

use super::Maps;

/// The distance between the 9 x 9 samples of dominance.
const SAMPLE_SPACING: f64 = 50.0;
/// Ground this far above the mean of its samples has a dominance of 1.
const HEIGHT_SCALE: f32 = 10.0;

/// Rise over run by central differences, from 0 on the flat to 1 at 45 degrees and steeper.
pub(super) fn slope(land: &Terrain) -> Vec<f32> {
    let mut slopes = vec![0.0; land.heights().len()];
    slopes.par_chunks_mut(land.columns()).enumerate().for_each(|(y, row)| {
        for (x, slope) in row.iter_mut().enumerate() {
            let [east, south] = land.gradient(x, y);
            *slope = (east * east + south * south).sqrt().min(1.0);
        }
    });
    slopes
}

/// From 0 where the surroundings are higher to 1 where they are lower. Samples beyond the edge repeat the edge.
///
/// `cell_size` is in the design's units, as are the two constants.
pub(super) fn dominance(land: &Terrain, cell_size: f64) -> Vec<f32> {
    let (width, height) = (land.columns(), land.rows());
    let full_height = HEIGHT_SCALE * (land.cell_size() / cell_size) as f32;
    let stride = (SAMPLE_SPACING / cell_size).round().clamp(1.0, Maps::MAX_SIDE as f64) as usize;
    let margin = 4 * stride;
    let mut dominance = vec![0.0; land.heights().len()];
    // The sum over a grid separates into columns, then rows: 18 additions instead of 81.
    dominance.par_chunks_mut(width).enumerate().for_each_init(Vec::new, |padded, (y, row)| {
        padded.clear();
        padded.resize(width + 2 * margin, 0.0);
        for sample in 0..9 {
            let from = (y + sample * stride).saturating_sub(margin).min(height - 1);
            add(&mut padded[margin..], &land.heights()[from * width..][..width]);
        }
        let first = padded[margin];
        let last = padded[margin + width - 1];
        padded[..margin].fill(first);
        padded[margin + width..].fill(last);
        for sample in 0..9 {
            add(row, &padded[sample * stride..]);
        }
        for (sum, own) in row.iter_mut().zip(&land.heights()[y * width..]) {
            *sum = (0.5 + (own - *sum / 81.0) / (2.0 * full_height)).clamp(0.0, 1.0);
        }
    });
    dominance
}

fn add(sums: &mut [f32], values: &[f32]) {
    for (sum, value) in sums.iter_mut().zip(values) {
        *sum += value;
    }
}

#[cfg(test)]
mod tests {
    use pcgkit_core::Rng;

    use super::*;
    use crate::fixtures::landscape;

    #[test]
    fn a_plane_has_its_own_slope_up_to_the_edges() {
        let plane = |east: f32, south: f32| landscape(7, 10.0, |x, y| (east * x as f32 + south * y as f32, "grass"));
        assert!(slope(&plane(3.0, -4.0)).iter().all(|slope| (slope - 0.5).abs() < 1e-6));
        assert!(slope(&plane(0.0, 25.0)).iter().all(|&slope| slope == 1.0));
    }

    #[test]
    fn dominance_equals_the_81_samples_of_the_appendix() {
        let mut rng = Rng::new(1);
        for (cell_size, stride, metres_per_unit) in [(25.0, 2, 1.0), (7.0, 7, 3.0), (400.0, 1, 1.0)] {
            let land = landscape(30, cell_size * metres_per_unit, |_, _| (rng.uniform(0.0, 30.0) as f32, "grass"));
            let height = |x: i32, y: i32| f64::from(land.heights()[(y.clamp(0, 29) * 30 + x.clamp(0, 29)) as usize]);
            for (cell, fast) in (0..).zip(dominance(&land, cell_size)) {
                let (x, y) = (cell % 30, cell / 30);
                let rise = |i: i32| height(x + (i % 9 - 4) * stride, y + (i / 9 - 4) * stride) - height(x, y);
                let total: f64 = (0..81).map(rise).sum::<f64>() / metres_per_unit;
                let plain = (1.0 - (1.0 + total / (10.0 * 81.0)) / 2.0).clamp(0.0, 1.0);
                assert!((f64::from(fast) - plain).abs() < 1e-5, "{fast} against {plain} at {x}, {y}");
            }
        }
    }
}
