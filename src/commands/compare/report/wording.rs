//! The method and the findings of a comparison, in sentences.

use std::collections::BTreeSet;

use pcgkit_core::words;
use pcgkit_stats::summary::ALPHA;
use pcgkit_stats::two_samples::Test;

use crate::commands::compare::groups::Role;
use crate::commands::compare::method::{Comparison, Ranking, Row};
use crate::commands::compare::whole_sets::WholeSets;

/// A set whose spread is further from the reference's than this factor is pointed out, since no test looks for that.
const OTHER_SPREAD: f64 = 2.0;
const MOST_NAMED: usize = 4;

pub(super) fn caption(found: &Comparison) -> String {
    let star = if found.family > 0 { format!(" A star marks p at most {ALPHA} after that.") } else { String::new() };
    let sets = found.sets.as_ref().map(|sets| format!(" {}", whole_sets(sets))).unwrap_or_default();
    let ranking = found.ranking.as_ref().map(|found| format!(" {}", ranking(found))).unwrap_or_default();
    format!("Means with 95% intervals. {}{star}{sets}{ranking}", method(found))
}

pub(super) fn method(found: &Comparison) -> String {
    let reference = &found.groups[0].name.short;
    let mut text = format!("Cliff's delta is P(source > {reference}) - P(source < {reference}).");
    if found.groups.iter().any(|group| group.role == Role::Yardstick) {
        text += " The held-out row is a random half of the reference against the other, and shows what chance gives.";
    }
    if found.groups.iter().any(|group| group.runs() > Some(1)) {
        text += " Where there are runs, they are the unit of intervals and tests.";
    }
    let tests: BTreeSet<Test> = found.rows.iter().filter_map(|row| row.test).collect();
    let name = |test: Test| match test {
        Test::BrunnerMunzel => {
            format!("permuted Brunner-Munzel (up to {})", words::count(found.permutations, "permutation"))
        }
        Test::BrunnerMunzelT => "Brunner-Munzel with Student's t for large sets".into(),
        Test::FisherExact => "Fisher's exact test for rates".into(),
        Test::BrunnerMunzelOfRuns => "permuted Brunner-Munzel on the means of the runs".into(),
        Test::BrunnerMunzelClustered => "Brunner-Munzel with its variance taken over runs or whole levels".into(),
    };
    if !tests.is_empty() {
        let each = if found.is_by_step { "source, step and metric" } else { "source and metric" };
        text += &format!(" Tests: {}.", words::list(tests.into_iter().map(name)));
        if found.family > 1 {
            text += &format!(" Holm's family is {}, one for each {each}.", words::count(found.family, "test"));
        }
    }
    text
}

pub(super) fn whole_sets(sets: &WholeSets) -> String {
    let mut sentences = Vec::new();
    if let Some(n) = sets.edistance_n {
        sentences.push(format!("The e-distance is that of {n} samples against {n} of the reference, on the reference's scale, as the mean of several draws."));
    }
    if let Some(n) = sets.diversity_n {
        sentences.push(format!("Vendi and the mean distance are those of {n} samples, as the mean of several draws."));
    }
    if let Some(near) = sets.near {
        sentences.push(format!("A near copy lies within {} of any level of the reference.", words::short(near)));
    }
    if sets.distance.is_some() {
        sentences.push(format!("The distance between samples is {}.", sets.distance_in_words));
    }
    sentences.join(" ")
}

/// One for each source, at its last step.
pub(super) fn findings(found: &Comparison) -> Vec<String> {
    let sources: Vec<_> = found.by_group().filter(|(group, _)| group.role == Role::Source).collect();
    let last_steps = sources.chunk_by(|(a, _), (b, _)| a.name.full == b.name.full).filter_map(<[_]>::last);
    last_steps.map(|(group, rows)| finding(&group.label(), rows)).collect()
}

fn finding(name: &str, rows: &[Row]) -> String {
    let mut differing: Vec<&Row> = rows.iter().filter(|row| row.differs()).collect();
    let size = |row: &Row| row.cliffs_delta.unwrap_or(0.0).abs();
    differing.sort_by(|a, b| size(b).total_cmp(&size(a)));
    let direction =
        |row: &&Row| format!("{} in {}", if row.cliffs_delta > Some(0.0) { "higher" } else { "lower" }, row.metric);
    let mut text = if rows.iter().all(|row| row.p_holm.is_none()) {
        format!("{name} is not tested.")
    } else if differing.is_empty() {
        format!("{name} is not shown to be higher or lower in any metric, at the {} level.", words::percent(ALPHA))
    } else {
        let mut named: Vec<String> = differing.iter().take(MOST_NAMED).map(direction).collect();
        if differing.len() > MOST_NAMED {
            named.push(format!("differs in {} more", differing.len() - MOST_NAMED));
        }
        format!("{name} is {}.", words::list(named))
    };
    let has_zero_in_interval = |row: &&&Row| row.delta_ci.is_some_and(|ci| ci.low < 0.0 && ci.high > 0.0);
    let borderline =
        crate::io::some_of(differing.iter().filter(has_zero_in_interval).map(|row| &row.metric), MOST_NAMED);
    if !borderline.is_empty() {
        text += &format!(
            " In {borderline} that is borderline: the interval of delta, which is found apart from the test, holds 0."
        );
    }
    // A rate's spread follows from its mean.
    let has_other_spread = |row: &&Row| {
        row.test != Some(Test::FisherExact)
            && row.sd_ratio.is_some_and(|ratio| !(1.0 / OTHER_SPREAD..=OTHER_SPREAD).contains(&ratio))
    };
    let spreads = crate::io::some_of(
        rows.iter().filter(|row| !row.differs()).filter(has_other_spread).map(|row| &row.metric),
        MOST_NAMED,
    );
    if !spreads.is_empty() {
        text += &format!(" Its spread is under half or over twice the reference's in {spreads}.");
    }
    text
}

pub(super) fn ranking(ranking: &Ranking) -> String {
    let first = &ranking.ranks[0];
    format!(
        "By the mean size of delta, which does not see spreads, {} is closest in {} of {}; the whole order holds in {}.",
        first.name,
        words::percent(first.holds),
        words::count(ranking.resamples, "resample"),
        words::percent(ranking.holds)
    )
}
