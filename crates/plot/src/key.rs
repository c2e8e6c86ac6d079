//! What the colours and marks of a figure mean. Keys have their own room, clear of the data.

use pcgkit_core::Picture;
use pcgkit_core::annotations::{Look, Mark};

use crate::backend::{CANNOT_FAIL, font_style, line_style, to_units};
use crate::chart::{self, Layout};
use crate::theme::MARGIN;
use crate::{Align, Axis, Colour, Figure, Rect, Stroke, theme};

/// The width of a swatch and the gap after it.
const SWATCH_ROOM: f64 = 26.0;

/// The sample of a mark in a key.
#[derive(Debug, Clone, Copy)]
pub enum Swatch {
    /// A line.
    Line(Stroke),
    /// A filled area.
    Area(Colour),
    /// A disc.
    Dot(Colour),
    /// A tile of a level.
    Tile(Look),
    /// What points a tile out.
    Mark(Mark),
}

impl Figure {
    /// Adds a strip with these entries, in as many lines as they need.
    pub fn key<T: AsRef<str>>(&mut self, entries: impl IntoIterator<Item = (Swatch, T)>) {
        let style = theme::SMALL.aligned(Align::Left);
        // The first entry finds no room, and so starts a line.
        let mut x = f64::INFINITY;
        let mut y = 0.0;
        for (swatch, label) in entries {
            let label = style.fitted(label.as_ref(), self.width - 56.0);
            let length = SWATCH_ROOM + style.width(&label);
            if x + length > self.width - MARGIN {
                x = MARGIN;
                y = self.grow(20.0).centre().1;
            }
            match swatch {
                Swatch::Line(stroke) => self.segment((x, y), (x + 20.0, y), stroke),
                Swatch::Area(colour) => self.fill(Rect::new(x, y - 6.0, 20.0, 12.0), colour),
                Swatch::Dot(colour) => self.dots([(x + 13.0, y)], 3.5, colour),
                Swatch::Tile(look) => self.look(look, (x + 13.0, y), 14.0),
                Swatch::Mark(mark @ Mark::Pickup(_)) => self.mark(mark, (x + 3.0, y + 10.0), 16.0),
                Swatch::Mark(mark) => self.mark(mark, (x + 13.0, y), 6.5),
            }
            self.text(label, (x + SWATCH_ROOM, y), style);
            x += length + 18.0;
        }
    }

    /// Draws an upright colour scale to the right of `area`. It takes about 85 points.
    pub fn colour_bar(&mut self, area: Rect, axis: &Axis, colour: fn(f64) -> Colour) {
        let bar = Rect::new(area.right() + 12.0, area.y, 12.0, area.height);
        self.image(Picture::from_fn(1, 128, |_, row| colour(1.0 - row as f64 / 127.0).rgb), bar);
        self.stroke(bar, theme::FRAME);

        let steps = ((area.height / 34.0) as usize).clamp(2, 6);
        let ticks = axis.ticks(steps);
        let labels_width = chart::widest(&ticks) + 20.0;
        Layout::labelled_on_the_right(bar, labels_width)
            .chart(self, &Axis::new("", 0.0, 1.0), axis)
            .configure_mesh()
            .disable_mesh()
            .max_light_lines(0)
            .axis_style(line_style(theme::AXIS))
            .set_all_tick_mark_size(to_units(3.0))
            .y_labels(steps)
            .y_label_formatter(&|value| chart::label_at(&ticks, *value))
            .label_style(font_style(theme::SMALL))
            .draw()
            .expect(CANNOT_FAIL);
        // On the right, plotters would write the name downward, unlike that of every other upright axis.
        let name = theme::LABEL.fitted(&axis.label, area.height + 30.0);
        self.text(name, (bar.right() + labels_width, bar.centre().1), theme::LABEL.turned(90.0));
    }
}
