//! The KL divergence of tile patterns, between sets of one size.
//!
//! A large set has many rare patterns that a small one lacks by chance alone, so the plain divergence grows with the
//! larger set. The larger is therefore cut down at random to the size of the smaller, as ecologists rarefy a sample.

use crate::kinds::Comparer;
use crate::{Artifact, Rng};

/// Sets whose numbers of windows are within this ratio are taken whole.
const EQUAL_ENOUGH: f64 = 1.25;
/// Small sets are drawn many times and the results averaged, up to about this many windows in all.
const WINDOWS_TO_DRAW: usize = 1_000_000;
const MOST_DRAWS: usize = 30;

type Levels<'a> = Vec<&'a dyn Artifact>;

pub(super) struct PatternComparison<'a> {
    pub comparer: &'a dyn Comparer,
    /// The side of a pattern.
    pub size: usize,
}

impl PatternComparison<'_> {
    /// The windows that each side has in a comparison of these sets.
    pub fn common_windows(&self, sets: &[Levels; 2]) -> usize {
        self.windows(&sets[0]).min(self.windows(&sets[1]))
    }

    /// KL(first || second) and KL(second || first), with each set cut down to about `windows`.
    pub fn divergences(&self, sets: &[Levels; 2], windows: usize, rng: &mut Rng) -> Option<[f64; 2]> {
        let is_cut = sets.iter().any(|set| self.is_too_large(set, windows));
        let draws = if is_cut { draws(windows) } else { 1 };
        let mut sums = [0.0; 2];
        for _ in 0..draws {
            let [first, second] = sets.each_ref().map(|set| self.cut_down(set, windows, rng));
            let [forward, reverse] = self.comparer.pattern_divergences(&first, &second, self.size)?;
            sums = [sums[0] + forward, sums[1] + reverse];
        }
        Some(sums.map(|sum| sum / draws as f64))
    }

    /// The divergence that chance alone gives at that size: of the same levels, dealt to the two sides at random.
    pub fn by_chance(&self, sets: &[Levels; 2], windows: usize, rng: &mut Rng) -> Option<f64> {
        let mut sum = 0.0;
        for _ in 0..draws(windows) {
            let mut pooled: Levels = sets.iter().flat_map(|set| self.cut_down(set, windows, rng)).collect();
            pooled.retain(|&level| self.comparer.count_windows(level, self.size) > 0);
            if pooled.len() < 3 {
                return None;
            }
            rng.shuffle(&mut pooled);
            let half = self.levels_to_reach(&pooled, self.windows(&pooled) / 2).min(pooled.len() - 1);
            let [forward, reverse] = self.comparer.pattern_divergences(&pooled[..half], &pooled[half..], self.size)?;
            sum += (forward + reverse) / 2.0;
        }
        Some(sum / draws(windows) as f64)
    }

    fn is_too_large(&self, set: &[&dyn Artifact], windows: usize) -> bool {
        self.windows(set) as f64 > EQUAL_ENOUGH * windows as f64
    }

    fn cut_down<'a>(&self, set: &Levels<'a>, windows: usize, rng: &mut Rng) -> Levels<'a> {
        let mut set = set.clone();
        if self.is_too_large(&set, windows) {
            rng.shuffle(&mut set);
            set.truncate(self.levels_to_reach(&set, windows));
        }
        set
    }

    fn windows(&self, set: &[&dyn Artifact]) -> usize {
        set.iter().map(|&level| self.comparer.count_windows(level, self.size)).sum()
    }

    /// How many levels, from the first on, have this many windows or more.
    fn levels_to_reach(&self, set: &[&dyn Artifact], windows: usize) -> usize {
        let mut sum = 0;
        for (place, &level) in set.iter().enumerate() {
            sum += self.comparer.count_windows(level, self.size);
            if sum >= windows {
                return place + 1;
            }
        }
        set.len()
    }
}

fn draws(windows: usize) -> usize {
    (WINDOWS_TO_DRAW / windows.max(1)).clamp(1, MOST_DRAWS)
}
