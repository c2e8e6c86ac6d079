//! Measuring and outlining text in the embedded DejaVu Sans (see LICENSE-DEJAVU).

use std::sync::LazyLock;

use tiny_skia::{PathBuilder, Transform};
use ttf_parser::{Face, GlyphId, OutlineBuilder};

use crate::TextStyle;

/// How far the baseline lies below the middle of a line of digits, as a share of the font size.
pub(crate) const BASELINE: f64 = 0.36;

static REGULAR: LazyLock<Face> = LazyLock::new(|| parse(dejavu::sans::regular()));
static BOLD: LazyLock<Face> = LazyLock::new(|| parse(dejavu::sans::bold()));

fn parse(font: &[u8]) -> Face<'_> {
    Face::parse(font, 0).expect("the embedded font is valid")
}

fn face(style: &TextStyle) -> &'static Face<'static> {
    if style.bold { &BOLD } else { &REGULAR }
}

/// Each character's glyph, and how far it moves the pen.
fn glyphs<'a>(text: &'a str, face: &'a Face) -> impl Iterator<Item = (GlyphId, f32)> + 'a {
    text.chars().map(|character| {
        let glyph = face.glyph_index(if character.is_control() { ' ' } else { character }).unwrap_or_default();
        (glyph, f32::from(face.glyph_hor_advance(glyph).unwrap_or_default()))
    })
}

pub(crate) fn width(text: &str, style: &TextStyle) -> f64 {
    let face = face(style);
    f64::from(glyphs(text, face).map(|(_, advance)| advance).sum::<f32>()) * style.size / f64::from(face.units_per_em())
}

/// The outline of `text`, with its baseline starting at the origin.
pub(crate) fn outline(text: &str, style: &TextStyle) -> Option<tiny_skia::Path> {
    let face = face(style);
    let mut pen = Pen { path: PathBuilder::new(), left: 0.0 };
    for (glyph, advance) in glyphs(text, face) {
        face.outline_glyph(glyph, &mut pen);
        pen.left += advance;
    }
    let scale = style.size as f32 / f32::from(face.units_per_em());
    pen.path.finish()?.transform(Transform::from_scale(scale, -scale))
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
