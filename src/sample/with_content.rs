//! Samples that keep their content, for the analyses that compare it.

use std::sync::Arc;

use crate::{Artifact, Samples};

/// Samples with the content of each that has any.
#[derive(Clone)]
pub(crate) struct WithContent {
    pub samples: Samples,
    /// One for each row, or none at all where they are not needed.
    pub contents: Vec<Option<Arc<dyn Artifact>>>,
}

impl WithContent {
    pub fn none(samples: Samples) -> Self {
        Self { samples, contents: Vec::new() }
    }

    pub fn keeping_rows(&self, rows: &[usize]) -> Self {
        let contents = rows.iter().filter_map(|&row| self.contents.get(row).cloned()).collect();
        Self { samples: self.samples.keeping_rows(rows), contents }
    }
}
