//! What one request for content gave, or how it failed.

use std::cell::{Cell, RefCell};
use std::fmt;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Once};
use std::time::Duration;

use pcgkit_metrics::games::Rules;

use crate::{Artifact, Error, Export, Picture, Place, Result};

/// The longest side of a picture that goes into a figure.
pub(super) const LARGEST_PICTURE: usize = 2048;

pub(crate) type Outcome = Result<Product, Failure>;

/// A metric's value as a program gave it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct ReportedValue {
    pub name: String,
    /// `None` stands for undefined.
    pub value: Option<f64>,
    /// In place of a number, the categories that the sample is in.
    pub texts: Option<Vec<String>>,
    /// Why the value may mislead.
    pub warning: Option<String>,
}

impl ReportedValue {
    pub fn find<'a>(values: &'a [Self], name: &str) -> Option<&'a Self> {
        values.iter().find(|reported| reported.name == name)
    }
}

/// A user's own route and tiles to point out, for pictures.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct OwnMarks {
    pub path: Vec<Place>,
    pub marks: Vec<Place>,
}

/// What one request gave.
#[derive(Clone)]
pub(crate) struct Product {
    pub artifact: Option<Arc<dyn Artifact>>,
    /// A program's own measurements.
    pub metrics: Vec<ReportedValue>,
    /// A program's own picture, which is shown in place of the artifact's.
    pub picture: Option<Picture>,
    /// A program's own file, which is saved and passed on in place of the artifact's.
    pub file: Option<Export>,
    /// How long making it took, if that was asked for.
    pub time: Option<Duration>,
}

impl Product {
    pub fn of(artifact: Arc<dyn Artifact>) -> Self {
        Self { artifact: Some(artifact), metrics: Vec::new(), picture: None, file: None, time: None }
    }

    pub fn export(&self) -> Option<Export> {
        self.file.clone().or_else(|| self.artifact.as_ref()?.export())
    }

    /// How it looks, at a size fit for a figure. A panic in drawing it gives nothing.
    pub fn picture(&self, rules: &Rules, own: &OwnMarks) -> Option<Picture> {
        let draw = |content: &dyn Artifact| super::of(content).picture(content, rules, own);
        let drawn = || catch_panic(|| Ok(self.artifact.as_deref().and_then(draw))).ok()?;
        Some(self.picture.clone().or_else(drawn)?.shrunk_to(LARGEST_PICTURE))
    }
}

/// Why one sample has no content or no measurements.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Failure {
    pub status: Status,
    pub message: String,
    /// False for a time-out that was not given its whole time. A store does not keep those.
    pub is_fully_tried: bool,
    /// What ended a program, if its stderr tells. The message has it too.
    pub exception: Option<Box<Exception>>,
}

/// What a program threw.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Exception {
    /// Its type and the first line of its message, as the language prints them.
    pub text: String,
    /// The innermost place in the user's own code.
    pub place: Option<CodePlace>,
}

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct CodePlace {
    /// It starts from the program's folder, if it lies there.
    pub file: String,
    pub line: u32,
}

impl fmt::Display for Exception {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.place {
            Some(CodePlace { file, line }) => write!(f, "{} ({file}:{line})", self.text),
            None => f.write_str(&self.text),
        }
    }
}

impl Failure {
    pub fn new(status: Status, message: impl Into<String>) -> Self {
        Self { status, message: message.into(), is_fully_tried: true, exception: None }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::new(Status::Error, error.to_string())
    }
}

/// How a sample ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Status {
    /// It was made and measured, though a metric may be undefined.
    Ok,
    /// The generator or a metric returned an error.
    Error,
    /// It panicked, or its process died.
    Crash,
    /// It took too long.
    Timeout,
}

impl Status {
    /// Each at the place of the number that stored formats give it.
    const BY_CODE: [Self; 4] = [Self::Ok, Self::Error, Self::Crash, Self::Timeout];

    pub(crate) fn code(self) -> u8 {
        Self::BY_CODE.iter().position(|&status| status == self).unwrap_or_default() as u8
    }

    /// Only the lowest two bits count.
    pub(crate) fn from_code(code: u8) -> Self {
        Self::BY_CODE[usize::from(code & 3)]
    }

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Error => "error",
            Self::Crash => "crash",
            Self::Timeout => "timeout",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

thread_local! {
    static CATCHING: Cell<bool> = const { Cell::new(false) };
    static PANIC_PLACE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Runs `work`, and turns a panic into a failure with its message and place, without printing it.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T, Failure>) -> Result<T, Failure> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |info| match info.location() {
            // A fuzzer must hear of every panic, caught or not.
            Some(place) if CATCHING.get() && !cfg!(fuzzing) => {
                PANIC_PLACE.set(format!(" at {}:{}", place.file(), place.line()))
            }
            _ => earlier(info),
        }));
    });
    let outer = CATCHING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(work));
    CATCHING.set(outer);
    result.unwrap_or_else(|payload| {
        let text = payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref::<&str>().copied());
        let message = format!("panicked{}: {}", PANIC_PLACE.take(), text.unwrap_or("no message"));
        Err(Failure::new(Status::Crash, message))
    })
}
