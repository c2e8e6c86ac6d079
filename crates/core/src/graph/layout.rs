//! Where to draw each node, so that distances on the page follow those along the edges.
//!
//! Each component is laid out by Zheng, Pawar and Goodman, "Graph Drawing by Stochastic Gradient Descent". A large one
//! heeds only its edges and the distances to some pivots. The components are then packed in rows.

use crate::Rng;

/// In lengths of an edge.
pub type Position = [f32; 2];

const ROUNDS: usize = 30;
/// A larger component takes pivots.
const MOST_FOR_ALL_PAIRS: usize = 300;
const PIVOTS: usize = 40;
/// A smaller component is laid out several times, and the best is kept.
const MOST_FOR_RETRIES: usize = 60;
const UNSEEN: u32 = u32::MAX;

/// Two nodes, and how far apart they should be.
struct Wanted {
    ends: [u32; 2],
    distance: f32,
}

/// The position of each node, and the size of the whole, which is near the shape `aspect`. `first` is put on the left.
pub fn lay_out(count: usize, edges: &[[u32; 2]], first: usize, aspect: f32) -> (Vec<Position>, Position) {
    let mut neighbours = vec![Vec::new(); count];
    for &[a, b] in edges {
        neighbours[a as usize].push(b as usize);
        neighbours[b as usize].push(a as usize);
    }
    let mut steps = vec![UNSEEN; count];
    let mut components = Vec::new();
    for node in [first].into_iter().chain(0..count).filter(|&node| node < count) {
        if steps[node] == UNSEEN {
            components.push(flood(&neighbours, node, &mut steps));
        }
    }
    components.sort_by_key(|members| std::cmp::Reverse(members.len()));
    let mut local = vec![0; count];
    let mut drawn = Vec::new();
    for members in &components {
        for (place, &node) in members.iter().enumerate() {
            local[node] = place;
        }
        let renumbered = |&node: &usize| neighbours[node].iter().map(|&other| local[other]).collect();
        drawn.push(upright(of_component(&Vec::from_iter(members.iter().map(renumbered)))));
    }
    let (corners, size) = pack(&Vec::from_iter(drawn.iter().map(|positions| extent(positions))), aspect);
    let mut positions = vec![[0.0; 2]; count];
    for ((members, own), corner) in components.iter().zip(drawn).zip(corners) {
        for (&node, [x, y]) in members.iter().zip(own) {
            positions[node] = [corner[0] + x, corner[1] + y];
        }
    }
    (positions, size)
}

/// Writes the steps from `start` to all that it reaches, and returns those nodes, the nearest first.
fn flood(neighbours: &[Vec<usize>], start: usize, steps: &mut [u32]) -> Vec<usize> {
    steps[start] = 0;
    let mut queue = vec![start];
    let mut next = 0;
    while let Some(&node) = queue.get(next) {
        next += 1;
        for &other in &neighbours[node] {
            if steps[other] == UNSEEN {
                steps[other] = steps[node] + 1;
                queue.push(other);
            }
        }
    }
    queue
}

fn of_component(neighbours: &[Vec<usize>]) -> Vec<Position> {
    let count = neighbours.len();
    if count == 1 {
        return vec![[0.0; 2]];
    }
    let mut wanted = wanted_distances(neighbours);
    let mut rng = Rng::new(0);
    let tries = if count <= MOST_FOR_RETRIES { 4 } else { 1 };
    let attempts = (0..tries).map(|_| {
        let positions = descend(count, &mut wanted, &mut rng);
        (stress(&positions, &wanted), positions)
    });
    attempts.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, positions)| positions).unwrap_or_default()
}

fn wanted_distances(neighbours: &[Vec<usize>]) -> Vec<Wanted> {
    let count = neighbours.len();
    let steps_from = |node: usize| {
        let mut steps = vec![UNSEEN; count];
        flood(neighbours, node, &mut steps);
        steps
    };
    let pair = |a: usize, b: usize, steps: u32| Wanted { ends: [a as u32, b as u32], distance: steps as f32 };
    let mut wanted = Vec::new();
    if count <= MOST_FOR_ALL_PAIRS {
        for node in 0..count {
            wanted.extend(steps_from(node).into_iter().take(node).enumerate().map(|(b, steps)| pair(node, b, steps)));
        }
        return wanted;
    }
    for (node, others) in neighbours.iter().enumerate() {
        wanted.extend(others.iter().filter(|&&other| other < node).map(|&other| pair(node, other, 1)));
        // Without these, the leaves of one node would lie on one spot.
        wanted.extend(others.windows(2).map(|two| Wanted { distance: 1.5, ..pair(two[0], two[1], 0) }));
    }
    let mut to_nearest_pivot = vec![UNSEEN; count];
    let mut pivot = 0;
    for _ in 0..PIVOTS {
        for (node, steps) in steps_from(pivot).into_iter().enumerate() {
            to_nearest_pivot[node] = to_nearest_pivot[node].min(steps);
            if steps > 1 {
                wanted.push(pair(node, pivot, steps));
            }
        }
        pivot = (0..count).max_by_key(|&node| to_nearest_pivot[node]).unwrap_or(0);
    }
    wanted
}

/// Moves one pair at a time towards its distance, by steps that shrink from round to round.
fn descend(count: usize, wanted: &mut [Wanted], rng: &mut Rng) -> Vec<Position> {
    let mut positions: Vec<Position> = (0..count).map(|_| [rng.unit() as f32, rng.unit() as f32]).collect();
    let longest = wanted.iter().map(|pair| pair.distance).fold(1.0, f32::max);
    let [first_step, last_step] = [longest * longest, 0.03];
    for round in 0..ROUNDS {
        let step = first_step * (last_step / first_step).powf(round as f32 / (ROUNDS - 1) as f32);
        if round == 0 || count <= MOST_FOR_ALL_PAIRS {
            rng.shuffle(wanted);
        }
        for &Wanted { ends, distance } in wanted.iter() {
            let [a, b] = ends.map(|end| end as usize);
            let apart = [0, 1].map(|axis| positions[a][axis] - positions[b][axis]);
            let length = (apart[0] * apart[0] + apart[1] * apart[1]).sqrt().max(1e-4);
            let share = (step / (distance * distance)).min(1.0) * (length - distance) / (2.0 * length);
            for axis in 0..2 {
                positions[a][axis] -= share * apart[axis];
                positions[b][axis] += share * apart[axis];
            }
        }
    }
    positions
}

fn stress(positions: &[Position], wanted: &[Wanted]) -> f32 {
    let of_pair = |pair: &Wanted| {
        let [a, b] = pair.ends.map(|end| positions[end as usize]);
        ((a[0] - b[0]).hypot(a[1] - b[1]) / pair.distance - 1.0).powi(2)
    };
    wanted.iter().map(of_pair).sum()
}

/// Turned so that its long axis is level and its first node is on the left, with its corner at the origin.
fn upright(mut positions: Vec<Position>) -> Vec<Position> {
    let mean = [0, 1].map(|axis| positions.iter().map(|at| at[axis]).sum::<f32>() / positions.len() as f32);
    let moment = |a: usize, b: usize| positions.iter().map(|at| (at[a] - mean[a]) * (at[b] - mean[b])).sum::<f32>();
    let (sine, cosine) = (0.5 * (2.0 * moment(0, 1)).atan2(moment(0, 0) - moment(1, 1))).sin_cos();
    let turned = |[x, y]: Position| {
        [(x - mean[0]) * cosine + (y - mean[1]) * sine, (y - mean[1]) * cosine - (x - mean[0]) * sine]
    };
    let signs = turned(positions[0]).map(|part| if part > 0.0 { -1.0 } else { 1.0 });
    for at in &mut positions {
        *at = [0, 1].map(|axis| signs[axis] * turned(*at)[axis]);
    }
    let least = [0, 1].map(|axis| positions.iter().map(|at| at[axis]).fold(f32::INFINITY, f32::min));
    positions.into_iter().map(|[x, y]| [x - least[0], y - least[1]]).collect()
}

fn extent(positions: &[Position]) -> Position {
    [0, 1].map(|axis| positions.iter().map(|at| at[axis]).fold(0.0, f32::max))
}

/// The corner of each box, one edge apart in rows, and the size of the whole.
fn pack(boxes: &[Position], aspect: f32) -> (Vec<Position>, Position) {
    let area: f32 = boxes.iter().map(|[width, height]| (width + 1.0) * (height + 1.0)).sum();
    let room = boxes.iter().map(|[width, _]| *width).fold((area * aspect).sqrt(), f32::max);
    let mut corners = Vec::new();
    let mut next = [0.0; 2];
    let mut size: Position = [0.0; 2];
    for &[width, height] in boxes {
        if next[0] > 0.0 && next[0] + width > room {
            next = [0.0, size[1] + 1.0];
        }
        corners.push(next);
        size = [size[0].max(next[0] + width), size[1].max(next[1] + height)];
        next[0] += width + 1.0;
    }
    (corners, size)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lattice(side: u32) -> Vec<[u32; 2]> {
        let across = (0..side * side).filter(|node| node % side > 0).map(|node| [node - 1, node]);
        across.chain((side..side * side).map(|node| [node - side, node])).collect()
    }

    fn length(positions: &[Position], [a, b]: [u32; 2]) -> f32 {
        let [a, b] = [a, b].map(|node| positions[node as usize]);
        (a[0] - b[0]).hypot(a[1] - b[1])
    }

    #[test]
    fn a_lattice_is_drawn_as_one_with_or_without_pivots() {
        for side in [5, 20] {
            let edges = lattice(side);
            let (positions, _) = lay_out((side * side) as usize, &edges, 0, 1.0);
            assert!(edges.iter().all(|&edge| (0.6..1.7).contains(&length(&positions, edge))), "{side}");
            assert!(length(&positions, [0, side * side - 1]) > 1.3 * (side - 1) as f32, "{side}");
        }
    }

    #[test]
    fn components_keep_apart_and_the_first_node_is_on_the_left() {
        let (positions, size) = lay_out(7, &[[0, 1], [1, 2], [3, 4]], 2, 1.5);
        assert!(positions[2][0] < positions[0][0]);
        for a in 0..7 {
            assert!((0..a).all(|b| length(&positions, [a, b]) > 0.9));
            assert!((0..2).all(|axis| (0.0..=size[axis]).contains(&positions[a as usize][axis])));
        }
    }
}
