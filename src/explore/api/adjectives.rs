//! Training on the page's labels, and going between words and sliders.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value as Json, json};

use super::{Nothing, labels};
use crate::commands::adjectives::method::Model;
use crate::commands::adjectives::report::MODEL_FILE;
use crate::commands::adjectives::{describe, generate, train};
use crate::explore::call::{Call, Settings};
use crate::explore::options::model_fits;
use crate::explore::session::{Named, lock};
use crate::io::{BaseFolder, write};
use crate::runner::{Arguments, CommandOptions};
use crate::source::Swept;
use crate::source::settings::{self, Setting, shell_word};
use crate::{GeneratorSource, Result, Source, bail};

pub(super) fn trained(call: &Call, _: Nothing) -> Result<Json> {
    let work = call.work;
    let generator = call.generator(&Settings::new())?;
    let labels = labels::path(call);
    if !labels.exists() {
        bail!("there are no labels yet; label some samples first");
    }
    let arguments = call.on_generator::<train::Options>(&generator)?.with("labels", labels.display())?;
    let (options, mut context) = call.read::<train::Options>(&arguments, vec![Source::Generator(generator)])?;
    let mut training = options.open(&mut context)?.train()?;

    let path = work.folder.join(MODEL_FILE);
    let saved = write::save_work(&work.folder, train::Options::NAME, MODEL_FILE, training.model.to_json().as_bytes())?;
    training.warnings.extend(saved.notes);
    let text = path.display().to_string();
    let mut models = lock(&work.models);
    models.retain(|model| model.text != text);
    models.insert(0, Named { text: text.clone(), value: Arc::new(training.model) });
    Ok(json!({
        "model": text,
        "examples": training.examples,
        "adjectives": training.adjectives,
        "warnings": training.warnings,
        "command": format!("{} --out {}", arguments.command_line(), shell_word(&work.folder.to_string_lossy())),
    }))
}

/// Those that the generator still has the parameters for.
fn models(call: &Call, generator: &GeneratorSource) -> Vec<Named<Arc<Model>>> {
    lock(&call.work.models).iter().filter(|model| model_fits(&model.value, generator)).cloned().collect()
}

/// The one that the page has chosen among them, or else the first.
fn chosen(models: &[Named<Arc<Model>>], name: Option<&str>) -> Option<Named<Arc<Model>>> {
    models.iter().find(|model| Some(model.text.as_str()) == name).or(models.first()).cloned()
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Words {
    description: String,
    #[serde(default)]
    set: Settings,
    model: Option<String>,
}

pub(super) fn from_words(call: &Call, Words { description, set, model }: Words) -> Result<Json> {
    let generator = call.generator(&set)?;
    let model = chosen(&models(call, &generator), model.as_deref());
    let model = model.ok_or("there is no model yet; label some samples and train")?;
    let free = generator.randomized(&call.session.params)?;
    let is_free = |name: &String| free.iter().any(|swept| swept.spec.name == *name);
    let mut pinned: Vec<Setting> =
        settings_of(&generator, &model.value).into_iter().filter(|(name, _)| !is_free(name)).collect();
    // The search knows nothing of narrowed sliders. Each that it overshoots is held at its end, and the rest try again.
    loop {
        let arguments =
            Arguments::of::<generate::Options>().with("model", &model.text)?.with("description", &description)?;
        let arguments = with_set(arguments, &pinned)?;
        let mut found = arguments.read::<generate::Options>()?.search(&model.value, &BaseFolder::default())?;
        let answer = found.answers.remove(0);
        let held_at_end = |Swept { spec, .. }: &Swept| {
            let (_, value) = answer.params.iter().find(|(name, _)| *name == spec.name)?;
            if spec.is_categorical() {
                return None;
            }
            let value: f64 = value.to_string().parse().ok()?;
            let within = value.clamp(spec.min, spec.max);
            if within == value { None } else { Some((spec.name.clone(), spec.value(within).to_string())) }
        };
        let overshot =
            Vec::from_iter(free.iter().filter_map(held_at_end).filter(|(name, _)| !settings::has(&pinned, name)));
        if overshot.is_empty() {
            return Ok(json!({ "answer": answer, "warnings": found.warnings, "command": arguments.command_line() }));
        }
        pinned.extend(overshot);
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Sliders {
    set: Settings,
    model: Option<String>,
}

pub(super) fn describe(call: &Call, Sliders { set, model }: Sliders) -> Result<Json> {
    let generator = call.generator(&set)?;
    let models = models(call, &generator);
    let Some(model) = chosen(&models, model.as_deref()) else { return Ok(json!({ "model": null })) };
    let set = settings_of(&generator, &model.value);
    let arguments = with_set(Arguments::of::<describe::Options>().with("model", &model.text)?, &set)?;
    Ok(json!({
        "model": shell_word(&model.text),
        "chosen": model.text,
        "models": Vec::from_iter(models.iter().map(|model| &model.text)),
        "about": model.value.about,
        "reading": model.value.describe(&set)?,
        "command": arguments.command_line(),
    }))
}

/// Every parameter of the model with its value.
fn settings_of(generator: &GeneratorSource, model: &Model) -> Vec<Setting> {
    let mut named = generator.named(generator.values());
    named.retain(|(name, _)| model.params.iter().any(|spec| spec.name == *name));
    named.into_iter().map(|(name, value)| (name, value.to_string())).collect()
}

fn with_set(arguments: Arguments, set: &[Setting]) -> Result<Arguments> {
    if set.is_empty() { Ok(arguments) } else { arguments.with("set", settings::join(set)) }
}
