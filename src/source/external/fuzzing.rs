//! The part of [`crate::fuzzing`] that reads commands and what programs print. No program is started.

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use serde_json::Value as Json;

use super::made::{Made, MadeContent};
use super::protocol::{Greeting, Line, classify, object_in};
use super::template::Template;
use crate::fuzzing::Scratch;
use crate::io::command::split_words;
use crate::io::{BaseFolder, Remarks};
use crate::kinds::legend::{self, NamedLegend};
use crate::kinds::replies::ProgramLegends;
use crate::{Result, SourceOptions};

/// The text of an `exec:` or `run:` source.
pub(crate) fn command(text: &str) -> Result<()> {
    let (_, command) = text.split_once(':').unwrap_or_default();
    let words = split_words(command)?;
    let template = Template::parse(&words)?;
    let params = template.params(&[("p".into(), text.into())], &SourceOptions::default(), &mut Vec::new())?;
    let defaults: Vec<f64> = params.iter().map(|spec| spec.default).collect();
    assert_eq!(template.fill(0, &params, &defaults).len(), words.len());
    Ok(())
}

/// A greeting, and then a line for each reply.
pub(crate) fn workers(input: &[u8]) -> Result<()> {
    let text = String::from_utf8_lossy(input);
    let mut lines = text.lines();
    let greeting = Greeting::parse(&lines.find_map(|line| object_in(line)?.object).ok_or("no greeting")?)?;
    for (spec, choices) in greeting.params.iter().zip(&greeting.choices) {
        for value in spec.steps(3).into_iter().chain([spec.default, spec.draw(0.0), spec.draw(0.999)]) {
            assert!((spec.min..=spec.max).contains(&value), "{value} is outside {spec:?}");
            assert!(!matches!(spec.kind, crate::ParamKind::Choice(_)) || (value as usize) < choices.len());
        }
    }
    let own = greeting.legend.as_ref().filter(|legend| !legend.is_string()).map(legend::from_json).transpose()?;
    let own = own.map(|legend| NamedLegend::new("", legend));
    let scratch = Scratch::new();
    scratch.write("level.txt", "#.\n..\n");
    let base = BaseFolder::new(scratch.folder());
    let legends = ProgramLegends { chosen: None, own: own.as_ref(), game: None, base: &base };
    let mut finishers = HashMap::new();
    for line in lines {
        let Line::Reply(_, reply) = classify(line, |id| id < 10) else { continue };
        Scratch::check_paths(&Json::Object(reply.clone()), &["file", "picture"])?;
        let made = Made::from_reply(reply, "".as_ref(), &base, true, None);
        let Ok(Made { content: Some(MadeContent::Draft { readable, draft }), .. }) = made else { continue };
        let finisher = match finishers.entry(readable.kind.name()) {
            Entry::Occupied(settled) => settled.into_mut(),
            Entry::Vacant(unsettled) => {
                unsettled.insert(readable.reader.finisher(Some(&*draft), legends, &mut Remarks::default())?)
            }
        };
        assert!(finisher.finish(0, draft).is_ok_and(|content| content.export().is_some()));
    }
    Ok(())
}
