//! The counts of a multi-dimensional Markov chain, for all orders at once.
//!
//! Tiles are laid column by column, from the bottom up. The context of order `k` is the tile's row and
//! the tiles already laid within `k` columns and rows of it. Each context holds the one before, so they
//! form a tree, and backing off is stopping on the way down. A context with only one outcome has no
//! children, since they could say nothing else.

use std::collections::BTreeMap;
use std::sync::Arc;

use pcgkit::{Legend, Result, Rng, Tile, TileGrid, bail};
use pcgkit_metrics::games::platformer::is_marker;
use rustc_hash::FxHashMap;

pub const HIGHEST_ORDER: usize = 10;

/// A kind of tile, by its place in the alphabet.
pub type Symbol = u32;
const OUTSIDE: Symbol = Symbol::MAX;

/// A symbol that followed a context, and how often it did.
#[derive(Debug, Clone, Copy)]
struct Outcome {
    symbol: Symbol,
    count: u32,
}

type Outcomes = Vec<Outcome>;

#[derive(Debug)]
pub struct Chain {
    pub height: usize,
    alphabet: Vec<Tile>,
    legend: Arc<Legend>,
    /// The first `height` are the contexts of order 0.
    contexts: Vec<Outcomes>,
    /// From a context and the hash of the next ring of tiles to the wider context.
    children: FxHashMap<(u32, u64), u32>,
}

impl Chain {
    /// Learns from `levels`, set on their bottom rows and cut or padded to their commonest height.
    pub fn train(levels: &[TileGrid]) -> Result<Self> {
        let filled = || levels.iter().filter(|level| level.width() * level.height() > 0);
        let (Some(first), Some(height)) = (filled().next(), commonest(filled().map(TileGrid::height))) else {
            bail!("the corpus has no level to learn from");
        };
        let top_rows = filled().flat_map(|level| (0..level.width()).map(|x| level.tile(x, 0)));
        let sky = commonest(top_rows).unwrap_or(first.tile(0, 0));
        let contexts = vec![Outcomes::new(); height];
        let legend = first.legend().clone();
        let mut chain = Self { height, alphabet: Vec::new(), legend, contexts, children: FxHashMap::default() };
        let mut symbols = FxHashMap::default();
        let texts: Vec<_> = filled().map(|level| chain.encode(level, sky, &mut symbols)).collect();
        chain.count(&texts);
        Ok(chain)
    }

    /// Adds tiles to `text` until it has `columns` columns.
    pub fn extend(&self, text: &mut Vec<Symbol>, columns: usize, order: usize, temperature: f64, rng: &mut Rng) {
        for at in text.len()..columns * self.height {
            let mut context = (at % self.height) as u32;
            for radius in 1..=order {
                if self.contexts[context as usize].len() <= 1 {
                    break;
                }
                match self.children.get(&(context, self.ring(text, at, radius))) {
                    Some(&wider) => context = wider,
                    None => break,
                }
            }
            text.push(draw(&self.contexts[context as usize], temperature, rng));
        }
    }

    /// The level that `text` spells.
    pub fn decode(&self, text: &[Symbol]) -> Result<TileGrid> {
        let rows = (0..self.height).rev().flat_map(|row| text.iter().skip(row).step_by(self.height));
        let tiles = rows.map(|&symbol| self.alphabet[symbol as usize]).collect();
        TileGrid::from_tiles(text.len() / self.height, tiles, self.legend.clone())
    }

    /// Start and finish markers become sky: a chain would scatter them, and a stray finish wins any level.
    fn encode(&mut self, level: &TileGrid, sky: Tile, symbols: &mut FxHashMap<Tile, Symbol>) -> Vec<Symbol> {
        let markers: Vec<Tile> =
            level.legend().iter().map(|(tile, _)| tile).filter(|&tile| is_marker(tile, level.legend())).collect();
        let mut text = Vec::with_capacity(level.width() * self.height);
        for x in 0..level.width() {
            for above in 1..=self.height {
                let tile = level.height().checked_sub(above).map(|y| level.tile(x, y));
                let tile = tile.filter(|tile| !markers.contains(tile)).unwrap_or(sky);
                text.push(*symbols.entry(tile).or_insert_with(|| {
                    self.alphabet.push(tile);
                    self.alphabet.len() as Symbol - 1
                }));
            }
        }
        text
    }

    /// One pass per order moves every tile from its context to the next wider one.
    fn count(&mut self, texts: &[Vec<Symbol>]) {
        let rows = |text: &Vec<Symbol>| (0..text.len()).map(|at| Some((at % self.height) as u32)).collect();
        let mut places: Vec<Vec<Option<u32>>> = texts.iter().map(rows).collect();
        for radius in 0..=HIGHEST_ORDER {
            for (text, places) in texts.iter().zip(&mut places) {
                for (at, place) in places.iter_mut().enumerate() {
                    if radius > 0 {
                        let undecided = place.filter(|&context| self.contexts[context as usize].len() > 1);
                        *place = undecided.map(|context| self.child(context, self.ring(text, at, radius)));
                    }
                    let Some(context) = *place else { continue };
                    record(&mut self.contexts[context as usize], text[at]);
                }
            }
        }
    }

    fn child(&mut self, context: u32, ring: u64) -> u32 {
        *self.children.entry((context, ring)).or_insert_with(|| {
            self.contexts.push(Outcomes::new());
            self.contexts.len() as u32 - 1
        })
    }

    /// A hash of the tiles before `at` that lie exactly `radius` columns or rows from it.
    fn ring(&self, text: &[Symbol], at: usize, radius: usize) -> u64 {
        let (x, row) = (at / self.height, at % self.height);
        let mut hash = 0_u64;
        let mut add = |back: usize, row: usize| {
            let symbol = x.checked_sub(back).map_or(OUTSIDE, |x| text[x * self.height + row]);
            hash = (hash.rotate_left(23) ^ (u64::from(symbol) + 1)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        };
        for other_row in row.saturating_sub(radius)..self.height.min(row + radius + 1) {
            add(radius, other_row);
        }
        if row >= radius {
            for back in 0..radius {
                add(back, row - radius);
            }
        }
        if row + radius < self.height {
            for back in 1..radius {
                add(back, row + radius);
            }
        }
        hash
    }
}

/// Counts one more occurrence of `symbol`.
fn record(outcomes: &mut Outcomes, symbol: Symbol) {
    match outcomes.iter_mut().find(|outcome| outcome.symbol == symbol) {
        Some(outcome) => outcome.count += 1,
        None => outcomes.push(Outcome { symbol, count: 1 }),
    }
}

/// Draws an outcome with weight `count ^ (1 / temperature)`.
fn draw(outcomes: &[Outcome], temperature: f64, rng: &mut Rng) -> Symbol {
    if let [only] = outcomes {
        return only.symbol;
    }
    let weight = |outcome: &Outcome| {
        let count = f64::from(outcome.count);
        if temperature == 1.0 { count } else { count.powf(1.0 / temperature) }
    };
    let mut remaining = rng.unit() * outcomes.iter().map(weight).sum::<f64>();
    for outcome in outcomes {
        remaining -= weight(outcome);
        if remaining < 0.0 {
            return outcome.symbol;
        }
    }
    // Only rounding leaves anything over.
    outcomes[0].symbol
}

fn commonest<T: Ord>(items: impl Iterator<Item = T>) -> Option<T> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0_usize) += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map(|(item, _)| item)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The whole context, written out.
    fn context(text: &[Symbol], height: usize, at: usize, order: usize) -> (usize, Vec<Option<Symbol>>) {
        let (x, row) = (at / height, at % height);
        let cells = (0..=order).flat_map(|back| (0..height).map(move |other| (back, other)));
        let laid = cells.filter(|&(back, other)| other.abs_diff(row) <= order && (back > 0 || other < row));
        (row, laid.map(|(back, other)| x.checked_sub(back).map(|x| text[x * height + other])).collect())
    }

    #[test]
    fn equals_a_chain_that_searches_the_corpus_for_every_tile() {
        let mut rng = Rng::new(1);
        let level = TileGrid::from_fn(40, 5, |_, y| rng.chance(0.05 + 0.1 * y as f64));
        let chain = Chain::train(std::slice::from_ref(&level)).unwrap();
        let symbol = |at: usize| chain.alphabet.iter().position(|&tile| tile == level.tile(at / 5, 4 - at % 5));
        let corpus: Vec<Symbol> = (0..200).map(|at| symbol(at).unwrap() as Symbol).collect();
        for order in 0..=4 {
            let mut fast = Vec::new();
            let mut plain = Vec::new();
            let mut plain_rng = rng.clone();
            chain.extend(&mut fast, 60, order, 1.5, &mut rng);
            for at in 0..300 {
                let seen = |order| {
                    let wanted = context(&plain, 5, at, order);
                    let mut outcomes = Outcomes::new();
                    for other in (0..200).filter(|&other| context(&corpus, 5, other, order) == wanted) {
                        record(&mut outcomes, corpus[other]);
                    }
                    if outcomes.is_empty() { None } else { Some(outcomes) }
                };
                let outcomes = (0..=order).rev().find_map(seen).unwrap();
                plain.push(draw(&outcomes, 1.5, &mut plain_rng));
            }
            assert_eq!(fast, plain, "order {order}");
        }
    }

    #[test]
    fn temperature_is_a_power_of_the_counts() {
        let mut rng = Rng::new(2);
        for (temperature, expected) in [(1.0, 0.2), (0.5, 1.0 / 17.0), (2.0, 1.0 / 3.0)] {
            let outcomes = [Outcome { symbol: 0, count: 4 }, Outcome { symbol: 1, count: 1 }];
            let rare: u32 = (0..20_000).map(|_| draw(&outcomes, temperature, &mut rng)).sum();
            assert!((f64::from(rare) / 20_000.0 - expected).abs() < 0.01, "{temperature}: {rare}");
        }
    }

    #[test]
    fn levels_of_other_heights_stand_on_their_bottom_row() {
        let levels = [3, 3, 2, 5].map(|height| TileGrid::from_fn(4, height, |_, y| y == height - 1));
        let chain = Chain::train(&levels).unwrap();
        let mut text = Vec::new();
        chain.extend(&mut text, 6, 0, 1.0, &mut Rng::new(3));
        assert_eq!(chain.decode(&text).unwrap().to_string(), "......\n......\n######\n");
    }
}
