//! A level as a platformer sees it: what each tile does to the player.

use pcgkit::{Legend, Tile, TileGrid};

/// A column and a row.
pub type Cell = (i32, i32);

/// A set of the roles below.
pub type Roles = u8;

pub const SOLID: Roles = 1;
/// Bears the player from above and lets them through from every other side.
pub const ONE_WAY: Roles = 1 << 1;
pub const ENEMY: Roles = 1 << 2;
pub const REWARD: Roles = 1 << 3;
pub const DECORATION: Roles = 1 << 4;
/// The scenery that holds up a one-way platform.
pub const BACKGROUND: Roles = 1 << 5;
pub const START: Roles = 1 << 6;
pub const FINISH: Roles = 1 << 7;

pub const FOOTING: Roles = SOLID | ONE_WAY;
/// A tile with none of these is empty space.
pub const FILLED: Roles = FOOTING | DECORATION;

/// Where the VGLC's pathfinder drops the player.
const DROP_COLUMN: i32 = 2;
const DROP_ROW: i32 = 2;

/// The roles that a tag gives. The tags are the VGLC's, and a few for what its games lack.
fn roles_of_tag(tag: &str) -> Roles {
    match tag {
        Legend::SOLID => SOLID,
        "solidtop" | "one-way" | "platform" => ONE_WAY,
        "enemy" => ENEMY | DECORATION,
        "reward" | "coin" | "collectable" | "pickupable" | "question block" => REWARD | DECORATION,
        "decoration" | "breakable" | "diggable" | "pipe" | "cannon" | "hazard" | "damaging" | "door" | "climbable"
        | "hidden" => DECORATION,
        "background" => BACKGROUND,
        "start" | "spawn" => START,
        "finish" => FINISH,
        _ => 0,
    }
}

/// The roles of a kind of tile.
pub fn roles_of(tile: Tile, legend: &Legend) -> Roles {
    legend.tags(tile).unwrap_or_default().iter().fold(0, |roles, tag| roles | roles_of_tag(tag))
}

/// The roles of every tile of a level.
pub struct Stage {
    pub width: i32,
    pub height: i32,
    /// Column by column, from the top.
    roles: Vec<Roles>,
    /// Every role that some tile has.
    present: Roles,
}

impl Stage {
    /// Reads `level` by its legend. The tiles in `also_solid` are solid too.
    pub fn new(level: &TileGrid, also_solid: &[Tile]) -> Self {
        let look_up = |tile| {
            let roles = roles_of(tile, level.legend());
            if also_solid.contains(&tile) { roles | SOLID } else { roles }
        };
        let mut ascii = [None; 128];
        let mut roles = Vec::with_capacity(level.width() * level.height());
        for x in 0..level.width() {
            roles.extend((0..level.height()).map(|y| {
                let tile = level.tile(x, y);
                match tile.as_char().and_then(|character| ascii.get_mut(character as usize)) {
                    Some(known) => *known.get_or_insert_with(|| look_up(tile)),
                    None => look_up(tile),
                }
            }));
        }
        for entity in level.entities().iter().filter(|entity| entity.place.floor == 0) {
            let of_tile = &mut roles[entity.place.x * level.height() + entity.place.y];
            *of_tile = entity.tags.iter().fold(*of_tile, |roles, tag| roles | roles_of_tag(tag));
        }
        let present = roles.iter().fold(0, |all, roles| all | roles);
        Self { width: level.width() as i32, height: level.height() as i32, roles, present }
    }

    pub fn area(&self) -> usize {
        self.roles.len()
    }

    #[inline]
    pub fn index(&self, (x, y): Cell) -> usize {
        x as usize * self.height as usize + y as usize
    }

    #[inline]
    pub fn cell(&self, index: usize) -> Cell {
        ((index as u32 / self.height as u32) as i32, (index as u32 % self.height as u32) as i32)
    }

    /// Whether the cell, which must be inside, has any of `roles`.
    #[inline]
    pub fn is(&self, cell: Cell, roles: Roles) -> bool {
        self.roles[self.index(cell)] & roles != 0
    }

    /// Whether the cell is inside and the player may be there.
    #[inline]
    pub fn is_open(&self, (x, y): Cell) -> bool {
        (0..self.width).contains(&x) && (0..self.height).contains(&y) && !self.is((x, y), SOLID)
    }

    /// Whether any tile has any of `roles`.
    #[inline]
    pub fn has(&self, roles: Roles) -> bool {
        self.present & roles != 0
    }

    /// How many tiles have any of `roles`.
    pub fn count(&self, roles: Roles) -> usize {
        self.roles.iter().filter(|&&own| own & roles != 0).count()
    }

    /// The leftmost start tile, or else the open cell in the drop point's column that is nearest to it.
    pub fn start(&self) -> Option<Cell> {
        let marked = self.roles.iter().position(|roles| roles & START != 0).map(|index| self.cell(index));
        let x = DROP_COLUMN.min(self.width - 1);
        // A level of three rows or fewer would start in its floor.
        let row = DROP_ROW.min(self.height - 2).max(0);
        let lowest_first = (0..self.height).rev().map(|y| (x, y)).filter(|&cell| self.is_open(cell));
        marked.or_else(|| lowest_first.min_by_key(|&(_, y)| y.abs_diff(row)))
    }

    /// The column of the rightmost finish tile, or else the last.
    pub fn goal(&self) -> i32 {
        match self.roles.iter().rposition(|roles| roles & FINISH != 0).map(|index| self.cell(index)) {
            Some((x, _)) => x,
            None => self.width - 1,
        }
    }

    /// Whether the column is open at the bottom. A platform on scenery that reaches the bottom is a floor.
    pub fn is_gap(&self, x: i32) -> bool {
        let mut upwards = (0..self.height).rev().map(|y| (x, y));
        let lowest = upwards.find(|&cell| self.is(cell, FOOTING) || !self.is(cell, BACKGROUND | ENEMY | REWARD));
        !lowest.is_some_and(|cell| self.is(cell, FOOTING))
    }

    /// The tiles on which the player could stand.
    pub fn surfaces(&self) -> impl Iterator<Item = Cell> {
        let cells = (0..self.width).flat_map(|x| (1..self.height).map(move |y| (x, y)));
        cells.filter(|&(x, y)| self.is((x, y), FOOTING) && !self.is((x, y - 1), SOLID))
    }
}
