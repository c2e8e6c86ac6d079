//! Training and search at the size of Hultquist et al.: 49 parameters, 500 examples and 22 adjectives.
//!
//! The parameters are the first 49 of `tree`. Each adjective is a saturating function of six of them, with noise.

use pcgkit::analysis::adjectives::{Labels, SearchOptions, TrainOptions, Training, WordNet, train};
use pcgkit::{GeneratorSource, Registry, Result, Rng};

const PARAMS: usize = 49;
const EXAMPLES: usize = 500;
const DESCRIPTIONS: usize = 10;
/// All from the paper's Table 7.
const WORDS: [&str; 22] = [
    "wet",
    "dry",
    "steep",
    "flat",
    "rocky",
    "sandy#2",
    "coastal#2",
    "inland",
    "volcanic",
    "tropical",
    "lush",
    "barren",
    "craggy",
    "flooded",
    "fragmented",
    "sparse",
    "marshy",
    "sunbaked",
    "withered",
    "patterned",
    "overgrown",
    "even",
];

fn labels(source: &GeneratorSource, examples: usize) -> Result<Labels> {
    let mut rng = Rng::new(0);
    let causes = WORDS.map(|_| [(); 6].map(|()| rng.index(PARAMS)));
    let mut labels = Labels::default();
    let mut example = source.clone();
    for _ in 0..examples {
        let mut places = Vec::new();
        for spec in &source.params()[..PARAMS] {
            let value = spec.draw(rng.unit());
            example.set(&spec.name, spec.value(value))?;
            places.push(2.0 * spec.position(value) - 1.0);
        }
        let terms = WORDS.iter().zip(causes).map(|(word, causes)| {
            let [a, b, c, d, e, f] = causes.map(|param| places[param]);
            format!(
                "{word}={:.2}",
                (1.5 * a - b + a * c + 0.7 * (3.0 * d).sin() + 0.5 * (e - f) + 0.2 * rng.normal()).tanh()
            )
        });
        labels.add(&example, &terms.collect::<Vec<_>>().join(", "))?;
    }
    Ok(labels)
}

fn learner(examples: usize) -> Result<impl Fn() -> Result<Training>> {
    let source = Registry::builtin().open("tree")?.into_generator()?;
    let labels = labels(&source, examples)?;
    Ok(move || {
        let mut options = TrainOptions::default();
        options.wordnet = WordNet::find()?;
        train(&source, &labels, &options)
    })
}

pub fn training(scale: usize) -> Result<f64> {
    crate::fastest(learner(EXAMPLES * scale)?)
}

/// The mean over some random descriptions.
pub fn search(scale: usize) -> Result<f64> {
    let model = learner(EXAMPLES)?()?.model;
    let mut rng = Rng::new(1);
    let descriptions = [(); DESCRIPTIONS].map(|()| {
        let mut words = WORDS;
        rng.shuffle(&mut words);
        let phrases = words[..2 * scale].iter().map(|word| format!("{} {word}", ["very", "", "not"][rng.index(3)]));
        phrases.collect::<Vec<_>>().join(", ")
    });
    let search_all =
        || descriptions.iter().try_for_each(|words| model.search(words, &SearchOptions::default()).map(drop));
    Ok(crate::fastest(search_all)? / DESCRIPTIONS as f64)
}
