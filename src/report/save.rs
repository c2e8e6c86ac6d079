//! Saving a report: a draft of each of its files, which then take their places together.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use pcgkit_core::words;
use rayon::prelude::*;

use super::outputs::{self, Outputs};
use super::{Figure, Format, Report, csv};
use crate::io::digest::Digest;
use crate::io::some_of;
use crate::io::write::{self, Author, Draft, Drafts, Saved};
use crate::progress::{Progress, Stage, Unit};
use crate::{Result, kinds};

/// Writing a small file takes about as long as writing this many cells of a table.
const CELLS_PER_FILE: usize = 2000;

/// A baseline that `--bless` has made.
pub(crate) struct NewBaseline {
    pub path: PathBuf,
    pub bytes: Vec<u8>,
    /// Whether the old one holds something that pcgkit did not put there.
    pub keeps_old: bool,
}

/// The drafts of one report and of its sections.
#[derive(Default)]
struct Drafted {
    drafts: Vec<Draft>,
    /// Of all that does not depend on the formats.
    digests: Vec<Digest>,
}

/// Where one report's drafts go.
struct Target<'a> {
    drafts: &'a Drafts,
    /// Leads from the output folder to the report's files. It is empty, or ends in `/`.
    inner: String,
    formats: &'a [Format],
    /// Counts cells, as [`Report::cells_to_write`] does.
    stage: &'a Stage,
}

impl Report {
    /// Writes the report's files into `folder`. A study always gets its page, and a folder for each analysis.
    pub(crate) fn write(&self, folder: &Path, formats: &[Format]) -> Result<Saved> {
        self.write_with(folder, formats, &Progress::default())
    }

    pub(crate) fn write_with(&self, folder: &Path, formats: &[Format], progress: &Progress) -> Result<Saved> {
        let _whole = progress.uncounted_stage("drawing and writing");
        let stage = &progress.stage("writing", Unit::Work, self.cells_to_write(formats));
        let waiting = Drafts::new(folder)?;
        let Drafted { drafts, digests } =
            self.draft(&Target { drafts: &waiting, inner: String::new(), formats, stage })?;
        let elsewhere = self.write_elsewhere()?;
        let author = Author {
            command: &self.command,
            run: Digest::of_digests(digests.into_iter()),
            inputs: &self.base.inputs(),
            adds_to: &|name| self.adds_to_earlier_levels && outputs::matches(Outputs::LEVELS, name),
            unrecorded: &|| self.unrecorded_in(folder),
        };
        let mut saved = waiting.place(&drafts, &author)?;
        saved.written.extend(elsewhere.written);
        saved.notes.extend(elsewhere.notes);
        if self.outputs.has_levels() && !self.adds_to_earlier_levels {
            saved.notes.extend(note_on_other_levels(folder, &drafts));
        }
        Ok(saved)
    }

    /// Writes the files that have paths of their own, and need no output folder.
    pub(crate) fn write_elsewhere(&self) -> Result<Saved> {
        let mut saved = Saved::default();
        write::create_all(&self.new_files)?;
        saved.written.extend(self.new_files.iter().map(|(path, _)| path.clone()));
        for NewBaseline { path, bytes, keeps_old } in &self.baselines {
            if *keeps_old {
                saved.notes.extend(write::replace_and_keep(path, bytes)?);
            } else {
                write::replace(path, bytes)?;
            }
            saved.written.push(path.clone());
        }
        Ok(saved)
    }

    /// The work of writing its tables and small files. That of a figure cannot be told before it is drawn.
    fn cells_to_write(&self, formats: &[Format]) -> usize {
        let mut cells = self.files.len() * CELLS_PER_FILE;
        if formats.contains(&Format::Csv) {
            cells += self.tables.iter().map(|(_, table)| table.rows * table.columns.len()).sum::<usize>();
        }
        cells + self.sections.iter().map(|(_, section)| section.cells_to_write(formats)).sum::<usize>()
    }

    fn draft(&self, target: &Target) -> Result<Drafted> {
        let ((tables, figures), (large_files, files)) = rayon::join(
            || rayon::join(|| self.draft_tables(target), || self.draft_figures(target)),
            || rayon::join(|| self.draft_large_files(target), || self.draft_files(target)),
        );
        let large_files = large_files?;
        let files = files?;
        let json = self.json();
        let mut all = Drafted::default();
        all.digests.push(Digest::of_bytes(json.as_bytes()));
        all.digests.extend(large_files.iter().chain(&files).map(|draft| draft.digest));

        if target.formats.contains(&Format::Html) || !self.sections.is_empty() {
            all.drafts.push(target.write(&self.file_name("", Format::Html), self.html()?.as_bytes())?);
        }
        all.drafts.extend(tables?);
        if target.formats.contains(&Format::Json) {
            all.drafts.push(target.write(&self.file_name("", Format::Json), json.as_bytes())?);
        }
        all.drafts.extend(figures?);
        all.drafts.extend(large_files);
        for section in if self.is_one_page { Vec::new() } else { self.draft_sections(target)? } {
            all.drafts.extend(section.drafts);
            all.digests.extend(section.digests);
        }
        all.drafts.extend(files);
        Ok(all)
    }

    /// The name of the files of a table or a figure, without their extension.
    pub(super) fn file_stem(&self, name: &str) -> String {
        outputs::file_stem(&self.command, name)
    }

    fn file_name(&self, name: &str, format: Format) -> String {
        outputs::file_name(&self.command, name, format)
    }

    fn draft_tables(&self, target: &Target) -> Result<Vec<Draft>> {
        let mut drafts = Vec::new();
        if target.formats.contains(&Format::Csv) {
            for (name, table) in &self.tables {
                let name = target.name_of(&self.file_name(name, Format::Csv));
                drafts.push(
                    target.drafts.write_with(name, |mut file| csv::write_counting(table, &mut file, target.stage))?,
                );
            }
        }
        Ok(drafts)
    }

    /// Its own figures, and then those of a study's items.
    fn draft_figures(&self, target: &Target) -> Result<Vec<Draft>> {
        let formats = target.formats;
        let wants_figures = Format::OF_FIGURES.iter().any(|format| formats.contains(format));
        let wanted = if wants_figures { self.figures.as_slice() } else { &[] };
        let own = wanted
            .par_iter()
            .map(|(name, draw)| target.figure(&Figure(draw(self.page).finished()), &self.file_stem(name), formats));
        // The page shows an item's PNG, and links to its SVG.
        let item_formats = [formats, &[Format::Png, Format::Svg]].concat();
        let items = self.items.par_iter().filter(|item| !item.panels.is_empty());
        let items = items.map(|item| target.figure(&Figure(item.draw(self).finished()), &item.stem, &item_formats));
        Ok(own.chain(items).collect::<Result<Vec<_>>>()?.into_iter().flatten().collect())
    }

    fn draft_large_files(&self, target: &Target) -> Result<Vec<Draft>> {
        let draft = |(name, writing): &(String, _)| target.drafts.write_with(target.name_of(name), writing);
        self.large_files.iter().map(draft).collect()
    }

    fn draft_files(&self, target: &Target) -> Result<Vec<Draft>> {
        // The output folder starts in the current folder, and not in the report's base.
        let folder = std::path::absolute(target.drafts.destination(&target.inner).join("."))?;
        let draft = |(name, bytes): &(String, Vec<u8>)| {
            let placed = kinds::placed_at(&folder.join(name), bytes, &self.base);
            let mut draft = target.write(name, placed.as_ref().unwrap_or(bytes))?;
            draft.is_work = self.work_files.contains(name);
            target.stage.advance(CELLS_PER_FILE)?;
            Ok(draft)
        };
        self.files.par_iter().map(draft).collect()
    }

    /// A section gets no page of its own unless it is a study, since this report's page shows it.
    fn draft_sections(&self, target: &Target) -> Result<Vec<Drafted>> {
        let formats: Vec<Format> = target.formats.iter().copied().filter(|&format| format != Format::Html).collect();
        let draft = |(name, section): &(String, Self)| {
            section.draft(&Target { inner: target.name_of(name) + "/", formats: &formats, ..*target })
        };
        self.sections.par_iter().map(draft).collect()
    }
}

impl Target<'_> {
    fn name_of(&self, file: &str) -> String {
        format!("{}{file}", self.inner)
    }

    fn write(&self, file: &str, bytes: &[u8]) -> Result<Draft> {
        self.drafts.write(self.name_of(file), bytes)
    }

    fn figure(&self, figure: &Figure, stem: &str, formats: &[Format]) -> Result<Vec<Draft>> {
        let mut drafts = Vec::new();
        for format in Format::OF_FIGURES.into_iter().filter(|format| formats.contains(format)) {
            drafts.push(self.write(&format!("{stem}.{}", format.extension()), &figure.bytes(format)?)?);
        }
        Ok(drafts)
    }
}

/// Other numbered files in the folder would be read as one corpus with the new levels.
fn note_on_other_levels(folder: &Path, drafts: &[Draft]) -> Option<String> {
    let new: HashSet<&str> = drafts.iter().map(|draft| draft.name.as_str()).collect();
    let mut others = outputs::present(folder, &[Outputs::LEVELS.into()]);
    others.retain(|name| !new.contains(name.as_str()));
    if others.is_empty() {
        return None;
    }
    Some(format!(
        "`{}` also holds {} that this run did not make ({}), which an analysis of the folder will read too",
        folder.display(),
        words::count(others.len(), "numbered file"),
        some_of(&others, 3),
    ))
}
