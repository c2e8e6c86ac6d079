//! Several sets of samples under one distance.

use std::collections::HashSet;
use std::sync::Arc;

use pcgkit_core::distances::Distances;
use pcgkit_core::words;
use pcgkit_stats::meter::Meter;
use pcgkit_stats::neighbours::{self, Across, Euclidean, Within};
use pcgkit_stats::scale::standardise;

use super::Distance;
use crate::analysis::Scale;
use crate::commands::shared::sets::SetName;
use crate::kinds::distance::ContentDistance;
use crate::sample::WithContent;
use crate::{Artifact, Result, Rng, Samples, Status, bail};

/// The Vendi score of a larger set is that of a sample of this size.
pub(crate) const MOST_FOR_VENDI: usize = 1000;

/// The samples of one source that have a place under the distance.
pub(crate) struct Members {
    pub name: SetName,
    pub samples: Samples,
    /// Those that failed, or lack content or a metric.
    pub left_out: usize,
    /// One for each sample, under a distance between contents.
    pub contents: Vec<Arc<dyn Artifact>>,
    /// In common units, under a distance in the metrics.
    columns: Vec<Vec<f64>>,
}

/// The first set is the yardstick.
pub(crate) struct Space {
    pub sets: Vec<Members>,
    pub of_content: Option<Arc<dyn ContentDistance>>,
    pub name: &'static str,
    /// What the distance is.
    pub in_words: String,
    pub warnings: Vec<String>,
}

/// Some samples of one set.
#[derive(Debug, Clone)]
pub(crate) struct Part {
    pub set: usize,
    pub rows: Vec<usize>,
}

/// What a part holds, by itself.
pub(crate) struct Inside {
    pub within: Within,
    /// The number of different samples.
    pub distinct: usize,
}

impl Space {
    pub fn new(distance: Distance, sets: Vec<(SetName, WithContent)>) -> Result<Self> {
        let sets = sets.into_iter().map(|(name, set)| Members::of(name, set, &distance)).collect::<Result<Vec<_>>>()?;
        let mut space =
            Self { sets, of_content: None, name: distance.name(), in_words: String::new(), warnings: Vec::new() };
        match distance {
            Distance::OfContent(kinds, choice) => {
                let sets: Vec<Vec<&dyn Artifact>> =
                    space.sets.iter().map(|set| set.contents.iter().map(|content| &**content).collect()).collect();
                let chosen = kinds.choose(choice, &sets);
                space.in_words = chosen.in_words();
                space.warnings = chosen.warnings();
                space.of_content = Some(chosen.into());
            }
            Distance::Own(own) => {
                space.in_words = own.in_words();
                space.of_content = Some(own);
            }
            Distance::InMetrics(scale) => space.standardise(scale),
        }
        Ok(space)
    }

    /// All sets share one scale, so that one threshold serves them all.
    fn standardise(&mut self, scale: Scale) {
        let first = &self.sets[0];
        let others = |metric: usize| {
            Vec::from_iter(self.sets[1..].iter().flat_map(|set| &set.samples.columns()[metric]).copied())
        };
        let others: Vec<Vec<f64>> = (0..first.samples.metrics().len()).map(others).collect();
        let units = standardise(first.samples.columns(), &others, scale).units;
        let metrics = words::list(first.samples.metrics().iter().map(|spec| &spec.name));
        let unit = match scale {
            Scale::Pooled => "each over its standard deviation in all sets together".into(),
            Scale::Reference => format!("each over its standard deviation in {}", first.name.short),
            _ => "each in its own unit".into(),
        };
        self.in_words = format!("Euclidean in {metrics}, {unit}");
        for set in &mut self.sets {
            let scaled = |(column, unit): (&Vec<f64>, &f64)| column.iter().map(|value| value / unit).collect();
            set.columns = set.samples.columns().iter().zip(&units).map(scaled).collect();
        }
    }

    pub fn whole(&self, set: usize) -> Part {
        Part { set, rows: Vec::from_iter(0..self.sets[set].samples.len()) }
    }

    /// The distances within these parts, listed one after another.
    pub fn among(&self, parts: &[&Part]) -> Result<Box<dyn Distances>> {
        let members = || parts.iter().flat_map(|part| part.rows.iter().map(|&row| (&self.sets[part.set], row)));
        if let Some(distance) = &self.of_content {
            return distance.among(&Vec::from_iter(members().map(|(set, row)| &*set.contents[row])));
        }
        let column = |metric: usize| members().map(|(set, row)| set.columns[metric][row]).collect();
        Ok(Box::new(Euclidean((0..self.sets[0].columns.len()).map(column).collect())))
    }

    /// `k` is the number of neighbours that a ball holds.
    pub fn inside(&self, part: &Part, k: usize, seed: u64, meter: Meter) -> Result<Inside> {
        let distances = self.among(&[part])?;
        let wholes = self.sets[part.set].samples.labels().wholes.as_ref();
        let wholes: Option<Vec<u32>> = wholes.map(|wholes| part.rows.iter().map(|&row| wholes.of_row[row]).collect());
        let keys: HashSet<u64> = (0..distances.count()).map(|index| distances.key(index)).collect();
        Ok(Inside { within: neighbours::within(&*distances, wholes.as_deref(), k, seed, meter), distinct: keys.len() })
    }

    /// From some samples to a reference, each with what is known of it by itself.
    pub fn across(
        &self,
        [samples, reference]: [&Part; 2],
        insides: [Option<&Inside>; 2],
        k: usize,
        seed: u64,
        meter: Meter,
    ) -> Result<Across> {
        let radii = insides.map(|inside| inside?.within.radii.as_deref());
        Ok(neighbours::across(&*self.among(&[samples, reference])?, samples.rows.len(), radii, k, seed, meter))
    }

    /// The part, or a seeded sample of it that is small enough for all its pairs to be held.
    pub fn sample_for_vendi(part: &Part, seed: u64) -> Part {
        let mut part = part.clone();
        if part.rows.len() > MOST_FOR_VENDI {
            Rng::new(seed).shuffle(&mut part.rows);
            part.rows.truncate(MOST_FOR_VENDI);
        }
        part
    }

    pub fn vendi(&self, part: &Part, bandwidth: f64, seed: u64) -> Result<f64> {
        Ok(neighbours::vendi(&*self.among(&[&Self::sample_for_vendi(part, seed)])?, bandwidth))
    }
}

impl Members {
    fn of(name: SetName, WithContent { samples, contents }: WithContent, distance: &Distance) -> Result<Self> {
        let has_place = |&row: &usize| match distance {
            Distance::OfContent(..) | Distance::Own(_) => samples.status(row) == Status::Ok && contents[row].is_some(),
            Distance::InMetrics(_) => samples.columns().iter().all(|column| column[row].is_finite()),
        };
        let rows: Vec<usize> = (0..samples.len()).filter(has_place).collect();
        if rows.is_empty() {
            let lacking = match distance {
                Distance::OfContent(..) | Distance::Own(_) => {
                    "gives no content to compare; --distance metrics needs none"
                }
                Distance::InMetrics(_) => "has no sample that defines every metric; choose others with --metric",
            };
            bail!("{} {lacking}", name.full);
        }
        let left_out = samples.len() - rows.len();
        Ok(Self {
            name,
            contents: rows.iter().filter_map(|&row| contents.get(row)?.clone()).collect(),
            samples: if left_out == 0 { samples } else { samples.keeping_rows(&rows) },
            left_out,
            columns: Vec::new(),
        })
    }
}
