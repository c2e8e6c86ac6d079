//! The shape of the land before water acts on it.

use pcgkit::Rng;

use super::Landscape;
use super::noise::{Noise, direction, positions};

const OCTAVES: i32 = 9;
const TERRACES: f32 = 5.0;
/// The deepest sea, as a share of the relief.
const SEA_DEPTH: f32 = 0.4;

/// Heights in metres, row by row, with the share `sea_level` of them below 0.
pub(super) fn raise(land: &Landscape, rng: &mut Rng) -> Vec<f32> {
    let mut field = base_heights(land, rng);
    weather(&mut field, land);
    let mut sorted = field.clone();
    let flooded = (land.sea_level * field.len() as f64) as usize;
    let (_, &mut shore, _) = sorted.select_nth_unstable_by(flooded, f32::total_cmp);
    let low = field.iter().copied().fold(shore, f32::min);
    let high = field.iter().copied().fold(shore, f32::max);
    let relief = land.relief as f32;
    let exponent = 0.7 + 1.6 * land.lowlands as f32;
    let metres = |value: f32| {
        if value < shore {
            return relief * SEA_DEPTH * (value - shore) / (high - low);
        }
        let rise = ((value - shore) / (high - shore).max(f32::MIN_POSITIVE)).powf(exponent);
        relief * (rise + land.terraces as f32 * (terraced(rise) - rise))
    };
    field.into_iter().map(metres).collect()
}

/// Fractal hills and ridges on the broad shapes of island, coast and volcano, in no particular unit.
fn base_heights(land: &Landscape, rng: &mut Rng) -> Vec<f32> {
    let wavelength = land.wavelength as f32;
    // All octaves are drawn whatever the size, so that a seed gives the same land at any resolution.
    let mut octaves: Vec<Noise> = (0..OCTAVES).map(|octave| Noise::new(wavelength / 2_f32.powi(octave), rng)).collect();
    let resolved = (wavelength * 1000.0 / (2.0 * land.cell_size())).log2().max(0.0) as usize + 1;
    octaves.truncate(resolved);
    let warp_x = Noise::new(0.8 * wavelength, rng);
    let warp_y = Noise::new(0.8 * wavelength, rng);
    let islets = Noise::new(3.0, rng);
    let (uphill_x, uphill_y) = direction(rng);
    let gain = 0.35 + 0.3 * land.roughness as f32;
    let ridges = land.ridges as f32;
    let reach = 0.2 * wavelength * land.warp as f32;
    let half = land.extent as f32 / 2.0;
    let form = |(x, y): (f32, f32)| {
        let (u, v) = (x + reach * warp_x.at(x, y), y + reach * warp_y.at(x, y));
        let mut hills = 0.0;
        let mut amplitude = 1.0;
        for octave in &octaves {
            let rounded = octave.at(u, v);
            hills += amplitude * (rounded + ridges * (0.6 - 2.0 * rounded.abs() - rounded));
            amplitude *= gain;
        }
        let radius = (x * x + y * y).sqrt() / half;
        let cone = (1.0 - radius / 0.6).max(0.0).powi(2) - 4.0 * (0.09 - radius).max(0.0);
        hills + 1.6 * (land.archipelago as f32).powi(2) * islets.at(u, v)
            - 2.2 * (land.island as f32).powi(2) * radius * radius
            + 1.5 * (land.tilt as f32).powi(2) * (x * uphill_x + y * uphill_y) / half
            + 5.0 * (land.volcano as f32).powi(3) * cone
    };
    positions(land.size, land.extent).map(form).collect()
}

/// Soil creep, as a blur along rows and then columns whose reach is fixed in metres.
fn weather(field: &mut [f32], land: &Landscape) {
    let reach = 160.0 * land.weathering as f32 / land.cell_size();
    let carried = reach / (1.0 + reach);
    let size = land.size;
    for (along, across) in [(1, size), (size, 1)] {
        let forwards = (1..size).map(|step| (step, step - 1));
        for (step, from) in forwards.clone().chain(forwards.rev().map(|(step, from)| (from, step))) {
            for line in (0..size).map(|line| line * across) {
                field[line + step * along] += carried * (field[line + from * along] - field[line + step * along]);
            }
        }
    }
}

/// A staircase through the same end points as `rise`, with sloping treads so that water still drains.
fn terraced(rise: f32) -> f32 {
    let steps = rise * TERRACES;
    (steps.floor() + 0.1 * steps.fract() + 0.9 * steps.fract().powi(5)) / TERRACES
}
