//! The course of one stem and its forks. Angles do not depend on length, so it is laid out one unit long.

use pcgkit::Rng;
use pcgkit::tree::Vector;

use super::params::Habit;

/// A stem's direction, and the axis about which it bends.
#[derive(Debug, Clone, Copy)]
pub(super) struct Frame {
    pub ahead: Vector,
    pub side: Vector,
}

impl Frame {
    pub const UPRIGHT: Self = Self { ahead: Vector::UP, side: Vector::new(1.0, 0.0, 0.0) };

    /// Turned about a unit `axis`, by Rodrigues' formula.
    fn turned(self, axis: Vector, degrees: f64) -> Self {
        let (sin, cos) = (degrees.to_radians() as f32).sin_cos();
        let turn = |v: Vector| v * cos + axis.cross(v) * sin + axis * (axis.dot(v) * (1.0 - cos));
        Self { ahead: turn(self.ahead), side: turn(self.side) }
    }

    pub fn bent(self, degrees: f64) -> Self {
        self.turned(self.side, degrees)
    }

    pub fn rolled(self, degrees: f64) -> Self {
        self.turned(self.ahead, degrees)
    }

    /// Degrees from straight up.
    fn declination(self) -> f64 {
        f64::from(self.ahead.y.clamp(-1.0, 1.0).acos().to_degrees())
    }

    /// Turned upwards by `share` of its declination, less so the nearer it is to vertical.
    fn attracted(self, share: f64) -> Self {
        if share == 0.0 {
            return self;
        }
        let Some(axis) = self.ahead.cross(Vector::UP).unit() else { return self };
        let declination = self.declination();
        let degrees = share * declination * f64::from(self.ahead.reach());
        self.turned(axis, degrees.clamp(declination - 180.0, declination))
    }
}

/// A point of a stem, and how the stem points there.
#[derive(Debug, Clone, Copy)]
pub(super) struct Pose {
    /// Relative to the stem's foot.
    pub offset: Vector,
    pub frame: Frame,
}

/// An unforked run of segments that ends at the stem's tip.
#[derive(Debug, Clone)]
pub(super) struct Limb {
    /// How many of the stem's segments lie before it.
    pub skipped: usize,
    /// The start of each segment.
    pub segments: Vec<Pose>,
    tip: Vector,
    frame: Frame,
    /// Degrees per segment by which it bends back after a fork.
    recovery: f64,
}

impl Limb {
    /// The pose at the share `along` of the whole stem.
    pub fn at(&self, along: f64) -> Pose {
        let count = (self.skipped + self.segments.len()) as f64;
        let place = (along * count - self.skipped as f64).max(0.0);
        let index = (place as usize).min(self.segments.len() - 1);
        let Pose { offset, frame } = self.segments[index];
        Pose { offset: offset + frame.ahead * ((place - index as f64) / count) as f32, frame }
    }

    /// The far end of each segment.
    pub fn joints(&self) -> impl Iterator<Item = Vector> {
        self.segments[1..].iter().map(|start| start.offset).chain([self.tip])
    }

    /// Leans away from its sister limbs and swings about the vertical.
    fn fork(&mut self, habit: &Habit, swing: f64, segments_left: usize) {
        let lean = (habit.split_angle - self.frame.declination()).max(0.0);
        self.frame = self.frame.bent(lean).turned(Vector::UP, swing);
        self.recovery -= lean / segments_left as f64;
    }
}

/// Lays out the stems of one level.
pub(super) struct Grower {
    pub habit: Habit,
    pub attraction_up: f64,
    pub base_splits: usize,
    /// The most limbs that one stem may fork into.
    pub most_limbs: usize,
    /// The fraction of a fork that is owed, carried on so that forks spread evenly over the level.
    pub split_error: f64,
}

impl Grower {
    pub fn grow(&mut self, frame: Frame, rng: &mut Rng) -> Vec<Limb> {
        let count = self.habit.segments;
        let mut limbs = vec![Limb { skipped: 0, segments: Vec::new(), tip: Vector::default(), frame, recovery: 0.0 }];
        for segment in 0..count {
            if segment > 0 {
                for index in 0..limbs.len() {
                    self.turn(&mut limbs, index, segment, rng);
                }
            }
            for limb in &mut limbs {
                if segment > 0 {
                    limb.frame = limb.frame.attracted(self.attraction_up / count as f64);
                }
                limb.segments.push(Pose { offset: limb.tip, frame: limb.frame });
                limb.tip = limb.tip + limb.frame.ahead * (1.0 / count as f32);
            }
        }
        limbs
    }

    /// Bends one limb at the start of `segment`, and forks it if a fork is due.
    fn turn(&mut self, limbs: &mut Vec<Limb>, index: usize, segment: usize, rng: &mut Rng) {
        let habit = &self.habit;
        let curve = if habit.curve_back == 0.0 {
            habit.curve
        } else if 2 * segment >= habit.segments {
            2.0 * habit.curve_back
        } else {
            2.0 * habit.curve
        };
        let curved = limbs[index].frame.bent(curve / habit.segments as f64 + limbs[index].recovery);
        let any_side = curved.rolled(vary(180.0, rng)).side;
        limbs[index].frame = curved.turned(any_side, vary(habit.curve_var, rng) / habit.segments as f64);

        let is_base = segment == 1 && self.base_splits > 0;
        let due = if is_base { self.base_splits as f64 } else { (habit.splits + self.split_error).round().max(0.0) };
        if !is_base {
            self.split_error += habit.splits - due;
        }
        let forks = (due as usize).min(self.most_limbs.saturating_sub(limbs.len()));
        let segments_left = habit.segments - segment;
        for fork in 1..=forks {
            let mut clone = Limb { skipped: segment, segments: Vec::new(), ..limbs[index] };
            // The model's swing is too small to part the forks of an upright stem, so those fan out evenly.
            let swing = if clone.frame.declination() < habit.split_angle {
                360.0 * fork as f64 / (forks + 1) as f64 + vary(20.0, rng)
            } else {
                let spread = 20.0 + 0.75 * (30.0 + (clone.frame.declination() - 90.0).abs()) * rng.unit().powi(2);
                if rng.chance(0.5) { spread } else { -spread }
            };
            clone.fork(habit, swing, segments_left);
            limbs.push(clone);
        }
        if forks > 0 {
            limbs[index].fork(habit, 0.0, segments_left);
        }
    }
}

/// Uniform within `amount` of 0.
pub(super) fn vary(amount: f64, rng: &mut Rng) -> f64 {
    rng.uniform(-amount, amount)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grower(curve: f64, splits: f64) -> Grower {
        let habit =
            Habit { segments: 4, curve, curve_back: 0.0, curve_var: 0.0, splits, split_angle: 30.0, taper: 1.0 };
        Grower { habit, attraction_up: 0.0, base_splits: 0, most_limbs: 100, split_error: 0.0 }
    }

    #[test]
    fn each_joint_takes_an_equal_part_of_the_curve() {
        let limbs = grower(80.0, 0.0).grow(Frame::UPRIGHT, &mut Rng::new(0));
        let angles: Vec<f64> = limbs[0].segments.iter().map(|start| start.frame.declination().round()).collect();
        assert_eq!(angles, [0.0, 20.0, 40.0, 60.0]);
    }

    fn declinations(grower: &mut Grower, frame: Frame) -> Vec<f64> {
        let limbs = grower.grow(frame, &mut Rng::new(0));
        limbs[0].segments.iter().map(|start| start.frame.declination().round()).collect()
    }

    #[test]
    fn a_stem_curves_back_from_its_middle_joint() {
        let mut grower = grower(40.0, 0.0);
        grower.habit.curve_back = -40.0;
        assert_eq!(declinations(&mut grower, Frame::UPRIGHT), [0.0, 20.0, 0.0, 20.0]);
    }

    #[test]
    fn attraction_leaves_the_first_segment_alone() {
        let mut grower = Grower { attraction_up: 0.5, ..grower(0.0, 0.0) };
        let angles = declinations(&mut grower, Frame::UPRIGHT.bent(45.0));
        assert!(angles[0] == 45.0 && angles[1] < 45.0, "{angles:?}");
    }

    #[test]
    fn random_bending_leaves_the_plane() {
        let mut grower = grower(0.0, 0.0);
        grower.habit.curve_var = 120.0;
        let tips: Vec<Vector> = (0..200).map(|seed| grower.grow(Frame::UPRIGHT, &mut Rng::new(seed))[0].tip).collect();
        let ratio = tips.iter().map(|tip| tip.x.abs()).sum::<f32>() / tips.iter().map(|tip| tip.z.abs()).sum::<f32>();
        assert!((0.8..1.25).contains(&ratio), "{ratio}");
    }

    #[test]
    fn one_fork_per_segment_doubles_the_limbs_at_each_joint() {
        assert_eq!(grower(0.0, 1.0).grow(Frame::UPRIGHT, &mut Rng::new(0)).len(), 8);
    }

    #[test]
    fn a_fraction_of_a_fork_is_carried_from_stem_to_stem() {
        let mut grower = grower(0.0, 0.1);
        grower.habit.segments = 2;
        let forks: usize = (0..100).map(|seed| grower.grow(Frame::UPRIGHT, &mut Rng::new(seed)).len() - 1).sum();
        assert_eq!(forks, 10);
    }
}
