//! `run:`, a program that is started for each sample and prints one level.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use serde_json::Value as Json;

use super::conduct::Conduct;
use super::fault::Fault;
use super::hangs::Answers;
use super::made::{Deliver, Made, MadeContent, Maker};
use super::process::{Child, Group, Program, Stop};
use super::retries::{FailedAttempt, ProcessAfterFailure};
use super::sample::Sample;
use super::template::Template;
use crate::io::{Remarks, json};
use crate::kinds::read::{Printed, Readable};
use crate::lock::lock;
use crate::source::Requests;
use crate::{ParamSpec, Result, Status, bail, io};

/// Output that starts otherwise is text, since a bracket alone may be a tile.
const JSON_STARTS: [&str; 6] = ["{\"", "{\n", "{ \"", "[[", "[\"", "[\n"];

pub struct Run {
    program: Program,
    template: Template,
    params: Vec<ParamSpec>,
    /// Whether the user has said what its tiles mean.
    has_legend: bool,
    conduct: Conduct,
    /// Kept from one sample to the next, since making a group costs as much as starting a small program.
    groups: Mutex<Vec<Group>>,
}

impl Run {
    pub fn new(program: Program, template: Template, params: Vec<ParamSpec>, has_legend: bool) -> Self {
        let conduct = Conduct::new(&program, &params);
        Self { program, template, params, has_legend, conduct, groups: Mutex::default() }
    }

    /// Runs it again after a failure that may have come at random.
    fn run_until_sure(&self, sample: Sample) -> Result<Result<Made, Fault>> {
        if let Some(fault) = self.conduct.hangs.untried(sample) {
            return Ok(Err(fault));
        }
        let retries = &self.conduct.retries;
        let fault = match self.run_and_time(sample)? {
            Ok(made) => return Ok(Ok(made)),
            Err(fault) => fault,
        };
        let failed_attempt = FailedAttempt {
            failure: fault.failure.clone(),
            process: 0,
            age: 0,
            process_after: ProcessAfterFailure::Ended,
        };
        if !retries.should_restart(&failed_attempt) {
            return Ok(Err(fault));
        }
        let mut tries = 0;
        loop {
            let outcome = self.run_and_time(sample)?;
            tries += 1;
            match &outcome {
                Ok(_) => retries.recover(&failed_attempt, Some(sample.seed), failed_attempt.process),
                Err(fault) if !retries.confirm(&fault.failure, tries) => continue,
                Err(_) => {}
            }
            return Ok(outcome);
        }
    }

    fn run_and_time(&self, sample: Sample) -> Result<Result<Made, Fault>> {
        let hangs = &self.conduct.hangs;
        let limit = hangs.limit();
        let started = Instant::now();
        let mut outcome = self.run_once(sample, limit)?;
        if let Ok(made) = &mut outcome {
            made.time = Some(started.elapsed());
        }
        if let Err(fault) = &mut outcome
            && fault.failure.status == Status::Timeout
        {
            hangs.add_timeout(Some(sample), limit, fault);
        } else {
            let mut answers = Answers::default();
            answers.add(Some(sample), started.elapsed());
            hangs.add_answers(answers);
        }
        Ok(outcome)
    }

    fn run_once(&self, Sample { seed, values }: Sample, limit: Duration) -> Result<Result<Made, Fault>> {
        let program = Program { words: self.template.fill(seed, &self.params, values), ..self.program.clone() };
        let spare_group = lock(&self.groups).pop();
        let group = match spare_group {
            Some(group) => group,
            None => Group::new()?,
        };
        let mut child = Child::start(&program, group, false)?;
        let deadline = Instant::now() + limit;
        let mut fault = match child.output(deadline).map(|output| (output, child.wait(deadline))) {
            Ok((output, Some(status))) if status.success() => match self.read(output) {
                Ok(made) => {
                    if let Some(group) = child.into_group() {
                        lock(&self.groups).push(group);
                    }
                    return Ok(Ok(made));
                }
                Err(error) => error.context("its output").into(),
            },
            Ok((_, Some(status))) => Fault::ended(Some(status), &mut child),
            Err(Stop::TooLong) => Fault::too_long(),
            _ => Fault::new(Status::Timeout, format!("it did not finish within {limit:?}")),
        };
        fault.evidence = child.kill_and_quote_stderr();
        Ok(Err(fault))
    }

    /// Text, JSON or a PNG, or else the object that a worker would reply with.
    fn read(&self, output: Vec<u8>) -> Result<Made> {
        let settled = self.conduct.kind.get().copied();
        let mut remarks = Remarks::default();
        let is_image = output.starts_with(b"\x89PNG");
        let text = if is_image { String::new() } else { io::decode(output.clone(), &mut remarks)? };
        if !is_image && text.trim_matches('\n').is_empty() {
            bail!("it is empty; a level must be printed on stdout");
        }
        let printed = if is_image { Printed::Png(&output) } else { Printed::Text(&text) };
        let is_json = JSON_STARTS.iter().any(|start| text.trim_start().starts_with(start));
        // An array as Python prints it starts as JSON does.
        let document = match json::parse(if is_json { &text } else { "null" }) {
            Err(_) if text.trim_start().starts_with("[[") && text.trim_end().ends_with("]]") => Json::Null,
            document => document?,
        };
        let (readable, draft) = match document {
            Json::Null => {
                let claims = |readable: &Readable| readable.reader.claims_printed(printed, self.has_legend);
                let readable = settled.or_else(|| Readable::all().find(claims)).unwrap_or_else(Readable::assumed);
                (readable, readable.reader.read_printed(printed, &mut remarks)?)
            }
            Json::Object(reply) if reply.contains_key("file") => bail!("only a worker may name a `file`"),
            Json::Object(reply) if reply.contains_key("metrics") || reply.contains_key("error") => {
                return Made::from_reply(reply, &self.program.folder, &self.program.base, false, settled);
            }
            document => {
                let claims = |readable: &Readable| {
                    readable.reader.claims_json(&document)
                        || readable.reader.reply_keys().iter().any(|key| document.get(key).is_some())
                };
                let readable = Readable::all().find(claims).unwrap_or_else(Readable::assumed);
                (readable, readable.reader.read_json("", &document, &mut remarks)?)
            }
        };
        Ok(Made { content: Some(MadeContent::Draft { readable, draft }), remarks, ..Made::default() })
    }
}

impl Maker for Run {
    fn make(&self, requests: &Requests, deliver: &mut Deliver) -> Result<()> {
        self.conduct.retries.count_requests(requests.seeds.len());
        for (index, (seed, values)) in requests.iter().enumerate() {
            deliver(index, self.run_until_sure(Sample { seed, values })?)?;
        }
        Ok(())
    }

    fn conduct(&self) -> &Conduct {
        &self.conduct
    }
}
