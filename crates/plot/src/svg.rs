//! Figures as SVG. Text stays text, so that it can be searched and edited.

use base64::Engine;
use pcgkit_core::{Picture, Result};
use tiny_skia::PathSegment;

use crate::raster::text_transform;
use crate::{Align, Colour, Figure, Item, Path, Point, Rect, TextStyle, enlarged, font, picture_png};

const MOST_SVG_BYTES: usize = 1_500_000;

impl Figure {
    /// The figure as an SVG document, which can also stand inside HTML. One for print has its size in points.
    pub fn svg(&self) -> Result<String> {
        let unit = if self.page.is_print() { "pt" } else { "" };
        let width = number(self.width);
        let height = number(self.height);
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" xmlns:xlink=\"http://www.w3.org/1999/xlink\" width=\"{width}{unit}\" \
             height=\"{height}{unit}\" viewBox=\"0 0 {width} {height}\" font-family=\"DejaVu Sans, Verdana, sans-serif\" \
             stroke-linejoin=\"round\" fill-rule=\"evenodd\">\n<rect width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n"
        );
        let mut clip = String::new();
        for item in &self.items {
            svg += &match item {
                Item::Fill(path, colour) => format!("<path d=\"{}\"{}{clip}/>", path_data(path), paint("fill", colour)),
                Item::Stroke(path, stroke) => format!(
                    "<path d=\"{}\" fill=\"none\"{} stroke-width=\"{}\"{}{clip}/>",
                    path_data(path),
                    paint("stroke", &stroke.colour),
                    number(stroke.width),
                    stroke.dash.map(|dash| format!(" stroke-dasharray=\"{}\"", number(dash))).unwrap_or_default(),
                ),
                Item::Dots { centres, radius, colour } => {
                    let disc = |&(x, y)| {
                        format!("<circle cx=\"{}\" cy=\"{}\" r=\"{}\"/>", number(x), number(y), number(*radius))
                    };
                    format!("<g{}{clip}>{}</g>", paint("fill", colour), centres.iter().map(disc).collect::<String>())
                }
                // Outlines look the same without the font, and unseen text over them can still be searched.
                Item::Text(content, at, style) if self.page.is_print() => {
                    let unseen = TextStyle { colour: style.colour.faded(0.0), ..*style };
                    outlines(content, *at, style).unwrap_or_default() + &text(content, *at, &unseen)
                }
                Item::Text(content, at, style) => text(content, *at, style),
                Item::Image(picture, rect) => image(picture, rect)?,
                Item::Clip(None) => {
                    clip.clear();
                    continue;
                }
                Item::Clip(Some(rect)) => {
                    // Named by its shape, so that figures in one HTML page cannot take each other's clips.
                    let id = format!("clip-{}", [rect.x, rect.y, rect.width, rect.height].map(number).join("-"));
                    clip = format!(" clip-path=\"url(#{id})\"");
                    let definition = format!("<clipPath id=\"{id}\"><rect{}/></clipPath>", rect_attributes(rect));
                    if svg.contains(&definition) {
                        continue;
                    }
                    definition
                }
            };
            svg.push('\n');
        }
        Ok(svg + "</svg>\n")
    }

    /// The figure as an element of a page: SVG, unless it has so many marks that a browser would crawl.
    pub fn html(&self, description: &str) -> Result<String> {
        let svg = self.svg()?;
        let description = escape_xml(description);
        if svg.len() <= MOST_SVG_BYTES {
            return Ok(svg.replacen("<svg ", &format!("<svg role=\"img\" aria-label=\"{description}\" "), 1));
        }
        let data = base64::engine::general_purpose::STANDARD.encode(self.png()?);
        Ok(format!("<img alt=\"{description}\" width=\"{:.0}\" src=\"data:image/png;base64,{data}\"/>", self.width))
    }
}

/// Text made safe for XML and HTML, as content or as a quoted attribute.
pub fn escape_xml(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '"' => escaped += "&quot;",
            '\'' => escaped += "&#39;",
            '\n' | '\t' => escaped.push(character),
            // XML cannot hold these at all.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}

fn number(value: f64) -> String {
    ((value * 100.0).round() / 100.0 + 0.0).to_string()
}

fn rect_attributes(rect: &Rect) -> String {
    let [x, y, width, height] = [rect.x, rect.y, rect.width, rect.height].map(number);
    format!(" x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\"")
}

fn paint(property: &str, Colour { rgb: [red, green, blue], opacity }: &Colour) -> String {
    let faded = if *opacity < 1.0 { format!(" {property}-opacity=\"{opacity:.3}\"") } else { String::new() };
    format!(" {property}=\"#{red:02x}{green:02x}{blue:02x}\"{faded}")
}

fn path_data(path: &Path) -> String {
    let piece = |points: &Vec<Point>| {
        let points: Vec<String> = points.iter().map(|&(x, y)| format!("{} {}", number(x), number(y))).collect();
        format!("M{}{}", points.join("L"), if path.closed { "Z" } else { "" })
    };
    path.pieces.iter().map(piece).collect()
}

fn outlines(content: &str, at: Point, style: &TextStyle) -> Option<String> {
    let point = |point: tiny_skia::Point| format!("{} {}", number(point.x.into()), number(point.y.into()));
    let segment = |segment| match segment {
        PathSegment::MoveTo(end) => format!("M{}", point(end)),
        PathSegment::LineTo(end) => format!("L{}", point(end)),
        PathSegment::QuadTo(handle, end) => format!("Q{} {}", point(handle), point(end)),
        PathSegment::CubicTo(first, second, end) => format!("C{} {} {}", point(first), point(second), point(end)),
        PathSegment::Close => "Z".into(),
    };
    let letters = font::outline(content, style)?.transform(text_transform(content, at, style))?;
    let data: String = letters.segments().map(segment).collect();
    Some(format!("<path d=\"{data}\" fill-rule=\"nonzero\"{}/>", paint("fill", &style.colour)))
}

fn text(content: &str, (x, y): Point, style: &TextStyle) -> String {
    let anchor = match style.align {
        Align::Left => "start",
        Align::Centre => "middle",
        Align::Right => "end",
    };
    let turn = format!(" transform=\"rotate({} {} {})\"", number(-style.angle), number(x), number(y));
    format!(
        "<text x=\"{}\" y=\"{}\" font-size=\"{}\" text-anchor=\"{anchor}\"{}{}{}>{}</text>",
        number(x),
        number(y + font::BASELINE * style.size),
        number(style.size),
        paint("fill", &style.colour),
        if style.bold { " font-weight=\"bold\"" } else { "" },
        if style.angle == 0.0 { "" } else { &turn },
        escape_xml(content),
    )
}

/// The picture with each pixel a block, since some viewers blur a small picture even when told not to.
pub(crate) fn in_blocks(picture: &Picture) -> Picture {
    enlarged(picture, (256 / picture.width().max(picture.height())).max(1))
}

fn image(picture: &Picture, rect: &Rect) -> Result<String> {
    let file = picture_png(&in_blocks(picture))?;
    Ok(format!(
        "<image{} preserveAspectRatio=\"none\" image-rendering=\"optimizeSpeed\" style=\"image-rendering:pixelated\" \
         xlink:href=\"data:image/png;base64,{}\"/>",
        rect_attributes(rect),
        base64::engine::general_purpose::STANDARD.encode(file),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theme;

    #[test]
    fn text_from_users_stays_text() {
        let mut figure = Figure::new(10.0, 10.0);
        figure.text("<script>&\0", (0.0, 0.0), theme::LABEL);
        assert!(figure.svg().unwrap().contains(">&lt;script&gt;&amp;\u{fffd}</text>"));
    }
}
