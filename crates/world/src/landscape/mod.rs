//! The maps that a design needs of the terrain that it stands on.

mod distance;
mod maps;
mod relief;
mod shape;

pub use maps::Maps;
pub use shape::Shape;

/// A place to the right of and below the landscape's top left corner, in the design's units.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    /// The distance from the left edge.
    pub x: f64,
    /// The distance from the top edge.
    pub y: f64,
}

impl Point {
    /// The length of the straight line to `other`.
    pub fn distance(self, other: Self) -> f64 {
        self.squared_distance(other).sqrt()
    }

    pub(crate) fn squared_distance(self, other: Self) -> f64 {
        let (across, down) = (self.x - other.x, self.y - other.y);
        across * across + down * down
    }
}

/// How a terrain's cells lie in the design's units.
#[derive(Debug, Clone, Copy)]
struct Grid {
    columns: usize,
    rows: usize,
    cell_size: f64,
}

impl Grid {
    /// The cell nearest to `point`.
    fn cell(self, point: Point) -> usize {
        let along = |length: f64, count: usize| ((length / self.cell_size) as u32 as usize).min(count - 1);
        along(point.y, self.rows) * self.columns + along(point.x, self.columns)
    }

    fn centre(self, cell: usize) -> Point {
        let length = |cells: usize| (cells as f64 + 0.5) * self.cell_size;
        Point { x: length(cell % self.columns), y: length(cell / self.columns) }
    }
}
