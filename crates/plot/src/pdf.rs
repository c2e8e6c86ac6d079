//! Figures as PDF.

use std::collections::BTreeSet;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pcgkit_core::{Picture, Result};
use pdf_writer::types::LineJoinStyle;
use pdf_writer::{Content, Filter, Name, Pdf, Ref, Str};
use tiny_skia::PathSegment;

use crate::pdf_font::PdfFont;
use crate::raster::{discs, outline, text_transform};
use crate::{Colour, Figure, Item};

const COMPRESSION: u8 = 6;

impl Figure {
    /// The figure as a PDF file of one page.
    pub fn pdf(&self) -> Result<Vec<u8>> {
        let fonts = PdfFont::all(&self.items)?;
        let width = self.width as f32;
        let height = self.height as f32;
        let mut page = Page { content: Content::new(), pictures: Vec::new(), opacities: BTreeSet::new(), clip: None };
        // A PDF's y grows upward.
        page.content.transform([1.0, 0.0, 0.0, -1.0, 0.0, height]).set_line_join(LineJoinStyle::RoundJoin);
        for item in &self.items {
            page.content.save_state();
            page.draw(item, &fonts);
            page.content.restore_state();
        }

        let [catalogue_id, tree_id, page_id, content_id] = [1, 2, 3, 4].map(Ref::new);
        let picture_id = |number: usize| Ref::new(5 + number as i32);
        let font_id =
            |number: usize| Ref::new(picture_id(page.pictures.len()).get() + PdfFont::OBJECTS * number as i32);
        let mut pdf = Pdf::new();
        for (number, font) in fonts.iter().enumerate() {
            font.write(&mut pdf, font_id(number));
        }
        pdf.catalog(catalogue_id).pages(tree_id);
        pdf.pages(tree_id).kids([page_id]).count(1);
        {
            let mut entry = pdf.page(page_id);
            entry.media_box(pdf_writer::Rect::new(0.0, 0.0, width, height)).parent(tree_id).contents(content_id);
            let mut resources = entry.resources();
            resources.fonts().pairs(fonts.iter().enumerate().map(|(number, font)| (font.name(), font_id(number))));
            let mut pictures = resources.x_objects();
            for number in 0..page.pictures.len() {
                pictures.pair(Name(format!("P{number}").as_bytes()), picture_id(number));
            }
            drop(pictures);
            let mut states = resources.ext_g_states();
            for &opacity in &page.opacities {
                let share = f32::from(opacity) / 255.0;
                states
                    .insert(Name(format!("O{opacity}").as_bytes()))
                    .dict()
                    .pair(Name(b"CA"), share)
                    .pair(Name(b"ca"), share);
            }
        }
        pdf.stream(content_id, &compress_to_vec_zlib(&page.content.finish(), COMPRESSION)).filter(Filter::FlateDecode);
        for (number, picture) in page.pictures.iter().enumerate() {
            let data = compress_to_vec_zlib(picture.pixels().as_flattened(), COMPRESSION);
            let mut image = pdf.image_xobject(picture_id(number), &data);
            image.filter(Filter::FlateDecode);
            image.width(picture.width() as i32).height(picture.height() as i32).bits_per_component(8);
            image.color_space().device_rgb();
        }
        Ok(pdf.finish())
    }
}

/// A page's drawing, and the resources that it names.
struct Page {
    content: Content,
    pictures: Vec<Picture>,
    opacities: BTreeSet<u8>,
    clip: Option<crate::Rect>,
}

impl Page {
    /// Draws nothing, and returns `None`, for an item without extent.
    fn draw(&mut self, item: &Item, fonts: &[PdfFont]) -> Option<()> {
        if let Some(clip) = self.clip
            && matches!(item, Item::Fill(..) | Item::Stroke(..) | Item::Dots { .. })
        {
            self.trace(&outline(&clip.into())?).clip_nonzero().end_path();
        }
        match item {
            Item::Fill(path, colour) => {
                self.paint(*colour).trace(&outline(path)?).fill_even_odd();
            }
            Item::Stroke(path, stroke) => {
                self.content
                    .set_line_width(stroke.width as f32)
                    .set_dash_pattern(stroke.dash.map(|dash| dash as f32), 0.0);
                self.paint(stroke.colour).trace(&outline(path)?).stroke();
            }
            Item::Dots { centres, radius, colour } => {
                self.paint(*colour);
                for disc in discs(centres, *radius) {
                    self.trace(&disc).fill_nonzero();
                }
            }
            Item::Text(text, at, style) => {
                let font = fonts.iter().find(|font| font.is_bold == style.bold)?;
                let place = text_transform(text, *at, style).pre_scale(1.0, -1.0);
                let content = self.paint(style.colour).content.begin_text().set_font(font.name(), style.size as f32);
                content.set_text_matrix([place.sx, place.ky, place.kx, place.sy, place.tx, place.ty]);
                content.show(Str(&font.encode(text))).end_text();
            }
            Item::Image(picture, rect) => {
                self.content.transform([rect.width, 0.0, 0.0, -rect.height, rect.x, rect.bottom()].map(|at| at as f32));
                self.content.x_object(Name(format!("P{}", self.pictures.len()).as_bytes()));
                self.pictures.push(crate::svg::in_blocks(picture));
            }
            Item::Clip(clip) => self.clip = *clip,
        }
        Some(())
    }

    fn paint(&mut self, Colour { rgb, opacity }: Colour) -> &mut Self {
        let [red, green, blue] = rgb.map(|part| f32::from(part) / 255.0);
        self.content.set_fill_rgb(red, green, blue).set_stroke_rgb(red, green, blue);
        let opacity = (255.0 * opacity).round() as u8;
        if opacity < u8::MAX {
            self.opacities.insert(opacity);
            self.content.set_parameters(Name(format!("O{opacity}").as_bytes()));
        }
        self
    }

    fn trace(&mut self, path: &tiny_skia::Path) -> &mut Content {
        let rounded = |number: f32| (number * 100.0).round() / 100.0;
        let mut last = tiny_skia::Point::zero();
        for segment in path.segments() {
            let mut curve = |a: tiny_skia::Point, b: tiny_skia::Point, end: tiny_skia::Point| {
                self.content.cubic_to(
                    rounded(a.x),
                    rounded(a.y),
                    rounded(b.x),
                    rounded(b.y),
                    rounded(end.x),
                    rounded(end.y),
                );
                end
            };
            last = match segment {
                PathSegment::CubicTo(a, b, end) => curve(a, b, end),
                // A PDF has only cubic curves, whose handles reach two thirds of the way to a quadratic's.
                PathSegment::QuadTo(handle, end) => {
                    let toward = |from: tiny_skia::Point| {
                        tiny_skia::Point::from_xy((from.x + 2.0 * handle.x) / 3.0, (from.y + 2.0 * handle.y) / 3.0)
                    };
                    curve(toward(last), toward(end), end)
                }
                PathSegment::MoveTo(end) => {
                    self.content.move_to(rounded(end.x), rounded(end.y));
                    end
                }
                PathSegment::LineTo(end) => {
                    self.content.line_to(rounded(end.x), rounded(end.y));
                    end
                }
                PathSegment::Close => {
                    self.content.close_path();
                    last
                }
            };
        }
        &mut self.content
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Rect;

    #[test]
    fn a_translucent_fill_is_clipped_and_names_its_opacity() {
        let mut figure = Figure::new(40.0, 20.0);
        figure.items.push(Item::Clip(Some(Rect::new(0.0, 0.0, 20.0, 20.0))));
        figure.fill(Rect::new(10.0, 0.0, 30.0, 20.0), Colour::hex(0xff0000).faded(0.2));
        let file = figure.pdf().unwrap();
        let stream = &file[file.windows(7).position(|bytes| bytes == b"stream\n").unwrap() + 7..];
        let drawing = String::from_utf8(miniz_oxide::inflate::decompress_to_vec_zlib(stream).unwrap()).unwrap();
        let expected = "0 20 l h W n 1 0 0 rg 1 0 0 RG /O51 gs 10 0 m 40 0 l 40 20 l 10 20 l h f* Q";
        assert!(drawing.replace('\n', " ").contains(expected), "{drawing}");
        assert!(String::from_utf8_lossy(&file).contains("/ca 0.2"));
    }
}
