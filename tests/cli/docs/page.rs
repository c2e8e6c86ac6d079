//! A page of the manual, and what it asks of its reader.

use std::path::{Path, PathBuf};

pub struct Page {
    /// Its path from the top of the project.
    pub name: String,
    pub path: PathBuf,
    pub text: String,
}

pub enum Step {
    /// A line of a `sh` block, or a command alone in a table's cell. Its comment may say "exit status 1".
    Run { line: String, status: i32 },
    /// A block whose fence says `file=NAME`.
    Save { name: String, text: String },
    /// A comment that says "fill in SHEET".
    Label(String),
    /// A `text` block: lines that the commands since the last one have printed.
    See(String),
}

pub fn pages() -> Vec<Page> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = glob::glob(&format!("{}/docs/**/*.md", glob::Pattern::escape(root.to_str().unwrap()))).unwrap();
    let read = |path: PathBuf| Page {
        name: path.strip_prefix(root).unwrap().display().to_string(),
        text: std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n"),
        path,
    };
    docs.map(Result::unwrap).chain([root.join("README.md")]).map(read).collect()
}

impl Page {
    pub fn needs_python(&self) -> bool {
        self.steps().iter().any(|step| match step {
            Step::Run { line, .. } => line.contains("run:./gen") || line.starts_with("pcgkit smoothness mine"),
            Step::Save { text, .. } => text.contains("python3"),
            Step::Label(_) | Step::See(_) => false,
        })
    }

    /// The text outside its code blocks.
    pub fn prose(&self) -> String {
        self.text.split("```").step_by(2).collect()
    }

    pub fn steps(&self) -> Vec<Step> {
        let mut steps = Vec::new();
        for (place, part) in self.text.split("```").enumerate() {
            if place % 2 == 0 {
                let cells = part.split("| `pcgkit ").skip(1).filter_map(|rest| rest.split_once('`'));
                let alone = cells.filter(|(_, after)| after.starts_with(" |"));
                steps.extend(alone.map(|(line, _)| Step::Run { line: format!("pcgkit {line}"), status: 0 }));
                continue;
            }
            let (fence, text) = part.split_once('\n').unwrap();
            match (fence, fence.split_once(" file=")) {
                (_, Some((_, name))) => steps.push(Step::Save { name: name.into(), text: text.into() }),
                ("text", _) => steps.push(Step::See(text.into())),
                ("sh", _) => {
                    steps.extend(text.replace("\\\n", " ").lines().filter(|line| !line.is_empty()).flat_map(run))
                }
                _ => {}
            }
        }
        steps
    }
}

fn run(line: &str) -> impl Iterator<Item = Step> {
    let (line, comment) = line.split_once("  # ").unwrap_or((line, ""));
    let run = Step::Run { line: line.trim().into(), status: comment.contains("exit status 1").into() };
    [run].into_iter().chain(comment.split_once("fill in ").map(|(_, sheet)| Step::Label(sheet.into())))
}
