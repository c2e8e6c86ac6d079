//! XML as a tree of elements, without namespaces.

use pcgkit_core::{Error, Result, bail};
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::limits;

#[derive(Debug, Default)]
pub struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// Its own, without that of its children.
    pub text: String,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.as_str())
    }

    pub fn children_called<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// The first element of this name at any depth below.
    pub fn find(&self, name: &str) -> Option<&Self> {
        self.children.iter().find_map(|child| if child.name == name { Some(child) } else { child.find(name) })
    }
}

/// Runs `read` on the text's events. An error gets the line at which reading stopped.
pub fn with_reader<T>(text: &str, read: impl FnOnce(&mut Reader<&[u8]>) -> Result<T>) -> Result<T> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    read(&mut reader).map_err(|error| {
        let before = &text.as_bytes()[..text.len().min(reader.buffer_position() as usize)];
        error.context(format_args!("line {}", before.iter().filter(|&&byte| byte == b'\n').count() + 1))
    })
}

/// The root of a document.
pub fn parse(text: &str) -> Result<Element> {
    with_reader(text, |reader| {
        loop {
            match reader.read_event().map_err(not_xml)? {
                Event::Start(start) => return read_element(reader, &start, 0),
                Event::Eof => bail!("it is not XML"),
                _ => {}
            }
        }
    })
}

/// The rest of the element whose start was just read, inside `depth` others.
pub fn read_element(reader: &mut Reader<&[u8]>, start: &BytesStart, depth: usize) -> Result<Element> {
    if depth >= limits::NESTING {
        bail!("elements are nested past the limit of {}", limits::NESTING);
    }
    let mut element = Element { name: start.local_name().as_ref().to_owned(), ..Element::default() };
    for attribute in start.attributes() {
        let attribute = attribute.map_err(not_xml)?;
        let value = attribute.normalized_value(XmlVersion::Implicit1_0).map_err(not_xml)?;
        element.attributes.push((attribute.key.as_ref().to_owned(), value.into_owned()));
    }
    loop {
        match reader.read_event().map_err(not_xml)? {
            Event::Start(child) => element.children.push(read_element(reader, &child, depth + 1)?),
            Event::Text(text) => element.text += &text.xml10_content(),
            Event::CData(text) => element.text += &text.xml10_content(),
            Event::GeneralRef(entity) => match entity.resolve_char_ref().map_err(not_xml)? {
                Some(character) => element.text.push(character),
                None => element.text += resolve_predefined_entity(&entity.xml10_content()).unwrap_or_default(),
            },
            Event::End(_) => return Ok(element),
            Event::Eof => bail!("the file ends before </{}>", element.name),
            _ => {}
        }
    }
}

pub fn not_xml(error: impl std::fmt::Display) -> Error {
    Error::new(format_args!("it is not valid XML: {error}"))
}
