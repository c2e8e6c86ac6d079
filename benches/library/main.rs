//! The jobs that are timed in process. Given a job's name and a scale, it prints the seconds as JSON.

mod adjectives;
mod kde;
mod world;

use std::hint::black_box;
use std::time::Instant;

use pcgkit::{Error, Result};
use pcgkit_stats::kde::Rule;

/// As in `timing.py`: work is repeated this often, unless it has taken so long already.
const MOST_RUNS: usize = 20;
const ENOUGH_SECONDS: f64 = 1.5;

/// Gives the seconds for a scale.
type Job = fn(usize) -> Result<f64>;

const JOBS: [(&str, Job); 5] = [
    ("adjectives-train", adjectives::training),
    ("adjectives-search", adjectives::search),
    ("kde-scott", |scale| kde::estimate(Rule::Scott, scale)),
    ("kde-plugin", |scale| kde::estimate(Rule::Plugin, scale)),
    ("world-settlements", world::settlements),
];

fn fastest<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    let mut times = Vec::new();
    while times.len() < MOST_RUNS && times.iter().sum::<f64>() < ENOUGH_SECONDS {
        let start = Instant::now();
        black_box(work()?);
        times.push(start.elapsed().as_secs_f64());
    }
    Ok(times.into_iter().fold(f64::INFINITY, f64::min))
}

fn main() -> Result<()> {
    let mut words = std::env::args().skip(1).filter(|word| word != "--bench");
    let wanted = words.next();
    let scale = words.next().map_or(Ok(1), |scale| scale.parse()).map_err(Error::new)?;
    for (name, job) in JOBS.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|wanted| wanted == name)) {
        println!("{}", serde_json::json!({ "job": name, "seconds": job(scale)? }));
    }
    Ok(())
}
