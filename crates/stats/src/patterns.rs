//! The Kullback-Leibler divergence between the tile patterns of two sets of levels.

use std::collections::{BTreeMap, HashMap};

use pcgkit_core::{Tile, TileGrid};
use rayon::prelude::*;

/// Added to the count of every pattern that either set has, so that an unseen one is rare, not impossible.
const PRIOR: f64 = 0.5;

/// How often each square of tiles occurs in some levels.
#[derive(Debug, Clone, Default)]
pub struct Patterns {
    counts: HashMap<Vec<Tile>, u64>,
}

impl Patterns {
    /// Counts every window of `size` by `size` tiles that lies wholly inside a level.
    pub fn count(levels: &[&TileGrid], size: usize) -> Self {
        let each = levels.par_iter().fold(Self::default, |patterns, level| patterns.with_level(level, size));
        each.reduce(Self::default, |mut all, part| {
            for (pattern, count) in part.counts {
                *all.counts.entry(pattern).or_default() += count;
            }
            all
        })
    }

    fn with_level(mut self, level: &TileGrid, size: usize) -> Self {
        let mut band = Vec::new();
        for top in 0..(level.height() + 1).saturating_sub(size) {
            // Taken column by column, each window of a band of rows is one slice.
            band.clear();
            band.extend((0..level.width()).flat_map(|x| (top..top + size).map(move |y| level.tile(x, y))));
            for window in band.windows(size * size).step_by(size) {
                if let Some(count) = self.counts.get_mut(window) {
                    *count += 1;
                } else {
                    self.counts.insert(window.to_vec(), 1);
                }
            }
        }
        self
    }

    /// Whether the two have a pattern in common.
    pub fn meets(&self, other: &Self) -> bool {
        self.counts.keys().any(|pattern| other.counts.contains_key(pattern))
    }

    /// KL(self || other) and KL(other || self), in nats. `None` if either has no pattern.
    pub fn divergences(&self, other: &Self) -> Option<[f64; 2]> {
        if self.counts.is_empty() || other.counts.is_empty() {
            return None;
        }
        let mut both: BTreeMap<&[Tile], [f64; 2]> = BTreeMap::new();
        for (side, patterns) in [self, other].into_iter().enumerate() {
            for (pattern, &count) in &patterns.counts {
                both.entry(pattern).or_insert([PRIOR; 2])[side] += count as f64;
            }
        }
        let totals = [0, 1].map(|side| both.values().map(|counts| counts[side]).sum::<f64>());
        let divergence = |from: usize, to: usize| {
            let shares = both.values().map(|counts| (counts[from] / totals[from], counts[to] / totals[to]));
            shares.map(|(p, q)| p * (p / q).ln()).sum()
        };
        Some([divergence(0, 1), divergence(1, 0)])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn divergences_equal_a_sum_worked_out_in_full() {
        // Four open windows, against three open ones and one with a solid corner.
        let open = Patterns::count(&[&TileGrid::new(3, 3)], 2);
        let cornered = Patterns::count(&[&TileGrid::from_fn(3, 3, |x, y| x + y == 0)], 2);
        let kl = |p: f64, q: f64| p * (p / q).ln() + (1.0 - p) * ((1.0 - p) / (1.0 - q)).ln();
        let [there, back] = open.divergences(&cornered).unwrap();
        assert!((there - kl(0.9, 0.7)).abs() < 1e-12 && (back - kl(0.7, 0.9)).abs() < 1e-12);
        assert_eq!(open.divergences(&open), Some([0.0; 2]));
    }

    #[test]
    fn levels_smaller_than_the_window_have_no_divergence() {
        let [narrow, low] =
            [(2, 9), (9, 2)].map(|(width, height)| Patterns::count(&[&TileGrid::new(width, height)], 3));
        assert!(narrow.counts.is_empty() && low.divergences(&narrow).is_none());
    }
}
