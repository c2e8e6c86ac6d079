//! Turns the runs that an index finds into each level's largest shared part and its coverage.

use std::ops::Range;

use super::bands::{Bands, Strip};
use super::index::Index;
use super::view::View;
use super::{Area, Finding, Part, Question, Rules};

/// The answer to one question, as it grows.
pub struct Search<'a> {
    question: &'a Question,
    views: &'a [View<'a>],
    rules: &'a Rules,
    largest: Vec<Option<Part>>,
    coverages: Vec<Coverage>,
}

/// Which places of a view lie in a shared part.
struct Coverage {
    width: usize,
    /// Band by band, for each place how many rows from there down are covered.
    rows_down: Vec<u32>,
}

impl Coverage {
    fn share(self) -> f64 {
        let Self { width, mut rows_down } = self;
        for at in width..rows_down.len() {
            rows_down[at] = rows_down[at].max(rows_down[at - width].saturating_sub(1));
        }
        rows_down.iter().filter(|&&rows| rows > 0).count() as f64 / rows_down.len().max(1) as f64
    }
}

/// Symbols in a row that another level has too.
struct SharedRun {
    /// Places in the text.
    places: Range<usize>,
    /// How many different symbols it has.
    distinct: usize,
}

impl<'a> Search<'a> {
    pub fn new(question: &'a Question, views: &'a [View], rules: &'a Rules) -> Self {
        let asked = views.iter().filter(|view| !view.mirrored && question.of.contains(&(view.level as usize)));
        let coverage =
            |view: &View| Coverage { width: view.width(), rows_down: vec![0; view.width() * view.bands(rules.shape)] };
        Self {
            question,
            views,
            rules,
            largest: vec![None; question.of.len()],
            coverages: asked.map(coverage).collect(),
        }
    }

    /// Takes in the runs of bands of `height` rows, or of whole columns.
    pub fn read(&mut self, bands: &Bands, index: &Index, height: Option<usize>) {
        if self.question.of.is_empty() {
            return;
        }
        let among = self.question.among.start as u32..self.question.among.end as u32;
        let lengths = index.lengths(&among);
        let mut locate = index.locator(&among);
        let mut counts = vec![0; bands.alphabet];
        for strip in &bands.strips {
            let view = &self.views[strip.view];
            if view.mirrored || !self.question.of.contains(&(view.level as usize)) {
                continue;
            }
            let slot = view.level as usize - self.question.of.start;
            let longest = self.scan(slot, strip, height, &bands.text.symbols, &lengths, &mut counts);
            let Some(SharedRun { places: run, distinct }) = longest else { continue };
            let length = run.len() * height.unwrap_or(1);
            if self.largest[slot].is_some_and(|known| known.length >= length) {
                continue;
            }
            let place = |at: usize| {
                let Strip { view, start, x, y, .. } = *bands.strip_at(at);
                let view = &self.views[view];
                let area = Area { x: x + at - start, y, width: run.len(), height: height.unwrap_or(view.height()) };
                (view, view.in_level(area))
            };
            self.largest[slot] = locate(run.clone()).map(place).map(|(other, there)| {
                let (_, here) = place(run.start);
                Part { other: other.level as usize, here, there, length, distinct, mirrored: other.mirrored }
            });
        }
    }

    /// Marks what a strip's runs cover, and returns the longest of them.
    ///
    /// The longest run from a place also has the most different symbols, and ends no sooner than the one
    /// from the place before. So one window slides over them all.
    fn scan(
        &mut self,
        slot: usize,
        strip: &Strip,
        height: Option<usize>,
        symbols: &[u32],
        lengths: &[u32],
        counts: &mut [u32],
    ) -> Option<SharedRun> {
        let Coverage { width, rows_down } = &mut self.coverages[slot];
        let covered = &mut rows_down[strip.y * *width + strip.x..][..strip.length];
        let is_tall = height.is_none_or(|height| height >= self.rules.min_length);
        let mut end = strip.start;
        let mut distinct = 0;
        let mut covered_to = 0;
        let mut longest: Option<SharedRun> = None;
        for (at, covered) in (strip.start..).zip(covered) {
            let length = lengths[at] as usize;
            if length == 0 {
                end = at + 1;
                continue;
            }
            for &symbol in &symbols[end..at + length] {
                distinct += usize::from(counts[symbol as usize] == 0);
                counts[symbol as usize] += 1;
            }
            end = at + length;
            if distinct >= self.rules.min_distinct {
                if longest.as_ref().is_none_or(|run| length > run.places.len()) {
                    longest = Some(SharedRun { places: at..end, distinct });
                }
                if is_tall && length >= self.rules.min_length {
                    covered_to = end;
                }
            }
            if at < covered_to {
                *covered = height.unwrap_or(1) as u32;
            }
            counts[symbols[at] as usize] -= 1;
            distinct -= usize::from(counts[symbols[at] as usize] == 0);
        }
        longest
    }

    pub fn finish(self) -> Vec<Finding> {
        let levels = self.largest.into_iter().zip(self.coverages);
        levels.map(|(largest, coverage)| Finding { largest, covered: coverage.share() }).collect()
    }
}
