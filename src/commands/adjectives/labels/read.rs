//! `labels.csv`, as `adjectives sample` writes it and as people fill it in.

use std::path::Path;

use pcgkit_core::words;

use super::Labels;
use super::phrase::{self, Term, Word};
use crate::io::inputs;
use crate::io::{BaseFolder, Remarks, in_file, limits};
use crate::source::table::{self, TextTable};
use crate::{GeneratorSource, Result, bail};

/// Columns that are neither parameters nor labels.
const IGNORED: [&str; 11] =
    ["id", "seed", "status", "picture", "file", "note", "notes", "comment", "comments", "remarks", "unnamed:_0"];

#[derive(PartialEq)]
enum Role {
    Ignored,
    Param(usize),
    Adjective(Word),
    Description,
}

impl Labels {
    /// Reads a table of labels for `source`, whose settings stand in for any parameter that has no column.
    pub fn read(path: impl AsRef<Path>, source: &GeneratorSource) -> Result<Self> {
        Self::read_in(path.as_ref(), source, &BaseFolder::default())
    }

    /// As [`Labels::read`], for a path that starts in `base`.
    pub(crate) fn read_in(path: &Path, source: &GeneratorSource, base: &BaseFolder) -> Result<Self> {
        let mut remarks = Remarks::default();
        let read = base.reading(inputs::Role::Labels).read_text(path, limits::DOCUMENT_BYTES, &mut remarks);
        let labels = read.and_then(|text| Self::parse(&text, source, &mut remarks));
        let warnings = remarks.warnings.iter().map(|warning| format!("{}: {warning}", path.display())).collect();
        Ok(Self { warnings, ..labels.map_err(|error| in_file(error, path))? })
    }

    fn parse(text: &str, source: &GeneratorSource, remarks: &mut Remarks) -> Result<Self> {
        let table = TextTable::parse(text, remarks)?;
        let roles = roles(&table, source, remarks)?;
        let mut labels = Self::default();
        for (line, cells) in &table.rows {
            let columns = || table.headers.iter().zip(&roles).zip(cells);
            let place = |header: &str| format!("line {line}, column `{header}`");
            let mut terms = Vec::new();
            for ((header, role), cell) in columns() {
                terms.extend(terms_in_cell(role, &table.plain(cell)).map_err(|error| error.context(place(header)))?);
            }
            let mut values = source.values().to_vec();
            for ((header, role), cell) in columns() {
                // A row that says nothing is skipped, whatever its parameters hold.
                if let Role::Param(index) = *role
                    && !terms.is_empty()
                {
                    let spec = &source.params()[index];
                    let value = if spec.is_categorical() {
                        spec.parse(cell).or_else(|_| spec.parse(&cell.to_lowercase()))
                    } else {
                        spec.parse(&table.plain(cell))
                    };
                    values[index] = value.map_err(|error| error.context(place(header)))?;
                }
            }
            labels.push(values, terms).map_err(|error| error.context(format_args!("line {line}")))?;
        }
        if labels.examples.is_empty() {
            bail!("no row is labelled yet; fill in the `description` column, or a column for each adjective");
        }
        Ok(labels)
    }
}

fn terms_in_cell(role: &Role, cell: &str) -> Result<Vec<Term>> {
    Ok(match role {
        Role::Adjective(word) => Vec::from_iter(phrase::parse_cell(cell, word)?.map(|value| (word.clone(), value))),
        Role::Description if !phrase::is_blank(cell) => phrase::parse(cell)?,
        _ => Vec::new(),
    })
}

fn roles(table: &TextTable, source: &GeneratorSource, remarks: &mut Remarks) -> Result<Vec<Role>> {
    let mut roles = Vec::new();
    for (column, header) in table.headers.iter().enumerate() {
        let cells = || table.rows.iter().map(|(_, cells)| cells[column].as_str()).filter(|cell| !cell.is_empty());
        let role = match table::key(header).as_str() {
            "" if column > 0 && cells().next().is_some() => bail!("column {} has cells but no name", column + 1),
            key if key.is_empty() || IGNORED.contains(&key) => Role::Ignored,
            "description" | "descriptions" => Role::Description,
            key => match ["param.", "param_"].iter().find_map(|prefix| key.strip_prefix(prefix)) {
                Some(name) => Role::Param(param_index(source, header.get("param.".len()..).unwrap_or(name), name)?),
                None => Role::Adjective(column_word(header)?),
            },
        };
        if !matches!(role, Role::Ignored | Role::Description) && roles.contains(&role) {
            bail!("two columns are called `{header}`; remove one");
        }
        if matches!(role, Role::Adjective(_))
            && cells().all(|cell| cell == "0" || cell == "1")
            && cells().any(|cell| cell == "0")
        {
            remarks.warn(format!("column `{header}` holds only 0 and 1; 0 means halfway, so write -1 or `not` for no"));
        }
        roles.push(role);
    }
    if !roles.iter().any(|role| matches!(role, Role::Param(_))) {
        bail!(
            "no column is called param.NAME, so the labels describe no settings; start from `pcgkit adjectives sample`"
        );
    }
    let absent =
        source.params().iter().enumerate().filter(|(index, spec)| !spec.fixed && !roles.contains(&Role::Param(*index)));
    let absent = words::list(absent.map(|(_, spec)| &spec.name));
    if !absent.is_empty() {
        remarks.warn(format!("there is no column for {absent}, so every row is taken to have the source's setting"));
    }
    Ok(roles)
}

/// The parameter with exactly this name, else the one whose name differs only in case or spaces.
fn param_index(source: &GeneratorSource, written: &str, key: &str) -> Result<usize> {
    let alike = source.params().iter().position(|spec| table::key(&spec.name) == key);
    source.index_of(written).or_else(|error| alike.ok_or(error))
}

/// The adjective that heads a column.
pub(crate) fn column_word(header: &str) -> Result<Word> {
    let key = table::key(header);
    if IGNORED.contains(&key.as_str()) || key.starts_with("description") || key.starts_with("param.") {
        bail!("a column called `{header}` has another use, so it cannot hold an adjective");
    }
    if header.trim().contains(' ') && phrase::parse(header).is_ok_and(|terms| terms.len() == 1) {
        bail!("name the column `{header}` by its adjective alone, and put the degree in its cells");
    }
    Word::parse(header)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Registry;

    fn read(text: &str) -> Result<String> {
        let cave = Registry::builtin().open("cave:itr=7")?.into_generator()?;
        let mut remarks = Remarks::default();
        let labels = Labels::parse(text, &cave, &mut remarks)?;
        let rows = labels.examples.iter().map(|example| {
            let terms: String = example.terms.iter().map(|(word, value)| format!(" {word}={value}")).collect();
            format!("{:?}{terms}; ", &example.values[..2])
        });
        Ok(format!("{}{} skipped\n{}", rows.collect::<String>(), labels.skipped, remarks.warnings.join("\n")))
    }

    #[test]
    fn labels_are_the_same_however_they_were_written() {
        for text in [
            "id,seed,param.isc,open,dark\n0,5,0.25,1,-0.75\n1,6,0.5,,\n2,7,0.125,,0.5\n",
            "My labels;;;\n\nID;Param.ISC;Open ;Dark;Notes\n0;0,25;very;not;odd\n1;;;;\n2;0,125;-;0,5;\n;;;;\n",
            "id,param.isc,description\n0,0.25,\"Very open, not dark\"\n1,0.5,-\n2,12.5%,fairly dark\n",
        ] {
            let found = read(text).unwrap();
            assert!(found.starts_with("[0.25, 7.0] open=1 dark=-0.75; [0.125, 7.0] dark=0.5; 1 skipped"), "{found}");
        }
    }

    #[test]
    fn faults_name_their_line_and_column() {
        for (text, expected) in [
            ("param.isc,open\n0.1,1\n0.2,5\n", "line 3, column `open`: 5 is outside -1..1"),
            ("param.isc,open\n,1\n", "line 2, column `param.isc`: `isc` must be a number"),
            ("param.ics,open\n0.1,1\n", "did you mean `isc`"),
            ("param.isc,open,description\n0.1,1,not open\n", "line 2: `open` is labelled twice"),
            ("param.isc,open,\n0.1,1,-1\n", "column 3 has cells but no name"),
            ("param.isc,not open\n0.1,1\n", "by its adjective alone"),
            ("param.isc,open\n0.1,\n", "no row is labelled yet"),
            ("id,open\n0,1\n", "no column is called param.NAME"),
        ] {
            let message = read(text).unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn noughts_that_may_mean_no_and_missing_parameters_are_warned_of() {
        let found = read("param.isc,open\n0.1,1\n0.9,0\n").unwrap();
        assert!(found.contains("0 means halfway") && found.contains("no column for itr, dl and bl"), "{found}");
    }
}
