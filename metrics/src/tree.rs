//! Metrics of a tree. Most are ratios, so that they describe its form whatever its size.

use pcgkit::tree::{Stem, Tree, Vector};
use pcgkit::{MetricSpec, Shared};

use crate::gauge::{Gauge, weighted_mean};

/// Every metric of a [`Tree`].
pub fn metrics() -> Vec<Gauge<Tree>> {
    let amount = |name, definition| MetricSpec::new(name, definition).at_least(0.0);
    vec![
        Gauge::new(amount("height", "Metres from the ground to the highest point."), height),
        Gauge::new(amount("spread", "Mean of its widths along both level axes, over its height."), spread),
        Gauge::new(amount("girth", "Diameter of the trunk at its foot, over the height."), girth),
        Gauge::new(amount("stems", "Trunks, branches and twigs, counting each fork."), |tree, _| {
            Some(tree.stems.len() as f64)
        }),
        Gauge::new(amount("foliage", "Area of all leaves, over the height squared."), foliage),
        Gauge::new(
            MetricSpec::new("droop", "How far the tips of branches and twigs point down (1) or up (-1), by length.")
                .between(-1.0, 1.0),
            droop,
        ),
        Gauge::new(
            amount("crookedness", "Degrees by which a trunk or branch turns in all, on average by length.")
                .on_request(),
            crookedness,
        ),
        Gauge::new(
            amount("lean", "Level distance from the foot to the middle of the trunks' tips, over the height.")
                .on_request(),
            lean,
        ),
        Gauge::new(amount("trunks", "Tips that the trunk forks into.").on_request(), |tree, _| {
            Some(trunks(tree).count() as f64)
        }),
        Gauge::new(
            amount("clearance", "Height at which the lowest branch sprouts, over the tree's.")
                .at_most(1.0)
                .on_request(),
            clearance,
        ),
    ]
}

struct Height(f32);

fn height(tree: &Tree, shared: &mut Shared) -> Option<f64> {
    let height = shared.get_or_compute(|_| Height(tree.points().map(|point| point.y).fold(0.0, f32::max))).0;
    if height > 0.0 { Some(f64::from(height)) } else { None }
}

fn trunks(tree: &Tree) -> impl Iterator<Item = &Stem> {
    tree.stems.iter().filter(|stem| stem.level == 0)
}

fn segments(stem: &Stem) -> impl Iterator<Item = Vector> + Clone {
    stem.rings.windows(2).map(|pair| pair[1].centre - pair[0].centre)
}

fn length(stem: &Stem) -> f32 {
    segments(stem).map(Vector::length).sum()
}

fn spread(tree: &Tree, shared: &mut Shared) -> Option<f64> {
    let [mut west, mut east, mut north, mut south] = [0.0_f32; 4];
    for point in tree.points() {
        west = west.min(point.x);
        east = east.max(point.x);
        north = north.min(point.z);
        south = south.max(point.z);
    }
    Some(f64::from(east - west + south - north) / 2.0 / height(tree, shared)?)
}

fn girth(tree: &Tree, shared: &mut Shared) -> Option<f64> {
    Some(2.0 * f64::from(trunks(tree).next()?.rings.first()?.radius) / height(tree, shared)?)
}

fn foliage(tree: &Tree, shared: &mut Shared) -> Option<f64> {
    Some(tree.leaves.iter().fold(0.0, |sum, leaf| sum + f64::from(leaf.area())) / height(tree, shared)?.powi(2))
}

fn droop(tree: &Tree, _: &mut Shared) -> Option<f64> {
    let branches = tree.stems.iter().filter(|stem| stem.level > 0);
    weighted_mean(branches.filter_map(|stem| Some((-segments(stem).last()?.unit()?.y, length(stem)))))
}

fn crookedness(tree: &Tree, _: &mut Shared) -> Option<f64> {
    let turning = |stem| -> f32 {
        let angle = |(a, b): (Vector, Vector)| a.cross(b).length().atan2(a.dot(b)).to_degrees();
        segments(stem).zip(segments(stem).skip(1)).map(angle).sum()
    };
    weighted_mean(tree.stems.iter().filter(|stem| stem.level <= 1).map(|stem| (turning(stem), length(stem))))
}

fn lean(tree: &Tree, shared: &mut Shared) -> Option<f64> {
    let tips: Vec<Vector> = trunks(tree).filter_map(|stem| stem.rings.last()).map(|ring| ring.centre).collect();
    let sum = tips.iter().copied().reduce(|sum, tip| sum + tip)?;
    Some(f64::from(sum.reach()) / tips.len() as f64 / height(tree, shared)?)
}

fn clearance(tree: &Tree, shared: &mut Shared) -> Option<f64> {
    let feet = tree.stems.iter().filter(|stem| stem.level == 1).filter_map(|stem| stem.rings.first());
    Some(f64::from(feet.map(|ring| ring.centre.y.max(0.0)).reduce(f32::min)?) / height(tree, shared)?)
}

#[cfg(test)]
mod tests {
    use pcgkit::tree::{Leaf, Ring};

    use super::*;
    use crate::gauge::assert_readings;

    fn stem(level: usize, points: &[(f32, f32)]) -> Stem {
        Stem {
            level,
            rings: points.iter().map(|&(x, y)| Ring { centre: Vector::new(x, y, 0.0), radius: 0.25 }).collect(),
        }
    }

    #[test]
    fn a_gallows_has_the_measures_of_its_drawing() {
        let mut tree = Tree::default();
        tree.stems = vec![stem(0, &[(0.0, 0.0), (0.0, 10.0)]), stem(1, &[(0.0, 8.0), (4.0, 8.0), (4.0, 2.0)])];
        tree.leaves = vec![Leaf { stalk: Vector::UP, along: Vector::UP * 2.0, across: Vector::new(0.5, 0.0, 0.0) }];
        let expected = [
            ("height", 10.0),
            ("spread", 0.2),
            ("girth", 0.05),
            ("stems", 2.0),
            ("foliage", 0.01),
            ("droop", 1.0),
            ("crookedness", 45.0),
            ("lean", 0.0),
            ("trunks", 1.0),
            ("clearance", 0.8),
        ];
        assert_readings(&metrics(), &tree, &expected.map(|(name, value)| (name, Some(value))));
    }

    #[test]
    fn a_leaning_pole_has_no_droop() {
        let mut tree = Tree::default();
        tree.stems = vec![stem(0, &[(0.0, 0.0), (3.0, 4.0)])];
        assert_readings(&metrics(), &tree, &[("lean", Some(0.75)), ("droop", None), ("clearance", None)]);
    }
}
