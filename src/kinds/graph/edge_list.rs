//! Graphs with a line for each edge, or for each node and its neighbours.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::raw::{Attributes, Builder, RawGraph, pairs, value_of};
use crate::io::delimited::Delimited;
use crate::io::{Remarks, json};
use crate::{Result, bail};

/// What a header calls the two ends.
const ENDS: [[&str; 2]; 6] =
    [["source", "target"], ["from", "to"], ["src", "dst"], ["u", "v"], ["node1", "node2"], ["parent", "child"]];

#[derive(Clone, Copy)]
pub(super) struct ListOptions<'a> {
    pub is_directed: Option<bool>,
    /// Whether all cells after the first are its neighbours.
    pub is_adjacency: bool,
    pub chosen: Option<&'a [String]>,
}

/// Whether it can hardly be a level: each line is two different nodes, of which there are too many for tiles.
pub(super) fn is_edge_list(text: &str) -> bool {
    let mut nodes = BTreeSet::new();
    let mut count = 0;
    for line in text.lines().map(str::trim).filter(|line| is_data(line)) {
        let before_data = line.split_once(" {").map_or(line, |(ends, _)| ends);
        match Vec::from_iter(before_data.split_whitespace())[..] {
            [from, to] if [from, to].iter().all(|id| id.parse::<u32>().is_ok()) || line.ends_with('}') => {
                nodes.extend([from, to])
            }
            [from, "->" | "--", to] if from.starts_with(char::is_alphanumeric) => nodes.extend([from, to]),
            _ => return false,
        }
        count += 1;
    }
    count >= 3 && nodes.len() >= 4
}

fn is_data(line: &str) -> bool {
    !line.is_empty() && !line.starts_with(['#', '%', '`']) && !line.starts_with("//")
}

/// One line's cells, with the attributes that NetworkX writes after them.
struct Line {
    number: usize,
    cells: Vec<String>,
    attributes: Attributes,
}

pub(super) fn parse(text: &str, options: ListOptions, remarks: &mut Remarks) -> Result<RawGraph> {
    let mut lines = cut(text)?;
    let has_arrows = lines.iter().any(|line| line.cells.get(1).is_some_and(|cell| cell == "->"));
    let header = take_header(&mut lines);
    if options.is_directed.is_none() && !has_arrows {
        remarks.note("it is read as a list of edges that lead both ways; `:directed=true` says otherwise");
    }
    let mut builder = Builder::new(options.is_directed.unwrap_or(has_arrows), options.chosen);
    for Line { number, mut cells, mut attributes } in lines {
        let is_two_way = cells.get(1).is_some_and(|cell| cell == "--");
        let is_chain = is_two_way || cells.get(1).is_some_and(|cell| cell == "->");
        cells.retain(|cell| cell != "->" && cell != "--");
        if let Some((names, first_columns)) = &header {
            cells.resize(cells.len().max(names.len()), String::new());
            attributes.extend(names.iter().cloned().zip(cells.iter().map(|cell| value_of(cell))));
            cells = first_columns.iter().map(|&column| cells[column].clone()).filter(|cell| !cell.is_empty()).collect();
        } else if !options.is_adjacency && !is_chain && cells.len() > 2 {
            let (weights, words): (Vec<String>, Vec<String>) =
                cells.drain(2..).partition(|cell| cell.parse::<f64>().is_ok());
            if weights.len() > 1 {
                bail!(
                    "line {number} has more numbers than two nodes and a weight; a list of neighbours needs the extension .adjlist, and a matrix is not read"
                );
            }
            attributes.push(("tags".into(), words.join(",").into()));
        }
        let nodes: Vec<usize> = cells.iter().map(|id| builder.node(id)).collect::<Result<_>>()?;
        for later in 1..nodes.len() {
            let from = if is_chain { nodes[later - 1] } else { nodes[0] };
            builder.edge([from, nodes[later]], is_two_way, pairs(&attributes))?;
        }
    }
    Ok(builder.finish(remarks))
}

fn cut(text: &str) -> Result<Vec<Line>> {
    let first = text.lines().map(str::trim).find(|line| is_data(line)).unwrap_or_default();
    let mut lines = Vec::new();
    let outside_brackets = first.split(['{', '(']).next().unwrap_or_default();
    if outside_brackets.contains([',', ';', '\t'])
        && !first.ends_with('}')
        && text.lines().any(|line| line.contains([',', ';', '\t']))
    {
        for row in Delimited::with_any_delimiter(text).rows() {
            let row = row?;
            if is_data(&row.cells().collect::<String>()) {
                lines.push(Line {
                    number: row.line,
                    cells: row.cells().map(String::from).collect(),
                    attributes: Vec::new(),
                });
            }
        }
        return Ok(lines);
    }
    for (number, line) in (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| is_data(line)) {
        let line = line.split_once(" #").map_or(line, |(data, _)| data);
        let (ends, data) = line.split_at(line.find('{').unwrap_or(line.len()));
        let attributes = match json::parse_python(data) {
            Some(Json::Object(fields)) => fields.into_iter().collect(),
            _ if data.is_empty() => Vec::new(),
            _ => bail!("line {number}: its attributes are not plain texts, numbers and lists"),
        };
        // The nodes of a lattice are written as `(0, 1)`.
        let ends = if ends.contains('(') { ends.replace(", ", "\0") } else { ends.replace(',', " ") };
        lines.push(Line {
            number,
            cells: ends.split_whitespace().map(|cell| cell.replace('\0', ",")).collect(),
            attributes,
        });
    }
    Ok(lines)
}

/// The names of the columns, and the columns of the two ends. A title above them is dropped too.
fn take_header(lines: &mut Vec<Line>) -> Option<(Vec<String>, [usize; 2])> {
    let (place, columns) = lines.iter().take(5).enumerate().find_map(|(place, line)| {
        let column = |name: &str| line.cells.iter().position(|cell| cell.eq_ignore_ascii_case(name));
        Some((place, ENDS.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))?))
    })?;
    let header = lines.drain(..=place).next_back()?.cells;
    lines.retain(|line| line.cells != header);
    Some((header, columns))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, damaged_text, seeded};

    fn read(text: &str, is_adjacency: bool) -> Result<String> {
        Ok(parse(text, ListOptions { is_directed: None, is_adjacency, chosen: None }, &mut Remarks::default())?
            .sketch())
    }

    #[test]
    fn every_dialect_is_read() {
        let cases = [
            ("# made by hand\n0 1 0.5\n2\n", "0 1 2; 0-1"),
            ("(0, 0) (0, 1) {'weight': 2, 'lock': True}\n", "(0,0) (0,1); (0,0)-(0,1)[lock]"),
            ("a -> b -> c\nc -- a\n", "a b c; a>b b>c c>a a>c"),
            ("great hall,b,lock\n", "great hall b; great hall-b[lock]"),
            (";Target;Source;type\n0;b;a;door\n", "a b; a-b[door]"),
        ];
        for (text, expected) in cases {
            assert_eq!(read(text, false).unwrap(), expected);
        }
        assert_eq!(read("0 1 2 3\n4\n", true).unwrap(), "0 1 2 3 4; 0-1 0-2 0-3");
        assert_refused(read("0 1 1 0\n", false), "a matrix is not read");
        assert!(is_edge_list("0 1\n1 2\n2 3\n") && !is_edge_list("0 1\n1 0\n1 1\n"));
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in prop_oneof![damaged_text("a b {'x': 1}\na -> c\n"), damaged_text("to,x,from\na,,b\n")]) {
            is_edge_list(&text);
            prop_assert!(read(&text, false).map_or(true, |sketch| sketch.contains(';')));
        }
    }
}
