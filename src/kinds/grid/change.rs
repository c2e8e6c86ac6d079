//! Telling two grids apart: by a hash, by a distance, and tile by tile.

use std::collections::{BTreeMap, BTreeSet};

use pcgkit_core::grid::{BitGrid, Drawing, is_telling};
use xxhash_rust::xxh3::xxh3_64;

use super::{tile_code, tiles_of};
use crate::kinds::change::{Change, ChangeKind, Differ};
use crate::kinds::downcast;
use crate::{Artifact, Picture, Place, Rgb, Tile, TileGrid};

/// A level may be another one moved by so many tiles.
const FARTHEST_SHIFT: isize = 3;

const NOW_SOLID: Rgb = [0xd5, 0x5e, 0x00];
const NOW_OPEN: Rgb = [0x00, 0x72, 0xb2];
const OTHER_THING: Rgb = [0xcc, 0x29, 0xa7];

pub(super) struct GridDiffer;

impl Differ for GridDiffer {
    fn change(&self, old: &dyn Artifact, new: &dyn Artifact) -> Option<Change> {
        Some(change(downcast(old)?, downcast(new)?))
    }

    fn distance(&self, old: &dyn Artifact, new: &dyn Artifact) -> Option<f64> {
        Some(distance(downcast(old)?, downcast(new)?))
    }

    fn is_shifted(&self, old: &dyn Artifact, new: &dyn Artifact) -> Option<bool> {
        Some(is_shifted(downcast(old)?, downcast(new)?))
    }

    fn picture(&self, old: &dyn Artifact, new: &dyn Artifact) -> Option<Picture> {
        Some(picture(downcast(old)?, downcast(new)?))
    }
}

/// Of the tiles and the entities, but not of the legend, so a level and its saved file have the same. Baselines hold
/// it, so a release must not change it.
pub(super) fn hash(level: &TileGrid) -> u64 {
    let mut bytes = Vec::with_capacity(16 + 8 * level.height() * level.bits().strips());
    for floor in level.floors() {
        bytes.extend([floor.width(), floor.height()].map(|side| (side as u64).to_le_bytes()).as_flattened());
        if floor.has_only_bits() {
            push_bits(floor.bits(), &mut bytes);
            continue;
        }
        let is_wall = |x, y| floor.tile(x, y) == Tile::from('#');
        push_bits(&BitGrid::from_fn(floor.width(), floor.height(), is_wall), &mut bytes);
        for (index, tile) in tiles_of(floor).enumerate().filter(|(_, tile)| !matches!(tile.as_char(), Some('#' | '.')))
        {
            bytes.extend((index as u32).to_le_bytes());
            bytes.extend(tile_code(tile).to_le_bytes());
        }
    }
    for (place, names) in entities_by_place(level) {
        bytes.extend(format!("{} {} {} {}\n", place.floor, place.y, place.x, names.join("\t")).bytes());
    }
    xxh3_64(&bytes)
}

fn push_bits(bits: &BitGrid, bytes: &mut Vec<u8>) {
    for strip in 0..bits.strips() {
        bytes.extend(bits.strip(strip).iter().flat_map(|word| word.to_le_bytes()));
    }
}

/// A text for each entity, so that the order of entities and of their tags does not count.
fn entities_by_place(level: &TileGrid) -> BTreeMap<Place, Vec<String>> {
    let mut found: BTreeMap<Place, Vec<String>> = BTreeMap::new();
    for entity in level.entities() {
        let mut name = name_of_tags(&entity.tags);
        if let Some(Place { floor, y, x }) = entity.to {
            name += &format!(">{floor} {y} {x}");
        }
        found.entry(entity.place).or_default().push(name);
    }
    for names in found.values_mut() {
        names.sort_unstable();
    }
    found
}

fn name_of_tags(tags: &[String]) -> String {
    Vec::from_iter(BTreeSet::from_iter(tags.iter().map(String::as_str))).join("+")
}

fn have_one_size(old: &TileGrid, new: &TileGrid) -> bool {
    let size = |floor: &TileGrid| [floor.width(), floor.height()];
    old.floors().map(size).eq(new.floors().map(size))
}

/// The tiles that either has.
fn area_of_both(old: &TileGrid, new: &TileGrid) -> usize {
    let area = |level: &TileGrid| level.floors().map(|floor| floor.width() * floor.height()).sum::<usize>();
    let shared = |(old, new): (&TileGrid, &TileGrid)| old.width().min(new.width()) * old.height().min(new.height());
    area(old) + area(new) - old.floors().zip(new.floors()).map(shared).sum::<usize>()
}

fn differing_bits(old: &BitGrid, new: &BitGrid) -> usize {
    let in_strip = |strip| old.strip(strip).iter().zip(new.strip(strip)).map(|(old, new)| (old ^ new).count_ones());
    (0..old.strips()).flat_map(in_strip).sum::<u32>() as usize
}

/// The places that both have, at which the tile or the entities differ.
fn differing_places(old: &TileGrid, new: &TileGrid) -> Vec<Place> {
    let mut places = Vec::new();
    for (floor, (old, new)) in old.floors().zip(new.floors()).enumerate() {
        for y in 0..old.height().min(new.height()) {
            let differing = (0..old.width().min(new.width())).filter(|&x| old.tile(x, y) != new.tile(x, y));
            places.extend(differing.map(|x| Place { floor, y, x }));
        }
    }
    let [before, after] = [old, new].map(entities_by_place);
    let differs =
        |place: &&Place| before.get(place) != after.get(place) && old.contains(**place) && new.contains(**place);
    places.extend(before.keys().chain(after.keys()).filter(differs));
    places.sort_unstable();
    places.dedup();
    places
}

fn change(old: &TileGrid, new: &TileGrid) -> Change {
    let area = area_of_both(old, new);
    let mut change = Change { sort: ChangeKind::Walls, tiles: 0, area, things: BTreeMap::new() };
    if !have_one_size(old, new) {
        let in_both =
            old.floors().chain(new.floors()).map(|floor| floor.width() * floor.height()).sum::<usize>() - area;
        return Change { sort: ChangeKind::Size, tiles: differing_places(old, new).len() + area - in_both, ..change };
    }
    if [old, new].iter().all(|level| level.has_only_bits() && level.is_only_tiles()) {
        return Change { tiles: differing_bits(old.bits(), new.bits()), ..change };
    }
    let places = differing_places(old, new);
    change.tiles = places.len();
    if old.floors().zip(new.floors()).all(|(old, new)| old.bits() == new.bits()) {
        for &place in &places {
            let mut gained = things_at(new, place);
            for name in things_at(old, place) {
                match gained.iter().position(|same| *same == name) {
                    Some(same) => drop(gained.swap_remove(same)),
                    None => *change.things.entry(name).or_default() -= 1,
                }
            }
            for name in gained {
                *change.things.entry(name).or_default() += 1;
            }
        }
        let are_the_same = !change.things.is_empty() && change.things.values().all(|&more| more == 0);
        change.sort = if are_the_same { ChangeKind::Moved } else { ChangeKind::Things };
    }
    change
}

/// What a place has besides plain floor or wall: a tile by its tags, or else by itself, and each entity.
fn things_at(level: &TileGrid, place: Place) -> Vec<String> {
    let here = level.entities().iter().filter(|entity| entity.place == place);
    let mut names: Vec<String> =
        here.map(|entity| if entity.tags.is_empty() { "link".into() } else { name_of_tags(&entity.tags) }).collect();
    let tile = level.floor(place.floor).expect("the place is in the level").tile(place.x, place.y);
    match level.legend().tags(tile).map(|tags| tags.iter().find(|tag| is_telling(tag))) {
        Some(Some(tag)) => names.push(tag.clone()),
        Some(None) => {}
        None => names.push(format!("`{tile}`")),
    }
    names
}

/// The share of tiles that differ.
fn distance(old: &TileGrid, new: &TileGrid) -> f64 {
    if have_one_size(old, new) && old.is_only_tiles() && new.is_only_tiles() {
        let differing = if old.has_only_bits() && new.has_only_bits() {
            differing_bits(old.bits(), new.bits())
        } else {
            tiles_of(old).zip(tiles_of(new)).filter(|(old, new)| old != new).count()
        };
        return differing as f64 / (old.width() * old.height()).max(1) as f64;
    }
    let change = change(old, new);
    change.tiles as f64 / change.area.max(1) as f64
}

/// Whether moving the first floor by a few tiles explains most of the difference. One more random number does that to a
/// generator that starts from noise.
fn is_shifted(old: &TileGrid, new: &TileGrid) -> bool {
    let share_differing = |dx: isize, dy: isize| {
        let mut compared = 0;
        let mut differing = 0;
        for y in 0..old.height() {
            for x in 0..old.width() {
                let moved = Place::new(x.wrapping_add_signed(dx), y.wrapping_add_signed(dy));
                if new.contains(moved) {
                    compared += 1;
                    differing += usize::from(old.tile(x, y) != new.tile(moved.x, moved.y));
                }
            }
        }
        // A small overlap may be nothing but two outer walls.
        if 2 * compared >= old.width() * old.height() { differing as f64 / compared as f64 } else { f64::NAN }
    };
    let unmoved = share_differing(0, 0);
    let reach = || -FARTHEST_SHIFT..=FARTHEST_SHIFT;
    reach().any(|dy| reach().any(|dx| share_differing(dx, dy) < unmoved / 2.0))
}

/// The new level, pale, with the tiles that differ in colour.
fn picture(old: &TileGrid, new: &TileGrid) -> Picture {
    let is_solid =
        |level: &TileGrid, place: Place| level.floor(place.floor).map(|floor| floor.is_solid(place.x, place.y));
    let mut drawing = Drawing::pale(new);
    for place in differing_places(old, new) {
        let (colour, meaning) = match (is_solid(old, place), is_solid(new, place)) {
            (Some(false), Some(true)) => (NOW_SOLID, "now solid"),
            (Some(true), Some(false)) => (NOW_OPEN, "now open"),
            _ => (OTHER_THING, "other tile or entity"),
        };
        drawing.paint(place, colour, meaning);
    }
    drawing.finish()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::{Entity, Legend, Rng};

    fn level(rows: &[&str]) -> TileGrid {
        let legend = Legend::default().with('#', &["solid"]).with('.', &[]).with('k', &["key"]);
        TileGrid::from_tiles(rows[0].len(), rows.concat().chars().map(Into::into).collect(), Arc::new(legend)).unwrap()
    }

    fn with_orc(level: TileGrid, x: usize) -> TileGrid {
        level.with_entities(vec![Entity::new(Place::new(x, 0), &["orc"])]).unwrap()
    }

    #[test]
    fn bits_and_characters_give_the_same_hash_and_distance() {
        let mut rng = Rng::new(1);
        let [first, second] = [(); 2].map(|()| TileGrid::from_fn(70, 5, |_, _| rng.chance(0.4)));
        let [as_text, second_as_text] = [&first, &second].map(|grid| level(&Vec::from_iter(grid.to_string().lines())));
        assert_eq!(hash(&first), hash(&as_text));
        assert_ne!(hash(&first), hash(&second));
        assert_eq!(distance(&first, &second), distance(&as_text, &second_as_text));
        assert_eq!(change(&first, &second), change(&as_text, &second_as_text));
    }

    #[test]
    fn each_sort_of_change_is_told_apart() {
        let found = |old: &TileGrid, new: &TileGrid| {
            assert_ne!(hash(old), hash(new));
            let Change { sort, tiles, things, .. } = change(old, new);
            (sort, tiles, Vec::from_iter(things))
        };
        let old = level(&["#k.."]);
        assert_eq!(found(&old, &level(&["#..k"])), (ChangeKind::Moved, 2, vec![("key".into(), 0)]));
        assert_eq!(found(&old, &level(&["#..."])), (ChangeKind::Things, 1, vec![("key".into(), -1)]));
        assert_eq!(found(&old, &level(&["#k.#"])), (ChangeKind::Walls, 1, vec![]));
        assert_eq!(found(&old, &level(&["#k.", "..."])), (ChangeKind::Size, 4, vec![]));
        let moved = found(&with_orc(old.clone(), 1), &with_orc(old.clone(), 3));
        assert_eq!(moved, (ChangeKind::Moved, 2, vec![("orc".into(), 0)]));
    }

    #[test]
    fn a_shifted_level_is_known_from_an_unrelated_one() {
        let mut rng = Rng::new(2);
        let [old, other] = [(); 2].map(|()| TileGrid::from_fn(20, 20, |_, _| rng.chance(0.4)));
        let shifted = TileGrid::from_fn(20, 20, |x, y| old.is_solid((x + 1) % 20, y));
        assert!(is_shifted(&old, &shifted) && !is_shifted(&old, &other));
        // Two rows down, the top wall lies on the bottom one.
        assert!(!is_shifted(&level(&["#####", "#...#", "#####"]), &level(&["#####", "#.#.#", "#####"])));
    }
}
