//! Long tables as programs write them, read piece by piece on all threads and without holding their text.
//!
//! The ordinary reader takes the first lines. Below them every line must be a whole row with nothing odd
//! about it. At the first that is not, this reader gives up and leaves the file to the ordinary one, which
//! therefore has the only rules and the only messages.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use rayon::prelude::*;

use super::columns::{self, Cells};
use super::number::{self, Mark};
use super::{Sheet, TableOptions, delimited};
use crate::io::delimited::{Delimited, HEAD_ROWS};
use crate::io::{Remarks, decode, limits};

const FIRST_LINES: usize = 2 * HEAD_ROWS;
/// The bytes that a thread takes at a time. They stay in its cache.
const PIECE_BYTES: u64 = 1 << 18;

/// A delimited file, of which only enough has been read to tell its layout.
pub struct LongFile {
    pub start: String,
    rest: Box<dyn BufRead>,
    piece_bytes: u64,
}

impl LongFile {
    /// `None` if the file is short, cannot be read or starts in an unusual way.
    pub fn open(path: &Path) -> Option<Self> {
        path.metadata().ok().filter(|file| file.is_file() && file.len() <= limits::COLLECTION_BYTES)?;
        Self::new(Box::new(BufReader::new(File::open(path).ok()?.take(limits::COLLECTION_BYTES))), PIECE_BYTES)
    }

    fn new(mut rest: Box<dyn BufRead>, piece_bytes: u64) -> Option<Self> {
        let mut bytes = Vec::new();
        for _ in 0..FIRST_LINES {
            rest.read_until(b'\n', &mut bytes).ok().filter(|&read| read > 0)?;
        }
        // UTF-16 has zero bytes.
        str::from_utf8(&bytes).ok().filter(|text| !text.contains('\0'))?;
        let start = decode(bytes, &mut Remarks::default()).ok()?;
        (Delimited::new(&start).head().len() == HEAD_ROWS).then_some(Self { start, rest, piece_bytes })
    }

    /// What [`delimited::parse`] gives for the whole text, except that columns of fractions are numbers already.
    pub(super) fn sheet(mut self, options: TableOptions) -> Option<(Sheet, Remarks)> {
        let mut remarks = Remarks::default();
        let mut sheet = delimited::parse(&self.start, options.is_table, &mut remarks).ok()?;
        let layout = Layout { delimiter: sheet.delimiter?, first_header: sheet.headers[0].clone() };
        let ends_in_quotes = self.start.lines().any(|line| !layout.closes_its_quotes(line.as_bytes()));
        // `sep=` can name a delimiter that would pass for part of a number.
        let is_usual = b",;|\t".contains(&layout.delimiter);
        if ends_in_quotes || !is_usual || !remarks.warnings.is_empty() {
            return None;
        }
        if options.decimal != Some(Mark::Comma) {
            columns::settle_fractions(&mut sheet);
        }

        let empty = Piece { columns: sheet.columns.iter().map(Cells::emptied).collect(), ..Piece::default() };
        let mut pieces = vec![empty; 4 * rayon::current_num_threads()];
        let mut lines = self.start.matches('\n').count();
        loop {
            pieces.iter_mut().try_for_each(|piece| self.refill(&mut piece.bytes))?;
            if pieces[0].bytes.is_empty() {
                break;
            }
            pieces.par_iter_mut().try_for_each(|piece| piece.parse(&layout))?;
            for piece in &pieces {
                sheet.lines.extend(piece.rows.iter().map(|line| lines + line));
                lines += piece.lines;
            }
            limits::check_table(sheet.lines.len(), sheet.columns.len()).ok()?;
            let columns = sheet.columns.par_iter_mut().enumerate();
            columns.for_each(|(index, column)| pieces.iter().for_each(|piece| column.append(&piece.columns[index])));
        }
        delimited::drop_summaries(&mut sheet, &mut remarks);
        Some((sheet, remarks))
    }

    /// The next whole lines, each with its end.
    fn refill(&mut self, bytes: &mut Vec<u8>) -> Option<()> {
        bytes.clear();
        self.rest.by_ref().take(self.piece_bytes).read_to_end(bytes).ok()?;
        self.rest.read_until(b'\n', bytes).ok()?;
        bytes.extend(bytes.last().is_some_and(|&last| last != b'\n').then_some(b'\n'));
        Some(())
    }
}

struct Layout {
    delimiter: u8,
    first_header: String,
}

impl Layout {
    /// The cell with which `bytes` start, and what follows it. Quotes may only go around a whole cell on one line.
    #[inline]
    fn cut<'a>(&self, bytes: &'a [u8]) -> Option<(&'a [u8], &'a [u8])> {
        if let [b'"', inside @ ..] = bytes {
            let (cell, rest) = inside.split_at(memchr::memchr2(b'"', b'\n', inside)?);
            return Some((cell, rest.strip_prefix(b"\"")?));
        }
        let end = bytes.iter().position(|&byte| byte == self.delimiter || matches!(byte, b'\n' | b'\r' | b'"'));
        Some(bytes.split_at(end.unwrap_or(bytes.len())))
    }

    fn closes_its_quotes(&self, mut line: &[u8]) -> bool {
        loop {
            match self.cut(line) {
                Some((_, [])) => return true,
                Some((_, [next, rest @ ..])) if *next == self.delimiter => line = rest,
                _ => return false,
            }
        }
    }

    /// Adds the cell with which `bytes` start to its column, and returns what follows it.
    #[inline]
    fn push<'a>(&self, bytes: &'a [u8], column: &mut Cells, is_first: bool) -> Option<&'a [u8]> {
        if let Some(numbers) = &mut column.numbers
            && let Ok((number, length)) = fast_float2::parse_partial::<f64, _>(bytes)
            && !number.is_nan()
        {
            numbers.push(number);
            return Some(&bytes[length..]);
        }
        let (cell, rest) = self.cut(bytes)?;
        let cell = str::from_utf8(cell).ok()?;
        // Decoding would change or refuse these.
        if !cell.bytes().all(|byte| byte.is_ascii_graphic()) && cell.contains(['\0', '\r', '\u{1a}', '\u{feff}']) {
            return None;
        }
        let cell = delimited::unguarded(cell.trim());
        // An empty row, a comment and a repeated header each start like this.
        if is_first && (cell.is_empty() || cell.starts_with('#') || cell == self.first_header) {
            return None;
        }
        match &mut column.numbers {
            Some(numbers) => numbers.push(number::parse_or_missing(cell)?),
            None => column.push(cell),
        }
        Some(rest)
    }
}

#[derive(Clone, Default)]
struct Piece {
    bytes: Vec<u8>,
    columns: Vec<Cells>,
    /// The line of each row, from 1.
    rows: Vec<usize>,
    lines: usize,
}

impl Piece {
    fn parse(&mut self, layout: &Layout) -> Option<()> {
        self.columns.iter_mut().for_each(|column| column.resize(0));
        self.rows.clear();
        self.lines = 0;
        let mut rest = &self.bytes[..];
        while !rest.is_empty() {
            self.lines += 1;
            if after_line_end(rest).is_none() {
                self.rows.push(self.lines);
                for (index, column) in self.columns.iter_mut().enumerate() {
                    rest = if index == 0 { rest } else { rest.strip_prefix(&[layout.delimiter])? };
                    rest = layout.push(rest, column, index == 0)?;
                }
            }
            rest = after_line_end(rest)?;
        }
        Some(())
    }
}

fn after_line_end(bytes: &[u8]) -> Option<&[u8]> {
    match bytes {
        [b'\n', rest @ ..] | [b'\r', b'\n', rest @ ..] => Some(rest),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{damaged, seeded};
    use crate::source::table::Table;

    const END: &str = "a,0.25,7,ok,1e-3\r\n\n\"b, c\",NA,8,\"x y\",\"1,234.5\"\nd, -inf ,,é,nan\n'=e,.5,1.234,,3";

    /// Whether the fast reader took the table. If so, it must agree with the ordinary one.
    fn is_taken(end: &[u8], piece_bytes: u64) -> bool {
        let rows: String = (0..FIRST_LINES).map(|row| format!("r{row},0.{row},{row},ok,{row}.5\n")).collect();
        let bytes = [b"id,x,count,kind,y\n", rows.as_bytes(), end].concat();
        let (path, options) = (Path::new("t.csv"), TableOptions::default());
        let (mut fast, mut plain) = (Table::default(), Table::default());
        let file = LongFile::new(Box::new(Cursor::new(bytes.clone())), piece_bytes).unwrap();
        let Some(outcome) = fast.read_long(path, file, options) else { return false };
        let expected = decode(bytes, &mut plain.remarks).and_then(|text| plain.read(path, &text, options));
        assert_eq!(format!("{outcome:?} {fast:?}"), format!("{expected:?} {plain:?}"));
        true
    }

    #[test]
    fn ordinary_rows_are_taken_and_odd_ones_are_not() {
        assert!([1, 20, PIECE_BYTES].into_iter().all(|piece_bytes| is_taken(END.as_bytes(), piece_bytes)));
        assert!(is_taken(b"a,1,2,ok,3\nTotal,1,2,,3\n", 20));
        for odd in ["a,1,2,ok", "a,1,2,ok,3,4", "a,low,2,ok,3", ",,,,", "a,1,2,\"x\ny\",3", "id,1,2,a,3"] {
            assert!(!is_taken(odd.as_bytes(), 20), "{odd}");
        }
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn equals_the_ordinary_reader_or_gives_up(end in damaged(END.as_bytes()), piece_bytes in 1..60_u64) {
            is_taken(&end, piece_bytes);
        }

        #[test]
        fn numbers_are_rounded_as_the_ordinary_reader_does(number in "-?[0-9]{1,3}\\.[0-9]{0,25}(e-?[0-9]{1,3})?") {
            let row = format!("a,{number},1,ok,2");
            prop_assert!(is_taken(row.as_bytes(), 20));
        }
    }
}
