//! The world that the page shows: stepped, edited, redesigned, peopled and saved.

mod view;

use std::path::Path;
use std::sync::Arc;

use pcgkit_world::{Design, Edit, LandRules, Origin, Point, Society, World, preset};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::commands::populate::report::{STATE_FILE, report};
use crate::commands::populate::{OpenWorld, WorldOptions};
use crate::explore::call::Call;
use crate::explore::session::{Work, lock};
use crate::progress::Progress;
use crate::report::Format;
use crate::runner::Arguments;
use crate::source::population::design_text;
use crate::source::settings;
use crate::{Result, bail};

const MOST_GENERATIONS: u32 = 100;
const DESIGN_FILE: &str = "populate-design.toml";

pub(in crate::explore) struct WorldEditor {
    world: World,
    origin: Origin,
    design: String,
    /// The `populate` that gives the world as it was opened or last saved.
    start: Arguments,
    /// The world's generation then.
    start_generation: u32,
    /// Whether the designer has changed the world since, so that no command gives it.
    is_edited: bool,
    /// Whether its design is no longer that of its origin.
    is_redesigned: bool,
}

#[derive(Deserialize)]
#[serde(tag = "action", rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Action {
    Show {},
    Restart { preset: Option<String>, seed: u32 },
    Step { generations: u32 },
    Move { id: u32, x: f64, y: f64 },
    Pin { id: u32, pinned: bool },
    Add { prototype: String },
    Remove { id: u32 },
    Design { text: String },
    Characters { id: u32 },
    Save {},
}

pub(super) fn act(call: &Call, action: Action) -> Result<Json> {
    let work = call.work;
    let mut slot = lock(&work.world);
    let mut notes = Vec::new();
    let sends_stage = matches!(action, Action::Show {} | Action::Restart { .. } | Action::Design { .. });
    if let Action::Restart { preset: Some(name), seed } = &action {
        if preset(name).is_none() {
            bail!("`{name}` is no preset");
        }
        let options = WorldOptions { world: Some(name.clone()), seed: Some((*seed).into()), ..WorldOptions::default() };
        *slot = Some(WorldEditor::open(&options, call, &mut notes)?);
    }
    let editor = match &mut *slot {
        Some(editor) => editor,
        empty => empty.insert(WorldEditor::open(&work.world_options, call, &mut notes)?),
    };
    let mut people = Json::Null;
    match action {
        Action::Show {} | Action::Restart { preset: Some(_), .. } => {}
        Action::Restart { preset: None, seed } => editor.restart(seed.into(), &call.progress)?,
        Action::Step { generations: generations @ ..=MOST_GENERATIONS } => editor.step(generations, &call.progress)?,
        Action::Step { .. } => bail!("the page takes at most {MOST_GENERATIONS} generations at a time"),
        Action::Move { id, x, y } => notes.extend(editor.edit(&Edit::Move { id, to: Point { x, y } })?),
        Action::Pin { id, pinned } => notes.extend(editor.edit(&Edit::Pin { id, pinned })?),
        Action::Add { prototype } => notes.extend(editor.edit(&Edit::Add { prototype, at: None })?),
        Action::Remove { id } => notes.extend(editor.edit(&Edit::Remove { id })?),
        Action::Design { text } => notes.extend(editor.redesign(text)?),
        Action::Characters { id } => people = view::people(&editor.world, editor.world.index_of(id)?)?,
        Action::Save {} => notes.extend(editor.save(work)?),
    }
    let generations = editor.world.generation() - editor.start_generation;
    let mut command = editor.start.clone().with("generations", generations)?.command_line();
    if editor.is_edited {
        command += "   # without your edits, until you save";
    }
    Ok(json!({
        "world": view::world(&editor.world),
        "stage": if sends_stage { view::stage(&editor.world, &editor.design) } else { Json::Null },
        "unsaved": editor.is_edited || generations > 0,
        "people": people,
        "notes": notes,
        "command": command,
    }))
}

/// For a page that is being closed. Steps alone are not saved, since a command gives them again.
pub(in crate::explore) fn save_if_edited(work: &Work) -> Result<Option<String>> {
    let mut slot = lock(&work.world);
    let Some(editor) = slot.as_mut().filter(|editor| editor.is_edited) else { return Ok(None) };
    let notes = editor.save(work).map_err(|error| error.context("the edited world could not be saved"))?;
    Ok(Some(format!("the world had unsaved edits. {}", notes.join("; "))))
}

impl WorldEditor {
    fn open(options: &WorldOptions, call: &Call, notes: &mut Vec<String>) -> Result<Self> {
        let base = &call.work.base;
        let OpenWorld { world, origin, warnings } = options.open_with(base, &call.progress)?;
        notes.extend(warnings);
        Ok(Self {
            design: design_text(&origin.world, base)?,
            start: options.arguments()?,
            start_generation: world.generation(),
            world,
            origin,
            is_edited: false,
            is_redesigned: false,
        })
    }

    /// The design, its settings and the landscape stay.
    fn restart(&mut self, seed: u64, progress: &Progress) -> Result<()> {
        let stage = progress.stage_by_share("placing the settlements");
        let (design, maps) = (self.world.design().clone(), self.world.maps().clone());
        self.world = World::new_watched(design, maps, seed, &mut |share| stage.reach(share))?;
        let Origin { world, terrain, set } = self.origin.clone();
        let set = set.into_iter().map(|setting| settings::join(&[setting])).collect();
        self.start = WorldOptions { world: Some(world), terrain, resume: None, set, seed: Some(seed) }.arguments()?;
        self.start_generation = 0;
        self.is_edited = self.is_redesigned;
        Ok(())
    }

    /// A step that is stopped leaves the world as it was.
    fn step(&mut self, generations: u32, progress: &Progress) -> Result<()> {
        let stage = progress.stage_by_share("evolving");
        let mut next = self.world.clone();
        next.run_watched(generations, &mut |share| stage.reach(share))?;
        self.world = next;
        Ok(())
    }

    fn edit(&mut self, edit: &Edit) -> Result<Vec<String>> {
        let notes = self.world.edit(edit)?;
        self.is_edited = true;
        Ok(notes)
    }

    /// The landscape stays, so no file that the new text names is ever read, now or after saving.
    fn redesign(&mut self, text: String) -> Result<Vec<String>> {
        let design = Design::parse("the design", &text)?;
        if landscape_of(&design.land) != landscape_of(&Design::parse("the design", &self.design)?.land) {
            bail!("the landscape cannot change on the page; edit the file and start again, or use --terrain");
        }
        let mut design =
            design.with_settings(self.origin.set.iter().map(|(name, value)| (name.as_str(), value.as_str())))?;
        design.land.images = self.world.design().land.images.clone();
        let notes = self.world.redesign(Arc::new(design))?;
        self.design = text;
        self.is_edited = true;
        self.is_redesigned = true;
        Ok(notes)
    }

    /// Writes all that `populate` would, and the design if it was edited.
    fn save(&mut self, work: &Work) -> Result<Vec<String>> {
        let folder = &work.folder;
        let mut origin = self.origin.clone();
        if self.is_redesigned {
            origin.world = saved_design(folder)?;
            origin.terrain = origin.terrain.or(images_option(&self.world.design().land));
        }
        let state = folder.join(STATE_FILE).display().to_string();
        let resumed = WorldOptions { resume: Some(state), ..WorldOptions::default() }.arguments()?;
        let mut report = report(self.world.clone(), Society::new(&self.world)?, origin.clone(), &[], true)?;
        if self.is_redesigned || origin.world == saved_design(folder)? {
            report.add_work_file(DESIGN_FILE, self.design.as_str());
        }
        resumed.clone().with("generations", 0)?.sign(&mut report);
        report.base = work.base.clone();
        let mut notes = report.write(folder, &[Format::Csv, Format::Json, Format::Png])?.notes;
        self.origin = origin;
        self.start = resumed;
        self.start_generation = self.world.generation();
        self.is_edited = false;
        self.is_redesigned = false;
        notes.insert(0, format!("Saved in {}", folder.display()));
        Ok(notes)
    }
}

fn saved_design(folder: &Path) -> Result<String> {
    Ok(std::path::absolute(folder.join(DESIGN_FILE))?.display().to_string())
}

/// All that decides the landscape itself, without the places in the file.
fn landscape_of(land: &LandRules) -> impl PartialEq + use<> {
    let images = &land.images;
    let files =
        [&images.heights, &images.types, &images.features].map(|file| file.as_ref().map(|file| file.name.clone()));
    let settings: Vec<_> = land.terrain.iter().map(|(name, value)| (name.name.clone(), value.clone())).collect();
    (
        files,
        settings,
        land.seed,
        land.width,
        images.cell_size,
        images.height_range,
        images.bounds,
        images.colours.clone(),
    )
}

/// A design's images as `--terrain` names them, since a copy of the design in another folder cannot find them.
fn images_option(land: &LandRules) -> Option<String> {
    let images = &land.images;
    let absolute = |file: &Option<pcgkit_world::Named>| {
        Some(std::path::absolute(&file.as_ref()?.name).ok()?.display().to_string())
    };
    let options = [
        ("types", absolute(&images.types)),
        ("features", absolute(&images.features)),
        ("cell_size", images.cell_size.map(|size| size.to_string())),
        ("height_range", images.height_range.map(|[low, high]| format!("{low}..{high}"))),
        ("bounds", images.bounds.map(|edges| edges.map(|edge| edge.to_string()).join(","))),
        ("seed", Some(land.seed.to_string())),
    ];
    let options: Vec<_> = options.into_iter().filter_map(|(name, value)| Some((name.to_owned(), value?))).collect();
    Some(format!("{}:{}", absolute(&images.heights)?, settings::join(&options)))
}
