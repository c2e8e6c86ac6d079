//! The defaults that several commands share. Those of one command are the `Default` of its method's options.

use crate::analysis::Scale;

/// The source of a command that is given none.
pub(crate) const SOURCE: &str = "cave";
/// Samples of a generator at one setting.
pub(crate) const SAMPLES: usize = 1000;
/// Points along a parameter that is swept.
pub(crate) const STEPS: usize = 11;
/// Samples at each of those points.
pub(crate) const SAMPLES_PER_STEP: usize = 250;
/// How metrics are put in common units.
pub(crate) const SCALE: Scale = Scale::Pooled;
