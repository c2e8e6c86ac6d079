//! The snapshot test: whether each seed still gives the content that the baseline has a fingerprint of.

use std::collections::HashMap;
use std::path::Path;

use pcgkit_core::{bail_about, bail_option, words};
use serde::Serialize;

use crate::commands::shared::baseline::UNSTABLE;
use crate::io::{excerpt, file_subject, some_of};
use crate::sample::{FirstMade, Repeater, SeedList};
use crate::source::Fingerprint;
use crate::{Result, Sampler, Samples, Source};

/// So many seeds are named in a sentence. The JSON has them all.
const MOST_NAMED: usize = 10;

/// The fingerprints of a baseline. A seed that was unstable has none.
pub(super) struct Snapshot {
    /// By the seed of a generator's sample, or by the id of a level.
    fingerprints: HashMap<String, Option<Fingerprint>>,
}

/// What the snapshot test found.
#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Exact {
    /// Those that the baseline has too.
    pub samples: usize,
    /// The seeds whose content or status differs.
    pub changed_seeds: Vec<u32>,
    /// For a corpus, the levels that differ, are new or are gone.
    pub changed_ids: Vec<String>,
    pub unstable_seeds: Vec<u32>,
    #[serde(skip)]
    pub changed_rows: Vec<usize>,
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// Those of a baseline, unless a row has none.
pub(super) fn seeds_of(baseline: &Samples) -> Option<SeedList> {
    let is_seed = |seed: &f64| f64::from(*seed as u32) == *seed;
    let seeds = (0..baseline.len()).map(|row| baseline.recorded_seed(row).filter(is_seed).map(|seed| seed as u32));
    seeds.collect::<Option<Vec<u32>>>().map(SeedList::of)
}

impl Snapshot {
    pub fn of(baseline: &Samples, path: &Path, source: &Source) -> Result<Self> {
        let name = path.display();
        if matches!(source, Source::Table(_)) {
            bail_option!("exact", "--exact compares content, and {} is a table of measurements", source.name());
        }
        let Some(texts) = baseline.recorded_texts(Fingerprint::COLUMN) else {
            bail_about!(
                file_subject(path),
                "`{name}` has no fingerprints, so --exact has nothing to compare with; bless it again with --bless, at a \
                 commit whose output is right"
            );
        };
        let is_by_seed = matches!(source, Source::Generator(_));
        if is_by_seed && seeds_of(baseline).is_none() {
            bail_about!(file_subject(path), "not every row of `{name}` has a seed; bless it again with --bless");
        }
        let mut fingerprints = HashMap::new();
        for (row, text) in texts.iter().enumerate() {
            let fingerprint = Fingerprint::parse(text);
            if fingerprint.is_none() && text != UNSTABLE {
                bail_about!(
                    file_subject(path),
                    "`{name}` has the fingerprint {}, which is damaged or of a later pcgkit; bless it again with --bless",
                    excerpt(text)
                );
            }
            if fingerprint == Some(Fingerprint::Unknown) {
                bail_option!(
                    "exact",
                    "--exact needs content that can be saved or drawn, and `{name}` was made of other"
                );
            }
            let seed = if is_by_seed { baseline.recorded_seed(row) } else { None };
            fingerprints.insert(seed.map_or_else(|| baseline.id(row), |seed| seed.to_string()), fingerprint);
        }
        Ok(Self { fingerprints })
    }

    /// `sampler` is that of the samples, if a generator made them.
    pub fn compare(&self, samples: &Samples, today: &[Fingerprint], sampler: Option<&Sampler>) -> Result<Exact> {
        match sampler {
            Some(sampler) => self.compare_seeds(samples, today, sampler),
            None => Ok(self.compare_levels(samples, today)),
        }
    }

    fn compare_seeds(&self, samples: &Samples, today: &[Fingerprint], sampler: &Sampler) -> Result<Exact> {
        let seed_of = |row: usize| samples.seed(row).unwrap_or_default();
        let mut found = Exact::default();
        let mut differing = Vec::new();
        for (row, &fingerprint) in today.iter().enumerate() {
            let Some(&blessed) = self.fingerprints.get(&seed_of(row).to_string()) else { continue };
            found.samples += 1;
            match blessed {
                None => found.unstable_seeds.push(seed_of(row)),
                Some(blessed) if blessed != fingerprint => differing.push(row),
                Some(_) => {}
            }
        }
        if found.samples == 0 {
            bail_option!(
                "seeds",
                "the baseline has none of the seeds of --seeds; without that option, --exact takes its own"
            );
        }
        let mut repeater = Repeater::new(sampler);
        if !found.unstable_seeds.is_empty() {
            repeater.distrust();
        }
        let seeds: Vec<u32> = differing.iter().map(|&row| seed_of(row)).collect();
        let first = FirstMade { sampler, fingerprints: differing.iter().map(|&row| today[row]).collect() };
        for (row, is_unstable) in differing.into_iter().zip(repeater.find_unstable(&seeds, &[first])?) {
            if is_unstable {
                found.unstable_seeds.push(seed_of(row));
            } else {
                found.changed_seeds.push(seed_of(row));
                found.changed_rows.push(row);
            }
        }
        if found.samples < samples.len() {
            let lacking = words::count(samples.len() - found.samples, "seed");
            found.warnings.push(format!("the baseline lacks {lacking} of --seeds, which --exact therefore leaves out"));
        }
        found.warnings.extend(warning_on_unstable(&found.unstable_seeds, found.samples, samples.name()));
        Ok(found)
    }

    fn compare_levels(&self, samples: &Samples, today: &[Fingerprint]) -> Exact {
        let mut found = Exact { samples: samples.len(), ..Exact::default() };
        let mut unmatched = self.fingerprints.clone();
        for (row, &fingerprint) in today.iter().enumerate() {
            if unmatched.remove(&samples.id(row)) != Some(Some(fingerprint)) {
                found.changed_ids.push(samples.id(row));
                found.changed_rows.push(row);
            }
        }
        let mut gone: Vec<String> = unmatched.into_keys().collect();
        gone.sort_unstable();
        found.samples += gone.len();
        found.changed_ids.extend(gone);
        found
    }
}

impl Exact {
    pub fn changed(&self) -> usize {
        self.changed_seeds.len() + self.changed_ids.len()
    }

    pub fn detail(&self) -> String {
        let changed = words::thousands(self.changed());
        let mut detail = if !self.changed_ids.is_empty() {
            let ids = some_of(self.changed_ids.iter().map(|id| format!("`{id}`")), MOST_NAMED);
            format!("{changed} of {} changed, came or went: {ids}", words::count(self.samples, "level"))
        } else if !self.changed_seeds.is_empty() {
            let seeds = some_of(self.changed_seeds.iter().map(u32::to_string), MOST_NAMED);
            format!("{changed} of {} changed: {seeds}", words::count(self.samples, "seed"))
        } else {
            format!("{} the same as the baseline", words::thousands(self.samples - self.unstable_seeds.len()))
        };
        if !self.unstable_seeds.is_empty() {
            detail += &format!("; {} unstable", words::thousands(self.unstable_seeds.len()));
        }
        detail
    }
}

/// The fingerprints to bless. Each seed is made again, and has none if that gives another.
pub(super) fn stable_fingerprints(
    samples: &Samples,
    fingerprints: Vec<Fingerprint>,
    sampler: Option<&Sampler>,
    warnings: &mut Vec<String>,
) -> Result<Vec<Option<Fingerprint>>> {
    let mut stable: Vec<Option<Fingerprint>> = fingerprints.iter().copied().map(Some).collect();
    // A store is there to spare the making of samples.
    let Some(sampler) = sampler.filter(|sampler| sampler.sampling.store.is_none()) else { return Ok(stable) };
    let seeds: Vec<u32> = (0..samples.len()).filter_map(|row| samples.seed(row)).collect();
    let is_unstable = Repeater::new(sampler).find_unstable(&seeds, &[FirstMade { sampler, fingerprints }])?;
    let mut unstable = Vec::new();
    for row in (0..seeds.len()).filter(|&row| is_unstable[row]) {
        stable[row] = None;
        unstable.push(seeds[row]);
    }
    warnings.extend(warning_on_unstable(&unstable, seeds.len(), samples.name()));
    Ok(stable)
}

fn warning_on_unstable(seeds: &[u32], total: usize, source: &str) -> Option<String> {
    if seeds.is_empty() {
        return None;
    }
    Some(format!(
        "{} of {} of {source} are unstable: they gave other content when they were made again, so --exact cannot check \
         them ({})",
        words::thousands(seeds.len()),
        words::count(total, "seed"),
        some_of(seeds.iter().map(u32::to_string), MOST_NAMED)
    ))
}
