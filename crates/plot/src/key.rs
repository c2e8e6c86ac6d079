//! What the colours and marks of a figure mean. Keys have their own room, clear of the data.

use pcgkit_core::Picture;
use pcgkit_core::grid::{OPEN_COLOUR, TAG_COLOURS};

use crate::{Align, Axis, Colour, Figure, Item, Rect, Stroke, theme};

/// The sample of a mark in a key.
#[derive(Debug, Clone, Copy)]
pub enum Swatch {
    /// A line.
    Line(Stroke),
    /// A filled area.
    Area(Colour),
    /// A disc.
    Dot(Colour),
}

impl Figure {
    /// Adds a strip with these entries, in as many lines as they need.
    pub fn key<T: AsRef<str>>(&mut self, entries: impl IntoIterator<Item = (Swatch, T)>) {
        let style = theme::SMALL.aligned(Align::Left);
        let (mut x, mut y) = (f64::INFINITY, 0.0);
        for (swatch, label) in entries {
            let label = style.fitted(label.as_ref(), self.width - 56.0);
            let length = 26.0 + style.width(&label);
            if x + length > self.width - 14.0 {
                (x, y) = (14.0, self.grow(20.0).centre().1);
            }
            match swatch {
                Swatch::Line(stroke) => self.segment((x, y), (x + 20.0, y), stroke),
                Swatch::Area(colour) => self.fill(Rect::new(x, y - 6.0, 20.0, 12.0), colour),
                Swatch::Dot(colour) => self.dots([(x + 13.0, y)], 3.5, colour),
            }
            self.text(label, (x + 26.0, y), style);
            x += length + 18.0;
        }
    }

    /// Adds a key to the coloured tiles of the levels that have been drawn, if they have any.
    pub fn key_to_tiles(&mut self) {
        let is_drawn = |colour| {
            self.items.iter().any(|item| matches!(item, Item::Image(picture, _) if picture.pixels().contains(colour)))
        };
        let colours = TAG_COLOURS.chunk_by(|a, b| a.1 == b.1).filter(|_| is_drawn(&OPEN_COLOUR));
        let entries = colours.filter(|tags| is_drawn(&tags[0].1)).map(|tags| {
            (Swatch::Area(tags[0].1.into()), Vec::from_iter(tags.iter().map(|(tag, _)| *tag)).join(" or "))
        });
        let entries: Vec<_> = entries.collect();
        self.key(entries);
    }

    /// Draws an upright colour scale to the right of `area`. It takes about 85 points.
    pub fn colour_bar(&mut self, area: Rect, axis: &Axis, colour: impl Fn(f64) -> Colour) {
        let bar = Rect::new(area.right() + 12.0, area.y, 12.0, area.height);
        self.image(Picture::from_fn(1, 128, |_, row| colour(1.0 - row as f64 / 127.0).rgb), bar);
        self.stroke(bar, theme::FRAME);
        let mut widest: f64 = 0.0;
        for (value, label) in axis.ticks(((area.height / 34.0) as usize).min(6)) {
            let level = bar.bottom() - axis.share(value) * bar.height;
            widest = widest.max(theme::SMALL.width(&label));
            self.segment((bar.right(), level), (bar.right() + 3.0, level), theme::AXIS);
            self.text(label, (bar.right() + 6.0, level), theme::SMALL.aligned(Align::Left));
        }
        let label = theme::LABEL.fitted(&axis.label, area.height + 30.0);
        self.text(label, (bar.right() + widest + 20.0, bar.centre().1), theme::LABEL.turned(90.0));
    }
}
