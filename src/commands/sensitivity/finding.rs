//! A metric's indices in a sentence.

use pcgkit_core::words;

use super::method::SobolIndex;
use crate::Interval;

/// The most parameters that a clause names.
/// An estimate can fall below 0, and no sample shows that an effect is exactly 0.
const LEAST_BOUND: f64 = 0.01;
const MOST_NAMED: usize = 4;
const MOST_LISTED: usize = 12;

/// What the samples show that a parameter does.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    MovesMean,
    ChangesSpread,
    /// It changes single outputs as another seed would.
    Reseeds,
    Unclear,
}

fn is_sure(interval: Option<Interval>) -> bool {
    interval.is_some_and(|interval| interval.low > 0.0)
}

fn role(index: &SobolIndex) -> Role {
    let is_mostly_noise = index.on_mean_ci.zip(index.total).is_some_and(|(on_mean, total)| on_mean.high < total / 2.0);
    if is_sure(index.on_mean_ci) {
        Role::MovesMean
    } else if is_sure(index.on_spread_ci) {
        Role::ChangesSpread
    } else if is_sure(index.total_ci) && is_mostly_noise {
        Role::Reseeds
    } else {
        Role::Unclear
    }
}

/// At most `most` parameters in the order of [`ranked`], and then the seed.
pub(super) fn strongest(indices: &[SobolIndex], most: usize) -> Vec<&SobolIndex> {
    let Some((seed, params)) = indices.split_last() else { return Vec::new() };
    ranked(params).into_iter().take(most).chain([seed]).collect()
}

/// The parameters by their effect on the mean, those that surely have one first.
fn ranked(indices: &[SobolIndex]) -> Vec<&SobolIndex> {
    let mut ranked: Vec<&SobolIndex> = indices.iter().collect();
    let on_mean = |index: &SobolIndex| index.on_mean.unwrap_or_default();
    ranked.sort_by(|a, b| is_sure(b.on_mean_ci).cmp(&is_sure(a.on_mean_ci)).then(on_mean(b).total_cmp(&on_mean(a))));
    ranked
}

pub(super) fn sentence(metric: &str, indices: &[SobolIndex]) -> String {
    let share = |share: Option<f64>| words::percent(share.unwrap_or_default().clamp(0.0, 1.0));
    let Some((seed, params)) = indices.split_last() else { return String::new() };
    let with_role = |wanted: Role| params.iter().filter(|index| role(index) == wanted).collect::<Vec<_>>();

    let moving: Vec<&SobolIndex> = ranked(params).into_iter().filter(|index| role(index) == Role::MovesMean).collect();
    let mut clauses = Vec::new();
    if let Some((most, rest)) = moving.split_first() {
        let most = format!("{} moves the mean most, with {} of the variance", most.param, share(most.on_mean));
        let rest =
            rest.iter().take(MOST_NAMED - 1).map(|index| format!(", {} with {}", index.param, share(index.on_mean)));
        let whole: f64 = moving.iter().take(MOST_NAMED).filter_map(|index| index.on_mean).sum();
        let overlap = if whole > 1.0 { " (the shares overlap, since joint effects count for each)" } else { "" };
        clauses.push(most + &rest.collect::<String>() + overlap);
    } else {
        clauses.push("no parameter's effect on the mean is distinguishable from 0".into());
    }
    let spreading = with_role(Role::ChangesSpread);
    if !spreading.is_empty() {
        let verb = words::agreeing(spreading.len(), "changes", "change");
        clauses.push(format!("{} {verb} the spread, but not clearly the mean", names(&spreading)));
    }
    let reseeding = with_role(Role::Reseeds);
    if !reseeding.is_empty() {
        let verb = words::agreeing(reseeding.len(), "only reseeds", "only reseed");
        let most = reseeding.iter().filter_map(|index| index.on_mean_ci).map(|interval| interval.high).reduce(f64::max);
        clauses.push(format!(
            "{} {verb}, as far as these samples show: single outputs change, but any effect on the mean is at most {}",
            names(&reseeding),
            share(most.map(|most| most.max(LEAST_BOUND)))
        ));
    }
    let unclear = with_role(Role::Unclear);
    if !moving.is_empty() && !unclear.is_empty() {
        clauses.push(format!("{}: not distinguishable from 0", names(&unclear)));
    }
    let alone = if is_sure(seed.first_ci) { share(seed.first) } else { "not distinguishable from 0".into() };
    clauses.push(match seed.total {
        Some(0.0) => "the seed changes nothing".into(),
        total => format!("the seed has a hand in {}, and its share alone is {alone}", share(total)),
    });
    format!("{metric}: {}.", clauses.join("; "))
}

fn names(indices: &[&SobolIndex]) -> String {
    let mut names: Vec<String> = indices.iter().take(MOST_LISTED).map(|index| index.param.clone()).collect();
    if indices.len() > MOST_LISTED {
        names.push(format!("{} more", indices.len() - MOST_LISTED));
    }
    words::list(names)
}
