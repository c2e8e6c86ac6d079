//! A multi-dimensional Markov chain with back-off: the kind of generator that Summerville compares in
//! Table 1 of "Expanding Expressive Range", with and without a playability constraint.

mod chain;

use std::sync::{Arc, LazyLock};

use pcgkit::{Generator, Input, InputSpec, Inputs, Params, Prepared, Result, Rng, Seeds, TileGrid, bail};
use pcgkit_derive::Params;
use pcgkit_metrics::games::platformer::columns_reached;

use self::chain::{Chain, HIGHEST_ORDER, Symbol};
use crate::Platformer;

/// Under the constraint, the level grows by this many columns between checks.
const SECTION: usize = 40;
/// How often in a row a section may fail to get further.
const ATTEMPTS: usize = 200;

/// Without a corpus the chain learns from the levels of `pcgkit generate platformer`, so that
/// `pcgkit plagiarism platformer markov` has them in its reference.
static BUILT_IN: LazyLock<Result<Arc<Chain>>> = LazyLock::new(|| {
    let level = |replicate| Platformer::defaults().generate(&mut Rng::new(Seeds::new(0, 0).get(replicate).into()));
    Chain::train(&(0..16).map(level).collect::<Result<Vec<_>>>()?).map(Arc::new)
});

/// Levels from a Markov chain over tiles, trained on a corpus or else on `platformer`.
#[derive(Debug, Clone, Params)]
pub struct Markov {
    /// How many columns and rows away a tile looks. Higher orders copy more.
    #[param(min = 0, max = HIGHEST_ORDER, default = 2)]
    pub order: usize,
    /// Below 1 favours the usual tile, above 1 the rare ones.
    #[param(min = 0.2, max = 5.0, default = 1.0, log)]
    pub temperature: f64,
    /// Whether to draw again any part that the player cannot pass.
    #[param(default = false, fixed)]
    pub playable: bool,
    /// Columns. The rows are as many as in most levels of the corpus.
    #[param(min = 4, max = 4096, default = 200, fixed)]
    pub width: usize,
    #[param(skip)]
    chain: Option<Arc<Chain>>,
}

impl Generator for Markov {
    type Output = TileGrid;

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        let chain = match &self.chain {
            Some(chain) => chain.clone(),
            None => BUILT_IN.clone()?,
        };
        let mut text = Vec::with_capacity(self.width * chain.height);
        if self.playable {
            return self.grow_playable(&chain, &mut text, rng);
        }
        chain.extend(&mut text, self.width, self.order, self.temperature, rng);
        chain.decode(&text)
    }

    fn inputs() -> Vec<InputSpec> {
        vec![InputSpec::levels("corpus", "The levels to learn from; by default 16 levels of `platformer`.")]
    }

    fn prepare(inputs: Inputs) -> Result<Prepared> {
        match inputs.get("corpus") {
            Some(Input::Levels(levels)) => Chain::train(levels).map(Prepared::new),
            _ => Ok(Prepared::default()),
        }
    }

    fn attach(&mut self, prepared: &Prepared) {
        self.chain = prepared.get();
    }
}

impl Markov {
    /// Where the player is stuck, takes back the last columns, and more with each failure at that place.
    fn grow_playable(&self, chain: &Chain, text: &mut Vec<Symbol>, rng: &mut Rng) -> Result<TileGrid> {
        let mut furthest = 0;
        let mut failures = 0;
        while failures < ATTEMPTS {
            let columns = self.width.min(furthest + SECTION);
            chain.extend(text, columns, self.order, self.temperature, rng);
            let level = chain.decode(text)?;
            let reached = columns_reached(&level);
            if reached == self.width {
                return Ok(level);
            }
            if reached > furthest {
                furthest = reached;
                failures = 0;
            } else {
                failures += 1;
            }
            if reached < columns {
                text.truncate(reached.saturating_sub(4 + 2 * failures) * chain.height);
            }
        }
        bail!(
            "no playable way past column {furthest} in {ATTEMPTS} attempts; check that the corpus has a legend with \
             solid tiles, lower `order` or `temperature`, or set `playable=false`"
        )
    }
}

#[cfg(test)]
mod tests {
    use pcgkit::{Legend, Tile};

    use super::*;

    fn trained(levels: Vec<TileGrid>) -> Result<Markov> {
        let mut markov = Markov::defaults();
        markov.attach(&Markov::prepare([("corpus".into(), Input::Levels(levels))].into())?);
        Ok(markov)
    }

    #[test]
    fn the_constraint_makes_every_level_playable() {
        let hard = Platformer { gaps: 0.6, gap_width: 12, climb: 6, ..Platformer::defaults() };
        let markov = trained((0..8).map(|seed| hard.generate(&mut Rng::new(seed)).unwrap()).collect()).unwrap();
        let finished = |playable| {
            let level = |seed| Markov { playable, ..markov.clone() }.generate(&mut Rng::new(seed)).unwrap();
            (0..30).filter(|&seed| columns_reached(&level(seed)) == 200).count()
        };
        assert!(finished(false) < 15);
        assert_eq!(finished(true), 30);
    }

    #[test]
    fn a_hopeless_constraint_and_an_empty_corpus_are_errors() {
        let markov = Markov { playable: true, ..trained(vec![TileGrid::new(9, 6)]).unwrap() };
        assert!(markov.generate(&mut Rng::new(0)).unwrap_err().to_string().contains("no playable way"));
        assert!(trained(Vec::new()).unwrap_err().to_string().contains("no level"));
    }

    #[test]
    fn start_and_finish_markers_are_not_learnt() {
        let legend = Legend::default().with('X', &["solid"]).with('M', &["start"]).with('F', &["finish"]);
        let level = TileGrid::from_tiles(4, "----M--FXXXX".chars().map(Tile::from).collect(), legend.into()).unwrap();
        let markov = Markov { width: 5, ..trained(vec![level]).unwrap() };
        assert_eq!(markov.generate(&mut Rng::new(0)).unwrap().to_string(), "-----\n-----\nXXXXX\n");
    }
}
