//! Generators as the sampler sees them: numbers and seeds in, content or failures out.

use std::marker::PhantomData;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Outcome, Product, catch_panic, digest};
use crate::{Generator, Inputs, Prepared, Result, Rng, Status};

/// Makes content in batches, so that one behind a pipe can be sent many requests at once.
pub(crate) trait Producer: Send + Sync {
    /// Calls `deliver` once for each request, in order. Many threads call this at once. An error stops the run.
    fn produce(&self, requests: &Requests, deliver: &mut dyn FnMut(Outcome)) -> Result<()>;

    /// All that decides what a request gives, such as a program, its version and its legend. It keys the store.
    fn identity(&self) -> String;

    /// How long it may take over one sample, if there is a limit.
    fn timeout(&self) -> Option<Duration> {
        None
    }

    /// What a program wrote when it first failed. It is for the terminal, since it may depend on the threads.
    fn evidence(&self) -> Vec<String> {
        Vec::new()
    }

    /// What casts doubt on the samples so far.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// The requests that it should get at once however long they take, because each call has a high cost of its own.
    fn least_batch(&self) -> usize {
        1
    }

    fn retried(&self) -> Retried {
        Retried::default()
    }

    /// Ends a program's processes, so that fresh ones make the next samples.
    fn restart(&self) {}
}

/// The samples that a program failed on, and then made when it was asked again.
#[derive(Debug, Default)]
pub(crate) struct Retried {
    pub count: usize,
    /// The seed and the first status of those whose failure is not explained by a process wearing out.
    pub at_random: Vec<(u32, Status)>,
}

/// Some samples to make.
#[derive(Debug, Default)]
pub(crate) struct Requests {
    pub seeds: Vec<u32>,
    /// One value per parameter for the first seed, then for the second, and so on.
    pub values: Vec<f64>,
    /// Whether the samples will be shown, so that a program should draw them.
    pub pictures: bool,
    /// Whether each product must have its time.
    pub is_timed: bool,
}

impl Requests {
    pub fn one(seed: u32, values: &[f64]) -> Self {
        Self { seeds: vec![seed], values: values.into(), ..Self::default() }
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &[f64])> {
        let width = self.values.len() / self.seeds.len().max(1);
        self.seeds.iter().enumerate().map(move |(index, &seed)| (seed, &self.values[index * width..][..width]))
    }
}

/// A generator written in Rust.
pub(super) struct Native<G> {
    prepared: Prepared,
    identity: String,
    generator: PhantomData<fn() -> G>,
}

impl<G: Generator> Native<G> {
    pub fn start(inputs: Inputs) -> Result<Arc<dyn Producer>> {
        let identity =
            format!("pcgkit={} version={}{}", env!("CARGO_PKG_VERSION"), G::version(), digest::of_inputs(&inputs));
        let prepared = catch_panic(|| Ok(G::prepare(inputs))).map_err(|panic| panic.message)??;
        Ok(Arc::new(Self { prepared, identity, generator: PhantomData }))
    }
}

impl<G: Generator> Producer for Native<G> {
    fn produce(&self, requests: &Requests, deliver: &mut dyn FnMut(Outcome)) -> Result<()> {
        for (seed, values) in requests.iter() {
            deliver(catch_panic(|| {
                let mut generator = G::from_numbers(values);
                generator.attach(&self.prepared);
                let started = if requests.is_timed { Some(Instant::now()) } else { None };
                let content = generator.generate(&mut Rng::new(seed.into()))?;
                let time = started.map(|started| started.elapsed());
                Ok(Product { time, ..Product::of(Arc::new(content)) })
            }));
        }
        Ok(())
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }
}
