//! Figures as PNG.

use pcgkit_core::{Error, Picture, Result};
use tiny_skia::{
    FillRule, FilterQuality, IntSize, LineCap, LineJoin, Mask, Paint, PathBuilder, Pattern, Pixmap, SpreadMode,
    StrokeDash, Transform,
};

use crate::{Align, Colour, Figure, Item, Path, Point, Rect, Stroke, TextStyle, font};

/// Pixels per point.
pub(crate) const SCALE: f64 = 2.5;
/// 600 pixels to the inch, which journals ask of line art.
const PRINTED_SCALE: f64 = 600.0 / 72.0;
/// A larger figure is drawn at a lower resolution.
const MOST_PIXELS: f64 = 3e7;

impl Figure {
    /// The figure as a PNG file.
    pub fn png(&self) -> Result<Vec<u8>> {
        let wanted = if self.page.is_print() { PRINTED_SCALE } else { SCALE };
        let scale = wanted.min((MOST_PIXELS / (self.width * self.height)).sqrt());
        let width = (self.width * scale - 1e-6).ceil() as u32;
        let height = (self.height * scale).ceil() as u32;
        let size = IntSize::from_wh(width, height).ok_or("the figure is empty")?;
        let pixmap =
            Pixmap::from_vec(vec![255; 4 * width as usize * height as usize], size).ok_or("the figure is too large")?;
        let view = Transform::from_scale(scale as f32, scale as f32);
        let mut canvas = Canvas { pixmap, view, clip: None, mask: None };
        for item in &self.items {
            canvas.draw(item);
        }
        let per_metre = (scale * 72.0 / 0.0254).round() as u32;
        let density = png::PixelDimensions { xppu: per_metre, yppu: per_metre, unit: png::Unit::Meter };
        encode(
            width,
            height,
            png::ColorType::Rgba,
            if self.page.is_print() { Some(density) } else { None },
            canvas.pixmap.data(),
        )
    }
}

/// The picture with each pixel a square of this side.
pub fn enlarged(picture: &Picture, factor: usize) -> Picture {
    let pixel = |x: usize, y: usize| picture.pixels()[y / factor * picture.width() + x / factor];
    Picture::from_fn(picture.width() * factor, picture.height() * factor, pixel)
}

/// A picture as a PNG file, pixel for pixel.
pub fn picture_png(picture: &Picture) -> Result<Vec<u8>> {
    encode(picture.width() as u32, picture.height() as u32, png::ColorType::Rgb, None, picture.pixels().as_flattened())
}

fn encode(
    width: u32,
    height: u32,
    colours: png::ColorType,
    density: Option<png::PixelDimensions>,
    data: &[u8],
) -> Result<Vec<u8>> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, width, height);
    encoder.set_color(colours);
    encoder.set_pixel_dims(density);
    encoder.set_compression(png::Compression::Fast);
    encoder.write_header().and_then(|mut writer| writer.write_image_data(data)).map_err(Error::new)?;
    Ok(file)
}

struct Canvas {
    pixmap: Pixmap,
    view: Transform,
    clip: Option<Rect>,
    /// Made only once a shape crosses the clip, since masks are slow.
    mask: Option<Mask>,
}

impl Canvas {
    /// Draws nothing, and returns `None`, for an item without extent.
    fn draw(&mut self, item: &Item) -> Option<()> {
        match item {
            Item::Fill(path, colour) => self.fill(&outline(path)?, *colour),
            Item::Stroke(path, stroke) => self.stroke(&outline(path)?, stroke),
            Item::Dots { centres, radius, colour } => {
                for disc in discs(centres, *radius) {
                    self.fill(&disc, *colour);
                }
            }
            Item::Text(text, at, style) => self.text(text, *at, style)?,
            Item::Image(picture, rect) => self.image(picture, rect)?,
            Item::Clip(clip) => {
                self.clip = *clip;
                self.mask = None;
            }
        }
        Some(())
    }

    fn fill(&mut self, path: &tiny_skia::Path, colour: Colour) {
        let mask = if self.crosses_clip(path) { self.mask.as_ref() } else { None };
        self.pixmap.fill_path(path, &paint(colour), FillRule::EvenOdd, self.view, mask);
    }

    fn stroke(&mut self, path: &tiny_skia::Path, stroke: &Stroke) {
        let pen = tiny_skia::Stroke {
            width: stroke.width as f32,
            line_cap: LineCap::Butt,
            line_join: LineJoin::Round,
            dash: stroke.dash.and_then(|dash| StrokeDash::new(vec![dash as f32; 2], 0.0)),
            ..Default::default()
        };
        let mask = if self.crosses_clip(path) { self.mask.as_ref() } else { None };
        self.pixmap.stroke_path(path, &paint(stroke.colour), &pen, self.view, mask);
    }

    fn text(&mut self, text: &str, at: Point, style: &TextStyle) -> Option<()> {
        let place = self.view.pre_concat(text_transform(text, at, style));
        self.pixmap.fill_path(&font::outline(text, style)?, &paint(style.colour), FillRule::Winding, place, None);
        Some(())
    }

    fn image(&mut self, picture: &Picture, rect: &Rect) -> Option<()> {
        let data = picture.pixels().iter().flat_map(|&[red, green, blue]| [red, green, blue, 255]).collect();
        let source = Pixmap::from_vec(data, IntSize::from_wh(picture.width() as u32, picture.height() as u32)?)?;
        let across = rect.width / picture.width() as f64;
        let down = rect.height / picture.height() as f64;
        let place = Transform::from_row(across as f32, 0.0, 0.0, down as f32, rect.x as f32, rect.y as f32);
        let quality =
            if across * f64::from(self.view.sx) < 2.0 { FilterQuality::Bilinear } else { FilterQuality::Nearest };
        let shader = Pattern::new(source.as_ref(), SpreadMode::Pad, quality, 1.0, place);
        let area = tiny_skia::Rect::from_xywh(rect.x as f32, rect.y as f32, rect.width as f32, rect.height as f32)?;
        self.pixmap.fill_rect(area, &Paint { shader, anti_alias: false, ..Default::default() }, self.view, None);
        Some(())
    }

    /// Whether the path needs the mask, which is then ready.
    fn crosses_clip(&mut self, path: &tiny_skia::Path) -> bool {
        let Some(clip) = self.clip else { return false };
        let bounds = path.bounds();
        let inside = |low: f32, high: f32, from: f64, to: f64| from <= f64::from(low) && f64::from(high) <= to;
        if inside(bounds.left(), bounds.right(), clip.x, clip.right())
            && inside(bounds.top(), bounds.bottom(), clip.y, clip.bottom())
        {
            return false;
        }
        if self.mask.is_none() {
            self.mask = Mask::new(self.pixmap.width(), self.pixmap.height());
            if let (Some(mask), Some(window)) = (&mut self.mask, outline(&clip.into())) {
                mask.fill_path(&window, FillRule::Winding, false, self.view);
            }
        }
        true
    }
}

/// What moves the outline of a text to its place.
pub(crate) fn text_transform(text: &str, (x, y): Point, style: &TextStyle) -> Transform {
    let back = match style.align {
        Align::Left => 0.0,
        Align::Centre => style.width(text) / 2.0,
        Align::Right => style.width(text),
    };
    let place = Transform::from_translate(x as f32, y as f32).pre_rotate(-style.angle as f32);
    place.pre_translate(-back as f32, (font::BASELINE * style.size) as f32)
}

pub(crate) fn outline(path: &Path) -> Option<tiny_skia::Path> {
    let mut builder = PathBuilder::new();
    for (first, rest) in path.pieces.iter().filter_map(|piece| piece.split_first()) {
        builder.move_to(first.0 as f32, first.1 as f32);
        for &(x, y) in rest {
            builder.line_to(x as f32, y as f32);
        }
        if path.closed {
            builder.close();
        }
    }
    builder.finish()
}

pub(crate) fn discs(centres: &[Point], radius: f64) -> impl Iterator<Item = tiny_skia::Path> {
    centres.iter().filter_map(move |&(x, y)| PathBuilder::from_circle(x as f32, y as f32, radius as f32))
}

fn paint(Colour { rgb: [red, green, blue], opacity }: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, (255.0 * opacity).round() as u8);
    paint
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::theme;

    #[test]
    fn fills_land_where_they_are_placed_and_stop_at_the_clip() {
        let mut figure = Figure::new(40.0, 20.0);
        figure.items.push(Item::Clip(Some(Rect::new(0.0, 0.0, 20.0, 20.0))));
        figure.fill(Rect::new(10.0, 0.0, 30.0, 20.0), theme::BLUE);
        let mut reader = png::Decoder::new(std::io::Cursor::new(figure.png().unwrap())).read_info().unwrap();
        let mut data = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut data).unwrap();
        let at = |x: f64| &data[4 * (x * SCALE) as usize..][..3];
        assert_eq!([at(5.0), at(15.0), at(25.0)], [[255; 3], theme::BLUE.rgb, [255; 3]]);
    }
}
