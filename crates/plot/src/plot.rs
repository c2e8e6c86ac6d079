//! A pair of axes on a figure, and marks placed by their data values.

use pcgkit_core::Picture;

use crate::{Align, Axis, Colour, Figure, Item, Path, Point, Rect, Stroke, theme};

const TICK: f64 = 4.0;
const LONGEST_NAME: f64 = 150.0;

/// Axes that are being drawn on. Marks are clipped to them until the plot is dropped.
pub struct Plot<'a> {
    /// The figure, for anything that the plot has no method for.
    pub figure: &'a mut Figure,
    /// The part of the figure that holds the data.
    pub area: Rect,
    /// The horizontal axis.
    pub x: Axis,
    /// The vertical axis.
    pub y: Axis,
}

impl<'a> Plot<'a> {
    /// Axes with a light grid that fill `cell`, their labels included. The top margin holds a title.
    pub fn new(figure: &'a mut Figure, cell: Rect, x: Axis, y: Axis) -> Self {
        let left = (widest(&y_ticks(&y, cell.height - 72.0)) + if y.label.is_empty() { 20.0 } else { 42.0 }).max(68.0);
        let slant = slanted_drop(&x, cell.width - left - 20.0).unwrap_or(0.0);
        let plot = Self::within(figure, cell.inset(left, 26.0, 20.0, 46.0 + slant), x, y);
        let (area, faint) = (plot.area, Stroke::new(theme::FAINT, 0.7));
        for (value, _) in y_ticks(&plot.y, area.height).into_iter().filter(|_| !plot.y.is_names()) {
            let level = plot.place((plot.x.low, value)).1;
            plot.figure.segment((area.x, level), (area.right(), level), faint);
        }
        plot
    }

    /// Axes without a grid whose data take exactly `area`; the labels go outside it.
    pub fn within(figure: &'a mut Figure, area: Rect, x: Axis, y: Axis) -> Self {
        figure.items.push(Item::Clip(Some(area)));
        Self { figure, area, x, y }
    }

    /// Where a data point lies on the figure.
    pub fn place(&self, (x, y): Point) -> Point {
        (self.area.x + self.x.share(x) * self.area.width, self.area.bottom() - self.y.share(y) * self.area.height)
    }

    /// Writes a title over the left end, and a remark over the right end if there is room for it.
    pub fn title(&mut self, title: &str, remark: &str) {
        let (area, style) = (self.area, crate::TextStyle { bold: true, ..theme::SMALL.aligned(Align::Left) });
        self.figure.text(style.fitted(title, area.width), (area.x, area.y - 12.0), style);
        if style.width(title) + theme::NOTE.width(remark) + 10.0 <= area.width {
            self.figure.text(remark, (area.right(), area.y - 12.0), theme::NOTE.aligned(Align::Right));
        }
    }

    /// A line through the points, with a gap wherever one is undefined.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, stroke: Stroke) {
        let path = Path::line(points.into_iter().map(|point| self.place(point)));
        self.figure.stroke(path, stroke);
    }

    /// A disc at each defined point.
    pub fn dots(&mut self, points: impl IntoIterator<Item = Point>, radius: f64, colour: Colour) {
        let places: Vec<Point> = points.into_iter().map(|point| self.place(point)).collect();
        self.figure.dots(places, radius, colour);
    }

    /// Fills the area inside these rings; a ring inside another is a hole.
    pub fn fill(&mut self, rings: &[Vec<Point>], colour: Colour) {
        let pieces = rings.iter().map(|ring| ring.iter().map(|&point| self.place(point)).collect()).collect();
        self.figure.fill(Path { pieces, closed: true }, colour);
    }

    /// A band through `(x, low, high)`, with a gap wherever one is undefined.
    pub fn band(&mut self, spans: impl IntoIterator<Item = (f64, f64, f64)>, colour: Colour) {
        let spans: Vec<_> = spans.into_iter().collect();
        for piece in spans.split(|(x, low, high)| !(x + low + high).is_finite()) {
            let ring = piece.iter().map(|span| (span.0, span.1)).chain(piece.iter().rev().map(|span| (span.0, span.2)));
            self.fill(&[ring.collect()], colour);
        }
    }

    /// Fills the rectangle with these opposite corners.
    pub fn rect(&mut self, corner: Point, opposite: Point, colour: Colour) {
        if (corner.0 + corner.1 + opposite.0 + opposite.1).is_finite() {
            self.figure.fill(Rect::between(self.place(corner), self.place(opposite)), colour);
        }
    }

    /// Shades the whole height between two values of x.
    pub fn shade(&mut self, from: f64, to: f64, colour: Colour) {
        self.rect((from, self.y.low), (to, self.y.high), colour);
    }

    /// An upright or level error bar between two points, with a cap at each end.
    pub fn error_bar(&mut self, from: Point, to: Point, stroke: Stroke) {
        let (dx, dy) = if from.0 == to.0 { (3.0, 0.0) } else { (0.0, 3.0) };
        let (from, to) = (self.place(from), self.place(to));
        self.figure.segment(from, to, stroke);
        for (x, y) in [from, to] {
            self.figure.segment((x - dx, y - dy), (x + dx, y + dy), stroke);
        }
    }

    /// Covers the plot with equal cells, coloured by their column and their row from the bottom.
    pub fn cells(&mut self, columns: usize, rows: usize, colour: impl Fn(usize, usize) -> Colour) {
        let picture = Picture::from_fn(columns, rows, |column, row| colour(column, rows - 1 - row).rgb);
        self.figure.image(picture, self.area);
    }

    /// Writes a remark in the middle, as when there is nothing to draw.
    pub fn remark(&mut self, text: &str) {
        self.figure.text(theme::NOTE.fitted(text, self.area.width), self.area.centre(), theme::NOTE);
    }

    fn draw_x_axis(&mut self) {
        let (area, slant) = (self.area, slanted_drop(&self.x, self.area.width));
        for (value, label) in x_ticks(&self.x, area.width) {
            let across = self.place((value, self.y.low)).0;
            self.figure.segment((across, area.bottom()), (across, area.bottom() + TICK), theme::AXIS);
            if self.x.numbered {
                let style =
                    if slant.is_some() { theme::SMALL.aligned(Align::Right).turned(40.0) } else { theme::SMALL };
                self.figure.text(style.fitted(&label, LONGEST_NAME), (across, area.bottom() + 13.0), style);
            }
        }
        let label = theme::LABEL.fitted(&self.x.label, area.width + 20.0);
        self.figure.text(label, (area.centre().0, area.bottom() + 33.0 + slant.unwrap_or(0.0)), theme::LABEL);
    }

    fn draw_y_axis(&mut self) {
        let (area, ticks) = (self.area, y_ticks(&self.y, self.area.height));
        for (value, label) in &ticks {
            let level = self.place((self.x.low, *value)).1;
            self.figure.segment((area.x - TICK, level), (area.x, level), theme::AXIS);
            if self.y.numbered {
                let label = theme::SMALL.fitted(label, LONGEST_NAME);
                self.figure.text(label, (area.x - 7.0, level), theme::SMALL.aligned(Align::Right));
            }
        }
        let label = theme::LABEL.fitted(&self.y.label, area.height + 40.0);
        self.figure.text(label, (area.x - widest(&ticks).max(26.0) - 22.0, area.centre().1), theme::LABEL.turned(90.0));
    }
}

/// The axes are drawn last, so that no mark covers them.
impl Drop for Plot<'_> {
    fn drop(&mut self) {
        let area = self.area;
        self.figure.items.push(Item::Clip(None));
        self.figure.stroke(
            Path::line([(area.x, area.y), (area.x, area.bottom()), (area.right(), area.bottom())]),
            theme::AXIS,
        );
        self.draw_x_axis();
        self.draw_y_axis();
    }
}

fn widest(ticks: &[(f64, String)]) -> f64 {
    ticks.iter().map(|(_, label)| theme::SMALL.width(label)).fold(0.0, f64::max).min(LONGEST_NAME)
}

fn y_ticks(axis: &Axis, length: f64) -> Vec<(f64, String)> {
    axis.ticks(((length / 28.0) as usize).min(8))
}

/// As many ticks as have room for their labels.
fn x_ticks(axis: &Axis, length: f64) -> Vec<(f64, String)> {
    let has_room = |ticks: &Vec<(f64, String)>| {
        let gap = |pair: &[(f64, String)]| (axis.share(pair[1].0) - axis.share(pair[0].0)).abs() * length;
        ticks.windows(2).all(|pair| gap(pair) >= widest(pair) + 14.0)
    };
    (3..=11).rev().map(|most| axis.ticks(most)).find(has_room).unwrap_or_else(|| axis.ticks(2))
}

/// The extra height that names need if they are too long to lie level.
fn slanted_drop(axis: &Axis, length: f64) -> Option<f64> {
    let ticks = axis.ticks(2);
    let is_crowded = axis.is_names() && axis.numbered && widest(&ticks) + 6.0 > length / ticks.len() as f64;
    is_crowded.then(|| widest(&ticks) * 0.65)
}
