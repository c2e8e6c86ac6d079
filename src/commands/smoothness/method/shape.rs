//! Where a parameter does its work: the score, dead ranges and cliffs.

use pcgkit_stats::summary::ALPHA;

use super::Stretch;
use crate::Interval;
use crate::commands::shared::sweep::Profile;

/// Slopes as multiples of the average slope.
const DEAD_SLOPE: f64 = 0.1;
const CLIFF_SLOPE: f64 = 3.0;

#[derive(Default)]
pub(super) struct Shape {
    pub has_effect: bool,
    pub score: Option<f64>,
    pub working_range: Option<Interval>,
    pub dead_ranges: Vec<Interval>,
    pub cliffs: Vec<Interval>,
    pub stretches: Vec<Stretch>,
}

impl Shape {
    pub fn of(profile: &Profile) -> Self {
        let runs = profile.runs();
        let segments = profile.segments();
        if runs.is_empty() || profile.spec.is_categorical() {
            return Self { has_effect: !runs.is_empty(), ..Self::default() };
        }
        let fitted = profile.fitted(&runs);
        // Nothing is known to change across a gap.
        let changes: Vec<f64> = fitted
            .windows(2)
            .map(|pair| pair[1] - pair[0])
            .map(|change| if change.is_nan() { 0.0 } else { change })
            .collect();
        let travel: f64 = changes.iter().map(|change| change.abs()).sum();
        let stretches = runs.iter().map(|run| Stretch {
            low: profile.values[*run.points.start()],
            high: profile.values[*run.points.end()],
            rising: run.rising,
        });
        let shape = Self { has_effect: true, stretches: stretches.collect(), ..Self::default() };
        if travel == 0.0 {
            return shape;
        }
        // A straight line would spread its change as the segments share the slider.
        let direction = changes.iter().sum::<f64>().signum();
        let misplaced: f64 = changes
            .iter()
            .enumerate()
            .map(|(segment, change)| (direction * change / travel - profile.width(segment)).abs())
            .sum();
        let size = |segment: usize| profile.change(segment, segment + 1).abs();
        let is_dead = |&segment: &usize| {
            size(segment) + profile.margin(segment, segment + 1, ALPHA) < DEAD_SLOPE * travel * profile.width(segment)
        };
        let is_cliff = |&segment: &usize| {
            size(segment) >= CLIFF_SLOPE * travel * profile.width(segment) && profile.differ(segment, segment + 1)
        };
        Self {
            score: Some((1.0 - misplaced / 2.0).max(0.0)),
            working_range: Some(working_range(profile, &changes, travel)),
            dead_ranges: joined(profile, segments.iter().copied().filter(is_dead)),
            cliffs: joined(profile, segments.iter().copied().filter(is_cliff)),
            ..shape
        }
    }
}

/// From where 5% of the travel is done to where 95% is, widened to whole numbers for an integer.
fn working_range(profile: &Profile, changes: &[f64], travel: f64) -> Interval {
    let reach = |share: f64, rounding: f64| {
        let mut left = share * travel;
        for (segment, size) in changes.iter().map(|change| change.abs()).enumerate() {
            if left <= size {
                let spec = &profile.spec;
                let part = left / size;
                let nudge = if spec.is_discrete() { rounding / (spec.max - spec.min) } else { 0.0 };
                return spec.at(profile.positions[segment] + part * profile.width(segment) + nudge);
            }
            left -= size;
        }
        profile.spec.max
    };
    Interval { low: reach(0.05, -0.499), high: reach(0.95, 0.499) }
}

/// Segments as ranges of the parameter, with neighbours joined.
fn joined(profile: &Profile, segments: impl Iterator<Item = usize>) -> Vec<Interval> {
    let mut ranges: Vec<Interval> = Vec::new();
    for (low, high) in segments.map(|segment| (profile.values[segment], profile.values[segment + 1])) {
        match ranges.last_mut().filter(|last| last.high == low) {
            Some(last) => last.high = high,
            None => ranges.push(Interval { low, high }),
        }
    }
    ranges
}
