//! Further samples that a hunt asks for, on seeds that it has not used.

use pcgkit_core::Seeds;

use crate::commands::shared::expression::{Condition, Verdict};
use crate::sample::Plan;
use crate::source::Swept;
use crate::{Result, Sampler, Samples, Status};

/// A region that so many draws do not fill is too small to try.
const MOST_DRAWS: usize = 5_000_000;

/// A seed, and a value for each parameter.
pub(super) type Request = (u32, Vec<f64>);

pub(super) struct Probe<'a> {
    pub sampler: &'a Sampler,
    condition: &'a Condition,
    /// The hunt counts its replicates up from 0, and this counts down.
    replicate: usize,
}

impl<'a> Probe<'a> {
    pub fn new(sampler: &'a Sampler, condition: &'a Condition) -> Self {
        Self { sampler, condition, replicate: Seeds::COUNT as usize }
    }

    pub fn fresh_at(&mut self, values: &[f64], count: usize) -> Vec<Request> {
        self.replicate -= count;
        let seeds = self.sampler.seeds();
        (self.replicate..self.replicate + count).map(|replicate| (seeds.get(replicate as u64), values.into())).collect()
    }

    /// Up to `count` requests whose `varied` parameters are drawn as in the hunt, and that `is_wanted`.
    pub fn fresh_where(&mut self, varied: &[Swept], count: usize, is_wanted: impl Fn(&[f64]) -> bool) -> Vec<Request> {
        let plan = self.sampler.random_plan_of_own_seeds(varied.into(), 0..Seeds::COUNT);
        let mut requests = Vec::new();
        for _ in 0..MOST_DRAWS {
            if requests.len() == count {
                break;
            }
            self.replicate -= 1;
            let values = plan.values(self.replicate);
            if is_wanted(&values) {
                requests.push((plan.seed(self.replicate), values));
            }
        }
        requests
    }

    /// The samples, and whether each is a hit.
    pub fn run(&self, requests: &[Request]) -> Result<(Samples, Vec<bool>)> {
        let samples = self.sampler.run(Plan::Rows(requests.into()))?;
        let test = self.condition.on(&samples)?;
        let is_hit = |row| samples.status(row) != Status::Ok || test.judge(row).verdict == Verdict::Yes;
        let hits = (0..samples.len()).map(is_hit).collect();
        Ok((samples, hits))
    }
}
