//! Some seeds, each as it was, as it is, and where the two differ.

use pcgkit_core::words;
use pcgkit_plot::{Figure, Page, theme};

use super::method::{Example, Pictures};
use super::tally::SeedChange;
use crate::commands::shared::report::level_pair;
use crate::{Picture, Rgb};

const WIDTH: f64 = 720.0;
const MOST_LINES: usize = 6;
/// A level that is so many times as wide as high gets a row of its own.
const LONG: usize = 4;
const CHANGED: Rgb = [0xd5, 0x5e, 0x00];

pub(super) fn draw(page: Page, old: &str, new: &str, finding: &str, examples: &[Example]) -> Figure {
    let mut figure = page.figure(WIDTH);
    figure.heading(&format!("From {old} to {new}"), "");
    figure.paragraph(finding, theme::NOTE, MOST_LINES);
    for example in examples {
        let Pictures { old, new, changes } = example.pictures.clone();
        let Some(any) = new.as_ref().or(old.as_ref()) else { continue };
        let columns = if any.width() >= LONG * any.height() && any.width() > 40 { 1 } else { 3 };
        let mut remark = in_words(example.kind).to_owned();
        if let Some(message) = example.message.as_ref()
            && new.is_none()
        {
            remark += &format!(": {}", message.lines().next().unwrap_or_default());
        }
        level_pair::subheading(&mut figure, &format!("seed {}", example.seed), &remark);
        let differing =
            example.tiles_changed.map_or("changed".into(), |tiles| format!("{} changed", words::count(tiles, "tile")));
        let mut row = vec![(old, "old".to_owned()), (new, "new".to_owned())];
        if changes.is_some() {
            row.push((changes, differing));
        }
        for pictures in row.chunks(columns) {
            figure.explained_pictures(columns, pictures.to_vec(), &[]);
        }
    }
    figure.key_to_tiles();
    figure
}

/// What follows a seed that has this kind of change.
pub(super) fn in_words(kind: SeedChange) -> &'static str {
    match kind {
        SeedChange::NowFails => "now fails",
        SeedChange::NowLost => "can no longer be won",
        SeedChange::NowSoftLock => "now has a soft lock",
        SeedChange::FailsOtherwise => "fails in another way",
        SeedChange::NowWorks => "no longer fails",
        SeedChange::NowWon => "can now be won",
        SeedChange::Size => "has another size",
        SeedChange::Walls => "has other walls",
        SeedChange::Things => "has other entities",
        SeedChange::Moved => "has its entities elsewhere",
        SeedChange::Content | SeedChange::Unstable | SeedChange::Same => "",
    }
}

/// For content that has no tiles: the new picture, pale, with the pixels that differ in colour.
pub(super) fn changed_pixels((old, new): (&Picture, &Picture)) -> Option<Picture> {
    let is_sketch = new.annotations().is_some_and(|annotations| annotations.sketch.is_some());
    if is_sketch || [old.width(), old.height()] != [new.width(), new.height()] {
        return None;
    }
    Some(Picture::from_fn(new.width(), new.height(), |x, y| {
        let [before, after] = [old, new].map(|picture| picture.pixels()[y * new.width() + x]);
        if before == after { after.map(|part| 192 + part / 4) } else { CHANGED }
    }))
}
