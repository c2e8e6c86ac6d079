//! Smooth random fields over a map measured in kilometres.

use fastnoise_lite::{FastNoiseLite, NoiseType};
use pcgkit::Rng;

/// Gradient noise from about -1 to 1.
pub(super) struct Noise {
    source: FastNoiseLite,
    frequency: f32,
    /// Gradient noise is 0 on a square lattice, which a random turn and shift hide.
    turn: (f32, f32),
    shift: [f32; 2],
}

impl Noise {
    pub fn new(wavelength: f32, rng: &mut Rng) -> Self {
        let mut source = FastNoiseLite::with_seed(rng.next_u32() as i32);
        source.set_noise_type(Some(NoiseType::Perlin));
        source.set_frequency(Some(1.0));
        let shift = [rng.unit() as f32, rng.unit() as f32];
        Self { source, frequency: 1.5 / wavelength, turn: direction(rng), shift }
    }

    #[inline]
    pub fn at(&self, x: f32, y: f32) -> f32 {
        let (cos, sin) = self.turn;
        let (cos, sin) = (cos * self.frequency, sin * self.frequency);
        let [shift_x, shift_y] = self.shift;
        1.4 * self.source.get_noise_2d(x * cos - y * sin + shift_x, x * sin + y * cos + shift_y)
    }
}

/// A random unit vector.
pub(super) fn direction(rng: &mut Rng) -> (f32, f32) {
    let (sin, cos) = rng.uniform(0.0, std::f64::consts::TAU).sin_cos();
    (cos as f32, sin as f32)
}

/// The centre of each cell, row by row, in kilometres from the middle of the map.
pub(super) fn positions(size: usize, extent: f64) -> impl Iterator<Item = (f32, f32)> {
    let place = move |index: usize| ((index as f32 + 0.5) / size as f32 - 0.5) * extent as f32;
    (0..size).flat_map(move |y| (0..size).map(move |x| (place(x), place(y))))
}
