//! The worst hits, each over its seed and its metrics.

use pcgkit_core::words;
use pcgkit_plot::{Figure, theme};
use rayon::prelude::*;

use super::method::{Hit, Hunt};
use super::report::{count, rate};

const MOST_METRICS: usize = 3;
const LINE_HEIGHT: f64 = 14.0;

pub(crate) fn draw(found: &Hunt) -> Figure {
    let mut figure = Figure::new(720.0, 0.0);
    figure
        .heading(&format!("{} where {}", found.source, found.condition), &format!("{}: {}", count(found), rate(found)));
    let pictures: Vec<_> = found.worst.par_iter().map(Hit::picture).collect();
    let Some(aspect) = pictures.iter().flatten().map(|picture| picture.width() / picture.height().max(1)).max() else {
        return figure;
    };
    let columns = match aspect {
        0..2 => 4,
        2..6 => 2,
        _ => 1,
    };
    for (hits, pictures) in found.worst.chunks(columns).zip(pictures.chunks(columns)) {
        let names = hits.iter().map(|hit| hit.seed.map_or_else(|| hit.id.clone(), |seed| format!("seed {seed}")));
        let rooms = figure.pictures(columns, pictures.iter().cloned().zip(names).collect());
        figure.grow(LINE_HEIGHT * hits[0].metrics.len().min(MOST_METRICS) as f64);
        for (hit, room) in hits.iter().zip(rooms) {
            for (line, (metric, value)) in hit.metrics.iter().take(MOST_METRICS).enumerate() {
                let text = format!("{metric} {}", words::short(value.unwrap_or(f64::NAN)));
                let place = (room.centre().0, room.bottom() + 25.0 + LINE_HEIGHT * line as f64);
                figure.text(theme::NOTE.fitted(&text, room.width), place, theme::NOTE);
            }
        }
    }
    figure.key_to_tiles();
    figure
}
