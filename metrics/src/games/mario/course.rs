//! A level as Mario meets it, measured in pixels.

use pcgkit::{Place, TileGrid};

use crate::walk::Layout;
use crate::walk::roles::{ENEMY, EXIT, HIDDEN, PLATFORM, SOLID, SPIKY, START};

/// The side of a tile.
pub const TILE: f32 = 16.0;
/// The finish has a pole of so many tiles, which takes the place of whatever is there.
const POLE: i32 = 12;

/// The Framework's letters say more than the tags of its preset do.
const SPIKY_LETTERS: &str = "yY";
const KOOPA_LETTERS: &str = "kKrR";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Block {
    Air,
    Solid,
    /// Stops only a fall.
    Platform,
    /// Air, until Mario's head has been in it.
    Hidden,
}

/// An enemy that Mario can bounce on.
#[derive(Debug, Clone, Copy)]
pub struct Enemy {
    /// The place of its feet.
    pub x: f32,
    pub y: f32,
    pub height: f32,
}

#[derive(Clone)]
pub struct Course {
    pub columns: i32,
    pub rows: i32,
    /// Column by column.
    blocks: Vec<Block>,
    /// For each column, those in it and beside it.
    enemies: Vec<Vec<Enemy>>,
    /// The column and row of Mario's tile. It may be above the level.
    pub start: [i32; 2],
    /// Mario wins by getting past the left edge of this column.
    pub finish: i32,
    /// The pixels that a jump from an edge must have to spare, at a full run.
    pub margin: f32,
}

impl Course {
    pub fn new(level: &TileGrid, layout: &Layout, margin: f32) -> Self {
        let block = |x, y| match layout.roles(layout.cell(Place::new(x, y))) {
            roles if roles & SOLID != 0 => Block::Solid,
            roles if roles & PLATFORM != 0 => Block::Platform,
            roles if roles & HIDDEN != 0 => Block::Hidden,
            _ => Block::Air,
        };
        let mut course = Self {
            columns: level.width() as i32,
            rows: level.height() as i32,
            blocks: (0..level.width()).flat_map(|x| (0..level.height()).map(move |y| block(x, y))).collect(),
            enemies: vec![Vec::new(); level.width()],
            start: [0; 2],
            finish: 0,
            margin,
        };
        let last_with = |role| layout.cells_with(role).last().map(|cell| layout.place(cell));
        let marked_or_on_floor = |marked: Option<Place>, column| match marked {
            Some(place) => [place.x as i32, place.y as i32],
            None => [column, course.above_lowest_floor(column)],
        };
        let start = marked_or_on_floor(last_with(START), 0);
        let [finish, foot_of_pole] = marked_or_on_floor(last_with(EXIT), course.columns - 1);
        course.start = start;
        course.finish = finish;
        for row in (foot_of_pole + 1 - POLE).max(1)..=foot_of_pole {
            course.set(finish, row, Block::Air);
        }
        course.add_enemies(level, layout);
        course
    }

    /// The row above the lowest floor of a column, or the one above the level if it has none.
    fn above_lowest_floor(&self, column: i32) -> i32 {
        let upwards = (0..self.rows).rev().skip_while(|&row| !self.bears(column, row));
        upwards.into_iter().find(|&row| !self.bears(column, row)).unwrap_or(-1)
    }

    /// An enemy that starts in the air is met there, or where it lands.
    fn add_enemies(&mut self, level: &TileGrid, layout: &Layout) {
        for cell in layout.cells_with(ENEMY).filter(|&cell| !layout.is(cell, SOLID | SPIKY)) {
            let Place { x, y, .. } = layout.place(cell);
            let tile = level.tile(x, y);
            let letter = if level.legend().has_tag(tile, "enemy") { tile.as_char() } else { None };
            if letter.is_some_and(|letter| SPIKY_LETTERS.contains(letter)) {
                continue;
            }
            let height = if letter.is_some_and(|letter| KOOPA_LETTERS.contains(letter)) { 24.0 } else { 12.0 };
            let landing = (y as i32..self.rows).find(|&row| self.bears(x as i32, row + 1));
            for row in [y as i32].into_iter().chain(landing.filter(|&row| row != y as i32)) {
                let enemy = Enemy { x: (x as f32 + 0.5) * TILE, y: (row + 1) as f32 * TILE - 1.0, height };
                for near in &mut self.enemies[x.saturating_sub(1)..level.width().min(x + 2)] {
                    near.push(enemy);
                }
            }
        }
    }

    /// Above and below the level is air, and its first and last columns go on sideways.
    #[inline]
    pub fn block(&self, column: i32, row: i32) -> Block {
        if (0..self.rows).contains(&row) {
            self.blocks[(column.clamp(0, self.columns - 1) * self.rows + row) as usize]
        } else {
            Block::Air
        }
    }

    pub fn set(&mut self, column: i32, row: i32, block: Block) {
        self.blocks[(column * self.rows + row) as usize] = block;
    }

    #[inline]
    pub fn bears(&self, column: i32, row: i32) -> bool {
        matches!(self.block(column, row), Block::Solid | Block::Platform)
    }

    #[inline]
    pub fn enemies_near(&self, column: i32) -> &[Enemy] {
        &self.enemies[column.clamp(0, self.columns - 1) as usize]
    }

    #[inline]
    pub fn place(&self, column: i32, row: i32) -> Option<Place> {
        let is_inside = (0..self.columns).contains(&column) && (0..self.rows).contains(&row);
        if is_inside { Some(Place::new(column as usize, row as usize)) } else { None }
    }

    /// What lies to the right of the farthest tile on which Mario can stand, and its measure.
    pub fn obstacle_after(&self, last: Place) -> (Place, String) {
        let row = last.y as i32;
        let next = (last.x as i32 + 1).min(self.columns - 1);
        let has_floor = |&column: &i32| (0..self.rows).any(|row| self.bears(column, row));
        let landing = (next..self.columns).find(has_floor).unwrap_or(self.columns);
        let gap = landing - next;
        let wall = (0..=row).rev().take_while(|&row| self.block(landing, row) == Block::Solid).count();
        let cause = match (gap, wall) {
            (0, 0) => "no jump from there gets on".into(),
            (0, _) => format!("next comes a wall {wall} high"),
            (_, 0) => format!("next comes a gap of {gap}"),
            _ => format!("next come a gap of {gap} and a wall {wall} high"),
        };
        (Place::new((next + gap / 2).min(self.columns - 1) as usize, last.y), cause)
    }
}
