//! `pcgkit smooth`.

mod figure;
pub(crate) mod method;
mod report;

use pcgkit_core::{bail_option, words};

use self::method::{REFINE_POINTS, SmoothOptions, smooth};
use self::report::report;
use crate::commands::shared::options::{MeasureArgs, SweepArgs};
use crate::commands::shared::{defaults, values};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job, Sharding};
use crate::{GeneratorSource, ParamRange, Result, Sampler};

const EXAMPLES: &str = "\
Examples:
  pcgkit smooth --param isc --metric density
  pcgkit smooth --param isc --metric regions --at 0,0.25,0.5,0.75,1";

/// Make a slider along which a metric changes evenly, and a lookup table for a game
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("param", |arg| arg.help("The parameter, with any narrower range")))]
#[command(mut_arg("metric", |arg| arg.help("The metric")))]
pub(crate) struct Options {
    /// A generator, with any settings
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    #[command(flatten)]
    sweep: SweepArgs,
    /// Add up to this many points where the curve is steep or bends
    #[arg(long, value_name = "N", default_value_t = REFINE_POINTS, value_parser = values::whole)]
    refine_points: usize,
    /// Slider positions, from 0 to 1, to check on fresh seeds [default: every tenth]
    #[arg(long, value_name = "LIST", value_delimiter = ',', value_parser = values::finite, allow_negative_numbers = true)]
    at: Vec<f64>,
    #[command(flatten)]
    measure: MeasureArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "smooth";
    const OUTPUTS: Outputs = Outputs { files: &["smooth-lookup.json"], ..Outputs::MAIN };

    fn sharding(&self) -> Sharding {
        Sharding::Adaptive
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let (sampler, options) = self.open(context)?;
        Ok(Box::new(move || report(smooth(&sampler, &options)?, sampler)))
    }
}

impl Options {
    /// What the method takes, with nothing left to refuse.
    pub fn open(self, context: &mut Context) -> Result<(Sampler, SmoothOptions)> {
        let sampler = context.sampler(&self.source, &self.measure)?;
        let mut options = SmoothOptions::new(only_param(sampler.source(), &self.sweep.param)?);
        options.steps = self.sweep.steps;
        options.samples = self.sweep.samples;
        options.refine_points = self.refine_points;
        if !self.at.is_empty() {
            options.at = self.at;
        }
        options.check(&sampler)?;
        Ok((sampler, options))
    }
}

/// The one parameter that was named, or else the generator's only free one.
fn only_param(generator: &GeneratorSource, named: &[ParamRange]) -> Result<ParamRange> {
    let swept = generator.swept(named)?;
    if let [only] = named {
        return Ok(only.clone());
    }
    if let [only] = swept.as_slice() {
        return Ok(ParamRange { name: only.spec.name.clone(), range: None });
    }
    let names = words::list(swept.iter().map(|param| &param.spec.name));
    bail_option!("param", "a slider moves one parameter; choose with --param among {names}")
}
