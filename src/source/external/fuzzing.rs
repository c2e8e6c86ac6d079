//! The part of [`crate::fuzzing`] that reads commands and what programs print. No program is started.

use serde_json::Value as Json;

use super::made::{Content, Made};
use super::process::split_words;
use super::protocol::{Greeting, Line, classify, object_in};
use super::template::Template;
use super::tiles::Tiles;
use crate::fuzzing::Scratch;
use crate::io::{BaseFolder, Remarks};
use crate::source::legend::{self, NamedLegend};
use crate::{Artifact, Result, SourceOptions};

/// The text of an `exec:` or `run:` source.
pub(crate) fn command(text: &str) -> Result<()> {
    let words = split_words(text.split_once(':').unwrap_or_default().1)?;
    let (template, options) = (Template::parse(&words)?, SourceOptions::default());
    let params = template.params(&[("p".into(), text.into())], &options, &mut Vec::new())?;
    assert_eq!(template.fill(0, &params, &Vec::from_iter(params.iter().map(|spec| spec.default))).len(), words.len());
    Ok(())
}

/// A greeting, and then a line for each reply.
pub(crate) fn workers(input: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(input);
    let mut lines = text.lines();
    let greeting = Greeting::parse(&lines.find_map(|line| object_in(line)?.0).ok_or("no greeting")?)?;
    for (spec, choices) in greeting.params.iter().zip(&greeting.choices) {
        for value in spec.steps(3).into_iter().chain([spec.default, spec.draw(0.0), spec.draw(0.999)]) {
            assert!((spec.min..=spec.max).contains(&value), "{value} is outside {spec:?}");
            assert!(!matches!(spec.kind, crate::ParamKind::Choice(_)) || (value as usize) < choices.len());
        }
    }
    let own = greeting.legend.as_ref().filter(|legend| !legend.is_string()).map(legend::from_json).transpose()?;
    let (own, mut tiles) = (own.map(|legend| NamedLegend { name: String::new(), legend }), None);
    let scratch = Scratch::new();
    scratch.write("level.txt", "#.\n..\n");
    let base = BaseFolder::new(scratch.folder());
    for line in lines {
        let Line::Reply(_, reply) = classify(line, |id| id < 10) else { continue };
        Scratch::check_paths(&Json::Object(reply.clone()), &["file", "picture"])?;
        let Ok(Made { content: Some(Content::Level(level)), .. }) = Made::from_reply(reply, "".as_ref(), &base, true)
        else {
            continue;
        };
        let tiles = match &mut tiles {
            Some(settled) => settled,
            none => none.insert(Tiles::settle(None, own.clone(), Some(&level), &base, &mut Remarks::default())?),
        };
        assert!(tiles.grid(level).is_ok_and(|(grid, _)| grid.export().is_some()));
    }
    Ok(())
}
