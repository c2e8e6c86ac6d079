//! What one design needs to know of one landscape, worked out once.

use std::sync::{Arc, OnceLock};

use pcgkit_core::suggest::hint;
use pcgkit_core::{Artifact, Feature, Picture, Result, Rgb, Rng, Terrain, bail};

use super::distance::distance_map;
use super::{Grid, Point, relief};
use crate::design::{Deposit, Design, LandRules, Named};
use crate::streams::Stream;

const DEPOSIT_COLOURS: [Rgb; 3] = [[255, 190, 0], [170, 90, 180], [200, 70, 60]];

#[derive(Debug)]
enum Layer {
    Height,
    Slope,
    Dominance,
    /// 1 - dominance, so that a function that favours small values favours high ground.
    Domination,
    Distance(Vec<f32>),
}

/// Slope, dominance, the legal land, and a distance map for every type or feature that a design's products name.
#[derive(Debug)]
pub struct Maps {
    grid: Grid,
    given: Arc<Terrain>,
    /// The given landscape with the design's deposits.
    land: Arc<Terrain>,
    slope: Vec<f32>,
    dominance: Vec<f32>,
    layers: Vec<Layer>,
    legal: Vec<bool>,
    legal_cells: Vec<u32>,
    warnings: Vec<String>,
    picture: OnceLock<Picture>,
    fingerprint: OnceLock<String>,
}

impl Maps {
    /// The names that stand for a measure of the ground rather than for the distance to something.
    pub const MEASURES: [&str; 4] = ["height", "slope", "dominance", "domination"];

    /// The most cells along a side. Squared distances then fit 31 bits.
    pub const MAX_SIDE: usize = 16_384;

    /// Derives the maps. A name that the landscape lacks, or a landscape without legal land, is an error.
    pub fn new(landscape: Arc<Terrain>, design: &Design) -> Result<Self> {
        let rules = &design.land;
        let (columns, rows) = (landscape.columns(), landscape.rows());
        if columns.max(rows) > Self::MAX_SIDE {
            bail!("the landscape is {columns} x {rows} cells, but a side can have at most {}", Self::MAX_SIDE);
        }
        let cell_size = rules.width.map_or(landscape.cell_size(), |width| width / columns as f64);
        let grid = Grid { columns, rows, cell_size };
        check_names(&landscape, design)?;
        let slope = relief::slope(&landscape);
        let mut land = Arc::clone(&landscape);
        for (number, deposit) in rules.deposits.iter().enumerate() {
            let name = &deposit.name.name;
            if !landscape.mask(name).is_some_and(|cells| cells.contains(&true)) {
                let cells = scatter(deposit, &land, grid, rules, &mut Stream::Deposit { number }.rng(rules.seed))?;
                Arc::make_mut(&mut land).add_feature(
                    name,
                    Some(DEPOSIT_COLOURS[number % DEPOSIT_COLOURS.len()]),
                    cells,
                )?;
            }
        }

        let forbidden = cover_of(&rules.forbidden, &land, rules);
        let max_slope = rules.max_slope as f32;
        let legal: Vec<bool> =
            forbidden.iter().zip(&slope).map(|(&barred, &slope)| !barred & (slope <= max_slope)).collect();
        let legal_cells = marked_cells(&legal);
        if legal_cells.is_empty() {
            let barred = forbidden.iter().filter(|&&barred| barred).count();
            bail!(
                "{}: there is no legal land: of {} cells, {barred} are `forbidden` and the other {} are steeper than \
                 `max_slope` = {}",
                rules.place,
                legal.len(),
                legal.len() - barred,
                rules.max_slope
            );
        }

        let mut warnings = Vec::new();
        let layer = |named: &Named| match named.name.as_str() {
            "height" => Layer::Height,
            "slope" => Layer::Slope,
            "dominance" => Layer::Dominance,
            "domination" => Layer::Domination,
            name => {
                let cover = cover_of(std::slice::from_ref(named), &land, rules);
                if !cover.contains(&true) {
                    warnings.push(format!("{}: this landscape has no `{name}`, so it yields nothing", named.place));
                }
                Layer::Distance(distance_map(&cover, columns, cell_size as f32))
            }
        };
        let layers = design.layers.iter().map(layer).collect();
        let dominance = relief::dominance(&land, cell_size);
        Ok(Self {
            grid,
            given: landscape,
            land,
            slope,
            dominance,
            layers,
            legal,
            legal_cells,
            warnings,
            picture: OnceLock::new(),
            fingerprint: OnceLock::new(),
        })
    }

    /// The landscape, as it was given.
    pub fn landscape(&self) -> &Arc<Terrain> {
        &self.given
    }

    /// Warnings of what the design names but the landscape lacks.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The shaded ground with its features and deposits, a pixel to a cell.
    pub fn picture(&self) -> &Picture {
        self.picture.get_or_init(|| self.land.picture().unwrap_or_else(|| Picture::from_fn(1, 1, |_, _| [255; 3])))
    }

    /// The features with a colour that products depend on but that are easy to overlook on a map, such as gold.
    pub fn landmarks<'a>(&'a self, design: &'a Design) -> impl Iterator<Item = (&'a Feature, Rgb)> {
        let is_used = |feature: &&Feature| design.layers.iter().any(|layer| layer.name == feature.name);
        let is_small = |feature: &&Feature| (1..feature.cells.len() / 25).contains(&marked_cells(&feature.cells).len());
        let features = self.land.features().iter().filter(is_used).filter(is_small);
        features.filter_map(|feature| Some((feature, feature.colour?)))
    }

    /// The bottom right corner.
    pub fn extent(&self) -> Point {
        let Grid { columns, rows, cell_size } = self.grid;
        Point { x: columns as f64 * cell_size, y: rows as f64 * cell_size }
    }

    /// Whether `point` is on the landscape.
    pub fn contains(&self, point: Point) -> bool {
        let extent = self.extent();
        (0.0..=extent.x).contains(&point.x) && (0.0..=extent.y).contains(&point.y)
    }

    /// The name of the terrain type at `point`.
    pub fn type_at(&self, point: Point) -> &str {
        &self.land.types()[usize::from(self.land.type_indices()[self.grid.cell(point)])].name
    }

    /// A checksum of the ground with its deposits, by which whatever was saved notices that it has changed.
    pub fn fingerprint(&self) -> &str {
        self.fingerprint.get_or_init(|| self.checksum())
    }

    fn checksum(&self) -> String {
        let land = &self.land;
        let grid = self.grid;
        let cells = land.heights().iter().zip(land.type_indices());
        let words = (cells.map(|(height, &kind)| u64::from(height.to_bits()) << 8 | u64::from(kind)))
            .chain(land.features().iter().flat_map(|feature| feature.cells.iter().map(|&covered| covered.into())))
            .chain(land.names().flat_map(|name| name.bytes().chain([0]).map(u64::from)))
            .chain([grid.columns as u64, grid.cell_size.to_bits(), land.cell_size().to_bits()]);
        // FNV-1a, a word at a time.
        let hash = words.fold(0xcbf2_9ce4_8422_2325_u64, |hash, word| (hash ^ word).wrapping_mul(0x100_0000_01b3));
        format!("{hash:016x}")
    }

    /// Whether a settlement may stand at `point`.
    pub fn is_legal(&self, point: Point) -> bool {
        self.contains(point) && self.legal[self.grid.cell(point)]
    }

    /// The centre of every legal cell.
    pub fn legal_points(&self) -> impl ExactSizeIterator<Item = Point> {
        self.legal_cells.iter().map(|&cell| self.grid.centre(cell as usize))
    }

    /// The value at `point` of the map that has this index in [`Design::layers`].
    pub fn value(&self, layer: usize, point: Point) -> f64 {
        self.value_in(layer, self.cell(point))
    }

    /// The index of the cell that holds `point`.
    pub(crate) fn cell(&self, point: Point) -> usize {
        self.grid.cell(point)
    }

    pub(crate) fn value_in(&self, layer: usize, cell: usize) -> f64 {
        f64::from(match &self.layers[layer] {
            Layer::Height => self.land.heights()[cell],
            Layer::Slope => self.slope[cell],
            Layer::Dominance => self.dominance[cell],
            Layer::Domination => 1.0 - self.dominance[cell],
            Layer::Distance(distances) => distances[cell],
        })
    }

    pub(crate) fn legal_area(&self) -> f64 {
        self.legal_cells.len() as f64 * self.grid.cell_size.powi(2)
    }

    pub(crate) fn is_distance(&self, layer: usize) -> bool {
        matches!(self.layers[layer], Layer::Distance(_))
    }

    pub(crate) fn slope(&self, point: Point) -> f32 {
        self.slope[self.grid.cell(point)]
    }

    /// The forbidden type, feature or group that lies at `point`.
    pub(crate) fn forbidden_at<'a>(&self, point: Point, rules: &'a LandRules) -> Option<&'a str> {
        let cell = self.grid.cell(point);
        let lies_here = |name: &str| {
            self.type_at(point) == name
                || self.land.features().iter().any(|feature| feature.name == name && feature.cells[cell])
        };
        rules.forbidden.iter().map(|named| named.name.as_str()).find(|name| rules.members(name).any(lies_here))
    }

    pub(crate) fn draw_legal(&self, rng: &mut Rng) -> Point {
        self.grid.centre(self.legal_cells[rng.index(self.legal_cells.len())] as usize)
    }
}

fn check_names(land: &Terrain, design: &Design) -> Result<()> {
    let rules = &design.land;
    let mut known: Vec<&str> = land.names().collect();
    known.extend(rules.deposits.iter().map(|deposit| deposit.name.name.as_str()));
    let mut faults = Vec::new();
    let mut check = |named: &Named, known: &[&str]| {
        let Named { name, place } = named;
        if !known.contains(&name.as_str()) {
            faults.push(format!(
                "{place}: unknown terrain type or feature `{name}`{}",
                hint(name, known.iter().copied())
            ));
        }
    };
    for member in rules.groups.values().flatten() {
        check(member, &known);
    }
    known.extend(rules.groups.keys().map(String::as_str));
    known.sort_unstable();
    known.dedup();
    for name in rules.forbidden.iter().chain(rules.deposits.iter().flat_map(|deposit| &deposit.on)) {
        check(name, &known);
    }
    known.extend(Maps::MEASURES);
    for layer in design.layers.iter() {
        check(layer, &known);
    }
    if faults.is_empty() { Ok(()) } else { Err(faults.join("\n").into()) }
}

/// The cells that any of these types, features or groups covers.
fn cover_of(names: &[Named], land: &Terrain, rules: &LandRules) -> Vec<bool> {
    let mut cover = vec![false; land.heights().len()];
    for mask in names.iter().flat_map(|named| rules.members(&named.name)).filter_map(|name| land.mask(name)) {
        for (cell, covered) in cover.iter_mut().zip(mask) {
            *cell |= covered;
        }
    }
    cover
}

fn marked_cells(marked: &[bool]) -> Vec<u32> {
    (0..).zip(marked).filter(|&(_, &marked)| marked).map(|(cell, _)| cell).collect()
}

/// The cells of a deposit's discs, whose centres lie at random on its ground.
fn scatter(deposit: &Deposit, land: &Terrain, grid: Grid, rules: &LandRules, rng: &mut Rng) -> Result<Vec<bool>> {
    let Named { name, place } = &deposit.name;
    let ground = match deposit.on.as_slice() {
        [] => cover_of(&rules.forbidden, land, rules).iter().map(|barred| !barred).collect(),
        names => cover_of(names, land, rules),
    };
    let ground = marked_cells(&ground);
    if ground.is_empty() {
        bail!("{place}: this landscape has no ground on which the deposit `{name}` may lie");
    }
    let mut cells = vec![false; land.heights().len()];
    for _ in 0..deposit.count {
        let centre = grid.centre(ground[rng.index(ground.len())] as usize);
        let corner = |offset: f64| grid.cell(Point { x: centre.x + offset, y: centre.y + offset });
        let near = corner(-deposit.radius)..=corner(deposit.radius);
        for cell in near.filter(|&cell| grid.centre(cell).distance(centre) <= deposit.radius) {
            cells[cell] = true;
        }
    }
    Ok(cells)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::fixtures::{DESIGN, coast};

    fn maps(land: Terrain, from: &str, to: &str) -> Result<Maps> {
        assert!(DESIGN.contains(from));
        Maps::new(Arc::new(land), &Design::parse("w.toml", &DESIGN.replace(from, to))?)
    }

    fn coast_with(feature: &str, at: usize) -> Terrain {
        let mut land = coast();
        land.add_feature(feature, None, (0..10_000).map(|cell| cell == at).collect()).unwrap();
        land
    }

    #[test]
    fn an_unknown_layer_is_reported_with_its_place() {
        let message = maps(coast(), "of = \"water\"", "of = \"watter\"").unwrap_err().to_string();
        assert_eq!(message, "w.toml:8:83: unknown terrain type or feature `watter`; did you mean `water`?");
    }

    #[test]
    fn a_landscape_without_legal_land_is_refused() {
        let message = maps(coast(), "[\"water\"]", "[\"water\", \"grass\", \"rock\"]").unwrap_err().to_string();
        assert!(message.starts_with("w.toml:3:1: there is no legal land: of 10000 cells, 10000 are"), "{message}");
    }

    #[test]
    fn a_group_joins_types_and_features() {
        let maps = maps(coast_with("well", 5050), "[landscape]", "[landscape]\ngroups.water = [\"well\"]").unwrap();
        assert_eq!([210.0, 1070.0].map(|x| maps.value(0, Point { x, y: 1090.0 })), [20.0, 100.0]);
        assert!(!maps.is_legal(Point { x: 1010.0, y: 1010.0 }) && maps.is_legal(Point { x: 1030.0, y: 1010.0 }));
    }

    #[test]
    fn deposits_lie_on_their_ground_unless_the_landscape_has_its_own() {
        let deposit = "[landscape]\ndeposits.gold = { count = 1, radius = 20, on = [\"rock\"] }";
        let gold = |land| {
            let Maps { land, grid, .. } = maps(land, "[landscape]", deposit).unwrap();
            marked_cells(&land.mask("gold").unwrap())
                .iter()
                .map(|&cell| grid.centre(cell as usize).x)
                .collect::<Vec<_>>()
        };
        let scattered = gold(coast());
        assert!((3..=5).contains(&scattered.len()) && scattered.iter().all(|&x| x > 1780.0), "{scattered:?}");
        assert_eq!(gold(coast_with("gold", 25)), [510.0]);
    }

    #[test]
    fn a_width_rescales_every_distance() {
        let maps = maps(coast(), "[landscape]", "[landscape]\nwidth = 100").unwrap();
        assert_eq!(maps.extent(), Point { x: 100.0, y: 100.0 });
        assert_eq!(maps.value(0, Point { x: 30.5, y: 7.0 }), 21.0);
    }
}
