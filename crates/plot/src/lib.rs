//! Figures, drawn once and written as PNG, SVG or PDF.
//!
//! A [`Figure`] is a list of shapes, texts and pictures, measured in points. A [`Plot`] draws axes on
//! it and places marks by their data values. Coordinates are never rounded to pixels, and text is
//! measured in the embedded font, so all outputs have the same layout and need no system library.
//!
//! This crate is internal: only what `pcgkit` re-exports is stable.

mod axis;
mod figure;
mod font;
mod geometry;
mod key;
mod panels;
#[cfg(feature = "pdf")]
mod pdf;
mod plot;
mod raster;
mod sheet;
mod style;
mod surface;
mod svg;
pub mod theme;

pub use axis::Axis;
pub use figure::{Figure, Item};
pub use geometry::{Path, Point, Rect};
pub use key::Swatch;
pub use plot::Plot;
pub use raster::{enlarged, picture_png};
pub use sheet::contact_sheet;
pub use style::{Align, Colour, Stroke, TextStyle};
pub use svg::escape_xml;
