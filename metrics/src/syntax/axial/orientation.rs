//! Breaks ties between lines in a way that does not depend on how the map lies.
//!
//! Of the eight ways to flip and turn a map, one is standard: that which comes first when they are read
//! as text. Lines of equal rank are taken in the order of their places in that one.

use super::line::Line;
use crate::syntax::floor::Floor;

#[derive(Debug, Clone, Copy)]
pub(super) struct Orientation {
    size: [i32; 2],
    flips: [bool; 2],
    transposed: bool,
}

impl Orientation {
    pub fn standard(floor: &Floor) -> Self {
        let size = floor.size().into();
        let way = |bits: u8| Self { size, flips: [bits & 1 != 0, bits & 2 != 0], transposed: bits & 4 != 0 };
        let mut best = way(0);
        for other in (1..8).map(way) {
            let by_shape = other.swap(size).cmp(&best.swap(size));
            if by_shape.then_with(|| other.read(floor).cmp(best.read(floor))).is_lt() {
                best = other;
            }
        }
        best
    }

    /// A key that sorts lines by where their ends are.
    pub fn place(&self, line: &Line) -> [[u32; 2]; 2] {
        let mut ends = line.ends.map(|end| {
            let scaled = self.flip([end.x, end.y], self.size.map(|side| side * end.w));
            // Sixteen bits of the fraction are enough to tell the ends of equally long lines apart.
            self.swap(scaled).map(|part| ((i64::from(part) << 16) / i64::from(end.w)) as u32)
        });
        ends.sort_unstable();
        ends
    }

    fn swap(&self, [x, y]: [i32; 2]) -> [i32; 2] {
        if self.transposed { [y, x] } else { [x, y] }
    }

    fn flip(&self, point: [i32; 2], greatest: [i32; 2]) -> [i32; 2] {
        [0, 1].map(|axis| if self.flips[axis] { greatest[axis] - point[axis] } else { point[axis] })
    }

    /// Whether each tile is solid, row by row, with the map lying this way.
    fn read(self, floor: &Floor) -> impl Iterator<Item = bool> {
        let [width, height] = self.swap(self.size);
        (0..height).flat_map(move |row| (0..width).map(move |column| [column, row])).map(move |tile| {
            let [x, y] = self.flip(self.swap(tile), self.size.map(|side| side - 1));
            floor.is_solid(x, y)
        })
    }
}
