//! A pair of axes on a figure, and marks placed by their data values.
//!
//! Each generic method only collects its points, so that plotters is compiled once, here, and not at each caller.

use pcgkit_core::Picture;
use plotters::drawing::DrawingArea;
use plotters::element::{Circle, PathElement, Polygon, Rectangle};

use crate::backend::{CANNOT_FAIL, Rings, SceneBackend, fill_style, line_style, to_units};
use crate::chart::{self, Coordinates, Layout};
use crate::outliers::{REACH, within_reach};
use crate::{Align, Axis, Colour, Figure, Item, Point, Rect, Stroke, theme};

/// How far the cap of an error bar reaches to each side.
const CAP: f64 = 3.0;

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
    layout: Layout,
    coordinates: Coordinates,
}

/// The extent of a band at one value of x.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    /// The value of x.
    pub x: f64,
    /// The band's lower edge.
    pub low: f64,
    /// Its upper edge.
    pub high: f64,
}

impl<'a> Plot<'a> {
    /// Axes with a light grid that fill `cell`, their labels included. The top margin holds a title.
    pub fn new(figure: &'a mut Figure, cell: Rect, x: Axis, y: Axis) -> Self {
        let layout = Layout::filling(cell, &x, &y);
        if !y.is_names() {
            chart::draw_grid(&mut layout.chart(figure, &x, &y));
        }
        Self::laid_out(figure, layout, x, y)
    }

    /// Axes without a grid whose data take exactly `area`; the labels go outside it.
    pub fn within(figure: &'a mut Figure, area: Rect, x: Axis, y: Axis) -> Self {
        Self::laid_out(figure, Layout::around(area, &x, &y), x, y)
    }

    fn laid_out(figure: &'a mut Figure, layout: Layout, x: Axis, y: Axis) -> Self {
        let chart = layout.chart(figure, &x, &y);
        let area = chart::data_area(&chart);
        let coordinates = chart.as_coord_spec().clone();
        drop(chart);
        figure.items.push(Item::Clip(Some(area)));
        Self { figure, area, x, y, layout, coordinates }
    }

    /// Where a data point lies on the figure.
    pub fn place(&self, (x, y): Point) -> Point {
        (self.area.x + self.x.share(x) * self.area.width, self.area.bottom() - self.y.share(y) * self.area.height)
    }

    /// Writes a title over the left end, and a remark over the right end if there is room for it.
    pub fn title(&mut self, title: &str, remark: &str) {
        let area = self.area;
        let style = theme::SMALL.aligned(Align::Left).bold();
        self.figure.text(style.fitted(title, area.width + 12.0), (area.x, area.y - 12.0), style);
        if style.width(title) + theme::NOTE.width(remark) + 10.0 <= area.width {
            self.figure.text(remark, (area.right(), area.y - 12.0), theme::NOTE.aligned(Align::Right));
        }
    }

    /// Writes a remark in the middle, as when there is nothing to draw.
    pub fn remark(&mut self, text: &str) {
        self.figure.text(theme::NOTE.fitted(text, self.area.width), self.area.centre(), theme::NOTE);
    }

    /// A line through the points, with a gap wherever one is undefined.
    pub fn line(&mut self, points: impl IntoIterator<Item = Point>, stroke: Stroke) {
        self.draw_line(&Vec::from_iter(points), stroke);
    }

    /// An upright line across the whole plot.
    pub fn vertical_line(&mut self, x: f64, stroke: Stroke) {
        self.draw_line(&[(x, self.y.low), (x, self.y.high)], stroke);
    }

    /// A closed line around each ring.
    pub fn outline(&mut self, rings: &[Vec<Point>], stroke: Stroke) {
        for ring in rings {
            self.draw_line(&closed(ring), stroke);
        }
    }

    /// A disc at each defined point.
    pub fn dots(&mut self, points: impl IntoIterator<Item = Point>, radius: f64, colour: Colour) {
        self.draw_dots(points.into_iter().collect(), radius, colour);
    }

    /// Fills the area inside these rings; a ring inside another is a hole.
    pub fn fill(&mut self, rings: &[Vec<Point>], colour: Colour) {
        let rings = rings.iter().map(|ring| self.drawable_ring(ring)).collect();
        self.marks(None).draw(&Rings { rings, colour }).expect(CANNOT_FAIL);
    }

    /// A band through the spans, with a gap wherever one is undefined.
    pub fn band(&mut self, spans: &[Span], colour: Colour) {
        for piece in spans.split(|span| !(span.x + span.low + span.high).is_finite()) {
            let mut ring: Vec<Point> = piece.iter().map(|span| (span.x, span.low)).collect();
            ring.extend(piece.iter().rev().map(|span| (span.x, span.high)));
            let polygon = Polygon::new(self.drawable_ring(&ring), fill_style(colour));
            self.marks(None).draw(&polygon).expect(CANNOT_FAIL);
        }
    }

    /// Fills the rectangle with these opposite corners.
    pub fn rect(&mut self, corner: Point, opposite: Point, colour: Colour) {
        if self.is_defined(corner) && self.is_defined(opposite) {
            self.marks(None).draw(&Rectangle::new([corner, opposite], fill_style(colour))).expect(CANNOT_FAIL);
        }
    }

    /// Shades the whole height between two values of x.
    pub fn shade(&mut self, from: f64, to: f64, colour: Colour) {
        self.rect((from, self.y.low), (to, self.y.high), colour);
    }

    /// An upright or level error bar between two points, with a cap at each end.
    pub fn error_bar(&mut self, from: Point, to: Point, stroke: Stroke) {
        // The error bar of plotters always has a disc in its middle.
        self.draw_line(&[from, to], stroke);
        let is_upright = from.0 == to.0;
        let (dx, dy) = if is_upright { (CAP, 0.0) } else { (0.0, CAP) };
        for (x, y) in [self.place(from), self.place(to)] {
            self.figure.segment((x - dx, y - dy), (x + dx, y + dy), stroke);
        }
    }

    /// Covers the plot with equal cells, coloured by their column and their row from the bottom.
    pub fn cells(&mut self, columns: usize, rows: usize, colour: impl Fn(usize, usize) -> Colour) {
        // One picture has no seams between its cells, as rectangles would.
        let picture = Picture::from_fn(columns, rows, |column, row| colour(column, rows - 1 - row).rgb);
        self.figure.image(picture, self.area);
    }

    fn draw_line(&mut self, points: &[Point], stroke: Stroke) {
        let pieces = points.split(|&point| !self.is_defined(point));
        let pieces: Vec<Vec<Point>> = pieces.map(|piece| within_reach(piece, &self.x, &self.y)).collect();
        let marks = self.marks(stroke.dash);
        for piece in pieces {
            marks.draw(&PathElement::new(piece, line_style(stroke))).expect(CANNOT_FAIL);
        }
    }

    fn draw_dots(&mut self, mut points: Vec<Point>, radius: f64, colour: Colour) {
        points.retain(|&point| self.is_defined(point));
        let radius = to_units(radius);
        let style = fill_style(colour);
        let marks = self.marks(None);
        for point in points {
            marks.draw(&Circle::new(point, radius, style)).expect(CANNOT_FAIL);
        }
    }

    /// The ring without its undefined points, and within reach.
    fn drawable_ring(&self, ring: &[Point]) -> Vec<Point> {
        let defined: Vec<Point> = ring.iter().copied().filter(|&point| self.is_defined(point)).collect();
        within_reach(&closed(&defined), &self.x, &self.y)
    }

    /// Whether the point has a place. NaN has none, and nor has zero on a logarithmic axis.
    fn is_defined(&self, (x, y): Point) -> bool {
        self.x.share(x).is_finite() && self.y.share(y).is_finite()
    }

    /// The drawing area for marks. It is larger than the plot: see [`crate::outliers`].
    fn marks(&mut self, dash: Option<f64>) -> DrawingArea<SceneBackend<'_>, &Coordinates> {
        let across = REACH * self.area.width;
        let down = REACH * self.area.height;
        let reach = self.area.inset(-across, -down, -across, -down);
        SceneBackend::new(self.figure).with_dash(dash).into_area(reach).apply_coord_spec(&self.coordinates)
    }
}

/// The axes are drawn last, so that no mark covers them.
impl Drop for Plot<'_> {
    fn drop(&mut self) {
        self.figure.items.push(Item::Clip(None));
        chart::draw_axes(self.figure, &self.layout, &self.x, &self.y);
    }
}

/// The ring, ending at its first point.
fn closed(ring: &[Point]) -> Vec<Point> {
    let mut points = ring.to_vec();
    if ring.first() != ring.last() {
        points.push(ring[0]);
    }
    points
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Path;

    /// With both axes from 0 to 10, a data point (x, y) lies at (100 + 20x, 150 - 10y).
    const AREA: Rect = Rect { x: 100.0, y: 50.0, width: 200.0, height: 100.0 };
    const STROKE: Stroke = Stroke::new(theme::BLUE, 2.0);

    fn items_between(x: Axis, draw: impl FnOnce(&mut Plot)) -> Vec<Item> {
        let mut figure = Figure::new(320.0, 200.0);
        draw(&mut Plot::within(&mut figure, AREA, x, Axis::new("height", 0.0, 10.0)));
        figure.items
    }

    /// What `draw` adds to a plot, all of which must be clipped to its area.
    fn marks(draw: impl FnOnce(&mut Plot)) -> Vec<Item> {
        let items = items_between(Axis::new("width", 0.0, 10.0), draw);
        assert_eq!(items[0], Item::Clip(Some(AREA)));
        items.into_iter().skip(1).take_while(|item| *item != Item::Clip(None)).collect()
    }

    fn place_and_angle_of(wanted: &str, items: &[Item]) -> (Point, f64) {
        for item in items {
            if let Item::Text(text, place, style) = item
                && text == wanted
            {
                return (*place, style.angle);
            }
        }
        panic!("no text {wanted}");
    }

    #[test]
    fn marks_land_on_their_values() {
        let items = marks(|plot| {
            plot.dots([(0.0, 0.0), (f64::NAN, 1.0), (10.0, 10.0), (0.0125, 5.0)], 2.0, theme::BLUE);
            plot.rect((1.0, 0.0), (2.0, 5.0), theme::GREEN);
        });
        let centres = vec![(100.0, 150.0), (300.0, 50.0), (100.25, 100.0)];
        let bar = Item::Fill(Rect::new(120.0, 100.0, 20.0, 50.0).into(), theme::GREEN);
        assert_eq!(items, [Item::Dots { centres, radius: 2.0, colour: theme::BLUE }, bar]);
    }

    #[test]
    fn a_line_keeps_its_dashes_and_breaks_where_it_is_undefined() {
        let points = [(0.0, 0.0), (1.0, 1.0), (2.0, f64::NAN), (3.0, 3.0), (4.0, 4.0)];
        let expected = [[(100.0, 150.0), (120.0, 140.0)], [(160.0, 120.0), (180.0, 110.0)]];
        let expected = expected.map(|piece| Item::Stroke(Path::line(piece), STROKE.dashed()));
        assert_eq!(marks(|plot| plot.line(points, STROKE.dashed())), expected);
    }

    #[test]
    fn a_ring_inside_another_stays_a_hole() {
        let triangle = |low: f64, high: f64| vec![(low, low), (high, low), (low, high)];
        let items = marks(|plot| plot.fill(&[triangle(0.0, 10.0), triangle(1.0, 2.0)], theme::BLUE));
        let outer = vec![(100.0, 150.0), (300.0, 150.0), (100.0, 50.0), (100.0, 150.0)];
        let hole = vec![(120.0, 140.0), (140.0, 140.0), (120.0, 130.0), (120.0, 140.0)];
        assert_eq!(items, [Item::Fill(Path { pieces: vec![outer, hole], closed: true }, theme::BLUE)]);
    }

    #[test]
    fn a_line_to_an_outlying_point_keeps_its_slope() {
        for distance in [6.0, 1e3, 1e12, 1e300] {
            let inside = (5.0, 5.0);
            let outside = (5.0 + distance, 5.0 + 2.0 * distance);
            for line in [[inside, outside], [outside, inside]] {
                let items = marks(|plot| plot.line(line, STROKE));
                let [Item::Stroke(path, _)] = &items[..] else { panic!("{items:?}") };
                let points = &path.pieces[0];
                let (x, y) = if line[0] == inside { points[1] } else { points[points.len() - 2] };
                assert!(y < AREA.y, "{points:?}");
                assert_eq!(x - 200.0, 100.0 - y, "{points:?}");
            }
        }
    }

    #[test]
    fn an_outlying_dot_stays_out_of_sight() {
        let items = marks(|plot| plot.dots([(11.0, 5.0), (1e300, 5.0)], 2.0, theme::BLUE));
        let centres = vec![(320.0, 100.0), (500.0, 100.0)];
        assert_eq!(items, [Item::Dots { centres, radius: 2.0, colour: theme::BLUE }]);
    }

    #[test]
    fn labels_stand_at_their_ticks_and_names_beyond_them() {
        let items = items_between(Axis::new("size", 100.0, 1e4).log(), |_| {});
        let ((x, tick_y), _) = place_and_angle_of(&pcgkit_core::words::short(1000.0), &items);
        assert_eq!(x, 200.0);
        assert!(tick_y > AREA.bottom() + 10.0);
        assert_eq!(place_and_angle_of("5", &items), ((92.0, 100.0), 0.0));
        assert!(place_and_angle_of("size", &items).0.1 > tick_y + 14.0);
        let ((x, y), angle) = place_and_angle_of("height", &items);
        assert!(x < 92.0 - theme::SMALL.width("10") - 7.0);
        assert_eq!((y, angle), (100.0, 90.0));
    }

    #[test]
    fn extreme_axes_and_values_give_only_finite_places() {
        let extremes = [0.0, -1.0, 5e-324, 1e-300, 1.0, 1.0 + 1e-12, 1e19, 1e300, f64::MAX, f64::INFINITY, f64::NAN];
        let points: Vec<Point> = extremes.into_iter().zip(extremes.into_iter().rev()).collect();
        for low in extremes {
            for high in extremes {
                let axis = Axis::new("", low, high);
                for axis in [axis.clone().whole(), axis.clone().log().padded(0.04), axis.padded(0.04)] {
                    let mut figure = Figure::new(320.0, 200.0);
                    let mut plot =
                        Plot::new(&mut figure, Rect::new(0.0, 0.0, 320.0, 200.0), axis.clone(), axis.clone());
                    plot.line(points.clone(), STROKE);
                    plot.dots(points.clone(), 2.0, theme::BLUE);
                    plot.fill(std::slice::from_ref(&points), theme::BLUE);
                    drop(plot);
                    let drawn = format!("{:?}", figure.items);
                    assert!(!drawn.contains("NaN") && !drawn.contains("inf"), "{axis:?}: {drawn}");
                }
            }
        }
    }

    #[test]
    fn names_are_slanted_only_if_they_are_crowded() {
        for (name, angle) in [("short", 0.0), ("a name of some length", 40.0)] {
            let items = items_between(Axis::names("", vec![name.into(), "other".into()]), |_| {});
            let ((x, _), found) = place_and_angle_of(name, &items);
            assert_eq!((x, found), (150.0, angle));
        }
    }
}
