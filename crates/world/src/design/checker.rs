//! Reads a design file, and gathers all of its faults so that one run shows them all.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;
use std::ops::RangeInclusive;

use pcgkit_core::suggest::hint;
use pcgkit_core::{Error, Result, bail};
use toml::Spanned;

use super::file::{self, Name, Number, Table, in_order};
use super::{Chances, Design, Named, Search, Terms, economy, land, prototypes, slug};
use crate::Set;

/// The range of distances, multipliers and weights. Its end keeps every score finite.
pub(super) const AMOUNT: RangeInclusive<f64> = 0.0..=1e9;

pub(super) struct Checker<'a> {
    name: &'a str,
    text: &'a str,
    /// By offset. A set, since a parent's fault is met again in each of its heirs.
    faults: BTreeSet<(usize, String)>,
}

pub(super) fn read(name: &str, text: &str) -> Result<Design> {
    let mut checker = Checker { name, text: text.trim_start_matches('\u{feff}'), faults: BTreeSet::new() };
    let version = file::parse_version(checker.text).map_err(|error| checker.reworded(&error))?;
    if let Some(version) = version
        && *version.get_ref() != 1
    {
        bail!("{}: this pcgkit reads designs of version 1, not {version}", checker.place(version.span().start));
    }
    let file = file::parse(checker.text).map_err(|error| checker.reworded(&error))?;
    for (what, count) in [("districts", file.districts.len()), ("relations", file.relations.len())] {
        if count > Set::CAPACITY {
            bail!("{name}: a design can have at most {} {what}, not {count}", Set::CAPACITY);
        }
    }
    for (what, is_missing) in [("district", file.districts.is_empty()), ("prototype", file.prototypes.is_empty())] {
        if is_missing {
            bail!("{name}: a design needs at least one {what}: add a table `[{what}s.NAME]`");
        }
    }
    let economy::Economy { layers, resources, districts, relations } = economy::read(&file, &mut checker)?;
    let weights = checker.numbers(&file.weights, "weight", Terms::NAMES, [1.0; 5], AMOUNT);
    let chances = checker.numbers(&file.characters, "chance", Chances::NAMES, [0.01, 0.05, 0.1, 0.05], 0.0..=1.0);
    let mut design = Design {
        land: land::read(file.landscape.as_ref(), &mut checker),
        layers,
        resources,
        districts,
        relations,
        prototypes: prototypes::read(&file, &mut checker),
        weights: Terms::from_array(weights),
        chances: Chances::from_array(chances),
        search: checker.search(&file.simulation),
        ranges: BTreeMap::new(),
    };
    if checker.faults.is_empty() {
        for (param, range) in &file.ranges {
            if let Err(error) = design.set_range(param.get_ref(), range) {
                checker.fault(param, error);
            }
        }
    }
    if !checker.faults.is_empty() {
        let lines = checker.faults.iter().map(|(offset, cause)| format!("{}: {cause}", checker.place(*offset)));
        return Err(lines.collect::<Vec<_>>().join("\n").into());
    }
    design.check_totals().map_err(|error| error.context(name))?;
    Ok(design)
}

impl Checker<'_> {
    /// An error of the parser, with its place and in the words of the manual.
    fn reworded(&self, error: &toml::de::Error) -> Error {
        let message = error
            .message()
            .replace("unknown field", "unknown key")
            .replace("missing field", "missing key")
            .replace("a sequence", "a list")
            .replace("expected f64", "expected a number")
            .replace("expected i64", "expected a whole number");
        let place = error.span().map_or_else(|| self.name.into(), |span| self.place(span.start));
        Error::new(message).context(place)
    }

    pub(super) fn place(&self, offset: usize) -> String {
        let before = self.text.get(..offset).unwrap_or(self.text);
        let column = before.chars().rev().take_while(|&letter| letter != '\n').count();
        format!("{}:{}:{}", self.name, before.matches('\n').count() + 1, column + 1)
    }

    pub(super) fn named(&self, name: &Name) -> Named {
        Named { name: name.get_ref().clone(), place: self.place(name.span().start) }
    }

    pub(super) fn fault<T>(&mut self, at: &Spanned<T>, cause: impl Display) {
        self.faults.insert((at.span().start, cause.to_string()));
    }

    /// The index of `name` among `known`.
    pub(super) fn find(&mut self, name: &Name, what: &str, known: &[&str]) -> Option<usize> {
        let found = known.iter().position(|known| known == name.get_ref());
        if found.is_none() {
            self.unknown(name, what, known);
        }
        found
    }

    fn unknown(&mut self, name: &Name, what: &str, known: &[&str]) {
        self.fault(name, format_args!("unknown {what} `{name}`{}", hint(name.get_ref(), known.iter().copied())));
    }

    /// The indices of `names` among `known`; `*` stands for all.
    pub(super) fn find_all(&mut self, names: &[Name], what: &str, known: &[&str]) -> Set {
        let mut found = Set::default();
        for name in names {
            if name.get_ref() == "*" {
                found = Set::all(known.len());
            } else if let Some(index) = self.find(name, what, known) {
                found = found.with(index);
            }
        }
        found
    }

    /// Refuses names that parameters, metrics or lists in a table's cell could not tell apart.
    pub(super) fn check_distinct<T>(&mut self, table: &Table<T>) {
        let mut seen = BTreeMap::new();
        for (name, _) in in_order(table) {
            let is_plain = |letter: char| letter.is_alphanumeric() || "_- '".contains(letter);
            if name.get_ref().trim().is_empty() || !name.get_ref().chars().all(is_plain) {
                self.fault(
                    name,
                    format_args!("the name `{name}` must be made of letters, digits, spaces, `_` and `-`"),
                );
            } else if let Some(other) = seen.insert(slug(name.get_ref()), name) {
                self.fault(
                    name,
                    format_args!("`{name}` differs from `{other}` only in case or punctuation; rename one"),
                );
            }
        }
    }

    pub(super) fn number(&mut self, number: &Number, key: &str, range: RangeInclusive<f64>) -> f64 {
        if range.contains(number.get_ref()) {
            return *number.get_ref();
        }
        self.fault(number, format_args!("`{key}` must be between {} and {}, not {number}", range.start(), range.end()));
        *range.start()
    }

    pub(super) fn whole(&mut self, number: &Number, key: &str, range: RangeInclusive<usize>) -> usize {
        let value = self.number(number, key, *range.start() as f64..=*range.end() as f64);
        if value.fract() != 0.0 {
            self.fault(number, format_args!("`{key}` must be a whole number, not {number}"));
        }
        value as usize
    }

    fn numbers<const N: usize>(
        &mut self,
        table: &Table<Number>,
        what: &str,
        keys: [&str; N],
        mut values: [f64; N],
        range: RangeInclusive<f64>,
    ) -> [f64; N] {
        for (key, number) in table {
            if let Some(index) = self.find(key, what, &keys) {
                values[index] = self.number(number, keys[index], range.clone());
            }
        }
        values
    }

    fn search(&mut self, table: &Table<Number>) -> Search {
        let mut search = Search { generations: 50, polls: 15, offspring: 20, reach: 200.0 };
        for (name, number) in table {
            match name.get_ref().as_str() {
                key @ "generations" => {
                    search.generations = self.whole(number, key, 0..=Design::MAX_GENERATIONS as usize) as u32;
                }
                key @ "polls" => search.polls = self.whole(number, key, 1..=100_000),
                key @ "offspring" => search.offspring = self.whole(number, key, 1..=100_000),
                key @ "reach" => search.reach = self.number(number, key, AMOUNT),
                _ => self.unknown(name, "setting", &["generations", "polls", "offspring", "reach"]),
            }
        }
        search
    }
}

/// A table's names in the order of the file.
pub(super) fn names<T>(table: &Table<T>) -> Vec<&str> {
    in_order(table).into_iter().map(|(name, _)| name.get_ref().as_str()).collect()
}
