//! The parameters of a tree, and the view of them that one level of stems needs.

use pcgkit_derive::Params;

use super::shape::Shape;

/// A tree after Weber and Penn: a trunk, up to three levels of branching, and leaves.
#[derive(Debug, Clone, Params)]
pub struct WeberPenn {
    /// The outline of the crown, which sets each branch's length by its height on the trunk.
    #[param(default = Shape::TendFlame)]
    pub shape: Shape,
    /// The size of the tree in metres.
    #[param(min = 3.0, max = 30.0, default = 13.0, log)]
    pub scale: f64,
    /// How far that varies from seed to seed, as a share of it.
    #[param(min = 0.0, max = 1.0, default = 0.1)]
    pub scale_var: f64,
    /// Levels of stems: trunk, branches, twigs and sprigs.
    #[param(min = 1, max = 4, default = 3)]
    pub levels: usize,
    /// The share of the trunk that is bare.
    #[param(min = 0.05, max = 0.7, default = 0.3)]
    pub base_size: f64,
    /// The trunk's radius over its length.
    #[param(min = 0.006, max = 0.05, default = 0.017, log)]
    pub ratio: f64,
    /// How much thinner a shorter stem is than its parent.
    #[param(min = 0.8, max = 2.0, default = 1.2)]
    pub ratio_power: f64,
    /// How much the trunk widens at its foot.
    #[param(min = 0.0, max = 1.5, default = 0.6)]
    pub flare: f64,
    /// Extra trunks that fork off at the end of its first segment.
    #[param(min = 0, max = 3, default = 0)]
    pub base_splits: usize,
    /// How strongly twigs and sprigs turn upwards; below 0 they hang.
    #[param(min = -3.0, max = 2.0, default = 0.5)]
    pub attraction_up: f64,
    /// The length of the trunk, as a share of the scale.
    #[param(min = 0.5, max = 1.0, default = 1.0, fixed)]
    pub trunk_length: f64,
    /// Straight pieces in the trunk.
    #[param(min = 3, max = 10, default = 6)]
    pub trunk_segments: usize,
    /// Degrees that the trunk bends in all.
    #[param(min = -50.0, max = 50.0, default = 0.0)]
    pub trunk_curve: f64,
    /// Unless 0, degrees that its outer half bends, leaving the curve to its inner half.
    #[param(min = -50.0, max = 50.0, default = 0.0)]
    pub trunk_curve_back: f64,
    /// Degrees of random bending in the trunk.
    #[param(min = 0.0, max = 120.0, default = 25.0)]
    pub trunk_curve_var: f64,
    /// Forks per segment of the trunk.
    #[param(min = 0.0, max = 0.5, default = 0.0)]
    pub trunk_splits: f64,
    /// Degrees by which such a fork opens.
    #[param(min = 0.0, max = 60.0, default = 25.0)]
    pub trunk_split_angle: f64,
    /// From a cylinder (0) to a cone (1), a rounded end (2) and a string of beads (3).
    #[param(min = 0.0, max = 3.0, default = 1.0, fixed)]
    pub trunk_taper: f64,
    /// The most branches on the trunk.
    #[param(min = 4, max = 60, default = 40)]
    pub branches: usize,
    /// The greatest length of a branch, as a share of its parent's.
    #[param(min = 0.15, max = 0.8, default = 0.36)]
    pub branch_length: f64,
    /// How far that share varies.
    #[param(min = 0.0, max = 0.1, default = 0.03)]
    pub branch_length_var: f64,
    /// Degrees between a branch and its parent.
    #[param(min = 20.0, max = 110.0, default = 60.0)]
    pub branch_down: f64,
    /// How far that varies; below 0, how far it closes towards the parent's tip.
    #[param(min = -50.0, max = 30.0, default = -40.0)]
    pub branch_down_var: f64,
    /// Degrees round the parent from one branch to the next; below 0 they alternate sides.
    #[param(min = -180.0, max = 180.0, default = 140.0)]
    pub branch_rotate: f64,
    /// Straight pieces in a branch.
    #[param(min = 2, max = 16, default = 5)]
    pub branch_segments: usize,
    /// Degrees that a branch bends in all, away from its parent's tip.
    #[param(min = -90.0, max = 90.0, default = -35.0)]
    pub branch_curve: f64,
    /// Unless 0, degrees that its outer half bends, leaving the curve to its inner half.
    #[param(min = -90.0, max = 90.0, default = 0.0)]
    pub branch_curve_back: f64,
    /// Degrees of random bending in a branch.
    #[param(min = 0.0, max = 160.0, default = 50.0)]
    pub branch_curve_var: f64,
    /// Forks per segment of a branch.
    #[param(min = 0.0, max = 0.5, default = 0.0)]
    pub branch_splits: f64,
    /// Degrees by which such a fork opens.
    #[param(min = 0.0, max = 60.0, default = 30.0)]
    pub branch_split_angle: f64,
    /// From a cylindrical branch (0) to a pointed one (1).
    #[param(min = 0.0, max = 1.0, default = 1.0)]
    pub branch_taper: f64,
    /// The most twigs on a branch.
    #[param(min = 3, max = 120, default = 24)]
    pub twigs: usize,
    /// The greatest length of a twig, as a share of its parent's.
    #[param(min = 0.2, max = 1.5, default = 0.55)]
    pub twig_length: f64,
    /// How far that share varies.
    #[param(min = 0.0, max = 0.1, default = 0.03)]
    pub twig_length_var: f64,
    /// Degrees between a twig and its parent.
    #[param(min = 20.0, max = 80.0, default = 45.0)]
    pub twig_down: f64,
    /// How far that varies; below 0, how far it closes towards the parent's tip.
    #[param(min = -30.0, max = 30.0, default = 10.0)]
    pub twig_down_var: f64,
    /// Degrees round the parent from one twig to the next; below 0 they alternate sides.
    #[param(min = -180.0, max = 180.0, default = 140.0)]
    pub twig_rotate: f64,
    /// Straight pieces in a twig.
    #[param(min = 1, max = 12, default = 3)]
    pub twig_segments: usize,
    /// Degrees that a twig bends in all, away from its parent's tip.
    #[param(min = -70.0, max = 70.0, default = -30.0)]
    pub twig_curve: f64,
    /// Unless 0, degrees that its outer half bends, leaving the curve to its inner half.
    #[param(min = -70.0, max = 70.0, default = 0.0)]
    pub twig_curve_back: f64,
    /// Degrees of random bending in a twig.
    #[param(min = 0.0, max = 160.0, default = 75.0)]
    pub twig_curve_var: f64,
    /// Forks per segment of a twig.
    #[param(min = 0.0, max = 0.5, default = 0.0)]
    pub twig_splits: f64,
    /// Degrees by which such a fork opens.
    #[param(min = 0.0, max = 60.0, default = 30.0)]
    pub twig_split_angle: f64,
    /// From a cylindrical twig (0) to a pointed one (1).
    #[param(min = 0.0, max = 1.0, default = 1.0)]
    pub twig_taper: f64,
    /// The most sprigs on a twig.
    #[param(min = 2, max = 150, default = 6)]
    pub sprigs: usize,
    /// The greatest length of a sprig, as a share of its parent's.
    #[param(min = 0.1, max = 0.7, default = 0.4)]
    pub sprig_length: f64,
    /// How far that share varies.
    #[param(min = 0.0, max = 0.1, default = 0.03)]
    pub sprig_length_var: f64,
    /// Degrees between a sprig and its parent.
    #[param(min = 20.0, max = 80.0, default = 45.0)]
    pub sprig_down: f64,
    /// How far that varies; below 0, how far it closes towards the parent's tip.
    #[param(min = -30.0, max = 30.0, default = 10.0)]
    pub sprig_down_var: f64,
    /// Degrees round the parent from one sprig to the next; below 0 they alternate sides.
    #[param(min = -180.0, max = 180.0, default = 77.0)]
    pub sprig_rotate: f64,
    /// Straight pieces in a sprig.
    #[param(min = 1, max = 3, default = 2)]
    pub sprig_segments: usize,
    /// Degrees that a sprig bends in all, away from its parent's tip.
    #[param(min = -70.0, max = 70.0, default = 0.0)]
    pub sprig_curve: f64,
    /// Degrees of random bending in a sprig.
    #[param(min = 0.0, max = 160.0, default = 50.0)]
    pub sprig_curve_var: f64,
    /// Degrees by which the turn from one stem or leaf to the next varies.
    #[param(min = 0.0, max = 40.0, default = 10.0)]
    pub rotate_var: f64,
    /// The most leaves on a stem of the last level.
    #[param(min = 0, max = 50, default = 25)]
    pub leaves: usize,
    /// The length of a leaf in metres.
    #[param(min = 0.08, max = 0.6, default = 0.24, log)]
    pub leaf_length: f64,
    /// A leaf's width over its length.
    #[param(min = 0.15, max = 1.0, default = 0.7)]
    pub leaf_width: f64,
    /// Degrees between a leaf and its stem.
    #[param(min = 20.0, max = 90.0, default = 45.0)]
    pub leaf_down: f64,
    /// How fully stems are cut back to the envelope.
    #[param(min = 0.0, max = 1.0, default = 0.0)]
    pub prune_ratio: f64,
    /// The envelope's greatest radius, as a share of the scale.
    #[param(min = 0.15, max = 0.8, default = 0.4)]
    pub prune_width: f64,
    /// How far up the crown the envelope is widest.
    #[param(min = 0.1, max = 0.9, default = 0.5)]
    pub prune_peak: f64,
    /// The envelope below that: bulging under 1, straight at 1, hollow above.
    #[param(min = 0.001, max = 2.0, default = 0.5)]
    pub prune_power_low: f64,
    /// The envelope above that, likewise.
    #[param(min = 0.1, max = 2.0, default = 0.5)]
    pub prune_power_high: f64,
}

/// How the children of a stem, be they stems or leaves, stand on it. Angles are in degrees.
pub(super) struct Placing {
    pub count: usize,
    pub down: f64,
    pub down_var: f64,
    pub rotate: f64,
}

/// How the stems of one level run. Angles are in degrees.
pub(super) struct Habit {
    pub segments: usize,
    pub curve: f64,
    pub curve_back: f64,
    pub curve_var: f64,
    pub splits: f64,
    pub split_angle: f64,
    pub taper: f64,
}

impl WeberPenn {
    /// How the stems of `level`, from 1, stand on their parents. The level after the last is the leaves.
    pub(super) fn placing(&self, level: usize) -> Placing {
        if level == self.levels {
            return Placing { count: self.leaves, down: self.leaf_down, down_var: 10.0, rotate: 137.5 };
        }
        match level {
            1 => Placing {
                count: self.branches,
                down: self.branch_down,
                down_var: self.branch_down_var,
                rotate: self.branch_rotate,
            },
            2 => Placing {
                count: self.twigs,
                down: self.twig_down,
                down_var: self.twig_down_var,
                rotate: self.twig_rotate,
            },
            _ => Placing {
                count: self.sprigs,
                down: self.sprig_down,
                down_var: self.sprig_down_var,
                rotate: self.sprig_rotate,
            },
        }
    }

    /// The greatest length of a stem of `level`, from 1, as a share of its parent's, and how far that varies.
    pub(super) fn length(&self, level: usize) -> (f64, f64) {
        match level {
            1 => (self.branch_length, self.branch_length_var),
            2 => (self.twig_length, self.twig_length_var),
            _ => (self.sprig_length, self.sprig_length_var),
        }
    }

    pub(super) fn habit(&self, level: usize) -> Habit {
        match level {
            0 => Habit {
                segments: self.trunk_segments,
                curve: self.trunk_curve,
                curve_back: self.trunk_curve_back,
                curve_var: self.trunk_curve_var,
                splits: self.trunk_splits,
                split_angle: self.trunk_split_angle,
                taper: self.trunk_taper,
            },
            1 => Habit {
                segments: self.branch_segments,
                curve: self.branch_curve,
                curve_back: self.branch_curve_back,
                curve_var: self.branch_curve_var,
                splits: self.branch_splits,
                split_angle: self.branch_split_angle,
                taper: self.branch_taper,
            },
            2 => Habit {
                segments: self.twig_segments,
                curve: self.twig_curve,
                curve_back: self.twig_curve_back,
                curve_var: self.twig_curve_var,
                splits: self.twig_splits,
                split_angle: self.twig_split_angle,
                taper: self.twig_taper,
            },
            _ => Habit {
                segments: self.sprig_segments,
                curve: self.sprig_curve,
                curve_back: 0.0,
                curve_var: self.sprig_curve_var,
                splits: 0.0,
                split_angle: 0.0,
                taper: 1.0,
            },
        }
    }
}
