//! The samples at several values of one parameter, which more values can join.

mod profile;
mod refine;

use std::ops::Range;
use std::sync::Arc;

pub(crate) use self::profile::Profile;
pub(crate) use self::refine::chord_error;
use super::check_range;
use crate::sample::Tally;
use crate::source::Swept;
use crate::{Result, Sampler, Samples, Status};

/// The most points along one parameter.
const MOST_STEPS: usize = 1001;

pub(crate) struct Sweep<'a> {
    sampler: &'a Sampler,
    pub param: &'a Swept,
    replicates: Range<u64>,
    /// In rising order of value.
    points: Vec<Point>,
}

struct Point {
    value: f64,
    samples: Arc<Samples>,
    rows: Range<usize>,
}

/// Refuses a number of steps that gives no gradient, or is absurd.
pub(crate) fn check_steps(steps: usize, refine_points: usize) -> Result<()> {
    check_range("steps", steps, 2..=MOST_STEPS)?;
    check_range("refine-points", refine_points, 0..=MOST_STEPS)
}

impl<'a> Sweep<'a> {
    /// Samples `replicates` at each of `values`, with the other parameters as they are set.
    pub fn run(
        sampler: &'a Sampler,
        param: &'a Swept,
        values: &[f64],
        replicates: Range<u64>,
        tally: &mut Tally,
    ) -> Result<Self> {
        let mut sweep = Self { sampler, param, replicates, points: Vec::new() };
        sweep.add(values, tally)?;
        Ok(sweep)
    }

    /// As [`Sweep::run`] for each of `params` in `steps`, with all their points in one plan.
    pub fn run_together(
        sampler: &'a Sampler,
        params: &[&'a Swept],
        steps: usize,
        replicates: Range<u64>,
        tally: &mut Tally,
    ) -> Result<Vec<Self>> {
        let empty = |&param| Self { sampler, param, replicates: replicates.clone(), points: Vec::new() };
        let mut sweeps: Vec<Self> = params.iter().map(empty).collect();
        let points = sweeps.iter().flat_map(|sweep| sweep.settings_at(&sweep.param.spec.steps(steps))).collect();
        let samples = Arc::new(sampler.run(sampler.plan(points, replicates.clone()))?);
        tally.add(&samples)?;
        let mut first_point = 0;
        for sweep in &mut sweeps {
            sweep.insert(&sweep.param.spec.steps(steps), &samples, first_point);
            first_point += sweep.points.len();
        }
        Ok(sweeps)
    }

    /// Samples more values, with the same seeds.
    pub fn add(&mut self, values: &[f64], tally: &mut Tally) -> Result<()> {
        let samples = Arc::new(self.sampler.run(self.sampler.plan(self.settings_at(values), self.replicates.clone()))?);
        tally.add(&samples)?;
        self.insert(values, &samples, 0);
        Ok(())
    }

    /// For each of these values of the swept parameter, the values of all parameters.
    fn settings_at(&self, values: &[f64]) -> Vec<Vec<f64>> {
        values.iter().map(|&value| self.sampler.source().values_with([(self.param.index, value)])).collect()
    }

    /// Adds points at `values`, which are those of `samples` from `first_point` on.
    fn insert(&mut self, values: &[f64], samples: &Arc<Samples>, first_point: usize) {
        let each = (self.replicates.end - self.replicates.start) as usize;
        for (index, &value) in (first_point..).zip(values) {
            self.points.push(Point { value, samples: samples.clone(), rows: index * each..(index + 1) * each });
        }
        self.points.sort_by(|a, b| a.value.total_cmp(&b.value));
    }

    /// Each point's values of one metric, a value per replicate.
    pub fn cells(&self, metric: usize) -> Vec<&[f64]> {
        self.points.iter().map(|point| &point.samples.columns()[metric][point.rows.clone()]).collect()
    }

    /// How many samples failed at each point.
    pub fn failures(&self) -> Vec<usize> {
        let failed = |point: &Point| point.rows.clone().filter(|&row| point.samples.status(row) != Status::Ok).count();
        self.points.iter().map(failed).collect()
    }

    pub fn profiles(&self) -> Vec<Profile> {
        (0..self.sampler.metrics().len()).map(|metric| self.profile(metric)).collect()
    }

    pub fn profile(&self, metric: usize) -> Profile {
        let values = self.points.iter().map(|point| point.value).collect();
        Profile::new(&self.param.spec, values, &self.cells(metric), self.sampler.metrics()[metric].may_be_a_rate())
    }
}
