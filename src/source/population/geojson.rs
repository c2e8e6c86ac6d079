//! Features from a GeoJSON file (RFC 7946), in pixels from the top left or within given bounds.

use std::cell::{Cell, OnceCell};
use std::collections::BTreeMap;

use pcgkit_core::{Terrain, words};
use pcgkit_world::{Point, Shape};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::io::{BaseFolder, Remarks, json, limits};
use crate::{Error, Result, Rgb, bail};

/// The properties that can name a feature, in order. A kind comes before a name such as "Mirkwood".
const NAME_KEYS: [&str; 4] = ["feature", "type", "kind", "name"];
const COLOURS: [Rgb; 4] = [[255, 190, 0], [170, 90, 180], [200, 70, 60], [0, 150, 150]];

/// Each name takes a mask of the whole landscape.
const MOST_NAMES: usize = 64;

type Position = Vec<f64>;

#[derive(Deserialize)]
#[serde(tag = "type")]
enum Geometry {
    Point {
        coordinates: Position,
    },
    MultiPoint {
        coordinates: Vec<Position>,
    },
    LineString {
        coordinates: Vec<Position>,
    },
    MultiLineString {
        coordinates: Vec<Vec<Position>>,
    },
    Polygon {
        coordinates: Vec<Vec<Position>>,
    },
    MultiPolygon {
        coordinates: Vec<Vec<Vec<Position>>>,
    },
    #[serde(rename = "GeometryCollection")]
    Collection {
        geometries: Vec<Geometry>,
    },
}

/// Lays the file's features over `terrain`. Returns a warning if they do not seem to fit it.
pub(super) fn add(
    path: &str,
    base: &BaseFolder,
    bounds: Option<[f64; 4]>,
    terrain: &mut Terrain,
) -> Result<Option<String>> {
    add_text(&base.read_text(path, limits::DOCUMENT_BYTES, &mut Remarks::default())?, bounds, terrain)
}

fn add_text(text: &str, bounds: Option<[f64; 4]>, terrain: &mut Terrain) -> Result<Option<String>> {
    let file = json::parse(text)?;
    let features = match (file["type"].as_str(), file["features"].as_array()) {
        (Some("FeatureCollection"), Some(features)) => features.as_slice(),
        (Some("Feature"), _) => std::slice::from_ref(&file),
        _ => bail!("expected a GeoJSON FeatureCollection or Feature"),
    };
    let (columns, rows) = (terrain.columns() as f64, terrain.rows() as f64);
    let [left, bottom, right, top] = bounds.unwrap_or([0.0, rows, columns, 0.0]);
    let x_scale = columns / (right - left);
    let y_scale = rows / (bottom - top);
    if !x_scale.is_normal() || !y_scale.is_normal() {
        bail!("`bounds` must be the left, bottom, right and top of an area");
    }
    let first = OnceCell::new();
    // How far any position lies from the first.
    let spread = Cell::new(0.0_f64);
    let to_cells = |position: &Position| {
        let [x, y, ..] = position[..] else { bail!("a position needs an x and a y") };
        let point = Point { x: (x - left) * x_scale, y: (y - top) * y_scale };
        spread.set(spread.get().max(first.get_or_init(|| point).distance(point)));
        Ok(point)
    };
    let mut covers = BTreeMap::new();
    let mut missed = Vec::new();
    for (index, feature) in features.iter().enumerate() {
        let in_feature = |error: Error| error.context(format_args!("feature {index}"));
        let name = name_of(feature).map_err(in_feature)?;
        let cells = covers.entry(name).or_insert_with(|| vec![false; terrain.heights().len()]);
        let mut covers_any = false;
        for shape in shapes_of(feature, &to_cells).map_err(in_feature)? {
            shape.rasterise(terrain, &mut |cell| {
                cells[cell] = true;
                covers_any = true;
            });
        }
        if !covers_any {
            missed.push(index);
        }
        if covers.len() > MOST_NAMES {
            bail!("its features have over {MOST_NAMES} names; give those of one kind the same property `type`");
        }
    }
    let advice = match bounds {
        Some(_) => "check `bounds`",
        None => "coordinates are pixels from the top left, unless `bounds` gives those of the edges",
    };
    if !missed.is_empty() && missed.len() == features.len() {
        bail!("no feature covers any pixel; {advice}");
    }
    for (number, (name, cells)) in covers.into_iter().enumerate() {
        let own_colour = terrain.types().iter().find(|kind| kind.name == name).map(|kind| kind.colour);
        terrain.add_feature(name, Some(own_colour.unwrap_or(COLOURS[number % COLOURS.len()])), cells)?;
    }
    // Degrees that are taken for pixels come to a speck.
    if spread.get() > 0.0 && spread.get() < 2.0 {
        return Ok(Some(format!("all its features lie within two pixels; {advice}")));
    }
    let count = words::count(missed.len(), "feature");
    Ok(missed.first().map(|first| format!("no pixel is covered by {count}, the first being feature {first}; {advice}")))
}

fn name_of(feature: &Json) -> Result<&str> {
    let properties = || feature["properties"].as_object().into_iter().flatten();
    let value_of = |wanted: &&str| {
        let (_, value) = properties().find(|(key, _)| key.eq_ignore_ascii_case(wanted))?;
        value.as_str()
    };
    match NAME_KEYS.iter().filter_map(value_of).map(str::trim).find(|name| !name.is_empty()) {
        Some(name) => Ok(name),
        None => bail!("it has no name; give it text in one of the properties {}", words::list(NAME_KEYS)),
    }
}

fn shapes_of(feature: &Json, to_cells: &dyn Fn(&Position) -> Result<Point>) -> Result<Vec<Shape>> {
    match Option::<Geometry>::deserialize(&feature["geometry"]).map_err(Error::new)? {
        Some(geometry) => shapes(&geometry, to_cells),
        None => Ok(Vec::new()),
    }
}

fn shapes(geometry: &Geometry, to_cells: &dyn Fn(&Position) -> Result<Point>) -> Result<Vec<Shape>> {
    let points = |positions: &[Position]| positions.iter().map(to_cells).collect::<Result<Vec<_>>>();
    let line = |positions: &[Position]| points(positions).map(Shape::Line);
    let polygon =
        |rings: &Vec<Vec<Position>>| rings.iter().map(|ring| points(ring)).collect::<Result<_>>().map(Shape::Polygon);
    match geometry {
        Geometry::Point { coordinates } => Ok(vec![line(std::slice::from_ref(coordinates))?]),
        Geometry::MultiPoint { coordinates } => coordinates.chunks(1).map(line).collect(),
        Geometry::LineString { coordinates } => Ok(vec![line(coordinates)?]),
        Geometry::MultiLineString { coordinates } => coordinates.iter().map(|positions| line(positions)).collect(),
        Geometry::Polygon { coordinates } => Ok(vec![polygon(coordinates)?]),
        Geometry::MultiPolygon { coordinates } => coordinates.iter().map(polygon).collect(),
        Geometry::Collection { geometries } => {
            Ok(geometries.iter().map(|part| shapes(part, to_cells)).collect::<Result<Vec<_>>>()?.concat())
        }
    }
}

#[cfg(test)]
mod tests {
    use pcgkit_core::TerrainType;

    use super::*;

    /// The cells of `gold` on a terrain of 4 x 3, and the warning.
    fn gold(geometries: &[&str], bounds: Option<[f64; 4]>) -> Result<(Vec<usize>, Option<String>)> {
        let mut terrain = Terrain::new(4, 7.0, vec![0.0; 12], vec![TerrainType::new("grass", [0; 3])], vec![0; 12])?;
        let feature =
            |geometry| format!(r#"{{"properties": {{"name": "Klondike", "TYPE": "gold"}}, "geometry": {geometry}}}"#);
        let features = geometries.iter().map(feature).collect::<Vec<_>>().join(",");
        let warning =
            add_text(&format!(r#"{{"type": "FeatureCollection", "features": [{features}]}}"#), bounds, &mut terrain)?;
        let cells = terrain.mask("gold").unwrap();
        Ok(((0..12).filter(|&cell| cells[cell]).collect(), warning))
    }

    #[test]
    fn features_of_one_kind_join_and_those_off_the_map_are_told() {
        let square = r#"{"type": "MultiPolygon", "coordinates": [[[[0, 0], [2, 0], [2, 1], [0, 1], [0, 0]]]]}"#;
        let (cells, warning) =
            gold(&[square, "null", r#"{"type": "Point", "coordinates": [3.5, 2.5, 99]}"#], None).unwrap();
        assert_eq!(cells, [0, 1, 11]);
        assert!(warning.unwrap().starts_with("no pixel is covered by 1 feature, the first being feature 1"));
    }

    #[test]
    fn longitudes_and_latitudes_need_bounds() {
        let field = r#"{"type": "Polygon", "coordinates": [[[-8, 52], [-6, 52], [-6, 53], [-8, 53], [-8, 52]]]}"#;
        assert!(gold(&[field], None).unwrap_err().to_string().starts_with("no feature covers any pixel"));
        assert!(gold(&[field], Some([0.0; 4])).unwrap_err().to_string().starts_with("`bounds` must be"));
        let (_, warning) = gold(&[r#"{"type": "LineString", "coordinates": [[3.1, 1.2], [3.4, 1.9]]}"#], None).unwrap();
        assert!(warning.unwrap().starts_with("all its features lie within two pixels"));
        assert_eq!(gold(&[field], Some([-9.0, 50.0, -5.0, 53.0])).unwrap(), (vec![1, 2], None));
    }

    #[test]
    fn a_broken_feature_is_named() {
        let message = gold(&["null", r#"{"type": "Point", "coordinates": [1]}"#], None).unwrap_err().to_string();
        assert_eq!(message, "feature 1: a position needs an x and a y");
    }
}
