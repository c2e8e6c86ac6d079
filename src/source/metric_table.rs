//! Measurements without the content that they came from.

use std::sync::Arc;

use crate::{MetricSpec, Result, bail};

/// Named columns of numbers, with an id for each row.
#[derive(Debug, Clone)]
pub struct MetricTable {
    name: String,
    pub(crate) ids: Arc<[String]>,
    columns: Arc<[(MetricSpec, Vec<f64>)]>,
    pub(crate) warnings: Vec<String>,
}

impl MetricTable {
    /// A table with one value per id in each column; NaN stands for undefined.
    pub fn new(name: &str, ids: Vec<String>, columns: Vec<(MetricSpec, Vec<f64>)>) -> Result<Self> {
        if let Some((spec, values)) = columns.iter().find(|(_, values)| values.len() != ids.len()) {
            bail!("column `{}` of {name} has {} values for {} ids", spec.name, values.len(), ids.len());
        }
        Ok(Self { name: name.into(), ids: ids.into(), columns: columns.into(), warnings: Vec::new() })
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn specs(&self) -> Vec<MetricSpec> {
        self.columns.iter().map(|(spec, _)| spec.clone()).collect()
    }

    /// The named columns, each once.
    pub(crate) fn select(&self, names: &[impl AsRef<str>]) -> Result<Vec<&(MetricSpec, Vec<f64>)>> {
        let offered: Vec<&str> = self.columns.iter().map(|(spec, _)| spec.name.as_str()).collect();
        Ok(super::metric_set::places(names, &offered, &self.name)?
            .into_iter()
            .map(|place| &self.columns[place])
            .collect())
    }
}
