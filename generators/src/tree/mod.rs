//! The model of Weber and Penn, "Creation and Rendering of Realistic Trees".
//!
//! The model's counts multiply from level to level, so some settings ask for millions of stems. The tree is
//! therefore grown a level at a time, and a level that asks for more than its budget is thinned evenly.

mod limb;
mod params;
mod shape;

use pcgkit::tree::{Leaf, Ring, Stem, Tree, Vector};
use pcgkit::{Generator, Result, Rng};

use limb::{Frame, Grower, Limb, Pose, vary};
pub use params::WeberPenn;
use shape::{Shape, flared, tapered};

/// The most stems in one level, forks included.
const LEVEL_STEMS: usize = 2_000;
const MOST_LEAVES: usize = 12_000;
/// The most limbs that one stem forks into.
const MOST_LIMBS: usize = 12;
/// Rings per segment of the trunk, enough to show its flare and its taper.
const TRUNK_RINGS: usize = 12;

/// A stem with its forks, and what its children need to know of it.
struct Shoot {
    foot: Vector,
    limbs: Vec<Limb>,
    length: f64,
    radius: f64,
    /// The share of its length that bears nothing.
    bare: f64,
    /// The share of the greatest number of children that it bears.
    vigour: f64,
}

/// Where a child stands.
struct Bud<'a> {
    parent: &'a Shoot,
    /// The share of the parent's length that lies below it.
    along: f64,
    foot: Vector,
    frame: Frame,
    /// From -1 to 1, where the parent's children lie in the variation of their lengths.
    length_luck: f64,
}

impl Bud<'_> {
    /// From 1 for the lowest child to 0 at the parent's tip.
    fn ratio(&self) -> f64 {
        (1.0 - self.along) / (1.0 - self.parent.bare)
    }
}

impl Generator for WeberPenn {
    type Output = Tree;

    fn version() -> &'static str {
        "2"
    }

    fn generate(&self, rng: &mut Rng) -> Result<Tree> {
        let scale = self.scale * (1.0 + vary(self.scale_var, rng));
        let limbs = self.grower(0, 1).grow(Frame::UPRIGHT.rolled(vary(180.0, rng)), rng);
        let foot = Vector::default();
        let length = scale * self.trunk_length;
        let radius = length * self.ratio;
        let mut shoots = vec![Shoot { foot, limbs, length, radius, bare: self.base_size, vigour: 1.0 }];
        let mut tree = Tree::default();
        self.add_stems(&mut tree, &shoots, 0);
        for level in 1..self.levels {
            let (buds, _) = self.buds(&shoots, level, LEVEL_STEMS, rng);
            let mut grower = self.grower(level, buds.len());
            shoots = buds.iter().filter_map(|bud| self.sprout(bud, level, scale, &mut grower, rng)).collect();
            self.add_stems(&mut tree, &shoots, level);
        }
        let (buds, kept) = self.buds(&shoots, self.levels, MOST_LEAVES, rng);
        // Fewer leaves are larger, so that the crown stays as dense.
        let length = (self.leaf_length / kept.sqrt()) as f32;
        let half_width = length * self.leaf_width as f32 / 2.0;
        let leaf =
            |bud: &Bud| Leaf { stalk: bud.foot, along: bud.frame.ahead * length, across: bud.frame.side * half_width };
        tree.leaves = buds.iter().map(leaf).collect();
        Ok(tree)
    }
}

impl WeberPenn {
    fn grower(&self, level: usize, stems: usize) -> Grower {
        Grower {
            habit: self.habit(level),
            attraction_up: if level >= 2 { self.attraction_up } else { 0.0 },
            base_splits: if level == 0 { self.base_splits } else { 0 },
            most_limbs: (LEVEL_STEMS / stems.max(1)).min(MOST_LIMBS),
            split_error: 0.0,
        }
    }

    /// At most `budget` places for children of `level`, and the share of those asked for that they are.
    fn buds<'a>(&self, parents: &'a [Shoot], level: usize, budget: usize, rng: &mut Rng) -> (Vec<Bud<'a>>, f64) {
        let placing = self.placing(level);
        let wanted = |parent: &Shoot| placing.count as f64 * parent.vigour;
        let kept = (budget as f64 / parents.iter().map(wanted).sum::<f64>().max(1.0)).min(1.0);
        let mut buds = Vec::new();
        let mut owed = 0.0;
        for parent in parents {
            owed += wanted(parent) * kept;
            let count = (owed.round() as usize).min(budget) - buds.len();
            let mut roll = vary(180.0, rng);
            let length_luck = vary(1.0, rng);
            for child in 0..count {
                let rank = (child as f64 + 0.5) / count as f64;
                let along = parent.bare + (1.0 - parent.bare) * rank;
                // Forks share the children of their stem. They are listed in the order in which they start.
                let segments = parent.limbs[0].segments.len() as f64;
                let started = parent.limbs.partition_point(|limb| limb.skipped as f64 <= along * segments);
                let Pose { offset, frame } = parent.limbs[rng.index(started)].at(along);
                let rotate = placing.rotate + vary(self.rotate_var, rng);
                if placing.rotate < 0.0 {
                    // The children stand on alternate sides of the plane in which their parent bends.
                    roll = if child % 2 == 0 { 180.0 + rotate } else { -(180.0 + rotate) };
                } else {
                    roll += rotate;
                }
                // A negative `down_var` varies the angle along the parent, and not by chance.
                let down_change = if placing.down_var >= 0.0 {
                    vary(placing.down_var, rng)
                } else {
                    placing.down_var * (1.0 - 2.0 * self.shape_ratio(Shape::Conical, 1.0 - rank))
                };
                let down = placing.down + down_change;
                let foot = parent.foot + offset * parent.length as f32;
                buds.push(Bud { parent, along, foot, frame: frame.rolled(roll).bent(down), length_luck });
            }
        }
        (buds, kept)
    }

    /// The stem that grows from a bud, unless pruning leaves nothing of it.
    fn sprout(&self, bud: &Bud, level: usize, scale: f64, grower: &mut Grower, rng: &mut Rng) -> Option<Shoot> {
        let parent = bud.parent;
        let (mean, variation) = self.length(level);
        let greatest = parent.length * (mean + variation * bud.length_luck);
        let share = if level == 1 { self.shape_ratio(self.shape, bud.ratio()) } else { 1.0 - 0.6 * bud.along };
        let limbs = grower.grow(bud.frame, rng);
        let length = self.pruned(greatest * share, bud.foot, &limbs, scale);
        let room = tapered(parent.radius, parent.length, self.habit(level - 1).taper, bud.along);
        let radius = (parent.radius * (length / parent.length).powf(self.ratio_power)).min(room);
        let vigour = if level + 1 == self.levels {
            self.shape_ratio(Shape::TaperedCylindrical, bud.along)
        } else if level == 1 {
            0.2 + 0.8 * length / greatest
        } else {
            1.0 - 0.5 * bud.along
        };
        if length > scale * 1e-3 {
            Some(Shoot { foot: bud.foot, limbs, length, radius, bare: 0.0, vigour })
        } else {
            None
        }
    }

    /// The length of a stem after it is cut back towards the longest that stays in the envelope.
    fn pruned(&self, length: f64, foot: Vector, limbs: &[Limb], scale: f64) -> f64 {
        const STEPS: u32 = 16;
        if self.prune_ratio == 0.0 {
            return length;
        }
        let fits = |&length: &f64| {
            limbs.iter().flat_map(Limb::joints).all(|joint| self.is_in_envelope(foot + joint * length as f32, scale))
        };
        let fitting = (1..=STEPS).rev().map(|step| length * f64::from(step) / f64::from(STEPS)).find(fits);
        length + self.prune_ratio * (fitting.unwrap_or(0.0) - length)
    }

    fn add_stems(&self, tree: &mut Tree, shoots: &[Shoot], level: usize) {
        let habit = self.habit(level);
        let is_trunk = level == 0;
        let rings = if is_trunk { TRUNK_RINGS } else { 1 };
        let flare = if is_trunk { self.flare } else { 0.0 };
        let last = habit.segments * rings;
        for shoot in shoots {
            for limb in &shoot.limbs {
                let ring = |index: usize| {
                    let along = index as f64 / last as f64;
                    let radius = tapered(shoot.radius, shoot.length, habit.taper, along) * flared(flare, along);
                    Ring { centre: shoot.foot + limb.at(along).offset * shoot.length as f32, radius: radius as f32 }
                };
                tree.stems.push(Stem { level, rings: (limb.skipped * rings..=last).map(ring).collect() });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use pcgkit::Params;

    use super::*;

    fn grow(params: WeberPenn) -> Tree {
        WeberPenn { scale: 10.0, scale_var: 0.0, ..params }.generate(&mut Rng::new(1)).unwrap()
    }

    #[test]
    fn a_conical_crown_has_the_branch_lengths_of_the_formula() {
        let cone = WeberPenn { shape: Shape::Conical, levels: 2, branches: 4, ..WeberPenn::defaults() };
        let tree = grow(WeberPenn { branch_length: 0.5, branch_length_var: 0.0, ..cone });
        let length = |stem: &Stem| stem.rings.windows(2).map(|r| (r[1].centre - r[0].centre).length()).sum::<f32>();
        assert_eq!(tree.stems.len(), 5);
        for (stem, expected) in tree.stems.iter().zip([10.0, 4.5, 3.5, 2.5, 1.5]) {
            assert!((length(stem) - expected).abs() < 1e-3, "{} is not {expected}", length(stem));
        }
    }

    #[test]
    fn a_negative_rotation_gives_two_bearings() {
        let straight = WeberPenn { trunk_curve_var: 0.0, rotate_var: 0.0, levels: 2, ..WeberPenn::defaults() };
        let tree = grow(WeberPenn { branch_rotate: -30.0, branches: 6, ..straight });
        let bearing = |stem: &Stem| {
            let way = stem.rings[1].centre - stem.rings[0].centre;
            way.z.atan2(way.x).to_degrees()
        };
        let bearings: Vec<f32> = tree.stems[1..].iter().map(bearing).collect();
        let from_first = bearings.iter().map(|own| (own - bearings[0]).to_radians().cos().acos().to_degrees().round());
        assert_eq!(Vec::from_iter(from_first), [0.0, 60.0, 0.0, 60.0, 0.0, 60.0]);
    }

    #[test]
    fn full_pruning_keeps_every_branch_in_the_envelope() {
        let outside = |prune_ratio| {
            let params = WeberPenn { prune_ratio, prune_width: 0.15, ..WeberPenn::defaults() };
            let tree = grow(params.clone());
            let rings = tree.stems.iter().filter(|stem| stem.level > 0).flat_map(|stem| &stem.rings[1..]);
            let envelope = WeberPenn { prune_width: 0.1501, ..params };
            assert!(tree.stems.len() > 100);
            rings.filter(|ring| !envelope.is_in_envelope(ring.centre, 10.0)).count()
        };
        assert!(outside(0.0) > 100);
        assert_eq!(outside(1.0), 0);
    }

    #[test]
    fn extreme_settings_stay_finite_and_within_the_budget() {
        let mut rng = Rng::new(2);
        for case in 0..120 {
            let mut end = || if case == 0 { 1.0 } else { rng.index(2) as f64 };
            let numbers: Vec<f64> = WeberPenn::specs().iter().map(|spec| spec.at(end())).collect();
            let tree = WeberPenn::from_numbers(&numbers).generate(&mut rng).unwrap();
            assert!(tree.stems.len() <= MOST_LIMBS * 61 + 2 * LEVEL_STEMS && tree.leaves.len() <= MOST_LEAVES);
            assert!(tree.points().all(|point| point.length().is_finite()), "{numbers:?}");
            assert!(tree.stems.iter().flat_map(|stem| &stem.rings).all(|ring| ring.radius >= 0.0), "{numbers:?}");
        }
    }

    #[test]
    fn every_parameter_changes_the_tree() {
        let specs = WeberPenn::specs();
        for (index, spec) in specs.iter().enumerate() {
            let [low, high] = [0.0, 1.0].map(|end| {
                let mut numbers: Vec<f64> = specs.iter().map(|spec| spec.at(0.3)).collect();
                numbers[specs.iter().position(|spec| spec.name == "levels").unwrap()] = 4.0;
                numbers[specs.iter().position(|spec| spec.name == "branch_down").unwrap()] = 20.0;
                numbers[specs.iter().position(|spec| spec.name == "twig_split_angle").unwrap()] = 60.0;
                // A short tree does not reach the upper part of the pruning envelope.
                numbers[specs.iter().position(|spec| spec.name == "trunk_length").unwrap()] = 1.0;
                numbers[index] = spec.at(end);
                WeberPenn::from_numbers(&numbers).generate(&mut Rng::new(3)).unwrap()
            });
            assert!(low != high, "{} does nothing", spec.name);
        }
    }
}
