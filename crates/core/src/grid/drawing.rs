//! The picture of a level: a pixel for each tile, its floors side by side, and annotations.

use std::collections::BTreeMap;

use super::looks::{self, OPEN_COLOUR, SOLID_COLOUR, ShownTag};
use super::{Place, Tile, TileGrid};
use crate::annotations::{Annotations, LineKind, Look, Mark, PARTS_OF_TILE, Spot};
use crate::{Picture, Rgb};

/// Columns between two floors.
const GAP: usize = 2;
const PAPER: Rgb = [0xff; 3];
const PALE_SOLID: Rgb = [0xd8, 0xd9, 0xdd];
/// In a larger picture no glyph would have room.
const MOST_TILES_WITH_GLYPHS: usize = 250_000;
/// A kind of tile that covers more than one tile in so many is terrain, and letters on it would be noise.
const COMMON: usize = 10;
/// More links than this would hide the level.
const MOST_LINKS: usize = 40;

/// A shade for open tiles.
#[derive(Debug, Clone, Copy)]
pub enum Tint {
    /// The player can get there.
    Reached,
    /// No way leads there.
    CutOff,
}

/// A picture of a level, to which a game can add its verdict.
pub struct Drawing<'a> {
    level: &'a TileGrid,
    tile_looks: BTreeMap<Tile, Vec<ShownTag>>,
    /// The first column of each floor.
    lefts: Vec<usize>,
    picture: Picture,
    annotations: Annotations,
}

impl<'a> Drawing<'a> {
    /// The level's tiles, entities, links, and its user's own path and marks.
    pub fn of(level: &'a TileGrid) -> Self {
        let mut drawing = Self::of_walls(level);
        drawing.draw_tags();
        drawing.draw_links();
        drawing.add_own(level.path(), level.marks());
        drawing
    }

    /// Only its walls, so pale that painted tiles stand out.
    pub fn pale(level: &'a TileGrid) -> Self {
        let mut drawing = Self::of_walls(level);
        let walls = &drawing.picture;
        let colour = |x, y| if walls.pixels()[y * walls.width() + x] == SOLID_COLOUR { PALE_SOLID } else { PAPER };
        drawing.picture = Picture::from_fn(walls.width(), walls.height(), colour);
        drawing
    }

    /// Gives a tile a colour, which the key explains.
    pub fn paint(&mut self, place: Place, colour: Rgb, meaning: &str) {
        let [x, y] = self.spot(place);
        self.picture.set(x, y, colour);
        self.add_to_key(Look { colour, glyph: None, is_landmark: false }, meaning);
    }

    fn of_walls(level: &'a TileGrid) -> Self {
        let lefts = Self::first_columns(level);
        let width = level.floors().map(|floor| floor.width() + GAP).sum::<usize>() - GAP;
        let size = [width, level.floors().map(TileGrid::height).max().unwrap_or(0)];
        let floors = if lefts.len() > 1 { lefts.clone() } else { Vec::new() };
        let mut drawing = Self {
            level,
            tile_looks: if level.legend().iter().next().is_some() {
                looks::of_legend(level.legend())
            } else {
                looks::of_bare_tiles(tiles_in_foreground(level))
            },
            lefts,
            picture: Picture::from_fn(size[0], size[1], |x, y| {
                if x >= level.width() || y >= level.height() { PAPER } else { plain_colour(level, x, y) }
            }),
            annotations: Annotations { size, floors, ..Annotations::default() },
        };
        drawing.draw_upper_floors();
        drawing
    }

    /// The column of the picture in which each floor starts.
    pub fn first_columns(level: &TileGrid) -> Vec<usize> {
        let mut lefts = Vec::new();
        let mut left = 0;
        for floor in level.floors() {
            lefts.push(left);
            left += floor.width() + GAP;
        }
        lefts
    }

    /// Adds a user's own path and marks.
    pub fn add_own(&mut self, path: &[Place], marks: &[Place]) {
        for piece in path.chunk_by(|a, b| a.floor == b.floor) {
            self.line(LineKind::OwnPath, piece);
        }
        for &place in marks {
            self.mark(Mark::Own, place);
        }
    }

    /// Shades open tiles.
    pub fn tint(&mut self, tint: Tint, places: impl IntoIterator<Item = Place>) {
        let (colour, meaning) = match tint {
            Tint::Reached => looks::REACHED,
            Tint::CutOff => looks::CUT_OFF,
        };
        for place in places {
            let Some(floor) = self.level.floor(place.floor).filter(|floor| !floor.is_solid(place.x, place.y)) else {
                continue;
            };
            let [x, y] = self.spot(place);
            let own = self.picture.pixels()[y * self.picture.width() + x];
            let is_unknown_terrain =
                |shown: &Vec<ShownTag>| !shown[0].is_known && shown[0].look.colour == own && shown.len() == 1;
            if own == OPEN_COLOUR {
                self.picture.set(x, y, colour);
            } else if self.tile_looks.get(&floor.tile(place.x, place.y)).is_some_and(is_unknown_terrain) {
                self.picture.set(x, y, looks::blend(own, colour));
            } else {
                continue;
            }
            self.add_to_key(Look { colour, glyph: None, is_landmark: false }, meaning);
        }
    }

    /// Adds a play that wins. Its moves by links are drawn apart from its steps.
    pub fn route(&mut self, places: &[Place]) {
        let is_step = |a: &Place, b: &Place| {
            a.floor == b.floor && self.level.entities().iter().all(|link| link.place != *a || link.to != Some(*b))
        };
        let pieces: Vec<&[Place]> = places.chunk_by(is_step).collect();
        for pair in pieces.windows(2) {
            self.line(LineKind::RouteByLink, &[pair[0][pair[0].len() - 1], pair[1][0]]);
        }
        for piece in pieces {
            self.line(LineKind::Route, piece);
        }
    }

    /// Adds a line through the middles of tiles.
    pub fn line(&mut self, kind: LineKind, places: &[Place]) {
        let middle = |&place| self.spot(place).map(|part| part as i32 * PARTS_OF_TILE + PARTS_OF_TILE / 2);
        let points = places.iter().filter(|&&place| self.level.contains(place)).map(middle).collect();
        self.curve(kind, points);
    }

    /// Adds a line on floor 0, through points that are counted in parts of a tile.
    pub fn curve(&mut self, kind: LineKind, points: Vec<[i32; 2]>) {
        if points.len() > 1 {
            self.annotations.lines.push((kind, points));
        }
    }

    /// Points a tile out.
    pub fn mark(&mut self, mark: Mark, place: Place) {
        if self.level.contains(place) {
            self.annotations.marks.push((mark, self.spot(place)));
        }
    }

    /// Says why the level is won or lost.
    pub fn explain(&mut self, reason: String) {
        self.annotations.reason = Some(reason);
    }

    /// The picture with all that has been added.
    pub fn finish(mut self) -> Picture {
        self.annotations.lines.sort_by_key(|&(kind, _)| kind);
        self.picture.with_annotations(self.annotations)
    }

    fn spot(&self, place: Place) -> Spot {
        [self.lefts[place.floor] + place.x, place.y]
    }

    fn draw_upper_floors(&mut self) {
        for (floor, &left) in self.level.floors().zip(&self.lefts).skip(1) {
            for y in 0..floor.height() {
                for x in 0..floor.width() {
                    self.picture.set(left + x, y, plain_colour(floor, x, y));
                }
            }
        }
    }

    fn draw_tags(&mut self) {
        let mut places_of: BTreeMap<Tile, Vec<Place>> = BTreeMap::new();
        if !self.tile_looks.is_empty() {
            for (number, floor) in self.level.floors().enumerate() {
                for y in 0..floor.height() {
                    for x in (0..floor.width()).filter(|&x| self.tile_looks.contains_key(&floor.tile(x, y))) {
                        places_of.entry(floor.tile(x, y)).or_default().push(Place { floor: number, y, x });
                    }
                }
            }
        }
        let mut with_entities: BTreeMap<Place, Vec<ShownTag>> = BTreeMap::new();
        for entity in self.level.entities() {
            let Place { floor, x, y } = entity.place;
            let of_tile = self.level.floor(floor).and_then(|floor| self.tile_looks.get(&floor.tile(x, y)));
            let shown = with_entities.entry(entity.place).or_insert_with(|| of_tile.cloned().unwrap_or_default());
            looks::add_entity(shown, &entity.tags);
        }

        let area = self.picture.pixels().len();
        for (tile, mut places) in places_of {
            let mut shown = self.tile_looks[&tile].clone();
            if !shown[0].is_known && places.len() > COMMON.max(area / COMMON) {
                shown[0].look.glyph = None;
            }
            places.retain(|place| !with_entities.contains_key(place));
            self.draw_shown(&shown, &places);
        }
        for (place, shown) in with_entities {
            self.draw_shown(&shown, &[place]);
        }
    }

    fn draw_shown(&mut self, shown: &[ShownTag], places: &[Place]) {
        if places.is_empty() {
            return;
        }
        let Some(first) = shown.first() else { return };
        let has_room = self.picture.pixels().len() <= MOST_TILES_WITH_GLYPHS;
        let with_glyphs = shown.iter().map(|shown| shown.look).filter(|look| look.glyph.is_some());
        let looks: Vec<Look> = with_glyphs.filter(|look| has_room || look.is_landmark).collect();
        for &place in places {
            let [x, y] = self.spot(place);
            self.picture.set(x, y, first.look.colour);
            if !looks.is_empty() {
                self.annotations.symbols.push(([x, y], looks.clone()));
            }
        }
        for ShownTag { tag, look, .. } in shown {
            self.add_to_key(*look, tag);
        }
    }

    fn draw_links(&mut self) {
        let links = self.level.entities().iter().filter_map(|entity| Some([entity.place, entity.to?]));
        let links: Vec<[Place; 2]> = links.collect();
        if links.len() <= MOST_LINKS {
            for link in links {
                self.line(LineKind::Link, &link);
            }
        }
    }

    fn add_to_key(&mut self, look: Look, meaning: &str) {
        if !self.annotations.key.iter().any(|(other, text)| *other == look && text == meaning) {
            self.annotations.key.push((look, meaning.into()));
        }
    }
}

/// Each kind of tile but the commonest.
fn tiles_in_foreground(level: &TileGrid) -> impl Iterator<Item = Tile> {
    let mut counts: BTreeMap<Tile, usize> = BTreeMap::new();
    for floor in level.floors() {
        for y in 0..floor.height() {
            for x in 0..floor.width() {
                *counts.entry(floor.tile(x, y)).or_default() += 1;
            }
        }
    }
    let background = counts.iter().max_by_key(|(_, count)| **count).map(|(tile, _)| *tile);
    counts.into_keys().filter(move |&tile| Some(tile) != background)
}

fn plain_colour(floor: &TileGrid, x: usize, y: usize) -> Rgb {
    if floor.is_solid(x, y) { SOLID_COLOUR } else { OPEN_COLOUR }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::grid::{Entity, Legend};

    #[test]
    fn tiles_without_a_legend_are_told_apart() {
        let level =
            TileGrid::from_tiles(3, "--X-E-".chars().map(Tile::from).collect(), Legend::default().into()).unwrap();
        let picture = Drawing::of(&level).finish();
        let [sky, ground, enemy] = [0, 2, 4].map(|place| picture.pixels()[place]);
        assert!(sky == OPEN_COLOUR && ground != sky && enemy != sky && ground != enemy);
    }

    #[test]
    fn floors_lie_side_by_side_with_their_entities_and_links() {
        let upstairs = Place::new(1, 0).on_floor(1);
        let entities = vec![
            Entity::new(Place::new(0, 1), &["stairs"]).leading_to(upstairs),
            Entity::new(upstairs, &["key"]),
            Entity::new(upstairs, &["goblin"]),
        ];
        let floors = vec![TileGrid::new(3, 2), TileGrid::from_fn(2, 1, |x, _| x == 0)];
        let level = TileGrid::from_floors(floors).unwrap().with_entities(entities).unwrap();
        let picture = Drawing::of(&level).finish();
        let annotations = picture.annotations().unwrap();
        assert_eq!((picture.width(), picture.height()), (7, 2));
        assert_eq!(picture.pixels()[2..6], [OPEN_COLOUR, PAPER, PAPER, SOLID_COLOUR]);
        assert_eq!(annotations.lines, [(LineKind::Link, vec![[8, 24], [104, 8]])]);
        let (spot, looks) = &annotations.symbols[1];
        assert_eq!((*spot, looks.len(), looks[0].colour), ([6, 0], 2, picture.pixels()[6]));
        let meanings: Vec<&str> = annotations.key.iter().map(|(_, meaning)| meaning.as_str()).collect();
        assert_eq!(meanings, ["stairs", "key", "goblin"]);
    }
}
