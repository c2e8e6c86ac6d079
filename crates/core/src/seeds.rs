//! The seed of each replicate.
//!
//! Seeds have 31 bits, which every language holds exactly, and are scrambled, because some
//! generators start alike on neighbouring seeds. The scrambling is a permutation, so none repeats.

const MASK: u32 = (1 << 31) - 1;

/// A keyed permutation from replicate numbers to seeds.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Seeds {
    round_keys: [u32; 4],
}

impl Seeds {
    /// How many different seeds there are.
    pub const COUNT: u64 = 1 << 31;

    /// The permutation for a run's `--seed`. Sources that must be independent take different streams.
    pub fn new(key: u64, stream: u64) -> Self {
        let start = split_mix(split_mix(key) ^ stream);
        Self { round_keys: [0, 1, 2, 3].map(|round| split_mix(start.wrapping_add(round)) as u32) }
    }

    /// The seed of replicate `index`, which must be below [`Seeds::COUNT`].
    #[inline]
    pub fn get(&self, index: u64) -> u32 {
        assert!(index < Self::COUNT);
        // Adding, multiplying by an odd number and folding down are each one-to-one on 31 bits.
        self.round_keys.iter().fold(index as u32, |state, &key| {
            let mixed = state.wrapping_add(key).wrapping_mul(0x2c1b_3c6d) & MASK;
            mixed ^ (mixed >> 15)
        })
    }
}

/// One step of SplitMix64 (Steele, Lea and Flood, "Fast Splittable Pseudorandom Number Generators").
pub fn split_mix(state: u64) -> u64 {
    let mut z = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    z = (z ^ (z >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn seeds_fit_31_bits_and_never_repeat() {
        // As many random draws would collide about 230 times.
        let seeds = Seeds::new(0, 0);
        let mut all: Vec<u32> = (0..1_000_000).map(|index| seeds.get(index)).collect();
        all.sort_unstable();
        assert!(all.windows(2).all(|pair| pair[0] < pair[1]));
        assert!(all[all.len() - 1] <= MASK);
    }

    #[test]
    fn neighbouring_replicates_keys_and_streams_differ_in_half_their_bits() {
        let base = Seeds::new(7, 0);
        for (other, shift) in [(base, 1), (Seeds::new(8, 0), 0), (Seeds::new(7, 1), 0)] {
            let flips: u32 = (0..10_000).map(|i| (base.get(i) ^ other.get(i + shift)).count_ones()).sum();
            assert!((f64::from(flips) / 10_000.0 - 15.5).abs() < 0.15, "{flips}");
        }
    }
}
