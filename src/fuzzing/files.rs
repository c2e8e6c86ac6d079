//! Levels, legends and tables.

use std::sync::LazyLock;

use super::{Scratch, stays_inside, text_of};
use crate::commands::measure::method::overview;
use crate::io::{BaseFolder, Remarks, decode, json};
use crate::kinds::legend;
use crate::{Registry, Result, Source, Status, Survey, bail};

/// Larger levels only take longer to measure.
const MOST_MEASURED_BYTES: usize = 6000;

/// Starts no program, and lacks `population`, whose landscape takes too long.
pub(super) static REGISTRY: LazyLock<Registry> = LazyLock::new(|| {
    let mut registry = Registry::builtin();
    registry.generators.retain(|entry| entry.name != "population");
    Registry { refuses_programs: true, ..registry }
});

/// [`REGISTRY`], with relative paths that start in the scratch folder.
pub(super) fn registry_in(scratch: &Scratch) -> Registry {
    Registry { base: BaseFolder::new(scratch.folder()), ..REGISTRY.clone() }
}

/// The first line is the file's extension with any options, such as `csv:rows=1..`, and the rest is the file.
pub(super) fn levels(input: &[u8]) -> Result<()> {
    measure(&open("", input)?)
}

/// As [`levels`].
pub(super) fn tables(input: &[u8]) -> Result<()> {
    measure(&open("table:", input)?)
}

pub(super) fn legends(input: &[u8]) -> Result<()> {
    let read = legend::from_json(&json::parse(&decode(input.into(), &mut Remarks::default())?)?)?;
    assert_eq!(json::parse(&legend::to_json(&read, None)).and_then(|written| legend::from_json(&written)), Ok(read));
    let scratch = Scratch::new();
    scratch.write("legend.json", input);
    scratch.write("level.txt", "--E-\n#.\nXX1X\n");
    measure(&open_in(&scratch, "level.txt")?)?;
    measure(&open_in(&scratch, "level.txt:fold=true")?)
}

fn open(prefix: &str, input: &[u8]) -> Result<Source> {
    let (ending, content) = input.split_at(input.iter().position(|&byte| byte == b'\n').ok_or("no first line")? + 1);
    let ending = text_of(ending)?.trim();
    let extension = ending.split(':').next().unwrap_or_default();
    if extension.len() > 8 || !extension.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit()) {
        bail!("no extension");
    }
    if let Ok(document) = decode(content.into(), &mut Remarks::default()).and_then(|text| json::parse(&text)) {
        Scratch::check_paths(&document, &["externalRelPath"])?;
    }
    let scratch = Scratch::new();
    scratch.write(&format!("file.{extension}"), content);
    open_in(&scratch, &format!("{prefix}file.{ending}"))
}

fn open_in(scratch: &Scratch, source: &str) -> Result<Source> {
    stays_inside(source)?;
    registry_in(scratch).open(source)
}

/// Takes the default metrics of a corpus or a table.
pub(super) fn measure(source: &Source) -> Result<()> {
    if let Source::Corpus(corpus) = source {
        if corpus.contents.iter().map(|content| corpus.kind.bytes(&**content)).sum::<usize>() > MOST_MEASURED_BYTES {
            return Ok(());
        }
        assert!(
            corpus.contents.iter().take(4).all(|content| content.picture().is_some() && content.export().is_some())
        );
    }
    let samples = Survey::new(source, &[])?.sample(1)?;
    let is_table = matches!(source, Source::Table(_));
    assert!(is_table || (0..samples.len()).all(|row| samples.status(row) != Status::Crash));
    overview(&samples).map(drop)
}
