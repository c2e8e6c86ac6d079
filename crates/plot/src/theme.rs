//! The one look of all figures. Sizes suit a figure 640 points wide printed in one column.

use crate::{Align, Colour, Stroke, TextStyle};

/// The background.
pub const PAPER: Colour = Colour::hex(0xffffff);
/// Text and axes.
pub const INK: Colour = Colour::hex(0x222222);
/// Notes and lines of reference.
pub const MUTED: Colour = Colour::hex(0x6b6b6b);
/// Places without data.
pub const GAP: Colour = Colour::hex(0xc8c8c8);
/// Grid lines and blanks.
pub const FAINT: Colour = Colour::hex(0xe6e6e6);

/// The first of Okabe and Ito's colours, and the colour of a lone series.
pub const BLUE: Colour = Colour::hex(0x0072b2);
/// What the reader should notice.
pub const VERMILION: Colour = Colour::hex(0xd55e00);
/// What is wanted or has passed.
pub const GREEN: Colour = Colour::hex(0x009e73);

const SETS: [Colour; 8] = [
    BLUE,
    VERMILION,
    GREEN,
    Colour::hex(0xcc79a7),
    Colour::hex(0xe69f00),
    Colour::hex(0x56b4e9),
    Colour::hex(0x000000),
    Colour::hex(0xf0e442),
];

/// Axis names.
pub const LABEL: TextStyle = TextStyle { size: 14.0, colour: INK, bold: false, align: Align::Centre, angle: 0.0 };
/// The heading of a figure or a panel.
pub const TITLE: TextStyle = TextStyle { bold: true, align: Align::Left, ..LABEL };
/// Tick labels, keys and captions.
pub const SMALL: TextStyle = TextStyle { size: 12.0, ..LABEL };
/// Remarks.
pub const NOTE: TextStyle = SMALL.coloured(MUTED);

/// Axes and ticks.
pub const AXIS: Stroke = Stroke::new(INK, 0.9);
/// Grid lines.
pub const GRID: Stroke = Stroke::new(FAINT, 0.7);
/// The frame of a picture.
pub const FRAME: Stroke = Stroke::new(Colour::hex(0xb0b0b0), 0.6);

/// The room at each side of headings, keys and rows of pictures.
pub const MARGIN: f64 = 14.0;
/// A name along an axis is cut to this width.
pub const LONGEST_NAME: f64 = 150.0;

/// The width that the widest of these names takes along an axis.
pub fn widest_name<'a>(names: impl IntoIterator<Item = &'a String>) -> f64 {
    names.into_iter().map(|name| SMALL.width(name)).fold(0.0, f64::max).min(LONGEST_NAME)
}

/// The extra height that a name of this width takes under an axis if it is slanted.
pub fn slanted_height(width: f64) -> f64 {
    0.65 * width
}

/// The colour of set number `index`.
pub fn set(index: usize) -> Colour {
    SETS[index % SETS.len()]
}

/// The viridis colour of a magnitude from 0 to 1, or grey for NaN.
pub fn magnitude(share: f64) -> Colour {
    if share.is_nan() { GAP } else { colorous::VIRIDIS.eval_continuous(share.clamp(0.0, 1.0)).as_array().into() }
}

/// Blue through white to red for a signed size from -1 to 1, as a share from 0 to 1; grey for NaN.
pub fn signed(share: f64) -> Colour {
    if share.is_nan() { GAP } else { colorous::RED_BLUE.eval_continuous(1.0 - share.clamp(0.0, 1.0)).as_array().into() }
}

/// The colour of a magnitude from 0 to 1 on the scale that Space Syntax reads: blue through green to red.
pub fn blue_to_red(share: f64) -> Colour {
    // Turbo, without its ends, which are nearly black.
    colorous::TURBO.eval_continuous(0.1 + 0.8 * share.clamp(0.0, 1.0)).as_array().into()
}

/// The line of a series.
pub const fn line(colour: Colour) -> Stroke {
    Stroke::new(colour, 2.0)
}
