//! Maps of the Tiled editor: what its XML and JSON forms share, and the JSON form.
//!
//! A map can be read without its tilesets. Where they are at hand, they say which tiles collide.

use std::io::Read;
use std::sync::Arc;

use base64::Engine;
use flate2::read::{GzDecoder, ZlibDecoder};
use pcgkit_core::{Error, Legend, Result, Tile, bail};
use serde_json::Value;

use super::tileset::{self, TileTags};
use super::{Request, choose_layer};
use crate::io::{Remarks, excerpt, limits, paths};
use crate::kinds::grid::numbering::Numbering;
use crate::kinds::grid::raw::RawLevel;
use crate::kinds::legend::Alphabet;

/// The top four bits of a tile id say how the tile is flipped and turned.
pub const ID_BITS: u32 = 0x0fff_ffff;

#[derive(Debug, Default)]
pub struct Map {
    pub orientation: String,
    pub is_infinite: bool,
    pub layers: Vec<Layer>,
    numbering: Numbering,
    /// The tilesets in files of their own, each with the id of its first tile.
    tileset_files: Vec<(u64, String)>,
}

/// A tile layer. It is decoded only if it is chosen.
#[derive(Debug, Default)]
pub struct Layer {
    /// With those of its groups in front, as in `Upstairs/Walls`.
    pub name: String,
    pub encoding: String,
    pub compression: String,
    /// One in a finite map, and any number in an infinite one.
    pub chunks: Vec<Chunk>,
}

#[derive(Debug, Default)]
pub struct Chunk {
    pub x: i32,
    pub y: i32,
    pub width: usize,
    pub height: usize,
    /// Base64, or ids with commas between them.
    pub data: String,
}

/// A tile with its place in the map.
struct PlacedTile {
    x: i64,
    y: i64,
    tile: Tile,
}

impl Map {
    /// Notes a tileset by its name, or else by that of its file, whose path differs from map to map.
    pub fn add_tileset(&mut self, first_id: u64, name: &str, source: &str, tags: TileTags) {
        let file = source.rsplit(['/', '\\']).next().unwrap_or_default();
        let stem = file.rsplit_once('.').map_or(file, |(stem, _)| stem);
        self.numbering.tilesets.push((first_id, if name.is_empty() { stem } else { name }.into()));
        if !source.is_empty() {
            self.tileset_files.push((first_id, source.into()));
        }
        self.add_tags(first_id, tags);
    }

    fn add_tags(&mut self, first_id: u64, tags: TileTags) {
        for (id, tags) in tags.into_iter().filter(|(_, tags)| !tags.is_empty()) {
            if tags.iter().any(|tag| tag == Legend::SOLID) {
                self.numbering.rule = Some("the tiles that collide by their tileset are solid");
            }
            let tile = i64::try_from(first_id.saturating_add(id)).ok().and_then(Tile::from_number);
            self.numbering.names.extend(tile.map(|tile| (tile, tags)));
        }
    }

    /// The layer that is asked for, with what the tilesets beside the map say of its tiles.
    pub fn read(mut self, request: &Request, remarks: &mut Remarks) -> Result<RawLevel> {
        for (first_id, source) in std::mem::take(&mut self.tileset_files) {
            let path = paths::folder_of(request.path).join(source);
            self.add_tags(first_id, tileset::from_file(&path, request.base, remarks));
        }
        self.level(request.layer, remarks)
    }

    /// The tile ids of one layer. An infinite map reaches as far as the tiles of all its layers do.
    pub fn level(&self, layer: Option<&str>, remarks: &mut Remarks) -> Result<RawLevel> {
        let names: Vec<&str> = self.layers.iter().map(|layer| layer.name.as_str()).collect();
        let layer = &self.layers[choose_layer(&names, layer, "tile")?];
        if ["hexagonal", "staggered"].contains(&self.orientation.as_str()) {
            remarks.warn(format!("the map is {}, but its tiles are measured as a square grid", self.orientation));
        }
        let level = match &layer.chunks[..] {
            [whole] if !self.is_infinite => {
                layer.tiles(whole).map(|tiles| RawLevel::new(Alphabet::Numbers, whole.width, tiles))
            }
            _ => layer.joined_chunks(self.bounds()?),
        };
        let level = level.map_err(|error| layer.blame(error))?;
        Ok(RawLevel { is_layer: true, numbering: Some(Arc::new(self.numbering.clone())), ..level })
    }

    /// The least and the greatest column and row that any layer has a tile in.
    fn bounds(&self) -> Result<[[i64; 2]; 2]> {
        let areas =
            self.layers.iter().flat_map(|layer| &layer.chunks).map(|chunk| chunk.width.saturating_mul(chunk.height));
        if areas.fold(0, usize::saturating_add) > limits::LEVEL_TILES {
            bail!("its chunks are past the limit of {} tiles", limits::LEVEL_TILES);
        }
        let mut low = [i64::MAX; 2];
        let mut high = [i64::MIN; 2];
        for layer in &self.layers {
            layer
                .for_each_filled(|PlacedTile { x, y, .. }| {
                    low = [low[0].min(x), low[1].min(y)];
                    high = [high[0].max(x), high[1].max(y)];
                })
                .map_err(|error| layer.blame(error))?;
        }
        if low > high {
            bail!("the map is infinite, and none of its layers has a tile");
        }
        Ok([low, high])
    }
}

impl Layer {
    fn blame(&self, error: Error) -> Error {
        error.context(format_args!("layer {}", excerpt(&self.name)))
    }

    /// An empty layer has no chunks, or one without data.
    fn for_each_filled(&self, mut visit: impl FnMut(PlacedTile)) -> Result<()> {
        for chunk in self.chunks.iter().filter(|chunk| !["", "null"].contains(&chunk.data.trim())) {
            chunk.place(&self.tiles(chunk)?).filter(|placed| placed.tile != '0'.into()).for_each(&mut visit);
        }
        Ok(())
    }

    fn joined_chunks(&self, [[left, top], [right, bottom]]: [[i64; 2]; 2]) -> Result<RawLevel> {
        let [width, height] = [right - left + 1, bottom - top + 1].map(|side| side as usize);
        let mut tiles = vec![Tile::from('0'); limits::level_area(width, height)?];
        self.for_each_filled(|PlacedTile { x, y, tile }| {
            tiles[(y - top) as usize * width + (x - left) as usize] = tile
        })?;
        Ok(RawLevel::new(Alphabet::Numbers, width, tiles))
    }

    fn tiles(&self, chunk: &Chunk) -> Result<Vec<Tile>> {
        let area = limits::level_area(chunk.width, chunk.height)?;
        let ids: Vec<u32> = match self.encoding.as_str() {
            "base64" => {
                self.unpack(&chunk.data, 4 * area)?.as_chunks().0.iter().copied().map(u32::from_le_bytes).collect()
            }
            "csv" | "" => {
                let cells = chunk.data.split(|between: char| between == ',' || between.is_whitespace());
                let id = |cell: &str| cell.parse().map_err(|_| format!("{} is not a tile id", excerpt(cell)).into());
                cells.filter(|cell| !cell.is_empty()).map(id).take(area + 1).collect::<Result<_>>()?
            }
            other => bail!("the encoding {} is unknown", excerpt(other)),
        };
        if ids.len() != area {
            let found = if ids.len() > area { "more".into() } else { format!("only {}", ids.len()) };
            bail!("it is {} by {} tiles, but its data has {found}", chunk.width, chunk.height);
        }
        Ok(ids.into_iter().filter_map(|id| Tile::from_number((id & ID_BITS).into())).collect())
    }

    /// Stops just past `expected` bytes, so that a small file cannot unpack to a huge one.
    fn unpack(&self, data: &str, expected: usize) -> Result<Vec<u8>> {
        let broken = |error: &dyn std::fmt::Display| Error::new(format_args!("its data is damaged: {error}"));
        let letters: String = data.split_whitespace().collect();
        let packed = base64::engine::general_purpose::STANDARD.decode(letters).map_err(|error| broken(&error))?;
        let reader: Box<dyn Read> = match self.compression.as_str() {
            "" => Box::new(&packed[..]),
            "zlib" => Box::new(ZlibDecoder::new(&packed[..])),
            "gzip" => Box::new(GzDecoder::new(&packed[..])),
            "zstd" => Box::new(ruzstd::decoding::StreamingDecoder::new(&packed[..]).map_err(|error| broken(&error))?),
            other => bail!("the compression {} is unknown", excerpt(other)),
        };
        let mut bytes = Vec::new();
        reader.take(expected as u64 + 4).read_to_end(&mut bytes).map_err(|error| broken(&error))?;
        Ok(bytes)
    }
}

/// Whether a JSON document is a Tiled map.
pub fn is_map(document: &Value) -> bool {
    document["layers"]
        .as_array()
        .is_some_and(|layers| document["type"] == "map" || layers.iter().any(|layer| layer["type"].is_string()))
}

/// The map in a `.tmj` file.
pub fn from_json(document: &Value) -> Result<Map> {
    let mut map =
        Map { orientation: text(document, "orientation"), is_infinite: document["infinite"] == true, ..Map::default() };
    for tileset in document["tilesets"].as_array().into_iter().flatten() {
        let first_id = tileset["firstgid"].as_u64().unwrap_or(1);
        map.add_tileset(first_id, &text(tileset, "name"), &text(tileset, "source"), tileset::from_json(tileset));
    }
    collect_layers(document, "", &mut map.layers)?;
    Ok(map)
}

fn collect_layers(group: &Value, prefix: &str, layers: &mut Vec<Layer>) -> Result<()> {
    for layer in group["layers"].as_array().into_iter().flatten() {
        let name = format!("{prefix}{}", text(layer, "name"));
        collect_layers(layer, &format!("{name}/"), layers)?;
        if layer["type"] == "tilelayer" {
            let chunks = layer["chunks"].as_array().map_or(std::slice::from_ref(layer), Vec::as_slice);
            layers.push(Layer {
                name,
                encoding: text(layer, "encoding"),
                compression: text(layer, "compression"),
                chunks: chunks.iter().map(chunk).collect::<Result<_>>()?,
            });
        }
    }
    Ok(())
}

fn chunk(object: &Value) -> Result<Chunk> {
    let data = match &object["data"] {
        Value::String(data) => data.clone(),
        ids => ids.to_string().trim_matches(['[', ']']).to_owned(),
    };
    Chunk::new(|key| Ok(object.get(key).map(Value::to_string)), data)
}

impl Chunk {
    /// Its tiles, given row by row, with their places.
    fn place(&self, tiles: &[Tile]) -> impl Iterator<Item = PlacedTile> {
        tiles.iter().enumerate().map(|(index, &tile)| PlacedTile {
            x: i64::from(self.x) + (index % self.width) as i64,
            y: i64::from(self.y) + (index / self.width) as i64,
            tile,
        })
    }

    /// A chunk whose place and size are looked up by name.
    pub fn new(property: impl Fn(&str) -> Result<Option<String>>, data: String) -> Result<Self> {
        fn whole<T: std::str::FromStr>(key: &str, value: Option<String>) -> Result<T> {
            let value = value.ok_or_else(|| format!("a tile layer has no `{key}`"))?;
            value.trim().parse().map_err(|_| format!("a tile layer's `{key}` cannot be {}", excerpt(&value)).into())
        }
        let position = |key| whole(key, property(key)?.or(Some("0".into())));
        let size = |key| whole(key, property(key)?);
        Ok(Self { x: position("x")?, y: position("y")?, width: size("width")?, height: size("height")?, data })
    }
}

fn text(object: &Value, key: &str) -> String {
    object[key].as_str().unwrap_or_default().to_owned()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::json;
    use crate::io::testing::{assert_refused, damaged_text, seeded};

    const LAYERED: &str = r#"{"layers": [
        {"type": "tilelayer", "name": "Walls", "width": 2, "height": 2, "data": [1, 0, 2147483649, 1610612748]},
        {"type": "objectgroup", "name": "Things"},
        {"type": "group", "name": "Up", "layers": [{"type": "tilelayer", "name": "Floor", "width": 1, "height": 1, "data": [3]}]}]}"#;
    const INFINITE: &str = r#"{"infinite": true, "layers": [{"type": "tilelayer", "chunks": [
        {"x": -2, "y": -2, "width": 2, "height": 2, "data": [0, 0, 0, 5]},
        {"x": 0, "y": 0, "width": 2, "height": 2, "data": [0, 6, 0, 0]}]}]}"#;

    fn read(text: &str, layer: Option<&str>) -> Result<RawLevel> {
        from_json(&json::parse(text)?)?.level(layer, &mut Remarks::default())
    }

    #[test]
    fn a_layer_is_chosen_by_name_and_flips_are_masked() {
        assert_eq!(read(LAYERED, Some("walls")).unwrap().sketch(), "1 0/1 12");
        assert_eq!(read(LAYERED, Some("Floor")).unwrap().sketch(), "3");
        assert_refused(read(LAYERED, None), "several tile layers (Walls, Up/Floor); choose one, as in `:layer=Walls`");
        assert_refused(read(LAYERED, Some("Wals")), "did you mean `Walls`?");
    }

    #[test]
    fn an_infinite_map_is_cut_to_its_tiles() {
        assert_eq!(read(INFINITE, None).unwrap().sketch(), "5 0 0/0 0 6");
        assert_refused(read(&INFINITE.replace("-2", "-2000000000"), None), "past the limit");
    }

    #[test]
    fn data_must_fill_the_layer() {
        assert_refused(read(&LAYERED.replace("[3]", "[3, 4]"), Some("Floor")), "1 by 1 tiles, but its data has more");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(layered in damaged_text(LAYERED), infinite in damaged_text(INFINITE)) {
            let levels = [read(&layered, Some("Walls")), read(&infinite, None)];
            prop_assert!(levels.iter().flatten().all(RawLevel::is_rectangle));
        }
    }
}
