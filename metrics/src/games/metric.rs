//! The five metrics of a game.

use pcgkit::{Metric, MetricSpec, Result, Shared, TileGrid};

use super::{Game, Play, Rules, Searched};
use crate::share;
use crate::walk::roles::{GOLD, LINK};

/// What can be asked of a game.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[allow(missing_docs, reason = "`definition` says what each is")]
pub enum Question {
    Playable,
    Solution,
    Softlock,
    Reachable,
    Collectable,
}

impl Question {
    /// In the order of a table's columns.
    pub const ALL: [Self; 5] = [Self::Playable, Self::Solution, Self::Softlock, Self::Reachable, Self::Collectable];

    /// The question that a metric of this name asks.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|question| question.name() == name)
    }

    /// The name of its metric.
    pub fn name(self) -> &'static str {
        match self {
            Self::Playable => "playable",
            Self::Solution => "solution",
            Self::Softlock => "softlock",
            Self::Reachable => "reachable",
            Self::Collectable => "collectable",
        }
    }

    /// Its metric, without any options.
    pub fn spec(self) -> MetricSpec {
        let definition = match self {
            Self::Playable => "1 if some play wins, else 0.",
            Self::Solution => "The fewest moves that win.",
            Self::Softlock => "1 if a playable level lets the player get to where no play wins, else 0.",
            Self::Reachable => "Share of the tiles that are not solid on which the player can be.",
            Self::Collectable => "Share of the gold that the player can reach.",
        };
        let spec = MetricSpec::new(self.name(), definition).on_request();
        if self == Self::Solution { spec.at_least(0.0) } else { spec.between(0.0, 1.0) }
    }

    pub(super) fn answer(self, play: &dyn Play) -> Searched<Option<f64>> {
        let layout = play.layout();
        Ok(match self {
            Self::Playable => Some(play.playable()?.into()),
            Self::Solution => play.solution()?.map(|moves| moves as f64),
            Self::Softlock => play.softlock()?.map(f64::from),
            Self::Reachable => play.reach()?.and_then(|is_reached| {
                share(layout.open_cells().filter(|&cell| is_reached[cell]).count(), layout.open_cells().count())
            }),
            Self::Collectable if !layout.has(GOLD) => None,
            Self::Collectable => play.reach()?.and_then(|is_reached| {
                let pieces = |cell| layout.count_at(cell, GOLD);
                let reached = layout.cells_with(GOLD).filter(|&cell| is_reached[cell]);
                share(reached.map(pieces).sum(), layout.cells_with(GOLD).map(pieces).sum())
            }),
        })
    }
}

/// One question to one game. The metrics of a level share its searches.
#[derive(Debug, Clone)]
pub struct GameMetric {
    game: &'static dyn Game,
    question: Question,
    rules: Rules,
}

impl GameMetric {
    /// With the default options.
    pub fn new(game: &'static dyn Game, question: Question) -> Self {
        Self { game, question, rules: Rules::of(game) }
    }
}

struct SharedPlay(Box<dyn Play>);

impl Metric for GameMetric {
    type Input = TileGrid;

    fn spec(&self) -> MetricSpec {
        self.game.declare_options(Rules::declare(self.question.spec()))
    }

    fn measure(&self, level: &TileGrid, shared: &mut Shared) -> Result<Option<f64>> {
        if !self.game.questions().contains(&self.question) {
            shared.warn(format!("the game `{}` does not define it", self.game.name()));
            return Ok(None);
        }
        if self.game.heeded_roles() & LINK == 0 {
            crate::warn_of_upper_floors(level, shared);
        }
        let play = shared.get_or_compute(|_| SharedPlay(self.game.play(level, &self.rules)));
        Ok(self.rules.answer_or_warn(self.question.answer(&*play.0), shared))
    }

    fn version(&self) -> &str {
        self.game.name()
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        self.rules.set_option(name, value)
    }
}
