//! The drawing surface.

use pcgkit_core::Picture;

use crate::level::Meaning;
use crate::theme::MARGIN;
use crate::{Align, Colour, Page, Path, Point, Rect, Stroke, TextStyle, theme};

/// A drawing on white, measured in points. Later items cover earlier ones.
#[derive(Debug, Clone)]
pub struct Figure {
    /// Its width.
    pub width: f64,
    /// Its height.
    pub height: f64,
    /// What is drawn, in order.
    pub items: Vec<Item>,
    /// What the levels in it show that no key explains yet.
    pub(crate) meanings: Vec<Meaning>,
    /// What it is laid out for.
    pub page: Page,
    /// Its first heading, whether or not that is shown.
    pub(crate) title: String,
}

/// One step of a drawing.
#[derive(Debug, Clone, PartialEq)]
pub enum Item {
    /// An area.
    Fill(Path, Colour),
    /// A line.
    Stroke(Path, Stroke),
    /// Discs of one radius and colour, each drawn by itself so that translucent ones add up.
    Dots {
        /// The centre of each.
        centres: Vec<Point>,
        /// Their radius.
        radius: f64,
        /// Their colour.
        colour: Colour,
    },
    /// One line of text.
    Text(String, Point, TextStyle),
    /// A picture stretched over a rectangle, with sharp pixels.
    Image(Picture, Rect),
    /// Confines the fills, lines and dots that follow to a rectangle, or frees them.
    Clip(Option<Rect>),
}

impl Figure {
    /// An empty figure.
    pub fn new(width: f64, height: f64) -> Self {
        Self { width, height, items: Vec::new(), meanings: Vec::new(), page: Page::default(), title: String::new() }
    }

    /// Makes the figure taller, and returns the new strip at its bottom.
    pub fn grow(&mut self, height: f64) -> Rect {
        self.height += height;
        Rect::new(0.0, self.height - height, self.width, height)
    }

    /// Adds a strip with a heading, and a remark under it unless that is empty. A page may ask for none.
    pub fn heading(&mut self, title: &str, remark: &str) {
        if self.title.is_empty() {
            self.title = title.into();
        }
        if self.page.has_no_title {
            self.grow(4.0);
            return;
        }
        let lines = if self.page.is_print() { 3 } else { 1 };
        self.grow(11.0);
        self.paragraph(title, theme::TITLE, lines);
        self.paragraph(remark, theme::NOTE, lines);
        self.grow(if remark.is_empty() { 1.0 } else { 3.0 });
    }

    /// Adds a strip with this text, in at most so many lines.
    pub fn paragraph(&mut self, text: &str, style: TextStyle, most_lines: usize) {
        for line in style.wrapped(text, self.width - 2.0 * MARGIN, most_lines) {
            let y = self.grow(style.size + 4.0).y + 8.0;
            self.text(line, (MARGIN, y), style.aligned(Align::Left));
        }
    }

    /// Fills an outline.
    pub fn fill(&mut self, path: impl Into<Path>, colour: Colour) {
        self.items.push(Item::Fill(path.into(), colour));
    }

    /// Draws a line or an outline.
    pub fn stroke(&mut self, path: impl Into<Path>, stroke: Stroke) {
        self.items.push(Item::Stroke(path.into(), stroke));
    }

    /// Draws a straight line.
    pub fn segment(&mut self, from: Point, to: Point, stroke: Stroke) {
        self.stroke(Path::line([from, to]), stroke);
    }

    /// Draws a disc at each point whose coordinates are numbers.
    pub fn dots(&mut self, points: impl IntoIterator<Item = Point>, radius: f64, colour: Colour) {
        let centres = points.into_iter().filter(|(x, y)| (x + y).is_finite()).collect();
        self.items.push(Item::Dots { centres, radius, colour });
    }

    /// Writes one line of text.
    pub fn text(&mut self, text: impl Into<String>, at: Point, style: TextStyle) {
        self.items.push(Item::Text(text.into(), at, style));
    }

    /// Stretches a picture over `rect`, with its annotations.
    pub fn image(&mut self, picture: Picture, rect: Rect) {
        if !picture.pixels().is_empty() {
            // More pixels than the PNG has would only alias.
            let most_pixels = (2.0 * crate::raster::SCALE * rect.width.max(rect.height)) as usize;
            let picture = picture.shrunk_to(most_pixels);
            self.items.push(Item::Image(picture.clone(), rect));
            if let Some(annotations) = picture.annotations() {
                self.annotate(annotations, rect);
            }
        }
    }

    /// Draws a framed picture as large as fits in `room` in its own proportions, and returns its place.
    pub fn picture(&mut self, picture: Picture, room: Rect) -> Rect {
        let rect = room.fit(picture.width().max(1) as f64 / picture.height().max(1) as f64);
        self.image(picture, rect);
        self.stroke(rect, theme::FRAME);
        rect
    }
}
