//! What the search for plagiarism returns.

use std::cmp::Ordering;
use std::sync::Arc;

use pcgkit_metrics::copies::{Area, Finding};
use serde::Serialize;

use super::{ComparedLevels, PartShape, PartSize};
use crate::TileGrid;

/// The result of [`plagiarism`](super::plagiarism). Lists of matches have the worst first.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Plagiarism {
    /// The source that may have been copied from.
    pub reference: String,
    /// The source that may have copied, or none for self-plagiarism.
    pub candidate: Option<String>,
    /// The number of reference levels.
    pub n_reference: usize,
    /// The number of candidate levels.
    pub n_candidate: usize,
    /// What lengths count: `column`, `row` or `tile`.
    pub unit: String,
    /// How much the candidates copy.
    pub copying: Copying,
    /// How much the reference levels copy from each other, if there are two sources.
    pub yardstick: Option<Copying>,
    /// The 95th percentile of the parts that reference levels share, without duplicates.
    pub yardstick_length: Option<usize>,
    /// The candidates with a longer part than that.
    pub n_above_yardstick: Option<usize>,
    /// The worst pair by each of the paper's criteria that has one.
    pub criteria: Vec<WorstPair>,
    /// The candidates that equal a reference level or an earlier candidate.
    pub duplicates: Vec<Duplicate>,
    /// The largest copied part of each candidate.
    pub matches: Vec<Match>,
    /// The worst copy of each reference level, if there are two sources.
    pub references: Vec<Match>,
    /// The largest part that each candidate shares with the exemplar, if there is one.
    pub exemplar: Vec<Match>,
    /// The matches behind the yardstick, with a reference level on both sides.
    #[serde(skip)]
    pub(crate) reference_matches: Vec<Match>,
    /// What the reader should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// The largest part that one level shares with any of some others.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Match {
    /// The level that copies. The side that was searched is absent if nothing was found.
    pub candidate: Option<MatchSide>,
    /// The level that is copied from.
    pub reference: Option<MatchSide>,
    /// The part's columns, rows or tiles. None if sizes or alphabets rule out any match.
    pub length: Option<usize>,
    /// The part's columns.
    pub width: Option<usize>,
    /// The part's rows.
    pub height: Option<usize>,
    /// How many different columns (or rows) the part has.
    pub distinct: Option<usize>,
    /// Whether it is one column (or row) repeated, like flat ground.
    pub flat: bool,
    /// Whether it is flipped from left to right.
    pub mirrored: bool,
}

/// One of the two levels of a [`Match`].
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct MatchSide {
    /// The level's id.
    pub id: String,
    /// Its seed, if a generator made it.
    pub seed: Option<u32>,
    /// The part's first row if the shape is rows, else its first column.
    pub offset: Option<usize>,
    /// The part's first column.
    pub x: Option<usize>,
    /// The part's first row.
    pub y: Option<usize>,
    /// The part's length over the level's.
    pub share: Option<f64>,
    /// The share of the level that lies in any copied part. Only the level that was asked about has it.
    pub covered: Option<f64>,
    #[serde(skip)]
    pub(crate) grid: Arc<TileGrid>,
}

/// The pair that a criterion picks.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct WorstPair {
    /// `longest`, `candidate-share`, `reference-share`, `exemplar` or `yardstick`.
    pub criterion: String,
    /// The pair. For the yardstick, both are reference levels.
    #[serde(flatten)]
    pub pair: Match,
}

/// A candidate with exactly the tiles of an earlier level.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Duplicate {
    /// The candidate's id.
    pub candidate: String,
    /// The id of the first level with those tiles.
    pub same_as: String,
    /// Whether that level is of the other source.
    pub of_reference: bool,
}

/// A summary of each level's largest copied part.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Copying {
    /// The levels that could have a match.
    pub n: usize,
    /// The levels that could not.
    pub n_undefined: usize,
    /// The levels whose largest part is flat.
    pub n_flat: usize,
    /// The greatest length.
    pub max_length: Option<usize>,
    /// The mean length.
    pub mean_length: Option<f64>,
    /// The greatest share of a level.
    pub max_share: Option<f64>,
    /// The mean share of a level.
    pub mean_share: Option<f64>,
    /// The mean share of a level that lies in any copied part.
    pub mean_covered: Option<f64>,
}

impl Copying {
    pub(super) fn of(matches: &[Match]) -> Self {
        let lengths = || matches.iter().filter_map(|row| row.length);
        let sides = || matches.iter().filter_map(|row| row.candidate.as_ref());
        let n = lengths().count();
        let mean = |sum: f64| if n > 0 { Some(sum / n as f64) } else { None };
        Self {
            n,
            n_undefined: matches.len() - n,
            n_flat: matches.iter().filter(|row| row.flat).count(),
            max_length: lengths().max(),
            mean_length: mean(lengths().sum::<usize>() as f64),
            max_share: sides().filter_map(|side| side.share).reduce(f64::max),
            mean_share: mean(sides().filter_map(|side| side.share).sum()),
            mean_covered: mean(sides().filter_map(|side| side.covered).sum()),
        }
    }
}

impl Match {
    /// The greater, the worse. An undefined match is below all others.
    pub(super) fn badness(&self, by: PartSize) -> f64 {
        match by {
            PartSize::Share => self.share(),
            PartSize::Length => self.length.map_or(-1.0, |length| length as f64),
        }
    }

    pub(super) fn tie_break(&self, other: &Self) -> Ordering {
        other.length.cmp(&self.length).then(other.share().total_cmp(&self.share()))
    }

    pub(super) fn swapped(self) -> Self {
        Self { candidate: self.reference, reference: self.candidate, ..self }
    }

    fn share(&self) -> f64 {
        self.candidate.as_ref().and_then(|side| side.share).unwrap_or(-1.0)
    }
}

impl ComparedLevels<'_> {
    /// The finding about level `own`, with that level as the candidate.
    pub(super) fn match_of(&self, own: usize, finding: &Finding, is_possible: bool) -> Match {
        let part = finding.largest;
        let shape = self.rules.shape;
        let length = match part {
            Some(part) => Some(part.length),
            None if is_possible => Some(0),
            None => None,
        };
        let covered = if length.is_some() { Some(finding.covered) } else { None };
        let side = |place: usize, area: Option<Area>, covered| {
            let level = self.levels[place];
            let whole = shape.length(level.grid.width(), level.grid.height()).max(1);
            MatchSide {
                id: level.id.clone(),
                seed: level.seed,
                offset: area.map(|area| if shape == PartShape::Rows { area.y } else { area.x }),
                x: area.map(|area| area.x),
                y: area.map(|area| area.y),
                share: length.map(|length| length as f64 / whole as f64),
                covered,
                grid: level.grid.clone(),
            }
        };
        Match {
            candidate: Some(side(own, part.map(|part| part.here), covered)),
            reference: part.map(|part| side(part.other, Some(part.there), None)),
            length,
            width: part.map(|part| part.here.width),
            height: part.map(|part| part.here.height),
            distinct: part.map(|part| part.distinct),
            flat: part.is_some_and(|part| part.distinct == 1),
            mirrored: part.is_some_and(|part| part.mirrored),
        }
    }
}
