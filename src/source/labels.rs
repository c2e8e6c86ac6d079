//! Where the rows of a corpus or a table belong: to which run, which step and which whole level.

use std::sync::Arc;

use pcgkit_core::words;
use pcgkit_stats::grouped::Units;
use pcgkit_stats::summary;
use rustc_hash::FxHashMap;

/// The names of the columns that hold them.
pub(crate) const RUN: &str = "run";
pub(crate) const STEP: &str = "step";
pub(crate) const PIECE_OF: &str = "piece_of";

#[derive(Debug, Clone, Default)]
pub(crate) struct Labels {
    pub runs: Option<Names>,
    /// NaN where a table's cell is empty.
    pub steps: Option<Arc<[f64]>>,
    /// The level that each piece was cut from.
    pub wholes: Option<Names>,
}

pub(crate) static NONE: Labels = Labels { runs: None, steps: None, wholes: None };

/// A name for each row, where many rows share each.
#[derive(Debug, Clone)]
pub(crate) struct Names {
    names: Arc<[String]>,
    /// They are numbered in the order in which they first occur.
    pub of_row: Arc<[u32]>,
}

impl Names {
    pub fn of(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut numbers: FxHashMap<String, u32> = FxHashMap::default();
        let mut names = Vec::new();
        let mut of_row = Vec::new();
        for name in rows {
            let name = name.as_ref();
            if !numbers.contains_key(name) {
                numbers.insert(name.into(), names.len() as u32);
                names.push(name.to_owned());
            }
            of_row.push(numbers[name]);
        }
        Self { names: names.into(), of_row: of_row.into() }
    }

    pub fn at(&self, row: usize) -> &str {
        &self.names[self.of_row[row] as usize]
    }

    /// Each once.
    pub fn all(&self) -> &[String] {
        &self.names
    }

    pub fn units(&self, weigh_equally: bool) -> Units {
        Units { of_row: self.of_row.to_vec(), count: self.names.len(), weigh_equally }
    }

    fn of_rows(&self, rows: &[usize]) -> Self {
        Self::of(rows.iter().map(|&row| self.at(row)))
    }
}

impl Labels {
    pub fn of_rows(&self, rows: &[usize]) -> Self {
        Self {
            runs: self.runs.as_ref().map(|runs| runs.of_rows(rows)),
            steps: self.steps.as_ref().map(|steps| rows.iter().map(|&row| steps[row]).collect()),
            wholes: self.wholes.as_ref().map(|wholes| wholes.of_rows(rows)),
        }
    }

    pub fn run_count(&self) -> Option<usize> {
        self.runs.as_ref().map(|runs| runs.all().len())
    }

    /// What intervals and tests rest on, unless that is the rows: several runs, or else several whole levels.
    pub fn units(&self) -> Option<Units> {
        let are_several = |names: &&Names| names.all().len() > 1;
        let runs = self.runs.as_ref().filter(are_several).map(|runs| runs.units(true));
        runs.or_else(|| self.wholes.as_ref().filter(are_several).map(|wholes| wholes.units(false)))
    }

    /// Each step once, in order.
    pub fn distinct_steps(&self) -> Vec<f64> {
        let mut steps = summary::sorted(self.steps.as_deref().unwrap_or_default());
        steps.dedup();
        steps
    }

    /// What a user should know of how the source with this name is judged.
    pub fn note(&self, source: &str) -> Option<String> {
        let units = self.units();
        Some(match (self.run_count(), units) {
            (Some(1), _) => format!("{source} has only one run, so its intervals say nothing of how runs differ"),
            (Some(runs), _) => format!("{source} has {runs} runs, which are the unit of intervals and tests"),
            (None, Some(wholes)) => format!(
                "the pieces of {source} come from {}, which are the unit of intervals and tests",
                words::count(wholes.count, "level")
            ),
            (None, None) => return None,
        })
    }

    /// For an analysis that takes all rows as one set.
    pub fn warning_on_steps(&self, source: &str) -> Option<String> {
        let steps = self.distinct_steps();
        let [_, .., last] = steps[..] else { return None };
        Some(format!(
            "{source} pools {} steps; --where 'step == {last}' takes only the last, and `compare --by step` shows each",
            steps.len()
        ))
    }
}
