//! The methods. Each takes samples or a sampler, and returns data and warnings.
//!
//! Nothing here knows of the command line, of figures or of files. A result serialises to the `result`
//! of its command's JSON report.

pub mod adjectives;
mod check;
mod codependence;
mod density;
mod drift;
mod edistance;
pub(crate) mod expression;
mod hunt;
mod overview;
mod plagiarism;
mod profile;
mod range;
mod refine;
mod select;
mod sensitivity;
mod sets;
mod smooth;
mod smoothness;
mod sweep;
mod syntax;
mod tune;

pub(crate) use check::Outcome;
pub use codependence::{
    Change, Codependence, CodependenceOptions, Highlight, Hotspot, Pair, SurfaceCell, codependence,
};
pub use density::{
    Bandwidth, Contour, Contours, Corner, CornerPair, CornerSet, DensityEstimate, DensityOptions, Kde, KdeSet,
    Marginal, Overlap, SharedRegion, corner, kde,
};
pub use drift::{Drift, DriftOptions, Shift, drift};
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
    Copying, Duplicate, Match, MatchSide, PartAlign, PartShape, Plagiarism, PlagiarismOptions, WorstPair, plagiarism,
};
pub use range::{Exhibit, ExpressiveRange, Gallery, RangeAxis, RangeOptions, RangeSet, expressive_range};
pub(crate) use select::RowPair;
pub use select::{Pick, SelectOptions, Selection, select};
pub use sensitivity::{MetricSensitivity, Sensitivity, SensitivityOptions, SobolIndex, sensitivity};
pub use sets::{MetricPair, SetSize};
pub(crate) use sets::{Set, check_limits, limits_of};
pub use smooth::{SliderCheck, SliderSegment, SmoothOptions, Smoothed, smooth};
pub use smoothness::{Curve, CurvePoint, Smoothness, SmoothnessOptions, Stretch, Usable, smoothness};
pub(crate) use syntax::syntax_with;
pub use syntax::{
    Advice, CriticalAxis, LineMap, Network, NodeMeasure, SpawnConnection, Syntax, SyntaxLevel, SyntaxOptions,
    Thresholds, TileArea, syntax,
};
pub use tune::{Search, Solution, Target, TargetOutcome, TuneOptions, Tuned, tune};
