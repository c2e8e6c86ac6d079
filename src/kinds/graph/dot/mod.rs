//! Graphviz's DOT language.
//!
//! It is parsed here because the crates for it either refuse `a -> {b c}` or are under the GPL.

mod tokens;

use self::tokens::{Token, Tokens};
use super::raw::{Attributes, Builder, RawGraph, pairs, value_of};
use crate::io::{Remarks, excerpt, limits};
use crate::{Result, bail};

/// Whether the text starts as a graph does.
pub(super) fn is_dot(text: &str) -> bool {
    let mut parser = Tokens::new(text);
    let first: Vec<Token> = (0..5).map_while(|_| parser.take().ok()).skip(1).collect();
    let is_sort = |token: &Token| ["graph", "digraph"].iter().any(|word| is_keyword(token, word));
    first.iter().take(2).any(is_sort) && first.contains(&Token::Sign('{'))
}

/// Each graph of the text.
pub(super) fn parse(text: &str, chosen: Option<&[String]>, remarks: &mut Remarks) -> Result<Vec<RawGraph>> {
    let mut tokens = Tokens::new(text);
    let mut read_all = || {
        tokens.take()?;
        let mut graphs = Vec::new();
        while graphs.is_empty() || tokens.next != Token::End {
            graphs.push(Parser::graph(&mut tokens, chosen)?.finish(remarks));
        }
        Ok(graphs)
    };
    read_all().map_err(|error: crate::Error| error.context(format_args!("line {}", tokens.line())))
}

fn is_keyword(token: &Token, keyword: &str) -> bool {
    matches!(token, Token::Word(word) if word.eq_ignore_ascii_case(keyword))
}

/// What `node [...]` and `edge [...]` have set for the rest of a block.
#[derive(Clone, Default)]
struct Defaults {
    node: Attributes,
    edge: Attributes,
    depth: usize,
}

struct Parser<'a, 'b> {
    tokens: &'a mut Tokens<'b>,
    builder: Builder<'a>,
    /// Those of each node. A later statement may still change them.
    attributes: Vec<Attributes>,
}

impl<'a, 'b> Parser<'a, 'b> {
    fn graph(tokens: &'a mut Tokens<'b>, chosen: Option<&'a [String]>) -> Result<Builder<'a>> {
        if is_keyword(&tokens.next, "strict") {
            tokens.take()?;
        }
        let is_directed = is_keyword(&tokens.next, "digraph");
        let mut parser = Self { tokens, builder: Builder::new(is_directed, chosen), attributes: Vec::new() };
        if !parser.keyword("graph")? && !parser.keyword("digraph")? {
            return parser.expected("`graph` or `digraph`");
        }
        parser.block(Defaults::default())?;
        parser.sign(';')?;
        for (node, attributes) in parser.attributes.iter().enumerate() {
            parser.builder.describe(node, pairs(attributes));
        }
        Ok(parser.builder)
    }

    /// Any name, and the statements in braces. Returns the nodes that they mention.
    fn block(&mut self, mut defaults: Defaults) -> Result<Vec<usize>> {
        defaults.depth += 1;
        if defaults.depth > limits::NESTING {
            bail!("subgraphs are nested past the limit of {}", limits::NESTING);
        }
        if self.tokens.next != Token::Sign('{') {
            self.name()?;
        }
        self.require('{')?;
        let mut nodes = Vec::new();
        while !self.sign('}')? {
            if self.keyword("node")? {
                self.attributes_into(&mut defaults.node)?;
            } else if self.keyword("edge")? {
                self.attributes_into(&mut defaults.edge)?;
            } else if self.keyword("graph")? {
                self.attributes_into(&mut Vec::new())?;
            } else if !self.sign(';')? {
                nodes.extend(self.statement(&defaults)?);
            }
        }
        nodes.sort_unstable();
        nodes.dedup();
        Ok(nodes)
    }

    /// Nodes, a chain of edges, a subgraph or `name = value`. Returns the nodes that it mentions.
    fn statement(&mut self, defaults: &Defaults) -> Result<Vec<usize>> {
        let mut chain = vec![self.end_of_edge(defaults)?];
        while self.tokens.next == Token::Arrow {
            self.tokens.take()?;
            chain.push(self.end_of_edge(defaults)?);
        }
        let mut attributes = if chain.len() > 1 { defaults.edge.clone() } else { Vec::new() };
        self.attributes_into(&mut attributes)?;
        if let [nodes] = &chain[..] {
            for &node in nodes {
                overwrite(&mut self.attributes[node], attributes.clone());
            }
        }
        let direction = attributes.iter().find(|(name, _)| name == "dir").and_then(|(_, value)| value.as_str());
        for [tails, heads] in chain.array_windows() {
            for (&tail, &head) in tails.iter().flat_map(|tail| heads.iter().map(move |head| (tail, head))) {
                let ends = if direction == Some("back") { [head, tail] } else { [tail, head] };
                self.builder.edge(ends, matches!(direction, Some("both" | "none")), pairs(&attributes))?;
            }
        }
        Ok(chain.concat())
    }

    fn end_of_edge(&mut self, defaults: &Defaults) -> Result<Vec<usize>> {
        if self.keyword("subgraph")? || self.tokens.next == Token::Sign('{') {
            return self.block(defaults.clone());
        }
        let mut nodes = Vec::new();
        loop {
            let id = self.name()?;
            if self.sign('=')? {
                self.name()?;
                return Ok(nodes);
            }
            // A port says only where on the node an edge is drawn.
            while self.sign(':')? {
                self.name()?;
            }
            nodes.push(self.builder.node(&id)?);
            self.attributes.resize_with(self.builder.node_count(), || defaults.node.clone());
            if !self.sign(',')? {
                return Ok(nodes);
            }
        }
    }

    fn attributes_into(&mut self, attributes: &mut Attributes) -> Result<()> {
        while self.sign('[')? {
            while !self.sign(']')? {
                let name = self.name()?;
                let value = if self.sign('=')? { self.name()? } else { "true".into() };
                // `\N` stands for the node's name.
                overwrite(attributes, vec![(name, value_of(&value.replace("\\N", "")))]);
                while self.sign(',')? || self.sign(';')? {}
            }
        }
        Ok(())
    }

    fn name(&mut self) -> Result<String> {
        let (Token::Word(name) | Token::Quoted(name)) = &mut self.tokens.next else { return self.expected("a name") };
        let mut name = std::mem::take(name);
        self.tokens.take()?;
        while self.sign('+')? {
            let Token::Quoted(more) = &self.tokens.next else { return self.expected("a quote") };
            name += more;
            self.tokens.take()?;
        }
        Ok(name)
    }

    fn keyword(&mut self, keyword: &str) -> Result<bool> {
        if is_keyword(&self.tokens.next, keyword) { self.tokens.take().map(|_| true) } else { Ok(false) }
    }

    fn sign(&mut self, sign: char) -> Result<bool> {
        if self.tokens.next == Token::Sign(sign) { self.tokens.take().map(|_| true) } else { Ok(false) }
    }

    fn require(&mut self, sign: char) -> Result<()> {
        if self.sign(sign)? { Ok(()) } else { self.expected(&format!("`{sign}`")) }
    }

    fn expected<T>(&self, what: &str) -> Result<T> {
        let found = match &self.tokens.next {
            Token::Word(text) | Token::Quoted(text) => excerpt(text),
            Token::Arrow => "an edge".into(),
            Token::Sign(sign) => format!("`{sign}`"),
            Token::End => "the end of the file".into(),
        };
        bail!("it is not valid DOT: expected {what}, found {found}")
    }
}

fn overwrite(attributes: &mut Attributes, new: Attributes) {
    attributes.retain(|(name, _)| new.iter().all(|(other, _)| other != name));
    attributes.extend(new);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, damaged_text, seeded};

    const BY_HAND: &str = "# a remark\nstrict DiGraph \"m\" { rankdir=LR; node [type=room]\n a:n -> {b \"c\" + \"1\"} [label=\"k,\\nl\"]\n\
        /* x -> y */ subgraph s { node [type=cave] edge [dir=both] b -> -1.5 } é [type=<<b>x</b>>, boss=true] [constraint]; }";

    fn read(text: &str) -> Result<Vec<String>> {
        Ok(parse(text, None, &mut Remarks::default())?.iter().map(RawGraph::sketch).collect())
    }

    #[test]
    fn the_whole_grammar_is_read() {
        let expected = "a[room] b[room] c1[room] -1.5[cave] é[x boss]; a>b[k l] a>c1[k l] b>-1.5 -1.5>b";
        assert_eq!(read(BY_HAND).unwrap(), [expected]);
        assert_eq!(
            read("graph{a,b--c;a[label=a]c[label=\"\\N\"]} digraph{1->2[dir=back]}").unwrap(),
            ["a b c; a-c b-c", "1 2; 2>1"]
        );
        assert!(is_dot(BY_HAND) && !is_dot("graph of the level\n###\n"));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        assert_refused(read("digraph {\n a -> ;\n}"), "line 2: it is not valid DOT: expected a name, found `;`");
        assert_refused(read("graph { a -- b"), "found the end of the file");
        assert_refused(read(&format!("graph {}", "{".repeat(10_000))), "nested past the limit");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in damaged_text(BY_HAND)) {
            is_dot(&text);
            prop_assert!(read(&text).map_or(true, |graphs| !graphs.is_empty()));
        }
    }
}
