//! `pcgkit range`.

use super::sets::SetsArgs;
use super::{Context, Job};
use crate::analysis::{RangeOptions, expressive_range};
use crate::report::commands::range::report;
use crate::{ParamRange, Result, Survey, bail};

const EXAMPLES: &str = "\
Examples:
  pcgkit range cave --metric density,jaggedness --zoom
  pcgkit range cave --metric density,connectedness --randomize --samples 20000 --gallery
  pcgkit range levels/original platformer    Ranks the pairs of default metrics, and draws the best";

/// Draw the expressive range: a histogram of output in two metrics
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(super) struct Args {
    /// Draw each sample's parameters at random too, to show all that a generator can reach
    #[arg(long)]
    randomize: bool,
    /// Parameters to draw; implies --randomize [default: all that are neither fixed nor set]
    #[arg(long, value_name = "NAME[=LOW..HIGH]", value_delimiter = ',')]
    param: Vec<ParamRange>,
    /// Cells along each axis
    #[arg(long, value_name = "N", default_value_t = 20)]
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
        let surveys = self.sets.surveys(context)?;
        let options =
            RangeOptions { bins: self.bins, limits: self.sets.limits.clone(), zoom: self.zoom, gallery: self.gallery };
        options.check(&surveys[0].metrics())?;
        let randomize = self.randomize || !self.param.is_empty();
        if randomize && surveys.iter().all(|survey| survey.sampler().is_none()) {
            bail!("--randomize and --param need a generator; a corpus or a table has no parameters");
        }
        for sampler in surveys.iter().filter_map(Survey::sampler).filter(|_| randomize) {
            sampler.source().randomized(&self.param)?;
        }
        Ok(Box::new(move || {
            let sample = |survey: &Survey| match survey.sampler().filter(|_| randomize) {
                Some(sampler) => sampler.sample_randomized(self.sets.samples, &self.param),
                None => survey.samples(self.sets.samples),
            };
            let samples = surveys.iter().map(sample).collect::<Result<Vec<_>>>()?;
            report(expressive_range(&samples, &options)?, samples)
        }))
    }
}
