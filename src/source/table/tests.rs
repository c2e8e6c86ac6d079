//! Whole tables, as people save them.

use proptest::prelude::*;

use super::*;
use crate::io::testing::{assert_refused, assert_says, damaged_text, seeded};

const CLEAN: &str = "id,dead_ends,density,kind\na,3,0.5,cave\nb,,1250.25,\"room, big\"\n";
const RECORDS: &str = r#"{"id": "a", "metrics": {"dead_ends": 3, "density": 0.5}, "kind": "cave"}

{"kind": "room, big", "density": 1250.25, "id": "b", "dead_ends": NaN}
"#;

fn read(text: &str) -> Result<Table> {
    read_with(text, TableOptions::default())
}

fn read_with(text: &str, options: TableOptions) -> Result<Table> {
    let mut table = Table::default();
    table.read(Path::new("t.csv"), text, options)?;
    Ok(table)
}

/// The ids and the columns on one line.
fn sketch(table: &Table) -> String {
    let column = |column: &Column| match &column.values {
        Values::Numbers(numbers) => format!(" {}={numbers:?}", column.name),
        Values::Labels { texts, .. } => format!(" {}={texts:?}", column.name),
    };
    Vec::from_iter(table.ids().iter()).join(",") + &table.columns.iter().map(column).collect::<String>()
}

#[test]
fn a_table_is_the_same_however_it_was_saved() {
    let saved = [
        CLEAN,
        RECORDS,
        "id;dead_ends;density;kind\na;3;0,5;cave\nb;NA;1.250,25;room, big\n;;;\n",
        "Results of 3 March,,,\nSamples,2,,\n\n ID ,Dead Ends,DENSITY,Kind\na, 3 ,50%,cave\n\nb,#DIV/0!,\"1,250.25\",\"room, big\"",
        "# made by hand\nid\tdead-ends\tdensity\tkind\t\na\t3\t5e-1\tcave\t\n# and\nb\tnan\t1250.25\troom, big\t\n",
        ",id,dead_ends,density,kind\n0,a,3,0.5,cave\n,id,dead_ends,density,kind\n1,b,null,1250.25,\"room, big\"\n",
        "\"\",\"dead_ends\",\"density\",\"kind\"\n\"a\",3,0.5,\"cave\"\n\"b\",NA,1250.25,\"room, big\"\n",
    ];
    for text in saved {
        let table = read(text).unwrap();
        assert_eq!(
            sketch(&table),
            r#"a,b dead_ends=[3.0, NaN] density=[0.5, 1250.25] kind=["cave", "room, big"]"#,
            "{text}"
        );
        assert_eq!(table.remarks.warnings, [""; 0], "{text}");
    }
}

#[test]
fn narrow_tables_find_their_header() {
    assert_eq!(sketch(&read("id,time\n,(s)\na,2\n").unwrap()), "a time=[2.0]");
    assert_eq!(sketch(&read("[\n{\"x\": 1},\n{\"x\": 2}\n]").unwrap()), "0,1 x=[1.0, 2.0]");
    assert_eq!(sketch(&read("My caves\ndensity\nNA\n0,5\n").unwrap()), "0,1 density=[NaN, 0.5]");
    assert_eq!(sketch(&read("# x,y\n1,2\n").unwrap()), "0 x=[1.0] y=[2.0]");
    assert_eq!(sketch(&read("id,ok\na,TRUE\nb,false\n").unwrap()), "a,b ok=[1.0, 0.0]");
    assert_eq!(sketch(&read("id,x\na,NA\nb,2\n").unwrap()), "a,b x=[NaN, 2.0]");
}

#[test]
fn an_ambiguous_number_is_settled_by_the_table_or_by_the_user() {
    assert_eq!(sketch(&read("a;b\n1.234;0,5\n").unwrap()), "0 a=[1234.0] b=[0.5]");
    assert_eq!(sketch(&read("a,b\n1.234,2\n").unwrap()), "0 a=[1.234] b=[2.0]");
    assert_refused(read("a,b\n1,2\n\"1,234\",2\n"), "t.csv: line 3, column `a`: `1,234` could have");
    let mut options = TableOptions::default();
    options.set("decimal", "comma").unwrap();
    assert_eq!(sketch(&read_with("a,b\n\"1,234\",2\n", options).unwrap()), "0 a=[1.234] b=[2.0]");
}

#[test]
fn what_is_left_out_is_warned_of() {
    let table = read("id,x,y\na,1,inf\nb,2O,4\nc,3\nTotal,6,4\nSaved on Monday\n").unwrap();
    assert_eq!(sketch(&table), r#"a,b,c x=["1", "2O", "3"] y=[NaN, 4.0, NaN]"#);
    for warning in [
        "`2O` on line 3 is not a number",
        "infinite value, first on line 2",
        "1 row, from line 4",
        "line 5, `Total`",
        "text alone, from line 6",
    ] {
        assert_says(&table.remarks.warnings, warning);
    }
}

#[test]
fn faults_name_the_file_and_the_line() {
    assert_refused(read("id,x\na,1\nb,0,5\n"), "t.csv: line 3 has 3 cells, but the header on line 1 has 2");
    assert_refused(read("x,x\n1,2\n"), "two columns are called `x`");
    assert_refused(read("x,y\n"), "no rows");
    assert_refused(read("0.5,0.1\n0.2,0.3\n"), "add a header");
    assert_refused(read("{\"x\": 1}\n[2]\n"), "line 2 is not an object");
    assert_refused(read(&format!("{}\n1", "x,".repeat(20_000))), "past the limit");
    let headless = read_with("0.5,0.1\n", TableOptions { is_table: true, decimal: None }).unwrap();
    assert_eq!(sketch(&headless), "0 column_1=[0.5] column_2=[0.1]");
}

#[test]
fn pooled_tables_are_matched_by_column_name() {
    let mut table = read("id,x,y\na,1,2\n").unwrap();
    table.read(Path::new("u.csv"), "Z,X,id\n3,4,a\n", TableOptions::default()).unwrap();
    assert_eq!(sketch(&table), "t/a,u/a x=[1.0, 4.0] y=[2.0, NaN] z=[NaN, 3.0]");
    assert_says(&table.remarks.warnings, "not every pooled table has z, y");
    assert_refused(table.read(Path::new("v.csv"), "x,y\nlow,1\n", TableOptions::default()), "text in another");
}

proptest! {
    #![proptest_config(seeded())]
    #[test]
    fn reading_never_panics(text in prop_oneof![damaged_text(CLEAN), damaged_text(RECORDS), damaged_text("x\n1\n")]) {
        if let Ok(table) = read_with(&text, TableOptions { is_table: true, decimal: None }) {
            prop_assert!(table.columns.iter().all(|column| column.values.len() == table.ids().len()));
        }
    }

    #[test]
    fn every_finite_number_reads_back_exactly(number in proptest::num::f64::NORMAL | proptest::num::f64::SUBNORMAL) {
        for text in [format!("id,x\na,{number:?}\n"), format!("{{\"x\": {number:?}}}")] {
            prop_assert_eq!(&read(&text).unwrap().columns[0].values, &Values::Numbers(vec![number]));
        }
    }
}
