//! Lines with exact ends.
//!
//! A line runs through two lattice points and ends on a tile's edge, so its ends are fractions with
//! small denominators. Whether two lines meet is then a matter of integers below 2^53, which `f64`
//! holds exactly and vector units multiply quickly.

use super::corners::{Corner, Vector, tile_toward};
use crate::syntax::floor::Floor;

/// The point (`x / w`, `y / w`). A lattice point has `w` 1.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Point {
    pub x: i32,
    pub y: i32,
    pub w: i32,
}

impl Point {
    pub fn lattice([x, y]: Vector) -> Self {
        Self { x, y, w: 1 }
    }

    pub fn coordinates(self) -> [f64; 2] {
        [self.x, self.y].map(|part| f64::from(part) / f64::from(self.w))
    }
}

/// A segment through open space that is neither horizontal nor vertical.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Line {
    pub(super) ends: [Point; 2],
    /// A lattice point on it.
    pub(super) anchor: Vector,
    /// From the first end to the second, in lowest terms.
    pub(super) direction: Vector,
    /// The piece of the floor that it lies in.
    pub(crate) piece: u32,
}

impl Line {
    /// The segment from one corner to another.
    pub(super) fn between(from: &Corner, to: &Corner) -> Self {
        let offset = from.offset_to(to);
        // Euclid's algorithm.
        let [mut divisor, mut rest] = offset.map(i32::abs);
        while rest != 0 {
            (divisor, rest) = (rest, divisor % rest);
        }
        let direction = offset.map(|part| part / divisor);
        Self { ends: [from.at, to.at].map(Point::lattice), anchor: from.at, direction, piece: from.piece }
    }

    /// Its ends as `[x1, y1, x2, y2]`, the left one first. Tile (x, y) spans x to x + 1 and y to y + 1.
    pub fn coordinates(&self) -> [f64; 4] {
        let [[x1, y1], [x2, y2]] = self.ends.map(Point::coordinates);
        if x1 < x2 { [x1, y1, x2, y2] } else { [x2, y2, x1, y1] }
    }

    /// Its length, the same to the last digit however the map is turned.
    pub fn length(&self) -> f64 {
        let [[x1, y1, w1], [x2, y2, w2]] = self.ends.map(|end| [end.x, end.y, end.w].map(i64::from));
        let dx = (x2 * w1 - x1 * w2) as f64 / (w1 * w2) as f64;
        let dy = (y2 * w1 - y1 * w2) as f64 / (w1 * w2) as f64;
        (dx * dx + dy * dy).sqrt()
    }

    /// Whether it runs through the inside of the square of this side whose top left is `corner`.
    pub(crate) fn enters_square(&self, corner: [u32; 2], side: u32) -> bool {
        let [left, top] = corner.map(f64::from);
        let side = f64::from(side);
        let [x1, y1, x2, y2] = self.coordinates();
        let form = self.form();
        let sides =
            [[0.0, 0.0], [side, 0.0], [0.0, side], [side, side]].map(|[x, y]| form.side([left + x, top + y, 1.0]));
        (x1 < left + side && x2 > left && y1.min(y2) < top + side && y1.max(y2) > top)
            && sides.iter().any(|&side| side < 0.0)
            && sides.iter().any(|&side| side > 0.0)
    }

    pub(super) fn form(&self) -> Form {
        let [x, y] = self.anchor.map(f64::from);
        let [dx, dy] = self.direction.map(f64::from);
        let [left, _, right, _] = self.coordinates();
        let ends = self.ends.map(|end| [end.x, end.y, end.w].map(f64::from));
        Form { equation: [-dy, dx, dy * x - dx * y], ends, left, right, piece: self.piece.into() }
    }
}

/// Where a line that goes on from the lattice point `from` would enter a solid or pass through a pinch.
pub(super) fn extend(floor: &Floor, from: Vector, direction: Vector) -> Point {
    let [step_x, step_y] = direction.map(i32::signum);
    let [run, rise] = direction.map(i32::abs);
    let [from_x, from_y] = from;
    let [mut x, mut y] = tile_toward(from, direction);
    // The next edges to cross are this many columns and rows away.
    let mut columns = 1;
    let mut rows = 1;
    loop {
        let across = from_x + step_x * columns;
        let down = from_y + step_y * rows;
        let order = (columns * rise).cmp(&(rows * run));
        if order.is_lt() && floor.is_solid(x + step_x, y) {
            return Point { x: across * run, y: from_y * run + step_y * columns * rise, w: run };
        }
        if order.is_gt() && floor.is_solid(x, y + step_y) {
            return Point { x: from_x * rise + step_x * rows * run, y: down * rise, w: rise };
        }
        if order.is_eq()
            && (floor.is_solid(x + step_x, y + step_y)
                || floor.is_solid(x + step_x, y) && floor.is_solid(x, y + step_y))
        {
            return Point::lattice([across, down]);
        }
        if order.is_le() {
            x += step_x;
            columns += 1;
        }
        if order.is_ge() {
            y += step_y;
            rows += 1;
        }
    }
}

/// A line as the numbers that tests on it need.
#[derive(Debug, Clone, Copy)]
pub(super) struct Form {
    /// `a`, `b` and `c` of `ax + by + c = 0`.
    pub equation: [f64; 3],
    /// `x`, `y` and `w` of each end.
    pub ends: [[f64; 3]; 2],
    pub left: f64,
    pub right: f64,
    pub piece: f64,
}

impl Form {
    /// Positive on one side, negative on the other and exactly 0 on the line. With `w` 0, a direction.
    #[inline(always)]
    pub fn side(&self, [x, y, w]: [f64; 3]) -> f64 {
        let [a, b, c] = self.equation;
        a * x + b * y + c * w
    }

    /// Whether the two share a point. Lines of different pieces do not, even at a pinch.
    #[inline(always)]
    pub fn meets(&self, other: &Self) -> bool {
        (self.side(other.ends[0]) * self.side(other.ends[1]) <= 0.0)
            & (other.side(self.ends[0]) * other.side(self.ends[1]) <= 0.0)
            & (self.left <= other.right)
            & (other.left <= self.right)
            & (self.piece == other.piece)
    }
}
