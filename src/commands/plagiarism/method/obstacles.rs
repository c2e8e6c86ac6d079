//! Why levels may share nothing whether or not they were copied: other heights, or other alphabets.

use std::collections::BTreeMap;
use std::ops::Range;

use pcgkit_core::words;
use pcgkit_metrics::copies::{Foreign, foreign_tiles};

use super::{Comparison, Match, PartShape};

/// Tiles that the reference lacks are worth a warning once they are in this share of the columns.
const NOTABLE_SHARE: f64 = 0.05;
const MOST_TILES_NAMED: usize = 12;

pub(super) struct Obstacles {
    /// Each level's height (for rows, width), which two levels must share. All are 0 if they need not.
    breadths: Vec<usize>,
    /// What the candidates have and the reference lacks, if there are two sources.
    foreign: Option<Foreign>,
}

impl Obstacles {
    pub fn of(comparison: &Comparison) -> Self {
        let Comparison { grids, rules, candidates, .. } = comparison;
        let breadths = grids.iter().map(|grid| match (rules.shape, rules.align) {
            (PartShape::Columns, None) => grid.height(),
            (PartShape::Rows, None) => grid.width(),
            _ => 0,
        });
        let foreign = comparison.has_two_sources().then(|| foreign_tiles(grids, candidates.start, rules));
        Self { breadths: breadths.collect(), foreign }
    }

    /// Tells of a level whether it could match another of the levels `among`.
    pub fn possible(&self, comparison: &Comparison, among: &Range<usize>) -> impl Fn(usize) -> bool {
        let first = comparison.candidates.start;
        let is_alien = move |place: usize| {
            place >= first && self.foreign.as_ref().is_some_and(|foreign| foreign.shares[place - first] == 1.0)
        };
        let counts = self.count_breadths(among.clone().filter(|&place| !is_alien(place)));
        move |own| {
            !is_alien(own) && counts.get(&self.breadths[own]).is_some_and(|&n| n > usize::from(among.contains(&own)))
        }
    }

    pub fn warnings(&self, comparison: &Comparison, matches: &[Match]) -> Vec<String> {
        let mut warnings =
            Vec::from_iter(self.of_breadths(comparison).into_iter().chain(self.of_alphabets(comparison)));
        let Comparison { grids, rules, .. } = comparison;
        if rules.shape == PartShape::Columns && grids.iter().all(|grid| grid.height() > 2 * grid.width()) {
            warnings.push("these levels are much taller than wide; if they run upwards, use --shape rows".into());
        }
        if warnings.is_empty() && matches.iter().all(|row| row.length.unwrap_or(0) == 0) && rules.min_distinct == 1 {
            warnings.push(format!(
                "not one {} is shared. If the levels are shifted or use their tiles differently, try --shape rect, \
                 or the corpus options `rows=A..B` and `fold=true`",
                rules.shape.unit()
            ));
        }
        warnings
    }

    fn count_breadths(&self, places: impl Iterator<Item = usize>) -> BTreeMap<usize, usize> {
        let mut counts = BTreeMap::new();
        places.for_each(|place| *counts.entry(self.breadths[place]).or_default() += 1);
        counts
    }

    fn of_breadths(&self, comparison: &Comparison) -> Option<String> {
        let [theirs, ours] =
            [&comparison.references, &comparison.candidates].map(|places| self.count_breadths(places.clone()));
        if theirs.len() == 1 && theirs.keys().eq(ours.keys()) {
            return None;
        }
        let (what, unit, crop, end) = match comparison.rules.shape {
            PartShape::Rows => ("widths", "columns", "columns", "left"),
            _ => ("heights", "rows", "rows", "bottom"),
        };
        let sizes = |counts: &BTreeMap<usize, usize>| match Vec::from_iter(counts.keys()).as_slice() {
            [least, _, _, .., greatest] => format!("{least} to {greatest}"),
            few => words::list(few.iter().map(ToString::to_string)),
        };
        let [reference, candidate] = comparison.names;
        let (facts, needed) = if comparison.has_two_sources() {
            (format!("{} {unit} in {reference}, {} in {candidate}", sizes(&theirs), sizes(&ours)), 1)
        } else {
            (format!("{} {unit} in {reference}", sizes(&theirs)), 2)
        };
        let alone = ours.iter().filter(|(breadth, _)| theirs.get(breadth).is_none_or(|&count| count < needed));
        let effect = match alone.map(|(_, count)| count).sum() {
            0 => "some pairs cannot match".into(),
            all if all == comparison.candidates.len() => "no match is possible".into(),
            some => format!("some pairs cannot match, and the length is undefined for {}", words::count(some, "level")),
        };
        Some(format!(
            "the {what} differ ({facts}), so {effect}. Crop each corpus with its option `{crop}=A..B`, or use \
             --align {end} or --shape rect"
        ))
    }

    fn of_alphabets(&self, comparison: &Comparison) -> Option<String> {
        let Foreign { tiles, shares } = self.foreign.as_ref()?;
        let share = shares.iter().sum::<f64>() / shares.len() as f64;
        let mut named: Vec<String> = tiles.iter().take(MOST_TILES_NAMED).map(|tile| format!("`{tile}`")).collect();
        named.extend((tiles.len() > MOST_TILES_NAMED).then(|| format!("{} more", tiles.len() - MOST_TILES_NAMED)));
        let [reference, candidate] = comparison.names;
        let effect = match share {
            1.0 => "no match is possible".into(),
            _ => format!("{} of its {}s cannot match", words::percent(share), comparison.rules.shape.unit()),
        };
        (share >= NOTABLE_SHARE || shares.contains(&1.0)).then(|| {
            format!(
                "the alphabets differ: {candidate} has tiles that {reference} lacks ({}), so {effect}. The option \
                 `fold=true` on both corpora compares classes of tile instead",
                words::list(named)
            )
        })
    }
}
