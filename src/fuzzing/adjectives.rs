//! Labels, WordNet and adjective models.

use super::files::REGISTRY;
use super::{Scratch, text_of};
use crate::commands::adjectives::method::{Labels, Model, SearchOptions, TrainOptions, WordNet, train};
use crate::{GeneratorSource, Result};

/// More labels than this only take longer to learn.
const MOST_LABELS: usize = 30;

fn cave() -> Result<GeneratorSource> {
    REGISTRY.open("cave")?.into_generator()
}

pub(super) fn labels(input: &[u8]) -> Result<()> {
    let scratch = Scratch::new();
    let cave = cave()?;
    let labels = Labels::read(scratch.write("labels.csv", input), &cave)?;
    if labels.examples.iter().map(|example| example.terms.len()).sum::<usize>() > MOST_LABELS {
        return Ok(());
    }
    train(&cave, &labels, &TrainOptions::default())?.model.describe(&[]).map(drop)
}

/// `index.adj`, a line of three dashes, and `data.adj`.
pub(super) fn wordnet(input: &[u8]) -> Result<()> {
    let (index, data) = input.split_at(memchr::memmem::find(input, b"---\n").ok_or("no dashes")?);
    let scratch = Scratch::new();
    scratch.write("index.adj", index);
    scratch.write("data.adj", &data[4..]);
    let options = TrainOptions { wordnet: Some(WordNet::open(scratch.folder())?), ..TrainOptions::default() };
    let mut cave = cave()?;
    let mut labels = Labels::default();
    for (step, description) in (0..).zip(["very wet", "wet", "damp", "dry", "very dry, not wet#2"]) {
        cave.set("isc", f64::from(step) / 4.0)?;
        labels.add(&cave, description)?;
    }
    let model = train(&cave, &labels, &options)?.model;
    _ = model.search("tipsy#9", &SearchOptions { wordnet: options.wordnet, ..SearchOptions::default() });
    Ok(())
}

pub(super) fn models(input: &[u8]) -> Result<()> {
    let model = Model::from_json(text_of(input)?)?;
    assert_eq!(Model::from_json(&model.to_json()).map(|again| again.vocabulary()), Ok(model.vocabulary()));
    let described = model.describe(&[])?;
    assert!(described.adjectives.iter().all(|reading| reading.value.is_finite()));
    let words = &described.vocabulary;
    let description = Vec::from_iter(words.first().into_iter().chain(words.last()).map(String::as_str)).join(", ");
    for answer in model.search(&description, &SearchOptions { answers: 2, ..SearchOptions::default() })?.answers {
        assert!(answer.error.is_finite());
    }
    Ok(())
}
