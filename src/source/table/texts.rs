//! Many short texts in one allocation.

/// A list of strings that can only grow or shrink at its end.
#[derive(Debug, Clone, Default)]
pub struct Texts {
    text: String,
    ends: Vec<usize>,
}

impl Texts {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn are_all_empty(&self) -> bool {
        self.text.is_empty()
    }

    pub fn at(&self, index: usize) -> &str {
        let start = if index == 0 { 0 } else { self.ends[index - 1] };
        &self.text[start..self.ends[index]]
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &str> + ExactSizeIterator {
        (0..self.len()).map(|index| self.at(index))
    }

    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.ends.push(self.text.len());
    }

    pub fn append(&mut self, below: &Self) {
        self.ends.extend(below.ends.iter().map(|end| self.text.len() + end));
        self.text.push_str(&below.text);
    }

    /// Adds empty texts, or drops texts, until there are `count`.
    pub fn resize(&mut self, count: usize) {
        self.ends.resize(count, self.text.len());
        self.text.truncate(self.ends.last().copied().unwrap_or(0));
    }
}

impl From<Vec<String>> for Texts {
    fn from(strings: Vec<String>) -> Self {
        let mut texts = Self::default();
        for text in &strings {
            texts.push(text);
        }
        texts
    }
}
