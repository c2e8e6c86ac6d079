//! `pcgkit adjectives`.

pub(crate) mod describe;
pub(crate) mod generate;
pub(crate) mod labels;
pub(crate) mod method;
pub(crate) mod report;
pub(crate) mod sample;
pub(crate) mod train;
pub(crate) mod wordnet;

use std::path::Path;

use pcgkit_core::{bail_option, suggest};

use self::method::{Model, WordNet};
use self::report::MODEL_FILE;
use crate::Result;
use crate::io::inputs::Role;
use crate::io::{BaseFolder, Remarks, limits};
use crate::runner::{Entry, Group};

const EXAMPLES: &str = "\
Examples:
  pcgkit adjectives generate terrain \"mountainous, dry\"    Models for cave, terrain, tree and voice are built in
  pcgkit adjectives describe tree --set scale=25

To teach it your own words or your own generator:
  pcgkit adjectives sample cave --out mine                 Then fill in mine/labels.csv
  pcgkit adjectives train cave --labels mine/labels.csv --out mine
  pcgkit adjectives generate mine \"very cosy, not dark\"";

pub(super) const GROUP: Group = Group {
    name: "adjectives",
    about: "Make content from a description such as \"very rocky, wet, not flat\"",
    examples: EXAMPLES,
    entries: &[
        Entry::of::<sample::Options>(),
        Entry::of::<train::Options>(),
        Entry::of::<generate::Options>(),
        Entry::of::<describe::Options>(),
    ],
};

/// A shipped model by its name, else a model's file or the folder that holds it.
pub(crate) fn open_model(name: &str, base: &BaseFolder) -> Result<Model> {
    if let Some(model) = Model::shipped(name) {
        return Ok(model);
    }
    let path = if base.is_dir(name) { Path::new(name).join(MODEL_FILE) } else { name.into() };
    if !base.exists(&path) {
        let hint = suggest::hint(name, Model::shipped_names());
        bail_option!(
            "model",
            "`{}` is neither a file nor a shipped model{hint} (`pcgkit adjectives train` makes a model)",
            path.display()
        );
    }
    let text = base.reading(Role::Model).read_text(&path, limits::DOCUMENT_BYTES, &mut Remarks::default());
    text.and_then(|text| Model::from_json(&text)).map_err(|error| error.context(path.display()).about_option("model"))
}

/// The WordNet in this folder, or else one that is installed.
fn open_wordnet(folder: Option<&Path>, base: &BaseFolder) -> Result<Option<WordNet>> {
    match folder {
        Some(folder) => Ok(Some(WordNet::open_in(folder, base).map_err(|error| error.about_option("wordnet"))?)),
        None => WordNet::find_in(base),
    }
}
