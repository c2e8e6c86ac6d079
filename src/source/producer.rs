//! Generators as the sampler sees them: numbers and seeds in, content or failures out.

use std::cell::{Cell, RefCell};
use std::marker::PhantomData;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};
use std::time::Duration;

use crate::{Artifact, Error, Generator, Inputs, Picture, Prepared, Result, Rng, Status};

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

    /// What it has noticed so far.
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }
}

/// Some samples to make.
#[derive(Debug, Default)]
pub(crate) struct Requests {
    pub seeds: Vec<u32>,
    /// One value per parameter for the first seed, then for the second, and so on.
    pub values: Vec<f64>,
    /// Whether the samples will be shown, so that a program should draw them.
    pub pictures: bool,
}

impl Requests {
    pub fn one(seed: u32, values: &[f64]) -> Self {
        Self { seeds: vec![seed], values: values.into(), pictures: false }
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &[f64])> {
        let width = self.values.len() / self.seeds.len().max(1);
        self.seeds.iter().enumerate().map(move |(index, &seed)| (seed, &self.values[index * width..][..width]))
    }
}

pub(crate) type Outcome = Result<Product, Failure>;

/// What one request gave.
#[derive(Clone)]
pub(crate) struct Product {
    pub artifact: Option<Arc<dyn Artifact>>,
    /// A program's own measurements.
    pub metrics: Vec<(String, Option<f64>)>,
    /// A program's own picture, which is shown in place of the artifact's.
    pub picture: Option<Picture>,
}

impl Product {
    pub fn of(artifact: Arc<dyn Artifact>) -> Self {
        Self { artifact: Some(artifact), metrics: Vec::new(), picture: None }
    }

    /// How it looks, at a size fit for a figure. A panic in drawing it gives nothing.
    pub fn picture(&self) -> Option<Picture> {
        let drawn = || catch_panic(|| Ok(self.artifact.as_ref().and_then(|artifact| artifact.picture()))).ok()?;
        Some(self.picture.clone().or_else(drawn)?.shrunk_to(2048))
    }
}

/// Why one sample has no content or no measurements.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Failure {
    pub status: Status,
    pub message: String,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self { status: Status::Error, message: error.to_string() }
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
        let (ours, inputs_digest) = (env!("CARGO_PKG_VERSION"), super::digest::of_inputs(&inputs));
        let identity = format!("pcgkit={ours} version={}{inputs_digest}", G::version());
        let prepared = catch_panic(|| Ok(G::prepare(inputs)?)).map_err(|failure| failure.message)?;
        Ok(Arc::new(Self { prepared, identity, generator: PhantomData }))
    }
}

impl<G: Generator> Producer for Native<G> {
    fn produce(&self, requests: &Requests, deliver: &mut dyn FnMut(Outcome)) -> Result<()> {
        for (seed, values) in requests.iter() {
            deliver(catch_panic(|| {
                let mut generator = G::from_numbers(values);
                generator.attach(&self.prepared);
                Ok(Product::of(Arc::new(generator.generate(&mut Rng::new(seed.into()))?)))
            }));
        }
        Ok(())
    }

    fn identity(&self) -> String {
        self.identity.clone()
    }
}

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PANIC_PLACE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs `work`, and turns a panic into a failure with its message and place, without printing it.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| match info.location() {
            // A fuzzer must hear of every panic, caught or not.
            Some(place) if CATCHING.get() && !cfg!(fuzzing) => {
                PANIC_PLACE.set(format!(" at {}:{}", place.file(), place.line()))
            }
            _ => earlier(info),
        }));
    });
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let message = format!("panicked{}: {}", PANIC_PLACE.take(), text.unwrap_or("no message"));
        Err(Failure { status: Status::Crash, message })
    })
}
