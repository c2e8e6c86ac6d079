//! Smooth random fields over a map measured in kilometres.
//!
//! The noise is Perlin's, with the hash and the gradients of FastNoise Lite, whose values it equals to the bit. It is
//! worked out for many points at once and without branches, so that it runs in vectors.

use multiversion::multiversion;
use pcgkit::Rng;

/// Gradient noise from about -1 to 1.
pub(super) struct Noise {
    seed: u32,
    frequency: f32,
    /// Gradient noise is 0 on a square lattice, which a random turn and shift hide.
    turn: (f32, f32),
    shift: [f32; 2],
}

impl Noise {
    pub fn new(wavelength: f32, rng: &mut Rng) -> Self {
        let seed = rng.next_u32();
        let shift = [rng.unit() as f32, rng.unit() as f32];
        Self { seed, frequency: 1.5 / wavelength, turn: direction(rng), shift }
    }

    /// Sets `values` to the noise at each of `points`.
    pub fn sample(&self, points: &Points, values: &mut Vec<f32>) {
        values.resize(points.x.len(), 0.0);
        sample(self, &points.x, &points.y, values);
    }
}

/// Places in kilometres from the middle of the map.
#[derive(Default)]
pub(super) struct Points {
    pub x: Vec<f32>,
    pub y: Vec<f32>,
}

/// Where the centres of the columns lie, and so of the rows, in kilometres from the middle of the map.
pub(super) fn centres(size: usize, extent: f64) -> Vec<f32> {
    (0..size).map(|index| ((index as f32 + 0.5) / size as f32 - 0.5) * extent as f32).collect()
}

/// A random unit vector.
pub(super) fn direction(rng: &mut Rng) -> (f32, f32) {
    let (sin, cos) = rng.uniform(0.0, std::f64::consts::TAU).sin_cos();
    (cos as f32, sin as f32)
}

const COLUMN_FACTOR: u32 = 501_125_321;
const ROW_FACTOR: u32 = 1_136_930_381;
const HASH_FACTOR: u32 = 0x27d4_eb2d;
/// Brings the extremes of the noise to -1 and 1.
const AMPLITUDE: f32 = 1.424_769_2;

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512dq+avx512bw", "x86_64+avx2"))]
fn sample(noise: &Noise, xs: &[f32], ys: &[f32], values: &mut [f32]) {
    let cos = noise.turn.0 * noise.frequency;
    let sin = noise.turn.1 * noise.frequency;
    let [shift_x, shift_y] = noise.shift;
    for ((value, &x), &y) in values.iter_mut().zip(xs).zip(ys) {
        *value = 1.4 * perlin(noise.seed, x * cos - y * sin + shift_x, x * sin + y * cos + shift_y);
    }
}

#[inline(always)]
fn perlin(seed: u32, x: f32, y: f32) -> f32 {
    let (column, across) = lattice_line(x);
    let (row, down) = lattice_line(y);
    let west = column.wrapping_mul(COLUMN_FACTOR);
    let east = west.wrapping_add(COLUMN_FACTOR);
    let north = row.wrapping_mul(ROW_FACTOR);
    let south = north.wrapping_add(ROW_FACTOR);
    let ramp = |corner: u32, across: f32, down: f32| {
        let hash = (seed ^ corner).wrapping_mul(HASH_FACTOR);
        let [x, y] = gradient(((hash ^ hash >> 15) >> 1) % 128);
        across * x + down * y
    };
    let upper = blend(ramp(west ^ north, across, down), ramp(east ^ north, across - 1.0, down), across);
    let lower = blend(ramp(west ^ south, across, down - 1.0), ramp(east ^ south, across - 1.0, down - 1.0), across);
    blend(upper, lower, down) * AMPLITUDE
}

/// One of 24 unit vectors, at bearings of 7.5, 22.5, 37.5 degrees and so on, for an index below 128. Their symmetries
/// stand in for a table, which vectors read slowly.
#[inline(always)]
fn gradient(index: u32) -> [f32; 2] {
    // A bit for each bearing.
    const IS_NEAR_AN_AXIS: u32 = 0b100001_100001_100001_100001;
    const IS_NEAR_A_DIAGONAL: u32 = 0b001100_001100_001100_001100;
    const IS_MORE_X_THAN_Y: u32 = 0b000111_111000_000111_111000;
    // Five rounds of all bearings, and then every third. Times 43 over 1024 divides a number this small by 24.
    let bearing = if index < 120 { index - 24 * ((index * 43) >> 10) } else { 3 * (index - 120) + 1 };
    let is_in = |bearings: u32| bearings >> bearing & 1 == 1;
    let by_nearness = |axis: f32, between: f32, diagonal: f32| {
        let other = if is_in(IS_NEAR_A_DIAGONAL) { diagonal } else { between };
        if is_in(IS_NEAR_AN_AXIS) { axis } else { other }
    };
    // The sines and the cosines of 7.5, 22.5 and 37.5 degrees.
    let short = by_nearness(0.130_526_19, 0.382_683_43, 0.608_761_4);
    let long = by_nearness(0.991_444_9, 0.923_879_5, 0.793_353_3);
    let x = if is_in(IS_MORE_X_THAN_Y) { long } else { short };
    let y = if is_in(IS_MORE_X_THAN_Y) { short } else { long };
    [if bearing < 12 { x } else { -x }, if (6..18).contains(&bearing) { -y } else { y }]
}

/// The lattice line before a place less than four million from 0, in two's complement, and the distance from it.
#[inline(always)]
fn lattice_line(place: f32) -> (u32, f32) {
    // Floats of this size are whole numbers, so adding it rounds, and leaves the integer in the low bits. A cast would
    // not run in vectors.
    const WHOLE: f32 = 12_582_912.0;
    let nearest = (place + WHOLE) - WHOLE;
    let is_beyond = nearest > place || (nearest == place && place < 0.0);
    let line = if is_beyond { nearest - 1.0 } else { nearest };
    ((line + WHOLE).to_bits().wrapping_sub(WHOLE.to_bits()), place - line)
}

/// From `start` to `end` as `part` goes from 0 to 1, along a curve that is flat at both ends.
#[inline(always)]
fn blend(start: f32, end: f32, part: f32) -> f32 {
    let eased = part * part * part * (part * (part * 6.0 - 15.0) + 10.0);
    start + eased * (end - start)
}

#[cfg(test)]
mod tests {
    use fastnoise_lite::{FastNoiseLite, NoiseType};

    use super::*;

    #[test]
    fn it_equals_fastnoise_lite_to_the_bit() {
        let mut rng = Rng::new(1);
        for seed in (0..20).map(|_| rng.next_u32()).collect::<Vec<_>>() {
            let mut oracle = FastNoiseLite::with_seed(seed as i32);
            oracle.set_noise_type(Some(NoiseType::Perlin));
            oracle.set_frequency(Some(1.0));
            // Every third lies on a line of the lattice.
            let mut places = |reach: f64| -> Vec<f32> {
                let place =
                    |index| if index % 3 == 0 { rng.uniform(-3.0, 3.0).round() } else { rng.uniform(-reach, reach) };
                (0..1001).map(place).map(|place| place as f32).collect()
            };
            let points = Points { x: places(5.0), y: places(20_000.0) };
            let mut values = Vec::new();
            Noise { seed, frequency: 1.0, turn: (1.0, 0.0), shift: [0.0; 2] }.sample(&points, &mut values);
            let expected: Vec<f32> =
                points.x.iter().zip(&points.y).map(|(&x, &y)| 1.4 * oracle.get_noise_2d(x, y)).collect();
            assert_eq!(values, expected);
        }
    }
}
