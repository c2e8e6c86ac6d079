//! A font inside a PDF file, so that its text can be searched and looks the same in every viewer.

use std::collections::BTreeMap;

use miniz_oxide::deflate::compress_to_vec_zlib;
use pcgkit_core::{Error, Result};
use pdf_writer::types::{CidFontType, FontFlags, SystemInfo, UnicodeCmap};
use pdf_writer::{Filter, Name, Pdf, Rect, Ref, Str};
use subsetter::GlyphRemapper;
use ttf_parser::{Face, GlyphId};

use crate::{Item, font};

const IDENTITY: SystemInfo = SystemInfo { registry: Str(b"Adobe"), ordering: Str(b"Identity"), supplement: 0 };

/// The regular or the bold font, with only the letters that one figure uses.
pub(crate) struct PdfFont {
    pub is_bold: bool,
    face: &'static Face<'static>,
    /// The glyph of each letter in `file`.
    glyphs: BTreeMap<char, u16>,
    remapper: GlyphRemapper,
    /// In TrueType.
    file: Vec<u8>,
}

impl PdfFont {
    /// How many objects [`Self::write`] takes.
    pub const OBJECTS: i32 = 5;

    /// Those that these items need.
    pub fn all(items: &[Item]) -> Result<Vec<Self>> {
        let mut fonts = Vec::new();
        for is_bold in [false, true] {
            let face = font::face(is_bold);
            let mut remapper = GlyphRemapper::new();
            let mut glyphs = BTreeMap::new();
            for item in items {
                if let Item::Text(text, _, style) = item
                    && style.bold == is_bold
                {
                    for letter in text.chars().map(font::printable) {
                        glyphs.insert(letter, remapper.remap(face.glyph_index(letter).unwrap_or_default().0));
                    }
                }
            }
            if !glyphs.is_empty() {
                let file = subsetter::subset(font::file(is_bold), 0, &remapper).map_err(Error::new)?;
                fonts.push(Self { is_bold, face, glyphs, remapper, file });
            }
        }
        Ok(fonts)
    }

    /// What a page calls it.
    pub fn name(&self) -> Name<'static> {
        Name(if self.is_bold { b"Bold" } else { b"Regular" })
    }

    pub fn encode(&self, text: &str) -> Vec<u8> {
        text.chars().flat_map(|letter| self.glyphs[&font::printable(letter)].to_be_bytes()).collect()
    }

    /// Writes it as the object `id` and those that follow.
    pub fn write(&self, pdf: &mut Pdf, id: Ref) {
        let [glyphs_id, descriptor_id, file_id, letters_id] = [1, 2, 3, 4].map(|offset| Ref::new(id.get() + offset));
        let thousandths = |length: f32| 1000.0 * length / f32::from(self.face.units_per_em());
        // A subset is named by six capitals, which must differ between the subsets of one document.
        let tag = self.glyphs.keys().fold(0_u64, |tag, &letter| tag.wrapping_mul(31).wrapping_add(letter.into()));
        let tag: String = (0..6).map(|place| char::from(b'A' + (tag / 26_u64.pow(place) % 26) as u8)).collect();
        let name = format!("{tag}+DejaVuSans{}", if self.is_bold { "-Bold" } else { "" });
        let name = Name(name.as_bytes());

        pdf.type0_font(id)
            .base_font(name)
            .encoding_predefined(Name(b"Identity-H"))
            .descendant_font(glyphs_id)
            .to_unicode(letters_id);
        let advance = |glyph| thousandths(self.face.glyph_hor_advance(GlyphId(glyph)).unwrap_or_default().into());
        pdf.cid_font(glyphs_id)
            .subtype(CidFontType::Type2)
            .base_font(name)
            .system_info(IDENTITY)
            .font_descriptor(descriptor_id)
            .cid_to_gid_map_predefined(Name(b"Identity"))
            .widths()
            .consecutive(0, self.remapper.remapped_gids().map(advance));
        let bounds = self.face.global_bounding_box();
        let [left, bottom, right, top] =
            [bounds.x_min, bounds.y_min, bounds.x_max, bounds.y_max].map(|edge| thousandths(edge.into()));
        pdf.font_descriptor(descriptor_id)
            .name(name)
            .flags(FontFlags::SYMBOLIC)
            .bbox(Rect::new(left, bottom, right, top))
            .italic_angle(0.0)
            .ascent(thousandths(self.face.ascender().into()))
            .descent(thousandths(self.face.descender().into()))
            .cap_height(729.0)
            .stem_v(if self.is_bold { 165.0 } else { 95.0 })
            .font_file2(file_id);
        pdf.stream(file_id, &compress_to_vec_zlib(&self.file, 6))
            .filter(Filter::FlateDecode)
            .pair(Name(b"Length1"), self.file.len() as i32);
        let mut letters = UnicodeCmap::new(Name(b"Letters"), IDENTITY);
        for (glyph, letter) in BTreeMap::from_iter(self.glyphs.iter().map(|(&letter, &glyph)| (glyph, letter))) {
            letters.pair(glyph, letter);
        }
        pdf.cmap(letters_id, &letters.finish());
    }
}
