//! Why levels may share nothing whether or not they were copied: other heights, or other alphabets.

use std::collections::BTreeMap;
use std::ops::Range;

use pcgkit_core::words;
use pcgkit_metrics::copies::{Foreign, foreign_tiles};

use super::{ComparedLevels, Match, PartShape};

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
    pub fn of(compared: &ComparedLevels) -> Self {
        let ComparedLevels { grids, rules, candidates, .. } = compared;
        let breadths = grids.iter().map(|grid| match (rules.shape, rules.align) {
            (PartShape::Columns, None) => grid.height(),
            (PartShape::Rows, None) => grid.width(),
            _ => 0,
        });
        let foreign =
            if compared.has_two_sources() { Some(foreign_tiles(grids, candidates.start, rules)) } else { None };
        Self { breadths: breadths.collect(), foreign }
    }

    /// Tells of a level whether it could match another of the levels `among`.
    pub fn possible(&self, compared: &ComparedLevels, among: &Range<usize>) -> impl Fn(usize) -> bool {
        let first = compared.candidates.start;
        let is_all_foreign = move |place: usize| {
            place >= first && self.foreign.as_ref().is_some_and(|foreign| foreign.shares[place - first] == 1.0)
        };
        let counts = self.count_breadths(among.clone().filter(|&place| !is_all_foreign(place)));
        move |own| {
            // A level that is itself one of `among` needs a second of its breadth.
            let needed = if among.contains(&own) { 2 } else { 1 };
            !is_all_foreign(own) && counts.get(&self.breadths[own]).is_some_and(|&count| count >= needed)
        }
    }

    pub fn warnings(&self, compared: &ComparedLevels, matches: &[Match]) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Some(warning) = self.breadth_warning(compared) {
            warnings.push(warning);
        }
        if let Some(warning) = self.alphabet_warning(compared) {
            warnings.push(warning);
        }
        let ComparedLevels { grids, rules, .. } = compared;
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
        for place in places {
            *counts.entry(self.breadths[place]).or_default() += 1;
        }
        counts
    }

    fn breadth_warning(&self, compared: &ComparedLevels) -> Option<String> {
        let of_references = self.count_breadths(compared.references.clone());
        let of_candidates = self.count_breadths(compared.candidates.clone());
        if of_references.len() == 1 && of_references.keys().eq(of_candidates.keys()) {
            return None;
        }
        let is_by_rows = compared.rules.shape == PartShape::Rows;
        let what = if is_by_rows { "widths" } else { "heights" };
        let unit = if is_by_rows { "columns" } else { "rows" };
        let end = if is_by_rows { "left" } else { "bottom" };
        let sizes = |counts: &BTreeMap<usize, usize>| match Vec::from_iter(counts.keys()).as_slice() {
            [least, _, _, .., greatest] => format!("{least} to {greatest}"),
            few => words::list(few.iter().map(ToString::to_string)),
        };
        let mut facts = format!("{} {unit} in {}", sizes(&of_references), compared.reference_name);
        if compared.has_two_sources() {
            facts += &format!(", {} in {}", sizes(&of_candidates), compared.candidate_name);
        }
        // With one source, a level is itself among the references of its breadth.
        let needed = if compared.has_two_sources() { 1 } else { 2 };
        let alone =
            of_candidates.iter().filter(|(breadth, _)| of_references.get(breadth).is_none_or(|&count| count < needed));
        let effect = match alone.map(|(_, count)| count).sum() {
            0 => "some pairs cannot match".into(),
            all if all == compared.candidates.len() => "no match is possible".into(),
            some => format!("some pairs cannot match, and the length is undefined for {}", words::count(some, "level")),
        };
        Some(format!(
            "the {what} differ ({facts}), so {effect}. Crop each corpus with its option `{unit}=A..B`, or use \
            --align {end} or --shape rect"
        ))
    }

    fn alphabet_warning(&self, compared: &ComparedLevels) -> Option<String> {
        let Foreign { tiles, shares } = self.foreign.as_ref()?;
        let share = shares.iter().sum::<f64>() / shares.len() as f64;
        let is_notable = share >= NOTABLE_SHARE || shares.contains(&1.0);
        if !is_notable {
            return None;
        }
        let mut named: Vec<String> = tiles.iter().take(MOST_TILES_NAMED).map(|tile| format!("`{tile}`")).collect();
        if tiles.len() > MOST_TILES_NAMED {
            named.push(format!("{} more", tiles.len() - MOST_TILES_NAMED));
        }
        let reference = compared.reference_name;
        let candidate = compared.candidate_name;
        let effect = match share {
            1.0 => "no match is possible".into(),
            _ => format!("{} of its {}s cannot match", words::percent(share), compared.rules.shape.unit()),
        };
        Some(format!(
            "the alphabets differ: {candidate} has tiles that {reference} lacks ({}), so {effect}. The option \
                `fold=true` on both corpora compares classes of tile instead",
            words::list(named)
        ))
    }
}
