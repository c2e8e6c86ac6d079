//! Training and search at the size of Hultquist et al.: 49 parameters, 500 examples and 22 adjectives.
//!
//! The parameters are the first 49 of `tree`. Each adjective is a saturating function of six of them, with noise.

use std::time::Instant;

use pcgkit::analysis::adjectives::{Labels, SearchOptions, TrainOptions, WordNet, train};
use pcgkit::{GeneratorSource, Registry, Result, Rng};

const PARAMS: usize = 49;
const EXAMPLES: usize = 500;
const REPEATS: usize = 5;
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

fn labels(source: &GeneratorSource, rng: &mut Rng) -> Result<Labels> {
    let causes = WORDS.map(|_| [(); 6].map(|()| rng.index(PARAMS)));
    let (mut labels, mut example) = (Labels::default(), source.clone());
    for _ in 0..EXAMPLES {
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

fn timed<T>(work: impl FnOnce() -> Result<T>) -> Result<(f64, T)> {
    let start = Instant::now();
    work().map(|done| (start.elapsed().as_secs_f64(), done))
}

fn show(what: &str, mut seconds: Vec<f64>, limit: f64) {
    seconds.sort_by(f64::total_cmp);
    let (median, worst) = (seconds[seconds.len() / 2], seconds[seconds.len() - 1]);
    println!("{what:<28} median {median:.4} s, worst {worst:.4} s of {} (target {limit} s)", seconds.len());
}

fn main() -> Result<()> {
    let source = Registry::builtin().open("tree")?.into_generator()?;
    let mut rng = Rng::new(0);
    let labels = labels(&source, &mut rng)?;
    let learn = || {
        let mut options = TrainOptions::default();
        options.wordnet = WordNet::find()?;
        train(&source, &labels, &options)
    };
    let (seconds, trainings): (Vec<_>, Vec<_>) = (0..REPEATS).map(|_| timed(learn)).collect::<Result<_>>()?;
    let training = &trainings[0];
    let skill = training.adjectives.iter().filter_map(|word| word.skill).sum::<f64>() / WORDS.len() as f64;
    println!(
        "{} threads, {} words known, mean skill {skill:.2}",
        rayon::current_num_threads(),
        training.vocabulary.len()
    );
    show("train and cross-validate", seconds, 5.0);

    for count in [2, 5, WORDS.len()] {
        let mut seconds = Vec::new();
        for _ in 0..4 * REPEATS {
            let mut words = WORDS;
            rng.shuffle(&mut words);
            let phrases = words[..count].iter().map(|word| format!("{} {word}", ["very", "", "not"][rng.index(3)]));
            let description = phrases.collect::<Vec<_>>().join(", ");
            seconds.push(timed(|| training.model.search(&description, &SearchOptions::default()))?.0);
        }
        show(&format!("search for {count} words"), seconds, 0.3);
    }
    Ok(())
}
