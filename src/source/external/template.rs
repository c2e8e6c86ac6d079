//! The command of a `run:` source, with its `{placeholders}`, and the parameters that they stand for.

use pcgkit_core::suggest;

use crate::io::declared;
use crate::io::settings::{self, Setting};
use crate::source::about_parameter;
use crate::{ParamSpec, Result, SourceOptions, Value, bail};

#[derive(Debug, Clone, PartialEq)]
enum Piece {
    Text(String),
    Seed,
    /// Its place among the names.
    Param(usize),
}

#[derive(Debug, Clone, PartialEq)]
pub struct Template {
    words: Vec<Vec<Piece>>,
    names: Vec<String>,
}

impl Template {
    pub fn parse(words: &[String]) -> Result<Self> {
        let mut template = Self { words: Vec::new(), names: Vec::new() };
        template.words = words.iter().map(|word| template.pieces(word)).collect::<Result<_>>()?;
        Ok(template)
    }

    fn pieces(&mut self, word: &str) -> Result<Vec<Piece>> {
        let mut pieces = Vec::new();
        let mut rest = word;
        while let Some(start) = rest.find(['{', '}']) {
            pieces.push(Piece::Text(rest[..start].into()));
            let (brace, after) = rest[start..].split_at(1);
            if brace == "}" || after.starts_with('{') {
                pieces.push(Piece::Text(brace.into()));
                rest = after.strip_prefix(brace).unwrap_or(after);
                continue;
            }
            let Some((name, after)) = after.split_once('}').filter(|(name, _)| settings::is_name(name)) else {
                bail!("the `{{` in `{word}` starts no placeholder such as {{seed}}; write `{{{{` for a brace");
            };
            pieces.push(if name == "seed" { Piece::Seed } else { Piece::Param(self.place_of(name)) });
            rest = after;
        }
        pieces.push(Piece::Text(rest.into()));
        Ok(pieces)
    }

    /// The place of a name among the names, to which a new one is added.
    fn place_of(&mut self, name: &str) -> usize {
        if let Some(place) = self.names.iter().position(|known| known == name) {
            return place;
        }
        self.names.push(name.into());
        self.names.len() - 1
    }

    pub fn has_seed(&self) -> bool {
        self.words.iter().flatten().any(|piece| *piece == Piece::Seed)
    }

    /// The arguments for one sample. Whatever a value holds, it stays within its word.
    pub fn fill(&self, seed: u32, params: &[ParamSpec], values: &[f64]) -> Vec<String> {
        let text = |piece: &Piece| match *piece {
            Piece::Text(ref text) => text.clone(),
            Piece::Seed => seed.to_string(),
            Piece::Param(index) => params[index].value(values[index]).to_string(),
        };
        self.words.iter().map(|pieces| pieces.iter().map(text).collect()).collect()
    }

    /// A parameter for each placeholder: as `pcgkit.toml` declares it, or else with the range of `--param`, or
    /// else with the one value that it is set to.
    pub fn params(
        &self,
        settings: &[Setting],
        options: &SourceOptions,
        notes: &mut Vec<String>,
    ) -> Result<Vec<ParamSpec>> {
        let in_file = &options.named.params;
        if let Some(ParamSpec { name, .. }) = in_file.iter().find(|spec| !self.names.contains(&spec.name)) {
            let hint = suggest::hint(name, self.names.iter().map(String::as_str));
            bail!("`params` has `{name}`, but the command has no {{{name}}}{hint}");
        }
        let mut params = Vec::new();
        for name in &self.names {
            let set = settings::last(settings, name);
            let mut ranges = options.ranges.iter().filter_map(|text| text.split_once('='));
            let spec = if let Some(spec) = in_file.iter().find(|spec| spec.name == *name) {
                spec.clone()
            } else if let Some((_, range)) = ranges.find(|(own, _)| own.trim() == name) {
                ranged(name, range, set, notes).map_err(|error| about_parameter(error, name).about_option("param"))?
            } else if let Some(value) = set {
                constant(name, value)
            } else {
                bail!(
                    "{{{name}}} has no value; give --set {name}=VALUE, --param {name}=LOW..HIGH or `params` in \
                     pcgkit.toml, or write `{{{{` for a brace"
                );
            };
            params.push(spec);
        }
        Ok(params)
    }
}

/// A parameter with this range, widened to hold the value that it is set to.
fn ranged(name: &str, range: &str, set: Option<&str>, notes: &mut Vec<String>) -> Result<ParamSpec> {
    let mut spec = declared::param(name, &declared::range_fields(range)?, &mut Vec::new())?;
    if spec.is_discrete() {
        notes.push(format!("`{name}` takes whole numbers; write {name}={:?}..{:?} for fractions", spec.min, spec.max));
    }
    let value = set.and_then(|value| value.trim().parse().ok()).unwrap_or(spec.default);
    spec.min = spec.min.min(value);
    spec.max = spec.max.max(value);
    Ok(spec)
}

/// A parameter with one value, which is a number only if it would be written again just as it was typed.
fn constant(name: &str, text: &str) -> ParamSpec {
    let reads_back = |number: &f64| number.is_finite() && Value::Float(number + 0.0).to_string() == text;
    let spec = match text.parse().ok().filter(reads_back) {
        Some(number) if number.fract() == 0.0 && number.abs() < 1e15 => {
            let whole = number as i64;
            ParamSpec::int(name, whole, whole, whole)
        }
        Some(number) => ParamSpec::float(name, number, number, number),
        None => ParamSpec::choice(name, &[text], 0),
    };
    spec.fixed()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{assert_refused, seeded};

    #[test]
    fn placeholders_are_filled_and_doubled_braces_are_braces() {
        let template = Template::parse(&["{p}x{p}".into(), "{{\"s\":{seed}}}".into(), "{q}".into()]).unwrap();
        let params = [constant("p", "0.5"), constant("q", "007")];
        assert_eq!(template.fill(9, &params, &[0.5, 0.0]), ["0.5x0.5", "{\"s\":9}", "007"]);
        assert_refused(Template::parse(&["{print $1}".into()]), "write `{{` for a brace");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn parsing_never_panics_and_escaping_gives_the_text_back(word in "[{}aé ]{0,10}") {
            _ = Template::parse(std::slice::from_ref(&word));
            let escaped = Template::parse(&[word.replace('{', "{{").replace('}', "}}")]).unwrap();
            prop_assert_eq!(escaped.fill(0, &[], &[]), [word]);
        }
    }
}
