//! Each command's report, made from its analysis: tables and summary in `mod.rs`, and drawing in `figure.rs`.

pub(crate) mod adjectives;
pub(crate) mod check;
pub(crate) mod codependence;
pub(crate) mod corner;
pub(crate) mod edistance;
pub(crate) mod generate;
pub(crate) mod hunt;
pub(crate) mod init;
pub(crate) mod kde;
pub(crate) mod list;
pub(crate) mod measure;
pub(crate) mod plagiarism;
pub(crate) mod populate;
pub(crate) mod range;
pub(crate) mod reproduce;
pub(crate) mod select;
pub(crate) mod sensitivity;
pub(crate) mod shared;
pub(crate) mod smooth;
pub(crate) mod smoothness;
pub(crate) mod syntax;
pub(crate) mod tune;

pub use pcgkit_core::Subject;
