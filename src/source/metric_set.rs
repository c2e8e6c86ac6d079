//! The metrics that a source offers, and the choice among them.

use std::any::TypeId;
use std::sync::Arc;

use pcgkit_core::{Subject, suggest};
use pcgkit_metrics::games::{self, Question, Rules};

use super::category::{self, CODE_PREFIX, Categories};
use super::definitions::Definitions;
use super::external::ExternalMetrics;
use super::of_sample::Failed;
use super::selection::{self, Offer, Selection};
use super::settings::shell_word;
use super::{GameChoice, Measure, TIME, TagSource};
use crate::io::BaseFolder;
use crate::kinds::{self, Kind};
use crate::{Artifact, Error, MetricSpec, ParamSpec, Result, bail};

#[derive(Clone, Default)]
pub(crate) struct MetricSet {
    metrics: Vec<Arc<dyn Measure>>,
    /// The kind of the source's content. A registry's set is for every kind, and has none.
    pub kind: Option<&'static dyn Kind>,
    /// Whether it has the kinds' own metrics, without which their special defaults would name nothing.
    has_builtin: bool,
    /// Why the tiles have no tags, if they have none. A metric would see only open tiles, so it is refused.
    pub missing_legend: Option<Error>,
    /// The metrics of `pcgkit.toml`, which hide any others of their names.
    pub external: ExternalMetrics,
    /// A host's function, which stands in for the distances of the kind.
    pub own_distance: Option<Arc<dyn crate::kinds::distance::ContentDistance>>,
    /// The names of a program's own metrics.
    own: Vec<String>,
    /// Finds a metric that a program gives but has not announced.
    pub search: Option<Arc<Search>>,
    pub(super) definitions: Definitions,
    /// The name and the text of each option that was set, for the metrics that are made later.
    options: Vec<(String, String)>,
    /// How content is judged and drawn.
    pub rules: Rules,
    pub(super) game: Option<GameChoice>,
    pub tags: TagSource,
    pub is_program: bool,
    pub categories: Categories,
}

type Search = dyn Fn(&str) -> Option<Arc<dyn Measure>> + Send + Sync;

impl MetricSet {
    /// Adds a metric, which hides any earlier one of its name from the sources that it applies to.
    pub fn add(&mut self, metric: Arc<dyn Measure>) {
        self.metrics.push(metric);
    }

    /// Adds a metric, unless the user has one of its name.
    pub fn add_unless_taken(&mut self, metric: Arc<dyn Measure>) {
        if !self.is_built_in(&metric.spec().name) {
            self.metrics.push(metric);
        }
    }

    pub fn add_failed(&mut self) {
        self.add_unless_taken(Failed::measure());
    }

    /// Adds the metrics of every kind.
    pub fn add_builtin(&mut self) {
        self.metrics.extend(kinds::ALL.iter().flat_map(|kind| kind.metrics()));
        self.has_builtin = true;
    }

    /// Adds a program's own metrics, which become the default ones.
    pub fn add_own(&mut self, own: impl IntoIterator<Item = Arc<dyn Measure>>) {
        for metric in own {
            self.metrics.retain(|earlier| earlier.spec().name != metric.spec().name);
            self.metrics.insert(self.own.len(), metric.clone());
            self.own.push(metric.spec().name.clone());
        }
    }

    /// Puts a metric in the place of the built-in one of its name. A program's own stays.
    pub(super) fn replace_built_in(&mut self, metric: Arc<dyn Measure>) {
        let name = &metric.spec().name;
        if !self.is_own(name) {
            self.metrics.retain(|earlier| earlier.spec().name != *name);
            self.metrics.push(metric);
        }
    }

    pub fn is_own(&self, name: &str) -> bool {
        self.own.iter().any(|own| own == name)
    }

    /// Takes from a registry's set what holds for every source of a run.
    pub fn adopt_settings(&mut self, of_run: &Self) {
        self.external = of_run.external.clone();
        self.definitions = of_run.definitions.clone();
    }

    /// Those that can measure this type of content.
    pub fn for_content(&self, content: TypeId) -> Self {
        let mut metrics: Vec<Arc<dyn Measure>> = Vec::new();
        for metric in self.metrics.iter().filter(|metric| metric.accepts(content)) {
            metrics.retain(|earlier| earlier.spec().name != metric.spec().name);
            metrics.push(metric.clone());
        }
        Self {
            metrics,
            kind: Some(kinds::of_type(content)),
            has_builtin: self.has_builtin,
            external: self.external.clone(),
            definitions: self.definitions.clone(),
            options: self.options.clone(),
            rules: self.rules.clone(),
            own_distance: self.own_distance.clone(),
            ..Self::default()
        }
    }

    pub fn is_built_in(&self, name: &str) -> bool {
        self.metrics.iter().any(|metric| metric.spec().name == name)
    }

    pub fn specs(&self) -> Vec<MetricSpec> {
        let specs = self.metrics.iter().flat_map(|metric| category::specs_of_values(metric.spec()));
        self.definitions
            .added_to(specs.filter(|spec| !self.external.has(&spec.name)).chain(self.external.specs()).collect())
    }

    /// What casts doubt on the values so far.
    pub fn warnings(&self, source: &str) -> Vec<String> {
        [self.external.warnings(), self.game_warnings(source), self.categories.warnings(source)].concat()
    }

    pub fn require_legend(&self) -> Result<()> {
        match &self.missing_legend {
            Some(error) => Err(error.clone()),
            None => Ok(()),
        }
    }

    /// The default metrics. An example of the content is asked for only if it could change them.
    pub fn defaults(&self, example: &dyn Fn() -> Option<Arc<dyn Artifact>>) -> Vec<String> {
        let own = self.metrics[..self.own.len()].iter().flat_map(|metric| category::specs_of_values(metric.spec()));
        let own: Vec<String> = own.filter(|spec| spec.by_default).map(|spec| spec.name).collect();
        let mut names = if !own.is_empty() {
            own
        } else if self.has_builtin
            && let Some(special) = self.kind.and_then(|kind| kind.special_defaults(example))
        {
            special
        } else {
            self.specs().into_iter().filter(|spec| spec.by_default).map(|spec| spec.name).collect()
        };
        let verdicts: Vec<String> = self.verdict_names().into_iter().filter(|name| !names.contains(name)).collect();
        names.splice(0..0, verdicts);
        // A program is started only by name.
        names.retain(|name| !self.external.has(name));
        self.definitions.added_to_defaults(names)
    }

    /// The named metrics, each once. `source` is named in errors.
    pub fn select(
        &self,
        names: &[impl AsRef<str>],
        params: &[ParamSpec],
        source: &str,
    ) -> Result<Selection<Arc<dyn Measure>>> {
        let chosen = selection::select(&SourceMetrics { set: self, params, source }, names)?;
        if chosen.measured.iter().any(|metric| metric.needs_legend()) {
            self.require_legend()?;
        }
        Ok(chosen)
    }

    pub(super) fn is_category(&self, name: &str) -> bool {
        self.is_given_by_program(name)
            && self.find_whole(name, "").is_ok_and(|found| matches!(&found[..], [only] if only.spec().values.is_some()))
    }

    pub(super) fn own_categories(&self) -> Vec<String> {
        self.own.iter().filter(|name| !self.external.has(name) && self.is_category(name)).cloned().collect()
    }

    fn is_given_by_program(&self, name: &str) -> bool {
        self.is_own(name) || self.external.has(name)
    }

    /// The category and the value of `CATEGORY:VALUE`, if a program may give that category.
    fn split_value<'a>(&self, name: &'a str) -> Option<(&'a str, &'a str)> {
        let (head, value) = name.split_once(':').filter(|(_, value)| !value.is_empty() && !self.is_own(name))?;
        let may_come_late =
            self.search.is_some() && self.unlisted(name).is_none() && head != "walk" && !self.is_built_in(head);
        if self.is_given_by_program(head) || may_come_late { Some((head, value)) } else { None }
    }

    /// The name of a category stands for a metric of each known value.
    fn find(&self, name: &str, source: &str) -> Result<Vec<Arc<dyn Measure>>> {
        if let Some(category) = name.strip_prefix(CODE_PREFIX) {
            return Ok(self
                .find_whole(category, source)?
                .into_iter()
                .map(|metric| self.categories.of_codes(metric))
                .collect());
        }
        if let Some((head, value)) = self.split_value(name) {
            match self.find_whole(head, source) {
                Ok(found) if found.len() == 1 => return Ok(vec![self.categories.of_value(found[0].clone(), value)]),
                Err(error) if self.is_given_by_program(head) => return Err(error),
                _ => {}
            }
        }
        let mut metrics = Vec::new();
        for metric in self.find_whole(name, source)? {
            match &metric.spec().values {
                None => metrics.push(metric),
                Some(values) if values.is_empty() || values.len() > category::MOST_VALUES => {
                    let name = &metric.spec().name;
                    bail!(
                        "`{name}` is text; name one of its values, as in `{name}:{}`",
                        values.first().map_or("VALUE", String::as_str)
                    );
                }
                Some(values) => {
                    metrics.extend(values.iter().map(|value| self.categories.of_value(metric.clone(), value)))
                }
            }
        }
        Ok(metrics)
    }

    /// Only the name of an external metric can stand for several.
    fn find_whole(&self, name: &str, source: &str) -> Result<Vec<Arc<dyn Measure>>> {
        if let Some(scores) = self.external.find(name)? {
            return Ok(scores);
        }
        let listed = self.metrics.iter().rfind(|metric| metric.spec().name == name).cloned();
        if let Some(metric) = listed {
            self.kind.map_or(Ok(()), |kind| kind.check_metric(metric.spec()))?;
            return Ok(vec![metric]);
        }
        if let Some(metric) = self.unlisted(name) {
            self.check_tags_in(name, source)?;
            return Ok(vec![self.with_options(metric)?]);
        }
        let specs = self.specs();
        let offered: Vec<&str> = specs.iter().map(|spec| spec.name.as_str()).collect();
        // A search takes samples, which a misspelt name is not worth.
        let is_misspelt = suggest::nearest(name, offered.iter().copied()).is_some();
        if !is_misspelt
            && let Some(search) = &self.search
            && let Some(metric) = search(name)
        {
            return Ok(vec![metric]);
        }
        let judges: Vec<&str> =
            games::ALL.into_iter().filter(|&game| self.can_be_judged_by(game)).map(|game| game.name()).collect();
        if Question::named(name).is_some() && self.has_builtin && !judges.is_empty() {
            let way_out = match self.fitting_game() {
                Some(game) => format!("its tags fit `--game {}`", game.name()),
                None => format!("give --game with one of {}", judges.join(", ")),
            };
            bail!("`{name}` is a verdict of a game, and {source} has none; {way_out}");
        }
        if name == TIME {
            bail!("`{TIME}` is the time that a generator takes, and {source} holds finished content");
        }
        if name.starts_with("walk:") && self.unlisted("walk:a:b").is_some() {
            bail!("cannot read `{name}`; write walk:FROM:TO or walk:FROM:TO:farthest, with two tags");
        }
        Err(unknown_metric(name, &offered, source))
    }

    /// A metric that is made from its name, or a question that the game does not answer.
    fn unlisted(&self, name: &str) -> Option<Arc<dyn Measure>> {
        let kind = self.kind?;
        kind.unlisted_metric(name).or_else(|| kind.game_metric(self.rules.game?, Question::named(name)?))
    }

    /// A program or an entity may yet bring a tag that no level has had so far.
    pub fn may_bring_new_tags(&self) -> bool {
        self.is_program || self.tags.get().has_entities
    }

    /// Refuses a tag that is sure to be a slip.
    fn check_tags_in(&self, name: &str, source: &str) -> Result<()> {
        let named = self.kind.map(|kind| kind.tags_in_metric(name)).unwrap_or_default();
        if named.is_empty() || self.missing_legend.is_some() || self.may_bring_new_tags() {
            return Ok(());
        }
        match named.iter().find_map(|tag| Some((tag, self.tags.hint_if_unknown(tag)?))) {
            Some((tag, hint)) => bail!("the legend of {source} has no tag `{tag}`{hint}"),
            None => Ok(()),
        }
    }

    /// Whether the name is known to be that of a metric. A tag with a sign in it may as well be arithmetic.
    fn has(&self, name: &str) -> bool {
        if self.is_built_in(name) || self.external.has_exactly(name) {
            return true;
        }
        if let Some((_, value)) = self.split_value(name).filter(|(head, _)| self.is_given_by_program(head)) {
            return !value.contains(['-', '+', '/', '*', '^', '(', ' ', ':'])
                || self.specs().iter().any(|spec| spec.name == name);
        }
        if self.unlisted(name).is_none() {
            return false;
        }
        let mut doubtful = name.split(':').skip(1).filter(|part| part.contains(['-', '+', '/', '*', '^', '(', ' ']));
        let has_further_colon = !name.starts_with("walk:") && name.matches(':').count() > 1;
        match name.split_once(':') {
            Some((_, tag)) if has_further_colon => self.tags.get().has(tag),
            _ => doubtful.all(|tag| self.tags.get().has(tag)),
        }
    }

    /// The metric with each option set that it has.
    pub(super) fn with_options(&self, mut metric: Arc<dyn Measure>) -> Result<Arc<dyn Measure>> {
        for (name, text) in &self.options {
            if metric.spec().options.iter().any(|option| option.name == *name) {
                metric = metric.with_option(name, text)?;
            }
        }
        Ok(metric)
    }

    /// Sets an option of every metric that has it. If it names a file, its path starts in `base`.
    pub fn set_option(&mut self, name: &str, value: &str, base: &BaseFolder) -> Result<()> {
        let mut options: Vec<_> = self.metrics.iter().flat_map(|metric| metric.spec().options.clone()).collect();
        // The option of a user's own metric is that metric's alone, even if a game has one of its name.
        let is_for_games =
            options.iter().filter(|option| option.name == name).all(|option| Rules::options().contains(option));
        options.extend(Rules::options());
        let Some(option) = options.iter().find(|option| option.name == name) else {
            let mut known: Vec<&str> = options.iter().map(|option| option.name.as_str()).collect();
            known.sort_unstable();
            known.dedup();
            bail!("no metric has the option `{name}`{}", suggest::hint(name, known));
        };
        let context = |error: Error| error.context(format_args!("--metric-option {name}={value}"));
        let text = if option.is_file { base.read_document(value).map_err(context)? } else { value.into() };
        for metric in &mut self.metrics {
            if metric.spec().options.iter().any(|option| option.name == name) {
                *metric = metric.with_option(name, &text).map_err(context)?;
            }
        }
        if is_for_games {
            self.rules.set_option(name, &text).map_err(context)?;
            self.options.push((name.into(), text));
        }
        Ok(())
    }
}

/// The metrics of one source.
pub(super) struct SourceMetrics<'a> {
    pub set: &'a MetricSet,
    pub params: &'a [ParamSpec],
    /// It is named in errors.
    pub source: &'a str,
}

impl Offer for SourceMetrics<'_> {
    type Metric = Arc<dyn Measure>;

    fn spec_of(metric: &Self::Metric) -> &MetricSpec {
        metric.spec()
    }

    fn has(&self, name: &str) -> bool {
        self.set.has(name)
    }

    fn find(&self, name: &str) -> Result<Vec<Self::Metric>> {
        let found = self.set.find(name, self.source);
        if found.is_err() && !self.set.has(name) && self.params.iter().any(|spec| spec.name == name) {
            bail!("`{name}` is a parameter of {}, and no metric; write `param.{name}` for its value", self.source);
        }
        found
    }

    fn definitions(&self) -> &Definitions {
        &self.set.definitions
    }

    fn params(&self) -> &[ParamSpec] {
        self.params
    }
}

pub(super) fn about_metric(error: Error, name: &str) -> Error {
    error.about(Subject::Metric(name.into()))
}

pub(super) fn unknown_metric(name: &str, offered: &[&str], source: &str) -> Error {
    let hint = suggest::hint(name, offered.iter().copied());
    Error::new(format_args!(
        "unknown metric `{name}` for {source}{hint} (`pcgkit list {}` shows all)",
        shell_word(source)
    ))
}
