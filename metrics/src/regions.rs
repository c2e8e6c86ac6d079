//! The connected regions of a box of cells, each with six neighbours.
//!
//! Runs along x are joined with those that they touch in the row before and in the layer below, so the work grows with
//! the runs and not with the cells.

use std::ops::Range;

use petgraph::unionfind::UnionFind;

/// The number of cells in each region of those that are `inside`.
pub(crate) fn sizes([across, along, _]: [usize; 3], inside: &[bool]) -> Vec<usize> {
    let mut runs: Vec<Range<u32>> = Vec::new();
    let mut first_runs = vec![0];
    let mut changes = vec![0; across + 2];
    for row in inside.chunks(across) {
        // Each place is written, and only those where a run starts or ends are kept, which needs no branch.
        let mut count = 0;
        let mut before = false;
        for (x, &is_inside) in (0..).zip(row) {
            changes[count] = x;
            count += usize::from(is_inside != before);
            before = is_inside;
        }
        changes[count] = across as u32;
        runs.extend(changes[..count + 1].as_chunks().0.iter().map(|&[start, end]| start..end));
        first_runs.push(runs.len());
    }
    let mut regions = UnionFind::<u32>::new(runs.len());
    let runs_of = |row: usize| first_runs[row]..first_runs[row + 1];
    for row in 0..first_runs.len() - 1 {
        if row % along > 0 {
            join(&runs, runs_of(row), runs_of(row - 1), &mut regions);
        }
        if row >= along {
            join(&runs, runs_of(row), runs_of(row - along), &mut regions);
        }
    }
    let mut sizes = vec![0; runs.len()];
    for (run, region) in runs.iter().zip(regions.into_labeling()) {
        sizes[region as usize] += run.len();
    }
    sizes.retain(|&size| size > 0);
    sizes
}

fn join(runs: &[Range<u32>], mut own: Range<usize>, mut other: Range<usize>, regions: &mut UnionFind<u32>) {
    while !own.is_empty() && !other.is_empty() {
        let [a, b] = [&runs[own.start], &runs[other.start]];
        if a.start < b.end && b.start < a.end {
            regions.union(own.start as u32, other.start as u32);
        }
        let own_ends_first = a.end <= b.end;
        own.start += usize::from(own_ends_first);
        other.start += usize::from(!own_ends_first);
    }
}

#[cfg(test)]
mod tests {
    use pcgkit::Rng;

    fn by_flooding(size: [usize; 3], inside: &[bool]) -> Vec<usize> {
        let strides = [1, size[0], size[0] * size[1]];
        let mut unseen = inside.to_vec();
        let mut sizes = Vec::new();
        for start in 0..inside.len() {
            let mut waiting = vec![start];
            let mut count = 0;
            while let Some(cell) = waiting.pop() {
                if !std::mem::take(&mut unseen[cell]) {
                    continue;
                }
                count += 1;
                for (stride, length) in strides.into_iter().zip(size) {
                    let place = cell / stride % length;
                    waiting.extend((place > 0).then(|| cell - stride));
                    waiting.extend((place + 1 < length).then(|| cell + stride));
                }
            }
            sizes.extend((count > 0).then_some(count));
        }
        sizes
    }

    #[test]
    fn runs_give_the_regions_of_a_plain_flood() {
        let mut rng = Rng::new(1);
        for trial in 0..300 {
            let size = [1 + trial % 7, 1 + trial / 7 % 5, 1 + trial / 35 % 4];
            let share = rng.unit();
            let inside: Vec<bool> = (0..size.iter().product()).map(|_| rng.chance(share)).collect();
            let [mut fast, mut plain] = [super::sizes(size, &inside), by_flooding(size, &inside)];
            fast.sort_unstable();
            plain.sort_unstable();
            assert_eq!(fast, plain, "{size:?}");
        }
    }
}
