//! Choosing what to show where there is too much.

use super::method::{Highlight, ParamPair};

const MOST_HIGHLIGHTS: usize = 36;
/// Of more highlights than that, this many metrics are shown, each with this many parameters.
const SHOWN_HIGHLIGHTS: usize = 6;

pub(super) fn by_interaction(pairs: &[ParamPair]) -> Vec<&ParamPair> {
    let mut pairs: Vec<&ParamPair> = pairs.iter().collect();
    pairs.sort_by(|a, b| b.interaction.unwrap_or(-1.0).total_cmp(&a.interaction.unwrap_or(-1.0)));
    pairs
}

/// The surfaces among the parameters and metrics of the strongest ones, in their own order.
pub(super) fn surfaces(pairs: &[ParamPair], most_params: usize, most_metrics: usize) -> Vec<&ParamPair> {
    let mut params: Vec<&String> = Vec::new();
    let mut metrics: Vec<&String> = Vec::new();
    for pair in by_interaction(pairs) {
        if !metrics.contains(&&pair.metric) && metrics.len() < most_metrics {
            metrics.push(&pair.metric);
        }
        let new: Vec<&String> =
            [&pair.param_a, &pair.param_b].into_iter().filter(|name| !params.contains(name)).collect();
        if params.len() + new.len() <= most_params {
            params.extend(new);
        }
    }
    let is_shown = |pair: &&ParamPair| {
        metrics.contains(&&pair.metric) && params.contains(&&pair.param_a) && params.contains(&&pair.param_b)
    };
    pairs.iter().filter(is_shown).collect()
}

/// For each metric that is shown, its most moved curves.
pub(super) fn highlights(all: &[Highlight]) -> Vec<&[Highlight]> {
    let groups = all.chunk_by(|a, b| a.metric == b.metric);
    if all.len() <= MOST_HIGHLIGHTS {
        return groups.collect();
    }
    groups.take(SHOWN_HIGHLIGHTS).map(|group| &group[..group.len().min(SHOWN_HIGHLIGHTS)]).collect()
}

/// The end of a subtitle, if some of the `all` things are not shown.
pub(super) fn remark(shown: usize, all: usize, things: &str) -> String {
    if shown < all { format!("; the strongest {shown} of {all} {things}") } else { String::new() }
}
