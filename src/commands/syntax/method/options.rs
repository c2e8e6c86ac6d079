//! What to analyse, and how.

use pcgkit_core::bail_option;
use pcgkit_metrics::syntax::Settings;

use super::{AdviceThresholds, LineMap};
use crate::commands::shared::check_range;
use crate::{Result, Source};

const MOST_SAMPLES: usize = 100_000;
const LEAST_PIVOTS: usize = 16;
const MOST_PIVOTS: usize = 1_000_000;

/// The options of [`syntax`](super::syntax()).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct SyntaxOptions {
    /// How many levels a generator makes.
    pub samples: usize,
    /// Chooses their seeds.
    pub seed: u64,
    /// How many levels, from the first, keep the values of every tile and line.
    pub detail: usize,
    /// Whether to analyse the visibility graph.
    pub vga: bool,
    /// The axial map to analyse, if any.
    pub lines: Option<LineMap>,
    /// The most steps that depth and integration look, or `None` for the whole piece.
    pub radius: Option<u32>,
    /// The distance between the tiles of the visibility graph.
    pub step: u32,
    /// Whether to add the clustering, control and controllability of each tile.
    pub local: bool,
    /// The column and row from which to add the step depth of each tile.
    pub from: Option<[u32; 2]>,
    /// The thresholds of the design advice.
    pub thresholds: AdviceThresholds,
    /// From how many origins depths are estimated, or `None` for exact ones.
    pub pivots: Option<usize>,
}

impl Default for SyntaxOptions {
    fn default() -> Self {
        let Settings { radius, step, lines, thresholds } = Settings::default();
        let lines = Some(lines);
        Self {
            samples: 3,
            seed: 0,
            detail: 16,
            vga: true,
            lines,
            radius,
            step,
            local: false,
            from: None,
            thresholds,
            pivots: None,
        }
    }
}

impl SyntaxOptions {
    /// Refuses a value out of range, options that contradict each other, and a source without tiles.
    pub(crate) fn check(&self, source: &Source) -> Result<()> {
        source.require_legend()?;
        let AdviceThresholds { spawn, spawn_size, axis, tutorial, .. } = self.thresholds;
        for (name, value) in [
            ("radius", self.radius.map_or("n".into(), |radius| radius.to_string())),
            ("step", self.step.to_string()),
            ("spawn_threshold", spawn.to_string()),
            ("spawn_size", spawn_size.to_string()),
            ("axis_threshold", axis.to_string()),
            ("tutorial_share", tutorial.to_string()),
        ] {
            let option = name.replace('_', "-");
            let outcome = Settings::default().set(name, &value);
            outcome.map_err(|error| error.context(format_args!("--{option}")).about_option(&option))?;
        }
        check_range("samples", self.samples, 1..=MOST_SAMPLES)?;
        if let Some(pivots) = self.pivots {
            check_range("pivots", pivots, LEAST_PIVOTS..=MOST_PIVOTS)?;
        }
        if !self.vga && self.lines.is_none() {
            bail_option!("no-vga", "--no-vga and --lines none leave nothing to analyse");
        }
        if !self.vga && (self.local || self.from.is_some() || self.step > 1) {
            bail_option!(
                "no-vga",
                "--local, --from and --step are for the visibility graph, which --no-vga leaves out"
            );
        }
        source.require_grids("Space Syntax")
    }
}
