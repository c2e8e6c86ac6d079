//! Generating from adjectives.

use std::fmt::Debug;

use pcgkit::analysis::adjectives::*;
use pcgkit::{GeneratorSource, Result, Value};
use serde::Serialize;

type Settings = [(String, String)];

functions! {
    train => fn(&GeneratorSource, &Labels, &TrainOptions) -> Result<Training>;
    Labels::read => fn(&'static str, &GeneratorSource) -> Result<Labels>;
    Labels::add => fn(&mut Labels, &GeneratorSource, &str) -> Result<()>;
    Labels::append => fn(&mut Labels, Labels);
    Model::shipped => fn(&str) -> Option<Model>;
    Model::shipped_names => fn() -> Vec<&'static str>;
    Model::from_json => fn(&str) -> Result<Model>;
    Model::to_json => fn(&Model) -> String;
    Model::vocabulary => fn(&Model) -> Vec<String>;
    Model::describe => fn(&Model, &Settings) -> Result<Description>;
    Model::search => fn(&Model, &str, &SearchOptions) -> Result<Search>;
    WordNet::find => fn() -> Result<Option<WordNet>>;
    WordNet::open => fn(&'static str) -> Result<WordNet>;
}

fields! {
    Answer { params: Vec<(String, Value)>, met: bool, error: f64, words: Vec<WordFit> }
    Description {
        params: Vec<(String, Value)>, description: String, adjectives: Vec<Reading>, vocabulary: Vec<String>,
        warnings: Vec<String>,
    }
    Reading { adjective: String, value: f64, phrase: String, skill: Option<f64>, learnt: bool }
    Search { answers: Vec<Answer>, contradictions: Vec<[String; 2]>, warnings: Vec<String> }
    SearchOptions { answers: usize, set: Vec<(String, String)>, seed: u64, wordnet: Option<WordNet> }
    TrainOptions {
        wordnet: Option<WordNet>, decay: f64, threshold: f64, personal: Labels, personal_weight: f64, about: String,
    }
    Training {
        model: Model, examples: usize, skipped: usize, adjectives: Vec<WordSkill>, vocabulary: Vec<String>,
        warnings: Vec<String>,
    }
    WordFit { adjective: String, target: f64, value: f64, phrase: String, met: bool, via: Vec<String> }
    WordSkill {
        adjective: String, sense: Option<String>, labelled: usize, skill: Option<f64>, learnt: bool,
        params: Vec<String>, units: usize, ridge: f64,
    }
}

implements! {
    [Debug + Clone + Send + Sync]: [Model, WordNet];
    [Debug + Clone + Send + Sync + Default]: [Labels, SearchOptions, TrainOptions];
    [Debug + Clone + Send + Sync + Serialize]: [Answer, Description, Reading, Search, Training, WordFit, WordSkill];
}
