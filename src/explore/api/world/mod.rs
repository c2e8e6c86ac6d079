//! A world on the designer's desk: stepped, edited, redesigned, peopled and saved.

mod view;

use std::sync::Arc;

use pcgkit_world::{Design, Edit, LandRules, Origin, Point, Society, World, preset};
use serde::Deserialize;
use serde_json::{Value as Json, json};

use crate::commands::populate::{Opening, report as populate};
use crate::explore::call::Call;
use crate::explore::session::lock;
use crate::io::write;
use crate::report::Format;
use crate::source::population::design_text;
use crate::source::settings::{self, shell_word};
use crate::{Result, bail};

const MOST_GENERATIONS: u32 = 100;
const DESIGN_FILE: &str = "populate-design.toml";

pub(in crate::explore) struct Desk {
    world: World,
    origin: Origin,
    design: String,
    /// The command that gives the world as it was opened or last saved, and its generation then.
    start: (String, u32),
    /// Whether the designer has changed the world since, so that no command gives it.
    is_edited: bool,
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
    let (mut slot, mut notes) = (lock(&call.session.made.world), Vec::new());
    let is_whole = matches!(action, Action::Show {} | Action::Restart { .. } | Action::Design { .. });
    if let Action::Restart { preset: name, seed } = &action {
        let (given, seed) = (&call.session.opening, Some(u64::from(*seed)));
        let opening = match name {
            Some(name) if preset(name).is_none() => bail!("`{name}` is no preset"),
            Some(_) => Opening { world: name.clone(), seed, ..Opening::default() },
            None => Opening { seed, resume: None, ..given.clone() },
        };
        *slot = Some(Desk::open(&opening, &mut notes)?);
    }
    let desk = match &mut *slot {
        Some(desk) => desk,
        empty => empty.insert(Desk::open(&call.session.opening, &mut notes)?),
    };
    let mut people = Json::Null;
    match action {
        Action::Show {} | Action::Restart { .. } => {}
        Action::Step { generations: generations @ ..=MOST_GENERATIONS } => desk.world.run(generations),
        Action::Step { .. } => bail!("the page takes at most {MOST_GENERATIONS} generations at a time"),
        Action::Move { id, x, y } => notes.extend(desk.edit(&Edit::Move { id, to: Point { x, y } })?),
        Action::Pin { id, pinned } => notes.extend(desk.edit(&Edit::Pin { id, pinned })?),
        Action::Add { prototype } => notes.extend(desk.edit(&Edit::Add { prototype, at: None })?),
        Action::Remove { id } => notes.extend(desk.edit(&Edit::Remove { id })?),
        Action::Design { text } => notes.extend(desk.redesign(text)?),
        Action::Characters { id } => people = view::people(&desk.world, desk.world.index_of(id)?)?,
        Action::Save {} => notes.push(desk.save(call)?),
    }
    let generations = desk.world.generation() - desk.start.1;
    let command = format!(
        "{} --generations {generations}{}",
        desk.start.0,
        if desk.is_edited { "   # without your edits, until you save" } else { "" }
    );
    let stage = is_whole.then(|| view::stage(&desk.world, &desk.design));
    Ok(
        json!({ "world": view::world(&desk.world), "stage": stage, "people": people, "notes": notes, "command": command }),
    )
}

impl Desk {
    fn open(opening: &Opening, notes: &mut Vec<String>) -> Result<Self> {
        let (world, origin, warnings) = opening.open()?;
        notes.extend(warnings);
        let start = (format!("pcgkit populate{}", opening.arguments()), world.generation());
        Ok(Self {
            design: design_text(&origin.world, &crate::io::BaseFolder::default())?,
            world,
            origin,
            start,
            is_edited: false,
            is_redesigned: false,
        })
    }

    fn edit(&mut self, edit: &Edit) -> Result<Vec<String>> {
        self.world.edit(edit).inspect(|_| self.is_edited = true)
    }

    /// The landscape stays, so no file that the new text names is ever read, now or after saving.
    fn redesign(&mut self, text: String) -> Result<Vec<String>> {
        let design = Design::parse("the design", &text)?;
        if ground(&design.land) != ground(&Design::parse("the design", &self.design)?.land) {
            bail!("the landscape cannot change on the page; edit the file and start again, or use --terrain");
        }
        let mut design =
            design.with_settings(self.origin.set.iter().map(|(name, value)| (name.as_str(), value.as_str())))?;
        design.land.images = self.world.design().land.images.clone();
        let notes = self.world.redesign(Arc::new(design))?;
        (self.design, self.is_edited, self.is_redesigned) = (text, true, true);
        Ok(notes)
    }

    /// Writes all that `populate` would, and the design if it was edited.
    fn save(&mut self, call: &Call) -> Result<String> {
        let folder = &call.session.folder;
        if self.is_redesigned {
            let path = std::path::absolute(folder.join(DESIGN_FILE))?;
            write::save(&path, self.design.as_bytes())?;
            self.origin.world = path.display().to_string();
            self.origin.terrain = self.origin.terrain.take().or(images_option(&self.world.design().land));
        }
        let mut report =
            populate::report(self.world.clone(), Society::new(&self.world)?, self.origin.clone(), &[], true)?;
        let state = folder.join("populate-state.json").display().to_string();
        report.command = "populate".into();
        report.inputs.extend([("resume".into(), json!(state)), ("generations".into(), json!(0))]);
        report.write(folder, &[Format::Csv, Format::Json, Format::Png])?;
        (self.start, self.is_edited) =
            ((format!("pcgkit populate --resume {}", shell_word(&state)), self.world.generation()), false);
        Ok(format!("Saved in {}", folder.display()))
    }
}

/// All that decides the landscape itself, without the places in the file.
fn ground(land: &LandRules) -> impl PartialEq + use<> {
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
