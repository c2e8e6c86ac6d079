//! Axial maps against a plain construction, and under the symmetries of the square.

use std::collections::BTreeSet;

use pcgkit_core::{Rng, TileGrid};
use pcgkit_metrics::syntax::{Axial, Depths, Floor, LineMap, Workers};
use proptest::prelude::*;

use crate::{axial, cases, map, noise, parse};

/// Every direction on a map of up to 10 tiles a side meets the grid at multiples of one over this.
const SCALE: i64 = 2 * 2_520;

type Point = [i64; 2];

fn is_solid(grid: &TileGrid, [x, y]: Point) -> bool {
    x < 0 || y < 0 || x >= grid.width() as i64 || y >= grid.height() as i64 || grid.is_solid(x as usize, y as usize)
}

/// How many of the tiles that hold a scaled point are solid, each counted once per quadrant.
fn solids_at(grid: &TileGrid, [x, y]: Point) -> usize {
    let around = [[x - 1, y - 1], [x, y - 1], [x - 1, y], [x, y]];
    around.into_iter().filter(|point| is_solid(grid, point.map(|part| part.div_euclid(SCALE)))).count()
}

/// The scaled points at which a line from a lattice point meets the grid, each with the tile before it.
fn march(from: Point, [dx, dy]: Point) -> impl Iterator<Item = (Point, Point)> {
    let at = move |halves: i64| {
        [from[0] + halves * dx.signum() * SCALE / dy.abs() / 2, from[1] + halves * dy.signum() * SCALE / dx.abs() / 2]
    };
    (1..).map(move |step| (at(2 * step), at(2 * step - 1).map(|part| part.div_euclid(SCALE))))
}

/// Where a line that arrives at a corner ends, unless it meets the corner head-on or the point is none.
fn plain_end(grid: &TileGrid, corner: Point, direction: Point) -> Option<Point> {
    let [dx, dy] = direction.map(i64::signum);
    let solid = |[x, y]: Point, [dx, dy]: Point| is_solid(grid, [x + dx, y + dy].map(|part| part.div_euclid(SCALE)));
    let is_pinched = |point| solid(point, [dx, -dy]) && solid(point, [-dx, dy]);
    if is_pinched(corner) {
        return Some(corner);
    }
    let is_glancing = solids_at(grid, corner) == 1 && !solid(corner, [dx, dy]);
    if !is_glancing {
        return None;
    }
    march(corner, direction).map(|(at, _)| at).find(|&at| solid(at, [dx, dy]) || is_pinched(at))
}

fn plain_lines(grid: &TileGrid) -> BTreeSet<[Point; 2]> {
    let points: Vec<Point> =
        (0..=grid.width() as i64).flat_map(|x| (0..=grid.height() as i64).map(move |y| [x, y])).collect();
    let mut lines = BTreeSet::new();
    for (a, b) in
        points.iter().flat_map(|a| points.iter().map(move |b| (a, b))).filter(|(a, b)| a[0] < b[0] && a[1] != b[1])
    {
        let direction = [b[0] - a[0], b[1] - a[1]];
        let [a, b] = [a, b].map(|point| point.map(|part| part * SCALE));
        let stop = march(a, direction).find(|&(at, tile)| at == b || is_solid(grid, tile) || solids_at(grid, at) > 0);
        if stop.is_some_and(|(at, tile)| at == b && !is_solid(grid, tile))
            && let Some(ends) = plain_end(grid, a, direction.map(|part| -part)).zip(plain_end(grid, b, direction))
        {
            lines.insert(ends.into());
        }
    }
    lines
}

fn scaled(ours: &Axial) -> Vec<[Point; 2]> {
    let ends = ours.lines.iter().map(|line| line.coordinates().map(|part| (part * SCALE as f64).round() as i64));
    ends.map(|[x1, y1, x2, y2]| [[x1, y1], [x2, y2]]).collect()
}

fn touch([a, b]: [Point; 2], [c, d]: [Point; 2]) -> bool {
    let turn = |p: Point, q: Point, r: Point| ((q[0] - p[0]) * (r[1] - p[1]) - (q[1] - p[1]) * (r[0] - p[0])).signum();
    turn(a, b, c) * turn(a, b, d) <= 0 && turn(c, d, a) * turn(c, d, b) <= 0 && a[0] <= d[0] && c[0] <= b[0]
}

/// The length and mean depth of every line, sorted.
fn signature(grid: &TileGrid, map: LineMap) -> Vec<(u64, Option<u64>)> {
    let ours = axial(grid, map);
    let depths =
        Depths::new(&ours.graph, None, Workers::new(1)).mean_depth.into_iter().map(|depth| depth.map(f64::to_bits));
    let mut all: Vec<_> = ours.lines.iter().map(|line| line.length().to_bits()).zip(depths).collect();
    all.sort_unstable();
    all
}

fn assert_symmetric(grid: &TileGrid) {
    let (width, height) = (grid.width(), grid.height());
    let turned = [
        TileGrid::from_fn(width, height, |x, y| grid.is_solid(width - 1 - x, y)),
        TileGrid::from_fn(width, height, |x, y| grid.is_solid(x, height - 1 - y)),
        TileGrid::from_fn(height, width, |x, y| grid.is_solid(y, x)),
    ];
    for map in [LineMap::All, LineMap::Subsets, LineMap::Minimal] {
        let expected = signature(grid, map);
        for turned in &turned {
            assert_eq!(signature(turned, map), expected, "{map:?} of\n{grid}");
        }
    }
}

proptest! {
    #![proptest_config(cases(150))]

    #[test]
    fn the_all_line_map_equals_the_plain_construction(grid in noise(1..=10_usize, 1..=10_usize)) {
        let ours = axial(&grid, LineMap::All);
        let mut lines = scaled(&ours);
        if Floor::new(&grid).unwrap().piece_sizes().len() == 1 {
            for (&line, &connectivity) in lines.iter().zip(ours.graph.connectivity()) {
                prop_assert_eq!(connectivity as usize, lines.iter().filter(|&&other| touch(line, other)).count() - 1);
            }
        }
        lines.sort_unstable();
        prop_assert_eq!(lines, Vec::from_iter(plain_lines(&grid)));
    }

    #[test]
    fn flipping_or_turning_a_map_changes_nothing(grid in noise(1..=12_usize, 1..=12_usize)) {
        assert_symmetric(&grid);
    }
}

#[test]
fn the_maps_with_pillars_do_not_depend_on_orientation() {
    assert_symmetric(&map("one_pillar"));
    assert_symmetric(&map("diagonal_pillars"));
}

#[test]
fn an_empty_room_has_both_diagonals() {
    assert_eq!(axial(&map("empty_room"), LineMap::All).graph.connectivity(), [1, 1]);
}

#[test]
fn lines_of_different_pieces_do_not_meet_at_a_pinch() {
    assert_eq!(axial(&parse("..## ..## ##.. ##.."), LineMap::All).graph.piece_sizes(), [2, 2]);
}

#[test]
fn too_many_lines_are_refused() {
    let mut rng = Rng::new(0);
    let floor = Floor::new(&TileGrid::from_fn(400, 400, |_, _| rng.chance(0.15))).unwrap();
    assert!(Axial::new(&floor, LineMap::All, Workers::new(1)).unwrap_err().to_string().contains("over 250,000"));
}
