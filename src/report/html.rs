//! A report as one HTML file that runs no script, and needs no other file but the figures of a study's items.

use std::fmt::Write;

use pcgkit_core::words;
use pcgkit_plot::escape_xml as escape;
use rayon::prelude::*;

use super::gallery::paragraph;
use super::summary::is_number;
use super::{Block, Cell, Report, Table};
use crate::Result;

const STYLE: &str = include_str!("report.css");
/// A page is for reading; the CSV file has every row.
const MOST_ROWS: usize = 200;

impl Report {
    pub(crate) fn html(&self) -> Result<String> {
        let title = escape(&self.title);
        let mut page = format!(
            "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\"/>\n\
             <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\"/>\n\
             <title>{title}</title>\n<style>\n{STYLE}</style>\n</head>\n<body>\n<h1>{title}</h1>\n"
        );
        page += &paragraph("", self.about.as_deref());
        if self.sections.is_empty() {
            page += &self.body()?;
        } else if self.sections.iter().any(|(_, section)| !section.items.is_empty()) {
            page += &self.gallery_of_studies();
        } else {
            if !self.items.is_empty() {
                page += &self.gallery();
            }
            if self.is_one_page {
                page += &self.body()?;
            }
            page += "<nav><ol>\n";
            for (name, section) in &self.sections {
                let name = escape(name);
                let title = escape(&section.title);
                _ = writeln!(page, "<li><a href=\"#{name}\">{title}</a>{}</li>", section.flags());
            }
            page += "</ol></nav>\n";
            for (number, (name, section)) in (1..).zip(&self.sections) {
                let name = escape(name);
                let title = escape(&section.title);
                let body = section.body()?;
                _ = writeln!(page, "<section id=\"{name}\">\n<h2>{number}. {title}</h2>\n{body}</section>");
            }
        }
        Ok(page + &format!("<footer>pcgkit {}</footer>\n</body>\n</html>\n", env!("CARGO_PKG_VERSION")))
    }

    /// What a reader of the contents should not miss.
    fn flags(&self) -> String {
        let failed = if self.passed { "" } else { " <span class=\"failed\">not met</span>" };
        match self.warnings.len() {
            0 => failed.into(),
            count => format!("{failed} <span class=\"remark\">{}</span>", words::count(count, "warning")),
        }
    }

    fn body(&self) -> Result<String> {
        let mut body = format!("<pre class=\"command\">{}</pre>\n", escape(&self.command_line));
        for warning in &self.warnings {
            _ = writeln!(body, "<p class=\"warning\">Warning: {}</p>", prose(warning));
        }
        for block in &self.summary {
            match block {
                Block::Table { columns, rows } => body += &table(columns, rows),
                Block::Text(text) if text.starts_with(' ') => _ = writeln!(body, "<pre>{}</pre>", escape(text)),
                Block::Text(text) => match text.split_once("\n   pcgkit ") {
                    Some((words, rest)) => {
                        _ = writeln!(body, "<p>{}</p><pre>pcgkit {}</pre>", prose(words), escape(rest))
                    }
                    None => _ = writeln!(body, "<p>{}</p>", prose(text)),
                },
            }
        }
        let figures =
            self.figures.par_iter().map(|(name, draw)| draw(self.page).finished().html(&self.file_stem(name)));
        for figure in figures.collect::<Result<Vec<_>>>()? {
            _ = writeln!(body, "<figure>{figure}</figure>");
        }
        for (name, data) in self.tables.iter().filter(|(_, data)| data.rows > 0) {
            let part = if data.rows > MOST_ROWS { format!("the first {MOST_ROWS} of ") } else { String::new() };
            let title = format!("{}.csv: {part}{}", self.file_stem(name), words::count(data.rows, "row"));
            body += &folded(&title, &table(&data.columns, &first_rows(data)));
        }
        let inputs = self
            .inputs
            .iter()
            .map(|(name, value)| vec![name.clone(), value.as_str().map_or_else(|| value.to_string(), Into::into)]);
        Ok(body + &folded("Inputs", &table(&["option".into(), "value".into()], &inputs.collect::<Vec<_>>())))
    }
}

/// Text in which names stand between backticks, as in all messages.
pub(super) fn prose(text: &str) -> String {
    let text = escape(text.trim_end());
    if !text.matches('`').count().is_multiple_of(2) {
        return text;
    }
    let part = |(place, part): (usize, &str)| if place % 2 == 1 { format!("<code>{part}</code>") } else { part.into() };
    text.split('`').enumerate().map(part).collect()
}

pub(super) fn folded(title: &str, content: &str) -> String {
    format!("<details><summary>{}</summary>\n{content}</details>\n", escape(title))
}

fn first_rows(data: &Table) -> Vec<Vec<String>> {
    let text = |cell| match cell {
        Cell::Number(number) if number.is_finite() => words::rounded(number, 6),
        Cell::Number(_) => String::new(),
        Cell::Whole(number) => number.to_string(),
        Cell::Text(text) => text.into_owned(),
    };
    let row = |row| data.row(row).into_iter().map(text).collect();
    (0..data.rows.min(MOST_ROWS)).map(row).collect()
}

pub(super) fn table(columns: &[String], rows: &[Vec<String>]) -> String {
    let is_numeric = |column: usize| rows.iter().filter_map(|row| row.get(column)).all(|cell| is_number(cell));
    let classes: Vec<&str> =
        (0..columns.len()).map(|at| if is_numeric(at) { " class=\"number\"" } else { "" }).collect();
    let line = |tag: &str, cells: &[String]| {
        let cell = |(cell, class): (&String, &&str)| format!("<{tag}{class}>{}</{tag}>", escape(cell));
        format!("<tr>{}</tr>\n", cells.iter().zip(&classes).map(cell).collect::<String>())
    };
    let rows: String = rows.iter().map(|row| line("td", row)).collect();
    format!(
        "<div class=\"table\"><table>\n<thead>{}</thead>\n<tbody>\n{rows}</tbody></table></div>\n",
        line("th", columns)
    )
}
