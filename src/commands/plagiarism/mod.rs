//! `pcgkit plagiarism`.

pub(crate) mod figure;
pub(crate) mod method;
pub(crate) mod report;

use clap::ValueEnum;

use self::method::{PartAlign, PartShape, PartSize, PlagiarismOptions, plagiarism_with};
use crate::cli::{Context, Job};
use crate::commands::shared::options::{self, SizeArgs, SourceArgs, one_of};
use crate::sample::LevelSet;
use crate::{Result, bail};

const EXAMPLES: &str = "\
Examples:
  pcgkit plagiarism levels/ markov:corpus=levels/,order=6   What has a Markov chain memorised?
  pcgkit plagiarism levels/ --min-distinct 3                Which levels repeat each other?
  pcgkit plagiarism cave --shape rect --samples 100         The largest rectangle that two caves share";

/// Find the longest part that each level has copied, from a reference or from its own source
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// The original levels: a generator with any settings, or a corpus
    #[arg(value_name = "REF")]
    reference: String,
    /// The levels that may have copied them [default: the other levels of REF]
    #[arg(value_name = "CAND")]
    candidate: Option<String>,
    /// What counts as a copied part: whole columns for side-scrolling levels, whole rows for those that run
    /// upwards, or any rectangle for top-down maps
    #[arg(long, value_name = "SHAPE", default_value = "columns", value_parser = one_of(&[
        ("columns", PartShape::Columns), ("rows", PartShape::Rows), ("rect", PartShape::Rect),
    ]))]
    shape: PartShape,
    /// What makes one part worse than another: its length, or its share of the level
    #[arg(long, value_name = "SIZE", default_value = "length", value_parser = one_of(&[
        ("length", PartSize::Length), ("share", PartSize::Share),
    ]))]
    by: PartSize,
    /// Also find the worst copy of this level of REF
    #[arg(long, value_name = "ID")]
    exemplar: Option<String>,
    /// Ignore parts with fewer different columns (or rows); 2 ignores flat ground
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = options::count)]
    min_distinct: usize,
    /// The shortest run, or side of a rectangle, that counts towards the share covered
    #[arg(long, value_name = "N", default_value_t = 8, value_parser = options::count)]
    min_length: usize,
    /// Also find parts that are flipped from left to right
    #[arg(long)]
    mirror: bool,
    /// Compare levels of different heights (for rows, widths) by cropping all to the least, keeping this side
    #[arg(long, value_name = "SIDE")]
    align: Option<Side>,
    #[command(flatten)]
    size: SizeArgs,
    #[command(flatten)]
    sources: SourceArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Side {
    Top,
    Bottom,
    Left,
    Right,
}

impl Args {
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let options = self.options()?;
        let texts: Vec<&String> = [&self.reference].into_iter().chain(&self.candidate).collect();
        let sources = context.sources(&texts, &self.sources)?;
        sources.iter().try_for_each(LevelSet::check)?;
        let sampling = context.sampling(&self.sources, None);
        Ok(Box::new(move || {
            report::report(plagiarism_with(&sources[0], sources.get(1), &options, &sampling)?, &options)
        }))
    }

    fn options(&self) -> Result<PlagiarismOptions> {
        let align = match (self.shape, self.align) {
            (_, None) => None,
            (PartShape::Columns, Some(Side::Top)) | (PartShape::Rows, Some(Side::Left)) => Some(PartAlign::Start),
            (PartShape::Columns, Some(Side::Bottom)) | (PartShape::Rows, Some(Side::Right)) => Some(PartAlign::End),
            (PartShape::Columns, _) => bail!("with --shape columns, --align takes top or bottom"),
            (PartShape::Rows, _) => bail!("with --shape rows, --align takes left or right"),
            _ => bail!("--shape rect finds a rectangle anywhere, and needs no --align"),
        };
        let Self { shape, by, min_distinct, min_length, mirror, .. } = *self;
        let (exemplar, samples, seed) = (self.exemplar.clone(), self.size.samples, self.sources.seed());
        Ok(PlagiarismOptions { shape, min_distinct, min_length, mirror, align, by, exemplar, samples, seed })
    }
}
