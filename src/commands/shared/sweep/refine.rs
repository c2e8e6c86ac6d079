//! Adding points where a straight line between the present ones is furthest from the truth.

use pcgkit_stats::summary::ALPHA;

use super::{Profile, Sweep};
use crate::Result;
use crate::sample::Tally;

/// A segment is left alone once it errs by less than this share of the impact.
const GOOD_ENOUGH: f64 = 0.001;

impl Sweep<'_> {
    /// Halves up to `budget` segments, a few at a time so that a sharp bend is halved again. Those with the
    /// greatest `error` in any metric come first. The whole budget must have been announced.
    pub fn refine(&mut self, mut budget: usize, error: fn(&Profile, usize) -> f64, tally: &mut Tally) -> Result<()> {
        if self.param.spec.is_categorical() {
            return Ok(());
        }
        while budget > 0 {
            let profiles = self.profiles();
            let mut wanted = Vec::new();
            for segment in 0..profiles[0].values.len() - 1 {
                let error = profiles.iter().map(|profile| error(profile, segment)).fold(0.0, f64::max);
                if error > GOOD_ENOUGH
                    && let Some(midpoint) = profiles[0].midpoint(segment)
                {
                    wanted.push((error, midpoint));
                }
            }
            wanted.sort_by(|(a, _), (b, _)| b.total_cmp(a));
            let values: Vec<f64> = wanted.iter().take(budget.div_ceil(3)).map(|&(_, midpoint)| midpoint).collect();
            if values.is_empty() {
                break;
            }
            self.add(&values, tally)?;
            budget -= values.len();
        }
        self.sampler.withdraw(budget * (self.replicates.end - self.replicates.start) as usize);
        Ok(())
    }
}

/// How far the curve may stray from the segment's chord, as a share of the impact.
pub(crate) fn chord_error(profile: &Profile, segment: usize) -> f64 {
    let width = profile.width(segment);
    if profile.means()[segment].is_nan() != profile.means()[segment + 1].is_nan() {
        // The edge of an undefined range lies somewhere in here.
        return width / 4.0;
    }
    // A chord that is surely level hides no bend, even beside a cliff.
    let most_change = profile.change(segment, segment + 1).abs() + profile.margin(segment, segment + 1, ALPHA);
    let turns = |point: usize| {
        (1..profile.values.len() - 1).contains(&point)
            && profile.change(point - 1, point) * profile.change(point, point + 1) < 0.0
    };
    if most_change < GOOD_ENOUGH * profile.impact && !turns(segment) && !turns(segment + 1) {
        return 0.0;
    }
    curvature(profile, segment).max(curvature(profile, segment + 1)) * width * width / 8.0 / profile.impact
}

/// The size of the second derivative at a point, less what noise could explain.
fn curvature(profile: &Profile, point: usize) -> f64 {
    if point == 0 || point + 1 == profile.values.len() {
        return 0.0;
    }
    let before = profile.width(point - 1);
    let after = profile.width(point);
    let bend = profile.jackknife.estimate(|means| {
        2.0 * ((means[point + 1] - means[point]) / after - (means[point] - means[point - 1]) / before)
            / (before + after)
    });
    (bend.value.abs() - 2.0 * bend.error).max(0.0)
}
