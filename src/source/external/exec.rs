//! `exec:`, a generator that stays alive and answers requests.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;

use super::fault::Fault;
use super::made::{Deliver, Made, Maker};
use super::process::Program;
use super::protocol::Pool;
use crate::lock::lock;
use crate::source::Requests;
use crate::{ParamKind, Result, bail};

pub struct Exec {
    pool: Pool,
    hasher: RandomState,
    /// The hash of each path that a reply has named, with that of its request.
    files: Mutex<HashMap<u64, u64>>,
}

impl Exec {
    pub fn new(pool: Pool) -> Self {
        Self { pool, hasher: RandomState::new(), files: Mutex::default() }
    }

    fn write_request(&self, seed: u32, values: &[f64], picture: bool, line: &mut Vec<u8>) -> std::io::Result<()> {
        let greeting = &self.pool.greeting;
        write!(line, "\"seed\":{seed},\"params\":{{")?;
        for (index, (spec, &value)) in greeting.params.iter().zip(values).enumerate() {
            // Names hold nothing that JSON escapes.
            write!(line, "{}\"{}\":", if index == 0 { "" } else { "," }, spec.name)?;
            match spec.kind {
                ParamKind::Choice(_) => line.write_all(greeting.choices[index][value as usize].as_bytes())?,
                _ => serde_json::to_writer(&mut *line, &spec.value(value))?,
            }
        }
        line.write_all(if picture { b"},\"picture\":true" } else { b"}" })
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
        let each: Vec<_> = requests.iter().collect();
        let Program { folder, base, .. } = &self.pool.program;
        let file_keys = if requests.pictures { &["file", "picture"][..] } else { &["file"] };
        let write = |index: usize, line: &mut _| {
            let (seed, values) = each[index];
            self.write_request(seed, values, requests.pictures, line)
        };
        self.pool.ask(each.len(), write, |index, reply| {
            let reply = match reply {
                Ok(reply) => reply,
                Err(fault) => return deliver(index, Err(fault)),
            };
            let (seed, values) = each[index];
            for name in file_keys.iter().filter_map(|&key| reply.get(key)?.as_str()) {
                self.check_is_new(&folder.join(name), seed, values)?;
            }
            deliver(index, Made::from_reply(reply, folder, base, requests.pictures).map_err(Fault::from))
        })
    }

    fn stderr(&self) -> String {
        self.pool.stderr()
    }
}
