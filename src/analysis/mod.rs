//! The methods. Each takes samples or a sampler, and returns data and warnings.
//!
//! Nothing here knows of the command line, of figures or of files. A result serialises to the `result`
//! of its command's JSON report.

pub mod adjectives;
mod check;
pub(crate) mod claims;
mod codependence;
mod density;
mod drift;
mod edistance;
pub(crate) mod expression;
mod hunt;
mod overview;
mod plagiarism;

mod range;

mod select;
mod sensitivity;
mod sets;
mod smooth;
mod smoothness;
mod sweep;
mod syntax;
mod tune;

use std::fmt::Display;
use std::ops::RangeInclusive;

pub(crate) use check::Outcome;
pub use codependence::{
    Codependence, CodependenceOptions, Highlight, Hotspot, ParamChange, ParamPair, SurfaceCell, codependence,
};
pub use density::{
    Bandwidth, Contour, ContourBasis, Corner, CornerPair, CornerSet, DensityEstimate, DensityOptions, Kde, KdeSet,
    Marginal, Overlap, SharedRegion, corner, kde,
};
pub use drift::{Drift, DriftOptions, MetricShift, drift};
pub use edistance::{
    CandidateDistance, Edistance, EdistanceOptions, MetricDifference, SetDistance, SplitBaseline, TileDistances,
    edistance,
};
pub use expression::Condition;
pub(crate) use hunt::hunt_each;
pub use hunt::{Hit, Hunt, HuntOptions, hunt};
pub use overview::{FailedSample, MetricOverview, Overview, overview};
pub use pcgkit_stats::scale::Scale;
pub(crate) use plagiarism::plagiarism_with;
pub use plagiarism::{
    Copying, Duplicate, Match, MatchSide, PartAlign, PartShape, PartSize, Plagiarism, PlagiarismOptions, WorstPair,
    plagiarism,
};
pub use range::{Exhibit, ExpressiveRange, Gallery, RangeAxis, RangeOptions, RangeSet, range};
pub(crate) use select::RowPair;
pub use select::{Pick, SelectOptions, Selection, select};
pub use sensitivity::{MetricSensitivity, Sensitivity, SensitivityOptions, SobolIndex, sensitivity};
use serde::{Serialize, Serializer};
pub use sets::{MetricPair, SetSize};
pub(crate) use sets::{Set, check_limits, limits_of};
pub use smooth::{SliderCheck, SliderSegment, SmoothOptions, Smoothed, smooth};
pub use smoothness::{Curve, CurvePoint, Smoothness, SmoothnessOptions, Stretch, UsableBand, smoothness};
pub(crate) use syntax::syntax_with;
pub use syntax::{
    Advice, AdviceThresholds, CriticalAxis, LineMap, NodeMeasure, SpawnConnection, Syntax, SyntaxGraph, SyntaxLevel,
    SyntaxOptions, TileArea, syntax,
};
pub use tune::{Solution, Target, TargetOutcome, TuneOptions, TuneSearch, Tuned, tune};

use crate::{Result, bail};

/// Refuses a number outside the range of the option with this name.
pub(crate) fn check_range<T: PartialOrd + Display>(option: &str, value: T, range: RangeInclusive<T>) -> Result<()> {
    if !range.contains(&value) {
        bail!("--{option} {value} is outside its range {}..{}", range.start(), range.end());
    }
    Ok(())
}

/// Writes named values as one JSON object.
fn as_map<S: Serializer>(pairs: &[(String, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}
