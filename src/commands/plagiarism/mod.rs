//! `pcgkit plagiarism`.

mod figure;
pub(crate) mod method;
mod report;

use pcgkit_core::bail_option;

use self::method::{PartAlign, PartShape, PartSize, PlagiarismOptions, plagiarism_with};
use crate::Result;
use crate::commands::shared::options::{OutputsArgs, SourceArgs};
use crate::commands::shared::values::{self, name_in, one_of};
use crate::report::Outputs;
use crate::runner::{CommandOptions, Context, FromArguments, Job};

const SIDES: [(&str, Side); 4] =
    [("top", Side::Top), ("bottom", Side::Bottom), ("left", Side::Left), ("right", Side::Right)];

const SHAPES: [(&str, PartShape); 3] =
    [("columns", PartShape::Columns), ("rows", PartShape::Rows), ("rect", PartShape::Rect)];

const SIZES: [(&str, PartSize); 2] = [("length", PartSize::Length), ("share", PartSize::Share)];

const EXAMPLES: &str = "\
Examples:
  pcgkit plagiarism levels/ markov:corpus=levels/,order=6   What has a Markov chain memorised?
  pcgkit plagiarism levels/ --min-distinct 3                Which levels repeat each other?
  pcgkit plagiarism cave --shape rect --samples 100         The largest rectangle that two caves share";

/// Find the longest part that each level has copied, from a reference or from its own source
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// The original levels: a generator with any settings, or a corpus
    #[arg(value_name = "REF")]
    reference: String,
    /// The levels that may have copied them [default: the other levels of REF]
    #[arg(value_name = "SOURCE")]
    candidate: Option<String>,
    /// What counts as a copied part: whole columns for side-scrolling levels, whole rows for those that run
    /// upwards, or any rectangle for top-down maps
    #[arg(long, value_name = "SHAPE", value_parser = one_of(&SHAPES))]
    #[arg(default_value = name_in(&SHAPES, PlagiarismOptions::default().shape))]
    shape: PartShape,
    /// What makes one part worse than another: its length, or its share of the level
    #[arg(long, value_name = "SIZE", value_parser = one_of(&SIZES))]
    #[arg(default_value = name_in(&SIZES, PlagiarismOptions::default().by))]
    by: PartSize,
    /// Also find the worst copy of this level of REF
    #[arg(long, value_name = "ID")]
    exemplar: Option<String>,
    /// Ignore parts with fewer different columns (or rows); 2 ignores flat ground
    #[arg(long, value_name = "N", default_value_t = PlagiarismOptions::default().min_distinct, value_parser = values::count)]
    min_distinct: usize,
    /// The shortest run, or side of a rectangle, that counts towards the share covered
    #[arg(long, value_name = "N", default_value_t = PlagiarismOptions::default().min_length, value_parser = values::count)]
    min_length: usize,
    /// Also find parts that are flipped from left to right
    #[arg(long)]
    mirror: bool,
    /// Compare levels of different heights (for rows, widths) by cropping all to the least, keeping this side
    #[arg(long, value_name = "SIDE", value_parser = one_of(&SIDES))]
    align: Option<Side>,
    #[command(flatten)]
    outputs: OutputsArgs,
    #[command(flatten)]
    sources: SourceArgs,
}

#[derive(Clone, Copy)]
enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl CommandOptions for Options {
    const NAME: &str = "plagiarism";
    const NAMING: &[&str] = &["reference", "candidate"];
    const OUTPUTS: Outputs = Outputs {
        tables: &["", "criteria", "references", "exemplar", "duplicates"],
        figures: &["", "lengths"],
        files: &[],
    };

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let mut options = self.options()?;
        let texts: Vec<&String> = [&self.reference].into_iter().chain(&self.candidate).collect();
        let sources = context.sources(&texts, &self.sources)?;
        options.samples = self.outputs.size.count(&sources, context)?;
        options.check(&sources[0], sources.get(1))?;
        let sampling = context.sampling(&self.sources, None);
        let filter = self.outputs.filter.open(context)?;
        let passes = sources
            .iter()
            .map(|source| filter.first_pass(source, &self.sources, context))
            .collect::<Result<Vec<_>>>()?;
        Ok(Box::new(move || {
            let sources = passes.iter().zip(&sources).map(|(pass, source)| pass.narrow(source, options.samples));
            let sources = sources.collect::<Result<Vec<_>>>()?;
            report::report(plagiarism_with(&sources[0], sources.get(1), &options, &sampling)?, &options)
        }))
    }
}

impl Options {
    fn options(&self) -> Result<PlagiarismOptions> {
        let align = match (self.shape, self.align) {
            (_, None) => None,
            (PartShape::Columns, Some(Side::Top)) | (PartShape::Rows, Some(Side::Left)) => Some(PartAlign::Start),
            (PartShape::Columns, Some(Side::Bottom)) | (PartShape::Rows, Some(Side::Right)) => Some(PartAlign::End),
            (PartShape::Columns, _) => bail_option!("align", "with --shape columns, --align takes top or bottom"),
            (PartShape::Rows, _) => bail_option!("align", "with --shape rows, --align takes left or right"),
            _ => bail_option!("align", "--shape rect finds a rectangle anywhere, and needs no --align"),
        };
        Ok(PlagiarismOptions {
            shape: self.shape,
            min_distinct: self.min_distinct,
            min_length: self.min_length,
            mirror: self.mirror,
            align,
            by: self.by,
            exemplar: self.exemplar.clone(),
            samples: self.outputs.size.samples,
            seed: self.sources.seed(),
        })
    }
}
