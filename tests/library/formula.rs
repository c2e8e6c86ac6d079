//! A generator that only draws noise, so that a metric can be any formula of its parameters.

use pcgkit::{Artifact, Generator, Metric, MetricSpec, Params, Registry, Result, Rng, Sampler, Shared};

#[derive(Clone, Params)]
pub struct Point {
    #[param(min = -1.0, max = 1.0, default = 0.0)]
    pub a: f64,
    #[param(min = -1.0, max = 1.0, default = 0.0)]
    pub b: f64,
    #[param(min = -1.0, max = 1.0, default = 0.0)]
    pub c: f64,
    #[param(min = 0, max = 20, default = 0, fixed)]
    pub count: u32,
    /// Standard normal, and the same wherever the seed is.
    #[param(skip)]
    pub shared_noise: f64,
    /// Standard normal, and new at every point.
    #[param(skip)]
    pub noise: f64,
}

impl Artifact for Point {}

impl Generator for Point {
    type Output = Self;

    fn generate(&self, rng: &mut Rng) -> Result<Self> {
        let mix = |key: u64, value: f64| Rng::new(key ^ value.to_bits()).next_u64();
        let key = [self.a, self.b, self.c, self.count.into()].into_iter().fold(rng.next_u64(), mix);
        Ok(Self { shared_noise: rng.normal(), noise: Rng::new(key).normal(), ..self.clone() })
    }
}

#[derive(Clone)]
struct Formula(fn(&Point) -> f64);

impl Metric for Formula {
    type Input = Point;

    fn spec(&self) -> MetricSpec {
        MetricSpec::new("f", "A formula.")
    }

    fn measure(&self, point: &Point, _: &mut Shared) -> Result<Option<f64>> {
        Ok(Some(self.0(point)))
    }
}

/// Samples the metric `f`.
pub fn sampler(formula: fn(&Point) -> f64) -> Sampler {
    let registry = Registry::default().generator::<Point>("point").metric(Formula(formula));
    Sampler::new(&registry.open("point").unwrap().into_generator().unwrap(), &[]).unwrap()
}

#[track_caller]
pub fn assert_near(found: impl Into<Option<f64>>, expected: f64, tolerance: f64) {
    let found = found.into();
    assert!(
        found.is_some_and(|found| (found - expected).abs() <= tolerance),
        "{found:?} is not {expected} ± {tolerance}"
    );
}

/// Asserts that each of the `N` intervals that `covers` tries holds its truth in 92 to 98% of 2,000 runs.
#[track_caller]
pub fn assert_coverage<const N: usize>(covers: impl Fn(u64) -> [bool; N] + Sync + Send) {
    use rayon::prelude::*;
    let runs: Vec<[bool; N]> = (0..2000).into_par_iter().map(covers).collect();
    let shares: [f64; N] = std::array::from_fn(|index| runs.iter().filter(|run| run[index]).count() as f64 / 2000.0);
    println!("coverage: {shares:?}");
    assert!(shares.iter().all(|share| (0.92..=0.98).contains(share)), "{shares:?}");
}
