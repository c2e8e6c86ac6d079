//! The rows that one permutation assigns to the smaller sample.

use pcgkit_core::Rng;

/// A set of rows, one bit each.
pub struct Group {
    words: Vec<u64>,
}

impl Group {
    /// The given members among `rows` rows.
    pub fn of(members: impl Iterator<Item = usize>, rows: usize) -> Self {
        let mut words = vec![0; rows.div_ceil(64)];
        for row in members {
            words[row / 64] |= 1 << (row % 64);
        }
        Self { words }
    }

    /// `size` of `rows` rows, every choice equally likely. Floyd's method draws once per member.
    pub fn random(size: usize, rows: usize, rng: &mut Rng) -> Self {
        let mut words = vec![0_u64; rows.div_ceil(64)];
        for last in rows - size..rows {
            let drawn = rng.index(last + 1);
            let row = std::hint::select_unpredictable(words[drawn / 64] >> (drawn % 64) & 1 == 1, last, drawn);
            words[row / 64] |= 1 << (row % 64);
        }
        Self { words }
    }

    /// The number of members.
    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Visits the members in rising order.
    #[inline]
    pub fn visit_members(&self, mut visit: impl FnMut(usize)) {
        for (index, mut word) in self.words.iter().copied().enumerate() {
            while word != 0 {
                visit(index * 64 + word.trailing_zeros() as usize);
                word &= word - 1;
            }
        }
    }

    /// The membership of the 16 rows from `16 * block` on.
    #[inline]
    pub fn block(&self, block: usize) -> u16 {
        self.words.get(block / 4).map_or(0, |word| (word >> (block % 4 * 16)) as u16)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_pair_of_five_is_equally_likely() {
        let mut rng = Rng::new(0);
        let mut counts = [0_i32; 32];
        for _ in 0..50_000 {
            counts[usize::from(Group::random(2, 5, &mut rng).block(0))] += 1;
        }
        for (set, count) in counts.into_iter().enumerate() {
            assert!(if set.count_ones() == 2 { (count - 5000).abs() < 300 } else { count == 0 }, "{counts:?}");
        }
    }
}
