//! Training on the page's labels, and going between words and sliders.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Nothing, labels};
use crate::Result;
use crate::commands::adjectives::method::{Model, SearchOptions, TrainOptions, WordNet, train};
use crate::commands::adjectives::report::MODEL_FILE;
use crate::explore::Named;
use crate::explore::call::{Call, Settings};
use crate::explore::session::lock;
use crate::io::write;
use crate::source::settings::{self, shell_word};

pub(super) fn trained(call: &Call, _: Nothing) -> Result<Json> {
    let (generator, session) = (call.generator(&Settings::new())?, call.session);
    let training =
        train(&generator, &labels::read(call)?, &TrainOptions { wordnet: WordNet::find()?, ..Default::default() })?;
    let path = session.folder.join(MODEL_FILE);
    write::save(&path, training.model.to_json().as_bytes())?;
    let [file, labels, folder] =
        [&path, &labels::path(call), &session.folder].map(|path| shell_word(&path.to_string_lossy()));
    *lock(&session.model) = Some(Named { word: file, value: Arc::new(training.model) });
    let command = call.command(format_args!(
        "adjectives train {} --labels {labels} --out {folder}",
        generator.arguments_at(generator.values())
    ));
    Ok(
        json!({ "examples": training.examples, "adjectives": training.adjectives, "warnings": training.warnings, "command": command }),
    )
}

fn model(call: &Call) -> Option<Named<Arc<Model>>> {
    lock(&call.session.model).clone()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Words {
    description: String,
}

pub(super) fn from_words(call: &Call, Words { description }: Words) -> Result<Json> {
    let model = model(call).ok_or("there is no model yet; label some samples and train")?;
    let generator = call.generator(&Settings::new())?;
    let pinned = generator.named(generator.values()).into_iter().zip(&generator.is_set).filter(|(_, is_set)| **is_set);
    let set: Vec<_> = pinned.map(|((name, value), _)| (name, value.to_string())).collect();
    let command = format!("pcgkit adjectives generate {} {}{}", model.word, shell_word(&description), set_option(&set));
    let mut found = model.value.search(&description, &SearchOptions { set, ..Default::default() })?;
    Ok(json!({ "answer": found.answers.remove(0), "warnings": found.warnings, "command": command }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sliders {
    set: Settings,
}

pub(super) fn describe(call: &Call, Sliders { set }: Sliders) -> Result<Json> {
    let Some(model) = model(call) else { return Ok(json!({ "model": null })) };
    let generator = call.generator(&set)?;
    let set: Vec<_> =
        generator.named(generator.values()).into_iter().map(|(name, value)| (name, value.to_string())).collect();
    let command = format!("pcgkit adjectives describe {}{}", model.word, set_option(&set));
    Ok(
        json!({ "model": model.word, "about": model.value.about, "reading": model.value.describe(&set)?, "command": command }),
    )
}

fn set_option(set: &[(String, String)]) -> String {
    if set.is_empty() { String::new() } else { format!(" --set {}", shell_word(&settings::join(set))) }
}
