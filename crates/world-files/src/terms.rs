//! The five terms of fitness, which a design weights and a state records.

use serde::{Deserialize, Serialize};

/// A number for each of the five terms of fitness: their scores, or their weights.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    /// Whether the ground is legal.
    pub location: f64,
    /// The distance to neighbours and masters.
    pub spacing: f64,
    /// How well needs are met.
    pub resources: f64,
    /// The length of relations.
    pub relation_distance: f64,
    /// Truth to the prototype.
    pub prototype: f64,
}

impl Terms {
    /// The names, in the order of [`Terms::to_array`].
    pub const NAMES: [&str; 5] = ["location", "spacing", "resources", "relation_distance", "prototype"];

    /// The five numbers.
    #[inline]
    pub fn to_array(self) -> [f64; 5] {
        [self.location, self.spacing, self.resources, self.relation_distance, self.prototype]
    }

    /// The reverse of [`Terms::to_array`].
    #[inline]
    pub fn from_array([location, spacing, resources, relation_distance, prototype]: [f64; 5]) -> Self {
        Self { location, spacing, resources, relation_distance, prototype }
    }

    /// The sum of these scores, with `weights` scaled to add up to 1.
    #[inline]
    pub fn weighted(self, weights: Self) -> f64 {
        let scores = self.to_array();
        let weights = weights.to_array();
        scores.iter().zip(weights).map(|(score, weight)| score * weight).sum::<f64>() / weights.iter().sum::<f64>()
    }
}
