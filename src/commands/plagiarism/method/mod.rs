//! Plagiarism: the largest part that each level has in common with another.
//!
//! This is "Plagiarism As Selection Criterion" in Summerville, "Expanding Expressive Range: Evaluation
//! Methodologies for Procedural Content Generation". The paper does not say what a copied part is. We take
//! a run of identical columns, as its figures show, and offer rows and rectangles for other kinds of level.

mod found;
mod obstacles;

use std::ops::Range;

use pcgkit_metrics::copies::{self, Question, Rules};
pub use pcgkit_metrics::copies::{Align as PartAlign, Shape as PartShape};

pub use self::found::{Copying, Duplicate, Match, MatchSide, Plagiarism, WorstPair};
use self::obstacles::Obstacles;
use crate::commands::shared::defaults;
use crate::sample::{Level, LevelSet, Sampling, find_exemplar};
use crate::{Result, Source, TileGrid, bail};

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
    if options.min_distinct == 0 || options.min_length == 0 {
        bail!("--min-distinct and --min-length must be at least 1");
    }
    let reference = LevelSet::of(reference, options.samples, sampling)?;
    let ids = || reference.levels.iter().map(|level| level.id.as_str());
    let exemplar = options.exemplar.as_ref().map(|id| find_exemplar(id, ids(), &reference.name)).transpose()?;
    let candidate = candidate.map(|source| LevelSet::of(source, options.samples, sampling)).transpose()?;
    if candidate.is_none() && reference.levels.len() < 2 {
        bail!("{} has only one level, so none to compare it with; name a second source", reference.name);
    }
    let mut found = Comparison::new(&reference, candidate.as_ref(), options).run(
        exemplar,
        options.by == PartSize::Share,
        sampling,
    )?;
    found.warnings.splice(0..0, [reference].into_iter().chain(candidate).flat_map(|set| set.warnings));
    Ok(found)
}

/// The levels of both sources in one list. With one source, the candidates are the references.
struct Comparison<'a> {
    levels: Vec<&'a Level>,
    grids: Vec<&'a TileGrid>,
    references: Range<usize>,
    candidates: Range<usize>,
    names: [&'a str; 2],
    rules: Rules,
}

impl<'a> Comparison<'a> {
    fn new(reference: &'a LevelSet, candidate: Option<&'a LevelSet>, options: &PlagiarismOptions) -> Self {
        let levels: Vec<&Level> = [reference].into_iter().chain(candidate).flat_map(|set| &set.levels).collect();
        let references = 0..reference.levels.len();
        let PlagiarismOptions { shape, min_distinct, min_length, mirror, align, .. } = *options;
        Self {
            grids: levels.iter().map(|level| &*level.grid).collect(),
            candidates: candidate.map_or(0, |_| references.end)..levels.len(),
            names: [&reference.name, &candidate.unwrap_or(reference).name],
            rules: Rules { shape, min_distinct, min_length, mirror, align },
            levels,
            references,
        }
    }

    fn has_two_sources(&self) -> bool {
        self.references != self.candidates
    }

    fn run(&self, exemplar: Option<usize>, by_share: bool, sampling: &Sampling) -> Result<Plagiarism> {
        let (references, candidates) = (&self.references, &self.candidates);
        let nothing = 0..0;
        let other_way = if self.has_two_sources() { references } else { &nothing };
        let questions = [
            (candidates, references),
            (other_way, candidates),
            (other_way, references),
            (exemplar.map_or(&nothing, |_| candidates), &exemplar.map_or(0..0, |place| place..place + 1)),
        ]
        .map(|(of, among)| Question { of: of.clone(), among: among.clone() });
        let (answers, (obstacles, duplicates)) = rayon::join(
            || copies::find(&self.grids, &questions, &self.rules, sampling.progress_by_share(self.grids.len())),
            || (Obstacles::of(self), self.duplicates()),
        );
        let answers = answers?;
        let matches = |index: usize| -> Vec<Match> {
            let Question { of, among } = &questions[index];
            let is_possible = obstacles.possible(self, among);
            let rows = of.clone().zip(&answers[index]).filter(|(own, _)| *among != (*own..own + 1));
            let mut rows: Vec<_> = rows.map(|(own, finding)| self.match_of(own, finding, is_possible(own))).collect();
            // Sorting is stable, so among equals the first level stays first.
            rows.sort_by(|a, b| b.badness(by_share).total_cmp(&a.badness(by_share)).then_with(|| a.tie_break(b)));
            rows
        };
        let [matches, copies_of, own, exemplar_matches] = std::array::from_fn(matches);
        let references_copied: Vec<Match> = copies_of.into_iter().map(Match::swapped).collect();

        let worst = |rows: &[Match], key: fn(&Match) -> Option<f64>| {
            let found = rows.iter().filter(|row| row.length > Some(0));
            found.min_by(|a, b| key(b).unwrap_or(0.0).total_cmp(&key(a).unwrap_or(0.0))).cloned()
        };
        let length: fn(&Match) -> _ = |row| row.length.map(|length| length as f64);
        let mut criteria = vec![
            ("longest", worst(&matches, length)),
            ("candidate-share", worst(&matches, |row| row.candidate.as_ref()?.share)),
            ("reference-share", worst(&references_copied, |row| row.reference.as_ref()?.share)),
            ("exemplar", worst(&exemplar_matches, |_| None)),
            ("yardstick", worst(&own, |_| None)),
        ];
        criteria.swap(0, usize::from(by_share));
        let named =
            |(criterion, pair): (&str, Option<Match>)| Some(WorstPair { criterion: criterion.into(), pair: pair? });

        let yardstick = (!own.is_empty()).then(|| Copying::of(&own));
        let limit = yardstick.as_ref().and_then(|yardstick| yardstick.max_length);
        Ok(Plagiarism {
            reference: self.names[0].into(),
            candidate: self.has_two_sources().then(|| self.names[1].into()),
            n_reference: references.len(),
            n_candidate: candidates.len(),
            unit: self.rules.shape.unit().into(),
            copying: Copying::of(&matches),
            n_above_yardstick: limit.map(|_| matches.iter().filter(|row| row.length > limit).count()),
            yardstick,
            criteria: criteria.into_iter().filter_map(named).collect(),
            warnings: obstacles.warnings(self, &matches),
            duplicates,
            matches,
            references: references_copied,
            exemplar: exemplar_matches,
            reference_matches: own,
        })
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
