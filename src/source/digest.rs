//! Short names for what a generator is given, which are the same on every machine and in every release.

pub(crate) use crate::io::digest::of_text;
use crate::{Artifact, Input, Inputs, TileGrid, kinds};

/// Covers the size, the tiles and the legend of each level, in order.
pub(crate) fn of_levels<'a>(levels: impl IntoIterator<Item = &'a TileGrid>) -> String {
    kinds::digest(levels.into_iter().map(|level| level as &dyn Artifact)).expect("every grid has a fingerprint")
}

/// Covers what was loaded, not the names of the files.
pub(super) fn of_inputs(inputs: &Inputs) -> String {
    let digest = |input: &Input| match input {
        Input::Levels(levels) => of_levels(levels),
        Input::Text { text, .. } => of_text(text),
        other => of_text(&format!("{other:?}")),
    };
    inputs.iter().map(|(name, input)| format!(" {name}={}", digest(input))).collect()
}
