//! Measurements without the content that they came from.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use pcgkit_core::suggest;
use pcgkit_metrics::games::Question;

use super::category::{self, values_in_cell};
use super::definitions::Definitions;
use super::labels::{Labels, STEP};
use super::metric_set::unknown_metric;
use super::of_sample::{FAILED, Fingerprint, failed_spec};
use super::selection::{self, Offer, Selection};
use super::table::{self, Column, Table, Texts, Values};
use crate::io::{Remarks, some_of};
use crate::{Error, MetricSpec, Result, Status, bail, kinds};

/// Named columns of numbers, with an id for each row.
#[derive(Debug, Clone)]
pub struct MetricTable {
    pub(crate) name: String,
    pub(crate) ids: Arc<Texts>,
    columns: Arc<[MetricColumn]>,
    /// How each row's sample ended.
    pub(crate) status: Arc<[Status]>,
    /// The columns that are no default metrics: labels, the seed and the parameters.
    pub(crate) others: Arc<[Column]>,
    pub(crate) labels: Labels,
    pub(crate) remarks: Remarks,
    pub(super) definitions: Definitions,
}

/// One value for each row, with NaN for undefined.
#[derive(Debug, Clone)]
pub(crate) struct MetricColumn {
    pub spec: MetricSpec,
    pub values: Vec<f64>,
}

impl MetricTable {
    /// A table with one value per id in each column; NaN stands for undefined.
    pub fn new(name: &str, ids: Vec<String>, columns: Vec<(MetricSpec, Vec<f64>)>) -> Result<Self> {
        let columns = columns.into_iter().map(|(spec, values)| MetricColumn { spec, values });
        Self::with_ids(name, ids.into(), columns.collect())
    }

    fn with_ids(name: &str, ids: Texts, columns: Vec<MetricColumn>) -> Result<Self> {
        if let Some(MetricColumn { spec, values }) = columns.iter().find(|column| column.values.len() != ids.len()) {
            bail!("column `{}` of {name} has {} values for {} ids", spec.name, values.len(), ids.len());
        }
        Ok(Self {
            name: name.into(),
            status: vec![Status::Ok; ids.len()].into(),
            ids: ids.into(),
            columns: columns.into(),
            others: Arc::default(),
            labels: Labels::default(),
            remarks: Remarks::default(),
            definitions: Definitions::default(),
        })
    }

    /// A column takes the bounds of the metric of its name in `known`, if it keeps within them.
    pub(super) fn from_files(name: &str, read: Table, known: &[MetricSpec]) -> Result<Self> {
        let ids = read.ids();
        let row_labels = read.labels();
        let has_metric = read
            .columns
            .iter()
            .any(|own| matches!(own.values, Values::Numbers(_)) && table::is_default_metric(&own.name));
        let mut columns = Vec::new();
        let mut others = Vec::new();
        let mut status = vec![Status::Ok; ids.len()];
        for column in read.columns {
            match column.values {
                Values::Numbers(values)
                    if table::is_default_metric(&column.name) || (!has_metric && column.name == STEP) =>
                {
                    columns.push(MetricColumn { spec: column_spec(&column.name, &values, known), values });
                    continue;
                }
                Values::Numbers(ref values) => {
                    let spec = column_spec(&column.name, values, known).on_request();
                    columns.push(MetricColumn { spec, values: values.clone() });
                }
                Values::Labels { ref texts, .. } if column.name == "status" => {
                    status = texts.iter().map(|text| parse_status(text)).collect()
                }
                Values::Labels { .. } => {}
            }
            others.push(column);
        }
        let is_label = |column: &&Column| {
            matches!(column.values, Values::Labels { .. })
                && table::is_default_metric(&column.name)
                && column.name != Fingerprint::COLUMN
        };
        if !columns.iter().any(|column| column.spec.by_default) {
            for category in others.iter().filter(|column| is_plain_category(column, true)) {
                columns.extend(values_of(category).iter().filter_map(|value| column_of_value(category, value)));
            }
        }
        if !columns.iter().any(|column| column.spec.by_default) {
            let causes = others.iter().filter(is_label).filter_map(label_cause);
            let causes: String = causes.take(3).map(|cause| format!("; {cause}")).collect();
            bail!("{name} has no column of numbers to take as a metric{causes}");
        }
        if others.iter().any(|column| column.name == "status")
            && columns.iter().all(|column| column.spec.name != FAILED)
        {
            let values = status.iter().map(|&status| f64::from(status != Status::Ok)).collect();
            columns.push(MetricColumn { spec: failed_spec(), values });
        }
        let mut remarks = read.remarks;
        let labels = some_of(
            others
                .iter()
                .filter(is_label)
                .filter(|column| !is_plain_category(column, !has_metric))
                .map(|column| &column.name),
            8,
        );
        if !labels.is_empty() {
            remarks.note(format!("{name}: columns of text are labels, not metrics: {labels}"));
        }
        remarks.abridge();
        Ok(Self {
            status: status.into(),
            others: others.into(),
            labels: row_labels,
            remarks,
            ..Self::with_ids(name, ids, columns)?
        })
    }

    pub(crate) fn keeping_rows(&self, rows: &[usize]) -> Self {
        let column = |own: &MetricColumn| MetricColumn {
            spec: own.spec.clone(),
            values: rows.iter().map(|&row| own.values[row]).collect(),
        };
        Self {
            ids: Arc::new(Vec::from_iter(rows.iter().map(|&row| self.ids.at(row).to_owned())).into()),
            columns: self.columns.iter().map(column).collect(),
            status: rows.iter().map(|&row| self.status[row]).collect(),
            others: self
                .others
                .iter()
                .map(|own| Column { name: own.name.clone(), values: own.values.of_rows(rows) })
                .collect(),
            labels: self.labels.of_rows(rows),
            ..self.clone()
        }
    }

    /// What reports call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub(crate) fn specs(&self) -> Vec<MetricSpec> {
        self.definitions.added_to(self.columns.iter().map(|column| column.spec.clone()).collect())
    }

    pub(super) fn default_metrics(&self) -> Vec<String> {
        let columns = self.columns.iter().filter(|column| column.spec.by_default);
        let mut names: Vec<String> = columns.map(|column| column.spec.name.clone()).collect();
        for name in self.definitions.added_to_defaults(Vec::new()) {
            if !names.contains(&name) {
                names.push(name);
            }
        }
        names
    }

    /// The named columns, each once.
    pub(crate) fn select(&self, names: &[impl AsRef<str>]) -> Result<Selection<Cow<'_, MetricColumn>>> {
        selection::select(&self, names)
    }

    /// Whether the name is that of a column of text, and not of one of numbers with a slip in it.
    pub(super) fn is_category(&self, name: &str) -> bool {
        self.category(name)
            .is_some_and(|column| values_of(column).iter().all(|value| value.replace(',', ".").parse::<f64>().is_err()))
    }

    /// The column of text with this name.
    pub(crate) fn category(&self, name: &str) -> Option<&Column> {
        let is_text = |column: &&Column| matches!(column.values, Values::Labels { .. });
        self.others
            .iter()
            .filter(is_text)
            .find(|column| column.name == name || table::key(&column.name) == table::key(name))
    }

    pub(super) fn default_categories(&self) -> Vec<String> {
        let has_values =
            |column: &Column| self.columns.iter().any(|own| own.spec.name.starts_with(&format!("{}:", column.name)));
        let categories = self.others.iter().filter(|column| is_plain_category(column, has_values(column)));
        categories.map(|column| column.name.clone()).collect()
    }

    /// The metric `CATEGORY:VALUE`, unless a column has that name. A value that no row has is most likely a slip.
    fn of_value(&self, name: &str) -> Option<Result<MetricColumn>> {
        let (head, value) =
            name.split_once(':').filter(|_| self.columns.iter().all(|column| column.spec.name != name))?;
        let category = self.category(head)?;
        let values = values_of(category);
        if !values.contains(value) && suggest::nearest(value, values.iter().map(String::as_str)).is_some() {
            let hint = suggest::hint(value, values.iter().map(String::as_str));
            return Some(Err(format!("no row of {} has `{value}` as its `{head}`{hint}", self.name).into()));
        }
        column_of_value(category, value).map(Ok)
    }

    /// Case, spaces and hyphens in a name do not matter.
    fn column(&self, name: &str) -> Result<&MetricColumn> {
        let is_like = |other: &str| table::key(other) == table::key(name);
        let exact = self.columns.iter().rfind(|column| column.spec.name == name);
        if let Some(column) = exact.or_else(|| self.columns.iter().find(|column| is_like(&column.spec.name))) {
            return Ok(column);
        }
        if let Some(cause) = self.others.iter().filter(|column| is_like(&column.name)).find_map(label_cause) {
            return Err(Error::new(cause).context(&self.name));
        }
        let offered: Vec<&str> = self.columns.iter().map(|column| column.spec.name.as_str()).collect();
        Err(unknown_metric(name, &offered, &self.name))
    }
}

impl<'a> Offer for &'a MetricTable {
    type Metric = Cow<'a, MetricColumn>;

    fn spec_of(column: &Self::Metric) -> &MetricSpec {
        &column.spec
    }

    /// `a - b` is a difference, even where a column is called `a_b`.
    fn has(&self, name: &str) -> bool {
        let is_like =
            |column: &MetricColumn| !name.contains(" - ") && table::key(&column.spec.name) == table::key(name);
        let is_value = |(head, value): (&str, &str)| {
            self.category(head).is_some_and(|category| {
                value.chars().all(|mark| mark.is_alphanumeric() || mark == '_') || values_of(category).contains(value)
            })
        };
        self.columns.iter().any(|column| column.spec.name == name)
            || self.columns.iter().any(is_like)
            || name.split_once(':').is_some_and(is_value)
    }

    fn find(&self, name: &str) -> Result<Vec<Self::Metric>> {
        if let Some(column) = self.of_value(name) {
            return Ok(vec![Cow::Owned(column?)]);
        }
        match self.category(name).filter(|category| is_plain_category(category, true)) {
            Some(category) => Ok(values_of(category)
                .iter()
                .filter_map(|value| column_of_value(category, value))
                .map(Cow::Owned)
                .collect()),
            None => Ok(vec![Cow::Borrowed(self.column(name)?)]),
        }
    }

    fn definitions(&self) -> &Definitions {
        &self.definitions
    }

    fn may_hold_results(&self) -> bool {
        true
    }
}

fn column_spec(name: &str, values: &[f64], known: &[MetricSpec]) -> MetricSpec {
    let unlisted = kinds::ALL.iter().find_map(|kind| kind.unlisted_metric(name));
    let of_game = Question::named(name).map(Question::spec);
    let mut candidates = known.iter().chain(&of_game).chain(unlisted.as_ref().map(|metric| metric.spec()));
    let fits = |known: &&MetricSpec| {
        known.name == name && values.iter().all(|&value| value.is_nan() || known.clamp(value) == value)
    };
    let mut spec = MetricSpec::new(name, "A column of the table.");
    if let Some(known) = candidates.find(fits) {
        spec.min = known.min;
        spec.max = known.max;
    }
    spec
}

fn values_of(category: &Column) -> BTreeSet<String> {
    let Values::Labels { texts, .. } = &category.values else { return BTreeSet::new() };
    texts.iter().collect::<HashSet<_>>().into_iter().filter_map(|cell| values_in_cell(cell)).flatten().collect()
}

/// Whether it has a few values, none of them a number. Unless it `may_be_unique`, some must repeat.
fn is_plain_category(column: &Column, may_be_unique: bool) -> bool {
    let Values::Labels { texts, .. } = &column.values else { return false };
    if !table::is_default_metric(&column.name) || column.name == Fingerprint::COLUMN {
        return false;
    }
    let mut values = HashSet::new();
    let mut count = 0;
    for value in texts.iter().filter_map(|cell| values_in_cell(cell)).flatten() {
        count += 1;
        if value.replace(',', ".").parse::<f64>().is_ok()
            || (values.insert(value) && values.len() > category::MOST_VALUES)
        {
            return false;
        }
    }
    count > 0 && (may_be_unique || values.len() < count)
}

fn column_of_value(category: &Column, value: &str) -> Option<MetricColumn> {
    let Values::Labels { texts, .. } = &category.values else { return None };
    let has_value =
        |cell: &String| values_in_cell(cell).map_or(f64::NAN, |values| values.iter().any(|own| own == value).into());
    Some(MetricColumn {
        spec: category::spec_of_value(&category.name, value),
        values: texts.iter().map(has_value).collect(),
    })
}

fn label_cause(column: &Column) -> Option<String> {
    let Values::Labels { cause, .. } = &column.values else { return None };
    Some(format!("column `{}` holds labels, since {cause}", column.name))
}

fn parse_status(text: &str) -> Status {
    let failures = [Status::Error, Status::Crash, Status::Timeout];
    failures.into_iter().find(|status| status.name().eq_ignore_ascii_case(text)).unwrap_or(Status::Ok)
}
