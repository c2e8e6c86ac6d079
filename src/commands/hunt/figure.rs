//! The worst hits, each over its seed and its metrics.

use pcgkit_core::words;
use pcgkit_plot::Figure;
use rayon::prelude::*;

use super::method::{Hit, Hunt};
use super::report::{count, rate};

const MOST_METRICS: usize = 3;
/// A level of so few columns needs little room, whatever its shape.
const NARROW: usize = 32;

pub(crate) fn draw(found: &Hunt) -> Figure {
    let mut figure = Figure::new(720.0, 0.0);
    figure
        .heading(&format!("{} where {}", found.source, found.condition), &format!("{}: {}", count(found), rate(found)));
    let pictures: Vec<_> = found.worst.par_iter().map(Hit::picture).collect();
    let mut sizes: Vec<[usize; 2]> =
        pictures.iter().flatten().map(|picture| [picture.width() / picture.height().max(1), picture.width()]).collect();
    sizes.sort_unstable();
    let Some(&[aspect, width]) = sizes.get(sizes.len() / 2) else { return figure };
    // A verdict's marks need more room than a cave's shape.
    let is_judged = found.worst.iter().any(|hit| hit.reason.is_some());
    let columns = match aspect {
        2.. if width <= NARROW => 3,
        0..2 if is_judged => found.worst.len().clamp(2, 3),
        0..2 => 4,
        2..3 => 2,
        3..6 if !is_judged => 2,
        _ => 1,
    };
    for (hits, pictures) in found.worst.chunks(columns).zip(pictures.chunks(columns)) {
        let row = pictures.iter().cloned().zip(hits.iter().map(name_of)).collect();
        figure.explained_pictures(columns, row, &Vec::from_iter(hits.iter().map(values_of)));
    }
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
