//! A landscape from the user's height map and image of terrain types.

use std::collections::HashMap;
use std::io::Cursor;

use pcgkit_core::{Terrain, TerrainType, words};
use pcgkit_world::{Design, Images, Maps, Named};

use super::geojson;
use crate::io::{BaseFolder, excerpt, limits, some_of};
use crate::{Error, Result, Rgb, bail};

/// The colours of a design that gives none. They include every name that the presets use.
const STANDARD_COLOURS: [(&str, Rgb); 7] = [
    ("water", [0, 0, 255]),
    ("grassland", [0, 255, 0]),
    ("fertile", [255, 255, 0]),
    ("forest", [0, 128, 0]),
    ("mountain", [128, 128, 128]),
    ("desert", [255, 128, 0]),
    ("snow", [255, 255, 255]),
];

pub(super) fn read(heights: &Named, design: &Design, base: &BaseFolder, warnings: &mut Vec<String>) -> Result<Terrain> {
    let images = &design.land.images;
    let about = |file: &Named| format!("{}: {}", file.place, file.name);
    let Some(types) = &images.types else {
        bail!(
            "{}: a height map needs `types`, an image of the same size whose colours are terrain types",
            about(heights)
        );
    };
    let height_map = Image::open(&heights.name, base).map_err(|error| error.context(about(heights)))?;
    let (cell_size, metres) = height_map.heights(images).map_err(|error| error.context(about(heights)))?;
    let type_map = Image::open(&types.name, base).map_err(|error| error.context(about(types)))?;
    let [size, type_size] = [&height_map, &type_map].map(|image| format!("{} x {}", image.width, image.height));
    if size != type_size {
        bail!("{}: it is {type_size} pixels, but the height map is {size}", about(types));
    }
    let (legend, indices) = type_map.types(images).map_err(|error| error.context(about(types)))?;
    let mut terrain = Terrain::new(height_map.width, cell_size, metres, legend, indices)?;
    if let Some(features) = &images.features {
        let skipped = geojson::add(&features.name, base, images.bounds, &mut terrain)
            .map_err(|error| error.context(about(features)))?;
        if let Some(warning) = skipped {
            warnings.push(format!("{}: {warning}", features.name));
        }
        let unused: Vec<_> = terrain.features().iter().filter(|feature| !design.mentions(&feature.name)).collect();
        if !unused.is_empty() {
            let names = some_of(unused.iter().map(|feature| excerpt(&feature.name)), 5);
            warnings.push(format!("{}: the design makes no use of {names}", features.name));
        }
    }
    Ok(terrain)
}

/// A decoded PNG, with any palette looked up.
struct Image {
    width: usize,
    height: usize,
    channels: usize,
    has_16_bits: bool,
    bytes: Vec<u8>,
    /// Present if the `terrain` generator wrote the file.
    scale: Option<Scale>,
}

/// In metres.
#[derive(Clone, Copy)]
struct Scale {
    cell_size: f64,
    /// The heights of black and of white.
    height_range: [f64; 2],
}

impl Image {
    fn open(path: &str, base: &BaseFolder) -> Result<Self> {
        Self::decode(&base.read_bytes(path, limits::COLLECTION_BYTES)?)
    }

    fn decode(file: &[u8]) -> Result<Self> {
        let unreadable = |error: png::DecodingError| Error::new(error).context("cannot read it as a PNG");
        let mut decoder = png::Decoder::new(Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().map_err(unreadable)?;
        let (width, height) = (reader.info().width as usize, reader.info().height as usize);
        let size = match reader.output_buffer_size() {
            Some(size) if width.max(height) <= Maps::MAX_SIDE => size,
            _ => bail!("it is {width} x {height} pixels, but a side can have at most {}", Maps::MAX_SIDE),
        };
        let scale = reader.info().uncompressed_latin1_text.iter().find_map(|chunk| exported_scale(&chunk.text));
        let mut bytes = vec![0; size];
        let frame = reader.next_frame(&mut bytes).map_err(unreadable)?;
        if frame.buffer_size() != size {
            bail!("its first frame is smaller than the image; save it without animation");
        }
        let channels = frame.color_type.samples();
        let has_16_bits = frame.bit_depth == png::BitDepth::Sixteen;
        Ok(Self { width, height, channels, has_16_bits, bytes, scale })
    }

    /// Red, green and blue of each pixel, or an error at the first that is wholly transparent.
    fn pixels(&self) -> impl Iterator<Item = Result<[u16; 3]>> {
        let depth = 1 + usize::from(self.has_16_bits);
        self.bytes.chunks_exact(self.channels * depth).enumerate().map(move |(index, pixel)| {
            let sample = |channel: usize| {
                pixel[channel * depth..][..depth].iter().fold(0, |high, &low| high << 8 | u16::from(low))
            };
            if self.channels.is_multiple_of(2) && sample(self.channels - 1) == 0 {
                bail!("{} is transparent, so it has no value; fill it", self.place(index));
            }
            Ok(if self.channels < 3 { [sample(0); 3] } else { [0, 1, 2].map(sample) })
        })
    }

    fn place(&self, index: usize) -> String {
        format!("the pixel in column {}, row {}", index % self.width, index / self.width)
    }

    /// The size of a cell and each cell's height, in metres.
    fn heights(&self, images: &Images) -> Result<(f64, Vec<f32>)> {
        let cell_size = images.cell_size.or(self.scale.map(|scale| scale.cell_size)).unwrap_or(1.0);
        let hilly = [0.0, cell_size * self.width as f64 / 10.0];
        let [low, high] = images.height_range.or(self.scale.map(|scale| scale.height_range)).unwrap_or(hilly);
        let step = (high - low) / if self.has_16_bits { 65_535.0 } else { 255.0 };
        let height = |(index, pixel): (usize, Result<[u16; 3]>)| match pixel? {
            [red, green, blue] if red == green && red == blue => Ok((low + step * f64::from(red)) as f32),
            _ => bail!("a height map must be grey, but {} has a colour", self.place(index)),
        };
        Ok((cell_size, self.pixels().enumerate().map(height).collect::<Result<_>>()?))
    }

    /// The terrain types, and each cell's place among them.
    fn types(&self, images: &Images) -> Result<(Vec<TerrainType>, Vec<u8>)> {
        let mut legend: Vec<_> = images.colours.iter().map(|(name, colour)| TerrainType::new(name, *colour)).collect();
        if legend.is_empty() {
            legend = STANDARD_COLOURS.map(|(name, colour)| TerrainType::new(name, colour)).into();
        } else if legend.len() > 256 {
            bail!("there can be at most 256 colours, not {}", legend.len());
        }
        // Sixteen bits hold either small class numbers or colours that were widened.
        let is_widened = self.has_16_bits && self.pixels().flatten().flatten().any(|sample| sample > 255);
        let mut nearest = HashMap::new();
        let mut last = None;
        let index_of = |(index, pixel): (usize, Result<[u16; 3]>)| {
            let colour = pixel?.map(|sample| if is_widened { sample >> 8 } else { sample } as u8);
            if let Some((last_colour, place)) = last
                && last_colour == colour
            {
                return Ok(place);
            }
            let gap = |kind: &TerrainType| {
                (0..3).map(|part| u32::from(kind.colour[part].abs_diff(colour[part])).pow(2)).sum::<u32>()
            };
            let place = *nearest
                .entry(colour)
                .or_insert_with(|| (0..legend.len()).min_by_key(|&place| gap(&legend[place])).unwrap_or(0));
            if legend[place].colour != colour && !images.nearest_colour {
                bail!(
                    "{} is {}, which is no terrain type's colour ({}); name it under `[landscape.colours]` or with \
                     colour.NAME={1}, or set nearest_colour=true",
                    self.place(index),
                    hex(colour),
                    words::list(legend.iter().map(|kind| format!("{} is {}", kind.name, hex(kind.colour))))
                );
            }
            last = Some((colour, place as u8));
            Ok(place as u8)
        };
        let indices = self.pixels().enumerate().map(index_of).collect::<Result<_>>()?;
        Ok((legend, indices))
    }
}

fn hex([red, green, blue]: Rgb) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Reads "metres = grey / 10 - 1500; cell = 125 m".
fn exported_scale(text: &str) -> Option<Scale> {
    let words = text.strip_prefix("metres = grey / ")?.split([' ', ';']);
    let [greys, depth, cell_size] = words.filter_map(|word| word.parse().ok()).collect::<Vec<f64>>().try_into().ok()?;
    Some(Scale { cell_size, height_range: [-depth, 65_535.0 / greys - depth] })
}

#[cfg(test)]
mod tests {
    use png::{BitDepth, ColorType};

    use super::*;
    use crate::{Artifact, Generator, Params, Rng};

    /// Two pixels in a row.
    fn image(colour: ColorType, depth: BitDepth, samples: &[u8]) -> Image {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, 2, 1);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        if colour == ColorType::Indexed {
            encoder.set_palette(&[51, 51, 51, 255, 255, 255][..]);
        }
        encoder.write_header().unwrap().write_image_data(samples).unwrap();
        Image::decode(&bytes).unwrap()
    }

    fn type_indices(image: &Image, images: &Images) -> Vec<u8> {
        let (_, indices) = image.types(images).unwrap();
        indices
    }

    #[test]
    fn every_way_to_save_grey_gives_the_same_heights_and_types() {
        let colours = vec![("low".into(), [51; 3]), ("high".into(), [255; 3])];
        let images = Images { height_range: Some([-10.0, 90.0]), colours, ..Images::default() };
        for image in [
            image(ColorType::Grayscale, BitDepth::Eight, &[51, 255]),
            image(ColorType::Grayscale, BitDepth::Four, &[0x3f]),
            image(ColorType::Grayscale, BitDepth::Sixteen, &[51, 51, 255, 255]),
            image(ColorType::GrayscaleAlpha, BitDepth::Eight, &[51, 255, 255, 255]),
            image(ColorType::Rgba, BitDepth::Eight, &[51, 51, 51, 255, 255, 255, 255, 255]),
            image(ColorType::Indexed, BitDepth::One, &[0x40]),
        ] {
            assert_eq!(image.heights(&images).unwrap(), (1.0, vec![10.0, 90.0]));
            assert_eq!(type_indices(&image, &images), [0, 1]);
        }
        let classes = image(ColorType::Grayscale, BitDepth::Sixteen, &[0, 255, 0, 51]);
        assert_eq!(type_indices(&classes, &images), [1, 0]);
    }

    #[test]
    fn a_generated_height_map_comes_back_in_its_own_scale() {
        let generator = pcgkit_generators::Landscape { size: 16, ..Params::defaults() };
        let terrain = generator.generate(&mut Rng::new(1)).unwrap();
        let (cell_size, heights) =
            Image::decode(&terrain.export().unwrap().bytes).unwrap().heights(&Images::default()).unwrap();
        assert_eq!(cell_size, terrain.cell_size());
        assert!(heights.iter().zip(terrain.heights()).all(|(read, made)| (read - made).abs() < 0.051));
    }

    #[test]
    fn what_could_be_misread_is_refused_with_its_pixel() {
        let mut images = Images::default();
        let blurred = image(ColorType::Rgb, BitDepth::Eight, &[0, 128, 0, 9, 9, 240]);
        let message = |error: Option<Error>| error.unwrap().to_string();
        assert!(message(blurred.heights(&images).err()).ends_with("column 0, row 0 has a colour"));
        assert!(message(blurred.types(&images).err()).starts_with("the pixel in column 1, row 0 is #0909f0"));
        let holed = image(ColorType::GrayscaleAlpha, BitDepth::Eight, &[9, 255, 0, 0]);
        assert!(message(holed.heights(&images).err()).contains("column 1, row 0 is transparent"));
        assert!(message(Image::decode(b"II*\0, a TIFF file").err()).starts_with("cannot read it as a PNG"));
        images.nearest_colour = true;
        assert_eq!(type_indices(&blurred, &images), [3, 0]);
    }
}
