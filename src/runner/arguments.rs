//! The values that a command was given, as they were typed, and reading its options from them.
//!
//! The texts are kept because a report records them: `2m` stays `2m`, and `0..8` is not `0.0..8.0`.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::sync::Arc;

use clap::builder::TypedValueParser;
use clap::parser::ValueSource;
use clap::{Arg, ArgAction, ArgMatches};
use pcgkit_core::{bail_option, suggest};

use super::{CommandOptions, Definition};
use crate::{Error, Result, bail};

/// Options, or a group of them, that can be read from [`Arguments`]. Derive it beside `clap::Args`.
pub(crate) trait FromArguments: Sized {
    fn from_arguments(arguments: &Arguments) -> Result<Self>;
}

/// One command, and the values that were given for its options.
#[derive(Clone)]
pub(crate) struct Arguments {
    pub definition: Definition,
    declaration: Arc<clap::Command>,
    /// By the name of the option's field.
    given: BTreeMap<String, Vec<OsString>>,
}

impl Arguments {
    /// No values yet.
    pub fn new(definition: Definition) -> Self {
        Self { definition, declaration: Arc::new(definition.declaration()), given: BTreeMap::new() }
    }

    pub fn of<Options: CommandOptions>() -> Self {
        Self::new(Definition::of::<Options>())
    }

    /// The values on a command line.
    pub fn from_matches(definition: Definition, matches: &ArgMatches) -> Self {
        let mut arguments = Self::new(definition);
        let ids: Vec<String> = arguments.options().map(|option| option.get_id().to_string()).collect();
        for id in ids {
            if matches.value_source(&id) == Some(ValueSource::CommandLine) {
                let texts = matches.get_raw(&id).into_iter().flatten().map(OsString::from).collect();
                arguments.given.insert(id, texts);
            }
        }
        arguments
    }

    /// Gives the option with this name a value, or one more if it takes a list. A switch takes `true` or `false`.
    pub fn add(&mut self, name: &str, text: &str) -> Result<()> {
        let option = self.find(name, &[])?.clone();
        if !option.get_action().takes_values() && text.parse::<bool>().is_err() {
            bail_option!(name, "`{name}` must be true or false");
        }
        if !is_list(&option) && self.is_given(&option) {
            bail_option!(name, "the argument '{option}' cannot be used multiple times");
        }
        let texts = self.given.entry(option.get_id().to_string()).or_default();
        match option.get_value_delimiter() {
            Some(delimiter) => texts.extend(text.split(delimiter).map(OsString::from)),
            None => texts.push(text.into()),
        }
        Ok(())
    }

    /// As [`Self::add`], for a chain of values.
    pub fn with(mut self, name: &str, value: impl ToString) -> Result<Self> {
        self.add(name, &value.to_string())?;
        Ok(self)
    }

    /// The same, as if the option with this name had not been given.
    pub fn without(&self, name: &str) -> Self {
        let mut rest = self.clone();
        if let Ok(option) = self.find(name, &[]) {
            rest.given.remove(option.get_id().as_str());
        }
        rest
    }

    /// Gives a value to the first positional option that has room for it.
    pub fn add_positional(&mut self, text: &str) -> Result<()> {
        let Some(option) = self.positionals().find(|option| is_list(option) || !self.is_given(option)) else {
            bail!("unexpected argument '{text}' found");
        };
        let id = option.get_id().to_string();
        self.given.entry(id).or_default().push(text.into());
        Ok(())
    }

    /// The command's options, as its own type.
    pub fn read<Options: FromArguments>(&self) -> Result<Options> {
        let missing: Vec<&Arg> =
            self.options().filter(|option| option.is_required_set() && !self.is_given(option)).collect();
        if !missing.is_empty() {
            return Err(not_provided(&missing));
        }
        Options::from_arguments(self)
    }

    /// Whether the command has an option with this name.
    pub fn takes(&self, name: &str) -> bool {
        self.find(name, &[]).is_ok()
    }

    /// Whether the option with this name was given, even if at its default.
    pub fn has(&self, name: &str) -> bool {
        self.find(name, &[]).is_ok_and(|option| self.is_given(option))
    }

    /// The texts of the option with this name, or else its default. There are none if there is no such option.
    pub fn texts(&self, name: &str) -> Vec<String> {
        self.find(name, &[]).map(|option| self.texts_of(option)).unwrap_or_default()
    }

    /// The command's own options, in the order of their declaration.
    pub fn options(&self) -> impl Iterator<Item = &Arg> {
        self.declaration.get_arguments().filter(|option| !option.is_global_set() && option.get_id() != "help")
    }

    pub fn positionals(&self) -> impl Iterator<Item = &Arg> {
        self.declaration.get_positionals()
    }

    /// The option with this name, in which `_` may stand for `-`. `other_keys` may be suggested too.
    pub(super) fn find(&self, name: &str, other_keys: &[&str]) -> Result<&Arg> {
        let is_named = |option: &&Arg| name_of(option).replace('_', "-") == name.replace('_', "-");
        if let Some(option) = self.options().find(is_named) {
            return Ok(option);
        }
        if self.declaration.get_arguments().filter(|option| option.is_global_set()).any(|option| is_named(&option)) {
            bail_option!(name, "`{name}` holds for a whole run; give it on the command line, as --{name}");
        }
        // Whatever a command calls its sources, they can be listed under either of these.
        if matches!(name, "source" | "sources")
            && let Some(first) = self.positionals().next()
        {
            return Ok(first);
        }
        let command = self.declaration.get_name();
        let known = self.options().map(name_of).chain(other_keys.iter().copied());
        let hint = match suggest::nearest(name, known) {
            Some(near) => format!("; did you mean `{near}`?"),
            None if matches!(name, "rule" | "rules") => "; did you mean `require`?".into(),
            None => format!(" (`pcgkit {} --help` shows all)", self.definition.name),
        };
        bail_option!(name, "unknown key `{name}` for `{command}`{hint}")
    }

    pub(super) fn is_given(&self, option: &Arg) -> bool {
        self.given.contains_key(option.get_id().as_str())
    }

    pub(super) fn texts_of(&self, option: &Arg) -> Vec<String> {
        self.values_of(option).into_iter().map(|value| value.to_string_lossy().into()).collect()
    }

    fn values_of<'a>(&'a self, option: &'a Arg) -> Vec<&'a OsStr> {
        match self.given.get(option.get_id().as_str()) {
            Some(values) => values.iter().map(OsString::as_os_str).collect(),
            None => option.get_default_values().iter().map(AsRef::as_ref).collect(),
        }
    }
}

/// What `#[derive(FromArguments)]` calls. `field` is the name of an option's field.
impl Arguments {
    pub fn list<Parser: TypedValueParser>(&self, field: &str, parser: Parser) -> Result<Vec<Parser::Value>> {
        let option = self.of_field(field);
        let mut values = Vec::new();
        for text in self.values_of(option) {
            let value = parser.parse_ref(&self.declaration, Some(option), text);
            values.push(value.map_err(|error| without_usage(&error).about_option(name_of(option)))?);
        }
        Ok(values)
    }

    pub fn optional<Parser: TypedValueParser>(&self, field: &str, parser: Parser) -> Result<Option<Parser::Value>> {
        Ok(self.list(field, parser)?.pop())
    }

    pub fn one<Parser: TypedValueParser>(&self, field: &str, parser: Parser) -> Result<Parser::Value> {
        self.optional(field, parser)?.ok_or_else(|| not_provided(&[self.of_field(field)]))
    }

    pub fn check_requires(&self, field: &str, required_field: &str) -> Result<()> {
        let option = self.of_field(field);
        let required = self.of_field(required_field);
        if self.is_changed(option) && !self.is_given(required) {
            return Err(not_provided(&[required]));
        }
        Ok(())
    }

    /// A default that is spelt out conflicts with nothing, since a saved report spells out all of them.
    pub fn check_conflicts(&self, field: &str, other_fields: &[&str]) -> Result<()> {
        let option = self.of_field(field);
        for other in other_fields.iter().map(|other| self.of_field(other)) {
            if self.is_changed(option) && self.is_changed(other) {
                bail_option!(name_of(other), "the argument '{other}' cannot be used with '{option}'");
            }
        }
        Ok(())
    }

    fn of_field(&self, field: &str) -> &Arg {
        let found = self.declaration.get_arguments().find(|option| option.get_id() == field);
        found.expect("options are read from the arguments of their own command")
    }
}

/// An option's name in a study, in a report and in the library: its flag without the dashes, or else its field.
pub(super) fn name_of(option: &Arg) -> &str {
    option.get_long().unwrap_or(option.get_id().as_str())
}

pub(super) fn is_list(option: &Arg) -> bool {
    matches!(option.get_action(), ArgAction::Append)
}

fn not_provided(options: &[&Arg]) -> Error {
    let usages: Vec<String> = options.iter().map(ToString::to_string).collect();
    let error = Error::new(format_args!("the following required arguments were not provided: {}", usages.join(" ")));
    error.about_option(name_of(options[0]))
}

/// clap's words for a bad value, on one line and without its advice on usage.
fn without_usage(error: &clap::Error) -> Error {
    let rendered = error.render().to_string();
    let mut sentences = Vec::new();
    for paragraph in rendered.trim_start_matches("error: ").split("\n\n") {
        if paragraph.starts_with("Usage:") || paragraph.starts_with("For more information") {
            break;
        }
        sentences.push(paragraph.split_whitespace().collect::<Vec<_>>().join(" "));
    }
    Error::new(sentences.join("; "))
}
