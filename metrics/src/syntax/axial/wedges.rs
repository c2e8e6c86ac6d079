//! The wedges with which a reduced map keeps a loop of lines around every island.
//!
//! From each corner, rays go to the corners in sight on other islands. Two successive rays bound a
//! wedge, and some line must go on crossing it (Turner, Penn and Hillier, "An Algorithmic Definition of
//! the Axial Map").
//!
//! A line that ends at the corner cuts all its rays. In depthmapX that holds at a line's right end, while
//! at its left end it cuts only those on one side, so the result there depends on how the map lies.

use super::corners::{Corner, Vector};
use super::index::{Index, LineSet};
use super::line::{Form, Line, extend};
use crate::syntax::floor::Floor;

/// The angle between two rays from one corner. It turns from the first to the second as x does to y.
pub(super) struct Wedge {
    corner: Corner,
    rays: [Line; 2],
}

impl Wedge {
    /// Those of the words `among` that cut one of its rays.
    pub fn cutting(&self, ray: usize, index: &Index, among: impl Iterator<Item = (usize, u64)>) -> LineSet {
        let ray = &self.rays[ray];
        let own = ray.form();
        let [toward_x, toward_y] = self.corner.toward.map(f64::from);
        let solid = [toward_x, toward_y, 0.0];
        index.select(
            ray,
            among,
            #[inline(always)]
            |line: &Form| {
                let near = line.side(own.ends[0]);
                let far = line.side(own.ends[1]);
                let passes = own.side(line.ends[0]) * own.side(line.ends[1]) < 0.0;
                // A line that grazes the corner does not cut the rays between itself and the solid.
                !((near == 0.0) & passes & (far * line.side(solid) > 0.0))
            },
        )
    }

    /// Those of the bit set `among` that cut both rays.
    pub fn crossing(&self, index: &Index, among: &[u64]) -> LineSet {
        let first = self.cutting(0, index, among.iter().copied().enumerate());
        self.cutting(1, index, first.into_iter())
    }

    /// Whether the two lines cross within its angle, at under 90 degrees from both rays.
    pub fn holds_crossing(&self, first: &Form, second: &Form) -> bool {
        let [a1, b1, c1] = first.equation.map(|n| n as i128);
        let [a2, b2, c2] = second.equation.map(|n| n as i128);
        let x = b1 * c2 - b2 * c1;
        let y = c1 * a2 - c2 * a1;
        let w = a1 * b2 - a2 * b1;
        let [from_x, from_y] = self.corner.at.map(i128::from);
        let (x, y) = ((x - from_x * w) * w.signum(), (y - from_y * w) * w.signum());
        let [[x1, y1], [x2, y2]] = self.rays.map(|ray| ray.direction.map(i128::from));
        first.meets(second) && x1 * y >= y1 * x && x * y2 >= y * x2 && x * x1 + y * y1 > 0 && x * x2 + y * y2 > 0
    }
}

/// A corner as it is seen from another.
struct View<'a> {
    from: &'a Corner,
    to: &'a Corner,
}

/// The wedges of a map whose pairs of corners in sight are `sights`.
pub(super) fn wedges(floor: &Floor, sights: &[[Corner; 2]]) -> Vec<Wedge> {
    let islands = Islands::new(floor);
    let apart = sights.iter().filter(|[from, to]| islands.of(from) != islands.of(to));
    let mut views: Vec<View> = apart.flat_map(|[from, to]| [View { from, to }, View { from: to, to: from }]).collect();
    views.sort_by_cached_key(|View { from, to }| {
        let [dx, dy] = from.offset_to(to);
        let first_open = quadrant(from.toward) + u32::from(from.is_outer);
        // Within a quadrant the slope rises with the angle, and its bits are in order or in reverse.
        let slope = (f64::from(dy) / f64::from(dx)).to_bits();
        (from.at, from.toward, (quadrant([dx, dy]) + 4 - first_open) % 4, if dx * dy > 0 { slope } else { !slope })
    });
    let mut wedges = Vec::new();
    for fan in views.chunk_by(|first, second| first.from == second.from) {
        let rays: Vec<[Line; 2]> = fan.iter().map(|view| rays(floor, view.from, view.to)).collect();
        for &[[_, first_ray], [second_ray, _]] in rays.array_windows() {
            wedges.push(Wedge { corner: *fan[0].from, rays: [first_ray, second_ray] });
        }
    }
    wedges
}

/// The quadrant of a direction: 0 between the positive x and y axes, and counting on as x turns to y.
fn quadrant([dx, dy]: Vector) -> u32 {
    2 * u32::from(dy < 0) + u32::from((dx < 0) != (dy < 0))
}

/// The rays to a corner that bound the wedges before and after it. On the open side of a corner that it
/// grazes, a ray goes on to the wall.
fn rays(floor: &Floor, from: &Corner, to: &Corner) -> [Line; 2] {
    let short = Line::between(from, to);
    if !to.is_outer || to.is_head_on(short.direction) {
        return [short; 2];
    }
    let long = Line { ends: [short.ends[0], extend(floor, to.at, short.direction)], ..short };
    let [dx, dy] = short.direction;
    let [toward_x, toward_y] = to.toward;
    let solid_is_after = dx * toward_y > dy * toward_x;
    if solid_is_after { [long, short] } else { [short, long] }
}

/// Groups of solid tiles that are joined by edges or corners, on the map with a solid frame around it.
struct Islands {
    labels: Vec<u32>,
    columns: i32,
}

impl Islands {
    fn new(floor: &Floor) -> Self {
        let (width, height) = floor.size();
        let mut islands = Self { labels: vec![0; (width + 2) as usize * (height + 2) as usize], columns: width + 2 };
        let mut pending = Vec::new();
        for (label, start) in (1..).zip((-1..=height).flat_map(|y| (-1..=width).map(move |x| [x, y]))) {
            let mut claim = |[x, y]: Vector, pending: &mut Vec<Vector>| {
                let index = islands.index([x, y]);
                let is_framed = (-1..=width).contains(&x) && (-1..=height).contains(&y);
                if is_framed && islands.labels[index] == 0 && floor.is_solid(x, y) {
                    islands.labels[index] = label;
                    pending.push([x, y]);
                }
            };
            claim(start, &mut pending);
            while let Some([x, y]) = pending.pop() {
                for dy in [-1, 0, 1] {
                    for dx in [-1, 0, 1] {
                        claim([x + dx, y + dy], &mut pending);
                    }
                }
            }
        }
        islands
    }

    fn index(&self, [x, y]: Vector) -> usize {
        ((y + 1) * self.columns + x + 1) as usize
    }

    fn of(&self, corner: &Corner) -> u32 {
        self.labels[self.index(corner.solid_tile())]
    }
}
