//! The XML form of Tiled maps.

use pcgkit_core::{Error, Result, bail};
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::tiled::{Chunk, Layer, Map};
use super::tileset;
use crate::io::limits;
use crate::io::xml::{self, not_xml};

/// The map in a `.tmx` file.
pub fn parse(text: &str) -> Result<Map> {
    xml::with_reader(text, read)
}

fn read(reader: &mut Reader<&[u8]>) -> Result<Map> {
    let mut map = Map::default();
    let mut open: Vec<BytesStart> = Vec::new();
    loop {
        let is_in_data = open.iter().rev().take(3).any(|element| is(element, "layer"))
            && open.last().is_some_and(|element| is(element, "data") || is(element, "chunk"));
        match reader.read_event().map_err(not_xml)? {
            Event::Start(element) => {
                if open.len() == limits::NESTING {
                    bail!("elements are nested past the limit of {}", limits::NESTING);
                }
                match open.last() {
                    None if !is(&element, "map") => bail!("a Tiled map starts with <map>"),
                    None => {
                        map.orientation = attribute(&element, "orientation")?.unwrap_or_default();
                        map.is_infinite = attribute(&element, "infinite")?.is_some_and(|flag| flag == "1");
                    }
                    Some(parent) if is(parent, "map") && is(&element, "tileset") => {
                        let tileset = xml::read_element(reader, &element, open.len())?;
                        let text = |key| tileset.attribute(key).unwrap_or_default();
                        let first_id = text("firstgid").trim().parse().unwrap_or(1);
                        map.add_tileset(first_id, text("name"), text("source"), tileset::from_xml(&tileset));
                        continue;
                    }
                    Some(_) => start(&mut map, &open, &element, is_in_data)?,
                }
                open.push(element);
            }
            Event::Text(data) if is_in_data => append(&mut map, &data.xml10_content()),
            Event::CData(data) if is_in_data => append(&mut map, &data.xml10_content()),
            Event::End(_) => drop(open.pop()),
            Event::Eof if open.is_empty() => return Ok(map),
            Event::Eof => bail!("the file ends before </map>"),
            _ => {}
        }
    }
}

fn start(map: &mut Map, open: &[BytesStart], element: &BytesStart, is_in_data: bool) -> Result<()> {
    let text = |key| Ok::<_, Error>(attribute(element, key)?.unwrap_or_default());
    let chunk = || Chunk::new(|key| attribute(element, key), String::new());
    if is(element, "layer") {
        let mut name = String::new();
        for group in open.iter().filter(|outer| is(outer, "group")) {
            name += &format!("{}/", attribute(group, "name")?.unwrap_or_default());
        }
        map.layers.push(Layer { name: name + &text("name")?, chunks: vec![chunk()?], ..Layer::default() });
    } else if is_in_data && is(element, "tile") {
        append(map, &format!("{},", attribute(element, "gid")?.as_deref().unwrap_or("0")));
    } else if let Some(layer) = map.layers.last_mut() {
        if open.last().is_some_and(|parent| is(parent, "layer")) && is(element, "data") {
            layer.encoding = text("encoding")?;
            layer.compression = text("compression")?;
        } else if is_in_data && is(element, "chunk") {
            // The chunks of an infinite map take the place of the layer's own data.
            layer.chunks.pop_if(|chunk| chunk.data.trim().is_empty());
            layer.chunks.push(chunk()?);
            map.is_infinite = true;
        }
    }
    Ok(())
}

fn append(map: &mut Map, data: &str) {
    if let Some(chunk) = map.layers.last_mut().and_then(|layer| layer.chunks.last_mut()) {
        chunk.data.push_str(data);
    }
}

fn is(element: &BytesStart, name: &str) -> bool {
    element.local_name().as_ref() == name
}

fn attribute(element: &BytesStart, key: &str) -> Result<Option<String>> {
    let Some(attribute) = element.try_get_attribute(key).map_err(not_xml)? else { return Ok(None) };
    Ok(Some(attribute.normalized_value(XmlVersion::Implicit1_0).map_err(not_xml)?.into_owned()))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::Remarks;
    use crate::io::testing::{assert_refused, damaged_text, seeded};
    use crate::kinds::grid::raw::RawLevel;

    /// The ids 1, 0, 1 flipped and 12, packed by Python's `struct`, `zlib` and `gzip`.
    const ENCODED: [&str; 5] = [
        "<data encoding=\"csv\">\n1,0,\n2147483649,12\n</data>",
        "<data><tile gid=\"1\"/><tile/><tile gid=\"2147483649\"/><tile gid=\"12\"/></data>",
        "<data encoding=\"base64\">\n  AQAAAAAAAAABAACADAAAAA==\n</data>",
        "<data encoding=\"base64\" compression=\"zlib\">eJxjZIAARgaGBh4gDQAC2ACP</data>",
        "<data encoding=\"base64\" compression=\"gzip\">H4sIAAAAAAACA2NkgABGBoYGHiANAHDVSXUQAAAA</data>",
    ];

    fn map(data: &str) -> String {
        let tileset = "<tileset source=\"absent.tsx\"><tile id=\"3\"/></tileset>";
        format!(
            "<?xml version=\"1.0\"?>\n<map>{tileset}<layer name=\"A &amp; B\" width=\"2\" height=\"2\">{data}</layer></map>"
        )
    }

    fn level(text: &str) -> Result<RawLevel> {
        parse(text)?.level(Some("A & B"), &mut Remarks::default())
    }

    #[test]
    fn every_encoding_gives_the_same_tiles() {
        for data in ENCODED {
            assert_eq!(level(&map(data)).unwrap().sketch(), "1 0/1 12", "{data}");
        }
    }

    #[test]
    fn chunks_are_joined() {
        let chunk = |x: i32, ids: &str| format!("\n<chunk x=\"{x}\" y=\"0\" width=\"2\" height=\"1\">{ids}</chunk>");
        let data = format!("<data encoding=\"csv\">{}{}\n</data>", chunk(-2, "0,4"), chunk(0, "0,5"));
        assert_eq!(level(&map(&data)).unwrap().sketch(), "4 0 5");
    }

    #[test]
    fn an_empty_layer_is_as_large_as_the_others() {
        let floor = r#"<layer width="1" height="1"><data encoding="csv"><chunk x="4" y="0" width="3" height="1">0,2,2</chunk></data></layer>"#;
        let text = map("<data encoding=\"csv\"/>").replace("<map>", &format!("<map infinite=\"1\">{floor}"));
        assert_eq!(level(&text).unwrap().sketch(), "0 0");
    }

    #[test]
    fn faults_are_explained() {
        assert_refused(level(&map(&ENCODED[3].replace("zlib", "zstd"))), "its data is damaged");
        assert_refused(level(map(ENCODED[0]).trim_end_matches("</map>")), "line 5: the file ends before </map>");
        assert_refused(level(&map(&"<a>".repeat(100_000))), "nested past the limit");
        assert_refused(level(&map(ENCODED[3]).replace("\"2\"", "\"99999\"")), "past the limit");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in (0..ENCODED.len()).prop_flat_map(|index| damaged_text(&map(ENCODED[index])))) {
            prop_assert!(level(&text).map_or(true, |level| level.is_rectangle()));
        }
    }
}
