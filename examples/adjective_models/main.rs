//! Rebuilds the shipped adjective models from `models/rules.toml`, and tries each on fresh seeds. It needs WordNet.
//!
//!     cargo run --release --example adjective_models [-- GENERATOR...]

mod rules;
mod trial;

use std::path::Path;

use pcgkit::Result;
use pcgkit::analysis::adjectives::{Labels, Model, TrainOptions, WordNet, train};

use rules::Rules;
use trial::Trial;

const TRIAL_SETTINGS: u64 = 2000;
const TRIAL_OUTPUTS: usize = 20;

fn main() -> Result<()> {
    let mut options = TrainOptions::default();
    options.wordnet = Some(WordNet::find()?.ok_or("install WordNet, or name its folder in WNSEARCHDIR")?);
    options.about = "The labels are rule-derived: computed from metrics by the rules in models/rules.toml.".into();
    let named: Vec<String> = std::env::args().skip(1).collect();
    for name in if named.is_empty() { Model::shipped_names() } else { named.iter().map(String::as_str).collect() } {
        let rules = Rules::of(name)?;
        let training = train(&rules.source, &labels(&rules, examples(name))?, &options)?;
        std::fs::write(
            Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("src/commands/adjectives/models/{name}.json")),
            training.model.to_json(),
        )?;

        let skills =
            training.adjectives.iter().map(|word| format!("{} {:.2}", word.adjective, word.skill.unwrap_or(f64::NAN)));
        println!("{name}: {} words\n  skill: {}", training.vocabulary.len(), skills.collect::<Vec<_>>().join(", "));
        for warning in &training.warnings {
            println!("  warning: {warning}");
        }
        let trial = Trial::run(&training.model, &rules, TRIAL_SETTINGS, TRIAL_OUTPUTS)?;
        let (model, random) = trial.means();
        println!("  both words met: {:.1}%, and {:.1}% with random settings", 100.0 * model, 100.0 * random);
        for (description, rate, _) in trial.rates.iter().filter(|(_, rate, _)| *rate < 0.7) {
            println!("    only {:.0}%: {description}", 100.0 * rate);
        }
    }
    Ok(())
}

/// As many as keep a rebuild to minutes. Trees need fewer, since most of their words hang on a few parameters.
fn examples(generator: &str) -> u64 {
    match generator {
        "terrain" => 7_000,
        "tree" => 3_000,
        _ => 10_000,
    }
}

fn labels(rules: &Rules, count: u64) -> Result<Labels> {
    let mut labels = Labels::default();
    for (source, values) in rules.label_random(0..count)? {
        let terms = rules.words().into_iter().zip(values).map(|(word, value)| format!("{word}={value:.3}"));
        labels.add(&source, &terms.collect::<Vec<_>>().join(", "))?;
    }
    Ok(labels)
}
