//! Draws each of many pairs with a small chance, at a cost that grows with the pairs drawn.
//!
//! The gap from one drawn pair to the next is geometric, as in Batagelj and Brandes, "Efficient generation of large
//! random networks".

use std::ops::Range;

use pcgkit_core::Rng;

/// The pairs of one range of characters, or of two.
#[derive(Clone)]
pub(super) enum Pairs {
    Within(Range<u32>),
    Between(Range<u32>, Range<u32>),
}

impl Pairs {
    pub(super) fn count(&self) -> u64 {
        match self {
            Self::Within(all) => all.len() as u64 * (all.len() as u64).saturating_sub(1) / 2,
            Self::Between(first, second) => first.len() as u64 * second.len() as u64,
        }
    }

    /// Calls `visit` with each pair that is drawn.
    pub(super) fn draw(&self, chance: f64, rng: &mut Rng, mut visit: impl FnMut([u32; 2], &mut Rng)) {
        if chance == 0.0 {
            return;
        }
        let count = self.count();
        let scale = 1.0 / (-chance).ln_1p();
        let mut next = 0_u64;
        // In a triangle: the row that was reached, and the number of its first pair.
        let mut row = 1;
        let mut row_start = 0;
        loop {
            let pair = next.saturating_add(((1.0 - rng.unit()).ln() * scale) as u64);
            if pair >= count {
                return;
            }
            next = pair + 1;
            let drawn = match self {
                Self::Between(first, second) => {
                    let width = second.len() as u64;
                    [first.start + (pair / width) as u32, second.start + (pair % width) as u32]
                }
                Self::Within(all) => {
                    while pair >= row_start + row {
                        row_start += row;
                        row += 1;
                    }
                    [all.start + (pair - row_start) as u32, all.start + row as u32]
                }
            };
            visit(drawn, rng);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn every_pair_and_no_other_is_drawn_with_the_chance_given() {
        let cases = [
            (Pairs::Within(3..7), vec![[3, 4], [3, 5], [3, 6], [4, 5], [4, 6], [5, 6]]),
            (Pairs::Between(1..3, 8..11), vec![[1, 8], [1, 9], [1, 10], [2, 8], [2, 9], [2, 10]]),
            (Pairs::Within(3..4), vec![]),
            (Pairs::Between(1..3, 8..8), vec![]),
        ];
        let mut rng = Rng::new(1);
        for (pairs, all) in cases {
            for (chance, slack) in [(1.0, 0.0), (0.3, 0.015), (0.01, 0.003)] {
                let mut counts = BTreeMap::<_, f64>::new();
                for _ in 0..20_000 {
                    pairs.draw(chance, &mut rng, |pair, _| *counts.entry(pair).or_default() += 1.0);
                }
                assert_eq!(counts.keys().copied().collect::<Vec<_>>(), all);
                assert!(counts.values().all(|count| (count / 20_000.0 - chance).abs() <= slack), "{counts:?}");
            }
            pairs.draw(0.0, &mut rng, |pair, _| panic!("drew {pair:?} with no chance"));
        }
    }
}
