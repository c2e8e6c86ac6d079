//! What `diversity`, `compare` and `control` share: distances between samples, and the scores that rest on them.

pub(crate) mod benchmark;
pub(crate) mod equal_size;
pub(crate) mod space;
pub(crate) mod yardstick;

use std::sync::Arc;

use pcgkit_core::{bail_option, suggest};

use super::options::ScaleArgs;
use crate::analysis::Scale;
use crate::kinds::distance::{ContentDistance, DistanceChoice, DistanceKinds};
use crate::runner::FromArguments;
use crate::{Result, Source, bail, kinds};

const METRICS: &str = "metrics";

/// How the distance between two samples is taken. Flatten it late, since it starts a new heading in the help.
#[derive(clap::Args, FromArguments, Clone)]
#[command(next_help_heading = "Distance between samples", about = None, long_about = None)]
pub(crate) struct DistanceArgs {
    /// hamming (the share of tiles that differ), non-empty (the same without tiles that are empty in both), edit (over
    /// columns, or the characters of texts), structure (of graphs), rms (of heights) or metrics [default: the first that suits
    /// the content]
    #[arg(long, value_name = "NAME")]
    distance: Option<String>,
    /// Count a level that is flipped from left to right as the same level
    #[arg(long)]
    mirror: bool,
    /// Count a level that is turned by quarters as the same level
    #[arg(long)]
    turn: bool,
    #[command(flatten)]
    units: ScaleArgs,
}

/// A distance that suits the sources.
#[derive(Clone)]
pub(crate) enum Distance {
    OfContent(&'static dyn DistanceKinds, DistanceChoice),
    /// A host's function of two contents.
    Own(Arc<dyn ContentDistance>),
    InMetrics(Scale),
}

impl Distance {
    pub fn needs_content(&self) -> bool {
        !matches!(self, Self::InMetrics(_))
    }

    pub fn name(&self) -> &'static str {
        match self {
            Self::OfContent(_, choice) => choice.name,
            Self::Own(_) => "function",
            Self::InMetrics(_) => METRICS,
        }
    }
}

impl DistanceArgs {
    pub fn choose(&self, sources: &[Source]) -> Result<Distance> {
        if let Some(own) = sources.iter().find_map(|source| source.metric_set()?.own_distance.clone()) {
            if self.mirror || self.turn {
                bail_option!("distance", "--mirror and --turn do not apply to a distance that is a function");
            }
            return Ok(Distance::Own(own));
        }
        let kind_of = |source: &Source| source.metric_set().and_then(|metrics| metrics.kind);
        let without = sources.iter().find(|source| kind_of(source).and_then(|kind| kind.distances()).is_none());
        let offered = if without.is_none() { kind_of(&sources[0]).and_then(|kind| kind.distances()) } else { None };
        let names = offered.map_or(&[][..], |offered| offered.names());
        let name = self.distance.as_deref().or(names.first().copied()).unwrap_or(METRICS);
        if (self.mirror || self.turn) && (name == METRICS || offered.is_some_and(|offered| !offered.takes_poses())) {
            bail_option!(
                if self.mirror { "mirror" } else { "turn" },
                "--mirror and --turn need a distance between tiles"
            );
        }
        if name == METRICS {
            return Ok(Distance::InMetrics(self.units.scale));
        }
        if let Some(source) = without {
            bail_option!(
                "distance",
                "{} has no content that `{name}` can compare; take --distance metrics",
                source.name()
            );
        }
        let (Some(offered), Some(&name)) = (offered, names.iter().find(|&&own| own == name)) else {
            bail_option!(
                "distance",
                "unknown distance `{name}`{}",
                suggest::hint(name, names.iter().copied().chain([METRICS]))
            );
        };
        let kinds: Vec<_> = sources.iter().filter_map(kind_of).collect();
        if let Some(other) = kinds.iter().find(|&&other| !kinds::are_same(kinds[0], other)) {
            bail!("{} cannot be compared with {}", kinds[0].name(), other.name());
        }
        Ok(Distance::OfContent(offered, DistanceChoice { name, mirror: self.mirror, turn: self.turn }))
    }
}

/// Parses a distance.
pub(crate) fn not_negative(text: &str) -> Result<f64> {
    match super::values::finite(text)? {
        number if number >= 0.0 => Ok(number),
        _ => bail!("it must not be negative"),
    }
}

pub(crate) fn positive(text: &str) -> Result<f64> {
    match super::values::finite(text)? {
        number if number > 0.0 => Ok(number),
        _ => bail!("it must be above 0"),
    }
}
