//! One running program.
//!
//! Each of its pipes has a thread, so no pipe can fill up while another is waited on, and every wait can
//! have a deadline on any system.

use std::io::{ErrorKind, Read, Write};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use super::{Group, Program};
use crate::io::limits::REPLY_BYTES;
use crate::lock::lock;
use crate::{Error, Result};

const CHUNK_BYTES: usize = 64 << 10;
/// A program that has written this many chunks more than were read must wait.
const CHUNKS_AHEAD: usize = 64;
/// At least this much of the end of stderr is kept, which holds the thousand frames of a stack overflow in Java.
const STDERR_BYTES: usize = 128 << 10;
const STDERR_LINES: usize = 15;
/// How often a silent program is checked for having died while a child of its own keeps the pipe open.
const LIFE_CHECK: Duration = Duration::from_millis(50);

/// Why no more output came.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stop {
    Closed,
    Late,
    TooLong,
}

/// Dropping it kills the program and its group.
pub struct Child {
    process: std::process::Child,
    group: Option<Group>,
    /// Where it runs, as it would print that.
    pub folder: PathBuf,
    input: Option<Sender<Vec<u8>>>,
    output: Receiver<Vec<u8>>,
    buffer: Vec<u8>,
    /// Where in the buffer the unread bytes start.
    start: usize,
    /// Whether the output has ended in the middle of a line.
    pub is_cut_short: bool,
    stderr: Arc<Mutex<Vec<u8>>>,
    /// Disconnects when stderr has been read to its end.
    stderr_open: Receiver<()>,
}

impl Child {
    /// Without `takes_input`, its stdin is empty.
    pub fn start(program: &Program, group: Group, takes_input: bool) -> Result<Self> {
        let mut command = program.command().map_err(|error| program.cannot_start(&error))?;
        group.enrol(&mut command);
        command.stdin(if takes_input { Stdio::piped() } else { Stdio::null() });
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut process = command.spawn().map_err(|error| program.cannot_start(&error))?;
        let stdin_pipe = process.stdin.take();
        let stdout_pipe = process.stdout.take();
        let stderr_pipe = process.stderr.take();

        let (input, to_write) = mpsc::channel::<Vec<u8>>();
        let (chunks, output) = mpsc::sync_channel(CHUNKS_AHEAD);
        let (open, stderr_open) = mpsc::channel();
        let stderr = Arc::<Mutex<Vec<u8>>>::default();
        // It is made first, so that the program is killed if a thread cannot be started.
        let child = Self {
            process,
            group: Some(group),
            folder: command.get_current_dir().unwrap_or(".".as_ref()).canonicalize().unwrap_or_default(),
            input: Some(input),
            output,
            buffer: Vec::new(),
            start: 0,
            is_cut_short: false,
            stderr: stderr.clone(),
            stderr_open,
        };
        serve_in_thread(stdin_pipe, move |mut pipe| {
            for bytes in to_write {
                if pipe.write_all(&bytes).is_err() {
                    break;
                }
            }
        })?;
        serve_in_thread(stdout_pipe, move |pipe| drain(pipe, |bytes| chunks.send(bytes.to_vec()).is_ok()))?;
        serve_in_thread(stderr_pipe, move |pipe| {
            drain(pipe, |bytes| {
                let mut kept = lock(&stderr);
                kept.extend_from_slice(bytes);
                if kept.len() > 2 * STDERR_BYTES {
                    let surplus = kept.len() - STDERR_BYTES;
                    kept.drain(..surplus);
                }
                true
            });
            drop(open);
        })?;
        Ok(child)
    }

    /// Queues input. If the program is gone, the next read tells.
    pub fn send(&self, bytes: Vec<u8>) {
        if let Some(input) = &self.input {
            _ = input.send(bytes);
        }
    }

    pub fn close_input(&mut self) {
        self.input = None;
    }

    /// The next line, without its end. The last one needs none.
    pub fn line(&mut self, deadline: Instant) -> Result<&[u8], Stop> {
        let mut searched = 0;
        let length = loop {
            if let Some(found) = memchr::memchr(b'\n', &self.buffer[self.start + searched..]) {
                break searched + found;
            }
            searched = self.buffer.len() - self.start;
            match self.receive(deadline) {
                Err(Stop::Closed) if searched > 0 => {
                    self.buffer.push(b'\n');
                    self.is_cut_short = true;
                }
                received => received?,
            }
        };
        self.start += length + 1;
        Ok(&self.buffer[self.start - length - 1..][..length])
    }

    /// All output, once it has ended.
    pub fn output(&mut self, deadline: Instant) -> Result<Vec<u8>, Stop> {
        loop {
            match self.receive(deadline) {
                Err(Stop::Closed) => return Ok(self.buffer.split_off(self.start)),
                received => received?,
            }
        }
    }

    /// The output that is no whole line yet.
    pub fn unread(&self) -> &[u8] {
        &self.buffer[self.start..]
    }

    fn receive(&mut self, deadline: Instant) -> Result<(), Stop> {
        self.buffer.drain(..std::mem::take(&mut self.start));
        let chunk = loop {
            let left = deadline.checked_duration_since(Instant::now()).ok_or(Stop::Late)?;
            match self.output.recv_timeout(left.min(LIFE_CHECK)) {
                Ok(chunk) => break chunk,
                Err(RecvTimeoutError::Disconnected) => return Err(Stop::Closed),
                Err(RecvTimeoutError::Timeout) if matches!(self.process.try_wait(), Ok(None)) => {}
                Err(RecvTimeoutError::Timeout) => {
                    self.group = None;
                    break self.output.recv_timeout(Duration::from_secs(1)).map_err(|_| Stop::Closed)?;
                }
            }
        };
        if (self.buffer.len() + chunk.len()) as u64 > REPLY_BYTES {
            return Err(Stop::TooLong);
        }
        self.buffer.extend_from_slice(&chunk);
        Ok(())
    }

    /// How it ended, if it does so in time.
    pub fn wait(&mut self, deadline: Instant) -> Option<ExitStatus> {
        let mut pause = Duration::from_micros(20);
        loop {
            let status = self.process.try_wait().ok()?;
            if status.is_some() || Instant::now() >= deadline {
                return status;
            }
            // It may be waiting to write.
            for chunk in self.output.try_iter().take(CHUNKS_AHEAD) {
                drop(chunk);
            }
            thread::sleep(pause);
            pause = (2 * pause).min(Duration::from_millis(5));
        }
    }

    /// The group, for the next program, unless something in it has had to be killed.
    pub fn into_group(mut self) -> Option<Group> {
        self.group.take()
    }

    /// Kills it, and returns the end of its stderr with all that it still wrote.
    pub fn kill_and_read_stderr(&mut self) -> String {
        self.kill();
        _ = self.stderr_open.recv_timeout(Duration::from_secs(1));
        String::from_utf8_lossy(&lock(&self.stderr)).into_owned()
    }

    /// As [`Child::kill_and_read_stderr`], in the form of [`Child::stderr`].
    pub fn kill_and_quote_stderr(&mut self) -> String {
        quote(&self.kill_and_read_stderr())
    }

    /// The last lines of its stderr under a heading, to follow a message, or nothing.
    pub fn stderr(&self) -> String {
        quote(&String::from_utf8_lossy(&lock(&self.stderr)))
    }

    fn kill(&mut self) {
        _ = self.process.kill();
        self.group = None;
        _ = self.process.wait();
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        self.kill();
    }
}

fn quote(stderr: &str) -> String {
    let lines: Vec<&str> = stderr.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect();
    let shown = lines[lines.len().saturating_sub(STDERR_LINES)..].iter();
    let shown: String = shown.map(|line| format!("\n    {}", &line[..line.floor_char_boundary(300)])).collect();
    if shown.is_empty() { shown } else { format!("\n  The end of its stderr:{shown}") }
}

fn serve_in_thread<P: Send + 'static>(pipe: Option<P>, work: impl FnOnce(P) + Send + 'static) -> Result<()> {
    let Some(pipe) = pipe else { return Ok(()) };
    let started = thread::Builder::new().stack_size(128 << 10).spawn(move || work(pipe));
    started.map(drop).map_err(|error| Error::new(error).context("cannot start a thread"))
}

/// Hands over what comes through the pipe, until that ends or `take` returns false.
fn drain(mut pipe: impl Read, mut take: impl FnMut(&[u8]) -> bool) {
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        match pipe.read(&mut chunk) {
            Ok(length @ 1..) if take(&chunk[..length]) => {}
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            _ => return,
        }
    }
}
