//! From bytes on disk to text with `\n` line ends, whatever saved the file.

use std::fs::{self, File};
use std::io::{ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_16BE, UTF_16LE, WINDOWS_1252};
use pcgkit_core::{Error, Result, bail};

use super::{Remarks, limits};

/// A whole file of at most `limit` bytes. The caller puts the file's name in front of an error.
pub fn read_bytes(path: &Path, limit: u64) -> Result<Vec<u8>> {
    let explained = |error: std::io::Error| match error.kind() {
        ErrorKind::NotFound => Error::new("there is no such file"),
        _ => Error::new(format_args!("it cannot be read: {error}")),
    };
    let metadata = fs::metadata(path).map_err(explained)?;
    if !metadata.is_file() {
        bail!("it is not a regular file");
    }
    limits::check_bytes(metadata.len(), limit)?;
    let mut bytes = Vec::with_capacity(metadata.len() as usize + 1);
    File::open(path).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).map_err(explained)?;
    limits::check_bytes(bytes.len() as u64, limit)?;
    Ok(bytes)
}

/// A whole text file of at most `limit` bytes, as [`decode`] gives it.
pub fn read_text(path: &Path, limit: u64, remarks: &mut Remarks) -> Result<String> {
    decode(read_bytes(path, limit)?, remarks)
}

/// UTF-8, UTF-16 or Windows-1252 as text, without a byte-order mark and with `\n` for every line end.
pub fn decode(bytes: Vec<u8>, remarks: &mut Remarks) -> Result<String> {
    let mut text = match bytes[..] {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, 0xfe, 0xff, ..] => bail!("it is in UTF-32; save it as UTF-8"),
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            bail!("it is a spreadsheet or an archive, not text; save it as CSV, or unpack it")
        }
        // Without a byte-order mark, UTF-16 shows in the zero byte of its first character.
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => utf16(&bytes, UTF_16LE)?,
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => utf16(&bytes, UTF_16BE)?,
        _ => String::from_utf8(bytes).or_else(|error| windows_1252(error.as_bytes(), remarks))?,
    };
    if let Some(zero) = text.find('\0') {
        bail!("it is not a text file: line {} has a zero byte", text[..zero].matches('\n').count() + 1);
    }
    // Joining files leaves marks in the middle, and DOS ends a file with Ctrl-Z.
    if !text.is_ascii() && text.contains('\u{feff}') {
        text = text.replace('\u{feff}', "");
    }
    text.truncate(text.trim_end_matches('\u{1a}').len());
    if text.contains('\r') {
        // Python's csv module writes two carriage returns on Windows.
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n");
    }
    Ok(text)
}

/// Whether [`decode`] would do no more to this part of a UTF-8 file than turn `\r\n` into `\n`.
pub fn is_plain_text(bytes: &[u8]) -> bool {
    let is_utf8_without_marks = bytes.is_ascii() || str::from_utf8(bytes).is_ok_and(|text| !text.contains('\u{feff}'));
    is_utf8_without_marks
        && memchr::memchr2(0, 0x1a, bytes).is_none()
        && memchr::memchr_iter(b'\r', bytes).all(|place| bytes.get(place + 1) == Some(&b'\n'))
}

fn utf16(bytes: &[u8], encoding: &'static Encoding) -> Result<String> {
    match encoding.decode_without_bom_handling_and_without_replacement(bytes) {
        Some(text) => Ok(text.into_owned()),
        None => bail!("it is not a text file, or is UTF-16 that was cut short"),
    }
}

fn windows_1252(bytes: &[u8], remarks: &mut Remarks) -> Result<String> {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let line = valid.matches('\n').count() + 1;
    if !valid.is_ascii() {
        bail!("line {line} is not UTF-8, though the text before it is; save the file as UTF-8");
    }
    remarks.note(format!("line {line} is not UTF-8, so the file was read as Windows-1252"));
    // Every byte is a character in Windows-1252, so nothing can be malformed.
    let (text, _) = WINDOWS_1252.decode_without_bom_handling(bytes);
    Ok(text.into_owned())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{Folder, damaged, seeded};

    fn decoded(bytes: impl Into<Vec<u8>>) -> Result<String> {
        decode(bytes.into(), &mut Remarks::default())
    }

    #[test]
    fn every_way_of_saving_gives_the_same_text() {
        let clean = "#é€\n#.#\n";
        for end in ["\n", "\r\n", "\r", "\r\r\n"] {
            for mark in ["", "\u{feff}"] {
                let saved = format!("{mark}{}", clean.replace('\n', end));
                let little: Vec<u8> = saved.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let big: Vec<u8> = saved.encode_utf16().flat_map(u16::to_be_bytes).collect();
                for bytes in [little, big, saved.into_bytes()] {
                    assert_eq!(decoded(bytes).unwrap(), clean);
                }
            }
        }
        assert_eq!(decoded(*b"#\xe9\x80\n#.#\n\x1a").unwrap(), clean);
        assert_eq!(decoded(*b"\x81\x8d\x9f\xff").unwrap(), "\u{81}\u{8d}Ÿÿ");
    }

    #[test]
    fn what_is_not_text_is_refused_with_the_cause() {
        let cases: [(&[u8], &str); 5] = [
            (b"\xff\xfe\x00\xd8a\0", "cut short"),
            (b"\xc3\xa9\n\xe9", "line 2 is not UTF-8"),
            (b"ab\0\0", "not a text file"),
            (b"\xff\xfea\0b", "cut short"),
            (b"PK\x03\x04", "spreadsheet"),
        ];
        for (bytes, cause) in cases {
            assert!(decoded(bytes).unwrap_err().to_string().contains(cause), "{cause}");
        }
    }

    #[test]
    fn a_file_past_the_limit_is_refused_by_its_size() {
        let folder = Folder::with(&[]);
        File::create(folder.at("huge")).unwrap().set_len(3 << 20).unwrap();
        let error = read_bytes(&folder.at("huge"), 2 << 20).unwrap_err();
        assert_eq!(error.to_string(), "its size, 3 MiB, is past the limit of 2 MiB");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn decoding_never_panics_and_leaves_one_kind_of_line_end(bytes in damaged(b"\xff\xfe#\0\r\0\n\0.\0")) {
            prop_assert!(!decoded(bytes).is_ok_and(|text| text.contains('\r')));
        }
    }
}
