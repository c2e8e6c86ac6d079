//! Shaded relief, lit from the north-west. Colours and slopes are scaled to the map, since its units may be any.

use super::HeightMap;
use crate::annotations::{Annotations, Look};
use crate::{Picture, Rgb};

const NO_DATA: Rgb = [255; 3];
/// From the shore down.
const SEA: [Rgb; 2] = [[136, 190, 226], [38, 88, 150]];
/// From the shore up.
const LAND: [Rgb; 5] = [[104, 158, 92], [176, 192, 118], [212, 190, 130], [168, 130, 100], [240, 236, 232]];
/// The mean slope is drawn as this rise per cell.
const USUAL_RISE: f32 = 0.45;

pub(super) fn shade(map: &HeightMap, sea: f32) -> Picture {
    let [low, high] = map.range().unwrap_or_default();
    let shore = sea.max(low);
    let exaggeration = USUAL_RISE / mean_rise(map).max(f32::MIN_POSITIVE);
    let picture = Picture::from_fn(map.columns(), map.rows(), |x, y| {
        let height = map.heights()[y * map.columns() + x];
        if height.is_nan() {
            return NO_DATA;
        }
        if height <= sea {
            return along(&SEA, (sea - height) / (sea - low));
        }
        let light = crate::terrain::light_on(map.rise(x, y).map(|rise| rise * exaggeration));
        along(&LAND, (height - shore) / (high - shore)).map(|part| (f32::from(part) * light).round() as u8)
    });
    let mut key = Vec::new();
    let mut explain =
        |colour, meaning: &str| key.push((Look { colour, glyph: None, is_landmark: false }, meaning.into()));
    if low <= sea {
        explain(SEA[0], "sea");
    }
    if high > sea {
        explain(LAND[0], "each map's lowest land");
        explain(LAND[4], "its highest");
    }
    picture.with_annotations(Annotations { size: [map.columns(), map.rows()], key, ..Annotations::default() })
}

fn mean_rise(map: &HeightMap) -> f32 {
    let mut sum = 0.0;
    let mut count = 0.0;
    for y in 0..map.rows() {
        for x in 0..map.columns() {
            let [east, south] = map.rise(x, y);
            if !(east + south).is_nan() {
                sum += f64::from((east * east + south * south).sqrt());
                count += 1.0;
            }
        }
    }
    (sum / count) as f32
}

/// The colour at a share of the way through some. NaN, as of a flat map, is the start.
fn along(colours: &[Rgb], share: f32) -> Rgb {
    let place = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) } * (colours.len() - 1) as f32;
    let first = (place as usize).min(colours.len() - 2);
    let mix = |part: usize| {
        let [from, to] = [first, first + 1].map(|index| f32::from(colours[index][part]));
        (from + (to - from) * (place - first as f32)).round() as u8
    };
    [0, 1, 2].map(mix)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_picture_does_not_depend_on_the_unit_and_shows_the_sea() {
        let map =
            |unit: f32| HeightMap::new(2, [-2.0, 0.0, 1.0, 4.0, f32::NAN, 2.0].map(|height| height * unit).into());
        let picture = shade(&map(1.0).unwrap(), 0.0);
        assert_eq!(picture, shade(&map(1024.0).unwrap(), 0.0));
        assert_eq!([0, 1, 4].map(|cell| picture.pixels()[cell]), [SEA[1], SEA[0], NO_DATA]);
        assert_eq!(shade(&map(1.0).unwrap(), 4.0).pixels()[3], SEA[0]);
    }
}
