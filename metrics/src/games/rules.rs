//! A game with its options.

use pcgkit::{MetricOption, MetricSpec, Result, Shared, Subject, TileGrid, bail_about};

use super::platformer::Physics;
use super::states::Budget;
use super::{Game, Play, Searched, Verdict};
use crate::heights::Survey;
use crate::walk::{Movement, tag_list};

/// A search that runs out of it has taken about a second and 100 MB.
const DEFAULT_BUDGET: usize = 2_000_000;
/// The Mario AI Framework's own agent misses the jumps that have less to spare, and makes those that have more.
const DEFAULT_MARGIN: f32 = 3.0;
/// States are numbered in 32 bits.
const LARGEST_BUDGET: f64 = 2e9;

/// How levels are judged and drawn.
#[derive(Debug, Clone)]
pub struct Rules {
    /// Without one, a level has no verdict.
    pub game: Option<&'static dyn Game>,
    /// How the player walks.
    pub movement: Movement,
    /// The most states of one search.
    pub budget: usize,
    /// The tags that the user knows to be of no consequence.
    pub ignored: Vec<String>,
    /// How height maps are read.
    pub survey: Survey,
    pub(super) physics: Physics,
    /// In pixels, for `mario`.
    pub(super) margin: f32,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            game: None,
            movement: Movement::default(),
            budget: DEFAULT_BUDGET,
            ignored: Vec::new(),
            survey: Survey::default(),
            physics: Physics::default(),
            margin: DEFAULT_MARGIN,
        }
    }
}

impl Rules {
    /// A game with the default options.
    pub fn of(game: &'static dyn Game) -> Self {
        Self { game: Some(game), ..Self::default() }
    }

    /// The options of all games, and of height maps.
    pub fn options() -> Vec<MetricOption> {
        let common = Survey::declare(Self::declare(MetricSpec::new("", "")));
        super::ALL.iter().fold(common, |spec, game| game.declare_options(spec)).options
    }

    /// Declares the options that every game has.
    pub(super) fn declare(spec: MetricSpec) -> MetricSpec {
        Movement::declare(spec)
            .option("budget", "The most states that one search of a game may look at (default 2e6).")
            .option("ignore", "Tags that a game ignores and need not warn of, as in `water/switch`.")
    }

    /// Takes an option of the metrics, if it bears on games.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        match name {
            "moves" | "blocked" => self.movement.set_option(name, value)?,
            "physics" | "diagonals" | "enemies" => self.physics.set_option(name, value)?,
            "sea" | "cell" => self.survey.set_option(name, value)?,
            "ignore" => self.ignored = tag_list(value),
            "budget" => match value.trim().parse::<f64>() {
                Ok(states) if (1.0..=LARGEST_BUDGET).contains(&states) => self.budget = states as usize,
                _ => bail_about!(Subject::MetricOption(name.into()), "`budget` is a number of states from 1 to 2e9"),
            },
            "margin" => match value.trim().parse() {
                Ok(pixels) if (0.0..=64.0).contains(&pixels) => self.margin = pixels,
                _ => bail_about!(Subject::MetricOption(name.into()), "`margin` is a number of pixels from 0 to 64"),
            },
            _ => {}
        }
        Ok(())
    }

    /// The level under its game, if it has one.
    pub fn play(&self, level: &TileGrid) -> Option<Box<dyn Play>> {
        Some(self.game?.play(level, self))
    }

    /// Why the level is won or lost, if it has a game.
    pub fn verdict(&self, level: &TileGrid) -> Option<Verdict> {
        Some(self.verdict_of(&*self.play(level)?))
    }

    pub(super) fn verdict_of(&self, play: &dyn Play) -> Verdict {
        play.verdict().unwrap_or_else(|_| Verdict::new(format!("undecided: {}", self.out_of_budget())))
    }

    pub(super) fn answer_or_warn(&self, answer: Searched<Option<f64>>, shared: &mut Shared) -> Option<f64> {
        if answer.is_err() {
            shared.warn(format!("{}, so it is undefined; raise `--metric-option budget=`", self.out_of_budget()));
        }
        answer.unwrap_or(None)
    }

    pub(super) fn new_budget(&self) -> Budget {
        Budget::new(self.budget)
    }

    pub(super) fn out_of_budget(&self) -> String {
        format!("the search ran out of its budget of {}", pcgkit::words::count(self.budget, "state"))
    }
}
