//! The plotters backend, which records what plotters draws as the items of a [`Figure`].
//!
//! plotters counts in whole pixels. Here its pixel is a sixteenth of a point, so lines stay smooth in every format
//! without drawing a larger picture.

use std::convert::Infallible;

use plotters::coord::Shift;
use plotters::drawing::{DrawingArea, IntoDrawingArea};
use plotters::element::{Drawable, PointCollection};
use plotters::style::{FontDesc, RGBAColor, ShapeStyle};
use plotters_backend::text_anchor::{HPos, Pos, VPos};
use plotters_backend::{
    BackendColor, BackendCoord, BackendStyle, BackendTextStyle, DrawingBackend, DrawingErrorKind, FontFamily,
    FontStyle, FontTransform,
};

use crate::{Align, Colour, Figure, Item, Path, Point, Rect, Stroke, TextStyle, font};

const UNITS_PER_POINT: f64 = 16.0;

/// The reason for each `expect` on a result of plotters: the backend has no errors, and is never shared.
pub(crate) const CANNOT_FAIL: &str = "recording into a figure cannot fail";

type Drawn<T = ()> = Result<T, DrawingErrorKind<Infallible>>;

/// A length in points, in the units that plotters counts.
pub(crate) fn to_units(points: f64) -> i32 {
    (points * UNITS_PER_POINT).round() as i32
}

/// A length in the units that plotters counts, in points.
pub(crate) fn to_points(units: i32) -> f64 {
    f64::from(units) / UNITS_PER_POINT
}

/// Where a coordinate of plotters lies on the figure.
pub(crate) fn to_place((x, y): BackendCoord) -> Point {
    (to_points(x), to_points(y))
}

/// The part of the figure that a drawing area covers.
pub(crate) fn rect_of(area: &DrawingArea<SceneBackend, Shift>) -> Rect {
    let (across, down) = area.get_pixel_range();
    Rect::between(to_place((across.start, down.start)), to_place((across.end, down.end)))
}

pub(crate) struct SceneBackend<'a> {
    figure: &'a mut Figure,
    /// The dashes of every line. A style of plotters has no place for them.
    dash: Option<f64>,
}

impl<'a> SceneBackend<'a> {
    pub(crate) fn new(figure: &'a mut Figure) -> Self {
        Self { figure, dash: None }
    }

    pub(crate) fn with_dash(self, dash: Option<f64>) -> Self {
        Self { dash, ..self }
    }

    /// A drawing area over `rect`, which may reach beyond the figure.
    pub(crate) fn into_area(self, rect: Rect) -> DrawingArea<Self, Shift> {
        let right = to_units(self.figure.width) - to_units(rect.right());
        let bottom = to_units(self.figure.height) - to_units(rect.bottom());
        self.into_drawing_area().margin(to_units(rect.y), bottom, to_units(rect.x), right)
    }

    fn record_stroke(&mut self, mut coords: Vec<BackendCoord>, colour: BackendColor, width: u32) {
        // An outline that returns to its start has a joint there, and not two ends.
        let closed = coords.len() > 3 && coords.first() == coords.last();
        if closed {
            coords.pop();
        }
        if coords.len() > 1 {
            let path = Path { pieces: vec![places(&coords)], closed };
            self.figure.stroke(path, Stroke { colour: colour.into(), width: to_points(width as i32), dash: self.dash });
        }
    }

    fn record_fill(&mut self, coords: &[BackendCoord], colour: BackendColor) {
        if coords.len() > 2 && colour.alpha > 0.0 {
            self.figure.fill(Path { pieces: vec![places(coords)], closed: true }, colour.into());
        }
    }

    /// Like discs join one item, since a scatter plot has very many.
    fn record_disc(&mut self, centre: Point, new_radius: f64, new_colour: Colour) {
        if let Some(Item::Dots { centres, radius, colour }) = self.figure.items.last_mut()
            && *radius == new_radius
            && *colour == new_colour
        {
            centres.push(centre);
        } else {
            self.figure.dots([centre], new_radius, new_colour);
        }
    }
}

fn places(coords: &[BackendCoord]) -> Vec<Point> {
    coords.iter().copied().map(to_place).collect()
}

impl DrawingBackend for SceneBackend<'_> {
    type ErrorType = Infallible;

    fn get_size(&self) -> (u32, u32) {
        (to_units(self.figure.width) as u32, to_units(self.figure.height) as u32)
    }

    fn ensure_prepared(&mut self) -> Drawn {
        Ok(())
    }

    fn present(&mut self) -> Drawn {
        Ok(())
    }

    fn draw_pixel(&mut self, (x, y): BackendCoord, colour: BackendColor) -> Drawn {
        self.draw_rect((x, y), (x + 1, y + 1), &colour, true)
    }

    fn draw_line<S: BackendStyle>(&mut self, from: BackendCoord, to: BackendCoord, style: &S) -> Drawn {
        self.record_stroke(vec![from, to], style.color(), style.stroke_width());
        Ok(())
    }

    fn draw_path<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, path: I, style: &S) -> Drawn {
        self.record_stroke(path.into_iter().collect(), style.color(), style.stroke_width());
        Ok(())
    }

    fn draw_rect<S: BackendStyle>(
        &mut self,
        (left, top): BackendCoord,
        (right, bottom): BackendCoord,
        style: &S,
        is_filled: bool,
    ) -> Drawn {
        let mut corners = vec![(left, top), (right, top), (right, bottom), (left, bottom)];
        if is_filled {
            self.record_fill(&corners, style.color());
        } else {
            corners.push((left, top));
            self.record_stroke(corners, style.color(), style.stroke_width());
        }
        Ok(())
    }

    fn fill_polygon<S: BackendStyle, I: IntoIterator<Item = BackendCoord>>(&mut self, corners: I, style: &S) -> Drawn {
        self.record_fill(&Vec::from_iter(corners), style.color());
        Ok(())
    }

    fn draw_circle<S: BackendStyle>(&mut self, centre: BackendCoord, radius: u32, style: &S, is_filled: bool) -> Drawn {
        let centre = to_place(centre);
        let radius = to_points(radius as i32);
        if is_filled {
            self.record_disc(centre, radius, style.color().into());
        } else {
            let stroke = Stroke::new(style.color().into(), to_points(style.stroke_width() as i32));
            self.figure.stroke(Path::circle(centre, radius), Stroke { dash: self.dash, ..stroke });
        }
        Ok(())
    }

    fn draw_text<S: BackendTextStyle>(&mut self, text: &str, style: &S, anchor: BackendCoord) -> Drawn {
        if text.is_empty() {
            return Ok(());
        }
        // A figure places a text by the middle of its line, and plotters by the top, the middle or the bottom.
        let own_style = text_style_of(style);
        let half_height = to_units(font::BASELINE * own_style.size);
        let to_middle = match style.anchor().v_pos {
            VPos::Top => half_height,
            VPos::Center => 0,
            VPos::Bottom => -half_height,
        };
        let (right, down) = style.transform().transform(0, to_middle);
        self.figure.text(text, to_place((anchor.0 + right, anchor.1 + down)), own_style);
        Ok(())
    }

    fn estimate_text_size<S: BackendTextStyle>(&self, text: &str, style: &S) -> Drawn<(u32, u32)> {
        let style = text_style_of(style);
        Ok((to_units(style.width(text)) as u32, to_units(2.0 * font::BASELINE * style.size) as u32))
    }
}

fn text_style_of(style: &impl BackendTextStyle) -> TextStyle {
    TextStyle {
        size: style.size() / UNITS_PER_POINT,
        colour: style.color().into(),
        bold: matches!(style.style(), FontStyle::Bold),
        align: match style.anchor().h_pos {
            HPos::Left => Align::Left,
            HPos::Center => Align::Centre,
            HPos::Right => Align::Right,
        },
        // plotters turns clockwise.
        angle: match style.transform() {
            FontTransform::None => 0.0,
            FontTransform::Rotate90 => 270.0,
            FontTransform::Rotate180 => 180.0,
            FontTransform::Rotate270 => 90.0,
        },
    }
}

/// An element for an area with holes, which a polygon of plotters cannot have.
pub(crate) struct Rings {
    pub(crate) rings: Vec<Vec<Point>>,
    pub(crate) colour: Colour,
}

impl<'a> PointCollection<'a, Point> for &'a Rings {
    type Point = &'a Point;
    type IntoIter = std::iter::Flatten<std::slice::Iter<'a, Vec<Point>>>;

    fn point_iter(self) -> Self::IntoIter {
        self.rings.iter().flatten()
    }
}

impl Drawable<SceneBackend<'_>> for Rings {
    fn draw<I: Iterator<Item = BackendCoord>>(
        &self,
        mut coords: I,
        backend: &mut SceneBackend,
        _: (u32, u32),
    ) -> Drawn {
        let pieces = self.rings.iter().map(|ring| coords.by_ref().take(ring.len()).map(to_place).collect()).collect();
        backend.figure.fill(Path { pieces, closed: true }, self.colour);
        Ok(())
    }
}

impl From<BackendColor> for Colour {
    fn from(colour: BackendColor) -> Self {
        Self { rgb: colour.rgb.into(), opacity: colour.alpha }
    }
}

/// The style that fills a shape with this colour.
pub(crate) fn fill_style(colour: Colour) -> ShapeStyle {
    let [red, green, blue] = colour.rgb;
    ShapeStyle { color: RGBAColor(red, green, blue, colour.opacity), filled: true, stroke_width: 0 }
}

/// The style of a line, apart from its dashes: see [`SceneBackend::with_dash`].
pub(crate) fn line_style(stroke: Stroke) -> ShapeStyle {
    ShapeStyle { filled: false, stroke_width: to_units(stroke.width) as u32, ..fill_style(stroke.colour) }
}

/// The size, weight and colour of a text. plotters aligns and turns the texts that it places.
pub(crate) fn font_style(style: TextStyle) -> plotters::style::TextStyle<'static> {
    let weight = if style.bold { FontStyle::Bold } else { FontStyle::Normal };
    plotters::style::TextStyle {
        font: FontDesc::new(FontFamily::SansSerif, style.size * UNITS_PER_POINT, weight),
        color: BackendColor { alpha: style.colour.opacity, rgb: style.colour.rgb.into() },
        pos: Pos::default(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theme;

    fn recorded(draw: impl FnOnce(&mut SceneBackend) -> Drawn) -> Vec<Item> {
        let mut figure = Figure::new(100.0, 50.0);
        draw(&mut SceneBackend::new(&mut figure)).unwrap();
        figure.items
    }

    #[test]
    fn sixteen_units_make_a_point() {
        let stroke = Stroke::new(theme::BLUE.faded(0.5), 1.5);
        let items = recorded(|backend| backend.draw_line((16, 8), (1, -160), &line_style(stroke)));
        assert_eq!(items, [Item::Stroke(Path::line([(1.0, 0.5), (0.0625, -10.0)]), stroke)]);
    }

    #[test]
    fn a_rectangle_is_filled_or_is_a_closed_outline() {
        let stroke = Stroke::new(theme::GREEN, 2.0);
        let draw =
            |is_filled| recorded(|backend| backend.draw_rect((16, 32), (64, 96), &line_style(stroke), is_filled));
        let path = Path::from(Rect::new(1.0, 2.0, 3.0, 4.0));
        assert_eq!(draw(true), [Item::Fill(path.clone(), theme::GREEN)]);
        assert_eq!(draw(false), [Item::Stroke(path, stroke)]);
    }

    #[test]
    fn only_like_discs_share_an_item() {
        let items = recorded(|backend| {
            backend.draw_circle((0, 16), 32, &fill_style(theme::BLUE), true)?;
            backend.draw_circle((16, 0), 32, &fill_style(theme::BLUE), true)?;
            backend.draw_circle((32, 0), 32, &fill_style(theme::GREEN), true)?;
            backend.draw_circle((48, 0), 8, &fill_style(theme::GREEN), true)
        });
        let expected = [
            Item::Dots { centres: vec![(0.0, 1.0), (1.0, 0.0)], radius: 2.0, colour: theme::BLUE },
            Item::Dots { centres: vec![(2.0, 0.0)], radius: 2.0, colour: theme::GREEN },
            Item::Dots { centres: vec![(3.0, 0.0)], radius: 0.5, colour: theme::GREEN },
        ];
        assert_eq!(items, expected);
    }

    #[test]
    fn text_hangs_from_its_top_whichever_way_it_is_turned() {
        // The middle of this line lies 9 points under its top.
        let style = TextStyle { size: 25.0, bold: true, ..theme::LABEL };
        let hanging = font_style(style).pos(Pos::new(HPos::Center, VPos::Top));
        let draw = |turn| recorded(|backend| backend.draw_text("x", &hanging.transform(turn), (320, 160)));
        assert_eq!(draw(FontTransform::None), [Item::Text("x".into(), (20.0, 19.0), style)]);
        assert_eq!(draw(FontTransform::Rotate270), [Item::Text("x".into(), (29.0, 10.0), style.turned(90.0))]);
    }

    #[test]
    fn text_is_measured_in_the_embedded_font() {
        // A digit of DejaVu Sans is 1303 units wide, of 2048 to the em.
        let style = font_style(TextStyle { size: 128.0, ..theme::LABEL });
        let (width, _) = SceneBackend::new(&mut Figure::new(1.0, 1.0)).estimate_text_size("42", &style).unwrap();
        assert_eq!(width, 2 * 1303);
    }

    #[test]
    fn an_area_may_reach_beyond_the_figure() {
        let rect = Rect::new(-10.0, 20.5, 200.0, 100.0);
        assert_eq!(rect_of(&SceneBackend::new(&mut Figure::new(100.0, 50.0)).into_area(rect)), rect);
    }
}
