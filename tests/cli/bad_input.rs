use crate::run::Folder;

#[test]
fn mistakes_are_refused_by_name_and_leave_no_files() {
    let folder = Folder::new();
    for (line, expected) in [
        ("smoothness --metric densty", "unknown metric `densty` for cave; did you mean `density`?"),
        ("smoothness --param ics", "did you mean `isc`?"),
        ("smoothness cvae", "did you mean `cave`?"),
        ("measure --set itrr=2", "did you mean `itr`?"),
        ("measure --set 2.itr=2", "source 2"),
        ("measure cave:isc", "NAME=VALUE"),
        ("measure cave:isc=1.5", "outside its range 0..1"),
        ("measure cave:isc=NaN", "must be a number in 0..1"),
        ("measure cave:itr=2.5", "whole number"),
        ("measure cave:width=100000", "1..4096"),
        ("measure --undefined nan", "finite"),
        ("measure --samples 0", "whole number in 1.."),
        ("measure --samples 1e15", "whole number in 1.."),
        ("measure --samples 1e9", "too many"),
        ("measure --threads 0", "1..=1024"),
        ("measure --metric-option colour=red", "no metric has the option `colour`"),
        ("generate --samples 1e6", "more than"),
        ("smoothness --param isc=0.5..0.5", "empty"),
        ("smoothness --param isc=0..2", "outside its range 0..1"),
        ("smoothness --param isc=0..NaN", "no range"),
        ("smoothness --param isc,isc", "twice"),
        ("smoothness --steps 1", "2..1001"),
        ("smoothness --metric density --usable openness=0..1", "not being measured"),
    ] {
        folder.refuses(line, expected);
    }
    assert_eq!(folder.path("").read_dir().unwrap().count(), 0);
}

#[test]
fn an_unwritable_folder_is_refused_before_sampling() {
    let folder = Folder::new();
    folder.write("taken", "");
    // Sampling this would take hours.
    folder.refuses("measure cave:width=4096,height=4096 --samples 1e6 --out taken/out", "`taken` is not a folder");
}
