//! `pcgkit diff`.

mod figure;
mod finding;
mod method;
mod report;
mod revision;
mod saved;
mod sides;
mod tally;

use pcgkit_core::bail_option;

pub(crate) use self::method::Pictures;
use self::method::{DiffOptions, Side};
use self::sides::Opened;
use crate::commands::shared::baseline::metrics_to_watch;
use crate::commands::shared::options::{MeasureArgs, OutputsArgs};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job};
use crate::sample::Magnitude;
use crate::source::FAILED;
use crate::{Result, Source, Survey};

const EXAMPLES: &str = "\
Examples:
  pcgkit diff cave cave:isc=0.31
  pcgkit diff mine --against HEAD              What your uncommitted edits change
  pcgkit diff mine --against main --build make
  pcgkit generate mine --samples 500 --out before    Then edit, and:
  pcgkit diff before/ mine

The exit status is 0 with changes too; `check --exact` is the one that fails.";

/// Run two versions of a generator on the same seeds, and say what has changed
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("condition", |arg| arg.help("Keep only the seeds whose old sample meets this, as in 'playable == 1'")))]
#[command(mut_arg("metric", |arg| arg.help("Metrics to compare [default: the default set, and the count of each tag]")))]
#[command(mut_arg("samples", |arg| arg.help("Seeds to try; a folder has its own")))]
pub(crate) struct Options {
    /// A generator with any settings, or a folder that `generate` wrote. With --against, it is both sides
    #[arg(value_name = "OLD")]
    old: String,
    /// The later version: a generator with any settings, or a folder that `generate` wrote
    #[arg(value_name = "NEW")]
    new: Option<String>,
    /// Compare the source as it is now with the same source at this git revision
    #[arg(long, value_name = "REVISION")]
    against: Option<String>,
    /// A command that builds that revision, run in its temporary copy
    #[arg(long, value_name = "COMMAND", requires = "against")]
    build: Option<String>,
    #[command(flatten)]
    outputs: OutputsArgs,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "diff";
    const PAIRS_SEEDS: bool = true;
    const NAMING: &[&str] = &["old", "new", "against"];
    const OUTPUTS: Outputs = Outputs { tables: &["", "metrics"], figures: &[""], files: &[report::SUMMARY_FILE] };

    fn prepare(self, context: &mut Context) -> Result<Job> {
        Magnitude::check_undefined(self.measure.undefined)?;
        let mut opened = match (&self.new, &self.against) {
            (Some(new), None) => sides::open_pair(&self.old, new, &self.measure.sources, context)?,
            (None, Some(revision)) => {
                sides::open_against(&self.old, revision, self.build.as_deref(), &self.measure.sources, context)?
            }
            (Some(_), Some(_)) => {
                bail_option!("against", "--against takes one source, which is both the old and the new")
            }
            (None, None) => bail_option!("against", "name the new source too, or give --against REVISION"),
        };
        opened.share_judges(context)?;
        let samples = opened.choose_seeds(&self.outputs.size, context)?;
        let names = self.metric_names(&opened, context)?;
        let old = Source::Generator(opened.old.generator.clone());
        let first_pass = self.outputs.filter.open(context)?.first_pass(&old, &self.measure.sources, context)?;
        let side = |side: &sides::OpenSide| -> Result<Side> {
            let survey = context.survey(&Source::Generator(side.generator.clone()), &names, &self.measure);
            let survey = survey.map_err(|error| error.context(&side.name))?.with_fingerprints().without_store();
            let sampler = survey.sampler().expect("each side is a generator").clone();
            sampler.announce(samples);
            Ok(Side { name: side.name.clone(), sampler, can_replay: side.can_replay })
        };
        let mut options = DiffOptions { old: side(&opened.old)?, new: side(&opened.new)?, samples };
        Ok(Box::new(move || {
            if let Some(rows) = first_pass.rows(samples)? {
                for side in [&mut options.old, &mut options.new] {
                    side.sampler = side.sampler.keeping_rows(&rows);
                }
                options.samples = rows.len();
            }
            let mut found = method::diff(&options)?;
            found.warnings.extend(opened.warnings_of_revision());
            report::report(found)
        }))
    }
}

impl Options {
    /// Those that were named, or else those to watch that both sides have. A game's `playable` is always among them.
    fn metric_names(&self, opened: &Opened, context: &Context) -> Result<Vec<String>> {
        let [old, new] = [&opened.old, &opened.new].map(|side| Source::Generator(side.generator.clone()));
        let mut names = self.measure.metric.clone();
        if names.is_empty() {
            for name in metrics_to_watch(&new).into_iter().chain(metrics_to_watch(&old)) {
                if !names.contains(&name) {
                    names.push(name);
                }
            }
            let is_shared = |name: &String| [&old, &new].iter().all(|source| Survey::new(source, &[name]).is_ok());
            let (shared, others): (Vec<String>, Vec<String>) = names.into_iter().partition(is_shared);
            if !others.is_empty() {
                let others = crate::io::some_of(&others, 12);
                context.note_once(&format!("these metrics are left out, since not both sides have them: {others}"));
            }
            names = if shared.is_empty() { vec![FAILED.into()] } else { shared };
        }
        if new.has_game() && !names.iter().any(|name| name == tally::PLAYABLE) {
            names.push(tally::PLAYABLE.into());
        }
        Ok(names)
    }
}
