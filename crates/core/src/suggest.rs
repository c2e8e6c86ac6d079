//! "Did you mean ...?" for every kind of name.

/// Longer text is no slip of the hand, and comparing it takes the square of its length.
const LONGEST: usize = 256;

/// The known name that `typed` is most likely a slip for.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > LONGEST {
        return None;
    }
    let typed = typed.to_lowercase();
    let slips = |name: &str| {
        let name = name.to_lowercase();
        let is_start = typed.len() >= 3 && name.starts_with(&typed);
        if is_start && name != typed { 1 } else { strsim::osa_distance(&typed, &name) }
    };
    let allowed = typed.chars().count().div_ceil(3);
    let near = known.into_iter().map(|name| (slips(name), name)).filter(|&(slips, _)| slips <= allowed);
    near.min_by_key(|&(slips, _)| slips).map(|(_, name)| name)
}

/// The end of a message about an unknown name: a suggestion, else the names if they are few, else nothing.
pub fn hint<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match nearest(typed, known.iter().copied()) {
        Some(name) => format!("; did you mean `{name}`?"),
        None if (1..=12).contains(&known.len()) => format!("; choose from {}", known.join(", ")),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_very_long_name_is_not_compared() {
        let long = "a".repeat(100_000);
        assert_eq!(nearest(&format!("{long}b"), [format!("{long}c").as_str()]), None);
    }

    #[test]
    fn slips_get_a_suggestion_and_other_names_get_the_list() {
        let known = ["density", "connectedness", "isc"];
        assert_eq!(
            ["densty", "conn", "ISC", "ics"].map(|typed| nearest(typed, known).unwrap()),
            ["density", "connectedness", "isc", "isc"]
        );
        assert_eq!(hint("colour", known), "; choose from density, connectedness, isc");
    }
}
