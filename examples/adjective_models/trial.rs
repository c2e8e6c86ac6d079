//! How often content that is made from two words meets both, as the rules judge it.

use pcgkit::analysis::adjectives::{Model, SearchOptions};
use pcgkit::{Result, Rng};
use rayon::prelude::*;

use super::rules::Rules;

const DESCRIPTIONS: usize = 50;
/// A description is feasible if this share of random settings meet it. The model has no say in that.
const FEASIBLE: f64 = 0.005;
/// Training takes its seeds from 0 up, so these are fresh.
const FIRST_SEED: u64 = 1 << 32;

/// Two words by their numbers, and whether the second has "not" before it.
type Pair = (usize, usize, bool);

pub struct Trial {
    /// Each description, with the share of outputs that met it: from the model's settings, and from random ones.
    pub rates: Vec<(String, f64, f64)>,
}

impl Trial {
    /// Judges `outputs` of each description, beside one output each of `settings` random settings.
    pub fn run(model: &Model, rules: &Rules, settings: u64, outputs: usize) -> Result<Self> {
        let words = rules.words();
        let random: Vec<Vec<f64>> =
            rules.label_random(FIRST_SEED..FIRST_SEED + settings)?.into_iter().map(|(_, labels)| labels).collect();
        let mut rng = Rng::new(0);
        let mut feasible = |is_negated: bool| {
            let pairs = (0..words.len()).flat_map(|a| (0..words.len()).map(move |b| (a, b, is_negated)));
            let mut pairs: Vec<Pair> =
                pairs.filter(|&pair| (pair.0 < pair.1 || is_negated) && rate(&random, pair) >= FEASIBLE).collect();
            rng.shuffle(&mut pairs);
            pairs
        };
        // Most content is "not" most things, so those easier pairs only make up the number.
        let pairs: Vec<Pair> = feasible(false).into_iter().chain(feasible(true)).take(DESCRIPTIONS).collect();
        let rates = pairs.into_par_iter().enumerate().map(|(index, pair)| {
            let description = format!("{}, {}{}", words[pair.0], if pair.2 { "not " } else { "" }, words[pair.1]);
            let mut source = rules.source.clone();
            for (name, value) in &model.search(&description, &SearchOptions::default())?.answers[0].params {
                source.set(name, value)?;
            }
            let labels = rules.label(&source, 2 * FIRST_SEED + index as u64, outputs)?;
            Ok((description, rate(&labels, pair), rate(&random, pair)))
        });
        Ok(Self { rates: rates.collect::<Result<_>>()? })
    }

    /// The mean rates of the model's settings and of random ones.
    pub fn means(&self) -> (f64, f64) {
        let (model, random) = self.rates.iter().fold((0.0, 0.0), |sums, rates| (sums.0 + rates.1, sums.1 + rates.2));
        (model / self.rates.len() as f64, random / self.rates.len() as f64)
    }
}

fn rate(outputs: &[Vec<f64>], (a, b, is_negated): Pair) -> f64 {
    let meets = |labels: &&Vec<f64>| labels[a] > 0.0 && if is_negated { labels[b] < 0.0 } else { labels[b] > 0.0 };
    outputs.iter().filter(meets).count() as f64 / outputs.len() as f64
}
