//! Turns the outlines of features into cells.

use pcgkit_core::Terrain;

use super::Point;

/// Where a feature lies, in cells from the top left corner. It may reach beyond the landscape.
#[derive(Debug, Clone, PartialEq)]
pub enum Shape {
    /// An outline and its holes. It covers the cells whose centres lie inside.
    Polygon(Vec<Vec<Point>>),
    /// A path, or a single point. It covers the cells that it passes through.
    Line(Vec<Point>),
}

impl Shape {
    /// Calls `cover` with each cell under the shape.
    pub fn rasterise(&self, land: &Terrain, cover: &mut impl FnMut(usize)) {
        match self {
            Self::Polygon(rings) => fill(rings, land, cover),
            Self::Line(points) => {
                let next = points.iter().skip(1).chain(points.last());
                for (&from, &to) in points.iter().zip(next) {
                    trace(from, to, land, cover);
                }
            }
        }
    }
}

/// The first of `count` cells whose centre is at or past `position`.
fn first_centre(position: f64, count: usize) -> usize {
    ((position - 0.5).ceil() as usize).min(count)
}

/// Scan lines with the even-odd rule, so that holes need no direction.
fn fill(rings: &[Vec<Point>], land: &Terrain, cover: &mut impl FnMut(usize)) {
    let mut crossings = Vec::new();
    for (a, b) in rings.iter().flat_map(|ring| ring.iter().zip(ring.iter().cycle().skip(1))) {
        for row in first_centre(a.y.min(b.y), land.rows())..first_centre(a.y.max(b.y), land.rows()) {
            let along = (row as f64 + 0.5 - a.y) / (b.y - a.y);
            crossings.push(row * land.columns() + first_centre(a.x + along * (b.x - a.x), land.columns()));
        }
    }
    crossings.sort_unstable();
    for &[start, end] in crossings.as_chunks().0 {
        for cell in start..end {
            cover(cell);
        }
    }
}

fn trace(from: Point, to: Point, land: &Terrain, cover: &mut impl FnMut(usize)) {
    let [top, bottom] = if from.y <= to.y { [from, to] } else { [to, from] };
    let cells = |low: f64, high: f64, count: usize| low as usize..((high.floor() + 1.0) as usize).min(count);
    let x_at = |y: f64| top.x + (y.clamp(top.y, bottom.y) - top.y) / (bottom.y - top.y) * (bottom.x - top.x);
    for row in cells(top.y, bottom.y, land.rows()) {
        let [a, b] = if top.y == bottom.y { [top.x, bottom.x] } else { [x_at(row as f64), x_at(row as f64 + 1.0)] };
        for column in cells(a.min(b), a.max(b), land.columns()) {
            cover(row * land.columns() + column);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::landscape;

    fn drawn(shape: &Shape) -> String {
        let mut cells = [b'.'; 25];
        shape.rasterise(&landscape(5, 10.0, |_, _| (0.0, "grass")), &mut |cell| cells[cell] = b'#');
        cells.chunks(5).map(String::from_utf8_lossy).collect::<Vec<_>>().join(" ")
    }

    /// From tenths of a cell.
    fn points(pairs: &[(i32, i32)]) -> Vec<Point> {
        pairs.iter().map(|&(x, y)| Point { x: f64::from(x) / 10.0, y: f64::from(y) / 10.0 }).collect()
    }

    #[test]
    fn a_polygon_keeps_its_hole_and_is_cut_at_the_edge() {
        let outline = points(&[(10, -90), (900, -90), (900, 40), (10, 40)]);
        let hole = points(&[(20, 10), (40, 10), (20, 32), (20, 10)]);
        assert_eq!(drawn(&Shape::Polygon(vec![outline, hole])), ".#### .#..# .#.## .#### .....");
    }

    #[test]
    fn lines_are_unbroken_and_points_take_one_cell() {
        assert_eq!(drawn(&Shape::Line(points(&[(-50, 5), (15, 5), (36, 27)]))), "##... .##.. ..##. ..... .....");
        assert_eq!(drawn(&Shape::Line(points(&[(45, 32)]))), "..... ..... ..... ....# .....");
        assert!(!drawn(&Shape::Line(points(&[(-5, 20), (-3, 40)]))).contains('#'));
    }
}
