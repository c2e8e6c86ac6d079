//! The table that sampling gives.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use super::Plan;
use super::parallel::Measured;
use crate::source::table::{Column, Values};
use crate::source::{FAILED, Fingerprint, Labels, MetricSet, Product, labels};
use crate::{Artifact, Corpus, GeneratorSource, MetricSpec, MetricTable, Picture, Status, Value};

const FAILED_AT_RANDOM: &str = "it failed at random, and worked when it was asked again";

/// One row per sample: its id, seed, status, parameters and metrics. Methods panic on a row past the end.
#[derive(Clone)]
pub struct Samples {
    name: String,
    metrics: Vec<MetricSpec>,
    pub(crate) origin: Origin,
    pub(crate) measured: Measured,
}

/// Where the rows came from, which is also how to get their content back.
#[derive(Clone)]
#[allow(clippy::large_enum_variant, reason = "there is one for a whole table of samples")]
pub(crate) enum Origin {
    Generated(GeneratorSource, Plan),
    Corpus(Corpus),
    Table(MetricTable),
}

impl fmt::Debug for Samples {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Samples").field("name", &self.name).field("rows", &self.len()).finish_non_exhaustive()
    }
}

impl Samples {
    pub(crate) fn new(name: String, origin: Origin, metrics: Vec<MetricSpec>, measured: Measured) -> Self {
        Self { name, metrics, origin, measured }
    }

    /// What reports call the source.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of rows, failed ones included.
    pub fn len(&self) -> usize {
        self.measured.status.len()
    }

    /// Whether there is no row.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The metrics, in the order of the columns.
    pub fn metrics(&self) -> &[MetricSpec] {
        &self.metrics
    }

    /// A metric's value in every row, with NaN where it is undefined or the sample failed.
    pub fn column(&self, metric: &str) -> Option<&[f64]> {
        self.metrics.iter().position(|spec| spec.name == metric).map(|index| self.columns()[index].as_slice())
    }

    pub(crate) fn columns(&self) -> &[Vec<f64>] {
        &self.measured.columns
    }

    /// The replicate's number, the level's name, or the table row's id.
    pub fn id(&self, row: usize) -> String {
        match &self.origin {
            Origin::Generated(_, plan) => plan.id(row).to_string(),
            Origin::Corpus(corpus) => corpus.ids[row].clone(),
            Origin::Table(table) => table.ids.at(row).into(),
        }
    }

    /// The seed, if a generator made the row.
    pub fn seed(&self, row: usize) -> Option<u32> {
        self.generated().map(|(_, plan)| plan.seed(row))
    }

    /// The name and value of each parameter, if a generator made the row.
    pub fn params(&self, row: usize) -> Vec<(String, Value)> {
        self.generated().map(|(source, plan)| source.named(&plan.values(row))).unwrap_or_default()
    }

    /// How the sample ended.
    pub fn status(&self, row: usize) -> Status {
        self.measured.status[row]
    }

    /// Why the sample failed. Only the first 65,536 failures keep their message.
    pub fn message(&self, row: usize) -> Option<&str> {
        self.measured.messages.get(&row).map(String::as_str)
    }

    /// The row's content, made again from its seed if need be. A table has none.
    pub fn artifact(&self, row: usize) -> Option<Arc<dyn Artifact>> {
        match &self.origin {
            Origin::Generated(source, plan) => source.produce(&plan.values(row), plan.seed(row)).ok()?.artifact,
            Origin::Corpus(corpus) => Some(corpus.contents[row].clone()),
            Origin::Table(_) => None,
        }
    }

    /// All that the row's request gave, made again if need be.
    pub(crate) fn product(&self, row: usize) -> Option<Product> {
        match self.generated() {
            Some((source, plan)) => source.produce(&plan.values(row), plan.seed(row)).ok(),
            None => Some(Product::of(self.artifact(row)?)),
        }
    }

    pub(crate) fn picture(&self, row: usize) -> Option<Picture> {
        self.metric_set()?.picture(&self.product(row)?)
    }

    /// Adds a last column, unless there is one of that name.
    pub(crate) fn add_column(&mut self, spec: MetricSpec, values: Vec<f64>) {
        if self.column(&spec.name).is_none() {
            self.metrics.push(spec);
            self.measured.columns.push(values);
        }
    }

    /// Takes a column out. It is empty if there is none.
    pub(crate) fn take_column(&mut self, metric: &str) -> Vec<f64> {
        let Some(place) = self.metrics.iter().position(|spec| spec.name == metric) else { return Vec::new() };
        self.metrics.remove(place);
        self.measured.columns.remove(place)
    }

    /// Why the row's level is won or lost, if its source has a game.
    pub(crate) fn reason(&self, row: usize) -> Option<String> {
        let metrics = self.metric_set().filter(|metrics| metrics.rules.game.is_some())?;
        metrics.reason(&*self.artifact(row)?)
    }

    /// A table has none.
    pub(crate) fn metric_set(&self) -> Option<&MetricSet> {
        match &self.origin {
            Origin::Generated(source, _) => Some(&source.metrics),
            Origin::Corpus(corpus) => Some(&corpus.metrics),
            Origin::Table(_) => None,
        }
    }

    /// The command that makes the row again, if a generator made it.
    pub(crate) fn replay_command(&self, row: usize) -> Option<String> {
        self.generated().map(|(source, plan)| source.replay_command(&plan.values(row), plan.seed(row)))
    }

    /// No measurements, but all that it takes to make a row's content again.
    pub(crate) fn origin_only(&self) -> Self {
        Self::new(self.name.clone(), self.origin.clone(), Vec::new(), Measured::default())
    }

    /// These samples, all made at one point, with those failed that a program made only after failing at random.
    pub(crate) fn with_random_failures(mut self) -> Self {
        let Some((source, _)) = self.generated() else { return self };
        let status_by_seed: HashMap<u32, Status> = source.producer.retried().at_random.into_iter().collect();
        if status_by_seed.is_empty() {
            return self;
        }
        for row in 0..self.len() {
            if self.status(row) == Status::Ok
                && let Some(&status) = self.seed(row).and_then(|seed| status_by_seed.get(&seed))
            {
                self.measured.status[row] = status;
                for (spec, column) in self.metrics.iter().zip(&mut self.measured.columns) {
                    column[row] = if spec.name == FAILED { 1.0 } else { f64::NAN };
                }
                Measured::keep_message(&mut self.measured.messages, row, FAILED_AT_RANDOM.into());
            }
        }
        self
    }

    /// Whether [`Self::with_random_failures`] failed the row, so that a replay of it would show nothing wrong.
    pub(crate) fn has_failed_at_random(&self, row: usize) -> bool {
        self.message(row) == Some(FAILED_AT_RANDOM)
    }

    /// These samples with only the named metrics.
    pub(crate) fn keeping(mut self, names: &[String]) -> Self {
        let all = self.metrics.into_iter().zip(self.measured.columns);
        (self.metrics, self.measured.columns) = all.filter(|(spec, _)| names.contains(&spec.name)).unzip();
        self
    }

    /// Takes off the last column, which a survey `with_fingerprints` has added. A table has none.
    pub(crate) fn take_fingerprints(&mut self) -> Vec<Fingerprint> {
        if self.is_table() {
            return Vec::new();
        }
        self.metrics.pop();
        let column = self.measured.columns.pop().unwrap_or_default();
        column
            .into_iter()
            .zip(&self.measured.status)
            .map(|(value, &status)| Fingerprint::of_row(value, status))
            .collect()
    }

    /// These rows of a generator's samples, in this order.
    pub(crate) fn of_rows(&self, rows: &[usize]) -> Option<Self> {
        let (source, plan) = self.generated()?;
        let plan = Plan::Rows(rows.iter().map(|&row| (plan.seed(row), plan.values(row))).collect());
        let measured = Measured {
            status: rows.iter().map(|&row| self.status(row)).collect(),
            columns: self.columns().iter().map(|column| rows.iter().map(|&row| column[row]).collect()).collect(),
            ..Measured::default()
        };
        Some(Self::new(self.name.clone(), Origin::Generated(source.clone(), plan), self.metrics.clone(), measured))
    }

    /// These rows, with their ids and labels.
    pub(crate) fn keeping_rows(&self, rows: &[usize]) -> Self {
        let origin = match &self.origin {
            Origin::Generated(source, plan) => Origin::Generated(source.clone(), plan.keeping_rows(rows)),
            Origin::Corpus(corpus) => Origin::Corpus(corpus.keeping_rows(rows)),
            Origin::Table(table) => Origin::Table(table.keeping_rows(rows)),
        };
        let message = |(place, &row): (usize, &usize)| Some((place, self.message(row)?.to_owned()));
        let measured = Measured {
            status: rows.iter().map(|&row| self.status(row)).collect(),
            columns: self.columns().iter().map(|column| rows.iter().map(|&row| column[row]).collect()).collect(),
            messages: rows.iter().enumerate().filter_map(message).collect(),
            warnings: self.measured.warnings.of_rows(rows),
        };
        Self::new(self.name.clone(), origin, self.metrics.clone(), measured)
    }

    pub(crate) fn labels(&self) -> &Labels {
        match &self.origin {
            Origin::Generated(..) => &labels::NONE,
            Origin::Corpus(corpus) => &corpus.labels,
            Origin::Table(table) => &table.labels,
        }
    }

    /// A copy in which `step` is a metric, if it is only a label.
    pub(crate) fn with_steps_as_metric(&self) -> Option<Self> {
        if self.column(labels::STEP).is_some() {
            return None;
        }
        let steps = self.labels().steps.as_ref()?;
        let mut copy = self.clone();
        copy.metrics.push(MetricSpec::new(labels::STEP, "The step of training."));
        copy.measured.columns.push(steps.to_vec());
        Some(copy)
    }

    /// `seed N`, or else the row's id.
    pub(crate) fn caption(&self, row: usize) -> String {
        self.seed(row).map_or_else(|| self.id(row), |seed| format!("seed {seed}"))
    }

    /// A table's column of text.
    pub(crate) fn recorded_texts(&self, name: &str) -> Option<&[String]> {
        let Origin::Table(table) = &self.origin else { return None };
        match &table.others.iter().find(|column| column.name == name)?.values {
            Values::Labels { texts, .. } => Some(texts),
            Values::Numbers(_) => None,
        }
    }

    pub(crate) fn is_table(&self) -> bool {
        matches!(self.origin, Origin::Table(_))
    }

    /// A table's `seed` cell.
    pub(crate) fn recorded_seed(&self, row: usize) -> Option<f64> {
        let (seeds, _) = self.recorded_settings();
        match seeds? {
            Values::Numbers(seeds) => Some(seeds[row]),
            Values::Labels { .. } => None,
        }
    }

    /// A table's `seed` column and its `param.` columns.
    pub(crate) fn recorded_settings(&self) -> (Option<&Values>, Vec<&Column>) {
        let others = if let Origin::Table(table) = &self.origin { &table.others[..] } else { &[] };
        let is_param = |column: &&Column| column.name.starts_with("param.") && self.column(&column.name).is_none();
        let seed = others.iter().find(|column| column.name == "seed");
        (seed.map(|column| &column.values), others.iter().filter(is_param).collect())
    }

    /// The names of the parameters that each row drew at random.
    pub(crate) fn randomized(&self) -> Vec<String> {
        match self.generated() {
            Some((_, Plan::Random { varied, .. })) => varied.iter().map(|swept| swept.spec.name.clone()).collect(),
            _ => Vec::new(),
        }
    }

    pub(crate) fn generated(&self) -> Option<(&GeneratorSource, &Plan)> {
        match &self.origin {
            Origin::Generated(source, plan) => Some((source, plan)),
            _ => None,
        }
    }
}
