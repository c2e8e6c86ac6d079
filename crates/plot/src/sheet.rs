//! Pictures of content in rows, each with a caption.

use pcgkit_core::Picture;

use crate::theme::MARGIN;
use crate::{Figure, Page, Rect, TextStyle, theme};

const GAP: f64 = 8.0;
const CAPTION: f64 = 18.0;
/// With more columns, a verdict would have no room under its picture.
const MOST_EXPLAINED_COLUMNS: usize = 5;
const NOTE: TextStyle = TextStyle { size: 10.5, ..theme::NOTE };
const MOST_NOTE_LINES: usize = 6;

/// A figure of pictures under a heading, in as many columns as suit their shape.
pub fn contact_sheet(page: Page, title: &str, remark: &str, pictures: Vec<(Option<Picture>, String)>) -> Figure {
    let is_small = pictures.len() == 1 && aspect(&pictures) < 2.0;
    let mut figure = page.figure(if is_small { 360.0 } else { 720.0 });
    figure.heading(title, remark);
    let columns = (pictures.len() as f64 / aspect(&pictures)).sqrt().round().clamp(1.0, 8.0) as usize;
    let columns = page.columns(columns, 1.5 * GAP + theme::widest_name(pictures.iter().map(|(_, caption)| caption)));
    let has_reasons = pictures.iter().any(|(picture, _)| picture.as_ref().and_then(reason_of).is_some());
    if has_reasons && columns <= page.columns(MOST_EXPLAINED_COLUMNS, 120.0) {
        for row in pictures.chunks(columns) {
            figure.explained_pictures(columns, row.to_vec(), &[]);
        }
    } else {
        figure.pictures(columns, pictures);
    }
    figure.key_to_tiles();
    figure
}

impl Figure {
    /// Adds rows of `columns` captioned pictures, and returns the room of each. A missing one leaves a blank.
    pub fn pictures(&mut self, columns: usize, pictures: Vec<(Option<Picture>, String)>) -> Vec<Rect> {
        self.pictures_between(MARGIN - GAP / 2.0, self.width - MARGIN + GAP / 2.0, columns, pictures)
    }

    /// Adds one row of pictures. Under the caption of each come its own `notes`, and why its level is won or lost.
    pub fn explained_pictures(&mut self, columns: usize, row: Vec<(Option<Picture>, String)>, notes: &[Vec<String>]) {
        let reasons: Vec<Option<String>> =
            row.iter().map(|(picture, _)| picture.as_ref().and_then(reason_of)).collect();
        let style = self.page.legible(NOTE);
        let line_height = style.size + 2.0;
        let mut most_lines = 0;
        for (index, (room, reason)) in self.pictures(columns, row).into_iter().zip(reasons).enumerate() {
            let mut lines: Vec<String> =
                notes.get(index).into_iter().flatten().map(|note| style.fitted(note, room.width)).collect();
            lines.extend(style.wrapped(&reason.unwrap_or_default(), room.width, MOST_NOTE_LINES));
            most_lines = most_lines.max(lines.len());
            for (number, line) in lines.into_iter().enumerate() {
                self.text(line, (room.centre().0, room.bottom() + 25.0 + line_height * number as f64), style);
            }
        }
        self.grow(line_height * most_lines as f64);
    }

    /// As [`Figure::pictures`], with the columns dividing the span from `left` to `right` equally.
    pub fn pictures_between(
        &mut self,
        left: f64,
        right: f64,
        columns: usize,
        pictures: Vec<(Option<Picture>, String)>,
    ) -> Vec<Rect> {
        let columns = columns.max(1);
        let width = (right - left) / columns as f64;
        let height = ((width - GAP) / aspect(&pictures)).clamp(16.0, 520.0);
        let rows = pictures.len().div_ceil(columns);
        let area = self.grow(rows as f64 * (height + CAPTION + GAP) + 4.0).inset(left, 4.0, self.width - right, 0.0);
        let mut rooms = Vec::new();
        for ((picture, caption), cell) in pictures.into_iter().zip(self.split(area, columns, rows)) {
            let room = cell.inset(GAP / 2.0, 0.0, GAP / 2.0, CAPTION + GAP);
            if let Some(picture) = picture {
                self.picture(picture, room);
            } else {
                self.fill(room, theme::FAINT);
            }
            let caption = theme::SMALL.fitted(&caption, width - 2.0);
            self.text(caption, (room.centre().0, room.bottom() + 11.0), theme::SMALL);
            rooms.push(room);
        }
        rooms
    }
}

fn reason_of(picture: &Picture) -> Option<String> {
    picture.annotations()?.reason.clone()
}

/// Width over height of the tallest picture.
fn aspect(pictures: &[(Option<Picture>, String)]) -> f64 {
    let present = pictures.iter().filter_map(|(picture, _)| picture.as_ref());
    present
        .map(|picture| picture.width().max(1) as f64 / picture.height().max(1) as f64)
        .reduce(f64::min)
        .unwrap_or(1.0)
}
