//! `pcgkit range`.

mod figure;
pub(crate) mod method;
mod report;

use self::method::{RangeOptions, range_with};
use self::report::report;
use crate::commands::shared::comparison::{ComparedSources, SetsArgs};
use crate::commands::shared::options::RandomArgs;
use crate::commands::shared::values;
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};
use crate::{ParamRange, Result, Samples, bail};

const EXAMPLES: &str = "\
Examples:
  pcgkit range cave --metric density,jaggedness --zoom
  pcgkit range cave --metric density,connectedness --randomize --samples 20000 --gallery
  pcgkit range levels/original platformer    Ranks the pairs of default metrics, and draws the best";

/// Draw the expressive range: a histogram of output in two metrics
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    #[command(flatten)]
    random: RandomArgs,
    /// Cells along each axis
    #[arg(long, value_name = "N", default_value_t = RangeOptions::default().bins, value_parser = values::count)]
    bins: usize,
    /// Fit the axes to the data, even where a metric has bounds
    #[arg(long)]
    zoom: bool,
    /// Also show a real sample in each region
    #[arg(long)]
    gallery: bool,
    #[command(flatten)]
    sets: SetsArgs,
}

/// The sets of a range, with nothing left to refuse.
pub(crate) struct Sets {
    comparison: ComparedSources,
    /// The parameters that generators draw at random, if they draw any. An empty list means all that are free.
    randomized: Option<Vec<ParamRange>>,
}

impl CommandOptions for Options {
    const NAME: &str = "range";
    const NAMING: &[&str] = &["sources", "param", "metric"];
    const OUTPUTS: Outputs = Outputs {
        tables: &["", "pairs", "gallery", "samples", "samples-#"],
        figures: &["", "gallery", "gallery-#"],
        files: &[],
    };

    fn sharding(&self) -> Sharding {
        Sharding::Possible
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let sets = self.open_sets(context)?;
        let options =
            RangeOptions { bins: self.bins, limits: self.sets.limits, zoom: self.zoom, gallery: self.gallery };
        options.check(&sets.comparison.metrics)?;
        Ok(Box::new(move || {
            let samples = sets.sample()?;
            report(range_with(&samples, &options, &sets.comparison.progress)?, samples)
        }))
    }
}

impl Options {
    pub fn open_sets(&self, context: &mut Context) -> Result<Sets> {
        let comparison = self.sets.open(context)?;
        if !self.random.randomize && self.random.param.is_empty() {
            return Ok(Sets { comparison, randomized: None });
        }
        if comparison.samplers().next().is_none() {
            bail!("--randomize and --param need a generator; a corpus or a table has no parameters");
        }
        for sampler in comparison.samplers() {
            sampler.source().randomized(&self.random.param)?;
        }
        Ok(Sets { comparison, randomized: Some(self.random.param.clone()) })
    }
}

impl Sets {
    pub fn sample(&self) -> Result<Vec<Samples>> {
        self.comparison.sample_by(|survey, count| match (survey.sampler(), &self.randomized) {
            (Some(sampler), Some(params)) => sampler.sample_randomized(count, params),
            _ => survey.sample(count),
        })
    }
}
