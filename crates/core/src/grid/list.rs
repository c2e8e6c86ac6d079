//! Tiles in a row, at one byte each where all are ASCII characters, as in most text levels.

use std::collections::BTreeMap;

use multiversion::multiversion;

use super::{BitGrid, Tile};

/// Bytes that are counted together. They stay in the first-level cache over a pass for each kind.
const STRETCH: usize = 4096;

/// Up to so many kinds, a pass for each is faster than looking up every tile.
const FEW_KINDS: usize = 3;

/// A list of tiles.
#[derive(Debug, Clone)]
pub struct TileList(Codes);

#[derive(Debug, Clone)]
enum Codes {
    Ascii(Vec<u8>),
    Any(Vec<Tile>),
}

impl From<Vec<Tile>> for TileList {
    fn from(tiles: Vec<Tile>) -> Self {
        match as_ascii(&tiles) {
            Some(bytes) => Self(Codes::Ascii(bytes)),
            None => Self(Codes::Any(tiles)),
        }
    }
}

impl PartialEq for TileList {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl Eq for TileList {}

impl TileList {
    /// The tiles for these integers.
    pub fn of_numbers(numbers: &[u8]) -> Self {
        if numbers.iter().fold(0, |greatest, &number| greatest.max(number)) <= 9 {
            return Self(Codes::Ascii(numbers.iter().map(|number| number | b'0').collect()));
        }
        Self(Codes::Any(numbers.iter().filter_map(|&number| Tile::from_number(number.into())).collect()))
    }

    /// The number of tiles.
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Codes::Ascii(bytes) => bytes.len(),
            Codes::Any(tiles) => tiles.len(),
        }
    }

    /// Whether there is no tile.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The tile at a place, which must be in the list.
    #[inline]
    pub fn at(&self, place: usize) -> Tile {
        match &self.0 {
            Codes::Ascii(bytes) => Tile(bytes[place].into()),
            Codes::Any(tiles) => tiles[place],
        }
    }

    /// The tiles in order.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Tile> {
        (0..self.len()).map(|place| self.at(place))
    }

    /// Replaces each tile by what `change` makes of it.
    pub fn replace_each(&mut self, change: impl Fn(Tile) -> Tile) {
        *self = self.iter().map(change).collect::<Vec<_>>().into();
    }

    /// The number of tiles of each kind.
    pub fn counts(&self) -> BTreeMap<Tile, usize> {
        match &self.0 {
            Codes::Ascii(bytes) => byte_counts(bytes).into_iter().map(|(byte, n)| (Tile(byte.into()), n)).collect(),
            Codes::Any(tiles) => {
                let mut counts = BTreeMap::new();
                for run in tiles.chunk_by(|a, b| a == b) {
                    *counts.entry(run[0]).or_insert(0) += run.len();
                }
                counts
            }
        }
    }

    pub(super) fn set(&mut self, place: usize, tile: Tile) {
        match &mut self.0 {
            Codes::Ascii(bytes) if tile.0 < 128 => bytes[place] = tile.0 as u8,
            Codes::Any(tiles) => tiles[place] = tile,
            Codes::Ascii(_) => {
                let widened = self.iter().collect();
                self.0 = Codes::Any(widened);
                self.set(place, tile);
            }
        }
    }

    /// Which tiles are of the kinds `wanted`, which must be in order, as a grid with rows of `width`.
    pub(super) fn among(&self, width: usize, wanted: &[Tile]) -> BitGrid {
        let height = self.len() / width;
        let Codes::Ascii(bytes) = &self.0 else {
            return BitGrid::from_fn(width, height, |x, y| wanted.binary_search(&self.at(y * width + x)).is_ok());
        };
        let mut is_wanted = [0_u8; 256];
        for tile in wanted.iter().filter(|tile| tile.0 < 128) {
            is_wanted[tile.0 as usize] = 1;
        }
        let bits = |bytes: &[u8]| bytes.iter().rfold(0, |bits, &byte| 2 * bits + u64::from(is_wanted[byte as usize]));
        let (words, rest) = bytes.as_chunks::<64>();
        let mut packed = Vec::with_capacity(words.len() + 2);
        if wanted.len() <= FEW_KINDS {
            packed.resize(words.len(), 0);
            for tile in wanted.iter().filter(|tile| tile.0 < 128) {
                mark_equal(words, tile.0 as u8, &mut packed);
            }
        } else {
            packed.extend(words.iter().map(|word| bits(word)));
        }
        packed.extend([bits(rest), 0]);
        BitGrid::from_packed(width, height, &packed)
    }
}

/// Sets the bit of each byte that is `kind`, eight at a time. All must be below 128.
fn mark_equal(words: &[[u8; 64]], kind: u8, packed: &mut [u64]) {
    const ONES: u64 = 0x0101_0101_0101_0101;
    /// Brings the lowest bit of every byte into the top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    for (word, bits) in words.iter().zip(packed) {
        for (place, &eight) in word.as_chunks::<8>().0.iter().enumerate() {
            let differences = u64::from_le_bytes(eight) ^ (ONES * u64::from(kind));
            let equal = (!(differences + ONES * 0x7f) >> 7) & ONES;
            *bits |= (equal.wrapping_mul(GATHER) >> 56) << (8 * place);
        }
    }
}

#[multiversion(targets("x86_64+avx2"))]
fn as_ascii(tiles: &[Tile]) -> Option<Vec<u8>> {
    if tiles.iter().fold(0, |all, tile| all | tile.0) >= 128 {
        return None;
    }
    let mut bytes = vec![0; tiles.len()];
    for (byte, tile) in bytes.iter_mut().zip(tiles) {
        *byte = tile.0 as u8;
    }
    Some(bytes)
}

/// A level has few kinds, so a vector pass for each is faster than a histogram.
#[multiversion(targets("x86_64+avx2"))]
fn byte_counts(bytes: &[u8]) -> Vec<(u8, usize)> {
    let mut counts = Vec::new();
    let mut is_known = [false; 256];
    for stretch in bytes.chunks(STRETCH) {
        let mut uncounted = stretch.len();
        let mut unseen = stretch.iter();
        let mut index = 0;
        while uncounted > 0 {
            if index == counts.len() {
                let kind = *unseen.find(|&&byte| !is_known[byte as usize]).expect("some bytes are not counted yet");
                is_known[kind as usize] = true;
                counts.push((kind, 0));
            }
            let (kind, total) = &mut counts[index];
            let count = stretch.iter().fold(0_u16, |count, byte| count + u16::from(byte == kind)) as usize;
            *total += count;
            uncounted -= count;
            index += 1;
        }
    }
    counts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn bytes_are_the_tiles_of_their_numbers() {
        for greatest in [9, 10, 255] {
            let numbers = Vec::from_iter(0..=greatest);
            let tiles = numbers.iter().map(|&number| Tile::from_number(number.into()).unwrap());
            assert!(TileList::of_numbers(&numbers).iter().eq(tiles));
        }
    }

    #[test]
    fn equals_a_vector_of_tiles_before_and_after_it_widens() {
        let mut rng = Rng::new(0);
        for (width, height, kinds) in [(1, 1, 128), (31, 3, 2), (64, 2, 128), (65, 70, 128), (201, 45, 5)] {
            let mut tiles: Vec<Tile> = (0..width * height).map(|_| Tile(127 - rng.index(kinds) as u32)).collect();
            let wanted: Vec<Tile> = (0..400).filter(|_| rng.chance(0.5)).map(Tile).collect();
            let mut list = TileList::from(tiles.clone());
            for last in ['#', '\u{80}', 'ģ', '.'].map(Tile::from) {
                tiles[width * height - 1] = last;
                list.set(width * height - 1, last);
                assert!(list.iter().eq(tiles.iter().copied()) && list == tiles.clone().into());
                for wanted in [&wanted[..], &[Tile(0), Tile(126), Tile(300)], &[Tile(127)]] {
                    let plain = BitGrid::from_fn(width, height, |x, y| wanted.contains(&tiles[y * width + x]));
                    assert_eq!(list.among(width, wanted), plain);
                }
                let mut counts = BTreeMap::new();
                for &tile in &tiles {
                    *counts.entry(tile).or_insert(0) += 1;
                }
                assert_eq!(list.counts(), counts);
            }
        }
    }
}
