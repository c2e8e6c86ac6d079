//! Grey PNG images of 8 or 16 bits, in which a height is the value of a pixel.

use std::collections::HashSet;

use crate::io::Remarks;
use crate::io::image::Image;
use crate::{HeightMap, Result};

/// An image with more greys than this is no level.
const MOST_GREYS_OF_TILES: usize = 32;

/// The heights, unless the image has colours. A transparent pixel has no data.
pub(super) fn parse(bytes: &[u8], remarks: &mut Remarks) -> Result<Option<HeightMap>> {
    let image = Image::read(bytes)?;
    if image.pixels().any(|pixel| pixel.is_some_and(|[red, green, blue]| red != green || green != blue)) {
        return Ok(None);
    }
    let Scale { greys_per_metre, floor, cell_size } =
        image.description.as_deref().and_then(Scale::read).unwrap_or_else(|| {
            remarks.note(format!(
                "a height is the grey of a pixel, from 0 to {}",
                if image.is_deep { 65_535 } else { 255 }
            ));
            Scale { greys_per_metre: 1.0, floor: 0.0, cell_size: 1.0 }
        });
    let height = |[grey, ..]: [u16; 3]| (f64::from(grey) / greys_per_metre - floor) as f32;
    let heights = image.pixels().map(|pixel| pixel.map_or(f32::NAN, height)).collect();
    HeightMap::new(image.width, heights)?.with_cell_size(cell_size).map(Some)
}

pub(super) fn has_many_greys(bytes: &[u8]) -> bool {
    let Ok(Some(map)) = parse(bytes, &mut Remarks::default()) else { return false };
    let mut greys = HashSet::new();
    map.heights().iter().any(|height| greys.insert(height.to_bits()) && greys.len() > MOST_GREYS_OF_TILES)
}

/// What `generate` writes into the image of a `terrain`.
struct Scale {
    greys_per_metre: f64,
    floor: f64,
    cell_size: f64,
}

impl Scale {
    fn read(description: &str) -> Option<Self> {
        let (greys_per_metre, rest) = description.strip_prefix("metres = grey / ")?.split_once(" - ")?;
        let (floor, cell_size) = rest.strip_suffix(" m")?.split_once("; cell = ")?;
        Some(Self {
            greys_per_metre: greys_per_metre.parse().ok()?,
            floor: floor.parse().ok()?,
            cell_size: cell_size.parse().ok()?,
        })
    }
}
