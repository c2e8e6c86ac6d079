//! `pcgkit adjectives describe`.

use super::{open_model, report};
use crate::Result;
use crate::commands::shared::options::parse_set;
use crate::runner::{CommandOptions, Context, FromArguments, Job};

const EXAMPLES: &str = "\
Examples:
  pcgkit adjectives describe terrain --set relief=3000,moisture=0.1
  pcgkit adjectives describe voice --words";

/// Say in adjectives what some parameters give
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// cave, terrain, tree, voice, or an adjectives-model.json
    model: String,
    /// Set a parameter; the others keep their defaults
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Also list every word that the model knows
    #[arg(long)]
    words: bool,
}

impl CommandOptions for Options {
    const NAME: &str = "adjectives describe";
    const NAMING: &[&str] = &["model"];

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let model = open_model(&self.model, context.base())?;
        let description = model.describe(&parse_set(&self.set)?)?;
        Ok(Box::new(move || report::describe(&model, description, self.words)))
    }
}
