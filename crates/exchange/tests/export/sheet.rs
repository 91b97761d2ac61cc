//! The CSV export.

use std::collections::HashMap;

use serde_json::json;
use workflow_core::transfer::Reference;
use workflow_exchange::export::Format;
use workflow_exchange::import::{self, ReadOptions};

use crate::{AWKWARD, Stored};

fn rows(written: &str) -> Vec<HashMap<String, String>> {
    csv::Reader::from_reader(written.as_bytes()).deserialize().map(Result::unwrap).collect()
}

#[test]
fn it_is_utf_8_with_a_mark_and_windows_line_ends() {
    let written = Stored::worded(AWKWARD).written(Format::Csv);
    assert!(written.starts_with("\u{feff}\"ID\",\"Name\","));
    assert_eq!((written.matches("\"\r\n").count(), written.matches('\n').count()), (5, 5));
    let rows = rows(&written);
    assert_eq!([&rows[0]["Name"], &rows[0]["Finished"]], [AWKWARD, "2025-03-04 10:30:00"]);
    assert_eq!([&rows[1]["Dependencies"], &rows[2]["Inferred dependencies"]], ["task-1", "task-2"]);
}

#[test]
fn no_cell_is_a_formula_and_each_is_imported_as_it_was() {
    let formulas = ["=1+1", "+1", "-1+A1", "@SUM(A1)", "＝1+1", "'=1+1", "-"];
    let values = ["8.10", "007", "(5)", "50%", "Jan 5", "12:30 PM", "2026年1月"];
    for text in formulas.into_iter().chain(values) {
        let written = Stored::worded(text).written(Format::Csv);
        let row = rows(&written).remove(0);
        for column in ["Name", "Type", "Group", "Agent", "Summary", "Decisions", "Created files"] {
            assert_eq!(row[column], format!("'{text}"), "{column}");
        }
        let read =
            import::read_stream(written.as_bytes(), "plan.csv", ReadOptions::default()).unwrap();
        let tasks = &read.plans[0].tasks;
        assert_eq!(tasks[0].name, text);
        assert_eq!(tasks[0].output.as_ref().unwrap().decisions, [text]);
        assert_eq!(tasks[2].inferred_dependencies, [Reference::Id("task-2".to_owned())]);
    }
}

#[test]
fn a_text_is_cut_to_what_a_cell_holds_and_says_so() {
    let plan = Stored::numbered(1, |_| json!({ "description": "=🚀".repeat(20_000) }));
    let cell = &rows(&plan.written(Format::Csv))[0]["Description"];
    assert!((32_000..=32_767).contains(&cell.encode_utf16().count()));
    assert!(cell.starts_with("'=🚀") && cell.ends_with("a JSON export has all of it]"));
}

#[test]
fn acceptance_keeps_its_own_numbers() {
    let items = ["1. Fast", "[x] Safe"];
    let written = Stored::numbered(1, |_| json!({ "acceptance": items })).written(Format::Csv);
    let read = import::read_stream(written.as_bytes(), "plan.csv", ReadOptions::default()).unwrap();
    assert_eq!(read.plans[0].tasks[0].acceptance, items);
}
