//! A generator with its settings.

use std::sync::Arc;
use std::time::Duration;

use pcgkit_core::{Seeds, suggest};

use super::of_sample::Time;
use super::producer::Producer;
use super::settings::{self, Setting};
use super::{Failure, MetricSet, Outcome, Requests, about_parameter};
use crate::io::Remarks;
use crate::{Artifact, Error, InputSpec, ParamSpec, Result, Value, bail};

/// A generator, built in or not, with a value for each of its parameters.
#[derive(Clone)]
pub struct GeneratorSource {
    name: String,
    params: Vec<ParamSpec>,
    values: Vec<f64>,
    /// Which parameters have been set, even if to their defaults.
    pub(crate) is_set: Vec<bool>,
    pub(crate) about: String,
    pub(crate) input_specs: Vec<InputSpec>,
    /// The text settings that the user gave.
    pub(crate) inputs: Vec<Setting>,
    /// What came up in loading them.
    pub(crate) remarks: Remarks,
    pub(crate) producer: Arc<dyn Producer>,
    pub(crate) metrics: MetricSet,
    /// Which of the independent streams of seeds it takes.
    pub(crate) stream: u64,
    /// What `--name` calls it.
    pub(super) alias: Option<String>,
    /// The only replicates that it gives, if `--where` has chosen some.
    pub(crate) chosen: Option<Arc<[u64]>>,
    /// The options that a command needs in order to open it as it is, each with its value.
    options: Vec<(String, String)>,
    /// False after `exec:` and `run:`, where all the rest is the command.
    takes_inline: bool,
    /// The parameters that a command must always set.
    pub(super) without_default: Vec<String>,
}

impl std::fmt::Debug for GeneratorSource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("GeneratorSource").field("source", &self.label()).finish_non_exhaustive()
    }
}

impl GeneratorSource {
    /// A source with every parameter at its default.
    pub(crate) fn new(
        name: &str,
        params: Vec<ParamSpec>,
        producer: Arc<dyn Producer>,
        mut metrics: MetricSet,
    ) -> Result<Self> {
        metrics.add_failed();
        metrics.add_unless_taken(Time::measure(producer.timeout()));
        for (index, spec) in params.iter().enumerate() {
            spec.validate().map_err(|error| error.context(name))?;
            if params[..index].iter().any(|earlier| earlier.name == spec.name) {
                bail!("{name} has two parameters named `{}`", spec.name);
            }
        }
        let values = params.iter().map(|spec| spec.default).collect();
        Ok(Self {
            name: name.into(),
            is_set: vec![false; params.len()],
            params,
            values,
            about: String::new(),
            input_specs: Vec::new(),
            inputs: Vec::new(),
            remarks: Remarks::default(),
            producer,
            metrics,
            stream: 0,
            alias: None,
            chosen: None,
            options: Vec::new(),
            takes_inline: true,
            without_default: Vec::new(),
        })
    }

    /// Its name, without settings.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its parameters.
    pub fn params(&self) -> &[ParamSpec] {
        &self.params
    }

    /// The value that a parameter is set to.
    pub fn get(&self, name: &str) -> Result<Value> {
        self.index_of(name).map(|index| self.params[index].value(self.values[index]))
    }

    /// Sets a parameter to a value as a user would type it.
    pub fn set(&mut self, name: &str, value: impl std::fmt::Display) -> Result<()> {
        let index = self.index_of(name)?;
        self.values[index] = self.params[index].parse(&value.to_string()).map_err(|error| error.context(&self.name))?;
        self.is_set[index] = true;
        Ok(())
    }

    /// One number per parameter, as set.
    pub(crate) fn values(&self) -> &[f64] {
        &self.values
    }

    /// The values as set, but for these, each given with the index of its parameter.
    pub(crate) fn values_with(&self, changes: impl IntoIterator<Item = (usize, f64)>) -> Vec<f64> {
        let mut values = self.values.clone();
        for (index, value) in changes {
            values[index] = value;
        }
        values
    }

    pub(crate) fn index_of(&self, name: &str) -> Result<usize> {
        if let Some(index) = self.params.iter().position(|spec| spec.name == name) {
            return Ok(index);
        }
        let hint = suggest::hint(name, self.setting_names().filter(|&known| known != name));
        let word = settings::shell_word(&self.name);
        let message = format!("unknown parameter `{name}` for {}{hint} (`pcgkit list {word}` shows all)", self.name);
        Err(about_parameter(message.into(), name))
    }

    /// The names of its parameters and text settings.
    pub(crate) fn setting_names(&self) -> impl Iterator<Item = &str> {
        self.params.iter().map(|spec| spec.name.as_str()).chain(self.input_specs.iter().map(|spec| spec.name.as_str()))
    }

    /// Every parameter's name with its typed value among `values`.
    pub(crate) fn named(&self, values: &[f64]) -> Vec<(String, Value)> {
        self.params.iter().zip(values).map(|(spec, &value)| (spec.name.clone(), spec.value(value))).collect()
    }

    /// The text settings, and those of `values` that are not defaults.
    pub(crate) fn changed_settings(&self, values: &[f64]) -> Vec<Setting> {
        [self.inputs.clone(), self.changed_params(values)].concat()
    }

    /// Those of `values` that a command must set, since they are not defaults.
    pub(super) fn changed_params(&self, values: &[f64]) -> Vec<Setting> {
        let mut changed = Vec::new();
        for (spec, &value) in self.params.iter().zip(values) {
            if spec.default != value || self.without_default.contains(&spec.name) {
                changed.push((spec.name.clone(), spec.value(value).to_string()));
            }
        }
        changed
    }

    /// The source with these values, as in `cave:isc=0.4`.
    pub(crate) fn label_at(&self, values: &[f64]) -> String {
        let changed = self.changed_settings(values);
        if self.takes_inline || changed.is_empty() {
            settings::after(&self.name, &changed)
        } else {
            format!("{} ({})", self.name, settings::join(&changed))
        }
    }

    /// The source with its settings, as in `cave:isc=0.4`.
    pub(crate) fn label(&self) -> String {
        self.alias.clone().unwrap_or_else(|| self.label_at(&self.values))
    }

    pub(crate) fn keeping_rows(&self, rows: &[usize]) -> Self {
        Self { chosen: Some(rows.iter().map(|&row| row as u64).collect()), ..self.clone() }
    }

    /// The SOURCE that names the generator with these values, and the flags and values that must go with it.
    pub(crate) fn source_and_options_at(&self, values: &[f64]) -> (String, Vec<(String, String)>) {
        let changed = self.changed_settings(values);
        if self.takes_inline || changed.is_empty() {
            return (self.label_at(values), self.options.clone());
        }
        let mut options = vec![("--set".to_owned(), settings::join(&changed))];
        options.extend(self.options.iter().cloned());
        (self.name.clone(), options)
    }

    /// The same as the words of a shell command.
    pub(crate) fn arguments_at(&self, values: &[f64]) -> String {
        let (source, options) = self.source_and_options_at(values);
        let mut words = settings::shell_word(&source);
        for (flag, value) in options {
            words += &format!(" {flag} {}", settings::shell_word(&value));
        }
        words
    }

    /// Makes it an `exec:` or `run:` source with these values.
    pub(super) fn make_program(&mut self, values: Vec<f64>) {
        self.values = values;
        self.takes_inline = false;
    }

    /// Adds an option to the commands that name the source.
    pub(super) fn add_option(&mut self, option: &str, value: &str) {
        self.options.push((option.into(), value.into()));
    }

    /// Takes a name that stands for the settings in `preset`, which labels then leave out.
    pub(super) fn rename(&mut self, name: &str, preset: &[Setting]) {
        self.name = name.into();
        self.takes_inline = true;
        self.inputs.retain(|input| !preset.contains(input));
        for (name, value) in preset {
            if let Some(spec) = self.params.iter_mut().find(|spec| spec.name == *name)
                && let Ok(value) = spec.parse(value)
            {
                spec.default = value;
                self.without_default.retain(|other| other != name);
            }
        }
    }

    /// The command that makes one sample again.
    pub(crate) fn replay_command(&self, values: &[f64], seed: u32) -> String {
        format!("pcgkit generate {} --replay {seed}", self.arguments_at(values))
    }

    /// Makes one sample, to be looked at.
    pub(crate) fn produce(&self, values: &[f64], seed: u32) -> Outcome {
        self.produce_one(&Requests { pictures: true, ..Requests::one(seed, values) })
    }

    fn produce_one(&self, request: &Requests) -> Outcome {
        let mut outcome = Err(Failure::from(Error::new("the generator gave nothing")));
        self.producer.produce(request, &mut |made| outcome = made)?;
        outcome
    }

    pub(crate) fn default_metrics(&self) -> Vec<String> {
        self.metrics.defaults(&|| self.example(0))
    }

    /// The content of a replicate under the default seeds.
    pub(crate) fn example(&self, replicate: u64) -> Option<Arc<dyn Artifact>> {
        self.content(Seeds::new(0, 0).get(replicate))
    }

    /// The content of a seed at its settings.
    pub(crate) fn content(&self, seed: u32) -> Option<Arc<dyn Artifact>> {
        self.produce_one(&Requests::one(seed, &self.values)).ok()?.artifact
    }

    /// The longest time limit of its program and of the external metrics in use, if there is any.
    pub(crate) fn time_limit(&self) -> Option<Duration> {
        self.producer.timeout().max(self.metrics.external.time_limit())
    }

    pub(crate) fn warnings(&self) -> Vec<String> {
        [self.remarks.warnings.clone(), self.producer.warnings(), self.metrics.warnings(&self.name)].concat()
    }
}
