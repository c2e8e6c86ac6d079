//! The signs on a level's tiles, and the marks that point tiles out.

use std::f64::consts::TAU;

use pcgkit_core::annotations::{Glyph, Look, Mark};

use crate::{Colour, Figure, Path, Point, Rect, Stroke, TextStyle, theme};

pub(crate) const DANGER: Colour = Colour::hex(0xe3001b);
pub(crate) const OWN: Colour = Colour::hex(0xc400c4);

impl Figure {
    /// Draws a square of the look's colour with its glyph.
    pub(crate) fn look(&mut self, look: Look, (x, y): Point, side: f64) {
        let colour = Colour::from(look.colour);
        self.fill(Rect::new(x - side / 2.0, y - side / 2.0, side, side), colour);
        let Some(glyph) = look.glyph else { return };
        let ink = colour.ink();
        // From here on, a length of 1 is the side of the square.
        let at = |right: f64, down: f64| (x + right * side, y + down * side);
        let polygon = |corners: &[Point]| Path::polygon(corners.iter().map(|&(right, down)| at(right, down)));
        let pen = Stroke::new(ink, 0.12 * side);
        match glyph {
            Glyph::Disc => self.dots([(x, y)], 0.28 * side, ink),
            Glyph::Ring => self.stroke(Path::circle((x, y), 0.26 * side), pen),
            Glyph::Frame => self.stroke(Rect::between(at(-0.26, -0.26), at(0.26, 0.26)), pen),
            Glyph::Diamond => self.fill(polygon(&[(0.0, -0.38), (0.32, 0.0), (0.0, 0.38), (-0.32, 0.0)]), ink),
            Glyph::Triangle => self.fill(polygon(&[(0.0, -0.32), (0.33, 0.28), (-0.33, 0.28)]), ink),
            Glyph::Star => {
                let corner = |number: usize| {
                    let radius = if number.is_multiple_of(2) { 0.45 } else { 0.19 };
                    let (sine, cosine) = (TAU * number as f64 / 10.0).sin_cos();
                    at(radius * sine, 0.03 - radius * cosine)
                };
                self.fill(Path::polygon((0..10).map(corner)), ink);
            }
            Glyph::Key => {
                self.stroke(Path::circle(at(-0.2, 0.0), 0.15 * side), pen);
                self.stroke(Path::line([at(-0.05, 0.0), at(0.34, 0.0), at(0.34, 0.24)]), pen);
                self.segment(at(0.15, 0.0), at(0.15, 0.19), pen);
            }
            Glyph::Padlock => {
                self.stroke(Path::circle(at(0.0, -0.13), 0.17 * side), pen);
                self.fill(Rect::between(at(-0.3, -0.07), at(0.3, 0.36)), ink);
            }
            Glyph::Steps => {
                let [near, far] = [0.12, 0.35];
                let stairs = [(-far, far), (-far, near), (-near, near), (-near, -near), (near, -near), (near, -far)];
                self.fill(polygon(&[&stairs[..], &[(far, -far), (far, far)]].concat()), ink);
            }
            Glyph::Letter(letter) => {
                let style = TextStyle { size: 0.8 * side, ..theme::SMALL.coloured(ink).bold() };
                if !self.page.is_print() {
                    self.text(letter, (x, y), style);
                } else if let Some(outline) = crate::font::polygons(&letter.to_string(), (x, y), &style) {
                    self.fill(outline, ink);
                }
            }
        }
    }

    /// Points out a tile whose symbol has this side.
    pub(crate) fn mark(&mut self, mark: Mark, (x, y): Point, side: f64) {
        let width = (0.14 * side).clamp(1.2, 2.4);
        let radius = 0.75 * side + width;
        match mark {
            Mark::Own => self.stroke_with_halo(Path::circle((x, y), radius), Stroke::new(OWN, width)),
            Mark::OutOfReach => self.stroke_with_halo(Path::circle((x, y), radius), Stroke::new(DANGER, width)),
            Mark::Obstacle => {
                // The middle stays clear, so that the tile can still be seen.
                let arm = |(right, down): Point| {
                    [0.42 * side, 1.05 * side].map(|length| (x + right * length, y + down * length)).to_vec()
                };
                let arms = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(arm).to_vec();
                self.stroke_with_halo(Path { pieces: arms, closed: false }, Stroke::new(DANGER, 1.5 * width));
            }
            Mark::Pickup(number) => {
                let radius = if self.page.is_print() { 8.5 } else { (0.36 * side).clamp(3.6, 7.0) };
                let centre = (x + 0.4 * side + 0.6 * radius, y - 0.4 * side - 0.6 * radius);
                self.dots([centre], radius + 0.6, theme::INK);
                self.dots([centre], radius, theme::PAPER);
                let size = radius * if number < 10 { 1.6 } else { 1.25 };
                let style = self.page.legible(TextStyle { size: size.min(theme::SMALL.size), ..theme::SMALL.bold() });
                self.text(number.to_string(), centre, style);
            }
        }
    }

    /// A pale edge keeps a line visible on rock and on floor alike.
    pub(crate) fn stroke_with_halo(&mut self, path: Path, stroke: Stroke) {
        self.stroke(path.clone(), Stroke::new(theme::PAPER.faded(0.7), 1.7 * stroke.width));
        self.stroke(path, stroke);
    }
}
