//! The shape of the land before water acts on it.

use pcgkit::Rng;

use super::Landscape;
use super::noise::{Noise, Points, centres, direction};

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
    let mut low = shore;
    let mut high = shore;
    for &value in &field {
        // `f32::min` and `f32::max` look for NaN, which takes several times as long.
        low = if value < low { value } else { low };
        high = if value > high { value } else { high };
    }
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
    let centres = centres(land.size, land.extent);
    let mut field = Vec::with_capacity(land.size * land.size);
    let mut row = Points { x: centres.clone(), y: Vec::new() };
    let mut warped = Points::default();
    let mut values = Vec::new();
    let mut hills = vec![0.0; land.size];
    let islet_weight = 1.6 * (land.archipelago as f32).powi(2);
    let island_weight = 2.2 * (land.island as f32).powi(2);
    let tilt_weight = 1.5 * (land.tilt as f32).powi(2);
    let volcano_weight = 5.0 * (land.volcano as f32).powi(3);
    for &y in &centres {
        row.y.clear();
        row.y.resize(land.size, y);
        for (warp, straight, bent) in [(&warp_x, &row.x, &mut warped.x), (&warp_y, &row.y, &mut warped.y)] {
            warp.sample(&row, bent);
            for (bent, straight) in bent.iter_mut().zip(straight) {
                *bent = straight + reach * *bent;
            }
        }
        hills.fill(0.0);
        let mut amplitude = 1.0;
        for octave in &octaves {
            octave.sample(&warped, &mut values);
            for (hill, rounded) in hills.iter_mut().zip(&values) {
                *hill += amplitude * (rounded + ridges * (0.6 - 2.0 * rounded.abs() - rounded));
            }
            amplitude *= gain;
        }
        islets.sample(&warped, &mut values);
        field.extend(centres.iter().zip(&hills).zip(&values).map(|((&x, hill), islet)| {
            let radius = (x * x + y * y).sqrt() / half;
            let cone = (1.0 - radius / 0.6).max(0.0).powi(2) - 4.0 * (0.09 - radius).max(0.0);
            hill + islet_weight * islet - island_weight * radius * radius
                + tilt_weight * (x * uphill_x + y * uphill_y) / half
                + volcano_weight * cone
        }));
    }
    field
}

/// Soil creep, as a blur along rows and then columns whose reach is fixed in metres.
fn weather(field: &mut [f32], land: &Landscape) {
    let reach = 160.0 * land.weathering as f32 / land.cell_size();
    let carried = reach / (1.0 + reach);
    let size = land.size;
    let forwards = (1..size).map(|step| (step, step - 1));
    let there_and_back: Vec<_> = forwards.clone().chain(forwards.rev().map(|(step, from)| (from, step))).collect();
    // A cell waits for the one before it, so a few rows go side by side; more would not fit the cache.
    for band in field.chunks_mut(8 * size) {
        for &(x, from) in &there_and_back {
            for row in band.chunks_mut(size) {
                row[x] += carried * (row[from] - row[x]);
            }
        }
    }
    for &(y, from) in &there_and_back {
        let (above, below) = field.split_at_mut(y.max(from) * size);
        let upper = &mut above[y.min(from) * size..];
        let lower = &mut below[..size];
        let (row, source) = if y < from { (upper, lower) } else { (lower, upper) };
        for (height, source) in row.iter_mut().zip(source) {
            *height += carried * (*source - *height);
        }
    }
}

/// A staircase through the same end points as `rise`, with sloping treads so that water still drains.
fn terraced(rise: f32) -> f32 {
    let steps = rise * TERRACES;
    // The cast rounds down without a call, since no rise is below 0.
    let whole = steps as i32 as f32;
    let part = steps - whole;
    (whole + 0.1 * part + 0.9 * part.powi(5)) / TERRACES
}
