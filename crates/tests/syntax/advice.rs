//! The design advice, on maps whose answers can be seen.

use std::collections::BTreeSet;

use pcgkit_core::TileGrid;
use pcgkit_metrics::syntax::advice::{self, Thresholds};
use pcgkit_metrics::syntax::{Depths, Floor, LineMap, Workers};

use crate::{axial, map, parse, visibility};

/// Corridors that cross twice, and a closed room that has more in view than any tile of theirs.
const CROSSINGS: &str = "
    ##.########.########.....
    ##.########.########.....
    ...................#.....
    ##.########.########.....
    ##.########.########.....";

fn thresholds(change: impl FnOnce(&mut Thresholds)) -> Thresholds {
    let mut thresholds = Thresholds::default();
    change(&mut thresholds);
    thresholds
}

#[test]
fn spawn_points_are_the_crossings_of_the_largest_piece() {
    let seen = visibility(&parse(CROSSINGS), 1);
    let spawns = |change: fn(&mut Thresholds)| {
        let spawns = advice::spawn_points(&seen, &thresholds(change));
        spawns.iter().map(|spawn| (seen.tiles[spawn.centre], spawn.nodes.len())).collect::<BTreeSet<_>>()
    };
    assert_eq!(spawns(|t| t.spawn_size = 1), [([2, 2], 1), ([11, 2], 1)].into());
    assert_eq!(spawns(|t| t.spawn_size = 2), [].into());
    assert_eq!(spawns(|t| t.spawn = 0.5), [([9, 2], 19)].into());
}

#[test]
fn the_critical_axes_of_two_rooms_run_through_the_corridor_and_the_spawn_point() {
    let grid = map("two_rooms");
    let floor = Floor::new(&grid).unwrap();
    let seen = visibility(&grid, 1);
    let lines = axial(&grid, LineMap::All);
    let depths = Depths::new(&lines.graph, None, Workers::new(1));
    let axes = advice::critical_axes(&floor, &lines, &depths, &Thresholds::default());
    let widths: Vec<_> =
        axes.iter().map(|&axis| lines.lines[axis].coordinates()).map(|[x1, _, x2, _]| x2 - x1).collect();
    assert_eq!(widths, [25.0, 25.0]);
    assert_eq!(advice::critical_axes(&floor, &lines, &depths, &thresholds(|t| t.axis = 0.0)).len(), 10);

    let cluster = |tile| seen.node_at(tile).map(|node| advice::Cluster { nodes: vec![node], centre: node }).unwrap();
    let spawns = [[12, 5], [1, 1], [1, 3]].map(cluster);
    let axes: Vec<_> = axes.iter().map(|&axis| lines.lines[axis]).collect();
    let crossed: Vec<usize> = advice::connections(&seen, &spawns, &axes).iter().map(|pair| pair[0]).collect();
    assert_eq!(crossed, [0, 0, 2]);
}

#[test]
fn the_player_starts_in_the_quiet_end_and_leaves_by_the_other() {
    let winding = "
        ......##...#...
        ......##.#.#.#.
        .........#...#.
        ......#########
        ......#########";
    let seen = visibility(&parse(winding), 1);
    let depths = Depths::new(&seen.graph, None, Workers::new(1));
    let (tutorial, route) = advice::outset(&seen, &depths, &thresholds(|t| t.tutorial = 0.08));
    let tutorial = tutorial.unwrap();
    let route = route.unwrap();
    let tiles: Vec<_> = tutorial.nodes.iter().map(|&node| seen.tiles[node]).collect();
    assert_eq!(tiles, [[13, 0], [14, 0], [14, 1], [14, 2]]);
    assert!(tutorial.nodes.contains(&route.start) && seen.tiles[route.exit][0] < 6);
    let diameter = (0..seen.tiles.len()).flat_map(|node| seen.graph.steps_from(node)).max().flatten();
    assert_eq!(Some(route.steps), diameter);
}

#[test]
fn a_bare_room_has_no_quiet_area_and_is_crossed_from_corner_to_corner() {
    let seen = visibility(&TileGrid::new(6, 4), 1);
    let depths = Depths::new(&seen.graph, None, Workers::new(1));
    let (None, Some(route)) = advice::outset(&seen, &depths, &Thresholds::default()) else { panic!() };
    let [start, exit] = [route.start, route.exit].map(|node| seen.tiles[node]);
    assert_eq!((start[0].abs_diff(exit[0]), start[1].abs_diff(exit[1]), route.steps), (5, 3, 1));
}
