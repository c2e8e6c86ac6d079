//! Each command's report, made from its analysis.

pub(crate) mod adjectives;
pub(crate) mod check;
pub(crate) mod codependence;
mod codependence_figure;
pub(crate) mod corner;
mod density_marks;
pub(crate) mod edistance;
pub(crate) mod generate;
pub(crate) mod hunt;
pub(crate) mod kde;
mod level_pair;
pub(crate) mod list;
pub(crate) mod measure;
pub(crate) mod plagiarism;
mod plagiarism_figure;
pub(crate) mod populate;
pub(crate) mod range;
pub(crate) mod select;
pub(crate) mod sensitivity;
mod sets;
pub(crate) mod smooth;
pub(crate) mod smoothness;
mod smoothness_figure;
pub(crate) mod syntax;
mod syntax_figure;
pub(crate) mod tune;
