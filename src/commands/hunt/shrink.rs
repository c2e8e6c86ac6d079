//! Moving a hit's parameters as near to their defaults as still gives hits.
//!
//! A changed parameter shifts a generator's random numbers, so the seed of a hit seldom stays one. A step is therefore
//! given up only after many fresh seeds.

use pcgkit_stats::binomial;
use pcgkit_stats::subgroup::roundest;
use serde::Serialize;

use super::groups::Signature;
use super::method::Hit;
use super::probe::{Probe, Request};
use crate::{Interval, ParamSpec, Result, Samples, Status, Value};

const FEWEST_TRIES: usize = 20;
const MOST_TRIES: usize = 2000;
/// A step gets as many seeds as would give so many hits at the rate where shrinking began.
const EXPECTED_HITS: f64 = 12.0;
/// A rate is measured on so many seeds, or on [`FEWEST_TRIES`] if hits are time-outs.
const SEEDS_FOR_RATE: usize = 200;
/// With fewer hits, a rate is measured anew on more seeds.
const FEW_HITS: usize = 3;
/// A real number is moved until it is within this share of its range of one that gives no hit.
const PRECISION: f64 = 0.005;
/// One parameter's move may free another.
const MOST_PASSES: usize = 4;

/// The settings nearest to the defaults that still give a hit.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Shrunk {
    /// The value of each parameter.
    #[serde(serialize_with = "crate::commands::shared::as_map")]
    pub params: Vec<(String, Value)>,
    /// The names of those that are not at their defaults.
    pub changed: Vec<String>,
    /// A seed that is a hit there.
    pub seed: u32,
    /// The share of fresh seeds that are such hits there.
    pub rate: f64,
    /// The exact 95% interval of that rate.
    pub rate_interval: Interval,
    /// The number of those seeds.
    pub samples: usize,
    /// The command that makes the hit again.
    pub replay: String,
    /// Why it fails, if it does.
    pub message: Option<String>,
    #[serde(skip)]
    pub(super) hit: Hit,
}

/// A failure stays a failure of the same group, so that shrinking does not slip to another fault.
pub(super) fn shrink(start: &Hit, probe: &mut Probe) -> Result<Shrunk> {
    let (_, values) = start.request();
    let signature = signature_of(start.status, start.message.as_deref());
    let specs = probe.sampler.source().params().to_vec();
    let for_rate = if start.status == Status::Timeout { FEWEST_TRIES } else { SEEDS_FOR_RATE };
    let mut shrinker = Shrinker { probe, signature, best: start.clone(), values, tries: FEWEST_TRIES };
    let hits_at_start = shrinker.count_hits(for_rate)?;
    let tries = EXPECTED_HITS * for_rate as f64 / hits_at_start as f64;
    shrinker.tries = (tries as usize).clamp(FEWEST_TRIES, MOST_TRIES);

    shrinker.try_values(specs.iter().map(|spec| spec.default).collect())?;
    for _ in 0..MOST_PASSES {
        let before = shrinker.values.clone();
        for (index, spec) in specs.iter().enumerate() {
            shrinker.try_value(index, spec.default)?;
        }
        for (index, spec) in specs.iter().enumerate().filter(|(_, spec)| !spec.is_categorical()) {
            shrinker.bisect(index, spec)?;
        }
        if shrinker.values == before {
            break;
        }
    }

    let mut samples = for_rate.max(shrinker.tries);
    let mut hits = shrinker.count_hits(samples)?;
    if hits < FEW_HITS && samples < MOST_TRIES {
        samples = MOST_TRIES.min(10 * samples);
        hits = shrinker.count_hits(samples)?;
    }
    let changed = specs.iter().zip(&shrinker.values).filter(|(spec, value)| spec.default != **value);
    let hit = shrinker.best.explained();
    Ok(Shrunk {
        params: hit.params.clone(),
        changed: changed.map(|(spec, _)| spec.name.clone()).collect(),
        seed: hit.request().0,
        rate: hits as f64 / samples as f64,
        rate_interval: binomial::interval(hits as u64, samples as u64),
        samples,
        replay: hit.replay.clone().unwrap_or_default(),
        message: hit.message.clone(),
        hit,
    })
}

fn signature_of(status: Status, message: Option<&str>) -> Option<Signature> {
    if status == Status::Ok { None } else { Some(Signature::of(status, message)) }
}

struct Shrinker<'a, 'b> {
    probe: &'a mut Probe<'b>,
    /// None for a hit that met the condition without failing.
    signature: Option<Signature>,
    best: Hit,
    /// Those of the best.
    values: Vec<f64>,
    /// The fresh seeds that a step gets.
    tries: usize,
}

impl Shrinker<'_, '_> {
    /// The samples, and the rows that are hits of the right sort.
    fn run(&self, requests: &[Request]) -> Result<(Samples, Vec<usize>)> {
        let (samples, is_hit) = self.probe.run(requests)?;
        let is_alike =
            |&row: &usize| is_hit[row] && signature_of(samples.status(row), samples.message(row)) == self.signature;
        let rows = (0..samples.len()).filter(is_alike).collect();
        Ok((samples, rows))
    }

    fn count_hits(&mut self, count: usize) -> Result<usize> {
        let requests = self.probe.fresh_at(&self.values, count);
        Ok(self.run(&requests)?.1.len())
    }

    /// Moves there if some seed is a hit. The batches double, since most steps that work do so at once.
    fn try_values(&mut self, values: Vec<f64>) -> Result<bool> {
        if values == self.values {
            return Ok(true);
        }
        let mut requests = vec![(self.best.request().0, values.clone())];
        requests.extend(self.probe.fresh_at(&values, self.tries));
        let mut done = 0;
        while done < requests.len() {
            let end = requests.len().min(2 * done + 1);
            let (samples, hits) = self.run(&requests[done..end])?;
            if let Some(&row) = hits.first() {
                self.best = Hit::new(&samples, row);
                self.values = values;
                return Ok(true);
            }
            done = end;
        }
        Ok(false)
    }

    fn try_value(&mut self, index: usize, value: f64) -> Result<bool> {
        let mut values = self.values.clone();
        values[index] = value;
        self.try_values(values)
    }

    /// The default is known to give no hit.
    fn bisect(&mut self, index: usize, spec: &ParamSpec) -> Result<()> {
        let mut sound = spec.default;
        while let Some(middle) = between(spec, sound, self.values[index]) {
            if !self.try_value(index, middle)? {
                sound = middle;
            }
        }
        Ok(())
    }
}

/// A round value near the middle, unless the two are as near as they need to be.
fn between(spec: &ParamSpec, first: f64, second: f64) -> Option<f64> {
    let low = first.min(second);
    let high = first.max(second);
    if spec.is_discrete() {
        return if high - low > 1.0 { Some(((low + high) / 2.0).floor()) } else { None };
    }
    let start = spec.position(low);
    let gap = spec.position(high) - start;
    if gap <= PRECISION {
        return None;
    }
    Some(roundest(spec.at(start + 0.3 * gap), spec.at(start + 0.7 * gap)))
}
