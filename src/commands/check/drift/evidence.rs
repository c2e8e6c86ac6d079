//! The permutation tests behind a verdict: of all columns together, of each metric, and of each rate.
//!
//! The three share the level equally. Rates have a share of their own, so that a few new failures are not lost among
//! the tests of many metrics.

use pcgkit_stats::energy;
use pcgkit_stats::scale::{Scale, Standardised, standardise};
use pcgkit_stats::shift::{self, Column, Design, Scores};
use pcgkit_stats::summary::{Summary, defined};

use super::columns::TestColumn;
use crate::Result;

/// More rows than this are thinned evenly.
pub(super) const MOST_ROWS: usize = 20_000;
/// The same for the test of all columns together, whose time grows with the square of the rows.
const MOST_ROWS_TOGETHER: usize = 2500;

pub(super) struct Evidence {
    pub together: Finding,
    /// One for each column.
    pub alone: Vec<(Finding, Scores)>,
}

#[derive(Clone, Copy)]
pub(super) struct Finding {
    /// The unbiased energy distance, in pooled standard deviations.
    pub energy: f64,
    /// Corrected for all the tests.
    pub p_value: f64,
}

impl Evidence {
    pub fn gather(
        columns: &[TestColumn],
        design: Design,
        permutations: usize,
        seed: u64,
        watch: &mut dyn FnMut(f64) -> Result<()>,
    ) -> Result<Self> {
        let before: Vec<Vec<f64>> = columns.iter().map(|column| thinned(&column.before, MOST_ROWS)).collect();
        let after: Vec<Vec<f64>> = columns.iter().map(|column| thinned(&column.after, MOST_ROWS)).collect();
        let scaled = filled_and_scaled(&before, &after);
        let scaled_columns = side_by_side(&scaled.reference, &scaled.candidate);
        let raw_columns = side_by_side(&before, &after);

        let (rates, metrics): (Vec<usize>, Vec<usize>) =
            (0..columns.len()).partition(|&column| columns[column].is_rate);
        let families: Vec<Vec<usize>> = [metrics, rates].into_iter().filter(|family| !family.is_empty()).collect();
        let corrected = |p_value: f64| (p_value * (1 + families.len()) as f64).min(1.0);

        let untested = |column: &Column| (Finding { energy: column.energy(design), p_value: 1.0 }, Scores::default());
        let mut alone: Vec<(Finding, Scores)> = scaled_columns.iter().map(untested).collect();
        let mut done = 0.0;
        for family in &families {
            let share = family.len() as f64 / (columns.len() + 1) as f64;
            let members: Vec<Column> = family.iter().map(|&column| raw_columns[column]).collect();
            let shifts =
                shift::test_columns(&members, design, permutations, seed, &mut |part| watch(done + part * share))?;
            for (&column, shift) in family.iter().zip(shifts) {
                let (finding, scores) = &mut alone[column];
                finding.p_value = corrected(shift.p_value);
                *scores = shift.scores;
            }
            done += share;
        }
        let together = test_together(&scaled_columns, design, permutations, seed)?;
        watch(1.0)?;
        Ok(Self { together: Finding { p_value: corrected(together.p_value), ..together }, alone })
    }

    pub fn least_p_value(&self) -> f64 {
        self.alone.iter().map(|(finding, _)| finding.p_value).fold(self.together.p_value, f64::min)
    }
}

fn test_together(columns: &[Column], design: Design, permutations: usize, seed: u64) -> Result<Finding> {
    if design == Design::Paired {
        let found = shift::paired_energy(columns, permutations, seed);
        return Ok(Finding { energy: found.unbiased, p_value: found.p_value });
    }
    let before: Vec<Vec<f64>> = columns.iter().map(|column| thinned(column.before, MOST_ROWS_TOGETHER)).collect();
    let after: Vec<Vec<f64>> = columns.iter().map(|column| thinned(column.after, MOST_ROWS_TOGETHER)).collect();
    let found = energy::test(&before, &after, permutations, seed)?;
    Ok(Finding { energy: found.unbiased.unwrap_or_default(), p_value: found.p_value.unwrap_or(1.0) })
}

/// A missing value takes its column's mean. Both steps treat the two sides alike, so the tests stay exact.
fn filled_and_scaled(before: &[Vec<f64>], after: &[Vec<f64>]) -> Standardised {
    let mut filled_before = Vec::new();
    let mut filled_after = Vec::new();
    for (before, after) in before.iter().zip(after) {
        let mean = defined(Summary::of(&[before.as_slice(), after].concat()).mean).unwrap_or_default();
        let filled = |values: &[f64]| values.iter().map(|&value| defined(value).unwrap_or(mean)).collect::<Vec<f64>>();
        filled_before.push(filled(before));
        filled_after.push(filled(after));
    }
    standardise(&filled_before, &filled_after, Scale::Pooled)
}

fn side_by_side<'a>(before: &'a [Vec<f64>], after: &'a [Vec<f64>]) -> Vec<Column<'a>> {
    before.iter().zip(after).map(|(before, after)| Column { before, after }).collect()
}

/// At most `most` evenly spaced values.
fn thinned(values: &[f64], most: usize) -> Vec<f64> {
    let rows = values.len().min(most);
    (0..rows).map(|row| values[row * values.len() / rows]).collect()
}
