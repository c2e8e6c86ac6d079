//! Why a description cannot be met: words that contradict each other, lie out of reach or were never learnt.

use pcgkit_core::words;
use rayon::prelude::*;

use super::model::Via;
use super::search::SearchSpace;
use super::vocabulary::RequestedWord;
use super::{Answer, Model};

/// Each missed word is searched again with every other, so only the worst few are looked into.
const MOST_MISSES_EXAMINED: usize = 2;

/// Why the best answer to a description falls short.
pub(super) struct MissReasons {
    /// Pairs of phrases that cannot both be met.
    pub contradictions: Vec<[String; 2]>,
    pub warnings: Vec<String>,
}

/// Finds out why the best answer misses the words that it does.
pub(super) fn explain_misses(space: &SearchSpace, requests: &[RequestedWord], best: &Answer) -> MissReasons {
    let model = space.model;
    let all_pairs = (0..requests.len()).flat_map(|b| (0..b).map(move |a| (a, b)));
    let mut pairs: Vec<(usize, usize)> =
        all_pairs.filter(|&(a, b)| are_opposites(model, &requests[a], &requests[b])).collect();
    let mut misses: Vec<usize> = (0..requests.len()).filter(|&index| !best.words[index].met).collect();
    let missed = words::list(misses.iter().map(|&index| format!("`{}`", requests[index].phrase())));
    let shortfall = |index: usize| (best.words[index].value - best.words[index].target).abs();
    misses.sort_by(|&a, &b| shortfall(b).total_cmp(&shortfall(a)));

    let given = if space.pinned.is_empty() { "" } else { " with these parameters set" };
    let mut warnings = Vec::new();
    for &miss in misses.iter().take(MOST_MISSES_EXAMINED) {
        if pairs.iter().any(|&(a, b)| a == miss || b == miss) {
            continue;
        }
        if !space.can_meet(vec![&requests[miss]]) {
            warnings.push(format!("`{}` is beyond what the model can reach{given}", requests[miss].phrase()));
            continue;
        }
        let clashes = |&other: &usize| {
            other != miss
                && !space.can_meet(vec![&requests[miss], &requests[other]])
                && space.can_meet(vec![&requests[other]])
        };
        if let Some(other) = (0..requests.len()).into_par_iter().find_first(clashes) {
            pairs.push((miss.min(other), miss.max(other)));
        }
    }

    let mut contradictions = Vec::new();
    for (a, b) in pairs {
        let cause = if are_opposites(model, &requests[a], &requests[b]) {
            "they are opposites".into()
        } else {
            format!("the model knows no setting that is both{given}")
        };
        let a = requests[a].phrase();
        let b = requests[b].phrase();
        warnings.push(format!("`{a}` and `{b}` contradict each other: {cause}. The answer is a compromise"));
        contradictions.push([a, b]);
    }
    if warnings.is_empty() && !misses.is_empty() {
        warnings.push(format!("no setting meets all the words at once{given}; the nearest misses {missed}"));
    }
    for RequestedWord { word, via, .. } in requests {
        if via.iter().all(|via| !model.adjectives[via.adjective].is_learnt()) {
            warnings.push(format!("`{word}` was not learnt in training, so it steers little better than chance"));
        }
    }
    MissReasons { contradictions, warnings }
}

/// Whether the words alone rule each other out: one asked for both ways, or two that WordNet opposes.
fn are_opposites(model: &Model, a: &RequestedWord, b: &RequestedWord) -> bool {
    if std::ptr::eq(a.network, b.network) {
        return a.target * b.target < 0.0;
    }
    let is_opposed = |a: &Via, b: &Via| {
        if a.adjective == b.adjective {
            a.is_opposed != b.is_opposed
        } else {
            !a.is_opposed && !b.is_opposed && model.adjectives[a.adjective].opposites.contains(&b.adjective)
        }
    };
    a.target > 0.0 && b.target > 0.0 && a.via.iter().all(|a| b.via.iter().all(|b| is_opposed(a, b)))
}
