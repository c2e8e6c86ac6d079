//! The reference values of `tests/data/syntax`.

use std::collections::HashMap;

use pcgkit_metrics::syntax::{Depths, LineMap, Local, Workers};

use crate::{assert_close, axial, data, map, visibility};

const WITH_LINES: [&str; 9] =
    ["bsp_200", "bsp_48", "bsp_64", "cave_a", "cave_b", "diagonal_pillars", "l_room", "one_pillar", "two_rooms"];

fn table(file: &str) -> Vec<Vec<f64>> {
    data(file).lines().skip(1).map(|row| row.split(',').map(|cell| cell.parse().unwrap()).collect()).collect()
}

fn defined(value: f64) -> Option<f64> {
    if value != -1.0 { Some(value) } else { None }
}

#[test]
fn every_tile_of_the_ten_maps_agrees() {
    let mut compared = 0;
    for name in WITH_LINES.into_iter().chain(["empty_room"]) {
        let ours = visibility(&map(name), 1);
        let theirs = table(&format!("{name}.vga.csv"));
        let depths = Depths::new(&ours.graph, None, Workers::new(2));
        let nodes: HashMap<[u32; 2], usize> = ours.tiles.iter().copied().zip(0..).collect();
        assert_eq!(nodes.len(), theirs.len(), "{name}");
        for row in theirs {
            let node = nodes[&[row[0] as u32, row[1] as u32]];
            assert_eq!(f64::from(ours.graph.connectivity()[node]), row[2], "{name}: {row:?}");
            assert_close(depths.mean_depth[node], defined(row[3]), 1e-6);
            assert_close(depths.integration[node], defined(row[4]), 1e-6);
            compared += 1;
        }
    }
    assert_eq!(compared, 10_946);
}

#[test]
fn local_measures_a_radius_and_step_depth_agree() {
    let ours = visibility(&map("two_rooms"), 1);
    let local = Local::of_all(&ours.graph, Workers::new(2)).unwrap();
    let depths = Depths::new(&ours.graph, Some(2), Workers::new(2));
    let steps = ours.graph.steps_from(ours.node_at([1, 1]).unwrap());
    for row in table("two_rooms.local.csv") {
        let node = ours.node_at([row[0] as u32, row[1] as u32]).unwrap();
        let Local { clustering, control, controllability } = local[node].unwrap();
        let local = [clustering, control, controllability].map(Some).into_iter();
        let all = local.chain([depths.mean_depth[node], depths.integration[node], steps[node].map(f64::from)]);
        for (ours, &theirs) in all.zip(&row[2..]) {
            assert_close(ours, defined(theirs), 1e-6);
        }
    }
}

#[test]
fn all_line_maps_agree_line_by_line() {
    for name in WITH_LINES {
        let ours = axial(&map(name), LineMap::All);
        let theirs = table(&format!("{name}.allline.csv"));
        let depths = Depths::new(&ours.graph, None, Workers::new(2));
        let ends: Vec<[f64; 4]> = ours.lines.iter().map(|line| line.coordinates()).collect();
        assert_eq!(ends.len(), theirs.len(), "{name}");
        for row in theirs {
            let found = ends.iter().position(|ends| ends.iter().zip(&row).all(|(a, b)| (a - b).abs() < 1e-6));
            let node = found.unwrap_or_else(|| panic!("{name} lacks {row:?}"));
            assert_eq!(f64::from(ours.graph.connectivity()[node]), row[4], "{name}: {row:?}");
            assert_close(depths.mean_depth[node], defined(row[5]), 1e-6);
            assert_close(depths.integration[node], defined(row[6]), 1e-6);
        }
    }
}

#[test]
fn minimal_maps_have_the_same_integration_values() {
    for name in WITH_LINES.into_iter().filter(|&name| name != "one_pillar") {
        let mut ours = Depths::new(&axial(&map(name), LineMap::Minimal).graph, None, Workers::new(2)).integration;
        let mut theirs: Vec<_> = table(&format!("{name}.axial.csv")).iter().map(|row| defined(row[6])).collect();
        ours.sort_by_key(|value| value.map(f64::to_bits));
        theirs.sort_by_key(|value| value.map(f64::to_bits));
        assert_eq!(ours.len(), theirs.len(), "{name}");
        for (ours, theirs) in ours.into_iter().zip(theirs) {
            assert_close(ours, theirs, 1e-5);
        }
    }
}

#[test]
fn one_pillar_is_ringed_by_three_lines_where_depthmapx_keeps_three_or_four() {
    assert_eq!(axial(&map("one_pillar"), LineMap::Minimal).graph.connectivity(), [2, 2, 2]);
}

#[test]
fn the_subsets_map_of_bsp_200_has_37_lines() {
    assert_eq!(axial(&map("bsp_200"), LineMap::Subsets).lines.len(), 37);
}
