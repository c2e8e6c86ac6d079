//! Tables as CSV. Formatting a million rows costs as much as sampling them, so it is done in parallel.

use std::io::{self, Write};

use rayon::prelude::*;

use super::{Cell, Table};
use crate::io::delimited::formula_guard;
use crate::progress::Stage;

const ROWS_PER_CHUNK: usize = 4096;

pub(crate) fn write(table: &Table, file: &mut (impl Write + Send)) -> io::Result<()> {
    write_counting(table, file, &Stage::default())
}

/// As [`write()`], and counts the cells in `stage`.
pub(super) fn write_counting(table: &Table, file: &mut (impl Write + Send), stage: &Stage) -> io::Result<()> {
    let mut header = Vec::new();
    push_cells(&mut header, &table.columns.iter().map(Cell::from).collect::<Vec<_>>());
    end_row(&mut header);
    let (constant_cells, constant_place) = &table.constant;
    let mut constant = Vec::new();
    push_cells(&mut constant, constant_cells);
    let format_chunk = |&first: &usize| {
        let mut text = Vec::with_capacity((48 + constant.len()) * ROWS_PER_CHUNK.min(table.rows));
        let mut cells = Vec::new();
        for row in first..table.rows.min(first + ROWS_PER_CHUNK) {
            cells.clear();
            (table.fill)(row, &mut cells);
            debug_assert_eq!(cells.len() + constant_cells.len(), table.columns.len());
            let (before, after) = cells.split_at(*constant_place);
            push_cells(&mut text, before);
            text.extend_from_slice(&constant);
            push_cells(&mut text, after);
            end_row(&mut text);
        }
        // A table that is half written is of no use, so it is not stopped.
        _ = stage.advance(ROWS_PER_CHUNK.min(table.rows - first) * table.columns.len());
        text
    };
    let first_rows: Vec<usize> = (0..table.rows).step_by(ROWS_PER_CHUNK).collect();
    let mut ready = vec![header];
    // Each round is formatted while the one before it is written.
    for round in first_rows.chunks(4 * rayon::current_num_threads()) {
        let (written, next) =
            rayon::join(|| write_chunks(&ready, file), || round.par_iter().map(format_chunk).collect());
        written?;
        ready = next;
    }
    write_chunks(&ready, file)
}

fn write_chunks(chunks: &[Vec<u8>], file: &mut impl Write) -> io::Result<()> {
    for chunk in chunks {
        file.write_all(chunk)?;
    }
    Ok(())
}

/// Adds each cell with a comma after it.
fn push_cells(text: &mut Vec<u8>, cells: &[Cell]) {
    for cell in cells {
        match cell {
            Cell::Number(number) if !number.is_finite() => {}
            Cell::Number(number) => {
                let mut buffer = zmij::Buffer::new();
                // Adding 0 turns -0 into 0.
                let digits = buffer.format_finite(*number + 0.0).as_bytes();
                text.extend_from_slice(digits.strip_suffix(b".0").unwrap_or(digits));
            }
            Cell::Whole(number) => text.extend_from_slice(itoa::Buffer::new().format(*number).as_bytes()),
            Cell::Text(words) => push_text(text, words),
        }
        text.push(b',');
    }
}

fn end_row(text: &mut Vec<u8>) {
    text.pop();
    text.push(b'\n');
}

fn push_text(text: &mut Vec<u8>, words: &str) {
    let guard = formula_guard(words);
    // Semicolons and tabs are quoted too, since some spreadsheets cut cells at them.
    if words.bytes().any(|byte| matches!(byte, b',' | b';' | b'"' | b'\n' | b'\r' | b'\t')) {
        text.extend_from_slice(format!("\"{guard}{}\"", words.replace('"', "\"\"")).as_bytes());
    } else {
        text.extend_from_slice(guard.as_bytes());
        text.extend_from_slice(words.as_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::cells;

    fn written(table: &Table) -> String {
        let mut text = Vec::new();
        write(table, &mut text).unwrap();
        String::from_utf8(text).unwrap()
    }

    #[test]
    fn numbers_keep_full_precision_and_text_stays_text() {
        let row = cells![0.1 + 0.2, 3.0, f64::NAN, "=1+1", "a,\"b\"", "-1"];
        let text = written(&Table::new(&["a", "b", "c", "d", "e", "f"], [row]));
        assert_eq!(text, "a,b,c,d,e,f\n0.30000000000000004,3,,'=1+1,\"a,\"\"b\"\"\",-1\n");
    }

    #[test]
    fn constant_cells_take_their_place_in_every_row() {
        let mut table = Table::new(&["a", "b", "c", "d"], [cells![1.0, 2.0], cells![3.0, 4.0]]);
        table.constant = (cells![0.5, "x,y"], 1);
        assert_eq!(written(&table), "a,b,c,d\n1,0.5,\"x,y\",2\n3,0.5,\"x,y\",4\n");
        assert_eq!(table.row(1), cells![3.0, 0.5, "x,y", 4.0]);
    }

    #[test]
    fn many_rows_stay_in_order() {
        let text = written(&Table::lazy(&["row"], 100_000, |row, cells| cells.push(row.into())));
        assert!(text.lines().skip(1).map(|line| line.parse::<usize>().unwrap()).eq(0..100_000));
    }
}
