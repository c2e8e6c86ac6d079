//! Two pieces of content at one scale, as `plagiarism` and `select` show them.

use pcgkit_plot::theme::MARGIN;
use pcgkit_plot::{Align, Figure, Rect, TextStyle, theme};

use crate::Picture;

const CAPTION: f64 = 20.0;
const LINE: f64 = 14.0;
const GAP: f64 = 22.0;
/// The greatest height of a square picture. A tall one may take twice that.
const SQUARE: f64 = 400.0;

/// What to call a level: its id first, since a long source is cut short.
pub(crate) fn caption(id: &str, seed: Option<u32>, source: &str) -> String {
    seed.map_or_else(|| format!("{id} of {source}"), |seed| format!("sample {id} (seed {seed}) of {source}"))
}

/// Adds a line that names what follows, with a remark after it.
pub(crate) fn subheading(figure: &mut Figure, title: &str, remark: &str) {
    let style = TextStyle { size: 13.0, ..theme::TITLE };
    let x = MARGIN + style.width(title) + 10.0;
    let note = theme::SMALL.aligned(Align::Left);
    if figure.page.is_print() && x + note.width(remark) > figure.width - MARGIN {
        figure.grow(11.0);
        figure.paragraph(title, style, 3);
        figure.paragraph(remark, note, 3);
        return;
    }
    let y = figure.grow(30.0).y + 19.0;
    figure.text(title, (MARGIN, y), style);
    figure.text(note.fitted(remark, figure.width - MARGIN - x), (x, y), note);
}

/// Whether pictures placed by [`draw`] are one above the other.
pub(crate) fn are_stacked([first, second]: [Rect; 2]) -> bool {
    second.y >= first.bottom()
}

/// Adds two captioned pictures, long ones stacked and others side by side, and returns their places.
pub(crate) fn draw(figure: &mut Figure, pictures: [(Picture, String); 2]) -> [Rect; 2] {
    let [(first, first_caption), (second, second_caption)] = pictures;
    let width = |picture: &Picture| picture.width().max(1) as f64;
    let height = |picture: &Picture| picture.height().max(1) as f64;
    let widest = width(&first).max(width(&second));
    let tallest = height(&first).max(height(&second));
    let is_long = widest > 2.5 * tallest;
    let room = figure.width - 2.0 * MARGIN;
    let most_width = if is_long { room } else { (room - GAP) / 2.0 };
    let most_height = SQUARE * (tallest / widest).clamp(0.4, 2.0);
    let scale = (most_width / widest).min(most_height / tallest);

    let style = theme::NOTE.aligned(Align::Left);
    let most_lines = if figure.page.is_print() && !is_long { 3 } else { 1 };
    let [first_caption, second_caption] =
        [first_caption, second_caption].map(|caption| style.wrapped(&caption, most_width, most_lines));
    let above = figure.height + CAPTION / 2.0;
    let top = figure.height + CAPTION + LINE * (first_caption.len().max(second_caption.len()).max(1) - 1) as f64;
    let first_place = Rect::new(MARGIN, top, width(&first) * scale, height(&first) * scale);
    let (x, y) = if is_long { (MARGIN, first_place.bottom() + GAP) } else { (MARGIN + most_width + GAP, top) };
    let second_place = Rect::new(x, y, width(&second) * scale, height(&second) * scale);
    let room_below = if is_long { CAPTION + 2.0 } else { 6.0 };
    figure.grow(first_place.bottom().max(second_place.bottom()) - figure.height + room_below);

    let mut draw_one = |picture: Picture, place: Rect, caption: &[String], caption_y: f64| {
        for (number, line) in caption.iter().enumerate() {
            figure.text(line, (place.x, caption_y + LINE * number as f64), style);
        }
        figure.image(picture, place);
        figure.stroke(place, theme::FRAME);
    };
    draw_one(first, first_place, &first_caption, above);
    // The room between stacked pictures is left free for marks that join them.
    let second_caption_y = if is_long { second_place.bottom() + CAPTION / 2.0 } else { above };
    draw_one(second, second_place, &second_caption, second_caption_y);
    [first_place, second_place]
}
