//! What has changed, in words. A count alone misleads, since one more random number changes every level.

use pcgkit_core::words;

use super::method::{DiffOptions, MetricDiff, Side};
use super::tally::{ContentTally, DiffTally, PLAYABLE, SOFTLOCK, SeedChange};
use crate::io::some_of;
use crate::kinds;

/// Levels are reshuffled if old and new are at least this share as far apart as those of different seeds.
const AS_IF_UNRELATED: f64 = 0.8;
/// Fewer levels cannot show that.
const FEWEST_FOR_LIKENESS: usize = 3;
const FEW_SEEDS: usize = 20;
const MOST_NAMED: usize = 4;

/// How much of the old content is left in the new.
#[derive(Default)]
pub(super) struct Likeness {
    pub is_reshuffled: bool,
    /// Whether most new levels are the old ones, a few tiles away.
    is_shifted: bool,
}

impl Likeness {
    pub fn of(options: &DiffOptions, tally: &DiffTally) -> Self {
        if let Some(content) = tally.contents.get(&SeedChange::Content) {
            // Content that has no parts to compare is known only by its metrics.
            let ratios: Vec<f64> = tally
                .metrics
                .iter()
                .map(|(_, paired)| paired.unrelatedness())
                .filter(|ratio| ratio.is_finite())
                .collect();
            let mean = ratios.iter().sum::<f64>() / ratios.len() as f64;
            return Self { is_reshuffled: content.levels >= FEW_SEEDS && mean >= AS_IF_UNRELATED, is_shifted: false };
        }
        let make = |side: &Side, seed| side.sampler.source().content(seed);
        let pair = |&seed: &u32| make(&options.old, seed).zip(make(&options.new, seed));
        let pairs: Vec<_> = tally.rebuilt_seeds.iter().filter_map(pair).collect();
        let Some(differ) = pairs.first().and_then(|(old, _)| kinds::of(&**old).differ()) else {
            return Self::default();
        };
        if pairs.len() < FEWEST_FOR_LIKENESS {
            return Self::default();
        }
        let distance_at = |offset: usize| -> f64 {
            let to_later = |place: usize| differ.distance(&*pairs[place].0, &*pairs[(place + offset) % pairs.len()].1);
            (0..pairs.len()).filter_map(to_later).sum()
        };
        let unrelated = (distance_at(1) + distance_at(2)) / 2.0;
        // A generator that makes one level for every seed has nothing to reshuffle.
        let varies = differ.distance(&*pairs[0].0, &*pairs[1].0) > Some(0.0);
        let shifted = pairs.iter().take(8).filter(|(old, new)| differ.is_shifted(&**old, &**new) == Some(true)).count();
        let is_shifted = 2 * shifted > pairs.len().min(8);
        Self { is_reshuffled: varies && (is_shifted || distance_at(0) >= AS_IF_UNRELATED * unrelated), is_shifted }
    }
}

pub(super) fn describe(tally: &DiffTally, likeness: &Likeness, metrics: &[MetricDiff]) -> String {
    let unstable = tally.count(SeedChange::Unstable);
    let mut sentences = describe_outcomes(tally, metrics);
    let moved = describe_metrics(metrics);
    let contents: Vec<String> =
        tally.contents.iter().map(|(&kind, content)| describe_content(kind, content, tally, likeness)).collect();
    if !contents.is_empty() {
        let moved = moved.unwrap_or_else(|| describe_no_movement(tally, metrics).into());
        sentences.push(format!("{}, and {moved}", contents.join("; ")));
    } else if tally.changed() == 0 && unstable < tally.samples {
        let stable = if unstable > 0 { "stable seed" } else { "seed" };
        let same = format!("the content is the same in {}", words::count(tally.samples - unstable, stable));
        sentences.push(match moved {
            Some(moved) => format!("{same}, but {moved}"),
            None if describe_undefined(tally, metrics).is_some() => same,
            None => format!("nothing changed: {same}"),
        });
    } else if tally.changed() > 0 && tally.changed() + unstable < tally.samples {
        sentences.push("the content of the others is the same".into());
    } else {
        sentences.extend(moved);
    }
    sentences.extend(describe_undefined(tally, metrics));
    if unstable > 0 {
        sentences.push(format!(
            "{} unstable: a side gave other content when it was asked again, so no change can be told there",
            seeds_that(unstable, "is", "are")
        ));
    }
    let as_sentence = |sentence: &String| {
        let starts_with_metric = metrics.iter().any(|metric| sentence.starts_with(&format!("{} ", metric.metric)));
        if starts_with_metric { format!("{sentence}.") } else { format!("{}.", words::capitalised(sentence)) }
    };
    Vec::from_iter(sentences.iter().map(as_sentence)).join(" ")
}

fn seeds_that(count: usize, of_one: &str, of_several: &str) -> String {
    format!("{} {}", words::count(count, "seed"), words::agreeing(count, of_one, of_several))
}

/// Where all seeds are reshuffled, some lose and others win by chance, so both are told.
fn describe_outcomes(tally: &DiffTally, metrics: &[MetricDiff]) -> Vec<String> {
    let some = |kind, of_one: &str, of_several: &str| match tally.count(kind) {
        0 => None,
        count => Some(seeds_that(count, of_one, of_several)),
    };
    let both = |worse: Option<String>, better: Option<String>| match (worse, better) {
        (Some(worse), Some(better)) => Some(format!("{worse}, and {better}")),
        (worse, better) => worse.or(better),
    };
    let softlock_falls = tally.metrics.iter().find(|(name, _)| name == SOFTLOCK).map_or(0, |(_, paired)| paired.falls);
    let freed =
        if softlock_falls > 0 { Some(seeds_that(softlock_falls, "has lost one", "have lost theirs")) } else { None };
    let mut verdicts = both(
        some(SeedChange::NowLost, "can no longer be won", "can no longer be won"),
        some(SeedChange::NowWon, "that could not be won now can", "that could not be won now can"),
    );
    let has_moved = metrics.iter().any(|metric| metric.metric == PLAYABLE && metric.moved);
    if let Some(verdicts) = &mut verdicts
        && tally.count(SeedChange::NowLost).min(tally.count(SeedChange::NowWon)) > 0
        && !has_moved
    {
        *verdicts += ", which chance may explain";
    }
    let sentences = [
        both(
            some(SeedChange::NowFails, "now fails", "now fail"),
            some(SeedChange::NowWorks, "no longer fails", "no longer fail"),
        ),
        verdicts,
        some(SeedChange::NowSoftLock, "now has a soft lock", "now have a soft lock")
            .and_then(|worse| both(Some(worse), freed)),
        some(SeedChange::FailsOtherwise, "fails in another way", "fail in another way"),
    ];
    sentences.into_iter().flatten().collect()
}

fn describe_content(kind: SeedChange, content: &ContentTally, tally: &DiffTally, likeness: &Likeness) -> String {
    let noun = if kind == SeedChange::Content { "sample" } else { "level" };
    let which = if content.levels == tally.samples && content.levels > 1 {
        format!("all {}", words::count(content.levels, noun))
    } else {
        words::count_of(content.levels, tally.samples, noun)
    };
    let mean = content.tiles as f64 / content.levels as f64;
    let tiles = format!("by {} {} a level", words::short(mean), if mean == 1.0 { "tile" } else { "tiles" });
    let was = words::agreeing(content.levels, "was", "were");
    match kind {
        SeedChange::Walls | SeedChange::Content if likeness.is_reshuffled => {
            let how = if likeness.is_shifted { " (mostly shifted by a few tiles)" } else { "" };
            format!("{which} {was} reshuffled{how}")
        }
        SeedChange::Walls => {
            format!(
                "the walls changed in {which}, {tiles} ({})",
                words::percent(content.tiles as f64 / content.area as f64)
            )
        }
        SeedChange::Size => format!("the size changed in {which}"),
        SeedChange::Moved => {
            format!("only entities moved in {which} ({}), {tiles}", some_of(content.things.keys(), MOST_NAMED))
        }
        SeedChange::Things if content.things.is_empty() => {
            format!("only the kinds of wall or floor changed in {which}, {tiles}")
        }
        SeedChange::Things => {
            let of_thing = |(name, &more): (&String, &i64)| match more {
                0 => name.clone(),
                _ => format!(
                    "{name} {}{}",
                    if more > 0 { "+" } else { "" },
                    words::short(more as f64 / content.levels as f64)
                ),
            };
            format!(
                "only entities changed in {which} ({}), {tiles}",
                some_of(content.things.iter().map(of_thing), MOST_NAMED)
            )
        }
        _ => format!("{which} changed"),
    }
}

fn describe_no_movement(tally: &DiffTally, metrics: &[MetricDiff]) -> &'static str {
    if tally.changed() < FEW_SEEDS && metrics.iter().any(|metric| metric.n_differing > 0) {
        "so few do not show whether a metric moved"
    } else {
        "no metric moved"
    }
}

/// A mean is of the seeds that define it on both sides, so it would hide this. A lost level has been told of already.
fn describe_undefined(tally: &DiffTally, metrics: &[MetricDiff]) -> Option<String> {
    let has_grown = |metric: &&MetricDiff| {
        metric.n_now_undefined > tally.count(SeedChange::NowLost) && metric.n_now_undefined > 2 * metric.n_now_defined
    };
    let named = metrics
        .iter()
        .filter(has_grown)
        .map(|metric| format!("{} in {}", metric.metric, words::count(metric.n_now_undefined, "seed")));
    let named = some_of(named, MOST_NAMED);
    if named.is_empty() { None } else { Some(format!("now undefined: {named}")) }
}

fn describe_metrics(metrics: &[MetricDiff]) -> Option<String> {
    let moved: Vec<&MetricDiff> = metrics.iter().filter(|metric| metric.moved).collect();
    let first = moved.first()?;
    let difference = first.difference.unwrap_or_default();
    let [old, new] =
        [first.mean_old, first.mean_new].map(|mean| words::within(mean.unwrap_or(f64::NAN), 10.0 * difference.abs()));
    let lead = format!("{} {} from {old} to {new}", first.metric, if difference > 0.0 { "rose" } else { "fell" });
    if moved.len() == 1 {
        return Some(lead);
    }
    Some(format!("{lead}; {} moved too", some_of(moved[1..].iter().map(|metric| &metric.metric), MOST_NAMED)))
}
