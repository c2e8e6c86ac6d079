//! Every grid metric again, tile by tile, and the tests that the fast ones equal these.

use std::collections::{BTreeMap, VecDeque};

use pcgkit::{Metric, Rng, Shared, TileGrid};
use proptest::prelude::{ProptestConfig, prop_assert, prop_oneof, proptest};
use proptest::test_runner::RngSeed;

use super::*;
use crate::share;

type Place = (usize, usize);

fn places(width: usize, height: usize) -> impl Iterator<Item = Place> {
    (0..height).flat_map(move |y| (0..width).map(move |x| (x, y)))
}

fn moved(grid: &TileGrid, (x, y): Place, (dx, dy): (isize, isize)) -> Option<Place> {
    Some((x.checked_add_signed(dx)?, y.checked_add_signed(dy)?)).filter(|&(x, y)| x < grid.width() && y < grid.height())
}

fn open_neighbours(grid: &TileGrid, place: Place) -> impl Iterator<Item = Place> {
    let around = [(-1, 0), (1, 0), (0, -1), (0, 1)].into_iter().filter_map(move |step| moved(grid, place, step));
    around.filter(|&(x, y)| !grid.is_solid(x, y))
}

/// What a search from one tile finds.
struct Explored {
    region_size: usize,
    /// The distance of the farthest tile.
    reach: usize,
}

fn explore(grid: &TileGrid, from: Place) -> Explored {
    let index = |(x, y): Place| y * grid.width() + x;
    let mut seen = vec![false; grid.width() * grid.height()];
    seen[index(from)] = true;
    let mut queue = VecDeque::from([(from, 0)]);
    let mut explored = Explored { region_size: 0, reach: 0 };
    while let Some((place, distance)) = queue.pop_front() {
        explored.region_size += 1;
        explored.reach = distance;
        for next in open_neighbours(grid, place) {
            if !seen[index(next)] {
                seen[index(next)] = true;
                queue.push_back((next, distance + 1));
            }
        }
    }
    explored
}

fn longest_path(grid: &TileGrid) -> Option<f64> {
    LongestPath::default().measure(grid, &mut Shared::default()).unwrap()
}

fn plain(grid: &TileGrid) -> [Option<f64>; 9] {
    let (width, height) = (grid.width(), grid.height());
    let solid = |(x, y): Place| grid.is_solid(x, y);
    let open: Vec<Place> = places(width, height).filter(|&place| !solid(place)).collect();
    let explored: Vec<Explored> = open.iter().map(|&place| explore(grid, place)).collect();
    let is_clear = |&&place: &&Place| {
        !places(3, 3).any(|(x, y)| moved(grid, place, (x as isize - 1, y as isize - 1)).is_some_and(solid))
    };
    let mut patterns = BTreeMap::<[bool; 4], usize>::new();
    for (x, y) in places(width - 1, height - 1) {
        *patterns.entry([(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)].map(solid)).or_default() += 1;
    }
    let blocks = |wanted: fn(&[bool; 4], usize) -> bool| -> usize {
        patterns
            .iter()
            .filter(|(tiles, _)| wanted(tiles, tiles.iter().filter(|&&tile| tile).count()))
            .map(|(_, count)| count)
            .sum()
    };
    let chances = patterns.values().map(|&count| count as f64 / blocks(|_, _| true) as f64);
    let matches = |mirror: &dyn Fn(Place) -> Place| {
        places(width, height).filter(|&place| solid(place) == solid(mirror(place))).count()
    };
    [
        share(width * height - open.len(), width * height),
        share(open.iter().filter(is_clear).count(), open.len()),
        share(explored.iter().map(|found| found.region_size).max().unwrap_or(0), open.len()),
        Some(explored.iter().map(|found| 1.0 / found.region_size as f64).sum()),
        Some(open.iter().filter(|&&place| open_neighbours(grid, place).count() == 1).count() as f64),
        share(
            blocks(|tiles, solids| solids % 2 == 1 || solids == 2 && tiles[0] == tiles[3]),
            blocks(|_, solids| solids % 4 != 0),
        ),
        explored.iter().map(|found| found.reach).max().map(|steps| steps as f64),
        share(matches(&|(x, y)| (width - 1 - x, y)).max(matches(&|(x, y)| (x, height - 1 - y))), width * height),
        if patterns.is_empty() { None } else { Some(chances.map(|chance| -chance * chance.log2() / 4.0).sum()) },
    ]
}

fn fast(grid: &TileGrid) -> [Option<f64>; 9] {
    let shared = &mut Shared::default();
    [
        Density.measure(grid, shared),
        Openness.measure(grid, shared),
        Connectedness::default().measure(grid, shared),
        RegionCount::default().measure(grid, shared),
        DeadEnds.measure(grid, shared),
        Jaggedness.measure(grid, shared),
        LongestPath::default().measure(grid, shared),
        Symmetry.measure(grid, shared),
        Entropy.measure(grid, shared),
    ]
    .map(Result::unwrap)
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 400, rng_seed: RngSeed::Fixed(1), ..Default::default() })]

    #[test]
    fn every_metric_equals_its_plain_version(
        (width, height) in prop_oneof![(1..24_usize, 1..24_usize), (62..67_usize, 1..8_usize), (126..131_usize, 1..6_usize), (1..5_usize, 126..131_usize)],
        density in prop_oneof![0.0..0.45, 0.0..=1.0],
        seed: u64,
    ) {
        let mut rng = Rng::new(seed);
        let grid = TileGrid::from_fn(width, height, |_, _| rng.chance(density));
        let walk = longest_walk(&grid, &Default::default());
        let walk: Vec<_> = walk.iter().map(|place| (place.x, place.y)).collect();
        prop_assert!(walk.len().checked_sub(1).map(|steps| steps as f64) == longest_path(&grid));
        prop_assert!(walk.windows(2).all(|step| open_neighbours(&grid, step[0]).any(|next| next == step[1])));
        for (index, (fast, plain)) in fast(&grid).into_iter().zip(plain(&grid)).enumerate() {
            let agree = fast.zip(plain).map_or(fast == plain, |(fast, plain)| (fast - plain).abs() < 1e-9);
            prop_assert!(agree, "metric {index}: {fast:?} against {plain:?} on\n{grid}");
        }
    }
}

#[test]
fn solid_rock_leaves_undefined_what_divides_by_open_tiles() {
    let zero = Some(0.0);
    let one = Some(1.0);
    assert_eq!(fast(&TileGrid::from_fn(70, 5, |_, _| true)), [one, None, None, zero, zero, None, None, one, zero]);
    assert_eq!(fast(&TileGrid::new(0, 0)), [None, None, None, zero, zero, None, None, None, None]);
}

#[test]
fn the_longest_path_of_a_ring_is_half_of_it() {
    let ring = TileGrid::from_fn(70, 9, |x, y| (1..69).contains(&x) && (1..8).contains(&y));
    assert_eq!(longest_path(&ring), Some(69.0 + 8.0));
}

#[test]
fn counts_are_summed_over_the_floors_and_stairs_join_regions() {
    let floors = vec![TileGrid::from_fn(3, 2, |x, y| x == 0 && y == 0), TileGrid::new(4, 1)];
    let apart = TileGrid::from_floors(floors).unwrap();
    let [density, openness, connectedness, regions, dead_ends, _, longest, ..] = fast(&apart).map(Option::unwrap);
    assert_eq!(
        [density, openness, connectedness, regions, dead_ends, longest],
        [0.1, 6.0 / 9.0, 5.0 / 9.0, 2.0, 3.0, 3.0]
    );
    let stairs = pcgkit::Entity::new(pcgkit::Place::new(2, 0), &[]).leading_to(pcgkit::Place::new(0, 0).on_floor(1));
    let [_, _, connectedness, regions, _, _, longest, ..] = fast(&apart.with_entities(vec![stairs]).unwrap());
    assert_eq!([connectedness, regions, longest], [1.0, 1.0, 7.0].map(Some));
}
