//! The one error type.

use std::fmt;
use std::ops::Range;

/// What went wrong, in words meant for the user: the thing, the cause and the way out.
///
/// Two errors are equal if they read the same.
#[derive(Debug, Clone)]
pub struct Error(Box<Details>);

/// Boxed, so that a `Result` stays small in the loops that return one for every sample.
#[derive(Debug, Clone)]
struct Details {
    message: String,
    /// Lines that follow the message, and underline the mistake.
    excerpt: String,
    subjects: Vec<Subject>,
}

/// What an [`Error`] is about, so that a caller can point at it in its own terms, such as a line of a study.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Subject {
    /// An option of a command, by its name without the dashes.
    Option(String),
    /// A SOURCE, as it was given.
    Source(String),
    /// A generator's parameter, by its name.
    Parameter(String),
    /// A metric, by its name.
    Metric(String),
    /// An option of the metrics, by its name.
    MetricOption(String),
    /// A file or a folder, by its path as it was given.
    File(String),
    /// Part of a rule or a condition.
    #[non_exhaustive]
    Text {
        /// The whole rule or condition.
        text: String,
        /// The bytes of the mistake.
        span: Range<usize>,
    },
    /// A place in a file, at which the message points already.
    #[non_exhaustive]
    Place {
        /// The file's path, as it was given.
        file: String,
        /// Counted from 1.
        line: usize,
        /// In characters, counted from 1.
        column: usize,
    },
}

#[doc(hidden)]
impl Subject {
    pub fn text(text: &str, span: Range<usize>) -> Self {
        Self::Text { text: text.into(), span }
    }

    pub fn place(file: &str, line: usize, column: usize) -> Self {
        Self::Place { file: file.into(), line, column }
    }
}

/// A result whose error is pcgkit's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// An error with this message.
    pub fn new(message: impl fmt::Display) -> Self {
        message.to_string().into()
    }

    /// Puts the place or the task in front of the message.
    #[must_use]
    pub fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Adds a subject, which is wider than any that the error has already.
    #[doc(hidden)]
    #[must_use]
    pub fn about(mut self, subject: Subject) -> Self {
        if !self.0.subjects.contains(&subject) {
            self.0.subjects.push(subject);
        }
        self
    }

    /// What the error is about, the narrowest first: a parameter, say, and then the source that names it.
    pub fn subjects(&self) -> &[Subject] {
        &self.0.subjects
    }

    #[doc(hidden)]
    #[must_use]
    pub fn about_option(self, name: &str) -> Self {
        self.about(Subject::Option(name.into()))
    }

    /// Adds lines under the message. They start with a line break.
    #[doc(hidden)]
    #[must_use]
    pub fn with_excerpt(mut self, excerpt: String) -> Self {
        self.0.excerpt = excerpt;
        self
    }

    /// The message without its excerpt, for a caller that shows its own.
    #[doc(hidden)]
    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.message, self.0.excerpt)
    }
}

impl PartialEq for Error {
    fn eq(&self, other: &Self) -> bool {
        self.to_string() == other.to_string()
    }
}

impl Eq for Error {}

impl std::error::Error for Error {}

impl From<String> for Error {
    fn from(message: String) -> Self {
        Self(Box::new(Details { message, excerpt: String::new(), subjects: Vec::new() }))
    }
}

impl From<&str> for Error {
    fn from(message: &str) -> Self {
        Self::new(message)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(error)
    }
}

/// Returns early with an [`Error`] made from a format string.
#[macro_export]
macro_rules! bail {
    ($($message:tt)*) => {
        return ::core::result::Result::Err($crate::Error::from(::std::format!($($message)*)))
    };
}

/// As [`bail!`], for an error that is about a [`Subject`].
#[macro_export]
macro_rules! bail_about {
    ($subject:expr, $($message:tt)*) => {
        return ::core::result::Result::Err($crate::Error::from(::std::format!($($message)*)).about($subject))
    };
}

/// As [`bail!`], for an error that is about the option with this name.
#[macro_export]
macro_rules! bail_option {
    ($name:expr, $($message:tt)*) => {
        return ::core::result::Result::Err($crate::Error::from(::std::format!($($message)*)).about_option($name))
    };
}
