//! One file of a store. Only the process that created it ever writes to it, and only at its end, so
//! there are no locks, and whatever goes wrong can tear nothing but its last frame.

use std::fs::{self, File};
use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::{Duration, Instant, SystemTime};

use super::format::{self, FRAME_HEAD, Frame, Header, Label, Row, Start};
use crate::io::temporary;
use crate::lock::lock;
use crate::{Error, Result, bail};

pub(super) const EXTENSION: &str = "samples";
/// Frames are indexed in spans of about this many bytes, which keeps the index of any file small.
const SPAN_BYTES: u64 = 1 << 16;
/// How long a written row may wait for the disk. This matters only if the machine itself goes down.
const SYNC_TIME: Duration = Duration::from_secs(10);

pub(super) struct Segment {
    pub path: PathBuf,
    pub header: Header,
    /// Whether bytes that are no whole frame follow the last one.
    pub is_torn: bool,
    spans: Mutex<Vec<Span>>,
    /// Present if this process created the file.
    writer: Option<Mutex<Writer>>,
}

/// Consecutive frames.
#[derive(Debug, Clone)]
pub(super) struct Span {
    bytes: Range<u64>,
    pub label: Label,
}

struct Writer {
    file: File,
    length: u64,
    synced: Instant,
    /// After a failed write, nothing that followed could be read.
    failure: Option<Error>,
}

impl Segment {
    pub fn create(folder: &Path, header: Header) -> Result<Self> {
        let since_1970 = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let unique = RandomState::new().hash_one((since_1970, std::process::id()));
        let path = folder.join(format!("{:010}-{unique:016x}.{EXTENSION}", since_1970.as_secs()));
        let start = header.to_bytes();
        let file = temporary::uninterrupted(|| {
            fs::create_dir_all(folder)?;
            let mut file = File::create_new(&path)?;
            if let Err(error) = file.write_all(&start) {
                _ = fs::remove_file(&path);
                return Err(error);
            }
            Ok(file)
        });
        let file = file.map_err(|error| cannot_write(&path, &error))?;
        let writer = Writer { file, length: start.len() as u64, synced: Instant::now(), failure: None };
        Ok(Self { path, header, is_torn: false, spans: Mutex::default(), writer: Some(Mutex::new(writer)) })
    }

    /// Indexes a file up to its first bad frame. One whose writer never finished the header holds nothing.
    pub fn open(path: PathBuf) -> Result<Option<Self>> {
        let failed = |error| cannot_read(&path, &error);
        let mut file = BufReader::with_capacity(SPAN_BYTES as usize, File::open(&path).map_err(failed)?);
        let (header, mut end) = match Header::read(&mut file).map_err(failed)? {
            Start::Header { header, length } => (header, length),
            Start::Unreadable => return Ok(None),
            Start::OtherVersion(version) => bail!(
                "`{}` is in version {version} of the store's format, and this pcgkit reads up to version {}; use the pcgkit \
                 that wrote it, or another --store",
                path.display(),
                format::VERSION
            ),
        };
        let mut spans = Vec::new();
        let mut payload = Vec::new();
        while format::read_frame(&mut file, &mut payload).map_err(failed)? {
            let Some(label) = Label::of(&payload) else { break };
            let start = end;
            end += (FRAME_HEAD + payload.len()) as u64;
            add_span(&mut spans, Span { bytes: start..end, label });
        }
        let is_torn = file.stream_position().map_err(failed)? > end;
        Ok(Some(Self { path, header, is_torn, spans: Mutex::new(spans), writer: None }))
    }

    pub fn is_ours(&self) -> bool {
        self.writer.is_some()
    }

    /// Hands a frame to the operating system, so that it outlives this process.
    pub fn append(&self, frame: Frame) -> Result<()> {
        let (Some((label, bytes)), Some(writer)) = (frame.finish(), &self.writer) else { return Ok(()) };
        let writer = &mut *lock(writer);
        if let Some(error) = &writer.failure {
            return Err(error.clone());
        }
        let mut written = writer.file.write_all(&bytes);
        if writer.synced.elapsed() > SYNC_TIME {
            written = written.and_then(|()| writer.file.sync_data());
            writer.synced = Instant::now();
        }
        written.map_err(|error| writer.failure.insert(cannot_write(&self.path, &error)).clone())?;
        add_span(&mut lock(&self.spans), Span { bytes: writer.length..writer.length + bytes.len() as u64, label });
        writer.length += bytes.len() as u64;
        Ok(())
    }

    /// Waits until what was written is on the disk. A network file system may report a full disk only now.
    pub fn sync(&self) -> Result<()> {
        let Some(writer) = &self.writer else { return Ok(()) };
        lock(writer).file.sync_data().map_err(|error| cannot_write(&self.path, &error))
    }

    pub fn spans(&self, is_wanted: impl Fn(&Label) -> bool) -> Vec<Span> {
        lock(&self.spans).iter().filter(|span| is_wanted(&span.label)).cloned().collect()
    }

    /// Shows `visit` every row of these spans.
    pub fn read(&self, spans: &[Span], mut visit: impl FnMut(Row)) -> Result<()> {
        let mut read = || {
            let mut file = File::open(&self.path)?;
            let mut bytes = Vec::new();
            let mut payload = Vec::new();
            for span in spans {
                bytes.resize((span.bytes.end - span.bytes.start) as usize, 0);
                file.seek(SeekFrom::Start(span.bytes.start))?;
                file.read_exact(&mut bytes)?;
                let mut rest = bytes.as_slice();
                while format::read_frame(&mut rest, &mut payload)? {
                    for row in format::rows(&payload, &self.header) {
                        visit(row);
                    }
                }
            }
            Ok(())
        };
        read().map_err(|error| cannot_read(&self.path, &error))
    }
}

/// Joins `next` to the last span, unless that would grow too long.
fn add_span(spans: &mut Vec<Span>, next: Span) {
    match spans.last_mut().filter(|last| next.bytes.end - last.bytes.start <= SPAN_BYTES) {
        Some(last) => {
            last.bytes.end = next.bytes.end;
            last.label.join(&next.label);
        }
        None => spans.push(next),
    }
}

pub(super) fn cannot_read(path: &Path, error: &io::Error) -> Error {
    Error::new(format_args!("cannot read `{}` of the store: {error}", path.display()))
}

fn cannot_write(path: &Path, error: &io::Error) -> Error {
    Error::new(format_args!(
        "cannot write `{}`: {error}. The samples stored so far are safe, and the same command goes on from them",
        path.display()
    ))
}
