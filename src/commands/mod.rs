//! The commands of the command line, for Rust programs.
//!
//! A [`Command`] takes the options that `pcgkit COMMAND --help` shows, and gives a [`Report`] with the same tables,
//! JSON and figures. For results as typed data, call an [analysis](crate::analysis) instead.
//!
//! ```
//! use pcgkit::Registry;
//! use pcgkit::commands::{Command, Format};
//!
//! let command = Command::new("smoothness").source("cave").option("param", "isc").option("metric", "density");
//! let report = command.run(&Registry::builtin())?;
//! println!("{}", report.summary());
//! # let folder = tempfile::tempdir()?;
//! report.save(&folder, &[Format::Csv, Format::Svg])?;
//! # assert!(folder.path().join("smoothness.svg").is_file());
//! # Ok::<(), pcgkit::Error>(())
//! ```

// Each folder is all of one command: options and refusals in `mod.rs`, and then `method`, `report` and `figure`.
pub(crate) mod adjectives;
pub(crate) mod check;
pub(crate) mod codependence;
pub(crate) mod compare;
pub(crate) mod control;
pub(crate) mod corner;
pub(crate) mod diff;
pub(crate) mod diversity;
pub(crate) mod edistance;
pub(crate) mod generate;
pub(crate) mod heatmap;
pub(crate) mod hunt;
pub(crate) mod init;
pub(crate) mod inspect;
pub(crate) mod kde;
pub(crate) mod list;
pub(crate) mod measure;
pub(crate) mod pick;
pub(crate) mod plagiarism;
pub(crate) mod populate;
pub(crate) mod range;
pub(crate) mod reproduce;
pub(crate) mod run;
pub(crate) mod select;
pub(crate) mod sensitivity;
pub(crate) mod shared;
pub(crate) mod smooth;
pub(crate) mod smoothness;
pub(crate) mod syntax;
pub(crate) mod tune;

pub use pcgkit_core::Subject;

pub use crate::io::write::Saved;
pub use crate::report::{Figure, Format, Report, Table};
pub use crate::runner::Command;
use crate::runner::Entry;

/// Every command, in the order of the help.
pub(crate) const ALL: &[Entry] = &[
    Entry::of::<inspect::Options>(),
    Entry::of::<list::Options>(),
    Entry::of::<init::Options>(),
    Entry::of::<generate::Options>(),
    Entry::of::<measure::Options>(),
    Entry::of::<smoothness::Options>(),
    Entry::of::<codependence::Options>(),
    Entry::of::<smooth::Options>(),
    Entry::of::<sensitivity::Options>(),
    Entry::of::<tune::Options>(),
    Entry::of::<range::Options>(),
    Entry::of::<kde::Options>(),
    Entry::of::<corner::Options>(),
    Entry::of::<heatmap::Options>(),
    Entry::of::<compare::Options>(),
    Entry::of::<diversity::Options>(),
    Entry::of::<control::Options>(),
    Entry::of::<edistance::Options>(),
    Entry::of::<plagiarism::Options>(),
    Entry::of::<select::Options>(),
    Entry::of::<syntax::Options>(),
    Entry::of::<hunt::Options>(),
    Entry::of::<diff::Options>(),
    Entry::of::<check::Options>(),
    Entry::of::<pick::Options>(),
    Entry::of::<run::Options>(),
    Entry::of::<reproduce::Options>(),
    Entry::Group(adjectives::GROUP),
    Entry::of::<populate::Options>(),
];
