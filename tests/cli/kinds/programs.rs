//! Each kind of content from a program, through the commands.

use super::{measured, values, write_worker};
use crate::run::Folder;

const WORKER: &str = "'exec:sh worker.sh'";
const GREETING: &str = r#", "params": [{"name": "p", "type": "float", "min": 0, "max": 1}]"#;

/// The fields of a reply that varies with the seed, and a metric that then varies.
const REPLIES: [(&str, &str); 4] = [
    (r#""graph": {"edges": [[0, 1], [1, 2], [$((seed % 3)), $((seed % 7))], [$((seed % 5)), 6]]}"#, "diameter"),
    (r#""heights": [[-1.5, $((seed % 7))], [$((seed % 5 - 2)), 2]]"#, "slope"),
    (r#""voxels": [[[0, $((seed % 2))]], [[$((seed % 3)), $((seed % 5))]]]"#, "density"),
    (r#""text": "Bring $((seed % 200)) rats""#, "length"),
];

#[test]
fn what_generate_saves_reads_back_and_every_command_works_or_refuses() {
    for (fields, metric) in REPLIES {
        let folder = Folder::new();
        write_worker(&folder, GREETING, fields);
        folder.ok(&format!("generate {WORKER} --samples 12 --out saved"));
        assert_eq!(values(&folder, "saved", metric), values(&folder, &format!("{WORKER} --samples 12"), metric));
        let same = folder.report(&format!("diff saved {WORKER}"));
        assert_eq!([&same["result"]["samples"], &same["result"]["changed"]], [12, 0], "{fields}");
        let commands = [
            format!("smoothness {WORKER} --metric {metric} --steps 3 --samples 4"),
            format!("hunt {WORKER} --where '{metric} > 0' --samples 20"),
            format!("pick {WORKER} --count 3 --samples 20"),
            format!("diversity {WORKER} --reference saved --samples 20"),
            format!("compare saved {WORKER} --samples 20"),
            format!("edistance saved {WORKER} --metric {metric} --samples 20"),
        ];
        for command in commands {
            folder.ok(&format!("{command} --format json --out out"));
        }
        folder.ok("list saved");
        for command in ["heatmap saved --tag solid", "syntax saved", "plagiarism saved saved"] {
            folder.refuses(command, "has no tile grids");
        }
    }
}

#[test]
fn a_one_shot_program_may_print_any_kind() {
    let folder = Folder::new();
    let outputs = [
        ("digraph { a -> b }", "edges"),
        ("ncols 1 nrows 1 cellsize 1 7", "land"),
        ("Aldric", "words"),
        ("[[0 1]\n [0 0]]", "regions"),
    ];
    for (output, metric) in outputs {
        folder.write("output", output);
        assert_eq!(values(&folder, "'run:sh -c \"cat output\" {seed}' --samples 2", metric), [1.0; 2], "{output}");
    }
}

#[test]
fn workers_for_the_first_release_mean_what_they_did() {
    let folder = Folder::new();
    write_worker(&folder, "", r##""rows": ["#."], "text": "a remark""##);
    let logging = folder.read("worker.sh").replace("do\n", "do\n    echo '{\"text\": \"working\"}'\n");
    folder.write("worker.sh", logging);
    assert_eq!(values(&folder, &format!("{WORKER} --samples 2"), "density"), [0.5; 2]);

    write_worker(&folder, "", r#""file": "$(echo 'graph { a -- b }' > $id.dot; echo $id.dot)""#);
    folder.ok(&format!("generate {WORKER} --samples 1 --out saved"));
    assert_eq!(folder.read("saved/0.dot"), "graph { a -- b }\n");
}

#[test]
fn heights_sent_as_a_grid_get_a_warning() {
    let folder = Folder::new();
    let row = Vec::from_iter((0..20).map(|x| (12 * x).to_string())).join(",");
    write_worker(&folder, "", &format!(r#""grid": [[{row}]]"#));
    let (_, said) = measured(&folder, &format!("{WORKER} --samples 2"));
    assert!(said.contains("warning") && said.contains("reply with them under `heights`"), "{said}");
}
