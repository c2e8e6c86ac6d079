//! `pcgkit plagiarism`.

use clap::ValueEnum;

use super::options::{self, SourceArgs};
use super::{Context, Job};
use crate::analysis::{PartAlign, PartShape, PlagiarismOptions, plagiarism_with};
use crate::report::commands::plagiarism;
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
pub(super) struct Args {
    /// The original levels: a corpus or a generator
    #[arg(value_name = "REF")]
    reference: String,
    /// The levels that may have copied them [default: the other levels of REF]
    #[arg(value_name = "CAND")]
    candidate: Option<String>,
    /// What counts as a copied part
    #[arg(long, default_value = "columns")]
    shape: Shape,
    /// What makes one match worse than another
    #[arg(long, default_value = "length")]
    by: By,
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
    /// Samples of each generator; a corpus is read whole
    #[arg(long, value_name = "N", default_value_t = 1000, value_parser = options::count)]
    samples: usize,
    #[command(flatten)]
    sources: SourceArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Shape {
    /// A run of whole columns, for side-scrolling levels
    Columns,
    /// A run of whole rows, for levels that run upwards
    Rows,
    /// Any rectangle, for top-down maps
    Rect,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum By {
    /// The length of the part
    Length,
    /// Its share of the level
    Share,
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
            plagiarism::report(plagiarism_with(&sources[0], sources.get(1), &options, &sampling)?, &options)
        }))
    }

    fn options(&self) -> Result<PlagiarismOptions> {
        let align = match (self.shape, self.align) {
            (_, None) => None,
            (Shape::Columns, Some(Side::Top)) | (Shape::Rows, Some(Side::Left)) => Some(PartAlign::Start),
            (Shape::Columns, Some(Side::Bottom)) | (Shape::Rows, Some(Side::Right)) => Some(PartAlign::End),
            (Shape::Columns, _) => bail!("with --shape columns, --align takes top or bottom"),
            (Shape::Rows, _) => bail!("with --shape rows, --align takes left or right"),
            (Shape::Rect, _) => bail!("--shape rect finds a rectangle anywhere, and needs no --align"),
        };
        let shape = match self.shape {
            Shape::Columns => PartShape::Columns,
            Shape::Rows => PartShape::Rows,
            Shape::Rect => PartShape::Rect,
        };
        let Self { min_distinct, min_length, mirror, samples, .. } = *self;
        let (by_share, exemplar, seed) = (self.by == By::Share, self.exemplar.clone(), self.sources.seed);
        Ok(PlagiarismOptions { shape, min_distinct, min_length, mirror, align, by_share, exemplar, samples, seed })
    }
}
