//! The table as LaTeX, to be `\input` in a document that uses booktabs.

use pcgkit_core::words;

use super::{Column, Row, method_in_words};
use crate::commands::edistance::method::Edistance;
use crate::report::printed::latex_text;

pub(super) fn table(found: &Edistance, rows: &[Row], columns: &[&Column]) -> String {
    let line = |cells: Vec<String>| format!("    {} \\\\\n", cells.join(" & "));
    let mut text = String::from("% Needs \\usepackage{booktabs}.\n\\begin{table*}\n  \\centering\n");
    text += "  \\small\n  \\setlength{\\tabcolsep}{4pt}\n";
    text += &format!(
        "  \\caption{{{} Lower is closer.}}\n  \\label{{tab:edistance}}\n",
        latex_text(&method_in_words(found))
    );
    text += &format!("  \\begin{{tabular}}{{l{}}}\n    \\toprule\n", "r".repeat(1 + columns.len()));
    text += &line(
        ["Data set", "$n$"].into_iter().chain(columns.iter().map(|column| column.latex)).map(String::from).collect(),
    );
    let decimals: Vec<usize> = columns.iter().map(|column| decimals(rows.iter().filter_map(column.value))).collect();
    for (index, row) in rows.iter().enumerate() {
        if index == 0 || row.candidate.is_none() {
            text += "    \\midrule\n";
        }
        let mut size = words::thousands(row.n_candidate);
        let left_out = row.candidate.map_or(0, |candidate| candidate.size.left_out());
        if left_out > 0 {
            size += &format!(" of {}", words::thousands(row.n_candidate + left_out));
        }
        let numbers = columns.iter().zip(&decimals).map(|(column, &decimals)| match (column.value)(row) {
            Some(value) => format!("${value:.decimals$}$"),
            None => "--".into(),
        });
        text += &line([latex_text(&row.short_name), size].into_iter().chain(numbers).collect());
    }
    text + "    \\bottomrule\n  \\end{tabular}\n\\end{table*}\n"
}

/// The decimals that a column shares, so that its points line up: enough for three digits of its largest
/// value, and within reason for one of its smallest. Zeros that all values end in would be false precision.
fn decimals(values: impl Iterator<Item = f64> + Clone) -> usize {
    let places: Vec<f64> =
        values.clone().filter(|&value| value != 0.0).map(|value| -value.abs().log10().floor()).collect();
    let for_largest = places.iter().copied().reduce(f64::min).unwrap_or(0.0) + 2.0;
    let most = places.into_iter().fold(for_largest, f64::max).min(for_largest + 5.0).clamp(2.0, 12.0) as usize;
    (3..=most).rfind(|&decimals| values.clone().any(|value| !format!("{value:.decimals$}").ends_with('0'))).unwrap_or(2)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_p_value_is_never_rounded_to_zero() {
        assert_eq!([decimals([560.85, 8.29].into_iter()), decimals([0.44, 0.0001].into_iter())], [2, 4]);
        assert_eq!(decimals([0.004, 0.004].into_iter()), 3);
    }
}
