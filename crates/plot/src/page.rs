//! The size at which a figure will be printed. A figure is laid out for that, and not merely shrunk to it.
//!
//! Layouts count in units in which the smallest text is 12 high. For print, a figure is laid out as many units wide as
//! its text size allows, and then scaled to real points.

use crate::{Figure, Item, Rect, TextStyle, theme};

/// The smallest text of a printed figure, in points, unless another size is asked for.
pub const FONT_SIZE: f64 = 7.0;
/// No layout fits in fewer units.
const NARROWEST: f64 = 300.0;

/// What is asked of a figure. The default is for the screen, where each figure takes the width that suits it.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Page {
    /// In points.
    pub width: Option<f64>,
    /// That of the smallest text, in points.
    pub font_size: Option<f64>,
    /// Whether headings are left out, since a caption will take their place.
    pub has_no_title: bool,
}

impl Page {
    /// What it asks, and where it asks nothing, what `other` does.
    #[must_use]
    pub fn or(self, other: Self) -> Self {
        Self {
            width: self.width.or(other.width),
            font_size: self.font_size.or(other.font_size),
            has_no_title: self.has_no_title || other.has_no_title,
        }
    }

    /// Whether sizes are real ones.
    pub fn is_print(self) -> bool {
        self.width.is_some() || self.font_size.is_some()
    }

    /// The least width in points at which its text leaves room for a figure.
    pub fn least_width(self) -> f64 {
        NARROWEST * self.points_per_unit()
    }

    fn points_per_unit(self) -> f64 {
        self.font_size.unwrap_or(FONT_SIZE) / theme::SMALL.size
    }

    /// The width in units, if one is asked for.
    pub fn room(self) -> Option<f64> {
        self.width.map(|width| (width / self.points_per_unit()).max(NARROWEST))
    }

    /// An empty figure of the width that is asked for, or else of its usual one.
    pub fn figure(self, usual_width: f64) -> Figure {
        Figure { page: self, ..Figure::new(self.room().unwrap_or(usual_width), 0.0) }
    }

    /// As many of the wanted columns as fit, if each needs this width.
    pub fn columns(self, wanted: usize, narrowest: f64) -> usize {
        self.room().map_or(wanted, |room| wanted.min((room / narrowest) as usize)).max(1)
    }

    /// A height that suits a figure of the usual width, made lower for a narrower one.
    pub fn height(self, height: f64, usual_width: f64) -> f64 {
        height * self.room().map_or(1.0, |room| (room / usual_width).clamp(0.65, 1.0))
    }

    /// The style, enlarged if it would be too small to print.
    pub fn legible(self, style: TextStyle) -> TextStyle {
        if self.is_print() { TextStyle { size: style.size.max(theme::SMALL.size), ..style } } else { style }
    }

    /// How many of the wanted panels stand side by side, and the page of each.
    pub fn divided(self, wanted: usize) -> (usize, Self) {
        let columns = self.columns(wanted, NARROWEST + 80.0);
        (columns, Self { width: self.width.map(|width| width / columns as f64), ..self })
    }
}

impl Figure {
    /// The figure in real points, if it is for print. Nothing may be drawn on it after this.
    #[must_use]
    pub fn finished(self) -> Self {
        if !self.page.is_print() {
            return self;
        }
        let scale = self.page.width.map_or(self.page.points_per_unit(), |width| width / self.width);
        let items = self.items.into_iter().map(|item| item.placed(scale, (0.0, 0.0))).collect();
        Self { width: self.width * scale, height: self.height * scale, items, ..self }
    }
}

impl Item {
    /// Scaled about the origin, and then moved.
    pub(crate) fn placed(self, scale: f64, (right, down): crate::Point) -> Self {
        let point = |(x, y): crate::Point| (x * scale + right, y * scale + down);
        let points = |points: Vec<crate::Point>| points.into_iter().map(point).collect();
        let path = |path: crate::Path| crate::Path { pieces: path.pieces.into_iter().map(points).collect(), ..path };
        let rect = |rect: Rect| {
            Rect::new(rect.x * scale + right, rect.y * scale + down, rect.width * scale, rect.height * scale)
        };
        match self {
            Self::Fill(outline, colour) => Self::Fill(path(outline), colour),
            Self::Stroke(line, stroke) => {
                let dash = stroke.dash.map(|dash| dash * scale);
                Self::Stroke(path(line), crate::Stroke { width: stroke.width * scale, dash, ..stroke })
            }
            Self::Dots { centres, radius, colour } => {
                Self::Dots { centres: points(centres), radius: radius * scale, colour }
            }
            Self::Text(text, at, style) => Self::Text(text, point(at), TextStyle { size: style.size * scale, ..style }),
            Self::Image(picture, place) => Self::Image(picture, rect(place)),
            Self::Clip(area) => Self::Clip(area.map(rect)),
        }
    }
}
