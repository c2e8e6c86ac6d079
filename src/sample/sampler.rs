//! A generator with the metrics to measure.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use pcgkit_core::{Seeds, bail_option, words};

use super::parallel::{Finished, Measured, measure_and_record, measure_rows};
use super::samples::Origin;
use super::seed_list::ReplicateSeeds;
use super::store::{Keeper, StoredSource};
use super::{Plan, Samples, Sampling, SeedList, WithContent};
use crate::source::{Fingerprint, Measure, Outcome, Product, Requests, Selection, Swept, catch_panic};
use crate::{Artifact, GeneratorSource, MetricSpec, ParamRange, Picture, Result, Shared, kinds, memory};

/// The most measurements that one run holds in memory: 4 GB of them.
const MOST_VALUES: usize = 500_000_000;

/// The measurements of one group of [`Sampler::groups`]: 64 MB of them.
const GROUP_VALUES: usize = 8_000_000;

/// About what a piece of content takes, with what a search for neighbours keeps of it.
const BYTES_PER_CONTENT: usize = 600;

/// Samples a generator in parallel, on the current rayon pool. The threads never change the result.
#[derive(Clone)]
pub struct Sampler {
    source: GeneratorSource,
    metrics: Selection<Arc<dyn Measure>>,
    pub(crate) sampling: Sampling,
}

impl std::fmt::Debug for Sampler {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Sampler")
            .field("source", &self.source)
            .field("metrics", &self.metrics())
            .finish_non_exhaustive()
    }
}

impl Sampler {
    /// Measures the named metrics, or the source's default ones if none is named.
    pub fn new(source: &GeneratorSource, metrics: &[&str]) -> Result<Self> {
        let metrics = match metrics {
            [] => source.metrics.select(&source.default_metrics(), source.params(), source.name())?,
            named => source.metrics.select(named, source.params(), source.name())?,
        };
        if metrics.specs.is_empty() {
            bail_option!(
                "metric",
                "{} has no default metrics; name one with --metric, or register one for its content",
                source.name()
            );
        }
        Ok(Self { source: source.clone(), metrics, sampling: Sampling::default() })
    }

    pub(crate) fn without_metrics(source: &GeneratorSource, sampling: Sampling) -> Self {
        Self { source: source.clone(), metrics: Selection::default(), sampling: sampling.of_source(source.name()) }
    }

    /// Takes other seeds. The default is 0.
    #[must_use]
    pub fn seed(mut self, seed: u64) -> Self {
        self.sampling.seed = seed;
        self
    }

    /// Records `value` wherever a metric is undefined.
    #[must_use]
    pub fn undefined_as(mut self, value: f64) -> Self {
        self.sampling.undefined = Some(value);
        self
    }

    /// The generator.
    pub fn source(&self) -> &GeneratorSource {
        &self.source
    }

    /// The metrics, in the order of the columns.
    pub fn metrics(&self) -> Vec<MetricSpec> {
        self.metrics.specs.clone()
    }

    /// Makes and measures `count` samples at the source's settings.
    pub fn sample(&self, count: usize) -> Result<Samples> {
        self.check_size(1, count)?;
        self.run(self.plan_as_set(0..count))
    }

    /// Makes and measures `count` samples, each at its own random values of `params`. If none is named, they
    /// are all that are neither fixed nor set.
    pub fn sample_randomized(&self, count: usize, params: &[ParamRange]) -> Result<Samples> {
        self.check_size(1, count)?;
        self.run(self.random_plan(self.source.randomized(params)?, 0..count as u64))
    }

    /// Says how many samples are still to be made, so that progress is shown for the whole and not batch by batch.
    /// Call it again whenever that changes.
    pub(crate) fn announce(&self, samples: usize) {
        self.sampling.stage.announce(samples);
    }

    /// As [`Self::announce`], for a budget that may well not be used up.
    pub(crate) fn announce_at_most(&self, samples: usize) {
        self.sampling.stage.announce_at_most(samples);
    }

    /// This many of the announced samples will not be made after all.
    pub(crate) fn withdraw(&self, samples: usize) {
        self.sampling.stage.withdraw(samples);
    }

    /// Deals the numbers of `sweeps` sweeps, which have `points` points in all, into groups to be sampled as one plan.
    /// Sweeps may differ greatly in speed, and only a rate over many of them tells how long all will take.
    pub(crate) fn groups(&self, sweeps: usize, points: usize, samples: usize) -> Vec<Vec<usize>> {
        let values_of_point = samples.saturating_mul(self.metrics.width()).saturating_add(self.source.params().len());
        let groups = points.saturating_mul(values_of_point).div_ceil(GROUP_VALUES).max(1).min(sweeps);
        (0..groups).map(|first| (first..sweeps).step_by(groups).collect()).collect()
    }

    /// The seeds of `--seed`, even if the user has named others.
    pub(crate) fn seeds(&self) -> Seeds {
        Seeds::new(self.sampling.seed, self.source.stream)
    }

    /// The same replicates at each of these points.
    pub(crate) fn plan(&self, points: Vec<Vec<f64>>, replicates: Range<u64>) -> Plan {
        let most = self.source.chosen.as_ref().map_or(u64::MAX, |chosen| chosen.len() as u64);
        Plan::Points {
            seeds: self.replicate_seeds(),
            points,
            replicates: replicates.start.min(most)..replicates.end.min(most),
        }
    }

    /// Its sets have only these rows of those that it would give.
    pub(crate) fn keeping_rows(&self, rows: &[usize]) -> Self {
        Self { source: self.source.keeping_rows(rows), ..self.clone() }
    }

    /// One sample per replicate, each at its own random values of the `varied` parameters.
    pub(crate) fn random_plan(&self, varied: Vec<Swept>, replicates: Range<u64>) -> Plan {
        Plan::Random { seeds: self.replicate_seeds(), base: self.source.values().into(), varied, replicates }
    }

    /// As [`Self::random_plan`], even if the user has named the seeds.
    pub(crate) fn random_plan_of_own_seeds(&self, varied: Vec<Swept>, replicates: Range<u64>) -> Plan {
        let seeds = ReplicateSeeds::Scrambled(self.seeds());
        Plan::Random { seeds, base: self.source.values().into(), varied, replicates }
    }

    /// These replicates at the source's settings.
    pub(crate) fn plan_as_set(&self, replicates: Range<usize>) -> Plan {
        self.plan(vec![self.source.values().into()], replicates.start as u64..replicates.end as u64)
    }

    /// These seeds at the source's settings.
    pub(crate) fn plan_of_seeds(&self, seeds: SeedList) -> Plan {
        let replicates = 0..seeds.len() as u64;
        Plan::Points { seeds: ReplicateSeeds::Named(seeds), points: vec![self.source.values().into()], replicates }
    }

    fn replicate_seeds(&self) -> ReplicateSeeds {
        let all = match &self.sampling.seeds {
            Some(seeds) => ReplicateSeeds::Named(seeds.clone()),
            None => ReplicateSeeds::Scrambled(self.seeds()),
        };
        match &self.source.chosen {
            Some(chosen) => ReplicateSeeds::Chosen(all.into(), chosen.clone()),
            None => all,
        }
    }

    /// Adds a last column for [`Samples::take_fingerprints`].
    pub(crate) fn with_fingerprints(mut self) -> Self {
        self.metrics.push(Fingerprint::measure());
        self
    }

    /// Makes every sample anew, whatever a store holds.
    pub(crate) fn without_store(mut self) -> Self {
        self.sampling.store = None;
        self.sampling.rescue = None;
        self
    }

    /// Whether a metric needs the time of each sample.
    pub(crate) fn is_timed(&self) -> bool {
        self.metrics.measured.iter().any(|metric| metric.needs_time())
    }

    /// The outcome, or the failure of a metric on it.
    pub(super) fn after_metrics(&self, outcome: Outcome) -> Outcome {
        let product = outcome?;
        let mut shared = Shared::default();
        for metric in &self.metrics.measured {
            catch_panic(|| metric.measure(&product, &mut shared))?;
            shared.finish_metric();
        }
        Ok(product)
    }

    /// Refuses a run of no samples, or of more than any run may hold.
    pub(crate) fn check_count(&self, points: usize, samples: usize) -> Result<()> {
        if samples == 0 {
            bail_option!("samples", "--samples must be at least 1");
        }
        let total = points.saturating_mul(samples);
        let most = MOST_VALUES / self.metrics.width().max(1);
        if total > most {
            bail_option!(
                "samples",
                "{} of {} are too many to hold; the limit is {}. Lower --samples",
                words::count(total, "sample"),
                words::count(self.metrics.specs.len(), "metric"),
                words::thousands(most)
            );
        }
        Ok(())
    }

    /// As [`Self::check_count`], and refuses a run that does not fit in memory.
    pub(crate) fn check_size(&self, points: usize, samples: usize) -> Result<()> {
        self.check_count(points, samples)?;
        let total = points * samples;
        if let Err(shortfall) = memory::check(total as f64 * self.sampling.bytes_per_row(self.metrics.width())) {
            bail_option!(
                "samples",
                "{} of {} would need {shortfall}. Lower --samples to {} or fewer",
                words::count(total, "sample"),
                words::count(self.metrics.specs.len(), "metric"),
                words::thousands(shortfall.fitting(samples))
            );
        }
        Ok(())
    }

    pub(crate) fn run(&self, plan: Plan) -> Result<Samples> {
        let measured =
            self.metrics.measure_all(Some(&plan), &self.batched(), |sampling| self.measure(&plan, sampling))?;
        Ok(self.samples(plan, measured))
    }

    fn batched(&self) -> Sampling {
        Sampling { least_batch: self.source.producer.least_batch(), ..self.sampling.clone() }
    }

    fn measure(&self, plan: &Plan, sampling: &Sampling) -> Result<Measured> {
        let metrics = &self.metrics.measured;
        if self.is_timed() {
            return measure_and_record(plan.len(), plan.points(), metrics, sampling, &|_| Ok(()), |rows, deliver| {
                self.produce(&Requests { is_timed: true, ..plan.requests(rows) }, deliver)
            });
        }
        if let Some(store) = &sampling.store
            && !metrics.is_empty()
        {
            return store.measure(StoredSource::Generator(&self.source), plan, metrics, sampling);
        }
        let keeper = Keeper::new(sampling, StoredSource::Generator(&self.source), plan, metrics);
        let record = |finished: &Finished| {
            keeper.keep(finished, |row| row);
            Ok(())
        };
        measure_and_record(plan.len(), plan.points(), metrics, sampling, &record, |rows, deliver| {
            self.produce(&plan.requests(rows), deliver)
        })
    }

    fn produce(&self, requests: &Requests, deliver: &mut dyn FnMut(Outcome)) -> Result<()> {
        self.sampling.produce(&self.source, requests, deliver)
    }

    fn samples(&self, plan: Plan, measured: Measured) -> Samples {
        Samples::new(self.source.label(), Origin::Generated(self.source.clone(), plan), self.metrics(), measured)
    }

    /// As [`Sampler::run`], and also returns what `keep` makes of each row's number and artifact.
    pub(crate) fn run_keeping<T: Send + Sync>(
        &self,
        plan: Plan,
        keep: impl Fn(usize, &Arc<dyn Artifact>) -> T + Sync,
    ) -> Result<(Samples, Vec<Option<T>>)> {
        self.run_showing(plan, 0, |row, product| product.artifact.as_ref().map(|artifact| keep(row, artifact)))
    }

    /// As [`Sampler::run`], and also returns each row's content. It is refused if that cannot all be held.
    pub(crate) fn run_with_content(&self, plan: Plan) -> Result<WithContent> {
        let example = self.source.produce(&plan.values(0), plan.seed(0)).ok().and_then(|product| product.artifact);
        let bytes = example.map_or(0, |content| kinds::of(&*content).bytes(&*content));
        if let Err(shortfall) = memory::check(plan.len() as f64 * (BYTES_PER_CONTENT + bytes) as f64) {
            let all = words::count(plan.len(), "sample");
            let most = words::thousands(shortfall.fitting(plan.len()));
            bail_option!("samples", "the content of {all} would need {shortfall}. Ask for {most} or fewer");
        }
        let (samples, contents) = self.run_keeping(plan, |_, content| content.clone())?;
        Ok(WithContent { samples, contents })
    }

    /// As [`Sampler::run_keeping`], for whole products, of which the first `shown` come with a program's pictures.
    pub(crate) fn run_showing<T: Send + Sync>(
        &self,
        plan: Plan,
        shown: usize,
        keep: impl Fn(usize, &Product) -> Option<T> + Sync,
    ) -> Result<(Samples, Vec<Option<T>>)> {
        let kept: Vec<OnceLock<T>> = (0..plan.len()).map(|_| OnceLock::new()).collect();
        let produce = |mut rows: Range<usize>, deliver: &mut dyn FnMut(Outcome)| {
            let requests =
                Requests { pictures: rows.start < shown, is_timed: self.is_timed(), ..plan.requests(rows.clone()) };
            self.produce(&requests, &mut |outcome| {
                let row = rows.next().unwrap_or_default();
                deliver(outcome.and_then(|product| {
                    if let Some(value) = catch_panic(|| Ok(keep(row, &product)))? {
                        _ = kept[row].set(value);
                    }
                    Ok(product)
                }));
            })
        };
        let measure = |sampling: &Sampling| measure_rows(plan.len(), &self.metrics.measured, sampling, produce);
        let measured = self.metrics.measure_all(Some(&plan), &self.batched(), measure)?;
        Ok((self.samples(plan, measured), kept.into_iter().map(OnceLock::into_inner).collect()))
    }

    /// The picture of a replicate at these values, if it can be made and has one.
    pub(crate) fn picture(&self, values: &[f64], replicate: u64) -> Option<Picture> {
        self.source.metrics.picture(&self.source.produce(values, self.replicate_seeds().get(replicate)).ok()?)
    }
}
