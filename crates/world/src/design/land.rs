//! The `[landscape]` table of a design.

use std::collections::BTreeMap;

use pcgkit_core::suggest::hint;
use pcgkit_core::{Generator, Result, Rgb, Rng, Terrain, bail};
use toml::{Spanned, Value};

use super::Named;
use super::checker::{AMOUNT, Checker};
use super::file::{self, Name, in_order};

/// Where the landscape comes from, and where settlements may stand on it.
#[derive(Debug, Clone, PartialEq)]
pub struct LandRules {
    /// Where the table starts, for messages.
    pub place: String,
    /// Settings of the `terrain` generator, which makes the landscape unless there are images.
    pub terrain: Vec<(Named, String)>,
    /// The seed of the terrain and of the deposits.
    pub seed: u64,
    /// The landscape's width in the units of the design's distances. Without it they are metres.
    pub width: Option<f64>,
    /// The user's own files.
    pub images: Images,
    /// Names for several types and features at once.
    pub groups: BTreeMap<String, Vec<Named>>,
    /// Features to scatter.
    pub deposits: Vec<Deposit>,
    /// Where no settlement may stand.
    pub forbidden: Vec<Named>,
    /// The steepest legal ground.
    pub max_slope: f64,
}

impl LandRules {
    /// The landscape that the generator `G` makes from `terrain` and `seed`.
    pub fn generate<G: Generator<Output = Terrain>>(&self) -> Result<Terrain> {
        let specs = G::specs();
        let mut numbers: Vec<f64> = specs.iter().map(|spec| spec.default).collect();
        for (Named { name, place }, value) in &self.terrain {
            let Some(index) = specs.iter().position(|spec| spec.name == *name) else {
                let hint = hint(name, specs.iter().map(|spec| spec.name.as_str()));
                bail!("{place}: unknown parameter `{name}` for terrain{hint} (`pcgkit list terrain` shows all)");
            };
            numbers[index] = specs[index].parse(value).map_err(|error| error.context(place))?;
        }
        G::from_numbers(&numbers).generate(&mut Rng::new(self.seed))
    }

    /// `name` itself, and its members if it is a group.
    pub(crate) fn members<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        self.groups.get(name).into_iter().flatten().map(|member| member.name.as_str()).chain([name])
    }
}

/// The files of a landscape, as the design names them, and how to read them.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Images {
    /// The height map.
    pub heights: Option<Named>,
    /// The image of terrain types.
    pub types: Option<Named>,
    /// The GeoJSON file of features.
    pub features: Option<Named>,
    /// The side of a pixel in metres.
    pub cell_size: Option<f64>,
    /// The heights of black and of white, in metres.
    pub height_range: Option<[f64; 2]>,
    /// The features' coordinates at the left, bottom, right and top edges, if they are not pixels from the top left.
    pub bounds: Option<[f64; 4]>,
    /// The terrain type of each colour.
    pub colours: Vec<(String, Rgb)>,
    /// Whether an unlisted colour counts as the nearest listed one, rather than as an error.
    pub nearest_colour: bool,
}

/// A feature made of a few discs at random places.
#[derive(Debug, Clone, PartialEq)]
pub struct Deposit {
    /// The feature's name.
    pub name: Named,
    /// The number of discs.
    pub count: usize,
    /// Their radius.
    pub radius: f64,
    /// The ground on which their centres lie; if empty, any that is not forbidden.
    pub on: Vec<Named>,
}

/// A colour written as `#rrggbb`, or as a grey level from 0 to 255.
pub fn parse_colour(text: &str) -> Result<Rgb> {
    if let Some(digits) = text.strip_prefix('#')
        && digits.len() == 6
        && !digits.starts_with('+')
        && let Ok(colour) = u32::from_str_radix(digits, 16)
    {
        let [_, red, green, blue] = colour.to_be_bytes();
        return Ok([red, green, blue]);
    }
    match text.parse::<u8>() {
        Ok(grey) => Ok([grey; 3]),
        Err(_) => bail!("`{text}` is not a colour; write \"#rrggbb\", or a grey level from 0 to 255"),
    }
}

pub(super) fn read(table: Option<&Spanned<file::Land>>, checker: &mut Checker) -> LandRules {
    let default = file::Land::default();
    let land = table.map_or(&default, Spanned::get_ref);
    let place = checker.place(table.map_or(0, |table| table.span().start));
    let all_named = |names: &[Name], checker: &Checker| names.iter().map(|name| checker.named(name)).collect();
    let deposits = in_order(&land.deposits).into_iter().map(|(name, deposit)| Deposit {
        name: checker.named(name),
        count: checker.whole(&deposit.count, "count", 1..=1000),
        radius: checker.number(&deposit.radius, "radius", AMOUNT),
        on: all_named(&deposit.on, checker),
    });
    LandRules {
        deposits: deposits.collect(),
        terrain: land.terrain.iter().map(|(key, value)| (checker.named(key), as_typed(value))).collect(),
        seed: land.seed,
        width: land.width.as_ref().map(|width| checker.number(width, "width", 1e-3..=1e9)),
        images: images(land, checker),
        groups: land.groups.iter().map(|(name, group)| (name.get_ref().clone(), all_named(group, checker))).collect(),
        forbidden: match &land.forbidden {
            Some(names) => all_named(names, checker),
            None => vec![Named { name: "water".into(), place: format!("{place}: in the default of `forbidden`") }],
        },
        max_slope: land.max_slope.as_ref().map_or(0.8, |slope| checker.number(slope, "max_slope", 0.0..=1.0)),
        place,
    }
}

fn as_typed(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), String::from)
}

fn images(land: &file::Land, checker: &mut Checker) -> Images {
    if let Some(heights) = &land.heights
        && !land.terrain.is_empty()
    {
        checker.fault(heights, "a landscape comes from `heights` or from `terrain`, not from both");
    }
    if land.heights.is_none()
        && let Some(file) = land.types.as_ref().or(land.features.as_ref())
    {
        checker.fault(file, "this file needs `heights`, the height map that it belongs to");
    }
    if land.heights.is_none()
        && let Some(size) = &land.cell_size
    {
        checker.fault(size, "`cell_size` describes a height map; to scale a generated terrain, set `width`");
    }
    let bounds = land.bounds.as_ref().and_then(|bounds| {
        let has_area = |&[left, bottom, right, top]: &[f64; 4]| ((right - left) * (top - bottom)).is_normal();
        let edges = bounds.get_ref().as_slice().try_into().ok().filter(has_area);
        if edges.is_none() {
            checker.fault(bounds, "`bounds` must be [left, bottom, right, top] of an area");
        }
        edges
    });
    let height_range = land.height_range.as_ref().and_then(|range| {
        let ends = range.get_ref().as_slice().try_into().ok().filter(|&[low, high]: &[f64; 2]| low < high);
        if ends.is_none() {
            checker.fault(range, "`height_range` must be [low, high]");
        }
        ends
    });
    let cell_size = land.cell_size.as_ref().map(|size| checker.number(size, "cell_size", 1e-3..=1e6));
    let colours = colours(land, checker);
    let [heights, types, features] =
        [&land.heights, &land.types, &land.features].map(|file| file.as_ref().map(|file| checker.named(file)));
    Images { heights, types, features, cell_size, height_range, bounds, colours, nearest_colour: land.nearest_colour }
}

/// Each terrain type with each of its colours, of which the file gives one or a list.
fn colours(land: &file::Land, checker: &mut Checker) -> Vec<(String, Rgb)> {
    let mut colours: Vec<(String, Rgb)> = Vec::new();
    for (name, written) in in_order(&land.colours) {
        for value in written.get_ref().as_array().map_or(std::slice::from_ref(written.get_ref()), Vec::as_slice) {
            match parse_colour(&as_typed(value)) {
                Ok(colour) => match colours.iter().find(|(_, taken)| *taken == colour) {
                    Some((other, _)) => {
                        checker.fault(written, format_args!("{value} is already the colour of `{other}`"))
                    }
                    None => colours.push((name.get_ref().clone(), colour)),
                },
                Err(error) => checker.fault(written, error),
            }
        }
    }
    colours
}
