//! Tables for a paper, as Markdown and as a bare LaTeX `tabular`.

use super::markdown;
use crate::Interval;

/// Cells of plain text, in groups of rows with a rule between them.
#[derive(Debug, Clone, Default)]
pub(crate) struct PrintedTable {
    pub head: Vec<String>,
    pub groups: Vec<Vec<Vec<String>>>,
    /// So many columns hold names, and the rest numbers.
    pub name_columns: usize,
}

impl PrintedTable {
    pub fn markdown(&self, caption: &str) -> String {
        // Brackets without a target are no link, and an interval reads better without backslashes.
        let cells = |row: &Vec<String>| {
            Vec::from_iter(row.iter().map(|cell| markdown::plain(cell).replace("\\[", "[").replace("\\]", "]")))
        };
        let head = cells(&self.head);
        let table =
            markdown::table(&Vec::from_iter(head.iter().map(String::as_str)), self.groups.iter().flatten().map(cells));
        format!("{table}\n{}\n", markdown::plain(caption))
    }

    /// One `tabular` with these tables one under another. The caption is a comment, for the author to use.
    pub fn latex(tables: &[Self], caption: &str) -> String {
        let columns = tables.iter().map(|table| table.head.len()).max().unwrap_or(0);
        let names = tables.first().map_or(0, |first| first.name_columns);
        let line = |row: &Vec<String>| {
            let cells = (0..columns).map(|column| row.get(column).map(|cell| latex_text(cell)).unwrap_or_default());
            format!("  {} \\\\\n", Vec::from_iter(cells).join(" & "))
        };
        let mut text = format!("% Needs \\usepackage{{booktabs}}. For a caption:\n% {}\n", latex_text(caption));
        text += &format!("\\begin{{tabular}}{{@{{}}{}{}@{{}}}}\n", "l".repeat(names), "r".repeat(columns - names));
        for (number, table) in tables.iter().enumerate() {
            text += if number == 0 { "  \\toprule\n" } else { "  \\midrule\n" };
            text += &line(&table.head);
            for group in table.groups.iter().filter(|group| !group.is_empty()) {
                text += "  \\midrule\n";
                text.extend(group.iter().map(line));
            }
        }
        text + "  \\bottomrule\n\\end{tabular}\n"
    }
}

/// With a real minus sign, and none before a zero.
pub(crate) fn fixed(number: impl Into<Option<f64>>, decimals: usize) -> String {
    let Some(number) = number.into().filter(|number| number.is_finite()) else { return "–".into() };
    let size = format!("{:.decimals$}", number.abs());
    if number < 0.0 && size.contains(|digit| ('1'..='9').contains(&digit)) { format!("−{size}") } else { size }
}

/// As in "0.52 [0.48, 0.56]".
pub(crate) fn with_interval(number: Option<f64>, interval: Option<Interval>, decimals: usize) -> String {
    match interval {
        Some(Interval { low, high }) => {
            format!("{} [{}, {}]", fixed(number, decimals), fixed(low, decimals), fixed(high, decimals))
        }
        None => fixed(number, decimals),
    }
}

/// The decimals that give this size so many digits.
pub(crate) fn decimals_for(size: f64, digits: i32) -> usize {
    if size.is_normal() { (digits - 1 - size.abs().log10().floor() as i32).clamp(0, 12) as usize } else { 0 }
}

/// Text from users stays text.
pub(crate) fn latex_text(text: &str) -> String {
    let escape = |letter: char| match letter {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{letter}"),
        // After a line break, these would be read as its options.
        '[' | ']' | '*' => format!("{{{letter}}}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '−' => "$-$".into(),
        '–' => "--".into(),
        'δ' => "$\\delta$".into(),
        _ => letter.into(),
    };
    text.replace(char::is_control, " ").chars().map(escape).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_cannot_become_commands() {
        assert_eq!(latex_text("[a_b] 5%\n\\input{x}"), "{[}a\\_b{]} 5\\% \\textbackslash{}input\\{x\\}");
    }

    #[test]
    fn a_number_that_rounds_to_zero_has_no_sign() {
        assert_eq!([fixed(-0.004, 2), fixed(-0.006, 2), fixed(None, 2)], ["0.00", "−0.01", "–"]);
    }
}
