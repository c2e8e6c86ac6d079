//! PNG images with a pixel per tile.

use std::io::Cursor;

use pcgkit_core::{Artifact, Error, Picture, Result, Tile, bail};
use png::{Decoder, Transformations};

use crate::io::limits;
use crate::kinds::grid::raw::RawLevel;
use crate::kinds::legend::{Alphabet, spelling};

/// The level in an image of any colour type and depth. A pixel less than half opaque is transparent.
pub fn parse(bytes: &[u8]) -> Result<RawLevel> {
    let broken = |error| Error::new(format_args!("it is not a valid PNG image: {error}"));
    let mut decoder = Decoder::new(Cursor::new(bytes));
    decoder.set_transformations(Transformations::normalize_to_color8());
    let (width, height) = decoder.read_header_info().map_err(broken)?.size();
    let area = limits::level_area(width as usize, height as usize)?;
    let mut reader = decoder.read_info().map_err(broken)?;
    let channels = reader.output_color_type().0.samples();
    let mut pixels = vec![0; area * channels];
    if reader.next_frame(&mut pixels).map_err(broken)?.buffer_size() != pixels.len() {
        bail!("its first frame does not fill the image");
    }
    Ok(RawLevel::new(Alphabet::Colours, width as usize, pixels.chunks_exact(channels).map(tile).collect()))
}

/// An image as a picture, at a size fit for a figure.
pub fn picture(bytes: &[u8]) -> Result<Option<Picture>> {
    Ok(parse(bytes)?.picture())
}

fn tile(pixel: &[u8]) -> Tile {
    match *pixel {
        [_, ..128] | [_, _, _, ..128] | [] => spelling::TRANSPARENT.into(),
        [red, green, blue, ..] => spelling::colour_tile([red, green, blue]),
        [grey, ..] => spelling::colour_tile([grey; 3]),
    }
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
