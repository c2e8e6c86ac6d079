//! Heights as a 16-bit grey PNG.
//!
//! The scale is the same for every terrain, so that maps can be compared and sea level is always one grey.

use super::Terrain;

const LOWEST_METRES: f32 = -1500.0;
const GREYS_PER_METRE: f32 = 10.0;

pub(super) fn encode(terrain: &Terrain) -> Result<Vec<u8>, png::EncodingError> {
    let grey = |height: &f32| (((height - LOWEST_METRES) * GREYS_PER_METRE).round() as u16).to_be_bytes();
    let samples: Vec<u8> = terrain.heights().iter().flat_map(grey).collect();
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, terrain.columns() as u32, terrain.rows() as u32);
    encoder.set_color(png::ColorType::Grayscale);
    encoder.set_depth(png::BitDepth::Sixteen);
    let scale = format!("metres = grey / {GREYS_PER_METRE} - {}; cell = {} m", -LOWEST_METRES, terrain.cell_size());
    encoder.add_text_chunk("Description".into(), scale)?;
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    writer.finish()?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::super::tests::plain;

    #[test]
    fn greys_are_decimetres_above_the_floor() {
        let bytes = super::encode(&plain(2, &[-2000.0, 0.0, 123.4, 9000.0])).unwrap();
        let mut reader = png::Decoder::new(std::io::Cursor::new(bytes)).read_info().unwrap();
        let mut samples = [0; 8];
        assert_eq!(reader.next_frame(&mut samples).unwrap().bit_depth, png::BitDepth::Sixteen);
        let greys: Vec<u16> = samples.chunks(2).map(|pair| u16::from_be_bytes([pair[0], pair[1]])).collect();
        assert_eq!(greys, [0, 15_000, 16_234, 65_535]);
    }
}
