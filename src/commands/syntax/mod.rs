//! `pcgkit syntax`.

mod figure;
pub(crate) mod method;
mod report;

use std::sync::Once;

use pcgkit_core::bail_option;

use self::method::{AdviceThresholds, LineMap, SyntaxOptions, syntax_with};
use self::report::Colours;
use crate::commands::shared::defaults;
use crate::commands::shared::filter::FilterArgs;
use crate::commands::shared::options::{SeedsArgs, SourceArgs};
use crate::commands::shared::values::{self, name_in, one_of};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job};
use crate::{Result, bail};

/// From here on, the search from every node takes most of the time.
const MANY_NODES: usize = 20_000;

const LINE_MAPS: [(&str, Option<LineMap>); 4] = [
    ("all", Some(LineMap::All)),
    ("subsets", Some(LineMap::Subsets)),
    ("minimal", Some(LineMap::Minimal)),
    ("none", None),
];

const COLOURS: [(&str, Colours); 2] = [("blue-red", Colours::BlueRed), ("viridis", Colours::Viridis)];

const EXAMPLES: &str = "\
Examples:
  pcgkit syntax bsp:max_room=15
  pcgkit syntax dungeon.txt --lines minimal --radius 3
  pcgkit syntax dungeon.txt --local --from 12,40
  pcgkit syntax levels/ --no-vga";

/// Space Syntax of levels: what can be seen from where, which lines carry movement, where to put things
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// A generator of tile grids with any settings, or a corpus
    #[arg(default_value = defaults::SOURCE)]
    source: String,
    /// Samples of a generator; a corpus is read whole
    #[arg(long, value_name = "N", default_value_t = SyntaxOptions::default().samples, value_parser = values::count)]
    samples: usize,
    #[command(flatten)]
    named: SeedsArgs,
    #[command(flatten)]
    filter: FilterArgs,
    /// The axial map: every line through two corners, without those whose neighbours all meet one of them, or
    /// the fewest that keep every corner in view
    #[arg(long, value_name = "MAP", value_parser = one_of(&LINE_MAPS))]
    #[arg(default_value = name_in(&LINE_MAPS, SyntaxOptions::default().lines))]
    // With its path, clap takes the type for the value's own, and not for that of an option that may be absent.
    lines: std::option::Option<LineMap>,
    /// Leave out the visibility graph analysis
    #[arg(long)]
    no_vga: bool,
    /// How many steps depth and integration look, or n for all
    #[arg(long, value_name = "STEPS", default_value = "n")]
    radius: String,
    /// Look from every Nth tile each way; the walls keep their full detail
    #[arg(long, value_name = "N", default_value_t = SyntaxOptions::default().step)]
    step: u32,
    /// Add the clustering, control and controllability of each tile
    #[arg(long)]
    local: bool,
    /// Add the step depth of each tile from this column and row
    #[arg(long, value_name = "X,Y", value_parser = parse_tile)]
    from: Option<[u32; 2]>,
    /// How many levels, from the first, get maps and a row for each tile and line [default: 16]
    #[arg(long, value_name = "N", value_parser = values::whole)]
    detail: Option<usize>,
    /// The colour scale of the maps: that of depthmapX, or one that is legible without colour vision
    #[arg(long, alias = "colors", value_name = "SCALE", value_parser = one_of(&COLOURS))]
    #[arg(default_value = "blue-red")]
    colours: Colours,
    #[command(flatten)]
    advice: AdviceArgs,
    #[command(flatten)]
    sources: SourceArgs,
    /// Estimate depths from N well-spread origins, which is far faster for a large level; 256 is usual
    #[arg(long, value_name = "N", value_parser = values::count, help_heading = None)]
    pivots: Option<usize>,
}

#[derive(clap::Args, FromArguments)]
#[command(next_help_heading = "Design advice", about = None, long_about = None)]
struct AdviceArgs {
    /// Where in the range of connectivity spawn points begin, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = AdviceThresholds::default().spawn)]
    spawn_threshold: f64,
    /// The fewest tiles in a spawn point
    #[arg(long, value_name = "N", default_value_t = AdviceThresholds::default().spawn_size, value_parser = values::whole)]
    spawn_size: usize,
    /// Where in the range of integration critical axes begin, from 0 to 1
    #[arg(long, value_name = "SHARE", default_value_t = AdviceThresholds::default().axis)]
    axis_threshold: f64,
    /// The share of the tiles, the least integrated, among which the tutorial area is sought
    #[arg(long, value_name = "SHARE", default_value_t = AdviceThresholds::default().tutorial)]
    tutorial_share: f64,
}

fn parse_tile(text: &str) -> Result<[u32; 2]> {
    if let Some((x, y)) = text.split_once(',')
        && let Ok(x) = x.trim().parse()
        && let Ok(y) = y.trim().parse()
    {
        return Ok([x, y]);
    }
    bail!("it must be a column and a row, counted from 0, as in 12,40")
}

impl CommandOptions for Options {
    const NAME: &str = "syntax";
    const OUTPUTS: Outputs =
        Outputs { tables: &["", "advice", "vga", "axial"], figures: &["", "advice", "vga-*", "axial-*"], files: &[] };

    fn prepare(self, context: &mut Context) -> Result<Job> {
        if let Some(option) = self.sources.metric_option.first() {
            bail_option!(
                "metric-option",
                "--metric-option {option} has no effect on `syntax`, which has options of its own, such as --radius"
            );
        }
        let mut options = self.options()?;
        let source = context.source(&self.source, &self.sources)?;
        options.samples = self.named.count_or(self.samples, std::slice::from_ref(&source), context)?;
        options.check(&source)?;
        let sampling = context.sampling(&self.sources, None);
        let first_pass = self.filter.open(context)?.first_pass(&source, &self.sources, context)?;
        let observer = context.observer.clone();
        Ok(Box::new(move || {
            let source = first_pass.narrow(&source, options.samples)?;
            let suggestion = Once::new();
            let suggest_pivots = |nodes: usize| {
                if nodes > MANY_NODES && options.pivots.is_none() {
                    suggestion.call_once(|| {
                        observer.note("for levels this large, --pivots 256 estimates the depths far faster")
                    });
                }
            };
            let mut found = syntax_with(&source, &options, sampling, &suggest_pivots)?;
            if self.detail.is_none() && found.levels.iter().any(|level| level.grid.is_none()) {
                found.warnings.push(format!(
                    "only the first {} levels get maps and a row for each tile and line; --detail N changes that",
                    options.detail
                ));
            }
            report::report(found, &options, self.colours)
        }))
    }
}

impl Options {
    fn options(&self) -> Result<SyntaxOptions> {
        let mut settings = pcgkit_metrics::syntax::Settings::default();
        settings.set("radius", &self.radius).map_err(|error| error.context("--radius").about_option("radius"))?;
        let mut thresholds = settings.thresholds;
        thresholds.spawn = self.advice.spawn_threshold;
        thresholds.spawn_size = self.advice.spawn_size;
        thresholds.axis = self.advice.axis_threshold;
        thresholds.tutorial = self.advice.tutorial_share;
        Ok(SyntaxOptions {
            samples: self.samples,
            seed: self.sources.seed(),
            detail: self.detail.unwrap_or(SyntaxOptions::default().detail),
            vga: !self.no_vga,
            lines: self.lines,
            radius: settings.radius,
            step: self.step,
            local: self.local,
            from: self.from,
            thresholds,
            pivots: self.pivots,
        })
    }
}
