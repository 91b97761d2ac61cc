//! Cached context, and what tasks have recorded.

use serde::Serialize;
use serde_json::{Value, json};
use workflow_base::object;
use workflow_core::model::{Evidence, TaskOutput};
use workflow_core::views::{Listed, TaskRecord};

use crate::evidence;

pub fn schemas_saved(tables: Vec<String>, dropped: Vec<String>) -> impl Serialize {
    object! { tables, dropped? }
}

pub fn record(record: &TaskRecord) -> impl Serialize {
    let TaskOutput { trust, evidence, .. } = &record.output;
    let unclaimed = record.is_done.then(Evidence::unclaimed);
    object! {
        ..output: output(&record.output), ..thread: &record.thread,
        trust?: record.is_done.then_some(*trust),
        evidence?: evidence.as_deref().or(unclaimed.as_ref()).map(evidence::reply),
    }
}

/// For a script, which gets every field.
pub fn in_full(output: TaskOutput) -> impl Serialize {
    let TaskOutput {
        task_id,
        summary,
        key_decisions,
        notes,
        created_files,
        modified_files,
        trust,
        evidence,
    } = output;
    let evidence = evidence.as_deref().map(evidence::reply);
    object! { task_id, summary, key_decisions, notes, created_files, modified_files, trust, evidence? }
}

fn output(output: &TaskOutput) -> impl Serialize {
    let TaskOutput {
        task_id, summary, key_decisions, notes, created_files, modified_files, ..
    } = output;
    object! { task_id, summary, key_decisions, notes, created_files, modified_files? }
}

/// Before any item is read into it.
pub fn whole() -> Value {
    json!({ "file_summaries": {}, "task_outputs": {}, "db_schemas": {}, "code_standards": {} })
}

/// The field of a long reply that an item belongs in, its key if that is an object, and its value.
pub fn placed(item: Listed) -> (&'static str, Option<String>, Value) {
    match item {
        Listed::Task(task) => ("tasks", None, json!(task)),
        Listed::Group(group) => ("groups", None, json!(group)),
        Listed::File(file) => ("file_summaries", Some(file.file_path.clone()), json!(file)),
        Listed::Output(it) => ("task_outputs", Some(it.task_id.to_string()), json!(output(&it))),
        Listed::Table(name, schema) => ("db_schemas", Some(name), schema.into()),
        Listed::Standard(name, standard) => ("code_standards", Some(name), json!(standard)),
    }
}
