//! What metrics have said of their own values.

use std::collections::BTreeMap;

/// The warnings of a table of samples, by the name of the metric.
#[derive(Debug, Clone, Default)]
pub(crate) struct MetricWarnings(BTreeMap<String, Warned>);

/// The rows of which one metric warned. Only the first keeps its text.
#[derive(Debug, Clone)]
pub(crate) struct Warned {
    is_warned: Vec<bool>,
    pub first_row: usize,
    pub first_text: String,
}

impl Warned {
    pub fn rows(&self) -> impl Iterator<Item = usize> {
        (0..self.is_warned.len()).filter(|&row| self.is_warned[row])
    }
}

impl MetricWarnings {
    /// Rows may come in any order, and more than once.
    pub fn add(&mut self, metric: &str, row: usize, text: &str) {
        let first = || Warned { is_warned: Vec::new(), first_row: row, first_text: text.into() };
        let warned = self.0.entry(metric.into()).or_insert_with(first);
        if row < warned.first_row {
            warned.first_row = row;
            warned.first_text = text.into();
        }
        if row >= warned.is_warned.len() {
            warned.is_warned.resize(row + 1, false);
        }
        warned.is_warned[row] = true;
    }

    /// Adds the warnings of a part of the table. `rows` holds the place in the table of each of its rows, in order.
    pub fn add_part(&mut self, part: &Self, rows: &[usize]) {
        for (metric, warned) in &part.0 {
            for row in warned.rows() {
                self.add(metric, rows[row], &warned.first_text);
            }
        }
    }

    /// Those of these rows, by their places among them.
    pub fn of_rows(&self, rows: &[usize]) -> Self {
        let mut kept = Self::default();
        for (metric, warned) in &self.0 {
            for place in (0..rows.len()).filter(|&place| warned.is_warned.get(rows[place]) == Some(&true)) {
                kept.add(metric, place, &warned.first_text);
            }
        }
        kept
    }

    /// Adds to a metric the warnings of one that it is computed from.
    pub fn pass_on(&mut self, warned: Option<Warned>, metric: &str) {
        let Some(warned) = warned else { return };
        for row in warned.rows() {
            self.add(metric, row, &warned.first_text);
        }
    }

    pub fn of(&self, metric: &str) -> Option<&Warned> {
        self.0.get(metric)
    }
}
