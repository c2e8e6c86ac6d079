//! What an editor's file says of the numbers in its layer. They hold for that file alone.

use std::collections::BTreeMap;
use std::path::Path;

use pcgkit_core::{Legend, Tile};

use crate::io::{Remarks, some_of};
use crate::kinds::legend::{Census, spelling};

/// The names that say that a value is solid.
const SOLID_NAMES: [&str; 3] = [Legend::SOLID, "wall", "walls"];

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Numbering {
    /// The tilesets of a Tiled map in order, each with the id of its first tile.
    pub tilesets: Vec<(u64, String)>,
    /// The names of tiles in lower case, such as that of an LDtk value and that of its group.
    pub names: BTreeMap<Tile, Vec<String>>,
    /// Whether the file has the names in place of numbers, which then mean nothing to the user.
    pub are_words: bool,
    /// Why those called `solid` are, if the format leaves no doubt of it.
    pub rule: Option<&'static str>,
}

impl Numbering {
    /// What holds for all these files. If a number stands for different tiles in two of them, nothing does.
    pub fn common<'a>(files: impl IntoIterator<Item = (&'a Path, &'a Self)>, remarks: &mut Remarks) -> Self {
        let mut common = Self::default();
        for (file, own) in files {
            let renames = |(tile, names): (&Tile, _)| common.names.get(tile).is_some_and(|earlier| earlier != names);
            if own.tilesets.iter().zip(&common.tilesets).any(|(a, b)| a != b) || own.names.iter().any(renames) {
                remarks.warn(format!(
                    "{} has other tilesets or value names than the files before it, so one number may stand for \
                     different tiles; read it as a source of its own",
                    file.display()
                ));
                return Self::default();
            }
            common.tilesets.extend(own.tilesets.iter().skip(common.tilesets.len()).cloned());
            common.names.extend(own.names.clone());
            common.are_words |= own.are_words;
            common.rule = common.rule.or(own.rule);
        }
        common
    }

    /// A legend in which the values that are called walls are solid, if any is.
    pub fn walls(&self, census: &Census, remarks: &mut Remarks) -> Option<Legend> {
        let is_wall = |names: &Vec<String>| names.iter().any(|name| SOLID_NAMES.contains(&name.as_str()));
        if !self.names.values().any(is_wall) {
            return None;
        }
        let empty = Tile::from('0');
        let filled = census.kinds().filter(|&tile| tile != empty);
        let (solid, open): (Vec<Tile>, Vec<Tile>) = filled.partition(|tile| self.names.get(tile).is_some_and(is_wall));
        let show = |&tile: &Tile| match self.names.get(&tile) {
            Some(names) if self.are_words => format!("`{}`", names[0]),
            Some(names) => format!("{} ({})", spelling::show(tile), names.join(", ")),
            None => spelling::show(tile),
        };
        let message = "no legend was found, so the values that are called `solid`, `wall` or `walls` are solid";
        let is_plainly_open = |tile: &Tile| {
            self.names.get(tile).is_some_and(|names| ["empty", "floor", "air"].contains(&names[0].as_str()))
        };
        if let Some(rule) = self.rule {
            remarks.note(format!("no legend was found, so {rule}"));
        } else if open.iter().all(is_plainly_open) {
            remarks.note(message);
        } else {
            let open = some_of(open.iter().map(show), 8);
            remarks.warn(format!("{message}, and not {open}; --solid or --legend says otherwise"));
        }
        let legend = Legend::default().with(empty, &["passable", "empty"]);
        let legend = open.into_iter().fold(legend, |legend, tile| legend.with(tile, &["passable"]));
        Some(solid.into_iter().fold(legend, |legend, tile| legend.with(tile, &[Legend::SOLID])))
    }

    /// `--solid` with the tiles in place of their names, if it lists names.
    pub fn spell_out(&self, listed: &str) -> Option<String> {
        let tiles_called = |name: &str| {
            let named =
                self.names.iter().filter(|(_, names)| names.iter().any(|own| own.eq_ignore_ascii_case(name.trim())));
            Some(Vec::from_iter(named.map(|(&tile, _)| spelling::spell(tile))).join(","))
                .filter(|tiles| !tiles.is_empty())
        };
        Some(listed.split(',').map(tiles_called).collect::<Option<Vec<_>>>()?.join(","))
    }

    /// Adds the names as tags, but leaves it to `legend` what is solid.
    pub fn tag(&self, mut legend: Legend) -> Legend {
        for (&tile, names) in &self.names {
            let mut tags = legend.tags(tile).unwrap_or_default().to_vec();
            for name in names {
                if name != Legend::SOLID && name != "passable" && !tags.contains(name) {
                    tags.push(name.clone());
                }
            }
            legend = legend.with(tile, &tags.iter().map(String::as_str).collect::<Vec<_>>());
        }
        legend
    }
}
