//! The game of a source: choosing it, what it adds, and what a run must say of it.

use std::sync::{Arc, OnceLock};

use pcgkit_core::{suggest, words};
use pcgkit_metrics::games::{self, Game, Question, Tags, platformer};

use super::{GeneratorSource, MetricSet, Product, Source, SourceOptions, catch_panic};
use crate::io::some_of;
use crate::kinds::product::OwnMarks;
use crate::{Artifact, Picture, Result, bail, kinds};

/// A game, and who named it.
#[derive(Debug, Clone)]
pub(crate) struct GameChoice {
    pub game: &'static dyn Game,
    /// It follows "by", as in "by its greeting".
    pub origin: String,
}

impl GameChoice {
    pub fn new(name: &str, origin: impl Into<String>) -> Result<Self> {
        Ok(Self { game: games::named(name)?, origin: origin.into() })
    }
}

impl SourceOptions {
    /// The game of `--game`, or else the one that `pcgkit.toml` gives the source.
    pub(crate) fn game_choice(&self) -> Result<Option<GameChoice>> {
        match &self.game {
            Some(name) => GameChoice::new(name, "--game").map(Some).map_err(|error| error.about_option("game")),
            None => Ok(self.named.game.clone()),
        }
    }
}

/// Tells which tags a source's content has. Asking may cost a sample.
#[derive(Clone, Default)]
pub(crate) struct TagSource(Option<Arc<dyn Fn() -> Tags + Send + Sync>>);

impl std::fmt::Debug for TagSource {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("TagSource")
    }
}

impl TagSource {
    /// For tags that grow as samples come.
    pub fn live(look: impl Fn() -> Tags + Send + Sync + 'static) -> Self {
        Self(Some(Arc::new(look)))
    }

    /// For the tags of some content, which is asked for once.
    pub fn of(contents: impl Fn() -> Arc<[Arc<dyn Artifact>]> + Send + Sync + 'static) -> Self {
        let known = OnceLock::new();
        Self::live(move || known.get_or_init(|| kinds::tags_of(&contents())).clone())
    }

    pub fn get(&self) -> Tags {
        self.0.as_ref().map(|look| look()).unwrap_or_default()
    }

    /// If no content is known to have the tag, the end of a message that suggests another.
    pub fn hint_if_unknown(&self, tag: &str) -> Option<String> {
        let tags = self.get();
        if self.0.is_none() || tags.has(tag) { None } else { Some(suggest::hint(tag, tags.all())) }
    }
}

impl MetricSet {
    /// Lets a game judge the content, if one was chosen.
    pub(super) fn play(&mut self, choice: Option<GameChoice>) -> Result<()> {
        let Some((choice, kind)) = choice.zip(self.kind) else { return Ok(()) };
        let game = choice.game;
        if kind.game_metric(game, Question::Playable).is_none() {
            let other = games::ALL.into_iter().find(|&other| self.can_be_judged_by(other));
            let way_out = other.map(|other| format!("; `{}` judges those", other.name())).unwrap_or_default();
            bail!("the game `{}` judges tile grids, and this source gives {}{way_out}", game.name(), kind.name());
        }
        self.rules.game = Some(game);
        self.game = Some(choice);
        for metric in game.questions().iter().filter_map(|&question| kind.game_metric(game, question)) {
            self.replace_built_in(self.with_options(metric)?);
        }
        Ok(())
    }

    /// The game that can judge the content, and that its tags are likely to be for.
    pub(super) fn fitting_game(&self) -> Option<&'static dyn Game> {
        let tags = self.tags.get();
        games::ALL.into_iter().find(|&game| self.can_be_judged_by(game) && game.fits(&tags))
    }

    pub(super) fn can_be_judged_by(&self, game: &'static dyn Game) -> bool {
        self.kind.is_some_and(|kind| kind.game_metric(game, Question::Playable).is_some())
    }

    /// The names of the game's metrics that are measured if none is named.
    pub(crate) fn verdict_names(&self) -> Vec<String> {
        let questions = self.rules.game.map(Game::usual_questions).unwrap_or_default();
        questions.iter().map(|question| question.name().into()).collect()
    }

    /// How a sample looks, with its verdict and with what external metrics point out in it.
    pub(crate) fn picture(&self, product: &Product) -> Option<Picture> {
        let marks = match &product.artifact {
            Some(artifact) if product.picture.is_none() => self.external.marks_on(&**artifact),
            _ => OwnMarks::default(),
        };
        product.picture(&self.rules, &marks)
    }

    /// Why the content is won or lost, if there is a game.
    pub(crate) fn reason(&self, content: &dyn Artifact) -> Option<String> {
        catch_panic(|| Ok(kinds::of(content).verdict(content, &self.rules))).ok()?.map(|verdict| verdict.reason)
    }

    fn game_note(&self, source: &str) -> Option<String> {
        let of_kind = self.kind.and_then(|kind| kind.assumptions(&self.rules));
        let Some(GameChoice { game, origin }) = &self.game else {
            return Some(format!("{source} gives {}: {}", self.kind?.name(), of_kind?));
        };
        let assumptions = of_kind.unwrap_or_else(|| game.assumptions(&self.rules));
        let mut note = format!("{source} is judged as `{}`, by {origin}: {assumptions}", game.name());
        let own = words::list(Question::ALL.iter().map(|question| question.name()).filter(|name| self.is_own(name)));
        if !own.is_empty() {
            note += &format!("; but {own} is the program's own metric, and not the game's");
        }
        Some(note)
    }

    /// What casts doubt on the verdicts or on the walks.
    pub(super) fn game_warnings(&self, source: &str) -> Vec<String> {
        let blocked = &self.rules.movement.blocked;
        if self.rules.game.is_none() && blocked.is_empty() {
            return Vec::new();
        }
        let tags = self.tags.get();
        let mut warnings = Vec::new();
        for tag in blocked.iter().filter(|tag| !tags.has(tag)) {
            warnings.push(format!("blocked={tag}, but {source} has no such tag{}", suggest::hint(tag, tags.all())));
        }
        let Some(game) = self.rules.game else { return warnings };
        let name = game.name();
        let quoted = |tags: &[&str]| some_of(tags.iter().map(|tag| format!("`{tag}`")), 12);
        let lacking = tags.lacking_for(game);
        if !lacking.is_empty() {
            warnings.push(format!(
                "the game `{name}` needs {}, and no tile or entity of {source} has that tag; give it in a legend",
                quoted(&lacking)
            ));
        }
        let ignored = tags.ignored_by(game, &self.rules);
        if let Some(first) = ignored.first() {
            warnings.push(format!(
                "the game `{name}` ignores {} in {source}, so such tiles are plain floor. `--metric-option \
                 blocked={first}` makes them solid, an entity with `to` makes a link, and `--metric-option ignore={}` \
                 says that this is right",
                quoted(&ignored),
                ignored.join("/")
            ));
        }
        if tags.has_links_ignored_by(game) {
            warnings.push(format!("the game `{name}` does not follow the links in {source}"));
        }
        warnings
    }
}

impl GeneratorSource {
    /// Takes the game by which another's content is judged, so that the two can be compared.
    pub(crate) fn adopt_game_of(&mut self, other: &Self) -> Result<()> {
        self.metrics.play(other.metrics.game.clone())
    }
}

impl Source {
    pub(super) fn add_game_note(&mut self) {
        let Some(note) = self.metric_set().and_then(|metrics| metrics.game_note(&self.name())) else { return };
        match self {
            Self::Generator(generator) => generator.remarks.note(note),
            Self::Corpus(corpus) => corpus.remarks.note(note),
            Self::Table(_) => {}
        }
    }

    pub(crate) fn has_game(&self) -> bool {
        self.metric_set().is_some_and(|metrics| metrics.rules.game.is_some())
    }

    /// For a source without a game: by what `playable` is judged if it is among `metrics`, and which game would fit.
    pub(crate) fn note_on_lack_of_game(&self, metrics: &[String], are_defaults: bool) -> Option<String> {
        let set = self.metric_set().filter(|set| set.rules.game.is_none())?;
        let playable = Question::Playable.name();
        let judges = set.is_built_in(playable)
            && !set.is_own(playable)
            && !set.external.has(playable)
            && metrics.iter().any(|metric| self.ingredients(metric).iter().any(|name| name == playable));
        let is_free_to_ask = matches!(self, Self::Corpus(_)) || set.is_program;
        let may_suggest = are_defaults && is_free_to_ask;
        if !judges && !may_suggest {
            return None;
        }
        let fitting = set.fitting_game().map(Game::name).filter(|&name| name != platformer::NAME);
        let source = self.name();
        let assumed = format!(
            "no game was named, so `playable` judges {source} as a `{}`: by jumps from the left edge to the right",
            platformer::NAME
        );
        match fitting {
            Some(game) if judges => Some(format!("{assumed}. Its tags fit `--game {game}`")),
            None if judges => Some(format!("{assumed}. --game chooses another")),
            Some(game) => {
                Some(format!("the tags of {source} fit `--game {game}`, which tells whether each level can be won"))
            }
            None => None,
        }
    }
}
