//! The ten metrics.

use std::collections::HashMap;

use pcgkit_core::{Metric, Shared, Subject, TileGrid};
use pcgkit_metrics::syntax::SyntaxMetric;

use crate::{assert_close, map, parse};

fn measure(grid: &TileGrid, options: &[(&str, &str)]) -> HashMap<String, Option<f64>> {
    let mut shared = Shared::default();
    let value = |mut metric: SyntaxMetric| {
        let spec = metric.spec();
        for (name, value) in options.iter().filter(|(name, _)| spec.options.iter().any(|own| own.name == *name)) {
            metric.set_option(name, value).unwrap();
        }
        assert!(!spec.by_default);
        let value = metric.measure(grid, &mut shared).unwrap();
        assert_eq!(value, metric.measure(grid, &mut Shared::default()).unwrap(), "{} depends on the others", spec.name);
        (spec.name, value)
    };
    SyntaxMetric::all().map(value).collect()
}

#[test]
fn they_summarise_depthmapxs_tables() {
    let values = measure(&map("bsp_48"), &[]);
    let expected = [
        ("visibility", 122.1428571),
        ("visibility_range", 193.0),
        ("visual_depth", 3.8933992),
        ("visual_integration", 2.5932914),
        ("axial_lines", 113.0),
        ("axial_depth", 3.0782238),
        ("axial_integration", 2.2276133),
        ("intelligibility", 0.6048228),
        ("critical_axes", 3.0),
    ];
    for (name, expected) in expected {
        assert_close(values[name], Some(expected), 1e-6);
    }
}

#[test]
fn options_reach_the_metrics_that_use_them() {
    let options =
        [("lines", "minimal"), ("radius", "1"), ("step", "2"), ("axis_threshold", "0"), ("spawn_size", "900")];
    let values = measure(&map("bsp_48"), &options);
    let found =
        ["axial_lines", "critical_axes", "visual_depth", "axial_integration", "spawn_points"].map(|name| values[name]);
    assert_eq!(found, [Some(7.0), Some(7.0), Some(1.0), None, Some(0.0)]);
    assert_eq!(measure(&TileGrid::new(8, 6), &options)["visibility"], Some(11.0));
}

#[test]
fn solid_rock_has_counts_of_zero_and_no_means() {
    for (name, value) in measure(&parse("### ###"), &[]) {
        let is_count = ["axial_lines", "spawn_points", "critical_axes"].contains(&name.as_str());
        assert_eq!(value, if is_count { Some(0.0) } else { None }, "{name}");
    }
}

#[test]
fn a_bad_option_says_what_is_allowed() {
    let mut metric = SyntaxMetric::all().next().unwrap();
    for (name, value, expected) in [
        ("radius", "0", "`n` or a whole number from 1"),
        ("step", "1.5", "a whole number from 1 to 30000"),
        ("lines", "minmal", "did you mean `minimal`?"),
        ("spawn_threshold", "NaN", "a number from 0 to 1"),
    ] {
        let error = metric.set_option(name, value).unwrap_err();
        assert!(error.to_string().contains(expected), "{error}");
        assert_eq!(error.subjects(), [Subject::MetricOption(name.into())]);
    }
}
