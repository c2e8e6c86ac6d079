//! What users type: sources, conditions, rules, targets and `pcgkit.toml`.

use super::files::{REGISTRY, measure};
use super::{Scratch, stays_inside, text_of};
use crate::commands::shared::expression::{Condition, Rule};
use crate::commands::tune::method::Target;
use crate::io::config::{Config, parse_timeout};
use crate::sample::Shard;
use crate::source::{external, settings};
use crate::study::claims::{Quantity, Test};
use crate::{MetricSpec, MetricTable, ParamRange, Result, Source, SourceOptions, Survey, bail};

pub(super) fn sources(input: &[u8]) -> Result<()> {
    let text = text_of(input)?;
    _ = (text.parse::<ParamRange>(), text.parse::<Shard>(), parse_timeout(text));
    if external::is_program(text) {
        return external::fuzzing::command(text);
    }
    let inline = settings::split(text)?.1;
    if !inline.is_empty() {
        assert_eq!(settings::parse(&settings::join(&inline)).as_ref(), Ok(&inline));
    }
    check_source(text)?;
    // As the settings of a file, their paths start from its folder.
    let (scratch, mut options) = (furnished(), SourceOptions::default());
    options.named.folder = scratch.folder();
    if REGISTRY.generator_names().contains(&text.split(':').next().unwrap_or_default()) {
        options.named.preset = inline;
    }
    use_source(&REGISTRY.open_all(&[text], &options)?[0])
}

pub(super) fn config(input: &[u8]) -> Result<()> {
    let scratch = furnished();
    let config = Config::parse(&scratch.folder().join("pcgkit.toml"), text_of(input)?)?;
    for rule in config.checks.iter().filter_map(|check| check.get("require")).flat_map(|rules| rules.items()) {
        _ = rule.error_within(0..rule.text()?.len(), "a fault");
    }
    let registry = REGISTRY.clone().with_config(config.clone());
    for named in config.sources.iter().filter(|named| !external::is_program(&named.source)) {
        check_source(&named.node.json().to_string())?;
        use_source(&registry.open(&named.name)?)?;
    }
    Ok(())
}

/// A corpus within a corpus's setting would be looked for in the current folder.
fn check_source(text: &str) -> Result<()> {
    if text.matches("corpus").count() > 1 {
        bail!("it names a corpus twice");
    }
    stays_inside(text)
}

fn furnished() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("levels/1.txt", "--E-\n-o--\nXX-X\n");
    scratch.write("legend.json", r#"{"tiles": {"X": ["solid"], "-": ["empty"], "E": ["enemy"], "o": ["coin"]}}"#);
    scratch.write("t.csv", "id,density\na,0.5\n");
    scratch
}

fn use_source(source: &Source) -> Result<()> {
    let Source::Generator(generator) = source else { return measure(source) };
    assert!(generator.params().iter().zip(generator.values()).all(|(spec, value)| spec.tidy(*value).is_finite()));
    assert!(generator.replay_command(generator.values(), 0).contains(generator.name()));
    Ok(())
}

/// It is enough that the text is one of a condition, a rule and a target.
pub(super) fn conditions(input: &[u8]) -> Result<()> {
    let text = text_of(input)?;
    let rule = text.parse::<Rule>().map(|rule| assert!(rule.bounds().all(f64::is_finite)));
    let target = text.parse::<Target>().map(|target| assert_eq!(target.to_string().parse(), Ok(target)));
    let result = serde_json::json!({ "b": [{ "c": 1.5, "d": null }, { "c": true, "d": [] }] });
    let claimed = text.parse().and_then(|quantity: Quantity| quantity.numbers(&[("a", &result)])).map(drop);
    let tested = Test::comparison(text).map(drop);
    text.parse().and_then(|condition| judge(&condition)).or(rule).or(target).or(claimed).or(tested)
}

fn judge(condition: &Condition) -> Result<()> {
    let values = [0.0, -1.0, f64::MAX, f64::NAN];
    let columns = ["a", "b", "tag:enemy"].map(|name| (MetricSpec::new(name, ""), values.to_vec()));
    let table = MetricTable::new("table", vec![String::new(); values.len()], columns.into())?;
    let samples = Survey::new(&Source::Table(table), &[])?.sample(1)?;
    let test = condition.on(&samples)?;
    test.doubts();
    assert!((0..values.len()).all(|row| !test.judge(row).1.is_nan()));
    Ok(())
}
