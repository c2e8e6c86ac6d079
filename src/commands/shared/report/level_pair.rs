//! Two pieces of content at one scale, as `plagiarism` and `select` show them.

use pcgkit_plot::{Align, Figure, Rect, theme};

use crate::Picture;

pub(crate) const MARGIN: f64 = 14.0;
const CAPTION: f64 = 20.0;
const GAP: f64 = 22.0;
/// The greatest height of a square picture. A tall one may take twice that.
const SQUARE: f64 = 400.0;

/// What to call a level: its id first, since a long source is cut short.
pub(crate) fn caption(id: &str, seed: Option<u32>, source: &str) -> String {
    seed.map_or_else(|| format!("{id} of {source}"), |seed| format!("sample {id} (seed {seed}) of {source}"))
}

/// Adds a line that names what follows, with a remark after it.
pub(crate) fn subheading(figure: &mut Figure, title: &str, remark: &str) {
    let (y, style) = (figure.grow(30.0).y + 19.0, pcgkit_plot::TextStyle { size: 13.0, ..theme::TITLE });
    let (x, note) = (MARGIN + style.width(title) + 10.0, theme::SMALL.aligned(Align::Left));
    figure.text(title, (MARGIN, y), style);
    figure.text(note.fitted(remark, figure.width - MARGIN - x), (x, y), note);
}

/// Whether pictures placed by [`draw`] are one above the other.
pub(crate) fn are_stacked([first, second]: [Rect; 2]) -> bool {
    second.y >= first.bottom()
}

/// Adds two captioned pictures, long ones stacked and others side by side, and returns their places.
pub(crate) fn draw(figure: &mut Figure, pictures: [(Picture, String); 2]) -> [Rect; 2] {
    let sizes = pictures.each_ref().map(|(picture, _)| (picture.width().max(1) as f64, picture.height().max(1) as f64));
    let (widest, tallest) = (sizes[0].0.max(sizes[1].0), sizes[0].1.max(sizes[1].1));
    let (is_long, room) = (widest > 2.5 * tallest, figure.width - 2.0 * MARGIN);
    let cell = if is_long { room } else { (room - GAP) / 2.0 };
    let most = SQUARE * (tallest / widest).clamp(0.4, 2.0);
    let scale = (cell / widest).min(most / tallest);
    let [first, second] = sizes.map(|(width, height)| (width * scale, height * scale));
    let top = figure.height + CAPTION;
    let (x, y) = if is_long { (MARGIN, top + first.1 + GAP) } else { (MARGIN + cell + GAP, top) };
    let places = [Rect::new(MARGIN, top, first.0, first.1), Rect::new(x, y, second.0, second.1)];
    figure.grow(places[0].bottom().max(places[1].bottom()) - figure.height + if is_long { CAPTION + 2.0 } else { 6.0 });
    let style = theme::NOTE.aligned(Align::Left);
    for (index, ((picture, caption), place)) in pictures.into_iter().zip(places).enumerate() {
        // The room between stacked pictures is left free for marks that join them.
        let y = if is_long && index == 1 { place.bottom() + CAPTION / 2.0 } else { place.y - CAPTION / 2.0 };
        figure.text(style.fitted(&caption, cell), (place.x, y), style);
        figure.image(picture, place);
        figure.stroke(place, theme::FRAME);
    }
    places
}
