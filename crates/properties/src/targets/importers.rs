//! The input is a file to import or, with form feeds between them, the files of a folder.

use serde_json::{Value, json};
use workflow_core::model::{Cause, Language};
use workflow_core::transfer::{self, Import, ImportReport, SourceFiles};
use workflow_core::{Outcome, Result, Store, ops, sample};
use workflow_exchange::export::{self, Format};
use workflow_exchange::import::{self, ReadOptions};

use crate::soundness::{assert_is_refusal, assert_readable, assert_sound};
use crate::stores::{EMPTY, Scratch, agent, exported, write};
use crate::{Target, is_one_in, literals};

pub const IMPORTERS: Target = Target {
    name: "importers",
    check,
    seeds,
    sources: &["exchange/src/import", "exchange/tests/reading", "core/src/model/vocabulary.rs"],
};

const FORM_FEED: u8 = 0x0c;
const FILES: [(&str, &str); 6] = [
    (".workflow/one.json", r#"{"id":"w","feature_name":"Shop","tasks":[{"id":"1","name":"A"}]}"#),
    (".workflow/two.json", r#"{"workflow_id":"w","task_outputs":{"1":{"summary":"Done"}}}"#),
    ("backlog/config.yml", "project_name: Shop\nstatuses: [Idea, Making, Shipped]\n"),
    (
        "backlog/tasks/task-1 - A.md",
        "---\nid: task-1\nstatus: Making\nmilestone: m-1\ndependencies: [task-2]\n---\n",
    ),
    ("backlog/completed/task-2 - B.md", "---\nid: task-2\nparent_task_id: task-3\n---\n"),
    ("backlog/milestones/m-1.md", "---\nid: m-1\ntitle: First\n---\n"),
];

thread_local! {
    /// Previews only read it.
    static UNTOUCHED: Scratch = EMPTY.open();
}

fn seeds() -> Vec<Vec<u8>> {
    let found = literals::in_sources(&["exchange/tests/reading"]);
    let mut texts: Vec<String> = found.texts.into_iter().filter(|t| t.contains('\n')).collect();
    let has_records = |value: &&Value| value.is_object() || value[0].is_object();
    texts.extend(found.values.iter().filter(has_records).map(Value::to_string));
    texts.push(FILES.map(|(_, text)| text).join(&char::from(FORM_FEED).to_string()));

    let mut store = EMPTY.open();
    let sample =
        sample::create_sample(&mut store, Language::Zh, workflow_replies::CLAIM_TOOL).unwrap();
    let mut plan = transfer::export(&store, &agent(), Some(&sample)).unwrap();
    plan.tasks.truncate(4);
    // Random ones would make each run try other inputs.
    let uuids = plan.tasks.iter_mut().map(|task| &mut task.uuid).chain([&mut plan.uuid]);
    for (uuid, number) in uuids.zip(1..) {
        *uuid = Some(format!("00000000-0000-4000-8000-{number:012}").parse().unwrap());
    }
    texts.push(workflow_exchange::json::write(&[plan]).unwrap());
    let shared = include_str!("../../../core/tests/rules/team/format-1.json").parse::<Value>();
    let document =
        json!({ "format": "workflow-manager", "version": 1, "workflows": [shared.unwrap()] });
    texts.push(document.to_string());
    let sheet = export::write(&store, &agent(), Some(&sample), Format::Csv, Language::En).unwrap();
    let in_utf16 = sheet.encode_utf16().take(1_000).flat_map(u16::to_le_bytes).collect();
    texts.into_iter().chain([sheet]).map(Vec::from).chain([in_utf16]).collect()
}

fn read(input: &[u8]) -> Result<Import> {
    let options = ReadOptions { infer_order: Some(input.len().is_multiple_of(2)) };
    if !input.contains(&FORM_FEED) {
        return import::read_stream(input, "plan", options);
    }
    let folder = tempfile::tempdir().unwrap();
    for ((name, _), bytes) in FILES.iter().zip(input.split(|byte| *byte == FORM_FEED)) {
        write(&folder.path().join(name), bytes);
    }
    import::read(&SourceFiles::anywhere(), folder.path(), options)
}

fn check(input: &[u8]) {
    let import = match read(input) {
        Ok(import) => import,
        Err(error) => {
            assert!(!matches!(error.cause(), Cause::Other(..)), "the window cannot word: {error}");
            return assert_is_refusal(&error);
        }
    };
    let preview = UNTOUCHED.with(|store| transfer::preview_import(store, &agent(), import.clone()));
    preview.as_ref().err().inspect(|error| assert_is_refusal(error));
    if !is_one_in(8, input) {
        return;
    }
    let mut store = EMPTY.open();
    match (store_it(&mut store, import.clone()), preview) {
        (Ok(outcome), Ok(preview)) => check_stored(store, import, outcome, preview),
        (Err(error), Err(foretold)) => {
            assert_eq!(error, foretold);
            assert!(!transfer::has_workflows(&store,).unwrap());
        }
        (outcome, preview) => panic!("{outcome:?} was previewed as {preview:?}"),
    }
}

fn store_it(store: &mut Store, import: Import) -> Result<Outcome<ImportReport>> {
    transfer::import(store, &agent(), import, &mut |_| {})
}

fn check_stored(
    mut store: Scratch,
    import: Import,
    outcome: Outcome<ImportReport>,
    preview: ImportReport,
) {
    for (mut told, foretold) in outcome.value.workflows.into_iter().zip(preview.workflows) {
        let id = told.workflow_id.take().unwrap();
        assert_eq!(json!(told), json!(foretold));
        let stored = exported(&store, &id)["tasks"].as_array().map_or(0, Vec::len);
        assert_eq!(stored, told.task_count);
        assert_sound(&store, &id);
        assert_readable(&store, &id);
    }
    // An export with no identity, or with one twice, cannot be recognised.
    if import.plans.iter().all(|plan| plan.uuid.is_none() && plan.source.is_some()) {
        let again = store_it(&mut store, import).unwrap();
        assert_eq!(again.position, None, "a second import did {:?}", again.value);
    }
    ops::undo(&mut store, outcome.position.unwrap()).unwrap();
}
