//! Seeds that a user has named, and those that pcgkit chooses.

use std::ops::RangeInclusive;
use std::str::FromStr;
use std::sync::Arc;

use pcgkit_core::Seeds;
use rustc_hash::FxHashSet;

use crate::io::excerpt;
use crate::{Error, Result, bail};

/// One seed, or `A..B` with both ends.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) struct SeedRange(pub RangeInclusive<u32>);

impl SeedRange {
    pub fn len(&self) -> usize {
        (self.0.end() - self.0.start()) as usize + 1
    }
}

impl FromStr for SeedRange {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (first, last) = text.split_once("..").unwrap_or((text, text));
        let range = parse_seed(first)?..=parse_seed(last)?;
        if range.is_empty() {
            bail!("`{text}` ends before it starts");
        }
        Ok(Self(range))
    }
}

/// A spreadsheet or pandas may have written it as `12.0`.
pub(crate) fn parse_seed(text: &str) -> Result<u32> {
    let digits = text.trim().replace('_', "");
    match digits.strip_suffix(".0").unwrap_or(&digits).parse() {
        Ok(seed) => Ok(seed),
        Err(_) => bail!("{} is no seed, which is a whole number from 0 to {}", excerpt(text.trim()), u32::MAX),
    }
}

/// Some seeds in order, each once. A range takes no memory.
#[derive(Debug, Clone)]
pub(crate) enum SeedList {
    Range(SeedRange),
    List(Arc<[u32]>),
}

impl SeedList {
    /// A seed that comes again is left out.
    pub fn of(seeds: impl IntoIterator<Item = u32>) -> Self {
        let mut seen = FxHashSet::default();
        Self::List(seeds.into_iter().filter(|&seed| seen.insert(seed)).collect())
    }

    pub fn len(&self) -> usize {
        match self {
            Self::Range(range) => range.len(),
            Self::List(seeds) => seeds.len(),
        }
    }

    pub fn get(&self, index: usize) -> u32 {
        match self {
            Self::Range(range) => range.0.start() + index as u32,
            Self::List(seeds) => seeds[index],
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = u32> + '_ {
        (0..self.len()).map(|index| self.get(index))
    }

    /// A quick test of whether a seed is among them.
    pub fn membership(&self) -> Box<dyn Fn(u32) -> bool + Send + Sync> {
        match self.clone() {
            Self::Range(range) => Box::new(move |seed| range.0.contains(&seed)),
            Self::List(seeds) => {
                let set: FxHashSet<u32> = seeds.iter().copied().collect();
                Box::new(move |seed| set.contains(&seed))
            }
        }
    }
}

/// What gives each replicate of a plan its seed.
#[derive(Debug, Clone)]
pub(crate) enum ReplicateSeeds {
    Scrambled(Seeds),
    Named(SeedList),
    /// Only some of another's replicates, which keep their ids.
    Chosen(Box<Self>, Arc<[u64]>),
}

impl ReplicateSeeds {
    #[inline]
    pub fn get(&self, replicate: u64) -> u32 {
        match self {
            Self::Scrambled(seeds) => seeds.get(replicate),
            Self::Named(seeds) => seeds.get(replicate as usize),
            Self::Chosen(all, chosen) => all.get(chosen[replicate as usize]),
        }
    }

    pub fn id(&self, replicate: u64) -> u64 {
        match self {
            Self::Chosen(all, chosen) => all.id(chosen[replicate as usize]),
            _ => replicate,
        }
    }
}
