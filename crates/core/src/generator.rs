//! What makes content.

use crate::{Artifact, InputSpec, Inputs, Params, Prepared, Result, Rng};

/// Makes an artifact from its own fields, the parameters, and a stream of random numbers.
pub trait Generator: Params + 'static {
    /// The content that it makes. This type decides which metrics apply.
    type Output: Artifact;

    /// Makes one artifact. All chance must come from `rng`, so that a seed can be replayed.
    ///
    /// An error or a panic is recorded as a failed sample, and the run goes on.
    fn generate(&self, rng: &mut Rng) -> Result<Self::Output>;

    /// Change this whenever a seed comes to give other content, so that `--store` keeps old samples apart.
    fn version() -> &'static str {
        ""
    }

    /// The game that its levels are for, such as `dungeon`. It decides what `playable` means unless `--game` is given.
    fn game() -> Option<&'static str> {
        None
    }

    /// The text settings that name what it needs loaded, such as a training corpus.
    fn inputs() -> Vec<InputSpec> {
        Vec::new()
    }

    /// Works on the loaded inputs once, before any sampling. An error stops the run.
    fn prepare(_inputs: Inputs) -> Result<Prepared> {
        Ok(Prepared::default())
    }

    /// Keeps what [`Generator::prepare`] made, in a field marked `#[param(skip)]`.
    fn attach(&mut self, _prepared: &Prepared) {}
}
