//! A model as `adjectives-model.json`.

use std::collections::HashSet;

use pcgkit_stats::rbf::{Axis, Network, Unit};
use serde::{Deserialize, Serialize};

use super::Model;
use super::model::{Adjective, Relative, Via};
use super::space::InputSpace;
use crate::commands::adjectives::labels::phrase::Word;
use crate::{Error, ParamKind, ParamSpec, Result, bail};

const FORMAT: &str = "pcgkit adjectives model";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct StoredModel {
    format: String,
    version: u64,
    source: String,
    about: String,
    wordnet: Option<String>,
    params: Vec<StoredParam>,
    adjectives: Vec<StoredAdjective>,
    relatives: Vec<StoredRelative>,
}

#[derive(Serialize, Deserialize)]
struct StoredParam {
    name: String,
    #[serde(flatten)]
    kind: StoredKind,
    min: f64,
    max: f64,
    default: f64,
    /// The range that the networks' input spans, if the parameter varied.
    labelled: Option<[f64; 2]>,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", content = "values", rename_all = "snake_case")]
enum StoredKind {
    Float,
    LogFloat,
    Int,
    Bool,
    Choice(Vec<String>),
}

#[derive(Serialize, Deserialize)]
struct StoredAdjective {
    word: String,
    skill: Option<f64>,
    opposites: Vec<usize>,
    synonyms: Vec<String>,
    ridge: f64,
    /// The input, centre and radius of each axis of each unit.
    units: Vec<Vec<(usize, f64, f64)>>,
    weights: Vec<f64>,
}

#[derive(Serialize, Deserialize)]
struct StoredRelative {
    words: Vec<String>,
    /// The place of each labelled word, and whether it is opposed.
    via: Vec<(usize, bool)>,
    ridge: f64,
    /// One for each unit of the words of `via`.
    weights: Vec<f64>,
}

impl Model {
    /// The model as JSON, with a line for each parameter and each network.
    pub fn to_json(&self) -> String {
        let param = |(index, spec): (usize, &ParamSpec)| {
            let kind = match &spec.kind {
                ParamKind::LogFloat => StoredKind::LogFloat,
                ParamKind::Int => StoredKind::Int,
                ParamKind::Bool => StoredKind::Bool,
                ParamKind::Choice(names) => StoredKind::Choice(names.clone()),
                _ => StoredKind::Float,
            };
            let labelled = self.space.dimension_of(index).map(|dimension| [dimension.spec.min, dimension.spec.max]);
            StoredParam { name: spec.name.clone(), kind, min: spec.min, max: spec.max, default: spec.default, labelled }
        };
        let texts = |words: &[Word]| words.iter().map(Word::to_string).collect();
        let weights = |network: &Network| network.weights.iter().copied().map(rounded).collect();
        let axes = |unit: &Unit| unit.0.iter().map(|axis| (axis.input, axis.centre, axis.radius)).collect();
        let adjective = |own: &Adjective| StoredAdjective {
            word: own.word.to_string(),
            skill: own.skill.map(rounded),
            opposites: own.opposites.clone(),
            synonyms: texts(&own.synonyms),
            ridge: rounded(own.network.ridge),
            units: own.network.units.iter().map(axes).collect(),
            weights: weights(&own.network),
        };
        let relative = |own: &Relative| StoredRelative {
            words: texts(&own.words),
            via: own.via.iter().map(|via| (via.adjective, via.is_opposed)).collect(),
            ridge: rounded(own.network.ridge),
            weights: weights(&own.network),
        };
        in_lines(&serde_json::json!(StoredModel {
            format: FORMAT.into(),
            version: VERSION,
            source: self.source.clone(),
            about: self.about.clone(),
            wordnet: self.wordnet.clone(),
            params: self.params.iter().enumerate().map(param).collect(),
            adjectives: self.adjectives.iter().map(adjective).collect(),
            relatives: self.relatives.iter().map(relative).collect(),
        }))
    }

    /// Reads what [`Model::to_json`] wrote.
    pub fn from_json(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            format: Option<String>,
            version: Option<u64>,
        }
        let damaged = |error| Error::new(format_args!("this is no whole adjectives model: {error}"));
        let head: Head = serde_json::from_str(text).map_err(damaged)?;
        let (Some(FORMAT), Some(version)) = (head.format.as_deref(), head.version) else {
            bail!("this is no adjectives model; `pcgkit adjectives train` writes one as adjectives-model.json");
        };
        if version != VERSION {
            bail!("the model has version {version}, but this pcgkit reads version {VERSION}; update pcgkit");
        }
        let stored: StoredModel = serde_json::from_str(text).map_err(damaged)?;
        stored.into_model().map_err(|error| error.context("the model is damaged"))
    }
}

/// To six significant digits, which is more than any label has.
fn rounded(number: f64) -> f64 {
    format!("{number:.5e}").parse().unwrap_or(number)
}

/// An object with a line for each field, and for each item of a list.
fn in_lines(object: &serde_json::Value) -> String {
    let field = |(key, value): (&String, &serde_json::Value)| match value.as_array() {
        Some(items) => {
            format!("\"{key}\": [{}\n]", items.iter().map(|item| format!("\n{item}")).collect::<Vec<_>>().join(","))
        }
        None => format!("\"{key}\": {value}"),
    };
    format!("{{\n{}\n}}\n", object.as_object().into_iter().flatten().map(field).collect::<Vec<_>>().join(",\n"))
}

impl StoredParam {
    fn spec(&self) -> Result<ParamSpec> {
        let mut spec = ParamSpec::float(&self.name, self.min, self.max, self.default);
        spec.kind = match &self.kind {
            StoredKind::Float => ParamKind::Float,
            StoredKind::LogFloat => ParamKind::LogFloat,
            StoredKind::Int => ParamKind::Int,
            StoredKind::Bool => ParamKind::Bool,
            StoredKind::Choice(names) => ParamKind::Choice(names.clone()),
        };
        spec.validate()?;
        let ends = match &self.kind {
            StoredKind::Bool => [0.0, 1.0],
            StoredKind::Choice(names) => [0.0, names.len() as f64 - 1.0],
            _ => [self.min, self.max],
        };
        let mut numbers = [self.min, self.max, self.default].into_iter().chain(self.labelled.into_iter().flatten());
        if ends != [self.min, self.max] || (spec.is_discrete() && numbers.any(|number| number.fract() != 0.0)) {
            bail!("the numbers of `{}` do not fit its type", self.name);
        }
        if self.labelled.is_some_and(|[low, high]| !(self.min <= low && low < high && high <= self.max)) {
            bail!("the labelled range of `{}` is not within its range", self.name);
        }
        Ok(spec)
    }
}

impl StoredModel {
    fn into_model(self) -> Result<Model> {
        let params = self.params.iter().map(StoredParam::spec).collect::<Result<Vec<_>>>()?;
        let space = InputSpace::new(&params, self.params.iter().map(|param| param.labelled));
        let words = |texts: &[String]| texts.iter().map(|text| Word::parse(text)).collect::<Result<Vec<_>>>();
        let network = |name: &str, units: Vec<Unit>, weights: Vec<f64>, ridge| {
            let is_sound = |axis: &Axis| axis.input < space.input_count() && axis.radius > 1e-9;
            if units.len() != weights.len()
                || !units.iter().flat_map(|unit| &unit.0).all(is_sound)
                || weights.iter().any(|weight| weight.abs() > 1e9)
            {
                bail!("the units and weights of `{name}` do not fit together");
            }
            Ok(Network { units, weights, ridge })
        };
        let count = self.adjectives.len();
        let mut adjectives = Vec::new();
        for StoredAdjective { word, skill, opposites, synonyms, ridge, units, weights } in self.adjectives {
            let axis = |&(input, centre, radius): &(usize, f64, f64)| Axis { input, centre, radius };
            let units = units.iter().map(|axes| Unit(axes.iter().map(axis).collect())).collect();
            let network = network(&word, units, weights, ridge)?;
            let synonyms = words(&synonyms)?;
            adjectives.push(Adjective { word: Word::parse(&word)?, skill, opposites, synonyms, network });
        }
        let mut relatives = Vec::new();
        for StoredRelative { words: texts, via, ridge, weights } in self.relatives {
            let name = texts.first().map_or("", String::as_str);
            let via: Vec<Via> = via.into_iter().map(|(adjective, is_opposed)| Via { adjective, is_opposed }).collect();
            if via.is_empty() || via.iter().any(|via| via.adjective >= count) {
                bail!("`{name}` is linked to no labelled word");
            }
            if via.iter().map(|via| via.adjective).collect::<HashSet<_>>().len() < via.len() {
                bail!("`{name}` is linked to one word twice");
            }
            let units = via.iter().flat_map(|via| adjectives[via.adjective].network.units.clone()).collect();
            relatives.push(Relative { words: words(&texts)?, network: network(name, units, weights, ridge)?, via });
        }
        Ok(Model {
            source: self.source,
            about: self.about,
            params,
            space,
            adjectives,
            relatives,
            wordnet: self.wordnet,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shipped_models_read_back_as_written() {
        for name in Model::shipped_names() {
            let model = Model::shipped(name).unwrap();
            assert!(model.about.contains("rule-derived") && model.wordnet.as_ref().unwrap().contains("Princeton"));
            assert!(Model::from_json(&model.to_json()).unwrap() == model);
        }
    }

    #[test]
    fn damage_is_named() {
        let text = Model::shipped("cave").unwrap().to_json();
        for (damaged, expected) in [
            (text[..text.len() / 2].to_owned(), "no whole adjectives model"),
            (text.replace("\"version\": 1", "\"version\": 2"), "has version 2"),
            (r#"{"schema": 1, "command": "adjectives train"}"#.into(), "writes one as adjectives-model.json"),
            (text.replacen("\"weights\":[", "\"weights\":[0,", 1), "do not fit together"),
            (text.replacen("[[0,", "[[99,", 1), "do not fit together"),
            (text.replacen("\"via\":[[", "\"via\":[[99", 1), "linked to no labelled word"),
            (text.replacen("\"via\":[", "\"via\":[[0,true],[0,true],", 1), "linked to one word twice"),
            (text.replacen("\"int\"", "\"choice\",\"values\":[\"a\"]", 1), "do not fit its type"),
            (text.replacen("\"labelled\":[", "\"labelled\":[-1", 1), "not within its range"),
        ] {
            let message = Model::from_json(&damaged).map(drop).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }
}
