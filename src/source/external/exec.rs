//! `exec:`, a generator that stays alive and answers requests.

use std::hash::{BuildHasher, RandomState};
use std::io::Write;
use std::path::Path;
use std::sync::Mutex;

use super::lock;
use super::made::{Deliver, Made, Maker};
use super::protocol::Pool;
use crate::source::Requests;
use crate::{ParamKind, Result, bail};

pub struct Exec {
    pool: Pool,
    hasher: RandomState,
    /// The hash of each path that a reply has named, with that of its request.
    files: Mutex<std::collections::HashMap<u64, u64>>,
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
        let (each, folder): (Vec<_>, _) = (requests.iter().collect(), &self.pool.program.folder);
        let write =
            |index: usize, line: &mut _| self.write_request(each[index].0, each[index].1, requests.pictures, line);
        self.pool.ask(each.len(), write, |index, reply| {
            let (seed, values) = each[index];
            let keys = if requests.pictures { &["file", "picture"][..] } else { &["file"] };
            for name in keys.iter().filter_map(|&key| reply.as_ref().ok()?.get(key)?.as_str()) {
                self.check_is_new(&folder.join(name), seed, values)?;
            }
            deliver(
                index,
                reply
                    .and_then(|reply| Ok(Made::from_reply(reply, folder, &self.pool.program.base, requests.pictures)?)),
            )
        })
    }

    fn stderr(&self) -> String {
        self.pool.stderr()
    }
}
