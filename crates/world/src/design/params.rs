//! A design's counts, multipliers, weights and chances as parameters, so that they can be set, swept and tuned.

use pcgkit_core::suggest::hint;
use pcgkit_core::{ParamSpec, Result, bail};

use super::checker::AMOUNT;
use super::{Chances, Design, Terms, slug};

#[derive(Clone, Copy)]
enum Knob {
    Count(usize),
    Characters(usize),
    Multiplier { district: usize, product: usize },
    Weight(usize),
    Chance(usize),
    Generations,
}

impl Knob {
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
        self.knobs().into_iter().map(|(_, spec)| spec).collect()
    }

    /// The design with one number for each of [`Design::specs`].
    pub fn with_numbers(&self, numbers: &[f64]) -> Result<Self> {
        let mut design = self.clone();
        self.knobs().iter().zip(numbers).for_each(|((knob, _), &number)| design.turn(*knob, number));
        design.check_totals()?;
        Ok(design)
    }

    /// The design with these parameters set as typed. A value may lie outside the range that is swept.
    pub fn with_settings<'a>(&self, settings: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result<Self> {
        let mut design = self.clone();
        for (name, text) in settings {
            let (knob, widest) = self.widest(name)?;
            design.turn(knob, widest.parse(text)?);
        }
        design.check_totals()?;
        Ok(design)
    }

    pub(super) fn set_range(&mut self, name: &str, range: &[f64]) -> Result<()> {
        let (_, widest) = self.widest(name)?;
        let &[low, high] = range else { bail!("the range of `{name}` must be [low, high]") };
        widest.narrowed(low, high)?;
        if !(low..=high).contains(&widest.default) {
            bail!("the range of `{name}` must include its value, {}", widest.default);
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

    fn widest(&self, name: &str) -> Result<(Knob, ParamSpec)> {
        let knobs = self.knobs();
        let Some((knob, mut spec)) = knobs.iter().find(|(_, spec)| spec.name == name).cloned() else {
            bail!("unknown parameter `{name}`{}", hint(name, knobs.iter().map(|(_, spec)| spec.name.as_str())));
        };
        (spec.min, spec.max) = (0.0, knob.limit());
        Ok((knob, spec))
    }

    fn turn(&mut self, knob: Knob, number: f64) {
        match knob {
            Knob::Count(prototype) => self.prototypes[prototype].count = number as usize,
            Knob::Characters(prototype) => self.prototypes[prototype].characters = number as usize,
            Knob::Multiplier { district, product } => self.districts[district].products[product].multiplier = number,
            Knob::Weight(term) => {
                let mut weights = self.weights.to_array();
                weights[term] = number;
                self.weights = Terms::from_array(weights);
            }
            Knob::Chance(index) => {
                let mut chances = self.chances.to_array();
                chances[index] = number;
                self.chances = Chances::from_array(chances);
            }
            Knob::Generations => self.search.generations = number as u32,
        }
    }

    fn knobs(&self) -> Vec<(Knob, ParamSpec)> {
        let mut knobs: Vec<(Knob, ParamSpec)> = Vec::new();
        // A range ends at three times the value, or at `least_max` if that is more.
        let mut add = |knob: Knob, stem: String, value: f64, least_max: f64, doc: String| {
            let mut names = (1..).map(|nth| if nth == 1 { stem.clone() } else { format!("{stem}_{nth}") });
            let name = names.find(|name| knobs.iter().all(|(_, spec)| spec.name != *name)).unwrap_or_default();
            let widest = [0.0, (3.0 * value).max(least_max).ceil().min(knob.limit())];
            let [min, max] = self.ranges.get(&name).copied().unwrap_or(widest);
            let (min, max) = (min.min(value), max.max(value));
            let mut spec = match knob {
                Knob::Multiplier { .. } | Knob::Weight(_) | Knob::Chance(_) => ParamSpec::float(&name, min, max, value),
                _ => ParamSpec::int(&name, min as i64, max as i64, value as i64),
            };
            spec.fixed = !self.ranges.contains_key(&name)
                && match knob {
                    Knob::Count(_) => value == 0.0,
                    Knob::Characters(_) | Knob::Generations => true,
                    _ => false,
                };
            knobs.push((knob, spec.with_doc(&doc)));
        };
        for (index, prototype) in self.prototypes.iter().enumerate() {
            let doc = format!("Settlements of the prototype {}.", prototype.name);
            add(Knob::Count(index), format!("count_{}", slug(&prototype.name)), prototype.count as f64, 10.0, doc);
        }
        for (index, district) in self.districts.iter().enumerate() {
            for (place, product) in district.products.iter().enumerate() {
                let resource = &self.resources[product.resource];
                let from = product
                    .curve
                    .as_ref()
                    .map_or("anywhere".into(), |curve| format!("from {}, at best", self.layers[curve.layer].name));
                let doc = format!("Units of {resource} that {} yields {from}.", district.name);
                let name = format!("multiplier_{}_{}", slug(&district.name), slug(resource));
                add(Knob::Multiplier { district: index, product: place }, name, product.multiplier, 3.0, doc);
            }
        }
        for (index, (term, weight)) in Terms::NAMES.into_iter().zip(self.weights.to_array()).enumerate() {
            let doc = format!("How much the {} term counts in fitness.", term.replace('_', " "));
            add(Knob::Weight(index), format!("weight_{term}"), weight, 3.0, doc);
        }
        let docs = [
            "Chance that two characters of related settlements know each other.",
            "Chance that two characters of one settlement, in different districts, know each other.",
            "Chance that two characters of one district know each other.",
            "Chance that two characters have another attitude than their background gives them.",
        ];
        for (index, chance) in self.chances.to_array().into_iter().enumerate() {
            add(Knob::Chance(index), Chances::NAMES[index].into(), chance, 1.0, docs[index].into());
        }
        for (index, prototype) in self.prototypes.iter().enumerate() {
            let (name, doc) = (slug(&prototype.name), format!("Characters in each {}.", prototype.name));
            add(Knob::Characters(index), format!("characters_{name}"), prototype.characters as f64, 1000.0, doc);
        }
        let doc = "Generations to simulate.".into();
        add(Knob::Generations, "generations".into(), self.search.generations.into(), 200.0, doc);
        knobs
    }
}
