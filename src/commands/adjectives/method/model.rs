//! All that generating from words needs: parameters, networks and vocabulary.

use pcgkit_core::{Subject, suggest};
use pcgkit_stats::rbf::Network;

use super::space::InputSpace;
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
    pub(super) space: InputSpace,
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
    /// The nearest labelled words, whose units its network has.
    pub via: Vec<Via>,
    pub network: Network,
}

/// A labelled word from which another word was learnt.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Via {
    /// Its place in [`Model::adjectives`].
    pub adjective: usize,
    pub is_opposed: bool,
}

/// The value of every parameter, once the user has set some.
pub(super) struct PinnedValues {
    pub values: Vec<f64>,
    /// The places of the parameters that were set.
    pub pinned: Vec<usize>,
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

    /// The parameters' defaults, apart from those in `set`, whose values are as a user would type them.
    pub(super) fn values_with(&self, set: &[(String, String)]) -> Result<PinnedValues> {
        let mut values: Vec<f64> = self.params.iter().map(|spec| spec.default).collect();
        let mut pinned = Vec::new();
        for (name, value) in set {
            let Some(index) = self.params.iter().position(|spec| spec.name == *name) else {
                let hint = suggest::hint(name, self.params.iter().map(|spec| spec.name.as_str()));
                let error = Error::new(format_args!("unknown parameter `{name}` for {}{hint}", self.source));
                return Err(error.about(Subject::Parameter(name.clone())).about_option("set"));
            };
            values[index] = self.params[index].parse(value).map_err(|error| error.about_option("set"))?;
            pinned.push(index);
        }
        Ok(PinnedValues { values, pinned })
    }

    pub(super) fn named(&self, values: &[f64]) -> Vec<(String, Value)> {
        self.params.iter().zip(values).map(|(spec, &value)| (spec.name.clone(), spec.value(value))).collect()
    }

    /// A warning for each of `values` that no labelled example came near.
    pub(super) fn unseen_value_warnings(&self, values: &[f64]) -> Vec<String> {
        let mut warnings = Vec::new();
        for (index, (spec, &value)) in self.params.iter().zip(values).enumerate() {
            let labelled = match self.space.dimension_of(index) {
                Some(dimension) if (dimension.spec.min..=dimension.spec.max).contains(&value) => continue,
                Some(dimension) => dimension.spec.range_text(),
                None if value == spec.default => continue,
                None => spec.value(spec.default).to_string(),
            };
            let name = &spec.name;
            let value = spec.value(value);
            warnings.push(format!("the labels had only {name}={labelled}, so the words may not hold at {value}"));
        }
        warnings
    }

    /// The parameters that a network uses, the one that moves it most over `points` first.
    pub(super) fn influences(&self, network: &Network, points: &[&[f64]]) -> Vec<String> {
        let mut inputs = self.space.encode(points);
        let before = network.predict(&inputs, points.len());
        let used = self.space.dimensions.iter().filter(|dimension| dimension.inputs().any(|input| network.uses(input)));
        let mut changes = Vec::new();
        for dimension in used {
            // Each point borrows this parameter from a point far along the list.
            let shift = points.len() * 3 / 7;
            for column in &mut inputs[dimension.inputs()] {
                column.rotate_left(shift);
            }
            let after = network.predict(&inputs, points.len());
            for column in &mut inputs[dimension.inputs()] {
                column.rotate_right(shift);
            }
            let change: f64 = before.iter().zip(after).map(|(a, b)| (a - b).powi(2)).sum();
            changes.push((change, &dimension.spec.name));
        }
        changes.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        changes.into_iter().map(|(_, name)| name.clone()).collect()
    }
}
