//! Counting on 64 tiles at once, a bit of a word for each.
//!
//! Everything is always inlined, so that it takes on the vector instructions of the function that
//! calls it.

/// A small number for each tile, as `BITS` binary digits with the lowest first.
#[derive(Debug, Clone, Copy)]
pub struct Count<const BITS: usize>(pub [u64; BITS]);

impl Count<2> {
    /// How many of the three are set: a full adder.
    #[inline(always)]
    pub fn of(a: u64, b: u64, c: u64) -> Self {
        Self([a ^ b ^ c, (a & b) | ((a ^ b) & c)])
    }
}

impl<const BITS: usize> Count<BITS> {
    /// The sum of two counts, which must fit in `SUM` digits.
    #[inline(always)]
    pub fn plus<const OTHER: usize, const SUM: usize>(self, other: Count<OTHER>) -> Count<SUM> {
        let mut digits = [0; SUM];
        let mut carry = 0;
        for (place, digit) in digits.iter_mut().enumerate() {
            Count([*digit, carry]) = Count::of(self.digit(place), other.digit(place), carry);
        }
        Count(digits)
    }

    /// The tiles whose count is `threshold` or more. It has no branch, whatever the threshold.
    #[inline(always)]
    pub fn at_least(self, threshold: u32) -> u64 {
        // The count reaches the threshold if adding 2^BITS - threshold carries out of the top digit.
        let addend = (1_u64 << BITS).saturating_sub(u64::from(threshold));
        let addend_digit = |place: usize| (addend >> place & 1).wrapping_neg();
        let mut carry = 0;
        for (place, &digit) in self.0.iter().enumerate() {
            carry = (digit & carry) | ((digit | carry) & addend_digit(place));
        }
        carry | addend_digit(BITS)
    }

    #[inline(always)]
    fn digit(&self, place: usize) -> u64 {
        if place < BITS { self.0[place] } else { 0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uniform(number: u32) -> Count<3> {
        Count([0, 1, 2].map(|place| if number >> place & 1 == 1 { !0 } else { 0 }))
    }

    #[test]
    fn sums_and_thresholds_equal_integer_arithmetic() {
        for (a, b) in (0..8).flat_map(|a| (0..8).map(move |b| (a, b))) {
            let sum: Count<4> = uniform(a).plus(uniform(b));
            for threshold in 0..20 {
                let expected = if a + b >= threshold { !0 } else { 0 };
                assert_eq!(sum.at_least(threshold), expected, "{a} + {b} >= {threshold}");
            }
        }
    }
}
