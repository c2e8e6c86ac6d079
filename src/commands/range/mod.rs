//! `pcgkit range`.

pub(crate) mod figure;
pub(crate) mod method;
pub(crate) mod report;

use self::method::{RangeOptions, range};
use self::report::report;
use crate::cli::{Context, Job};
use crate::commands::shared::comparison::SetsArgs;
use crate::commands::shared::options::{self, RandomArgs};
use crate::{Result, Survey, bail};

const EXAMPLES: &str = "\
Examples:
  pcgkit range cave --metric density,jaggedness --zoom
  pcgkit range cave --metric density,connectedness --randomize --samples 20000 --gallery
  pcgkit range levels/original platformer    Ranks the pairs of default metrics, and draws the best";

/// Draw the expressive range: a histogram of output in two metrics
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    #[command(flatten)]
    random: RandomArgs,
    /// Cells along each axis
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = options::count)]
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

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let sets = self.sets.open(context)?;
        let options =
            RangeOptions { bins: self.bins, limits: self.sets.limits.clone(), zoom: self.zoom, gallery: self.gallery };
        options.check(&sets.metrics)?;
        let randomize = self.random.randomize || !self.random.param.is_empty();
        if randomize && sets.surveys.iter().all(|survey| survey.sampler().is_none()) {
            bail!("--randomize and --param need a generator; a corpus or a table has no parameters");
        }
        for sampler in sets.surveys.iter().filter_map(Survey::sampler).filter(|_| randomize) {
            sampler.source().randomized(&self.random.param)?;
        }
        Ok(Box::new(move || {
            let sample = |survey: &Survey, count| match survey.sampler().filter(|_| randomize) {
                Some(sampler) => sampler.sample_randomized(count, &self.random.param),
                None => survey.sample(count),
            };
            let samples = sets.sample_by(sample)?;
            report(range(&samples, &options)?, samples)
        }))
    }
}
