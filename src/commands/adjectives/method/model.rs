//! All that generating from words needs: parameters, networks and vocabulary.

use pcgkit_core::suggest;
use pcgkit_stats::rbf::Network;

use super::space::Space;
use crate::commands::adjectives::labels::phrase::Word;
use crate::{Error, ParamSpec, Result, Value};

/// Below this cross-validated skill, a word counts as not learnt.
pub(crate) const LEAST_SKILL: f64 = 0.25;

/// Rebuilt by `cargo run --release --example adjective_models`.
const SHIPPED: [(&str, &str); 4] = [
    ("cave", include_str!("../models/cave.json")),
    ("terrain", include_str!("../models/terrain.json")),
    ("tree", include_str!("../models/tree.json")),
    ("voice", include_str!("../models/voice.json")),
];

/// What has been learnt of one generator's adjectives. It needs neither WordNet nor the generator.
#[derive(Debug, Clone, PartialEq)]
pub struct Model {
    /// The SOURCE that it was trained for, with any text settings but no parameters.
    pub(crate) source: String,
    /// Where its labels came from.
    pub(crate) about: String,
    /// Every parameter, with the value that it has unless a word moves it as its default.
    pub(crate) params: Vec<ParamSpec>,
    pub(super) space: Space,
    pub(super) adjectives: Vec<Adjective>,
    pub(super) relatives: Vec<Relative>,
    /// WordNet's licence, if it was used.
    pub(super) wordnet: Option<String>,
}

/// A word that was labelled.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Adjective {
    pub word: Word,
    pub skill: Option<f64>,
    /// The other labelled words that WordNet opposes to it.
    pub opposites: Vec<usize>,
    /// Other words of its synset.
    pub synonyms: Vec<Word>,
    pub network: Network,
}

/// Words that WordNet links to the labelled ones in the same way, and which therefore have the same labels.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Relative {
    pub words: Vec<Word>,
    /// The nearest labelled words, and whether it is opposed to each. Its network has their units.
    pub via: Vec<(usize, bool)>,
    pub network: Network,
}

impl Adjective {
    pub fn is_learnt(&self) -> bool {
        self.skill.is_some_and(|skill| skill >= LEAST_SKILL)
    }
}

impl Model {
    /// The model that comes with pcgkit for this generator. Its labels are rule-derived.
    pub fn shipped(name: &str) -> Option<Self> {
        Self::from_json(SHIPPED.iter().find(|(shipped, _)| *shipped == name)?.1).ok()
    }

    /// The generators for which a model is shipped.
    pub fn shipped_names() -> Vec<&'static str> {
        SHIPPED.iter().map(|(name, _)| *name).collect()
    }

    /// The values that parameters have unless a word moves them, but for these, as a user would type them.
    pub(super) fn values_with(&self, set: &[(String, String)]) -> Result<(Vec<f64>, Vec<usize>)> {
        let mut values: Vec<f64> = self.params.iter().map(|spec| spec.default).collect();
        let mut changed = Vec::new();
        for (name, value) in set {
            let index = self.params.iter().position(|spec| spec.name == *name).ok_or_else(|| {
                let hint = suggest::hint(name, self.params.iter().map(|spec| spec.name.as_str()));
                Error::new(format_args!("unknown parameter `{name}` for {}{hint}", self.source))
            })?;
            values[index] = self.params[index].parse(value)?;
            changed.push(index);
        }
        Ok((values, changed))
    }

    pub(super) fn named(&self, values: &[f64]) -> Vec<(String, Value)> {
        self.params.iter().zip(values).map(|(spec, &value)| (spec.name.clone(), spec.value(value))).collect()
    }

    /// A warning for each of `values` that no labelled example came near.
    pub(super) fn unseen(&self, values: &[f64]) -> Vec<String> {
        let unseen = |(index, (spec, &value)): (usize, (&ParamSpec, &f64))| {
            let labelled = match self.space.0.iter().find(|dimension| dimension.param == index) {
                Some(dimension) if (dimension.spec.min..=dimension.spec.max).contains(&value) => return None,
                Some(dimension) => dimension.spec.range_text(),
                None if value == spec.default => return None,
                None => spec.value(spec.default).to_string(),
            };
            let (name, value) = (&spec.name, spec.value(value));
            Some(format!("the labels had only {name}={labelled}, so the words may not hold at {value}"))
        };
        self.params.iter().zip(values).enumerate().filter_map(unseen).collect()
    }

    /// The parameters that a network uses, the one that moves it most over `points` first.
    pub(super) fn influences(&self, network: &Network, points: &[&[f64]]) -> Vec<String> {
        let mut inputs = self.space.encode(points);
        let before = network.predict(&inputs, points.len());
        let used = self.space.0.iter().filter(|dimension| dimension.inputs().any(|input| network.uses(input)));
        let mut changes = Vec::new();
        for dimension in used {
            // Each point borrows this parameter from a point far along the list.
            let shift = points.len() * 3 / 7;
            inputs[dimension.inputs()].iter_mut().for_each(|column| column.rotate_left(shift));
            let after = network.predict(&inputs, points.len());
            inputs[dimension.inputs()].iter_mut().for_each(|column| column.rotate_right(shift));
            changes.push((before.iter().zip(after).map(|(a, b)| (a - b).powi(2)).sum::<f64>(), &dimension.spec.name));
        }
        changes.sort_by(|a, b| b.0.total_cmp(&a.0));
        changes.into_iter().map(|(_, name)| name.clone()).collect()
    }
}
