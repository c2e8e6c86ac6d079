//! Plagiarism: the largest part that each level has in common with another.
//!
//! This is "Plagiarism As Selection Criterion" in Summerville, "Expanding Expressive Range: Evaluation
//! Methodologies for Procedural Content Generation". The paper does not say what a copied part is. We take
//! a run of identical columns, as its figures show, and offer rows and rectangles for other kinds of level.

mod found;
mod obstacles;

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use pcgkit_core::bail_option;
use pcgkit_metrics::copies::{self, Finding, Question, Rules};
pub use pcgkit_metrics::copies::{Align as PartAlign, Shape as PartShape};

pub use self::found::{Copying, Duplicate, Match, MatchSide, Plagiarism, WorstPair};
use self::obstacles::Obstacles;
use crate::commands::shared::defaults;
use crate::sample::{Level, LevelSet, Sampling, check_exemplar, find_exemplar};
use crate::{Result, Source, TileGrid, bail};

const YARDSTICK_QUANTILE: f64 = 0.95;
const FEWEST_FOR_QUANTILE: usize = 4;

/// What makes one copied part worse than another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum PartSize {
    /// Its columns, rows or tiles.
    Length,
    /// Its share of the level.
    Share,
}

/// The settings of [`plagiarism`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct PlagiarismOptions {
    /// What counts as a copied part.
    pub shape: PartShape,
    /// A part with fewer different columns (or rows) does not count.
    pub min_distinct: usize,
    /// A shorter run, or a rectangle with a shorter side, does not count towards coverage.
    pub min_length: usize,
    /// Whether a part may be flipped from left to right.
    pub mirror: bool,
    /// Crops all levels to the least height (for rows, width), keeping this end.
    pub align: Option<PartAlign>,
    /// What makes one part worse than another.
    pub by: PartSize,
    /// The id of a reference level whose worst copy is wanted.
    pub exemplar: Option<String>,
    /// Samples of each generator.
    pub samples: usize,
    /// Chooses their seeds.
    pub seed: u64,
}

impl Default for PlagiarismOptions {
    fn default() -> Self {
        Self {
            shape: PartShape::Columns,
            min_distinct: 1,
            min_length: 8,
            mirror: false,
            align: None,
            by: PartSize::Length,
            exemplar: None,
            samples: defaults::SAMPLES,
            seed: 0,
        }
    }
}

impl PlagiarismOptions {
    /// Refuses what [`plagiarism`] would, without sampling.
    pub(super) fn check(&self, reference: &Source, candidate: Option<&Source>) -> Result<()> {
        if self.min_distinct == 0 || self.min_length == 0 {
            let option = if self.min_distinct == 0 { "min-distinct" } else { "min-length" };
            bail_option!(option, "--min-distinct and --min-length must be at least 1");
        }
        for source in [reference].into_iter().chain(candidate) {
            LevelSet::check(source)?;
        }
        match &self.exemplar {
            Some(id) => check_exemplar(id, reference, self.samples),
            None => Ok(()),
        }
    }
}

/// Finds what each level of `candidate` has copied from `reference`, or without one, what the levels of
/// `reference` have copied from each other.
pub fn plagiarism(reference: &Source, candidate: Option<&Source>, options: &PlagiarismOptions) -> Result<Plagiarism> {
    plagiarism_with(reference, candidate, options, &Sampling { seed: options.seed, ..Sampling::default() })
}

pub(crate) fn plagiarism_with(
    reference: &Source,
    candidate: Option<&Source>,
    options: &PlagiarismOptions,
    sampling: &Sampling,
) -> Result<Plagiarism> {
    options.check(reference, candidate)?;
    let has_pieces = reference.labels().wholes.is_some();
    let search_to_come = sampling.progress.stage_to_come("comparing");
    let reference = LevelSet::of(reference, options.samples, sampling)?;
    let ids = || reference.levels.iter().map(|level| level.id.as_str());
    let exemplar = options.exemplar.as_ref().map(|id| find_exemplar(id, ids(), &reference.name)).transpose()?;
    let candidate = candidate.map(|source| LevelSet::of(source, options.samples, sampling)).transpose()?;
    if candidate.is_none() && reference.levels.len() < 2 {
        bail!("{} has only one level, so none to compare it with; name a second source", reference.name);
    }
    drop(search_to_come);
    let mut found = ComparedLevels::new(&reference, candidate.as_ref(), options).run(exemplar, sampling)?;
    let mut warnings = reference.warnings;
    if let Some(candidate) = candidate {
        warnings.extend(candidate.warnings);
    }
    if has_pieces {
        warnings.push(format!(
            "pieces of one level of {} are compared with each other, and those that overlap look like copies; this search \
             needs no `window=`",
            reference.name
        ));
    }
    warnings.append(&mut found.warnings);
    found.warnings = warnings;
    Ok(found)
}

/// The levels of both sources in one list. With one source, the candidates are the references.
struct ComparedLevels<'a> {
    levels: Vec<&'a Level>,
    grids: Vec<&'a TileGrid>,
    references: Range<usize>,
    candidates: Range<usize>,
    reference_name: &'a str,
    candidate_name: &'a str,
    rules: Rules,
    by: PartSize,
}

/// The largest shared parts, each list with the worst first.
struct Matches {
    /// What each candidate copies from the reference.
    of_candidates: Vec<Match>,
    /// What is copied from each reference level. Empty with one source.
    of_references: Vec<Match>,
    /// What each reference level shares with the others. Empty with one source.
    within_reference: Vec<Match>,
    /// What each candidate copies from the exemplar, if there is one.
    with_exemplar: Vec<Match>,
}

impl Matches {
    /// The worst pair by each criterion that has one, starting with the criterion that `by` names.
    fn worst_pairs(&self, by: PartSize) -> Vec<WorstPair> {
        let worst = |criterion: &str, matches: &[Match], size: fn(&Match) -> Option<f64>| {
            let copies = matches.iter().filter(|found| found.length > Some(0));
            // Of equals, `min_by` takes the first and `max_by` the last.
            let pair = copies.min_by(|a, b| size(b).unwrap_or(0.0).total_cmp(&size(a).unwrap_or(0.0)))?;
            Some(WorstPair { criterion: criterion.into(), pair: pair.clone() })
        };
        let first = |criterion: &str, matches: &[Match]| {
            let pair = matches.iter().find(|found| found.length > Some(0))?;
            Some(WorstPair { criterion: criterion.into(), pair: pair.clone() })
        };
        let longest = worst("longest", &self.of_candidates, |found| found.length.map(|length| length as f64));
        let candidate_share = worst("candidate-share", &self.of_candidates, |found| found.candidate.as_ref()?.share);
        let mut pairs = match by {
            PartSize::Length => vec![longest, candidate_share],
            PartSize::Share => vec![candidate_share, longest],
        };
        pairs.push(worst("reference-share", &self.of_references, |found| found.reference.as_ref()?.share));
        pairs.push(first("exemplar", &self.with_exemplar));
        pairs.push(first("yardstick", &self.within_reference));
        pairs.into_iter().flatten().collect()
    }
}

/// A high quantile of what reference levels share. One pair never sets it, unless there are hardly any others.
fn yardstick_length(matches: &[Match]) -> Option<usize> {
    let mut pairs = HashSet::new();
    let mut lengths = Vec::new();
    for found in matches {
        let mut is_counted = true;
        if let (Some(own), Some(other)) = (&found.candidate, &found.reference) {
            let is_duplicate = own.share == Some(1.0) && other.share == Some(1.0);
            is_counted = !is_duplicate && pairs.insert(BTreeSet::from([&own.id, &other.id]));
        }
        if is_counted {
            lengths.extend(found.length);
        }
    }
    lengths.sort_unstable();
    match lengths.len() {
        ..FEWEST_FOR_QUANTILE => matches.iter().filter_map(|found| found.length).max(),
        count => Some(lengths[(YARDSTICK_QUANTILE * (count - 1) as f64) as usize]),
    }
}

impl<'a> ComparedLevels<'a> {
    fn new(reference: &'a LevelSet, candidate: Option<&'a LevelSet>, options: &PlagiarismOptions) -> Self {
        let levels: Vec<&Level> = [reference].into_iter().chain(candidate).flat_map(|set| &set.levels).collect();
        let references = 0..reference.levels.len();
        let first_candidate = if candidate.is_some() { references.end } else { 0 };
        let PlagiarismOptions { shape, min_distinct, min_length, mirror, align, by, .. } = *options;
        Self {
            grids: levels.iter().map(|level| &*level.grid).collect(),
            candidates: first_candidate..levels.len(),
            reference_name: &reference.name,
            candidate_name: &candidate.unwrap_or(reference).name,
            rules: Rules { shape, min_distinct, min_length, mirror, align },
            by,
            levels,
            references,
        }
    }

    fn has_two_sources(&self) -> bool {
        self.references != self.candidates
    }

    fn run(&self, exemplar: Option<usize>, sampling: &Sampling) -> Result<Plagiarism> {
        let (matches, obstacles, duplicates) = self.search(exemplar, sampling)?;
        let yardstick =
            if matches.within_reference.is_empty() { None } else { Some(Copying::of(&matches.within_reference)) };
        let yardstick_length = yardstick_length(&matches.within_reference);
        let count_above =
            |limit: usize| matches.of_candidates.iter().filter(|found| found.length > Some(limit)).count();
        Ok(Plagiarism {
            reference: self.reference_name.into(),
            candidate: if self.has_two_sources() { Some(self.candidate_name.into()) } else { None },
            n_reference: self.references.len(),
            n_candidate: self.candidates.len(),
            unit: self.rules.shape.unit().into(),
            copying: Copying::of(&matches.of_candidates),
            yardstick_length,
            n_above_yardstick: yardstick_length.map(count_above),
            yardstick,
            criteria: matches.worst_pairs(self.by),
            warnings: obstacles.warnings(self, &matches.of_candidates),
            duplicates,
            matches: matches.of_candidates,
            references: matches.of_references,
            exemplar: matches.with_exemplar,
            reference_matches: matches.within_reference,
        })
    }

    /// Asks all questions in one search, which prepares the levels once.
    fn search(&self, exemplar: Option<usize>, sampling: &Sampling) -> Result<(Matches, Obstacles, Vec<Duplicate>)> {
        let separate_references = if self.has_two_sources() { self.references.clone() } else { 0..0 };
        let of_candidates = Question { of: self.candidates.clone(), among: self.references.clone() };
        let of_references = Question { of: separate_references.clone(), among: self.candidates.clone() };
        let within_reference = Question { of: separate_references, among: self.references.clone() };
        let with_exemplar = match exemplar {
            Some(place) => Question { of: self.candidates.clone(), among: place..place + 1 },
            None => Question { of: 0..0, among: 0..0 },
        };
        let questions = [of_candidates, of_references, within_reference, with_exemplar];

        let stage = sampling.progress.stage_by_share("searching for copies");
        let (answers, (obstacles, duplicates)) = rayon::join(
            || copies::find(&self.grids, &questions, &self.rules, |share| stage.reach(share)),
            || (Obstacles::of(self), self.duplicates()),
        );
        let answers = answers?;

        let [of_candidates, of_references, within_reference, with_exemplar] =
            std::array::from_fn(|index| self.worst_first(&questions[index], &answers[index], &obstacles));
        let of_references = of_references.into_iter().map(Match::swapped).collect();
        Ok((Matches { of_candidates, of_references, within_reference, with_exemplar }, obstacles, duplicates))
    }

    /// A match for each level that the question is about, unless that level is the only one that it may match.
    fn worst_first(&self, question: &Question, findings: &[Finding], obstacles: &Obstacles) -> Vec<Match> {
        let is_possible = obstacles.possible(self, &question.among);
        let mut matches = Vec::new();
        for (own, finding) in question.of.clone().zip(findings) {
            if question.among != (own..own + 1) {
                matches.push(self.match_of(own, finding, is_possible(own)));
            }
        }
        // Sorting is stable, so among equals the first level stays first.
        matches.sort_by(|a, b| b.badness(self.by).total_cmp(&a.badness(self.by)).then_with(|| a.tie_break(b)));
        matches
    }

    fn duplicates(&self) -> Vec<Duplicate> {
        let firsts = copies::first_duplicates(&self.grids);
        let duplicate = |place: usize| Duplicate {
            candidate: self.levels[place].id.clone(),
            same_as: self.levels[firsts[place]].id.clone(),
            of_reference: !self.candidates.contains(&firsts[place]),
        };
        self.candidates.clone().filter(|&place| firsts[place] != place).map(duplicate).collect()
    }
}
