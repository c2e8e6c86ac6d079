//! Small levels for tests, and the moves in them as the rules state them.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use pcgkit::{Entity, Legend, Place, Rng, TileGrid};

use super::Movement;
use super::movement::Moves;

fn legend() -> Arc<Legend> {
    let tiles = [
        ('#', "solid"),
        ('~', "lava"),
        ('S', "start"),
        ('E', "exit"),
        ('k', "key"),
        ('L', "lock"),
        ('r', "key.red"),
        ('R', "lock.red"),
        ('g', "required"),
        ('o', "gold"),
    ];
    Arc::new(tiles.iter().fold(Legend::default().with('.', &[]), |legend, &(tile, tag)| legend.with(tile, &[tag])))
}

pub fn level(rows: &[&str]) -> TileGrid {
    TileGrid::from_tiles(rows[0].len(), rows.concat().chars().map(Into::into).collect(), legend()).unwrap()
}

/// One or two floors with a start, and some of all that a dungeon can hold.
pub fn random_level(rng: &mut Rng) -> TileGrid {
    let mut floors = Vec::new();
    let mut open = Vec::new();
    let density = rng.uniform(0.15, 0.45);
    for floor in 0..1 + rng.index(2) {
        let width = 2 + rng.index(5);
        let mut tiles = Vec::new();
        for index in 0..width * (1 + rng.index(5)) {
            let is_solid = index > 0 && rng.chance(density);
            tiles.push(if is_solid { '#' } else { b"...............~k"[rng.index(17)] as char }.into());
            if !is_solid {
                open.push(Place { floor, y: index / width, x: index % width });
            }
        }
        floors.push(TileGrid::from_tiles(width, tiles, legend()).unwrap());
    }
    let has_one_way_moves = rng.chance(0.5);
    let mut entities = Vec::new();
    let tags = ["key", "key", "lock", "lock", "lock", "key.red", "lock.red", "required", "required", "exit", "gold"];
    for tag in ["start", "exit"].into_iter().chain(tags) {
        if entities.len() < 2 || rng.chance(0.45) {
            entities.push(Entity::new(open[rng.index(open.len())], &[tag]));
        }
    }
    for _ in 0..rng.index(4) {
        let from = open[rng.index(open.len())];
        let to = open[rng.index(open.len())];
        let tag = if has_one_way_moves && rng.chance(0.5) { "forced" } else { "stairs" };
        entities.push(Entity::new(from, &[tag]).leading_to(to));
        if !has_one_way_moves {
            entities.push(Entity::new(to, &[tag]).leading_to(from));
        }
    }
    TileGrid::from_floors(floors).unwrap().with_entities(entities).unwrap()
}

pub fn random_movement(rng: &mut Rng) -> Movement {
    let moves = [Moves::Four, Moves::Four, Moves::Eight, Moves::EightWithoutCorners][rng.index(4)];
    Movement { moves, blocked: if rng.chance(0.3) { vec!["lava".into()] } else { Vec::new() } }
}

/// The tags of a tile and of each entity on it.
pub fn tags_at(level: &TileGrid, place: Place) -> Vec<&str> {
    let of_tile = level.legend().tags(level.floor(place.floor).unwrap().tile(place.x, place.y)).unwrap_or_default();
    let of_entities = level.entities().iter().filter(|entity| entity.place == place).flat_map(|entity| &entity.tags);
    of_tile.iter().chain(of_entities).map(String::as_str).collect()
}

pub fn is_open(level: &TileGrid, movement: &Movement, place: Place) -> bool {
    let blocks = |tag: &&str| *tag == "solid" || movement.blocked.iter().any(|blocked| blocked == tag);
    level.contains(place) && !tags_at(level, place).iter().any(blocks)
}

pub fn plain_moves(level: &TileGrid, movement: &Movement, from: Place) -> Vec<Place> {
    let at = |dx, dy| Place { x: from.x.wrapping_add_signed(dx), y: from.y.wrapping_add_signed(dy), ..from };
    let is_open = |place| is_open(level, movement, place);
    let mut moves: Vec<Place> =
        level.entities().iter().filter(|link| link.place == from).flat_map(|link| link.to).collect();
    if !tags_at(level, from).contains(&"forced") {
        moves.extend([at(1, 0), at(-1, 0), at(0, 1), at(0, -1)]);
        for (dx, dy) in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
            let is_clear = is_open(at(dx, 0)) && is_open(at(0, dy));
            if movement.moves == Moves::Eight || (movement.moves == Moves::EightWithoutCorners && is_clear) {
                moves.push(at(dx, dy));
            }
        }
    }
    moves.retain(|&to| is_open(to));
    moves
}

pub fn plain_distances(level: &TileGrid, movement: &Movement, from: Place) -> BTreeMap<Place, usize> {
    let mut distances = BTreeMap::from([(from, 0)]);
    let mut queue = VecDeque::from([from]);
    while let Some(place) = queue.pop_front() {
        for to in plain_moves(level, movement, place) {
            if !distances.contains_key(&to) {
                distances.insert(to, distances[&place] + 1);
                queue.push_back(to);
            }
        }
    }
    distances
}
