//! Rows of numbers that wait for their report, on disk if they are many.

use std::collections::VecDeque;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Mutex, PoisonError};

use tempfile::SpooledTempFile;

use crate::lock::lock;
use crate::{Error, Result};

const MOST_BYTES_IN_MEMORY: usize = 4 << 20;
const PAGE_ROWS: usize = 512;

pub(crate) struct Spool {
    width: usize,
    pub rows: usize,
    /// The rows after the last full page.
    tail: Vec<u8>,
    pages: Mutex<Pages>,
}

struct Pages {
    file: SpooledTempFile,
    /// The pages that were read last, by number. Each thread that writes a table works through its own.
    recent: VecDeque<(usize, Vec<u8>)>,
}

impl Spool {
    pub fn new(width: usize) -> Self {
        let pages = Pages { file: SpooledTempFile::new(MOST_BYTES_IN_MEMORY), recent: VecDeque::new() };
        Self { width, rows: 0, tail: Vec::new(), pages: Mutex::new(pages) }
    }

    /// All rows must be pushed before any is read.
    pub fn push(&mut self, row: impl IntoIterator<Item = f64>) -> Result<()> {
        for number in row {
            self.tail.extend_from_slice(&number.to_le_bytes());
        }
        self.rows += 1;
        if self.rows.is_multiple_of(PAGE_ROWS) {
            let written = self.pages.get_mut().unwrap_or_else(PoisonError::into_inner).file.write_all(&self.tail);
            let folder = std::env::temp_dir;
            written.map_err(|error| Error::new(format_args!("cannot write in `{}`: {error}", folder().display())))?;
            self.tail.clear();
        }
        Ok(())
    }

    pub fn row(&self, row: usize) -> Vec<f64> {
        let numbers = |page: &[u8]| {
            let cells = &page.as_chunks().0[row % PAGE_ROWS * self.width..][..self.width];
            cells.iter().copied().map(f64::from_le_bytes).collect()
        };
        if row / PAGE_ROWS == self.rows / PAGE_ROWS {
            return numbers(&self.tail);
        }
        let mut pages = lock(&self.pages);
        numbers(pages.get(row / PAGE_ROWS, 8 * self.width * PAGE_ROWS).expect("our temporary file can be read back"))
    }
}

impl Pages {
    fn get(&mut self, number: usize, size: usize) -> io::Result<&[u8]> {
        if let Some(place) = self.recent.iter().position(|(held, _)| *held == number) {
            return Ok(&self.recent[place].1);
        }
        let mut page = vec![0; size];
        self.file.seek(SeekFrom::Start(number as u64 * size as u64))?;
        self.file.read_exact(&mut page)?;
        self.recent.truncate(2 * rayon::current_num_threads());
        self.recent.push_front((number, page));
        Ok(&self.recent[0].1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rows_come_back_from_disk_in_any_order() {
        let mut spool = Spool::new(64);
        let row = |number: usize| (number..number + 64).map(|cell| cell as f64);
        for number in 0..9000 {
            spool.push(row(number)).unwrap();
        }
        assert!(spool.pages.lock().unwrap().file.is_rolled());
        assert!([8999, 0, 511, 512, 8703, 8704, 1].into_iter().all(|number| row(number).eq(spool.row(number))));
    }
}
