//! How lines and text look.

use pcgkit_core::Rgb;

use crate::{font, theme};

/// A colour that may be translucent.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Colour {
    /// Red, green and blue.
    pub rgb: Rgb,
    /// From 0 for invisible to 1 for opaque.
    pub opacity: f64,
}

impl Colour {
    /// An opaque colour written as `0xRRGGBB`.
    pub const fn hex(code: u32) -> Self {
        Self { rgb: [(code >> 16) as u8, (code >> 8) as u8, code as u8], opacity: 1.0 }
    }

    /// The same colour at this opacity.
    #[must_use]
    pub const fn faded(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }

    /// The text colour that reads best on it.
    #[must_use]
    pub fn ink(self) -> Self {
        let [red, green, blue] = self.rgb.map(f64::from);
        if 0.299 * red + 0.587 * green + 0.114 * blue > 135.0 { theme::INK } else { theme::PAPER }
    }
}

impl From<Rgb> for Colour {
    fn from(rgb: Rgb) -> Self {
        Self { rgb, opacity: 1.0 }
    }
}

/// How a line is drawn.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stroke {
    /// Its colour.
    pub colour: Colour,
    /// Its thickness.
    pub width: f64,
    /// The length of each dash and of each gap, if it is dashed.
    pub dash: Option<f64>,
}

impl Stroke {
    /// A solid line.
    pub const fn new(colour: Colour, width: f64) -> Self {
        Self { colour, width, dash: None }
    }

    /// The same line, dashed.
    #[must_use]
    pub const fn dashed(self) -> Self {
        Self { dash: Some(2.0 + 2.0 * self.width), ..self }
    }
}

/// Which part of a text lies at its place. Across the line it is always the middle.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Align {
    /// Its start.
    Left,
    /// Its middle.
    Centre,
    /// Its end.
    Right,
}

/// How a text is set.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TextStyle {
    /// The font size.
    pub size: f64,
    /// Its colour.
    pub colour: Colour,
    /// Whether it is bold.
    pub bold: bool,
    /// Which part lies at its place.
    pub align: Align,
    /// Degrees by which it is turned anticlockwise about its place.
    pub angle: f64,
}

impl TextStyle {
    /// The same, aligned otherwise.
    #[must_use]
    pub const fn aligned(self, align: Align) -> Self {
        Self { align, ..self }
    }

    /// The same in another colour.
    #[must_use]
    pub const fn coloured(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    /// The same in bold.
    #[must_use]
    pub const fn bold(self) -> Self {
        Self { bold: true, ..self }
    }

    /// The same, turned anticlockwise.
    #[must_use]
    pub const fn turned(self, angle: f64) -> Self {
        Self { angle, ..self }
    }

    /// How long `text` is when set.
    pub fn width(&self, text: &str) -> f64 {
        font::width(text, self)
    }

    /// `text` in lines no longer than `room`, broken between words. The last of `most` lines is cut short.
    pub fn wrapped(&self, text: &str, room: f64, most: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        // The two numbers of a place stay together.
        for word in text
            .split_inclusive(' ')
            .collect::<Vec<_>>()
            .chunk_by(|word, _| word.starts_with('(') && word.ends_with(", "))
        {
            let word = word.concat();
            let is_last = lines.len() == most;
            match lines.last_mut() {
                Some(line) if is_last || self.width(format!("{line}{word}").trim_end()) <= room => *line += &word,
                _ => lines.push(word),
            }
        }
        lines.iter().map(|line| self.fitted(line.trim_end(), room)).collect()
    }

    /// `text`, cut short with an ellipsis if it is longer than `room`. A path loses its first folders first, since
    /// its last ones tell it from other paths.
    pub fn fitted(&self, text: &str, room: f64) -> String {
        if self.width(text) <= room {
            return text.into();
        }
        let first_slash = text.find(['/', '\\']).unwrap_or(text.len());
        let path_start = text[..first_slash].rfind(' ').map_or(0, |space| space + 1);
        for (slash, _) in text.match_indices(['/', '\\']) {
            let starts_a_name = text[slash + 1..].starts_with(char::is_alphanumeric);
            let shorter = format!("{}…{}", &text[..path_start], &text[slash..]);
            if starts_a_name && self.width(&shorter) <= room {
                return shorter;
            }
        }
        let cuts = text.char_indices().skip(1).map(|(end, _)| format!("{}…", &text[..end]));
        cuts.take_while(|cut| self.width(cut) <= room).last().unwrap_or_else(|| "…".into())
    }
}

#[cfg(test)]
mod tests {
    use crate::theme::SMALL;

    #[test]
    fn a_sentence_is_broken_between_words_but_not_within_a_place() {
        let room = SMALL.width("the lock at (29,");
        assert_eq!(SMALL.wrapped("the lock at (29, 14); no", room, 3), ["the lock at", "(29, 14); no"]);
        assert!(SMALL.wrapped("the lock at (29, 14); no key", room, 1)[0].ends_with('…'));
    }

    #[test]
    fn a_path_is_cut_at_its_start_and_other_text_at_its_end() {
        for (text, cut) in [("from /data/my levels/hopper/ (n = 9)", "from …/hopper/ (n = 9)"), ("wide words", "wid…")]
        {
            assert_eq!(SMALL.fitted(text, SMALL.width(cut)), cut);
        }
    }
}
