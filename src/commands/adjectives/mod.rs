//! `pcgkit adjectives`.

pub(crate) mod describe;
pub(crate) mod generate;
pub(crate) mod labels;
pub(crate) mod method;
pub(crate) mod report;
pub(crate) mod sample;
pub(crate) mod train;
pub(crate) mod wordnet;

use std::path::{Path, PathBuf};

use pcgkit_core::suggest;

use self::method::{Model, WordNet};
use self::report::MODEL_FILE;
use crate::cli::{Context, Job};
use crate::io::{Remarks, limits};
use crate::{Result, bail, io};

const EXAMPLES: &str = "\
Examples:
  pcgkit adjectives generate terrain \"mountainous, dry\"    Models for cave, terrain, tree and voice are built in
  pcgkit adjectives describe tree --set scale=25

To teach it your own words or your own generator:
  pcgkit adjectives sample cave --out mine                 Then fill in mine/labels.csv
  pcgkit adjectives train cave --labels mine/labels.csv --out mine
  pcgkit adjectives generate mine \"very cosy, not dark\"";

/// Make content from a description such as "very rocky, wet, not flat"
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(clap::Subcommand)]
enum Command {
    Sample(sample::Args),
    Train(train::Args),
    Generate(generate::Args),
    Describe(describe::Args),
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        match self.command {
            Command::Sample(args) => args.prepare(context),
            Command::Train(args) => args.prepare(context),
            Command::Generate(args) => args.prepare(context),
            Command::Describe(args) => args.prepare(),
        }
    }
}

/// A shipped model by its name, else a model's file or the folder that holds it.
pub(crate) fn open_model(name: &str) -> Result<Model> {
    if let Some(model) = Model::shipped(name) {
        return Ok(model);
    }
    let path = if Path::new(name).is_dir() { Path::new(name).join(MODEL_FILE) } else { name.into() };
    if !path.exists() {
        let hint = suggest::hint(name, Model::shipped_names());
        bail!(
            "`{}` is neither a file nor a shipped model{hint} (`pcgkit adjectives train` makes a model)",
            path.display()
        );
    }
    let text = io::read_text(&path, limits::DOCUMENT_BYTES, &mut Remarks::default());
    text.and_then(|text| Model::from_json(&text)).map_err(|error| error.context(path.display()))
}

fn open_wordnet(folder: Option<&PathBuf>) -> Result<Option<WordNet>> {
    folder.map_or_else(WordNet::find, |folder| WordNet::open(folder).map(Some))
}
