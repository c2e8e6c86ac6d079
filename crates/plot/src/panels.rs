//! Panels: the equal cells of one figure, or whole figures side by side with a letter each.

use crate::backend::{self, SceneBackend};
use crate::theme::MARGIN;
use crate::{Figure, Item, Page, Rect, theme};

/// How many columns suit this many panels: up to three, but four panels make a square.
pub fn panel_columns(count: usize) -> usize {
    if count == 4 { 2 } else { count.clamp(1, 3) }
}

impl Figure {
    /// Adds rows of `columns` equal cells, each row of this height, and returns the first `count` cells.
    pub fn add_cells(&mut self, count: usize, columns: usize, height: f64) -> Vec<Rect> {
        let rows = count.div_ceil(columns);
        let strip = self.grow(rows as f64 * height);
        let mut cells = self.split(strip, columns, rows);
        cells.truncate(count);
        cells
    }

    /// Divides a part of the figure into equal cells, listed along the rows.
    pub fn split(&mut self, area: Rect, columns: usize, rows: usize) -> Vec<Rect> {
        SceneBackend::new(self).into_area(area).split_evenly((rows, columns)).iter().map(backend::rect_of).collect()
    }

    /// The figures in rows of `columns`, with a letter before each heading. A title takes the place of a heading.
    /// A lone figure is left as it is.
    pub fn of_panels(mut panels: Vec<(Option<String>, Self)>, columns: usize) -> Self {
        if panels.len() == 1 {
            return panels.remove(0).1;
        }
        let columns = columns.clamp(1, panels.len().max(1));
        let width = panels.iter().map(|(_, panel)| panel.width).fold(0.0, f64::max);
        let mut whole = Self::new(width * columns as f64, 0.0);
        for (index, (title, panel)) in panels.iter_mut().enumerate() {
            let letter = char::from(b'a' + (index % 26) as u8);
            panel.letter_heading(letter, title.as_deref(), width - 2.0 * MARGIN);
        }
        for row in panels.chunks_mut(columns) {
            let strip = whole.grow(row.iter().map(|(_, panel)| panel.height).fold(0.0, f64::max));
            for (column, (_, panel)) in row.iter_mut().enumerate() {
                let offset = (column as f64 * width, strip.y);
                whole.items.extend(panel.items.drain(..).map(|item| item.placed(1.0, offset)));
                whole.items.push(Item::Clip(None));
            }
        }
        whole
    }

    /// As [`Figure::of_panels`], for figures that were drawn for a part of `page` and without their headings.
    pub fn of_printed_panels(panels: Vec<(Option<String>, Self)>, columns: usize, page: Page) -> Self {
        let width = panels.iter().map(|(_, panel)| panel.width).fold(0.0, f64::max);
        let mut whole = Self { page, ..Self::new(width * columns as f64, 0.0) };
        let mut top = 0.0;
        for (index, (title, panel)) in panels.into_iter().enumerate() {
            if index % columns == 0 {
                top = whole.height;
            }
            let title = if page.has_no_title { String::new() } else { title.unwrap_or(panel.title) };
            let mut heading = Self::new(width, 8.0);
            heading.paragraph(&format!("({}) {title}", char::from(b'a' + (index % 26) as u8)), theme::TITLE, 2);
            let left = (index % columns) as f64 * width;
            whole.items.extend(heading.items.into_iter().map(|item| item.placed(1.0, (left, top))));
            whole.items.extend(panel.items.into_iter().map(|item| item.placed(1.0, (left, top + heading.height))));
            whole.items.push(Item::Clip(None));
            whole.height = whole.height.max(top + heading.height + panel.height);
        }
        whole
    }

    /// Puts a letter before the heading, or before `title` in its place. A long one is set a little smaller.
    fn letter_heading(&mut self, letter: char, title: Option<&str>, room: f64) {
        if let Some(Item::Text(heading, _, style)) = self.items.first_mut() {
            let text = format!("({letter}) {}", title.unwrap_or(heading));
            style.size *= (0.99 * room / style.width(&text)).clamp(0.8, 1.0);
            *heading = style.fitted(&text, room);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cells_run_along_the_rows_of_a_new_strip() {
        let mut figure = Figure::new(100.0, 10.0);
        let expected = [(0.0, 10.0), (50.0, 10.0), (0.0, 40.0)].map(|(x, y)| Rect::new(x, y, 50.0, 30.0));
        assert_eq!(figure.add_cells(3, 2, 30.0), expected);
        assert_eq!(figure.height, 70.0);
    }

    #[test]
    fn panels_are_lettered_and_a_row_is_as_high_as_its_highest() {
        let panel = |title: Option<&str>, height| {
            let mut figure = Figure::new(100.0, height);
            figure.text("own", (1.0, 2.0), theme::TITLE);
            (title.map(String::from), figure)
        };
        let whole = Figure::of_panels(vec![panel(None, 10.0), panel(Some("new"), 50.0), panel(None, 20.0)], 2);
        let text = |item| if let Item::Text(text, at, _) = item { Some(format!("{text} {at:?}")) } else { None };
        assert_eq!((whole.width, whole.height), (200.0, 70.0));
        let texts: Vec<String> = whole.items.into_iter().filter_map(text).collect();
        assert_eq!(texts, ["(a) own (1.0, 2.0)", "(b) new (101.0, 2.0)", "(c) own (1.0, 52.0)"]);
    }
}
