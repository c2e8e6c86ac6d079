//! Why a description cannot be met: words that contradict each other, lie out of reach or were never learnt.

use pcgkit_core::words;
use rayon::prelude::*;

use super::search::Ground;
use super::vocabulary::RequestedWord;
use super::{Answer, Model};

/// Each missed word is searched again with every other, so only the worst few are looked into.
const MOST_MISSES_EXAMINED: usize = 2;

/// The pairs of phrases that cannot both be met, and all warnings about the words, given the best answer.
pub(super) fn doubts(ground: &Ground, wishes: &[RequestedWord], best: &Answer) -> (Vec<[String; 2]>, Vec<String>) {
    let model = ground.model;
    let all_pairs = (0..wishes.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let mut pairs: Vec<(usize, usize)> =
        all_pairs.filter(|&(a, b)| are_opposites(model, &wishes[a], &wishes[b])).collect();
    let mut misses: Vec<usize> = (0..wishes.len()).filter(|&index| !best.words[index].met).collect();
    let missed = words::list(misses.iter().map(|&index| format!("`{}`", wishes[index].phrase())));
    let shortfall = |index: usize| (best.words[index].value - best.words[index].target).abs();
    misses.sort_by(|&a, &b| shortfall(b).total_cmp(&shortfall(a)));

    let given = if ground.pinned.is_empty() { "" } else { " with these parameters set" };
    let mut warnings = Vec::new();
    for &miss in misses.iter().take(MOST_MISSES_EXAMINED) {
        if pairs.iter().any(|&(a, b)| a == miss || b == miss) {
            continue;
        }
        if !ground.can_meet(vec![&wishes[miss]]) {
            warnings.push(format!("`{}` is beyond what the model can reach{given}", wishes[miss].phrase()));
            continue;
        }
        let clashes = |&other: &usize| {
            other != miss
                && !ground.can_meet(vec![&wishes[miss], &wishes[other]])
                && ground.can_meet(vec![&wishes[other]])
        };
        pairs.extend(
            (0..wishes.len()).into_par_iter().find_first(clashes).map(|other| (miss.min(other), miss.max(other))),
        );
    }
    for &(a, b) in &pairs {
        let cause = match are_opposites(model, &wishes[a], &wishes[b]) {
            true => "they are opposites".into(),
            false => format!("the model knows no setting that is both{given}"),
        };
        let (a, b) = (wishes[a].phrase(), wishes[b].phrase());
        warnings.push(format!("`{a}` and `{b}` contradict each other: {cause}. The answer is a compromise"));
    }
    if warnings.is_empty() && !misses.is_empty() {
        warnings.push(format!("no setting meets all the words at once{given}; the nearest misses {missed}"));
    }
    let unlearnt = wishes.iter().filter(|wish| wish.via.iter().all(|&(from, _)| !model.adjectives[from].is_learnt()));
    warnings.extend(
        unlearnt
            .map(|wish| format!("`{}` was not learnt in training, so it steers little better than chance", wish.word)),
    );
    (pairs.into_iter().map(|(a, b)| [wishes[a].phrase(), wishes[b].phrase()]).collect(), warnings)
}

/// Whether the words alone rule each other out: one asked for both ways, or two that WordNet opposes.
fn are_opposites(model: &Model, a: &RequestedWord, b: &RequestedWord) -> bool {
    if std::ptr::eq(a.network, b.network) {
        return a.target * b.target < 0.0;
    }
    let is_opposed = |&(a, a_flips): &(usize, bool), &(b, b_flips): &(usize, bool)| {
        if a == b { a_flips != b_flips } else { !a_flips && !b_flips && model.adjectives[a].opposites.contains(&b) }
    };
    a.target > 0.0 && b.target > 0.0 && a.via.iter().all(|a| b.via.iter().all(|b| is_opposed(a, b)))
}
