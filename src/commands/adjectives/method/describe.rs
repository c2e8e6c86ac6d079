//! From parameters to words.

use serde::Serialize;

use super::Model;
use crate::commands::adjectives::labels::phrase;
use crate::{Result, Value};

/// A word enters the description from this value up, where it reads as "fairly".
const WORTH_SAYING: f64 = 0.375;

/// What a model says of one setting.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Description {
    /// The value of every parameter.
    #[serde(serialize_with = "crate::commands::shared::as_map")]
    pub params: Vec<(String, Value)>,
    /// The learnt words that apply, the strongest first, as [`Model::search`] takes them.
    pub description: String,
    /// Every labelled word, the strongest first.
    pub adjectives: Vec<Reading>,
    /// Every word that the model knows.
    pub vocabulary: Vec<String>,
    /// What the user should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// How far one labelled word applies.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// The word.
    pub adjective: String,
    /// From -1, not at all, to 1, very.
    pub value: f64,
    /// The word with the nearest degree.
    pub phrase: String,
    /// Its cross-validated skill.
    pub skill: Option<f64>,
    /// Whether that is enough to go by.
    pub learnt: bool,
}

impl Model {
    /// Describes the generator with these parameters set, each as a user would type it.
    pub fn describe(&self, set: &[(String, String)]) -> Result<Description> {
        let values = self.values_with(set)?.values;
        let inputs = self.space.encode(&[&values]);
        let read = self.adjectives.iter().enumerate().map(|(index, own)| {
            let adjective = self.name(index);
            let value = own.network.predict(&inputs, 1)[0].clamp(-1.0, 1.0);
            Reading {
                phrase: phrase::say(&adjective, value),
                adjective,
                value,
                skill: own.skill,
                learnt: own.is_learnt(),
            }
        });
        let mut adjectives: Vec<Reading> = read.collect();
        adjectives.sort_by(|a, b| b.value.total_cmp(&a.value));
        let said = adjectives.iter().filter(|reading| reading.learnt && reading.value >= WORTH_SAYING);
        let description = said.map(|reading| reading.phrase.as_str()).collect::<Vec<_>>().join(", ");
        let params = self.named(&values);
        let warnings = self.unseen_value_warnings(&values);
        Ok(Description { params, description, adjectives, vocabulary: self.vocabulary(), warnings })
    }
}
