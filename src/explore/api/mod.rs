//! What the page can ask for, a file to a view. Each function takes a JSON object and gives one.

mod about;
mod adjectives;
mod content;
mod labels;
mod level;
mod overlay;
mod parameters;
mod range;
pub(super) mod world;

use serde_json::Value as Json;

use super::call::Call;
use crate::{Error, Result};

pub(super) type Answer = fn(&Call, &[u8]) -> Result<Json>;

pub(super) struct Route {
    pub answer: Answer,
    pub is_slow: bool,
}

pub(super) fn find(name: &str) -> Option<Route> {
    macro_rules! route {
        ($speed:ident $function:path) => {
            Route { answer: |call, body| $function(call, parse(body)?), is_slow: stringify!($speed) == "slow" }
        };
    }
    Some(match name {
        "about" => route!(quick about::about),
        "samples" => route!(quick parameters::samples),
        "curve" => route!(slow parameters::curve),
        "smooth" => route!(slow parameters::smoothed),
        "highlight" => route!(slow parameters::highlight),
        "range" => route!(slow range::range),
        "tune" => route!(slow range::tuned),
        "level" => route!(quick level::level),
        "next-label" => route!(quick labels::next),
        "label" => route!(quick labels::add),
        "undo-label" => route!(quick labels::undo),
        "train" => route!(slow adjectives::trained),
        "words" => route!(slow adjectives::from_words),
        "describe" => route!(quick adjectives::describe),
        "world" => route!(quick world::act),
        _ => return None,
    })
}

fn parse<T: serde::de::DeserializeOwned>(body: &[u8]) -> Result<T> {
    serde_json::from_slice(body).map_err(|error| Error::new(error).context("bad request"))
}

/// A request that says nothing.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Nothing {}
