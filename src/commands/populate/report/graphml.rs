//! The social graph as GraphML: a node for each character, and a directed edge for each relation.

use std::io::{self, BufWriter, Write};

use pcgkit_plot::escape_xml;
use pcgkit_world::{Society, World};

const HEAD: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="s" for="node" attr.name="settlement" attr.type="int"/>
<key id="n" for="node" attr.name="settlement_name" attr.type="string"/>
<key id="p" for="node" attr.name="prototype" attr.type="string"/>
<key id="d" for="node" attr.name="district" attr.type="string"/>
<key id="a" for="edge" attr.name="attitude" attr.type="string"/>
<key id="r" for="edge" attr.name="reason" attr.type="string"/>
<graph id="characters" edgedefault="directed">
"#;

pub(super) fn write(world: &World, society: &Society, file: impl Write) -> io::Result<()> {
    let data = |key: &str, text: &str| format!("<data key=\"{key}\">{}</data>", escape_xml(text));
    let mut file = BufWriter::with_capacity(1 << 18, file);
    let mut first = itoa::Buffer::new();
    let mut second = itoa::Buffer::new();
    file.write_all(HEAD.as_bytes())?;
    // Neighbours in the list differ in their ids alone, so the rest of a line is made once.
    let mut previous = None;
    let mut rest = String::new();
    for (id, character) in society.characters().enumerate() {
        if previous.replace(character) != Some(character) {
            let home = &world.settlements()[character.settlement];
            rest = data("s", &home.id.to_string())
                + &data("n", &home.name)
                + &data("p", &world.prototype_of(character.settlement).name)
                + &data("d", &world.design().districts[character.district].name);
        }
        for part in ["<node id=\"", first.format(id), "\">", &rest, "</node>\n"] {
            file.write_all(part.as_bytes())?;
        }
    }
    let reasons = society.reasons().iter();
    let rests: Vec<String> = reasons
        .map(|reason| format!("\">{}{}</edge>\n", data("a", reason.attitude.word()), data("r", &reason.text)))
        .collect();
    for contact in society.contacts() {
        let parts = [
            "<edge source=\"",
            first.format(contact.from),
            "\" target=\"",
            second.format(contact.to),
            &rests[contact.reason],
        ];
        for part in parts {
            file.write_all(part.as_bytes())?;
        }
    }
    file.write_all(b"</graph>\n</graphml>\n")?;
    file.flush()
}
