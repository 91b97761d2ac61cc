use serde_json::json;
use workflow_core::{Caller, Store, ops, views};
use workflow_exchange::graph::{Format, draw};

const HOSTILE: &str = "a\"]; <b>%%{x}\n\\ &lt;";

fn drawn(format: Format) -> String {
    let folder = tempfile::tempdir().unwrap();
    let (mut store, person) = (Store::open(folder.path()).unwrap(), Caller::person(None));
    let plan = json!({ "feature_name": "P\"", "tasks": [
        { "name": HOSTILE, "group": "G\"" },
        { "name": "界面", "dependencies": ["1"], "subtasks": [{ "name": "Part", "status": "completed" }] },
    ] });
    ops::create_workflow(&mut store, &person, &serde_json::from_value(plan).unwrap()).unwrap();
    draw(&views::dependency_graph(&store, &person, None, None).unwrap(), format)
}

#[test]
fn text_has_one_line_to_a_task() {
    assert_eq!(
        drawn(Format::Text),
        r#"task-1 [ready] a"]; <b>%%{x} \ &lt;
task-2 [pending] 界面 (waits for task-1)
task-3 [completed] Part (subtask of task-2)"#
    );
}

#[test]
fn names_stay_text_in_mermaid() {
    assert_eq!(
        drawn(Format::Mermaid),
        r#"flowchart LR
  subgraph group-1["G#34;"]
    task-1["task-1 a#34;]; #60;b#62;#37;#37;{x} #92; #38;lt; (ready)"]
  end
  task-2["task-2 界面 (pending)"]
  task-3["task-3 Part (completed)"]
  task-1 --> task-2
  task-3 -.-> task-2"#
    );
}

#[test]
fn names_stay_text_in_dot() {
    assert_eq!(
        drawn(Format::Dot),
        r#"digraph "P\"" {
  rankdir=LR; node [shape=box];
  subgraph "cluster_group-1" { label="G\"";
    "task-1" [label="task-1 a\"]; <b>%%{x} \\ &amp;lt; (ready)"];
  }
  "task-2" [label="task-2 界面 (pending)"];
  "task-3" [label="task-3 Part (completed)"];
  "task-1" -> "task-2";
  "task-3" -> "task-2" [style=dashed];
}"#
    );
}
