//! A dungeon's verdict in words and places.

use pcgkit::words;

use super::softlock::FatalMove;
use super::things::{Thing, keys_in_hand};
use super::{DungeonPlay, Map, shortest};
use crate::games::states::{ancestry, has_bit};
use crate::games::{Play, Verdict};
use crate::walk::roles::{BLOCKED, KEY, NAMED, REQUIRED, SOLID};
use crate::walk::{Cell, GraphLayout, Layout};

pub fn win(play: &DungeonPlay, map: &Map) -> Verdict {
    let layout = &play.layout;
    let mut verdict = Verdict::new("it can be won, but the search for the fewest moves ran out of its budget");
    let mut cells = Vec::new();
    if let Ok(Some(route)) = play.shortest_route() {
        verdict.reason = format!("it can be won in {}", moves(layout, route.moves));
        cells = route.cells(layout, map);
    } else if let Ok(Some(route)) = shortest::some_route(layout, map, play.budget) {
        verdict.reason = format!("it can be won in {} or fewer", moves(layout, route.moves));
        cells = route.cells(layout, map);
    }
    for &cell in &cells {
        let has_named_key =
            layout.is(cell, NAMED) && layout.named.iter().any(|(at, tag)| *at == cell && tag.starts_with("key"));
        if (layout.is(cell, KEY | REQUIRED) || has_named_key) && !verdict.pickups.contains(&layout.place(cell)) {
            verdict.pickups.push(layout.place(cell));
        }
    }
    if !cells.is_empty() {
        verdict.routes.push(layout.places(cells));
    }
    if let Ok(Some(is_reached)) = play.reach() {
        verdict.cut_off = layout.places(layout.open_cells().filter(|&cell| !is_reached[cell]));
    }
    match play.fatal_move(map) {
        Ok(Some(fatal)) => {
            verdict.reason += &format!(", but {}", describe_fatal_move(layout, fatal));
            verdict.fatal_move = Some(fatal.cells.map(|cell| layout.place(cell)));
        }
        Ok(None) => {}
        Err(_) => verdict.reason += "; the search for a soft lock ran out of its budget",
    }
    verdict
}

fn moves(layout: &Layout, steps: usize) -> String {
    words::count(if layout.names.is_empty() { steps } else { steps / GraphLayout::CELLS_PER_MOVE }, "move")
}

fn noun(layout: &Layout) -> &'static str {
    if layout.names.is_empty() { "tile" } else { "node" }
}

fn describe_fatal_move(layout: &Layout, fatal: &FatalMove) -> String {
    let [from, to] = fatal.cells.map(|cell| layout.name(cell));
    if !fatal.spends_key && !layout.names.is_empty() {
        return format!("there is no way back over {from} from {to}, and that move can leave no way to win");
    }
    if !fatal.spends_key {
        return format!("there is no way back from {to} to {from}, and that move can leave no way to win");
    }
    let before = match fatal.opened[..] {
        [] => "first".into(),
        [lock] => format!("after the one at {}", layout.name(lock)),
        _ => format!("after {} others", fatal.opened.len()),
    };
    format!("opening the lock at {to} {before} can leave no way to win")
}

pub fn loss(play: &DungeonPlay, map: &Map) -> Verdict {
    let layout = &play.layout;
    let Ok(Some(is_reached)) = play.reach() else { return Verdict::new("no order of the locks wins") };
    let things = &map.things.all;
    let is_unreached = |thing: &&Thing| !is_reached[thing.cell];
    let exits: Vec<&Thing> = things.iter().filter(|thing| thing.is_exit).collect();
    let required: Vec<&Thing> = things.iter().filter(|thing| thing.is_required).filter(is_unreached).collect();
    let mut verdict = if exits.is_empty() {
        Verdict::new("the level has no exit")
    } else if exits.iter().all(is_unreached) {
        out_of_reach(layout, map, is_reached, &exits, "the exit")
    } else if !required.is_empty() {
        out_of_reach(layout, map, is_reached, &required, &format!("a required {}", noun(layout)))
    } else {
        Verdict::new(format!("the exit and every required {} can be reached, but not all in one play", noun(layout)))
    };
    verdict.reached = layout.places(layout.open_cells().filter(|&cell| is_reached[cell]));
    verdict
}

/// Says what keeps the player from the nearest of `targets`, none of which is reached.
fn out_of_reach(layout: &Layout, map: &Map, is_reached: &[bool], targets: &[&Thing], name: &str) -> Verdict {
    let things = &map.things;
    let reached_things = || things.all.iter().filter(|thing| is_reached[thing.cell]);
    let can_get =
        |bit: usize| has_bit(&things.first_state, bit) || reached_things().any(|thing| thing.gives.contains(&bit));
    let ways = map.zones.ways(things, |thing| !thing.needs.iter().all(|&bit| can_get(bit)));
    let connected = targets.iter().filter_map(|thing| map.zones.of(thing.cell));
    let Some(target) = connected.min_by_key(|&zone| ways[zone]) else { return cut_off(layout, map, targets, name) };

    let way = ancestry(target, |zone| ways[zone].previous);
    let mut on_the_way = way.iter().filter_map(|&zone| things.all.get(zone));
    let obstacle = on_the_way.find(|thing| !is_reached[thing.cell]).unwrap_or(&things.all[target]);
    let lacking_key = obstacle.needs.iter().copied().find(|&bit| !can_get(bit));
    let mut wanted: Vec<Cell> = vec![things.all[target].cell];
    let (lock, cause) = if let Some(bit) = lacking_key {
        let key = format!("key.{}", things.name_of(bit));
        let keys: Vec<Cell> =
            things.all.iter().filter(|thing| thing.gives.contains(&bit)).map(|thing| thing.cell).collect();
        wanted.extend(&keys);
        let cause = match keys.first() {
            Some(&cell) => format!("the {key} at {} cannot be reached", layout.name(cell)),
            None => format!("the level has no {key}"),
        };
        (format!("lock.{}", things.name_of(bit)), cause)
    } else {
        wanted.extend(
            things.all.iter().filter(|thing| thing.keys > 0 && !is_reached[thing.cell]).map(|thing| thing.cell),
        );
        let keys = keys_in_hand(&things.first_state) + reached_things().map(|thing| thing.keys).sum::<u32>();
        let needed = ways[target].locks;
        let cause = if keys < needed {
            let keys = if keys == 0 { "no key".into() } else { words::count(keys as usize, "key") };
            format!("{keys} can be reached and {needed} {} needed", if needed == 1 { "is" } else { "are" })
        } else {
            "no play gets there with the key that it takes".into()
        };
        ("lock".into(), cause)
    };
    let place = layout.name(obstacle.cell);
    let reason = if obstacle.cell == wanted[0] {
        format!("{name} at {place} has a {lock}; {cause}")
    } else {
        format!("{name} is behind the {lock} at {place}; {cause}")
    };
    wanted.retain(|&cell| cell != obstacle.cell);
    Verdict {
        obstacles: vec![layout.place(obstacle.cell)],
        out_of_reach: layout.places(wanted),
        ..Verdict::new(reason)
    }
}

fn cut_off(layout: &Layout, map: &Map, targets: &[&Thing], name: &str) -> Verdict {
    let first = targets[0].cell;
    let mut obstacles = Vec::new();
    let cause = if layout.is(first, SOLID) {
        format!("is on a solid or blocked {}", noun(layout))
    } else if let Some(cell) = blocked_tile_before(layout, map, first) {
        obstacles.push(layout.place(cell));
        format!("is behind the blocked {} at {}", noun(layout), layout.name(cell))
    } else {
        "is cut off from the start".into()
    };
    let out_of_reach = layout.places(targets.iter().map(|thing| thing.cell));
    Verdict { out_of_reach, obstacles, ..Verdict::new(format!("{name} at {} {cause}", layout.name(first))) }
}

/// Where a walk to `target` that ignores the option `blocked` last leaves what is connected to the start.
fn blocked_tile_before(layout: &Layout, map: &Map, target: Cell) -> Option<Cell> {
    let walk = layout.without_blocking().walk(map.start, target, |_| false)?;
    let last_connected = walk.iter().rposition(|&cell| map.zones.of(cell).is_some())?;
    walk.get(last_connected + 1).copied().filter(|&cell| layout.is(cell, BLOCKED))
}
