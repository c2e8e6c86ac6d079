//! Measuring and outlining text in the embedded DejaVu Sans (see LICENSE-DEJAVU).

use std::sync::LazyLock;

use tiny_skia::{PathBuilder, PathSegment, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use crate::raster::text_transform;
use crate::{Path, Point, TextStyle};

/// How far the baseline lies below the middle of a line of digits, as a share of the font size.
pub(crate) const BASELINE: f64 = 0.36;

static REGULAR: LazyLock<Face> = LazyLock::new(|| parse(file(false)));
static BOLD: LazyLock<Face> = LazyLock::new(|| parse(file(true)));

pub(crate) fn file(is_bold: bool) -> &'static [u8] {
    if is_bold { dejavu::sans::bold() } else { dejavu::sans::regular() }
}

pub(crate) fn printable(character: char) -> char {
    if character.is_control() { ' ' } else { character }
}

fn parse(font: &[u8]) -> Face<'_> {
    Face::parse(font, 0).expect("the embedded font is valid")
}

pub(crate) fn face(is_bold: bool) -> &'static Face<'static> {
    if is_bold { &BOLD } else { &REGULAR }
}

/// Each character's glyph, and how far it moves the pen.
fn glyphs<'a>(text: &'a str, face: &'a Face) -> impl Iterator<Item = (GlyphId, f32)> + 'a {
    text.chars().map(|character| {
        let glyph = face.glyph_index(printable(character)).unwrap_or_default();
        (glyph, f32::from(face.glyph_hor_advance(glyph).unwrap_or_default()))
    })
}

pub(crate) fn width(text: &str, style: &TextStyle) -> f64 {
    let face = face(style.bold);
    f64::from(glyphs(text, face).map(|(_, advance)| advance).sum::<f32>()) * style.size / f64::from(face.units_per_em())
}

/// The outline of `text`, with its baseline starting at the origin.
pub(crate) fn outline(text: &str, style: &TextStyle) -> Option<tiny_skia::Path> {
    let face = face(style.bold);
    let mut pen = Pen { path: PathBuilder::new(), left: 0.0 };
    for (glyph, advance) in glyphs(text, face) {
        face.outline_glyph(glyph, &mut pen);
        pen.left += advance;
    }
    let scale = style.size as f32 / f32::from(face.units_per_em());
    pen.path.finish()?.transform(Transform::from_scale(scale, -scale))
}

/// The outline of `text` at its place, as straight lines. It is for a letter that is a symbol, and no text to be read.
pub(crate) fn polygons(text: &str, at: Point, style: &TextStyle) -> Option<Path> {
    let mut pieces: Vec<Vec<Point>> = Vec::new();
    let pair = |point: tiny_skia::Point| (f64::from(point.x), f64::from(point.y));
    for segment in outline(text, style)?.transform(text_transform(text, at, style))?.segments() {
        match segment {
            PathSegment::MoveTo(start) => pieces.push(vec![pair(start)]),
            PathSegment::LineTo(end) | PathSegment::CubicTo(_, _, end) => pieces.last_mut()?.push(pair(end)),
            PathSegment::QuadTo(handle, end) => {
                let piece = pieces.last_mut()?;
                let [start, handle, end] = [*piece.last()?, pair(handle), pair(end)];
                piece.extend([
                    ((start.0 + 2.0 * handle.0 + end.0) / 4.0, (start.1 + 2.0 * handle.1 + end.1) / 4.0),
                    end,
                ]);
            }
            PathSegment::Close => {}
        }
    }
    Some(Path { pieces, closed: true })
}

struct Pen {
    path: PathBuilder,
    left: f32,
}

impl OutlineBuilder for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.left + x, y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.left + x, y);
    }

    fn quad_to(&mut self, x1: f32, y1: f32, x: f32, y: f32) {
        self.path.quad_to(self.left + x1, y1, self.left + x, y);
    }

    fn curve_to(&mut self, x1: f32, y1: f32, x2: f32, y2: f32, x: f32, y: f32) {
        self.path.cubic_to(self.left + x1, y1, self.left + x2, y2, self.left + x, y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
