//! Content that has no pixels of its own: graphs and texts.

use pcgkit_core::annotations::{GraphSketch, LineKind, Mark, PARTS_OF_SKETCH, Sketch, SketchEdge, SketchNode};

use crate::level::{Meaning, stroke_of};
use crate::{Align, Colour, Figure, Path, Point, Rect, Stroke, TextStyle, theme};

const EDGE: Colour = Colour::hex(0x7d828c);
/// A smaller node is a dot of its colour.
const SMALLEST_SYMBOL: f64 = 5.0;
/// With shorter edges, there is no room for names and numbers.
const SHORTEST_WITH_NAMES: f64 = 34.0;

impl Figure {
    pub(crate) fn sketch(&mut self, sketch: &Sketch, rect: Rect) {
        match sketch {
            Sketch::Graph(graph) => self.graph(graph, rect),
            Sketch::Text(text) => self.text_block(text, rect),
        }
    }

    fn graph(&mut self, graph: &GraphSketch, rect: Rect) {
        let length = |parts: i32| f64::from(parts) / f64::from(PARTS_OF_SKETCH) * rect.width;
        let point = |node: usize| (rect.x + length(graph.nodes[node].at[0]), rect.y + length(graph.nodes[node].at[1]));
        let midway = |[a, b]: [usize; 2]| ((point(a).0 + point(b).0) / 2.0, (point(a).1 + point(b).1) / 2.0);
        let spacing = length(graph.spacing);
        let side = (0.42 * spacing).min(0.07 * rect.width).max(1.2);
        let has_room = spacing >= SHORTEST_WITH_NAMES * if self.page.is_print() { 1.5 } else { 1.0 };
        for edge in &graph.edges {
            self.edge(edge, edge.ends.map(point), side);
        }
        // Where room is short, only locks are shown on edges.
        for edge in graph.edges.iter().filter(|edge| edge.looks.iter().any(|look| has_room || look.is_landmark)) {
            if 0.75 * side >= SMALLEST_SYMBOL {
                self.looks(&edge.looks, midway(edge.ends), 0.75 * side);
            } else {
                self.dots([midway(edge.ends)], 0.35 * side, edge.looks[0].colour.into());
            }
        }
        for (place, node) in graph.nodes.iter().enumerate() {
            self.node(node, point(place), side);
        }
        if has_room {
            let style = self.page.legible(TextStyle { size: (0.2 * spacing).min(11.0), ..theme::NOTE });
            for (place, node) in graph.nodes.iter().enumerate() {
                let name = style.fitted(&node.name.replace(char::is_control, " "), 0.95 * spacing);
                let (x, y) = (point(place).0, point(place).1 + 0.62 * side + 0.6 * style.size);
                let width = style.width(&name);
                self.fill(
                    Rect::new(x - width / 2.0, y - 0.45 * style.size, width, 0.9 * style.size),
                    theme::PAPER.faded(0.8),
                );
                self.text(name, (x, y), style);
            }
        }
        for &(mark, ends) in graph.marks.iter().filter(|(mark, _)| has_room || !matches!(mark, Mark::Pickup(_))) {
            self.mark(mark, midway(ends), side.max(4.0) * if ends[0] == ends[1] { 1.0 } else { 0.7 });
            self.explain(Meaning::Mark(if matches!(mark, Mark::Pickup(_)) { Mark::Pickup(1) } else { mark }));
        }
    }

    /// An edge that leads one way has an arrow, and one that leads nowhere is dashed.
    fn edge(&mut self, edge: &SketchEdge, [first, second]: [Point; 2], side: f64) {
        let mut stroke = Stroke::new(EDGE, (0.07 * side).clamp(0.35, 1.4));
        if edge.is_on_route {
            stroke = stroke_of(LineKind::Route, (0.17 * side).clamp(1.0, 3.2));
            self.explain(Meaning::Line(LineKind::Route));
        } else if edge.leads == [false; 2] {
            stroke = stroke.dashed();
        }
        if edge.ends[0] == edge.ends[1] {
            self.stroke(Path::circle((first.0 - 0.45 * side, first.1 - 0.45 * side), 0.36 * side), stroke);
            return;
        }
        self.segment(first, second, stroke);
        match edge.leads {
            [true, false] if side >= SMALLEST_SYMBOL => self.arrow_head(first, second, 0.58 * side, stroke),
            [false, true] if side >= SMALLEST_SYMBOL => self.arrow_head(second, first, 0.58 * side, stroke),
            _ => {}
        }
    }

    fn node(&mut self, node: &SketchNode, at: Point, side: f64) {
        if let Some(shade) = node.shade {
            self.dots([at], 0.9 * side, shade.into());
        }
        match node.looks.first() {
            Some(_) if side >= SMALLEST_SYMBOL => self.looks(&node.looks, at, side),
            Some(look) => {
                self.dots([at], (0.6 * side).max(if look.is_landmark { 1.8 } else { 0.0 }), look.colour.into())
            }
            None => {
                self.dots([at], 0.36 * side, theme::INK);
                if side >= SMALLEST_SYMBOL {
                    self.dots([at], 0.27 * side, theme::PAPER);
                }
            }
        }
    }

    /// As large as fits. What does not fit at the least size is cut short.
    fn text_block(&mut self, text: &str, rect: Rect) {
        let margin = (0.04 * rect.width).min(12.0);
        let room = rect.inset(margin, margin, margin, margin);
        let least = self.page.legible(TextStyle { size: 8.0, ..theme::SMALL });
        let mut style = TextStyle { size: (0.11 * rect.width).min(22.0).max(least.size), ..least };
        let mut lines = lines_of(text, style, room.width);
        let longest_word = text.split_whitespace().max_by_key(|word| word.len()).unwrap_or_default();
        let fitting = |style: TextStyle| ((room.height / (1.25 * style.size)) as usize).max(1);
        while (lines.len() > fitting(style) || style.width(longest_word) > room.width) && style.size > least.size {
            style.size = (0.88 * style.size).max(least.size);
            lines = lines_of(text, style, room.width);
        }
        if lines.len() > fitting(style) {
            lines.truncate(fitting(style));
            let last = lines.pop().unwrap_or_default();
            lines.push(style.fitted(&format!("{last}…"), room.width));
        }
        let (x, middle) = room.centre();
        let (x, style) = if lines.len() > 1 { (room.x, style.aligned(Align::Left)) } else { (x, style) };
        let top = middle - 0.625 * style.size * (lines.len() as f64 - 1.0);
        for (number, line) in lines.into_iter().enumerate().filter(|(_, line)| !line.is_empty()) {
            self.text(line, (x, top + 1.25 * style.size * number as f64), style);
        }
    }
}

/// Breaks between words, and within a word that is longer than a line.
fn lines_of(text: &str, style: TextStyle, room: f64) -> Vec<String> {
    let mut lines = Vec::new();
    for paragraph in text.lines() {
        let mut line = String::new();
        for word in paragraph.replace(char::is_control, " ").split_inclusive(' ') {
            if !line.is_empty() && style.width(format!("{line}{word}").trim_end()) > room {
                lines.push(std::mem::take(&mut line));
            }
            let is_too_long = style.width(word.trim_end()) > room;
            for letter in word.chars() {
                if is_too_long && !line.is_empty() && style.width(&format!("{line}{letter}")) > room {
                    lines.push(std::mem::take(&mut line));
                }
                line.push(letter);
            }
        }
        lines.push(line);
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_line_is_too_long_and_no_letter_is_lost() {
        let text = "A short line\n\nand anextremelylongwordthatfitsnowhere at the end";
        let lines = lines_of(text, theme::SMALL, 90.0);
        assert!(lines.iter().all(|line| theme::SMALL.width(line.trim_end()) <= 90.0), "{lines:?}");
        assert_eq!(lines.concat(), text.replace('\n', ""));
        assert_eq!(lines[..2], ["A short line", ""]);
    }
}
