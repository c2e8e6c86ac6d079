//! The rules of `models/rules.toml`, applied to content.

use std::collections::BTreeMap;

use pcgkit::{Error, GeneratorSource, Registry, Result, Rng, Sampler};
use rayon::prelude::*;

/// For each word, the ramps over each of its metrics.
type Words = BTreeMap<String, BTreeMap<String, Vec<f64>>>;

/// One generator and the rules for its words.
pub struct Rules {
    pub source: GeneratorSource,
    words: Words,
}

impl Rules {
    pub fn of(generator: &str) -> Result<Self> {
        let mut file: toml::Table =
            toml::from_str(include_str!("../../src/commands/adjectives/models/rules.toml")).map_err(Error::new)?;
        let words =
            file.remove(generator).ok_or("there are no rules for this generator")?.try_into().map_err(Error::new)?;
        Ok(Self { source: Registry::builtin().open(generator)?.into_generator()?, words })
    }

    pub fn words(&self) -> Vec<&str> {
        self.words.keys().map(String::as_str).collect()
    }

    /// Every word's label, for each of `count` outputs of `source`.
    pub fn label(&self, source: &GeneratorSource, seed: u64, count: usize) -> Result<Vec<Vec<f64>>> {
        let mut metrics: Vec<&str> = self.words.values().flat_map(BTreeMap::keys).map(String::as_str).collect();
        metrics.sort_unstable();
        metrics.dedup();
        let samples = Sampler::new(source, &metrics)?.seed(seed).sample(count)?;
        let label = |rule: &BTreeMap<String, Vec<f64>>, row: usize| {
            let ramps = rule.iter().flat_map(|(metric, ends)| ends.chunks(2).map(move |ends| (metric, ends)));
            ramps
                .map(|(metric, ends)| samples.column(metric).map_or(-1.0, |column| ramp(column[row], ends[0], ends[1])))
                .fold(1.0, f64::min)
        };
        Ok((0..count).map(|row| self.words.values().map(|rule| label(rule, row)).collect()).collect())
    }

    /// One output at a uniformly random setting for each of `seeds`, with its labels.
    pub fn label_random(&self, seeds: std::ops::Range<u64>) -> Result<Vec<(GeneratorSource, Vec<f64>)>> {
        let example = |seed: u64| {
            let mut source = self.source.clone();
            let mut rng = Rng::new(seed);
            for spec in self.source.params().iter().filter(|spec| !spec.fixed) {
                // A tree of one level is a pole, which would be the easiest way to many words.
                let spec = if spec.name == "levels" { spec.narrowed(2.0, spec.max)? } else { spec.clone() };
                source.set(&spec.name, spec.value(spec.draw(rng.unit())))?;
            }
            let labels = self.label(&source, seed, 1)?.remove(0);
            Ok((source, labels))
        };
        seeds.into_par_iter().map(example).collect()
    }
}

fn ramp(value: f64, absent: f64, present: f64) -> f64 {
    if value.is_nan() { -1.0 } else { (2.0 * (value - absent) / (present - absent) - 1.0).clamp(-1.0, 1.0) }
}
