//! Sets in the order of their likeness to a reference, and how often that order holds under resampling.

use pcgkit_core::Rng;
use rayon::prelude::*;

use crate::delta::{Place, Sorted};
use crate::grouped::{Units, row_weights};

/// One column for each metric, with NaN for undefined.
#[derive(Debug, Clone, Copy)]
pub struct Columns<'a> {
    /// The values.
    pub columns: &'a [Vec<f64>],
    /// Without them, each row is a unit.
    pub units: Option<&'a Units>,
}

/// One set in a ranking.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rank {
    /// Its place among the sets as they were given.
    pub set: usize,
    /// The mean size of its Cliff's deltas.
    pub score: f64,
    /// The share of resamples in which it has this rank.
    pub holds: f64,
    /// The share in which it beats the next. A tie counts half.
    pub beats_next: Option<f64>,
}

/// The closest first.
#[derive(Debug, Clone, PartialEq)]
pub struct Ranking {
    /// One for each set.
    pub ranks: Vec<Rank>,
    /// The share of resamples with this very order.
    pub holds: f64,
}

/// Every set must define every metric somewhere. Each resample draws the units of all sets and of the reference anew.
pub fn rank(sets: &[Columns], reference: Columns, resamples: usize, seed: u64) -> Ranking {
    let sorted: Vec<Sorted> = reference.columns.iter().map(|column| Sorted::of(column)).collect();
    let places_in = |set: &Columns| -> Vec<Vec<Place>> {
        let places = |(column, sorted): (&Vec<f64>, &Sorted)| column.iter().map(|&own| sorted.place_of(own)).collect();
        set.columns.iter().zip(&sorted).map(places).collect()
    };
    let places: Vec<Vec<Vec<Place>>> = sets.iter().map(places_in).collect();
    let weighted: Vec<Weighted> = sets.iter().map(|&set| Weighted::of(set)).collect();
    let reference = Weighted::of(reference);
    let scores = |mut rng: Option<&mut Rng>| -> Vec<f64> {
        let drawn = reference.draw(rng.as_deref_mut());
        let totals: Vec<Vec<f64>> =
            sorted.iter().zip(&drawn).map(|(own, weights)| own.running_totals(weights)).collect();
        weighted
            .iter()
            .zip(&places)
            .map(|(set, places)| score(&set.draw(rng.as_deref_mut()), places, &totals))
            .collect()
    };
    let observed = scores(None);
    let order = order_of(&observed, Vec::from_iter(0..sets.len()));
    let resample = |number: usize| {
        let mut rng = Rng::new(seed.wrapping_add(number as u64));
        let scores = scores(Some(&mut rng));
        // Equal scores fall either way.
        let mut start = order.clone();
        rng.shuffle(&mut start);
        order_of(&scores, start)
    };
    let orders: Vec<Vec<usize>> = (0..resamples).into_par_iter().map(resample).collect();
    let share =
        |is_so: &dyn Fn(&[usize]) -> bool| orders.iter().filter(|own| is_so(own)).count() as f64 / resamples as f64;
    let rank = |(place, &set): (usize, &usize)| Rank {
        set,
        score: observed[set],
        holds: share(&|own| own[place] == set),
        beats_next: order
            .get(place + 1)
            .map(|&next| share(&|own| own.iter().find(|&&one| one == set || one == next) == Some(&set))),
    };
    Ranking { ranks: order.iter().enumerate().map(rank).collect(), holds: share(&|own| own == order) }
}

fn order_of(scores: &[f64], mut sets: Vec<usize>) -> Vec<usize> {
    sets.sort_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    sets
}

/// A metric that a resample leaves undefined counts as the greatest difference.
fn score(weights: &[Vec<f64>], places: &[Vec<Place>], totals: &[Vec<f64>]) -> f64 {
    let size = |metric: usize| {
        let rows = weights[metric].iter().zip(&places[metric]);
        let sum: f64 = rows.map(|(weight, place)| weight * place.dominance(&totals[metric])).sum();
        (sum / weights[metric].iter().sum::<f64>()).abs().min(1.0)
    };
    (0..weights.len()).map(size).sum::<f64>() / weights.len() as f64
}

struct Weighted {
    units: Units,
    /// By metric and row.
    weights: Vec<Vec<f64>>,
}

impl Weighted {
    fn of(set: Columns) -> Self {
        let units = set.units.cloned().unwrap_or_else(|| Units::single(set.columns[0].len()));
        Self { units, weights: set.columns.iter().map(|column| row_weights(column, set.units)).collect() }
    }

    /// The weights in a resample, or without `rng` as they are. One unit fewer is drawn than there are, as Rao and Wu
    /// propose, since otherwise a few runs would seem surer than they are.
    fn draw(&self, rng: Option<&mut Rng>) -> Vec<Vec<f64>> {
        let Some(rng) = rng else { return self.weights.clone() };
        let mut times = vec![0.0; self.units.count];
        for _ in 0..(self.units.count - 1).max(1) {
            times[rng.index(self.units.count)] += 1.0;
        }
        let drawn = |weights: &Vec<f64>| {
            weights.iter().zip(&self.units.of_row).map(|(weight, &unit)| weight * times[unit as usize]).collect()
        };
        self.weights.iter().map(drawn).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_clear_lead_always_holds_and_twins_swap_half_of_the_time() {
        let column = |shift: f64| [Vec::from_iter((0..200).map(|row| f64::from(row) + shift))];
        let columns = [column(0.0), column(100.0), column(100.0), column(0.0)];
        let sets = columns.each_ref().map(|columns| Columns { columns, units: None });
        let found = rank(&sets[1..], sets[0], 1000, 0);
        assert_eq!(found.ranks[0], Rank { set: 2, score: found.ranks[0].score, holds: 1.0, beats_next: Some(1.0) });
        assert!((found.ranks[1].score - 0.75).abs() < 1e-12);
        assert!((found.holds - 0.5).abs() < 0.06 && found.ranks[1].beats_next == Some(found.holds), "{found:?}");
    }
}
