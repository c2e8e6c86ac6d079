//! A level as the JSON of a worker's reply, for the levels that a text file cannot hold.

use serde_json::{Map, Value as Json, json};

use super::{Place, TileGrid};

impl TileGrid {
    /// The keys `rows`, `grid` or `floors`, and then those of `entities`, `path` and `marks` that it has.
    #[doc(hidden)]
    pub fn to_json(&self) -> Map<String, Json> {
        let is_text = self.floors().all(Self::is_text);
        let mut floors: Vec<Json> = self.floors().map(|floor| rows(floor, is_text)).collect();
        let mut fields = Map::new();
        if floors.len() > 1 {
            fields.insert("floors".into(), floors.into());
        } else {
            fields.insert(if is_text { "rows" } else { "grid" }.into(), floors.remove(0));
        }
        let mut entities = Vec::new();
        for entity in self.entities() {
            let mut object = self.place_to_json(entity.place);
            object["tags"] = json!(entity.tags);
            if let Some(to) = entity.to {
                object["to"] = self.place_to_json(to);
            }
            entities.push(object);
        }
        let places = |places: &[Place]| places.iter().map(|&place| self.place_to_json(place)).collect();
        for (key, list) in [("entities", entities), ("path", places(self.path())), ("marks", places(self.marks()))] {
            if !list.is_empty() {
                fields.insert(key.into(), list.into());
            }
        }
        fields
    }

    /// The same as a file, with a line for each row and each entity, so that it can be read and compared as text.
    pub(super) fn to_json_text(&self) -> String {
        let lines = |list: &Json, indent: &str| {
            let items = list.as_array().into_iter().flatten().map(|item| format!("\n{indent}  {item}"));
            format!("[{}\n{indent}]", items.collect::<Vec<_>>().join(","))
        };
        let mut fields = Vec::new();
        for (key, list) in self.to_json() {
            let text = if key == "floors" {
                let floors = list.as_array().into_iter().flatten().map(|floor| lines(floor, "  "));
                format!("[{}]", floors.collect::<Vec<_>>().join(", "))
            } else {
                lines(&list, "  ")
            };
            fields.push(format!("\n  \"{key}\": {text}"));
        }
        format!("{{{}\n}}\n", fields.join(","))
    }

    fn place_to_json(&self, Place { x, y, floor }: Place) -> Json {
        if self.floor_count() > 1 || floor > 0 {
            json!({ "x": x, "y": y, "floor": floor })
        } else {
            json!({ "x": x, "y": y })
        }
    }
}

fn rows(floor: &TileGrid, is_text: bool) -> Json {
    let row = |y| -> Json {
        let tiles = (0..floor.width()).map(|x| floor.tile(x, y));
        if is_text {
            return tiles.filter_map(|tile| tile.as_char()).collect::<String>().into();
        }
        tiles.map(|tile| tile.as_number().map_or_else(|| tile.to_string().into(), Json::from)).collect()
    };
    (0..floor.height()).map(row).collect()
}
