//! `run:`, a program that is started for each sample and prints one level.

use std::sync::Mutex;
use std::time::Instant;

use serde_json::Value as Json;

use super::fault::Fault;
use super::lock;
use super::made::{Content, Deliver, Made, Maker};
use super::process::{Child, Group, Program, Stop};
use super::template::Template;
use crate::io::{Remarks, json};
use crate::source::Requests;
use crate::source::levels::formats;
use crate::{ParamSpec, Result, Status, bail, io};

pub struct Run {
    program: Program,
    template: Template,
    params: Vec<ParamSpec>,
    /// Kept from one sample to the next, since making a group costs as much as starting a small program.
    groups: Mutex<Vec<Group>>,
}

impl Run {
    pub fn new(program: Program, template: Template, params: Vec<ParamSpec>) -> Self {
        Self { program, template, params, groups: Mutex::default() }
    }

    fn once(&self, seed: u32, values: &[f64]) -> Result<Result<Made, Fault>> {
        let program = Program { words: self.template.fill(seed, &self.params, values), ..self.program.clone() };
        let group = lock(&self.groups).pop();
        let mut child = Child::start(&program, group.map_or_else(Group::new, Ok)?, false)?;
        let deadline = Instant::now() + program.timeout;
        let mut fault = match child.output(deadline).map(|output| (output, child.wait(deadline))) {
            Ok((output, Some(status))) if status.success() => match self.read(output) {
                Ok(made) => {
                    lock(&self.groups).extend(child.into_group());
                    return Ok(Ok(made));
                }
                Err(error) => error.context("its output").into(),
            },
            Ok((_, Some(status))) => Fault::ended(Some(status)),
            Err(Stop::TooLong) => Fault::too_long(),
            _ => Fault::new(Status::Timeout, format!("it did not finish within {:?}", program.timeout)),
        };
        fault.evidence = child.last_words();
        Ok(Err(fault))
    }

    /// A text grid, a grid in JSON, a PNG, or the object that a worker would reply with.
    fn read(&self, output: Vec<u8>) -> Result<Made> {
        let mut remarks = Remarks::default();
        let level = if output.starts_with(b"\x89PNG") {
            formats::png::parse(&output)?
        } else {
            let text = io::decode(output, &mut remarks)?;
            let is_json =
                ["{\"", "{\n", "{ \"", "[[", "[\"", "[\n"].iter().any(|start| text.trim_start().starts_with(start));
            match is_json.then(|| json::parse(&text)) {
                _ if text.trim_matches('\n').is_empty() => bail!("it is empty; a level must be printed on stdout"),
                Some(Ok(Json::Object(reply))) if reply.contains_key("file") => bail!("only a worker may name a `file`"),
                Some(Ok(Json::Object(reply))) if reply.contains_key("metrics") || reply.contains_key("error") => {
                    return Made::from_reply(reply, &self.program.folder, &self.program.base, false);
                }
                Some(document) => formats::json::from_value(&document?, &mut remarks)?,
                None => formats::text::parse(&text, &mut remarks)?,
            }
        };
        Ok(Made { content: Some(Content::Level(level)), remarks, ..Made::default() })
    }
}

impl Maker for Run {
    fn make(&self, requests: &Requests, deliver: &mut Deliver) -> Result<()> {
        requests.iter().enumerate().try_for_each(|(index, (seed, values))| deliver(index, self.once(seed, values)?))
    }
}
