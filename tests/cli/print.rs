//! Figures for print.

use crate::run::{Folder, assert_near};

const SMALL: &str = "cave:width=16,height=16";

fn attribute(tag: &str, name: &str) -> f64 {
    let (_, rest) = tag.split_once(&format!(" {name}=\"")).unwrap();
    rest.split('"').next().unwrap().trim_end_matches("pt").parse().unwrap()
}

#[test]
fn figures_have_the_width_that_is_asked_for_and_no_text_under_seven_points() {
    let folder = Folder::new();
    let lines = [
        format!("measure {SMALL} --samples 20"),
        format!("smoothness {SMALL} --param isc --metric density,regions --samples 4"),
        format!("codependence {SMALL} --param isc,itr --metric density --samples 2 --steps 3"),
        format!("corner {SMALL} --samples 30"),
        format!("compare {SMALL} {SMALL},itr=1 --samples 20 --permutations 99"),
        format!("edistance {SMALL} {SMALL},itr=1 --samples 20 --permutations 99"),
        format!("diversity {SMALL} --samples 20"),
        format!("heatmap {SMALL} {SMALL},itr=1 --samples 20"),
        "generate dungeon --samples 2".into(),
        "populate island --generations 1".into(),
    ];
    for (number, line) in lines.iter().enumerate() {
        folder.ok(&format!("{line} --width 84mm --format svg --out {number}"));
        let paths = std::fs::read_dir(folder.path(&number.to_string())).unwrap().map(|entry| entry.unwrap().path());
        let figures: Vec<_> = paths.filter(|path| path.extension().is_some_and(|end| end == "svg")).collect();
        assert!(!figures.is_empty(), "{line}");
        for path in figures {
            let svg = std::fs::read_to_string(&path).unwrap();
            assert_near(attribute(&svg, "width"), 238.11, 0.01);
            for text in svg.split("<text").skip(1) {
                let is_inside = (0.0..238.11).contains(&attribute(text, "x"));
                assert!(attribute(text, "font-size") >= 7.0 && is_inside, "{path:?}: {}", text.lines().next().unwrap());
            }
        }
    }
}

#[test]
fn a_pdf_has_its_width_and_its_fonts() {
    let folder = Folder::new();
    folder.ok("measure cave --metric density --samples 5 --width 3.3in --format pdf --out out");
    let pdf = String::from_utf8_lossy(&std::fs::read(folder.path("out/measure.pdf")).unwrap()).into_owned();
    assert!(pdf.starts_with("%PDF-") && pdf.contains("/MediaBox [0 0 237.6 ") && pdf.contains("/FontFile2"));
}

#[test]
fn an_analysis_takes_from_its_study_what_it_does_not_ask_itself() {
    let folder = Folder::new();
    let analysis = "[[analysis]]\ncommand = 'measure'\nmetric = 'density'\nsamples = 5\nname = 'Mine'\n";
    folder.write("study.toml", format!("{analysis}{analysis}width = '7in'\nno_title = true\n"));
    folder.ok("run study.toml --width 3.3in --font-size 8 --format svg --out out");
    let [first, second] = ["01", "02"].map(|number| folder.read(&format!("out/{number}-measure/measure.svg")));
    assert_eq!([attribute(&first, "width"), attribute(&second, "width")], [237.6, 504.0]);
    assert!(first.contains(">Mine<") && !second.contains(">Mine<") && second.contains("font-size=\"8\""));
    folder.refuses("measure --width 3.3", "with in, mm, cm or pt");
    folder.refuses("measure --width 1in", "--width must be from 2.44in");
    folder.refuses("measure cave --name a,b", "2 names to 1 source");
}
