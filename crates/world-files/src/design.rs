//! The design file as it is written, with the place of everything that can be wrong.

#![allow(missing_docs, reason = "each field is the key of its name, as the manual describes it")]

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

pub type Name = Spanned<String>;
pub type Number = Spanned<f64>;
pub type Table<T> = BTreeMap<Name, T>;

/// A table's entries in the order of the file.
pub fn in_order<T>(table: &Table<T>) -> Vec<(&Name, &T)> {
    in_file_order(table.keys().collect()).into_iter().map(|name| (name, &table[name])).collect()
}

/// Apart from [`in_order`], so that the sort is not compiled again for each type of table.
fn in_file_order(mut names: Vec<&Name>) -> Vec<&Name> {
    names.sort_by_key(|name| name.span().start);
    names
}

/// The file's version alone. It is read first, since a later version may have keys that this one refuses.
pub fn parse_version(text: &str) -> Result<Option<Spanned<i64>>, toml::de::Error> {
    toml::from_str(text).map(|Version { version }| version)
}

/// The whole file.
pub fn parse(text: &str) -> Result<File, toml::de::Error> {
    toml::from_str(text)
}

#[derive(Deserialize)]
struct Version {
    version: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct File {
    #[serde(rename = "version")]
    _version: i64,
    pub landscape: Option<Spanned<Land>>,
    pub districts: Table<District>,
    pub relations: Table<Relation>,
    pub prototypes: Table<Prototype>,
    pub weights: Table<Number>,
    pub characters: Table<Number>,
    pub simulation: Table<Number>,
    pub ranges: Table<Vec<f64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Land {
    pub terrain: Table<toml::Value>,
    pub seed: u64,
    pub heights: Option<Name>,
    pub types: Option<Name>,
    pub features: Option<Name>,
    pub cell_size: Option<Number>,
    pub height_range: Option<Spanned<Vec<f64>>>,
    pub width: Option<Number>,
    pub bounds: Option<Spanned<Vec<f64>>>,
    pub colours: Table<Spanned<toml::Value>>,
    pub nearest_colour: bool,
    pub groups: Table<Vec<Name>>,
    pub deposits: Table<Deposit>,
    pub forbidden: Option<Vec<Name>>,
    pub max_slope: Option<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Deposit {
    pub count: Number,
    pub radius: Number,
    #[serde(default)]
    pub on: Vec<Name>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct District {
    pub needs: Vec<Name>,
    pub produces: Vec<Product>,
    pub relations: Vec<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Product {
    pub resource: Name,
    pub multiplier: Option<Number>,
    pub function: Option<Name>,
    pub of: Option<Name>,
    pub min: Option<Number>,
    pub max: Option<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Relation {
    pub verb: Option<Name>,
    #[serde(rename = "in")]
    pub takes: Option<Vec<Name>>,
    #[serde(rename = "out")]
    pub gives: Option<Vec<Name>>,
    pub preferred_distance: Number,
    pub max_distance: Number,
    pub attitude_required: Option<Name>,
    pub attitude_effect: Option<Name>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Prototype {
    pub inherits: Option<Name>,
    pub count: Option<Number>,
    pub characters: Option<Number>,
    pub social_type: Option<SocialType>,
    pub territory: Option<Number>,
    pub territory_min: Option<Number>,
    pub spacing: Option<Number>,
    pub districts: Rules,
    pub relations: Rules,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, expecting = "a table with `required`, `allowed`, `forbidden` or `max`")]
pub struct Rules {
    pub required: Option<Vec<Name>>,
    pub allowed: Option<Vec<Name>>,
    pub forbidden: Option<Vec<Name>>,
    pub max: Option<Number>,
}

/// How a settlement answers to its neighbours.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum SocialType {
    /// Has a territory, which should not overlap another master's.
    #[serde(alias = "Master")]
    Master,
    /// Wants to lie in a master's territory.
    #[serde(alias = "Slave")]
    Slave,
    /// Only keeps its distance.
    None,
}
