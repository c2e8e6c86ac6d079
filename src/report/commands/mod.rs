//! Each command's report, made from its analysis.

pub(crate) mod generate;
pub(crate) mod list;
pub(crate) mod measure;
pub(crate) mod smoothness;
mod smoothness_figure;
