//! Dividing the samples of a run among processes that never talk to each other.

use std::fmt;
use std::str::FromStr;

use crate::sample::Status;
use crate::sample::parallel::Measured;
use crate::{Error, Result, bail};

/// Part `number`, counted from 1, of `count`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shard {
    number: u32,
    count: u32,
}

impl Shard {
    /// The replicates of a point are dealt out in turn, starting at a shard that the point's hash picks. So the
    /// parts are even, and a sample that two analyses share falls to one shard.
    pub(super) fn owns(self, replicate: u64, point: u64) -> bool {
        (replicate + (point >> 32)) % u64::from(self.count) + 1 == u64::from(self.number)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let numbers =
            text.split_once('/').and_then(|(number, count)| number.trim().parse().ok().zip(count.trim().parse().ok()));
        match numbers {
            Some((number, count)) if (1..=count).contains(&number) => Ok(Self { number, count }),
            Some((_, count @ 1..)) => bail!("shards count from 1: they are 1/{count} to {count}/{count}"),
            _ => bail!("write it as I/N, such as 3/8 for the third of eight parts"),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.number, self.count)
    }
}

/// Fills the rows of other shards with copies of known ones. An analysis then goes on to ask for the rest of its
/// samples as it would in a whole run. Its result is never shown.
pub(super) fn stand_in(measured: &mut Measured, is_known: &[bool]) {
    let is_model = |&row: &usize| is_known[row] && measured.status[row] == Status::Ok;
    let models: Vec<usize> = (0..is_known.len()).filter(is_model).take(1 << 12).collect();
    for (turn, row) in (0..is_known.len()).filter(|&row| !is_known[row]).enumerate() {
        let model = turn.checked_rem(models.len()).map(|turn| models[turn]);
        for column in &mut measured.columns {
            column[row] = model.map_or(row as f64, |model| column[model]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shards_divide_a_point_evenly_and_without_overlap() {
        let shards: Vec<Shard> = (1..=7).map(|number| format!("{number}/7").parse().unwrap()).collect();
        let owners = |replicate| shards.iter().filter(|shard| shard.owns(replicate, u64::MAX)).count();
        assert!((0..700).all(|replicate| owners(replicate) == 1));
        assert!(shards.iter().all(|shard| (0..700).filter(|&replicate| shard.owns(replicate, 5 << 40)).count() == 100));
    }
}
