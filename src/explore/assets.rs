//! The page's files, which are part of the binary.

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = embedded![
    "index.html",
    "frame.css",
    "controls.css",
    "views.css",
    "api.js",
    "dom.js",
    "live.js",
    "notices.js",
    "main.js",
    "scatter.js",
    "sidebar.js",
    "slider.js",
    "state.js",
    "views/adjectives.js",
    "views/changes.js",
    "views/design.js",
    "views/labelling.js",
    "views/level.js",
    "views/map.js",
    "views/parameters.js",
    "views/range.js",
    "views/tuning.js",
    "views/words.js",
    "views/world.js",
];

/// A file's media type and text.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let &(name, text) = FILES.iter().find(|(name, _)| *name == if path.is_empty() { "index.html" } else { path })?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    Some((kind, text))
}
