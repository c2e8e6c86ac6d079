//! `pcgkit adjectives describe`.

use super::{open_model, report};
use crate::Result;
use crate::cli::Job;
use crate::commands::shared::options::SourceArgs;

const EXAMPLES: &str = "\
Examples:
  pcgkit adjectives describe terrain --set relief=3000,moisture=0.1
  pcgkit adjectives describe voice --words";

/// Say in adjectives what some parameters give
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// cave, terrain, tree, voice, or an adjectives-model.json
    model: String,
    /// Set a parameter; the others keep their defaults
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Also list every word that the model knows
    #[arg(long)]
    words: bool,
}

impl Args {
    pub fn prepare(self) -> Result<Job> {
        let model = open_model(&self.model)?;
        let description = model.describe(&SourceArgs { set: self.set, ..Default::default() }.options()?.set)?;
        Ok(Box::new(move || report::describe(&model, description, self.words)))
    }
}
