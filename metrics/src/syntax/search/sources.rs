//! One bit for each source of a batch, in a cache line.

const WORDS: usize = 8;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(align(64))]
pub(super) struct Sources([u64; WORDS]);

impl Sources {
    pub const COUNT: usize = WORDS * 64;
    pub const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn or(mut self, other: &Self) -> Self {
        for word in 0..WORDS {
            self.0[word] |= other.0[word];
        }
        self
    }

    #[inline(always)]
    pub fn xor(mut self, other: &Self) -> Self {
        for word in 0..WORDS {
            self.0[word] ^= other.0[word];
        }
        self
    }

    #[inline(always)]
    pub fn and(mut self, other: &Self) -> Self {
        for word in 0..WORDS {
            self.0[word] &= other.0[word];
        }
        self
    }

    #[inline(always)]
    pub fn flip(&mut self, source: usize) {
        self.0[source / 64] ^= 1 << (source % 64);
    }

    #[inline(always)]
    pub fn count(&self) -> u32 {
        self.0.iter().map(|word| u64::from(word.count_ones())).sum::<u64>() as u32
    }
}
