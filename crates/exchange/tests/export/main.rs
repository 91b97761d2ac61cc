//! Each export, as a reader of its format sees it.

mod graphs;
mod html;
mod markdown;
mod report;
mod sheet;

use serde_json::{Value, json};
use tempfile::TempDir;
use workflow_core::model::Language;
use workflow_core::{Caller, Store, ops, transfer, views};
use workflow_exchange::export::{self, Format};
use workflow_exchange::import::{self, ReadOptions};

const AWKWARD: &str =
    "a\"]; </style></svg><script>x</script> | `c` **d** ![e](f) &lt; %%{g} ``` \\ 界面 🚀 end";

struct Stored {
    store: Store,
    _folder: TempDir,
}

impl Stored {
    /// `workflow` is as in the JSON export.
    fn of(mut workflow: Value) -> Self {
        workflow["uuid"] = "0193f2a0-7c00-7000-8000-000000000001".into();
        let text = json!({ "format": "workflow-manager", "version": 1, "workflows": [workflow] });
        let plans =
            import::read_stream(text.to_string().as_bytes(), "plan", ReadOptions::default());
        let folder = tempfile::tempdir().unwrap();
        let mut store = Store::open(folder.path()).unwrap();
        transfer::import(&mut store, &Caller::person(None), plans.unwrap(), &mut |_| {}).unwrap();
        Self { store, _folder: folder }
    }

    /// `task` gives the fields of each, by its number.
    fn numbered(count: usize, task: impl Fn(usize) -> Value) -> Self {
        let task = |number: usize| {
            let mut fields = task(number);
            fields["id"] = format!("task-{number}").into();
            if fields["name"].is_null() {
                fields["name"] = format!("Step {number}").into();
            }
            fields
        };
        Self::of(
            json!({ "feature_name": "Plan", "tasks": Value::from_iter((1..=count).map(task)) }),
        )
    }

    /// `text` is everywhere that a user writes.
    fn worded(text: &str) -> Self {
        let output = json!({ "summary": text, "decisions": [text], "created_files": [text] });
        Self::of(json!({
            "feature_name": text,
            "description": text,
            "agents": [{ "id": "agent:1", "name": text, "client": "tests" }],
            "tasks": [
                { "id": "task-1", "name": text, "group": text, "type": text, "status": "completed",
                  "estimated_minutes": 60, "holder": "agent:1", "output": output,
                  "created_at": "2025-03-04T08:00:00Z", "started_at": "2025-03-04T09:00:00Z",
                  "finished_at": "2025-03-04T10:30:00Z" },
                { "id": "task-2", "name": text, "status": "blocked", "dependencies": ["task-1"],
                  "notes": [{ "kind": "question", "text": text }] },
                { "id": "task-3", "name": text, "inferred_dependencies": ["task-2"] },
                { "id": "task-4", "name": text, "parent": "task-3" },
            ],
        }))
    }

    fn written_in(&self, format: Format, language: Language) -> String {
        let person = Caller::person(None);
        let id =
            views::list_workflows(&self.store, &person, None, true).unwrap().remove(0).workflow_id;
        export::write(&self.store, &person, Some(&id), format, language).unwrap()
    }

    fn written(&self, format: Format) -> String {
        self.written_in(format, Language::En)
    }
}

fn ids(numbers: impl IntoIterator<Item = usize>) -> Value {
    numbers.into_iter().filter(|number| *number > 0).map(|n| format!("task-{n}")).collect()
}

#[track_caller]
fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "{part}\n{}", &text[..text.floor_char_boundary(20_000)]);
    }
}

#[test]
fn a_format_is_known_by_its_word_and_its_extension() {
    for word in Format::WORDS {
        let format: Format = word.parse().unwrap();
        let file = format!("plan.{}", format.extension().to_uppercase());
        assert_eq!((format.as_str(), Format::of_file(file.as_ref())), (*word, Some(format)));
    }
    assert_eq!(Format::of_file("json".as_ref()), None);
}

#[test]
fn a_workflow_with_no_tasks_is_written_in_every_format() {
    let folder = tempfile::tempdir().unwrap();
    let mut store = Store::open(folder.path()).unwrap();
    let new = serde_json::from_value(json!({ "feature_name": "Plan" })).unwrap();
    ops::create_workflow(&mut store, &Caller::person(None), &new).unwrap();
    let empty = Stored { store, _folder: folder };
    assert_mentions(&empty.written(Format::Json), &["\"feature_name\": \"Plan\""]);
    assert_mentions(&empty.written(Format::Markdown), &["0 of 0 tasks"]);
    assert_mentions(&empty.written(Format::Html), &["no tasks yet"]);
    assert_eq!(empty.written(Format::Csv).lines().count(), 1);
    assert_eq!(empty.written(Format::Mermaid), "flowchart LR\n");
    assert!(empty.written(Format::Dot).ends_with("];\n}\n"));
}

/// With a group for every ten tasks, which would make a scan for each group quadratic.
#[test]
fn the_longest_chain_is_written_in_every_format() {
    let chain = Stored::numbered(
        100_000,
        |number| json!({ "dependencies": ids([number - 1]), "group": format!("Part {}", number / 10) }),
    );
    for format in [Format::Json, Format::Csv, Format::Mermaid, Format::Dot] {
        assert_mentions(&chain.written(format), &["Step 100000"]);
    }
    let (markdown, html) = (chain.written(Format::Markdown), chain.written(Format::Html));
    assert!(markdown.len() < 65_536 && html.len() < 2_000_000);
    assert_mentions(&markdown, &["the first 24 unfinished of 100000", " of 100000.\n"]);
    assert_mentions(&html, &["the first 24 unfinished of 100000", "The first 2000 of 100000."]);
}

#[test]
fn a_report_is_not_imported_and_points_to_json() {
    for stored in [Stored::worded("Shop"), Stored::numbered(1, |_| json!({}))] {
        for language in [Language::En, Language::Zh] {
            for format in [Format::Markdown, Format::Html] {
                let text = stored.written_in(format, language);
                let read = import::read_stream(text.as_bytes(), "report", ReadOptions::default());
                assert!(read.unwrap_err().to_string().contains("as JSON"), "{text}");
            }
        }
    }
}
