//! Figures, drawn once and written as PNG, SVG or PDF.
//!
//! A [`Figure`] is a list of shapes, texts and pictures, measured in points. A [`Plot`] has plotters lay out axes on
//! it and place marks by their data values, through a backend that records them in sixteenths of a point. Text is
//! measured in the embedded font, so all outputs have the same layout and need no system library.
//!
//! This crate is internal: only what `pcgkit` re-exports is stable.

mod axis;
mod backend;
mod chart;
mod figure;
mod font;
mod geometry;
mod glyphs;
mod key;
mod level;
mod outliers;
mod page;
mod panels;
mod pdf;
mod pdf_font;
mod plot;
mod raster;
mod sheet;
mod sketch;
mod style;
mod surface;
mod svg;
pub mod theme;
mod ticks;

pub use axis::Axis;
pub use figure::{Figure, Item};
pub use geometry::{Path, Point, Rect};
pub use key::Swatch;
pub use page::Page;
pub use panels::panel_columns;
pub use plot::{Plot, Span};
pub use raster::{enlarged, picture_png};
pub use sheet::contact_sheet;
pub use style::{Align, Colour, Stroke, TextStyle};
pub use surface::Surface;
pub use svg::escape_xml;
pub use ticks::Tick;
