//! The methods. Each takes samples or a sampler, and returns data and warnings.
//!
//! Nothing here knows of the command line, of figures or of files. A result serialises to the `result`
//! of its command's JSON report.

pub use crate::commands::check::drift::{Drift, DriftOptions, MetricChange, MetricShift, drift};
pub use crate::commands::codependence::method::{
    Codependence, CodependenceOptions, Highlight, Hotspot, ParamChange, ParamPair, SurfaceCell, codependence,
};
pub use crate::commands::corner::method::{Corner, CornerPair, CornerSet, Marginal, corner};
pub use crate::commands::edistance::method::{
    CandidateDistance, Edistance, EdistanceOptions, MetricDifference, SetDistance, SplitBaseline, TileDistances,
    edistance,
};
pub use crate::commands::hunt::causes::Cause;
pub use crate::commands::hunt::groups::FailureGroup;
pub use crate::commands::hunt::method::{Hit, Hunt, HuntOptions, hunt};
pub use crate::commands::hunt::shrink::Shrunk;
pub use crate::commands::kde::method::{Kde, KdeSet, Overlap, SharedRegion, kde};
pub use crate::commands::measure::method::{FailedSample, LostLevel, MetricOverview, Overview, overview};
pub use crate::commands::plagiarism::method::{
    Copying, Duplicate, Match, MatchSide, PartAlign, PartShape, PartSize, Plagiarism, PlagiarismOptions, WorstPair,
    plagiarism,
};
pub use crate::commands::range::method::{Exhibit, ExpressiveRange, Gallery, RangeAxis, RangeOptions, RangeSet, range};
pub use crate::commands::select::method::{Pick, SelectOptions, Selection, select};
pub use crate::commands::sensitivity::method::{
    MetricSensitivity, Sensitivity, SensitivityOptions, SobolIndex, sensitivity,
};
pub use crate::commands::shared::density::{Bandwidth, Contour, ContourBasis, DensityEstimate, DensityOptions};
pub use crate::commands::shared::expression::Condition;
pub use crate::commands::shared::sets::{MetricPair, SetSize};
pub use crate::commands::smooth::method::{SliderCheck, SliderSegment, SmoothOptions, Smoothed, smooth};
pub use crate::commands::smoothness::method::{
    Curve, CurvePoint, Smoothness, SmoothnessOptions, Stretch, UsableBand, smoothness,
};
pub use crate::commands::syntax::method::{
    Advice, AdviceThresholds, CriticalAxis, LineMap, NodeMeasure, SpawnConnection, Syntax, SyntaxGraph, SyntaxLevel,
    SyntaxOptions, TileArea, syntax,
};
pub use crate::commands::tune::method::{Solution, Target, TargetOutcome, TuneOptions, TuneSearch, Tuned, tune};
pub use pcgkit_stats::scale::Scale;

pub mod adjectives {
    //! Content from a description, after Hultquist, Gain and Cairns, "An Adjectival Interface for Procedural Content
    //! Generation".
    //!
    //! [`train`] learns a function from parameters to each adjective. [`Model::describe`] evaluates those functions, and
    //! [`Model::search`] looks for parameters at which they have the values asked for.
    //!
    //! ```
    //! use pcgkit::analysis::adjectives::{Model, SearchOptions};
    //!
    //! let model = Model::shipped("terrain").expect("it ships with pcgkit");
    //! let found = model.search("mountainous, dry", &SearchOptions::default())?;
    //! assert!(found.answers[0].met);
    //! # Ok::<(), pcgkit::Error>(())
    //! ```

    pub use crate::commands::adjectives::labels::Labels;
    pub use crate::commands::adjectives::method::{
        Answer, Description, Model, Reading, Search, SearchOptions, TrainOptions, Training, WordFit, WordSkill, train,
    };
    pub use crate::commands::adjectives::wordnet::WordNet;
}
