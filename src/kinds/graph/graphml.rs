//! GraphML. The nodes of a nested graph join the one around it, and a node that only groups others is left out.

use std::collections::HashSet;

use super::raw::{Attributes, Builder, RawGraph, pairs, value_of};
use crate::io::xml::{self, Element};
use crate::io::{Remarks, excerpt};
use crate::{Result, bail};

/// Each graph of the text.
pub(super) fn parse(text: &str, chosen: Option<&[String]>, remarks: &mut Remarks) -> Result<Vec<RawGraph>> {
    let root = xml::parse(text)?;
    if root.name != "graphml" || root.children_called("graph").next().is_none() {
        bail!("GraphML has a <graph> inside <graphml>");
    }
    root.children_called("graph").map(|graph| read_graph(&root, graph, chosen, remarks)).collect()
}

#[derive(Default)]
struct Parts<'a> {
    nodes: Vec<&'a Element>,
    /// Each with whether it is directed.
    edges: Vec<(&'a Element, bool)>,
}

impl<'a> Parts<'a> {
    fn collect(&mut self, graph: &'a Element) -> Result<()> {
        let is_directed = graph.attribute("edgedefault") == Some("directed");
        for child in &graph.children {
            match child.name.as_str() {
                "node" => {
                    self.nodes.push(child);
                    child.children_called("graph").try_for_each(|inner| self.collect(inner))?;
                }
                "edge" => self.edges.push((child, child.attribute("directed").map_or(is_directed, is_true))),
                "hyperedge" => bail!("it has a <hyperedge>, and pcgkit knows only edges with two ends"),
                _ => {}
            }
        }
        Ok(())
    }
}

fn is_true(text: &str) -> bool {
    text.trim() == "1" || text.trim().eq_ignore_ascii_case("true")
}

fn read_graph(root: &Element, graph: &Element, chosen: Option<&[String]>, remarks: &mut Remarks) -> Result<RawGraph> {
    let mut parts = Parts::default();
    parts.collect(graph)?;
    let mut builder = Builder::new(parts.edges.iter().any(|&(_, is_directed)| is_directed), chosen);
    let ends = parts.edges.iter().flat_map(|(edge, _)| ["source", "target"].map(|end| edge.attribute(end)));
    let joined: HashSet<&str> = ends.flatten().collect();
    for node in &parts.nodes {
        let id = node.attribute("id").ok_or("a <node> has no `id`")?;
        if node.children_called("graph").next().is_some() && !joined.contains(id) {
            remarks.note("nodes that only group others are left out");
            continue;
        }
        let place = builder.node(id)?;
        builder.describe(place, pairs(&attributes(root, node)));
    }
    let declared = builder.node_count();
    for &(edge, is_directed) in &parts.edges {
        let mut end =
            |name: &str| builder.node(edge.attribute(name).ok_or_else(|| format!("an <edge> has no `{name}`"))?);
        let ends = [end("source")?, end("target")?];
        builder.edge(ends, !is_directed, pairs(&attributes(root, edge)))?;
    }
    if builder.node_count() > declared {
        remarks.warn(format!("an edge ends at {}, which is no <node>; it was added", excerpt(builder.id(declared))));
    }
    Ok(builder.finish(remarks))
}

/// Its value of each key, or else the key's default. yEd keeps a label among its graphics.
fn attributes(root: &Element, owner: &Element) -> Attributes {
    let mut attributes = Vec::new();
    let is_for_owner =
        |key: &&Element| key.attribute("for").is_none_or(|domain| domain == "all" || domain == owner.name);
    for key in root.children_called("key").filter(is_for_owner) {
        let own = owner.children_called("data").find(|data| data.attribute("key") == key.attribute("id"));
        let Some(data) = own.or_else(|| key.find("default")) else { continue };
        let name = key.attribute("attr.name").or(key.attribute("id")).unwrap_or_default();
        attributes.push(match data.find("NodeLabel").or_else(|| data.find("EdgeLabel")) {
            Some(label) => ("label".into(), label.text.trim().into()),
            None if key.attribute("attr.type") == Some("boolean") => (name.into(), is_true(&data.text).into()),
            None if matches!(key.attribute("attr.type"), Some("int" | "long" | "float" | "double")) => {
                (name.into(), data.text.trim().parse().unwrap_or_default())
            }
            None => (name.into(), value_of(&data.text)),
        });
    }
    attributes
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, damaged_text, seeded};

    const NESTED: &str = r#"<graphml xmlns:y="y"><key id="t" for="node" attr.name="type"><default>room</default></key>
        <key id="l" for="edge" attr.name="lock" attr.type="boolean"/><key id="g" for="edge" yfiles.type="edgegraphics"/>
        <graph edgedefault="directed"><node id="a"><data key="t">R &amp; D</data></node>
        <node id="group"><graph><node id="b"/></graph></node>
        <edge source="a" target="b" directed="false"><data key="l">1</data></edge>
        <edge source="b" target="b"><data key="g"><y:Edge><y:EdgeLabel>up</y:EdgeLabel></y:Edge></data></edge></graph></graphml>"#;

    fn read(text: &str) -> Result<String> {
        Ok(parse(text, None, &mut Remarks::default())?[0].sketch())
    }

    #[test]
    fn defaults_groups_and_mixed_directions_are_read() {
        assert_eq!(read(NESTED).unwrap(), "a[R & D] b[room]; a>b[lock] b>a[lock] b>b[up]");
        assert_refused(read(&NESTED.replace("source=\"b\"", "")), "an <edge> has no `source`");
        assert_refused(read(&NESTED.replace("<node id=\"b\"/>", "<hyperedge/>")), "two ends");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in damaged_text(NESTED)) {
            prop_assert!(read(&text).map_or(true, |sketch| sketch.contains(';')));
        }
    }
}
