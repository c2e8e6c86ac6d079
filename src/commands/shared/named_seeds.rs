//! Reading the value of `--seeds`, and of the options like it.

use std::collections::{BTreeMap, BTreeSet};

use pcgkit_core::{Seeds, words};

use crate::io::delimited::Delimited;
use crate::io::{BaseFolder, Remarks, in_file, limits};
use crate::sample::{SeedList, SeedRange, parse_seed};
use crate::{GeneratorSource, Result, bail};

/// Only a single range can be longer, since all else is held in memory.
const MOST_LISTED: usize = 50_000_000;

pub(crate) struct NamedSeeds {
    pub seeds: SeedList,
    pub remarks: Remarks,
    /// The option and its value, for messages.
    origin: String,
    /// For each `param.` column of a table, up to two of its values.
    settings: BTreeMap<String, BTreeSet<String>>,
}

impl NamedSeeds {
    /// `text` is seeds and ranges with commas between, or else the path of a file.
    pub fn read(option: &str, text: &str, base: &BaseFolder) -> Result<Self> {
        let mut named = Self {
            seeds: SeedList::of([]),
            remarks: Remarks::default(),
            origin: format!("--{option} {text}"),
            settings: BTreeMap::new(),
        };
        let read = named.fill(text, base);
        read.map_err(|error| error.context(format_args!("--{option}")).about_option(option))?;
        Ok(named)
    }

    fn fill(&mut self, text: &str, base: &BaseFolder) -> Result<()> {
        let is_inline = text.chars().all(|letter| letter.is_ascii_digit() || ".,_- ".contains(letter));
        let ranges = if is_inline && !(text.contains(['-', '_']) && base.is_file(text)) {
            text.split(',').map(str::parse).collect::<Result<Vec<SeedRange>>>()?
        } else {
            let content = base.read_text(text, limits::COLLECTION_BYTES, &mut self.remarks)?;
            self.ranges_in_file(&content).map_err(|error| in_file(error, text))?
        };
        let count: usize = ranges.iter().map(SeedRange::len).sum();
        let most = if ranges.len() == 1 { Seeds::COUNT as usize } else { MOST_LISTED };
        if count > most {
            bail!("{} are too many; the limit is {}", words::count(count, "seed"), words::thousands(most));
        }
        self.seeds = match <[SeedRange; 1]>::try_from(ranges) {
            Ok([only]) => SeedList::Range(only),
            Err(ranges) => SeedList::of(ranges.into_iter().flat_map(|range| range.0)),
        };
        if self.seeds.len() < count {
            let distinct = words::count(self.seeds.len(), "seed");
            self.remarks.note(format!("{} has {distinct}, and each is taken once, though some repeat", self.origin));
        }
        Ok(())
    }

    fn ranges_in_file(&mut self, text: &str) -> Result<Vec<SeedRange>> {
        let is_header = |cell: &str| cell.trim().eq_ignore_ascii_case("seed");
        let has_header = Delimited::new(text).head().iter().any(|row| row.cells().any(is_header));
        let ranges = if has_header { self.column_of_table(text, is_header)? } else { list_in(text)? };
        if ranges.is_empty() {
            bail!("it holds no seed");
        }
        Ok(ranges)
    }

    /// Rows above the header are a title, and a row without a seed is passed over.
    fn column_of_table(&mut self, text: &str, is_header: impl Fn(&str) -> bool) -> Result<Vec<SeedRange>> {
        let mut header: Vec<String> = Vec::new();
        let mut ranges = Vec::new();
        for row in Delimited::new(text).rows() {
            let row = row?;
            if header.is_empty() {
                if row.cells().any(&is_header) {
                    header = row.cells().map(String::from).collect();
                }
                continue;
            }
            for (name, cell) in header.iter().zip(row.cells()).filter(|(_, cell)| !cell.trim().is_empty()) {
                if is_header(name) {
                    let seed = parse_seed(cell).map_err(|error| error.context(format_args!("line {}", row.line)))?;
                    ranges.push(SeedRange(seed..=seed));
                } else if let Some(param) = name.strip_prefix("param.") {
                    let values = self.settings.entry(param.into()).or_default();
                    if values.len() < 2 {
                        values.insert(cell.into());
                    }
                }
            }
        }
        Ok(ranges)
    }

    /// A warning if the table's rows were made with other settings, at which a seed gives other content.
    pub fn warning_on_settings(&self, generator: &GeneratorSource) -> Option<String> {
        let mut differing = Vec::new();
        for (spec, &value) in generator.params().iter().zip(generator.values()) {
            if self.settings.get(&spec.name).into_iter().flatten().any(|text| spec.parse(text) != Ok(value)) {
                differing.push(spec.name.as_str());
            }
        }
        if differing.is_empty() {
            return None;
        }
        Some(format!(
            "{} gives only the seeds: its rows were made with other values of {} than {} has, so these are other samples",
            self.origin,
            words::list(differing),
            generator.label()
        ))
    }
}

/// Seeds and ranges between spaces, commas and line ends, as a JSON list has them too. `#` starts a comment.
fn list_in(text: &str) -> Result<Vec<SeedRange>> {
    let mut ranges = Vec::new();
    for (number, line) in (1..).zip(text.lines()) {
        let line = line.split('#').next().unwrap_or_default();
        let is_between = |letter: char| letter.is_whitespace() || ",;[]\"".contains(letter);
        for word in line.split(is_between).filter(|word| !word.is_empty()) {
            match word.parse() {
                Ok(range) => ranges.push(range),
                Err(error) if ranges.is_empty() => bail!("line {number}: {error}; a table needs a column `seed`"),
                Err(error) => bail!("line {number}: {error}"),
            }
        }
    }
    Ok(ranges)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::io::testing::{Folder, assert_refused};

    fn read(text: &str, file: &str) -> Result<Vec<u32>> {
        let folder = Folder::with(&[("s.txt", file)]);
        Ok(NamedSeeds::read("seeds", text, &folder.base())?.seeds.iter().collect())
    }

    #[test]
    fn seeds_are_ranges_lists_or_a_column() {
        assert_eq!(read("4294967294..4294967295", ""), Ok(vec![u32::MAX - 1, u32::MAX]));
        assert_eq!(read("9,3..4,9", ""), Ok(vec![9, 3, 4]));
        assert_eq!(read("s.txt", "# daily\r\n7 8\n\n1..2 # more\n"), Ok(vec![7, 8, 1, 2]));
        assert_eq!(read("s.txt", "[5, 6]"), Ok(vec![5, 6]));
        assert_eq!(read("s.txt", "Report\nid;Seed;x\n0;12.0;1,5\n1;;2\n2;3;2\n"), Ok(vec![12, 3]));
    }

    #[test]
    fn mistakes_are_named() {
        assert_refused(read("4294967296", ""), "from 0 to 4294967295");
        assert_refused(read("-1", ""), "`-1` is no seed");
        assert_refused(read("5..3", ""), "ends before it starts");
        assert_refused(read("0..4294967295", ""), "too many");
        assert_refused(read("s.txt", "id,x\n1,2\n"), "needs a column `seed`");
        assert_refused(read("s.txt", "seed\n1\n1.8E+09\n"), "line 3: `1.8E+09` is no seed");
        assert_refused(read("s.txt", "seed\n"), "holds no seed");
    }
}
