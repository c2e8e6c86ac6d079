//! Places and outlines on a figure. The origin is at the top left, and y grows downward.

use std::f64::consts::TAU;

/// An x and a y.
pub type Point = (f64, f64);

/// An upright rectangle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rect {
    /// The left edge.
    pub x: f64,
    /// The top edge.
    pub y: f64,
    /// The extent to the right.
    pub width: f64,
    /// The extent downward.
    pub height: f64,
}

impl Rect {
    /// A rectangle from its top left corner and size.
    pub fn new(x: f64, y: f64, width: f64, height: f64) -> Self {
        Self { x, y, width, height }
    }

    /// The rectangle with these opposite corners.
    pub fn between(a: Point, b: Point) -> Self {
        Self::new(a.0.min(b.0), a.1.min(b.1), (a.0 - b.0).abs(), (a.1 - b.1).abs())
    }

    /// The right edge.
    pub fn right(&self) -> f64 {
        self.x + self.width
    }

    /// The bottom edge.
    pub fn bottom(&self) -> f64 {
        self.y + self.height
    }

    /// The middle.
    pub fn centre(&self) -> Point {
        (self.x + self.width / 2.0, self.y + self.height / 2.0)
    }

    /// What is left inside these margins.
    #[must_use]
    pub fn inset(&self, left: f64, top: f64, right: f64, bottom: f64) -> Self {
        Self::new(self.x + left, self.y + top, self.width - left - right, self.height - top - bottom)
    }

    /// The largest centred rectangle inside it whose width over height is `aspect`.
    #[must_use]
    pub fn fit(&self, aspect: f64) -> Self {
        let width = self.width.min(self.height * aspect);
        let height = width / aspect;
        let (x, y) = self.centre();
        Self::new(x - width / 2.0, y - height / 2.0, width, height)
    }
}

/// Straight lines through points, in any number of pieces. Where filled pieces overlap they leave a hole.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Path {
    /// The points of each piece.
    pub pieces: Vec<Vec<Point>>,
    /// Whether each piece returns to its start.
    pub closed: bool,
}

impl Path {
    /// An open line, broken wherever a coordinate is not a number.
    pub fn line(points: impl IntoIterator<Item = Point>) -> Self {
        let points: Vec<Point> = points.into_iter().collect();
        let pieces = points.split(|(x, y)| !(x + y).is_finite()).filter(|piece| piece.len() > 1);
        Self { pieces: pieces.map(<[Point]>::to_vec).collect(), closed: false }
    }

    /// A closed outline.
    pub fn polygon(points: impl IntoIterator<Item = Point>) -> Self {
        Self { closed: true, ..Self::line(points) }
    }

    /// The outline of a circle.
    pub fn circle(centre: Point, radius: f64) -> Self {
        Self::polygon(arc(centre, radius, 0.0, 1.0))
    }

    /// The outline of a slice of a disc between two shares of a turn, clockwise from the top.
    pub fn sector(centre: Point, radius: f64, from: f64, to: f64) -> Self {
        Self::polygon(arc(centre, radius, from, to).chain([centre]))
    }
}

fn arc((x, y): Point, radius: f64, from: f64, to: f64) -> impl Iterator<Item = Point> {
    let steps = (radius as usize).clamp(24, 180);
    let angles = (0..=steps).map(move |step| TAU * (from + (to - from) * step as f64 / steps as f64));
    angles.map(move |angle| (x + radius * angle.sin(), y - radius * angle.cos()))
}

impl From<Rect> for Path {
    fn from(rect: Rect) -> Self {
        Self::polygon([
            (rect.x, rect.y),
            (rect.right(), rect.y),
            (rect.right(), rect.bottom()),
            (rect.x, rect.bottom()),
        ])
    }
}
