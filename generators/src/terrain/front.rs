//! The cells at the edge of a flood, which give up their lowest first.

/// A priority queue of cells by height, and by index among equals. Heights below 0 count as 0.
///
/// All cells are ranked once, so that the queue is a set of ranks, a bit each. That is twice as fast as a heap.
pub(super) struct Front {
    rank_of_cell: Vec<u32>,
    cell_of_rank: Vec<u32>,
    /// The first has a bit for each rank, and each further one a bit for each word of the one before that is not 0.
    layers: Vec<Vec<u64>>,
}

impl Front {
    /// An empty front, which only the `cells` can join. They are in the order of their indices.
    pub fn new(heights: &[f32], cells: &[u32]) -> Self {
        let cell_of_rank = sorted_by_height(heights, cells);
        let mut rank_of_cell = vec![0; heights.len()];
        for (rank, &cell) in cell_of_rank.iter().enumerate() {
            rank_of_cell[cell as usize] = rank as u32;
        }
        let mut words = cells.len().div_ceil(64).max(1);
        let mut layers = vec![vec![0; words]];
        while words > 1 {
            words = words.div_ceil(64);
            layers.push(vec![0; words]);
        }
        Self { rank_of_cell, cell_of_rank, layers }
    }

    pub fn push(&mut self, cell: usize) {
        let mut bit = self.rank_of_cell[cell] as usize;
        for layer in &mut self.layers {
            layer[bit / 64] |= 1 << (bit % 64);
            bit /= 64;
        }
    }

    pub fn pop_lowest(&mut self) -> Option<usize> {
        let mut rank = 0;
        for layer in self.layers.iter().rev() {
            if layer[rank] == 0 {
                return None;
            }
            rank = 64 * rank + layer[rank].trailing_zeros() as usize;
        }
        let mut bit = rank;
        let mut is_emptied = true;
        for layer in &mut self.layers {
            layer[bit / 64] &= !(u64::from(is_emptied) << (bit % 64));
            is_emptied = layer[bit / 64] == 0;
            bit /= 64;
        }
        Some(self.cell_of_rank[rank] as usize)
    }
}

/// A radix sort, which keeps the order of equals.
fn sorted_by_height(heights: &[f32], cells: &[u32]) -> Vec<u32> {
    const DIGIT_BITS: usize = 11;
    // The bits of a float that is not negative sort as it does. Adding 0 turns -0 into 0.
    let keyed = |&cell: &u32| ((heights[cell as usize].max(0.0) + 0.0).to_bits(), cell);
    let mut items: Vec<(u32, u32)> = cells.iter().map(keyed).collect();
    let mut sorted = items.clone();
    for shift in (0..32).step_by(DIGIT_BITS) {
        let digit = |key: u32| (key >> shift) as usize % (1 << DIGIT_BITS);
        let mut starts = [0_u32; 1 << DIGIT_BITS];
        for &(key, _) in &items {
            starts[digit(key)] += 1;
        }
        let mut total = 0;
        for start in &mut starts {
            total += std::mem::replace(start, total);
        }
        for &(key, cell) in &items {
            sorted[starts[digit(key)] as usize] = (key, cell);
            starts[digit(key)] += 1;
        }
        std::mem::swap(&mut items, &mut sorted);
    }
    items.into_iter().map(|(_, cell)| cell).collect()
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;
    use std::collections::BinaryHeap;

    use pcgkit::Rng;

    use super::*;

    #[test]
    fn it_gives_what_a_heap_gives() {
        let mut rng = Rng::new(1);
        for count in [0, 1, 64, 65, 5000] {
            let heights: Vec<f32> = (0..count).map(|_| (rng.uniform(-50.0, 900.0) as f32).round() / 3.0).collect();
            let mut waiting: Vec<u32> = (0..count).filter(|cell| cell % 7 != 3).collect();
            let mut front = Front::new(&heights, &waiting);
            let mut heap = BinaryHeap::new();
            for _ in 0..3 * count + 1 {
                if !waiting.is_empty() && rng.chance(0.6) {
                    let cell = waiting.swap_remove(rng.index(waiting.len())) as usize;
                    front.push(cell);
                    heap.push(Reverse(((3.0 * heights[cell]).round().max(0.0) as u32, cell)));
                } else {
                    assert_eq!(front.pop_lowest(), heap.pop().map(|Reverse((_, cell))| cell));
                }
            }
        }
    }
}
