//! Checks the prototypes of a design file, and gives each what it inherits.

use super::checker::{AMOUNT, Checker, names};
use super::file::{self, File, Name, Number, in_order};
use super::{Design, Prototype, Rules, SocialType};
use crate::Set;

const DEFAULT_CHARACTERS: usize = 50;
const DEFAULT_SPACING: f64 = 100.0;
/// Every partner with a surplus raises fitness, so without a limit a settlement would take them all.
const DEFAULT_MAX_RELATIONS: usize = 4;

pub(super) fn read(file: &File, checker: &mut Checker) -> Vec<Prototype> {
    checker.check_distinct(&file.prototypes);
    let written = in_order(&file.prototypes);
    let known = names(&file.prototypes);
    let parents = written.iter().map(|(_, prototype)| checker.find(prototype.inherits.as_ref()?, "prototype", &known));
    let parents: Vec<Option<usize>> = parents.collect();
    let mut prototypes = Vec::new();
    for (index, (name, prototype)) in written.iter().enumerate() {
        let mut lineage = vec![index];
        while let Some(parent) = parents[lineage[lineage.len() - 1]] {
            if !lineage.contains(&parent) {
                lineage.push(parent);
                continue;
            }
            // Only the cycle's first member reports it.
            if parent == index && lineage.iter().all(|&member| member >= index) {
                let cycle: Vec<&str> = lineage.iter().chain([&index]).map(|&member| known[member]).collect();
                let at = prototype.inherits.as_ref().unwrap_or(name);
                checker.fault(at, format_args!("prototypes inherit in a cycle: {}", cycle.join(" -> ")));
            }
            break;
        }
        let lineage: Vec<&file::Prototype> = lineage.into_iter().map(|member| written[member].1).collect();
        prototypes.push(inherit(name, &lineage, file, checker));
    }
    prototypes
}

/// `lineage` runs from the prototype to its furthest ancestor. Each key comes from the first that has it.
fn inherit(name: &Name, lineage: &[&file::Prototype], file: &File, checker: &mut Checker) -> Prototype {
    let mut distance = |key: &str, get: fn(&file::Prototype) -> &Option<Number>| {
        lineage.iter().find_map(|member| get(member).as_ref()).map(|number| checker.number(number, key, AMOUNT))
    };
    let spacing = distance("spacing", |member| &member.spacing).unwrap_or(DEFAULT_SPACING);
    let territory = distance("territory", |member| &member.territory).unwrap_or(0.0);
    let territory_min = distance("territory_min", |member| &member.territory_min).unwrap_or(territory / 4.0);
    let social_type = lineage.iter().find_map(|member| member.social_type).unwrap_or(SocialType::None);
    if social_type != SocialType::Master {
        if let Some(at) = &lineage[0].territory {
            checker.fault(at, format_args!("only a master has a territory; give {name} `social_type = \"master\"`"));
        }
    } else if territory < 1e-9 {
        checker.fault(name, format_args!("the master {name} needs a `territory` above 0"));
    } else if territory_min >= territory {
        checker.fault(name, format_args!("the `territory_min` of {name} must be below its `territory`"));
    }

    let written: Vec<_> = lineage.iter().map(|member| &member.districts).collect();
    let districts = rules(name, &written, "district", &names(&file.districts), Set::CAPACITY, checker);
    if districts.permitted.is_empty() || districts.max == 0 {
        checker.fault(name, format_args!("{name} may have no district, but every settlement has at least one"));
    }
    let written: Vec<_> = lineage.iter().map(|member| &member.relations).collect();
    let characters = lineage.iter().find_map(|member| member.characters.as_ref());
    Prototype {
        name: name.get_ref().clone(),
        count: lineage[0].count.as_ref().map_or(0, |count| checker.whole(count, "count", 0..=Design::MAX_SETTLEMENTS)),
        characters: characters
            .map_or(DEFAULT_CHARACTERS, |count| checker.whole(count, "characters", 0..=Design::MAX_CHARACTERS)),
        social_type,
        territory,
        territory_min,
        spacing,
        districts,
        relations: rules(name, &written, "relation", &names(&file.relations), DEFAULT_MAX_RELATIONS, checker),
    }
}

fn rules(
    name: &Name,
    lineage: &[&file::Rules],
    what: &str,
    known: &[&str],
    max: usize,
    checker: &mut Checker,
) -> Rules {
    let mut list = |get: fn(&file::Rules) -> &Option<Vec<Name>>| {
        lineage.iter().find_map(|member| get(member).as_ref()).map(|names| checker.find_all(names, what, known))
    };
    let required = list(|rules| &rules.required).unwrap_or_default();
    let allowed = list(|rules| &rules.allowed).unwrap_or(Set::all(known.len()));
    let permitted = (allowed | required) - list(|rules| &rules.forbidden).unwrap_or_default();
    let limit = lineage.iter().find_map(|member| member.max.as_ref());
    let max = limit.map_or(max.max(required.len()), |limit| checker.whole(limit, "max", 0..=Design::MAX_SETTLEMENTS));
    for both in (required - permitted).iter() {
        checker.fault(name, format_args!("{name} both requires and forbids the {what} `{}`", known[both]));
    }
    if required.len() > max {
        checker.fault(name, format_args!("{name} requires {} {what}s, but its `max` is {max}", required.len()));
    }
    Rules { required, permitted, max }
}
