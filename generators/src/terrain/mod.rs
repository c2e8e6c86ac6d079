//! A landscape in three stages: noise raises the land, water wears and drains it, and climate covers it.

mod cover;
mod drainage;
mod front;
mod landform;
mod noise;

use pcgkit::{Generator, Result, Rng, Terrain};
use pcgkit_derive::Params;

use drainage::Drainage;

/// A landscape of mountains, coasts, rivers and vegetation.
#[derive(Debug, Clone, Params)]
pub struct Landscape {
    /// Metres from the lowest land to the highest, before erosion.
    #[param(min = 60.0, max = 3500.0, default = 1400.0, log)]
    pub relief: f64,
    /// Kilometres from one large hill to the next.
    #[param(min = 6.0, max = 24.0, default = 14.0, log)]
    pub wavelength: f64,
    /// How much fine detail lies on the large forms.
    #[param(min = 0.0, max = 1.0, default = 0.5)]
    pub roughness: f64,
    /// From rounded hills to sharp ridges.
    #[param(min = 0.0, max = 1.0, default = 0.4)]
    pub ridges: f64,
    /// How far the forms are twisted and folded.
    #[param(min = 0.0, max = 1.0, default = 0.3)]
    pub warp: f64,
    /// From high plateaus to wide lowlands with a few peaks.
    #[param(min = 0.0, max = 1.0, default = 0.8)]
    pub lowlands: f64,
    /// How much slopes break into steps and mesas.
    #[param(min = 0.0, max = 1.0, default = 0.0)]
    pub terraces: f64,
    /// The height of a central cone with a crater, beside the other forms.
    #[param(min = 0.0, max = 1.0, default = 0.0)]
    pub volcano: f64,
    /// How deeply streams cut their valleys.
    #[param(min = 0.0, max = 1.0, default = 0.4)]
    pub erosion: f64,
    /// How much crags crumble into smooth slopes.
    #[param(min = 0.0, max = 1.0, default = 0.2)]
    pub weathering: f64,
    /// The share of the map that lies under the sea.
    #[param(min = 0.0, max = 0.8, default = 0.2)]
    pub sea_level: f64,
    /// How far the land falls away on all sides, leaving one island.
    #[param(min = 0.0, max = 1.0, default = 0.2)]
    pub island: f64,
    /// How far the land breaks up into many small islands.
    #[param(min = 0.0, max = 1.0, default = 0.1)]
    pub archipelago: f64,
    /// How far the land tilts to one side, making one long coast.
    #[param(min = 0.0, max = 1.0, default = 0.5)]
    pub tilt: f64,
    /// How small a stream counts as a river.
    #[param(min = 0.0, max = 1.0, default = 0.6)]
    pub rivers: f64,
    /// How much of each hollow holds a lake.
    #[param(min = 0.0, max = 1.0, default = 0.5)]
    pub lakes: f64,
    /// From desert to rain forest.
    #[param(min = 0.0, max = 1.0, default = 0.55)]
    pub moisture: f64,
    /// How much drier the land is east of high ground.
    #[param(min = 0.0, max = 1.0, default = 0.3)]
    pub rain_shadow: f64,
    /// Degrees Celsius at sea level. It falls by 6.5 for each kilometre of height.
    #[param(min = 0.0, max = 32.0, default = 12.0)]
    pub temperature: f64,
    /// How much of the land that could bear forest does.
    #[param(min = 0.0, max = 1.0, default = 0.45)]
    pub vegetation: f64,
    /// How much low, wet ground is marsh.
    #[param(min = 0.0, max = 1.0, default = 0.2)]
    pub marsh: f64,
    /// How wide beaches are, and how much dry land is sand.
    #[param(min = 0.0, max = 1.0, default = 0.3)]
    pub sand: f64,
    /// How gentle a slope shows bare rock.
    #[param(min = 0.0, max = 1.0, default = 0.3)]
    pub rock: f64,
    /// How warm a place snow can lie in.
    #[param(min = 0.0, max = 1.0, default = 0.75)]
    pub snow: f64,
    /// Cells along each side.
    #[param(min = 16, max = 4097, default = 128, fixed)]
    pub size: usize,
    /// Kilometres along each side.
    #[param(min = 1.0, max = 200.0, default = 16.0, log, fixed)]
    pub extent: f64,
}

impl Landscape {
    fn cell_size(&self) -> f32 {
        (self.extent * 1000.0 / self.size as f64) as f32
    }
}

impl Generator for Landscape {
    type Output = Terrain;

    fn generate(&self, rng: &mut Rng) -> Result<Terrain> {
        let mut heights = landform::raise(self, rng);
        let drainage = Drainage::new(&heights, self.size, self.cell_size());
        drainage.erode(&mut heights, self.erosion as f32);
        let hollows = drainage.fill_hollows(&mut heights);
        cover::cover(self, heights, &drainage, &hollows, rng)
    }
}

#[cfg(test)]
mod tests {
    use pcgkit::Params;

    use super::*;

    fn small() -> Landscape {
        Landscape { size: 48, ..Landscape::defaults() }
    }

    #[test]
    fn the_sea_covers_the_share_asked_for() {
        for sea_level in [0.0, 0.3, 0.8] {
            let terrain = Landscape { sea_level, ..small() }.generate(&mut Rng::new(1)).unwrap();
            let sea = terrain.mask(Terrain::SEA).unwrap();
            assert!(sea.iter().zip(terrain.heights()).all(|(&sea, &height)| sea == (height < 0.0)));
            let share = sea.iter().filter(|&&sea| sea).count() as f64 / sea.len() as f64;
            assert!((share - sea_level).abs() < 0.002, "{share}");
        }
    }

    #[test]
    fn every_parameter_changes_the_landscape() {
        let specs = Landscape::specs();
        for (index, spec) in specs.iter().enumerate().filter(|(_, spec)| !spec.fixed) {
            let [low, high] = [spec.min, spec.max].map(|value| {
                let mut numbers: Vec<f64> = specs.iter().map(|spec| spec.default).collect();
                numbers[index] = value;
                Landscape { size: 48, ..Landscape::from_numbers(&numbers) }.generate(&mut Rng::new(2)).unwrap()
            });
            assert!(low != high, "{} does nothing", spec.name);
        }
    }

    #[test]
    fn extreme_settings_stay_within_the_height_map_range() {
        let mut rng = Rng::new(3);
        for _ in 0..200 {
            let numbers: Vec<f64> = Landscape::specs().iter().map(|spec| spec.at(rng.index(2) as f64)).collect();
            let terrain = Landscape { size: 16, ..Landscape::from_numbers(&numbers) }.generate(&mut rng).unwrap();
            assert!(terrain.heights().iter().all(|height| (-1500.0..=3501.0).contains(height)), "{numbers:?}");
        }
    }
}
