//! Suffix sorting in linear time, by induced sorting (Nong, Zhang and Chan's SA-IS).

const VACANT: u32 = u32::MAX;

/// The starts of the suffixes of `text` in ascending order. Every symbol is less than `alphabet`.
pub fn suffix_array(text: &[u32], alphabet: usize) -> Vec<u32> {
    if text.is_empty() {
        return Vec::new();
    }
    let sorter = Sorter::new(text, alphabet);
    let valleys: Vec<u32> = (1..text.len()).filter(|&at| sorter.is_valley(at)).map(|at| at as u32).collect();

    // One pass sorts the pieces from each valley to the next. Their ranks spell a text half as long at most.
    let rough = sorter.induce(&valleys);
    let mut names = vec![0; text.len() / 2 + 1];
    let mut count = 0_u32;
    let mut previous = None;
    for at in rough.into_iter().map(|at| at as usize).filter(|&at| sorter.is_valley(at)) {
        if previous.is_none_or(|previous| !sorter.pieces_are_equal(previous, at)) {
            count += 1;
        }
        names[at / 2] = count - 1;
        previous = Some(at);
    }
    let reduced: Vec<u32> = valleys.iter().map(|&at| names[at as usize / 2]).collect();
    drop(names);
    let sorted: Vec<u32> = suffix_array(&reduced, count as usize).iter().map(|&at| valleys[at as usize]).collect();
    sorter.induce(&sorted)
}

struct Sorter<'a> {
    text: &'a [u32],
    /// Whether each suffix is less than the next.
    rises: Vec<bool>,
    /// Where the suffixes that start with each symbol begin, and where the last end.
    buckets: Vec<u32>,
}

impl<'a> Sorter<'a> {
    fn new(text: &'a [u32], alphabet: usize) -> Self {
        let mut rises = vec![false; text.len()];
        for at in (0..text.len() - 1).rev() {
            rises[at] = text[at] < text[at + 1] || (text[at] == text[at + 1] && rises[at + 1]);
        }
        let mut buckets = vec![0; alphabet + 1];
        for &symbol in text {
            buckets[symbol as usize + 1] += 1;
        }
        for symbol in 0..alphabet {
            buckets[symbol + 1] += buckets[symbol];
        }
        Self { text, rises, buckets }
    }

    /// A suffix that is less than both of its neighbours: the paper's LMS.
    #[inline]
    fn is_valley(&self, at: usize) -> bool {
        at > 0 && self.rises[at] && !self.rises[at - 1]
    }

    fn pieces_are_equal(&self, a: usize, b: usize) -> bool {
        for (step, (a, b)) in (a..self.text.len()).zip(b..self.text.len()).enumerate() {
            if self.text[a] != self.text[b] || self.rises[a] != self.rises[b] {
                return false;
            }
            if step > 0 && self.is_valley(a) {
                return true;
            }
        }
        false
    }

    /// The order of all suffixes that follows from this order of the valleys.
    fn induce(&self, valleys: &[u32]) -> Vec<u32> {
        let mut order = vec![VACANT; self.text.len()];
        let before = |start: u32| if start != VACANT && start > 0 { Some(start - 1) } else { None };
        let from_end = |order: &mut [u32], ends: &mut [u32], at: u32| {
            let end = &mut ends[self.text[at as usize] as usize + 1];
            *end -= 1;
            order[*end as usize] = at;
        };
        let from_front = |order: &mut [u32], fronts: &mut [u32], at: u32| {
            let front = &mut fronts[self.text[at as usize] as usize];
            order[*front as usize] = at;
            *front += 1;
        };
        let mut free = self.buckets.clone();
        for &at in valleys.iter().rev() {
            from_end(&mut order, &mut free, at);
        }

        free.copy_from_slice(&self.buckets);
        from_front(&mut order, &mut free, self.text.len() as u32 - 1);
        for rank in 0..order.len() {
            if let Some(at) = before(order[rank]).filter(|&at| !self.rises[at as usize]) {
                from_front(&mut order, &mut free, at);
            }
        }
        free.copy_from_slice(&self.buckets);
        for rank in (0..order.len()).rev() {
            if let Some(at) = before(order[rank]).filter(|&at| self.rises[at as usize]) {
                from_end(&mut order, &mut free, at);
            }
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use pcgkit::Rng;

    use super::*;

    #[test]
    fn equals_sorting_the_suffixes() {
        let mut rng = Rng::new(1);
        for _ in 0..2000 {
            let alphabet = 1 + rng.index(4);
            let period = 1 + rng.index(40);
            let motif: Vec<u32> = (0..period).map(|_| rng.index(alphabet) as u32).collect();
            let text: Vec<u32> = motif.into_iter().cycle().take(rng.index(120)).collect();
            let mut plain: Vec<u32> = (0..text.len() as u32).collect();
            plain.sort_by_key(|&at| &text[at as usize..]);
            assert_eq!(suffix_array(&text, alphabet), plain, "{text:?}");
        }
    }
}
