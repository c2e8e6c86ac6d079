//! Rows for a CSV file.

use std::borrow::Cow;

use crate::{Interval, Value};

#[derive(Debug, Clone, PartialEq)]
pub(crate) enum Cell {
    /// NaN is undefined, and written as nothing.
    Number(f64),
    Whole(i64),
    Text(Cow<'static, str>),
}

type FillRow = dyn Fn(usize, &mut Vec<Cell>) + Send + Sync;

/// One of a report's CSV tables. Its rows are made as they are read, so that a million take no memory.
pub struct Table {
    pub(crate) columns: Vec<String>,
    pub(crate) rows: usize,
    pub(crate) fill: Box<FillRow>,
    /// Cells that every row has and `fill` leaves out, so that they are formatted once, and their first column.
    pub(crate) constant: (Vec<Cell>, usize),
}

impl Table {
    pub(crate) fn new(columns: &[impl ToString], rows: impl IntoIterator<Item = Vec<Cell>>) -> Self {
        let rows: Vec<Vec<Cell>> = rows.into_iter().collect();
        Self::lazy(columns, rows.len(), move |row, cells| cells.extend_from_slice(&rows[row]))
    }

    /// `fill` is given a row's number and pushes its cells.
    pub(crate) fn lazy(
        columns: &[impl ToString],
        rows: usize,
        fill: impl Fn(usize, &mut Vec<Cell>) + Send + Sync + 'static,
    ) -> Self {
        let columns = columns.iter().map(ToString::to_string).collect();
        Self { columns, rows, fill: Box::new(fill), constant: Default::default() }
    }

    /// All the cells of a row.
    pub(crate) fn row(&self, row: usize) -> Vec<Cell> {
        let (constant, first) = &self.constant;
        let mut cells = Vec::new();
        (self.fill)(row, &mut cells);
        cells.splice(*first..*first, constant.iter().cloned());
        cells
    }
}

/// A row from values of any types that a [`Cell`] can hold.
macro_rules! cells {
    ($($value:expr),* $(,)?) => { vec![$($crate::report::Cell::from($value)),*] };
}
pub(crate) use cells;

impl Cell {
    pub const EMPTY: Self = Self::Number(f64::NAN);

    pub fn low(interval: Option<Interval>) -> Self {
        interval.map(|interval| interval.low).into()
    }

    pub fn high(interval: Option<Interval>) -> Self {
        interval.map(|interval| interval.high).into()
    }
}

impl From<f64> for Cell {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<usize> for Cell {
    fn from(count: usize) -> Self {
        Self::Whole(count as i64)
    }
}

impl From<u32> for Cell {
    fn from(number: u32) -> Self {
        Self::Whole(number.into())
    }
}

impl From<bool> for Cell {
    fn from(truth: bool) -> Self {
        Self::Text(if truth { "true" } else { "false" }.into())
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl From<&String> for Cell {
    fn from(text: &String) -> Self {
        text.clone().into()
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Value> for Cell {
    fn from(value: Value) -> Self {
        match value {
            Value::Float(number) => Self::Number(number),
            Value::Int(number) => Self::Whole(number),
            Value::Bool(truth) => truth.into(),
            other => other.to_string().into(),
        }
    }
}

impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::EMPTY, Into::into)
    }
}
