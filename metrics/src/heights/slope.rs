//! The mean slope of a height map's land, a row at a time and without branches, so that it runs in vectors.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use multiversion::multiversion;
use pcgkit::HeightMap;

/// In degrees. It equals the mean over [`HeightMap::rise`].
pub(super) fn mean_slope(map: &HeightMap, sea: f32, cell_size: f32) -> Option<f64> {
    let columns = map.columns();
    let gap = vec![f32::NAN; columns];
    let row = |y: usize| map.heights().chunks(columns).nth(y).unwrap_or(&gap);
    let mut padded = vec![f32::NAN; columns + 2];
    let mut angles = vec![0.0; columns.next_multiple_of(LANES)];
    let mut sum = 0.0;
    let mut count = 0;
    for y in 0..map.rows() {
        padded[1..=columns].copy_from_slice(row(y));
        sum += sum_of_row(&padded, [row(y.wrapping_sub(1)), row(y + 1)], sea, cell_size, &mut angles);
        count += row(y).iter().filter(|&&height| height > sea).count();
    }
    if count > 0 { Some((sum / count as f64).to_degrees()) } else { None }
}

const LANES: usize = 8;

/// `padded` is the row with a gap at each end.
#[multiversion(targets("x86_64+avx2"))]
fn sum_of_row(padded: &[f32], [north, south]: [&[f32]; 2], sea: f32, cell_size: f32, angles: &mut [f32]) -> f64 {
    let count = north.len();
    let [west, own, east, south] = [&padded[..count], &padded[1..=count], &padded[2..count + 2], &south[..count]];
    for (x, angle) in angles[..count].iter_mut().enumerate() {
        let [across, down] = [rise(west[x], own[x], east[x]), rise(north[x], own[x], south[x])];
        let slope = arctangent((across * across + down * down).sqrt() / cell_size);
        *angle = if own[x] > sea { slope } else { 0.0 };
    }
    let mut sums = [0.0; LANES];
    for lanes in angles.as_chunks::<LANES>().0 {
        for (sum, &angle) in sums.iter_mut().zip(lanes) {
            *sum += f64::from(angle);
        }
    }
    sums.iter().sum()
}

#[inline(always)]
fn rise(before: f32, own: f32, after: f32) -> f32 {
    let difference = (if after.is_nan() { own } else { after }) - (if before.is_nan() { own } else { before });
    if before.is_nan() || after.is_nan() { difference } else { difference / 2.0 }
}

/// For a value of at least 0. It is brought within tan(pi / 8) of 0, where eight terms of the series are exact enough.
#[inline(always)]
fn arctangent(value: f32) -> f32 {
    let is_large = value > 2.414_213_7;
    let is_middling = value > 0.414_213_57;
    let numerator = if is_large {
        -1.0
    } else if is_middling {
        value - 1.0
    } else {
        value
    };
    let denominator = if is_large {
        value
    } else if is_middling {
        value + 1.0
    } else {
        1.0
    };
    let offset = if is_large {
        FRAC_PI_2
    } else if is_middling {
        FRAC_PI_4
    } else {
        0.0
    };
    let reduced = numerator / denominator;
    let square = reduced * reduced;
    let terms = [15.0, 13.0, 11.0, 9.0, 7.0, 5.0, 3.0, 1.0_f32];
    offset + reduced * terms.iter().fold(0.0, |rest, odd| 1.0 / odd - square * rest)
}

#[cfg(test)]
mod tests {
    use pcgkit::Rng;

    use super::*;
    use crate::relief::Land;

    #[test]
    fn it_equals_the_plain_mean_at_any_steepness() {
        let mut rng = Rng::new(2);
        for trial in 0..200 {
            let columns = 1 + trial % 19;
            let height = |_| if rng.chance(0.1) { f32::NAN } else { rng.unit() as f32 - 0.3 };
            let map = HeightMap::new(columns, (0..columns * (1 + trial % 5)).map(height).collect()).unwrap();
            let cell_size = 10_f32.powi(trial as i32 % 7 - 3);
            let land = Land::new(columns, map.heights().iter().map(|&height| height > 0.0).collect());
            let plain = land.mean(|cell| {
                let [east, south] = map.rise(cell % columns, cell / columns).map(|rise| rise / cell_size);
                east.hypot(south).atan().to_degrees()
            });
            let fast = mean_slope(&map, 0.0, cell_size);
            assert!(fast.zip(plain).map_or(fast == plain, |(a, b)| (a - b).abs() <= 1e-6 * b), "{fast:?} {plain:?}");
        }
    }
}
