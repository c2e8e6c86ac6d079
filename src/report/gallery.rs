//! Items as HTML. Their figures are the files beside the page.

use std::fmt::Write;

use pcgkit_plot::escape_xml as escape;

use super::html::{folded, prose, table};
use super::item::{sides, totals};
use super::{Finding, Item, Report};

const KEY: &str = "An item <b>agrees</b> if every claim that is tested holds, and <b>differs</b> if one does not. \
    It is a <b>stand-in</b>, whatever its claims come to, if something else takes the place of the paper's data or model.";

impl Report {
    /// The items of the studies in it, each of which has a folder and a page of its own.
    pub(super) fn gallery_of_studies(&self) -> String {
        let mut page = format!("<p>{} {KEY}</p>\n<nav>\n", totals(self.all_items().map(|(_, item)| item)));
        for (name, study) in &self.sections {
            _ = writeln!(page, "<h3><a href=\"#{name}\">{}</a></h3>", escape(&study.title));
            page += &study.contents(&format!("{name}/"));
        }
        page += "</nav>\n";
        for (name, study) in &self.sections {
            let file = escape(study.inputs.get("source").and_then(|file| file.as_str()).unwrap_or_default());
            _ = write!(
                page,
                "<section id=\"{name}\">\n<h2>{}</h2>\n{}<p class=\"remark\">Made by <code>{}</code>: \
                 <a href=\"{file}\">the study</a>, and <a href=\"{name}/run.html\">its analyses in full</a>.</p>\n\
                 {}</section>\n",
                escape(&study.title),
                paragraph("", study.about.as_deref()),
                escape(&study.command_line),
                study.articles(&format!("{name}/")),
            );
        }
        page
    }

    /// The items of a study, for the top of its own page.
    pub(super) fn gallery(&self) -> String {
        let totals = totals(self.items.iter());
        let contents = self.contents("");
        let articles = self.articles("");
        format!("<p>{totals} {KEY}</p>\n<nav>{contents}</nav>\n{articles}<h2>Analyses</h2>\n")
    }

    /// `folder` leads from the page to the study's files, here and below.
    fn contents(&self, folder: &str) -> String {
        let line = |item: &Item| {
            format!("<li>{} <a href=\"#{folder}{}\">{}</a></li>\n", badge(item), item.stem, escape(&item.title))
        };
        format!("<ul class=\"items\">\n{}</ul>\n", self.items.iter().map(line).collect::<String>())
    }

    fn articles(&self, folder: &str) -> String {
        self.items.iter().map(|item| self.article(item, folder)).collect()
    }

    fn article(&self, item: &Item, folder: &str) -> String {
        let title = escape(&item.title);
        let file = format!("{folder}{}", item.stem);
        let mut html = format!("<article id=\"{file}\">\n<h3>{title} {}</h3>\n", badge(item));
        html += &paragraph("", item.about.as_deref());
        if !item.panels.is_empty() {
            _ = writeln!(
                html,
                "<figure><a href=\"{file}.png\"><img src=\"{file}.png\" alt=\"{title}\"/></a>\n<figcaption \
                 class=\"remark\"><a href=\"{file}.png\">PNG</a>, <a href=\"{file}.svg\">SVG</a></figcaption></figure>"
            );
        }
        if !item.claims.is_empty() {
            let columns = ["", "paper", "pcgkit", "rule", "holds"].map(String::from);
            let shown = if item.claims.iter().any(|claim| claim.rule.is_some()) { 5 } else { 3 };
            html += &table(&columns[..shown], &item.claims.iter().map(row).collect::<Vec<_>>());
        }
        html += &paragraph("Stand-in.", item.stand_in.as_deref());
        html += &paragraph("Why it differs.", item.why.as_deref());
        let page = if folder.is_empty() { String::new() } else { format!("{folder}run.html") };
        let command = |&section: &usize| {
            let (name, section) = &self.sections[section];
            format!("<a href=\"{page}#{name}\">{}</a>", escape(&section.command_line))
        };
        let commands = Vec::from_iter(item.analyses.iter().map(command)).join("\n");
        html + &folded("Commands", &format!("<pre class=\"command\">{commands}</pre>\n")) + "</article>\n"
    }
}

fn row(claim: &Finding) -> Vec<String> {
    let [paper, ours] = sides(claim);
    let holds = claim.agrees.map_or("", |agrees| if agrees { "yes" } else { "no" });
    vec![claim.what.clone(), paper, ours, claim.rule.clone().unwrap_or_default(), holds.into()]
}

fn badge(item: &Item) -> String {
    item.verdict.map_or(String::new(), |verdict| format!("<span class=\"verdict {0}\">{0}</span>", verdict.name()))
}

/// A study's text is wrapped as its file needed, so its line breaks mean nothing.
pub(super) fn paragraph(lead: &str, text: Option<&str>) -> String {
    let lead = if lead.is_empty() { String::new() } else { format!("<b>{lead}</b> ") };
    let flowing = |text: &str| prose(&Vec::from_iter(text.split_whitespace()).join(" "));
    text.map_or(String::new(), |text| format!("<p>{lead}{}</p>\n", flowing(text)))
}
