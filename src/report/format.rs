//! The file formats of a report.

/// A kind of file that a report can be saved as, as in `--format`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// A file for each table.
    Csv,
    /// One file with the inputs, the warnings and the result.
    Json,
    /// A file for each figure.
    Png,
    /// A file for each figure.
    Svg,
    /// A file for each figure.
    Pdf,
    /// One page with the summary, the figures and the first rows of the tables.
    Html,
}

impl Format {
    /// Each with its name in `--format`, which is the extension of its files.
    pub(crate) const NAMES: [(&str, Self); 6] = [
        ("csv", Self::Csv),
        ("json", Self::Json),
        ("png", Self::Png),
        ("svg", Self::Svg),
        ("pdf", Self::Pdf),
        ("html", Self::Html),
    ];
    pub(super) const OF_FIGURES: [Self; 3] = [Self::Png, Self::Svg, Self::Pdf];

    pub(super) fn extension(self) -> &'static str {
        let (name, _) = Self::NAMES.into_iter().find(|(_, format)| *format == self).expect("every format has a name");
        name
    }
}
