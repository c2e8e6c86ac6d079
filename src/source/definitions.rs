//! Metrics that are formulas: those of `--define`, and of `formula` in `pcgkit.toml`.

use std::sync::Arc;

use pcgkit_core::bail_option;

use crate::expression::check_formula;
use crate::io::config::Config;
use crate::io::declared::check_metric_name;
use crate::{Error, MetricSpec, Result};

#[derive(Debug, Clone)]
pub(crate) struct Definition {
    /// One from the command line is a default metric.
    pub spec: MetricSpec,
    pub formula: String,
}

#[derive(Debug, Clone, Default)]
pub(crate) struct Definitions(Arc<[Definition]>);

impl Definitions {
    /// `given` holds the names and formulas of `--define`, which win over the file's.
    pub fn new(config: &Config, given: &[(String, String)]) -> Result<Self> {
        let mut all: Vec<Definition> = Vec::new();
        for (name, formula) in given {
            if all.iter().any(|earlier| earlier.spec.name == *name) {
                bail_option!("define", "--define gives `{name}` twice");
            }
            let checked = check_name(name).and_then(|()| check_formula(formula));
            checked.map_err(|error| error.context(format_args!("--define {name}")).about_option("define"))?;
            all.push(Definition { spec: MetricSpec::new(name, formula.trim()), formula: formula.clone() });
        }
        for named in config.formulas.iter().filter(|named| given.iter().all(|(name, _)| *name != named.name)) {
            let spec = MetricSpec::new(&named.name, named.formula.trim()).on_request();
            all.push(Definition { spec, formula: named.formula.clone() });
        }
        Ok(Self(all.into()))
    }

    pub fn find(&self, name: &str) -> Option<&Definition> {
        self.0.iter().find(|definition| definition.spec.name == name)
    }

    /// `specs` without those that a formula hides, and then the formulas.
    pub fn added_to(&self, mut specs: Vec<MetricSpec>) -> Vec<MetricSpec> {
        specs.retain(|spec| self.find(&spec.name).is_none());
        specs.extend(self.0.iter().map(|definition| definition.spec.clone()));
        specs
    }

    /// `names` with those of `--define`.
    pub fn added_to_defaults(&self, mut names: Vec<String>) -> Vec<String> {
        names.retain(|name| self.find(name).is_none());
        names.extend(self.0.iter().filter(|one| one.spec.by_default).map(|one| one.spec.name.clone()));
        names
    }
}

fn check_name(name: &str) -> Result<()> {
    check_metric_name(name)?;
    let is_word = name.chars().all(|letter| letter.is_alphanumeric() || "_-".contains(letter));
    if !is_word || !name.starts_with(|letter: char| letter.is_alphabetic() || letter == '_') {
        return Err(Error::new("a name starts with a letter, and holds only letters, digits, `_` and `-`"));
    }
    Ok(())
}
