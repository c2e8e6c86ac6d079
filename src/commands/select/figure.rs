//! Each pick beside its reference, as in the paper's Figure 5.

use pcgkit_core::words;
use pcgkit_plot::theme::MARGIN;
use pcgkit_plot::{Align, Figure, Page, theme};

use super::method::{Pick, Selection};
use crate::commands::shared::report::level_pair;
use crate::{Picture, Samples};

pub(crate) fn draw(page: Page, found: &Selection, [reference, candidate]: &[Samples; 2]) -> Figure {
    let mut figure = page.figure(860.0);
    let count = words::count(found.candidate.n, "sample");
    let others = words::thousands(found.reference.n);
    let remark =
        format!("{count} of {} against {others} of {}", found.candidate.short_name, found.reference.short_name);
    figure.heading("Selection by distance in the metrics", &remark);
    for pick in &found.picks {
        let title = match pick.criterion.as_str() {
            "closest" => "Closest pair",
            "furthest" => "Furthest candidate, with its closest reference",
            "exemplar-closest" => "Closest to the exemplar",
            _ => "Furthest from the exemplar",
        };
        level_pair::subheading(&mut figure, title, &format!("distance {}", words::short(pick.distance)));
        let reference_caption = format!(
            "reference {}",
            level_pair::caption(&pick.reference, pick.reference_seed, &found.reference.short_name)
        );
        let candidate_caption = format!(
            "candidate {}",
            level_pair::caption(&pick.candidate, pick.candidate_seed, &found.candidate.short_name)
        );
        match (reference.picture(pick.pair.reference), candidate.picture(pick.pair.candidate)) {
            (Some(reference), Some(candidate)) => {
                level_pair::draw(&mut figure, [(reference, reference_caption), (candidate, candidate_caption)]);
            }
            (reference, candidate) => {
                one_side(&mut figure, reference, &reference_caption);
                one_side(&mut figure, candidate, &candidate_caption);
            }
        }
        values(&mut figure, found, pick);
    }
    figure.key_to_tiles();
    figure.grow(8.0);
    figure
}

/// Adds a caption, over its picture if there is one. A table has no content to show.
fn one_side(figure: &mut Figure, picture: Option<Picture>, caption: &str) {
    let style = theme::NOTE.aligned(Align::Left);
    let y = figure.grow(18.0).centre().1;
    let room = figure.width - 2.0 * MARGIN;
    figure.text(style.fitted(caption, room), (MARGIN, y), style);
    if let Some(picture) = picture {
        let height = (room * picture.height() as f64 / picture.width().max(1) as f64).min(240.0);
        let strip = figure.grow(height + 4.0).inset(MARGIN, 0.0, MARGIN, 4.0);
        figure.picture(picture, strip);
    }
}

/// The metrics that vary, as measured, in as many blocks of three lines as they need.
fn values(figure: &mut Figure, found: &Selection, pick: &Pick) {
    const LABEL_WIDTH: f64 = 64.0;
    const NAME_LINE: f64 = 10.0;
    const REFERENCE_LINE: f64 = 26.0;
    const CANDIDATE_LINE: f64 = 42.0;
    let style = theme::SMALL.aligned(Align::Right);
    // The first metric finds no room, and so starts a block.
    let mut x = f64::INFINITY;
    let mut top = 0.0;
    for (index, name) in found.metrics.iter().enumerate() {
        if found.units[index].is_none() {
            continue;
        }
        let name = style.fitted(name, 200.0);
        let width = style.width(&name).max(56.0) + 18.0;
        if x + width > figure.width - MARGIN {
            x = MARGIN + LABEL_WIDTH;
            top = figure.grow(54.0).y;
            figure.text("reference", (MARGIN, top + REFERENCE_LINE), theme::NOTE.aligned(Align::Left));
            figure.text("candidate", (MARGIN, top + CANDIDATE_LINE), theme::NOTE.aligned(Align::Left));
        }
        x += width;
        figure.text(name, (x, top + NAME_LINE), style.coloured(theme::MUTED));
        figure.text(words::short(pick.reference_values[index]), (x, top + REFERENCE_LINE), style);
        figure.text(words::short(pick.candidate_values[index]), (x, top + CANDIDATE_LINE), style);
    }
}
