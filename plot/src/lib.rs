//! Figures, drawn once and written as PNG or SVG.
