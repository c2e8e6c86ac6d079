//! `pcgkit populate`.

pub(crate) mod edits;
mod figure;
pub(crate) mod report;
pub(crate) mod world_options;

use pcgkit_core::words;
use pcgkit_world::{Design, Society};

use self::report::{GRAPHML_FILE, STATE_FILE, report};
pub(crate) use self::world_options::{OpenWorld, WorldOptions};
use crate::Result;
use crate::report::{Outputs, Report};
use crate::runner::{CommandOptions, Context, FromArguments, Job};
use crate::source::population::{DEFAULT_WORLD, design_text};

const EXAMPLES: &str = "\
Examples:
  pcgkit populate fantasy --seed 3 --out realm
  pcgkit populate --resume realm/populate-state.json --move 4=900,1200 --pin 4 --out realm
  pcgkit populate wild-west --terrain terrain:seed=7,relief=2000 --set count_bandits=9
  pcgkit populate --terrain heights.png:types=types.png,features=woods.geojson
  pcgkit populate medieval --print-design > mine.toml    Start a design of your own
  pcgkit list population:world=mine.toml                 What can --set change?";

/// Populate a landscape with settlements, their relations and their characters
#[derive(clap::Args, FromArguments)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Options {
    /// A design file, or medieval, fantasy, city, wild-west, zombie, island or island-prototypes
    /// [default: the state's, else medieval]
    world: Option<String>,
    /// Another landscape: terrain:NAME=VALUE,... or HEIGHTS.png:types=TYPES.png[,features=FILE.geojson]
    #[arg(long, value_name = "SOURCE")]
    terrain: Option<String>,
    /// Go on from the populate-state.json of an earlier run, under its design as that is now
    #[arg(long, value_name = "STATE")]
    resume: Option<String>,
    /// Generations to simulate in this run; 0 only places, edits and reports [default: the design's]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(Design::MAX_GENERATIONS)))]
    generations: Option<u32>,
    /// Set a count, multiplier, weight or chance of the design
    #[arg(long, value_name = "NAME=VALUE")]
    set: Vec<String>,
    /// Chooses all chance but the landscape's [default: the state's, else 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Leave out the GraphML, which is the largest file
    #[arg(long)]
    no_graphml: bool,
    /// Print the design file and do nothing else
    #[arg(long, conflicts_with_all = ["resume", "terrain", "set", "json"])]
    print_design: bool,
    #[command(flatten)]
    edits: edits::EditArgs,
}

impl CommandOptions for Options {
    const NAME: &str = "populate";
    const NAMING: &[&str] = &["world"];
    const OUTPUTS: Outputs = Outputs {
        tables: &["settlements", "settlement-relations", "characters", "relations", "fitness"],
        figures: &["", "fitness", "yields"],
        files: &[STATE_FILE, GRAPHML_FILE],
    };

    fn writes_report(&self) -> bool {
        !self.print_design
    }

    fn prepare(self, context: &mut Context) -> Result<Job> {
        if self.print_design {
            let mut report = Report::new(&(), &[])?;
            report.document = Some(design_text(self.world.as_deref().unwrap_or(DEFAULT_WORLD), context.base())?);
            return Ok(Box::new(|| Ok(report)));
        }
        let progress = context.progress().clone();
        let simulation_to_come = progress.stage_to_come("evolving");
        let Self { world, terrain, resume, set, seed, .. } = self;
        let OpenWorld { mut world, origin, mut warnings } =
            WorldOptions { world, terrain, resume, set, seed }.open_with(context.base(), &progress)?;
        warnings.extend(self.edits.apply(&mut world)?);
        Ok(Box::new(move || {
            drop(simulation_to_come);
            let generations = self.generations.unwrap_or(world.design().search.generations);
            let stage =
                progress.stage_by_share(&format!("simulating {}", words::count(generations as usize, "generation")));
            world.run_watched(generations, &mut |share| stage.reach(share))?;
            drop(stage);
            let society = Society::new(&world)?;
            report(world, society, origin, &warnings, !self.no_graphml)
        }))
    }
}
