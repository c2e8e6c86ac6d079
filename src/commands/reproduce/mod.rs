//! `pcgkit reproduce`: `pcgkit run` on a study of each paper, and one gallery of them all.

mod mario;

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use serde_json::json;

use self::mario::Originals;
use crate::Result;
use crate::commands::run;
use crate::io::temporary::Temporary;
use crate::io::write;
use crate::report::{Outputs, Report};
use crate::runner::{Arguments, CommandOptions, Context, FromArguments, Job, Prepared, Recording};

struct Paper {
    name: &'static str,
    about: &'static str,
    study: &'static str,
}

impl Paper {
    fn file_name(&self) -> String {
        format!("reproduce-{}.toml", self.name)
    }
}

macro_rules! paper {
    ($name:literal, $about:literal) => {
        Paper { name: $name, about: $about, study: include_str!(concat!("studies/", $name, ".toml")) }
    };
}

const PAPERS: [Paper; 5] = [
    paper!("cook", "Cook et al.: smoothness and codependence"),
    paper!("summerville", "Summerville: expressive range, e-distance and plagiarism"),
    paper!("biyik", "Bıyık and Sürer: Space Syntax"),
    paper!("hultquist", "Hultquist et al.: content from adjectives"),
    paper!("in-het-veld", "in het Veld: populations"),
];

const EXAMPLES: &str = "\
Examples:
  pcgkit reproduce                                 All five papers, in one gallery
  pcgkit reproduce cook
  pcgkit reproduce summerville --levels TheVGLC    With the paper's own Super Mario Bros levels

Each study is saved beside the gallery. Copy one, change it, and give it to `pcgkit run`.";

/// Regenerate the figures and tables of the papers, and compare them with what was published
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// One paper [default: all]
    #[arg(value_parser = PossibleValuesParser::new(PAPERS.map(|paper| PossibleValue::new(paper.name).help(paper.about))))]
    paper: Option<String>,
    /// Your copy of the Video Game Level Corpus [default: levels of `platformer` stand in]
    #[arg(long, value_name = "DIR")]
    levels: Option<PathBuf>,
}

impl CommandOptions for Options {
    const NAME: &str = "reproduce";
    const NAMING: &[&str] = &["paper"];
    const RECORDING: Recording = Recording::Study;
    const OUTPUTS: Outputs = Outputs {
        tables: &[""],
        figures: &[],
        files: &["reproduce.html", "reproduce-*.toml", "reproduce-levels/#.*", "reproduce-levels/generate-legend.json"],
    };

    fn prepare(self, context: &mut Context) -> Result<Job> {
        let is_time_bounded = context.arguments.has("max-time");
        let originals = Originals::find(self.levels.as_deref())?;
        let papers: Vec<&Paper> =
            PAPERS.iter().filter(|paper| self.paper.as_ref().is_none_or(|name| name == paper.name)).collect();
        let has_stand_ins = originals.are_stand_ins() && papers.iter().any(|paper| paper.name == mario::PAPER);
        let mut files = if has_stand_ins { mario::stand_in_levels(context)? } else { Vec::new() };
        for paper in &papers {
            let study = if paper.name == mario::PAPER { originals.put_in(paper.study) } else { paper.study.into() };
            files.push((paper.file_name(), study.into_bytes()));
        }

        // The studies run on a scratch copy of the files that are saved beside the gallery, so that its commands
        // can be repeated there.
        let scratch = Temporary::folder()?;
        for (name, bytes) in &files {
            write::replace(&scratch.path().join(name), bytes)?;
        }
        context.registry.base = context.base().moved_to(scratch.path());
        context.paths_start_in = context.out.as_deref().map(std::path::absolute).transpose()?;
        let mut studies = Vec::new();
        for paper in papers {
            let arguments = Arguments::of::<run::Options>().with("source", paper.file_name())?;
            studies.push((paper.name, context.prepare_section(paper.name, arguments)?));
        }
        Ok(Box::new(move || {
            let mut gallery = gallery_of(studies)?;
            if is_time_bounded {
                let doubt = "--max-time may have lowered the samples, so an item can agree or differ by chance alone";
                gallery.warnings.push(doubt.into());
            }
            drop(scratch);
            gallery.files = files;
            if has_stand_ins {
                gallery.say("Levels of `platformer` stood in for Super Mario Bros; --levels DIR takes the real ones.");
            }
            Ok(gallery)
        }))
    }
}

/// Runs the study of each paper.
fn gallery_of(studies: Vec<(&str, Prepared)>) -> Result<Report> {
    let mut gallery = Report::new(&(), &[])?;
    let mut papers = Vec::new();
    for (name, prepared) in studies {
        let study = prepared.run()?.report;
        papers.push(json!({ "paper": name, "title": study.title, "items": study.result["items"] }));
        gallery.sections.push((name.into(), study));
    }
    gallery.title = "The papers, regenerated".into();
    gallery.result = json!({ "papers": papers });
    gallery.list_items();
    Ok(gallery)
}
