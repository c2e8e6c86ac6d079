//! The pixels of a PNG of any colour type, at the depth that it has.

use std::io::Cursor;

use pcgkit_core::{Error, Result, bail};
use png::{BitDepth, Decoder, Transformations};

use super::limits;

pub struct Image {
    pub width: usize,
    /// Whether a sample has 16 bits, and not 8.
    pub is_deep: bool,
    /// Its text of that name.
    pub description: Option<String>,
    channels: usize,
    bytes: Vec<u8>,
}

impl Image {
    pub fn read(file: &[u8]) -> Result<Self> {
        let broken = |error| Error::new(format_args!("it is not a valid PNG image: {error}"));
        let mut decoder = Decoder::new(Cursor::new(file));
        decoder.set_transformations(Transformations::EXPAND);
        let (width, height) = decoder.read_header_info().map_err(broken)?.size();
        let area = limits::level_area(width as usize, height as usize)?;
        let mut reader = decoder.read_info().map_err(broken)?;
        let (colours, depth) = reader.output_color_type();
        let is_deep = depth == BitDepth::Sixteen;
        let mut bytes = vec![0; area * colours.samples() * if is_deep { 2 } else { 1 }];
        if reader.next_frame(&mut bytes).map_err(broken)?.buffer_size() != bytes.len() {
            bail!("its first frame does not fill the image");
        }
        let mut texts = reader.info().uncompressed_latin1_text.iter();
        let description = texts.find(|chunk| chunk.keyword == "Description").map(|chunk| chunk.text.clone());
        Ok(Self { width: width as usize, is_deep, description, channels: colours.samples(), bytes })
    }

    /// Red, green and blue, row by row. A pixel that is less than half opaque has none.
    pub fn pixels(&self) -> impl Iterator<Item = Option<[u16; 3]>> {
        let step = if self.is_deep { 2 } else { 1 };
        self.bytes.chunks_exact(self.channels * step).map(move |pixel| {
            let sample = |channel: usize| {
                if self.is_deep {
                    u16::from_be_bytes([pixel[2 * channel], pixel[2 * channel + 1]])
                } else {
                    pixel[channel].into()
                }
            };
            if self.channels.is_multiple_of(2) && pixel[(self.channels - 1) * step] < 128 {
                return None;
            }
            Some(if self.channels < 3 { [sample(0); 3] } else { [0, 1, 2].map(sample) })
        })
    }
}
