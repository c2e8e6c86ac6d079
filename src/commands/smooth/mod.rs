//! `pcgkit smooth`.

pub(crate) mod figure;
pub(crate) mod method;
pub(crate) mod report;

use self::method::{SmoothOptions, smooth};
use self::report::report;
use crate::cli::{Context, Job};
use crate::commands::shared::options::{self, MeasureArgs, SweepArgs};
use crate::{Result, bail};

const EXAMPLES: &str = "\
Examples:
  pcgkit smooth --param isc --metric density
  pcgkit smooth --param isc --metric regions --at 0,0.25,0.5,0.75,1";

/// Make a slider along which a metric changes evenly, and a lookup table for a game
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("param", |arg| arg.help("The parameter, with any narrower range")))]
#[command(mut_arg("metric", |arg| arg.help("The metric")))]
pub(crate) struct Args {
    /// A generator, with any settings
    #[arg(default_value = "cave")]
    source: String,
    #[command(flatten)]
    sweep: SweepArgs,
    /// Add up to this many points where the curve is steep or bends
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = options::whole)]
    refine_points: usize,
    /// Slider positions, from 0 to 1, to check on fresh seeds [default: every tenth]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = options::finite, allow_negative_numbers = true)]
    at: Vec<f64>,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let sampler = context.sampler(&self.source, &self.measure)?;
        let param = match (self.sweep.param.as_slice(), sampler.source().swept(&self.sweep.param)?.as_slice()) {
            ([named], _) => named.clone(),
            (_, [only]) => crate::ParamRange { name: only.spec.name.clone(), range: None },
            (_, several) => {
                let names = pcgkit_core::words::list(several.iter().map(|param| &param.spec.name));
                bail!("a slider moves one parameter; choose with --param among {names}")
            }
        };
        let mut options = SmoothOptions::new(param);
        (options.steps, options.samples, options.refine_points) =
            (self.sweep.steps, self.sweep.samples, self.refine_points);
        if !self.at.is_empty() {
            options.at = self.at;
        }
        options.check(&sampler)?;
        Ok(Box::new(move || report(smooth(&sampler, &options)?, sampler)))
    }
}
