//! Long tables as programs write them, read piece by piece on all threads and without holding their text.
//!
//! The ordinary reader, [`delimited::parse`], takes the first lines. Below them every line must be a whole row
//! with nothing odd about it. At the first that is not, the file is left to the ordinary reader, which therefore
//! has the only rules and the only messages.

use std::fs::File;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use csv::ByteRecord;
use rayon::prelude::*;

use super::columns::{self, Cells};
use super::number::{self, Mark};
use super::{Sheet, TableOptions, delimited};
use crate::io::delimited::{DELIMITERS, Delimited, HEAD_ROWS, reader, unguarded};
use crate::io::{Remarks, decode, is_plain_text, limits};

const FIRST_LINES: usize = 2 * HEAD_ROWS;
/// The bytes that a thread takes at a time. They stay in its cache.
const PIECE_BYTES: u64 = 1 << 18;

/// A delimited file, of which only enough has been read to tell its layout.
pub struct LongFile {
    pub start: String,
    rest: Box<dyn BufRead + Send>,
    piece_bytes: u64,
}

impl LongFile {
    /// `None` if the file is short, cannot be read or starts in an unusual way.
    pub fn open(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        if !metadata.is_file() || metadata.len() > limits::COLLECTION_BYTES {
            return None;
        }
        Self::new(Box::new(BufReader::new(File::open(path).ok()?.take(limits::COLLECTION_BYTES))), PIECE_BYTES)
    }

    fn new(mut rest: Box<dyn BufRead + Send>, piece_bytes: u64) -> Option<Self> {
        let mut bytes = Vec::new();
        for _ in 0..FIRST_LINES {
            if rest.read_until(b'\n', &mut bytes).ok()? == 0 {
                return None;
            }
        }
        // UTF-16 has zero bytes.
        if str::from_utf8(&bytes).is_err() || bytes.contains(&0) {
            return None;
        }
        let start = decode(bytes, &mut Remarks::default()).ok()?;
        if Delimited::new(&start).head().len() < HEAD_ROWS {
            return None;
        }
        Some(Self { start, rest, piece_bytes })
    }

    /// What [`delimited::parse`] gives for the whole text, except that columns of fractions are numbers already.
    pub(super) fn sheet(mut self, options: TableOptions) -> Option<(Sheet, Remarks)> {
        let mut remarks = Remarks::default();
        let mut sheet = delimited::parse(&self.start, options.is_table, &mut remarks).ok()?;
        let layout = Layout { delimiter: sheet.delimiter?, first_header: sheet.headers[0].clone() };
        // Each piece must start with a row, which is certain only while no cell goes on over a line end.
        let has_cell_of_many_lines =
            Delimited::new(&self.start).rows().flatten().any(|row| row.raw_cells().any(|cell| cell.contains('\n')));
        // `sep=` can name any byte, such as a quote or part of a character.
        let has_usual_delimiter = DELIMITERS.contains(&layout.delimiter);
        if has_cell_of_many_lines || !has_usual_delimiter || !remarks.warnings.is_empty() {
            return None;
        }
        if options.decimal != Some(Mark::Comma) {
            columns::settle_fractions(&mut sheet);
        }

        let empty = Piece { columns: sheet.columns.iter().map(Cells::emptied).collect(), ..Piece::default() };
        let mut pieces = vec![empty; 4 * rayon::current_num_threads()];
        let mut lines = self.start.matches('\n').count();
        let mut next_bytes = vec![Vec::new(); pieces.len()];
        self.refill_all(&mut next_bytes)?;
        while !next_bytes[0].is_empty() {
            for (piece, bytes) in pieces.iter_mut().zip(&mut next_bytes) {
                std::mem::swap(&mut piece.bytes, bytes);
            }
            // One thread reads ahead while the others parse.
            let (read, parsed) = rayon::join(
                || self.refill_all(&mut next_bytes),
                || pieces.par_iter_mut().with_max_len(1).try_for_each(|piece| piece.parse(&layout)),
            );
            read.and(parsed)?;
            for piece in &pieces {
                sheet.lines.extend(piece.row_lines.iter().map(|line| lines + line));
                lines += piece.line_count;
            }
            limits::check_table(sheet.lines.len(), sheet.columns.len()).ok()?;
            sheet.columns.par_iter_mut().enumerate().for_each(|(index, column)| {
                for piece in &pieces {
                    column.append(&piece.columns[index]);
                }
            });
        }
        delimited::drop_summaries(&mut sheet, &mut remarks);
        Some((sheet, remarks))
    }

    fn refill_all(&mut self, pieces: &mut [Vec<u8>]) -> Option<()> {
        pieces.iter_mut().try_for_each(|bytes| self.refill(bytes))
    }

    /// Replaces `bytes` by the next whole lines, each with its end.
    fn refill(&mut self, bytes: &mut Vec<u8>) -> Option<()> {
        bytes.clear();
        self.rest.by_ref().take(self.piece_bytes).read_to_end(bytes).ok()?;
        self.rest.read_until(b'\n', bytes).ok()?;
        if bytes.last().is_some_and(|&last| last != b'\n') {
            bytes.push(b'\n');
        }
        Some(())
    }
}

/// What the start of a file tells of its other rows.
struct Layout {
    delimiter: u8,
    first_header: String,
}

/// Whole lines of a file, and their cells.
#[derive(Clone, Default)]
struct Piece {
    bytes: Vec<u8>,
    columns: Vec<Cells>,
    /// The line of each row within the piece, from 1.
    row_lines: Vec<usize>,
    line_count: usize,
}

impl Piece {
    /// Reads the rows in `bytes`, or gives `None` if one of them is odd.
    fn parse(&mut self, layout: &Layout) -> Option<()> {
        if !is_plain_text(&self.bytes) {
            return None;
        }
        for column in &mut self.columns {
            column.resize(0);
        }
        self.row_lines.clear();

        let mut reader = reader(&self.bytes, layout.delimiter);
        let mut record = ByteRecord::new();
        while reader.read_byte_record(&mut record).ok()? {
            if record.len() != self.columns.len() {
                return None;
            }
            let mut cells = record.iter();
            let first = cell_text(cells.next()?)?;
            // An empty row, a comment and a repeated header each start like this.
            if first.is_empty() || first.starts_with('#') || first == layout.first_header {
                return None;
            }
            self.columns[0].push(first);
            for (column, cell) in self.columns[1..].iter_mut().zip(cells) {
                push_cell(column, cell)?;
            }
            // The reader stops after a row's `\n`, which is on the next line, but between its `\r` and `\n`.
            let end = reader.position();
            let is_on_next_line = self.bytes[end.byte() as usize - 1] == b'\n';
            self.row_lines.push(end.line() as usize - usize::from(is_on_next_line));
        }
        self.line_count = reader.position().line() as usize - 1;
        Some(())
    }
}

/// Adds a cell to its column, or gives `None` if it does not fit there.
#[inline]
fn push_cell(column: &mut Cells, cell: &[u8]) -> Option<()> {
    match &mut column.numbers {
        Some(numbers) => match fast_float2::parse::<f64, _>(cell) {
            Ok(number) if !number.is_nan() => numbers.push(number),
            _ => numbers.push(number::parse_or_missing(cell_text(cell)?)?),
        },
        None => column.push(cell_text(cell)?),
    }
    Some(())
}

/// A cell as the ordinary reader keeps it, or `None` if it goes on over a line end.
#[inline]
fn cell_text(cell: &[u8]) -> Option<&str> {
    if cell.contains(&b'\n') {
        return None;
    }
    Some(unguarded(str::from_utf8(cell).ok()?.trim()))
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
        let path = Path::new("t.csv");
        let options = TableOptions::default();
        let mut fast = Table::default();
        let mut plain = Table::default();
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
        assert!(is_taken(b"\"a \"\"b\"\"\",1,2,5\" wide,3\r\n\r\n\nb,inf,2,\"ok\",3\r\n", PIECE_BYTES));
        let odd_rows = [
            "a,1,2,ok",
            "a,1,2,ok,3,4",
            "a,low,2,ok,3",
            ",,,,",
            "id,1,2,a,3",
            "a,1,2,\"x\ny\",3",
            "a,1,2,ok,\"3\nb,1,2,ok,3\"",
            "a,1,2,ok,3\rb,inf,2,ok,3",
            "a,1,2,o\0k,3",
            "a,1,2,o\u{feff}k,3",
        ];
        for odd in odd_rows {
            assert!(!is_taken(odd.as_bytes(), 1) && !is_taken(odd.as_bytes(), PIECE_BYTES), "{odd}");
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
