//! Markdown for a CI job's page or a pull request.

pub(crate) fn table(columns: &[&str], rows: impl Iterator<Item = Vec<String>>) -> String {
    let head = format!("| {} |\n|{}\n", columns.join(" | "), " --- |".repeat(columns.len()));
    head + &rows.map(|row| format!("| {} |\n", row.join(" | "))).collect::<String>()
}

/// Text from users stays text.
pub(crate) fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for letter in text.chars() {
        if "\\`*_[]<>|&~$".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(if letter.is_control() { ' ' } else { letter });
    }
    escaped
}

pub(crate) fn code(text: &str) -> String {
    if text.contains(['`', '|', '\n']) { plain(text) } else { format!("`{text}`") }
}
