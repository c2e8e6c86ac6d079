//! Games: how a player moves through a level, and what wins.
//!
//! A game is one folder here, with its entry in [`ALL`]. It answers questions about one level, and gives a verdict that
//! can be read and drawn.

mod dungeon;
mod lode_runner;
mod mario;
mod metric;
pub mod platformer;
mod rules;
mod sokoban;
mod states;
mod tags;
mod verdict;

use pcgkit::{MetricSpec, Result, TileGrid, bail, suggest};

pub use self::dungeon::{GraphGameMetric, judge_graph};
pub use self::metric::{GameMetric, Question};
pub use self::rules::Rules;
pub use self::states::{OutOfBudget, Searched};
pub use self::tags::Tags;
pub use self::verdict::{Verdict, picture, route, unreachable};
use crate::walk::Layout;
use crate::walk::roles::Roles;

/// Every game. The first that fits some tags is the one to suggest.
pub static ALL: [&dyn Game; 5] =
    [&sokoban::Sokoban, &lode_runner::LodeRunner, &mario::Mario, &platformer::Platformer, &dungeon::Dungeon];

/// The rules of one game.
pub trait Game: Send + Sync {
    /// The name given to `--game`.
    fn name(&self) -> &'static str;

    /// What it assumes, to follow "judged as NAME: ".
    fn assumptions(&self, rules: &Rules) -> String;

    /// The questions that it can answer.
    fn questions(&self) -> &'static [Question];

    /// Those of them that are asked if no metric is named.
    fn usual_questions(&self) -> &'static [Question];

    /// Declares the options that it has besides those of every game.
    fn declare_options(&self, spec: MetricSpec) -> MetricSpec {
        spec
    }

    /// The preset for its usual characters, if it has any.
    fn usual_legend(&self) -> Option<&'static str> {
        None
    }

    /// The tags that a level needs in order to be won.
    fn needed_tags(&self) -> &'static [&'static str];

    /// The roles of tiles that its rules take into account.
    fn heeded_roles(&self) -> Roles;

    /// Whether levels with these tags are likely to be for it.
    fn fits(&self, tags: &Tags) -> bool;

    /// Reads a level. Searching waits for the questions.
    fn play(&self, level: &TileGrid, rules: &Rules) -> Box<dyn Play>;
}

/// One level under one game. It keeps what it has found, so that several questions share a search.
pub trait Play {
    /// The level as the game sees it.
    fn layout(&self) -> &Layout;

    /// Whether some play wins.
    fn playable(&self) -> Searched<bool>;

    /// The fewest moves that win, if any do.
    fn solution(&self) -> Searched<Option<usize>> {
        Ok(None)
    }

    /// For a playable level, whether some play leads to where none wins.
    fn softlock(&self) -> Searched<Option<bool>> {
        Ok(None)
    }

    /// For each cell of the layout, whether the player is there in some play. There is none without a start.
    fn reach(&self) -> Searched<Option<&[bool]>>;

    /// Why it is won or lost, and where.
    fn verdict(&self) -> Searched<Verdict>;
}

impl std::fmt::Debug for dyn Game {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

/// The game of this name.
pub fn named(name: &str) -> Result<&'static dyn Game> {
    let wanted = name.trim().to_lowercase().replace(['_', ' '], "-");
    match ALL.iter().find(|game| game.name() == wanted) {
        Some(&game) => Ok(game),
        None => bail!("unknown game `{name}`{}", suggest::hint(&wanted, ALL.map(Game::name))),
    }
}

/// The game that levels with these tags are likely to be for.
pub fn fitting(tags: &Tags) -> Option<&'static dyn Game> {
    ALL.into_iter().find(|game| game.fits(tags))
}
