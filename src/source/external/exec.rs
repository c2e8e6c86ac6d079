//! `exec:`, a generator that stays alive and answers requests.

use std::cell::Cell;
use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;

use super::conduct::Conduct;
use super::fault::Fault;
use super::made::{Deliver, Made, Maker};
use super::process::Program;
use super::protocol::{Greeting, Pool, Reply, Request, Wait};
use super::sample::Sample;
use crate::lock::lock;
use crate::source::Requests;
use crate::{ParamKind, Result, bail};

/// A request is timed again if its process was new, but some workers quit after every sample.
const MOST_TIMINGS: usize = 3;

pub struct Exec {
    pool: Pool<SampleRequest>,
    hasher: RandomState,
    /// The hash of each path that a reply has named, with that of its request.
    files: Mutex<HashMap<u64, u64>>,
}

impl Exec {
    pub fn new(pool: Pool<SampleRequest>) -> Self {
        Self { pool, hasher: RandomState::new(), files: Mutex::default() }
    }

    /// A worker runs ahead of the reading of its replies, so a path that it uses twice may hold either sample.
    fn check_is_new(&self, path: &Path, seed: u32, values: &[f64]) -> Result<()> {
        let request = self.hasher.hash_one((seed, values.iter().map(|value| value.to_bits()).collect::<Vec<_>>()));
        if *lock(&self.files).entry(self.hasher.hash_one(path)).or_insert(request) != request {
            bail!(
                "it named the file `{}` for two samples, so one may have overwritten the other; \
                 give each request a new path, as by putting its `id` in the name",
                path.display()
            );
        }
        Ok(())
    }
}

impl Maker for Exec {
    fn make(&self, requests: &Requests, deliver: &mut Deliver) -> Result<()> {
        let Program { folder, base, .. } = &self.pool.program;
        let was_first = Cell::new(false);
        let read = |request: &SampleRequest, reply: Reply, wait: Wait| {
            let file_keys = if request.wants_picture { &["file", "picture"][..] } else { &["file"] };
            for name in file_keys.iter().filter_map(|&key| reply.get(key)?.as_str()) {
                self.check_is_new(&folder.join(name), request.seed, &request.values)?;
            }
            was_first.set(wait.is_first);
            let made = Made::from_reply(reply, folder, base, request.wants_picture, self.conduct().kind.get().copied())
                .map_err(Fault::from);
            Ok(made.map(|made| Made { time: Some(wait.time), ..made }))
        };
        let wants_picture = requests.pictures;
        let each = requests.iter().map(|(seed, values)| SampleRequest { seed, values: values.into(), wants_picture });
        if !requests.is_timed {
            return self.pool.ask(&each.collect::<Vec<_>>(), &read, deliver);
        }
        // One at a time, so that none waits in a queue.
        for (index, request) in each.enumerate() {
            for tries in 1..=MOST_TIMINGS {
                let mut is_done = false;
                self.pool.ask(std::slice::from_ref(&request), &read, &mut |_, made| {
                    is_done = made.is_err() || !was_first.get() || tries == MOST_TIMINGS;
                    if is_done { deliver(index, made) } else { Ok(()) }
                })?;
                if is_done {
                    break;
                }
            }
        }
        Ok(())
    }

    fn restart(&self) {
        self.pool.dismiss_idle();
    }

    fn conduct(&self) -> &Conduct {
        &self.pool.conduct
    }

    fn stderr(&self) -> String {
        self.pool.stderr()
    }

    fn timeout_advice(&self) -> String {
        self.pool.timeout_advice()
    }
}

#[derive(Clone)]
pub struct SampleRequest {
    seed: u32,
    values: Vec<f64>,
    wants_picture: bool,
}

impl Request for SampleRequest {
    fn write(&self, greeting: &Greeting, line: &mut Vec<u8>) -> std::io::Result<()> {
        write!(line, "\"seed\":{},\"params\":{{", self.seed)?;
        for (index, (spec, &value)) in greeting.params.iter().zip(&self.values).enumerate() {
            // Names hold nothing that JSON escapes.
            write!(line, "{}\"{}\":", if index == 0 { "" } else { "," }, greeting.spell(&spec.name))?;
            match spec.kind {
                ParamKind::Choice(_) => {
                    line.write_all(greeting.spell(&greeting.choices[index][value as usize]).as_bytes())?
                }
                _ => serde_json::to_writer(&mut *line, &spec.value(value))?,
            }
        }
        line.write_all(if self.wants_picture { b"},\"picture\":true" } else { b"}" })
    }

    fn sample(&self) -> Option<Sample<'_>> {
        Some(Sample { seed: self.seed, values: &self.values })
    }
}
