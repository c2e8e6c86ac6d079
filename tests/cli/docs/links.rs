//! Links between the pages.

use super::page::{Page, pages};

/// As GitHub makes them of headings.
fn anchors(page: &Page) -> Vec<String> {
    let anchor = |heading: &str| {
        let kept = heading.trim().replace(|letter: char| !letter.is_alphanumeric() && !" -_".contains(letter), "");
        kept.to_lowercase().replace(' ', "-")
    };
    page.prose().lines().filter(|line| line.starts_with('#')).map(|line| anchor(line.trim_start_matches('#'))).collect()
}

#[test]
fn every_link_leads_somewhere_and_the_readme_leads_to_every_page() {
    let pages = pages();
    let mut faults = Vec::new();
    let mut listed = Vec::new();
    for page in &pages {
        let prose = page.prose();
        let links = prose.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.starts_with("https://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { page.path.clone() } else { page.path.with_file_name(file) };
            let target = pages.iter().find(|other| other.path.canonicalize().ok() == path.canonicalize().ok());
            if !path.exists() || target.is_some_and(|to| !anchor.is_empty() && !anchors(to).contains(&anchor.into())) {
                faults.push(format!("{}: {link}", page.name));
            }
            if page.name == "README.md"
                && let Some(target) = target
            {
                listed.push(&target.name);
            }
        }
    }
    let unlisted = pages.iter().map(|page| &page.name).filter(|name| *name != "README.md" && !listed.contains(name));
    faults.extend(unlisted.map(|name| format!("README.md lacks {name}")));
    assert!(faults.is_empty(), "{faults:#?}");
}
