//! A constructive generator of side-scrolling levels, in the tiles of the VGLC's Super Mario Bros.
//!
//! A level is a row of beats. Each is an obstacle (a gap, a change of height, both or neither) and then
//! a flat stretch, which may hold a pipe, enemies and rewards.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use pcgkit::{Generator, Legend, Result, Rng, Tile, TileGrid};
use pcgkit_derive::Params;

/// Columns of bare ground at each end.
const MARGIN: usize = 5;
/// Rows kept free above the highest ground, for blocks and for jumping.
const HEADROOM: usize = 6;
/// How far above the ground blocks hang.
const BLOCK_HEIGHT: usize = 4;

static LEGEND: LazyLock<Arc<Legend>> = LazyLock::new(|| {
    let legend = Legend::default()
        .with('-', &["passable", "empty"])
        .with('X', &["solid", "ground", "platformer"])
        .with('S', &["solid", "breakable"])
        .with('?', &["solid", "question block"])
        .with('E', &["enemy"])
        .with('o', &["passable", "coin", "collectable"]);
    Arc::new("<>[]".chars().fold(legend, |legend, part| legend.with(part, &["solid", "pipe"])))
});

/// A side-scrolling level of gaps, steps, enemies and rewards, laid out to a beat.
#[derive(Debug, Clone, Params)]
pub struct Platformer {
    /// Chance that a beat starts with a gap.
    #[param(min = 0.0, max = 1.0, default = 0.25)]
    pub gaps: f64,
    /// The widest gap. The built-in jumps clear 9 on level ground.
    #[param(min = 1, max = 12, default = 4)]
    pub gap_width: usize,
    /// Chance that a beat changes the height of the ground.
    #[param(min = 0.0, max = 1.0, default = 0.4)]
    pub heights: f64,
    /// The greatest change of height. The built-in jumps climb 4.
    #[param(min = 1, max = 6, default = 3)]
    pub climb: usize,
    /// Chance of an enemy on every third column of a stretch.
    #[param(min = 0.0, max = 1.0, default = 0.25)]
    pub enemies: f64,
    /// Chance that a stretch has coins or question blocks.
    #[param(min = 0.0, max = 1.0, default = 0.35)]
    pub rewards: f64,
    /// Chance that a stretch of six columns or more has a pipe.
    #[param(min = 0.0, max = 1.0, default = 0.2)]
    pub pipes: f64,
    /// Mean length of a stretch, in columns.
    #[param(min = 2, max = 20, default = 8)]
    pub beat: usize,
    /// Regularity: at 1 all stretches are equally long, at 0 from one column to twice the mean.
    #[param(min = 0.0, max = 1.0, default = 0.4)]
    pub rhythm: f64,
    /// Columns.
    #[param(min = 16, max = 4096, default = 200, fixed)]
    pub width: usize,
    /// Rows.
    #[param(min = 8, max = 256, default = 14, fixed)]
    pub height: usize,
}

impl Generator for Platformer {
    type Output = TileGrid;

    fn generate(&self, rng: &mut Rng) -> Result<TileGrid> {
        let mut canvas = Canvas { width: self.width, tiles: vec!['-'.into(); self.width * self.height] };
        let end = self.width - MARGIN;
        let mut x = MARGIN;
        let mut ground = 1;
        canvas.fill(0..MARGIN, 0..ground, 'X');
        while x < end {
            // A stream per beat: a parameter that changes one beat leaves the chances of the others alone.
            let rng = &mut Rng::new(rng.next_u64());
            let has_gap = rng.chance(self.gaps);
            let gap = 1 + rng.index(self.gap_width);
            let has_step = rng.chance(self.heights);
            let ground_after_step = self.step_from(ground, rng);
            let spread = (1.0 - self.rhythm) * (self.beat - 1) as f64;
            let length = (self.beat as f64 + rng.uniform(-spread, spread)).round() as usize;
            if has_gap {
                x = end.min(x + gap);
            }
            if has_step {
                ground = ground_after_step;
            }
            let stretch = x..end.min(x + length);
            canvas.fill(stretch.clone(), 0..ground, 'X');
            self.furnish(&mut canvas, stretch.clone(), ground, rng);
            x = stretch.end;
        }
        canvas.fill(end..self.width, 0..ground, 'X');
        TileGrid::from_tiles(self.width, canvas.tiles, LEGEND.clone())
    }
}

impl Platformer {
    /// Another height of ground, within `climb` of this one.
    fn step_from(&self, ground: usize, rng: &mut Rng) -> usize {
        let lowest = ground.saturating_sub(self.climb).max(1);
        let highest = (ground + self.climb).min(self.height - HEADROOM);
        let drawn = lowest + rng.index(highest - lowest);
        if drawn >= ground { drawn + 1 } else { drawn }
    }

    /// The first and last columns of a stretch stay bare, for landing and for taking off.
    fn furnish(&self, canvas: &mut Canvas, stretch: Range<usize>, ground: usize, rng: &mut Rng) {
        let has_pipe = rng.chance(self.pipes);
        let has_reward = rng.chance(self.rewards);
        let as_coins = rng.chance(0.5);
        if stretch.len() < 3 {
            return;
        }
        let mut inner = stretch.start + 1..stretch.end - 1;
        let pipe_top = ground + 1 + rng.index(2);
        let reward_width = 1 + rng.index(4);
        if has_pipe && stretch.len() >= 6 {
            for (x, body, lip) in [(inner.start, '[', '<'), (inner.start + 1, ']', '>')] {
                canvas.fill(x..x + 1, ground..pipe_top, body);
                canvas.put(x, pipe_top, lip);
            }
            inner.start += 3;
        }
        for x in inner.clone().step_by(3) {
            if rng.chance(self.enemies) {
                canvas.put(x, ground, 'E');
            }
        }
        if has_reward {
            let count = reward_width.min(inner.len());
            let first = inner.start + rng.index(inner.len() - count + 1);
            for (place, x) in (first..first + count).enumerate() {
                let block = if (count - place) % 2 == 1 { '?' } else { 'S' };
                canvas.put(x, ground + BLOCK_HEIGHT - 1, if as_coins { 'o' } else { block });
            }
        }
    }
}

/// Tiles addressed by column and by height above the bottom row.
struct Canvas {
    width: usize,
    tiles: Vec<Tile>,
}

impl Canvas {
    fn put(&mut self, x: usize, height: usize, tile: char) {
        let row_start = self.tiles.len() - (height + 1) * self.width;
        self.tiles[row_start + x] = tile.into();
    }

    fn fill(&mut self, columns: Range<usize>, heights: Range<usize>, tile: char) {
        for height in heights {
            for x in columns.clone() {
                self.put(x, height, tile);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use pcgkit::Params;
    use pcgkit_metrics::games::platformer::columns_reached;

    use super::*;

    fn levels(generator: Platformer) -> impl Iterator<Item = TileGrid> {
        (0..100).map(move |seed| generator.generate(&mut Rng::new(seed)).unwrap())
    }

    #[test]
    fn default_levels_can_be_finished_and_those_with_wide_gaps_often_not() {
        let finished = |generator| levels(generator).filter(|level| columns_reached(level) == 200).count();
        assert_eq!(finished(Platformer::defaults()), 100);
        assert!(finished(Platformer { gaps: 1.0, gap_width: 12, ..Platformer::defaults() }) < 30);
    }

    #[test]
    fn each_chance_governs_its_own_tiles() {
        let bare = Platformer { gaps: 0.0, heights: 0.0, enemies: 0.0, rewards: 0.0, pipes: 0.0, ..Params::defaults() };
        let tiles = |generator| {
            let text: String = levels(generator).take(5).map(|level| level.to_string().replace('\n', "")).collect();
            String::from_iter(std::collections::BTreeSet::from_iter(text.chars()))
        };
        assert!(levels(bare.clone()).all(|level| level.bits().count_ones() == 200));
        assert!(levels(Platformer { heights: 1.0, ..bare.clone() }).all(|level| level.bits().count_ones() > 200));
        assert_eq!(tiles(Platformer { enemies: 0.5, ..bare.clone() }), "-EX");
        assert_eq!(tiles(Platformer { rewards: 0.5, ..bare.clone() }), "-?SXo");
        assert_eq!(tiles(Platformer { pipes: 0.5, ..bare }), "-<>X[]");
    }

    #[test]
    fn full_rhythm_spaces_the_gaps_evenly() {
        let gap_columns = |rhythm| {
            let generator = Platformer { gaps: 1.0, gap_width: 1, beat: 6, rhythm, ..Platformer::defaults() };
            let level = levels(generator).next().unwrap();
            (0..200).filter(|&x| !level.is_solid(x, 13)).collect::<Vec<_>>()
        };
        let even: Vec<_> = (5..195).step_by(7).collect();
        assert_eq!(gap_columns(1.0), even);
        assert_ne!(gap_columns(0.0), even);
    }

    #[test]
    fn any_settings_give_a_level_of_the_size_asked() {
        let mut rng = Rng::new(1);
        for _ in 0..500 {
            let numbers: Vec<f64> = Platformer::specs().iter().map(|spec| spec.draw(rng.unit())).collect();
            let (width, height) = (16 + rng.index(40), 8 + rng.index(8));
            let level = Platformer { width, height, ..Params::from_numbers(&numbers) }.generate(&mut rng).unwrap();
            assert_eq!((level.width(), level.height()), (width, height));
        }
    }
}
