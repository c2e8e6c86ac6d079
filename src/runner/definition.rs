//! What a command declares about itself, and finding a command by its name.

use clap::Args;
use pcgkit_core::suggest;

use super::figure_args::FigureArgs;
use super::time_bound::TimeArgs;
use super::{Arguments, Context, FromArguments, RunOptions};
use crate::report::{Outputs, Report};
use crate::{Result, bail, commands};

/// The words of the command line that are not among [`commands::ALL`].
const ONLY_ON_THE_COMMAND_LINE: [&str; 4] = ["completions", "explore", "help", "man"];

/// The slow part of a command, whose options are known to be sound.
pub(crate) type Job = Box<dyn FnOnce() -> Result<Report> + Send>;

/// The options of one command. Their attributes give its help, its defaults and the syntax of each value.
pub(crate) trait CommandOptions: Args + FromArguments + 'static {
    /// Its words on the command line, as in `adjectives train`.
    const NAME: &str;
    /// The options whose values name its default folder, in this order. All others go into a hash.
    const NAMING: &[&str] = &["source", "param", "metric"];
    const RECORDING: Recording = Recording::Analysis;
    /// All that it may write, so that an input under one of these names is refused before sampling.
    const OUTPUTS: Outputs = Outputs::MAIN;

    /// Whether it takes the options for print.
    const HAS_FIGURES: bool = true;
    /// Whether its generators are meant to take the same seeds.
    const PAIRS_SEEDS: bool = false;

    fn sharding(&self) -> Sharding {
        Sharding::NeedsContent
    }

    /// False if it only has something to say, and needs no output folder.
    fn writes_report(&self) -> bool {
        true
    }

    /// Opens the sources and refuses whatever is wrong. Neither this nor the job prints or saves anything.
    fn prepare(self, context: &mut Context) -> Result<Job>;
}

/// Where a command may be written down.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Recording {
    /// In a study, or in a report that is run again.
    Analysis,
    /// Only in a report, since a study cannot hold another.
    Study,
    /// Nowhere: a file from a stranger must not be able to start it.
    Never,
}

/// Whether a run can be split among machines by `--shard`.
#[derive(Clone, Copy)]
pub(crate) enum Sharding {
    /// All its samples are known before the first is made, and it needs only their measurements.
    Possible,
    /// It chooses its next samples by the results so far.
    Adaptive,
    /// It does so because this option was given.
    AdaptiveWith(&'static str),
    NeedsContent,
}

impl Sharding {
    /// Why `command` cannot be sharded, if it cannot.
    pub fn obstacle(self, command: &str) -> Option<String> {
        const ADAPTIVE: &str = "is adaptive and cannot be sharded: which samples it needs depends on those before";
        match self {
            Self::Possible => None,
            Self::Adaptive => Some(format!("`{command}` {ADAPTIVE}")),
            Self::AdaptiveWith(option) => Some(format!("`{command} --{option}` {ADAPTIVE}")),
            Self::NeedsContent => {
                Some(format!("`{command}` cannot be sharded: it needs more than the measurements that a store holds"))
            }
        }
    }
}

/// A type of [`CommandOptions`], without the type.
#[derive(Clone, Copy)]
pub(crate) struct Definition {
    pub name: &'static str,
    pub naming: &'static [&'static str],
    pub recording: Recording,
    pub outputs: Outputs,
    pub has_figures: bool,
    pub pairs_seeds: bool,
    add_options: fn(clap::Command) -> clap::Command,
    read: fn(&Arguments) -> Result<AnyOptions>,
}

/// The options of any command, once they have been read.
pub(super) struct AnyOptions {
    pub sharding: Sharding,
    pub writes_report: bool,
    pub prepare: Box<Preparation>,
}

type Preparation = dyn FnOnce(&mut Context) -> Result<Job>;

impl Definition {
    pub const fn of<Options: CommandOptions>() -> Self {
        Self {
            name: Options::NAME,
            naming: Options::NAMING,
            recording: Options::RECORDING,
            outputs: Options::OUTPUTS,
            has_figures: Options::HAS_FIGURES,
            pairs_seeds: Options::PAIRS_SEEDS,
            add_options: Options::augment_args,
            read: |arguments| {
                let options: Options = arguments.read()?;
                Ok(AnyOptions {
                    sharding: options.sharding(),
                    writes_report: options.writes_report(),
                    prepare: Box::new(|context| options.prepare(context)),
                })
            },
        }
    }

    /// The command with these words, for the library.
    pub fn find(words: &str) -> Result<Self> {
        Self::find_among(words, |_| true)
    }

    /// The command with these words, for a study or a saved report.
    pub fn find_recorded(words: &str) -> Result<Self> {
        Self::find_among(words, |definition| definition.recording != Recording::Never)
    }

    fn find_among(words: &str, is_allowed: fn(&Self) -> bool) -> Result<Self> {
        let is_offered = |entry: &Entry| match entry {
            Entry::Command(definition) => is_allowed(definition),
            Entry::Group(_) => true,
        };
        let mut words = words.split_whitespace();
        let mut entries = commands::ALL;
        loop {
            let offered = entries.iter().filter(|entry| is_offered(entry)).map(Entry::word);
            let Some(word) = words.next() else {
                bail!("the command needs another word{}", suggest::hint("", offered));
            };
            let found = entries.iter().find(|entry| entry.word() == word);
            if ONLY_ON_THE_COMMAND_LINE.contains(&word) || found.is_some_and(|entry| !is_offered(entry)) {
                bail!("`{word}` is no analysis");
            }
            match found {
                Some(Entry::Group(group)) => entries = group.entries,
                Some(Entry::Command(definition)) => match words.next() {
                    Some(extra) => bail!("unknown command `{extra}`"),
                    None => return Ok(*definition),
                },
                None => bail!("unknown command `{word}`{}", suggest::hint(word, offered)),
            }
        }
    }

    fn last_word(&self) -> &'static str {
        self.name.rsplit(' ').next().unwrap_or(self.name)
    }

    fn subcommand(&self) -> clap::Command {
        let mut command = (self.add_options)(clap::Command::new(self.last_word()));
        // A group of options would put its own words in place of the command's.
        let about = command.get_about().cloned().unwrap_or_default();
        if TimeArgs::applies_to(&command, self.recording) {
            command = TimeArgs::augment_args(command);
        }
        if self.has_figures {
            command = FigureArgs::augment_args(command);
        }
        command.about(about)
    }

    /// Its options and those of the whole run, with all that clap derives from them.
    pub(super) fn declaration(&self) -> clap::Command {
        let mut declaration = RunOptions::augment_args(self.subcommand());
        declaration.build();
        declaration
    }

    pub(super) fn read(&self, arguments: &Arguments) -> Result<AnyOptions> {
        (self.read)(arguments)
    }
}

/// A line in a list of commands.
#[derive(Clone, Copy)]
pub(crate) enum Entry {
    Command(Definition),
    Group(Group),
}

/// Commands that share their first word.
#[derive(Clone, Copy)]
pub(crate) struct Group {
    pub name: &'static str,
    pub about: &'static str,
    pub examples: &'static str,
    pub entries: &'static [Entry],
}

impl Entry {
    pub const fn of<Options: CommandOptions>() -> Self {
        Self::Command(Definition::of::<Options>())
    }

    /// The word that chooses it from its list.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Command(definition) => definition.last_word(),
            Self::Group(group) => group.name,
        }
    }

    pub fn subcommand(&self) -> clap::Command {
        match self {
            Self::Command(definition) => definition.subcommand(),
            Self::Group(group) => clap::Command::new(group.name)
                .about(group.about)
                .after_help(group.examples)
                .subcommands(group.entries.iter().map(Self::subcommand))
                .subcommand_required(true)
                .arg_required_else_help(true),
        }
    }
}
