//! What generators and metrics are written with.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::RangeInclusive;
use std::rc::Rc;
use std::sync::Arc;

use pcgkit::*;
use serde::Serialize;

fields! {
    Export { extension: String, bytes: Vec<u8> }
    InputSpec { name: String, doc: String, kind: InputKind }
    MetricSpec {
        name: String, definition: String, min: Option<f64>, max: Option<f64>, by_default: bool,
        options: Vec<MetricOption>,
    }
    MetricOption { name: String, doc: String, is_file: bool }
    ParamSpec { name: String, doc: String, kind: ParamKind, min: f64, max: f64, default: f64, fixed: bool }
}

functions! {
    Error::new => fn(&'static str) -> Error;
    Error::context => fn(Error, &'static str) -> Error;
    Export::new => fn(&'static str, Vec<u8>) -> Export;
    Input::text => fn(&'static str, &'static str) -> Input;
    InputSpec::levels => fn(&str, &str) -> InputSpec;
    InputSpec::text => fn(&str, &str, &[&str]) -> InputSpec;
    Legend::with => fn(Legend, char, &[&str]) -> Legend;
    Legend::tags => fn(&Legend, Tile) -> Option<&[String]>;
    Legend::has_tag => fn(&Legend, Tile, &str) -> bool;
    MetricSpec::new => fn(&'static str, String) -> MetricSpec;
    MetricSpec::at_least => fn(MetricSpec, f64) -> MetricSpec;
    MetricSpec::at_most => fn(MetricSpec, f64) -> MetricSpec;
    MetricSpec::between => fn(MetricSpec, f64, f64) -> MetricSpec;
    MetricSpec::on_request => fn(MetricSpec) -> MetricSpec;
    MetricSpec::option => fn(MetricSpec, &str, &str) -> MetricSpec;
    MetricSpec::file_option => fn(MetricSpec, &str, &str) -> MetricSpec;
    ParamSpec::float => fn(&str, f64, f64, f64) -> ParamSpec;
    ParamSpec::log_float => fn(&str, f64, f64, f64) -> ParamSpec;
    ParamSpec::int => fn(&str, i64, i64, i64) -> ParamSpec;
    ParamSpec::bool => fn(&str, bool) -> ParamSpec;
    ParamSpec::choice => fn(&str, &[&str], usize) -> ParamSpec;
    ParamSpec::with_doc => fn(ParamSpec, &str) -> ParamSpec;
    ParamSpec::fixed => fn(ParamSpec) -> ParamSpec;
    ParamSpec::value => fn(&ParamSpec, f64) -> Value;
    Picture::from_fn => fn(usize, usize, fn(usize, usize) -> [u8; 3]) -> Picture;
    Picture::width => fn(&Picture) -> usize;
    Picture::height => fn(&Picture) -> usize;
    Picture::pixels => fn(&Picture) -> &[Rgb];
    Picture::set => fn(&mut Picture, usize, usize, Rgb);
    Prepared::new => fn(u8) -> Prepared;
    Prepared::get => fn(&Prepared) -> Option<Arc<u8>>;
    Rng::new => fn(u64) -> Rng;
    Rng::next_u32 => fn(&mut Rng) -> u32;
    Rng::next_u64 => fn(&mut Rng) -> u64;
    Rng::fill_bytes => fn(&mut Rng, &mut [u8]);
    Rng::unit => fn(&mut Rng) -> f64;
    Rng::uniform => fn(&mut Rng, f64, f64) -> f64;
    Rng::chance => fn(&mut Rng, f64) -> bool;
    Rng::index => fn(&mut Rng, usize) -> usize;
    Rng::int => fn(&mut Rng, RangeInclusive<i64>) -> i64;
    Rng::normal => fn(&mut Rng) -> f64;
    Rng::shuffle => fn(&mut Rng, &mut [u8]);
    Shared::get_or_compute => fn(&mut Shared, fn(&mut Shared) -> u8) -> Rc<u8>;
    Tile::from_number => fn(i64) -> Option<Tile>;
    Tile::as_char => fn(Tile) -> Option<char>;
    Tile::as_number => fn(Tile) -> Option<i64>;
    TileGrid::new => fn(usize, usize) -> TileGrid;
    TileGrid::from_fn => fn(usize, usize, fn(usize, usize) -> bool) -> TileGrid;
    TileGrid::from_tiles => fn(usize, Vec<Tile>, Arc<Legend>) -> Result<TileGrid>;
    TileGrid::width => fn(&TileGrid) -> usize;
    TileGrid::height => fn(&TileGrid) -> usize;
    TileGrid::is_solid => fn(&TileGrid, usize, usize) -> bool;
    TileGrid::set_solid => fn(&mut TileGrid, usize, usize, bool);
    TileGrid::tile => fn(&TileGrid, usize, usize) -> Tile;
    TileGrid::legend => fn(&TileGrid) -> &Arc<Legend>;
    Value::as_f64 => fn(&Value) -> Option<f64>;
    InputKind::Text => fn(Vec<String>) -> InputKind;
    Input::Levels => fn(Vec<TileGrid>) -> Input;
    Input::Preset => fn(String) -> Input;
    ParamKind::Choice => fn(Vec<String>) -> ParamKind;
    Value::Float => fn(f64) -> Value;
    Value::Int => fn(i64) -> Value;
    Value::Bool => fn(bool) -> Value;
    Value::Choice => fn(String) -> Value;
}

const _: &str = Legend::SOLID;
const _: fn(&Legend) -> Vec<(Tile, &[String])> = |legend| legend.iter().collect();
const _: fn(Inputs) -> std::collections::BTreeMap<String, Input> = |inputs| inputs;
const _: fn(Input) -> Option<[String; 2]> =
    |input| if let Input::Text { name, text, .. } = input { Some([name, text]) } else { None };
const _: fn() -> [InputKind; 1] = || [InputKind::Levels];
const _: fn() -> [ParamKind; 4] = || [ParamKind::Float, ParamKind::LogFloat, ParamKind::Int, ParamKind::Bool];

implements! {
    [Debug + Clone + Send + Sync]: [Input, Prepared, Rng];
    [Debug + Clone + Send + Sync + PartialEq]: [MetricSpec, ParamSpec, Value];
    [Debug + Clone + Send + Sync + Eq]: [
        Error, Export, InputKind, InputSpec, Legend, MetricOption, ParamKind, Picture, Tile, TileGrid,
    ];
    [Debug + Default]: [Legend, Prepared, Shared];
    [Display]: [Tile, TileGrid, Value];
    [std::error::Error + From<String> + From<&'static str> + From<std::io::Error>]: [Error];
    [Copy + Ord + Hash + From<char>]: [Tile];
    [Artifact]: [TileGrid];
    [Serialize]: [Value];
}
