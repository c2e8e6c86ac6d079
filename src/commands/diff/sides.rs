//! Opening the old and the new, each as something that answers a seed.

use pcgkit_core::{bail_option, words};

use super::revision::RevisionCopy;
use super::saved::SavedRun;
use crate::commands::shared::options::{SizeArgs, SourceArgs};
use crate::runner::Context;
use crate::sample::SeedList;
use crate::{GeneratorSource, Result, Source, bail, kinds};

pub(super) struct OpenSide {
    pub name: String,
    pub generator: GeneratorSource,
    /// Those of a folder.
    seeds: Option<SeedList>,
    /// Whether `generate` makes its samples again.
    pub can_replay: bool,
}

pub(super) struct Opened {
    pub old: OpenSide,
    pub new: OpenSide,
    /// Where the old side runs. It goes when this does.
    copy: Option<RevisionCopy>,
}

pub(super) fn open_pair(old: &str, new: &str, args: &SourceArgs, context: &mut Context) -> Result<Opened> {
    let texts = [old, new];
    let saved = [SavedRun::find(old, context.base())?, SavedRun::find(new, context.base())?];
    let is_source = |side: &usize| saved[*side].as_ref().is_none_or(SavedRun::holds_levels);
    let to_open: Vec<&str> = (0..2).filter(is_source).map(|side| texts[side]).collect();
    let mut sources = context.sources(&to_open, args)?.into_iter();
    let mut open = |side: usize| {
        let source = if is_source(&side) { sources.next() } else { None };
        OpenSide::new(texts[side], source, saved[side].as_ref(), context)
    };
    let mut opened = Opened { old: open(0)?, new: open(1)?, copy: None };
    if opened.old.name == opened.new.name {
        opened.new.name += " again";
    }
    Ok(opened)
}

pub(super) fn open_against(
    text: &str,
    revision: &str,
    build: Option<&str>,
    args: &SourceArgs,
    context: &mut Context,
) -> Result<Opened> {
    let copy =
        RevisionCopy::make(text, revision, build, args, context).map_err(|error| error.about_option("against"))?;
    let source = context.source(text, args)?;
    let new = OpenSide::new(text, Some(source), SavedRun::find(text, context.base())?.as_ref(), context)?;
    let in_copy = context.source_under(&copy.registry, &copy.source, args).and_then(|source| {
        OpenSide::new(text, Some(source), SavedRun::find(&copy.source, &copy.registry.base)?.as_ref(), context)
    });
    let old = in_copy.map_err(|error| copy.explain(error))?;
    let old = OpenSide { name: format!("{} at {revision}", new.name), can_replay: false, ..old };
    Ok(Opened { old, new, copy: Some(copy) })
}

impl OpenSide {
    fn new(text: &str, source: Option<Source>, saved: Option<&SavedRun>, context: &Context) -> Result<Self> {
        match (source, saved) {
            (Some(Source::Generator(mut generator)), _) => {
                // Sources that are opened together would get independent seeds.
                generator.stream = 0;
                Ok(Self { name: generator.label(), generator, seeds: None, can_replay: true })
            }
            (source, Some(saved)) => {
                let generator = saved.as_generator(text, source, &context.registry)?;
                Ok(Self { name: text.into(), generator, seeds: Some(saved.seeds()), can_replay: false })
            }
            _ => bail!(
                "`{text}` is no generator, and has no `generate.csv` or `generate.json` that tells the seed of each level; \
                 `edistance` compares sets that share no seeds"
            ),
        }
    }
}

impl Opened {
    /// Lets one game and one set of external metrics judge both, so that only the content can differ.
    pub fn share_judges(&mut self, context: &Context) -> Result<()> {
        let [old, new] = [&self.old, &self.new].map(|side| &side.generator.metrics);
        if let Some((old_kind, new_kind)) = old.kind.zip(new.kind)
            && (old_kind.reader().is_some() || new_kind.reader().is_some())
            && !kinds::are_same(old_kind, new_kind)
        {
            bail!("{} gives {}, and {} gives {}", self.old.name, old_kind.name(), self.new.name, new_kind.name());
        }
        let [old_game, new_game] = [old, new].map(|metrics| metrics.rules.game.map(|game| game.name()));
        if let Some(game) = new_game.or(old_game)
            && old_game != new_game
        {
            context.note_once(&format!("the two sides name different games, so both are judged as `{game}`"));
        }
        if new_game.is_none() && old_game.is_some() {
            let old = self.old.generator.clone();
            self.new.generator.adopt_game_of(&old)?;
        } else if old_game != new_game {
            self.old.generator.adopt_game_of(&self.new.generator)?;
        }
        self.old.generator.metrics.adopt_settings(&self.new.generator.metrics);
        Ok(())
    }

    /// Sets the seeds of the run, and returns their number. A folder has only its own.
    pub fn choose_seeds(&self, size: &SizeArgs, context: &mut Context) -> Result<usize> {
        let count =
            size.count(&[&self.old, &self.new].map(|side| Source::Generator(side.generator.clone())), context)?;
        for side in [&self.old, &self.new] {
            let Some(own) = &side.seeds else { continue };
            let Some(wanted) = context.seeds.replace(own.clone()) else { continue };
            let is_wanted = wanted.membership();
            let shared = SeedList::of(own.iter().filter(|&seed| is_wanted(seed)));
            if shared.len() == 0 {
                bail_option!(
                    "seeds",
                    "{} has none of the seeds to compare; `generate --seeds FILE` makes those of a file",
                    side.name
                );
            }
            if shared.len() < wanted.len() {
                let lacking = words::thousands(wanted.len() - shared.len());
                context.warn(format!(
                    "{} lacks {lacking} of {}, which are left out",
                    side.name,
                    words::count(wanted.len(), "seed")
                ));
            }
            context.seeds = Some(shared);
        }
        let Some(available) = context.seeds.as_ref().map(SeedList::len) else { return Ok(count) };
        if context.arguments.changed_inputs().contains_key("samples") && size.named.seeds.is_none() {
            return Ok(available.min(size.samples));
        }
        Ok(available)
    }

    /// Those of the old side, which the run knows nothing of if it lies in a copy.
    pub fn warnings_of_revision(&self) -> Vec<String> {
        let Some(copy) = &self.copy else { return Vec::new() };
        let of_new = self.new.generator.warnings();
        let own = self.old.generator.warnings().into_iter().filter(|warning| !of_new.contains(warning));
        own.map(|warning| copy.explain(warning.into()).to_string()).collect()
    }
}
