//! Tables as CSV. Formatting a million rows costs as much as sampling them, so it is done in parallel.

use std::io::{self, Write};

use rayon::prelude::*;

use super::{Cell, Table};

const ROWS_PER_CHUNK: usize = 4096;

pub(crate) fn write(table: &Table, file: &mut (impl Write + Send)) -> io::Result<()> {
    let (mut header, mut constant) = (Vec::new(), Vec::new());
    push_cells(&mut header, &table.columns.iter().map(Cell::from).collect::<Vec<_>>());
    end_row(&mut header);
    push_cells(&mut constant, &table.constant.0);
    let format_chunk = |&first: &usize| {
        let (mut text, mut cells) =
            (Vec::with_capacity((48 + constant.len()) * ROWS_PER_CHUNK.min(table.rows)), Vec::new());
        for row in first..table.rows.min(first + ROWS_PER_CHUNK) {
            cells.clear();
            (table.fill)(row, &mut cells);
            debug_assert_eq!(cells.len() + table.constant.0.len(), table.columns.len());
            let (before, after) = cells.split_at(table.constant.1);
            push_cells(&mut text, before);
            text.extend_from_slice(&constant);
            push_cells(&mut text, after);
            end_row(&mut text);
        }
        text
    };
    let firsts: Vec<usize> = (0..table.rows).step_by(ROWS_PER_CHUNK).collect();
    let mut ready = vec![header];
    for round in firsts.chunks(4 * rayon::current_num_threads()) {
        let save = || ready.iter().try_for_each(|text| file.write_all(text));
        let (saved, next) = rayon::join(save, || round.par_iter().map(format_chunk).collect());
        saved?;
        ready = next;
    }
    ready.iter().try_for_each(|text| file.write_all(text))
}

/// Each with a comma after it.
fn push_cells(text: &mut Vec<u8>, cells: &[Cell]) {
    for cell in cells {
        match cell {
            Cell::Number(number) if !number.is_finite() => {}
            Cell::Number(number) => {
                let mut buffer = zmij::Buffer::new();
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
    // A spreadsheet would run such a cell as a formula; after an apostrophe it stays text.
    let is_formula =
        words.trim_start_matches('\'').starts_with(['=', '+', '-', '@', '\t', '\r']) && words.parse::<f64>().is_err();
    let guard = if is_formula { "'" } else { "" };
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
