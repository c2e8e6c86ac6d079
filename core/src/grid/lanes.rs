//! Logic and counting on 256 tiles at once.
//!
//! Everything is always inlined, so that it takes on the vector instructions of the function that
//! calls it.

use std::ops::{BitAnd, BitOr, BitXor, Not};

/// One bit for each of 64 columns in four rows. Column 0 is the lowest bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Lanes(pub [u64; 4]);

impl Lanes {
    /// No tile.
    pub const NONE: Self = Self([0; 4]);
    /// Every tile.
    pub const ALL: Self = Self([!0; 4]);

    /// Combines the two row by row.
    #[inline(always)]
    pub fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        let (a, b) = (self.0, other.0);
        Self([combine(a[0], b[0]), combine(a[1], b[1]), combine(a[2], b[2]), combine(a[3], b[3])])
    }

    /// The number of set bits.
    #[inline(always)]
    pub fn count_ones(self) -> usize {
        let [a, b, c, d] = self.0;
        (a.count_ones() + b.count_ones() + c.count_ones() + d.count_ones()) as usize
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl $name for Lanes {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                self.zip(other, u64::$method)
            }
        }
    };
}

operator!(BitAnd, bitand);
operator!(BitOr, bitor);
operator!(BitXor, bitxor);

impl Not for Lanes {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        self ^ Self::ALL
    }
}

/// A small number for each tile, as `BITS` binary digits with the lowest first.
#[derive(Debug, Clone, Copy)]
pub struct Count<const BITS: usize>(pub [Lanes; BITS]);

impl Count<2> {
    /// How many of the three are set: a full adder.
    #[inline(always)]
    pub fn of(a: Lanes, b: Lanes, c: Lanes) -> Self {
        Self([a ^ b ^ c, (a & b) | ((a ^ b) & c)])
    }
}

impl<const BITS: usize> Count<BITS> {
    /// The sum of two counts, which must fit in `SUM` digits.
    #[inline(always)]
    pub fn plus<const OTHER: usize, const SUM: usize>(self, other: Count<OTHER>) -> Count<SUM> {
        let mut digits = [Lanes::NONE; SUM];
        let mut carry = Lanes::NONE;
        for (place, digit) in digits.iter_mut().enumerate() {
            Count([*digit, carry]) = Count::of(self.digit(place), other.digit(place), carry);
        }
        Count(digits)
    }

    /// The tiles whose count is `threshold` or more. It has no branch, whatever the threshold.
    #[inline(always)]
    pub fn at_least(self, threshold: u32) -> Lanes {
        // The count reaches the threshold if adding 2^BITS - threshold carries out of the top digit.
        let addend = (1_u64 << BITS).saturating_sub(u64::from(threshold));
        let addend_digit = |place: usize| Lanes([(addend >> place & 1).wrapping_neg(); 4]);
        let mut carry = Lanes::NONE;
        for (place, &digit) in self.0.iter().enumerate() {
            carry = (digit & carry) | ((digit | carry) & addend_digit(place));
        }
        carry | addend_digit(BITS)
    }

    #[inline(always)]
    fn digit(&self, place: usize) -> Lanes {
        if place < BITS { self.0[place] } else { Lanes::NONE }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn uniform(number: u32) -> Count<3> {
        Count([0, 1, 2].map(|place| if number >> place & 1 == 1 { Lanes::ALL } else { Lanes::NONE }))
    }

    #[test]
    fn sums_and_thresholds_equal_integer_arithmetic() {
        for (a, b) in (0..8).flat_map(|a| (0..8).map(move |b| (a, b))) {
            let sum: Count<4> = uniform(a).plus(uniform(b));
            for threshold in 0..20 {
                let expected = if a + b >= threshold { Lanes::ALL } else { Lanes::NONE };
                assert_eq!(sum.at_least(threshold), expected, "{a} + {b} >= {threshold}");
            }
        }
    }
}
