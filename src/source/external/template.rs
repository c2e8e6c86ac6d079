//! The command of a `run:` source, with its `{placeholders}`, and the parameters that they stand for.

use pcgkit_core::suggest;
use serde_json::{Map, Value as Json, json};

use super::protocol;
use crate::io::config::Node;
use crate::source::settings::Setting;
use crate::{ParamRange, ParamSpec, Result, SourceOptions, Value, bail};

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
        let (mut pieces, mut rest) = (Vec::new(), word);
        while let Some(brace) = rest.find(['{', '}']) {
            pieces.push(Piece::Text(rest[..brace].into()));
            let (brace, after) = rest[brace..].split_at(1);
            let is_name =
                |name: &str| !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c));
            let piece;
            (piece, rest) = match after.split_once('}') {
                _ if brace == "}" || after.starts_with('{') => {
                    (Piece::Text(brace.into()), after.strip_prefix(brace).unwrap_or(after))
                }
                Some(("seed", after)) => (Piece::Seed, after),
                Some((name, after)) if is_name(name) => (Piece::Param(self.place_of(name)), after),
                _ => bail!("the `{{` in `{word}` starts no placeholder such as {{seed}}; write `{{{{` for a brace"),
            };
            pieces.push(piece);
        }
        pieces.push(Piece::Text(rest.into()));
        Ok(pieces)
    }

    fn place_of(&mut self, name: &str) -> usize {
        self.names.iter().position(|known| known == name).unwrap_or_else(|| {
            self.names.push(name.into());
            self.names.len() - 1
        })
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
        let declared = &options.named.params;
        if let Some(ParamSpec { name, .. }) = declared.iter().find(|spec| !self.names.contains(&spec.name)) {
            let hint = suggest::hint(name, self.names.iter().map(String::as_str));
            bail!("`params` has `{name}`, but the command has no {{{name}}}{hint}");
        }
        let param = |name: &String| {
            let set = settings.iter().rfind(|(own, _)| own == name).map(|(_, value)| value.as_str());
            let mut ranges = options.ranges.iter().filter_map(|text| text.split_once('='));
            match (declared.iter().find(|spec| spec.name == *name), ranges.find(|(own, _)| own.trim() == name), set) {
                (Some(spec), ..) => Ok(spec.clone()),
                (None, Some((_, range)), _) => {
                    let mut spec = protocol::param(name, &range_fields(range)?, &mut Vec::new())?;
                    if spec.is_discrete() {
                        let (min, max) = (spec.min, spec.max);
                        notes
                            .push(format!("`{name}` takes whole numbers; write {name}={min:?}..{max:?} for fractions"));
                    }
                    let set = set.and_then(|value| value.trim().parse().ok()).unwrap_or(spec.default);
                    (spec.min, spec.max) = (spec.min.min(set), spec.max.max(set));
                    Ok(spec)
                }
                (None, None, Some(value)) => Ok(constant(name, value)),
                (None, None, None) => bail!(
                    "{{{name}}} has no value; give --set {name}=VALUE, --param {name}=LOW..HIGH or `params` in \
                     pcgkit.toml, or write `{{{{` for a brace"
                ),
            }
        };
        self.names.iter().map(param).collect()
    }
}

/// It is a number only if it would be written again just as it was typed.
fn constant(name: &str, text: &str) -> ParamSpec {
    match text.parse::<f64>() {
        Ok(number) if number.is_finite() && Value::Float(number + 0.0).to_string() == text => {
            let is_int = number.fract() == 0.0 && number.abs() < 1e15;
            let whole = number as i64;
            if is_int {
                ParamSpec::int(name, whole, whole, whole)
            } else {
                ParamSpec::float(name, number, number, number)
            }
        }
        _ => ParamSpec::choice(name, &[text], 0),
    }
    .fixed()
}

/// `2..9` is of integers, while `2.0..9.0` is not, and nor is `0..1` or `-1..1`, which are nearly always shares.
fn range_fields(range: &str) -> Result<Map<String, Json>> {
    let (min, max) = ParamRange::parse_ends(range)?;
    let is_int = range.split("..").all(|end| end.trim().parse::<i64>().is_ok()) && (min < -1.0 || max > 1.0);
    Ok(fields([("type", json!(if is_int { "int" } else { "float" })), ("min", json!(min)), ("max", json!(max))]))
}

fn fields<const N: usize>(pairs: [(&str, Json); N]) -> Map<String, Json> {
    pairs.into_iter().map(|(key, value)| (key.into(), value)).collect()
}

/// An entry of `params` in `pcgkit.toml`: a range, a list of choices, or a table with the keys of a greeting.
pub fn declared_param(node: &Node) -> Result<ParamSpec> {
    let fields = match node.json() {
        Json::String(range) => range_fields(&range),
        Json::Array(ends) if ends.len() == 2 && ends.iter().all(Json::is_number) => {
            range_fields(&format!("{}..{}", ends[0], ends[1]))
        }
        Json::Array(values) => Ok(fields([("type", json!("choice")), ("values", values.into())])),
        Json::Object(mut table) => {
            node.check_keys(&["type", "min", "max", "default", "values", "fixed", "scale", "doc"])?;
            let is_real = ["default", "scale"].iter().any(|&key| table.get(key).is_some_and(|value| !value.is_i64()));
            let implied = match (table.get("min"), table.get("max")) {
                _ if table.contains_key("values") => json!("choice"),
                (Some(min), Some(max)) if !is_real => {
                    range_fields(&format!("{min}..{max}")).map_or(json!("float"), |range| range["type"].clone())
                }
                _ if table.get("default").is_some_and(Json::is_boolean) => json!("bool"),
                _ => json!("float"),
            };
            table.entry("type").or_insert(implied);
            Ok(table)
        }
        _ => return Err(node.expected("a range such as \"0..1\", a list of choices or a table; `set` takes one value")),
    };
    fields.and_then(|fields| protocol::param(&node.key, &fields, &mut Vec::new())).map_err(|error| node.error(error))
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

    #[test]
    fn the_spelling_of_a_range_gives_its_type() {
        let text = "a = '0..1'\nb = '2..8'\nc = [2.0, 8]\nd = ['x', 'y']\ne = { min = 2, max = 8, default = 2.5 }\n\
                    f = { type = 'int', min = 0, max = 1, default = 0 }";
        let top = Node::parse("", text).unwrap();
        let expected = [
            ParamSpec::float("a", 0.0, 1.0, 0.5),
            ParamSpec::int("b", 2, 8, 5),
            ParamSpec::float("c", 2.0, 8.0, 5.0),
            ParamSpec::choice("d", &["x", "y"], 0),
            ParamSpec::float("e", 2.0, 8.0, 2.5),
            ParamSpec::int("f", 0, 1, 0),
        ];
        assert_eq!(top.entries().unwrap().iter().map(declared_param).collect::<Result<Vec<_>>>().unwrap(), expected);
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
