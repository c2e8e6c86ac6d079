//! What the page can ask for, a file to a view. Each function takes a JSON object and gives one.

mod about;
mod adjectives;
mod changes;
mod content;
pub(super) mod labels;
mod level;
mod overlay;
mod parameters;
mod range;
pub(super) mod world;

use serde_json::Value as Json;

use super::call::Call;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) struct Route {
    pub answer: fn(&Call, &[u8]) -> Result<Json>,
    pub threads: Threads,
    pub uses: Uses,
}

/// Where a request is worked on. Long work fills every thread of its pool, so what must not wait for it has another.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Threads {
    /// Its own, since it takes no time.
    Own,
    Quick,
    Slow,
    World,
}

/// What an answer rests on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Uses {
    /// It holds whatever becomes of the sources.
    Nothing,
    Sources,
    /// Samples that the page asks for by itself, and that a broken generator would take very long over.
    ManySamples,
}

pub(super) fn find(name: &str) -> Option<Route> {
    macro_rules! route {
        ($function:path, $threads:ident, $uses:ident) => {
            Route { answer: |call, body| $function(call, parse(body)?), threads: Threads::$threads, uses: Uses::$uses }
        };
    }
    Some(match name {
        "status" => route!(about::status, Own, Nothing),
        "reload" => route!(about::reload, Own, Nothing),
        "about" => route!(about::about, Quick, Nothing),
        "samples" => route!(parameters::samples, Quick, Sources),
        "curve" => route!(parameters::curve, Slow, ManySamples),
        "smooth" => route!(parameters::smoothed, Slow, ManySamples),
        "highlight" => route!(parameters::highlight, Slow, ManySamples),
        "range" => route!(range::range, Slow, ManySamples),
        "tune" => route!(range::tuned, Slow, Sources),
        "level" => route!(level::level, Quick, Sources),
        "keep" => route!(changes::keep, Slow, ManySamples),
        "pin" => route!(changes::pin, Slow, ManySamples),
        "changes" => route!(changes::changes, Slow, ManySamples),
        "next-label" => route!(labels::next, Quick, Nothing),
        "label" => route!(labels::add, Quick, Nothing),
        "undo-label" => route!(labels::undo, Quick, Nothing),
        "train" => route!(adjectives::trained, Slow, Nothing),
        "words" => route!(adjectives::from_words, Slow, Sources),
        "describe" => route!(adjectives::describe, Quick, Sources),
        "world" => route!(world::act, World, Nothing),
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
