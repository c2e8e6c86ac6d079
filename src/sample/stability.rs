//! Telling a seed whose content has changed from one that gives other content each time.
//!
//! One repeat is not enough: a generator that wavers between two levels repeats itself half the time. So repeats go on
//! until many in a row have all agreed. They start in fresh processes, since a salted hash is the same within one.

use std::sync::Arc;

use rayon::prelude::*;

use super::Sampler;
use crate::progress::{Stage, Unit};
use crate::source::{Fingerprint, Outcome, Requests};
use crate::{Artifact, Result, Status};

/// So many repeats in a row must agree, as long as no seed has been unstable.
const AGREEMENTS: usize = 20;
/// And so many once one has.
const AGREEMENTS_IN_DOUBT: usize = 400;
/// Or else so many rounds of all the seeds, if those are few.
const QUIET_ROUNDS: usize = 12;
const MOST_ROUNDS: usize = 30;
/// The content of so many seeds is held at once by one thread.
const LARGEST_CHUNK: usize = 64;

/// One generator, and what it first gave for each seed.
pub(crate) struct FirstMade<'a> {
    pub sampler: &'a Sampler,
    pub fingerprints: Vec<Fingerprint>,
}

/// The content of one seed from each generator, where that has any.
pub(crate) type Contents<'a> = &'a [Option<Arc<dyn Artifact>>];

/// Makes seeds again. It remembers whether any has been unstable, so one serves all the batches of a run.
pub(crate) struct Repeater {
    stage: Stage,
    has_seen_instability: bool,
    /// The repeats that have agreed since the last that did not.
    agreements: usize,
    has_restarted: bool,
}

impl Repeater {
    pub fn new(sampler: &Sampler) -> Self {
        let stage = sampler.sampling.progress.later_stage("making seeds again", Unit::SAMPLES);
        Self { stage, has_seen_instability: false, agreements: 0, has_restarted: false }
    }

    /// Says that the generator is known not to repeat itself everywhere.
    pub fn distrust(&mut self) {
        self.has_seen_instability = true;
    }

    /// For each seed, whether some generator does not repeat itself.
    pub fn find_unstable(&mut self, seeds: &[u32], first: &[FirstMade]) -> Result<Vec<bool>> {
        Ok(self.inspect_stable(seeds, first, |_| ())?.iter().map(Option::is_none).collect())
    }

    /// What `inspect` makes of the contents of each seed, or nothing where that is unstable.
    pub fn inspect_stable<T: Send>(
        &mut self,
        seeds: &[u32],
        first: &[FirstMade],
        inspect: impl Fn(Contents) -> T + Sync,
    ) -> Result<Vec<Option<T>>> {
        let mut open: Vec<usize> = (0..seeds.len()).collect();
        let mut found = self.round(seeds, first, &open, &inspect)?;
        // A time-out costs too much to wait for a third time.
        let has_hung =
            |row: usize| first.iter().any(|one| one.fingerprints[row] == Fingerprint::Failed(Status::Timeout));
        let mut quiet_rounds = usize::from(found.iter().all(Option::is_some));
        for _ in 1..MOST_ROUNDS {
            open.retain(|&row| found[row].is_some() && !has_hung(row));
            let needed = if self.has_seen_instability { AGREEMENTS_IN_DOUBT } else { AGREEMENTS };
            if open.is_empty() || quiet_rounds == QUIET_ROUNDS || (quiet_rounds > 0 && self.agreements >= needed) {
                break;
            }
            quiet_rounds += 1;
            for (&row, repeated) in open.iter().zip(self.round(seeds, first, &open, &|_| ())?) {
                if repeated.is_none() {
                    found[row] = None;
                    quiet_rounds = 0;
                }
            }
        }
        Ok(found)
    }

    /// Makes each of these rows once more.
    fn round<T: Send>(
        &mut self,
        seeds: &[u32],
        first: &[FirstMade],
        rows: &[usize],
        inspect: &(impl Fn(Contents) -> T + Sync),
    ) -> Result<Vec<Option<T>>> {
        if rows.is_empty() {
            return Ok(Vec::new());
        }
        if self.has_seen_instability || !std::mem::replace(&mut self.has_restarted, true) {
            for one in first {
                one.sampler.source().producer.restart();
            }
        }
        self.stage.expect(rows.len());
        let size = (rows.len() / (8 * rayon::current_num_threads())).clamp(1, LARGEST_CHUNK);
        let chunks = rows.par_chunks(size).map(|chunk| {
            let found = repeat(seeds, first, chunk, inspect)?;
            self.stage.advance(chunk.len())?;
            Ok(found)
        });
        let found: Vec<Option<T>> = chunks.collect::<Result<Vec<Vec<_>>>>()?.into_iter().flatten().collect();
        if found.iter().all(Option::is_some) {
            self.agreements += found.len();
        } else {
            self.has_seen_instability = true;
            self.agreements = 0;
        }
        Ok(found)
    }
}

fn repeat<T>(
    seeds: &[u32],
    first: &[FirstMade],
    rows: &[usize],
    inspect: &impl Fn(Contents) -> T,
) -> Result<Vec<Option<T>>> {
    let mut is_stable = vec![true; rows.len()];
    let mut contents = vec![None; rows.len() * first.len()];
    for (side, FirstMade { sampler, fingerprints }) in first.iter().enumerate() {
        let source = sampler.source();
        let requests = Requests {
            seeds: rows.iter().map(|&row| seeds[row]).collect(),
            values: source.values().repeat(rows.len()),
            ..Requests::default()
        };
        let mut place = 0;
        source.producer.produce(&requests, &mut |outcome: Outcome| {
            let expected = fingerprints[rows[place]];
            // It may have been a metric that failed.
            let outcome = if expected.has_failed() { sampler.after_metrics(outcome) } else { outcome };
            is_stable[place] &= expected == Fingerprint::of_outcome(&outcome);
            contents[place * first.len() + side] = outcome.ok().and_then(|product| product.artifact);
            place += 1;
        })?;
    }
    let of_seeds = contents.chunks(first.len()).zip(is_stable);
    Ok(of_seeds.map(|(contents, is_stable)| if is_stable { Some(inspect(contents)) } else { None }).collect())
}
