//! The three shares of Khalifa et al., "The Procedural Content Generation Benchmark: An Open-source Testbed for Generative
//! Challenges in Games". A failed sample counts against each.

use pcgkit_core::words;
use pcgkit_stats::meter::Meter;
use pcgkit_stats::neighbours::count_apart;
use serde::Serialize;

use super::positive;
use super::space::Space;
use crate::commands::shared::expression::{Condition, Verdict};
use crate::runner::FromArguments;
use crate::{Result, Samples, Source};

#[derive(clap::Args, FromArguments, Clone)]
#[command(next_help_heading = "PCG Benchmark's shares", about = None, long_about = None)]
pub(crate) struct BenchmarkArgs {
    /// Report quality: the share of samples that meet this condition
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    quality: Option<String>,
    /// Report diversity: the share of samples that are left when none may lie nearer than this to another
    #[arg(long, value_name = "D", value_parser = positive)]
    pub apart: Option<f64>,
}

impl BenchmarkArgs {
    /// The condition of `--quality`, as it reads for these sources.
    pub fn quality(&self, sources: &[Source]) -> Result<Option<Condition>> {
        let is_metric = |name: &str| sources.iter().any(|source| source.has_metric(name));
        let read = |text: &String| text.parse::<Condition>()?.resolved(&is_metric);
        self.quality.as_ref().map(read).transpose().map_err(|error| error.about_option("quality"))
    }
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub(crate) struct Shares {
    /// Failed samples included.
    pub n: usize,
    pub quality: Option<f64>,
    pub diversity: Option<f64>,
    pub controllability: Option<f64>,
}

impl Shares {
    pub fn with_quality(samples: &Samples, quality: Option<&Condition>) -> Result<Self> {
        let mut shares = Self { n: samples.len(), ..Self::default() };
        if let Some(condition) = quality {
            let test = condition.on(samples)?;
            let passing = (0..samples.len()).filter(|&row| test.judge(row).verdict == Verdict::Yes).count();
            shares.quality = Some(passing as f64 / samples.len() as f64);
        }
        Ok(shares)
    }

    pub fn add_diversity(&mut self, space: &Space, set: usize, apart: f64, meter: Meter) -> Result<()> {
        let left = count_apart(&*space.among(&[&space.whole(set)])?, apart, meter);
        self.diversity = Some(left as f64 / self.n as f64);
        Ok(())
    }

    /// As in "at n = 100: quality 82% and diversity 7%".
    pub fn in_words(&self) -> Option<String> {
        let named =
            [("quality", self.quality), ("diversity", self.diversity), ("controllability", self.controllability)];
        let shares = words::list(
            named.into_iter().filter_map(|(name, share)| Some(format!("{name} {}", words::percent(share?)))),
        );
        if shares.is_empty() { None } else { Some(format!("at n = {}: {shares}", words::thousands(self.n))) }
    }
}
