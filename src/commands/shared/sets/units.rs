//! What follows from taking runs, or whole levels, as the unit.

use pcgkit_stats::subsets;
use pcgkit_stats::summary::ALPHA;

use crate::Rng;

/// The rows of a random half of the units, and those of the others. Each has at most `most`, in random order.
pub(crate) fn halves_of_units(members: &mut [Vec<usize>], most: usize, rng: &mut Rng) -> [Vec<usize>; 2] {
    rng.shuffle(members);
    <[_; 2]>::from(members.split_at(members.len() / 2)).map(|half| {
        let mut rows = half.concat();
        rng.shuffle(&mut rows);
        rows.truncate(most);
        rows
    })
}

/// A warning if dealing so few runs to two sides can never show a difference in a family of so many tests.
pub(crate) fn warning_on_few_runs(
    runs: [Option<usize>; 2],
    source: &str,
    tests: usize,
    has_two_tails: bool,
) -> Option<String> {
    let [Some(reference @ 2..), Some(own @ 2..)] = runs else { return None };
    let extreme = if has_two_tails || own == reference { 2.0 } else { 1.0 };
    let least = (tests as f64 * extreme / subsets::count(own, own + reference)).min(1.0);
    if least <= ALPHA {
        return None;
    }
    Some(format!(
        "with {own} runs of {source} against {reference}, no p-value after Holm's correction can be under {}, so no \
         difference can show; add runs, or test fewer things",
        pcgkit_core::words::short(least)
    ))
}
