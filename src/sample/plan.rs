//! Which parameter values and seeds to sample.
//!
//! A plan computes each row when asked, so a million rows take no memory.

use std::ops::Range;

use super::seed_list::ReplicateSeeds;
use crate::Rng;
use crate::source::{Requests, Swept};

#[derive(Debug, Clone)]
pub(crate) enum Plan {
    /// Every point with every replicate, the replicates changing fastest. All points share their seeds.
    Points { seeds: ReplicateSeeds, points: Vec<Vec<f64>>, replicates: Range<u64> },
    /// One row per replicate, with the varied parameters drawn uniformly from the row's seed.
    Random { seeds: ReplicateSeeds, base: Vec<f64>, varied: Vec<Swept>, replicates: Range<u64> },
    /// A seed and values for each row.
    Rows(Vec<(u32, Vec<f64>)>),
    /// This many levels of a corpus as a store sees them: with the seed 0, and their number as the only parameter.
    Levels(usize),
}

impl Plan {
    pub fn len(&self) -> usize {
        match self {
            Self::Points { points, replicates, .. } => points.len().saturating_mul(count(replicates)),
            Self::Random { replicates, .. } => count(replicates),
            Self::Rows(rows) => rows.len(),
            Self::Levels(count) => *count,
        }
    }

    /// Into how many equal runs of rows it falls, which may differ in speed.
    pub fn points(&self) -> usize {
        match self {
            Self::Points { points, .. } => points.len(),
            Self::Random { .. } | Self::Rows(_) | Self::Levels(_) => 1,
        }
    }

    /// The replicate's number, which is the same at every point.
    pub fn id(&self, row: usize) -> u64 {
        match self {
            Self::Points { seeds, replicates, .. } | Self::Random { seeds, replicates, .. } => {
                seeds.id(replicate_of(row, replicates))
            }
            Self::Rows(_) | Self::Levels(_) => row as u64,
        }
    }

    /// The plan of these rows. Those of one point keep their ids.
    pub fn keeping_rows(&self, rows: &[usize]) -> Self {
        let mut kept = self.clone();
        match &mut kept {
            Self::Points { seeds, replicates, .. } | Self::Random { seeds, replicates, .. } if self.points() == 1 => {
                let chosen = rows.iter().map(|&row| replicate_of(row, replicates)).collect();
                *seeds = ReplicateSeeds::Chosen(seeds.clone().into(), chosen);
                *replicates = 0..rows.len() as u64;
                kept
            }
            _ => Self::Rows(rows.iter().map(|&row| (self.seed(row), self.values(row))).collect()),
        }
    }

    pub fn seed(&self, row: usize) -> u32 {
        match self {
            Self::Points { seeds, replicates, .. } | Self::Random { seeds, replicates, .. } => {
                seeds.get(replicate_of(row, replicates))
            }
            Self::Rows(rows) => {
                let (seed, _) = rows[row];
                seed
            }
            Self::Levels(_) => 0,
        }
    }

    /// Its replicates, if their numbers tell their seeds in any run.
    pub fn scrambled_replicates(&self) -> Option<&Range<u64>> {
        match self {
            Self::Points { seeds: ReplicateSeeds::Scrambled(_), replicates, .. }
            | Self::Random { seeds: ReplicateSeeds::Scrambled(_), replicates, .. } => Some(replicates),
            _ => None,
        }
    }

    /// One number per parameter.
    pub fn values(&self, row: usize) -> Vec<f64> {
        let mut values = Vec::new();
        self.push_values(row, &mut values);
        values
    }

    pub fn push_values(&self, row: usize, values: &mut Vec<f64>) {
        match self {
            Self::Points { points, replicates, .. } => values.extend_from_slice(&points[row / count(replicates)]),
            Self::Random { base, varied, .. } => {
                let start = values.len();
                values.extend_from_slice(base);
                // No generator's seed has bit 32, so these draws are independent of the content's.
                let mut rng = Rng::new(1 << 32 | u64::from(self.seed(row)));
                for Swept { index, spec } in varied {
                    values[start + index] = spec.draw(rng.unit());
                }
            }
            Self::Rows(rows) => {
                let (_, own_values) = &rows[row];
                values.extend_from_slice(own_values);
            }
            Self::Levels(_) => values.push(row as f64),
        }
    }

    pub fn requests(&self, rows: impl Iterator<Item = usize> + Clone) -> Requests {
        let mut requests = Requests { seeds: rows.clone().map(|row| self.seed(row)).collect(), ..Default::default() };
        for row in rows {
            self.push_values(row, &mut requests.values);
        }
        requests
    }
}

fn replicate_of(row: usize, replicates: &Range<u64>) -> u64 {
    replicates.start + (row % count(replicates)) as u64
}

fn count(replicates: &Range<u64>) -> usize {
    (replicates.end - replicates.start) as usize
}
