//! A dungeon of rooms with keys and locks, which can be won by construction.
//!
//! The rooms lie on a lattice and form a tree. Locks on the way from the start to the exit cut it into sections. Each
//! section holds the key to the next, and loops stay within a section, so no lock can be passed by. A decoy is a lock on
//! a side room that has no key of its own: whoever opens it lacks a key later.

use std::sync::{Arc, LazyLock};

use pcgkit::{Generator, Legend, Result, Rng, Tile, TileGrid};
use pcgkit_derive::Params;

/// Rooms, loops, keys and locks. Every level can be won, and only `decoys` brings soft locks.
#[derive(Debug, Clone, Params)]
pub struct Dungeon {
    /// Rooms, as far as the map has space for them.
    #[param(min = 2, max = 40, default = 14)]
    pub rooms: usize,
    /// The chance that two neighbouring rooms behind the same locks get a further corridor.
    #[param(min = 0.0, max = 1.0, default = 0.3)]
    pub loops: f64,
    /// Locks on the way to the exit, each with a key before it, as far as that way has room.
    #[param(min = 0, max = 12, default = 2)]
    pub locks: usize,
    /// The chance that a side room is locked too, with no key of its own. This brings soft locks.
    #[param(min = 0.0, max = 1.0, default = 0.0)]
    pub decoys: f64,
    /// Pieces of gold.
    #[param(min = 0, max = 30, default = 6)]
    pub gold: usize,
    /// Enemies, which do not hinder.
    #[param(min = 0, max = 30, default = 5)]
    pub enemies: usize,
    /// Columns.
    #[param(min = 17, max = 1024, default = 41, fixed)]
    pub width: usize,
    /// Rows.
    #[param(min = 17, max = 1024, default = 33, fixed)]
    pub height: usize,
}

/// The side of a square of the lattice. A room leaves a wall on every side of it.
const SQUARE: usize = 8;
const SMALLEST_ROOM: usize = 3;
/// How often a new room grows from the latest, which makes the way to the exit long.
const DEPTH: f64 = 0.6;

const WALL: char = '#';
const FLOOR: char = '.';

static LEGEND: LazyLock<Arc<Legend>> = LazyLock::new(|| {
    let things = [('S', "start"), ('E', "exit"), ('k', "key"), ('L', "lock"), ('g', "gold"), ('m', "enemy")];
    let plain = Legend::default().with(WALL, &[Legend::SOLID]).with(FLOOR, &["passable", "empty"]);
    Arc::new(things.into_iter().fold(plain, |legend, (tile, tag)| legend.with(tile, &[tag])))
});

impl Generator for Dungeon {
    type Output = TileGrid;

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        let mut rooms = self.grow_rooms(rng);
        let exit = (0..rooms.len()).max_by_key(|&room| rooms[room].depth).unwrap_or(0);
        let locks = self.lock_the_way(&mut rooms, exit, rng);
        let mut map = Map { width: self.width, tiles: vec![WALL; self.width * self.height] };
        for room in &rooms {
            map.dig_room(room);
        }
        let mut doors = vec![0; rooms.len()];
        for (number, room) in rooms.iter().enumerate().skip(1) {
            doors[number] = map.dig_corridor(&rooms[room.parent], room);
            if room.section > rooms[room.parent].section {
                map.tiles[doors[number]] = 'L';
            }
        }
        let mut is_side_room: Vec<bool> = (0..rooms.len()).map(|room| room != 0 && room != exit).collect();
        for room in &rooms[1..] {
            is_side_room[room.parent] = false;
        }
        for [first, second] in self.choose_loops(&rooms, rng) {
            map.dig_corridor(&rooms[first], &rooms[second]);
            is_side_room[first] = false;
            is_side_room[second] = false;
        }

        map.put('S', &rooms[0], rng);
        map.put('E', &rooms[exit], rng);
        for section in 0..locks {
            let of_section: Vec<usize> = (0..rooms.len()).filter(|&room| rooms[room].section == section).collect();
            let room = of_section[rng.index(of_section.len())];
            map.put('k', &rooms[room], rng);
            is_side_room[room] = false;
        }
        for tile in std::iter::repeat_n('g', self.gold).chain(std::iter::repeat_n('m', self.enemies)) {
            let room = 1 + rng.index(rooms.len() - 1);
            map.put(tile, &rooms[room], rng);
        }
        // These come last, so that a seed's level is otherwise the same with decoys as without.
        for room in (0..rooms.len()).filter(|&room| is_side_room[room] && rooms[room].section < locks) {
            if rng.chance(self.decoys) {
                map.tiles[doors[room]] = 'L';
            }
        }
        TileGrid::from_tiles(self.width, map.tiles.into_iter().map(Tile::from).collect(), LEGEND.clone())
    }

    fn game() -> Option<&'static str> {
        Some("dungeon")
    }
}

/// A column and a row.
type Point = [usize; 2];

struct Room {
    square: Point,
    /// Its first tile and its last.
    corners: [Point; 2],
    /// The first room is its own.
    parent: usize,
    depth: usize,
    /// The number of locks before it.
    section: usize,
}

impl Room {
    fn new(square: Point, parent: usize, depth: usize, rng: &mut Rng) -> Self {
        let spans = square.map(|square| {
            let side = SMALLEST_ROOM + rng.index(SQUARE - 1 - SMALLEST_ROOM);
            let first = square * SQUARE + 1 + rng.index(SQUARE - 1 - side);
            [first, first + side - 1]
        });
        Self { square, corners: [0, 1].map(|end| spans.map(|span| span[end])), parent, depth, section: 0 }
    }

    fn middle(&self) -> Point {
        [0, 1].map(|axis| self.corners[0][axis].midpoint(self.corners[1][axis]))
    }

    fn is_beside(&self, square: Point) -> bool {
        self.square[0].abs_diff(square[0]) + self.square[1].abs_diff(square[1]) == 1
    }
}

impl Dungeon {
    fn grow_rooms(&self, rng: &mut Rng) -> Vec<Room> {
        let lattice = [self.width, self.height].map(|side| (side - 1) / SQUARE);
        let first = lattice.map(|squares| rng.index(squares));
        let mut rooms = vec![Room::new(first, 0, 0, rng)];
        let mut growing = vec![0];
        while rooms.len() < self.rooms && !growing.is_empty() {
            let chosen = if rng.chance(DEPTH) { growing.len() - 1 } else { rng.index(growing.len()) };
            let parent = growing[chosen];
            let [x, y] = rooms[parent].square;
            let mut free = vec![[x + 1, y], [x, y + 1], [x.wrapping_sub(1), y], [x, y.wrapping_sub(1)]];
            free.retain(|&[x, y]| x < lattice[0] && y < lattice[1] && rooms.iter().all(|room| room.square != [x, y]));
            if free.is_empty() {
                growing.remove(chosen);
                continue;
            }
            let square = free[rng.index(free.len())];
            growing.push(rooms.len());
            rooms.push(Room::new(square, parent, rooms[parent].depth + 1, rng));
        }
        rooms
    }

    /// Gives each room its section, and returns the number of locks.
    fn lock_the_way(&self, rooms: &mut [Room], exit: usize, rng: &mut Rng) -> usize {
        let mut locked = Vec::new();
        let mut room = exit;
        while room != 0 {
            locked.push(room);
            room = rooms[room].parent;
        }
        rng.shuffle(&mut locked);
        locked.truncate(self.locks);
        for room in 1..rooms.len() {
            rooms[room].section = rooms[rooms[room].parent].section + usize::from(locked.contains(&room));
        }
        locked.len()
    }

    fn choose_loops(&self, rooms: &[Room], rng: &mut Rng) -> Vec<[usize; 2]> {
        let mut loops = Vec::new();
        for (later, room) in rooms.iter().enumerate() {
            for (earlier, other) in rooms[..later].iter().enumerate() {
                let may_be_joined =
                    room.is_beside(other.square) && room.parent != earlier && room.section == other.section;
                if may_be_joined && rng.chance(self.loops) {
                    loops.push([earlier, later]);
                }
            }
        }
        loops
    }
}

struct Map {
    width: usize,
    tiles: Vec<char>,
}

impl Map {
    fn index(&self, [x, y]: Point) -> usize {
        y * self.width + x
    }

    /// The tiles of the rectangle with these opposite corners.
    fn between(&self, first: Point, second: Point) -> Vec<usize> {
        let span = |axis: usize| first[axis].min(second[axis])..=first[axis].max(second[axis]);
        span(1).flat_map(|y| span(0).map(move |x| self.index([x, y]))).collect()
    }

    fn dig(&mut self, first: Point, second: Point) {
        for index in self.between(first, second) {
            if self.tiles[index] == WALL {
                self.tiles[index] = FLOOR;
            }
        }
    }

    fn dig_room(&mut self, room: &Room) {
        self.dig(room.corners[0], room.corners[1]);
    }

    /// Joins two neighbours, and returns a tile that every walk through the corridor passes.
    ///
    /// The corridor turns on the first line of the later square. No room touches the line before that, which has the door.
    fn dig_corridor(&mut self, first: &Room, second: &Room) -> usize {
        let along = usize::from(first.square[0] == second.square[0]);
        let (near, far) = if first.square[along] < second.square[along] { (first, second) } else { (second, first) };
        let on_line = |room: &Room, line: usize| {
            let mut point = room.middle();
            point[along] = line;
            point
        };
        let border = far.square[along] * SQUARE;
        self.dig(near.middle(), on_line(near, border));
        self.dig(on_line(near, border), on_line(far, border));
        self.dig(on_line(far, border), far.middle());
        self.index(on_line(near, border - 1))
    }

    /// Puts a tile on the floor of a room, unless that is full.
    fn put(&mut self, tile: char, room: &Room, rng: &mut Rng) {
        let mut free = self.between(room.corners[0], room.corners[1]);
        free.retain(|&index| self.tiles[index] == FLOOR);
        if !free.is_empty() {
            self.tiles[free[rng.index(free.len())]] = tile;
        }
    }
}

#[cfg(test)]
mod tests {
    use pcgkit::Params;
    use pcgkit_metrics::games::{self, Rules};

    use super::*;

    fn with_defaults() -> Dungeon {
        Dungeon::from_numbers(&Dungeon::specs().iter().map(|spec| spec.default).collect::<Vec<_>>())
    }

    fn places_of(level: &TileGrid, tile: char) -> Vec<Point> {
        let all = (0..level.height()).flat_map(|y| (0..level.width()).map(move |x| [x, y]));
        all.filter(|&[x, y]| level.tile(x, y) == tile.into()).collect()
    }

    #[test]
    fn every_level_can_be_won_needs_all_its_keys_and_has_a_soft_lock_just_if_it_has_a_decoy() {
        let rules = Rules::of(games::named("dungeon").unwrap());
        let mut softlocks = 0;
        for seed in 0..400 {
            let mut rng = Rng::new(seed);
            let decoys = if seed % 2 == 0 { 0.0 } else { 0.5 };
            let dungeon =
                Dungeon { rooms: 2 + rng.index(25), loops: rng.unit(), locks: rng.index(6), decoys, ..with_defaults() };
            let level = dungeon.generate(&mut rng).unwrap();
            let keys = places_of(&level, 'k');
            let has_decoy = places_of(&level, 'L').len() > keys.len();
            let play = rules.play(&level).unwrap();
            assert_eq!((play.playable(), play.softlock()), (Ok(true), Ok(Some(has_decoy))), "\n{level}");
            assert!(decoys > 0.0 || !has_decoy);
            softlocks += usize::from(has_decoy);
            if !keys.is_empty() {
                let tiles = level.to_string().replacen('k', ".", 1).replace('\n', "").chars().map(Tile::from).collect();
                let robbed = TileGrid::from_tiles(level.width(), tiles, LEGEND.clone()).unwrap();
                assert_eq!(rules.play(&robbed).unwrap().playable(), Ok(false), "\n{level}");
            }
        }
        assert!(softlocks > 20, "{softlocks}");
    }
}
