//! A design's counts, multipliers, weights and chances as parameters, so that they can be set, swept and tuned.

use pcgkit_core::suggest::hint;
use pcgkit_core::{ParamSpec, Result, bail};

use super::checker::AMOUNT;
use super::{Chances, Design, Terms, slug};

/// The number of a design that a parameter sets.
#[derive(Clone, Copy)]
enum Field {
    Count(usize),
    Characters(usize),
    Multiplier { district: usize, product: usize },
    Weight(usize),
    Chance(usize),
    Generations,
}

impl Field {
    /// The greatest value that means anything. The ranges of sweeps are narrower.
    fn limit(self) -> f64 {
        match self {
            Self::Count(_) => Design::MAX_SETTLEMENTS as f64,
            Self::Characters(_) => Design::MAX_CHARACTERS as f64,
            Self::Multiplier { .. } | Self::Weight(_) => *AMOUNT.end(),
            Self::Chance(_) => 1.0,
            Self::Generations => Design::MAX_GENERATIONS.into(),
        }
    }
}

impl Design {
    /// The parameters, with the design's own values as their defaults.
    pub fn specs(&self) -> Vec<ParamSpec> {
        self.fields().into_iter().map(|(_, spec)| spec).collect()
    }

    /// The design with one number for each of [`Design::specs`].
    pub fn with_numbers(&self, numbers: &[f64]) -> Result<Self> {
        let mut design = self.clone();
        for ((field, _), &number) in self.fields().iter().zip(numbers) {
            design.set(*field, number);
        }
        design.check_totals()?;
        Ok(design)
    }

    /// The design with these parameters set as typed. A value may lie outside the range that is swept.
    pub fn with_settings<'a>(&self, settings: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let mut design = self.clone();
        for (name, text) in settings {
            let (field, spec) = self.unrestricted(name)?;
            design.set(field, spec.parse(text)?);
        }
        design.check_totals()?;
        Ok(design)
    }

    pub(super) fn set_range(&mut self, name: &str, range: &[f64]) -> Result<()> {
        let (_, spec) = self.unrestricted(name)?;
        let &[low, high] = range else { bail!("the range of `{name}` must be [low, high]") };
        spec.narrowed(low, high)?;
        if !(low..=high).contains(&spec.default) {
            bail!("the range of `{name}` must include its value, {}", spec.default);
        }
        self.ranges.insert(name.into(), [low, high]);
        Ok(())
    }

    pub(super) fn check_totals(&self) -> Result<()> {
        if self.weights.to_array().iter().all(|&weight| weight == 0.0) {
            bail!("all five weights are 0, so there is no fitness; raise one");
        }
        let settlements: usize = self.prototypes.iter().map(|prototype| prototype.count).sum();
        if settlements > Self::MAX_SETTLEMENTS {
            bail!("the counts add up to {settlements} settlements; a world can have {}", Self::MAX_SETTLEMENTS);
        }
        Ok(())
    }

    /// The parameter with all the range that means anything.
    fn unrestricted(&self, name: &str) -> Result<(Field, ParamSpec)> {
        let fields = self.fields();
        let Some((field, mut spec)) = fields.iter().find(|(_, spec)| spec.name == name).cloned() else {
            bail!("unknown parameter `{name}`{}", hint(name, fields.iter().map(|(_, spec)| spec.name.as_str())));
        };
        spec.min = 0.0;
        spec.max = field.limit();
        Ok((field, spec))
    }

    fn set(&mut self, field: Field, number: f64) {
        match field {
            Field::Count(prototype) => self.prototypes[prototype].count = number as usize,
            Field::Characters(prototype) => self.prototypes[prototype].characters = number as usize,
            Field::Multiplier { district, product } => self.districts[district].products[product].multiplier = number,
            Field::Weight(term) => {
                let mut weights = self.weights.to_array();
                weights[term] = number;
                self.weights = Terms::from_array(weights);
            }
            Field::Chance(index) => {
                let mut chances = self.chances.to_array();
                chances[index] = number;
                self.chances = Chances::from_array(chances);
            }
            Field::Generations => self.search.generations = number as u32,
        }
    }

    fn fields(&self) -> Vec<(Field, ParamSpec)> {
        let mut fields: Vec<(Field, ParamSpec)> = Vec::new();
        // A range ends at three times the value, or at `least_max` if that is more.
        let mut add = |field: Field, stem: String, value: f64, least_max: f64, doc: String| {
            let mut names = (1..).map(|nth| if nth == 1 { stem.clone() } else { format!("{stem}_{nth}") });
            let name = names.find(|name| fields.iter().all(|(_, spec)| spec.name != *name)).unwrap_or_default();
            let usual = [0.0, (3.0 * value).max(least_max).ceil().min(field.limit())];
            let [min, max] = self.ranges.get(&name).copied().unwrap_or(usual);
            let min = min.min(value);
            let max = max.max(value);
            let mut spec = match field {
                Field::Multiplier { .. } | Field::Weight(_) | Field::Chance(_) => {
                    ParamSpec::float(&name, min, max, value)
                }
                _ => ParamSpec::int(&name, min as i64, max as i64, value as i64),
            };
            spec.fixed = !self.ranges.contains_key(&name)
                && match field {
                    Field::Count(_) => value == 0.0,
                    Field::Characters(_) | Field::Generations => true,
                    _ => false,
                };
            fields.push((field, spec.with_doc(&doc)));
        };
        for (index, prototype) in self.prototypes.iter().enumerate() {
            let doc = format!("Settlements of the prototype {}.", prototype.name);
            add(Field::Count(index), format!("count_{}", slug(&prototype.name)), prototype.count as f64, 10.0, doc);
        }
        for (index, district) in self.districts.iter().enumerate() {
            for (product_index, product) in district.products.iter().enumerate() {
                let resource = &self.resources[product.resource];
                let from = product
                    .curve
                    .as_ref()
                    .map_or("anywhere".into(), |curve| format!("from {}, at best", self.layers[curve.layer].name));
                let doc = format!("Units of {resource} that {} yields {from}.", district.name);
                let name = format!("multiplier_{}_{}", slug(&district.name), slug(resource));
                add(Field::Multiplier { district: index, product: product_index }, name, product.multiplier, 3.0, doc);
            }
        }
        for (index, (term, weight)) in Terms::NAMES.into_iter().zip(self.weights.to_array()).enumerate() {
            let doc = format!("How much the {} term counts in fitness.", term.replace('_', " "));
            add(Field::Weight(index), format!("weight_{term}"), weight, 3.0, doc);
        }
        let docs = [
            "Chance that two characters of related settlements know each other.",
            "Chance that two characters of one settlement, in different districts, know each other.",
            "Chance that two characters of one district know each other.",
            "Chance that two characters have another attitude than their background gives them.",
        ];
        for (index, chance) in self.chances.to_array().into_iter().enumerate() {
            add(Field::Chance(index), Chances::NAMES[index].into(), chance, 1.0, docs[index].into());
        }
        for (index, prototype) in self.prototypes.iter().enumerate() {
            let name = slug(&prototype.name);
            let doc = format!("Characters in each {}.", prototype.name);
            add(Field::Characters(index), format!("characters_{name}"), prototype.characters as f64, 1000.0, doc);
        }
        let doc = "Generations to simulate.".into();
        add(Field::Generations, "generations".into(), self.search.generations.into(), 200.0, doc);
        fields
    }
}
