//! Ways to deal the rows of two samples out to them again, a batch at a time.

use pcgkit_core::Rng;

use super::Design;

/// The permutations of a batch, which are computed side by side.
pub const LANES: usize = 32;

/// For each row of the first sample and then of the second, its side in each lane: -1 before, and 1 after.
pub struct Relabellings(pub Vec<[i8; LANES]>);

impl Relabellings {
    pub fn as_observed([before, after]: [usize; 2]) -> Self {
        Self([vec![[-1; LANES]; before], vec![[1; LANES]; after]].concat())
    }

    pub fn random([before, after]: [usize; 2], design: Design, rng: &mut Rng) -> Self {
        if design == Design::Paired {
            let mut sides = random_signs(before, rng);
            sides.extend(sides.clone().into_iter().map(|signs| signs.map(|sign| -sign)));
            return Self(sides);
        }
        let smaller_side = if before < after { -1 } else { 1 };
        let mut sides = vec![[-smaller_side; LANES]; before + after];
        let mut rows: Vec<usize> = (0..before + after).collect();
        #[expect(clippy::needless_range_loop, reason = "a lane is the inner index")]
        for lane in 0..LANES {
            for drawn in 0..before.min(after) {
                rows.swap(drawn, drawn + rng.index(before + after - drawn));
                sides[rows[drawn]][lane] = smaller_side;
            }
        }
        Self(sides)
    }
}

/// For each pair, 1 or -1 in each lane.
pub fn random_signs(pairs: usize, rng: &mut Rng) -> Vec<[i8; LANES]> {
    let signs = |bits: u32| std::array::from_fn(|lane| if bits >> lane & 1 == 0 { 1 } else { -1 });
    (0..pairs).map(|_| signs(rng.next_u32())).collect()
}

/// The seed of each batch, and how many of its lanes count.
pub fn batches(permutations: usize, seed: u64) -> Vec<(u64, usize)> {
    let mut rng = Rng::new(seed);
    (0..permutations).step_by(LANES).map(|first| (rng.next_u64(), LANES.min(permutations - first))).collect()
}
