//! The corners of the walls, and which are in sight of each other.

use crate::syntax::floor::{DOWN, Floor, UP};
use crate::syntax::shadow::{Beam, Cone, Slope, cast};

/// A direction, or a lattice point: the top left of the tile with these coordinates.
pub(super) type Vector = [i32; 2];

/// A lattice point at which a wall turns. A pinch between diagonal solids has two, back to back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Corner {
    pub at: Vector,
    /// Whether one tile at the point is solid. Otherwise the corner is that of a room.
    pub is_outer: bool,
    /// The diagonal that leads into the solid tile of an outer corner, or the open tile of an inner one.
    pub toward: Vector,
    pub piece: u32,
}

impl Corner {
    /// The way from this corner to another.
    pub fn offset_to(&self, other: &Self) -> Vector {
        let [x, y] = self.at;
        let [other_x, other_y] = other.at;
        [other_x - x, other_y - y]
    }

    /// Whether a line that arrives in this direction would go on into the solid tile.
    pub fn is_head_on(&self, arrival: Vector) -> bool {
        self.is_outer && arrival.map(i32::signum) == self.toward
    }

    /// One of the solid tiles that form it.
    pub fn solid_tile(&self) -> Vector {
        let [x, y] = self.toward;
        tile_toward(self.at, [if self.is_outer { x } else { -x }, y])
    }
}

/// The tile that a line enters from a lattice point.
pub(super) fn tile_toward([x, y]: Vector, [dx, dy]: Vector) -> Vector {
    [x - i32::from(dx < 0), y - i32::from(dy < 0)]
}

/// The corner at a lattice point as it looks from the open tile in the direction `[dx, dy]`.
fn corner_at(floor: &Floor, at: Vector, [dx, dy]: Vector, piece: u32) -> Option<Corner> {
    let around = [[-dx, dy], [dx, -dy], [-dx, -dy]];
    let solid = around.map(|diagonal| tile_toward(at, diagonal)).map(|[x, y]| floor.is_solid(x, y));
    let (is_outer, toward) = match solid {
        [true, true, _] => (false, [dx, dy]),
        [true, false, false] => (true, around[0]),
        [false, true, false] => (true, around[1]),
        [false, false, true] => (true, around[2]),
        _ => return None,
    };
    Some(Corner { at, is_outer, toward, piece })
}

/// The corners on the upper or lower edge of a span, from the left.
fn corners_on(floor: &Floor, index: usize, direction: usize) -> impl Iterator<Item = Corner> {
    let span = &floor.spans[index];
    let y = if direction == DOWN { span.y + 1 } else { span.y };
    let dy = if direction == DOWN { -1 } else { 1 };
    let others = span.next[direction].clone().map(|other| &floor.spans[other as usize]);
    let between = others.flat_map(|other| [other.left, other.right]).filter(|&x| span.left < x && x < span.right);
    let columns = [span.left].into_iter().chain(between).chain([span.right]);
    columns.filter_map(move |x| corner_at(floor, [x, y], [if x == span.right { -1 } else { 1 }, dy], span.piece))
}

/// Reports each pair of corners in sight, the upper one first, for as long as `report` returns true.
///
/// Two corners are in sight when they differ in both coordinates, and the segment between them touches
/// no solid except at its ends.
pub(super) fn each_sight(floor: &Floor, mut report: impl FnMut(&Corner, &Corner) -> bool) {
    let mut lower = Vec::new();
    let mut bounds = vec![0];
    for index in 0..floor.spans.len() {
        lower.extend(corners_on(floor, index, DOWN));
        bounds.push(lower.len());
    }
    let mut pending = Vec::new();
    let mut wanted = true;
    for index in 0..floor.spans.len() {
        for from in corners_on(floor, index, UP) {
            let [from_x, _] = from.at;
            let columns_to = |&Corner { at: [x, _], .. }: &Corner| x - from_x;
            let mut enter = |Beam { span, cone, exit }| {
                let slope = |to: &Corner| Slope { side: 2 * columns_to(to), along: exit };
                let edge = &lower[bounds[span]..bounds[span + 1]];
                let lit = &edge[edge.partition_point(|to| !cone.left.is_left_of(slope(to)))..];
                for to in lit.iter().take_while(|to| slope(to).is_left_of(cone.right)) {
                    if wanted && columns_to(to) != 0 {
                        wanted = report(&from, to);
                    }
                }
            };
            let start = Beam { span: index, cone: Cone::HALF_PLANE, exit: 2 };
            enter(start);
            cast(floor, 2 * from_x, start, DOWN, &mut pending, enter);
            if !wanted {
                return;
            }
        }
    }
}
