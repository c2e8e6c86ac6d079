//! Training on the page's labels, and going between words and sliders.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Nothing, labels};
use crate::commands::adjectives::method::Model;
use crate::commands::adjectives::report::MODEL_FILE;
use crate::commands::adjectives::{describe, generate, train};
use crate::explore::call::{Call, Settings};
use crate::explore::session::{Named, lock};
use crate::io::{BaseFolder, write};
use crate::runner::{Arguments, CommandOptions};
use crate::source::settings::{self, Setting, shell_word};
use crate::{GeneratorSource, Result, Source, bail};

pub(super) fn trained(call: &Call, _: Nothing) -> Result<Json> {
    let session = call.session;
    let generator = call.generator(&Settings::new())?;
    let labels = labels::path(call);
    if !labels.exists() {
        bail!("there are no labels yet; label some samples first");
    }
    let arguments = call.on_generator::<train::Options>(&generator)?.with("labels", labels.display())?;
    let (options, mut context) = call.read::<train::Options>(&arguments, vec![Source::Generator(generator)])?;
    let mut training = options.open(&mut context)?.train()?;

    let path = session.folder.join(MODEL_FILE);
    let saved =
        write::save_work(&session.folder, train::Options::NAME, MODEL_FILE, training.model.to_json().as_bytes())?;
    training.warnings.extend(saved.notes);
    *lock(&session.model) = Some(Named { text: path.display().to_string(), value: Arc::new(training.model) });
    Ok(json!({
        "examples": training.examples,
        "adjectives": training.adjectives,
        "warnings": training.warnings,
        "command": format!("{} --out {}", arguments.command_line(), shell_word(&session.folder.to_string_lossy())),
    }))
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
    let settings = settings_of(&generator).into_iter().zip(&generator.is_set);
    let pinned: Vec<Setting> = settings.filter(|(_, is_set)| **is_set).map(|(setting, _)| setting).collect();
    let arguments =
        Arguments::of::<generate::Options>().with("model", &model.text)?.with("description", description)?;
    let arguments = with_set(arguments, &pinned)?;
    let mut found = arguments.read::<generate::Options>()?.search(&model.value, &BaseFolder::default())?;
    Ok(json!({ "answer": found.answers.remove(0), "warnings": found.warnings, "command": arguments.command_line() }))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sliders {
    set: Settings,
}

pub(super) fn describe(call: &Call, Sliders { set }: Sliders) -> Result<Json> {
    let Some(model) = model(call) else { return Ok(json!({ "model": null })) };
    let set = settings_of(&call.generator(&set)?);
    let arguments = with_set(Arguments::of::<describe::Options>().with("model", &model.text)?, &set)?;
    Ok(json!({
        "model": shell_word(&model.text),
        "about": model.value.about,
        "reading": model.value.describe(&set)?,
        "command": arguments.command_line(),
    }))
}

/// Every parameter with its value.
fn settings_of(generator: &GeneratorSource) -> Vec<Setting> {
    generator.named(generator.values()).into_iter().map(|(name, value)| (name, value.to_string())).collect()
}

fn with_set(arguments: Arguments, set: &[Setting]) -> Result<Arguments> {
    if set.is_empty() { Ok(arguments) } else { arguments.with("set", settings::join(set)) }
}
