//! The visibility graph and its search, against the plain rule and a search from one tile at a time.

use pcgkit_core::{Rng, TileGrid};
use pcgkit_metrics::syntax::{Depths, Floor, Local, MAX_SIDE, Visibility, Workers};
use proptest::prelude::*;

use crate::{assert_close, cases, map, noise, parse, visibility};

fn sees(grid: &TileGrid, from: [u32; 2], to: [u32; 2]) -> bool {
    let [ax, ay] = from.map(i64::from);
    let [bx, by] = to.map(i64::from);
    let (dx, dy) = (bx - ax, by - ay);
    let blocks = |x: i64, y: i64| {
        2 * (dx * (y - ay) - dy * (x - ax)).abs() <= dx.abs() + dy.abs() && grid.is_solid(x as usize, y as usize)
    };
    from != to && !(ay.min(by)..=ay.max(by)).any(|y| (ax.min(bx)..=ax.max(bx)).any(|x| blocks(x, y)))
}

fn plain_neighbours(grid: &TileGrid, tiles: &[[u32; 2]]) -> Vec<Vec<usize>> {
    tiles.iter().map(|&from| (0..tiles.len()).filter(|&to| sees(grid, from, tiles[to])).collect()).collect()
}

/// Overlapping rooms and passages, where tiles merge, beside a field of pillars, where they do not.
fn halls() -> impl Strategy<Value = TileGrid> {
    (prop_oneof![Just(0), 20..40_usize], any::<u64>()).prop_map(|(field, seed)| {
        let mut rng = Rng::new(seed);
        let mut grid = TileGrid::from_fn(240, 90, |x, y| x >= field || y >= 50 || rng.chance(0.12));
        for _ in 0..110 {
            let [width, height] = [[12, 10], [35, 2], [2, 25]][rng.index(3)];
            let (left, top) = (rng.index(240 - width), rng.index(90 - height));
            for at in 0..width * height {
                grid.set_solid(left + at % width, top + at / width, false);
            }
        }
        grid
    })
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn visibility_equals_the_plain_rule(
        grid in prop_oneof![3 => noise(1..16_usize, 1..16_usize), 1 => noise(62..70_usize, 1..4_usize)],
        step in prop_oneof![3 => Just(1), 1 => 2..5_u32],
    ) {
        let ours = visibility(&grid, step);
        let lattice = |side: usize| (step / 2..side as u32).step_by(step as usize);
        let mut open: Vec<_> = lattice(grid.width()).flat_map(|x| lattice(grid.height()).map(move |y| [x, y])).collect();
        open.retain(|&[x, y]| !grid.is_solid(x as usize, y as usize));
        let mut tiles = ours.tiles.clone();
        tiles.sort_unstable();
        prop_assert_eq!(tiles, open);
        for (node, expected) in plain_neighbours(&grid, &ours.tiles).into_iter().enumerate() {
            let steps = ours.graph.steps_from(node);
            prop_assert_eq!(ours.graph.connectivity()[node] as usize, expected.len());
            prop_assert_eq!((0..steps.len()).filter(|&other| steps[other] == Some(1)).collect::<Vec<_>>(), expected);
        }
    }

    #[test]
    fn local_measures_equal_their_definitions(grid in noise(1..8_usize, 1..8_usize)) {
        let ours = visibility(&grid, 1);
        let neighbours = plain_neighbours(&grid, &ours.tiles);
        for (own, local) in neighbours.iter().zip(Local::of_all(&ours.graph, Workers::new(1)).unwrap()) {
            prop_assert_eq!(local.is_some(), own.len() > 1);
            let Some(local) = local else { continue };
            let beyond = own.iter().flat_map(|&other| &neighbours[other]);
            let degree = own.len() as f64;
            let links = beyond.clone().filter(|other| own.contains(other)).count() as f64;
            let control = own.iter().map(|&other| 1.0 / neighbours[other].len() as f64).sum();
            prop_assert_eq!(local.clustering, links / (degree * (degree - 1.0)));
            prop_assert_eq!(local.controllability, degree / beyond.collect::<std::collections::HashSet<_>>().len() as f64);
            assert_close(Some(local.control), Some(control), 1e-12);
        }
    }
}

proptest! {
    #![proptest_config(cases(40))]

    #[test]
    fn the_search_from_all_tiles_equals_one_from_each(
        grid in prop_oneof![noise(30..56_usize, 20..44_usize), halls()],
        radius in prop::option::weighted(0.4, 1..8_u32),
        workers in 1..4_usize,
    ) {
        let graph = visibility(&grid, 1).graph;
        let depths = Depths::new(&graph, radius, Workers::new(workers));
        for node in (0..graph.nodes()).step_by(graph.nodes() / 60 + 1) {
            let mut steps: Vec<u32> = graph.steps_from(node).into_iter().flatten().collect();
            steps.retain(|&depth| depth > 0 && radius.is_none_or(|radius| depth <= radius));
            let mean = if steps.is_empty() { None } else { Some(f64::from(steps.iter().sum::<u32>()) / steps.len() as f64) };
            prop_assert_eq!(depths.mean_depth[node], mean);
        }
    }
}

#[test]
fn a_piece_is_measured_as_if_it_were_alone() {
    let alone = map("bsp_48");
    let other = map("cave_a");
    let is_solid = |x, y| if x < 48 { alone.is_solid(x, y) } else { other.is_solid(x - 48, y) && y < 40 };
    let both = TileGrid::from_fn(88, 48, is_solid);
    let alone = visibility(&alone, 1);
    let both = visibility(&both, 1);
    let expected = Depths::new(&alone.graph, None, Workers::new(1));
    let found = Depths::new(&both.graph, None, Workers::new(1));
    assert_eq!(both.graph.piece_sizes().len(), 3);
    for (&tile, &integration) in alone.tiles.iter().zip(&expected.integration) {
        assert_eq!(found.integration[both.node_at(tile).unwrap()], integration);
    }
}

#[test]
fn sight_is_exact_across_the_longest_map() {
    // From the top left, the tile at column x of the lower row is hidden unless x < 2 * 12,000 - 1.
    let grid = TileGrid::from_fn(MAX_SIDE, 2, |x, y| (x, y) == (12_000, 0));
    let ours = visibility(&grid, 1);
    assert_eq!(ours.graph.connectivity()[ours.node_at([0, 0]).unwrap()], 11_999 + 23_999);
}

#[test]
fn too_much_is_refused_with_a_step_that_fits() {
    let floor = Floor::new(&TileGrid::new(1_200, 1_200)).unwrap();
    let message = Visibility::new(&floor, 1, "--step ", Workers::new(1)).unwrap_err().to_string();
    assert!(message.contains("1,440,000 tiles") && message.contains("`--step 3`"), "{message}");
    let floor = Floor::new(&TileGrid::new(490, 490)).unwrap();
    let message = Visibility::new(&floor, 1, "--step ", Workers::new(1)).unwrap_err().to_string();
    assert!(message.contains("1.5 GB") && message.contains("`--step 2`"), "{message}");
    assert!(Floor::new(&TileGrid::new(MAX_SIDE + 1, 1)).unwrap_err().to_string().contains("30001 x 1"));
}

#[test]
fn tiles_that_touch_at_a_corner_are_separate_pieces() {
    let ours = visibility(&parse(".# #."), 1);
    assert_eq!(ours.graph.piece_sizes(), [1, 1]);
    assert_eq!(Depths::new(&ours.graph, None, Workers::new(1)).mean_depth, [None, None]);
}

#[test]
fn depths_from_pivots_are_near_the_exact_ones_and_small_pieces_are_exact() {
    let mut rng = Rng::new(5);
    let grid = TileGrid::from_fn(90, 70, |x, _| x == 80 || rng.chance(0.25));
    let seen = Visibility::new(&Floor::new(&grid).unwrap(), 1, "", Workers::new(2)).unwrap();
    for (radius, allowed) in [(None, 0.02), (Some(3), 0.04)] {
        let exact = Depths::new(&seen.graph, radius, Workers::new(2));
        let estimated = Depths::from_pivots(&seen.graph, radius, Some(256), Workers::new(2));
        let mut errors = Vec::new();
        for (node, (exact, estimated)) in exact.mean_depth.iter().zip(&estimated.mean_depth).enumerate() {
            if seen.graph.piece_sizes()[seen.graph.pieces()[node] as usize] <= 256 {
                assert_eq!(exact, estimated);
            } else {
                errors.push((estimated.unwrap() / exact.unwrap() - 1.0).abs());
            }
        }
        errors.sort_by(f64::total_cmp);
        let (median, stated) = (errors[errors.len() / 2], estimated.error.unwrap());
        assert!(median > 0.0 && median < allowed && median < 2.0 * stated, "{median} {stated}");
    }
    assert_eq!(Depths::from_pivots(&seen.graph, None, Some(10_000), Workers::new(2)).error, None);
}
