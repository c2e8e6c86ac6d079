//! Whole figures side by side, as the lettered panels of one.

use crate::{Figure, Item, Path, Point, Rect};

impl Figure {
    /// The figures in rows of `columns`, with a letter before each heading. A title takes the place of a heading.
    /// A lone figure is left as it is.
    pub fn of_panels(mut panels: Vec<(Option<String>, Self)>, columns: usize) -> Self {
        if panels.len() == 1 {
            return panels.remove(0).1;
        }
        let columns = columns.clamp(1, panels.len().max(1));
        let width = panels.iter().map(|(_, panel)| panel.width).fold(0.0, f64::max);
        let mut whole = Self::new(width * columns as f64, 0.0);
        let mut panels = panels.into_iter().zip(('a'..='z').cycle()).peekable();
        while panels.peek().is_some() {
            let row: Vec<_> = panels.by_ref().take(columns).collect();
            let strip = whole.grow(row.iter().map(|((_, panel), _)| panel.height).fold(0.0, f64::max));
            for (column, ((title, mut panel), letter)) in row.into_iter().enumerate() {
                if let Some(Item::Text(heading, _, style)) = panel.items.first_mut() {
                    let (text, room) = (format!("({letter}) {}", title.as_ref().unwrap_or(heading)), width - 28.0);
                    style.size *= (0.99 * room / style.width(&text)).clamp(0.8, 1.0);
                    *heading = style.fitted(&text, room);
                }
                whole.items.extend(panel.items.into_iter().map(|item| item.moved((column as f64 * width, strip.y))));
                whole.items.push(Item::Clip(None));
            }
        }
        whole
    }
}

impl Item {
    fn moved(self, (right, down): Point) -> Self {
        let point = |(x, y): Point| (x + right, y + down);
        let points = |points: Vec<Point>| points.into_iter().map(point).collect();
        let path = |path: Path| Path { pieces: path.pieces.into_iter().map(points).collect(), ..path };
        let rect = |rect: Rect| Rect { x: rect.x + right, y: rect.y + down, ..rect };
        match self {
            Self::Fill(outline, colour) => Self::Fill(path(outline), colour),
            Self::Stroke(line, stroke) => Self::Stroke(path(line), stroke),
            Self::Dots(centres, radius, colour) => Self::Dots(points(centres), radius, colour),
            Self::Text(text, at, style) => Self::Text(text, point(at), style),
            Self::Image(picture, place) => Self::Image(picture, rect(place)),
            Self::Clip(area) => Self::Clip(area.map(rect)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theme;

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
