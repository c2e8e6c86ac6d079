//! A grid of one bit per tile.
//!
//! It is cut into strips 64 columns wide, and a strip's rows lie next to each other in memory. So one
//! vector load takes several rows however narrow the grid is, and the row above is the same load one word
//! earlier. Zero rows around each strip, and one zero strip, stand for the outside: no rule needs a
//! special case at the edge.

use multiversion::multiversion;

use super::Count;

/// How far a [`Window`] sees.
const MARGIN: usize = 2;
/// Rows are visited in bands of this many, which fill the widest vector and leave no remainder.
const BAND: usize = 8;

/// The rows of a band in one strip, with their margins.
type Band = [u64; BAND + 2 * MARGIN];

/// A rectangle of bits. All bits outside it are 0.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct BitGrid {
    width: usize,
    height: usize,
    /// Words from one strip to the next.
    stride: usize,
    words: Vec<u64>,
}

/// One row of one strip, with what lies up to two tiles around it. Column 0 is the lowest bit.
pub struct Window<'a> {
    /// The band in the strip to the left, in this one, and in that to the right.
    bands: [&'a Band; 3],
    row: usize,
}

impl Window<'_> {
    /// For each tile, the bit `dx` columns to its right and `dy` rows below it.
    #[inline(always)]
    pub fn at(&self, dx: isize, dy: isize) -> u64 {
        let [left, centre, right] = self.bands;
        let row = self.row + (MARGIN as isize + dy) as usize;
        match dx {
            0 => centre[row],
            1.. => centre[row] >> dx | right[row] << (64 - dx),
            _ => centre[row] << -dx | left[row] >> (64 + dx),
        }
    }

    /// How many of each tile's eight neighbours are set.
    #[inline(always)]
    pub fn neighbours(&self) -> Count<4> {
        let Count([ones_above, twos_above]) = Count::of(self.at(-1, -1), self.at(0, -1), self.at(1, -1));
        let Count([ones_beside, twos_beside]) = Count::of(self.at(-1, 0), 0, self.at(1, 0));
        let Count([ones_below, twos_below]) = Count::of(self.at(-1, 1), self.at(0, 1), self.at(1, 1));
        let Count([ones, carried_twos]) = Count::of(ones_above, ones_beside, ones_below);
        let Count([twos, fours, eights]) = Count::of(twos_above, twos_beside, twos_below).plus(Count([carried_twos]));
        Count([ones, twos, fours, eights])
    }
}

impl BitGrid {
    /// A grid of zeros.
    pub fn new(width: usize, height: usize) -> Self {
        let stride = height.next_multiple_of(BAND) + 2 * MARGIN;
        Self { width, height, stride, words: vec![0; stride * (width.div_ceil(64) + 1)] }
    }

    /// A grid whose bit in column `x` and row `y` is `bit(x, y)`, asked row by row.
    pub fn from_fn(width: usize, height: usize, mut bit: impl FnMut(usize, usize) -> bool) -> Self {
        Self::from_words(width, height, |left, y| {
            (left..width.min(left + 64)).fold(0, |word, x| word | u64::from(bit(x, y)) << (x - left))
        })
    }

    /// A grid whose 64 bits from column `x` on in row `y` are `word(x, y)`, asked row by row.
    #[inline]
    pub fn from_words(width: usize, height: usize, mut word: impl FnMut(usize, usize) -> u64) -> Self {
        let mut grid = Self::new(width, height);
        for y in 0..height {
            for strip in 0..grid.strips() {
                grid.words[strip * grid.stride + MARGIN + y] = word(strip * 64, y) & column_mask(width, strip);
            }
        }
        grid
    }

    /// A grid whose rows follow each other in `bits` without padding. One spare word must come after them.
    #[inline(always)]
    pub(super) fn from_packed(width: usize, height: usize, bits: &[u64]) -> Self {
        let mut grid = Self::new(width, height);
        for strip in 0..grid.strips() {
            let mask = column_mask(width, strip);
            let mut start = strip * 64;
            for row in &mut grid.words[strip * grid.stride + MARGIN..][..height] {
                let pair = u128::from(bits[start / 64 + 1]) << 64 | u128::from(bits[start / 64]);
                *row = (pair >> (start % 64)) as u64 & mask;
                start += width;
            }
        }
        grid
    }

    /// The number of columns.
    #[inline]
    pub fn width(&self) -> usize {
        self.width
    }

    /// The number of rows.
    #[inline]
    pub fn height(&self) -> usize {
        self.height
    }

    /// The number of tiles.
    #[inline]
    pub fn area(&self) -> usize {
        self.width * self.height
    }

    /// The number of 64-column strips.
    #[inline]
    pub fn strips(&self) -> usize {
        self.width.div_ceil(64)
    }

    /// The rows of one strip, from the top.
    #[inline]
    pub fn strip(&self, strip: usize) -> &[u64] {
        &self.words[strip * self.stride + MARGIN..][..self.height]
    }

    /// The 64 bits of row `y` from column `x` on. Both must be inside the grid.
    #[inline]
    pub fn word_at(&self, x: usize, y: usize) -> u64 {
        let pair = u128::from(self.strip(x / 64)[y]) | u128::from(self.strip(x / 64 + 1)[y]) << 64;
        (pair >> (x % 64)) as u64
    }

    /// The bit in column `x` and row `y`; false outside the grid.
    #[inline]
    pub fn get(&self, x: usize, y: usize) -> bool {
        x < self.width && y < self.height && self.strip(x / 64)[y] >> (x % 64) & 1 == 1
    }

    /// Changes one bit.
    ///
    /// # Panics
    /// If it is outside the grid.
    #[inline]
    pub fn set(&mut self, x: usize, y: usize, bit: bool) {
        let Self { width, height, .. } = *self;
        assert!(x < width && y < height, "tile ({x}, {y}) is outside the {width} x {height} grid");
        let word = &mut self.words[x / 64 * self.stride + MARGIN + y];
        *word = *word & !(1 << (x % 64)) | u64::from(bit) << (x % 64);
    }

    /// The number of set bits.
    pub fn count_ones(&self) -> usize {
        count_ones(&self.words[..self.strips() * self.stride])
    }

    /// The grid with every bit inside it flipped.
    #[must_use]
    pub fn inverted(mut self) -> Self {
        for strip in 0..self.strips() {
            let mask = column_mask(self.width, strip);
            let rows = &mut self.words[strip * self.stride + MARGIN..][..self.height];
            for word in rows {
                *word ^= mask;
            }
        }
        self
    }

    /// Writes `rule` of every window into `output`, which must have the same size.
    ///
    /// Call it from a function with vector dispatch, and mark `rule` `#[inline(always)]`.
    #[inline(always)]
    pub fn map_into(&self, output: &mut Self, rule: impl Fn(&Window) -> u64) {
        assert_eq!((self.width, self.height), (output.width, output.height));
        for strip in 0..self.strips() {
            let columns = column_mask(self.width, strip);
            let rows = &mut output.words[strip * self.stride + MARGIN..(strip + 1) * self.stride - MARGIN];
            for (index, written) in rows.as_chunks_mut().0.iter_mut().enumerate() {
                let bands = self.bands(strip, index * BAND);
                let mut band = [0; BAND];
                for (row, word) in band.iter_mut().enumerate() {
                    let inside = if index * BAND + row < self.height { columns } else { 0 };
                    *word = rule(&Window { bands, row }) & inside;
                }
                *written = band;
            }
        }
    }

    /// For each of the `N` answers of `rule`, how many of the tiles in the first `width` columns and
    /// `height` rows have it set. Call it as [`BitGrid::map_into`].
    #[inline(always)]
    pub fn count_where<const N: usize>(
        &self,
        (width, height): (usize, usize),
        rule: impl Fn(&Window) -> [u64; N],
    ) -> [usize; N] {
        let mut counts = [0; N];
        for strip in 0..width.div_ceil(64) {
            let columns = column_mask(width, strip);
            for top in (0..height).step_by(BAND) {
                let bands = self.bands(strip, top);
                for row in 0..BAND {
                    let inside = if top + row < height { columns } else { 0 };
                    for (count, found) in counts.iter_mut().zip(rule(&Window { bands, row })) {
                        *count += (found & inside).count_ones() as usize;
                    }
                }
            }
        }
        counts
    }

    #[inline(always)]
    fn bands(&self, strip: usize, top: usize) -> [&Band; 3] {
        let band =
            |strip: usize| self.words[strip * self.stride + top..].first_chunk().expect("strips hold whole bands");
        // The zero strip follows the last one, and also serves to the left of the first.
        [band(strip.checked_sub(1).unwrap_or(self.strips())), band(strip), band(strip + 1)]
    }
}

/// The bits of a strip that lie within `width` columns.
#[inline(always)]
fn column_mask(width: usize, strip: usize) -> u64 {
    u64::MAX >> (64 - (width - strip * 64).min(64))
}

#[multiversion(targets("x86_64+avx2+popcnt"))]
fn count_ones(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rng;

    #[test]
    fn windows_see_every_offset_across_strips_and_edges() {
        let mut rng = Rng::new(0);
        for (width, height) in [(1, 1), (63, 4), (64, 5), (65, 7), (128, 2), (130, 9)] {
            let grid = BitGrid::from_fn(width, height, |_, _| rng.chance(0.5));
            for (dx, dy) in (-2..=2).flat_map(|dx| (-2..=2).map(move |dy| (dx, dy))) {
                let mut moved = BitGrid::new(width, height);
                grid.map_into(&mut moved, |window| window.at(dx, dy));
                let plain = |x: usize, y: usize| grid.get(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                assert_eq!(moved, BitGrid::from_fn(width, height, plain));
            }
        }
    }

    #[test]
    fn inverting_leaves_the_outside_empty() {
        assert_eq!(BitGrid::new(70, 3).inverted().count_ones(), 210);
        assert_eq!(BitGrid::new(0, 0).inverted().count_ones(), 0);
    }
}
