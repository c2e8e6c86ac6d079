//! Counts over levels that are laid on top of each other.

use std::collections::BTreeMap;

use pcgkit_core::grid::BitGrid;
use serde::Serialize;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum Alignment {
    TopLeft,
    TopRight,
    BottomLeft,
    BottomRight,
    Centre,
    Start,
    /// To the size of the first source's first level.
    Stretch,
}

impl Alignment {
    /// Where a floor of this size lies. `start` is its player's tile.
    pub fn bounds(self, [width, height]: [usize; 2], start: Option<[usize; 2]>) -> Option<Bounds> {
        let [x, y] = match self {
            Self::TopLeft | Self::Stretch => [0, 0],
            Self::TopRight => [width, 0],
            Self::BottomLeft => [0, height],
            Self::BottomRight => [width, height],
            Self::Centre => [width / 2, height / 2],
            Self::Start => start?,
        };
        Some(Bounds { left: -(x as isize), top: -(y as isize), width, height })
    }
}

/// A rectangle, counted from the point that all levels share.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bounds {
    pub left: isize,
    pub top: isize,
    pub width: usize,
    pub height: usize,
}

impl Bounds {
    pub fn area(self) -> usize {
        self.width * self.height
    }

    pub fn union(self, other: Self) -> Self {
        if self.area() == 0 || other.area() == 0 {
            return if self.area() == 0 { other } else { self };
        }
        let left = self.left.min(other.left);
        let top = self.top.min(other.top);
        let right = (self.left + self.width as isize).max(other.left + other.width as isize);
        let bottom = (self.top + self.height as isize).max(other.top + other.height as isize);
        Self { left, top, width: (right - left) as usize, height: (bottom - top) as usize }
    }

    /// The place, in a list of this one's cells, of the first cell in a row of `inner`.
    fn start_of_row(self, inner: Self, row: usize) -> usize {
        ((inner.top - self.top) as usize + row) * self.width + (inner.left - self.left) as usize
    }
}

/// One tag of one source. It grows to hold all that is added.
#[derive(Debug, Clone, Default)]
pub(super) struct Canvas {
    pub bounds: Bounds,
    /// Row by row.
    pub hits: Vec<u32>,
    /// How many levels had each extent.
    extents: BTreeMap<Bounds, u32>,
}

impl Canvas {
    pub fn add(&mut self, tiles: &BitGrid, bounds: Bounds) {
        self.cover(bounds);
        *self.extents.entry(bounds).or_default() += 1;
        for strip in 0..tiles.strips() {
            for (y, &word) in tiles.strip(strip).iter().enumerate() {
                let first = self.bounds.start_of_row(bounds, y) + 64 * strip;
                let mut left = word;
                while left != 0 {
                    self.hits[first + left.trailing_zeros() as usize] += 1;
                    left &= left - 1;
                }
            }
        }
    }

    pub fn merge(&mut self, mut other: Self) {
        self.cover(other.bounds);
        other.cover(self.bounds);
        for (own, others) in self.hits.iter_mut().zip(other.hits) {
            *own += others;
        }
        for (bounds, count) in other.extents {
            *self.extents.entry(bounds).or_default() += count;
        }
    }

    pub fn cover(&mut self, bounds: Bounds) {
        let wider = self.bounds.union(bounds);
        if wider == self.bounds {
            return;
        }
        let mut hits = vec![0; wider.area()];
        for (row, old) in self.hits.chunks(self.bounds.width.max(1)).enumerate() {
            hits[wider.start_of_row(self.bounds, row)..][..old.len()].copy_from_slice(old);
        }
        self.bounds = wider;
        self.hits = hits;
    }

    /// The number of levels that were added.
    pub fn levels(&self) -> usize {
        self.extents.values().map(|&count| count as usize).sum()
    }

    /// For each cell, how many levels reach it.
    pub fn coverage(&self) -> Vec<u32> {
        let mut counts = vec![0; self.bounds.area()];
        for (&extent, &levels) in &self.extents {
            for row in 0..extent.height {
                for count in &mut counts[self.bounds.start_of_row(extent, row)..][..extent.width] {
                    *count += levels;
                }
            }
        }
        counts
    }
}

/// The tiles at another size. A cell is set if any tile under it is, so that a lone key is never lost.
pub(super) fn stretched(tiles: &BitGrid, [width, height]: [usize; 2]) -> BitGrid {
    let under = |cell: usize, cells: usize, tiles: usize| {
        let first = cell * tiles / cells;
        first..((cell + 1) * tiles / cells).max(first + 1)
    };
    BitGrid::from_fn(width, height, |x, y| {
        under(y, height, tiles.height()).any(|row| under(x, width, tiles.width()).any(|column| tiles.get(column, row)))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A level of 1 x 1 and one of 3 x 2, each with its top left tile set.
    fn hits_and_coverage(alignment: Alignment) -> (Vec<u32>, Vec<u32>) {
        let mut canvases = [Canvas::default(), Canvas::default()];
        for (canvas, size) in canvases.iter_mut().zip([[1, 1], [3, 2]]) {
            let tiles = BitGrid::from_fn(size[0], size[1], |x, y| x == 0 && y == 0);
            canvas.add(&tiles, alignment.bounds(size, Some([size[0] - 1, 0])).unwrap());
        }
        let [mut first, second] = canvases;
        first.merge(second);
        (first.hits.clone(), first.coverage())
    }

    #[test]
    fn the_small_level_lies_where_the_alignment_says() {
        for (alignment, cell) in [
            (Alignment::TopLeft, 0),
            (Alignment::TopRight, 2),
            (Alignment::BottomLeft, 3),
            (Alignment::BottomRight, 5),
            (Alignment::Centre, 4),
            (Alignment::Start, 2),
        ] {
            let mut hits = vec![1, 0, 0, 0, 0, 0];
            let mut coverage = vec![1; 6];
            hits[cell] += 1;
            coverage[cell] += 1;
            assert_eq!(hits_and_coverage(alignment), (hits, coverage), "{alignment:?}");
        }
    }

    #[test]
    fn stretching_loses_no_tile() {
        let last = BitGrid::from_fn(5, 1, |x, _| x == 4);
        assert_eq!(stretched(&last, [2, 1]), BitGrid::from_fn(2, 1, |x, _| x == 1));
        assert_eq!(stretched(&last, [10, 2]), BitGrid::from_fn(10, 2, |x, _| x >= 8));
    }
}
