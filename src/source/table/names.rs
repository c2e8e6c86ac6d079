//! Column names, which people write in any case and with spaces.

use std::collections::HashMap;

use pcgkit_core::{Result, bail};

use crate::io::excerpt;

/// The form in which names are compared: `Dead Ends` and `dead-ends` are both `dead_ends`.
pub fn key(name: &str) -> String {
    let name = name.to_lowercase();
    // A tag's name is spelt as in the legend.
    let between = if name.trim_start().starts_with("tag:") { " " } else { "_" };
    let words = name.split(|letter: char| letter.is_whitespace() || (letter == '-' && between == "_"));
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(between)
}

/// The name of each column: its key, unless pcgkit wrote the table or two headers share that key.
pub fn column_names(headers: &[String]) -> Result<Vec<String>> {
    let is_ours = headers.starts_with(&["id", "seed", "status"].map(String::from));
    let mut uses: HashMap<String, Vec<&str>> = HashMap::new();
    for header in headers.iter().filter(|header| !header.is_empty()) {
        let spellings = uses.entry(key(header)).or_default();
        if spellings.contains(&header.as_str()) {
            bail!("two columns are called {}; rename one", excerpt(header));
        }
        spellings.push(header);
    }
    let name = |(index, header): (usize, &String)| {
        if header.is_empty() {
            return format!("column_{}", index + 1);
        }
        let key = key(header);
        if is_ours || key.is_empty() || uses[&key].len() > 1 { header.clone() } else { key }
    };
    Ok(headers.iter().enumerate().map(name).collect())
}
