//! Scores at one size for all sets, since most of them grow or shrink with the size.

use pcgkit_stats::grouped::Units;
use pcgkit_stats::meter::Meter;
use pcgkit_stats::neighbours::Fidelity;
use pcgkit_stats::summary::{Summary, defined};
use rayon::prelude::*;
use serde::Serialize;

use super::space::{Part, Space};
use super::yardstick::Yardstick;
use crate::commands::shared::sets::halves_of_units;
use crate::source::Labels;
use crate::{Result, Rng};

/// Larger draws would cost much and tell little more.
const LARGEST: usize = 500;
const MOST_DRAWS: usize = 40;
/// Small draws are repeated until they have about so many pairs in all.
const PAIRS: usize = 100_000;

/// The rows of a set, to be drawn from.
pub(crate) struct Stock {
    rows: usize,
    units: Option<Units>,
}

impl Stock {
    pub fn new(rows: usize, labels: &Labels) -> Self {
        Self { rows, units: labels.units() }
    }

    /// A draw comes from one run, or else runs that each repeat themselves would look varied together.
    fn pools(&self) -> Vec<Vec<usize>> {
        match self.units.as_ref().filter(|units| units.weigh_equally) {
            Some(runs) => runs.members(),
            None => vec![Vec::from_iter(0..self.rows)],
        }
    }
}

/// The same number of rows of each set.
pub(crate) struct Draw {
    /// By set. Those of a reference are held out from `rest`.
    pub rows: Vec<Vec<usize>>,
    /// As many other rows of the reference, if there is one.
    pub rest: Vec<usize>,
}

pub(crate) struct Draws {
    pub n: usize,
    pub draws: Vec<Draw>,
}

impl Draws {
    /// With a reference, which is the first set, the size is at most half of that. `None` if it would be under 2.
    pub fn of(sets: &[Stock], has_reference: bool, seed: u64) -> Option<Self> {
        let mut rng = Rng::new(seed);
        let mut pools: Vec<Vec<Vec<usize>>> = sets[usize::from(has_reference)..].iter().map(Stock::pools).collect();
        let usual_size = |pools: &Vec<Vec<usize>>| {
            let mut sizes: Vec<usize> = pools.iter().map(Vec::len).collect();
            sizes.sort_unstable();
            sizes[(sizes.len() - 1) / 2]
        };
        let mut n = pools.iter().map(usual_size).fold(LARGEST, usize::min);
        let mut halves = Vec::new();
        if has_reference {
            let mut members = sets[0].units.clone().unwrap_or_else(|| Units::single(sets[0].rows)).members();
            halves.extend((0..MOST_DRAWS).map(|_| halves_of_units(&mut members, LARGEST, &mut rng)));
            n = halves.iter().flatten().map(Vec::len).fold(n, usize::min);
        }
        if n < 2 {
            return None;
        }
        for pools in &mut pools {
            pools.retain(|rows| rows.len() >= n);
        }
        let most_runs = pools.iter().map(Vec::len).max().unwrap_or(1);
        let count = (PAIRS / (n * n)).max(3).next_multiple_of(most_runs).min(MOST_DRAWS);
        let mut draws = Vec::new();
        for number in 0..count {
            let mut draw = Draw { rows: Vec::new(), rest: Vec::new() };
            if let Some([held_out, rest]) = halves.get(number) {
                draw.rows.push(held_out[..n].to_vec());
                draw.rest = rest[..n].to_vec();
            }
            for pools in &mut pools {
                let turn = number % pools.len();
                rng.shuffle(&mut pools[turn]);
                draw.rows.push(pools[turn][..n].to_vec());
            }
            draws.push(draw);
        }
        Some(Self { n, draws })
    }
}

/// The means over all draws.
#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(crate) struct Scores {
    pub distinct: Option<f64>,
    pub mean_distance: Option<f64>,
    pub vendi: Option<f64>,
    pub near_duplicate_share: Option<f64>,
    #[serde(flatten)]
    pub fidelity: Fidelity,
}

/// What scores need besides the samples.
pub(crate) struct Scoring<'a> {
    pub space: &'a Space,
    pub yardstick: &'a Yardstick,
    pub bandwidth: f64,
    /// The neighbours in a ball. With 0, sets are not scored against the reference.
    pub k: usize,
    pub seed: u64,
}

impl Scoring<'_> {
    pub fn draws(&self, has_reference: bool) -> Option<Draws> {
        let stocks = self.space.sets.iter().map(|set| Stock::new(set.samples.len(), set.samples.labels()));
        Draws::of(&Vec::from_iter(stocks), has_reference, self.seed)
    }

    /// One for each set.
    pub fn at_equal_size(&self, draws: &Draws, meter: Meter) -> Result<Vec<Scores>> {
        let of_draw = |(number, draw): (usize, &Draw)| {
            let scores = self.of_draw(draw, self.seed.wrapping_add(3 * number as u64));
            meter.add(1.0 / draws.draws.len() as f64);
            scores
        };
        let all = draws.draws.par_iter().enumerate().map(of_draw).collect::<Result<Vec<Vec<Scores>>>>()?;
        let means = |set: usize| {
            let mean = |score: fn(&Scores) -> Option<f64>| {
                defined(Summary::of(&Vec::from_iter(all.iter().filter_map(|scores| score(&scores[set])))).mean)
            };
            Scores {
                distinct: mean(|scores| scores.distinct),
                mean_distance: mean(|scores| scores.mean_distance),
                vendi: mean(|scores| scores.vendi),
                near_duplicate_share: mean(|scores| scores.near_duplicate_share),
                fidelity: Fidelity {
                    precision: mean(|scores| scores.fidelity.precision),
                    recall: mean(|scores| scores.fidelity.recall),
                    knn_density: mean(|scores| scores.fidelity.knn_density),
                    coverage: mean(|scores| scores.fidelity.coverage),
                },
            }
        };
        Ok((0..self.space.sets.len()).map(means).collect())
    }

    fn of_draw(&self, draw: &Draw, seed: u64) -> Result<Vec<Scores>> {
        let Self { space, k, .. } = *self;
        let rest = Part { set: 0, rows: draw.rest.clone() };
        let in_rest =
            if k > 0 && !rest.rows.is_empty() { Some(space.inside(&rest, k, seed, Meter::NONE)?) } else { None };
        let of_set = |(set, rows): (usize, &Vec<usize>)| {
            let part = Part { set, rows: rows.clone() };
            let inside = space.inside(&part, k, seed.wrapping_add(1), Meter::NONE)?;
            let mut fidelity = Fidelity::default();
            if in_rest.is_some() {
                fidelity = space
                    .across([&part, &rest], [Some(&inside), in_rest.as_ref()], k, seed.wrapping_add(2), Meter::NONE)?
                    .fidelity;
            }
            Ok(Scores {
                distinct: Some(inside.distinct as f64),
                mean_distance: defined(inside.within.mean_distance),
                vendi: Some(space.vendi(&part, self.bandwidth, seed)?),
                near_duplicate_share: self.yardstick.near_duplicate_share(&inside),
                fidelity,
            })
        };
        draw.rows.par_iter().enumerate().map(of_set).collect()
    }
}
