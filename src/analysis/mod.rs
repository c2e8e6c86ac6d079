//! The methods. Each takes samples or a sampler, and returns data and warnings.
//!
//! Nothing here knows of the command line, of figures or of files. A result serialises to the `result`
//! of its command's JSON report.

mod overview;
mod profile;
mod smoothness;
mod sweep;

pub use overview::{FailedSample, MetricOverview, Overview, overview};
pub use smoothness::{Curve, CurvePoint, Smoothness, SmoothnessOptions, Stretch, Usable, smoothness};
