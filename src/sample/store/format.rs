//! The bytes of a store's files, as docs/reference/store.md lays them out.

use std::borrow::Cow;
use std::io::{self, Read};
use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use crate::Status;
use crate::sample::parallel::RowWarning;

/// A file starts with this, the version and a newline.
const MAGIC: &str = "pcgkit samples ";
/// Version 1 is the same without [`HAS_WARNINGS`], and is read too.
pub(super) const VERSION: u32 = 2;
/// The flag of a row whose parameters differ from those of the row before.
const NEW_POINT: u8 = 4;
/// The flag of a row whose values are followed by what its metrics said of them.
const HAS_WARNINGS: u8 = 8;
/// The bytes of a frame's length and checksum.
pub(super) const FRAME_HEAD: usize = 8;
/// The bytes of a [`Label`].
const LABEL: usize = 9;

/// What all the rows of a file have in common.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Header {
    pub source: String,
    pub params: Vec<String>,
    pub metrics: Vec<String>,
    /// The sum of the time limits of the programs that made and measured a sample, in seconds.
    pub timeout: Option<f64>,
}

/// What a file starts with.
pub(super) enum Start {
    Header {
        header: Header,
        /// The number of bytes before the first frame.
        length: u64,
    },
    /// Cut short, or no file of ours.
    Unreadable,
    OtherVersion(u32),
}

impl Header {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = format!("{MAGIC}{VERSION}\n").into_bytes();
        bytes.extend(framed(serde_json::json!(self).to_string().as_bytes()));
        bytes
    }

    pub fn read(file: &mut impl io::BufRead) -> io::Result<Start> {
        let mut line = Vec::new();
        let mut payload = Vec::new();
        io::BufRead::read_until(&mut file.take(32), b'\n', &mut line)?;
        let number =
            str::from_utf8(&line).ok().and_then(|line| line.strip_prefix(MAGIC)?.strip_suffix('\n')?.parse().ok());
        Ok(match number {
            Some(1..=VERSION) if read_frame(file, &mut payload)? => {
                let length = (line.len() + FRAME_HEAD + payload.len()) as u64;
                serde_json::from_slice(&payload).map_or(Start::Unreadable, |header| Start::Header { header, length })
            }
            Some(1..=VERSION) | None => Start::Unreadable,
            Some(other) => Start::OtherVersion(other),
        })
    }
}

fn framed(payload: &[u8]) -> Vec<u8> {
    [&(payload.len() as u32).to_le_bytes(), &crc32fast::hash(payload).to_le_bytes(), payload].concat()
}

fn with_length(bytes: &[u8]) -> Vec<u8> {
    [&(bytes.len() as u32).to_le_bytes(), bytes].concat()
}

/// Reads the next frame's payload. Returns false at the end, and at a frame that is torn or damaged.
pub(super) fn read_frame(file: &mut impl Read, payload: &mut Vec<u8>) -> io::Result<bool> {
    payload.clear();
    file.take(FRAME_HEAD as u64).read_to_end(payload)?;
    let mut head = Bytes(payload);
    let Some((length, checksum)) = head.u32().zip(head.u32()) else { return Ok(false) };
    payload.clear();
    file.take(length.into()).read_to_end(payload)?;
    // A file system may fill a lost tail with zeros, which is the checksum of nothing.
    Ok(payload.len() == length as usize && payload.len() >= LABEL && crc32fast::hash(payload) == checksum)
}

/// What a frame says of its rows, so that a reader can pass over them.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Label {
    pub replicates: RangeInclusive<u32>,
    /// Whether any is an error or a crash.
    pub has_failure: bool,
}

impl Label {
    pub fn of(payload: &[u8]) -> Option<Self> {
        let mut bytes = Bytes(payload);
        Some(Self { replicates: bytes.u32()?..=bytes.u32()?, has_failure: bytes.take(1)? != [0] })
    }

    pub fn join(&mut self, other: &Self) {
        let first = *self.replicates.start().min(other.replicates.start());
        let last = *self.replicates.end().max(other.replicates.end());
        self.replicates = first..=last;
        self.has_failure |= other.has_failure;
    }
}

/// Rows on their way to a file.
#[derive(Default)]
pub(super) struct Frame {
    label: Option<Label>,
    rows: Vec<u8>,
    point: Vec<u8>,
}

impl Frame {
    /// Adds a row. `replicates` holds its replicate's number, and `point` is the bytes of its parameters.
    pub fn push(
        &mut self,
        replicates: RangeInclusive<u32>,
        seed: u32,
        point: &[u8],
        outcome: Result<impl Iterator<Item = f64>, (Status, &str)>,
        warnings: &[RowWarning],
    ) {
        let status = outcome.as_ref().err().map_or(Status::Ok, |(status, _)| *status);
        let is_new_point = self.rows.is_empty() || self.point != point;
        let mut flags = status.code();
        if is_new_point {
            flags |= NEW_POINT;
        }
        if !warnings.is_empty() {
            flags |= HAS_WARNINGS;
        }
        self.rows.push(flags);
        self.rows.extend_from_slice(&seed.to_le_bytes());
        if is_new_point {
            self.rows.extend_from_slice(point);
            point.clone_into(&mut self.point);
        }
        match outcome {
            Ok(values) => {
                for value in values {
                    self.rows.extend_from_slice(&value.to_le_bytes());
                }
            }
            Err((_, message)) => self.rows.extend(with_length(message.as_bytes())),
        }
        if !warnings.is_empty() {
            let mut all = Vec::new();
            for warning in warnings {
                all.extend((warning.metric as u32).to_le_bytes());
                all.extend(with_length(warning.text.as_bytes()));
            }
            self.rows.extend(with_length(&all));
        }
        let label = Label { replicates, has_failure: matches!(status, Status::Error | Status::Crash) };
        self.label.get_or_insert_with(|| label.clone()).join(&label);
    }

    /// The number of bytes in its rows.
    pub fn size(&self) -> usize {
        self.rows.len()
    }

    /// Its label and its bytes, unless it has no row.
    pub fn finish(self) -> Option<(Label, Vec<u8>)> {
        let label = self.label?;
        let ends = [label.replicates.start(), label.replicates.end()].map(|end| end.to_le_bytes());
        let bytes = framed(&[ends.as_flattened(), &[label.has_failure.into()], &self.rows].concat());
        Some((label, bytes))
    }
}

/// One sample in a frame.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) struct Row<'a> {
    pub seed: u32,
    /// The bytes of its parameters.
    pub point: &'a [u8],
    pub status: Status,
    /// The bytes of its metrics, or of its message if it failed.
    pub result: &'a [u8],
    warnings: &'a [u8],
}

impl Row<'_> {
    pub fn value(&self, metric: usize) -> f64 {
        f64::from_le_bytes(self.result.as_chunks().0[metric])
    }

    /// What a metric said of its value.
    pub fn warning(&self, metric: usize) -> Option<Cow<'_, str>> {
        let mut bytes = Bytes(self.warnings);
        loop {
            let number = bytes.u32()? as usize;
            let text = bytes.take_counted()?;
            if number == metric {
                return Some(String::from_utf8_lossy(text));
            }
        }
    }
}

/// The rows of a frame's payload.
pub(super) fn rows<'a>(payload: &'a [u8], header: &Header) -> impl Iterator<Item = Row<'a>> {
    let mut bytes = Bytes(payload.get(LABEL..).unwrap_or_default());
    let mut point = None;
    std::iter::from_fn(move || {
        let flags = bytes.take(1)?[0];
        let seed = bytes.u32()?;
        if flags & NEW_POINT != 0 {
            point = Some(bytes.take(8 * header.params.len())?);
        }
        let status = Status::from_code(flags);
        let result = if status == Status::Ok { bytes.take(8 * header.metrics.len())? } else { bytes.take_counted()? };
        let warnings = if flags & HAS_WARNINGS != 0 { bytes.take_counted()? } else { &[] };
        Some(Row { seed, point: point?, status, result, warnings })
    })
}

struct Bytes<'a>(&'a [u8]);

impl<'a> Bytes<'a> {
    fn take(&mut self, count: usize) -> Option<&'a [u8]> {
        self.0.split_off(..count)
    }

    /// Takes a length, and then that many bytes.
    fn take_counted(&mut self) -> Option<&'a [u8]> {
        let length = self.u32()?;
        self.take(length as usize)
    }

    fn u32(&mut self) -> Option<u32> {
        self.take(4)?.try_into().ok().map(u32::from_le_bytes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn header() -> Header {
        Header { source: "s".into(), params: vec!["p".into()], metrics: vec!["m".into()], timeout: None }
    }

    fn frame() -> Vec<u8> {
        let mut frame = Frame::default();
        frame.push(3..=3, 7, &0.5_f64.to_le_bytes(), Ok([2.0].into_iter()), &[]);
        frame.push(4..=4, 8, &0.5_f64.to_le_bytes(), Err::<std::iter::Empty<f64>, _>((Status::Crash, "no")), &[]);
        let (_, bytes) = frame.finish().unwrap();
        bytes
    }

    /// Stores outlive releases, so these bytes may change only with the version.
    #[test]
    fn a_frame_has_the_documented_bytes() {
        let label = [3, 0, 0, 0, 4, 0, 0, 0, 1];
        let first = [4, 7, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xe0, 0x3f, 0, 0, 0, 0, 0, 0, 0, 0x40];
        let second = [2, 8, 0, 0, 0, 2, 0, 0, 0, b'n', b'o'];
        let payload = [&label[..], &first, &second].concat();
        assert_eq!(frame()[..4], [41, 0, 0, 0]);
        assert_eq!(frame()[8..], payload);
        let [worked, crashed] = rows(&payload, &header()).collect::<Vec<Row>>()[..] else { panic!("it has two rows") };
        assert_eq!(worked.value(0), 2.0);
        assert_eq!(crashed, Row { seed: 8, point: worked.point, status: Status::Crash, result: b"no", warnings: &[] });
    }

    #[test]
    fn a_warning_has_the_documented_bytes() {
        let mut frame = Frame::default();
        let warning = RowWarning { row: 0, metric: 0, text: "hm".into() };
        frame.push(0..=0, 7, &0.5_f64.to_le_bytes(), Ok([2.0].into_iter()), &[warning]);
        let (_, bytes) = frame.finish().unwrap();
        assert_eq!(bytes[FRAME_HEAD + LABEL], 4 + 8);
        assert!(bytes.ends_with(&[0x40, 10, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, b'h', b'm']));
        let row = rows(&bytes[FRAME_HEAD..], &header()).next().unwrap();
        assert_eq!((row.value(0), row.warning(0), row.warning(1)), (2.0, Some("hm".into()), None));
    }

    #[test]
    fn no_cut_flipped_or_zeroed_frame_is_read() {
        let whole = frame();
        let mut payload = Vec::new();
        let mut is_read = |bytes: &[u8]| read_frame(&mut &*bytes, &mut payload).unwrap();
        assert!(is_read(&whole) && !is_read(&[0; 64]));
        for bit in 0..8 * whole.len() {
            let mut flipped = whole.clone();
            flipped[bit / 8] ^= 1 << (bit % 8);
            assert!(!is_read(&flipped) && !is_read(&whole[..bit / 8]), "{bit}");
        }
    }
}
