//! What the parts of a test cost, in exact distances. It chooses the method, and weighs the parts for progress.

/// Drawing one member of a group, and gathering its row.
const PER_MEMBER: f64 = 40.0;
/// Seeding a permutation, and the rest that does not grow with it.
const PER_PERMUTATION: f64 = 3000.0;
/// Putting one row into order.
const PER_SORTED_ROW: f64 = 1000.0;

/// The size of a test.
#[derive(Clone, Copy)]
pub struct Size {
    /// Of both samples.
    pub rows: usize,
    /// How many of them differ.
    pub distinct: usize,
    /// The rows of the smaller sample.
    pub small: usize,
    pub metrics: usize,
}

impl Size {
    /// As far as it can be told before the rows are seen.
    pub fn at_most([n, m]: [usize; 2], metrics: usize) -> Self {
        Self { rows: n + m, distinct: n + m, small: n.min(m), metrics }
    }

    /// Sorting the rows, and summing the distances from each.
    pub fn pooling(self) -> f64 {
        PER_SORTED_ROW * self.rows as f64 + 2.0 * self.pairs_among(self.distinct)
    }

    /// The exact sum within one group.
    pub fn one_group(self) -> f64 {
        self.pairs_among(self.small.min(self.distinct))
    }

    /// A batch of this many permutations, by the quicker method.
    pub fn batch(self, permutations: usize) -> f64 {
        let drawing = (PER_PERMUTATION + PER_MEMBER * self.small as f64) * permutations as f64;
        drawing + self.by_tables(permutations).min(self.one_group() * permutations as f64)
    }

    /// Whether look-up tables beat exact sums for so many permutations.
    pub fn suits_tables(self, permutations: usize) -> bool {
        self.by_tables(permutations) < self.one_group() * permutations as f64
    }

    fn by_tables(self, permutations: usize) -> f64 {
        (self.rows as f64).powi(2) * (2.0 + permutations as f64 / 128.0)
    }

    /// On a line, running sums take the place of the pairs.
    fn pairs_among(self, points: usize) -> f64 {
        if self.metrics > 1 { (points as f64).powi(2) } else { 0.0 }
    }
}
