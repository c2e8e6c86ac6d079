//! What is near and what is far. No fixed threshold fits all games, so the first set decides.

use pcgkit_core::words;
use pcgkit_stats::binomial;
use pcgkit_stats::grouped::{Units, mean_and_interval};
use pcgkit_stats::meter::Meter;
use pcgkit_stats::neighbours::Neighbour;
use pcgkit_stats::summary::{self, ALPHA};

use super::space::{Inside, Members, Space};
use crate::{Interval, Result};

/// The share of the yardstick's own samples that is near another, by default.
const NEAR_SHARE: f64 = 0.05;

/// Two levels are twins if they lie within this share of the median nearest distance.
const TWINS: f64 = 0.25;

pub(crate) struct Yardstick {
    pub inside: Inside,
    /// At most this far is near.
    pub near: f64,
    /// For each of its samples, in rising order, the distance to the nearest other that is no duplicate.
    pub held_out: Vec<f64>,
    /// What `near` would be without a few pairs that are nearly the same level, if those have set it.
    without_twins: Option<f64>,
    pub warning: Option<String>,
}

/// How many of some samples are near copies of the yardstick's.
#[derive(Debug, Clone)]
pub(crate) struct NearCopies {
    pub share: f64,
    pub interval: Option<Interval>,
    /// Whether that is clearly more than of the yardstick's own samples.
    pub is_above_yardstick: bool,
    /// Tells of copies that only twins in the yardstick keep out of the share.
    pub hidden_by_twins: Option<String>,
}

impl Yardstick {
    pub fn of(space: &Space, near: Option<f64>, k: usize, seed: u64, meter: Meter) -> Result<Self> {
        let inside = space.inside(&space.whole(0), k, seed, meter)?;
        let held_out = summary::sorted(&inside.within.nearest_distinct);
        let mut warning = None;
        if held_out.is_empty() && near.is_none() {
            let name = &space.sets[0].name.full;
            warning = Some(format!(
                "{name} has no two different levels to tell what is near, so only equal ones are; set --near"
            ));
        }
        let others =
            &held_out[held_out.partition_point(|&distance| distance <= TWINS * summary::quantile(&held_out, 0.5))..];
        let is_set_by_twins =
            near.is_none() && others.first().is_some_and(|&least| summary::quantile(&held_out, NEAR_SHARE) < least);
        let without_twins = if is_set_by_twins { Some(summary::quantile(others, NEAR_SHARE)) } else { None };
        let near = near.or(summary::defined(summary::quantile(&held_out, NEAR_SHARE))).unwrap_or(0.0);
        Ok(Self { inside, near, held_out, without_twins, warning })
    }

    /// The mean distance within the first set, or in a sample of it.
    pub fn usual_bandwidth(space: &Space, seed: u64) -> Result<f64> {
        let sample = Space::sample_for_vendi(&space.whole(0), seed);
        let mean = space.inside(&sample, 0, seed, Meter::NONE)?.within.mean_distance;
        Ok(if mean > 0.0 { mean } else { 1.0 })
    }

    fn held_out_counts(&self, near: f64) -> [u64; 2] {
        [self.held_out.partition_point(|&distance| distance <= near), self.held_out.len()].map(|count| count as u64)
    }

    /// The share of its samples that would be near copies, if each in turn were held out.
    pub fn held_out_share(&self) -> Option<f64> {
        let [near, all] = self.held_out_counts(self.near);
        summary::defined(near as f64 / all as f64)
    }

    /// The share of some samples that have a near one among them, unless none has a neighbour.
    pub fn near_duplicate_share(&self, inside: &Inside) -> Option<f64> {
        let nearest = || inside.within.nearest.iter().flatten();
        summary::defined(
            nearest().filter(|other| other.distance <= self.near).count() as f64 / nearest().count() as f64,
        )
    }

    /// `nearest` has one for each member of the set.
    pub fn near_copies(&self, set: &Members, nearest: &[Neighbour]) -> NearCopies {
        let mut found = self.copies_within(self.near, set, nearest);
        let Some(wider) = self.without_twins else { return found };
        let without_twins = self.copies_within(wider, set, nearest);
        if without_twins.is_above_yardstick && without_twins.share > found.share {
            found.is_above_yardstick = true;
            let wider = words::short(wider);
            found.hidden_by_twins = Some(format!(
                "a few real levels are nearly the same, which makes near as small as {}. Without those it is {wider}, and then \
                 {} of {} are near copies; --near {wider} takes that",
                words::short(self.near),
                words::percent(without_twins.share),
                set.name.short
            ));
        }
        found
    }

    fn copies_within(&self, near: f64, set: &Members, nearest: &[Neighbour]) -> NearCopies {
        let is_copy: Vec<f64> = nearest.iter().map(|other| f64::from(other.distance <= near)).collect();
        let copies: f64 = is_copy.iter().sum();
        let units = set.samples.labels().units().map(|units| Units { weigh_equally: false, ..units });
        let (_, interval) = mean_and_interval(&is_copy, units.as_ref(), true);
        let held_out = self.held_out_counts(near);
        let is_above = interval.is_some_and(|interval| interval.low > held_out[0] as f64 / held_out[1] as f64);
        let counts = [copies as u64, is_copy.len() as u64];
        NearCopies {
            share: copies / is_copy.len() as f64,
            interval,
            is_above_yardstick: is_above && binomial::fisher_exact(counts, held_out) <= ALPHA,
            hidden_by_twins: None,
        }
    }
}
