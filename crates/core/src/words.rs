//! Numbers and lists as messages and figures show them. Files keep full precision instead.

/// Three significant digits without trailing zeros, and all digits before the point.
pub fn short(number: f64) -> String {
    rounded(number, 3)
}

/// As [`short`], with `digits` significant digits.
pub fn rounded(number: f64, digits: usize) -> String {
    if !number.is_finite() {
        return "undefined".into();
    }
    if number == 0.0 {
        return "0".into();
    }
    let trim = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }.to_owned()
    };
    if !(1e-4..1e12).contains(&number.abs()) {
        let text = format!("{number:.*e}", digits.saturating_sub(1));
        let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
        return format!("{}e{exponent}", trim(mantissa));
    }
    let decimals = (digits as f64 - 1.0 - number.abs().log10().floor()).max(0.0) as usize;
    trim(&format!("{number:.decimals$}"))
}

/// As [`short`], with as many more digits as it takes to tell apart numbers a hundredth of `span` apart.
pub fn within(number: f64, span: f64) -> String {
    let extra = (number.abs().log10().floor() - span.abs().log10().floor()).clamp(0.0, 14.0);
    let extra_digits = if extra.is_nan() || span == 0.0 { 0 } else { extra as usize };
    rounded(number, 3 + extra_digits)
}

/// A share from 0 to 1 as a percentage, which is 0% or 100% only if the share is.
pub fn percent(share: f64) -> String {
    let shown = (2..17).map(|digits| rounded(100.0 * share, digits)).find(|text| text != "100" || share == 1.0);
    format!("{}%", shown.unwrap_or_else(|| "100".into()))
}

/// A whole number with commas between the thousands.
pub fn thousands(count: usize) -> String {
    let mut text = count.to_string();
    for place in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(place, ',');
    }
    text
}

/// "1 sample" or "2,000 samples".
pub fn count(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(count), if count == 1 { "" } else { "s" })
}

/// "12 of 1,000 samples".
pub fn count_of(part: usize, whole: usize, noun: &str) -> String {
    format!("{} of {}", thousands(part), count(whole, noun))
}

/// The words that agree with a count, such as "is" or "are".
pub fn agreeing<'a>(count: usize, with_one: &'a str, with_others: &'a str) -> &'a str {
    if count == 1 { with_one } else { with_others }
}

/// A confidence interval as a sentence gives it. A table has `low..high`.
pub fn interval(low: &str, high: &str) -> String {
    format!("95% interval {low} to {high}")
}

/// With its first letter in upper case.
pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// "a, b and c".
pub fn list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.as_ref().to_owned()).collect();
    match items.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => items.concat(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_but_not_misleading() {
        assert_eq!(
            [0.30000001, 1234.56, -0.012345, 100.0, 2.5e-7].map(short),
            ["0.3", "1235", "-0.0123", "100", "2.5e-7"]
        );
        assert_eq!([0.0, 0.00012, 0.456, 0.9996, 1.0].map(percent), ["0%", "0.012%", "46%", "99.96%", "100%"]);
        assert_eq!(within(1000.0123, 0.1), "1000.012");
        assert_eq!([7, 999, 1000, 1_234_567].map(thousands), ["7", "999", "1,000", "1,234,567"]);
    }

    #[test]
    fn lists_end_in_and() {
        assert_eq!([list(["a"]), list(["a", "b", "c"])], ["a", "a, b and c"]);
    }
}
