//! Texts, such as names and quests.

use crate::annotations::{Annotations, Sketch};
use crate::{Artifact, Export, Picture};

const PICTURE_SIZE: [usize; 2] = [160, 90];
/// No picture has room for more characters.
const MOST_SHOWN: usize = 1500;

/// One generated text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Text(String);

impl Text {
    /// Takes the text as it is.
    pub fn new(text: impl Into<String>) -> Self {
        Self(text.into())
    }

    /// The text.
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl Artifact for Text {
    fn picture(&self) -> Option<Picture> {
        let sketch = Some(Sketch::Text(self.0.chars().take(MOST_SHOWN).collect()));
        let blank = Picture::from_fn(PICTURE_SIZE[0], PICTURE_SIZE[1], |_, _| [255; 3]);
        Some(blank.with_annotations(Annotations { size: PICTURE_SIZE, sketch, ..Annotations::default() }))
    }

    /// A plain file, whose extension tells it from a level. It is JSON if reading a plain file would change the text.
    fn export(&self) -> Option<Export> {
        if self.0.contains(['\0', '\r', '\u{1a}', '\u{feff}']) {
            return Some(Export::new("json", format!("{}\n", serde_json::json!({ "text": self.0 }))));
        }
        Some(Export::new("text", format!("{}\n", self.0)))
    }
}
