//! The options of `populate` that change settlements.

use pcgkit_core::suggest::hint;
use pcgkit_world::{Edit, Point, World};

use crate::runner::FromArguments;
use crate::{Result, bail};

const KEYS: [&str; 4] = ["name", "prototype", "districts", "relations"];

#[derive(clap::Args, FromArguments)]
#[command(next_help_heading = "Edits, made in this order before simulating (ID is a settlement's id or name)")]
#[command(about = None, long_about = None)]
pub(super) struct EditArgs {
    /// Remove settlements
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    remove: Vec<String>,
    /// Add a settlement, at a place or else at the best of its polls; it takes the next id
    #[arg(long, value_name = "PROTOTYPE[=X,Y]")]
    add: Vec<String>,
    /// Move a settlement
    #[arg(long = "move", value_name = "ID=X,Y")]
    moves: Vec<String>,
    /// Keep settlements where they are
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    pin: Vec<String>,
    /// Let pinned settlements move again
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    unpin: Vec<String>,
    /// Keep the districts and relations of settlements as they are
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    lock: Vec<String>,
    /// Let locked settlements change again
    #[arg(long, value_name = "ID", value_delimiter = ',')]
    unlock: Vec<String>,
    /// Set a settlement's name, prototype, districts (A,B) or relations (KIND:ID,KIND:ID)
    #[arg(long, value_name = "ID.KEY=VALUE")]
    edit: Vec<String>,
}

impl EditArgs {
    /// Makes the edits, and returns what they have to tell.
    pub fn apply(&self, world: &mut World) -> Result<Vec<String>> {
        type Parse = fn(&str, &World) -> Result<Edit>;
        let options: [(&str, &[String], Parse); 8] = [
            ("remove", &self.remove, |text, world| Ok(Edit::Remove { id: world.find(text)? })),
            ("add", &self.add, addition),
            ("move", &self.moves, |text, world| {
                let (id, place) = text.rsplit_once('=').ok_or("expected ID=X,Y")?;
                Ok(Edit::Move { id: world.find(id.trim())?, to: point(place)? })
            }),
            ("pin", &self.pin, |text, world| Ok(Edit::Pin { id: world.find(text)?, pinned: true })),
            ("unpin", &self.unpin, |text, world| Ok(Edit::Pin { id: world.find(text)?, pinned: false })),
            ("lock", &self.lock, |text, world| Ok(Edit::Lock { id: world.find(text)?, locked: true })),
            ("unlock", &self.unlock, |text, world| Ok(Edit::Lock { id: world.find(text)?, locked: false })),
            ("edit", &self.edit, change),
        ];
        let mut notes = Vec::new();
        for (option, texts, parse) in options {
            for text in texts {
                let made = parse(text.trim(), world).and_then(|edit| world.edit(&edit));
                notes.extend(
                    made.map_err(|error| error.context(format_args!("--{option} {text}")).about_option(option))?,
                );
            }
        }
        Ok(notes)
    }
}

fn point(text: &str) -> Result<Point> {
    let number = |part: &str| part.trim().parse().ok();
    let point = text.split_once(',').and_then(|(x, y)| Some(Point { x: number(x)?, y: number(y)? }));
    point.ok_or_else(|| format!("expected a place as X,Y, found `{text}`").into())
}

fn addition(text: &str, _: &World) -> Result<Edit> {
    Ok(match text.split_once('=') {
        Some((prototype, place)) => Edit::Add { prototype: prototype.trim().into(), at: Some(point(place)?) },
        None => Edit::Add { prototype: text.into(), at: None },
    })
}

fn change(text: &str, world: &World) -> Result<Edit> {
    let (target, value) = text.split_once('=').ok_or("expected ID.KEY=VALUE")?;
    let (id, key) = target.rsplit_once('.').ok_or("expected ID.KEY=VALUE")?;
    let id = world.find(id)?;
    let value = value.trim();
    let items = value.split([',', ';']).map(str::trim).filter(|item| !item.is_empty());
    let relation = |item: &str| match item.split_once(':') {
        Some((kind, other)) => Ok((kind.trim().to_owned(), world.find(other.trim())?)),
        None => bail!("expected a relation as KIND:ID, found `{item}`"),
    };
    Ok(match key.trim() {
        "name" => Edit::Rename { id, name: value.into() },
        "prototype" => Edit::SetPrototype { id, prototype: value.into() },
        "districts" => Edit::SetDistricts { id, districts: items.map(String::from).collect() },
        "relations" => Edit::SetRelations { id, relations: items.map(relation).collect::<Result<_>>()? },
        key => bail!("unknown key `{key}`{}", hint(key, KEYS)),
    })
}
