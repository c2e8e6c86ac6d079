//! Fields and methods that release 0.2.0 added to older types.

use std::ops::Range;

use pcgkit::Shared;
use pcgkit::analysis::*;
use pcgkit::commands::{Command, Figure, Report, Saved, Subject, Table};

fields! {
    Drift { paired: bool, n_shared: usize, n_changed: usize }
    Hunt { rate_unbiased: f64, n_retried: usize }
    SobolIndex { on_mean: Option<f64>, on_mean_ci: Option<pcgkit::Interval> }
    TileDistances { tile_kl_chance: Option<f64>, tile_kl_windows: Option<usize> }
    Plagiarism { yardstick_length: Option<usize> }
    SetSize { runs: Option<usize> }
    SyntaxGraph { depth_error: Option<f64> }
}

functions! {
    Shared::warn => fn(&mut Shared, String);
}

const _: fn(Subject) = |subject| match subject {
    Subject::Text { text, span, .. } => drop::<(String, Range<usize>)>((text, span)),
    Subject::Place { file, line, column, .. } => drop::<(String, usize, usize)>((file, line, column)),
    _ => {}
};

implements! {
    [Send + Sync]: [Command, Figure, Report, Saved, Table];
}
