//! Finding the exception that ended a program in what it wrote to stderr.

use std::path::Path;

use crate::kinds::product::{CodePlace, Exception};

const LONGEST_TEXT: usize = 300;
/// A file whose path holds one of these is not the user's own.
const LIBRARY_PATHS: [&str; 6] = ["site-packages", "lib/python", "\\Lib\\", "node_modules", "node:", "<"];
/// Nor is a frame of Java or C# that starts with one of these.
const LIBRARY_FRAMES: [&str; 4] = ["java.", "jdk.", "sun.", "System."];

/// The exception of Rust, Godot, Lua, Python, Node, Java or C#. A path within `folder` is given from there, so that a
/// report is the same wherever the project lies.
pub fn find(stderr: &str, folder: &Path) -> Option<Exception> {
    let stderr = without_colours(stderr);
    let lines: Vec<&str> = stderr.lines().collect();
    // Stack frames come last, since Rust and Godot print lines that look like them.
    let readers = [rust_panic, godot_error, lua_error, python_traceback, stack_frames, node_source_line];
    let mut exception = readers.iter().find_map(|read| read(&lines))?;
    exception.text.truncate(exception.text.floor_char_boundary(LONGEST_TEXT));
    if let Some(place) = &mut exception.place {
        let file = Path::new(place.file.trim_start_matches("file://"));
        place.file = file.strip_prefix(folder).unwrap_or(file).display().to_string();
    }
    Some(exception)
}

fn without_colours(text: &str) -> String {
    let mut parts = text.split("\x1b[");
    let start = parts.next().unwrap_or_default();
    parts.fold(start.into(), |plain, part| plain + part.split_once('m').map_or(part, |(_, rest)| rest))
}

/// `thread 'main' panicked at src/main.rs:5:9:`, with the message on the next line.
fn rust_panic(lines: &[&str]) -> Option<Exception> {
    let start = lines.iter().rposition(|line| line.starts_with("thread '") && line.contains(" panicked at "))?;
    let (_, place) = lines[start].split_once(" panicked at ")?;
    Some(Exception { text: format!("panicked: {}", lines.get(start + 1)?.trim()), place: parse_place(place) })
}

/// `SCRIPT ERROR: ...`, with its place on the next line. Godot goes on after one, so the first is the cause of the rest.
fn godot_error(lines: &[&str]) -> Option<Exception> {
    let start = lines.iter().position(|line| line.starts_with("SCRIPT ERROR: "))?;
    let frame = lines.get(start + 1).and_then(|line| line.rsplit_once("res://"));
    Some(Exception { text: lines[start].trim().into(), place: frame.and_then(|(_, place)| parse_place(place)) })
}

/// `lua: gen.lua:5: message`, where the interpreter may have a path and a version.
fn lua_error(lines: &[&str]) -> Option<Exception> {
    let error = lines.iter().rev().find_map(|line| {
        let (program, error) = line.split_once(": ")?;
        let name = program.rsplit(['/', '\\']).next()?;
        if name.starts_with("lua") && !name.contains(' ') { Some(error) } else { None }
    })?;
    if let Some((place, text)) = error.split_once(": ")
        && let Some(place) = parse_place(place)
    {
        return Some(Exception { text: text.into(), place: Some(place) });
    }
    Some(Exception { text: error.into(), place: None })
}

/// Indented frames such as `File "gen.py", line 5`, the innermost last, and then the exception.
fn python_traceback(lines: &[&str]) -> Option<Exception> {
    let frame = |line: &str| {
        let (file, rest) = line.strip_prefix("  File \"")?.split_once("\", line ")?;
        Some(CodePlace { file: file.into(), line: rest.split(',').next()?.trim().parse().ok()? })
    };
    let innermost = lines.iter().rposition(|line| frame(line).is_some())?;
    let text = lines[innermost..].iter().find(|line| !line.is_empty() && !line.starts_with(' '))?;
    let traceback = lines[..=innermost].iter().rev().take_while(|line| line.starts_with(' '));
    let place = traceback.filter_map(|line| frame(line)).find(is_users_own);
    Some(Exception { text: text.trim().into(), place: place.or_else(|| frame(lines[innermost])) })
}

/// The exception, and under it frames that start with `at`, the innermost first. Of a chain in Java, this is the root.
fn stack_frames(lines: &[&str]) -> Option<Exception> {
    let last_frame = lines.iter().rposition(|line| frame_in(line).is_some())?;
    let start = lines[..last_frame].iter().rposition(|line| !line.starts_with([' ', '\t']) && names_exception(line))?;
    let mut text = lines[start].trim();
    for lead in ["Caused by: ", "Unhandled exception. ", "[ERROR] FATAL UNHANDLED EXCEPTION: "] {
        text = text.trim_start_matches(lead);
    }
    if let Some((_thread, rest)) = text.strip_prefix("Exception in thread \"").and_then(|rest| rest.split_once("\" ")) {
        text = rest;
    }
    let frames = lines[start..=last_frame].iter().filter_map(|line| frame_in(line));
    let own_frames = frames.filter(|frame| !LIBRARY_FRAMES.iter().any(|library| frame.starts_with(library)));
    let place = own_frames.filter_map(place_of_frame).find(is_users_own);
    Some(Exception { text: text.into(), place: place.or_else(|| node_source_line(&lines[..=start])?.place) })
}

fn frame_in(line: &str) -> Option<&str> {
    if line.starts_with([' ', '\t']) { line.trim().strip_prefix("at ") } else { None }
}

fn names_exception(line: &str) -> bool {
    line.contains("Error") || line.contains("Exception")
}

/// .NET and Mono put the place after ` in `, and Java and Node in brackets. Node's may also stand alone.
fn place_of_frame(frame: &str) -> Option<CodePlace> {
    if let Some((_, place)) = frame.split_once(") in ").or_else(|| frame.split_once("] in ")) {
        return parse_place(&place.replace(":line ", ":"));
    }
    parse_place(frame.split_once('(').map_or(frame, |(_, place)| place))
}

/// Node shows a place, the line of code there and a `^` under it, and then what was thrown. That is all the user's
/// code that it names for a syntax error, or for a value that is no `Error`.
fn node_source_line(lines: &[&str]) -> Option<Exception> {
    let caret = lines.iter().rposition(|line| line.trim_start().starts_with('^'))?;
    let place = parse_place(lines[caret.checked_sub(2)?]).filter(is_users_own)?;
    let text = lines[caret + 1..].iter().find(|line| !line.trim().is_empty())?;
    Some(Exception { text: text.trim().into(), place: Some(place) })
}

/// `FILE:LINE` or `FILE:LINE:COLUMN`, and any punctuation after it.
fn parse_place(text: &str) -> Option<CodePlace> {
    let (before, last) = text.trim_end_matches([' ', ')', '.', ':', '{']).rsplit_once(':')?;
    let last = last.parse().ok()?;
    if let Some((file, line)) = before.rsplit_once(':')
        && let Ok(line) = line.parse()
    {
        return Some(CodePlace { file: file.into(), line });
    }
    Some(CodePlace { file: before.into(), line: last })
}

fn is_users_own(place: &CodePlace) -> bool {
    !LIBRARY_PATHS.iter().any(|library| place.file.contains(library))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::io::testing::{damaged_text, seeded};

    /// Each case starts with `== `, its name and the expected message, and then has what the program wrote.
    const CASES: &str = include_str!("../../../tests/data/crashes.txt");

    #[test]
    fn each_runtime_gives_its_exception_and_the_users_own_place() {
        let cases: Vec<&str> = CASES.split("\n== ").skip(1).collect();
        assert!(cases.len() > 10);
        for case in cases {
            let (heading, stderr) = case.split_once('\n').unwrap();
            let (name, expected) = heading.split_once(" => ").unwrap();
            let found = find(stderr, Path::new("/game")).map_or("nothing".into(), |exception| exception.to_string());
            assert_eq!(found, expected.trim_end(), "{name}");
        }
    }

    #[test]
    fn colours_are_passed_over() {
        let stderr = "\x1b[1;35mSCRIPT ERROR: \x1b[0m\x1b[1mno room\n\x1b[0;35m   At: res://a.gd:3.\x1b[0m\n";
        assert_eq!(find(stderr, Path::new("")).unwrap().to_string(), "SCRIPT ERROR: no room (a.gd:3)");
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn reading_never_panics(text in damaged_text("a.js:1\nx\n^\nError: é\n  at f (a.js:1:2)\n  File \"b\", line 1\nc")) {
            prop_assert!(find(&text, Path::new("")).is_none_or(|exception| exception.text.len() <= LONGEST_TEXT));
        }
    }
}
