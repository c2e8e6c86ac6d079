//! Checks the districts and relations of a design file.

use pcgkit_core::suggest::nearest;
use pcgkit_core::{Result, bail};

use super::checker::{AMOUNT, Checker, names};
use super::file::{self, File, Name, in_order};
use super::{Attitude, Curve, District, Function, Named, Product, RelationKind};
use crate::Set;

pub(super) struct Economy {
    pub layers: Vec<Named>,
    pub resources: Vec<String>,
    pub districts: Vec<District>,
    pub relations: Vec<RelationKind>,
}

pub(super) fn read(file: &File, checker: &mut Checker) -> Result<Economy> {
    checker.check_distinct(&file.districts);
    checker.check_distinct(&file.relations);
    let mut resources: Vec<&str> = Vec::new();
    for product in in_order(&file.districts).into_iter().flat_map(|(_, district)| &district.produces) {
        let resource = product.resource.get_ref().as_str();
        if !resources.contains(&resource) {
            resources.push(resource);
        }
        if resources.len() > Set::CAPACITY {
            bail!("{}: a design can have at most {} resources", checker.named(&product.resource).place, Set::CAPACITY);
        }
    }
    let mut layers = Vec::new();
    let districts = in_order(&file.districts).into_iter().map(|(name, district)| District {
        name: name.get_ref().clone(),
        needs: needs(name, &district.needs, &resources, checker),
        products: district.produces.iter().map(|written| product(written, &resources, &mut layers, checker)).collect(),
        relations: checker.find_all(&district.relations, "relation", &names(&file.relations)),
    });
    let districts = districts.collect();
    let relations = in_order(&file.relations).into_iter().map(|(name, kind)| relation(name, kind, &resources, checker));
    let relations = relations.collect();
    Ok(Economy { layers, resources: resources.into_iter().map(String::from).collect(), districts, relations })
}

fn needs(district: &Name, written: &[Name], produced: &[&str], checker: &mut Checker) -> Set {
    let mut needs = Set::default();
    for need in written {
        match produced.iter().position(|resource| resource == need.get_ref()) {
            Some(resource) if needs.contains(resource) => {
                checker.fault(need, format_args!("{district} lists `{need}` twice; every need is one unit"));
            }
            Some(resource) => needs = needs.with(resource),
            None => {
                let near = nearest(need.get_ref(), produced.iter().copied());
                let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
                checker.fault(need, format_args!("{district} needs `{need}`, which no district produces{hint}"));
            }
        }
    }
    needs
}

fn product(written: &file::Product, resources: &[&str], layers: &mut Vec<Named>, checker: &mut Checker) -> Product {
    Product {
        resource: checker.find(&written.resource, "resource", resources).unwrap_or_default(),
        multiplier: written.multiplier.as_ref().map_or(1.0, |number| checker.number(number, "multiplier", AMOUNT)),
        curve: curve(written, layers, checker),
    }
}

fn curve(written: &file::Product, layers: &mut Vec<Named>, checker: &mut Checker) -> Option<Curve> {
    const NAMES: [&str; 4] = ["constant", "distance_open", "distance_close", "balance"];
    const FUNCTIONS: [Option<Function>; 4] =
        [None, Some(Function::DistanceOpen), Some(Function::DistanceClose), Some(Function::Balance)];
    let function = match &written.function {
        Some(name) => FUNCTIONS[checker.find(name, "function", &NAMES)?],
        None => None,
    };
    let at = written.function.as_ref().unwrap_or(&written.resource);
    match (function, &written.of, &written.min, &written.max) {
        (None, None, None, None) => None,
        (Some(function), Some(of), Some(min), Some(max)) => {
            let low = checker.number(min, "min", -1e9..=1e9);
            let high = checker.number(max, "max", -1e9..=1e9);
            if low >= high {
                checker.fault(max, format_args!("`max` ({high}) must be above `min` ({low})"));
            }
            let layer = layers.iter().position(|layer| layer.name == *of.get_ref()).unwrap_or_else(|| {
                layers.push(checker.named(of));
                layers.len() - 1
            });
            Some(Curve { function, layer, min: low, max: high })
        }
        (Some(_), ..) => {
            checker.fault(at, format_args!("`{at}` needs all of `of`, `min` and `max`"));
            None
        }
        (None, ..) => {
            checker.fault(at, "`of`, `min` and `max` need a `function`: distance_open, distance_close or balance");
            None
        }
    }
}

fn relation(name: &Name, written: &file::Relation, resources: &[&str], checker: &mut Checker) -> RelationKind {
    let [takes, gives] = [&written.takes, &written.gives].map(|names| match names {
        Some(names) => checker.find_all(names, "resource", resources),
        None => Set::all(resources.len()),
    });
    let preferred_distance = checker.number(&written.preferred_distance, "preferred_distance", AMOUNT);
    let max_distance = checker.number(&written.max_distance, "max_distance", AMOUNT);
    if max_distance - preferred_distance < 1e-9 {
        let cause = format_args!("`max_distance` must be above `preferred_distance` ({preferred_distance})");
        checker.fault(&written.max_distance, cause);
    }
    if let Some(verb) = &written.verb
        && verb.get_ref().contains(char::is_control)
    {
        checker.fault(verb, "a `verb` is a few words on one line");
    }
    // The attitudes in the order of `Attitude::ALL`, and then their negations.
    const ATTITUDES: [&str; 6] = ["negative", "neutral", "positive", "not negative", "not neutral", "not positive"];
    let mut find = |name: &Option<Name>, known: &[&str]| {
        let name = name.as_ref()?;
        checker.find(&Name::new(name.span(), name.get_ref().to_lowercase()), "attitude", known)
    };
    let accepted = match find(&written.attitude_required, &ATTITUDES) {
        Some(attitude @ 0..3) => Set::default().with(attitude),
        Some(negated) => Set::all(3).without(negated - 3),
        None => Set::all(3),
    };
    RelationKind {
        name: name.get_ref().clone(),
        verb: written.verb.clone().map_or_else(|| format!("has the relation {name} with"), Name::into_inner),
        takes,
        gives,
        preferred_distance,
        max_distance,
        accepted,
        effect: find(&written.attitude_effect, &ATTITUDES[..3]).map(|attitude| Attitude::ALL[attitude]),
    }
}
