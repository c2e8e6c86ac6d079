//! Learning a network for each labelled word, and for each word that WordNet links to one.

use std::collections::{BTreeMap, HashMap};

use pcgkit_core::{bail_option, words};
use pcgkit_stats::rbf::{self, Network};
use rayon::prelude::*;
use serde::Serialize;

use super::model::{Adjective, Relative, Via};
use super::space::InputSpace;
use super::spread::{self, LabelledExample, Link};
use super::{Labels, Model, WordNet};
use crate::commands::adjectives::labels::Example;
use crate::commands::adjectives::labels::phrase::Word;
use crate::commands::adjectives::wordnet::SynsetId;
use crate::commands::shared::check_range;
use crate::progress::{Progress, Unit};
use crate::source::settings;
use crate::{GeneratorSource, ParamSpec, Result, bail};

/// With fewer labelled examples there is nothing to cross-validate.
const LEAST_EXAMPLES: usize = 5;

/// How labels are weighted and spread.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct TrainOptions {
    /// Without it, the model knows the labelled words only.
    pub wordnet: Option<WordNet>,
    /// The factor by which certainty falls with each of WordNet's links.
    pub decay: f64,
    /// Labels spread for as long as their certainty is at least this.
    pub threshold: f64,
    /// One user's labels, which count for more than the others.
    pub personal: Labels,
    /// Their certainty; that of the others is 1.
    pub personal_weight: f64,
    /// A note for the model on where the labels came from.
    pub about: String,
}

impl Default for TrainOptions {
    fn default() -> Self {
        Self {
            wordnet: None,
            decay: 0.7,
            threshold: 0.4,
            personal: Labels::default(),
            personal_weight: 5.0,
            about: String::new(),
        }
    }
}

/// A model, and how well it has learnt each word.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Training {
    /// What was learnt.
    #[serde(skip)]
    pub model: Model,
    /// The labelled examples, personal ones included.
    pub examples: usize,
    /// The rows that had no label.
    pub skipped: usize,
    /// The labelled words, in the order in which they were first used.
    pub adjectives: Vec<WordSkill>,
    /// Every word that the model knows.
    pub vocabulary: Vec<String>,
    /// What the user should know.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// How well one labelled word was learnt.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct WordSkill {
    /// The word.
    pub adjective: String,
    /// WordNet's definition of the sense that was taken.
    pub sense: Option<String>,
    /// The examples of which it was said, in any degree.
    pub labelled: usize,
    /// The share of its labels' variance that five-fold cross-validation predicts; undefined if they are all alike.
    pub skill: Option<f64>,
    /// Whether that is enough to go by.
    pub learnt: bool,
    /// The parameters that matter to it, the strongest first.
    pub params: Vec<String>,
    /// The hidden units of its network.
    pub units: usize,
    /// The ridge that cross-validation chose.
    pub ridge: f64,
}

/// Learns what the words of `labels` mean for `source`.
pub fn train(source: &GeneratorSource, labels: &Labels, options: &TrainOptions) -> Result<Training> {
    train_with(source, labels, options, &Progress::default())
}

pub(crate) fn train_with(
    source: &GeneratorSource,
    labels: &Labels,
    options: &TrainOptions,
    progress: &Progress,
) -> Result<Training> {
    let data = TrainingData::new(source, labels, options)?;
    let stage = progress.stage("learning the labelled words", Unit::Things("words"), data.words.len());
    let linked_to_come = if options.wordnet.is_some() { Some(progress.stage_to_come("linked words")) } else { None };
    let learn = |index| {
        let adjective = data.learn(index);
        stage.advance(1)?;
        Ok(adjective)
    };
    let mut adjectives = (0..data.words.len()).into_par_iter().map(learn).collect::<Result<Vec<_>>>()?;
    drop(linked_to_come);
    let relatives = data.learn_linked_words(&mut adjectives, progress)?;
    let model = Model {
        source: match source.inputs.as_slice() {
            [] => source.name().into(),
            inputs => format!("{}:{}", source.name(), settings::join(inputs)),
        },
        about: options.about.clone(),
        params: data.params(source),
        space: data.space.clone(),
        adjectives,
        relatives,
        wordnet: options.wordnet.as_ref().map(WordNet::notice),
    };
    // What is reported is then exactly what the file holds.
    let model = Model::from_json(&model.to_json())?;
    let skills = (0..data.words.len()).into_par_iter().map(|index| data.skill(&model, index));
    let adjectives = skills.collect::<Result<Vec<_>>>()?;
    let mut warnings = [labels.warnings.clone(), options.personal.warnings.clone()].concat();
    warnings.extend(data.warnings(&adjectives));
    let examples = data.points.len();
    let skipped = labels.skipped + options.personal.skipped;
    Ok(Training { vocabulary: model.vocabulary(), model, examples, skipped, adjectives, warnings })
}

/// The labels in the form that the networks learn them.
struct TrainingData<'a> {
    options: &'a TrainOptions,
    points: Vec<&'a [f64]>,
    said: Vec<LabelledExample>,
    space: InputSpace,
    inputs: Vec<Vec<f64>>,
    /// Equal points have equal numbers, so that none is used to predict its twin.
    folds: Vec<usize>,
    words: Vec<Word>,
    synsets: Vec<Option<SynsetId>>,
    reached: BTreeMap<SynsetId, Vec<Link>>,
}

impl<'a> TrainingData<'a> {
    fn new(source: &GeneratorSource, labels: &'a Labels, options: &'a TrainOptions) -> Result<Self> {
        options.check()?;
        let weighted = |labels: &'a Labels, weight: f64| labels.examples.iter().map(move |example| (example, weight));
        let examples: Vec<_> =
            weighted(labels, 1.0).chain(weighted(&options.personal, options.personal_weight)).collect();
        let points: Vec<&[f64]> = examples.iter().map(|(example, _)| example.values.as_slice()).collect();
        if points.len() < LEAST_EXAMPLES {
            bail_option!(
                "labels",
                "only {} labelled; training needs at least {LEAST_EXAMPLES}, and does well from about 50",
                words::count(points.len(), "example")
            );
        }
        if points.iter().any(|point| point.len() != source.params().len()) {
            bail_option!("labels", "the labels were made for another generator than {}", source.name());
        }
        let space = InputSpace::spanned(source.params(), &points);
        if space.dimensions.is_empty() {
            bail_option!("labels", "all labelled examples have the same parameters, so there is nothing to learn");
        }
        let mut words: Vec<Word> = Vec::new();
        for (word, _) in examples.iter().flat_map(|(example, _)| &example.terms) {
            if !words.iter().any(|known| known.is(word)) {
                words.push(word.clone());
            }
        }
        let value =
            |example: &Example, word| example.terms.iter().find(|(said, _)| said.is(word)).map(|&(_, degree)| degree);
        let said = examples.iter().map(|&(example, weight)| LabelledExample {
            values: words.iter().map(|word| value(example, word)).collect(),
            weight,
        });
        let said = said.collect();
        let mut numbers: HashMap<Vec<u64>, usize> = HashMap::new();
        let number = |point: &&[f64]| {
            let next = numbers.len();
            *numbers.entry(point.iter().map(|value| value.to_bits()).collect()).or_insert(next)
        };
        let folds = points.iter().map(number).collect();
        let synsets = words.iter().map(|word| synset_of(word, options.wordnet.as_ref())).collect::<Result<Vec<_>>>()?;
        let most_steps = (options.threshold.ln() / options.decay.ln() + 1e-9) as i32;
        let reached = match &options.wordnet {
            Some(wordnet) => spread::reach(wordnet, &synsets, most_steps)?,
            None => BTreeMap::new(),
        };
        let inputs = space.encode(&points);
        Ok(Self { options, points, said, space, inputs, folds, words, synsets, reached })
    }

    /// The generator's parameters, each with a default among its labelled values.
    fn params(&self, source: &GeneratorSource) -> Vec<ParamSpec> {
        let mut params = source.params().to_vec();
        for (spec, &value) in params.iter_mut().zip(self.points[0]) {
            spec.default = value;
        }
        for dimension in &self.space.dimensions {
            params[dimension.param].default =
                source.values()[dimension.param].clamp(dimension.spec.min, dimension.spec.max);
        }
        params
    }

    fn learn(&self, index: usize) -> Adjective {
        let links = self.synsets[index].map_or(&[][..], |id| &self.reached[&id]);
        let labels = spread::labels(&self.said, Some(index), links, self.options.decay);
        let (network, predictions) = rayon::join(
            || Network::fit(&self.inputs, &labels),
            || rbf::cross_validate(&self.inputs, &labels, &self.folds),
        );
        let opposites = links.iter().filter(|link| link.is_opposed).map(|link| link.from).collect();
        let word = self.words[index].clone();
        let skill = labels.skill(&predictions);
        Adjective { word, skill, opposites, synonyms: Vec::new(), network }
    }

    /// Gives the labelled words their synonyms, and learns all other words that were reached.
    fn learn_linked_words(&self, adjectives: &mut [Adjective], progress: &Progress) -> Result<Vec<Relative>> {
        let Some(wordnet) = &self.options.wordnet else { return Ok(Vec::new()) };
        let mut groups: BTreeMap<&[Link], Vec<Word>> = BTreeMap::new();
        for (&id, links) in &self.reached {
            let sense =
                |lemma: &str| wordnet.senses(lemma).iter().position(|&sense| sense == id).map(|place| place + 1);
            let words = wordnet
                .synset(id)?
                .lemmas
                .into_iter()
                .map(|lemma| Word { sense: sense(&lemma).filter(|&sense| sense > 1), lemma });
            let words = words.filter(|word| !self.words.iter().any(|labelled| labelled.is(word)));
            let nearest = links[0];
            if nearest.steps == 0 {
                adjectives[nearest.from].synonyms.extend(words);
            } else {
                groups.entry(links).or_default().extend(words);
            }
        }
        let groups: Vec<_> = groups.into_iter().filter(|(_, words)| !words.is_empty()).collect();
        let stage = progress.stage("learning the linked words", Unit::Things("groups"), groups.len());
        let learn = |(links, words)| {
            let relative = self.learn_relative(links, words, adjectives);
            stage.advance(1)?;
            Ok(relative)
        };
        groups.into_par_iter().map(learn).collect()
    }

    fn learn_relative(&self, links: &[Link], words: Vec<Word>, adjectives: &[Adjective]) -> Relative {
        let labels = spread::labels(&self.said, None, links, self.options.decay);
        let nearest = &adjectives[links[0].from].network;
        // If people only ever wrote "wet", nothing was ever dry, and the paper's rule would teach that nothing is.
        if links[0].is_opposed && labels.values.iter().all(|&value| value <= 0.0) {
            let network =
                Network { weights: nearest.weights.iter().map(|weight| -weight).collect(), ..nearest.clone() };
            return Relative { words, via: vec![Via { adjective: links[0].from, is_opposed: true }], network };
        }
        let via = links.iter().take_while(|link| link.steps == links[0].steps).take(3);
        let via: Vec<Via> = via.map(|link| Via { adjective: link.from, is_opposed: link.is_opposed }).collect();
        let units = via.iter().flat_map(|via| adjectives[via.adjective].network.units.clone()).collect();
        Relative { words, via, network: Network::with_units(units, &self.inputs, &labels, nearest.ridge) }
    }

    fn skill(&self, model: &Model, index: usize) -> Result<WordSkill> {
        let adjective = &model.adjectives[index];
        let sense = match (&self.options.wordnet, self.synsets[index]) {
            (Some(wordnet), Some(id)) => Some(wordnet.synset(id)?.definition),
            _ => None,
        };
        Ok(WordSkill {
            adjective: adjective.word.to_string(),
            sense,
            labelled: self.said.iter().filter(|said| said.values[index].is_some()).count(),
            skill: adjective.skill,
            learnt: adjective.is_learnt(),
            params: model.influences(&adjective.network, &self.points),
            units: adjective.network.units.len(),
            ridge: adjective.network.ridge,
        })
    }

    fn warnings(&self, skills: &[WordSkill]) -> Vec<String> {
        let list_of = |is_meant: fn(&WordSkill) -> bool| {
            words::list(skills.iter().filter(|skill| is_meant(skill)).map(|skill| format!("`{}`", skill.adjective)))
        };
        let mut warnings = Vec::new();
        let unlinked = list_of(|skill| skill.sense.is_none());
        if self.options.wordnet.is_some() && !unlinked.is_empty() {
            warnings.push(format!(
                "WordNet has no adjective {unlinked}; each is learnt, but gets no synonyms or opposites"
            ));
        }
        let constant = list_of(|skill| skill.skill.is_none());
        if !constant.is_empty() {
            warnings
                .push(format!("not learnt: {constant}, whose labels are all alike; label some examples that differ"));
        }
        let weak = list_of(|skill| !skill.learnt && skill.skill.is_some());
        if !weak.is_empty() {
            warnings.push(format!(
                "not learnt: {weak}, whose labels the parameters hardly predict; label more examples, or vary fewer \
                    parameters"
            ));
        }
        warnings
    }
}

impl TrainOptions {
    pub(crate) fn check(&self) -> Result<()> {
        if !(self.decay > 0.0 && self.decay < 1.0) {
            bail_option!("decay", "--decay must lie between 0 and 1, not at {}", self.decay);
        }
        check_range("threshold", self.threshold, 0.01..=1.0)?;
        check_range("personal-weight", self.personal_weight, 1.0..=1000.0)
    }
}

/// The sense that a word names: the numbered one, or else the commonest.
fn synset_of(word: &Word, wordnet: Option<&WordNet>) -> Result<Option<SynsetId>> {
    let Some(wordnet) = wordnet else { return Ok(None) };
    let spellings = [word.lemma.clone(), word.lemma.replace('-', "_"), word.lemma.replace('_', "-")];
    let Some(senses) = spellings.iter().map(|lemma| wordnet.senses(lemma)).find(|senses| !senses.is_empty()) else {
        return Ok(None);
    };
    match senses.get(word.sense.unwrap_or(1) - 1) {
        Some(&id) => Ok(Some(id)),
        None => bail!("there is no `{word}`: WordNet gives the adjective {}", words::count(senses.len(), "sense")),
    }
}
