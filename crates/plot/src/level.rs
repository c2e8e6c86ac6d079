//! The annotations over a picture of a level, and the key to them.

use pcgkit_core::Picture;
use pcgkit_core::annotations::{Annotations, LineKind, Look, Mark, PARTS_OF_TILE, Spot};

use crate::glyphs::{DANGER, OWN};
use crate::{Align, Colour, Figure, Path, Point, Rect, Stroke, Swatch, TextStyle, theme};

/// A glyph on a smaller tile would be a smudge.
const SMALLEST_GLYPH: f64 = 4.0;
/// What decides a game is drawn this large if its tile is smaller, unless there is too much of it.
const LANDMARK: f64 = 7.5;
const MOST_ENLARGED: usize = 80;
/// A narrower picture has no room for numbers.
const NARROWEST_NUMBERED: f64 = 110.0;
const MOST_NUMBERED: usize = 60;
/// Further tags are left out of a key.
const MOST_IN_KEY: usize = 40;

/// One entry of the key to a figure's levels.
#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Meaning {
    Tag(Look, String),
    Line(LineKind),
    Mark(Mark),
}

/// Where the tiles of one picture lie.
#[derive(Clone, Copy)]
struct Placement {
    rect: Rect,
    tile: f64,
    /// The side of a landmark.
    landmark: f64,
}

impl Placement {
    fn middle(self, [x, y]: Spot) -> Point {
        (self.rect.x + (x as f64 + 0.5) * self.tile, self.rect.y + (y as f64 + 0.5) * self.tile)
    }

    /// Mario may jump above the level.
    fn point(self, point: [i32; 2]) -> Point {
        let [x, y] = point.map(|part| f64::from(part) / f64::from(PARTS_OF_TILE) * self.tile);
        (self.rect.x + x.clamp(0.0, self.rect.width), self.rect.y + y.clamp(0.0, self.rect.height))
    }
}

impl Figure {
    /// A picture with its annotations and nothing else, whose longer side is about so many pixels as a PNG.
    pub fn of_picture(picture: Picture, pixels: usize) -> Self {
        let scale = pixels as f64 / crate::raster::SCALE / picture.width().max(picture.height()).max(1) as f64;
        let mut figure = Self::new(scale * picture.width() as f64, scale * picture.height() as f64);
        figure.image(picture, Rect::new(0.0, 0.0, figure.width, figure.height));
        figure
    }

    /// The key to this figure's levels as a figure of its own, with the words in it. There is none if it would be empty.
    pub fn key_alone(&self, width: f64) -> Option<(Self, Vec<String>)> {
        let mut key = Self { meanings: self.meanings.clone(), ..Self::new(width, 0.0) };
        let words: Vec<String> = key.entries().into_iter().map(|(_, text)| text).collect();
        key.key_to_tiles();
        if words.is_empty() { None } else { Some((key, words)) }
    }

    /// Adds a key to the tags and marks of the levels that have been drawn, if they have any.
    pub fn key_to_tiles(&mut self) {
        let entries = self.entries();
        self.meanings.clear();
        self.key(entries);
    }

    fn entries(&self) -> Vec<(Swatch, String)> {
        let mut tags = Vec::new();
        let mut others = Vec::new();
        for meaning in &self.meanings {
            match *meaning {
                Meaning::Tag(look, ref tag) => tags.push((look, tag.clone())),
                Meaning::Line(kind) => others.push((Swatch::Line(stroke_of(kind, 2.0)), line_name(kind).into())),
                Meaning::Mark(mark) => others.push((Swatch::Mark(mark), mark_name(mark).into())),
            }
        }
        tags.sort_by_key(|(look, _)| (!look.is_landmark, look.glyph.is_none()));
        tags.truncate(MOST_IN_KEY);
        tags.into_iter().map(|(look, tag)| (Swatch::Tile(look), tag)).chain(others).collect()
    }

    pub(crate) fn annotate(&mut self, annotations: &Annotations, rect: Rect) {
        let tile = rect.width / annotations.size[0].max(1) as f64;
        let landmarks = annotations.symbols.iter().filter(|(_, looks)| looks.iter().any(|look| look.is_landmark));
        let enlarged =
            if landmarks.count() <= MOST_ENLARGED { LANDMARK.min(rect.width.max(rect.height) / 14.0) } else { 0.0 };
        let placement = Placement { rect, tile, landmark: tile.max(enlarged) };
        for (look, tag) in &annotations.key {
            self.explain(Meaning::Tag(*look, tag.clone()));
        }
        if let Some(sketch) = &annotations.sketch {
            self.sketch(sketch, rect);
        }
        let (over, under): (Vec<_>, Vec<_>) =
            annotations.lines.iter().partition(|(kind, _)| *kind == LineKind::FatalMove);
        for (kind, points) in under {
            self.level_line(*kind, points, placement);
        }
        for (spot, looks) in &annotations.symbols {
            self.symbol(looks, *spot, placement);
        }
        for (kind, points) in over {
            self.level_line(*kind, points, placement);
        }
        let pickups = annotations.marks.iter().filter(|(mark, _)| matches!(mark, Mark::Pickup(_))).count();
        // Printed numbers cannot shrink with the picture.
        let narrowest = NARROWEST_NUMBERED * if self.page.is_print() { 1.5 + pickups as f64 / 10.0 } else { 1.0 };
        let is_numbered = rect.width.max(rect.height) >= narrowest && pickups <= MOST_NUMBERED;
        for &(mark, spot) in &annotations.marks {
            if matches!(mark, Mark::Pickup(_)) && !is_numbered {
                continue;
            }
            self.mark(mark, placement.middle(spot), placement.landmark);
            self.explain(Meaning::Mark(if matches!(mark, Mark::Pickup(_)) { Mark::Pickup(1) } else { mark }));
        }
        if rect.width / annotations.floors.len() as f64 >= 50.0 {
            for (number, &left) in annotations.floors.iter().enumerate() {
                self.floor_label(number, (rect.x + left as f64 * tile, rect.y));
            }
        }
    }

    pub(crate) fn explain(&mut self, meaning: Meaning) {
        if !self.meanings.contains(&meaning) {
            self.meanings.push(meaning);
        }
    }

    /// Several looks share their tile, along its diagonal.
    fn symbol(&mut self, looks: &[Look], spot: Spot, placement: Placement) {
        let side = if looks.iter().any(|look| look.is_landmark) { placement.landmark } else { placement.tile };
        self.looks(looks, placement.middle(spot), side);
    }

    pub(crate) fn looks(&mut self, looks: &[Look], (x, y): Point, side: f64) {
        let looks = &looks[..looks.len().min(3)];
        let own_side = side * [0.9, 0.68, 0.56][looks.len() - 1];
        if side < SMALLEST_GLYPH {
            return;
        }
        for (index, &look) in looks.iter().enumerate().rev() {
            let offset = if looks.len() > 1 {
                (1.15 * side - own_side) * (index as f64 / (looks.len() - 1) as f64 - 0.5)
            } else {
                0.0
            };
            self.look(look, (x + offset, y + offset), own_side);
        }
    }

    fn level_line(&mut self, kind: LineKind, points: &[[i32; 2]], placement: Placement) {
        let points: Vec<Point> = points.iter().map(|&point| placement.point(point)).collect();
        let stroke = stroke_of(kind, (0.22 * placement.tile).clamp(0.9, 3.0));
        let [.., before, last] = points[..] else { return };
        match kind {
            LineKind::Route => self.stroke(Path::line(points), stroke),
            LineKind::OwnPath => self.stroke_with_halo(Path::line(points), stroke),
            LineKind::Push => {
                self.stroke(Path::line(points), stroke);
                self.arrow_head(before, last, 0.45 * placement.landmark, stroke);
            }
            LineKind::Link | LineKind::RouteByLink => {
                self.stroke(Path::line(points), stroke);
                self.arrow_head(before, last, 0.55 * placement.landmark, stroke);
            }
            LineKind::FatalMove => {
                // One step may be too short to see, so the arrow starts further back.
                let length = distance(before, last).max(1e-9);
                let stretch = (2.2 * placement.landmark / length).max(1.0);
                let from = (last.0 + (before.0 - last.0) * stretch, last.1 + (before.1 - last.1) * stretch);
                let tip = towards(last, from, 0.5 * placement.landmark);
                self.stroke_with_halo(Path::line([from, towards(tip, from, 2.0 * stroke.width)]), stroke);
                self.arrow_head(from, last, 0.5 * placement.landmark, stroke);
                self.mark(Mark::Obstacle, last, placement.landmark);
            }
        }
        self.explain(Meaning::Line(kind));
    }

    /// Its tip stops `short` of `to`.
    pub(crate) fn arrow_head(&mut self, from: Point, to: Point, short: f64, stroke: Stroke) {
        let tip = towards(to, from, short);
        let base = towards(to, from, short + 2.0 + 2.0 * stroke.width);
        let across = (0.6 * (tip.1 - base.1), 0.6 * (base.0 - tip.0));
        let corners = [tip, (base.0 + across.0, base.1 + across.1), (base.0 - across.0, base.1 - across.1)];
        self.fill(Path::polygon(corners), stroke.colour);
    }

    fn floor_label(&mut self, number: usize, (x, y): Point) {
        let style = self.page.legible(TextStyle { size: 6.5, ..theme::SMALL.aligned(Align::Left) });
        let text = format!("floor {number}");
        self.fill(Rect::new(x, y, style.width(&text) + 3.0, style.size + 1.0), theme::PAPER.faded(0.85));
        self.text(text, (x + 1.5, y + (style.size + 1.0) / 2.0), style);
    }
}

fn distance(from: Point, to: Point) -> f64 {
    (to.0 - from.0).hypot(to.1 - from.1)
}

/// The point that lies so far from `from` in the direction of `to`.
fn towards(from: Point, to: Point, length: f64) -> Point {
    let share = length / distance(from, to).max(1e-9);
    (from.0 + (to.0 - from.0) * share, from.1 + (to.1 - from.1) * share)
}

pub(crate) fn stroke_of(kind: LineKind, width: f64) -> Stroke {
    match kind {
        LineKind::Link => Stroke::new(Colour::hex(0x17becf), 0.5 * width).dashed(),
        LineKind::Route => Stroke::new(theme::BLUE, width),
        LineKind::RouteByLink => Stroke::new(Colour::hex(0x3d9bff), width).dashed(),
        LineKind::Push => Stroke::new(Colour::hex(0xe69f00), 0.6 * width),
        LineKind::OwnPath => Stroke::new(OWN, 0.7 * width),
        LineKind::FatalMove => Stroke::new(DANGER, 1.3 * width.max(1.4)),
    }
}

fn line_name(kind: LineKind) -> &'static str {
    match kind {
        LineKind::Link => "link",
        LineKind::Route => "route",
        LineKind::RouteByLink => "route by a link",
        LineKind::Push => "way of a box",
        LineKind::OwnPath => "your path",
        LineKind::FatalMove => "fatal move",
    }
}

fn mark_name(mark: Mark) -> &'static str {
    match mark {
        Mark::Own => "your mark",
        Mark::Pickup(_) => "order on the route",
        Mark::OutOfReach => "out of reach",
        Mark::Obstacle => "stops the player",
    }
}

#[cfg(test)]
mod tests {
    use pcgkit_core::{Artifact, Entity, Place, TileGrid};

    use super::*;

    #[test]
    fn the_key_names_each_tag_and_mark_of_all_pictures_once() {
        let picture = |tag| {
            let entities = vec![Entity::new(Place::new(0, 0), &["orc"]), Entity::new(Place::new(1, 0), &[tag])];
            TileGrid::new(3, 1).with_entities(entities).unwrap().with_marks(vec![Place::new(2, 0)]).picture().unwrap()
        };
        let mut figure = Figure::of_picture(picture("key"), 300);
        figure.image(picture("lock.red"), Rect::new(0.0, 0.0, 30.0, 10.0));
        assert_eq!(figure.key_alone(200.0).unwrap().1, ["key", "lock.red", "orc", "your mark"]);
        assert!(Figure::of_picture(TileGrid::new(3, 1).picture().unwrap(), 300).key_alone(200.0).is_none());
    }
}
