//! Each pick beside its reference, as in the paper's Figure 5.

use pcgkit_core::words;
use pcgkit_plot::{Align, Figure, theme};

use super::method::{Pick, Selection};
use crate::Samples;
use crate::commands::shared::report::level_pair::{self, MARGIN};

pub(crate) fn draw(found: &Selection, [reference, candidate]: &[Samples; 2]) -> Figure {
    let mut figure = Figure::new(860.0, 0.0);
    let (count, others) = (words::count(found.candidate.n, "sample"), words::thousands(found.reference.n));
    let remark = format!("{count} of {} against {others} of {}", found.candidate.source, found.reference.source);
    figure.heading("Selection by distance in the metrics", &remark);
    for pick in &found.picks {
        let title = match pick.criterion.as_str() {
            "closest" => "Closest pair",
            "furthest" => "Furthest candidate, with its closest reference",
            "exemplar-closest" => "Closest to the exemplar",
            _ => "Furthest from the exemplar",
        };
        level_pair::subheading(&mut figure, title, &format!("distance {}", words::short(pick.distance)));
        let captions = [
            format!("reference {}", level_pair::caption(&pick.reference, pick.reference_seed, reference.name())),
            format!("candidate {}", level_pair::caption(&pick.candidate, pick.candidate_seed, candidate.name())),
        ];
        match [reference.picture(pick.pair.reference), candidate.picture(pick.pair.candidate)] {
            [Some(a), Some(b)] => {
                let [first, second] = captions;
                level_pair::draw(&mut figure, [(a, first), (b, second)]);
            }
            pictures => without_both_pictures(&mut figure, pictures.into_iter().zip(captions)),
        }
        values(&mut figure, found, pick);
    }
    figure.key_to_tiles();
    figure.grow(8.0);
    figure
}

/// A table has no content to show.
fn without_both_pictures(figure: &mut Figure, sides: impl Iterator<Item = (Option<crate::Picture>, String)>) {
    let style = theme::NOTE.aligned(Align::Left);
    for (picture, caption) in sides {
        let (y, room) = (figure.grow(18.0).centre().1, figure.width - 2.0 * MARGIN);
        figure.text(style.fitted(&caption, room), (MARGIN, y), style);
        if let Some(picture) = picture {
            let height = (room * picture.height() as f64 / picture.width().max(1) as f64).min(240.0);
            let strip = figure.grow(height + 4.0).inset(MARGIN, 0.0, MARGIN, 4.0);
            figure.picture(picture, strip);
        }
    }
}

/// The metrics that vary, as measured, in as many blocks of three lines as they need.
fn values(figure: &mut Figure, found: &Selection, pick: &Pick) {
    let (right, label_width) = (theme::SMALL.aligned(Align::Right), 64.0);
    let (mut x, mut lines) = (f64::INFINITY, [0.0; 3]);
    for (index, name) in found.metrics.iter().enumerate().filter(|&(index, _)| found.units[index].is_some()) {
        let (a, b) = (pick.reference_values[index], pick.candidate_values[index]);
        let texts = [right.fitted(name, 200.0), words::short(a), words::short(b)];
        let width = right.width(&texts[0]).max(56.0) + 18.0;
        if x + width > figure.width - MARGIN {
            let top = figure.grow(54.0).y;
            (x, lines) = (MARGIN + label_width, [10.0, 26.0, 42.0].map(|down| top + down));
            for (label, y) in ["reference", "candidate"].into_iter().zip(&lines[1..]) {
                figure.text(label, (MARGIN, *y), theme::NOTE.aligned(Align::Left));
            }
        }
        x += width;
        for (line, text) in texts.into_iter().enumerate() {
            figure.text(text, (x, lines[line]), if line == 0 { right.coloured(theme::MUTED) } else { right });
        }
    }
}
