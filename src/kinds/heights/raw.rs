//! RAW height maps, as game engines and terrain tools save them: bare numbers, with nothing that says their size or type.

use super::roughness;
use crate::io::{Remarks, limits};
use crate::{HeightMap, Result, bail};

/// What the user has said of the file.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct RawOptions {
    pub size: Option<[usize; 2]>,
    /// 32 stands for floats.
    pub bits: Option<usize>,
    pub is_big_endian: Option<bool>,
}

#[derive(Clone, Copy)]
struct Reading {
    size: [usize; 2],
    bits: usize,
    is_big_endian: bool,
}

/// Of the readings that fit the file's length, the one that gives the smoothest map. Without a size, it is square.
pub(super) fn parse(bytes: &[u8], options: RawOptions, remarks: &mut Remarks) -> Result<HeightMap> {
    let mut readings = Vec::new();
    for bits in [16, 8, 32].into_iter().filter(|&bits| options.bits.is_none_or(|given| given == bits)) {
        let size = options.size.unwrap_or([(8 * bytes.len() / bits).isqrt(); 2]);
        if size[0].saturating_mul(size[1]).saturating_mul(bits / 8) == bytes.len() {
            limits::level_area(size[0], size[1])?;
            let orders =
                [false, true].into_iter().filter(|&is_big| options.is_big_endian.is_none_or(|given| given == is_big));
            readings.extend(orders.map(|is_big_endian| Reading { size, bits, is_big_endian }));
        }
    }
    let maps = readings
        .into_iter()
        .filter_map(|reading| Some((reading, HeightMap::new(reading.size[0], heights(bytes, reading)).ok()?)));
    let scored = maps.map(|(reading, map)| (roughness(map.columns(), map.heights()), reading, map));
    let Some((_, Reading { size: [columns, rows], bits, is_big_endian }, map)) =
        scored.min_by(|a, b| a.0.total_cmp(&b.0))
    else {
        let shape = options.size.map_or("square".into(), |[columns, rows]| format!("{columns} x {rows}"));
        bail!(
            "its {} bytes are no {shape} RAW height map; give `:size=WIDTHxHEIGHT`, and `bits=8`, 16 or 32",
            bytes.len()
        );
    };
    if options.size.is_none() || options.bits.is_none() || (bits > 8 && options.is_big_endian.is_none()) {
        let order = if bits == 8 {
            ""
        } else if is_big_endian {
            ", big-endian"
        } else {
            ", little-endian"
        };
        remarks.note(format!(
            "it is read as a RAW height map of {columns} x {rows} in {bits} bits{order}; `size=`, `bits=` and `endian=` say otherwise"
        ));
    }
    Ok(map)
}

fn heights(bytes: &[u8], Reading { bits, is_big_endian, .. }: Reading) -> Vec<f32> {
    match (bits, is_big_endian) {
        (8, _) => bytes.iter().map(|&byte| byte.into()).collect(),
        (16, false) => bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair).into()).collect(),
        (16, true) => bytes.as_chunks().0.iter().map(|&pair| u16::from_be_bytes(pair).into()).collect(),
        (_, false) => bytes.as_chunks().0.iter().map(|&four| f32::from_le_bytes(four)).collect(),
        (_, true) => bytes.as_chunks().0.iter().map(|&four| f32::from_be_bytes(four)).collect(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::testing::assert_refused;

    #[test]
    fn the_smoothest_reading_is_the_true_one() {
        let hill = |cell: u16| 30_000 + 37 * (cell % 16) * (cell / 16) + 11 * cell;
        let files: [Vec<u8>; 3] = [
            (0..256).flat_map(|cell| hill(cell).to_le_bytes()).collect(),
            (0..256).flat_map(|cell| hill(cell).to_be_bytes()).collect(),
            (0..256).flat_map(|cell| f32::from(hill(cell)).to_le_bytes()).collect(),
        ];
        let read = |bytes: &[u8]| parse(bytes, RawOptions::default(), &mut Remarks::default());
        for bytes in files {
            assert_eq!(read(&bytes), HeightMap::new(16, (0..256).map(|cell| hill(cell).into()).collect()));
        }
        let ramp: Vec<u8> = (0..=255).map(|cell| cell % 16 + cell / 16).collect();
        assert_eq!(read(&ramp).unwrap().columns(), 16);
        assert_refused(read(&[0; 30]), "its 30 bytes are no square RAW height map; give `:size=");
    }
}
