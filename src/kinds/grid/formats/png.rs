//! PNG images with a pixel per tile.

use pcgkit_core::{Artifact, Picture, Result, Tile};

use crate::io::image::Image;
use crate::kinds::grid::raw::RawLevel;
use crate::kinds::legend::{Alphabet, spelling};

/// The level in an image of any colour type and depth. A pixel less than half opaque is transparent.
pub fn parse(bytes: &[u8]) -> Result<RawLevel> {
    let image = Image::read(bytes)?;
    let colour_of = colouring(&image);
    let tile = |pixel: Option<[u16; 3]>| {
        pixel.map_or(Tile::from(spelling::TRANSPARENT), |pixel| spelling::colour_tile(colour_of(pixel)))
    };
    Ok(RawLevel::new(Alphabet::Colours, image.width, image.pixels().map(tile).collect()))
}

/// How samples become colours. Of 16 bits, the upper 8 are enough unless two greys share them.
fn colouring(image: &Image) -> fn([u16; 3]) -> [u8; 3] {
    if !image.is_deep || image.pixels().flatten().flatten().all(|sample| sample < 256) {
        return |pixel| pixel.map(|sample| sample as u8);
    }
    let mut greys: Vec<u16> = image
        .pixels()
        .flatten()
        .filter(|[red, green, blue]| red == green && green == blue)
        .map(|[grey, ..]| grey)
        .collect();
    greys.sort_unstable();
    greys.dedup();
    if greys.len() <= MOST_EXACT_GREYS && greys.array_windows().any(|[a, b]| a >> 8 == b >> 8) {
        return |[grey, ..]| [(grey >> 8) as u8, grey as u8, 0];
    }
    |pixel| pixel.map(|sample| (sample >> 8) as u8)
}

/// An image with more is a picture or a height map.
const MOST_EXACT_GREYS: usize = 64;

/// An image as a picture, at a size fit for a figure.
pub fn picture(bytes: &[u8]) -> Result<Option<Picture>> {
    Ok(parse(bytes)?.picture())
}

#[cfg(test)]
mod tests {
    use png::{BitDepth, ColorType, Encoder};
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, damaged, seeded};

    fn image(colour: ColorType, depth: BitDepth, data: &[u8]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut encoder = Encoder::new(&mut bytes, 2, 2);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        if colour == ColorType::Indexed {
            encoder.set_palette(&[255, 255, 255, 0, 0, 0][..]);
        }
        encoder.write_header().unwrap().write_image_data(data).unwrap();
        bytes
    }

    #[test]
    fn every_colour_type_gives_the_same_tiles() {
        let images = [
            image(ColorType::Grayscale, BitDepth::One, &[0b0100_0000, 0]),
            image(ColorType::Grayscale, BitDepth::Sixteen, &[0, 0, 255, 255, 0, 0, 0, 0]),
            image(ColorType::Grayscale, BitDepth::Sixteen, &[0, 0, 0, 255, 0, 0, 0, 0]),
            image(ColorType::Indexed, BitDepth::Eight, &[1, 0, 1, 1]),
            image(ColorType::Rgb, BitDepth::Eight, &[0, 0, 0, 255, 255, 255, 0, 0, 0, 0, 0, 0]),
        ];
        for bytes in images {
            assert_eq!(parse(&bytes).unwrap().sketch(), "# ./# #");
        }
    }

    #[test]
    fn colours_and_transparency_are_tiles_of_their_own() {
        let bytes = image(ColorType::Rgba, BitDepth::Eight, &[255, 136, 0, 255, 0, 0, 0, 0, 9, 9, 9, 0, 0, 0, 0, 255]);
        let shown: String = parse(&bytes).unwrap().tiles.iter().map(spelling::show).collect();
        assert_eq!(shown, "`#ff8800``space``space``#`");
    }

    #[test]
    fn deep_greys_stay_apart() {
        assert_eq!(
            parse(&image(ColorType::Grayscale, BitDepth::Sixteen, &[1, 0, 1, 1, 1, 0, 9, 9])).unwrap().kinds_of_tile(),
            3
        );
    }

    #[test]
    fn a_huge_image_is_refused_by_its_header() {
        let mut bytes = Vec::new();
        drop(Encoder::new(&mut bytes, 100_000, 100_000).write_header());
        assert_refused(parse(&bytes), "100000 by 100000 tiles is past the limit");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(bytes in damaged(&image(ColorType::Indexed, BitDepth::Eight, &[1, 0, 1, 1]))) {
            prop_assert!(parse(&bytes).map_or(true, |level| level.is_rectangle()));
        }
    }
}
