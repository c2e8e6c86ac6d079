//! From words to parameters: particle swarms minimise the squared error over the named adjectives (section 3.2).
//!
//! The paper runs one swarm of 2,000 over all parameters. We search only the parameters that matter to the named
//! words, with several small swarms, whose different answers then give the user a choice.

use pcgkit_core::words;
use pcgkit_stats::swarm::Swarm;
use rayon::prelude::*;
use serde::Serialize;

use super::misses::{MissReasons, explain_misses};
use super::model::{PinnedValues, Via};
use super::space::{Dimension, readable};
use super::vocabulary::RequestedWord;
use super::{Model, WordNet};
use crate::commands::adjectives::labels::phrase;
use crate::commands::shared::check_range;
use crate::{Result, Rng, Value};

const SWARM: Swarm = Swarm { particles: 48, steps: 200, good_enough: 0.001, patience: 15 };
const SWARMS: usize = 8;
const SWARMS_PER_FURTHER_ANSWER: usize = 4;
const MOST_ANSWERS: usize = 64;
/// Answers whose squared error is within this of the best are as good.
const AS_GOOD: f64 = 0.02;
/// A word is met if it falls short of its target, or passes it, by no more than this.
const TOLERANCE: f64 = 0.3;
/// In further answers, parameters that matter to no named word stray this share of their range.
const STRAY: f64 = 0.2;

/// What to search for, besides the words.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SearchOptions {
    /// How many different answers are wanted.
    pub answers: usize,
    /// Parameters that keep these values, each as a user would type it.
    pub set: Vec<(String, String)>,
    /// Starts the swarms.
    pub seed: u64,
    /// Serves only to suggest known words for an unknown one.
    pub wordnet: Option<WordNet>,
}

impl Default for SearchOptions {
    fn default() -> Self {
        Self { answers: 1, set: Vec::new(), seed: 0, wordnet: None }
    }
}

/// The settings that fit a description best.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Search {
    /// At least one. The first stays nearest to the defaults, and each other is unlike those before it.
    pub answers: Vec<Answer>,
    /// Pairs of phrases that cannot both be met.
    pub contradictions: Vec<[String; 2]>,
    /// What the user should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// One setting of the generator.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Answer {
    /// The value of every parameter.
    #[serde(serialize_with = "crate::commands::shared::as_map")]
    pub params: Vec<(String, Value)>,
    /// Whether every word is met.
    pub met: bool,
    /// The sum of the words' squared errors.
    pub error: f64,
    /// Each word of the description.
    pub words: Vec<WordFit>,
}

/// How well the model expects one word to be met.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct WordFit {
    /// The word, as it was written.
    pub adjective: String,
    /// The degree asked for, from -1 to 1.
    pub target: f64,
    /// The degree that the model predicts.
    pub value: f64,
    /// The word with the degree nearest to that.
    pub phrase: String,
    /// Whether it is within 0.3 of the target, and on the same side of 0.
    pub met: bool,
    /// The labelled words that it was learnt from.
    pub via: Vec<String>,
}

impl Model {
    /// Looks for settings that fit a description such as `"very rocky, wet, not flat"`.
    pub fn search(&self, description: &str, options: &SearchOptions) -> Result<Search> {
        check_range("answers", options.answers, 1..=MOST_ANSWERS)?;
        let requests = self.requested_words(description, options.wordnet.as_ref())?;
        let PinnedValues { values: base, pinned } = self.values_with(&options.set)?;
        let space = SearchSpace { model: self, base, pinned, seed: options.seed };
        let search = space.search_for(requests.iter().collect());
        let answers: Vec<Answer> = search.answers(options.answers).iter().map(|values| search.judge(values)).collect();
        let MissReasons { contradictions, mut warnings } = explain_misses(&space, &requests, &answers[0]);
        warnings.extend(self.unseen_value_warnings(&space.base));
        if answers.len() < options.answers {
            warnings
                .push(format!("found only {} as good as the best", words::count(answers.len(), "different answer")));
        }
        Ok(Search { answers, contradictions, warnings })
    }
}

/// Where a search may go.
pub(super) struct SearchSpace<'a> {
    pub model: &'a Model,
    /// The value of each parameter unless the search moves it.
    base: Vec<f64>,
    pub pinned: Vec<usize>,
    seed: u64,
}

/// The search for some requested words.
struct WordSearch<'a> {
    search_space: &'a SearchSpace<'a>,
    requests: Vec<&'a RequestedWord<'a>>,
    /// The parameters that are not pinned, and matter to a requested word.
    searched: Vec<&'a Dimension>,
    /// The parameters that are not pinned, and matter to none.
    idle: Vec<&'a Dimension>,
}

/// The best settings that one swarm found.
struct SwarmResult {
    values: Vec<f64>,
    error: f64,
}

impl<'a> SearchSpace<'a> {
    fn search_for(&'a self, requests: Vec<&'a RequestedWord<'a>>) -> WordSearch<'a> {
        let free = self.model.space.dimensions.iter().filter(|dimension| !self.pinned.contains(&dimension.param));
        let matters = |dimension: &&Dimension| {
            dimension.inputs().any(|input| requests.iter().any(|request| request.network.uses(input)))
        };
        let (searched, idle) = free.partition(matters);
        WordSearch { search_space: self, requests, searched, idle }
    }

    /// Whether these words can be met together.
    pub fn can_meet(&'a self, requests: Vec<&'a RequestedWord<'a>>) -> bool {
        let search = self.search_for(requests);
        (0..SWARMS / 2).any(|swarm| search.judge(&search.run_swarm(swarm).values).met)
    }

    fn rng(&self, stream: usize) -> Rng {
        Rng::new(Rng::new(self.seed).next_u64().wrapping_add(stream as u64))
    }
}

impl WordSearch<'_> {
    /// The paper's E(p, I) at each of `count` points.
    fn errors(&self, inputs: &[Vec<f64>], count: usize) -> Vec<f64> {
        let mut errors = vec![0.0; count];
        for request in &self.requests {
            for (error, value) in errors.iter_mut().zip(request.network.predict(inputs, count)) {
                // Beyond "very" is still "very". The far end is left open, since its slope guides the swarm.
                let value = if value * request.target > 0.0 { value.clamp(-1.0, 1.0) } else { value };
                *error += (value - request.target).powi(2);
            }
        }
        errors
    }

    fn error(&self, values: &[f64]) -> f64 {
        self.errors(&self.search_space.model.space.encode(&[values]), 1)[0]
    }

    fn run_swarm(&self, swarm: usize) -> SwarmResult {
        let mut values = self.search_space.base.clone();
        let mut inputs = self.search_space.model.space.encode(&[values.as_slice(); SWARM.particles]);
        let (best, _) = SWARM.minimise(self.searched.len(), &mut self.search_space.rng(swarm), |positions| {
            for (dimension, column) in self.searched.iter().zip(positions) {
                if dimension.spec.is_discrete() {
                    dimension.encode(column.iter().map(|&position| dimension.spec.draw(position)), &mut inputs);
                } else {
                    inputs[dimension.input].copy_from_slice(column);
                }
            }
            self.errors(&inputs, SWARM.particles)
        });
        for (dimension, position) in self.searched.iter().zip(best) {
            values[dimension.param] = readable(&dimension.spec, dimension.spec.draw(position));
        }
        let error = self.error(&values);
        SwarmResult { values, error }
    }

    fn distance(&self, a: &[f64], b: &[f64]) -> f64 {
        self.searched.iter().map(|dimension| dimension.distance(a[dimension.param], b[dimension.param]).powi(2)).sum()
    }

    fn answers(&self, count: usize) -> Vec<Vec<f64>> {
        let swarms = SWARMS + SWARMS_PER_FURTHER_ANSWER * (count - 1);
        let mut found: Vec<SwarmResult> = (0..swarms).into_par_iter().map(|swarm| self.run_swarm(swarm)).collect();

        // The first answer comes from the first swarms, so that asking for more does not change it.
        let first_swarms = &found[..SWARMS];
        let limit = first_swarms.iter().map(|result| result.error).fold(f64::INFINITY, f64::min) + AS_GOOD;
        let good = first_swarms.iter().filter(|result| result.error <= limit);
        let simplified = good.map(|result| self.simplified(&result.values, result.error));
        let distance_from_base = |values: &Vec<f64>| self.distance(values, &self.search_space.base);
        let plainest = simplified.min_by(|a, b| distance_from_base(a).total_cmp(&distance_from_base(b)));
        let mut answers = vec![plainest.unwrap_or_else(|| found[0].values.clone())];

        found.retain(|result| result.error <= limit || self.judge(&result.values).met);
        let mut rng = self.search_space.rng(swarms);
        while answers.len() < count {
            let novelty = |index: &usize| {
                answers.iter().map(|answer| self.distance(answer, &found[*index].values)).fold(f64::INFINITY, f64::min)
            };
            let Some(index) = (0..found.len()).max_by(|a, b| novelty(a).total_cmp(&novelty(b))) else { break };
            let mut values = found.swap_remove(index).values;
            for Dimension { param, spec, .. } in self.idle.iter().filter(|dimension| !dimension.spec.is_categorical()) {
                values[*param] = readable(spec, spec.at(spec.position(values[*param]) + rng.uniform(-STRAY, STRAY)));
            }
            if !answers.contains(&values) {
                answers.push(values);
            }
        }
        answers
    }

    /// The settings with every parameter put back to its default that can be at almost no cost.
    fn simplified(&self, values: &[f64], error: f64) -> Vec<f64> {
        let mut values = values.to_vec();
        for dimension in &self.searched {
            let moved = std::mem::replace(&mut values[dimension.param], self.search_space.base[dimension.param]);
            if self.error(&values) > error + AS_GOOD / 4.0 {
                values[dimension.param] = moved;
            }
        }
        values
    }

    fn judge(&self, values: &[f64]) -> Answer {
        let model = self.search_space.model;
        let inputs = model.space.encode(&[values]);
        let fit = |request: &&RequestedWord| {
            let adjective = request.word.to_string();
            let target = request.target;
            let value = request.network.predict(&inputs, 1)[0].clamp(-1.0, 1.0);
            let name = |via: &Via| format!("{}{}", if via.is_opposed { "not " } else { "" }, model.name(via.adjective));
            let met = (value - target).abs() <= TOLERANCE && value * target >= 0.0;
            WordFit {
                phrase: phrase::say(&adjective, value),
                adjective,
                target,
                value,
                met,
                via: request.via.iter().map(name).collect(),
            }
        };
        let words: Vec<WordFit> = self.requests.iter().map(fit).collect();
        let error = words.iter().map(|word| (word.value - word.target).powi(2)).sum();
        Answer { params: model.named(values), met: words.iter().all(|word| word.met), error, words }
    }
}
