//! `pcgkit heatmap`.

mod canvas;
mod figure;
mod layers;
mod method;
mod report;

use pcgkit_core::bail_option;

use self::canvas::Alignment;
use self::layers::Layer;
use self::method::{HeatmapOptions, heatmap};
use crate::commands::shared::options::{OutputsArgs, SourceArgs};
use crate::commands::shared::values::{one_of, whole};
use crate::runner::{CommandOptions, Context, FromArguments, Job};
use crate::{Result, Sampler, Source};

/// A figure of more would have no room for them.
const MOST_MAPS: usize = 64;

const ALIGNMENTS: [(&str, Alignment); 7] = [
    ("top-left", Alignment::TopLeft),
    ("top-right", Alignment::TopRight),
    ("bottom-left", Alignment::BottomLeft),
    ("bottom-right", Alignment::BottomRight),
    ("centre", Alignment::Centre),
    ("start", Alignment::Start),
    ("stretch", Alignment::Stretch),
];

const EXAMPLES: &str = "\
Examples:
  pcgkit heatmap dungeon --tag key,exit,route
  pcgkit heatmap cave cave:isc=0.4 --tag solid          Both on one scale, and their difference
  pcgkit heatmap levels/ --legend mario-ai --tag enemy --align bottom-left";

/// Show where a tag lies over many levels, and how sources differ in that
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
#[command(mut_arg("metric_option", |arg| arg.hide(false)))]
pub(crate) struct Options {
    /// Generators or corpora of tile grids. Each later one is also shown as its difference from the first
    #[arg(required = true, value_name = "SOURCE")]
    sources: Vec<String>,
    /// Tags of tiles or entities, or `route` or `unreachable`; repeat it, or separate them by commas
    #[arg(long, value_name = "TAG", value_delimiter = ',', default_value = "solid")]
    tag: Vec<String>,
    /// What levels of unequal size have in common: a corner, their centre, their start, or all edges by stretching
    #[arg(long, value_name = "SIDE", default_value = "top-left", value_parser = one_of(&ALIGNMENTS))]
    align: Alignment,
    /// Take only this floor, counted from 0 [default: each floor counts as a level]
    #[arg(long, value_name = "N", value_parser = whole)]
    floor: Option<usize>,
    #[command(flatten)]
    outputs: OutputsArgs,
    #[command(flatten)]
    opening: SourceArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "heatmap";
    const NAMING: &[&str] = &["sources", "tag"];

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let mut tags: Vec<String> = Vec::new();
        for tag in self.tag.iter().map(|tag| tag.trim().to_lowercase()) {
            if !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        if tags.len() * self.sources.len() > MOST_MAPS {
            bail_option!("tag", "a figure has room for {MOST_MAPS} maps; name fewer sources or fewer tags");
        }
        let mut inputs = Vec::new();
        let sources = context.sources(&self.sources, &self.opening)?;
        let samples = self.outputs.size.count(&sources, context)?;
        let filter = self.outputs.filter.open(context)?;
        let mut first_passes = Vec::new();
        for source in sources {
            first_passes.push(filter.first_pass(&source, &self.opening, context)?);
            source.require_grids("a heat map")?;
            source.require_legend()?;
            let layers = tags.iter().map(|tag| Layer::of(tag, &source)).collect::<Result<Vec<Layer>>>()?;
            let mut sampler = None;
            if let Source::Generator(generator) = &source {
                let made = Sampler::without_metrics(generator, context.sampling(&self.opening, None));
                made.check_size(1, samples)?;
                made.announce(samples);
                sampler = Some(made);
            }
            inputs.push(method::Input { source, sampler, layers });
        }
        let options = HeatmapOptions {
            tags,
            alignment: self.align,
            is_alignment_given: context.arguments.changed_inputs().contains_key("align"),
            floor: self.floor,
            samples,
        };
        let progress = context.progress().clone();
        Ok(Box::new(move || {
            for (input, pass) in inputs.iter_mut().zip(first_passes) {
                if let Some(rows) = pass.rows(samples)? {
                    *input = input.keeping_rows(&rows);
                }
            }
            report::report(heatmap(&inputs, &options, &progress)?)
        }))
    }
}
