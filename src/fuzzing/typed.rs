//! What users type: sources, conditions, rules, targets and `pcgkit.toml`.

use super::files::{measure, registry_in};
use super::{Scratch, stays_inside, text_of};
use crate::commands::shared::expression::{Condition, Rule};
use crate::commands::tune::method::Target;
use crate::io::config::{Config, parse_timeout};
use crate::sample::Shard;
use crate::source::{external, settings};
use crate::study::claims::{Quantity, Test};
use crate::{MetricSpec, MetricTable, ParamRange, Result, Source, Survey};

pub(super) fn sources(input: &[u8]) -> Result<()> {
    let text = text_of(input)?;
    _ = (text.parse::<ParamRange>(), text.parse::<Shard>(), parse_timeout(text));
    if external::is_program(text) {
        return external::fuzzing::command(text);
    }
    let (_, inline) = settings::split(text)?;
    if !inline.is_empty() {
        assert_eq!(settings::parse(&settings::join(&inline)).as_ref(), Ok(&inline));
    }
    stays_inside(text)?;
    let scratch = scratch_with_sources();
    use_source(&registry_in(&scratch).open(text)?)
}

pub(super) fn config(input: &[u8]) -> Result<()> {
    let scratch = scratch_with_sources();
    let config = Config::parse("pcgkit.toml".as_ref(), text_of(input)?)?;
    for rule in config.checks.iter().filter_map(|check| check.get("require")).flat_map(|rules| rules.items()) {
        _ = rule.error_within(0..rule.text()?.len(), "a fault");
    }
    let registry = registry_in(&scratch).with_config(config.clone());
    for named in config.sources.iter().filter(|named| !external::is_program(&named.source)) {
        stays_inside(&named.node.json().to_string())?;
        use_source(&registry.open(&named.name)?)?;
    }
    Ok(())
}

fn scratch_with_sources() -> Scratch {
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
    test.warnings();
    assert!((0..values.len()).all(|row| !test.judge(row).margin.is_nan()));
    Ok(())
}
