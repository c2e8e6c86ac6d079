//! Measurements without the content that they came from.

use std::sync::Arc;

use super::table::{self, Column, Table, Texts, Values};
use crate::io::{Remarks, some_of};
use crate::{MetricSpec, Result, Status, bail};

/// Named columns of numbers, with an id for each row.
#[derive(Debug, Clone)]
pub struct MetricTable {
    pub(crate) name: String,
    pub(crate) ids: Arc<Texts>,
    columns: Arc<[(MetricSpec, Vec<f64>)]>,
    /// How each row's sample ended.
    pub(crate) status: Arc<[Status]>,
    /// The columns that are no default metrics: labels, the seed and the parameters.
    pub(crate) others: Arc<[Column]>,
    pub(crate) remarks: Remarks,
}

impl MetricTable {
    /// A table with one value per id in each column; NaN stands for undefined.
    pub fn new(name: &str, ids: Vec<String>, columns: Vec<(MetricSpec, Vec<f64>)>) -> Result<Self> {
        Self::with_ids(name, ids.into(), columns)
    }

    fn with_ids(name: &str, ids: Texts, columns: Vec<(MetricSpec, Vec<f64>)>) -> Result<Self> {
        if let Some((spec, values)) = columns.iter().find(|(_, values)| values.len() != ids.len()) {
            bail!("column `{}` of {name} has {} values for {} ids", spec.name, values.len(), ids.len());
        }
        let (status, (others, remarks)) = (vec![Status::Ok; ids.len()].into(), Default::default());
        Ok(Self { name: name.into(), ids: ids.into(), columns: columns.into(), status, others, remarks })
    }

    /// A column takes the bounds of the metric of its name in `known`, if it keeps within them.
    pub(super) fn from_files(name: &str, read: Table, known: &[MetricSpec]) -> Result<Self> {
        let ids = read.ids();
        let (mut columns, mut others, mut status) = (Vec::new(), Vec::new(), vec![Status::Ok; ids.len()]);
        for column in read.columns {
            match column.values {
                Values::Numbers(values) if table::is_default_metric(&column.name) => {
                    columns.push((column_spec(&column.name, &values, known), values));
                    continue;
                }
                Values::Numbers(ref values) => {
                    columns.push((column_spec(&column.name, values, known).on_request(), values.clone()));
                }
                Values::Labels { ref texts, .. } if column.name == "status" => {
                    status = texts.iter().map(|text| parse_status(text)).collect()
                }
                Values::Labels { .. } => {}
            }
            others.push(column);
        }
        let mut remarks = read.remarks;
        let is_label =
            |column: &&Column| matches!(column.values, Values::Labels { .. }) && table::is_default_metric(&column.name);
        let labels = some_of(others.iter().filter(is_label).map(|column| &column.name), 8);
        if !columns.iter().any(|(spec, _)| spec.by_default) {
            let causes = others.iter().filter(is_label).filter_map(label_cause);
            bail!(
                "{name} has no column of numbers to take as a metric{}",
                causes.take(3).map(|cause| format!("; {cause}")).collect::<String>()
            );
        }
        if !labels.is_empty() {
            remarks.note(format!("{name}: columns of text are labels, not metrics: {labels}"));
        }
        remarks.abridge();
        Ok(Self { status: status.into(), others: others.into(), remarks, ..Self::with_ids(name, ids, columns)? })
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn specs(&self) -> Vec<MetricSpec> {
        self.columns.iter().map(|(spec, _)| spec.clone()).collect()
    }

    /// The named columns, each once. Case, spaces and hyphens in a name do not matter.
    pub(crate) fn select(&self, names: &[impl AsRef<str>]) -> Result<Vec<&(MetricSpec, Vec<f64>)>> {
        let offered: Vec<&str> = self.columns.iter().map(|(spec, _)| spec.name.as_str()).collect();
        let mut spelt = Vec::new();
        for name in names.iter().map(AsRef::as_ref) {
            let is_like = |other: &str| table::key(other) == table::key(name);
            let found =
                offered.iter().find(|&&offer| offer == name).or_else(|| offered.iter().find(|offer| is_like(offer)));
            if found.is_none()
                && let Some(cause) = self.others.iter().filter(|column| is_like(&column.name)).find_map(label_cause)
            {
                bail!("{}: {cause}", self.name);
            }
            spelt.push(found.copied().unwrap_or(name));
        }
        let places = super::metric_set::places(&spelt, &offered, &self.name)?;
        Ok(places.into_iter().map(|place| &self.columns[place]).collect())
    }
}

fn column_spec(name: &str, values: &[f64], known: &[MetricSpec]) -> MetricSpec {
    let mut spec = MetricSpec::new(name, "A column of the table.");
    let holds = |known: &&MetricSpec| {
        known.name == name && values.iter().all(|&value| value.is_nan() || known.clamp(value) == value)
    };
    let share = MetricSpec::new(name, "").between(0.0, 1.0);
    if let Some(known) = known.iter().chain(name.starts_with("tag:").then_some(&share)).find(holds) {
        (spec.min, spec.max) = (known.min, known.max);
    }
    spec
}

fn label_cause(column: &Column) -> Option<String> {
    let Values::Labels { cause, .. } = &column.values else { return None };
    Some(format!("column `{}` holds labels, since {cause}", column.name))
}

fn parse_status(text: &str) -> Status {
    let failures = [Status::Error, Status::Crash, Status::Timeout];
    failures.into_iter().find(|status| status.name().eq_ignore_ascii_case(text)).unwrap_or(Status::Ok)
}
