//! `pcgkit reproduce`: `pcgkit run` on a study of each paper, and one gallery of them all.

pub(crate) mod mario;

use std::path::PathBuf;

use clap::builder::{PossibleValue, PossibleValuesParser};
use serde_json::{Map, json};

use self::mario::Originals;
use crate::cli::{Context, Job, folder, recorded};
use crate::io::write;
use crate::report::Report;
use crate::{Error, Result};

struct Paper {
    name: &'static str,
    about: &'static str,
    study: &'static str,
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
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// One paper [default: all]
    #[arg(value_parser = PossibleValuesParser::new(PAPERS.map(|paper| PossibleValue::new(paper.name).help(paper.about))))]
    paper: Option<String>,
    /// Your copy of the Video Game Level Corpus [default: levels of `platformer` stand in]
    #[arg(long, value_name = "DIR")]
    levels: Option<PathBuf>,
}

impl Args {
    /// Works in the output folder, so that the commands in the gallery can be repeated there.
    pub fn prepare(self, context: &mut Context) -> Result<Job> {
        let originals = Originals::find(self.levels.as_deref())?;
        folder::make_and_enter(&context.folder)?;
        let mut studies = Vec::new();
        for paper in PAPERS.iter().filter(|paper| self.paper.as_ref().is_none_or(|name| name == paper.name)) {
            let file = format!("reproduce-{}.toml", paper.name);
            let text =
                if paper.name == mario::PAPER { originals.put_in(paper.study, context)? } else { paper.study.into() };
            write::save(file.as_ref(), text.as_bytes())?;
            let inputs = Map::from_iter([("source".into(), file.into())]);
            let (command, invocation) =
                recorded::of_inputs("run", &inputs, &[]).map_err(|fault| Error::new(fault.message))?;
            studies.push((paper.name, invocation, command.prepare(context)?));
        }
        Ok(Box::new(move || {
            let mut gallery = Report::new(&(), &[])?;
            let mut papers = Vec::new();
            for (name, invocation, job) in studies {
                let mut study = job()?;
                invocation.sign(&mut study);
                papers.push(json!({ "paper": name, "title": study.title, "items": study.result["items"] }));
                gallery.sections.push((name.into(), study));
            }
            (gallery.title, gallery.result) = ("The papers, regenerated".into(), json!({ "papers": papers }));
            gallery.list_items();
            if originals.are_stand_ins() && gallery.sections.iter().any(|(name, _)| name == mario::PAPER) {
                gallery.say("Levels of `platformer` stood in for Super Mario Bros; --levels DIR takes the real ones.");
            }
            Ok(gallery)
        }))
    }
}
