//! The ways of dealing rows to two sides, for a permutation test.

use pcgkit_core::Rng;

/// Which subsets a test has seen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seen {
    count: usize,
    /// Whether they were all that there are.
    pub are_all: bool,
}

impl Seen {
    /// The p-value, if so many of them were at least as extreme as what was observed.
    pub fn p_value(self, as_extreme: usize) -> f64 {
        let observed = usize::from(!self.are_all);
        (as_extreme + observed) as f64 / (self.count + observed) as f64
    }
}

/// The number of subsets of this size, which may be infinite.
pub fn count(size: usize, of: usize) -> f64 {
    (0..size.min(of - size)).fold(1.0, |count, taken| count * (of - taken) as f64 / (taken + 1) as f64).round()
}

/// Visits every subset of `size` of the numbers below `of` if there are at most `most`, and otherwise `most` random ones.
/// Each is in rising order.
pub fn visit(size: usize, of: usize, most: usize, seed: u64, mut visitor: impl FnMut(&[usize])) -> Seen {
    let all = count(size, of);
    let mut members = Vec::from_iter(0..size);
    if all <= most as f64 {
        loop {
            visitor(&members);
            let Some(place) = (0..size).rfind(|&place| members[place] < of - size + place) else { break };
            let first = members[place] + 1;
            for (member, next) in members[place..].iter_mut().zip(first..) {
                *member = next;
            }
        }
        return Seen { count: all as usize, are_all: true };
    }
    let mut rng = Rng::new(seed);
    let mut taken = vec![0_u64; of.div_ceil(64)];
    for _ in 0..most {
        // Floyd's way needs one draw for each member.
        for last in of - size..of {
            let drawn = rng.index(last + 1);
            let member = if taken[drawn / 64] >> (drawn % 64) & 1 == 1 { last } else { drawn };
            taken[member / 64] |= 1 << (member % 64);
        }
        members.clear();
        for (index, word) in taken.iter_mut().enumerate() {
            while *word != 0 {
                members.push(64 * index + word.trailing_zeros() as usize);
                *word &= *word - 1;
            }
        }
        visitor(&members);
    }
    Seen { count: most, are_all: false }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn few_subsets_are_all_seen_once_and_many_equally_often() {
        let mut seen: BTreeMap<Vec<usize>, usize> = BTreeMap::new();
        assert!(visit(3, 7, 35, 0, |members| *seen.entry(members.into()).or_default() += 1).are_all);
        assert!(seen.len() == 35 && seen.values().all(|&times| times == 1));
        seen.clear();
        for seed in 0..1000 {
            visit(3, 7, 34, seed, |members| *seen.entry(members.into()).or_default() += 1);
        }
        assert!(seen.len() == 35 && seen.values().all(|times| (850..1100).contains(times)), "{seen:?}");
    }
}
