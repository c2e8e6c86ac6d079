use super::*;
use crate::fixtures::DESIGN;

fn faults(from: &str, to: &str) -> String {
    assert!(DESIGN.contains(from), "{from}");
    Design::parse("w.toml", &DESIGN.replacen(from, to, 1)).unwrap_err().to_string()
}

#[test]
fn each_fault_is_reported_with_its_place() {
    let cases = [
        ("[\"Trade\"]", "[\"Trad\"]", "w.toml:9:14: unknown relation `Trad`; did you mean `Trade`?"),
        ("\"food\", \"metals\"", "\"food\", \"oil\"", "w.toml:17:18: Military needs `oil`, which no district produces"),
        ("[\"manpower\"]", "[\"men\"]", "w.toml:29:8: unknown resource `men`; choose from food, metals, manpower"),
        ("count = 4", "inherits = \"Town\"", "w.toml:35:12: prototypes inherit in a cycle: Town -> Town"),
        ("count = 4", "inherits = \"Cmap\"", "w.toml:35:12: unknown prototype `Cmap`; did you mean `Camp`?"),
        ("count = 4", "count = 4.5", "w.toml:35:9: `count` must be a whole number, not 4.5"),
        ("count = 4", "cuont = 4", "w.toml:35:1: unknown key `cuont`"),
        ("multiplier = 2", "multiplier = nan", "w.toml:8:47: `multiplier` must be between 0 and"),
        ("max = 150", "max = 30", "w.toml:8:108: `max` (30) must be above `min` (30)"),
        (", max = 150", "", "w.toml:8:61: `distance_open` needs all of `of`, `min` and `max`"),
        ("max_distance = 400", "max_distance = 250", "w.toml:31:16: `max_distance` must be above"),
        ("territory = 400", "", "w.toml:34:13: the master Town needs a `territory` above 0"),
        ("max = 1 }", "required = [\"Military\"] }", "w.toml:39:13: Village both requires and forbids the district"),
        ("[prototypes.Camp]", "[prototypes.town]", "w.toml:44:13: `town` differs from `Town` only in case"),
        ("version = 1", "version = 2\nnovelty = 1", "w.toml:1:11: this pcgkit reads designs of version 1, not 2"),
        ("version = 1", "weights.spaceing = 1", "w.toml:1:9: unknown weight `spaceing`; did you mean `spacing`?"),
        ("version = 1", "ranges.count_town = [5, 9]", "w.toml:1:8: the range of `count_town` must include its value"),
    ];
    for (from, to, expected) in cases {
        let found = faults(from, to);
        assert!(found.starts_with(expected) && !found.contains('\n'), "{found}");
    }
}

#[test]
fn all_faults_come_at_once_and_a_cycle_only_once() {
    let cycle =
        "[prototypes.A]\ninherits = 'B'\n[prototypes.B]\ninherits = 'C'\nspacing = -1\n[prototypes.C]\ninherits = 'B'";
    assert_eq!(
        faults("version = 1", cycle),
        "w.toml:4:12: prototypes inherit in a cycle: B -> C -> B\n\
         w.toml:5:11: `spacing` must be between 0 and 1000000000, not -1"
    );
}

#[test]
fn an_heir_takes_each_key_that_it_lacks_except_the_count() {
    let heirs = "[prototypes.Hamlet]\ninherits = 'Farm'\nspacing = 7\n[prototypes.Farm]\ninherits = 'Village'\n\
                 spacing = 5\ncharacters = 9\ndistricts.max = 2";
    let design = Design::parse("w.toml", &format!("{DESIGN}{heirs}")).unwrap();
    let hamlet = &design.prototypes[3];
    assert_eq!((hamlet.count, hamlet.characters, hamlet.spacing, hamlet.social_type), (0, 9, 7.0, SocialType::Slave));
    assert_eq!(hamlet.districts, Rules { required: Set::default(), permitted: Set::all(2), max: 2 });
}

#[test]
fn every_parameter_of_every_preset_sets_its_own_number() {
    for (name, text) in PRESETS {
        let design = Design::parse(name, text).unwrap();
        let defaults = |design: &Design| design.specs().iter().map(|spec| spec.default).collect::<Vec<_>>();
        for (index, spec) in design.specs().iter().enumerate() {
            spec.validate().unwrap();
            let mut numbers = defaults(&design);
            numbers[index] = spec.max;
            let changed = design.with_numbers(&numbers).unwrap();
            assert_eq!(defaults(&changed), numbers);
            assert_eq!(changed, design.with_settings([(spec.name.as_str(), spec.max.to_string().as_str())]).unwrap());
        }
    }
}

#[test]
fn settings_may_leave_the_swept_range_but_not_sense() {
    let design = Design::parse("w.toml", DESIGN).unwrap();
    assert_eq!(design.with_settings([("count_town", "500")]).unwrap().prototypes[0].count, 500);
    assert!(design.with_settings([("attitude_change_chance", "1.5")]).is_err());
    let weights = Terms::NAMES.map(|term| format!("weight_{term}"));
    assert!(design.with_settings(weights.iter().map(|name| (name.as_str(), "0"))).is_err());
}
