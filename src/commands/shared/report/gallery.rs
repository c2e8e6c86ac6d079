//! Some samples in rows, each over its name, its notes and its verdict.

use pcgkit_plot::Figure;

use crate::Picture;

/// A level of so few columns needs little room, whatever its shape.
const NARROW: usize = 32;

pub(crate) struct Shown {
    pub picture: Option<Picture>,
    pub caption: String,
    pub notes: Vec<String>,
}

/// Adds them in as many columns as suit their shape. Without any picture it adds nothing.
pub(crate) fn draw(figure: &mut Figure, samples: &[Shown]) {
    let pictures = || samples.iter().filter_map(|sample| sample.picture.as_ref());
    let mut sizes: Vec<[usize; 2]> =
        pictures().map(|picture| [picture.width() / picture.height().max(1), picture.width()]).collect();
    sizes.sort_unstable();
    let Some(&[aspect, width]) = sizes.get(sizes.len() / 2) else { return };
    // A verdict's marks need more room than a cave's shape.
    let is_judged = pictures().any(|picture| picture.annotations().is_some_and(|notes| notes.reason.is_some()));
    let columns = match aspect {
        2.. if width <= NARROW => 3,
        0..2 if is_judged => samples.len().clamp(2, 3),
        0..2 => 4,
        2..3 => 2,
        3..6 if !is_judged => 2,
        _ => 1,
    };
    let columns = figure.page.columns(columns, if is_judged { 170.0 } else { 130.0 });
    for row in samples.chunks(columns) {
        let pictures = row.iter().map(|sample| (sample.picture.clone(), sample.caption.clone())).collect();
        figure.explained_pictures(columns, pictures, &Vec::from_iter(row.iter().map(|sample| sample.notes.clone())));
    }
}
