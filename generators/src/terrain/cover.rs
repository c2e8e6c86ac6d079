//! What climate puts on the land: a terrain type for each cell, and the features.

use pcgkit::{Result, Rgb, Rng, Terrain, TerrainType};

use super::Landscape;
use super::drainage::Drainage;
use super::noise::{Noise, Points, centres};

/// Degrees lost for each metre of height.
const LAPSE_RATE: f32 = 0.0065;
/// Land above this many metres is mountain.
const MOUNTAIN_HEIGHT: f32 = 600.0;
const FRESH_WATER: Rgb = [84, 150, 204];

/// The terrain types, in the order of [`TYPES`].
#[derive(Clone, Copy, PartialEq)]
enum GroundType {
    Sea,
    Beach,
    Desert,
    Steppe,
    Grassland,
    Marsh,
    Rock,
    Snow,
}

const TYPES: [(&str, Rgb); 8] = [
    (Terrain::SEA, [88, 156, 204]),
    ("beach", [232, 218, 170]),
    ("desert", [224, 190, 128]),
    ("steppe", [184, 176, 112]),
    ("grassland", [134, 172, 92]),
    ("marsh", [92, 136, 116]),
    ("rock", [146, 138, 130]),
    ("snow", [238, 241, 245]),
];

/// The conditions in one cell.
struct Site {
    height: f32,
    slope: f32,
    /// From 0 in a desert to 1 in a rain forest, and a little beyond.
    moisture: f32,
    temperature: f32,
    /// Noise from about -1 to 1 that frays the borders between types.
    fray: f32,
    /// Noise from about 0 to 1; forest grows first where it is low.
    clearing: f32,
    is_lake: bool,
    is_river: bool,
}

impl Site {
    fn ground(&self, land: &Landscape) -> GroundType {
        let [snow, rock, sand, marsh] = [land.snow, land.rock, land.sand, land.marsh].map(|value| value as f32);
        let bogginess = marsh * (self.moisture - 0.35) * 2.0 - 3.0 * self.slope + 0.25 * self.fray;
        if self.height < 0.0 {
            GroundType::Sea
        } else if self.temperature + self.fray < 12.0 * snow - 4.0 - 3.0 * self.slope + 2.0 * self.moisture {
            GroundType::Snow
        } else if self.slope + 0.25 * rock * self.fray + self.height / 8000.0 > 0.85 * (1.0 - rock) {
            GroundType::Rock
        } else if self.height < land.relief as f32 * 0.02 * sand * sand * (1.0 + self.fray) && land.sea_level > 0.0 {
            GroundType::Beach
        } else if self.moisture + 0.05 * self.fray < 0.42 * sand {
            GroundType::Desert
        } else if self.moisture + 0.05 * self.fray < 0.42 {
            GroundType::Steppe
        } else if bogginess > 0.25 {
            GroundType::Marsh
        } else {
            GroundType::Grassland
        }
    }

    fn is_forest(&self, ground: GroundType, land: &Landscape) -> bool {
        let suitability = (self.moisture * 4.0 - 1.0).clamp(0.0, 1.0) * (self.temperature / 4.0).clamp(0.0, 1.0);
        matches!(ground, GroundType::Grassland | GroundType::Steppe)
            && self.clearing < land.vegetation as f32 * suitability
    }
}

/// Covers the land. `hollows` is the depth of the filled hollow in each cell.
pub(super) fn cover(
    land: &Landscape,
    heights: Vec<f32>,
    drainage: &Drainage,
    hollows: &[f32],
    rng: &mut Rng,
) -> Result<Terrain> {
    let types = || TYPES.map(|(name, colour)| TerrainType::new(name, colour)).to_vec();
    let size = land.size;
    let cell_size = land.extent * 1000.0 / land.size as f64;
    let count = heights.len();
    let slopes = Terrain::new(size, cell_size, heights.clone(), types(), vec![0; count])?.slopes();
    let noises = [7.0, 3.0, 0.8].map(|wavelength| Noise::new(wavelength, rng));
    let shadows = rain_shadows(&heights, size, cell_size as f32);
    let lake_depth = land.relief as f32 * 0.06 * (1.0 - land.lakes as f32).powi(3) + 0.01;
    let flow_share = (0.05 + land.moisture.powi(2)) * land.rivers.powi(2);
    let river_catchment = (0.18 / flow_share) as f32;

    let mut grounds = vec![GroundType::Sea as u8; count];
    let mut forest = vec![false; count];
    let mut fertile = vec![false; count];
    let mut mountain = vec![false; count];
    let mut lake = vec![false; count];
    let mut river = vec![false; count];
    let mut water = vec![true; count];
    let centres = centres(size, land.extent);
    let mut fields = [const { Vec::new() }; 3];
    for (row, &y) in centres.iter().enumerate() {
        let cells: Vec<usize> = (row * size..(row + 1) * size).filter(|&cell| heights[cell] >= 0.0).collect();
        let points =
            Points { x: cells.iter().map(|cell| centres[cell - row * size]).collect(), y: vec![y; cells.len()] };
        for (noise, values) in noises.iter().zip(&mut fields) {
            noise.sample(&points, values);
        }
        for (index, cell) in cells.into_iter().enumerate() {
            let [rain, woods, fray] = fields.each_ref().map(|values| values[index]);
            let catchment = drainage.catchments[cell];
            let is_lake = land.lakes > 0.0 && hollows[cell] * land.moisture as f32 > lake_depth;
            let site = Site {
                height: heights[cell],
                slope: slopes[cell],
                moisture: land.moisture as f32 + 0.15 * rain + 0.1 * catchment / (catchment + 1.0)
                    - 0.5 * land.rain_shadow as f32 * shadows[cell],
                temperature: land.temperature as f32 - LAPSE_RATE * heights[cell],
                fray,
                clearing: (0.5 + 0.6 * woods + 0.25 * fray).clamp(0.0, 0.999),
                is_lake,
                is_river: !is_lake && catchment > river_catchment,
            };
            let ground = site.ground(land);
            grounds[cell] = ground as u8;
            lake[cell] = site.is_lake;
            river[cell] = site.is_river;
            water[cell] = site.is_lake || site.is_river;
            forest[cell] = !water[cell] && site.is_forest(ground, land);
            fertile[cell] = ground == GroundType::Grassland && !water[cell] && !forest[cell] && site.slope < 0.12;
            mountain[cell] = site.height > MOUNTAIN_HEIGHT;
        }
    }

    let mut terrain = Terrain::new(size, cell_size, heights, types(), grounds)?;
    terrain.add_feature("mountain", None, mountain)?;
    terrain.add_feature("fertile", None, fertile)?;
    terrain.add_feature("forest", Some([62, 118, 66]), forest)?;
    terrain.add_feature("lake", Some(FRESH_WATER), lake)?;
    terrain.add_feature("river", Some(FRESH_WATER), river)?;
    terrain.add_feature("water", None, water)?;
    Ok(terrain)
}

/// From 0 to 1, how far each cell lies below a west wind that sinks slowly after each crest.
fn rain_shadows(heights: &[f32], size: usize, cell_size: f32) -> Vec<f32> {
    let mut shadows = Vec::with_capacity(heights.len());
    for row in heights.chunks(size) {
        let mut wind = 0.0_f32;
        shadows.extend(row.iter().map(|&height| {
            // Each cell waits for the one before it, and `f32::max` is slower than a comparison.
            let sunk = wind - 0.04 * cell_size;
            let floor = height.max(0.0);
            wind = if sunk > floor { sunk } else { floor };
            (wind - height) / (wind - height + 300.0)
        }));
    }
    shadows
}
