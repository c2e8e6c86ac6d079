//! The worst hits, each over its seed and its metrics.

use pcgkit_core::words;
use pcgkit_plot::{Figure, Page};
use rayon::prelude::*;

use super::method::{Hit, Hunt};
use super::report::{count, rate};
use crate::commands::shared::report::gallery::{self, Shown};

const MOST_METRICS: usize = 3;

pub(crate) fn draw(page: Page, found: &Hunt) -> Figure {
    let mut figure = page.figure(720.0);
    let mut remark = format!("{}: {}", count(found), rate(found));
    if let Some(cause) = found.causes.first() {
        remark += &format!("; {} have {}", words::percent(cause.share_of_hits), cause.text);
    }
    figure.heading(&format!("{} where {}", found.source, found.condition), &remark);
    let shown = |hit: &Hit| Shown { picture: hit.picture(), caption: name_of(hit), notes: values_of(hit) };
    gallery::draw(&mut figure, &found.worst.par_iter().map(shown).collect::<Vec<_>>());
    figure.key_to_tiles();
    figure
}

pub(super) fn name_of(hit: &Hit) -> String {
    hit.seed.map_or_else(|| hit.id.clone(), |seed| format!("seed {seed}"))
}

fn values_of(hit: &Hit) -> Vec<String> {
    let first = hit.metrics.iter().take(MOST_METRICS);
    first.map(|(metric, value)| format!("{metric} {}", words::short(value.unwrap_or(f64::NAN)))).collect()
}
