//! Places for a game, from the measures (Bıyık and Sürer, sections 3.3 and 4).
//!
//! The paper picks the "red" tiles and lines of its maps by eye. Here a threshold says where red begins:
//! 0 is the lowest value and 1 the highest. All advice is for the largest piece of the level, since a
//! player cannot get from one piece to another.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::{Axial, Depths, Floor, Graph, Line, Visibility};

/// Where the advice draws its lines.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Thresholds {
    /// How far up the range of connectivity a tile must be to belong to a spawn point, from 0 to 1.
    pub spawn: f64,
    /// The fewest tiles in a spawn point.
    pub spawn_size: usize,
    /// How far up the range of integration a line must be to be a critical axis, from 0 to 1.
    pub axis: f64,
    /// The share of the tiles, the least integrated, among which the tutorial area is sought.
    pub tutorial: f64,
}

impl Default for Thresholds {
    /// On `bsp` these give about as many spawn points and critical axes as the paper's Table 10.
    fn default() -> Self {
        Self { spawn: 0.85, spawn_size: 4, axis: 0.98, tutorial: 0.1 }
    }
}

/// Tiles that are joined by their edges.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Cluster {
    /// Its nodes in the visibility graph.
    pub nodes: Vec<usize>,
    /// The one nearest its middle.
    pub centre: usize,
}

/// Two nodes of the visibility graph that lie far apart.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Route {
    /// Where the player begins.
    pub start: usize,
    /// Where the level ends.
    pub exit: usize,
    /// The step depth of one from the other.
    pub steps: u32,
}

/// The clusters of highly visible tiles, the largest first.
pub fn spawn_points(visibility: &Visibility, thresholds: &Thresholds) -> Vec<Cluster> {
    let graph = &visibility.graph;
    let nodes = largest_piece(graph, |_| true);
    let visible = near_top(nodes, thresholds.spawn, |node| graph.connectivity()[node].into());
    let mut clusters = clusters(visibility, &visible);
    clusters.retain(|cluster| cluster.nodes.len() * (visibility.step as usize).pow(2) >= thresholds.spawn_size);
    clusters
}

/// The most integrated lines, the highest first. A line that meets all others outranks any that does not.
pub fn critical_axes(floor: &Floor, axial: &Axial, depths: &Depths, thresholds: &Thresholds) -> Vec<usize> {
    let main = floor.largest_piece();
    let lines = largest_piece(&axial.graph, |line| Some(axial.lines[line].piece) == main);
    let integration = |line: usize| depths.integration[line].unwrap_or(f64::INFINITY);
    let mut critical = near_top(lines, thresholds.axis, integration);
    critical.sort_by(|&first, &second| integration(second).total_cmp(&integration(first)));
    critical
}

/// Each spawn point and critical axis that runs through one of its tiles, as places in those two lists.
pub fn connections(visibility: &Visibility, spawns: &[Cluster], axes: &[Line]) -> Vec<[usize; 2]> {
    let step = visibility.step;
    let is_crossed = |&[spawn, axis]: &[usize; 2]| {
        let mut squares = spawns[spawn].nodes.iter().map(|&node| visibility.tiles[node].map(|at| at - step / 2));
        squares.any(|square| axes[axis].enters_square(square, step))
    };
    (0..spawns.len()).flat_map(|spawn| (0..axes.len()).map(move |axis| [spawn, axis])).filter(is_crossed).collect()
}

/// A quiet area for a tutorial, and a route that starts at the end nearer to it.
///
/// The area is the largest cluster of poorly integrated tiles that holds an end of the route. If that is a
/// mere nook, under a quarter of the largest cluster of all, the largest is taken.
pub fn outset(visibility: &Visibility, depths: &Depths, thresholds: &Thresholds) -> (Option<Cluster>, Option<Route>) {
    let nodes = largest_piece(&visibility.graph, |_| true);
    let Some(mut route) = long_route(visibility, depths, &nodes) else { return (None, None) };
    let areas = clusters(visibility, &least_integrated(nodes, depths, thresholds.tutorial));
    let mut sizeable = areas.iter().take_while(|area| 4 * area.nodes.len() >= areas[0].nodes.len());
    let at_an_end = sizeable.find(|area| area.nodes.contains(&route.start) || area.nodes.contains(&route.exit));
    let tutorial = at_an_end.or(areas.first()).cloned();
    let steps = tutorial.as_ref().map(|area| visibility.graph.steps_from(area.centre));
    if steps.is_some_and(|steps| steps[route.exit] < steps[route.start]) {
        std::mem::swap(&mut route.start, &mut route.exit);
    }
    (tutorial, Some(route))
}

/// This share of the nodes, with any that tie; none if all are equally integrated.
fn least_integrated(mut nodes: Vec<usize>, depths: &Depths, share: f64) -> Vec<usize> {
    let integration = |node: usize| depths.integration[node].unwrap_or(f64::INFINITY);
    let mut values: Vec<f64> = nodes.iter().map(|&node| integration(node)).collect();
    let Some(last) = ((share * values.len() as f64).ceil() as usize).checked_sub(1) else { return Vec::new() };
    let (_, &mut highest, _) = values.select_nth_unstable_by(last, f64::total_cmp);
    let limit = highest.min(f64::MAX);
    let is_uniform = values.iter().all(|&value| value == limit);
    nodes.retain(|&node| !is_uniform && integration(node) <= limit);
    nodes
}

/// One end is the node furthest from the deepest one, and the other is the node furthest from that.
fn long_route(visibility: &Visibility, depths: &Depths, nodes: &[usize]) -> Option<Route> {
    let depth = |node: usize| depths.mean_depth[node].map(f64::to_bits);
    let furthest = |from: usize| {
        let steps = visibility.graph.steps_from(from);
        // In an open room all tiles are one step apart, and only the distance tells them apart.
        let rank =
            |node: usize| (steps[node], depth(node), squared_distance(visibility.tiles[from], visibility.tiles[node]));
        let node = nodes.iter().copied().max_by_key(|&node| rank(node))?;
        Some((node, steps[node].filter(|&steps| steps > 0)?))
    };
    let (exit, _) = furthest(nodes.iter().copied().max_by_key(|&node| depth(node))?)?;
    let (start, steps) = furthest(exit)?;
    Some(Route { start, exit, steps })
}

/// The nodes of the largest piece whose nodes are `allowed`.
fn largest_piece(graph: &Graph, allowed: impl Fn(usize) -> bool) -> Vec<usize> {
    let pieces = (0..graph.nodes()).filter(|&node| allowed(node)).map(|node| graph.pieces()[node]);
    let largest = pieces.min_by_key(|&piece| Reverse(graph.piece_sizes()[piece as usize]));
    (0..graph.nodes()).filter(|&node| Some(graph.pieces()[node]) == largest).collect()
}

/// The nodes whose value is at least `threshold` of the way from the lowest to the highest.
fn near_top(mut nodes: Vec<usize>, threshold: f64, value: impl Fn(usize) -> f64) -> Vec<usize> {
    let values = nodes.iter().map(|&node| value(node));
    let low = values.clone().fold(f64::INFINITY, f64::min);
    let high = values.fold(0.0, f64::max);
    nodes.retain(|&node| threshold == 0.0 || value(node) == high || (value(node) - low) / (high - low) >= threshold);
    nodes
}

/// The clusters that these nodes form, the largest first.
fn clusters(visibility: &Visibility, nodes: &[usize]) -> Vec<Cluster> {
    let Visibility { tiles, graph, step, .. } = visibility;
    let mut unclaimed: HashMap<[u32; 2], usize> = nodes.iter().map(|&node| (tiles[node], node)).collect();
    let mut clusters = Vec::new();
    for &first in nodes {
        if unclaimed.remove(&tiles[first]).is_none() {
            continue;
        }
        let mut members = vec![first];
        let mut done = 0;
        while let Some(&node) = members.get(done) {
            let [x, y] = tiles[node];
            for tile in [[x.wrapping_sub(*step), y], [x + step, y], [x, y.wrapping_sub(*step)], [x, y + step]] {
                // With a coarser step, a wall can stand between two nodes that are side by side.
                let is_seen =
                    |other: usize| *step == 1 || graph.row(node).iter().any(|run| run.nodes().contains(&other));
                if let Some(&other) = unclaimed.get(&tile)
                    && is_seen(other)
                {
                    unclaimed.remove(&tile);
                    members.push(other);
                }
            }
            done += 1;
        }
        members.sort_by_key(|&node| {
            let [x, y] = tiles[node];
            (y, x)
        });
        let sum = |axis: usize| members.iter().map(|&node| tiles[node][axis] as usize).sum::<usize>();
        let middle = [0, 1].map(|axis| ((sum(axis) + members.len() / 2) / members.len()) as u32);
        let centre = members.iter().copied().min_by_key(|&node| squared_distance(tiles[node], middle)).unwrap_or(first);
        clusters.push(Cluster { nodes: members, centre });
    }
    clusters.sort_by_key(|cluster| Reverse(cluster.nodes.len()));
    clusters
}

fn squared_distance([x, y]: [u32; 2], [other_x, other_y]: [u32; 2]) -> u32 {
    x.abs_diff(other_x).pow(2) + y.abs_diff(other_y).pow(2)
}
