//! The design file as it is written, with the place of everything that can be wrong.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::Spanned;

use super::SocialType;

pub(super) type Name = Spanned<String>;
pub(super) type Number = Spanned<f64>;
pub(super) type Table<T> = BTreeMap<Name, T>;

/// A table's entries in the order of the file.
pub(super) fn in_order<T>(table: &Table<T>) -> Vec<(&Name, &T)> {
    let mut entries: Vec<_> = table.iter().collect();
    entries.sort_by_key(|(name, _)| name.span().start);
    entries
}

/// Read first, since a later version may have keys that this one refuses.
#[derive(Deserialize)]
pub(super) struct Version {
    pub version: Option<Spanned<i64>>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct File {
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
pub(super) struct Land {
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
pub(super) struct Deposit {
    pub count: Number,
    pub radius: Number,
    #[serde(default)]
    pub on: Vec<Name>,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct District {
    pub needs: Vec<Name>,
    pub produces: Vec<Product>,
    pub relations: Vec<Name>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Product {
    pub resource: Name,
    pub multiplier: Option<Number>,
    pub function: Option<Name>,
    pub of: Option<Name>,
    pub min: Option<Number>,
    pub max: Option<Number>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Relation {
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
pub(super) struct Prototype {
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
pub(super) struct Rules {
    pub required: Option<Vec<Name>>,
    pub allowed: Option<Vec<Name>>,
    pub forbidden: Option<Vec<Name>>,
    pub max: Option<Number>,
}
