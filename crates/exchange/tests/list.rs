use serde_json::{Value, json};
use workflow_core::model::{Cause, Counted, Invalid, TooLarge};
use workflow_core::rules::TaskFields;
use workflow_exchange::list::{read, read_typed};

fn outline(tasks: &[TaskFields]) -> Value {
    tasks.iter().map(|t| json!([t.name, t.group, t.status, outline(&t.subtasks)])).collect()
}

fn names(text: &str) -> Vec<String> {
    read(text).unwrap().into_iter().filter_map(|task| task.name).collect()
}

#[test]
fn a_list_reads_alike_however_it_was_saved() {
    let clean =
        "Loose\n# Data\n- [x] Tables\n  - Keys\n    - Deep\n  - Index\n## 接口\n1. Log in\n";
    let expected = json!([
        ["Loose", null, null, []],
        [
            "Tables",
            "Data",
            "completed",
            [["Keys", "Data", null, [["Deep", "Data", null, []]]], ["Index", "Data", null, []]]
        ],
        ["Log in", "接口", null, []],
    ]);
    for text in [
        clean.to_owned(),
        format!("\u{feff}{}", clean.replace('\n', "\r\n")),
        clean.replace('\n', "\r"),
        clean.replace('\n', " \n\n---\n"),
        clean.replace("  ", "\t").replace("[x]", "[X]").replace('-', "*"),
        clean.replace("  ", "\u{3000}").replace("- ", "•").replace("1. ", "1、"),
        format!("```\n   {}```", clean.replace('\n', "\n   ")),
    ] {
        assert_eq!(outline(&read(&text).unwrap()), expected, "{text:?}");
    }
}

#[test]
fn what_only_looks_like_a_marker_stays_in_the_name() {
    let lines = ["#42 crashes", "1.5 MB limit", "2FA", "-v flag", "*.rs files", "[docs] tidy"];
    assert_eq!(names(&lines.join("\n")), lines);
    assert_eq!(read_typed("# of retries").unwrap()[0].name.as_deref(), Some("# of retries"));
}

#[test]
fn a_spreadsheets_other_cells_become_the_description() {
    let tasks = read("Log in\t\tBy email\t2h").unwrap();
    assert_eq!(json!([tasks[0].name, tasks[0].description]), json!(["Log in", "By email\n2h"]));
}

#[test]
fn text_without_a_task_is_refused_unless_it_is_blank() {
    assert_eq!(names(" \n"), [""; 0]);
    assert_eq!(read("# Only a heading").unwrap_err().cause(), &Invalid::NoTasksInList.into());
    let steep: String = (0..70).map(|depth| format!("{}x\n", " ".repeat(depth))).collect();
    assert!(matches!(
        read(&steep).unwrap_err().cause(),
        Cause::TooLarge(TooLarge::OverLimit { counted: Counted::Nesting, .. })
    ));
}
