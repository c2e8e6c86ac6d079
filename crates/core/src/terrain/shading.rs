//! A map of a terrain, lit from the north-west.

use super::Terrain;
use crate::Picture;

/// East, south and up, towards the sun.
const SUN: [f32; 3] = [-0.5, -0.5, std::f32::consts::FRAC_1_SQRT_2];
/// Slopes are drawn this much steeper than they are, as on printed relief maps.
const EXAGGERATION: f32 = 1.5;
/// The depth in metres at which the sea is half as dark as it gets.
const HALF_DARK_DEPTH: f32 = 60.0;

pub(super) fn shade(terrain: &Terrain) -> Picture {
    Picture::from_fn(terrain.columns(), terrain.rows(), |x, y| {
        let cell = y * terrain.columns() + x;
        let kind = &terrain.types()[usize::from(terrain.type_indices()[cell])];
        let mut painted = terrain.features().iter().rev().filter(|feature| feature.cells[cell]);
        let colour = painted.find_map(|feature| feature.colour).unwrap_or(kind.colour);
        let light = if kind.name == Terrain::SEA {
            let depth = (-terrain.heights()[cell]).max(0.0);
            1.0 - 0.45 * depth / (depth + HALF_DARK_DEPTH)
        } else {
            light_on(terrain.gradient(x, y).map(|rise| rise * EXAGGERATION))
        };
        colour.map(|part| (f32::from(part) * light).round() as u8)
    })
}

/// The light on ground that rises so eastwards and southwards. It is 1 on level ground.
pub(crate) fn light_on([east, south]: [f32; 2]) -> f32 {
    let [sun_east, sun_south, sun_up] = SUN;
    let facing = (sun_up - east * sun_east - south * sun_south) / (1.0 + east * east + south * south).sqrt();
    0.5 + 0.5 * facing.max(-0.1) / sun_up
}

#[cfg(test)]
mod tests {
    use super::super::tests::plain;

    #[test]
    fn flat_land_keeps_its_colour_and_slopes_facing_the_sun_are_lighter() {
        let green = |heights: &[f32]| super::shade(&plain(2, heights)).pixels()[0][1];
        assert_eq!(green(&[5.0, 5.0]), 160);
        assert!(green(&[5.0, 7.0]) > 160 && green(&[7.0, 5.0]) < 160);
    }
}
