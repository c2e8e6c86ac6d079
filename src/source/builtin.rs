//! The list of built-in generators. The built-in metrics are those of the kinds of content.

use pcgkit_generators as generators;

use super::Registry;

impl Registry {
    /// The generators and metrics that come with pcgkit.
    pub fn builtin() -> Self {
        let mut registry = Self::default().builtin_generators().population();
        registry.metrics.add_builtin();
        registry
    }

    #[rustfmt::skip]
    fn builtin_generators(self) -> Self {
        self
            .generator::<generators::Cave>("cave")
            .generator::<generators::Cave2>("cave2")
            .generator::<generators::Platformer>("platformer")
            .generator::<generators::Markov>("markov")
            .generator::<generators::Landscape>("terrain")
            .generator::<generators::WeberPenn>("tree")
            .generator::<generators::Voice>("voice")
            .generator::<generators::Bsp>("bsp")
            .generator::<generators::Bsp2>("bsp2")
            .generator::<generators::Dungeon>("dungeon")
    }
}
