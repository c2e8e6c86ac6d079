//! The options that every command with figures takes.

use pcgkit_core::{bail_option, words};
use pcgkit_plot::Page;

use super::{Arguments, FromArguments};
use crate::commands::shared::{check_range, values};
use crate::{Result, bail};

const POINTS_PER_INCH: f64 = 72.0;
const UNITS: [(&str, f64); 4] =
    [("in", POINTS_PER_INCH), ("mm", POINTS_PER_INCH / 25.4), ("cm", POINTS_PER_INCH / 2.54), ("pt", 1.0)];
const WIDEST: f64 = 48.0 * POINTS_PER_INCH;

#[derive(clap::Args, FromArguments)]
#[command(next_help_heading = "Figures for print", next_display_order = 880, about = None, long_about = None)]
pub(super) struct FigureArgs {
    /// Lay the figures out for this printed width, such as 3.3in or 84mm
    #[arg(long, value_name = "LENGTH", value_parser = parse_length)]
    width: Option<Points>,
    /// The size of their smallest text in print [default with --width: 7]
    #[arg(long, value_name = "PT", value_parser = parse_font_size)]
    font_size: Option<f64>,
    /// Leave out their headings, for a caption to replace
    #[arg(long)]
    no_title: bool,
}

/// A type of its own, so that a report records the length as it was typed.
#[derive(Clone, Copy)]
struct Points(f64);

fn parse_length(text: &str) -> Result<Points> {
    for (unit, points) in UNITS {
        if let Some(number) = text.trim().strip_suffix(unit) {
            return Ok(Points(values::finite(number)? * points));
        }
    }
    bail!("it must be a number with in, mm, cm or pt, as in 3.3in")
}

fn parse_font_size(text: &str) -> Result<f64> {
    values::finite(text.trim().trim_end_matches("pt"))
}

impl Arguments {
    /// What the command's figures are laid out for.
    pub fn page(&self) -> Result<Page> {
        if !self.definition.has_figures {
            return Ok(Page::default());
        }
        let FigureArgs { width, font_size, no_title } = self.read()?;
        if let Some(size) = font_size {
            check_range("font-size", size, 4.0..=48.0)?;
        }
        let page = Page { width: width.map(|Points(width)| width), font_size, has_no_title: no_title };
        if page.width.is_some_and(|width| !(page.least_width()..=WIDEST).contains(&width)) {
            let least = words::short((page.least_width() / POINTS_PER_INCH * 100.0).ceil() / 100.0);
            bail_option!(
                "width",
                "--width must be from {least}in to 48in at this size of text; a smaller --font-size needs less"
            );
        }
        Ok(page)
    }
}
